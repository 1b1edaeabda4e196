//! Puts frames on the terminal, by erasing and writing each row that changed.
//!
//! Terminals disagree on the width of emoji, flags and Indic script. Changing single cells, as
//! ratatui's `Terminal` does, leaves scraps of such names behind when rows move. Here each word is
//! also placed anew, so a misjudged name shifts no column.

use ratatui::backend::{Backend, ClearType};
use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::{Position, Rect};

#[derive(Default)]
pub struct Painter {
    shown: Option<Buffer>,
}

impl Painter {
    /// The next frame is written whole.
    pub fn forget(&mut self) {
        self.shown = None;
    }

    /// `draw` fills a blank frame, and returns where the cursor shows, if it does.
    pub fn paint<B: Backend>(
        &mut self,
        backend: &mut B,
        draw: impl FnOnce(&mut Buffer) -> Option<Position>,
    ) -> Result<(), B::Error> {
        let size = backend.size()?;
        let mut frame = Buffer::empty(Rect::new(0, 0, size.width, size.height));
        let cursor = draw(&mut frame);
        let shown = self.shown.take().filter(|shown| shown.area == frame.area);

        backend.hide_cursor()?;
        let width = usize::from(size.width);
        for (y, row) in (0..size.height).zip(frame.content.chunks(width.max(1))) {
            if shown
                .as_ref()
                .is_none_or(|shown| !shown.content[usize::from(y) * width..].starts_with(row))
            {
                backend.set_cursor_position((0, y))?;
                backend.clear_region(ClearType::CurrentLine)?;
                let cells = (0..size.width).zip(row).filter(|(_, cell)| **cell != Cell::EMPTY);
                backend.draw(cells.map(|(x, cell)| (x, y, cell)))?;
            }
        }
        if let Some(position) = cursor {
            backend.set_cursor_position(position)?;
            backend.show_cursor()?;
        }
        self.shown = Some(frame);
        backend.flush()
    }
}
