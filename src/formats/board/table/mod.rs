//! The first stage: a page, a sheet or a workbook becomes tables of cell texts.

mod colour;
mod grid;
pub mod html;
pub mod markup;
mod page;
pub mod sheet;
mod tags;
pub mod workbook;

pub use grid::{Grid, Row};
pub use page::Page;
pub use workbook::Workbook;
