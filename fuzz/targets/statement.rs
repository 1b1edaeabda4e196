//! Statements in LaTeX, Markdown and HTML. What comes out must not act, or fetch from elsewhere.
#![no_main]

use std::fs;

use html5gum::{Token, Tokenizer};
use upsolve::fuzzing::{read_statement, title};

const ACTIVE: &str =
    "base button embed form iframe input link meta noscript script style svg template textarea";

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let package = upsolve_fuzz::folder(
        b"==> statement/map.png <==\n==> statement/plan.pdf <==\n==> statement/part.tex <==\nPart\n\
          ==> answer.tex <==\nhidden answer\n",
    );
    let ending = match input.first() {
        Some(b'\\' | b'%') => "tex",
        Some(b'<') => "html",
        _ => "md",
    };
    fs::write(package.path().join(format!("statement/problem.{ending}")), input).unwrap();
    title(package.path());
    let constants = [("k".into(), "5000".into()), ("tag".into(), "<script>".into())].into();
    let html = read_statement(package.path(), &constants, "/p/").html.unwrap_or_default();
    assert!(!html.contains("hidden answer") || String::from_utf8_lossy(input).contains("hidden"));
    for token in Tokenizer::new(&*html).flatten() {
        let Token::StartTag(tag) = token else { continue };
        assert!(ACTIVE.split(' ').all(|it| it.as_bytes() != &tag.name[..]), "{html}");
        for (name, value) in &tag.attributes {
            let starts: &[&str] = match &name[..] {
                b"href" => &["/p/", "http://", "https://"],
                b"src" => &["/p/", "data:image/"],
                b"data" => &["/p/"],
                b"style" | b"id" | b"srcset" | [b'o', b'n', ..] => &[],
                _ => &[""],
            };
            assert!(starts.iter().any(|it| value.starts_with(it.as_bytes())), "{html}");
        }
    }
});
