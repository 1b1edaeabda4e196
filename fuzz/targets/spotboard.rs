//! Spotboard's folders.
#![no_main]

use libfuzzer_sys::{Corpus, fuzz_target};

fuzz_target!(|input: &[u8]| -> Corpus { upsolve_fuzz::exercise_if_it_begins(input, &[b"==> "]) });
