//! What the commands that show a contest share: choosing teams, and wording its totals.

use super::output::{self, Format};
use crate::base::error::InputError;
use crate::base::text::{self, counted};
use crate::contest::audit::{self, Difference};
use crate::contest::standings::Cells;
use crate::contest::{Contest, ContestTime, Origin};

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

/// A penalty in minutes, or as `H:MM:SS` if it has seconds.
pub fn penalty(time: ContestTime) -> String {
    if time.is_whole_minutes() { time.minutes().to_string() } else { format!("{time:#}") }
}

/// Tells of pending runs, and of totals that disagree with the cells.
pub fn note_doubts(contest: &Contest, cells: &Cells) {
    note_differences(contest, cells);
    note_pending(cells);
}

pub fn note_differences(contest: &Contest, cells: &Cells) {
    const NAMED: usize = 3;
    let differences = audit::differences(contest, cells);
    for difference in differences.iter().take(NAMED) {
        output::note(describe(contest, difference));
    }
    if differences.len() > NAMED {
        let count = differences.len();
        output::note(format_args!("{count} totals disagree in all; `upsolve check` lists them"));
    }
}

fn note_pending(cells: &Cells) {
    let pending = cells.open_runs();
    if pending > 0 {
        output::note(format_args!(
            "no verdict for {}, so solves may be missing; --results takes them from a final scoreboard",
            counted(pending, "run")
        ));
    }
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
    if contest.hides_seconds {
        output::note(
            "the board's totals count seconds that its cells hide, so close teams may swap places here",
        );
    }
}

fn describe(contest: &Contest, difference: &Difference) -> String {
    let name = text::isolated(&contest.teams[difference.team].name);
    let (what, printed, computed) = match difference.printed.solved {
        Some(solved) if solved != difference.solved => {
            ("solved count", solved.to_string(), difference.solved.to_string())
        }
        _ => (
            "penalty",
            penalty(difference.printed.penalty.unwrap_or_default()),
            penalty(difference.penalty),
        ),
    };
    format!("{name}: the {what} is printed as {printed}, but the cells give {computed}")
}
