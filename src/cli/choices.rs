//! An option that takes one of a few words.

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

/// Each word, its value and its help, which may be empty.
pub type Choices<T> = &'static [(&'static str, T, &'static str)];

pub fn one_of<T: Copy + Send + Sync>(choices: Choices<T>) -> impl TypedValueParser<Value = T> {
    let word = |&(name, _, help): &(&'static str, T, &'static str)| match help {
        "" => PossibleValue::new(name),
        help => PossibleValue::new(name).help(help),
    };
    let names = choices.iter().map(word);
    PossibleValuesParser::new(names).try_map(move |typed| {
        let choice = choices.iter().find(|(name, ..)| name.eq_ignore_ascii_case(&typed));
        choice.map(|choice| choice.1).ok_or("not one of the choices")
    })
}
