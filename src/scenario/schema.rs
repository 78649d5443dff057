//! The format as a JSON Schema, for editors.

use serde_json::{Map, Value as Json, json};

use super::form::{Form, Layout, Record};
use super::format::Document;

/// The JSON Schema of a scenario, drawn from the declarations that read one.
pub fn schema() -> Json {
    let mut definitions = Map::new();
    let mut schema = object(Document::LAYOUT, &mut definitions);
    schema["properties"]["$schema"] = json!({"type": "string"});
    schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    schema["title"] = "forkcast scenario".into();
    schema["definitions"] = definitions.into();
    schema
}

/// The schemas of the ways to write a form.
fn ways(form: Form, definitions: &mut Map<String, Json>) -> Vec<Json> {
    match form {
        Form::Scalar { schema, .. } => vec![schema()],
        Form::List(item) => {
            let lone = ways(*item, definitions);
            let list = json!({"type": "array", "items": {"anyOf": lone}});
            [list].into_iter().chain(lone.into_iter().filter(|_| item.is_scalar())).collect()
        }
        Form::Rows(layout) => {
            let row = ways(Form::Record(layout), definitions);
            vec![json!({"type": "array", "items": {"anyOf": row}}), json!({"type": "string"})]
        }
        Form::Record(layout) => {
            let words: Vec<_> = layout.noun.split(' ').skip(1).collect();
            let name = words.join("_");
            let definition = object(layout, definitions);
            let mut all = vec![json!({"$ref": format!("#/definitions/{name}")})];
            definitions.insert(name, definition);
            let shorthand = layout.keys().find(|key| Some(key.name) == layout.rules.shorthand);
            all.extend(shorthand.into_iter().flat_map(|key| ways(key.form, definitions)));
            all
        }
    }
}

/// Only its name is required, since a scenario that extends another gives only what differs.
fn object(layout: &Layout, definitions: &mut Map<String, Json>) -> Json {
    let properties: Map<_, _> = (layout.keys())
        .map(|key| {
            let mut all = ways(key.form, definitions);
            all.push(json!({"type": "null"}));
            let mut property = json!({"description": key.description.trim(), "anyOf": all});
            if let Some(default) = key.default {
                property["default"] = serde_json::from_str(default).unwrap_or(default.into());
            }
            (key.name.into(), property)
        })
        .collect();
    json!({
        "type": "object",
        "properties": properties,
        "required": layout.rules.named_by.as_slice(),
        "additionalProperties": false,
    })
}
