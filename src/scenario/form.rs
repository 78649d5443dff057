//! The format's grammar. One declaration of a key serves reading, merging, paths and the schema.

use std::borrow::Cow;
use std::marker::PhantomData;

use super::problem::{Problem, Problems};
use super::spelling::nearest;
use super::tree::{Node, Value, Word};
use super::units;
use super::values::Spelling;
use crate::model::quoted;

/// What may be written at one place of a scenario.
#[derive(Clone, Copy)]
pub(super) enum Form {
    Scalar {
        spelling: Spelling,
        schema: fn() -> serde_json::Value,
        /// Whether two texts mean one value.
        same: fn(&str, &str) -> bool,
    },
    List(&'static Form),
    Record(&'static Layout),
    /// A list of records, or the path of a CSV file with a column for each key.
    Rows(&'static Layout),
}

impl Form {
    pub fn is_scalar(self) -> bool {
        matches!(self, Self::Scalar { .. })
    }
}

pub(super) struct Key {
    pub name: &'static str,
    pub description: &'static str,
    pub form: Form,
    pub default: Option<&'static str>,
}

/// The keys of one kind of map.
pub(super) struct Layout {
    /// What messages call it.
    pub noun: &'static str,
    pub own_keys: &'static [Key],
    /// Keys that it shares with other layouts.
    pub shared: &'static [&'static Layout],
    pub rules: Rules,
}

pub(super) struct Rules {
    /// The key by which paths and `extends` find an entry of a list.
    pub named_by: Option<&'static str>,
    pub required: &'static [&'static str],
    /// The key that a lone value stands for, as in `policy: awx`.
    pub shorthand: Option<&'static str>,
    /// A key that an override or an extending file gives drops these others.
    pub displaces: &'static [(&'static str, &'static [&'static str])],
}

impl Rules {
    pub const NONE: Self = Self { named_by: None, required: &[], shorthand: None, displaces: &[] };
}

/// Drops a named entry.
pub(super) const REMOVE: Key = Key {
    name: "remove",
    description: "Drops the entry of this name from the scenario that this one extends.",
    form: bool::FORM,
    default: None,
};

pub(super) fn is_removed(entry: &Node) -> bool {
    entry.get(REMOVE.name).and_then(Node::text).is_some_and(|text| units::boolean(text) == Ok(true))
}

impl Layout {
    pub fn keys(&self) -> impl Iterator<Item = &'static Key> + use<> {
        let shared = self.shared.iter().flat_map(|layout| layout.own_keys);
        self.own_keys.iter().chain(shared).chain(self.rules.named_by.map(|_| &REMOVE))
    }

    pub const fn key_count(&self) -> usize {
        let (mut count, mut shared) = (self.own_keys.len(), self.shared);
        while let [layout, rest @ ..] = shared {
            (count, shared) = (count + layout.own_keys.len(), rest);
        }
        count + self.rules.named_by.is_some() as usize
    }

    pub fn is(&self, other: &Self) -> bool {
        self.noun == other.noun
    }

    pub fn key_names(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.keys().map(|key| key.name)
    }

    pub fn key(&self, name: &Word) -> Result<&'static Key, Problem> {
        self.keys().find(|key| key.name == name.text).ok_or_else(|| {
            let cause = format!("unknown key {} in {}", quoted(&name.text), self.noun);
            name.span.problem(cause).suggest(&name.text, self.key_names())
        })
    }

    pub fn name_of<'n>(&self, entry: &'n Node) -> Option<&'n str> {
        entry.get(self.rules.named_by?)?.text()
    }

    /// Turns a shorthand into the map that it stands for.
    pub fn spell_out(&self, node: &mut Node) {
        if let (Some(key), Value::Text(_)) = (self.rules.shorthand, &node.value) {
            *node = Node::map(vec![(Word::new(key, node.span), node.clone())], node.span);
        }
    }
}

/// A kind of value, and how to read it.
pub(super) trait Read {
    type Value: Default;
    const FORM: Form;

    /// After a problem it gives a stand-in, so that the search for others can go on.
    fn read(node: &Node, problems: &mut Problems) -> Self::Value;
}

impl<K: Read> Read for Option<K> {
    type Value = Option<K::Value>;
    const FORM: Form = K::FORM;

    fn read(node: &Node, problems: &mut Problems) -> Self::Value {
        Some(K::read(node, problems))
    }
}

impl<K: Read> Read for Vec<K> {
    type Value = Vec<K::Value>;
    const FORM: Form = Form::List(&K::FORM);

    fn read(node: &Node, problems: &mut Problems) -> Self::Value {
        let can_remove = matches!(K::FORM, Form::Record(layout) if layout.rules.named_by.is_some());
        let items = entries(node, problems).filter(|item| !(can_remove && is_removed(item)));
        let read = |item: Cow<'_, Node>| {
            let has_room =
                !problems.is_full() && problems.count_item(K::FORM.is_scalar(), item.span);
            has_room.then(|| K::read(&item, problems))
        };
        let mut values: Vec<_> = items.map_while(read).collect();
        values.shrink_to_fit();
        values
    }
}

/// A list's items, or none if it is a map.
pub(super) fn entries<'n>(
    list: &'n Node,
    problems: &mut Problems,
) -> impl Iterator<Item = Cow<'n, Node>> + use<'n> {
    let is_map = matches!(list.value, Value::Map(_));
    if is_map {
        let problem = list.span.problem("expected a list here, not a map");
        problems.add(problem.remedy("begin each entry with `- `"));
    }
    list.items().take_while(move |_| !is_map)
}

/// Records that can be too many to hold at once. They stay a node, for [`entries`].
pub(super) struct Rows<R>(PhantomData<R>);

impl<R: Record> Read for Rows<R> {
    type Value = Node;
    const FORM: Form = Form::Rows(R::LAYOUT);

    fn read(node: &Node, _: &mut Problems) -> Node {
        node.clone()
    }
}

/// A map with known keys, as `records!` declares it.
pub(super) trait Record: Default {
    const LAYOUT: &'static Layout;

    /// Every key at its default, for the map `node`.
    fn blank(node: &Node) -> Self;

    /// Reads the key, if it has one of that name.
    fn set(&mut self, key: &str, value: &Node, problems: &mut Problems) -> bool;
}

pub(super) fn read_record<R: Record>(node: &Node, problems: &mut Problems) -> R {
    let layout = R::LAYOUT;
    let mut record = R::blank(node);
    match (&node.value, layout.rules.shorthand) {
        (Value::Map(_), _) => {}
        (Value::Text(_), Some(key)) => _ = record.set(key, node, problems),
        _ => {
            let key = layout.key_names().next().unwrap_or_default();
            let cause = format!("expected the keys of {} here", layout.noun);
            problems.add(node.span.problem(cause).remedy(format!("write `{{{key}: ...}}`")));
        }
    }
    let mut misspelt = vec![];
    for (key, value) in node.pairs() {
        let known = problems.count();
        if problems.is_full() || !value.is_null() && record.set(&key.text, value, problems) {
            // The cells of a table have no place but their row.
            if value.span == node.span {
                problems.name_key(known, &key.text);
            }
            continue;
        }
        match problems.keep(layout.key(key)) {
            Some(_) if value.is_null() => {}
            Some(_) => _ = bool::read(value, problems),
            // Reading it as the key that was meant spares the errors that would follow.
            None => {
                let meant = nearest(&key.text, layout.key_names());
                if let Some(meant) = meant.filter(|meant| node.get(meant).is_none()) {
                    record.set(meant, value, &mut Problems::default());
                    misspelt.push(meant);
                }
            }
        }
    }
    for name in layout.rules.named_by.iter().chain(layout.rules.required) {
        if node.get(name).is_none() && !misspelt.contains(name) {
            let problem = node.span.problem(format!("{} needs `{name}`", layout.noun));
            let key = layout.keys().find(|key| key.name == *name);
            let meaning = key.map_or("", |key| key.description.trim());
            problems.add(problem.remedy(format!("add `{name}`. {meaning}")));
        }
    }
    record
}

/// Declares records: `Name "noun" [rules] { key: Kind = "default", ..field: SharedKeys }`.
macro_rules! records {
    ($($name:ident $noun:literal [$($rule:ident: $setting:expr),* $(,)?] {
        $($(#[doc = $doc:literal])+ $key:ident: $kind:ty $(= $default:literal)?,)*
        $(..$field:ident: $shared:ty,)*
    })*) => {$(
        #[derive(Default)]
        pub(in crate::scenario) struct $name {
            #[allow(dead_code, reason = "only some records are checked after reading")]
            pub node: Node,
            $(pub $key: <$kind as Read>::Value,)*
            $(pub $field: $shared,)*
        }

        impl Record for $name {
            const LAYOUT: &'static Layout = &Layout {
                noun: $noun,
                own_keys: &[$(Key {
                    name: stringify!($key),
                    description: concat!($($doc),+),
                    form: <$kind>::FORM,
                    default: [$($default)?].first().copied(),
                }),*],
                shared: &[$(<$shared>::LAYOUT),*],
                rules: Rules { $($rule: $setting,)* ..Rules::NONE },
            };

            #[allow(clippy::needless_update, reason = "a record may have only shared keys")]
            fn blank(node: &Node) -> Self {
                Self {
                    node: node.clone(),
                    $($($key: default_of::<$kind>($default),)?)*
                    $($field: <$shared>::blank(node),)*
                    ..Self::default()
                }
            }

            #[allow(unreachable_code, reason = "a record may have only shared keys")]
            fn set(&mut self, key: &str, value: &Node, problems: &mut Problems) -> bool {
                match key {
                    $(stringify!($key) => self.$key = <$kind>::read(value, problems),)*
                    _ => return false $(|| self.$field.set(key, value, problems))*,
                }
                true
            }
        }

        impl Read for $name {
            type Value = Self;
            const FORM: Form = Form::Record(Self::LAYOUT);

            fn read(node: &Node, problems: &mut Problems) -> Self {
                read_record(node, problems)
            }
        }
    )*};
}
pub(super) use records;

pub(super) fn default_of<K: Read>(text: &str) -> K::Value {
    K::read(&Word::new(text, Default::default()).into(), &mut Problems::default())
}
