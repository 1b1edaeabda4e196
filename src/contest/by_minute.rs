//! Sorts by time. A contest has few minutes, so dealing items out to those saves most comparisons.

use super::ContestTime;
use crate::base::deal::deal;

/// The last of them also takes all later ones.
const MINUTES: i64 = 1024;

/// As `sort_by_key`, for a key of milliseconds and whether an item goes after its equals.
pub fn sort<T: Copy>(items: &mut Vec<T>, key: impl Fn(&T) -> (i64, bool)) {
    const MINUTE: i64 = ContestTime::MINUTE.millis();
    if items.is_sorted_by_key(&key) {
        return;
    }
    // A board's times are whole minutes, so two lists for each leave nothing to sort.
    let list_of = |item: &&T| {
        let minute = (key(item).0 / MINUTE).clamp(0, MINUTES - 1);
        2 * minute as usize + usize::from(key(item) > (minute * MINUTE, false))
    };
    let minutes = deal(2 * MINUTES as usize, items.iter(), list_of, |&item| item);
    items.clear();
    for mut minute in minutes {
        minute.sort_by_key(&key);
        items.append(&mut minute);
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(200))]

        #[test]
        fn it_is_a_stable_sort(
            times in vec(prop_oneof![(-3..9i64).prop_map(|it| it * 30_000), any::<i64>()], 0..60),
        ) {
            let mut items = Vec::from_iter(times.into_iter().zip(0..));
            let (mut expected, key) = (items.clone(), |&(time, at): &(i64, u8)| (time, at % 2 == 1));
            expected.sort_by_key(key);
            super::sort(&mut items, key);
            prop_assert_eq!(items, expected);
        }
    }
}
