//! The three sources of targets.

use schemars::JsonSchema;
use serde::Deserialize;

use super::network::{Delay, PacketTable, default_mode};
use crate::tracks::{TrackOptions, Unit, Up};

/// A target that stands, moves steadily, follows keys or is fed by packets.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct TargetTable {
    /// The name that views, cameras and events know it by.
    pub name: String,
    /// Metres, at time 0.
    #[serde(default)]
    pub position: [f64; 3],
    /// Metres a second.
    #[serde(default)]
    pub velocity: [f64; 3],
    /// Degrees about +Z: 0 faces +Y, and positive is counter-clockwise.
    #[serde(default)]
    pub heading_deg: f64,
    /// Instead of `velocity`: poses in order of time, with straight lines between them, held outside them.
    #[serde(default)]
    pub keys: Vec<KeyTable>,
    /// Instead of `velocity` or `keys`: what a network says of it. It stands at `position` until the first arrives.
    #[serde(default)]
    pub packets: Vec<PacketTable>,
    /// With `packets`: `none`, `linear`, `hermite`, or a mode that the program running the scene has registered.
    #[serde(default = "default_mode")]
    pub position_interpolation: String,
    /// The same, for rotation.
    #[serde(default = "default_mode")]
    pub rotation_interpolation: String,
    /// With `packets`: how far in the past it is shown, as `auto` or seconds.
    #[serde(default)]
    pub delay: Delay,
}

/// A target's pose at one moment. What it leaves out stays as it was.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct KeyTable {
    /// Seconds.
    pub at: f64,
    /// Metres.
    pub position: Option<[f64; 3]>,
    /// Degrees about +Z, reached the short way round.
    pub heading_deg: Option<f64>,
}

/// A trajectory file. Its first sample is time 0. Give the other keys only where the file does not say.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct TracksTable {
    /// The path, relative to the scene file.
    pub file: String,
    /// What each column holds, from the left, such as `frame`, `id`, `x`, `y`. `_` skips a column.
    pub columns: Option<Vec<String>>,
    /// Frames a second, for a file that counts frames.
    #[schemars(range(min = 1e-6, max = 1e9))]
    pub fps: Option<f64>,
    /// The unit of the coordinates. The default is the file's, else metres.
    pub unit: Option<Unit>,
    /// The file's vertical axis. The default is the file's, else `z`.
    pub up: Option<Up>,
    /// Factors for x, y and z, for files in fractions of a pitch.
    pub scale: Option<[f64; 3]>,
    /// Seconds: a target is absent during a longer gap. The default is ten usual intervals, at least 1 s.
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub max_gap: Option<f64>,
}

impl TracksTable {
    pub fn options(&self) -> TrackOptions {
        let Self { fps, unit, up, scale, max_gap, .. } = *self;
        TrackOptions { columns: self.columns.clone(), fps, unit, up, scale, max_gap }
    }
}

/// Walkers who wander about, seeded.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct CrowdTable {
    /// How many walkers.
    #[schemars(range(min = 1))]
    pub count: u64,
    /// Metres along x and y of the rectangle, about the origin, that they keep within.
    #[serde(default = "crowd_size")]
    #[schemars(inner(range(min = 0.01)))]
    pub size: [f64; 2],
}

fn crowd_size() -> [f64; 2] {
    [60.0, 60.0]
}
