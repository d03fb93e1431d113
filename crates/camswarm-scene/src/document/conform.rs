//! Checks a document against the generated schema. Derived serde would stop at the first mistake and lose its place.

use camswarm::plugin::Plugins;
use serde_json::{Map, Value as Json};

use super::{Entry, Node, Value};
use crate::diagnostic::{EMPTY_NAME, Mistake, Span, suggest};
use crate::limits;

/// The search ends here, since each mistake and its stand-in take memory.
const MOST_MISTAKES: usize = 1000;

/// Lists every place where `document` departs from `schema`, which must have its subschemas inlined.
///
/// The value returned fits the schema regardless: a faulty part is left out or replaced by a stand-in, so that
/// names and ranges elsewhere can be checked in the same go. With too many mistakes there is no value.
pub(crate) fn conform(document: &Node, schema: &Json, plugins: &Plugins) -> Result<(Json, Vec<Mistake>), Vec<Mistake>> {
    let mut walk = Walk { path: String::new(), mistakes: Vec::new(), plugins };
    let value = walk.node(document, schema).unwrap_or_else(|| stand_in(schema));
    if walk.mistakes.len() < MOST_MISTAKES {
        return Ok((value, walk.mistakes));
    }
    walk.mistakes.push(Mistake::new("", None, format!("checking stopped after {MOST_MISTAKES} mistakes")));
    Err(walk.mistakes)
}

struct Walk<'a> {
    path: String,
    mistakes: Vec<Mistake>,
    /// Only for help with a plug-in's name that is given as a `type`.
    plugins: &'a Plugins,
}

impl Walk<'_> {
    fn node(&mut self, node: &Node, schema: &Json) -> Option<Json> {
        if let Some(branches) = branches(schema) {
            return self.choice(node, branches);
        }
        if !accepts_kind(schema, &node.value) {
            return self.wrong_kind(node, &[schema]);
        }
        match &node.value {
            Value::Null | Value::Date => Some(Json::Null),
            Value::Bool(flag) => Some(Json::Bool(*flag)),
            Value::Integer(_) | Value::Float(_) => self.number(node, schema),
            Value::Text(text) => self.text(text, &node.span, &[schema]),
            Value::Array(items) => self.array(items, &node.span, schema),
            Value::Table(entries) => Some(self.table(entries, &node.span, schema)),
        }
    }

    /// Picks among `oneOf` or `anyOf` by the kind of value, and among tables by their `type` key.
    fn choice(&mut self, node: &Node, branches: Vec<&Json>) -> Option<Json> {
        let fitting: Vec<&Json> = branches.iter().copied().filter(|branch| accepts_kind(branch, &node.value)).collect();
        match (&node.value, fitting.as_slice()) {
            (_, []) => self.wrong_kind(node, &branches),
            (Value::Text(text), _) => self.text(text, &node.span, &fitting),
            (Value::Table(_), [first, ..]) if tag(first).is_some() => self.tagged(node, &fitting),
            (_, [first, ..]) => self.node(node, first),
        }
    }

    fn tagged(&mut self, node: &Node, branches: &[&Json]) -> Option<Json> {
        let tags = || branches.iter().filter_map(|branch| tag(branch));
        let Some(given) = node.get("type") else {
            return self.refuse(&node.span, "`type` is missing".to_owned(), suggest("", tags()));
        };
        let name = given.text().unwrap_or_default();
        match branches.iter().find(|branch| tag(branch) == Some(name)) {
            Some(branch) => self.node(node, branch),
            None if name == "external" => {
                self.refuse(&given.span, "`external` needs a host program to move it, so no scene has it".into(), None)
            }
            None if self.plugins.get(name).is_some() => {
                let help = format!("write `type = \"plugin\", name = \"{name}\"`");
                self.refuse(&given.span, format!("`{name}` is a plug-in, and no built-in type"), Some(help))
            }
            None if given.text() == Some("") => self.refuse(&given.span, "`type` is empty".into(), suggest("", tags())),
            None => self.refuse(&given.span, format!("unknown type `{name}`"), suggest(name, tags())),
        }
    }

    fn text(&mut self, text: &str, span: &Span, schemas: &[&Json]) -> Option<Json> {
        let known = || schemas.iter().flat_map(|schema| names(schema));
        if schemas.iter().any(|schema| names(schema).is_empty()) || known().any(|name| name == text) {
            return Some(text.into());
        }
        let message = if text.is_empty() { EMPTY_NAME.to_owned() } else { format!("unknown name `{text}`") };
        self.refuse(span, message, suggest(text, known()))
    }

    fn number(&mut self, node: &Node, schema: &Json) -> Option<Json> {
        let number = node.number()?;
        let whole = !kinds(schema).contains(&"number");
        let (least, most) = integer_range(schema);
        let bound = |key: &str| schema[key].as_f64();
        let broken = if !number.is_finite() {
            "must be a finite number".to_owned()
        } else if number.abs() > limits::MAX_MAGNITUDE {
            format!("must lie within ±{:e}", limits::MAX_MAGNITUDE)
        } else if let Some(limit) = bound("minimum").filter(|limit| number < *limit) {
            format!("must be at least {limit}")
        } else if let Some(limit) = bound("exclusiveMinimum").filter(|limit| number <= *limit) {
            format!("must be greater than {limit}")
        } else if let Some(limit) = bound("maximum").filter(|limit| number > *limit) {
            format!("must be at most {limit}")
        } else if !whole {
            return Some(number.into());
        } else {
            let exact = if let Value::Integer(exact) = node.value { exact } else { number as i128 };
            if number.fract() != 0.0 {
                "must be a whole number".to_owned()
            } else if (least..=most).contains(&exact) {
                return Some(if exact < 0 { (exact as i64).into() } else { (exact as u64).into() });
            } else {
                format!("must be from {least} to {most}")
            }
        };
        self.refuse(&node.span, broken, None)
    }

    fn array(&mut self, items: &[Node], span: &Span, schema: &Json) -> Option<Json> {
        let (least, most) = (schema["minItems"].as_u64().unwrap_or(0), schema["maxItems"].as_u64().unwrap_or(u64::MAX));
        let count = items.len() as u64;
        if !(least..=most).contains(&count) {
            let wanted = match (least == most, count < least) {
                (true, _) => format!("needs {least}"),
                (_, true) => format!("needs at least {least}"),
                _ => format!("may have at most {most}"),
            };
            return self.refuse(span, format!("has {count} items, and {wanted}"), None);
        }
        let item_schema = &schema["items"];
        let values = items.iter().enumerate().map_while(|(index, item)| {
            let value = self.within(&format!("[{index}]"), |walk| walk.node(item, item_schema));
            (self.mistakes.len() < MOST_MISTAKES).then(|| value.unwrap_or_else(|| stand_in(item_schema)))
        });
        Some(values.collect())
    }

    fn table(&mut self, entries: &[Entry], span: &Span, schema: &Json) -> Json {
        let properties = &schema["properties"];
        // A table with keys of the author's own, such as a plug-in's settings, says what any value must be.
        let any_other = schema.get("additionalProperties").filter(|values| values.is_object());
        let dot = if self.path.is_empty() { "" } else { "." };
        let mut table = Map::new();
        for Entry { key, key_span, node } in entries {
            if self.mistakes.len() >= MOST_MISTAKES {
                break;
            }
            let value = self.within(&format!("{dot}{key}"), |walk| match properties.get(key).or(any_other) {
                Some(_) if table.contains_key(key) => walk.refuse(key_span, "is given twice".to_owned(), None),
                Some(property) => walk.node(node, property),
                None => {
                    let known = properties.as_object().into_iter().flat_map(Map::keys).map(String::as_str);
                    let message = tag(schema).map_or("unknown key".into(), |tag| format!("`{tag}` has no such key"));
                    walk.refuse(key_span, message, suggest(key, known.filter(|key| !key.starts_with('$'))))
                }
            });
            table.extend(value.map(|value| (key.clone(), value)));
        }
        for key in required(schema) {
            if !entries.iter().any(|entry| entry.key == key) {
                self.within(&format!("{dot}{key}"), |walk| walk.refuse(span, "is missing".to_owned(), None));
            }
            table.entry(key).or_insert_with(|| stand_in(&properties[key]));
        }
        Json::Object(table)
    }

    fn within(&mut self, step: &str, visit: impl FnOnce(&mut Self) -> Option<Json>) -> Option<Json> {
        let length = self.path.len();
        self.path.push_str(step);
        let value = visit(self);
        self.path.truncate(length);
        value
    }

    fn wrong_kind(&mut self, node: &Node, schemas: &[&Json]) -> Option<Json> {
        let mut expected: Vec<&str> = schemas.iter().flat_map(|schema| kinds(schema)).filter_map(in_words).collect();
        expected.dedup();
        let found = in_words(kind(&node.value)).unwrap_or("null");
        let path = &self.path;
        let help = match (&node.value, schemas[0]["type"].as_str()) {
            (Value::Table(_), Some("array")) if !path.contains(['.', '[']) => Some(format!("write `[[{path}]]`")),
            (Value::Text(text), _) => tag(schemas[0]).map(|_| format!("write `{{ type = \"{text}\" }}`")),
            (Value::Integer(_), Some("string")) => Some("put it in quotes".to_owned()),
            _ => None,
        };
        self.refuse(&node.span, format!("expected {}, found {found}", expected.join(" or ")), help)
    }

    fn refuse(&mut self, span: &Span, message: String, help: Option<String>) -> Option<Json> {
        self.mistakes.push(Mistake::new(&self.path, Some(span.clone()), message).help(help));
        None
    }
}

/// The simplest value that fits a schema.
fn stand_in(schema: &Json) -> Json {
    if let Some(branches) = branches(schema) {
        return branches.first().map_or(Json::Null, |branch| stand_in(branch));
    }
    match kinds(schema).first().copied() {
        Some("object") => required(schema).map(|key| (key, stand_in(&schema["properties"][key]))).collect(),
        Some("array") => (0..schema["minItems"].as_u64().unwrap_or(0)).map(|_| stand_in(&schema["items"])).collect(),
        Some("string") => names(schema).first().copied().unwrap_or_default().into(),
        Some("number" | "integer") => 1.into(),
        Some("boolean") => false.into(),
        _ => Json::Null,
    }
}

/// The alternatives of a schema, with those of nested choices among them.
fn branches(schema: &Json) -> Option<Vec<&Json>> {
    let listed = schema.get("oneOf").or(schema.get("anyOf"))?.as_array()?;
    Some(listed.iter().flat_map(|branch| branches(branch).unwrap_or_else(|| vec![branch])).collect())
}

fn tag(schema: &Json) -> Option<&str> {
    schema["properties"]["type"]["const"].as_str()
}

fn strings(value: &Json) -> Vec<&str> {
    let listed = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    listed.iter().filter_map(Json::as_str).collect()
}

fn kinds(schema: &Json) -> Vec<&str> {
    strings(&schema["type"])
}

/// The only texts that a schema allows; empty if it allows any.
fn names(schema: &Json) -> Vec<&str> {
    strings(schema.get("const").unwrap_or(&schema["enum"]))
}

fn required(schema: &Json) -> impl Iterator<Item = &str> {
    strings(&schema["required"]).into_iter()
}

fn integer_range(schema: &Json) -> (i128, i128) {
    let format = schema["format"].as_str().unwrap_or_default();
    let bits: u32 = format.trim_start_matches(char::is_alphabetic).parse().map_or(64, |bits: u32| bits.clamp(8, 64));
    if format.starts_with('u') { (0, (1 << bits) - 1) } else { (-(1 << (bits - 1)), (1 << (bits - 1)) - 1) }
}

fn kind(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Integer(_) | Value::Float(_) => "number",
        Value::Text(_) => "string",
        Value::Date => "date",
        Value::Array(_) => "array",
        Value::Table(_) => "object",
    }
}

fn accepts_kind(schema: &Json, value: &Value) -> bool {
    let found = kind(value);
    kinds(schema).iter().any(|allowed| *allowed == found || (*allowed, found) == ("integer", "number"))
}

fn in_words(kind: &str) -> Option<&'static str> {
    Some(match kind {
        "boolean" => "true or false",
        "integer" => "a whole number",
        "number" => "a number",
        "string" => "text",
        "date" => "a date",
        "array" => "an array",
        "object" => "a table",
        _ => return None,
    })
}
