//! Draws the board: its headings, the rows in view, and each problem's count of solvers.

use std::ops::Range;

use anstyle::Style;

use super::board_text::{self, Detail};
use super::canvas::{BOLD, Canvas, DIM, PLAIN, Pen};
use super::columns::{self, Columns};
use super::player::Player;
use crate::contest::ContestTime;
use crate::contest::standings::Row;

/// A solve is underlined for this long.
const FRESH: ContestTime = ContestTime::from_minutes(3);

/// Draws on these lines of the screen, and moves the player's view to what it drew.
pub fn draw(canvas: &mut Canvas<'_>, player: &mut Player<'_>, mut lines: Range<usize>) {
    let columns = player.widest.fit(canvas.width(), player.view.first_problem);
    player.view.first_problem = columns.problems.start;
    if let Some(y) = lines.next() {
        let labels = |problem: usize| (player.contest.problems[problem].label.clone(), BOLD);
        draw_line(&mut canvas.row(y), &columns, " ", columns.headings.map(|it| (it, BOLD)), labels);
    }
    if columns.detail != Detail::Mark && lines.len() > 4 {
        lines.end = lines.end.min(lines.start + player.contest.teams.len() + 1) - 1;
        let solvers = |problem: usize| {
            (columns::solvers(player.standings.problems[problem].solvers, columns.detail), DIM)
        };
        let leading = ["", "Solved by", "", ""].map(|it| (it, DIM));
        draw_line(&mut canvas.row(lines.end), &columns, " ", leading, solvers);
    }
    for (y, place) in lines.clone().zip(places_in_view(player, lines.len())) {
        draw_team(&mut canvas.row(y), &columns, player, &player.standings.rows[place]);
    }
}

/// When the followed team is out of view, it stays at the edge that it left by.
fn places_in_view(player: &mut Player<'_>, count: usize) -> Vec<usize> {
    let (followed, teams) = (player.followed_row(), player.standings.rows.len());
    let view = &mut player.view;
    if let Some(place) = followed.filter(|_| view.tracks_team) {
        view.first_row = place.saturating_sub(count / 2);
    }
    let is_pinned =
        |window: &Range<usize>| count > 1 && followed.is_some_and(|it| !window.contains(&it));
    let window = |rows: usize| {
        let first = view.first_row.min(teams.saturating_sub(rows));
        first..teams.min(first + rows)
    };
    let window = if is_pinned(&window(count)) { window(count - 1) } else { window(count) };
    (view.first_row, view.rows) = (window.start, window.len());
    let pinned = followed.filter(|_| is_pinned(&window));
    let mut places: Vec<_> = window.chain(pinned).collect();
    places.sort_unstable();
    places
}

fn draw_team(pen: &mut Pen<'_>, columns: &Columns, player: &Player<'_>, row: &Row) {
    let (team, standings) = (&player.contest.teams[row.team], &player.standings);
    let (name, name_style) = board_text::name(team);
    let (marker, name_style) = match player.followed() == Some(row.team) {
        true => (">", BOLD.invert()),
        false if player.found.contains(&row.team) => (" ", BOLD.underline()),
        false => (" ", name_style),
    };
    let (rank, solved) = (row.rank.to_string(), row.solved.to_string());
    let penalty = player.contest.rule.value.penalty_text(row.penalty);
    let leading = [(&*rank, PLAIN), (&*name, name_style), (&*solved, BOLD), (&*penalty, PLAIN)];
    draw_line(pen, columns, marker, leading, |problem| {
        let cell = &standings.cells.of_team(row.team)[problem];
        let is_first = standings.is_first_solve(row.team, problem);
        let (text, style) = board_text::cell(cell, is_first, columns.detail);
        let is_fresh = cell.solved.is_some_and(|time| player.clock.time() < time + FRESH);
        (text, if is_fresh { style.bold().underline() } else { style })
    });
    let affiliation = team.affiliation.as_ref().filter(|&it| *it != team.name);
    if let Some(affiliation) = affiliation.filter(|_| pen.room() >= 10) {
        pen.skip(2);
        pen.write(affiliation, DIM);
    }
}

fn draw_line(
    pen: &mut Pen<'_>,
    columns: &Columns,
    marker: &str,
    [rank, name, solved, penalty]: [(&str, Style); 4],
    entry: impl Fn(usize) -> (String, Style),
) {
    pen.write(marker, BOLD);
    pen.right_aligned(rank.0, columns.widths[0], rank.1);
    pen.skip(1);
    pen.left_aligned(name.0, columns.widths[1], name.1);
    let totals = [solved, penalty].map(|(text, style)| (text.to_owned(), style));
    let entries = totals.into_iter().chain(columns.problems.clone().map(entry));
    for ((text, style), &width) in
        entries.zip(columns.widths[2..].iter().chain(&columns.cell_widths))
    {
        pen.skip(1);
        pen.right_aligned(&text, width, style);
    }
}
