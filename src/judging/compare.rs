//! The package format's default output validator.

use crate::base::InputError;
use crate::base::text::{excerpt, quoted};

#[derive(Clone, Copy, Debug, Default)]
pub struct Comparison {
    minds_case: bool,
    minds_space: bool,
    absolute: Option<f64>,
    relative: Option<f64>,
}

impl Comparison {
    pub fn new(flags: &[String]) -> Result<Self, InputError> {
        let (mut comparison, mut flags) = (Self::default(), flags.iter());
        while let Some(flag) = flags.next() {
            let refusal = || {
                let cause =
                    format_args!("the default validator cannot take the flag {}", quoted(flag));
                InputError::new(cause, "correct the package's flags, or add its own validator")
            };
            let mut tolerance =
                || flags.next().and_then(|it| number(it.as_bytes())).map(Some).ok_or_else(refusal);
            match &**flag {
                "case_sensitive" => comparison.minds_case = true,
                "space_change_sensitive" => comparison.minds_space = true,
                "float_absolute_tolerance" => comparison.absolute = tolerance()?,
                "float_relative_tolerance" => comparison.relative = tolerance()?,
                "float_tolerance" => [comparison.absolute, comparison.relative] = [tolerance()?; 2],
                _ => return Err(refusal()),
            }
        }
        Ok(comparison)
    }

    /// The first difference, in words.
    pub fn difference(&self, output: &[u8], answer: &[u8]) -> Option<String> {
        if output == answer {
            return None;
        }
        let (mut ours, mut theirs) = (output, answer);
        loop {
            let ([space, token], [right_space, right_token]) =
                (next_token(&mut ours), next_token(&mut theirs));
            let shown = |token: &[u8]| quoted(&excerpt(token, 40));
            let what = match (token, right_token) {
                _ if self.minds_space && space != right_space => {
                    "the white space differs".to_owned()
                }
                ([], []) => return None,
                ([], _) => format!("the output ends where {} should come", shown(right_token)),
                (_, []) => format!("{} comes after the answer's end", shown(token)),
                _ if self.accepts(token, right_token) => continue,
                _ => format!("{} should be {}", shown(token), shown(right_token)),
            };
            let before = output[..output.len() - ours.len()].trim_ascii_end();
            return Some(format!(
                "line {}: {what}",
                1 + memchr::memchr_iter(b'\n', before).count()
            ));
        }
    }

    fn accepts(&self, token: &[u8], answer: &[u8]) -> bool {
        let is_near = || {
            let answer = self.absolute.or(self.relative).and_then(|_| number(answer))?;
            let allowed =
                self.absolute.unwrap_or(0.0).max(self.relative.unwrap_or(0.0) * answer.abs());
            Some((number(token)? - answer).abs() <= allowed)
        };
        token == answer
            || !self.minds_case && token.eq_ignore_ascii_case(answer)
            || is_near() == Some(true)
    }
}

/// Takes some white space and the token after it.
fn next_token<'a>(text: &mut &'a [u8]) -> [&'a [u8]; 2] {
    [true, false].map(|takes_space| {
        let length =
            text.iter().position(|byte| matches!(byte, b' ' | b'\t'..=b'\r') != takes_space);
        text.split_off(..length.unwrap_or(text.len())).unwrap_or_default()
    })
}

fn number(token: &[u8]) -> Option<f64> {
    str::from_utf8(token).ok()?.parse().ok().filter(|it: &f64| it.is_finite())
}

#[test]
fn tokens_are_compared_as_the_flags_say() {
    for (flags, output, answer, is_right) in [
        ("", "\r\n yes\x0b1", "YES 1\n", true),
        ("", "1.0", "1", false),
        ("", "1 2", "1", false),
        ("", "", "1", false),
        ("case_sensitive", "yes", "YES", false),
        ("space_change_sensitive", "1 2", "1 2\n", false),
        ("space_change_sensitive", "A 2\n", "a 2\n", true),
        ("float_tolerance 1e-3", "+1.0005e3 .0009 No", "1000 0 no", true),
        ("float_absolute_tolerance 1e-3", "1000.5", "1000", false),
        ("float_relative_tolerance 1e-3", "0.0009", "0", false),
        ("float_tolerance 1e-3", "nan", "1", false),
        ("float_relative_tolerance 1", "5", "inf", false),
    ] {
        let comparison =
            Comparison::new(&Vec::from_iter(flags.split_whitespace().map(String::from))).unwrap();
        assert_eq!(
            comparison.difference(output.as_bytes(), answer.as_bytes()).is_none(),
            is_right,
            "{flags}: {output}"
        );
    }
    assert_eq!(
        Comparison::default().difference(b"1\n3\n", b"1 2").unwrap(),
        r#"line 2: "3" should be "2""#
    );
    assert!(Comparison::new(&["float_tolerance".into()]).is_err());
}
