//! Invented contests and judges. The same size always gives the same bytes.

pub mod boards;
pub mod feeds;
pub mod field;
pub mod judge;
pub mod judge_logs;
pub mod logs;

use std::io;

use crate::bench::Out;

const SEED: u64 = 2026;

/// Writes a JSON array with an item to a line.
fn array<T>(
    out: &mut Out,
    items: impl IntoIterator<Item = T>,
    mut write: impl FnMut(&mut Out, T) -> io::Result<()>,
) -> io::Result<()> {
    use io::Write;
    out.write_all(b"[")?;
    for (index, item) in items.into_iter().enumerate() {
        out.write_all(if index == 0 { b"" } else { b",\n" })?;
        write(out, item)?;
    }
    out.write_all(b"]")
}
