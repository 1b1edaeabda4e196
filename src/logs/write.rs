//! Writes records so that they are read back as they were.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::json;

use crate::base::dates;
use crate::base::text::guard_formula;
use crate::logs::{Record, Submission};

const HEADER: &str = "id,time,user,problem,verdict,runtime_ms,memory_kb,language";

#[derive(Serialize)]
struct Row<T> {
    id: u64,
    time: Moment,
    user: T,
    problem: T,
    verdict: &'static str,
    runtime_ms: Option<u32>,
    memory_kb: Option<u32>,
    language: Option<T>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Moment {
    Unix(u32),
    Written(String),
}

impl<T> Row<T> {
    fn new<'a>(submission: &'a Submission, text: impl Fn(&'a str) -> T) -> Self {
        Self {
            id: submission.id.0,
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

pub fn json_line(out: &mut impl Write, record: &Record) -> io::Result<()> {
    let value = match record {
        Record::Submission(submission) => {
            serde_json::to_writer(&mut *out, &Row::new(submission, |text| text))?;
            return writeln!(out);
        }
        Record::Problem(problem) => json!({
            "problem": problem.code,
            "title": problem.title,
            "url": problem.url,
            "time_limit_ms": problem.time_limit.map(|it| it.0),
            "uhunt_pid": problem.uhunt_pid,
        }),
        Record::List(list) => {
            let entry = |(code, starred): &_| json!({"problem": code, "starred": starred});
            let sections = list.sections.iter().map(|section| {
                let problems: Vec<_> = section.problems.iter().map(entry).collect();
                json!({"headings": section.headings, "problems": problems})
            });
            json!({"list": list.name, "sections": Vec::from_iter(sections)})
        }
        Record::User(user) => json!({"user": user.name, "former_names": user.former}),
    };
    writeln!(out, "{value}")
}

/// Submissions as a table that a spreadsheet opens: UTF-8 with its mark, and no live formulas.
pub struct Csv<W: Write> {
    writer: csv::Writer<W>,
    left_out: bool,
}

impl<W: Write> Csv<W> {
    pub fn new(mut out: W) -> io::Result<Self> {
        writeln!(out, "\u{feff}{HEADER}")?;
        Ok(Self {
            writer: (csv::WriterBuilder::new().has_headers(false)).from_writer(out),
            left_out: false,
        })
    }

    pub fn add(&mut self, record: &Record) -> io::Result<()> {
        self.left_out |= match record {
            Record::Submission(submission) => {
                let written = self.writer.serialize(Row::new(submission, guard_formula));
                return written.map_err(crate::base::error::from_csv);
            }
            Record::Problem(problem) => problem.has_facts(),
            Record::List(_) => true,
            Record::User(user) => !user.former.is_empty(),
        };
        Ok(())
    }

    /// Returns whether anything was left out that the submissions do not imply.
    pub fn finish(mut self) -> io::Result<bool> {
        self.writer.flush().map(|()| self.left_out)
    }
}
