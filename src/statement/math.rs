//! Draws a TeX formula as MathML.

use math_core::{LatexToMathML, MathCoreConfig, MathDisplay};

use super::draft::Draft;
use super::names::find;
use crate::base::text::{printable, quoted};

const LONGEST: usize = 4_000;
/// Browsers do not break a formula, so one with more symbols than this may have to scroll.
const FITS_A_PHONE: usize = 18;

/// Commands that statements use and the library lacks.
const STAND_INS: &[(&str, &str)] = &[
    ("mbox hbox textnormal textsc", r"\text"),
    ("emph", r"\textit"),
    ("hdots dotsc dotso textellipsis", r"\ldots"),
    ("dotsb dotsm", r"\cdots"),
    ("textless", "<"),
    ("textgreater", ">"),
    ("ensuremath boxed allowbreak nobreak nonumber notag tiny small normalsize large Large", ""),
];

pub fn html(tex: &str, is_block: bool, draft: &mut Draft) -> String {
    match mathml(tex, if is_block { MathDisplay::Block } else { MathDisplay::Inline }) {
        Ok(math) if is_block => format!("<span class=\"display\">{math}</span>"),
        Ok(math) if math.matches("</m").count() > FITS_A_PHONE => {
            format!("<span class=\"long\">{math}</span>")
        }
        Ok(math) => math,
        Err(cause) => {
            let doubt = format!("The formula {} is shown as its source. {cause}", quoted(tex));
            draft.gap(&format!("${}$", tex.trim()), doubt)
        }
    }
}

fn mathml(tex: &str, display: MathDisplay) -> Result<String, String> {
    if tex.len() > LONGEST {
        return Err("it is too long".into());
    }
    let config = MathCoreConfig { allow_unreliable_rendering: true, ..Default::default() };
    let converter = LatexToMathML::new(config).map_err(|error| error.0.to_string())?;
    let result = converter.convert_with_local_state(&simplified(tex), display);
    result.map(|it| it.mathml).map_err(|error| printable(&error.to_string()).into())
}

/// The same formula in the words that the library knows.
fn simplified(mut tex: &str) -> String {
    let (mut out, mut has_left_text) = (String::new(), false);
    while let Some(c) = tex.chars().next() {
        let length = match tex.strip_prefix('\\') {
            Some(rest) if rest.starts_with(['\\', '$']) => 2,
            Some(rest) => 1 + rest.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(rest.len()),
            None => c.len_utf8(),
        };
        let word;
        (word, tex) = tex.split_at(length);
        // A dollar within a formula leaves a `\text` for a moment, or returns to it.
        has_left_text ^= word == "$";
        out += match word {
            "$" if has_left_text => "}",
            "$" => r"\text{",
            _ => word.strip_prefix('\\').and_then(|name| find(STAND_INS, name)).unwrap_or(word),
        };
    }
    out
}
