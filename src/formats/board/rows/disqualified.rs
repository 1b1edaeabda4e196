//! The marks by which a board says that a team is disqualified.

use super::{Results, RowReader};
use crate::contest::Team;
use crate::formats::board::columns::words;
use crate::formats::board::table::Row;
use crate::formats::board::table::markup::{BREAK, plain};
use crate::formats::disqualification::{is_spelled, name_without_mark};

impl RowReader<'_> {
    /// A mark may be a badge, stand in or below the name, or fill any cell that does not name the team.
    pub(super) fn is_marked_disqualified(
        &self,
        row: Row<'_>,
        team: &Team,
        results: &Results,
        problems: &[usize],
    ) -> bool {
        // Problems are most of a row, and one with a word in it is never read cleanly.
        let problems = problems.first().map_or(0..0, |&first| first..problems[problems.len() - 1]);
        let may_hold_mark = |column: &usize| {
            !self.names.is_naming(*column)
                && (results.unread.is_some() || !problems.contains(column))
        };
        let mut cells = (0..row.width()).filter(may_hold_mark).map(|column| row.cell(column));
        let mut after_name = row.cell(self.names.column).split(BREAK).skip(1);
        cells.any(words::marks_disqualified)
            || name_without_mark(&team.name).is_some()
            || team.badges.iter().any(|badge| words::marks_disqualified(badge))
            || after_name.any(|line| is_spelled(&plain(line))) && !is_spelled(&team.name)
    }
}
