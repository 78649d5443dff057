//! Seeded choices, and scenario text built from them.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::Value;

pub struct Dice(ChaCha8Rng);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    pub fn chance(&mut self, percent: u32) -> bool {
        self.0.random_ratio(percent, 100)
    }

    pub fn between(&mut self, least: usize, most: usize) -> usize {
        self.0.random_range(least..=most)
    }

    pub fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options.choose(&mut self.0).unwrap().clone()
    }

    /// From one to `most` of the options, in any order.
    pub fn some<T: Clone>(&mut self, options: &[T], most: usize) -> Vec<T> {
        let count = self.between(1, most);
        options.sample(&mut self.0, count).cloned().collect()
    }

    /// One of the options `percent` times in a hundred; otherwise null, which leaves its key out.
    pub fn maybe<T: Clone + Into<Value>>(&mut self, percent: u32, options: &[T]) -> Value {
        if options.is_empty() || !self.chance(percent) {
            return Value::Null;
        }
        self.pick(options).into()
    }

    /// True `percent` times in a hundred, and otherwise left out.
    pub fn flag(&mut self, percent: u32) -> Value {
        self.maybe(percent, &[true])
    }

    /// From `least` to `most` names, whose text order is not their listed order.
    pub fn names(&mut self, prefix: &str, least: usize, most: usize) -> Vec<String> {
        let suffixes = (0..self.between(least, most)).map(|position| (2 + 8 * position) % 101);
        suffixes.map(|suffix| format!("{prefix}{suffix}")).collect()
    }
}

/// The scenario as YAML with a line for each entry, without its nulls and empty sections.
pub fn to_yaml(mut scenario: Value) -> String {
    drop_nulls(&mut scenario);
    let mut yaml = String::new();
    for (key, value) in scenario.as_object().unwrap() {
        match value.as_array() {
            Some(entries) if entries.is_empty() => {}
            Some(entries) => {
                yaml += &format!("{key}:\n");
                yaml.extend(entries.iter().map(|entry| format!("  - {entry}\n")));
            }
            None => yaml += &format!("{key}: {value}\n"),
        }
    }
    yaml
}

fn drop_nulls(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(drop_nulls),
        Value::Object(map) => {
            map.retain(|_, value| !value.is_null());
            map.values_mut().for_each(drop_nulls);
        }
        _ => {}
    }
}

/// One mapping with the keys of both.
pub fn merged(mut entry: Value, more: Value) -> Value {
    entry.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    entry
}
