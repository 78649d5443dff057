//! Names in cells: a spreadsheet takes none for a formula, and each reads back unchanged.

use std::borrow::Cow;

use crate::model::quoted;

const GUARD: char = '\'';
const JOINT: &str = "|";

/// A name as a cell. An apostrophe goes before the start of a formula, and outside any space at
/// either end, which a reader would take for a stray one.
pub fn guard(name: &str) -> Cow<'_, str> {
    let guard_if = |needed: bool| if needed { "'" } else { "" };
    match (guard_if(starts_unsafely(name)), guard_if(ends_unsafely(name))) {
        ("", "") => Cow::Borrowed(name),
        (before, after) => Cow::Owned(format!("{before}{name}{after}")),
    }
}

/// The name that [`guard`] made this cell of. Other apostrophes stay.
pub fn unguard(cell: &str) -> &str {
    let name = cell.strip_prefix(GUARD).filter(|rest| starts_unsafely(rest)).unwrap_or(cell);
    name.strip_suffix(GUARD).filter(|rest| ends_unsafely(rest)).unwrap_or(name)
}

/// A name that looks guarded already needs a guard too, or it would lose its apostrophe.
fn starts_unsafely(name: &str) -> bool {
    let is_unsafe =
        |letter: char| matches!(letter, '=' | '+' | '-' | '@') || letter.is_whitespace();
    name.trim_start_matches(GUARD).starts_with(is_unsafe)
}

fn ends_unsafely(name: &str) -> bool {
    name.trim_end_matches(GUARD).ends_with(char::is_whitespace)
}

/// A list of names as one cell, guarded: `a|b`, or a JSON array where that would not read back.
pub fn join_names<'n>(names: impl IntoIterator<Item = &'n str>) -> String {
    let names: Vec<&str> = names.into_iter().collect();
    let joined = guard(&names.join(JOINT)).into_owned();
    if split_names(&joined).is_ok_and(|read| read == names) {
        joined
    } else {
        serde_json::Value::from(names).to_string()
    }
}

/// The names that [`join_names`] made this cell of.
pub fn split_names(cell: &str) -> Result<Vec<String>, String> {
    if cell.starts_with("[\"") || cell.starts_with("[ \"") || cell == "[]" {
        return serde_json::from_str(cell).map_err(|_| {
            format!("{} is not a list of names; write `a|b` or `[\"a\", \"b\"]`", quoted(cell))
        });
    }
    let names = unguard(cell).split(JOINT).map(str::trim).filter(|name| !name.is_empty());
    Ok(names.map(String::from).collect())
}
