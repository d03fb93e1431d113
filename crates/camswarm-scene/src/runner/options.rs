//! How to run a scene.

use std::ops::Range;
use std::str::FromStr;

use camswarm::Simd;

use crate::ParseError;

/// Settings of one run. The default plays all of the scene, as written.
#[derive(Clone, Debug)]
pub struct RunOptions {
    pub(super) until: Option<f64>,
    pub(super) shard: Shard,
    pub(super) simd: Simd,
    pub(super) inheritance: bool,
    pub(super) extra_memory: u64,
}

impl Default for RunOptions {
    fn default() -> Self {
        Self { until: None, shard: Shard::WHOLE, simd: Simd::Auto, inheritance: true, extra_memory: 0 }
    }
}

impl RunOptions {
    /// The default.
    pub fn new() -> Self {
        Self::default()
    }

    /// Stops with the last tick at or before these seconds, if the scene has not ended by then. Tick 0 always runs.
    #[must_use]
    pub fn until(self, seconds: f64) -> Self {
        Self { until: Some(seconds), ..self }
    }

    /// Runs only a share of the views.
    #[must_use]
    pub fn shard(self, shard: Shard) -> Self {
        Self { shard, ..self }
    }

    /// Sets the engine's instruction set.
    #[must_use]
    pub fn simd(self, simd: Simd) -> Self {
        Self { simd, ..self }
    }

    /// With `false`, every blend entry and sequence runs as if its `inherit_state` were off, for comparison.
    #[must_use]
    pub fn inheritance(self, inheritance: bool) -> Self {
        Self { inheritance, ..self }
    }

    /// Has the run refused unless these bytes fit too: what you will take beside it, such as
    /// [`Footprint::saving`](crate::Footprint::saving).
    #[must_use]
    pub fn extra_memory(self, bytes: u64) -> Self {
        Self { extra_memory: bytes, ..self }
    }
}

/// One of several equal, consecutive shares of a scene's views. It parses from text such as `0/4`.
///
/// A view's poses are the same, bit for bit, in its shard and in the whole run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shard {
    pub(super) index: u32,
    pub(super) count: u32,
}

impl Shard {
    /// Every view.
    pub const WHOLE: Self = Self { index: 0, count: 1 };

    /// Share `index`, from 0, of `count`. `None` unless `index` is below `count`.
    pub fn new(index: u32, count: u32) -> Option<Self> {
        (index < count).then_some(Self { index, count })
    }

    pub(super) fn share_of(self, views: usize) -> Range<usize> {
        let edge = |index: u32| (views as u64 * u64::from(index) / u64::from(self.count)) as usize;
        edge(self.index)..edge(self.index + 1)
    }
}

impl FromStr for Shard {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        text.split_once('/')
            .and_then(|(index, count)| Self::new(index.trim().parse().ok()?, count.trim().parse().ok()?))
            .ok_or_else(|| ParseError("expected I/N with I from 0 to N - 1, such as 0/4".to_owned()))
    }
}
