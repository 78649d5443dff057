//! YAML, and so JSON, to a tree. Nothing else knows the parser.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use serde_saphyr::granit_parser::{self as granit, Event, Parser, ScalarStyle, StrInput};

use super::limits;
use super::problem::{Problem, Span};
use super::tree::{Node, Value, Word};

/// What often breaks a pasted text, and the remedy.
const SLIPS: [(&str, &str); 4] = [
    ("\u{a0}", "replace the no-break space here or on the line above by a plain one"),
    ("```", "remove the Markdown fence"),
    ("// ", "a comment begins with `#`, in JSON too"),
    ("\t", "indent with spaces, not tabs; or check the brackets and quotes"),
];

/// Reads the one document in `text[from..]`, where `text` is that of input number `input`.
///
/// `values` counts on from the files that were read before it.
pub(super) fn parse(
    input: usize,
    text: &str,
    from: usize,
    values: &mut usize,
) -> Result<Node, Problem> {
    let text = text.get(from..).unwrap_or_default();
    let options = granit::options! { emit_comments: false };
    let events = Parser::new_from_str_with_options(text, options);
    let mut reader =
        Reader { events, text, input, from, anchors: FxHashMap::default(), values, aliased: 0 };
    let mut document = Node { value: Value::Null, span: reader.span(0..0) };
    while let Some(next) = reader.node(0)? {
        if document.is_null() {
            document = next;
        } else if !next.is_null() {
            let problem = next.span.problem("a second YAML document begins here");
            return Err(
                problem.remedy("keep one scenario in a file, and join files with `extends`")
            );
        }
    }
    Ok(document)
}

/// The text that [`parse`] makes this tree of.
pub(super) fn write(root: &Node) -> String {
    // Writing texts, lists and maps to a string cannot fail.
    serde_saphyr::to_string(root).unwrap_or_default()
}

fn too_deep(span: Span) -> Problem {
    let problem = span.too_many("levels of nesting", limits::NESTING);
    problem.remedy("look for a bracket that is not closed")
}

struct Reader<'t> {
    events: Parser<'t, StrInput<'t>>,
    text: &'t str,
    input: usize,
    from: usize,
    /// Each anchored node, with the number of values in it.
    anchors: FxHashMap<usize, (Node, usize)>,
    values: &'t mut usize,
    aliased: usize,
}

impl Reader<'_> {
    fn span(&self, bytes: Range<usize>) -> Span {
        Span::new(self.input, self.from + bytes.start..self.from + bytes.end)
    }

    fn syntax_problem(&self, error: &granit::ScanError) -> Problem {
        let at = self.text.char_indices().nth(error.marker().index());
        let at = at.map_or(self.text.trim_end().len(), |(at, _)| at);
        let span = self.span(at..at + 1);
        if matches!(error.kind(), granit::ErrorKind::RecursionLimitExceeded) {
            return too_deep(span);
        }
        let problem = span.problem(format!("this is not valid YAML: {}", error.info()));
        let (before, after) = self.text.split_at(at);
        let mut nearby = before.lines().rev().take(2).chain(after.lines().take(1));
        let hint = nearby.find_map(|line| {
            SLIPS.into_iter().find_map(|(sign, hint)| line.contains(sign).then_some(hint))
        });
        problem.remedy(hint.unwrap_or(
            "check the brackets, quotes and indentation here and on the line above; \
             a text with `: ` or ` #` in it needs quotes",
        ))
    }

    /// The next node, or none at the end of its list, map or file.
    fn node(&mut self, depth: usize) -> Result<Option<Node>, Problem> {
        let (event, span) = loop {
            match self.events.next().transpose().map_err(|error| self.syntax_problem(&error))? {
                None | Some((Event::SequenceEnd { .. } | Event::MappingEnd { .. }, _)) => {
                    return Ok(None);
                }
                Some((event, span)) if event.is_node() => {
                    break (event, self.span(span.byte_range().unwrap_or_default()));
                }
                Some(_) => {}
            }
        };
        let (anchor, values_before) = (event.anchor_id(), *self.values);
        *self.values += 1;
        self.check_limits(depth, span)?;
        if let Some(tag) = event.tag().filter(|tag| tag.is_custom()) {
            let problem =
                span.problem(format!("a scenario has no use for the tag `{}`", tag.original()));
            return Err(
                problem.remedy("remove it, or put quotes round a text that begins with `!`")
            );
        }
        let node = match event {
            Event::Scalar { value, style, tag, .. } => {
                let is_bare = matches!(style, ScalarStyle::Plain { .. }) && tag.is_none();
                let is_null = is_bare && matches!(&*value, "" | "~" | "null" | "Null" | "NULL");
                Node { value: if is_null { Value::Null } else { Value::Text(value.into()) }, span }
            }
            Event::SequenceStart { .. } => self.list(depth + 1, span)?,
            Event::Alias { anchor_id, .. } => self.alias(anchor_id, span)?,
            _ => self.map(depth + 1, span)?,
        };
        if let Some(anchor) = anchor {
            self.anchors.insert(anchor, (node.clone(), *self.values - values_before));
        }
        Ok(Some(node))
    }

    fn check_limits(&self, depth: usize, span: Span) -> Result<(), Problem> {
        if depth > limits::NESTING {
            return Err(too_deep(span));
        }
        if self.anchors.len() > limits::ANCHORS {
            return Err(span.too_many("anchors", limits::ANCHORS));
        }
        if *self.values > limits::VALUES {
            let problem = span.too_many("keys and values", limits::VALUES);
            return Err(problem.remedy("move the launches to a CSV file"));
        }
        Ok(())
    }

    fn alias(&mut self, anchor: usize, span: Span) -> Result<Node, Problem> {
        let known = self.anchors.get(&anchor);
        let (node, values) =
            known.ok_or_else(|| span.problem("this alias is inside its own anchor"))?;
        *self.values += values;
        self.aliased += values;
        if self.aliased > limits::ALIASED_VALUES {
            let problem = span.too_many("values behind aliases", limits::ALIASED_VALUES);
            return Err(problem.remedy("use fewer aliases, or smaller anchors"));
        }
        Ok(node.clone())
    }

    fn list(&mut self, depth: usize, span: Span) -> Result<Node, Problem> {
        let mut items = vec![];
        while let Some(item) = self.node(depth)? {
            items.push(item);
        }
        items.shrink_to_fit();
        Ok(Node::list(items, span))
    }

    fn map(&mut self, depth: usize, mut span: Span) -> Result<Node, Problem> {
        let (mut pairs, mut merged) = (vec![], vec![]);
        let mut seen = FxHashSet::default();
        while let Some(key) = self.node(depth)? {
            let Value::Text(text) = key.value else {
                let problem = key.span.problem("a key must be a word");
                return Err(problem.remedy("write `key: value`, and put quotes round `{{ }}`"));
            };
            let (key, value) =
                (Word { text, span: key.span }, self.node(depth)?.unwrap_or_default());
            if !seen.insert(key.text.clone()) {
                let problem = key.span.problem(format!("the key `{}` is given twice", key.text));
                return Err(problem.remedy("keep one, or add the `- ` that begins a new entry"));
            }
            if seen.len() > limits::KEYS {
                return Err(key.span.too_many("keys in this map", limits::KEYS));
            }
            if key.text != "<<" {
                pairs.push((key, value));
            } else if value.items().all(|item| matches!(item.value, Value::Map(_))) {
                merged.extend(value.items().flat_map(|item| item.pairs().to_vec()));
            } else {
                return Err(value.span.problem("`<<` takes a map, or a list of maps"));
            }
        }
        // A map in block style has no bracket to point at.
        span.end = pairs.first().map_or(span.end, |(key, _)| key.span.end.max(span.end));
        pairs.extend(merged.into_iter().filter(|(key, _)| seen.insert(key.text.clone())));
        pairs.shrink_to_fit();
        Ok(Node::map(pairs, span))
    }
}
