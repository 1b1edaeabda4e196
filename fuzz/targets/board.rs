//! Boards in HTML and in separated values, and the detection of formats and encodings.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| upsolve_fuzz::exercise(input));
