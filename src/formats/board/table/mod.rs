//! The first stage: a page, a sheet or a workbook becomes tables of cell texts.

mod colour;
mod drawn;
mod grid;
pub mod html;
pub mod markup;
mod order;
mod outline;
mod page;
pub mod sheet;
mod tags;
mod tooltip;
pub mod workbook;

pub use drawn::Drawing;
pub use grid::{Grid, Row};
pub use page::Page;
pub use workbook::Workbook;
