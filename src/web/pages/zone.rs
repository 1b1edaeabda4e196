//! The time zone that a visitor chooses.

use std::collections::HashMap;

use jiff::tz::TimeZone;

use crate::base::dates;

/// The zone that the `zone` parameter names, if there is such a zone, and its name.
pub fn chosen(query: &HashMap<String, String>) -> Option<(TimeZone, String)> {
    let text = query.get("zone")?;
    // A `+` that is typed into an address arrives as a space.
    let names = [text.trim().to_owned(), text.trim_end().replace(' ', "+")];
    names.into_iter().find_map(|name| Some((dates::time_zone(&name).ok()?, name)))
}
