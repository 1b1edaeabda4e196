//! Finds names by any part of them. They lie in one text, so a search is a vectorised scan that
//! takes microseconds for 100,000 names.

use crate::base::names::{folded, search_key};
use memchr::memmem;

/// They are in no text, since UTF-8 never uses them.
const SEPARATOR: u8 = 0xff;
const KEY_END: u8 = 0xfe;

/// Numbered names, each as its [`entry`].
#[derive(Default)]
pub struct Names {
    text: Vec<u8>,
    starts: Vec<usize>,
}

impl Names {
    /// Replaces a name, or adds one. Nothing finds an empty name.
    pub fn set(&mut self, number: usize, name: &str) {
        if number >= self.starts.len() {
            self.starts.resize(number + 1, self.text.len());
        }
        let start = self.starts[number];
        let end = *self.starts.get(number + 1).unwrap_or(&self.text.len());
        let entry = entry(&search_key(name), name);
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

/// A name's key between separators of its own. A name that has accents follows its key.
fn entry(key: &str, name: &str) -> Vec<u8> {
    let accented = (!name.is_ascii()).then(|| folded(name)).filter(|name| name != key);
    let accented = accented.unwrap_or_default();
    [&[SEPARATOR], key.as_bytes(), &[KEY_END], accented.as_bytes(), &[SEPARATOR]].concat()
}

/// What is in the entry of a name that is the text, that is the text but for its accents, that
/// begins with it, and that holds it.
fn patterns(text: &str) -> Vec<Vec<u8>> {
    let key = search_key(text);
    let (whole, end) = (entry(&key, text), 1 + key.len());
    let patterns = [&whole[..], &whole[..=end], &whole[..end], &whole[1..end]];
    if key.is_empty() { Vec::new() } else { patterns.map(Vec::from).into() }
}

/// The numbers whose name in any of the columns holds the text, best first.
pub fn find(columns: &[&Names], text: &str, limit: usize) -> Vec<u32> {
    let (patterns, mut seen) = (patterns(text), foldhash::HashSet::default());
    let found =
        patterns.iter().flat_map(|pattern| columns.iter().flat_map(|names| names.holding(pattern)));
    found.filter(|&at| seen.insert(at)).take(limit).collect()
}

/// The number whose whole name is most like the text, unless another is as good.
pub fn only(names: &Names, text: &str) -> Option<u32> {
    patterns(text).iter().take(2).find_map(|pattern| {
        let mut found = names.holding(pattern);
        found.next().filter(|_| found.next().is_none())
    })
}
