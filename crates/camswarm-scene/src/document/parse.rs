//! From a file's bytes to a [`Node`].

use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};
use jsonc_parser::ast::Value as Json;
use jsonc_parser::common::Ranged;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Entry, Node, Value, census};
use crate::characters::stray_near;
use crate::diagnostic::{Mistake, Source, Span};
use crate::limits;

/// Reads a text file in any of the encodings that editors save.
pub(crate) fn read_text(path: &Path) -> Result<String, Mistake> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(limits::MAX_FILE_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|error| Mistake::new("", None, format!("cannot read the scene: {error}")))?;
    decode(&bytes)
}

/// The same, from the file's bytes.
pub(crate) fn decode(bytes: &[u8]) -> Result<String, Mistake> {
    match (check_is_text(bytes), check_size(bytes.len())) {
        (Err(binary), Err(large)) => return Err(binary.help(large.message)),
        (binary, large) => binary.and(large)?,
    }
    let unmarked: &'static Encoding = if str::from_utf8(bytes).is_ok() { UTF_8 } else { WINDOWS_1252 };
    // A byte-order mark overrides the encoding given.
    Ok(unmarked.decode(bytes).0.into_owned())
}

/// Text has no zero bytes, unless it is UTF-16.
fn check_is_text(bytes: &[u8]) -> Result<(), Mistake> {
    let is_utf16 = Encoding::for_bom(bytes).is_some_and(|(encoding, _)| encoding != UTF_8);
    let Some(zero) = memchr::memchr(0, bytes).filter(|_| !is_utf16) else { return Ok(()) };
    let every_other_is_zero =
        zero < 2 && bytes.iter().take(64).enumerate().all(|(at, it)| (*it == 0) == (at % 2 == zero));
    let message = if every_other_is_zero {
        "this is UTF-16 without a byte-order mark; save it as UTF-8".to_owned()
    } else {
        format!("this is a binary file (byte {zero} is zero), and a scene is TOML or JSON text")
    };
    Err(Mistake::new("", None, message))
}

fn check_size(bytes: usize) -> Result<(), Mistake> {
    if bytes as u64 <= limits::MAX_FILE_BYTES {
        return Ok(());
    }
    let message = format!("a scene may be at most {} MiB", limits::MAX_FILE_BYTES >> 20);
    Err(Mistake::new("", None, message).help("long motions belong in a trajectory file: see `[tracks]`".to_owned()))
}

/// Parses JSON if the text opens with a brace, which TOML never does, or if its name says so. Else TOML.
pub(crate) fn parse(source: &Source) -> Result<Node, Mistake> {
    check_size(source.text.len())?;
    let is_json = source.text.trim_start().starts_with('{') || source.name.to_lowercase().ends_with(".json");
    census::check(&source.text, is_json)?;
    if is_json {
        let options = jsonc_parser::ParseOptions { allow_missing_commas: false, ..Default::default() };
        let parsed = jsonc_parser::parse_to_ast(&source.text, &Default::default(), &options).map_err(|error| {
            syntax_error(source, "JSON", Some(error.range().start..error.range().end), &error.kind().to_string())
        })?;
        from_json(parsed.value.ok_or_else(|| Mistake::new("", None, "the file is empty"))?, 0)
    } else {
        let parsed = DeTable::parse(&source.text)
            .map_err(|error| syntax_error(source, "TOML", error.span(), error.message()))?;
        from_toml(Spanned::new(parsed.span(), DeValue::Table(parsed.into_inner())), 0)
    }
}

/// A parser says what it expected, which is no help when the line looks right.
fn syntax_error(source: &Source, language: &str, span: Option<Span>, message: &str) -> Mistake {
    match span.as_ref().and_then(|span| stray_near(&source.text, span.start)) {
        Some((span, stray)) => Mistake::new("", Some(span), format!("not valid {language}: here is {stray}"))
            .help("delete it, and type what it stands for".to_owned()),
        None => Mistake::new("", span, format!("not valid {language}: {message}")),
    }
}

pub(super) fn check_depth(depth: usize, span: &Span) -> Result<(), Mistake> {
    if depth <= limits::MAX_NESTING {
        return Ok(());
    }
    Err(Mistake::new(
        "",
        Some(span.clone()),
        format!("tables and arrays may nest at most {} deep", limits::MAX_NESTING),
    ))
}

fn from_toml(spanned: Spanned<DeValue<'_>>, depth: usize) -> Result<Node, Mistake> {
    let span = spanned.span();
    check_depth(depth, &span)?;
    let value = match spanned.into_inner() {
        DeValue::String(text) => Value::Text(text.into_owned()),
        DeValue::Integer(whole) => match i128::from_str_radix(whole.as_str(), whole.radix()) {
            Ok(whole) => Value::Integer(whole),
            Err(_) => Value::Float(f64::INFINITY),
        },
        DeValue::Float(number) => Value::Float(number.as_str().parse().unwrap_or(f64::NAN)),
        DeValue::Boolean(flag) => Value::Bool(flag),
        DeValue::Datetime(_) => Value::Date,
        DeValue::Array(items) => {
            Value::Array(items.into_iter().map(|item| from_toml(item, depth + 1)).collect::<Result<_, _>>()?)
        }
        DeValue::Table(table) => {
            let entries = table.into_iter().map(|(key, value)| {
                let key_span = key.span();
                Ok(Entry { key: key.into_inner().into_owned(), key_span, node: from_toml(value, depth + 1)? })
            });
            Value::Table(entries.collect::<Result<_, Mistake>>()?)
        }
    };
    Ok(Node { span, value })
}

fn from_json(json: Json<'_>, depth: usize) -> Result<Node, Mistake> {
    let span = json.start()..json.end();
    check_depth(depth, &span)?;
    let value = match json {
        Json::StringLit(text) => Value::Text(text.value.into_owned()),
        Json::NumberLit(number) => match number.value.parse() {
            Ok(whole) => Value::Integer(whole),
            Err(_) => Value::Float(number.value.parse().unwrap_or(f64::NAN)),
        },
        Json::BooleanLit(flag) => Value::Bool(flag.value),
        Json::NullKeyword(_) => Value::Null,
        Json::Array(array) => {
            Value::Array(array.elements.into_iter().map(|item| from_json(item, depth + 1)).collect::<Result<_, _>>()?)
        }
        Json::Object(object) => {
            let entries = object.properties.into_iter().map(|property| {
                let key_span = property.name.start()..property.name.end();
                Ok(Entry { key: property.name.into_string(), key_span, node: from_json(property.value, depth + 1)? })
            });
            Value::Table(entries.collect::<Result<_, Mistake>>()?)
        }
    };
    Ok(Node { span, value })
}
