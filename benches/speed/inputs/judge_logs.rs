//! A field as ejudge, PCMS2, Yandex.Contest, PC² and Spotboard write it.

use std::io::{self, Write};

use anyhow::Result;

use super::array;
use super::field::{Field, LABELS, Run, SECONDS, Team};
use crate::bench::{Bench, Out};

pub fn ejudge(out: &mut Out, field: &Field) -> io::Result<()> {
    writeln!(out, r#"<runlog contest_id="1" duration="{SECONDS}"><name>Open</name><users>"#)?;
    for Team { id, name, .. } in &field.teams {
        writeln!(out, r#"<user id="{id}" name="{name}"/>"#)?;
    }
    writeln!(out, "</users><problems>")?;
    for (id, label) in LABELS.iter().enumerate() {
        writeln!(out, r#"<problem id="{id}" short_name="{label}" long_name="Task {label}"/>"#)?;
    }
    writeln!(out, "</problems><runs>")?;
    for (id, &Run { second, team, problem, is_accepted }) in field.runs.iter().enumerate() {
        let status = if is_accepted { "OK" } else { "WA" };
        write!(out, r#"<run run_id="{id}" time="{second}" status="{status}" user_id="{team}" "#)?;
        writeln!(out, r#"prob_id="{problem}" lang_id="3" test="7" nsec="250000000"/>"#)?;
    }
    writeln!(out, "</runs></runlog>")
}

pub fn pcms(out: &mut Out, field: &Field) -> io::Result<()> {
    writeln!(out, r#"<standings><contest name="Open" length="{SECONDS}000"><challenge>"#)?;
    for label in LABELS {
        writeln!(out, r#"<problem alias="{label}" name="Task {label}"/>"#)?;
    }
    writeln!(out, "</challenge>")?;
    let mut runs = vec![[const { Vec::new() }; LABELS.len()]; field.teams.len() + 1];
    field.runs.iter().for_each(|run| runs[run.team][run.problem].push(run));
    for Team { id, name, solved, penalty, .. } in &field.teams {
        write!(out, r#"<session id="{id}" party="{name}" "#)?;
        writeln!(out, r#"solved="{solved}" penalty="{penalty}">"#)?;
        for (label, runs) in LABELS.iter().zip(&runs[*id]) {
            writeln!(out, r#"<problem alias="{label}">"#)?;
            for &&Run { second, is_accepted, .. } in runs {
                let (accepted, outcome) =
                    if is_accepted { ("yes", "accepted") } else { ("no", "wrong-answer") };
                write!(out, r#"<run accepted="{accepted}" time="{second}000" "#)?;
                writeln!(out, r#"language-id="cpp" outcome="{outcome}" score="0"/>"#)?;
            }
            writeln!(out, "</problem>")?;
        }
        writeln!(out, "</session>")?;
    }
    writeln!(out, "</contest></standings>")
}

pub fn yandex(out: &mut Out, field: &Field) -> io::Result<()> {
    writeln!(out, "<contestLog><settings><duration>5:00:00</duration></settings><problems>")?;
    for label in LABELS {
        writeln!(out, r#"<problem title="{label}" longName="Task {label}"/>"#)?;
    }
    writeln!(out, "</problems><users>")?;
    for Team { id, name, .. } in &field.teams {
        writeln!(out, r#"<user id="{id}" loginName="" displayedName="{name}"/>"#)?;
    }
    writeln!(out, "</users><events>")?;
    for (id, &Run { second, team, problem, is_accepted }) in field.runs.iter().enumerate() {
        let (label, verdict) = (LABELS[problem], if is_accepted { "OK" } else { "WA" });
        write!(out, r#"<submit contestTime="{second}000" id="{id}" problemTitle="{label}" "#)?;
        write!(out, r#"userId="{team}" languageId="gcc" verdict="{verdict}"><testingLog>"#)?;
        writeln!(out, r#"<test number="1" verdict="{verdict}"/></testingLog></submit>"#)?;
    }
    writeln!(out, "</events></contestLog>")
}

pub fn pc2(out: &mut Out, field: &Field) -> io::Result<()> {
    writeln!(out, r#"<contestStandings><standingsHeader title="Open">"#)?;
    for id in 1..=LABELS.len() {
        writeln!(out, r#"<problem id="{id}" title="Task {id}"/>"#)?;
    }
    writeln!(out, "</standingsHeader>")?;
    for Team { id, name, solved, penalty, cells } in &field.teams {
        write!(out, r#"<teamStanding points="{penalty}" solved="{solved}" "#)?;
        writeln!(out, r#"teamId="{id}" teamName="{name}">"#)?;
        for (index, cell) in (1..).zip(cells) {
            let (tries, minute) = (cell.tries, cell.solve.unwrap_or(0) / 60);
            let points = cell.solve.map_or(0, |_| minute + 20 * (tries - 1));
            write!(out, r#"<problemSummaryInfo attempts="{tries}" index="{index}" "#)?;
            write!(out, r#"isPending="false" isSolved="{}" "#, cell.solve.is_some())?;
            writeln!(out, r#"points="{points}" solutionTime="{minute}"/>"#)?;
        }
        writeln!(out, "</teamStanding>")?;
    }
    writeln!(out, "</contestStandings>")
}

pub fn spotboard(bench: &Bench, folder: &str, field: &Field) -> Result<()> {
    bench.input(&format!("{folder}/contest.json"), |out| {
        write!(out, r#"{{"title":"Open","problems":"#)?;
        array(out, LABELS.iter().enumerate(), |out, (id, label)| {
            write!(out, r#"{{"id":{id},"name":"{label}"}}"#)
        })?;
        write!(out, r#","teams":"#)?;
        array(out, &field.teams, |out, Team { id, name, .. }| {
            write!(out, r#"{{"id":{id},"name":"{name}"}}"#)
        })?;
        write!(out, "}}")
    })?;
    bench.input(&format!("{folder}/runs.json"), |out| {
        write!(out, r#"{{"time":{{"contestTime":{SECONDS}}},"runs":"#)?;
        array(out, field.runs.iter().enumerate(), |out, (id, run)| {
            let result = if run.is_accepted { "Yes" } else { "No - Wrong Answer" };
            write!(out, r#"{{"id":{id},"team":{},"problem":{},"#, run.team, run.problem)?;
            write!(out, r#""result":"{result}","submissionTime":{}}}"#, run.second / 60)
        })?;
        write!(out, "}}")
    })
}
