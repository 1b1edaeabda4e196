//! What a tooltip says that its cell leaves out.

/// The time in "Solved at 88 min." or "Accepted at 1:28:05".
pub fn time(tooltip: &str) -> Option<&str> {
    let rest = &tooltip[tooltip.find(|c: char| c.is_ascii_digit())?..];
    let end = rest.find(|c: char| !c.is_ascii_digit() && c != ':').unwrap_or(rest.len());
    let (number, unit) = rest.split_at(end);
    match unit.trim_start().strip_prefix("min") {
        Some(after) => Some(&rest[..rest.len() - after.len()]),
        None => Some(number).filter(|it| it.trim_end_matches(':').contains(':')),
    }
}

/// The 1050 of "Penalty: 1050; Adjustment: -15", if the text abbreviates it as `1k` or `1k *` does.
pub fn in_full<'a>(text: &[u8], tooltip: &'a [u8]) -> Option<&'a [u8]> {
    tooltip.first()?;
    let unstarred = text.trim_ascii_end().strip_suffix(b"*").unwrap_or(text);
    let value = |digits: &[u8]| str::from_utf8(digits).ok()?.parse::<f64>().ok();
    let rough = value(unstarred.trim_ascii().strip_suffix(b"k")?)? * 1000.0;
    let first = tooltip.split(|byte| !byte.is_ascii_digit()).find(|it| !it.is_empty())?;
    let exact = value(first).filter(|&exact| exact >= 1000.0)?;
    (-500.0..1000.0).contains(&(exact - rough)).then_some(first)
}
