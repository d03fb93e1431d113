//! The account of how a file was read.

use std::borrow::Cow;
use std::fmt;

use serde::{Deserialize, Serialize};

/// What was found in a file, and every decision taken on the way.
///
/// It displays as a table for people, without the warnings. It serialises with the keys `targets`, `samples`,
/// `duration` (seconds), `min`, `max` and `origin` (metres, Z up), `has_rotation`, `decisions` and `warnings`.
/// A file in degrees also has `geographic_origin`, a latitude and a longitude.
#[derive(Debug, Clone, Serialize)]
pub struct TrackReport {
    pub(super) targets: usize,
    pub(super) samples: usize,
    pub(super) duration: f64,
    pub(super) min: [f64; 3],
    pub(super) max: [f64; 3],
    pub(super) origin: [f64; 3],
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) geographic_origin: Option<[f64; 2]>,
    pub(super) has_rotation: bool,
    pub(super) decisions: Vec<Decision>,
    pub(super) warnings: Vec<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Decision {
    topic: Cow<'static, str>,
    choice: String,
}

/// Collects decisions and doubts while the stages run.
#[derive(Default)]
pub struct Log {
    pub decisions: Vec<Decision>,
    pub warnings: Vec<String>,
}

impl Log {
    pub fn decide(&mut self, topic: &'static str, choice: impl Into<String>) {
        self.decisions.push(Decision { topic: topic.into(), choice: choice.into() });
    }

    pub fn warn(&mut self, warning: impl Into<String>) {
        self.warnings.push(warning.into());
    }
}

impl fmt::Display for TrackReport {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "{:<10} {}", "targets", self.targets)?;
        writeln!(out, "{:<10} {}", "samples", self.samples)?;
        write!(out, "{:<10} {} s", "duration", short(self.duration))?;
        for (axis, name) in ["x", "y", "z"].iter().enumerate() {
            write!(out, "\n{name:<10} {} to {} m", short(self.min[axis]), short(self.max[axis]))?;
        }
        writeln!(out)?;
        self.decisions.iter().try_for_each(|decision| write!(out, "\n{:<10} {}", decision.topic, decision.choice))
    }
}

/// A number to four decimals, without trailing zeros.
pub fn short(value: f64) -> String {
    format!("{value:.4}").trim_end_matches('0').trim_end_matches('.').to_owned()
}
