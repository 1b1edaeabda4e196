//! Finds the grids that a page draws with elements other than tables.
//!
//! A *strip* is an element whose children may be a team's problems, and a board has many strips that
//! are alike. A strip's row is the largest element that holds no other strip. The row's cells are the
//! strip's children, and whatever stands beside the strip or beside one of its ancestors.
//!
//! Only the search can tell which strips are a board's, so each of the largest sets gives a layout.

use std::cmp::Reverse;

use foldhash::HashMap;

use super::grid::Grid;
use super::markup::{self, BREAK, CLOSE, TOOLTIP};
use super::order::{in_ranked_order, without_pinned_rows};
use super::outline::{Id, Outline};
use super::tooltip;
use crate::base::InputError;
use crate::contest::Problem;

const MOST_LAYOUTS: usize = 12;
/// A name, a penalty and two problems.
const FEWEST_COLUMNS: usize = 4;
/// The cells beside a strip.
const MOST_SIDE_CELLS: usize = 32;
/// How many elements above the rows are tried as their header.
const MOST_HEADERS: usize = 20;

#[derive(Clone)]
struct Row {
    element: Id,
    strip: Id,
    /// The cells before the strip and those after it, each from the strip outwards.
    sides: [Vec<Id>; 2],
}

impl Row {
    fn side_widths(&self) -> [usize; 2] {
        self.sides.each_ref().map(Vec::len)
    }
}

/// A way to cut part of a page into rows and columns.
pub struct Layout {
    rows: Vec<Row>,
    /// The row that the others are lined up with.
    usual: Row,
    columns: usize,
}

pub struct Drawing {
    outline: Outline,
    has_labels: fn(&Grid) -> bool,
}

impl Drawing {
    /// `has_labels` tells whether a grid's header labels its problems.
    pub fn parse(html: &str, has_labels: fn(&Grid) -> bool) -> Result<Self, InputError> {
        Ok(Self { outline: Outline::parse(html)?, has_labels })
    }

    /// The likeliest come first: those with the most rows that line up, then with uniform strips.
    pub fn layouts(&self) -> Vec<Layout> {
        let mut layouts =
            Vec::from_iter(self.sets_of_strips().iter().filter_map(|strips| self.layout(strips)));
        layouts.sort_by_cached_key(|Layout { rows, usual, columns }| {
            let lined_up = rows.iter().filter(|row| row.side_widths() == usual.side_widths());
            Reverse((lined_up.count(), self.is_uniform(usual), *columns))
        });
        layouts
    }

    /// Also tells whether the file ends inside the last row.
    pub fn grid(&self, layout: Layout) -> Result<(Grid, bool), InputError> {
        let Layout { mut rows, usual, columns } = layout;
        self.add_odd_rows(&mut rows, &usual);
        let cut_short = self.outline.elements[rows[rows.len() - 1].element].is_cut_short;
        let own_header = self.as_header(&rows[0], &usual);
        let rows = &rows[usize::from(own_header.is_some())..];
        let header = own_header.or_else(|| self.header_above(&rows[0], &usual, columns));
        let mut grid = header.or_else(|| self.implied_header(&usual)).unwrap_or_default();

        let mut body = Grid::default();
        for row in rows {
            self.write(row, &usual, false, &mut body);
            body.check_size(body.cell_count())?;
        }
        let lists: Vec<_> = rows.iter().map(|row| self.outline.parent(row.element)).collect();
        for row in in_ranked_order(without_pinned_rows(&body, &lists)) {
            grid.begin_row(grid.row_count() as u32 + 1);
            row.cells().for_each(|cell| _ = grid.push(|text| text.push_str(cell)));
        }
        Ok((grid, cut_short))
    }

    /// Strips are alike if they have as many children, and either the same kind or the same depth:
    /// some boards style rows by turns, and some wrap a few of them.
    fn sets_of_strips(&self) -> Vec<Vec<Id>> {
        let mut sets: HashMap<_, Vec<Id>> = HashMap::default();
        let elements = self.outline.elements.iter().enumerate();
        for (id, it) in elements.filter(|&(id, _)| self.outline.has_parts(id)) {
            for likeness in [(it.kind, None), (it.name, Some(it.depth))] {
                let set = sets.entry((it.children, likeness)).or_default();
                // The list of rows may look like a strip by chance.
                set.pop_if(|last| self.outline.within(*last).contains(&id));
                set.push(id);
            }
        }
        let mut sets: Vec<_> = sets.into_values().filter(|set| set.len() > 1).collect();
        let size = |set: &[Id]| Reverse(set.len() * self.width(set[0]));
        sets.sort_unstable_by(|a, b| (size(a), a).cmp(&(size(b), b)));
        sets.dedup();
        sets.truncate(MOST_LAYOUTS);
        sets
    }

    fn width(&self, strip: Id) -> usize {
        self.outline.elements[strip].children as usize
    }

    fn kind(&self, id: Id) -> u32 {
        self.outline.elements[id].kind
    }

    /// Whether a row's strip has children of one kind only.
    fn is_uniform(&self, row: &Row) -> bool {
        self.outline.children(row.strip).all(|id| self.kind(id) == self.kind(row.strip + 1))
    }

    fn layout(&self, strips: &[Id]) -> Option<Layout> {
        let rows = self.rows(strips);
        let mut by_sides = Vec::from_iter(&rows);
        let usual =
            (*by_sides.select_nth_unstable_by_key(rows.len() / 2, |row| row.side_widths()).1)
                .clone();
        let beside: usize = usual.side_widths().iter().sum();
        let columns = self.width(usual.strip) + beside;
        (columns >= FEWEST_COLUMNS && beside <= MOST_SIDE_CELLS).then_some(Layout {
            rows,
            usual,
            columns,
        })
    }

    fn rows(&self, strips: &[Id]) -> Vec<Row> {
        let row = |(index, &strip): (usize, &Id)| {
            let neighbours = [index.wrapping_sub(1), index + 1].map(|at| strips.get(at));
            self.row(strip, |ancestor| {
                neighbours.iter().flatten().any(|it| self.outline.within(ancestor).contains(it))
            })
        };
        strips.iter().enumerate().map(row).collect()
    }

    /// Climbs from a strip until the next ancestor `is_too_large`, as the whole page must be.
    fn row(&self, strip: Id, is_too_large: impl Fn(Id) -> bool) -> Row {
        let mut row = Row { element: strip, strip, sides: Default::default() };
        while let parent = self.outline.parent(row.element)
            && !is_too_large(parent)
        {
            let [before, after] = &mut row.sides;
            let nearer = before.len();
            for child in self.outline.children(parent).filter(|&child| child != row.element) {
                if child < row.element { before.push(child) } else { after.push(child) }
            }
            before[nearer..].reverse();
            row.element = parent;
        }
        row
    }

    /// A row with a cell too many or too few has no strip like the others, but must not go unseen.
    fn add_odd_rows(&self, rows: &mut Vec<Row>, usual: &Row) {
        let outline = &self.outline;
        let name = |id: Id| outline.elements[id].name;
        let depth = |id: Id| outline.elements[id].depth;
        let strip_in = |element: Id| {
            let is_placed_alike =
                |&id: &Id| depth(id) - depth(element) == depth(usual.strip) - depth(usual.element);
            let widest = outline.within(element).filter(is_placed_alike);
            widest.max_by_key(|&id| (self.kind(id) == self.kind(usual.strip), self.width(id)))
        };
        let is_new = |id: &Id| {
            let next = rows.partition_point(|row| row.element < *id);
            rows.get(next).is_none_or(|row| !outline.within(*id).contains(&row.element))
        };
        let siblings = outline.children(outline.parent(usual.element));
        let odd = siblings.filter(|&id| name(id) == name(usual.element)).filter(is_new);
        let odd: Vec<_> = odd
            .filter_map(|id| Some(self.row(strip_in(id)?, |ancestor| ancestor < id)))
            .filter(|row| {
                row.element > rows[0].element || self.kind(row.element) == self.kind(usual.element)
            })
            .collect();
        rows.extend(odd);
        rows.sort_by_key(|row| row.element);
    }

    fn as_header(&self, row: &Row, usual: &Row) -> Option<Grid> {
        let mut grid = Grid::default();
        self.write(row, usual, true, &mut grid);
        Some(grid).filter(self.has_labels)
    }

    /// A header that is drawn unlike the rows has a child for each problem, or for each column.
    fn header_above(&self, first: &Row, usual: &Row, columns: usize) -> Option<Grid> {
        let holds_rows = |id: Id| self.outline.within(id).contains(&first.element);
        let widths = [self.width(usual.strip), columns];
        let above = (0..first.element).rev();
        let above = above.filter(|&id| widths.contains(&self.width(id)) && !holds_rows(id));
        above.take(MOST_HEADERS).find_map(|id| {
            let flat = self.row(id, |_| true);
            match self.width(id) == columns {
                true => self.as_header(&flat, &flat),
                false => self.as_header(&self.row(id, holds_rows), usual),
            }
        })
    }

    /// Children of one kind, in an element of their own, are the problems: even one that nobody tried.
    fn implied_header(&self, usual: &Row) -> Option<Grid> {
        let problems = || self.outline.children(usual.strip);
        if !self.is_uniform(usual) || usual.sides.iter().all(Vec::is_empty) {
            return None;
        }
        let header = |labels: Vec<String>| {
            let mut grid = Grid::default();
            grid.begin_row(1);
            let [before, after] =
                usual.sides.each_ref().map(|side| vec![String::new(); side.len()]);
            [before, labels, after].concat().iter().for_each(|cell| grid.push_plain(cell));
            grid
        };
        let styled = problems().map(|id| self.outline.label(id).map(String::from));
        let styled = styled.collect::<Option<_>>().map(header).filter(self.has_labels);
        styled
            .or_else(|| Some(header((0..problems().count()).map(Problem::default_label).collect())))
    }

    /// Adds a row, with its strip in the same columns as the usual row's.
    fn write(&self, row: &Row, usual: &Row, is_header: bool, grid: &mut Grid) {
        let [before, after] = [0, 1].map(|side| {
            let (mut own, usual) = (row.sides[side].clone(), &usual.sides[side]);
            if own.len() > usual.len() {
                // A medal or the like, which only some rows have.
                own.retain(|&id| usual.iter().any(|&it| self.kind(it) == self.kind(id)));
            }
            (0..usual.len()).map(move |at| own.get(at).copied())
        });
        grid.begin_row(grid.row_count() as u32 + 1);
        let strip = self.outline.children(row.strip).map(Some);
        let mut raw = Vec::new();
        for cell in before.rev().chain(strip).chain(after) {
            raw.clear();
            let tooltip = cell.map_or(&[][..], |id| self.outline.write(id, &mut raw));
            let (raw, tooltip) = (String::from_utf8_lossy(&raw), String::from_utf8_lossy(tooltip));
            grid.push(|text| {
                markup::collapse_into(text, &raw);
                match tooltip::time(&tooltip).filter(|_| shows_only_tries(&raw)) {
                    Some(time) => text.extend([BREAK].into_iter().chain(time.chars())),
                    // A header gives a problem's title as a tooltip.
                    None if is_header && !tooltip.is_empty() => {
                        text.extend([TOOLTIP].into_iter().chain(tooltip.chars()).chain([CLOSE]));
                    }
                    None => {}
                }
            });
        }
    }
}

/// Whether a cell is empty, or like `+`, `+2` or `-2`.
fn shows_only_tries(cell: &str) -> bool {
    let shown = markup::plain(cell);
    shown.is_empty()
        || shown.strip_prefix(['+', '-']).is_some_and(|it| it.bytes().all(|b| b.is_ascii_digit()))
}
