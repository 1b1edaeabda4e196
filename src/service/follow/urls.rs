//! A log at a URL, which may have pages.

use std::hash::{DefaultHasher, Hash, Hasher};

use jiff::Timestamp;

use super::UNSETTLED;
use super::reading::{Mark, Reading, Result};
use crate::logs::Record;

impl Reading<'_> {
    /// For pages that begin with the oldest, the mark counts the pages and the rows that are settled.
    pub fn url(&mut self, url: &str) -> Result<Mark> {
        if !url.contains("{page}") && !url.contains("{offset}") {
            let body = self.get(url)?;
            return self.take_new(|| Ok(&body[..]));
        }
        let since = self
            .followed
            .progress
            .last_success
            .filter(|_| !self.is_whole)
            .map_or(0, |it| it - UNSETTLED);
        let (mut mark, mut passed, mut previous) = (self.mark(), self.mark(), None);
        let mut span = None;
        loop {
            let url = url
                .replace("{page}", &(passed.0 + 1).to_string())
                .replace("{offset}", &passed.1.to_string());
            // Past its last page, a judge has no page, an empty one, or the last one again.
            let page = if passed.0 == 0 { Some(self.get(&url)?) } else { self.find(&url)? };
            let Some(page) = page else { break };
            let (mut runs, mut others, mut content) = (0, 0, DefaultHasher::new());
            self.take(&page[..], |record| {
                record.hash(&mut content);
                match record {
                    Record::Submission(run) => {
                        span.get_or_insert((run.time, 0)).1 = run.time;
                        runs += 1;
                    }
                    _ => others += 1,
                }
                true
            })?;
            let content = Some(content.finish());
            if runs + others == 0 || content == previous {
                break;
            }
            previous = content;
            match span.map(|(first, last)| (i64::from(first), i64::from(last))) {
                Some((first, last)) if last < first && last < since => break,
                // This page may not be full, so it is not passed for good.
                Some((first, last))
                    if first < last && last < Timestamp::now().as_second() - UNSETTLED =>
                {
                    mark = passed
                }
                _ => {}
            }
            passed = (passed.0 + 1, passed.1 + if runs > 0 { runs } else { others });
        }
        Ok(mark)
    }
}
