//! Tells JSON formats apart by the keys near the start of the document.

use std::collections::BTreeSet;
use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::unsupported::{part_of_package, part_of_spotboard, part_of_xcpcio};
use crate::base::InputError;

/// The bytes that nearly always settle the format.
const HEAD: usize = 16 << 10;
/// Deep enough for `rows/*/team_id`.
const DEPTH: usize = 3;
const MOST_PATHS: usize = 2_000;
const LONGEST_KEY: usize = 40;

pub enum JsonFormat {
    EventFeed,
    Scoreboard,
    Codeforces,
    Srk,
    Native,
}

/// The format of a JSON text, or `None` for other text. JSON of no known format is an error.
pub fn format(text: &str) -> Result<Option<JsonFormat>, InputError> {
    if !starts_as_json(text) {
        return Ok(None);
    }
    let (head, _) = Outline::of(&text[..text.floor_char_boundary(HEAD)]);
    if let Some(format) = head.format() {
        return Ok(Some(format));
    }
    let (whole, parsed) = Outline::of(text);
    match (whole.format(), parsed) {
        (Some(format), _) => Ok(Some(format)),
        (None, Ok(())) => Err(whole.what_it_is()),
        (None, Err(error)) => Err(InputError::new(
            format_args!("this JSON is broken or cut short: {error}"),
            "download or export it again",
        )),
    }
}

/// A title such as `[Final] Standings` above a table is not JSON.
fn starts_as_json(text: &str) -> bool {
    let mut marks = text.chars().filter(|c| !c.is_whitespace());
    matches!(
        (marks.next(), marks.next()),
        (Some('{'), Some('"' | '}') | None) | (Some('['), Some('{' | '[' | ']') | None)
    )
}

/// The paths of a value's keys, such as `/rows/*/rank`; `*` is an array's first element.
#[derive(Default)]
struct Outline(BTreeSet<String>);

impl Outline {
    /// The outline of the first value, as far as it could be parsed.
    fn of(text: &str) -> (Self, serde_json::Result<()>) {
        let mut outline = Self::default();
        let walk = Walk { outline: &mut outline, path: String::new(), depth: 0 };
        let parsed = walk.deserialize(&mut serde_json::Deserializer::from_str(text));
        (outline, parsed)
    }

    /// Whether all the paths of any one set are there.
    fn has(&self, sets: &[&[&str]]) -> bool {
        (sets.iter()).any(|paths| paths.iter().all(|&path| self.0.contains(path)))
    }

    fn format(&self) -> Option<JsonFormat> {
        Some(
            if self.has(&[&["/type", "/data"], &["/endpoint", "/data"], &["/*/type", "/*/data"]]) {
                JsonFormat::EventFeed
            } else if self.has(&[&["/status", "/result"], &["/status", "/comment"]]) {
                JsonFormat::Codeforces
            } else if self.has(&[
                &["/rows/*/team_id", "/rows/*/score"],
                &["/rows/*/team_id", "/rows/*/problems"],
                &["/rows", "/contest_time"],
                &["/*/team_id", "/*/score", "/*/problems"],
                &["/*/team", "/*/score", "/*/problems"],
            ]) {
                JsonFormat::Scoreboard
            } else if self.has(&[&["/rows/*/user"], &["/contest/title", "/rows"]]) {
                JsonFormat::Srk
            } else if self.has(&[&["/length_ms", "/penalty_ms"]]) {
                JsonFormat::Native
            } else {
                return None;
            },
        )
    }

    /// Says what a JSON file that is no contest is.
    fn what_it_is(&self) -> InputError {
        // XCPCIO's lists may be maps, keyed by id.
        let in_any_entry = |key: &str| self.0.iter().any(|path| path.ends_with(key));
        if self.has(&[&["/rows/*/party"], &["/*/author", "/*/relativeTimeSeconds"]]) {
            InputError::new("this is only the result of a Codeforces reply", "save the whole reply")
        } else if self.has(&[&["/problems/*/id", "/teams/*/id"], &["/systemName", "/teams"]]) {
            part_of_spotboard("the teams and problems")
        } else if self.has(&[&["/runs/*/submissionTime"], &["/time/contestTime"], &["/data/runs"]])
        {
            part_of_spotboard("the runs")
        } else if self.has(&[&["/contest_name"]]) {
            part_of_xcpcio("the settings")
        } else if in_any_entry("/timestamp") && in_any_entry("/problem_id") {
            part_of_xcpcio("the runs")
        } else if in_any_entry("/name") && in_any_entry("/organization") {
            part_of_xcpcio("the teams")
        } else if self.has(&[&["/id", "/duration"], &["/*/id", "/*/duration"]]) {
            part_of_package("the settings")
        } else if self.has(&[&["/*/problem_id", "/*/contest_time"]]) {
            part_of_package("the submissions")
        } else if self.has(&[&["/*/submission_id"]]) {
            part_of_package("the judgements")
        } else if self.has(&[&["/*/id", "/*/ordinal"]]) {
            part_of_package("the problems")
        } else if self.has(&[&["/*/group_ids"], &["/*/organization_id"]]) {
            part_of_package("the teams")
        } else if self.has(&[
            &["/*/id", "/*/name"],
            &["/*/citation"],
            &["/version_url"],
            &["/started", "/ended"],
        ]) {
            part_of_package("one part")
        } else {
            InputError::new(
                "this JSON is not a contest in a known format",
                "give a CLICS event feed or scoreboard, an srk ranklist, a reply of Codeforces's \
                 contest.standings or contest.status, or the saved scoreboard page",
            )
        }
    }
}

struct Walk<'a> {
    outline: &'a mut Outline,
    path: String,
    depth: usize,
}

impl Walk<'_> {
    fn enter(&mut self, key: &str) -> Walk<'_> {
        let key = &key[..key.floor_char_boundary(LONGEST_KEY)];
        let path = format!("{}/{key}", self.path);
        if self.outline.0.len() < MOST_PATHS {
            self.outline.0.insert(path.clone());
        }
        Walk { outline: self.outline, path, depth: self.depth + 1 }
    }
}

impl<'de> DeserializeSeed<'de> for Walk<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        match self.depth < DEPTH {
            true => deserializer.deserialize_any(self),
            false => deserializer.deserialize_ignored_any(IgnoredAny).map(drop),
        }
    }
}

macro_rules! ignore_scalars {
    ($($visit:ident($($scalar:ty)?)),*) => {$(
        fn $visit<E>(self $(, _: $scalar)?) -> Result<(), E> {
            Ok(())
        }
    )*};
}

impl<'de> Visitor<'de> for Walk<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<(), A::Error> {
        while let Some(key) = map.next_key::<String>()? {
            map.next_value_seed(self.enter(&key))?;
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut seq: A) -> Result<(), A::Error> {
        if seq.next_element_seed(self.enter("*"))?.is_some() {
            while seq.next_element::<IgnoredAny>()?.is_some() {}
        }
        Ok(())
    }

    ignore_scalars!(
        visit_unit(),
        visit_bool(bool),
        visit_i64(i64),
        visit_u64(u64),
        visit_f64(f64),
        visit_str(&str)
    );
}
