//! A finished practice as the input of other commands.

use super::*;
use crate::server::{output_in, upsolve_in};

fn refusal(club: &Club, args: &[&str]) -> String {
    let ran = upsolve_in(club.0.path()).args(args).output().unwrap();
    assert!(!ran.status.success(), "{args:?}");
    String::from_utf8(ran.stderr).unwrap()
}

#[test]
fn every_command_reads_a_finished_practice_by_its_address_or_from_the_database() {
    let club = Club::with(BOARD);
    let server = club.practice(&MEMBERS);
    let room = format!("http://{}/contests/1", server.address);
    seek(&server, "4:10");
    server.submit(&[sent_now(1, "ann", "100", "AC")]);
    assert!(refusal(&club, &["standings", "upsolve.db"]).contains("no practice in it is over"));
    seek(&server, "5:00");
    for source in [&room, "upsolve.db", "upsolve.db#1"] {
        assert!(refusal(&club, &["standings", source]).contains("not yet revealed"), "{source}");
    }
    reveal(&server, "all");
    seek(&server, "1:00");

    let coach = format!("{room}/coach#{}", key_of(&server, 1));
    for source in [&room, &coach, "upsolve.db", "upsolve.db#1"] {
        let run =
            |args: &[&str]| output_in(club.0.path(), &[&[args[0], source], &args[1..]].concat());
        let board: Value = serde_json::from_str(&run(&["standings", "--format", "json"])).unwrap();
        let rows = crate::server::columns(&board["rows"], &["team", "solved", "penalty"]);
        assert_eq!(rows, ["Ants 2 280", "Bees 1 50", "Cats 1 90", "Us 1 250"], "{source}");
        assert!(
            run(&["timeline"]).contains("Us") && run(&["convert", "--to", "srk"]).contains("Us")
        );
        assert!(
            run(&["debrief", "--team", "Us"]).contains("Us")
                && run(&["check"]).contains("upsolve practice")
        );
    }
    assert!(
        refusal(&club, &["convert", "upsolve.db#1", "--to", "csv", "-o", "upsolve.db"])
            .contains("is an input")
    );
    assert!(refusal(&club, &["standings", "upsolve.db#7"]).contains("as in upsolve.db#1"));
    assert!(refusal(&club, &["standings", &format!("{room}7")]).contains("there is no contest 17"));

    output_in(club.0.path(), &["practice", &room, "--team", "Them", "--listen", "0"]);
    assert_eq!(server.json("/api/v1/contests/2")["ghosts"], 4);
}

#[test]
fn a_debrief_says_where_the_sources_totals_differ() {
    let club = Club::with(&format!("{BOARD}4,Doves,1/100,,2,100\n"));
    let server = club.practice(&["--team", "Us"]);
    seek(&server, "5:00");
    reveal(&server, "all");
    drop(server);
    let of_the_file = output_in(club.0.path(), &["debrief", "board.csv", "--team", "Ants"]);
    for page in [of_the_file, club.serve().get("/contests/1/debrief/our-1").body] {
        let (_, rest) = page.split_once("The source prints other totals").expect("it says nothing");
        assert!(rest[..80].contains("Doves"), "{}", &rest[..80]);
    }
}
