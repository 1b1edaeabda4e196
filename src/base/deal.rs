//! Deals items out to numbered lists, which is a sort with no comparison.

/// The lists keep the items' order, and have no room to spare.
#[inline]
pub fn deal<I, T>(
    lists: usize,
    items: impl Iterator<Item = I> + Clone,
    list_of: impl Fn(&I) -> usize,
    keep: impl Fn(I) -> T,
) -> Vec<Vec<T>> {
    let mut counts = vec![0; lists];
    items.clone().for_each(|item| counts[list_of(&item)] += 1);
    let mut lists = Vec::from_iter(counts.into_iter().map(Vec::with_capacity));
    items.for_each(|item| lists[list_of(&item)].push(keep(item)));
    lists
}
