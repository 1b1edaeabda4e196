//! A URL as typed, with its login taken out at once so that no message can show it.

use std::fmt;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use crate::base::InputError;

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_');

#[derive(Clone)]
pub struct Address {
    /// Without the login.
    pub url: String,
    pub user: Option<Vec<u8>>,
    pub password: Option<Vec<u8>>,
}

impl Address {
    /// Returns `None` if the text is not a URL at all.
    pub fn parse(text: &str) -> Option<Result<Self, InputError>> {
        let (scheme, rest) = text.split_once("://")?;
        // One letter is a Windows drive.
        let is_scheme = scheme.len() > 1 && scheme.bytes().all(|byte| byte.is_ascii_alphabetic());
        is_scheme.then(|| Self::new(&scheme.to_ascii_lowercase(), rest))
    }

    fn new(scheme: &str, rest: &str) -> Result<Self, InputError> {
        if !matches!(scheme, "http" | "https") {
            return Err(InputError::new(
                format_args!("{scheme}:// URLs are not read"),
                "give an http or https URL, or a file's path",
            ));
        }
        let (authority, path) = rest.split_at(rest.find(['/', '?', '#']).unwrap_or(rest.len()));
        // In `user:pass/word@host`, a part of the password would pass for the host and path.
        if path.contains('@') && authority.contains([':', '@']) {
            return Err(InputError::new(
                "it is unclear where this URL's password ends",
                "write an @ in the path as %40, and a /, ? or # in a password as %2F, %3F or %23; \
                 or write user@host and put the password in UPSOLVE_PASSWORD",
            ));
        }
        let (login, host) = split_login(authority);
        let (user, password) = match login.and_then(|login| login.split_once(':')) {
            Some((user, password)) => (Some(user), Some(password)),
            None => (login, None),
        };
        let path = path.split('#').next().unwrap_or_default();
        Ok(Self {
            url: format!("{scheme}://{host}{}", path.replace(' ', "%20")),
            user: user.map(|it| percent_decode_str(it).collect()),
            password: password.map(|it| percent_decode_str(it).collect()),
        })
    }

    /// The same address with this parameter in its query, in place of any of that name.
    pub fn with_parameter(&self, name: &str, value: &str) -> Self {
        let (path, query) = self.url.split_once('?').unwrap_or((&self.url, ""));
        let new = format!("{name}={}", utf8_percent_encode(value, RESERVED));
        let stays = |pair: &&str| !pair.is_empty() && pair.split('=').next() != Some(name);
        let pairs: Vec<_> = query.split('&').filter(stays).chain([new.as_str()]).collect();
        Self { url: format!("{path}?{}", pairs.join("&")), ..self.clone() }
    }
}

fn split_login(authority: &str) -> (Option<&str>, &str) {
    (authority.rsplit_once('@')).map_or((None, authority), |(login, host)| (Some(login), host))
}

/// Leaves out the query too, since it may hold a key.
impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.url.split('?').next().unwrap_or_default())
    }
}
