use std::time::Duration;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use ratatui::backend::TestBackend;
use ratatui::buffer::{Buffer, CellWidth};
use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use ratatui::style::Color;

use super::keys::Request;
use super::painter::Painter;
use super::*;
use crate::base::Verdict::{Accepted, Pending, WrongAnswer};
use crate::contest::standings::{Cells, Standings};
use crate::contest::timeline::solve_order;
use crate::contest::{Contest, ContestTime, Run, When};
use crate::testing::seeded;

fn small() -> Contest {
    let mut contest = Contest::of_runs(&[
        ("Ants", 'A', 300, WrongAnswer),
        ("Bees", 'A', 600, Accepted),
        ("Ants", 'A', 1200, Accepted),
        ("Ants", 'B', 3000, Accepted),
        ("Bees", 'B', 3300, WrongAnswer),
        ("Crows of the Northern Polytechnic", 'L', 3500, Pending),
        ("Bees", 'C', 7200, Accepted),
    ]);
    contest.title = Some("Spring Cup".into());
    contest.runs.push(Run { team: 0, problem: 3, when: When::Unknown, verdict: WrongAnswer });
    contest
}

/// Team 00 solves first and Team 59 last.
fn large() -> Contest {
    let names: Vec<_> = (0..60).map(|number| format!("Team {number:02}")).collect();
    let runs = (1..).zip(&names).map(|(minute, name)| (&**name, 'A', minute * 60, Accepted));
    Contest::of_runs(&runs.collect::<Vec<_>>())
}

fn player(contest: &Contest, minute: i64) -> Player<'_> {
    let clock = Clock::new(ContestTime::from_minutes(minute), contest.end(), "60".parse().unwrap());
    Player::new(contest, solve_order(contest, &Cells::at_end(contest)), clock)
}

fn drawn(player: &mut Player<'_>, width: u16, height: u16, is_coloured: bool) -> Buffer {
    painted(&mut Painter::default(), &mut TestBackend::new(width, height), player, is_coloured)
}

fn painted(
    painter: &mut Painter,
    backend: &mut TestBackend,
    player: &mut Player<'_>,
    is_coloured: bool,
) -> Buffer {
    painter.paint(backend, |buffer| screen::draw(buffer, player, is_coloured)).unwrap();
    backend.buffer().clone()
}

fn lines(player: &mut Player<'_>, width: u16, height: u16) -> Vec<String> {
    let buffer = drawn(player, width, height, true);
    let line = |y| {
        let (mut line, mut x) = (String::new(), 0);
        while x < width {
            line += buffer[(x, y)].symbol();
            x += buffer[(x, y)].symbol().cell_width();
        }
        line.trim_end().to_owned()
    };
    (0..height).map(line).collect()
}

fn columns(line: &str) -> usize {
    canvas::width(&line.replace(['\u{2068}', '\u{2069}'], ""))
}

fn type_text(player: &mut Player<'_>, text: &str) {
    for character in text.chars() {
        let code = if character == '\n' { KeyCode::Enter } else { KeyCode::Char(character) };
        assert_eq!(keys::press(player, code.into()), None);
    }
}

#[test]
fn the_board_says_as_much_as_the_width_allows() {
    let contest = small();
    let screens = [130, 80, 40].map(|width| lines(&mut player(&contest, 60), width, 13).join("\n"));
    insta::assert_snapshot!(screens.join("\n\n"));
}

#[test]
fn any_size_can_be_drawn() {
    let (contest, mut nobody) = (small(), small());
    nobody.retain_teams(|_, _| false);
    for (contest, typed) in
        [(&contest, "/s\nG]"), (&contest, "?"), (&contest, "/思考"), (&nobody, "Gn.")]
    {
        let mut player = player(contest, 60);
        type_text(&mut player, typed);
        for (width, height) in
            [0, 1, 2, 9, 15, 25].into_iter().flat_map(|w| (0..14).map(move |h| (w, h)))
        {
            let lines = lines(&mut player, width, height);
            assert!(lines.iter().all(|line| columns(line) <= width.into()), "{lines:?}");
        }
    }
}

#[test]
fn no_name_shifts_a_column_or_steers_the_terminal() {
    let names = [
        "思考＿队",
        "فريق لا 3)",
        "👩‍👩‍👧 ❤️ e\u{301}",
        "\x1b[2J\u{9b}\u{202e}x",
        &"长".repeat(90),
        &"ف".repeat(90),
    ];
    let contest = Contest::of_runs(&names.map(|name| (name, 'A', 8100, Accepted)));
    for width in [40, 41, 80] {
        let screen = lines(&mut player(&contest, 200), width, 24);
        for row in &screen[3..9] {
            assert!(row.ends_with("*1/135") && columns(row) == usize::from(width), "{row}");
        }
        for line in &screen {
            assert!(!line.contains(|it: char| it.is_control() || it == '\u{202e}'), "{line:?}");
            let isolates = ['\u{2068}', '\u{2069}'].map(|it| line.matches(it).count());
            assert_eq!(isolates, [usize::from(line.contains('ف')); 2], "{line:?}");
        }
        assert!(names[..3].iter().all(|name| screen.concat().contains(name)));
    }
}

#[test]
fn colour_can_be_left_out() {
    let contest = small();
    for is_coloured in [true, false] {
        let buffer = drawn(&mut player(&contest, 60), 80, 24, is_coloured);
        assert_eq!(buffer.content.iter().any(|cell| cell.fg != Color::Reset), is_coloured);
    }
}

#[test]
fn keys_steer_the_clock() {
    let contest = small();
    let mut player = player(&contest, 0);
    let mut after = |typed: &str, seconds: u64| {
        type_text(&mut player, typed);
        player.clock.advance(Duration::from_secs(seconds));
        (player.clock.time().minutes(), player.clock.next_tick().is_some())
    };
    assert_eq!(after("", 2), (2, true));
    assert_eq!(after("+", 2), (6, true));
    assert_eq!(after("-- ", 9), (6, false));
    assert_eq!(after(" llh", 2), (12, true));
    assert_eq!(after("..", 9), (50, false));
    assert_eq!(after(",", 0), (20, false));
    assert_eq!(after("t2:15\n", 0), (135, false));
    assert_eq!(after("tsoon\n", 0), (135, false));
    assert_eq!(after(" ", 9999), (300, false));
    assert_eq!(after(" h", 0), (0, true));
}

#[test]
fn escape_leaves_a_prompt_before_it_quits_but_control_c_never_waits() {
    let contest = small();
    let mut player = player(&contest, 0);
    type_text(&mut player, "/q");
    let control_c = KeyEvent::new(KeyCode::Char('c'), KeyModifiers::CONTROL);
    assert_eq!(keys::press(&mut player, control_c), Some(Request::Quit));
    assert_eq!(keys::press(&mut player, KeyCode::Esc.into()), None);
    assert_eq!(keys::press(&mut player, KeyCode::Esc.into()), Some(Request::Quit));
}

#[test]
fn a_followed_team_stays_in_view() {
    let contest = large();
    let mut player = player(&contest, 100);
    // The first row, the marked one with its line, and the last.
    let mut after = |typed: &str| {
        type_text(&mut player, typed);
        let rows = &lines(&mut player, 80, 24)[3..17];
        let team = |row: &String| row.split_once("Team ").unwrap().1[..2].to_owned();
        let marked = rows.iter().position(|row| row.starts_with('>'));
        let marked = marked.map_or("-".to_owned(), |at| format!("{}@{at}", team(&rows[at])));
        format!("{} {marked} {}", team(&rows[0]), team(&rows[13]))
    };
    assert_eq!(after("jj"), "02 - 15");
    assert_eq!(after("/team 3\n"), "23 30@7 36");
    assert_eq!(after("nnN"), "24 31@7 37");
    assert_eq!(after("g"), "00 31@13 31");
    assert_eq!(after("G"), "31 31@0 59");
    assert_eq!(after("f/nobody\n"), "24 31@7 37");
    assert_eq!(after("/\n"), "24 - 37");
}

#[test]
fn a_search_ignores_accents_and_prefers_the_exact_name() {
    let names = ["Łódź", "Lodz", "Łódź Øst", "北京"];
    let contest = Contest::of_runs(&names.map(|name| (name, 'A', 60, Accepted)));
    let mut player = player(&contest, 100);
    let mut found = |typed: &str| {
        type_text(&mut player, &format!("/\n/{typed}\n"));
        Vec::from_iter(player.found.iter().map(|&team| names[team])).join(",")
    };
    let typed = ["ŁÓDŹ", "lodz", "lódz", "ost", "京", "bei", "\u{301}"];
    assert_eq!(typed.map(&mut found), ["Łódź", "Lodz", "Lodz,Łódź", "Łódź Øst", "北京", "", ""]);
    assert!(lines(&mut player, 80, 24)[23].contains("No team matches"));
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn the_screen_depends_only_on_the_time(
        steps in vec((select(vec!["", "h", "l", ",", ".", " ", "t300\n", "t299\n", "t10\n"]), 0..40_000u64), 1..10),
    ) {
        let contest = small();
        let mut wandering = player(&contest, 0);
        let (mut painter, mut backend) = (Painter::default(), TestBackend::new(80, 13));
        for (typed, millis) in steps {
            wandering.clock.advance(Duration::from_millis(millis));
            type_text(&mut wandering, typed);
            let seen = painted(&mut painter, &mut backend, &mut wandering, true);
            let now = wandering.clock.time();
            prop_assert_eq!(&wandering.standings, &Standings::new(&contest, Some(now)));

            let mut fresh = player(&contest, 0);
            fresh.clock.seek(now);
            fresh.clock.is_paused = wandering.clock.is_paused;
            prop_assert_eq!(seen, drawn(&mut fresh, 80, 13, true));
        }
    }
}
