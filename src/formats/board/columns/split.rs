//! Where one board ends and the next begins, which need not be where a table does.

use foldhash::HashSet;

use super::header::Header;
use crate::formats::board::table::{Grid, Row, markup};

/// Joins a table to the one before it if that is only a header, or if its ranks carry on.
pub fn with_continuations_joined(tables: impl Iterator<Item = Grid>) -> Vec<Grid> {
    let rank = |row: Row<'_>| {
        Some((markup::plain(row.cell(0)).trim_end_matches('.').parse::<u32>().ok()?, row.width()))
    };
    let mut joined: Vec<Grid> = Vec::new();
    for next in tables {
        let carries_on = |before: &Grid| match (
            before.rows().rev().take(10).find_map(rank),
            next.rows().take(10).find_map(rank),
        ) {
            (Some((last, width)), Some((first, next_width))) => {
                width == next_width
                    && first > 1
                    && (last..=last.saturating_add(before.row_count() as u32)).contains(&first)
            }
            (None, Some((_, width))) => {
                before.row_count() <= 2
                    && before.row(0).width() == width
                    && rank(next.row(0)).is_some()
            }
            _ => false,
        };
        match joined.last_mut().filter(|before| carries_on(before)) {
            Some(before) => before.append(&next),
            None => joined.push(next),
        }
    }
    joined
}

/// The boards that stand side by side or one below another in a grid; nothing if there is just one.
pub fn boards_in(grid: &Grid) -> Option<Vec<Grid>> {
    const MOST_BOARDS: usize = 24;
    let header = Header::find(grid);
    let (headings, name) = header.name_heading()?;
    let is_named_alike = |row: Row<'_>, column| row.cell(column) == headings.cell(name);

    let names = (name..headings.width()).filter(|&column| {
        is_named_alike(headings, column) && headings.cell(column + 1) == headings.cell(name + 1)
    });
    let lefts: Vec<_> = names.map(|column| column - name).take(MOST_BOARDS).collect();
    if lefts.len() > 1 && lefts[1] > 3 {
        let rights = lefts[1..].iter().copied().chain([usize::MAX]);
        let part = |(&left, right)| grid.part(0..grid.row_count(), left..right);
        return Some(lefts.iter().zip(rights).map(part).collect());
    }

    // The same header over other teams is one more section of the same contest.
    let repeats = (header.end..grid.row_count()).filter(|&index| {
        let row = grid.row(index);
        is_named_alike(row, name)
            && (name == 0 || row.cell(0) == headings.cell(0))
            && !row.cell(name + 1).starts_with(|c: char| c.is_ascii_digit())
    });
    let (mut tops, mut teams, mut known_up_to) = (vec![0], HashSet::default(), header.end);
    for index in repeats {
        teams.extend(
            (known_up_to..index)
                .map(|above| grid.row(above).cell(name))
                .filter(|team| !team.is_empty()),
        );
        known_up_to = index + 1;
        let below = || {
            (index + 1..grid.row_count().min(index + 4))
                .map(|index| grid.row(index))
                .filter(|row| row.cell(name).contains(char::is_alphabetic))
        };
        let has_same_teams =
            below().filter(|row| teams.contains(row.cell(name))).count() * 2 > below().count();
        if below().next().is_some()
            && (has_same_teams || header.has_other_problems_in(grid.row(index)))
            && tops.len() < MOST_BOARDS
        {
            let is_title = |&above: &usize| grid.row(above).filled() <= 1;
            let top = (index + 1).saturating_sub(header.height()).max(header.end);
            tops.push((header.end..top).rev().take_while(is_title).last().unwrap_or(top));
        }
    }
    let bottoms = tops[1..].iter().copied().chain([grid.row_count()]);
    let part = |(&top, bottom)| grid.part(top..bottom, 0..usize::MAX);
    (tops.len() > 1).then(|| tops.iter().zip(bottoms).map(part).collect())
}
