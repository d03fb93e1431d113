//! A parsed TOML or JSON text that remembers where each key and value stands.

mod census;
mod conform;
mod fingerprint;
mod parse;
pub(crate) mod setting;

pub(crate) use conform::conform;
pub(crate) use parse::{decode, parse, read_text};

use crate::diagnostic::{Mistake, Span};

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub span: Span,
    pub value: Value,
}

#[derive(Clone, Debug)]
pub(crate) enum Value {
    Null,
    Bool(bool),
    Integer(i128),
    Float(f64),
    Text(String),
    /// TOML has dates, and scenes have no use for them.
    Date,
    Array(Vec<Node>),
    Table(Vec<Entry>),
}

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub key: String,
    pub key_span: Span,
    pub node: Node,
}

impl Node {
    /// The node at a path such as `camera[0].body.radius`.
    pub fn get(&self, path: &str) -> Option<&Node> {
        steps(path).try_fold(self, Node::child)
    }

    /// A mistake at `path`. A key that the text leaves out is blamed on the nearest table that it does have.
    pub fn mistake(&self, path: impl Into<String>, message: impl Into<String>) -> Mistake {
        let path = path.into();
        let nearest = steps(&path).scan(self, |node, step| {
            *node = node.child(step)?;
            Some(node.span.clone())
        });
        let span = nearest.last();
        Mistake::new(path, span, message)
    }

    pub fn number(&self) -> Option<f64> {
        match self.value {
            Value::Integer(number) => Some(number as f64),
            Value::Float(number) => Some(number),
            _ => None,
        }
    }

    pub fn text(&self) -> Option<&str> {
        if let Value::Text(text) = &self.value { Some(text) } else { None }
    }

    fn child(&self, step: &str) -> Option<&Node> {
        match &self.value {
            Value::Array(items) => items.get(step.parse::<usize>().ok()?),
            Value::Table(entries) => entries.iter().find(|entry| entry.key == step).map(|entry| &entry.node),
            _ => None,
        }
    }
}

fn steps(path: &str) -> impl Iterator<Item = &str> {
    path.split(['.', '[', ']']).filter(|step| !step.is_empty())
}

/// Whether one path is the other, or lies within it.
pub(crate) fn paths_overlap(a: &str, b: &str) -> bool {
    steps(a).zip(steps(b)).all(|(a, b)| a == b)
}
