//! A scenario under construction, and its text.

use serde_json::{Map, Value};

use crate::model::JobType;

/// A scenario's keys, or those of one entry.
pub(super) type Keys = Map<String, Value>;

/// The keys of a `json!` map, without those that are null, false, zero or empty: all defaults.
pub(super) fn entry(map: Value) -> Keys {
    let Value::Object(mut keys) = map else { return Keys::new() };
    keys.retain(|key, value| match value {
        Value::Bool(flag) => *flag != (key == "enabled"),
        Value::Number(number) => {
            number.as_f64() != Some(0.0) || ["hosts", "capacity_adjustment"].contains(&key.as_str())
        }
        Value::Array(items) => !items.is_empty() || key == "instances",
        other => !other.is_null(),
    });
    keys
}

/// The list that holds the templates of such jobs, and what one of them is called.
pub(super) fn list_of(job_type: JobType) -> (&'static str, &'static str) {
    match job_type {
        JobType::Job => ("job_templates", "job template"),
        JobType::AdHocCommand => ("ad_hoc_commands", "command"),
        JobType::InventoryUpdate => ("inventory_sources", "source"),
        JobType::ProjectUpdate => ("projects", "project"),
        JobType::SystemJob => ("system_job_templates", "system job"),
        JobType::WorkflowJob | JobType::WorkflowApproval => ("workflow_job_templates", "workflow"),
    }
}

/// The entries of a list.
pub(super) fn entries<'a>(keys: &'a Keys, list: &str) -> impl Iterator<Item = &'a Keys> + use<'a> {
    keys.get(list).and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_object)
}

pub(super) fn entries_mut<'a>(
    keys: &'a mut Keys,
    list: &str,
) -> impl Iterator<Item = &'a mut Keys> + use<'a> {
    let items = keys.get_mut(list).and_then(Value::as_array_mut);
    items.into_iter().flatten().filter_map(Value::as_object_mut)
}

/// A name, which YAML may have taken for a number.
pub(super) fn text(value: Option<&Value>) -> String {
    value
        .map_or(String::new(), |value| value.as_str().map_or_else(|| value.to_string(), Into::into))
}

pub(super) fn push(keys: &mut Keys, list: &str, entry: Keys) {
    match keys.get_mut(list).and_then(Value::as_array_mut) {
        Some(items) => items.push(entry.into()),
        None => drop(keys.insert(list.into(), vec![Value::from(entry)].into())),
    }
}

/// YAML with comments, and one line for each entry of a list.
#[derive(Default)]
pub(super) struct Yaml(String);

impl Yaml {
    /// Begins a paragraph.
    pub fn comment(&mut self, text: &str) -> &mut Self {
        self.paragraph();
        self.0.extend(text.lines().flat_map(|line| ["# ", line, "\n"]));
        self
    }

    fn paragraph(&mut self) {
        let is_after_comment = self.0.lines().next_back().is_none_or(|line| line.starts_with('#'));
        self.0 += if is_after_comment { "" } else { "\n" };
    }

    pub fn keys(&mut self, keys: &Keys) -> &mut Self {
        keys.iter().for_each(|(key, value)| self.key("", key, value));
        self
    }

    /// A list whose entries are YAML already.
    pub fn lines(&mut self, key: &str, lines: impl IntoIterator<Item = String>) {
        self.0 += &format!("{key}:\n");
        self.0.extend(lines.into_iter().map(|line| format!("  - {line}\n")));
    }

    fn key(&mut self, indent: &str, key: &str, value: &Value) {
        match value {
            Value::Array(items) if items.first().is_some_and(Value::is_object) => {
                if indent.is_empty() {
                    self.paragraph();
                }
                self.0 += &format!("{indent}{key}:\n");
                items.iter().for_each(|item| self.item(&indent.replace('-', " "), item));
            }
            Value::Object(keys) if indent.is_empty() && !keys.is_empty() => {
                self.0 += &format!("{key}:\n");
                keys.iter().for_each(|(key, value)| self.key("  ", key, value));
            }
            _ => self.0 += &format!("{indent}{key}: {}\n", flow(value)),
        }
    }

    /// A workflow takes a line for each of its nodes.
    fn item(&mut self, indent: &str, item: &Value) {
        let Some(keys) = item.as_object().filter(|keys| keys.contains_key("nodes")) else {
            return self.0 += &format!("{indent}  - {}\n", flow(item));
        };
        for (position, (key, value)) in keys.iter().enumerate() {
            self.key(if position == 0 { "  - " } else { "    " }, key, value);
        }
    }

    pub fn finish(self) -> String {
        self.0
    }
}

/// A value on one line.
pub(super) fn flow(value: &Value) -> String {
    // Writing a JSON value to a string cannot fail.
    let list = serde_saphyr::to_string(&serde_saphyr::FlowSeq([value])).unwrap_or_default();
    let inner = list.trim_end().strip_prefix('[').and_then(|list| list.strip_suffix(']'));
    inner.unwrap_or_default().into()
}
