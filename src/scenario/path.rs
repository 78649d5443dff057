//! The syntax of an override: `instances."a.example.org".capacity=8`.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use super::limits;
use super::problem::{Problem, Span};
use super::spelling::leading_quoted;
use super::tree::{Node, Word};
use super::yaml;
use crate::model::quoted;

/// A change to a scenario: `PATH=VALUE`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Override {
    path: String,
    value: String,
}

impl Override {
    /// Its syntax is checked when it is applied.
    pub fn new(path: &str, value: impl fmt::Display) -> Self {
        Self { path: path.trim().into(), value: value.to_string().trim().into() }
    }

    /// Reads several with commas between them: `A=1,B=[x,y]`.
    pub fn list(text: &str) -> Result<Vec<Self>, String> {
        split_commas(text).into_iter().map(str::parse).collect()
    }

    /// What it changes.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// The new value, as written.
    pub fn value(&self) -> &str {
        &self.value
    }

    /// The value, where input number `input` is this override's text.
    pub(super) fn node(&self, input: usize) -> Result<Node, Problem> {
        let start = self.path.len() + "=".len();
        // Anything else is a plain text, whatever YAML would make of its `: ` or ` #`.
        if self.value.starts_with(['[', '{', '"', '\'']) || ["null", "~"].contains(&self.value()) {
            return yaml::parse(input, &self.to_string(), start, &mut 0);
        }
        Ok(Word::new(&self.value, Span::new(input, start..start + self.value.len())).into())
    }
}

impl FromStr for Override {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let equals = outside(text, b'=').next().ok_or_else(|| {
            format!("{} is not PATH=VALUE; write it like `instances.exec.count=8`", quoted(text))
        })?;
        let parsed = Self::new(&text[..equals], &text[equals + 1..]);
        if parsed.value.is_empty() {
            return Err(format!("{} has no value; give one, or `null` for none", quoted(text)));
        }
        Ok(parsed)
    }
}

impl fmt::Display for Override {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}={}", self.path, self.value)
    }
}

/// The parts between commas, trimmed. A comma inside quotes or brackets separates nothing.
pub fn split_commas(text: &str) -> Vec<&str> {
    parts(text, 0..text.len(), b',').map(|part| text[part].trim()).collect()
}

/// Where `mark` stands outside all quotes and brackets.
fn outside(text: &str, mark: u8) -> impl Iterator<Item = usize> {
    let (mut depth, mut quote, mut is_escaped, mut last) = (0_usize, None, false, b',');
    text.bytes().enumerate().filter_map(move |(at, byte)| {
        let is_found = byte == mark && depth == 0 && quote.is_none();
        match (quote, byte) {
            _ if is_escaped => is_escaped = false,
            (Some(_), b'\\') => is_escaped = true,
            (Some(open), _) if open == byte => quote = None,
            (Some(_), _) => {}
            // Within a word, a quote is an apostrophe.
            (None, b'"' | b'\'') if b".=,:[{'".contains(&last) => quote = Some(byte),
            (None, b'[' | b'{') => depth += 1,
            (None, b']' | b'}') => depth = depth.saturating_sub(1),
            (None, _) => {}
        }
        last = if byte == b' ' { last } else { byte };
        is_found.then_some(at)
    })
}

fn parts(text: &str, within: Range<usize>, mark: u8) -> impl Iterator<Item = Range<usize>> {
    let (origin, mut start) = (within.start, within.start);
    let marks = outside(&text[within.clone()], mark).map(move |at| origin + at);
    marks.chain([within.end]).map(move |end| std::mem::replace(&mut start, end + 1)..end)
}

/// One step down a scenario.
pub(super) enum Step {
    /// A key, or an entry's name or index.
    Named(Word),
    Every(Span),
    /// The entries whose keys have all these values.
    Selector(Vec<(Word, Word)>, Span),
}

impl Step {
    pub fn span(&self) -> Span {
        match self {
            Self::Named(Word { span, .. }) | Self::Every(span) | Self::Selector(_, span) => *span,
        }
    }
}

/// The steps of a path, with which input number `input` begins.
pub(super) fn steps(input: usize, path: &str) -> Result<Vec<Step>, Problem> {
    let malformed = |bytes| {
        let problem = Span::new(input, bytes).problem("this is not a step of a path");
        problem.remedy("write a key, a name, a \"quoted name\", `*`, an index or `[key=value]`")
    };
    let word = |bytes: Range<usize>| {
        let (text, span) = (path[bytes.clone()].trim(), Span::new(input, bytes.clone()));
        match leading_quoted(text) {
            Ok(Some((name, ""))) => Ok(Word::new(&name, span)),
            Ok(None) if !text.is_empty() => Ok(Word::new(text, span)),
            _ => Err(malformed(bytes)),
        }
    };
    let named = |bytes: Range<usize>| match path[bytes.clone()].trim() {
        "*" => Ok(Step::Every(Span::new(input, bytes))),
        _ => word(bytes).map(Step::Named),
    };
    let condition = |bytes: Range<usize>| {
        let key = parts(path, bytes.clone(), b'=').next().filter(|key| key.end < bytes.end);
        let key = key.ok_or_else(|| malformed(bytes.clone()))?;
        Ok((word(key.clone())?, word(key.end + 1..bytes.end)?))
    };

    let mut steps = vec![];
    for part in parts(path, 0..path.len(), b'.') {
        let mut pieces = parts(path, part.clone(), b'[');
        if let Some(head) = pieces.next().filter(|head| !head.is_empty() || part.is_empty()) {
            steps.push(named(head)?);
        }
        for piece in pieces {
            let inner = path[piece.clone()].trim_end().strip_suffix(']');
            let inner = inner.ok_or_else(|| malformed(piece.start - 1..piece.end))?;
            let bytes = piece.start..piece.start + inner.len();
            steps.push(if outside(inner, b'=').next().is_some() {
                let conditions = parts(path, bytes.clone(), b',').map(condition);
                Step::Selector(conditions.collect::<Result<_, _>>()?, Span::new(input, bytes))
            } else {
                named(bytes)?
            });
        }
        if steps.len() > limits::NESTING {
            return Err(Span::new(input, part).too_many("steps", limits::NESTING));
        }
    }
    Ok(steps)
}
