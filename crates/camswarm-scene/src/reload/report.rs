//! What a load did.

use std::fmt;

/// What a load changed in the engine. It displays as one line for a log.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reloaded {
    /// By name.
    pub cameras: Changes,
    /// As `from -> to`, with `*` for any camera, and as `default` for `[default_blend]`.
    pub blends: Changes,
    /// By name.
    pub sequences: Changes,
}

/// The changes to one kind of table.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Changes {
    /// New in the text, or gone from the engine since the last load.
    pub added: Vec<String>,
    /// Edited in place.
    pub changed: Vec<String>,
    /// Gone from the text.
    pub removed: Vec<String>,
}

impl Reloaded {
    /// Whether the engine was left alone.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

impl fmt::Display for Reloaded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut parts = Vec::new();
        for (kind, changes) in [("camera", &self.cameras), ("blend", &self.blends), ("sequence", &self.sequences)] {
            let lists = [("added", &changes.added), ("changed", &changes.changed), ("removed", &changes.removed)];
            for (verb, names) in lists.into_iter().filter(|(_, names)| !names.is_empty()) {
                parts.push(format!("{verb} {kind}{} `{}`", if names.len() > 1 { "s" } else { "" }, names.join("`, `")));
            }
        }
        if parts.is_empty() { f.write_str("nothing changed") } else { f.write_str(&parts.join("; ")) }
    }
}
