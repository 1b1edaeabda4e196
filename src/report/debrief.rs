//! The page that tells one team how its contest went. It has no script.

use askama::Template;

use super::chart::{RankChart, SolveCharts, TimeAxis};
use super::{Page, wording};
use crate::base::text::isolated;
use crate::base::ui_file;
use crate::contest::debrief::{Debrief, Outcome};
use crate::contest::history::History;
use crate::contest::standings::{Row, Standings};
use crate::contest::{Contest, ContestTime, Problem, Team};

/// `team` is an index into the contest's teams.
pub fn debrief(contest: &Contest, team: usize) -> Page {
    let standings = Standings::new(contest, None);
    let history = History::new(contest, &standings.cells);
    let body = Body {
        contest,
        team: &contest.teams[team],
        debrief: Debrief::new(contest, &standings, team),
        time: TimeAxis { end: contest.end() },
        rank_chart: RankChart::new(contest, &history, team),
        solve_charts: SolveCharts::new(contest, &history, standings.cells.of_team(team)),
        standings,
    };
    let title =
        format!("{} · {} · Debrief", isolated(&body.team.name), isolated(contest.shown_title()));
    Page::new(&title, &body, &[ui_file!("report/debrief.css")], &[])
}

#[derive(Template)]
#[template(path = "report/debrief.html")]
struct Body<'a> {
    contest: &'a Contest,
    team: &'a Team,
    standings: Standings,
    debrief: Debrief,
    time: TimeAxis,
    rank_chart: RankChart<'a>,
    solve_charts: SolveCharts<'a>,
}

/// A solve of a team in the stretch.
struct Chip<'a> {
    label: &'a str,
    time: ContestTime,
    /// The debriefed team did not solve this problem.
    is_missed: bool,
}

impl Body<'_> {
    fn problem(&self, outcome: &Outcome) -> &Problem {
        &self.contest.problems[outcome.problem]
    }

    fn solvers(&self, outcome: &Outcome) -> u32 {
        self.standings.problems[outcome.problem].solvers
    }

    fn neighbours(&self) -> u32 {
        self.debrief.stretch.len() as u32 - 1
    }

    fn is_tied(&self) -> bool {
        let own = &self.debrief.own;
        self.debrief.stretch.iter().any(|row| row.rank == own.rank && row.team != own.team)
    }

    /// The problems that the team or a neighbour solved, the team's own first and in its order.
    fn compared(&self) -> Vec<&Outcome> {
        let missed = self.debrief.unsolved.iter().map(|it| &it.outcome);
        let solved = self.debrief.solved.iter().map(|it| &it.outcome);
        solved.chain(missed.filter(|it| !it.near_times.is_empty())).collect()
    }

    /// By how many minutes the team was later than its neighbours' median; negative if earlier.
    fn lag(&self, outcome: &Outcome) -> Option<i64> {
        Some(outcome.cell.solved?.minutes() - outcome.near_median()?.minutes())
    }

    /// The solve that lagged most, of those that at least half of the neighbours made too.
    fn slowest(&self) -> Option<(&Outcome, ContestTime)> {
        let solved = self.debrief.solved.iter().map(|it| &it.outcome);
        let common = solved.filter(|it| it.near_times.len() as u32 * 2 >= self.neighbours());
        let (outcome, lag) =
            common.filter_map(|it| Some((it, self.lag(it)?))).max_by_key(|it| it.1)?;
        // A few minutes are chance, and no lesson.
        (lag >= (self.contest.length.value.minutes() / 20).max(1))
            .then_some((outcome, ContestTime::from_minutes(lag)))
    }

    fn wrong_on_unsolved(&self) -> u32 {
        self.debrief.unsolved.iter().map(|it| it.outcome.cell.wrong).sum()
    }

    fn chips(&self, row: &Row) -> Vec<Chip<'_>> {
        let own_cells = self.standings.cells.of_team(self.debrief.own.team);
        let cells = self.standings.cells.of_team(row.team).iter().zip(own_cells);
        let chips = cells.zip(&self.contest.problems).filter_map(|((cell, own), problem)| {
            Some(Chip {
                label: &problem.label,
                time: cell.solved?,
                is_missed: own.solved.is_none(),
            })
        });
        let mut chips: Vec<_> = chips.collect();
        chips.sort_by_key(|chip| chip.time);
        chips
    }
}
