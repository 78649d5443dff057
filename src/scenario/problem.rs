//! What is wrong with a scenario, where, and how to mend it.

use std::fmt::{self, Write};
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::limits;
use super::spelling::nearest;

/// Errors reported at once, and warnings.
const MOST_PROBLEMS: usize = 20;
/// Errors of one cause: a table can repeat a slip in every row.
const MOST_ALIKE: usize = 3;
/// Bytes of a line that are kept on each side of a problem: minified JSON is all one line.
const CONTEXT_BYTES: usize = 2000;

/// A text that went into a scenario: a file or an override.
#[derive(Debug)]
pub(super) struct Input {
    pub name: String,
    pub path: Option<PathBuf>,
    pub text: String,
}

impl Input {
    /// Old Mac files end their lines with a carriage return alone.
    pub fn line_end(&self) -> u8 {
        if self.text.contains('\n') { b'\n' } else { b'\r' }
    }
}

/// A stretch of bytes in one of a scenario's inputs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Span {
    pub input: u32,
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// The limits on size keep every offset within 32 bits.
    pub fn new(input: usize, bytes: Range<usize>) -> Self {
        Self { input: input as u32, start: bytes.start as u32, end: bytes.end as u32 }
    }

    pub fn problem(self, cause: impl Into<String>) -> Problem {
        Problem { span: self, cause: cause.into(), remedy: None }
    }

    pub fn too_many(self, what: &str, limit: usize) -> Problem {
        self.problem(format!("there are more than {limit} {what}, which is the limit"))
    }
}

#[derive(Clone, Debug)]
pub(super) struct Problem {
    span: Span,
    cause: String,
    remedy: Option<String>,
}

impl Problem {
    pub fn remedy(self, remedy: impl Into<String>) -> Self {
        Self { remedy: Some(remedy.into()), ..self }
    }

    /// Advises the one of `known` that `word` is nearest to, or else lists them.
    pub fn suggest<'k>(self, word: &str, known: impl IntoIterator<Item = &'k str>) -> Self {
        const MOST_LISTED: usize = 30;
        let known: Vec<_> = known.into_iter().collect();
        if let Some(near) = nearest(word, known.iter().copied()) {
            return self.remedy(format!("did you mean `{near}`?"));
        }
        let listed: Vec<_> = known.iter().take(MOST_LISTED).map(|it| format!("`{it}`")).collect();
        match known.len().saturating_sub(MOST_LISTED) {
            _ if known.is_empty() => self.remedy("the scenario has none; add one"),
            0 => self.remedy(format!("use one of {}", listed.join(", "))),
            more => self.remedy(format!("use one of {}, or {more} more", listed.join(", "))),
        }
    }

    /// Its input, the number of its line, and the text before and from it.
    fn locate<'i>(&self, inputs: &'i [Arc<Input>]) -> Option<(&'i Input, usize, &'i str, &'i str)> {
        let input = inputs.get(self.span.input as usize)?;
        let text = &input.text;
        let (before, after) = text.split_at(text.floor_char_boundary(self.span.start as usize));
        let line_end = input.line_end();
        Some((input, before.bytes().filter(|&byte| byte == line_end).count() + 1, before, after))
    }

    fn render(&self, inputs: &[Arc<Input>]) -> String {
        let mut group = Group::with_title(Level::ERROR.primary_title(printable(&self.cause)));
        if let Some((input, line, before, after)) = self.locate(inputs) {
            let line_so_far = before.rsplit(['\n', '\r']).next().unwrap_or(before);
            let cut = line_so_far.len().saturating_sub(CONTEXT_BYTES);
            let head = &line_so_far[line_so_far.ceil_char_boundary(cut)..];
            let tail = &after[..after.floor_char_boundary(CONTEXT_BYTES)];
            let tail = tail.split(['\n', '\r']).next().unwrap_or(tail);
            let length =
                tail.floor_char_boundary(self.span.end.saturating_sub(self.span.start) as usize);
            let [head, marked, rest] = [head, &tail[..length], &tail[length..]].map(printable);
            let mark = AnnotationKind::Primary.span(head.len()..head.len() + marked.len());
            let snippet = Snippet::source(format!("{head}{marked}{rest}")).line_start(line);
            let (snippet, name) = (snippet.annotation(mark), printable(&input.name));
            // A snippet would count its column from the cut.
            let column = line_so_far.chars().count() + 1;
            group = match cut {
                0 => group.element(snippet.path(name)),
                _ => group
                    .element(Origin::path(name).line(line).char_column(column))
                    .element(snippet),
            };
        }
        let help = self.remedy.as_deref().map(|remedy| Level::HELP.message(printable(remedy)));
        Renderer::plain().render(&[group.elements(help)])
    }

    fn one_line(&self, inputs: &[Arc<Input>]) -> String {
        let place = self.locate(inputs).map(|(input, line, ..)| format!("{}:{line}: ", input.name));
        let remedy = self.remedy.as_ref().map(|remedy| format!("; {remedy}"));
        printable(&(place.unwrap_or_default() + &self.cause + &remedy.unwrap_or_default()))
    }
}

/// Keeps a scenario's text from steering or flooding the terminal.
fn printable(text: &str) -> String {
    let visible = |letter: char| match letter {
        '\t' => ' ',
        _ if letter.is_control() => '\u{fffd}',
        _ => letter,
    };
    text.chars().take(CONTEXT_BYTES).map(visible).collect()
}

/// Gathers problems, so that one run reports many.
#[derive(Debug, Default)]
pub(super) struct Problems {
    errors: Vec<Problem>,
    warnings: Vec<Problem>,
    /// Whether some values are stand-ins, so that a conflict between values may not be real.
    is_in_doubt: bool,
    /// The entries, and the single values, that have been read from lists.
    items: [usize; 2],
}

impl Problems {
    pub fn add(&mut self, problem: Problem) {
        if !self.is_in_doubt {
            self.add_certain(problem);
        }
    }

    /// Adds one that no stand-in can have caused.
    pub fn add_certain(&mut self, problem: Problem) {
        if self.is_open_to(&problem) {
            self.errors.push(problem);
        }
    }

    /// Adds one that a single edit mends everywhere, unless it is known from another place.
    pub fn add_once(&mut self, problem: Problem) {
        let is_alike = |known: &Problem| match &problem.remedy {
            Some(_) => known.remedy == problem.remedy,
            None => known.cause == problem.cause,
        };
        if !self.errors.iter().any(is_alike) {
            self.add(problem);
        }
    }

    /// A second problem at one place follows from the first, and is dropped.
    pub fn is_open_to(&self, problem: &Problem) -> bool {
        let alike = self.errors.iter().filter(|known| known.cause == problem.cause).count();
        let is_new_place = self.errors.iter().all(|known| known.span != problem.span);
        !self.is_full() && is_new_place && alike < MOST_ALIKE
    }

    /// Counts an item of a list, and tells whether it is within the limits.
    pub fn count_item(&mut self, is_single_value: bool, span: Span) -> bool {
        let kind = usize::from(is_single_value);
        let (what, limit) =
            [("entries", limits::ENTRIES), ("values in lists", limits::VALUES)][kind];
        self.items[kind] += 1;
        if self.items[kind] == limit + 1 {
            self.add(span.too_many(what, limit));
        }
        self.items[kind] <= limit
    }

    /// After an error, keeps only those that are certain from here on.
    pub fn doubt_if_any(&mut self) {
        self.is_in_doubt = self.count() > 0;
    }

    /// Reads values as they are written, which no stand-in can disturb.
    pub fn without_doubt<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let was_in_doubt = std::mem::take(&mut self.is_in_doubt);
        let value = read(self);
        self.is_in_doubt = was_in_doubt;
        value
    }

    /// Names the key of the errors after the first `known`.
    pub fn name_key(&mut self, known: usize, key: &str) {
        for error in &mut self.errors[known..] {
            error.cause = format!("in `{key}`: {}", error.cause);
        }
    }

    /// A warning is given once, at its first place.
    pub fn warn(&mut self, problem: Problem) {
        let is_new = self.warnings.iter().all(|known| known.cause != problem.cause);
        if is_new && self.warnings.len() < MOST_PROBLEMS {
            self.warnings.push(problem);
        }
    }

    /// The value, with a problem recorded in its absence.
    pub fn keep<T>(&mut self, result: Result<T, Problem>) -> Option<T> {
        result.map_err(|problem| self.add(problem)).ok()
    }

    /// The errors so far.
    pub fn count(&self) -> usize {
        self.errors.len()
    }

    /// Whether looking for more is of no use.
    pub fn is_full(&self) -> bool {
        self.errors.len() >= MOST_PROBLEMS
    }

    /// The warnings, if there is no error.
    pub fn finish(mut self, inputs: &[Arc<Input>]) -> Result<Vec<String>, Error> {
        if self.count() > 0 {
            self.errors.sort_by_key(|problem| problem.span);
            return Err(Error::new(&self.errors, inputs));
        }
        Ok(self.warnings.iter().map(|warning| warning.one_line(inputs)).collect())
    }
}

/// Why a scenario cannot be used.
///
/// It displays as whole diagnostics, each beginning `error:`, with file, line and remedy.
#[derive(Clone)]
pub struct Error(String);

impl Error {
    pub(super) fn new(problems: &[Problem], inputs: &[Arc<Input>]) -> Self {
        let rendered: Vec<_> = problems.iter().map(|problem| problem.render(inputs)).collect();
        let mut text = rendered.join("\n\n");
        if problems.len() >= MOST_PROBLEMS {
            _ = write!(text, "\n\nThese are the first {MOST_PROBLEMS} errors; there may be more.");
        }
        Self(text)
    }

    /// A problem with no line to point at.
    pub(super) fn plain(cause: &str) -> Self {
        Self::new(&[Span::default().problem(cause)], &[])
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

/// As `Display`, so that it reads well when `main` returns it.
impl fmt::Debug for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for Error {}
