//! JSON Schemas from Rust types, in the plain form that every client and model API accepts.

use schemars::{JsonSchema, generate::SchemaSettings, transform::transform_subschemas};
use serde_json::{Map, Value, json};

pub(super) type Schema = Map<String, Value>;

/// An input schema has no `$ref`, unions, type lists or formats. An optional field is only absent
/// from `required`.
pub(super) fn input<T: JsonSchema>() -> Schema {
    let mut schema = generate::<T>(
        SchemaSettings::draft2020_12().for_deserialize(),
        plain_input,
    );
    schema.entry("properties").or_insert_with(|| json!({}));
    schema.insert("additionalProperties".into(), false.into());
    schema
}

/// An output schema stays exact about nulls, since clients check results against it. It also
/// declares the fields that the sanitizer and the cap may add.
pub(super) fn output<T: JsonSchema>() -> Schema {
    let mut schema = generate::<T>(SchemaSettings::draft2020_12().for_serialize(), plain_output);
    if let Value::Object(properties) = schema.entry("properties").or_insert_with(|| json!({})) {
        let flag = |description| json!({"type": "boolean", "description": description});
        properties
            .entry("truncated")
            .or_insert_with(|| flag("The result was shortened to fit."));
        properties.insert("omitted".into(), json!({"type": "array", "items": {"type": "string"}, "description": "What was left out to fit."}));
        properties.insert(
            "sanitized".into(),
            flag("Unsafe characters were written as \\uXXXX."),
        );
    }
    schema
}

fn generate<T: JsonSchema>(mut settings: SchemaSettings, simplify: fn(&mut Schema)) -> Schema {
    settings.inline_subschemas = true;
    settings.meta_schema = None;
    let mut root = settings.into_generator().into_root_schema_for::<T>();
    rewrite(&mut root, simplify);
    let mut schema = std::mem::take(root.ensure_object());
    schema.shift_remove("description");
    schema.insert("type".into(), "object".into());
    schema
}

fn rewrite(schema: &mut schemars::Schema, simplify: fn(&mut Schema)) {
    transform_subschemas(
        &mut |inner: &mut schemars::Schema| rewrite(inner, simplify),
        schema,
    );
    if schema.as_bool() == Some(true) {
        // Some clients refuse a whole tool list over one bare `true`.
        schema
            .ensure_object()
            .insert("description".into(), "Any JSON value.".into());
    }
    let Some(schema) = schema.as_object_mut() else {
        return;
    };
    schema.retain(|keyword, _| !matches!(keyword.as_str(), "title" | "format"));
    if let Some(Value::String(description)) = schema.get_mut("description") {
        *description = description.replace('\n', " ");
    }
    merge_constants(schema);
    simplify(schema);
}

/// Turns a `oneOf` of documented strings into an `enum`, with the documentation in one text.
fn merge_constants(schema: &mut Schema) {
    let Some(Value::Array(variants)) = schema.get("oneOf") else {
        return;
    };
    let (mut values, mut meanings) = (Vec::new(), Vec::new());
    for variant in variants {
        match (&variant["const"], &variant["enum"]) {
            (Value::String(name), _) => {
                values.push(name.as_str().into());
                meanings.extend(
                    variant["description"]
                        .as_str()
                        .map(|meaning| format!("`{name}`: {meaning}")),
                );
            }
            (_, Value::Array(names)) => values.extend_from_slice(names),
            _ => return,
        }
    }
    schema.shift_remove("oneOf");
    schema.insert("type".into(), "string".into());
    schema.insert("enum".into(), values.into());
    let own = schema
        .get("description")
        .and_then(Value::as_str)
        .map(str::to_owned);
    let description: Vec<String> = own.into_iter().chain(meanings).collect();
    schema.insert("description".into(), description.join(" ").into());
}

fn plain_input(schema: &mut Schema) {
    if let Some(Value::Array(choices)) = schema.get_mut("anyOf")
        && let [Value::Object(only), null] = choices.as_mut_slice()
        && null["type"] == "null"
    {
        for (keyword, value) in std::mem::take(only) {
            match (schema.get_mut(&keyword), value) {
                (Some(Value::String(own)), Value::String(inner)) if keyword == "description" => {
                    *own = format!("{own} {inner}");
                }
                (Some(_), _) => {}
                (None, value) => drop(schema.insert(keyword, value)),
            }
        }
        schema.shift_remove("anyOf");
    }
    if let Some(Value::Array(types)) = schema.get("type")
        && let [only, null] = types.as_slice()
        && null == "null"
    {
        schema.insert("type".into(), only.clone());
    }
    if let Some(Value::Array(values)) = schema.get_mut("enum") {
        values.retain(|value| !value.is_null());
    }
    if schema.get("default").is_some_and(Value::is_null) {
        schema.shift_remove("default");
    }
    if schema.contains_key("properties") {
        schema.entry("additionalProperties").or_insert(false.into());
    }
}

fn plain_output(schema: &mut Schema) {
    if schema.get("additionalProperties") == Some(&Value::Bool(false)) {
        schema.shift_remove("additionalProperties");
    }
    // The cap may shorten any list or text.
    schema.retain(|keyword, _| !matches!(keyword.as_str(), "minItems" | "minLength" | "pattern"));
    if let Some(Value::Array(types)) = schema.get("type").cloned() {
        schema.shift_remove("type");
        schema.insert(
            "anyOf".into(),
            types
                .into_iter()
                .map(|name| json!({"type": name}))
                .collect(),
        );
    }
}
