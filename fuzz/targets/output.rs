//! What comes from a team: a program's output against an answer, and a source under its name.
//! An input is `FLAGS|OUTPUT|ANSWER`.
#![no_main]

use upsolve::fuzzing::{Comparison, Sources};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut parts = input.splitn(3, |&byte| byte == b'|');
    let [flags, output, answer] = [(); 3].map(|()| parts.next().unwrap_or_default());
    let flags = String::from_utf8_lossy(flags);

    let name = Sources::single(&flags, output).files.into_keys().next().unwrap();
    assert!(!name.starts_with(['-', '.', '@']) && !name.contains(['/', '\\', ' ', '\0']), "{name}");

    let words = |text: &[u8]| {
        let words = text.split(|it| b" \t\n\x0b\x0c\r".contains(it)).filter(|it| !it.is_empty());
        Vec::from_iter(words.map(<[u8]>::to_ascii_lowercase))
    };
    let is_same = words(output) == words(answer);
    assert_eq!(Comparison::default().difference(output, answer).is_none(), is_same);
    let given = Vec::from_iter(flags.split_whitespace().map(String::from));
    if let Ok(comparison) = Comparison::new(&given) {
        // A tolerance only forgives, and the other flags only forbid.
        match comparison.difference(output, answer) {
            None => assert!(is_same || flags.contains("tolerance")),
            Some(why) => assert!(why.len() < 999 && (!is_same || flags.contains("sensitive"))),
        }
    }
});
