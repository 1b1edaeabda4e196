//! What the commands that show a contest share: choosing teams, and wording its totals.

use super::output::{self, Format};
use crate::base::InputError;
use crate::base::text::counted;
use crate::contest::standings::Cells;
use crate::contest::{Contest, Origin, audit, official};

#[derive(clap::Args)]
pub struct ViewArgs {
    /// Show only this team: its name, its id, or a part of its name or affiliation (may be repeated)
    #[arg(long, value_name = "NAME")]
    pub team: Vec<String>,

    /// How to print it
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
}

/// Whether each team is one of those wanted. With none wanted, all are shown.
pub fn chosen_teams(contest: &Contest, wanted: &[String]) -> Result<Vec<bool>, InputError> {
    let mut chosen = vec![wanted.is_empty(); contest.teams.len()];
    for typed in wanted {
        contest.teams_matching(typed)?.into_iter().for_each(|team| chosen[team] = true);
    }
    Ok(chosen)
}

/// Tells of pending runs, and of totals that disagree with the cells.
pub fn note_doubts(contest: &Contest, cells: &Cells) {
    audit::notes(contest, cells).iter().chain(&audit::pending_note(cells)).for_each(output::advise);
}

/// A board's solves all count, which one who gives a shorter length may not expect.
pub fn note_late_solves(contest: &Contest, cells: &Cells) {
    let length = contest.length;
    let late = cells.solves_after(length.value);
    if late > 0 && length.origin == Origin::Given {
        let (solves, length) = (counted(late, "solve"), length.value);
        output::note(format_args!(
            "this counts {solves} after {length}; `standings --at {length}` leaves them out"
        ));
    }
}

pub fn note_hidden_seconds(contest: &Contest) {
    if official::lacks_seconds(contest) {
        output::note(
            "the board's totals count seconds that its cells hide, so close teams may swap places here",
        );
    }
}
