//! What becomes of the official result in a format that holds only runs.

use crate::base::text::counted;
use crate::contest::standings::Standings;
use crate::contest::{Adjustment, Contest, official};

/// The contest as its runs give it, and what that loses; nothing if the jury changed nothing.
///
/// A disqualified team would be ranked by its solves, so it is left out.
pub fn left_out(source: &Contest) -> Option<(Contest, String)> {
    let struck = official::disqualified(source);
    let adjusted = source.teams.iter().filter(|it| it.adjustment != Adjustment::NONE).count();
    if adjusted == 0 && struck.is_none() {
        return None;
    }
    let mut contest = source.clone();
    contest.retain_teams(|_, team| !team.disqualified);
    let ranks = |contest: &Contest| {
        let mut rows = Standings::new(contest, None).rows;
        rows.sort_unstable_by_key(|row| row.team);
        rows.into_iter().map(|row| row.rank)
    };
    let before = ranks(&contest);
    official::drop_adjustments(&mut contest);
    let moved = before.zip(ranks(&contest)).filter(|(before, after)| before != after).count();

    let losses = [
        (adjusted > 0).then(|| {
            let (teams, ranks) = (counted(adjusted, "team"), counted(moved, "rank"));
            format!("the adjustments to the official result of {teams} are not kept, which changes {ranks}")
        }),
        struck.map(|names| format!("the disqualified are left out ({names})")),
    ];
    let losses = Vec::from_iter(losses.into_iter().flatten()).join(", and ");
    Some((contest, format!("unlike srk and CSV, this format holds no totals, so {losses}")))
}
