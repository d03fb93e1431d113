//! The three sources of targets.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use super::network::{Delay, PacketTable, default_mode};
use crate::ParseError;
use crate::tracks::{Axes, TrackOptions, Unit, Up};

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
    /// Degrees about its own right, after the heading. Positive lifts its nose.
    #[serde(default)]
    pub pitch_deg: f64,
    /// Degrees about its own forward, after the pitch. Positive leans its top to the right.
    #[serde(default)]
    pub roll_deg: f64,
    /// Its box for sight: metres along its right, forward and up, 0 or more. Without one it is a point.
    pub size: Option<[f32; 3]>,
    /// The box's middle, in metres from its position along those axes. The default is half its height up.
    pub centre: Option<[f32; 3]>,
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
    /// Degrees about its own right, likewise.
    pub pitch_deg: Option<f64>,
    /// Degrees about its own forward, likewise.
    pub roll_deg: Option<f64>,
}

/// A trajectory file. Its first sample is time 0. Give the other keys only where the file does not say.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct TracksTable {
    /// The path, relative to the scene file.
    pub file: String,
    /// What each column holds, from the left, such as `frame`, `id`, `x`, `y`. `_` skips a column.
    pub columns: Option<Vec<String>>,
    /// What single columns hold, such as `{ timestamp = "time_us" }`. The others are found as usual.
    #[serde(default)]
    pub column: BTreeMap<String, String>,
    /// Read only rows with these values, such as `{ gameId = 2, team = ["home", "ball"] }`.
    #[serde(default, rename = "where")]
    pub only: BTreeMap<String, Wanted>,
    /// Seconds after the first sample: earlier samples are left out.
    #[schemars(range(min = 0))]
    pub from: Option<f64>,
    /// Frames a second, for a file that counts frames.
    #[schemars(range(min = 1e-6, max = 1e9))]
    pub fps: Option<f64>,
    /// The unit of the coordinates. The default is the file's, else metres.
    pub unit: Option<Unit>,
    /// The file's vertical axis. The default is the file's, else `z`.
    pub up: Option<Up>,
    /// The axes of the file's positions and rotations, in place of `up`.
    pub axes: Option<Axes>,
    /// For quaternions, which of a body's axes face forward and up: `ros`, `optical`, or two such as `z,-y`.
    pub body_axes: Option<String>,
    /// The encoding of the text, such as `windows-1251` or `shift_jis`.
    pub encoding: Option<String>,
    /// The sheet to read, in a workbook with several tables.
    pub sheet: Option<String>,
    /// Factors for x, y and z: `[105, 68, 1]` for fractions of a pitch, or `[105, -68, 1]` if y runs down the picture.
    pub scale: Option<[f64; 3]>,
    /// Seconds: a target is absent during a longer gap. The default is ten usual intervals, at least 1 s.
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub max_gap: Option<f64>,
    /// Each target's box for sight: metres along its right, forward and up, 0 or more. Without one they are points.
    pub target_size: Option<[f32; 3]>,
    /// The box's middle, in metres from the tracked point. The default is half its height up; for heads it is down.
    pub target_centre: Option<[f32; 3]>,
}

/// One value to choose rows by, or several of which any will do.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(untagged)]
pub(crate) enum Wanted {
    Text(String),
    Whole(i64),
    Flag(bool),
    Several(#[schemars(length(min = 1))] Vec<WantedOne>),
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(untagged)]
pub(crate) enum WantedOne {
    Text(String),
    Whole(i64),
}

impl Wanted {
    fn texts(&self) -> Vec<String> {
        let text = |one: &WantedOne| match one {
            WantedOne::Text(text) => text.clone(),
            WantedOne::Whole(number) => number.to_string(),
        };
        match self {
            Self::Text(text) => vec![text.clone()],
            Self::Whole(number) => vec![number.to_string()],
            Self::Flag(flag) => vec![flag.to_string()],
            Self::Several(values) => values.iter().map(text).collect(),
        }
    }
}

impl TracksTable {
    pub fn options(&self) -> Result<TrackOptions, ParseError> {
        let Self { fps, unit, up, scale, max_gap, from, axes, .. } = *self;
        let only =
            self.only.iter().flat_map(|(name, wanted)| wanted.texts().into_iter().map(|text| (name.clone(), text)));
        Ok(TrackOptions {
            columns: self.columns.clone(),
            column: self.column.clone().into_iter().collect(),
            only: only.collect(),
            body_axes: self.body_axes.as_deref().map(str::parse).transpose()?,
            encoding: self.encoding.clone(),
            sheet: self.sheet.clone(),
            fps,
            unit,
            up,
            scale,
            max_gap,
            from,
            axes,
        })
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
    /// Each walker's box for sight: metres along its right, forward and up, 0 or more. Without one they are points.
    pub target_size: Option<[f32; 3]>,
}

fn crowd_size() -> [f64; 2] {
    [60.0, 60.0]
}
