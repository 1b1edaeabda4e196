//! What became of each problem after the contest.

use foldhash::HashMap;

use super::record::Basis;
use crate::base::Verdict;
use crate::practice::OwnTeam;
use crate::ranking::User;
use crate::site::{ProblemId, Site, UserRef};

/// From the least done to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mark {
    Untouched,
    Tried,
    /// Solved later, on the coach's word.
    Ticked,
    /// Solved later, on our judge or on the site.
    Upsolved,
    Solved,
}

impl Mark {
    pub fn is_later(self) -> bool {
        matches!(self, Self::Ticked | Self::Upsolved)
    }
}

/// Finds what teams have done outside their contests. It reads each member's submissions once.
pub(super) struct Later<'a> {
    site: &'a Site,
    /// By member and problem, the dates of the last submission and of the last accepted one.
    latest: HashMap<User, HashMap<ProblemId, [Option<i64>; 2]>>,
}

impl<'a> Later<'a> {
    pub fn new(site: &'a Site) -> Self {
        Self { site, latest: HashMap::default() }
    }

    /// For each team and problem.
    pub fn marks(&mut self, basis: &Basis, codes: &[Option<String>]) -> Vec<Vec<Mark>> {
        let id = |code: &Option<String>| Some(self.site.problem_by_code(code.as_ref()?)?.id());
        let problems = Vec::from_iter(codes.iter().map(id));
        match basis {
            Basis::Unseen(_) => Vec::new(),
            Basis::Board(board) => Vec::from_iter(board.entrants.iter().map(|entrant| {
                // Its problems were new, and its date may be only that of loading it.
                let mut marks = self.on_the_site(&entrant.team, &problems, 0);
                entrant.ticks.iter().for_each(|&it| marks[it] = marks[it].max(Mark::Ticked));
                marks
            })),
            Basis::Practice(practice, _) => {
                let teams = practice.setup.teams.iter().enumerate();
                let mut marks = Vec::from_iter(teams.map(|(index, team)| {
                    self.on_the_site(team, &problems, practice.date_for(index).as_second())
                }));
                for (team, problem, _, run) in practice.late_runs() {
                    let mark = match run.verdict {
                        _ if run.is_tick() => Mark::Ticked,
                        Verdict::Accepted => Mark::Upsolved,
                        _ => Mark::Tried,
                    };
                    marks[team][problem] = marks[team][problem].max(mark);
                }
                marks
            }
        }
    }

    fn on_the_site(
        &mut self,
        team: &OwnTeam,
        problems: &[Option<ProblemId>],
        since: i64,
    ) -> Vec<Mark> {
        let (mut marks, has_codes) =
            (vec![Mark::Untouched; problems.len()], problems.iter().any(Option::is_some));
        for user in team
            .members
            .iter()
            .take_while(|_| has_codes)
            .filter_map(|it| self.site.user_by_name(it))
        {
            let latest = self.latest.entry(user.id()).or_insert_with(|| latest_of(user));
            for (mark, problem) in marks.iter_mut().zip(problems) {
                let dates = problem.and_then(|it| latest.get(&it)).copied().unwrap_or_default();
                *mark = match dates.map(|date| date >= Some(since)) {
                    [_, true] => Mark::Upsolved,
                    [true, _] => Mark::Tried.max(*mark),
                    _ => *mark,
                };
            }
        }
        marks
    }
}

fn latest_of(user: UserRef<'_>) -> HashMap<ProblemId, [Option<i64>; 2]> {
    let mut latest: HashMap<_, [Option<i64>; 2]> = HashMap::default();
    for submission in user.submissions() {
        let ([tried, solved], date) =
            (latest.entry(submission.problem_id()).or_default(), Some(submission.time().into()));
        *tried = date.max(*tried);
        *solved = date.filter(|_| submission.verdict() == Verdict::Accepted).max(*solved);
    }
    latest
}
