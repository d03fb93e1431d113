//! Collects the mistakes that the schema cannot see: names, and values that depend on each other.

use std::collections::BTreeMap;

use camswarm::Problem;

use crate::diagnostic::{EMPTY_NAME, Mistake, suggest};
use crate::document::{Node, Value, paths_overlap};
use crate::format::ANY;
use crate::motion::Roster;

/// Beyond this many mistakes of shape, looking for more would only be slow.
const MOST_FAULTS: usize = 200;

pub(super) struct SceneChecker<'d> {
    pub document: &'d Node,
    pub mistakes: Vec<Mistake>,
    /// How many of `mistakes` the schema found. What it put in their place must not be blamed again.
    of_shape: usize,
    /// Some targets' names could not be read, so an unknown one may be right.
    pub targets_unknown: bool,
}

impl<'d> SceneChecker<'d> {
    pub fn new(document: &'d Node, mistakes: Vec<Mistake>) -> Self {
        Self { document, of_shape: mistakes.len(), mistakes, targets_unknown: false }
    }

    pub fn has(&self, path: &str) -> bool {
        self.document.get(path).is_some()
    }

    /// Whether the schema found a mistake at, within or around `path`.
    pub fn is_misshapen(&self, path: &str) -> bool {
        self.of_shape > MOST_FAULTS
            || self.mistakes[..self.of_shape].iter().any(|mistake| paths_overlap(&mistake.key, path))
    }

    pub fn refuse(&mut self, path: &str, message: impl Into<String>) {
        self.refuse_with(path, message, || None);
    }

    pub fn refuse_with(&mut self, path: &str, message: impl Into<String>, help: impl FnOnce() -> Option<String>) {
        if !self.is_misshapen(path) {
            let help = (self.mistakes.len() < MOST_FAULTS).then(help).flatten();
            self.mistakes.push(self.document.mistake(path, message).help(help));
        }
    }

    pub fn refuse_problems(&mut self, table: &str, problems: impl IntoIterator<Item = Problem>) {
        for problem in problems {
            self.refuse(&format!("{table}.{}", problem.key), problem.reason);
        }
    }

    /// Refuses a table that gives several of `keys`, which stand in place of each other.
    pub fn at_most_one(&mut self, table: &str, keys: &[&str]) {
        let value = |key: &str| self.document.get(&format!("{table}.{key}")).map(|node| &node.value);
        let mut given = keys.iter().filter(|key| !matches!(value(key), None | Some(Value::Null)));
        if let Some((first, second)) = given.next().zip(given.next()) {
            self.refuse(&format!("{table}.{second}"), format!("give `{first}` or `{second}`, not both"));
        }
    }

    /// Whether `count` is within `limit`.
    pub fn limit(&mut self, path: &str, count: u64, limit: usize, what: &str) -> bool {
        let within = count <= limit as u64;
        if !within {
            self.refuse(path, format!("{count} {what} are more than the limit of {limit}"));
        }
        within
    }

    /// Numbers the names of an array of tables, which must be distinct.
    pub fn number<'n>(&mut self, kind: &'static str, names: impl IntoIterator<Item = &'n str>) -> Names {
        let mut numbers = BTreeMap::new();
        for (number, name) in names.into_iter().enumerate() {
            let path = format!("{kind}[{number}].name");
            if name.is_empty() {
                self.refuse(&path, format!("{EMPTY_NAME}, and a {kind} needs one"));
            } else if name == ANY {
                self.refuse(&path, format!("a {kind} needs a name, and `*` is not one"));
            } else if *numbers.entry(name.to_owned()).or_insert(number) != number {
                self.refuse(&path, format!("another {kind} is already named `{name}`"));
            }
        }
        Names { kind, numbers }
    }

    pub fn find(&mut self, path: &str, names: &Names, name: &str) -> Option<usize> {
        let found = names.numbers.get(name).copied();
        if found.is_none() {
            let known = names.numbers.keys().map(String::as_str);
            self.refuse_with(path, unknown(names.kind, name), || suggest(name, known));
        }
        found
    }

    pub fn find_target(&mut self, path: &str, roster: &Roster, name: &str) -> Option<usize> {
        let found = roster.find(name);
        if found.is_none() && !self.targets_unknown {
            self.refuse_with(path, unknown("target", name), || {
                let targets = (roster.len()..roster.len() + roster.groups.len()).chain(0..roster.len());
                let known: Vec<_> = targets.take(1000).map(|target| roster.name(target)).collect();
                suggest(name, known.iter().map(AsRef::as_ref))
            });
        }
        found
    }
}

pub(super) fn unknown(kind: &str, name: &str) -> String {
    if name.is_empty() {
        format!("{EMPTY_NAME}, and must be a {kind}'s")
    } else {
        format!("no {kind} is named `{name}`")
    }
}

pub(super) struct Names {
    kind: &'static str,
    pub numbers: BTreeMap<String, usize>,
}

impl Names {
    /// Numbers names that are known to be distinct.
    pub fn in_order<'n>(kind: &'static str, names: impl IntoIterator<Item = &'n str>) -> Self {
        Self { kind, numbers: names.into_iter().map(str::to_owned).zip(0..).collect() }
    }
}
