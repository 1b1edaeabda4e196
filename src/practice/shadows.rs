//! Makes the teams of a finished practice the ghosts of another.

use super::ghosts::fit_to_length;
use super::{Codes, Ghosts, Plan, Practice};
use crate::base::InputError;
use crate::base::text::listed;
use crate::contest::{Contest, Learned, Origin, Problem, official};
use crate::formats::Evidence;

impl Plan {
    /// Takes the ghosts, and whatever else was not asked for, from a practice that is over. Returns
    /// a note on the problems that they never saw.
    pub fn shadow(
        &mut self,
        past: &Practice,
        mut results: Contest,
    ) -> Result<Option<String>, InputError> {
        if let Some(length) = self.duration {
            results.length = Learned::new(length, Origin::Given);
            fit_to_length(&mut results, past.length());
        }
        // They may well take part again.
        for team in &mut results.teams[past.ghosts.contest().teams.len()..] {
            team.name.push_str(" (shadow)");
        }
        let codes = match self.problems.take() {
            Some(Codes::InOrder(codes)) if !codes.is_empty() => codes,
            given => {
                let mut changed = past.setup.codes.clone();
                given.map_or(Ok(()), |codes| codes.apply(&past.ghosts, &mut changed))?;
                changed.into_iter().map(Option::unwrap_or_default).collect()
            }
        };
        let unseen = rearrange(&mut results, &past.setup.codes, &codes);
        if unseen.len() == codes.len() {
            return Err(InputError::new(
                format_args!(
                    "contest {} had none of these problems, so its teams would have no runs",
                    past.id
                ),
                "leave the problems out to take that contest's, or hold this one without shadows",
            ));
        }
        let note = (!unseen.is_empty()).then(|| {
            format!(
                "the shadows never saw {}, so they have no runs there",
                listed(unseen.into_iter())
            )
        });
        let is_timed = past.ghosts.times_wrong_tries(past.length());
        self.ghosts =
            Some(Ghosts::new(results, if is_timed { Evidence::Log } else { Evidence::Untimed }));
        self.problems = Some(Codes::InOrder(codes));
        Ok(note)
    }
}

/// Gives a contest the problems with the new codes. Runs follow their problem's code or, where either
/// has none, its place. Returns the codes of the problems that are new.
fn rearrange<'a>(
    contest: &mut Contest,
    old: &[Option<String>],
    new: &'a [String],
) -> Vec<&'a String> {
    let source = |(place, code): (usize, &String)| {
        let is_same_place = old.len() == new.len()
            && old[place].as_ref().is_none_or(|old| code.trim().is_empty() && !new.contains(old));
        old.iter()
            .position(|it| it.as_deref() == Some(code.trim()))
            .or(is_same_place.then_some(place))
    };
    let sources = Vec::from_iter(new.iter().enumerate().map(source));
    if !sources.iter().copied().eq((0..old.len()).map(Some)) {
        let problem = |(place, source): (usize, &Option<usize>)| Problem {
            label: Problem::default_label(place),
            title: source.and_then(|source| contest.problems[source].title.clone()),
        };
        contest.problems = sources.iter().enumerate().map(problem).collect();
        let places = Vec::from_iter(
            (0..old.len()).map(|old| sources.iter().position(|&it| it == Some(old))),
        );
        contest.runs.retain_mut(|run| {
            places[usize::from(run.problem)].map(|new| run.problem = new as u16).is_some()
        });
        contest.teams.iter_mut().for_each(|team| team.printed = None);
        official::drop_adjustments(contest);
    }
    new.iter().zip(sources).filter(|(_, source)| source.is_none()).map(|(code, _)| code).collect()
}
