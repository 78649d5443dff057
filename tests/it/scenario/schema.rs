//! The JSON Schema, and the reference, say what the loader reads.

use std::fs;

use serde_json::Value;

use super::*;
use crate::support::repository;

/// Checks the keywords that the schema uses.
fn accepts(root: &Value, schema: &Value, value: &Value) -> bool {
    let check = |schema, value| accepts(root, schema, value);
    let is_a = |kind: &Value| match kind.as_str().unwrap() {
        "null" => value.is_null(),
        "boolean" => value.is_boolean(),
        "integer" => value.is_i64(),
        "number" => value.is_number(),
        "string" => value.is_string(),
        "array" => value.is_array(),
        _ => value.is_object(),
    };
    let all_of = |list: &Value| list.as_array().cloned().unwrap_or_else(|| vec![list.clone()]);
    let mut pairs = value.as_object().into_iter().flatten();
    schema.as_object().is_some_and(|keywords| {
        keywords.iter().all(|(keyword, rule)| match keyword.as_str() {
            "type" => all_of(rule).iter().any(is_a),
            "const" => rule == value,
            "$ref" => check(root.pointer(&rule.as_str().unwrap()[1..]).unwrap(), value),
            "anyOf" | "oneOf" => rule.as_array().unwrap().iter().any(|way| check(way, value)),
            "items" => value.as_array().into_iter().flatten().all(|item| check(rule, item)),
            "properties" => pairs.all(|(key, value)| check(&rule[key], value)),
            "required" => all_of(rule).iter().all(|key| value.get(key.as_str().unwrap()).is_some()),
            "minimum" => value.as_f64().is_none_or(|number| Some(number) >= rule.as_f64()),
            "maximum" => value.as_f64().is_none_or(|number| Some(number) <= rule.as_f64()),
            _ => true,
        })
    })
}

#[test]
fn the_schema_accepts_every_scenario_of_the_project_and_no_slip() {
    let schema = forkcast::scenario::schema();
    let is_valid = |yaml: &str| accepts(&schema, &schema, &serde_saphyr::from_str(yaml).unwrap());
    assert!(is_valid(FROZEN));
    for folder in ["scenarios", "tests/conformance/awx", "tests/conformance/astra"] {
        for path in fs::read_dir(repository(folder)).unwrap().map(|entry| entry.unwrap().path()) {
            if path.extension().is_some_and(|extension| extension == "yaml") {
                assert!(is_valid(&fs::read_to_string(&path).unwrap()), "{path:?}");
            }
        }
    }
    for slip in ["sed: 1", "policy: tower", "instances: [{count: 1}]", "duration: -1"] {
        assert!(!is_valid(slip), "{slip}");
    }
}

#[test]
fn the_reference_has_every_key() {
    let reference = fs::read_to_string(repository("docs/scenario.md")).unwrap();
    let schema = forkcast::scenario::schema();
    for map in schema["definitions"].as_object().unwrap().values().chain([&schema]) {
        for key in map["properties"].as_object().unwrap().keys() {
            assert!(reference.contains(&format!("`{key}`")), "{key}");
        }
    }
}
