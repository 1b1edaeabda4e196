//! Looks further into a folder that has no contest of its own.

use std::collections::VecDeque;
use std::io::Read;

use crate::contest::limits;
use crate::formats::Tree;

/// The nearest of the folders below `root` whose names pass the test.
pub fn find(tree: &mut impl Tree, root: &str, test: fn(&[String]) -> bool) -> Option<String> {
    let mut queue = VecDeque::from([root.to_owned()]);
    for _ in 0..=limits::SEARCHED_FOLDERS {
        let path = queue.pop_front()?;
        let mut names = tree.list(&path).unwrap_or_default();
        if path != root && test(&names) {
            return Some(path);
        }
        names.retain(|name| name.ends_with('/') && !name.starts_with('.'));
        names.sort();
        names.dedup();
        queue.extend(names.iter().take(limits::SEARCHED_FOLDERS).map(|it| format!("{path}{it}")));
    }
    None
}

/// Whether a ZIP has a file of one of these names. It keeps them as text, so it is not unpacked.
pub fn zip_has(tree: &mut impl Tree, path: &str, names: &[&str]) -> bool {
    const SEARCHED_BYTES: u64 = 64 << 20;
    let mut bytes = Vec::new();
    path.ends_with(".zip")
        && (tree.open(path).and_then(|(file, _)| file.take(SEARCHED_BYTES).read_to_end(&mut bytes)))
            .is_ok()
        && names.iter().any(|it| memchr::memmem::find(&bytes, it.as_bytes()).is_some())
}
