//! A user's text inside a message or a path.

/// A user's text in backticks, cut short and with control characters spelt out.
pub fn quoted(text: &str) -> String {
    const LONGEST: usize = 80;
    // As in Markdown, a text with a backtick of its own gets two.
    let (opening, closing) = if text.contains('`') { ("`` ", " ``") } else { ("`", "`") };
    let mut shown = String::from(opening);
    for (position, letter) in text.chars().take(LONGEST + 1).enumerate() {
        match letter {
            _ if position == LONGEST => shown.push('…'),
            _ if letter.is_control() => shown.extend(letter.escape_default()),
            _ => shown.push(letter),
        }
    }
    shown + closing
}

/// A name as one step of a path, in quotes if it needs them.
pub fn path_step(name: &str) -> String {
    let is_plain = |letter: char| letter.is_alphanumeric() || "-_".contains(letter);
    match !name.is_empty() && name.chars().all(is_plain) {
        true => name.into(),
        false => format!("\"{}\"", name.replace('\\', "\\\\").replace('"', "\\\"")),
    }
}
