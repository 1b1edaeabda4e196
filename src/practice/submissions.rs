//! Our teams' runs among the site's own submissions. They are looked up each time, so a rejudge,
//! a rename or a merge on the site counts at once.

use foldhash::HashMap;

use super::own_runs::placed;
use super::{Placed, Practice, Source};
use crate::contest::Verdict;
use crate::logs as judge;
use crate::site::Site;

impl Practice {
    pub(super) fn add_submissions(&self, site: &Site, runs: &mut Vec<Placed>) {
        let members = self.setup.teams.iter().enumerate().flat_map(|(index, team)| {
            team.members.iter().filter_map(move |it| Some((site.user_by_name(it)?.uid(), index)))
        });
        let team_of: HashMap<_, _> = members.collect();
        let (length, seconds) = (self.length(), self.clock.seconds(self.length()));
        for (index, code) in self.setup.codes.iter().enumerate().filter(|_| !team_of.is_empty()) {
            let Some(problem) = code.as_ref().and_then(|code| site.problem_by_code(code)) else {
                continue;
            };
            runs.extend(problem.submissions_within(seconds.clone()).filter_map(|submission| {
                let team = *team_of.get(&submission.user().uid())?;
                let time = self.clock.time_of(submission.time(), length)?;
                Some(placed(team, index, time, verdict_of(submission.verdict()), Source::Site))
            }));
        }
    }
}

fn verdict_of(verdict: judge::Verdict) -> Verdict {
    use judge::Verdict as Judged;
    match verdict {
        Judged::Accepted => Verdict::Accepted,
        Judged::WrongAnswer => Verdict::WrongAnswer,
        Judged::TimeLimit => Verdict::TimeLimit,
        Judged::MemoryLimit => Verdict::MemoryLimit,
        Judged::OutputLimit => Verdict::OutputLimit,
        Judged::RuntimeError => Verdict::RuntimeError,
        Judged::PresentationError => Verdict::PresentationError,
        Judged::CompileError => Verdict::CompileError,
        Judged::RestrictedFunction => Verdict::Rejected,
        Judged::Pending => Verdict::Pending,
        Judged::SubmissionError | Judged::Other => Verdict::Waived,
    }
}
