//! Tells what each item of a JSON file is: a row, a judge's reply, a list, or a wrapper of those.

use std::borrow::Cow;
use std::io::Read;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::columns::{Field, Layout};
use super::json_stream::{self, Item, Member, is_nested, scalar};
use super::lists::{Lists, headings};
use super::numbers::Marks;
use super::rows::{Cells, Row, Rows};
use super::{codeforces, uhunt};
use crate::base::{InputError, Message, names};
use crate::logs::{Record, UserNames};

/// The keys under which APIs put their rows.
const WRAPPERS: [&str; 9] =
    ["problems", "submissions", "result", "results", "data", "objects", "items", "rows", "records"];
const DEEPEST_WRAPPER: u32 = 3;
const MOST_LAYOUTS: usize = 32;

/// Returns a note on keys that were not read, where one of them could be the running time.
pub fn read(input: &mut dyn Read, rows: &mut Rows) -> Result<Option<Message>, InputError> {
    let mut reader = Reader { rows, layouts: Vec::new() };
    json_stream::for_each(input, 1, &mut |item| reader.item(&item, 0))?;
    let untimed =
        reader.layouts.iter().filter(|it| it.has(Field::Verdict) && !it.has(Field::Runtime));
    Ok(untimed.filter_map(Layout::note).next())
}

struct Reader<'r, 'a> {
    rows: &'r mut Rows<'a>,
    /// Of the sets of keys met lately.
    layouts: Vec<Layout>,
}

impl Reader<'_, '_> {
    fn item(&mut self, item: &Item, depth: u32) -> Result<(), InputError> {
        self.rows.place = item.place;
        let options = self.rows.options;
        let members = item.members.as_deref().unwrap_or_default();
        let has_keys = |it: &Layout| it.headers.iter().eq(members.iter().map(|it| &*it.0));
        let is_flat = !members.iter().any(|it| is_nested(it.1));
        let outcome = if is_flat && let Some(index) = self.layouts.iter().position(has_keys) {
            self.row(index, members)
        } else if let Some(read) = special(item, options.only_submissions) {
            read(item, self.rows)
        } else if item.members.is_none() {
            let remedy = "write each submission as an object with named fields";
            Err(InputError::new("this is an array", remedy))
        } else if let Some(history) = item
            .get("subs")
            .filter(|&it| !options.only_submissions || is_nested(it) && item.get("uname").is_some())
        {
            return uhunt::history(item, history, self.rows);
        } else if let Some(index) = self.layouts.iter().position(has_keys) {
            self.row(index, members)
        } else {
            let layout = Layout::new(members.iter().map(|it| it.0.to_string()).collect(), options);
            let checked = layout.check(options);
            let wrapped = wrapped(item);
            if checked.is_err() && !wrapped.is_empty() && depth < DEEPEST_WRAPPER {
                return wrapped.into_iter().try_for_each(|value| {
                    let (mut text, line) = (value.get().as_bytes(), item.line_of(value));
                    json_stream::for_each(&mut text, line, &mut |it| self.item(&it, depth + 1))
                });
            }
            checked.and_then(|()| {
                self.layouts.truncate(MOST_LAYOUTS);
                self.layouts.insert(0, layout);
                self.row(0, members)
            })
        };
        outcome.map_err(|error| error.at(item.place))
    }

    fn row(&mut self, layout: usize, members: &[Member]) -> Result<(), InputError> {
        self.rows.take(&Row {
            layout: &self.layouts[layout],
            cells: members,
            marks: Marks::DecimalPoint,
        })
    }
}

type ReadItem = fn(&Item, &mut Rows) -> Result<(), InputError>;

/// The reader of an item that is no plain row.
fn special(item: &Item, only_submissions: bool) -> Option<ReadItem> {
    let has = |key| item.get(key).is_some();
    Some(match () {
        () if has("creationTimeSeconds") && item.get("author").is_some_and(is_nested) => {
            codeforces::submission
        }

        () if has("comment")
            && item.members.as_ref().is_some_and(|it| it.len() == 2)
            && has("status") =>
        {
            codeforces::refusal
        }
        // A submission may have any further keys.
        () if only_submissions => return None,
        () if item.members.is_none() => uhunt::problem,
        () if has("arr") && has("title") => uhunt::chapter,
        () if has("index") && has("name") && (has("contestId") || has("problemsetName")) => {
            codeforces::problem
        }
        () if has("list") && (has("sections") || has("problems")) => list,
        () if has("former_names") => user,
        () => return None,
    })
}

/// The values that hold the rows, if the item wraps any. uHunt keys some replies by user id.
fn wrapped<'a>(item: &Item<'a>) -> Vec<&'a RawValue> {
    let members = item.members.iter().flatten();
    let wraps = |key: &str| WRAPPERS.contains(&&*key.to_lowercase()) || key.parse::<u32>().is_ok();
    let members = members.filter(|it| is_nested(it.1) && wraps(&it.0));
    members.map(|it| it.1).collect()
}

impl Cells for &[Member<'_>] {
    #[inline]
    fn cell(&self, column: usize) -> Result<Cow<'_, str>, InputError> {
        scalar(self[column].1)
    }
}

fn list(item: &Item, rows: &mut Rows) -> Result<(), InputError> {
    #[derive(Deserialize)]
    struct List<'a> {
        list: String,
        #[serde(borrow)]
        problems: Option<Vec<&'a RawValue>>,
        #[serde(default)]
        sections: Vec<Section<'a>>,
    }
    #[derive(Deserialize)]
    struct Section<'a> {
        #[serde(default)]
        headings: Vec<String>,
        #[serde(borrow)]
        problems: Vec<&'a RawValue>,
    }
    #[derive(Deserialize)]
    struct Entry<'a> {
        #[serde(borrow)]
        problem: &'a RawValue,
        #[serde(default)]
        starred: bool,
    }
    let list: List = item.parse("a list")?;
    let name = Lists::name(&list.list, rows.options)?;
    rows.lists.list(&name)?;
    let loose = list.problems.map(|problems| Section { headings: Vec::new(), problems });
    for section in loose.into_iter().chain(list.sections) {
        rows.lists.begin_section(&name, headings(&section.headings)?)?;
        for problem in section.problems {
            let entry =
                serde_json::from_str(problem.get()).unwrap_or(Entry { problem, starred: false });
            let code = names::name(&scalar(entry.problem)?)?.to_owned();
            rows.lists.add(code, entry.starred)?;
        }
    }
    Ok(())
}

fn user(item: &Item, rows: &mut Rows) -> Result<(), InputError> {
    #[derive(Deserialize)]
    struct User {
        user: String,
        former_names: Vec<String>,
    }
    let user: User = item.parse("a user with former names")?;
    let name = |text: &String| names::name(text).map(str::to_owned);
    rows.emit(Record::User(UserNames {
        name: name(&user.user)?,
        former: user.former_names.iter().map(name).collect::<Result<_, _>>()?,
    }))
}
