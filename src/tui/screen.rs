//! Draws the whole screen: the clock, the board, the ticker and the keys.

use std::ops::Range;

use anstyle::AnsiColor;
use ratatui::buffer::Buffer;
use ratatui::layout::Position;

use super::canvas::{self, BOLD, Canvas, DIM, PLAIN, Pen};
use super::player::{Mode, Player, Question};
use super::{board, keys};
use crate::contest::ContestTime;

/// Returns where the cursor is, if the user is typing.
pub fn draw(buffer: &mut Buffer, player: &mut Player<'_>, is_coloured: bool) -> Option<Position> {
    player.catch_up();
    let mut canvas = Canvas { buffer, is_coloured };
    let bottom = canvas.height().checked_sub(1)?;
    let mut body = 1..bottom;
    draw_status(&mut canvas.row(0), player);
    if body.len() >= 10 {
        draw_progress(&mut canvas.row(body.start), player);
        body.start += 1;
    }
    if player.mode == Mode::Help {
        draw_help(&mut canvas, body);
    } else {
        // The ticker has a fifth of a screen that is tall enough, and what a short board leaves.
        let least = if body.len() >= 10 { (body.len() / 5 + 1).min(9) } else { 0 };
        let split = (body.end - least).min(body.start + player.contest.teams.len() + 2);
        board::draw(&mut canvas, player, body.start..split);
        draw_ticker(&mut canvas, player, split..body.end);
    }
    let cursor = draw_bottom_line(&mut canvas.row(bottom.max(1)), &player.mode)?;
    Some(Position::new(cursor as u16, bottom as u16))
}

fn draw_status(pen: &mut Pen<'_>, player: &Player<'_>) {
    let (clock, length) = (&player.clock, player.contest.length.value);
    let now = clock.time().floor_to_second();
    let state = match clock.is_paused {
        _ if clock.has_ended() => "ended",
        true => "paused",
        false => "playing",
    };
    pen.write(&format!(" {now:#}"), BOLD);
    pen.left_aligned(
        &format!("  {state}"),
        "  playing".len(),
        if clock.is_paused { BOLD } else { PLAIN },
    );
    pen.write(&format!(" {}", clock.speed), PLAIN);
    let left = match length - now {
        left if left < ContestTime::ZERO => "  overtime".to_owned(),
        left => format!("  {left:#} left"),
    };
    if left.len() <= pen.room() {
        pen.write(&left, PLAIN);
    }
    if let Some(title) = player.contest.title.as_ref().filter(|_| pen.room() >= 10) {
        pen.skip(2);
        pen.right_aligned(title, pen.room(), BOLD);
    }
}

fn draw_progress(pen: &mut Pen<'_>, player: &Player<'_>) {
    let done = pen.room() as i64 * player.clock.time().millis() / player.clock.end.millis().max(1);
    pen.write(&"━".repeat(done as usize), AnsiColor::Cyan.on_default());
    pen.write(&"─".repeat(pen.room()), DIM);
}

fn draw_ticker(canvas: &mut Canvas<'_>, player: &Player<'_>, mut lines: Range<usize>) {
    if let Some(y) = lines.next() {
        draw_rule(&mut canvas.row(y), player);
    }
    for (y, solve) in lines.zip(player.solves_so_far().iter().rev()) {
        let is_first = player.standings.is_first_solve(solve.team, solve.problem);
        let remark = match (is_first, solve.attempts) {
            (true, 1) => " first".to_owned(),
            (true, tries) => format!(" first, on try {tries}"),
            (false, 1) => String::new(),
            (false, tries) => format!(" on try {tries}"),
        };
        let label = &player.contest.problems[solve.problem].label;
        let name = &player.contest.teams[solve.team].name;
        let style = if player.followed() == Some(solve.team) { BOLD.invert() } else { PLAIN };

        let mut pen = canvas.row(y);
        pen.write(&format!(" {} ", solve.time), DIM);
        let rest = " solved ".len() + canvas::width(label) + remark.len();
        let room = pen.room().saturating_sub(rest).max(10);
        pen.left_aligned(name, canvas::width(name).min(room), style);
        pen.write(" solved ", DIM);
        pen.write(label, AnsiColor::Green.on_default().bold());
        pen.write(&remark, if is_first { BOLD } else { DIM });
    }
}

/// The line between the board and the ticker, which says what the board has out of view.
fn draw_rule(pen: &mut Pen<'_>, player: &Player<'_>) {
    let (view, contest) = (&player.view, player.contest);
    let (found, teams) = (player.found.len(), contest.teams.len());
    let problems = player.widest.fit(pen.room(), view.first_problem).problems;
    let parts = [
        (problems.len() < contest.problems.len()).then(|| "[ ] more problems".to_owned()),
        (found > 1).then(|| format!("match {} of {found}, n next", player.followed_index + 1)),
        (view.rows < teams).then(|| {
            format!("rows {}-{} of {teams}", view.first_row + 1, view.first_row + view.rows)
        }),
    ];
    for part in parts.into_iter().flatten().map(|part| format!("── {part} ")) {
        if canvas::width(&part) <= pen.room() {
            pen.write(&part, DIM);
        }
    }
    pen.write(&"─".repeat(pen.room()), DIM);
}

fn draw_help(canvas: &mut Canvas<'_>, lines: Range<usize>) {
    const CELLS: [(&str, &str); 5] = [
        ("", ""),
        ("2/57 +2", "solved on try 2, at minute 57"),
        ("*", "the first to solve it"),
        ("2/-- -2", "2 wrong tries"),
        ("2+1? ?3", "2 wrong tries, 1 pending"),
    ];
    for (y, (key, meaning)) in lines.zip(keys::HELP.into_iter().chain(CELLS)) {
        let mut pen = canvas.row(y);
        pen.skip(1);
        pen.left_aligned(key, 10, BOLD);
        pen.write(meaning, PLAIN);
    }
}

/// Returns the cursor's column, if the user is typing.
fn draw_bottom_line(pen: &mut Pen<'_>, mode: &Mode) -> Option<usize> {
    match mode {
        Mode::Typing(question, typed) => {
            let (prompt, hint) = match question {
                Question::Team => (" Follow team: ", "a part of its name; nothing to stop"),
                Question::Time => (" Go to time: ", "H:MM or minutes"),
            };
            pen.write(prompt, BOLD);
            pen.write(typed, PLAIN);
            let cursor = pen.x;
            pen.write(if typed.is_empty() { hint } else { "" }, DIM);
            return Some(cursor);
        }
        Mode::Complaint(text) => pen.write(&format!(" {text}"), AnsiColor::Red.on_default().bold()),
        Mode::Help => pen.write(" Esc goes back to the board", DIM),
        Mode::Watching => {
            for (key, meaning) in keys::LEGEND {
                if canvas::width(key) + meaning.len() + 2 > pen.room() {
                    break;
                }
                pen.write(&format!(" {key}"), BOLD);
                pen.write(&format!(" {meaning}"), DIM);
                pen.skip(1);
            }
        }
    }
    None
}
