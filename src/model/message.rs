//! A user's text inside a message.

/// A user's text in backticks, cut short and with control characters spelt out.
pub fn quoted(text: &str) -> String {
    const LONGEST: usize = 80;
    let mut shown = String::from("`");
    for (position, letter) in text.chars().take(LONGEST + 1).enumerate() {
        match letter {
            _ if position == LONGEST => shown.push('…'),
            _ if letter.is_control() => shown.extend(letter.escape_default()),
            _ => shown.push(letter),
        }
    }
    shown + "`"
}
