//! Finds names by any part of them. They lie in one text, so a search is a vectorised scan that
//! takes microseconds for 100,000 names.

use crate::base::names::folded;
use memchr::memmem;

/// It is in no text, since UTF-8 never uses it.
const SEPARATOR: u8 = 0xff;

/// Numbered names, each in lower case between two separators of its own.
#[derive(Default)]
pub struct Names {
    text: Vec<u8>,
    starts: Vec<usize>,
}

impl Names {
    /// Replaces a name, or adds the next one. Nothing finds an empty name.
    pub fn set(&mut self, number: usize, name: &str) {
        if number == self.starts.len() {
            self.starts.push(self.text.len());
        }
        let start = self.starts[number];
        let end = *self.starts.get(number + 1).unwrap_or(&self.text.len());
        let entry = [&[SEPARATOR], folded(name).as_bytes(), &[SEPARATOR]].concat();
        if entry.len() != end - start {
            for later in &mut self.starts[number + 1..] {
                *later = *later + entry.len() - (end - start);
            }
        }
        self.text.splice(start..end, entry);
    }

    fn holding<'a>(&'a self, pattern: &'a [u8]) -> impl Iterator<Item = u32> {
        let number = |at| self.starts.partition_point(|&start| start <= at) as u32 - 1;
        memmem::find_iter(&self.text, pattern).map(number)
    }
}

/// The numbers whose name in any of the columns is the text, then begins with it, then holds it.
pub fn find(columns: &[&Names], text: &str, limit: usize) -> Vec<u32> {
    let text = folded(text);
    if text.is_empty() {
        return Vec::new();
    }
    let whole = [&[SEPARATOR], text.as_bytes(), &[SEPARATOR]].concat();
    let patterns = [&whole, &whole[..whole.len() - 1], text.as_bytes()].into_iter();
    let mut seen = foldhash::HashSet::default();
    let found =
        patterns.flat_map(|pattern| columns.iter().flat_map(|names| names.holding(pattern)));
    found.filter(|&at| seen.insert(at)).take(limit).collect()
}
