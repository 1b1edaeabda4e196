//! Tells what each item of a JSON file is: a row, a judge's reply, a list, or a wrapper of those.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::Read;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::columns::Layout;
use super::fields::Field;
use super::json_stream::{self, Item, Member, is_nested, scalar};

use super::numbers::Marks;
use super::rows::{Cells, Row, Rows};
use super::{atcoder, codeforces, domjudge, exported, hydro, uhunt};
use crate::base::limits::log::COLUMNS;
use crate::base::{InputError, Message};

/// The keys under which APIs put their rows.
const WRAPPERS: [&str; 11] = [
    "problems",
    "problemstatistics",
    "pdocs",
    "submissions",
    "result",
    "results",
    "data",
    "objects",
    "items",
    "rows",
    "records",
];
const DEEPEST_WRAPPER: u32 = 3;
const MOST_LAYOUTS: usize = 32;

/// Returns a note on keys that were not read, where one of them could be the running time.
pub fn read(input: &mut dyn Read, rows: &mut Rows) -> Result<Option<Message>, InputError> {
    let mut reader = Reader { rows, layouts: Vec::new(), feed: Default::default() };
    json_stream::for_each(input, 1, &mut |item| reader.item(&item, 0))?;
    reader.feed.finish(reader.rows)?;
    let untimed =
        reader.layouts.iter().filter(|it| it.has(Field::Verdict) && !it.has(Field::Runtime));
    Ok(untimed.filter_map(Layout::note).next())
}

struct Reader<'r, 'a> {
    rows: &'r mut Rows<'a>,
    /// Of the sets of keys met lately.
    layouts: Vec<Layout>,
    feed: domjudge::Feed,
}

impl Reader<'_, '_> {
    fn item(&mut self, item: &Item, depth: u32) -> Result<(), InputError> {
        self.rows.place = item.place;
        let options = self.rows.options;
        let members = item.members.as_deref().unwrap_or_default();
        let members = &*with_inner(members);
        let has_keys = |it: &Layout| it.headers.iter().eq(members.iter().map(|it| &*it.0));
        let is_flat = !members.iter().any(|it| is_nested(it.1));
        let outcome = if is_flat && let Some(index) = self.layouts.iter().position(has_keys) {
            self.row(index, members)
        } else if let Some(read) = special(item, options.only_submissions) {
            read(item, self.rows)
        } else if domjudge::is_event(item) {
            self.feed.take(item)
        } else if item.get("rdocs").is_some() && depth == 0 {
            let rows = hydro::named_records(item).map_err(|error| error.at(item.place))?;
            return json_stream::for_each(&mut &*rows, item.place.line, &mut |it| {
                self.item(&it, 1)
            });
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
            if members.len() >= COLUMNS && !wrapped.is_empty() {
                let cause = format_args!("there are {COLUMNS} keys or more");
                return Err(InputError::new(cause, "put the rows in an array").at(item.place));
            }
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

        () if has("source_name") && has("judge") && !has("id") => exported::origin,
        () if has("error") && item.get("data").is_none_or(|it| !is_nested(it)) && !has("id") => {
            refusal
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
        () if has("index") && has("solvedCount") => codeforces::problem,
        () if has("problem") && has("details") => exported::problem,
        () if atcoder::is_models(item) => atcoder::models,
        () if has("list") && (has("sections") || has("problems")) => exported::list,
        () if has("former_names") || has("handles") => exported::user,
        () => return None,
    })
}

/// The values that hold the rows, if the item wraps any. uHunt keys some replies by user id.
fn wrapped<'a>(item: &Item<'a>) -> Vec<&'a RawValue> {
    let members = item.members.iter().flatten();
    let wraps = |key: &str| WRAPPERS.contains(&&*key.to_lowercase()) || key.parse::<u32>().is_ok();
    let mut members: Vec<_> = members.filter(|it| is_nested(it.1) && wraps(&it.0)).collect();
    // Codeforces's counts come before its titles, since they tell two problems of one title apart.
    members.sort_by_key(|it| it.0 != "problemStatistics");
    members.into_iter().map(|it| it.1).collect()
}

impl Cells for &[Member<'_>] {
    #[inline]
    fn cell(&self, column: usize) -> Result<Cow<'_, str>, InputError> {
        let value = self[column].1;
        if !is_nested(value) {
            return scalar(value);
        }
        // Judges nest lists of tags in a cell, and MongoDB its ids and dates.
        #[derive(Deserialize)]
        enum Typed {
            #[serde(rename = "$oid", alias = "$date", alias = "$numberLong")]
            Text(String),
        }
        let words = serde_json::from_str::<Vec<String>>(value.get()).map(|it| it.join(";"));
        let text = words.or_else(|_| serde_json::from_str(value.get()).map(|Typed::Text(it)| it));
        text.map(Cow::Owned).or_else(|_| scalar(value))
    }
}

/// QDUOJ has a run's time and memory one level down.
fn with_inner<'m, 'a>(members: &'m [Member<'a>]) -> Cow<'m, [Member<'a>]> {
    let inner = members.iter().find(|it| it.0 == "statistic_info");
    let inner =
        inner.and_then(|it| serde_json::from_str::<BTreeMap<Cow<str>, &RawValue>>(it.1.get()).ok());
    let Some(inner) = inner else { return members.into() };
    let costs = inner.into_iter().filter(|it| it.0.ends_with("_cost"));
    members.iter().cloned().chain(costs).collect()
}

/// DMOJ, Hydro and QDUOJ answer so.
fn refusal(item: &Item, _: &mut Rows) -> Result<(), InputError> {
    let said = item.get("data").or(item.get("error")).map_or("", RawValue::get);
    let cause = format_args!("the judge refused the request: {said:.300}");
    Err(InputError::new(cause, "correct the request"))
}
