//! What each key does, and how the screen says so.

use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use super::player::{Mode, Player, Question};
use crate::base::text::quoted;
use crate::contest::{ContestTime, limits};

/// Most needed first, since a narrow screen leaves out the last.
pub const LEGEND: [(&str, &str); 10] = [
    ("q", "quit"),
    ("?", "help"),
    ("Space", "pause"),
    ("←→", "seek"),
    ("+-", "speed"),
    ("↑↓", "scroll"),
    ("/", "team"),
    ("t", "time"),
    (",.", "solve by solve"),
    ("Home End", "start, end"),
];

pub const HELP: [(&str, &str); 15] = [
    ("Space", "pause, play, or play again"),
    ("+ -", "faster, slower"),
    ("← →", "5 minutes back, ahead"),
    ("Shift ← →", "30 minutes back, ahead"),
    (", .", "to the last solve, the next"),
    ("t", "to a time that you type"),
    ("Home End", "to the start, the end"),
    ("↑ ↓", "scroll a row"),
    ("PgUp PgDn", "scroll a page"),
    ("g G", "to the top, the bottom"),
    ("[ ]", "scroll the problems"),
    ("/", "find a team and follow it"),
    ("n N", "next, previous team found"),
    ("f", "back to the followed team"),
    ("q Esc", "quit"),
];

/// What a key asks of the terminal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Request {
    Quit,
    Suspend,
    Repaint,
}

pub fn press(player: &mut Player<'_>, key: KeyEvent) -> Option<Request> {
    // With Alt as well, it is how Windows reports a character typed with AltGr.
    if key.modifiers & (KeyModifiers::CONTROL | KeyModifiers::ALT) == KeyModifiers::CONTROL {
        return match (key.code, &mut player.mode) {
            (KeyCode::Char('c'), _) => Some(Request::Quit),
            (KeyCode::Char('z'), _) => Some(Request::Suspend),
            (KeyCode::Char('l'), _) => Some(Request::Repaint),
            (KeyCode::Char('h'), _) => press(player, KeyCode::Backspace.into()),
            (KeyCode::Char('j'), _) => press(player, KeyCode::Enter.into()),
            (KeyCode::Char('u'), Mode::Typing(_, typed)) => {
                typed.clear();
                None
            }
            _ => None,
        };
    }
    match (std::mem::replace(&mut player.mode, Mode::Watching), key.code) {
        (Mode::Typing(question, typed), code) => {
            player.mode = type_key(player, question, typed, code)
        }
        (Mode::Help | Mode::Complaint(_), KeyCode::Esc)
        | (Mode::Help, KeyCode::Char('?' | 'q')) => {}
        (_, KeyCode::Char('q' | 'Q') | KeyCode::Esc) => return Some(Request::Quit),
        (_, KeyCode::Char('?')) => player.mode = Mode::Help,
        (_, KeyCode::Char('/')) => player.mode = Mode::Typing(Question::Team, String::new()),
        (_, KeyCode::Char('t')) => player.mode = Mode::Typing(Question::Time, String::new()),
        _ => {
            steer_clock(player, key);
            steer_view(player, key.code);
        }
    }
    None
}

fn steer_clock(player: &mut Player<'_>, key: KeyEvent) {
    let (clock, solves) = (&mut player.clock, &player.solves);
    let now = clock.time();
    let step =
        ContestTime::from_minutes(if key.modifiers.contains(KeyModifiers::SHIFT) { 30 } else { 5 });
    match key.code {
        KeyCode::Char(' ') if clock.has_ended() => {
            clock.seek(ContestTime::ZERO);
            clock.is_paused = false;
        }
        KeyCode::Char(' ') => clock.is_paused = !clock.is_paused,
        KeyCode::Char('+' | '=') => clock.speed = clock.speed.faster(),
        KeyCode::Char('-' | '_') => clock.speed = clock.speed.slower(),
        KeyCode::Left | KeyCode::Char('h' | 'H') => clock.seek(now - step),
        KeyCode::Right | KeyCode::Char('l' | 'L') => clock.seek(now + step),
        KeyCode::Home => clock.seek(ContestTime::ZERO),
        KeyCode::End => clock.seek(clock.end),
        KeyCode::Char(',') => {
            let earlier = &solves[..solves.partition_point(|solve| solve.time < now)];
            clock.seek(earlier.last().map_or(ContestTime::ZERO, |solve| solve.time));
            clock.is_paused = true;
        }
        KeyCode::Char('.') => {
            let next = solves.get(solves.partition_point(|solve| solve.time <= now));
            clock.seek(next.map_or(clock.end, |solve| solve.time));
            clock.is_paused = true;
        }
        _ => {}
    }
}

fn steer_view(player: &mut Player<'_>, code: KeyCode) {
    let view = &mut player.view;
    let (page, found) = (view.rows as isize, player.found.len());
    let mut scroll = |rows: isize| {
        view.first_row = view.first_row.saturating_add_signed(rows);
        view.tracks_team = false;
    };
    match code {
        KeyCode::Up | KeyCode::Char('k') => scroll(-1),
        KeyCode::Down | KeyCode::Char('j') => scroll(1),
        KeyCode::PageUp => scroll(-page),
        KeyCode::PageDown => scroll(page),
        KeyCode::Char('g') => scroll(isize::MIN),
        KeyCode::Char('G') => scroll(player.contest.teams.len() as isize),
        KeyCode::Char('[') => view.first_problem = view.first_problem.saturating_sub(1),
        KeyCode::Char(']') => view.first_problem += 1,
        KeyCode::Char('f') => view.tracks_team = true,
        KeyCode::Char(key @ ('n' | 'N')) if found > 0 => {
            let step = if key == 'n' { 1 } else { found - 1 };
            player.followed_index = (player.followed_index + step) % found;
            view.tracks_team = true;
        }
        _ => {}
    }
}

fn type_key(player: &mut Player<'_>, question: Question, mut typed: String, code: KeyCode) -> Mode {
    match code {
        KeyCode::Esc => return Mode::Watching,
        KeyCode::Enter => {
            return answer(player, question, typed.trim())
                .map_or_else(Mode::Complaint, |()| Mode::Watching);
        }
        KeyCode::Backspace => drop(typed.pop()),
        KeyCode::Char(character) if typed.len() < limits::NAME_LENGTH => typed.push(character),
        _ => {}
    }
    Mode::Typing(question, typed)
}

fn answer(player: &mut Player<'_>, question: Question, typed: &str) -> Result<(), String> {
    match question {
        Question::Team => {
            let name = (!typed.is_empty()).then(|| typed.to_owned());
            player.follow(name.as_slice()).map_err(|_| format!("No team matches {}", quoted(typed)))
        }
        Question::Time if typed.is_empty() => Ok(()),
        Question::Time => {
            let time = typed
                .parse()
                .map_err(|remedy| format!("{} is no time: {remedy}", quoted(typed)))?;
            player.clock.seek(time);
            Ok(())
        }
    }
}
