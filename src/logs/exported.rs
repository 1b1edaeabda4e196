//! The JSON objects that an export has besides submissions.

use serde::Deserialize;
use serde_json::value::RawValue;

use super::json_stream::{Item, scalar};
use super::lists::{Lists, headings};
use super::rows::Rows;
use super::{Details, Origin, ProblemInfo, Profile, Record, UserInfo, people};
use crate::base::{InputError, names};
use crate::ranking::Millis;

/// A line that says whose the next ones are.
pub fn origin(item: &Item, rows: &mut Rows) -> Result<(), InputError> {
    let declared: Origin = item.parse("the name of a source")?;
    declared.judge.as_deref().map(super::source_name).transpose()?;
    rows.declared = declared;
    rows.enter(None, None)
}

/// A problem as an export writes it.
pub fn problem(item: &Item, rows: &mut Rows) -> Result<(), InputError> {
    #[derive(Deserialize)]
    struct Problem {
        problem: String,
        title: Option<String>,
        url: Option<String>,
        time_limit_ms: Option<u32>,
        uhunt_pid: Option<u32>,
        details: Details,
    }
    let Problem { problem, title, url, time_limit_ms, uhunt_pid, details } =
        item.parse("a problem")?;
    let name = |text: &str| names::name(text).map(str::to_owned);
    rows.enter(None, None)?;
    rows.emit(
        ProblemInfo {
            code: name(&problem)?,
            title: names::title(&title.unwrap_or_default())?,
            url: url.as_deref().map(names::link).transpose()?,
            time_limit: time_limit_ms.map(Millis),
            uhunt_pid,
            details: Details {
                source: details.source.as_deref().map(super::source_name).transpose()?,
                tags: details.tags.map(people::labels).transpose()?,
                same_as: details.same_as.as_deref().map(name).transpose()?,
                ..details
            },
        }
        .into(),
    )
}

pub fn list(item: &Item, rows: &mut Rows) -> Result<(), InputError> {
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
    rows.enter(None, None)?;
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

/// A user as an export writes them.
pub fn user(item: &Item, rows: &mut Rows) -> Result<(), InputError> {
    #[derive(Deserialize)]
    struct User {
        user: String,
        #[serde(default)]
        former_names: Vec<String>,
        #[serde(flatten)]
        profile: Profile,
    }
    let user: User = item.parse("a user")?;
    let name = |text: &String| names::name(text).map(str::to_owned);
    rows.emit(Record::User(Box::new(UserInfo {
        name: name(&user.user)?,
        former: user.former_names.iter().map(name).collect::<Result<_, _>>()?,
        profile: user.profile.checked()?,
    })))
}
