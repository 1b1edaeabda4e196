//! Writes an event feed of the 2023-06 version, in an order that the ICPC Resolver accepts.
//! The objects that a server also gives one by one are made here too.

use std::fmt::Display;

use foldhash::{HashMap, HashSet};
use jiff::Timestamp;
use serde::Serialize;
use serde_json::{Value, json};

use super::assemble::UNOFFICIAL_GROUP;
use super::scalars::{is_valid_id, reltime};
use super::verdicts::TYPES;
use crate::base::text::counted;
use crate::base::{Action, Message, Verdict};
use crate::contest::{Contest, ContestTime, Problem, Rounding, TieBreak, When};
use crate::formats::written::Written;

/// 2000-01-01, for a contest whose date is unknown.
const INVENTED_START: Timestamp = Timestamp::constant(946_684_800, 0);
/// The schema wants a year that starts with 1 or 2.
const LATEST_START: Timestamp = Timestamp::constant(32_000_000_000, 0);
const LANGUAGE: &str = "unknown";

pub fn write(contest: &Contest) -> Written {
    Feed::new(contest, None).write()
}

/// The feed of a server's contest `id`. It tells its reader that nothing follows.
pub fn served_feed(contest: &Contest, id: &str) -> Vec<u8> {
    Feed::new(contest, Some(id)).write().bytes
}

pub fn contest_object(contest: &Contest, id: &str) -> Value {
    let mut info = Feed::new(contest, Some(id)).info();
    if contest.start.is_none() {
        info["start_time"] = Value::Null;
    }
    info
}

pub fn problem_objects(problems: &[Problem]) -> Vec<Value> {
    let object = |(ordinal, (problem, id)): (usize, (&Problem, String))| {
        json!({
            "id": id,
            "label": problem.label,
            "name": problem.title.as_ref().unwrap_or(&problem.label),
            "ordinal": ordinal,
            "test_data_count": 1,
        })
    };
    problems.iter().zip(problem_ids(problems)).enumerate().map(object).collect()
}

pub fn problem_ids(problems: &[Problem]) -> Vec<String> {
    valid_ids(problems.iter().map(|it| it.label.as_str()), "problem")
}

pub fn language_object(id: &str, name: &str, extensions: &[String]) -> Value {
    json!({"id": id, "name": name, "entry_point_required": false, "extensions": extensions})
}

struct Feed<'a> {
    contest: &'a Contest,
    /// Nothing for a file.
    served_as: Option<&'a str>,
    start: Option<Timestamp>,
    /// When the board freezes.
    freeze: ContestTime,
    end: ContestTime,
    written: Written,
}

#[derive(Serialize)]
struct Event<'a, T> {
    #[serde(rename = "type")]
    kind: &'a str,
    id: Option<&'a str>,
    data: T,
    #[serde(skip_serializing_if = "Option::is_none")]
    token: Option<&'a str>,
}

#[derive(Default, Serialize)]
pub struct Submission<'a> {
    pub id: &'a str,
    pub language_id: &'a str,
    pub problem_id: &'a str,
    pub team_id: &'a str,
    pub time: &'a str,
    pub contest_time: &'a str,
    pub files: [(); 0],
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub time_unknown: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sent_before: Option<String>,
}

#[derive(Serialize)]
struct Judgement<'a> {
    id: &'a str,
    submission_id: &'a str,
    judgement_type_id: &'a str,
    start_time: &'a str,
    start_contest_time: &'a str,
    end_time: &'a str,
    end_contest_time: &'a str,
}

impl<'a> Feed<'a> {
    fn new(contest: &'a Contest, served_as: Option<&'a str>) -> Self {
        let length = contest.length.value;
        let freeze_length = (contest.freeze_length).unwrap_or_else(|| {
            // The last hour of five.
            ContestTime::from_minutes(length.minutes() / 5)
        });
        Self {
            contest,
            served_as,
            start: contest.start.filter(|it| (Timestamp::UNIX_EPOCH..LATEST_START).contains(it)),
            freeze: (length - freeze_length).clamp(ContestTime::ZERO, length),
            end: contest.end(),
            written: Written::default(),
        }
    }

    fn write(mut self) -> Written {
        self.settings();
        let problems = &self.contest.problems;
        problem_objects(problems).iter().for_each(|it| self.object("problems", it));
        let team_ids = self.teams();
        self.runs(&team_ids, &problem_ids(problems));
        self.state();
        self.note_rule();
        self.written
    }

    fn event(&mut self, kind: &str, id: Option<&str>, data: impl Serialize) {
        // The Resolver trusts its copy of an earlier feed, unless it has a token that is refused.
        let token = self.served_as.and((kind == "state").then_some("end"));
        serde_json::to_writer(&mut self.written.bytes, &Event { kind, id, data, token })
            .expect("plain data is written to memory");
        self.written.bytes.push(b'\n');
    }

    fn object(&mut self, kind: &str, data: &Value) {
        self.event(kind, data["id"].as_str(), data);
    }

    fn note(&mut self, note: impl Display) {
        self.written.notes.push(Message::new(note));
    }

    fn instant(&self, time: ContestTime) -> String {
        let start = self.start.unwrap_or(INVENTED_START);
        let millis = start.as_millisecond().saturating_add(time.millis());
        let instant = Timestamp::from_millisecond(millis).unwrap_or(Timestamp::MAX);
        format!("{instant:.3}")
    }

    fn info(&mut self) -> Value {
        let contest = self.contest;
        let (rule, end, freeze) = (contest.rule.value, self.end, self.freeze);
        let mut invented = Vec::new();
        if contest.title.is_none() {
            invented.push("name");
        }
        if self.start.is_none() {
            invented.push("start_time");
            self.note("the contest's date is unknown, so the feed starts on 2000-01-01");
        }
        if contest.freeze_length.is_none() {
            invented.push("scoreboard_freeze_duration");
            self.note(format!(
                "the source states no freeze, so the feed freezes at {freeze} for the Resolver"
            ));
        }
        if end > contest.length.value {
            let length = contest.length.value;
            self.note(format!("the feed lasts {end}, not {length}, so that its last runs count"));
        }
        let name = contest.shown_title();
        let mut info = json!({
            "id": self.served_as.unwrap_or("contest"),
            "name": name,
            "formal_name": name,
            "start_time": self.instant(ContestTime::ZERO),
            "duration": reltime(end),
            "scoreboard_freeze_duration": reltime(end - freeze),
            "scoreboard_type": "pass-fail",
            "penalty_time": rule.penalty.minutes(),
        });
        if !rule.penalty.is_whole_minutes() {
            info["penalty_time"] = reltime(rule.penalty).into();
            self.note("the penalty is not whole minutes, which only readers of CLICS 2026 accept");
        }
        if !invented.is_empty() {
            info["invented"] = invented.into();
        }
        info
    }

    fn settings(&mut self) {
        let (info, rule) = (self.info(), self.contest.rule.value);
        self.event("contest", None, info);
        for (verdict, id, name) in TYPES {
            let (solved, penalty) = (verdict == Verdict::Accepted, rule.charges(verdict));
            let data = json!({"id": id, "name": name, "solved": solved, "penalty": penalty});
            self.object("judgement-types", &data);
        }
        self.object("languages", &language_object(LANGUAGE, "Unknown", &[]));
    }

    fn teams(&mut self) -> Vec<String> {
        let teams = &self.contest.teams;
        let badges = teams.iter().flat_map(|team| &team.badges);
        let groups = self.numbered(
            "groups",
            badges,
            |id, name| json!({"id": id, "name": name, "sortorder": 0}),
        );
        if teams.iter().any(|team| team.unofficial) {
            let data = json!({"id": UNOFFICIAL_GROUP, "name": "Unofficial", "sortorder": 1});
            self.object("groups", &data);
            self.note("unofficial teams are in the group Unofficial; the Resolver ranks them too");
        }
        let affiliations = teams.iter().flat_map(|team| &team.affiliation);
        let organizations = self.numbered(
            "organizations",
            affiliations,
            |id, name| json!({"id": id, "name": name, "formal_name": name}),
        );

        let ids = valid_ids(teams.iter().map(|team| team.id.as_str()), "team");
        for (team, id) in teams.iter().zip(&ids) {
            let mut listed = HashSet::default();
            let group_ids: Vec<_> = (team.badges.iter().map(|badge| groups[badge].as_str()))
                .chain(team.unofficial.then_some(UNOFFICIAL_GROUP))
                .filter(|&id| listed.insert(id))
                .collect();
            let data = json!({
                "id": id,
                "label": id,
                "name": team.name,
                "organization_id": team.affiliation.as_ref().map(|name| &organizations[name]),
                "group_ids": group_ids,
            });
            self.object("teams", &data);
        }
        let renamed = teams.iter().zip(&ids).filter(|(team, id)| team.id != **id);
        if let renamed @ 1.. = renamed.count() {
            let ids = counted(renamed, "team id");
            self.note(format!("replaced {ids} that CLICS does not allow"));
        }
        ids
    }

    /// Writes an object for each distinct name, and returns their ids.
    fn numbered<'n>(
        &mut self,
        kind: &str,
        names: impl Iterator<Item = &'n String>,
        object: impl Fn(&str, &str) -> Value,
    ) -> HashMap<&'n String, String> {
        let mut ids = HashMap::default();
        for name in names {
            if !ids.contains_key(name) {
                let id = (ids.len() + 1).to_string();
                self.object(kind, &object(&id, name));
                ids.insert(name, id);
            }
        }
        ids
    }

    fn runs(&mut self, team_ids: &[String], problem_ids: &[String]) {
        let mut untimed = 0;
        for (number, (sent, run)) in (1..).zip(self.contest.runs_with_invented_times()) {
            let id = &u32::to_string(&number);
            let (time, contest_time) = (&self.instant(sent), &reltime(sent));
            let submission = Submission {
                id,
                language_id: LANGUAGE,
                problem_id: &problem_ids[usize::from(run.problem)],
                team_id: &team_ids[run.team as usize],
                time,
                contest_time,
                files: [],
                time_unknown: run.when.exact().is_none(),
                sent_before: match run.when {
                    When::Before(bound) => Some(reltime(bound)),
                    _ => None,
                },
            };
            untimed += usize::from(submission.time_unknown);
            self.event("submissions", Some(id), submission);
            if let Some(&(_, judgement_type_id, _)) = TYPES.iter().find(|it| it.0 == run.verdict) {
                let judgement = Judgement {
                    id,
                    submission_id: id,
                    judgement_type_id,
                    start_time: time,
                    start_contest_time: contest_time,
                    end_time: time,
                    end_contest_time: contest_time,
                };
                self.event("judgements", Some(id), judgement);
            }
        }
        if untimed > 0 {
            let runs = counted(untimed, "run");
            self.note(format!(
                "made up the times of {runs}: just before the accept, or else just before the end"
            ));
        }
    }

    /// The Resolver starts on a finalized feed that is fully judged, or with `--test` on one
    /// that is not finalized.
    fn state(&mut self) {
        let runs = self.contest.runs.iter();
        let pending = runs.filter(|run| run.verdict == Verdict::Pending).count();
        if pending > 0 {
            let runs = counted(pending, "pending run");
            let note = Message::new(format_args!(
                "with {runs} the feed is not finalized, and the Resolver starts only with --test"
            ));
            self.written
                .notes
                .push(note.offer("to take verdicts from a final scoreboard", Action::GiveResults));
        }
        let is_frozen = self.freeze < self.end;
        // Without it, the Resolver connects again and again.
        let last_update = self.served_as.map(|_| self.instant(self.end));
        let state = json!({
            "started": self.instant(ContestTime::ZERO),
            "frozen": is_frozen.then(|| self.instant(self.freeze)),
            "ended": self.instant(self.end),
            "thawed": last_update.as_ref().filter(|_| is_frozen),
            "finalized": (pending == 0).then(|| self.instant(self.end)),
            "end_of_updates": last_update,
        });
        self.event("state", None, state);
    }

    fn note_rule(&mut self) {
        let rule = self.contest.rule.value;
        if rule.rounding != Rounding::Down {
            self.note("CLICS rounds each solve down to a minute, which this contest does not");
        }
        if rule.tie_break != TieBreak::LastSolve {
            self.note("CLICS breaks ties by the last solve, which this contest does not");
        }
    }
}

/// Keeps the unique ids that the schema allows, and numbers the rest.
fn valid_ids<'a>(wanted: impl Iterator<Item = &'a str> + Clone, noun: &str) -> Vec<String> {
    let taken: HashSet<_> = wanted.clone().collect();
    let mut spare = (1..)
        .map(|number: u64| format!("{noun}-{number}"))
        .filter(|id| !taken.contains(id.as_str()));
    let id = |wanted: &str| match is_valid_id(wanted) {
        true => Some(wanted.to_owned()),
        false => spare.next(),
    };
    wanted.filter_map(id).collect()
}

#[cfg(test)]
mod tests;
