//! What the public, or a team with a clock of its own, may know of a practice at one moment.
//!
//! A [`ViewKey`] is quick to take, and while it stays equal so does the view. A [`View`] costs a pass
//! over the runs and a sort of the teams.

use foldhash::HashSet;
use jiff::Timestamp;
use serde::Serialize;

use super::ghosts::{count_before, sort_impartially};
use super::names::own_id;
use super::{ClockState, Placed, Practice, Reveal, Revealed, Source, TickerEntry, ticker};
use crate::base::{InputError, Verdict};
use crate::contest::standings::{Cells, Standings};
use crate::contest::{Adjustment, Contest, ContestTime, Problem, Run, Team, When, official};
use crate::formats::Evidence;
use crate::formats::native::Stored;
use crate::ranking::SubmissionId;
use crate::site::Site;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Stage {
    /// Nothing of the ghosts' runs or of the problems is shown.
    Waiting,
    Open,
    Frozen,
    /// The time is up, and some verdicts are still withheld.
    Revealing,
    Final,
}

/// All that a view takes from the clock and the site.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ViewKey {
    /// Nothing once the time is up, when the stage depends on the reveal.
    stage: Option<Stage>,
    /// How many of the ghosts' runs have been sent.
    ghost_runs: usize,
    /// Those of our teams that are on the board. A run's team is an index into these.
    own_teams: Vec<usize>,
    own_runs: Vec<Run>,
    /// Whether the viewer gets all results, whatever the room has been shown.
    is_revealed: bool,
    /// The site's titles of the problems.
    titles: Vec<Option<String>>,
}

#[derive(Debug, PartialEq)]
pub struct View {
    pub stage: Stage,
    /// The ghosts and then our teams, with only the runs and the verdicts that are public.
    /// It has a title only if the coach has set one.
    pub contest: Contest,
    pub first_own_team: usize,
    /// Which of our teams follow from there. With their own clocks, some may be missing.
    pub own_teams: Vec<usize>,
    /// The problems' codes on the site, once they are public.
    pub codes: Vec<Option<String>>,
    pub standings: Standings,
    /// Newest first.
    pub ticker: Vec<TickerEntry>,
    pub reveal: Reveal,
    /// Whether the ghosts' tries in the freeze stay out of sight until the end.
    pub has_untimed_tries: bool,
    /// Whether this is an earlier moment of a practice that is finished.
    pub is_looking_back: bool,
}

impl Practice {
    /// Nothing is the public, and so is every team unless it has a clock of its own.
    pub fn view_key(&self, team: Option<usize>, site: &Site, now: Timestamp) -> ViewKey {
        let state = self.clock_state_for(team, now);
        let reach = team.filter(|_| self.has_open_window() && state.has_begun());
        self.key_at(site, state, reach.map(|team| self.reach_of(team, now)))
    }

    pub fn key_at_the_end(&self, site: &Site) -> ViewKey {
        self.key_at(site, ClockState { at: self.length(), running: false, speed: 1.0 }, None)
    }

    /// The final view, once all of it has been shown. Looking back does not change it.
    pub fn results(&self, at_the_end: &ViewKey, now: Timestamp) -> Result<View, InputError> {
        self.is_over(now)
            .then(|| self.view(at_the_end))
            .filter(|it| it.stage == Stage::Final)
            .ok_or_else(|| self.unfinished())
    }

    /// Why there are no results.
    pub fn unfinished(&self) -> InputError {
        let cause = format_args!("contest {} is not over, or not yet revealed", self.id);
        InputError::new(cause, "finish it on the coach's page, or choose one that is")
    }

    /// The results as they will be once revealed, for the coach alone.
    pub fn unfrozen(&self, at_the_end: &ViewKey, now: Timestamp) -> Option<View> {
        self.results(&ViewKey { is_revealed: true, ..at_the_end.clone() }, now).ok()
    }

    /// The [results](Self::results) as a contest that any command reads.
    pub fn exported(&self, results: &View) -> Vec<u8> {
        // As a log, it would lose the ghosts' solves in overtime.
        let is_timed = self.ghosts.times_wrong_tries(self.length());
        Stored::new(&results.contest, if is_timed { Evidence::Board } else { Evidence::Untimed })
            .to_bytes()
    }

    /// `reach` is that of [a team with its own clock](Self::reach_of).
    fn key_at(
        &self,
        site: &Site,
        state: ClockState,
        reach: Option<Vec<Option<ContestTime>>>,
    ) -> ViewKey {
        let sent = self.ghosts.runs_before(state.at + ContestTime::from_millis(1));
        let (stage, ghost_runs) = match state.at {
            at if at >= self.length() => (None, self.ghosts.contest().runs.len()),
            _ if !state.has_begun() => (Some(Stage::Waiting), 0),
            at if self.is_frozen_at(at) => (Some(Stage::Frozen), sent),
            _ => (Some(Stage::Open), sent),
        };
        let own_runs = self.own_runs(site).into_iter().map(|Placed { run, source }| match source {
            // What another practice hides from the site, this one must not show.
            Source::Site(id)
                if site.withholds(SubmissionId(id))
                    && !self.has_open_window()
                    && !run.when.latest().is_some_and(|it| self.is_frozen_at(it)) =>
            {
                Run { verdict: Verdict::Pending, ..run }
            }
            _ => run,
        });
        let mut own_runs =
            Vec::from_iter(own_runs.take_while(|run| run.when.latest() <= Some(state.at)));
        let mut own_teams = Vec::from_iter(0..self.setup.teams.len());
        if let Some(reach) = &reach {
            own_teams.retain(|&team| reach[team].is_some());
            own_runs.retain(|run| run.when.latest() <= reach[run.team as usize]);
        } else if self.has_open_window() {
            own_runs.clear();
        } else if self.window.is_some() {
            own_teams.retain(|&team| self.took_part(team));
            own_runs.retain(|run| own_teams.binary_search(&(run.team as usize)).is_ok());
        }
        for run in &mut own_runs {
            run.team = own_teams.partition_point(|&team| team < run.team as usize) as u32;
        }
        let title =
            |code: &Option<String>| Some(site.problem_by_code(code.as_ref()?)?.title()?.to_owned());
        ViewKey {
            stage,
            ghost_runs,
            own_teams,
            own_runs,
            is_revealed: reach.is_some() && stage.is_none(),
            titles: self.setup.codes.iter().map(title).collect(),
        }
    }

    pub fn view(&self, key: &ViewKey) -> View {
        let first_own_team = self.ghosts.contest().teams.len();
        let mut contest = self.sent_so_far(key);
        let is_late = matches!(key.stage, Some(Stage::Frozen) | None);
        let freeze_at = self.freeze_at().filter(|_| is_late);
        let is_timed = freeze_at.is_none_or(|freeze_at| self.ghosts.times_wrong_tries(freeze_at));
        let reveal = freeze_at.map_or_else(Reveal::default, |freeze_at| {
            self.withhold(&mut contest, freeze_at, is_timed, key)
        });
        let stage =
            key.stage.unwrap_or(if reveal.left() == 0 { Stage::Final } else { Stage::Revealing });
        // An adjustment belongs to a team's whole result, so it could tell of what is still hidden.
        match key.stage {
            Some(_) => official::drop_adjustments(&mut contest),
            None => official::charge_seconds_alike(&mut contest, first_own_team),
        }
        reveal.waiting_teams().for_each(|team| contest.teams[team].adjustment = Adjustment::NONE);
        let mut standings = Standings::new(&contest, None);
        if stage != Stage::Final {
            hold_back_firsts(&mut standings, &contest, freeze_at);
            contest.teams.iter_mut().for_each(|team| team.printed = None);
        }
        let ticker = match reveal.shown() {
            [] => ticker::of_runs(&contest, &standings, first_own_team),
            shown => ticker::of_reveal(&standings, shown),
        };
        let codes =
            self.setup.codes.iter().map(|code| code.clone().filter(|_| stage != Stage::Waiting));
        let has_untimed_tries = stage == Stage::Frozen && !is_timed;
        View {
            stage,
            has_untimed_tries,
            is_looking_back: key.stage.is_some() && self.is_locked(),
            contest,
            first_own_team,
            own_teams: key.own_teams.clone(),
            codes: codes.collect(),
            standings,
            ticker,
            reveal,
        }
    }

    /// With every verdict.
    fn sent_so_far(&self, key: &ViewKey) -> Contest {
        let ghosts = self.ghosts.contest();
        let own_teams = key.own_teams.iter().map(|&team| Team {
            id: own_id(team),
            name: self.setup.teams[team].name.clone(),
            ..Team::default()
        });
        let own_runs = (key.own_runs.iter())
            .map(|&run| Run { team: run.team + ghosts.teams.len() as u32, ..run });
        let problems = ghosts.problems.iter().zip(&key.titles).enumerate().map(
            |(index, (problem, site_title))| {
                let title = site_title
                    .as_ref()
                    .or(problem.title.as_ref())
                    .or(self.package_of(index).map(|it| &it.1));
                let title = title.filter(|_| key.stage != Some(Stage::Waiting)).cloned();
                Problem { label: problem.label.clone(), title }
            },
        );
        let mut runs: Vec<_> =
            ghosts.runs[..key.ghost_runs].iter().copied().chain(own_runs).collect();
        sort_impartially(&mut runs);
        Contest {
            title: self.setup.title.clone(),
            freeze_length: self.freeze_at().map(|_| self.setup.freeze),
            problems: problems.collect(),
            teams: ghosts.teams.iter().cloned().chain(own_teams).collect(),
            runs,
            ..*ghosts
        }
    }

    /// Makes every run from the freeze on a pending one, except in the cells that have been revealed.
    fn withhold(
        &self,
        contest: &mut Contest,
        freeze_at: ContestTime,
        is_timed: bool,
        key: &ViewKey,
    ) -> Reveal {
        let all = Revealed { cells: Vec::new(), is_all: true };
        let (is_over, revealed) =
            (key.stage.is_none(), if key.is_revealed { &all } else { &self.revealed });
        let public = count_before(&contest.runs, freeze_at);
        let truth = is_over.then(|| Cells::at_end(contest));
        let late = contest.runs.split_off(public);
        let spot = |run: &Run| (run.team as usize, usize::from(run.problem));
        let reveal = truth.map_or_else(Reveal::default, |truth| {
            Reveal::new(contest, &truth, late.iter().map(spot).collect(), revealed)
        });

        let shown: HashSet<_> = reveal.shown().iter().copied().collect();
        let is_all_shown = is_over && reveal.left() == 0;
        let ghosts = self.ghosts.contest().teams.len();
        contest.runs.extend(late.into_iter().filter_map(|run| {
            if is_all_shown || shown.contains(&spot(&run)) {
                return Some(run);
            }
            let time = run.when.latest().filter(|_| is_timed || run.team as usize >= ghosts);
            let when = time.map_or(When::Unknown, When::At);
            (time.is_some() || is_over).then_some(Run { when, verdict: Verdict::Pending, ..run })
        }));
        sort_impartially(&mut contest.runs[public..]);
        reveal
    }
}

/// Nobody is first to solve while an earlier try may yet be accepted. One with no time may be from
/// the moment of the freeze.
fn hold_back_firsts(standings: &mut Standings, contest: &Contest, freeze_at: Option<ContestTime>) {
    let may_count = |run: &&Run| {
        run.verdict == Verdict::Pending && !contest.teams[run.team as usize].disqualified
    };
    for run in contest.runs.iter().filter(may_count) {
        let (team, problem) = (run.team as usize, usize::from(run.problem));
        let earliest = run.when.exact().or(freeze_at);
        if let Some(earliest) =
            earliest.filter(|_| standings.cells.of_team(team)[problem].solved.is_none())
        {
            standings.problems[problem].first_solve.take_if(|first| earliest < *first);
        }
    }
}
