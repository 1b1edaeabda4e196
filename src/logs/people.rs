//! Checks what the operator says of users: display names, groups and handles.

use std::collections::BTreeSet;

use super::origin::{MAIN, source_name};

use super::{Judge, Profile};
use crate::base::limits::log::LABELS;
use crate::base::text::quoted;
use crate::base::{InputError, names};

/// Tags, groups or handles as they are typed in one cell or option.
pub fn parted(text: &str) -> impl Iterator<Item = String> {
    text.split([',', ';', '|']).map(|it| it.trim().to_owned()).filter(|it| !it.is_empty())
}

pub fn labels<T: FromIterator<String>>(
    texts: impl IntoIterator<Item = String>,
) -> Result<T, InputError> {
    let label = |(at, text): (usize, String)| match at < LABELS {
        true => names::name(&text).map(str::to_owned),
        false => Err(InputError::new(format_args!("there are over {LABELS}"), "give fewer")),
    };
    texts.into_iter().enumerate().map(label).collect()
}

impl Profile {
    /// With each value in the form in which it is stored.
    pub fn checked(self) -> Result<Self, InputError> {
        let of_source = |(source, given): (String, BTreeSet<String>)| {
            let source = match source_name(&source)?.as_str() {
                "cf" => Judge::Codeforces.name().to_owned(),
                "uva" => Judge::Uhunt.name().to_owned(),
                other => other.to_owned(),
            };
            if source == MAIN {
                let cause = "a user's name is their handle on the main source";
                return Err(InputError::new(cause, "rename or merge the user instead"));
            }
            let given: Vec<_> = labels(given)?;
            let handles = given.iter().map(|it| handle(&source, it)).collect::<Result<_, _>>()?;
            Ok((source, handles))
        };
        let display_name = self.display_name.map(|it| names::title(&it)).transpose()?;
        Ok(Self {
            display_name: display_name.map(Option::unwrap_or_default),
            groups: self.groups.map(labels).transpose()?,
            handles: self.handles.into_iter().map(of_source).collect::<Result<_, _>>()?,
            hidden: self.hidden,
        })
    }
}

/// People paste the address of a profile as often as they type a handle.
fn handle(source: &str, text: &str) -> Result<String, InputError> {
    let Some(judge) = Judge::named(source) else { return Ok(text.to_owned()) };
    // UVa's names are free, and its profiles' addresses do not hold them.
    if judge == Judge::Uhunt && !text.contains("://") {
        return Ok(text.to_owned());
    }
    let after = ["/profile/", "/users/", "/user/"].iter().find_map(|it| text.split_once(it));
    let handle = after.and_then(|it| it.1.split(['/', '?', '#']).next()).unwrap_or(text);
    let handle = handle.trim_start_matches('@');
    if !handle.is_empty()
        && handle.bytes().all(|it| it.is_ascii_alphanumeric() || b"_-.".contains(&it))
    {
        return Ok(handle.to_owned());
    }
    Err(InputError::new(
        format_args!("{} is not a handle on {source}", quoted(text)),
        "write the name that the user logs in with",
    ))
}
