//! DOMjudge's event feed, the one reply of its API that has submissions with verdicts and names.
//!
//! A later event may change or delete any object, so nothing is handed over before the end.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use super::dialects::DOMJUDGE;
use super::json_stream::{AS_SENT, Item};
use super::rows::Rows;
use super::{ProblemInfo, Record, Submission, numbers};
use crate::base::{InputError, Verdict, names};
use crate::ranking::Millis;

const KINDS: [&str; 8] =
    ["contest", "state", "languages", "problems", "groups", "teams", "submissions", "judgements"];

pub fn is_event(item: &Item) -> bool {
    let has = |key| item.get(key).is_some();
    has("type") && has("data") && (has("op") || has("token") || has("id"))
}

#[derive(Default)]
pub struct Feed {
    /// By kind and id.
    objects: BTreeMap<(&'static str, String), Value>,
    /// The id of each submission's latest judgement.
    judgements: BTreeMap<String, String>,
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

impl Feed {
    pub fn take(&mut self, item: &Item) -> Result<(), InputError> {
        #[derive(Deserialize)]
        struct Event {
            r#type: String,
            id: Option<String>,
            op: Option<String>,
            data: Value,
        }
        let event: Event = item.parse("an event of a contest's feed")?;
        let is_it = |kind: &&str| kind.trim_end_matches('s') == event.r#type.trim_end_matches('s');
        let Some(kind) = KINDS.into_iter().find(is_it) else { return Ok(()) };
        let is_deleted = event.data.is_null() || event.op.as_deref() == Some("delete");
        let objects = match event.data {
            Value::Array(all) => all,
            one => vec![one],
        };
        for mut object in objects {
            let id = object["id"].as_str().or(event.id.as_deref()).filter(|_| kind.ends_with('s'));
            let id = id.unwrap_or_default().to_owned();
            if is_deleted {
                // An earlier import may have counted it, so it stays to take its verdict back.
                object = self.objects.get(&(kind, id.clone())).cloned().unwrap_or_default();
                object.as_object_mut().map(|it| it.insert("valid".into(), false.into()));
            } else if kind == "judgements" && object["valid"] != false && object["current"] != false
            {
                self.judgements.insert(text(&object["submission_id"]).to_owned(), id.clone());
            }
            self.objects.insert((kind, id), object);
        }
        Ok(())
    }

    fn get(&self, kind: &'static str, id: &str) -> &Value {
        self.objects.get(&(kind, id.to_owned())).unwrap_or(&Value::Null)
    }

    pub fn finish(&self, rows: &mut Rows) -> Result<(), InputError> {
        let runs =
            self.objects.iter().filter(|(key, run)| key.0 == "submissions" && run.is_object());
        for ((_, id), run) in runs {
            self.submission(id, run, rows)
                .map_err(|error| error.at(format_args!("submission {id}")))?;
        }
        Ok(())
    }

    fn submission(&self, id: &str, run: &Value, rows: &mut Rows) -> Result<(), InputError> {
        let (team, problem) = (
            self.get("teams", text(&run["team_id"])),
            self.get("problems", text(&run["problem_id"])),
        );
        let mut groups = team["group_ids"].as_array().into_iter().flatten();
        if team.is_null()
            || team["hidden"] == true
            || groups.any(|it| self.get("groups", text(it))["hidden"] == true)
        {
            rows.notes.insert("the submissions of hidden teams were left out");
            return Ok(());
        }
        let (contest, state) = (self.get("contest", ""), self.get("state", ""));
        let contest = contest["shortname"].as_str().or(contest["id"].as_str());
        let contest =
            contest.ok_or_else(|| InputError::new("the feed names no contest", AS_SENT))?;
        let code = names::name(&format!("{contest}-{}", names::name(text(&problem["label"]))?))?
            .to_owned();
        let millis =
            |seconds: &Value| seconds.as_f64().map(|it| Millis((it * 1000.0).round() as u32));
        rows.enter(Some(DOMJUDGE), None)?;
        if rows.is_new(&code) {
            let (title, time_limit) =
                (names::title(text(&problem["name"]))?, millis(&problem["time_limit"]));
            rows.emit(
                ProblemInfo { code: code.clone(), title, time_limit, ..Default::default() }.into(),
            )?;
        }
        let time = rows.dates.seconds(text(&run["time"]))?;
        let frozen = state["frozen"].as_str().filter(|_| state["thawed"].is_null());
        let is_secret =
            frozen.map(|it| rows.dates.seconds(it)).transpose()?.is_some_and(|it| time >= it);
        let judgement = self.judgements.get(id).map(|it| self.get("judgements", it));
        let judgement =
            judgement.filter(|it| !is_secret && it["valid"] != false).unwrap_or(&Value::Null);
        let verdict = match judgement["judgement_type_id"].as_str() {
            _ if run["valid"] == false => Verdict::Waived.on_site(),
            Some(name) => rows.verdict(name, None, None)?,
            None => Verdict::Pending,
        };
        let language = self.get("languages", text(&run["language_id"]))["name"].as_str();
        rows.emit(Record::Submission(Submission {
            // Only this one is unique among all of the judge's contests.
            id: numbers::id(&run["submitid"].as_u64().map_or(id.to_owned(), |it| it.to_string()))?,
            time,
            user: names::name(text(&team["name"]))?.into(),
            problem: code.into(),
            verdict,
            runtime: millis(&judgement["max_run_time"]),
            memory_kb: None,
            language: language.map(names::name).transpose()?.map(Into::into),
        }))
    }
}
