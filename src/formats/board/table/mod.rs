//! The first stage: a page, a sheet or a workbook becomes tables of cell texts.

mod colour;
pub mod grid;
pub mod html;
pub mod markup;
pub mod page;
pub mod sheet;
pub mod workbook;
