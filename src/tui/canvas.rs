//! Writes text along a row of the screen. All text passes through here, so none can steer the
//! terminal, reorder its neighbours or leave its column.

use anstyle::{Ansi256Color, Effects, Style};
use ratatui::buffer::{Buffer, CellWidth};
use ratatui::style::{Color, Modifier};
use ratatui::text::Span;

use crate::base::text;

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();

pub struct Canvas<'a> {
    pub buffer: &'a mut Buffer,
    pub is_coloured: bool,
}

impl Canvas<'_> {
    pub fn width(&self) -> usize {
        self.buffer.area.width.into()
    }

    pub fn height(&self) -> usize {
        self.buffer.area.height.into()
    }

    pub fn row(&mut self, y: usize) -> Pen<'_> {
        Pen { buffer: self.buffer, is_coloured: self.is_coloured, x: 0, y, last_cell: None }
    }
}

/// Moves right as it writes. What falls outside the screen is dropped.
pub struct Pen<'a> {
    buffer: &'a mut Buffer,
    is_coloured: bool,
    pub x: usize,
    y: usize,
    last_cell: Option<(u16, u16)>,
}

impl Pen<'_> {
    pub fn room(&self) -> usize {
        usize::from(self.buffer.area.width).saturating_sub(self.x)
    }

    pub fn write(&mut self, text: &str, style: Style) {
        for_each_symbol(&text::isolated(&cut(text, self.room())), |symbol, width| {
            self.put(symbol, width, style);
        });
    }

    pub fn skip(&mut self, columns: usize) {
        (0..columns).for_each(|_| self.put(" ", 1, PLAIN));
    }

    pub fn left_aligned(&mut self, text: &str, columns: usize, style: Style) {
        let end = self.x + columns;
        self.write(&cut(text, columns), style);
        self.skip(end.saturating_sub(self.x));
    }

    pub fn right_aligned(&mut self, text: &str, columns: usize, style: Style) {
        let text = cut(text, columns);
        self.skip(columns.saturating_sub(width(&text)));
        self.write(&text, style);
    }

    fn put(&mut self, symbol: &str, width: u16, style: Style) {
        if width == 0 {
            // A mark without width, such as an isolate, rides on the character before it.
            if let Some(cell) = self.last_cell.and_then(|place| self.buffer.cell_mut(place)) {
                cell.set_symbol(&format!("{}{symbol}", cell.symbol()));
            }
            return;
        }
        let fits = usize::from(width) <= self.room();
        self.last_cell = fits.then_some((self.x as u16, self.y as u16));
        self.x += usize::from(width);
        if let Some(cell) = self.last_cell.and_then(|place| self.buffer.cell_mut(place)) {
            cell.set_symbol(symbol).set_style(converted(style, self.is_coloured));
        }
    }
}

/// The columns that a [`Pen`] gives the text. Unlike `str::width`, it knows no ligatures.
pub fn width(text: &str) -> usize {
    drawn_width(&text::printable(text))
}

fn drawn_width(text: &str) -> usize {
    let mut total = 0;
    for_each_symbol(text, |_, width| total += usize::from(width));
    total
}

/// The text made printable, and no wider than `columns`.
fn cut(text: &str, columns: usize) -> String {
    let text = &*text::printable(text);
    if drawn_width(text) <= columns {
        return text.to_owned();
    }
    let (mut kept, mut used) = (String::new(), 0);
    for_each_symbol(text, |symbol, width| {
        used += usize::from(width);
        if used < columns {
            kept.push_str(symbol);
        }
    });
    kept + if columns > 0 { "…" } else { "" }
}

fn for_each_symbol(text: &str, mut visit: impl FnMut(&str, u16)) {
    let span = Span::raw(text);
    for grapheme in span.styled_graphemes(Modifier::empty()) {
        visit(grapheme.symbol, grapheme.symbol.cell_width());
    }
}

fn converted(style: Style, is_coloured: bool) -> ratatui::style::Style {
    let pairs = [
        (Effects::BOLD, Modifier::BOLD),
        (Effects::DIMMED, Modifier::DIM),
        (Effects::INVERT, Modifier::REVERSED),
        (Effects::UNDERLINE, Modifier::UNDERLINED),
    ];
    let modifiers = pairs.into_iter().filter(|pair| style.get_effects().contains(pair.0));
    let plain = ratatui::style::Style::from(modifiers.map(|pair| pair.1).collect::<Modifier>());
    match style.get_fg_color() {
        Some(anstyle::Color::Ansi(colour)) if is_coloured => {
            plain.fg(Color::Indexed(Ansi256Color::from_ansi(colour).0))
        }
        _ => plain,
    }
}
