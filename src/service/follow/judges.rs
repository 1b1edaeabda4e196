//! The public histories and the problems of Codeforces, AtCoder Problems and uHunt.

use std::collections::BTreeSet;
use std::env;
use std::time::Duration;

use jiff::Timestamp;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::UNSETTLED;
use super::reading::{Mark, Reading, Result};
use crate::base::InputError;
use crate::fetch::Address;
use crate::logs::{Judge, Key, Record};

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_');
/// AtCoder Problems gives no more at once.
const ATCODER_PAGE: usize = 500;

pub fn address(judge: Judge) -> Result<String> {
    let variable = format!("UPSOLVE_{}_URL", judge.name().to_uppercase());
    let address = env::var(&variable).unwrap_or(String::from(match judge {
        Judge::AtCoder => "https://kenkoooo.com/atcoder",
        Judge::Codeforces => "https://codeforces.com",
        Judge::Uhunt => "https://uhunt.onlinejudge.org",
    }));
    let no_url = || Err(InputError::new("this is not a URL", "begin it with https:// or http://"));
    Address::parse(&address).unwrap_or_else(no_url).map_err(|it| it.at(variable))?;
    Ok(address.trim_end_matches('/').to_owned())
}

/// Codeforces allows a request in two seconds, and AtCoder Problems asks for over one between
/// them. uHunt states no rate.
pub fn gap(judge: Judge) -> Duration {
    Duration::from_millis(if judge == Judge::Codeforces { 2100 } else { 1100 })
}

impl Reading<'_> {
    pub fn problems(&mut self, judge: Judge, address: &str) -> Result<Mark> {
        let paths: &[_] = match judge {
            Judge::AtCoder => &["resources/merged-problems.json", "resources/problem-models.json"],
            Judge::Codeforces => &["api/problemset.problems?lang=en"],
            Judge::Uhunt => &["api/p"],
        };
        for path in paths {
            let reply = self.get(&format!("{address}/{path}"))?;
            self.take(&reply[..], |_| true)?;
        }
        Ok((0, 0))
    }

    /// The mark is the time and the id of the latest run that is settled.
    pub fn history(&mut self, judge: Judge, address: &str, handle: &str) -> Result<Mark> {
        let (since, name) = (self.mark(), utf8_percent_encode(handle, RESERVED));
        let mut all = BTreeSet::new();
        match judge {
            // The newest come first, so one that arrives meanwhile only repeats a row.
            Judge::Codeforces => {
                let (mut from, mut count) = (1, if since.0 > 0 { 100 } else { 1000 });
                loop {
                    let url = format!(
                        "{address}/api/user.status?handle={name}&from={from}&count={count}&lang=en"
                    );
                    let (page, known) = (self.runs(&url, handle)?, all.len());
                    all.extend(&page);
                    if page.len() < count
                        || all.len() == known
                        || page.first().is_some_and(|it| *it <= since)
                    {
                        break;
                    }
                    (from, count) = (from + count, 1000);
                }
            }
            // The oldest come first, and a page may end within a second.
            Judge::AtCoder => {
                let mut from = since.0;
                loop {
                    let url = format!(
                        "{address}/atcoder-api/v3/user/submissions?user={name}&from_second={from}"
                    );
                    let page = self.runs(&url, handle)?;
                    all.extend(&page);
                    match page.last() {
                        Some(&(last, _)) if page.len() >= ATCODER_PAGE && last >= from => {
                            from = last.max(from + 1)
                        }
                        _ => break,
                    }
                }
                // It answers so for a name that nobody has.
                if all.is_empty() && since.0 == 0 {
                    return Err(InputError::new(
                        "AtCoder Problems has no submissions of this handle",
                        "check the handle, unless it is new",
                    ));
                }
            }
            Judge::Uhunt => {
                let uid = self.get(&format!("{address}/api/uname2uid/{name}"))?;
                let uid = serde_json::from_slice::<u64>(&uid).ok().filter(|&it| it > 0);
                let uid = uid.ok_or_else(|| {
                    InputError::new("uHunt does not know this handle", "give the user name on UVa")
                })?;
                all = self.runs(&format!("{address}/api/subs-user/{uid}/{}", since.1), handle)?;
            }
        }
        let settled = (Timestamp::now().as_second() - UNSETTLED).unsigned_abs();
        Ok(all.into_iter().rfind(|it| it.0 < settled).unwrap_or(since))
    }

    /// Stores a page of a history, and returns the times and ids in it.
    fn runs(&mut self, url: &str, handle: &str) -> Result<BTreeSet<Mark>> {
        let (reply, mut runs) = (self.get(url)?, BTreeSet::new());
        self.take(&reply[..], |record| {
            let Record::Submission(run) = record else { return true };
            let (id, is_own) = match &run.id {
                Key::Number(id) => (Some(*id), true),
                // Of a team's members, only those who are followed belong on the site.
                Key::Word(word) => (
                    word.split('/').next().and_then(|it| it.parse().ok()),
                    run.user.eq_ignore_ascii_case(handle),
                ),
            };
            runs.extend(id.map(|id| (u64::from(run.time), id)));
            // After a change of handle, the reply has the new one.
            run.user = handle.to_owned().into();
            is_own
        })?;
        Ok(runs)
    }
}
