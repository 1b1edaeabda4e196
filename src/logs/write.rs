//! Writes records so that they are read back as they were.

use std::io::{self, Write};
use std::mem;

use serde::Serialize;
use serde_json::json;

use crate::base::dates;
use crate::base::text::guard_formula;
use crate::logs::{Details, Key, Origin, Profile, Record, Submission};

const HEADER: &str = "id,time,user,problem,verdict,runtime_ms,memory_kb,language";

#[derive(Serialize)]
struct Row<'a, T> {
    id: &'a Key,
    time: Moment,
    user: T,
    problem: T,
    verdict: &'static str,
    runtime_ms: Option<u32>,
    memory_kb: Option<u32>,
    language: Option<T>,
    #[serde(skip_serializing_if = "Option::is_none")]
    source_name: Option<&'a str>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Moment {
    Unix(u32),
    Written(String),
}

impl<'a, T> Row<'a, T> {
    fn new(
        submission: &'a Submission,
        source_name: Option<&'a str>,
        text: impl Fn(&'a str) -> T,
    ) -> Self {
        Self {
            id: &submission.id,
            source_name,
            time: dates::written_if_mistakable(submission.time)
                .map_or(Moment::Unix(submission.time), Moment::Written),
            user: text(&submission.user),
            problem: text(&submission.problem),
            verdict: submission.verdict.site_code(),
            runtime_ms: submission.runtime.map(|it| it.0),
            memory_kb: submission.memory_kb,
            language: submission.language.as_deref().map(text),
        }
    }
}

/// The source that each row names for itself, since its user and problem have the site's names.
fn exported(origin: &Origin) -> Option<String> {
    origin.source.clone().filter(|_| origin.has_site_names)
}

/// A record on each line.
#[derive(Default)]
pub struct JsonLines {
    exported: Option<String>,
    /// As a reader of the lines so far knows it.
    declared: Origin,
}

impl JsonLines {
    pub fn add(&mut self, out: &mut impl Write, record: &Record) -> io::Result<()> {
        let value = match record {
            Record::Origin(origin) => {
                self.exported = exported(origin);
                let declared =
                    if origin.has_site_names { Origin::default() } else { origin.clone() };
                if mem::replace(&mut self.declared, declared) == self.declared {
                    return Ok(());
                }
                json!(self.declared)
            }
            Record::Submission(submission) => {
                serde_json::to_writer(
                    &mut *out,
                    &Row::new(submission, self.exported.as_deref(), |text| text),
                )?;
                return writeln!(out);
            }
            Record::Problem(problem) => {
                let mut facts = json!({
                    "problem": problem.code,
                    "title": problem.title,
                    "url": problem.url,
                    "time_limit_ms": problem.time_limit.map(|it| it.0),
                    "uhunt_pid": problem.uhunt_pid,
                });
                if problem.details != Details::default() {
                    facts["details"] = json!(problem.details);
                }
                facts
            }
            Record::List(list) => {
                let entry = |(code, starred): &_| json!({"problem": code, "starred": starred});
                let sections = list.sections.iter().map(|section| {
                    let problems: Vec<_> = section.problems.iter().map(entry).collect();
                    json!({"headings": section.headings, "problems": problems})
                });
                json!({"list": list.name, "sections": Vec::from_iter(sections)})
            }
            Record::User(user) => {
                let mut facts = json!(user.profile);
                (facts["user"], facts["former_names"]) = (json!(user.name), json!(user.former));
                facts
            }
        };
        writeln!(out, "{value}")
    }
}

/// Submissions as a table that a spreadsheet opens: UTF-8 with its mark, and no live formulas.
pub struct Csv<W: Write> {
    writer: csv::Writer<W>,
    left_out: bool,
    /// The next rows' source, if the table has a column for it.
    source: Option<String>,
}

impl<W: Write> Csv<W> {
    pub fn new(mut out: W, has_sources: bool) -> io::Result<Self> {
        writeln!(out, "\u{feff}{HEADER}{}", if has_sources { ",source_name" } else { "" })?;
        Ok(Self {
            source: has_sources.then(String::new),
            writer: (csv::WriterBuilder::new().has_headers(false)).from_writer(out),
            left_out: false,
        })
    }

    pub fn add(&mut self, record: &Record) -> io::Result<()> {
        self.left_out |= match record {
            Record::Submission(submission) => {
                let written = self.writer.serialize(Row::new(
                    submission,
                    self.source.as_deref(),
                    guard_formula,
                ));
                return written.map_err(crate::base::error::from_csv);
            }
            Record::Origin(origin) => {
                self.source = self.source.take().map(|_| exported(origin).unwrap_or_default());
                false
            }
            Record::Problem(problem) => problem.has_facts(),
            Record::List(_) => true,
            Record::User(user) => !user.former.is_empty() || user.profile != Profile::default(),
        };
        Ok(())
    }

    /// Returns whether anything was left out that the submissions do not imply.
    pub fn finish(mut self) -> io::Result<bool> {
        self.writer.flush().map(|()| self.left_out)
    }
}
