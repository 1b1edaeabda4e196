//! Reads LaTeX in three steps: `tokens` drops comments, `expand` applies macros and conditions,
//! and `draw` writes HTML.

mod draw;
mod expand;
mod tokens;
mod words;

use super::draft::Draft;
use tokens::Token;

pub fn html(source: &str, draft: &mut Draft) -> String {
    let tokens = expand::expand(source, draft);
    format!("<p>{}", draw::draw(tokens, draft))
}

/// The argument of `\problemname`, if all of it can be drawn.
pub fn title(source: &str, draft: &mut Draft) -> Option<String> {
    let mut tokens = expand::expand(source, draft);
    tokens.until(&Token::command("problemname"));
    draft.doubts.clear();
    Some(draw::draw(tokens.argument(), draft)).filter(|_| draft.doubts.is_empty())
}
