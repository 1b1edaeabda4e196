//! Our teams' runs among the site's own submissions. They are looked up each time, so a rejudge,
//! a rename or a merge on the site counts at once.
//!
//! A submission's time is what the clock showed at its date, or at its arrival if that came first. It
//! is then written down, so that no later change to this clock or the system's can move it.

use std::collections::BTreeMap;
use std::ops::Range;

use foldhash::HashMap;
use jiff::Timestamp;

use super::own_runs::placed;
use super::{Placed, Practice, Source};
use crate::base::names;
use crate::contest::ContestTime;
use crate::logs::ProblemInfo;
use crate::ranking::SubmissionId;
use crate::site::{Row, Site, SubmissionRef};

/// By a submission's id, its date and its time, or nothing if it came outside the contest. This is stored.
pub type Arrivals = BTreeMap<u64, (u32, Option<ContestTime>)>;

/// The seconds before the start from which submissions are noted as outside the contest.
const LOOK_BACK: i64 = 24 * 3600;

/// A team, a problem and a submission.
type Found<'a> = (usize, usize, SubmissionRef<'a>);

impl Practice {
    pub(super) fn add_submissions(&self, site: &Site, runs: &mut Vec<Placed>) {
        runs.extend(self.counted(site).map(|((team, problem, submission), time)| {
            placed(
                team,
                problem,
                time,
                submission.true_verdict().in_contest(),
                Source::Site(submission.id().0),
            )
        }));
    }

    /// The submissions whose times are yet to be written down.
    pub fn new_arrivals(&self, site: &Site, now: Timestamp) -> Arrivals {
        let start = self
            .clocks()
            .filter_map(|it| it.settings.first())
            .fold(now, |start, it| start.min(it.since));
        let all = self.submissions(site, start.as_second() - LOOK_BACK..i64::MAX).into_iter();
        let new = all.map(|(team, _, it)| (team, it.id().0, it.time()));
        let new = new.filter(|&(_, id, date)| self.arrivals.get(&id).is_none_or(|it| it.0 != date));
        let arrived = u32::try_from(now.as_second()).unwrap_or(u32::MAX);
        let time = |team, date: u32| self.clock_of(team).time_of(date.min(arrived), self.length());
        new.map(|(team, id, date)| (id, (date, time(team, date)))).collect()
    }

    /// Whether submissions may yet arrive for it.
    pub fn is_listening(&self, now: Timestamp) -> bool {
        self.depends_on_the_site()
            && self.clocks().any(|it| !it.settings.is_empty())
            && !self.is_long_over(now)
    }

    pub fn depends_on_the_site(&self) -> bool {
        self.setup.codes.iter().any(Option::is_some)
    }

    /// Whether the site must keep the verdicts of its frozen submissions to itself.
    pub fn has_secrets(&self, now: Timestamp) -> bool {
        (self.freeze_at().is_some() || self.has_open_window())
            && self.is_under_way(now)
            && self.is_listening(now)
            && self.setup.teams.iter().any(|team| !team.members.is_empty())
    }

    pub fn frozen_submissions(&self, site: &Site) -> impl Iterator<Item = SubmissionId> {
        let frozen = self.counted(site).filter(|&(_, time)| self.is_secret_at(time));
        frozen.map(|((.., submission), _)| submission.id())
    }

    /// Whether a submission is one of the [frozen ones](Self::frozen_submissions), or is about to be.
    pub fn freezes(&self, site: &Site, row: &Row) -> bool {
        let is_its_code =
            |code: &String| site.problem_by_code(code).is_some_and(|it| it.id() == row.problem);
        let is_sender =
            |name: &String| site.user_by_name(name).is_some_and(|it| it.id() == row.user);
        self.setup.codes.iter().flatten().any(is_its_code)
            && (self.setup.teams.iter().position(|team| team.members.iter().any(is_sender)))
                .and_then(|team| self.time_of(team, row.id, row.time))
                .is_some_and(|time| self.is_secret_at(time))
    }

    /// While some team has yet to go, so is every verdict.
    fn is_secret_at(&self, time: ContestTime) -> bool {
        self.has_open_window() || self.is_frozen_at(time)
    }

    /// The board's titles for the problems that have none on the site. They are secret until the start.
    pub fn titles_for(&self, site: &Site, now: Timestamp) -> impl Iterator<Item = ProblemInfo> {
        let is_on = self.clock_state(now).has_begun() && !self.is_long_over(now);
        let problems = self.setup.codes.iter().zip(&self.ghosts.contest().problems);
        problems.take_while(move |_| is_on).filter_map(|(code, problem)| {
            let (code, title) = (code.as_ref()?, problem.title.as_ref()?);
            // A followed judge's codes need not be the site's.
            let lacks_title = site
                .problem_by_code(code)
                .map_or(!self.follows() && !site.hides_problem(code), |it| it.title().is_none());
            let title = lacks_title.then(|| names::title(title).ok()?)??;
            Some(ProblemInfo { code: code.clone(), title: Some(title), ..ProblemInfo::default() })
        })
    }

    fn time_of(&self, team: usize, id: SubmissionId, second: u32) -> Option<ContestTime> {
        let fixed = self.arrivals.get(&id.0).filter(|it| it.0 == second);
        fixed.map_or_else(|| self.clock_of(team).time_of(second, self.length()), |it| it.1)
    }

    fn counted<'a>(&self, site: &'a Site) -> impl Iterator<Item = (Found<'a>, ContestTime)> {
        let noted = self.arrivals.values().map(|it| i64::from(it.0)..i64::from(it.0) + 1);
        let spans = self.clocks().map(|it| it.seconds(self.length())).chain(noted);
        let seconds = spans
            .reduce(|all, it| all.start.min(it.start)..all.end.max(it.end))
            .unwrap_or_default();
        (self.submissions(site, seconds).into_iter())
            .filter_map(|found| Some((found, self.time_of(found.0, found.2.id(), found.2.time())?)))
    }

    /// Our members' submissions to our problems, within some Unix seconds.
    fn submissions<'a>(&self, site: &'a Site, seconds: Range<i64>) -> Vec<Found<'a>> {
        let members = self.setup.teams.iter().enumerate().flat_map(|(index, team)| {
            team.members.iter().filter_map(move |it| Some((site.user_by_name(it)?.id(), index)))
        });
        let (team_of, mut found) = (HashMap::from_iter(members), Vec::new());
        for (index, code) in self.setup.codes.iter().enumerate().filter(|_| !team_of.is_empty()) {
            let problem = code.as_ref().and_then(|code| site.problem_by_code(code));
            let submissions =
                problem.into_iter().flat_map(|it| it.submissions_within(seconds.clone()));
            found.extend(
                submissions
                    .filter(|it| !self.is_our_site_id(it.id()))
                    .filter_map(|it| Some((*team_of.get(&it.user_id())?, index, it))),
            );
        }
        found
    }
}
