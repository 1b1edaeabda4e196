//! Saved replies of uHunt: `p`, `subs-user` and `cpbook`.

use memchr::memmem;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::json_stream::{self, Item, scalar};
use super::lists::{Lists, headings};
use super::numbers;
use super::options::Options;
use super::rows::Rows;
use super::uhunt_codes::{code, language, link, pid};
use crate::base::{InputError, names};
use crate::logs::{Details, Judge, ProblemInfo, Record, Submission};
use crate::ranking::Millis;

/// The name that uHunt gives a user whom it does not know.
pub const UHUNT_NOBODY: &str = "--- ? ---";

/// Whether the start of a JSON file has the keys of uHunt's submissions.
pub fn has_submissions(head: &[u8]) -> bool {
    (["\"subs\"", "\"sbt\""].iter()).any(|key| memmem::find(head, key.as_bytes()).is_some())
}

/// A row of `p`.
pub fn problem(item: &Item, rows: &mut Rows) -> Result<(), InputError> {
    const TIME_LIMIT: usize = 19;
    const LONGEST_ROW: usize = 1 << 16;
    let is_short = item.text.len() <= LONGEST_ROW;
    let row: Vec<&RawValue> = if is_short { item.parse("an array")? } else { Vec::new() };
    if row.len() <= TIME_LIMIT || !row[2].get().starts_with('"') {
        return Err(InputError::new(
            "this is an array, and not one of uHunt's problems",
            "write each row as an object with named fields",
        ));
    }
    let pid = pid(row[0].get())?;
    rows.enter(Some(Judge::Uhunt.name()), None)?;
    rows.emit(
        ProblemInfo {
            code: names::name(&scalar(row[1])?)?.to_owned(),
            title: names::title(&scalar(row[2])?)?,
            url: Some(link(pid)),
            time_limit: row[TIME_LIMIT].get().parse().ok().map(Millis),
            uhunt_pid: Some(pid),
            details: Details { solvers: row[3].get().parse().ok(), ..Details::default() },
        }
        .into(),
    )
}

/// A reply of `subs-user`, whose `subs` is given.
pub fn history(item: &Item, subs: &RawValue, rows: &mut Rows) -> Result<(), InputError> {
    let user = user(item).map_err(|error| error.at("uname").at(item.place))?;
    rows.enter(Some(Judge::Uhunt.name()), None)?;
    let mut text = subs.get().as_bytes();
    json_stream::for_each(&mut text, item.line_of(subs), &mut |row| {
        rows.place = row.place;
        submission(&row, &user, rows).map_err(|error| error.at(row.place))
    })
}

fn user(item: &Item) -> Result<String, InputError> {
    let name = item.get("uname").map(scalar).transpose()?.unwrap_or_default();
    if name == UHUNT_NOBODY {
        let remedy = "ask with the number that /api/uname2uid gives for the name";
        return Err(InputError::new("uHunt did not know this user", remedy));
    }
    names::name(&name).map(str::to_owned)
}

fn submission(item: &Item, user: &str, rows: &mut Rows) -> Result<(), InputError> {
    let (id, pid, verdict, runtime, time, language_code, _rank): (
        u64,
        u32,
        u32,
        u32,
        u32,
        u32,
        i64,
    ) = item.parse("one of uHunt's submissions")?;
    if rows.options.has_all_uhunt_codes && !rows.options.uhunt_codes.contains_key(&pid) {
        return Ok(());
    }
    let verdict = rows.verdict(&verdict.to_string(), Some(Judge::Uhunt), None)?;
    rows.emit(Record::Submission(Submission {
        id: numbers::id(&id.to_string())?,
        time,
        user: user.into(),
        problem: code(pid, rows.options)?.into(),
        verdict,
        runtime: Some(Millis(runtime)),
        memory_kb: None,
        language: language(&language_code.to_string()),
    }))
}

/// A chapter of `cpbook`, where a negative number is a starred problem.
pub fn chapter(item: &Item, rows: &mut Rows) -> Result<(), InputError> {
    #[derive(Deserialize)]
    struct Titled<T> {
        title: String,
        arr: Vec<T>,
    }
    let chapter: Titled<Titled<Vec<&RawValue>>> = item.parse("a chapter of uHunt's book")?;
    rows.enter(Some(Judge::Uhunt.name()), None)?;
    let list = Lists::name(&edition(rows.options).unwrap_or_default(), rows.options)?;
    for part in &chapter.arr {
        for (title, numbers) in part.arr.iter().filter_map(|it| it.split_first()) {
            let titles = [&*chapter.title, &part.title, &scalar(title)?];
            rows.lists.begin_section(&list, headings(&titles)?)?;
            for number in numbers {
                let number = scalar(number)?;
                let code = names::name(number.trim_start_matches('-'))?;
                rows.lists.add(code.to_owned(), number.starts_with('-'))?;
            }
        }
    }
    Ok(())
}

/// uHunt calls the editions cp1 to cp3. The reply does not say which it is, but its name may.
fn edition(options: &Options) -> Option<String> {
    let stem = options.file_stem.as_ref().filter(|_| options.list.is_none())?;
    let digits: String = stem.matches(|c: char| c.is_ascii_digit()).collect();
    (digits.len() == 1).then(|| format!("cp{digits}"))
}
