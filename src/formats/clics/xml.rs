//! The legacy XML event feed: each child of `<contest>` is an event, with a child per field.

use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::Event;

use super::malformed;
use super::objects::{Group, Judgement, JudgementType, Objects, Problem, Submission, Team};
use super::scalars::{Clock, Minutes, Text, Whole};
use crate::base::InputError;
use crate::base::text::quoted;
use crate::contest::{ContestTime, limits};

pub fn is_xml_feed(text: &str) -> bool {
    let mut reader = Reader::from_str(text);
    text.trim_start().starts_with('<')
        && loop {
            match reader.read_event() {
                Ok(Event::Start(root)) => break root.name().as_ref() == "contest",
                Ok(Event::Eof | Event::Empty(_)) | Err(_) => break false,
                Ok(_) => {}
            }
        }
}

pub fn parse(text: &str) -> Result<Objects, InputError> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().allow_dangling_amp = true;
    let line = |offset: u64| {
        let before = text.bytes().take(offset as usize);
        before.filter(|&byte| byte == b'\n').count() + 1
    };
    let mut objects = Objects::default();
    let mut record = Record::default();
    let mut depth = 0;
    let mut record_start = 0;
    let cut_short = loop {
        let event = match reader.read_event() {
            Ok(event) => event,
            // A syntax error means that the text ended inside a tag.
            Err(quick_xml::Error::Syntax(_)) if reader.buffer_position() >= text.len() as u64 => {
                break true;
            }
            Err(error) => return Err(malformed(error).at_line(line(reader.error_position()))),
        };
        match (event, depth) {
            (Event::Start(tag), _) => {
                depth += 1;
                (limits::at_most(limits::NESTING, depth, "XML elements inside each other"))
                    .and(limits::at_most(
                        limits::COLUMNS,
                        record.fields.len(),
                        "fields in an event",
                    ))
                    .map_err(|error| error.at_line(line(reader.buffer_position())))?;
                let name = tag.name();
                if depth == 2 {
                    record_start = reader.buffer_position();
                    record.begin(name.as_ref());
                } else if depth == 3 && record.matters {
                    (record.fields).push((name.as_ref().to_owned(), String::new()));
                }
            }
            (Event::End(_), _) => {
                depth -= 1;
                if depth == 1 {
                    let applied = record.apply(&mut objects);
                    applied.map_err(|cause| malformed(cause).at_line(line(record_start)))?;
                }
            }
            (Event::Text(text), 3) => record.append(&text),
            (Event::CData(text), 3) => record.append(&text),
            (Event::GeneralRef(name), 3) => {
                let written = format!("&{};", &*name);
                record.append(&unescape(&written).unwrap_or((&written).into()));
            }
            // A feed that was saved while it was live never closes its root.
            (Event::Eof, _) => break depth > 1,
            _ => {}
        }
    };
    if cut_short {
        (objects.notes).push(super::cut_short(line(reader.buffer_position())));
    }
    Ok(objects)
}

/// The event being read.
#[derive(Default)]
struct Record {
    kind: String,
    matters: bool,
    fields: Vec<(String, String)>,
}

impl Record {
    fn begin(&mut self, kind: &str) {
        kind.clone_into(&mut self.kind);
        self.matters = matches!(kind, "info" | "problem" | "team" | "run");
        self.fields.clear();
    }

    fn append(&mut self, text: &str) {
        if let Some((_, value)) = self.fields.last_mut() {
            value.push_str(text);
        }
    }

    fn get(&self, name: &str) -> Option<&str> {
        let (_, value) = self.fields.iter().find(|(field, _)| field == name)?;
        Some(value.trim()).filter(|value| !value.is_empty())
    }

    fn text(&self, name: &str) -> Text {
        Text(self.get(name).unwrap_or_default().to_owned())
    }

    fn value<T>(&self, name: &str, parse: fn(&str) -> Option<T>) -> Result<Option<T>, String> {
        let invalid = |text| format!("{} is not a valid <{name}>", quoted(text));
        let value = self.get(name);
        (value.map(|text| parse(text).ok_or_else(|| invalid(text)))).transpose()
    }

    fn flag(&self, name: &str) -> Result<Option<bool>, String> {
        self.value(name, |text| text.to_ascii_lowercase().parse().ok())
    }

    fn apply(&self, objects: &mut Objects) -> Result<(), String> {
        match self.kind.as_str() {
            "info" => self.apply_info(objects)?,
            "problem" => objects.problems.put(Problem {
                id: self.text("id"),
                label: self.text(self.get("label").map_or("letter", |_| "label")),
                name: self.text("name"),
                ordinal: Whole(self.get("id").and_then(|id| id.parse().ok())),
            })?,
            "team" => self.apply_team(objects)?,
            "run" => self.apply_run(objects)?,
            _ => {}
        }
        Ok(())
    }

    fn apply_info(&self, objects: &mut Objects) -> Result<(), String> {
        let info = &mut objects.contest;
        let clock = |name| self.value(name, ContestTime::from_clock);
        let freeze_length = clock("scoreboard-freeze-length")?;
        let penalty = self.value("penalty", |text| text.parse().ok())?;
        // A contest that has not started says 0 or "undefined".
        let start = self.get("starttime").and_then(seconds);
        let start = (start.filter(|&start| start > ContestTime::ZERO))
            .and_then(|start| jiff::Timestamp::from_millisecond(start.millis()).ok());
        info.name = self.text("title");
        info.start_time = Text(start.map(|start| start.to_string()).unwrap_or_default());
        info.duration = Clock(clock("length")?.or(info.duration.0));
        info.scoreboard_freeze_duration = Clock(freeze_length);
        info.penalty_time = Minutes(penalty.or(info.penalty_time.0));
        Ok(())
    }

    fn apply_team(&self, objects: &mut Objects) -> Result<(), String> {
        let region = self.text("region");
        if region.filled().is_some() {
            objects.groups.put(Group {
                id: region.clone(),
                name: region.clone(),
                ..Group::default()
            })?;
        }
        objects.teams.put(Team {
            id: self.text("id"),
            name: self.text("name"),
            affiliation: self.text("university"),
            group_ids: Some(vec![region]),
            ..Team::default()
        })
    }

    fn apply_run(&self, objects: &mut Objects) -> Result<(), String> {
        objects.submissions.put(Submission {
            id: self.text("id"),
            team_id: self.text("team"),
            problem_id: self.text("problem"),
            contest_time: Clock(self.value("time", seconds)?),
            ..Submission::default()
        })?;
        let (solved, penalty) = (self.flag("solved")?, self.flag("penalty")?);
        let result = self.text("result").0;
        if self.flag("judged")? == Some(false) || result.is_empty() && solved.is_none() {
            return Ok(());
        }
        // Each run has its own flags, so each combination is a judgement type.
        let type_id = Text(format!("{result} {solved:?} {penalty:?}"));
        objects.judgement_types.put(JudgementType {
            id: type_id.clone(),
            solved,
            penalty,
            acronym: Some(result),
        })?;
        objects.judgements.put(Judgement {
            id: self.text("id"),
            submission_id: self.text("id"),
            judgement_type_id: type_id,
            ..Judgement::default()
        })
    }
}

/// Decimal seconds, cut to a millisecond so that no run slips into the next minute.
fn seconds(text: &str) -> Option<ContestTime> {
    let seconds = text.parse().ok().filter(|it: &f64| it.is_finite())?;
    let micros = (seconds * 1e6).round() as i64;
    Some(ContestTime::from_millis(micros.div_euclid(1000)))
}
