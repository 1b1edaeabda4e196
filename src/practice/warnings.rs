//! What a coach should be told about a practice. Each is a sentence without a final stop.

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use jiff::Timestamp;

use super::names::{ID_MARK, Names};
use super::{ClockState, Judging, Lock, Placed, Practice, Tie};
use crate::base::names::folded;
use crate::base::text::{counted, listed, quoted};
use crate::base::{Action, Message};
use crate::contest::standings::{Cell, Cells};
use crate::contest::{ContestTime, audit};
use crate::site::Site;

/// Nothing, if there are no names.
fn about<'a>(before: &str, names: impl Iterator<Item = &'a String>, after: &str) -> Option<String> {
    let names: BTreeSet<_> = names.collect();
    (!names.is_empty()).then(|| format!("{before} {}{after}", listed(names.iter().copied())))
}

impl Practice {
    /// `runs` are the [own runs](Self::own_runs).
    pub fn warnings(&self, site: &Site, runs: &[Placed], now: Timestamp) -> Vec<String> {
        if self.is_locked()
            && (Self { lock: Lock::Reopened, ..self.clone() }).own_runs(site) != runs
        {
            return vec!["runs or verdicts have come since the results were locked; reopen them to count these".to_owned()];
        }
        let failed = self
            .programs()
            .filter(|(.., it)| matches!(it.state, Judging::Failed(_)) && !it.is_overruled);
        let failed = about(
            "some submissions could not be judged on",
            failed.filter_map(|it| it.1.problem.first()),
            "; the cause is under Submissions",
        );
        let unjudged = self.is_over(now).then(|| self.unjudged_warning(runs)).flatten();
        [
            self.feed_warnings(),
            self.site_warnings(site),
            failed.into_iter().chain(unjudged).collect(),
        ]
        .concat()
    }

    fn unjudged_warning(&self, runs: &[Placed]) -> Option<String> {
        let cells = self.own_cells(runs, None);
        let is_open = |cell: &Cell| cell.open_runs() > 0;
        let teams = self.setup.teams.iter().enumerate();
        let waiting = teams.filter(|&(team, _)| cells.of_team(team).iter().any(is_open));
        about("the time is up, and a run is still not judged for", waiting.map(|it| &it.1.name), "")
    }

    pub fn feed_warnings(&self) -> Vec<String> {
        let names = Names::new(self);
        let ours = Vec::from_iter(self.followed().filter(|run| names.team(run).is_some()));
        let unplaced = ours.iter().filter(|run| names.problem(run).is_none());
        let mut judges_teams: HashMap<_, HashSet<_>> = HashMap::default();
        for run in &ours {
            judges_teams.entry(names.team(run)).or_default().insert(run.team.last());
        }
        let teams = judges_teams
            .iter()
            .filter_map(|(team, ids)| Some((&self.setup.teams[(*team)?], ids.len())));
        let merged = teams.filter(|(team, ids)| *ids > team.members.len().max(1));
        let warnings = [
            about(
                "several of the judge's teams count as",
                merged.map(|(team, _)| &team.name),
                "; to take just one, make its id a member, as in id:7",
            ),
            about(
                "runs by the judge's",
                self.strangers_runs(&names)
                    .filter(|_| !self.is_locked())
                    .filter_map(|run| run.team.first()),
                " do not count yet; add each as a team or a member under Settings",
            ),
            about(
                "runs on the judge's",
                unplaced.filter_map(|run| run.problem.first()),
                " do not count yet; enter each as a problem's code under Settings",
            ),
            ours.iter().any(|run| !self.is_in_time(run)).then(|| {
                format!(
                    "the judge's clock puts some runs outside 0:00 to {}, and they do not count",
                    self.length()
                )
            }),
        ];
        warnings.into_iter().flatten().collect()
    }

    fn site_warnings(&self, site: &Site) -> Vec<String> {
        let followed = self.followed().flat_map(|run| run.team.iter().chain(&run.problem));
        let on_the_judge: HashSet<_> = followed.map(|name| folded(name)).collect();
        let is_for_the_site =
            |name: &&String| !name.starts_with(ID_MARK) && !on_the_judge.contains(&folded(name));
        let members =
            || self.setup.teams.iter().flat_map(|team| &team.members).filter(is_for_the_site);
        let codes = || self.setup.codes.iter().flatten().filter(is_for_the_site);
        // The roster gives members to teams that have no use for them.
        let names_members =
            self.command.iter().flat_map(|it| &it.teams).any(|it| !it.members.is_empty());
        let members = || {
            members().filter(|_| {
                self.setup.tie < Tie::Full || names_members || self.depends_on_the_site()
            })
        };
        let newcomers = members().filter(|name| site.user_by_name(name).is_none());
        let unknown = codes().filter(|code| site.problem_by_code(code).is_none());
        let held = codes()
            .filter(|code| site.problem_by_code(code).is_some_and(|it| !it.details().is_open()));
        let is_half_done = members().next().is_some() != codes().next().is_some();
        let warnings = [
            about("the site has no submission yet by", newcomers, ""),
            about("the site has no problem yet with the code", unknown, ""),
            about("no run counts while the site holds back the problem", held, ""),
            is_half_done.then(|| {
                "the site's submissions count once teams have members and problems have codes"
                    .to_owned()
            }),
        ];
        // The names may be meant for a judge that has yet to be heard from.
        warnings
            .into_iter()
            .flatten()
            .filter(|_| !self.follows() || site.submission_count() > 0)
            .collect()
    }

    /// How far it has got for a team or the public, in a few words.
    pub fn progress(&self, team: Option<usize>, now: Timestamp) -> String {
        match (self.clock_state_for(team, now), &self.window) {
            _ if self.is_over_for(team, now) => "Over".to_owned(),
            (state, _) if state.at < ContestTime::ZERO => {
                format!("Starts in {}", ContestTime::ZERO - state.at)
            }
            (state, Some(window)) if !state.has_begun() => {
                match window.until.duration_since(now).as_secs() {
                    ..=0 => "Closed to new starts".to_owned(),
                    left @ ..172_800 => {
                        format!("Open for {}", counted((left as usize).div_ceil(3600), "more hour"))
                    }
                    left => format!("Open for {}", counted(left as usize / 86_400, "more day")),
                }
            }
            (state, _) if !state.has_begun() => "Not started".to_owned(),
            (ClockState { at, running: true, .. }, _) => format!("Running, at {at}"),
            (ClockState { at, .. }, _) => format!("Paused at {at}"),
        }
    }

    /// What was made, so that a slip in the command shows at once.
    pub fn summary(&self, now: Timestamp) -> String {
        let freeze = match self.freeze_at() {
            Some(at) => format!("frozen from {at}"),
            None => "never frozen".to_owned(),
        };
        let ours = match self.setup.teams.len() {
            0 => "the judge's teams".to_owned(),
            count => format!(
                "{} ({})",
                counted(count, "team"),
                listed(self.setup.teams.iter().map(|it| &it.name))
            ),
        };
        format!(
            "contest {} is {}: {} long, {freeze}, with {ours} against {}{}",
            self.id,
            quoted(self.title()),
            self.length(),
            counted(self.ghosts.contest().teams.len(), "ghost"),
            match &self.window {
                _ if self.is_over(now) => "; its time is up".to_owned(),
                Some(window) => format!(
                    "; each starts when it likes before {}",
                    window.until.strftime("%Y-%m-%d %H:%M UTC")
                ),
                None => String::new(),
            },
        )
    }

    /// Who can see what, where another practice has the same ghosts.
    pub fn twin_warnings(&self, all: &[Arc<Self>], now: Timestamp) -> Vec<String> {
        let others = || all.iter().filter(|other| other.id != self.id);
        let behind = others().find(|other| self.spoils(other, now)).map(|other| {
            format!(
                "contest {} has the same ghosts and is not as far, so only this one's own links show its results",
                other.id
            )
        });
        let ahead = others().find(|other| other.spoils(self, now)).map(|other| {
            format!(
                "contest {} has the same ghosts and is further on, so whoever has its link can see this one's future",
                other.id
            )
        });
        behind.into_iter().chain(ahead).collect()
    }

    /// What may be a slip in a practice that has just been made.
    pub fn slips(&self, now: Timestamp) -> Vec<String> {
        let (length, at) = (self.length(), self.clock_state(now).at);
        let is_short = length < ContestTime::from_minutes(10);
        let slips = [
            is_short.then(|| {
                format!(
                    "it lasts only {}; write hours as H:MM",
                    counted(length.minutes() as usize, "minute")
                )
            }),
            (self.window.is_some() && self.setup.packages.is_none() && !self.depends_on_the_site()).then(|| {
    "it has no packages, so each team needs the problems from you, and you enter its verdicts".to_owned()
}),
(at >= ContestTime::MINUTE).then(|| format!("its start is in the past, so its clock is at {at} already")),
        ];
        slips.into_iter().flatten().collect()
    }

    /// What is odd about the ghosts. It tells of the future, so it is for the coach alone.
    pub fn ghost_notes(&self) -> Vec<Message> {
        let (cells, length) = (Cells::at_end(self.ghosts.contest()), self.length());
        let late = Some(cells.solves_after(length)).filter(|&late| late > 0).map(|late| {
            let solves = counted(late, "solve");
            Message::new(format_args!("the ghosts have {solves} after {length}, shown at the end"))
                .offer("to show them in time", Action::SetDuration)
        });
        late.into_iter().chain(audit::pending_note(&cells)).collect()
    }
}
