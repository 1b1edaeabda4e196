//! What uHunt's numbers for problems and languages stand for.

use std::borrow::Cow;

use super::options::Options;
use crate::base::InputError;
use crate::base::text::quoted;

pub fn pid(text: &str) -> Result<u32, InputError> {
    text.parse().map_err(|_| {
        let cause = format_args!("{} is not one of uHunt's problem ids", quoted(text));
        InputError::new(cause, "write a whole number")
    })
}

pub fn code(pid: u32, options: &Options) -> Result<&str, InputError> {
    let code = options.uhunt_codes.get(&pid).ok_or_else(|| {
        InputError::new(
            format_args!("uHunt names the problem by its own id, {pid}, whose number is not known"),
            "save https://uhunt.onlinejudge.org/api/p, and import it before or with this file",
        )
    })?;
    Ok(code)
}

pub fn link(pid: u32) -> String {
    format!(
        "https://onlinejudge.org/index.php?option=com_onlinejudge&Itemid=8&page=show_problem&problem={pid}"
    )
}

pub fn language(code: &str) -> Option<Cow<'static, str>> {
    const NAMES: [&str; 7] = ["ANSI C", "Java", "C++", "Pascal", "C++11", "Python", "Go"];
    let index = code.parse::<usize>().ok()?.checked_sub(1)?;
    NAMES.get(index).map(|&name| name.into())
}
