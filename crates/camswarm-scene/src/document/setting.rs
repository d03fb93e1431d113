//! Values that are put into a document from outside it, by dotted key.

use camswarm::plugin::Plugins;

use super::{Entry, Node, Value, conform, parse};
use crate::diagnostic::{Mistake, Source, Span, suggest};
use crate::format::shared_schema;
use crate::limits;

/// A key such as `camera.wide.body.radius`, and its value as JSON.
#[derive(Clone, Debug)]
pub(crate) struct Setting {
    pub key: String,
    pub json: String,
}

/// A place beyond any text, by which a mistake is traced back to the setting of this number.
fn span_of(number: usize) -> Span {
    usize::MAX - number..usize::MAX
}

/// Applies `settings` in order.
pub(crate) fn apply(document: &mut Node, settings: &[Setting]) -> Result<(), Mistake> {
    settings.iter().enumerate().try_for_each(|(number, setting)| {
        let span = span_of(number);
        setting.apply(document, &span).map_err(|mistake| Mistake { span: Some(span), ..mistake })
    })
}

/// Has each mistake in a setting name that setting's key, as it was given.
pub(crate) fn blame(mut mistakes: Vec<Mistake>, settings: &[Setting]) -> Vec<Mistake> {
    for mistake in &mut mistakes {
        let Some(setting) = mistake.span.as_ref().and_then(|span| settings.get(usize::MAX - span.start)) else {
            continue;
        };
        let is_said = mistake.key.is_empty() || mistake.key == setting.key;
        let within = if is_said { String::new() } else { format!(", at {}", mistake.key) };
        mistake.key = format!("the override `{}`{within}", setting.key);
    }
    mistakes
}

impl Setting {
    fn apply(&self, document: &mut Node, span: &Span) -> Result<(), Mistake> {
        let mut value = parse(&Source::new("value.json", &self.json))?;
        if !matches!(value.value, Value::Null) {
            value.move_to(span);
            return put(document, (&self.key, span), value, 0).map(drop);
        }
        let mut trial = document.clone();
        if put(&mut trial, (&self.key, span), value, 0)? {
            *document = trial;
            return Ok(());
        }
        // There was nothing to take out, which is no mistake unless the key is misspelt. Only keys are at `span`.
        let (Ok((_, mistakes)) | Err(mistakes)) = conform(&trial, shared_schema(), &Plugins::default());
        mistakes.into_iter().find(|mistake| mistake.span.as_ref() == Some(span)).map_or(Ok(()), Err)
    }
}

impl Node {
    fn move_to(&mut self, span: &Span) {
        self.span = span.clone();
        match &mut self.value {
            Value::Array(items) => items.iter_mut().for_each(|item| item.move_to(span)),
            Value::Table(entries) => {
                for entry in entries {
                    entry.key_span = span.clone();
                    entry.node.move_to(span);
                }
            }
            _ => {}
        }
    }
}

fn refusal(message: impl Into<String>) -> Mistake {
    Mistake::new("", None, message)
}

/// Puts `value` at `key` within `node`, and makes the tables on the way. Null takes out what is there, and gives `true`.
fn put(node: &mut Node, (key, key_span): (&str, &Span), value: Node, depth: usize) -> Result<bool, Mistake> {
    let takes_out = |rest: &str| rest.is_empty() && matches!(value.value, Value::Null);
    if depth >= limits::MAX_NESTING {
        return Err(refusal(format!("a key may have at most {} parts", limits::MAX_NESTING)));
    }
    let (child, rest) = match &mut node.value {
        Value::Array(items) => {
            let (place, rest) = find_item(items, key)?;
            if takes_out(rest) {
                items.remove(place);
                return Ok(true);
            }
            (&mut items[place], rest)
        }
        Value::Table(entries) => {
            let (name, rest) = key.split_at(key.find(['.', '[']).unwrap_or(key.len()));
            if name.is_empty() {
                return Err(refusal("expected a key such as `run.seed` or `camera[0].body.radius`"));
            }
            let found = entries.iter().position(|entry| entry.key == name);
            if let Some(place) = found.filter(|_| takes_out(rest)) {
                entries.remove(place);
                return Ok(true);
            }
            if found.is_none() && rest.starts_with('[') {
                return Err(refusal(format!("the scene leaves `{name}` out, so give the whole of it")));
            }
            let place = found.unwrap_or_else(|| {
                let node = Node { span: value.span.clone(), value: Value::Null };
                entries.push(Entry { key: name.to_owned(), key_span: key_span.clone(), node });
                entries.len() - 1
            });
            (&mut entries[place].node, rest)
        }
        _ => return Err(refusal(format!("`{key}` is sought in something that is neither a table nor an array"))),
    };
    if rest.is_empty() {
        *child = value;
        return Ok(false);
    }
    if matches!(child.value, Value::Null) {
        *child = Node { span: value.span.clone(), value: Value::Table(Vec::new()) };
    }
    put(child, (rest.strip_prefix('.').unwrap_or(rest), key_span), value, depth + 1)
}

/// The item that `key` starts with, by `[number]` or by its `name`, and the rest of the key.
fn find_item<'k>(items: &[Node], key: &'k str) -> Result<(usize, &'k str), Mistake> {
    let is_whole = |rest: &str| rest.is_empty() || rest.starts_with(['.', '[']);
    if let Some(numbered) = key.strip_prefix('[') {
        let found = numbered.split_once(']').and_then(|(number, rest)| Some((number.parse::<usize>().ok()?, rest)));
        return match found.filter(|(_, rest)| is_whole(rest)) {
            Some((place, rest)) if place < items.len() => Ok((place, rest)),
            Some((place, _)) => Err(refusal(format!("there is no [{place}] among {}, counted from 0", items.len()))),
            None => Err(refusal("expected a whole number between `[` and `]`")),
        };
    }
    let names = || items.iter().enumerate().filter_map(|(place, item)| Some((place, item.get("name")?.text()?)));
    // A name may have dots in it, so the longest that fits is taken.
    let fitting = names().filter_map(|(place, name)| Some((place, key.strip_prefix(name)?)));
    fitting.filter(|(_, rest)| is_whole(rest)).min_by_key(|(_, rest)| rest.len()).ok_or_else(|| {
        let name = key.split(['.', '[']).next().unwrap_or_default();
        let help = suggest(name, names().map(|(_, name)| name));
        refusal(format!("nothing there is named `{name}`")).help(help.or(Some("number it, as in `[0]`".to_owned())))
    })
}
