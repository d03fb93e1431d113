//! The JSON Schema of scenes, which both editors and the loader check against.

use std::sync::LazyLock;

use schemars::Schema;
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use serde_json::Value as Json;

use super::SceneFile;

/// The JSON Schema (draft 7) of scene files, with descriptions and defaults, as indented JSON text.
pub fn schema() -> String {
    format!("{:#}", shared_schema())
}

pub(crate) fn shared_schema() -> &'static Json {
    static SCHEMA: LazyLock<Json> = LazyLock::new(|| {
        let settings = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
        let generator = settings.with_transform(RecursiveTransform(tidy)).into_generator();
        let mut schema = generator.into_root_schema_for::<SceneFile>().to_value();
        // These blends' keys default to those of `default_blend`, whatever they are.
        for blend in [
            "blend/items",
            "sequence/items/properties/hand_back",
            "sequence/items/properties/shots/items/properties/blend",
        ] {
            let keys = schema.pointer_mut(&format!("/properties/{blend}/properties")).and_then(Json::as_object_mut);
            for (_, property) in keys.into_iter().flatten().filter(|(key, _)| !["from", "to"].contains(&key.as_str())) {
                property.as_object_mut().map(|property| property.remove("default"));
            }
        }
        // The engine does without a camera's name, but a scene cannot.
        if let Some(Json::Array(required)) = schema.pointer_mut("/properties/camera/items/required") {
            required.push("name".into());
        }
        schema
    });
    &SCHEMA
}

fn tidy(schema: &mut Schema) {
    // Only a host program can move an `external` stage.
    if let Some(Json::Array(branches)) = schema.get_mut("oneOf") {
        branches.retain(|branch| branch["properties"]["type"]["const"] != "external");
    }
    if schema.get("properties").is_some() {
        schema.insert("additionalProperties".to_owned(), false.into());
    }
    match schema.get_mut("default") {
        Some(Json::Null) => drop(schema.remove("default")),
        Some(default) => shorten(default),
        None => {}
    }
}

/// Shows a 32-bit 0.1 as it was written, not as 0.10000000149011612.
fn shorten(value: &mut Json) {
    match value {
        Json::Number(number) if number.is_f64() => {
            let short = number.as_f64().and_then(|number| (number as f32).to_string().parse::<f64>().ok());
            *value = short.map_or(Json::Null, Json::from);
        }
        Json::Array(items) => items.iter_mut().for_each(shorten),
        Json::Object(table) => table.values_mut().for_each(shorten),
        _ => {}
    }
}
