//! The legacy XML event feed: each child of `<contest>` is an event, with a child per field.

use super::malformed;
use super::objects::{Group, Judgement, JudgementType, Objects, Problem, Submission, Team};
use super::scalars::{Clock, Minutes, Text, Whole};
use crate::base::InputError;
use crate::contest::{ContestTime, limits};
use crate::formats::xml::{self, Field, Step};

pub const XML_ROOT: &str = "contest";

pub fn is_xml_feed(text: &str) -> bool {
    xml::root(text).is_some_and(|root| root == XML_ROOT)
}

pub fn parse(text: &str) -> Result<Objects, InputError> {
    let (mut objects, mut record) = (Objects::default(), Record::default());
    let cut = xml::walk_open_ended(text, |path, step| match (path, step) {
        (["info" | "problem" | "team" | "run", name], Step::Close(value)) => {
            record.fields.push((name, value.to_owned()));
            limits::at_most(limits::COLUMNS, record.fields.len(), "fields in an event")
        }
        ([kind], Step::Close(_)) => {
            record.apply(kind, &mut objects)?;
            record.fields.clear();
            Ok(())
        }
        _ => Ok(()),
    })?;
    // A feed that was saved while it was live never closes its root.
    objects.notes.extend(cut.filter(|cut| cut.is_in_child).map(|cut| super::cut_short(cut.line)));
    Ok(objects)
}

/// The event being read.
#[derive(Default)]
struct Record<'a> {
    fields: Vec<(&'a str, String)>,
}

impl Record<'_> {
    fn get(&self, name: &str) -> Option<&str> {
        let (_, value) = self.fields.iter().find(|(field, _)| *field == name)?;
        Some(value.as_str()).filter(|value| !value.is_empty())
    }

    fn text(&self, name: &str) -> Text {
        Text(self.get(name).unwrap_or_default().into())
    }

    fn field(&self, name: &'static str) -> Field<'_> {
        Field::new(name, self.get(name).unwrap_or_default())
    }

    fn apply(&self, kind: &str, objects: &mut Objects) -> Result<(), InputError> {
        match kind {
            "info" => self.apply_info(objects),
            "problem" => self.apply_problem(objects).map_err(malformed),
            "team" => self.apply_team(objects).map_err(malformed),
            "run" => self.apply_run(objects),
            _ => Ok(()),
        }
    }

    fn apply_problem(&self, objects: &mut Objects) -> Result<(), String> {
        objects.problems.put(Problem {
            id: self.text("id"),
            label: self.text(self.get("label").map_or("letter", |_| "label")),
            name: self.text("name"),
            ordinal: Whole(self.get("id").and_then(|id| id.parse().ok())),
        })
    }

    fn apply_info(&self, objects: &mut Objects) -> Result<(), InputError> {
        let info = &mut objects.contest;
        let clock = |name| self.field(name).read(ContestTime::from_clock);
        let freeze_length = clock("scoreboard-freeze-length")?;
        let penalty = self.field("penalty").optional()?;
        // A contest that has not started says 0 or "undefined".
        let start = self.get("starttime").and_then(seconds);
        let start = (start.filter(|&start| start > ContestTime::ZERO))
            .and_then(|start| jiff::Timestamp::from_millisecond(start.millis()).ok());
        info.name = self.text("title");
        info.start_time = Text(start.map(|start| start.to_string().into()).unwrap_or_default());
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

    fn apply_run(&self, objects: &mut Objects) -> Result<(), InputError> {
        let submission = Submission {
            id: self.text("id"),
            team_id: self.text("team"),
            problem_id: self.text("problem"),
            contest_time: Clock(self.field("time").read(seconds)?),
            ..Submission::default()
        };
        objects.submissions.put(submission).map_err(malformed)?;
        let flag = |name| self.field(name).flag();
        let (solved, penalty) = (flag("solved")?, flag("penalty")?);
        let result = self.text("result").0.into_string();
        if flag("judged")? == Some(false) || result.is_empty() && solved.is_none() {
            return Ok(());
        }
        // Each run has its own flags, so each combination is a judgement type.
        let type_id = Text(format!("{result} {solved:?} {penalty:?}").into());
        let kind = JudgementType { id: type_id.clone(), solved, penalty, acronym: Some(result) };
        objects.judgement_types.put(kind).map_err(malformed)?;
        let judgement = Judgement {
            id: self.text("id"),
            submission_id: self.text("id"),
            judgement_type_id: type_id,
            ..Judgement::default()
        };
        objects.judgements.put(judgement).map_err(malformed)
    }
}

/// Decimal seconds, cut to a millisecond so that no run slips into the next minute.
fn seconds(text: &str) -> Option<ContestTime> {
    let seconds = text.parse().ok().filter(|it: &f64| it.is_finite())?;
    let micros = (seconds * 1e6).round() as i64;
    Some(ContestTime::from_millis(micros.div_euclid(1000)))
}
