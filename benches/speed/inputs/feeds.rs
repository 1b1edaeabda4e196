//! A field in each format that has every run.

use std::fmt::Display;
use std::io::{self, Write};

use anyhow::Result;

use super::array;
use super::field::{Field, LABELS, Run, SECONDS, Team, team_name};
use crate::bench::{Bench, Out};

const CONTEST: &str = r#"{"id":"open","name":"Open","start_time":"2026-03-01T10:00:00Z","duration":"5:00:00","penalty_time":20}"#;

fn clock(second: u32) -> impl Display {
    std::fmt::from_fn(move |f| {
        write!(f, "{}:{:02}:{:02}.000", second / 3600, second / 60 % 60, second % 60)
    })
}

fn problem(out: &mut Out, (ordinal, label): (usize, char)) -> io::Result<()> {
    write!(out, r#"{{"id":"p{ordinal}","label":"{label}","ordinal":{ordinal}}}"#)
}

fn team(out: &mut Out, Team { id, name, .. }: &Team) -> io::Result<()> {
    write!(out, r#"{{"id":"{id}","name":"{name}"}}"#)
}

fn submission(out: &mut Out, (id, run): (usize, &Run)) -> io::Result<()> {
    let (team, problem, at) = (run.team, run.problem, clock(run.second));
    write!(out, r#"{{"id":"{id}","language_id":"cpp","problem_id":"p{problem}","#)?;
    write!(out, r#""team_id":"{team}","time":"2026-03-01T1{at}Z","contest_time":"{at}"}}"#)
}

fn judgement(out: &mut Out, (id, run): (usize, &Run)) -> io::Result<()> {
    let verdict = if run.is_accepted { "AC" } else { "WA" };
    write!(out, r#"{{"id":"{id}","submission_id":"{id}","judgement_type_id":"{verdict}"}}"#)
}

/// About 5 kB a team.
pub fn clics(out: &mut Out, field: &Field) -> io::Result<()> {
    fn event<T>(
        out: &mut Out,
        (kind, id): (&str, impl Display),
        write: impl Fn(&mut Out, T) -> io::Result<()>,
        item: T,
    ) -> io::Result<()> {
        write!(out, r#"{{"type":"{kind}","id":"{id}","data":"#)?;
        write(out, item)?;
        writeln!(out, "}}")
    }
    writeln!(out, r#"{{"type":"contest","id":null,"data":{CONTEST}}}"#)?;
    for item in LABELS.into_iter().enumerate() {
        event(out, ("problems", format_args!("p{}", item.0)), problem, item)?;
    }
    field.teams.iter().try_for_each(|item| event(out, ("teams", item.id), team, item))?;
    (1..).zip(&field.runs).try_for_each(|item| {
        event(out, ("submissions", item.0), submission, item)?;
        event(out, ("judgements", item.0), judgement, item)
    })
}

pub fn clics_package(bench: &Bench, folder: &str, field: &Field) -> Result<()> {
    let path = |name| format!("{folder}/{name}.json");
    bench.input(&path("contest"), |out| write!(out, "{CONTEST}"))?;
    bench.input(&path("problems"), |out| array(out, LABELS.into_iter().enumerate(), problem))?;
    bench.input(&path("teams"), |out| array(out, &field.teams, team))?;
    bench.input(&path("submissions"), |out| array(out, (1..).zip(&field.runs), submission))?;
    bench.input(&path("judgements"), |out| array(out, (1..).zip(&field.runs), judgement))
}

pub fn xml(out: &mut Out, field: &Field) -> io::Result<()> {
    writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?><contest>"#)?;
    writeln!(out, "<info><title>Open</title><length>05:00:00</length></info>")?;
    for id in 1..=LABELS.len() {
        writeln!(out, "<problem><id>{id}</id><name>Task {id}</name></problem>")?;
    }
    for Team { id, name, .. } in &field.teams {
        writeln!(out, "<team><id>{id}</id><name>{name}</name></team>")?;
    }
    for (id, &Run { second, team, problem, is_accepted }) in (1..).zip(&field.runs) {
        let result = if is_accepted { "AC" } else { "WA" };
        write!(out, "<run><id>{id}</id><team>{team}</team><problem>{}</problem>", problem + 1)?;
        write!(out, "<time>{second}</time><judged>True</judged><result>{result}</result>")?;
        writeln!(out, "<solved>{is_accepted}</solved><penalty>{}</penalty></run>", !is_accepted)?;
    }
    writeln!(out, "</contest>")
}

pub fn ghost(out: &mut Out, field: &Field) -> io::Result<()> {
    writeln!(out, "@contest \"Open\"\n@contlen {}\n@problems {}", SECONDS / 60, LABELS.len())?;
    writeln!(out, "@teams {}\n@submissions {}", field.teams.len(), field.runs.len())?;
    LABELS.iter().try_for_each(|label| writeln!(out, "@p {label},Task {label},20,0"))?;
    field
        .teams
        .iter()
        .try_for_each(|team| writeln!(out, "@t {},0,1,\"{}\"", team.id, team.name))?;
    let mut tries = vec![[0; LABELS.len()]; field.teams.len() + 1];
    field.runs.iter().try_for_each(|&Run { second, team, problem, is_accepted }| {
        tries[team][problem] += 1;
        let verdict = if is_accepted { "OK" } else { "WA" };
        writeln!(out, "@s {team},{},{},{second},{verdict}", LABELS[problem], tries[team][problem])
    })
}

pub fn xcpcio(bench: &Bench, folder: &str, field: &Field) -> Result<()> {
    bench.input(&format!("{folder}/config.json"), |out| {
        write!(out, r#"{{"contest_name":"Open","start_time":1772359200,"end_time":1772377200,"#)?;
        write!(out, r#""penalty":1200,"problem_id":{:?}}}"#, LABELS.map(String::from))
    })?;
    bench.input(&format!("{folder}/team.json"), |out| array(out, &field.teams, team))?;
    bench.input(&format!("{folder}/run.json"), |out| {
        array(out, &field.runs, |out, &Run { second, team, problem, is_accepted }| {
            let status = if is_accepted { "ACCEPTED" } else { "WRONG_ANSWER" };
            write!(out, r#"{{"team_id":"{team}","problem_id":{problem},"#)?;
            write!(out, r#""timestamp":{second},"status":"{status}"}}"#)
        })
    })
}

pub fn codeforces_status(out: &mut Out, field: &Field) -> io::Result<()> {
    write!(out, r#"{{"status":"OK","result":"#)?;
    array(out, (1..).zip(&field.runs), |out, (id, run)| {
        let (label, name) = (LABELS[run.problem], team_name(run.team));
        let verdict = if run.is_accepted { "OK" } else { "WRONG_ANSWER" };
        write!(out, r#"{{"id":{id},"contestId":100900,"relativeTimeSeconds":{},"#, run.second)?;
        write!(out, r#""problem":{{"index":"{label}"}},"verdict":"{verdict}","#)?;
        write!(out, r#""author":{{"members":[{{"handle":"{name}"}}]}}}}"#)
    })?;
    write!(out, "}}")
}
