//! A field in each format that has only the final scoreboard.

use std::io::{self, Write};

use super::array;
use super::field::{Cell, Field, LABELS, SECONDS};
use crate::bench::Out;

/// In the manner of DOMjudge.
pub fn page(out: &mut Out, field: &Field) -> io::Result<()> {
    write!(out, r#"<!DOCTYPE html><meta charset="utf-8"><table class="scoreboard"><thead><tr>"#)?;
    write!(out, r#"<th>rank</th><th>team</th><th colspan="2">score</th>"#)?;
    LABELS.iter().try_for_each(|label| write!(out, r#"<th scope="col"><a>{label}</a></th>"#))?;
    writeln!(out, "</tr></thead>")?;
    for (rank, team) in (1..).zip(&field.teams) {
        write!(out, r#"<tr id="team:{}"><td class="rank">{rank}</td>"#, team.id)?;
        write!(out, r#"<td class="team"><a>{}</a></td>"#, team.name)?;
        writeln!(out, r#"<td class="count">{}</td><td>{}</td>"#, team.solved, team.penalty)?;
        for Cell { tries, solve } in team.cells {
            write!(out, r#"  <td class="score_cell">"#)?;
            let count =
                format_args!("<span>{tries} {}</span>", if tries == 1 { "try" } else { "tries" });
            match solve {
                Some(second) => {
                    write!(out, r#"<div class="correct">{}{count}</div>"#, second / 60)?
                }
                None if tries > 0 => write!(out, r#"<div class="incorrect">&nbsp;{count}</div>"#)?,
                None => {}
            }
            writeln!(out, "</td>")?;
        }
        writeln!(out, "</tr>")?;
    }
    writeln!(out, "</table>")
}

/// Without a table, in the manner of Spotboard.
pub fn drawn(out: &mut Out, field: &Field) -> io::Result<()> {
    for (rank, team) in (1..).zip(&field.teams) {
        write!(out, "<div><b>{}</b><b>{rank}</b><b>{}</b><div>", team.solved, team.penalty)?;
        for Cell { tries, solve } in team.cells {
            match solve.map(|second| second / 60) {
                Some(at) => write!(out, r#"<a title="{at} min"><b>+{}</b></a>"#, tries - 1)?,
                None if tries > 0 => write!(out, "<a><b>-{tries}</b></a>")?,
                None => write!(out, "<a><b></b></a>")?,
            }
        }
        writeln!(out, "</div><div>{}</div></div>", team.name)?;
    }
    Ok(())
}

pub fn sheet(out: &mut Out, field: &Field) -> io::Result<()> {
    writeln!(out, "Rank,Team,Solved,Penalty,{}", LABELS.map(String::from).join(","))?;
    for (rank, team) in (1..).zip(&field.teams) {
        write!(out, "{rank},{},{},{}", team.name, team.solved, team.penalty)?;
        for Cell { tries, solve } in team.cells {
            match solve {
                Some(second) => write!(out, ",{tries}/{}", second / 60)?,
                None if tries > 0 => write!(out, ",{tries}/--")?,
                None => write!(out, ",")?,
            }
        }
        writeln!(out)?;
    }
    Ok(())
}

/// It has no names, so they serve as ids.
pub fn clics_scoreboard(out: &mut Out, field: &Field) -> io::Result<()> {
    write!(out, r#"{{"rows":"#)?;
    array(out, (1..).zip(&field.teams), |out, (rank, team)| {
        let (name, solved, penalty) = (&team.name, team.solved, team.penalty);
        write!(out, r#"{{"rank":{rank},"team_id":"{name}","#)?;
        write!(out, r#""score":{{"num_solved":{solved},"total_time":{penalty}}},"problems":"#)?;
        array(out, LABELS.iter().zip(team.cells), |out, (label, Cell { tries, solve })| {
            write!(out, r#"{{"label":"{label}","problem_id":"{label}","num_judged":{tries},"#)?;
            match solve {
                Some(second) => write!(out, r#""solved":true,"time":{}}}"#, second / 60),
                None => write!(out, r#""solved":false}}"#),
            }
        })?;
        write!(out, "}}")
    })?;
    write!(out, "}}")
}

pub fn codeforces_standings(out: &mut Out, field: &Field) -> io::Result<()> {
    write!(out, r#"{{"status":"OK","result":{{"contest":{{"id":100900,"name":"Open","#)?;
    write!(out, r#""type":"ICPC","phase":"FINISHED","durationSeconds":{SECONDS}}},"problems":"#)?;
    array(out, LABELS, |out, label| write!(out, r#"{{"index":"{label}"}}"#))?;
    write!(out, r#","rows":"#)?;
    array(out, (1..).zip(&field.teams), |out, (rank, team)| {
        let (name, solved, penalty) = (&team.name, team.solved, team.penalty);
        write!(out, r#"{{"party":{{"members":[{{"handle":"{name}"}}]}},"rank":{rank},"#)?;
        write!(out, r#""points":{solved}.0,"penalty":{penalty},"problemResults":"#)?;
        array(out, team.cells, |out, Cell { tries, solve }| {
            let points = u32::from(solve.is_some());
            write!(out, r#"{{"points":{points}.0,"rejectedAttemptCount":{}"#, tries - points)?;
            solve.iter().try_for_each(|at| write!(out, r#","bestSubmissionTimeSeconds":{at}"#))?;
            write!(out, "}}")
        })?;
        write!(out, "}}")
    })?;
    write!(out, "}}}}")
}
