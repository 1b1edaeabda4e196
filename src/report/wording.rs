//! Numbers, times and caveats as the pages word them.

use std::borrow::Borrow;

use crate::base::text::{counted, listed};
use crate::contest::standings::Standings;
use crate::contest::{Contest, ContestTime, audit, official};

pub fn count(number: impl Borrow<u32>, noun: &str) -> String {
    counted(*number.borrow() as usize, noun)
}

pub fn wrong_tries(number: impl Borrow<u32>) -> String {
    match number.borrow() {
        1 => "1 wrong try".to_owned(),
        number => format!("{number} wrong tries"),
    }
}

/// A span in minutes, with its seconds if it has any.
pub fn span(time: &ContestTime) -> String {
    let minutes = counted(time.minutes() as usize, "minute");
    match time.seconds() % 60 {
        0 => minutes,
        seconds => format!("{minutes} {}", counted(seconds as usize, "second")),
    }
}

/// A team's penalty, as `standings` prints it.
pub fn penalty(contest: &Contest, time: impl Borrow<ContestTime>) -> String {
    contest.rule.value.penalty_text(*time.borrow())
}

/// The rule, and why the final board may differ from the official one.
pub fn fine_print(contest: &Contest, standings: &Standings) -> Vec<String> {
    let mut sentences = vec![format!("The rule: {}.", contest.rule.value)];
    if contest.teams.iter().any(|team| team.unofficial) {
        sentences.push("Unofficial teams are ranked with the others.".to_owned());
    }
    if contest.teams.iter().any(|team| team.disqualified) {
        sentences.push("Disqualified teams count for nothing.".to_owned());
    }
    let adjusted = official::adjusted_teams(contest);
    if adjusted > 0 {
        let teams = counted(adjusted, "team");
        sentences.push(format!(
            "At the end, the official penalty replaces that of the cells for {teams}."
        ));
    }
    if official::lacks_seconds(contest) {
        let doubt = "The source's totals count seconds that its cells hide, so close teams may swap places here.";
        sentences.push(doubt.to_owned());
    }
    sentences.extend(unjudged(standings));
    sentences.extend(differing_totals(contest, standings));
    sentences
}

pub fn differing_totals(contest: &Contest, standings: &Standings) -> Option<String> {
    let doubts = audit::doubts(contest, &standings.cells);
    let names = listed(doubts.iter().map(|it| &contest.teams[it.team].name));
    (!doubts.is_empty()).then(|| {
        format!(
            "The source prints other totals than its cells give for {names}. \
             The cells count here, so ranks may differ from the published ones."
        )
    })
}

pub fn unjudged(standings: &Standings) -> Option<String> {
    let mut note = audit::pending_note(&standings.cells)?.text;
    note[..1].make_ascii_uppercase();
    Some(note + ".")
}
