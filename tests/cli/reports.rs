//! `debrief` and `convert --to html`. What their pages do in a browser is in tests/browser/.

use crate::support::{output, refused, run};

const BOARD: &str = "examples/scoreboard.html";

/// Timed runs: Ants need two tries for A, and never solve B.
const GHOSTS: &str = "@contest \"</title><script>alert(1)</script>\"\n@contlen 60\n\
    @p A,<u>Apples</u>,20,0\n@p B,Bridges,20,0\n\
    @t 1,0,1,\"<img src=x> Ants\"\n@t 2,0,1,Bees\n@t 3,0,1,Bees\n\
    @s 1,A,1,300,WA\n@s 1,A,2,720,OK\n@s 2,A,1,1200,OK\n@s 3,B,1,3000,OK\n";

/// The words of a page's body, without its markup.
fn words(html: &str) -> String {
    let body = html.split_once("<body>").unwrap().1;
    let pieces = body.split('<').map(|piece| piece.split_once('>').map_or(piece, |it| it.1));
    pieces.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn assert_says(html: &str, phrases: &[&str]) {
    let words = words(html);
    for phrase in phrases {
        assert!(words.contains(phrase), "{phrase:?} is not in {words:?}");
    }
}

#[test]
fn a_debrief_gives_the_lessons_and_all_its_parts() {
    let page = output(&["debrief", BOARD, "--team", "heap"], "");
    assert_says(
        &page,
        &[
            "Rank 3 of 6 Solved 3 of 5 Penalty 315 Best rank 1 at 0:38",
            "Upsolve D first. 1 team solved it. Even at the last second, it would have lifted you to rank 2.",
            "3 wrong tries cost 60 minutes and 1 place.",
            "you would have had a penalty of 255 and rank 2.",
            "B Bridges 0:38 1:28",
            "2 Żubr &#38; Sons 3 306 A 0:21 B 1:28 C 2:57",
            "Rank with it D Dominoes 1 1 of 5 2 2 E Elevators 0 0 of 5 0 2",
            "B Bridges 4 solved",
            "First at 0:38 You were first",
        ],
    );
    assert!(!page.contains("<script"));
}

#[test]
fn the_time_to_fix_is_given_only_where_wrong_tries_are_timed() {
    let untimed = words(&output(&["debrief", BOARD, "--team", "heap"], ""));
    assert!(untimed.contains("does not time them") && !untimed.contains("Time to fix"));
    let timed = output(&["debrief", "--team", "ants"], GHOSTS);
    assert_says(&timed, &["Time to fix", "1 20 1 7 min"]);
    assert!(!timed.contains("does not time"));
}

#[test]
fn a_team_with_every_problem_or_with_none_gets_a_debrief() {
    let contest =
        "@contest x\n@contlen 60\n@p A,Apples,20,0\n@t 1,0,1,All\n@t 2,0,1,None\n@s 1,A,1,0,OK\n";
    let page = |team| output(&["debrief", "--team", team], contest);
    assert_says(&page("All"), &["You solved every problem.", "only you", "None is left."]);
    assert_says(&page("None"), &["Rank 2 of 2", "Upsolve A first.", "With no solve"]);
}

#[test]
fn an_ambiguous_team_is_refused_with_ids_that_settle_it() {
    let message = refused(&["debrief", "--team", "bees"], GHOSTS);
    assert!(message.contains("2 teams match \"bees\":\n  Bees (id 2)\n  Bees (id 3)"), "{message}");
    assert_says(&output(&["debrief", "--team", "3"], GHOSTS), &["Upsolve A first."]);
    assert!(refused(&["debrief", BOARD, "--team", "zebras"], "").contains("no team matches"));
}

#[test]
fn names_stay_text() {
    for args in [["debrief", "--team", "ants"], ["convert", "--to", "html"]] {
        let page = output(&args, GHOSTS);
        assert!(page.contains("&#60;img src=x&#62; Ants"));
        for markup in ["<img", "<u>", "<script>"] {
            assert!(!page.contains(markup), "{markup}");
        }
    }
}

#[test]
fn a_page_does_not_replace_its_source() {
    let folder = tempfile::tempdir().unwrap();
    let copy = folder.path().join("board.html");
    std::fs::copy(BOARD, &copy).unwrap();
    let path = copy.to_str().unwrap();
    assert!(refused(&["debrief", path, "--team", "heap", "-o", path], "").contains("an input"));
    assert!(refused(&["convert", path, "--to", "html", "-o", path], "").contains("an input"));
}

#[test]
fn a_replay_does_not_grow_with_the_length_of_the_contest() {
    let size = |length| output(&["convert", BOARD, "--to", "html", "--duration", length], "").len();
    assert!(size("8000:00").abs_diff(size("5:00")) < 2000);
}

#[test]
fn only_a_replay_has_pins() {
    assert_eq!(run(&["convert", BOARD, "--to", "csv", "--pin", "heap"], "").code, 2);
}
