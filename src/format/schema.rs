//! A JSON Schema of the scene file, for editors and for other programs. It knows shapes and names, but not ranges.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::{Map, Value, json};

use crate::scene::element::{Common, Element, ElementId};
use crate::scene::kinds::Kind;
use crate::scene::{FORMAT, Scene};

pub fn json() -> String {
    let mut schema = schemars::schema_for!(Scene);
    schema.insert("title".into(), "Plash scene".into());
    properties(&mut schema).insert("format".into(), json!({ "const": FORMAT }));
    format!("{:#}\n", schema.as_value())
}

fn properties(schema: &mut Schema) -> &mut Map<String, Value> {
    schema.get_mut("properties").and_then(Value::as_object_mut).expect("it is the schema of a struct")
}

// A condition for each kind, rather than a choice between them, so that a validator can say which field is wrong.
impl JsonSchema for Element {
    fn schema_name() -> Cow<'static, str> {
        "Element".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let mut common = std::mem::take(properties(&mut Common::json_schema(generator)));
        common.insert("id".into(), generator.subschema_for::<ElementId>().into());
        common.insert("kind".into(), json!({ "enum": Kind::NAMES }));
        let conditions = Kind::NAMES.iter().zip(Kind::schemas(generator)).map(|(name, mut own)| {
            properties(&mut own).extend(common.keys().map(|field| (field.clone(), true.into())));
            json!({ "if": { "properties": { "kind": { "const": name } } }, "then": own })
        });
        let conditions = Vec::from_iter(conditions);
        json_schema!({ "type": "object", "required": ["kind"], "properties": common, "allOf": conditions })
    }
}
