//! Names as users type them in paths and expressions: in quotes, or with a slip.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

/// The one spelling of all that look alike: a Mac may save `é` as two characters.
pub(crate) fn composed(name: &str) -> Cow<'_, str> {
    if name.is_ascii() { name.into() } else { name.nfc().collect() }
}

/// The name in quotes that a text begins with, and what follows it. `None` if it has no quote.
///
/// A backslash keeps the closing quote, or another backslash, in the name.
pub(super) fn leading_quoted(text: &str) -> Result<Option<(String, &str)>, String> {
    let mut letters = text.chars();
    let closing = match letters.next() {
        Some(quote @ ('"' | '\'')) => quote,
        Some('“') => '”',
        Some('‘') => '’',
        _ => return Ok(None),
    };
    let mut name = String::new();
    while let Some(letter) = letters.next() {
        match letter {
            '\\' if letters.as_str().starts_with([closing, '\\']) => name.extend(letters.next()),
            _ if letter == closing => return Ok(Some((name, letters.as_str()))),
            _ => name.push(letter),
        }
    }
    Err(format!("a quote is never closed; put `{closing}` after the name"))
}

/// The one of `known` that `word` is most likely a slip for.
pub(crate) fn nearest<'k>(word: &str, known: impl IntoIterator<Item = &'k str>) -> Option<&'k str> {
    const LONGEST: usize = 100;
    let word = Some(word).filter(|word| word.len() <= LONGEST)?.to_lowercase();
    let allowed = (word.chars().count() / 3).max(1);
    let distance = |other: &str| {
        let other = other.to_lowercase();
        let edits = strsim::osa_distance(&word, &other);
        let is_part = word.len() > 2 && other.contains(&word);
        (edits <= allowed || is_part).then_some(edits)
    };
    let short = known.into_iter().filter(|other| other.len() <= 2 * LONGEST);
    short.filter_map(|other| Some((distance(other)?, other))).min().map(|(_, near)| near)
}
