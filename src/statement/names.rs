//! Looks a name up in lists that are written with spaces between the names.

pub fn among(names: &str, name: &str) -> bool {
    names.split(' ').any(|it| it == name)
}

pub fn find<T: Copy>(table: &[(&str, T)], name: &str) -> Option<T> {
    table.iter().find(|row| among(row.0, name)).map(|row| row.1)
}
