//! A document as a tree that remembers where each part was written.
//!
//! Scalars stay text until a key gives them a type, so `007` can be a name and `"5"` a number.
//! Branches are shared, so an override copies only the path that it changes.

use std::borrow::Cow;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use serde::{Serialize, Serializer};
use smol_str::SmolStr;

use super::problem::Span;
use super::sheet::Sheet;

#[derive(Clone, Default)]
pub(super) struct Node {
    pub value: Value,
    pub span: Span,
}

#[derive(Clone, Default)]
pub(super) enum Value {
    #[default]
    Null,
    Text(SmolStr),
    List(Arc<Vec<Node>>),
    Map(Arc<Vec<(Word, Node)>>),
    /// A list of maps that stays a CSV file, which takes far less memory.
    Sheet(Arc<Sheet>),
}

/// A key, a name or another text, and where it was written.
#[derive(Clone, Debug, Default)]
pub(super) struct Word {
    pub text: SmolStr,
    pub span: Span,
}

impl Word {
    pub fn new(text: &str, span: Span) -> Self {
        Self { text: text.into(), span }
    }
}

/// Two words are equal wherever they stand.
impl PartialEq for Word {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Eq for Word {}

impl Hash for Word {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.text.hash(state);
    }
}

impl From<Word> for Node {
    fn from(word: Word) -> Self {
        Self { value: Value::Text(word.text), span: word.span }
    }
}

impl Node {
    pub fn list(items: Vec<Node>, span: Span) -> Self {
        Self { value: Value::List(items.into()), span }
    }

    pub fn map(pairs: Vec<(Word, Node)>, span: Span) -> Self {
        Self { value: Value::Map(pairs.into()), span }
    }

    pub fn is_null(&self) -> bool {
        matches!(self.value, Value::Null)
    }

    pub fn text(&self) -> Option<&str> {
        match &self.value {
            Value::Text(text) => Some(text),
            _ => None,
        }
    }

    /// None unless it is a map.
    pub fn pairs(&self) -> &[(Word, Node)] {
        match &self.value {
            Value::Map(pairs) => pairs,
            _ => &[],
        }
    }

    /// A key that is null counts as absent.
    pub fn get(&self, key: &str) -> Option<&Node> {
        let pair = self.pairs().iter().find(|(known, _)| known.text == key);
        pair.map(|(_, value)| value).filter(|value| !value.is_null())
    }

    /// Where a key's value is, or else the map.
    pub fn span_of(&self, key: &str) -> Span {
        self.get(key).unwrap_or(self).span
    }

    /// Its items but the empty ones. A lone value counts as a list of one.
    pub fn items(&self) -> impl Iterator<Item = Cow<'_, Node>> {
        let (listed, sheet) = match &self.value {
            Value::List(items) => (items.as_slice(), None),
            Value::Sheet(sheet) => (&[][..], Some(sheet)),
            _ => (std::slice::from_ref(self), None),
        };
        let rows = sheet.into_iter().flat_map(|sheet| sheet.rows()).map(Cow::Owned);
        listed.iter().filter(|item| !item.is_null()).map(Cow::Borrowed).chain(rows)
    }

    /// Changes its [`Self::items`], and leaves it a list.
    pub fn edit_items<T>(&mut self, edit: impl FnOnce(&mut Vec<Node>) -> T) -> T {
        let mut items = match &mut self.value {
            Value::List(items) => std::mem::take(Arc::make_mut(items)),
            _ => self.items().map(Cow::into_owned).collect(),
        };
        items.retain(|item| !item.is_null());
        let outcome = edit(&mut items);
        self.value = Value::List(items.into());
        outcome
    }

    /// Changes its [`Self::pairs`], and leaves it a map.
    pub fn edit_pairs<T>(&mut self, edit: impl FnOnce(&mut Vec<(Word, Node)>) -> T) -> T {
        let mut pairs = match &mut self.value {
            Value::Map(pairs) => std::mem::take(Arc::make_mut(pairs)),
            _ => vec![],
        };
        let outcome = edit(&mut pairs);
        self.value = Value::Map(pairs.into());
        outcome
    }

    /// Changes a key's value, which is null at first if the key is new.
    pub fn edit<T>(&mut self, key: &Word, edit: impl FnOnce(&mut Node) -> T) -> T {
        self.edit_pairs(|pairs| {
            let at = pairs.iter().position(|(known, _)| known.text == key.text);
            let at = at.unwrap_or_else(|| {
                pairs.push((key.clone(), Node { value: Value::Null, span: key.span }));
                pairs.len() - 1
            });
            edit(&mut pairs[at].1)
        })
    }

    pub fn remove(&mut self, keys: &[&str]) {
        if keys.iter().any(|key| self.pairs().iter().any(|(known, _)| known.text == *key)) {
            self.edit_pairs(|pairs| pairs.retain(|(key, _)| !keys.contains(&&*key.text)));
        }
    }
}

/// A text goes out as a number or a boolean only if that is written the same way.
impl Serialize for Node {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match &self.value {
            Value::Null => out.serialize_unit(),
            Value::Text(text) => match (text.parse(), text.parse::<i32>(), text.parse::<f64>()) {
                (Ok(truth), ..) => out.serialize_bool(truth),
                (_, Ok(whole), _) if whole.to_string() == *text => out.serialize_i32(whole),
                (.., Ok(real)) if (1e-4..1e12).contains(&real) && format!("{real:?}") == *text => {
                    out.serialize_f64(real)
                }
                _ => out.serialize_str(text),
            },
            Value::List(_) => out.collect_seq(self.items()),
            Value::Sheet(sheet) if sheet.input.text.contains('\n') => {
                out.serialize_str(&sheet.input.text)
            }
            Value::Sheet(_) => out.collect_seq(self.items()),
            Value::Map(pairs) => {
                let given = pairs.iter().filter(|(_, value)| !value.is_null());
                out.collect_map(given.map(|(key, value)| (key.text.as_str(), value)))
            }
        }
    }
}
