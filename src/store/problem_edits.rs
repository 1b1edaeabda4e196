//! Hides, holds, merges and deletes problems, and lets their submissions follow.

use std::collections::BTreeSet;
use std::mem;

use foldhash::HashMap;

use super::problems::SELECT;
use super::rows::{self, Index, problem_id};
use super::{Error, Result, Transaction};
use crate::base::InputError;
use crate::base::text::quoted;
use crate::logs::{Details, Judge, are_twins};
use crate::site::{ProblemFacts, ProblemId};

/// What a transaction does to the submissions at its end, in one pass for all problems.
#[derive(Default)]
pub struct Unsettled {
    merged: HashMap<ProblemId, ProblemId>,
    /// Those whose submissions the site is to have again.
    pub opened: Vec<ProblemId>,
    /// Codeforces's problems by title, once they are needed.
    titles: Option<HashMap<String, BTreeSet<ProblemId>>>,
}

impl Transaction<'_> {
    fn change_details(&mut self, id: ProblemId, change: impl FnOnce(&mut Details)) -> Result<()> {
        let old = self.facts_of(id)?;
        let mut new = old.clone();
        change(&mut new.details);
        self.replace_problem(id, &old, new)
    }

    /// Tidying a former code away must not take the problem that stayed with it.
    fn problem_to_change(&mut self, code: &str) -> Result<ProblemId> {
        self.flush()?;
        let id = self.find_problem(code)?.ok_or_else(|| {
            let cause = format_args!("there is no problem {}", quoted(code));
            Error::NotFound(InputError::new(cause, "give the code that its page shows"))
        })?;
        match self.survivor(id)? {
            (stayed, _) if stayed == id => Ok(id),
            (_, ProblemFacts { code: present, .. }) => Err(Error::conflict(
                format_args!("{} is a former code of {}", quoted(code), quoted(&present)),
                "if you mean that problem, give its present code",
            )),
        }
    }

    pub(super) fn change_problem(
        &mut self,
        code: &str,
        change: impl FnOnce(&mut Details),
    ) -> Result<()> {
        let id = self.problem_to_change(code)?;
        self.change_details(id, change)
    }

    /// Shows the submissions of a problem if its time to hold them has passed.
    pub fn release_problem(&mut self, id: ProblemId, now: u32) -> Result<()> {
        self.change_details(id, |it| _ = it.held_until.take_if(|until| *until <= now))
    }

    /// Returns the number of its submissions.
    pub(super) fn delete_problem(&mut self, code: &str) -> Result<usize> {
        let id = self.problem_to_change(code)?;
        self.settle()?;
        self.change_details(id, |it| it.deleted = true)?;
        Ok(self
            .connection
            .execute("DELETE FROM submissions WHERE problem_id = ?", [problem_id(id)])?)
    }

    pub(super) fn merge_problems(&mut self, from: &str, into: &str) -> Result<()> {
        let ids = (self.problem_to_change(from)?, self.problem_to_change(into)?);
        if ids.0 == ids.1 || self.problem_for(into)?.is_none() {
            let cause = format_args!("{} is the same problem, or has been deleted", quoted(into));
            return Err(Error::conflict(cause, "name two problems that the site has"));
        }
        self.merge(ids.0, ids.1, true)
    }

    /// It and the same problem in another division, the one to stay last.
    pub(super) fn twins(
        &mut self,
        id: ProblemId,
        facts: &ProblemFacts,
    ) -> Result<Option<(ProblemId, ProblemId)>> {
        let source = Judge::Codeforces.name();
        let Some(title) = facts.title.clone().filter(|_| self.source.name == source) else {
            return Ok(None);
        };
        if self.unsettled.titles.is_none() {
            let query = format!("{SELECT} WHERE title NOT NULL AND details ->> 'source' = ?");
            let (mut query, mut titles) =
                (self.connection.prepare(&query)?, HashMap::<_, BTreeSet<_>>::default());
            for pair in query.query_map([source], |row| Ok((row.get("title")?, row.get("id")?)))? {
                let (title, Index(other)) = pair?;
                titles.entry(title).or_default().insert(ProblemId::from_index(other));
            }
            self.unsettled.titles = Some(titles);
        }
        let namesakes = self.unsettled.titles.get_or_insert_default().entry(title).or_default();
        namesakes.insert(id);
        // Later ids are nearer in time, and a title that thousands share says nothing.
        for other in Vec::from_iter(namesakes.iter().rev().take(100).copied()) {
            let known = self.facts_of(other)?;
            if known.details.is_open()
                && facts.details.is_open()
                && are_twins([facts, &known].map(|it| (&*it.code, &it.details)))
            {
                let goes = (facts.details.solvers.is_none(), id)
                    > (known.details.solvers.is_none(), other);
                return Ok(Some(if goes { (id, other) } else { (other, id) }));
            }
        }
        Ok(None)
    }

    pub(super) fn merge(
        &mut self,
        from: ProblemId,
        into: ProblemId,
        may_have_rows: bool,
    ) -> Result<()> {
        let code = self.facts_of(into)?.code;
        if may_have_rows {
            self.unsettled.merged.insert(from, into);
            self.unsettled.opened.push(into);
        }
        self.change_details(from, |it| it.same_as = Some(code))
    }

    /// The problem that a stored row will have at the end of the transaction.
    #[inline]
    pub(super) fn merged(&self, mut problem: ProblemId) -> ProblemId {
        while let Some(&into) = self.unsettled.merged.get(&problem) {
            problem = into;
        }
        problem
    }

    pub(super) fn settle(&mut self) -> Result<()> {
        self.settle_handles()?;
        self.flush()?;
        let listed = |ids: Vec<ProblemId>| rows::listed(ids.into_iter().map(problem_id));
        let merged: Vec<_> = self.unsettled.merged.keys().copied().collect();
        if !merged.is_empty() {
            let case = |&from| {
                format!(" WHEN {} THEN {}", problem_id(from), problem_id(self.merged(from)))
            };
            let cases = String::from_iter(merged.iter().map(case));
            let update = format!(
                "UPDATE submissions SET problem_id = CASE problem_id{cases} END WHERE problem_id IN ({})",
                listed(merged)
            );
            self.connection.execute(&update, [])?;
        }
        match mem::take(&mut self.unsettled).opened {
            none if none.is_empty() => Ok(()),
            opened => self.restore_rows(&format!("problem_id IN ({})", listed(opened))),
        }
    }
}
