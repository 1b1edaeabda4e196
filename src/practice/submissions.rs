//! Our teams' runs among the site's own submissions. They are looked up each time, so a rejudge,
//! a rename or a merge on the site counts at once.

use foldhash::HashMap;

use super::own_runs::placed;
use super::{Placed, Practice, Source};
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
                Some(placed(team, index, time, submission.verdict().in_contest(), Source::Site))
            }));
        }
    }
}
