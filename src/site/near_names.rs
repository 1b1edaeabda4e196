//! The users that a mistyped name may have meant. It reads every name.

use super::{Site, UserRef, search};
use crate::base::names::search_key;

impl Site {
    /// The user with this name, else the only one who has it but for letter case and accents.
    pub fn user_meant_by(&self, text: &str) -> Option<UserRef<'_>> {
        let alike = || self.user_by_uid(search::only(&self.user_search, text)? + 1);
        self.user_by_name(text).or_else(alike)
    }

    /// Names that a search for the text finds, then names that are a typo or two away from it.
    pub fn users_named_like(&self, text: &str, limit: usize) -> Vec<UserRef<'_>> {
        let letters = |name: &str| Vec::from_iter(search_key(name).chars());
        let typed = letters(text);
        let mut found = self.search_users(text, limit);
        let mut typos: Vec<_> = (self.users())
            .filter(|user| found.iter().all(|it| it.id() != user.id()))
            .filter_map(|user| Some((typo(&typed, &letters(user.name()))?, user)))
            .collect();
        typos.sort_by_key(|&(size, _)| size);
        found.extend(typos.into_iter().map(|(_, user)| user));
        found.truncate(limit);
        found
    }
}

/// The length of the one stretch in which two names differ, if it is at most two letters and no
/// longer than what they share.
fn typo(a: &[char], b: &[char]) -> Option<usize> {
    let start = a.iter().zip(b).take_while(|(a, b)| a == b).count();
    let ends = a[start..].iter().rev().zip(b[start..].iter().rev());
    let shared = start + ends.take_while(|(a, b)| a == b).count();
    let differing = a.len().max(b.len()) - shared;
    (differing <= shared.min(2)).then_some(differing)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_letter_added_dropped_changed_or_swapped_is_a_typo() {
        let between =
            |a: &str, b: &str| typo(&Vec::from_iter(a.chars()), &Vec::from_iter(b.chars()));
        for typed in ["martta", "mrta", "narta", "marte"] {
            assert_eq!(between(typed, "marta"), Some(1), "{typed}");
        }
        assert_eq!(between("matra", "marta"), Some(2));
        assert_eq!(between("mxyza", "marta"), None);
        assert_eq!(between("bo", "cy"), None);
    }
}
