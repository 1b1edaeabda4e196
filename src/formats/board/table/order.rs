//! Puts drawn rows in the order of their ranking, which need not be that of the markup.

use foldhash::HashSet;

use super::grid::{Grid, Row};

/// Drops the rows that repeat one of the longest list. `lists` tells the list that each row is in.
pub fn without_pinned_rows<'a>(grid: &'a Grid, lists: &[usize]) -> Vec<Row<'a>> {
    let main = lists.chunk_by(|a, b| a == b).max_by_key(|run| run.len()).map(|run| &run[0]);
    let rows = || grid.rows().zip(lists).map(|(row, list)| (row, Some(list) == main));
    let cells = |row: Row<'a>| Vec::from_iter(row.cells());
    let listed: HashSet<_> = rows().filter(|it| it.1).map(|(row, _)| cells(row)).collect();
    let kept = rows().filter(|&(row, is_listed)| is_listed || !listed.contains(&cells(row)));
    kept.map(|(row, _)| row).collect()
}

/// Sorts by the first column that ranks the rows, unless some such column is in order already.
/// A row without a rank, such as a header or a footer, stays where it is.
pub fn in_ranked_order(mut rows: Vec<Row<'_>>) -> Vec<Row<'_>> {
    let width = rows.last().map_or(0, |row| row.width());
    let orders: Vec<_> = (0..width).filter_map(|column| order_by_rank(&rows, column)).collect();
    if let Some(order) = orders.first().filter(|_| !orders.iter().any(|it| it.is_sorted())) {
        let (unsorted, mut places) = (rows.clone(), order.clone());
        places.sort_unstable();
        places.into_iter().zip(order).for_each(|(place, &index)| rows[place] = unsorted[index]);
    }
    rows
}

/// The indices of the ranked rows, if the column's numbers sort to the likes of 1, 2, 2, 4.
fn order_by_rank(rows: &[Row<'_>], column: usize) -> Option<Vec<usize>> {
    let is_decoration = |c: char| c.is_control() || matches!(c, '.' | '#');
    let rank = |row: &Row<'_>| row.cell(column).trim_matches(is_decoration).parse().ok();
    let ranks = rows.iter().enumerate().filter_map(|(index, row)| Some((rank(row)?, index)));
    let mut ranks: Vec<(usize, usize)> = ranks.collect();
    ranks.sort_unstable();
    let is_earned = |at: usize| ranks[at].0 == at + 1 || at > 0 && ranks[at].0 == ranks[at - 1].0;
    (ranks.len() * 2 > rows.len() && ranks.last()?.0 > 1 && (0..ranks.len()).all(is_earned))
        .then(|| ranks.iter().map(|&(_, index)| index).collect())
}
