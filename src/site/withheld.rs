//! Keeps some verdicts from all of the site's readers.
//!
//! Such a submission is indexed as a pending one, so no rank, count or advice can tell of it. Its true
//! row waits here, and enters as a rejudge once it is no secret.

use std::collections::BTreeMap;

use super::{Change, Outcome, Row, Site, SubmissionRef};
use crate::base::Verdict;
use crate::ranking::SubmissionId;

/// Whether a submission's verdict is a secret.
pub type Secrecy = Box<dyn Fn(&Site, &Row) -> bool + Send + Sync>;

#[derive(Default)]
pub struct Withheld {
    secrecy: Option<Secrecy>,
    rows: BTreeMap<SubmissionId, Row>,
}

impl Withheld {
    pub fn forget(&mut self, id: SubmissionId) {
        self.rows.remove(&id);
    }
}

impl Site {
    /// Replaces the rule. `secrets` are the known submissions to which the new one applies.
    pub fn withhold(
        &mut self,
        secrecy: Option<Secrecy>,
        mut secrets: Vec<SubmissionId>,
    ) -> Vec<Outcome> {
        let old =
            std::mem::replace(&mut self.withheld, Withheld { secrecy, ..Withheld::default() });
        secrets.extend(old.rows.keys());
        secrets.sort_unstable();
        secrets.dedup();
        let true_row = |id| {
            let shown = self.log.row(self.log.find(id)?);
            // Its user may have been merged since.
            Some(Change::Submission(Row {
                user: shown.user,
                ..*old.rows.get(&id).unwrap_or(&shown)
            }))
        };
        let (changes, mut outcomes) =
            (Vec::from_iter(secrets.into_iter().filter_map(true_row)), Vec::new());
        self.apply(&changes, &mut outcomes);
        outcomes
    }

    pub fn withholds(&self, id: SubmissionId) -> bool {
        self.withheld.rows.contains_key(&id)
    }

    /// The row as readers may know it.
    #[inline]
    pub(super) fn screen(&mut self, row: &Row) -> Row {
        let Some(is_secret) = &self.withheld.secrecy else { return *row };
        if !is_secret(self, row) {
            self.withheld.rows.remove(&row.id);
            return *row;
        }
        self.withheld.rows.insert(row.id, *row);
        Row { verdict: Verdict::Pending, runtime: None, memory_kb: None, ..*row }
    }
}

impl SubmissionRef<'_> {
    /// Even if it is withheld.
    pub fn true_verdict(self) -> Verdict {
        self.site.withheld.rows.get(&self.id()).map_or_else(|| self.verdict(), |row| row.verdict)
    }
}
