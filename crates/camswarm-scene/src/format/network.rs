//! Targets that reach the cameras as packets.

use camswarm::limits::MAX_DELAY_SECONDS;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A target's pose at one moment of its sender's clock, and when the news of it comes.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct PacketTable {
    /// Seconds: it is delivered before the first tick at or after this. The default is its stamp.
    pub arrive: Option<f64>,
    /// Seconds, on the sender's clock.
    #[serde(default)]
    pub stamp: f64,
    /// Metres.
    #[serde(default)]
    pub position: [f64; 3],
    /// Degrees about +Z.
    #[serde(default)]
    pub heading_deg: f64,
    /// Degrees about its own right. Positive lifts its nose.
    #[serde(default)]
    pub pitch_deg: f64,
    /// Degrees about its own forward. Positive leans its top to the right.
    #[serde(default)]
    pub roll_deg: f64,
    /// Carried, and never interpolated.
    #[serde(default = "unit_scale")]
    pub scale: [f32; 3],
    /// Whether the target jumped here. Nothing interpolates up to it, and reaching it warps the cameras.
    #[serde(default)]
    pub teleport: bool,
}

/// A seeded link that every target without `packets` is seen through.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct NetworkTable {
    /// Packets a second for each target.
    #[schemars(range(min = 0.001, max = 1000))]
    pub send_rate: f64,
    /// The least seconds that a packet takes. A target's first packet arrives at once.
    #[schemars(range(min = 0, max = MAX_DELAY_SECONDS))]
    pub latency: f64,
    /// The most seconds that a packet takes on top of that, spread evenly.
    #[schemars(range(min = 0, max = 10))]
    pub jitter: f64,
    /// The share of packets that never arrive.
    #[schemars(range(min = 0, max = 1))]
    pub loss: f64,
    /// `none`, `linear`, `hermite`, or a mode that the program running the scene has registered.
    pub position_interpolation: String,
    /// The same, for rotation.
    pub rotation_interpolation: String,
    /// How far in the past the targets are shown: `auto`, or seconds.
    pub delay: Delay,
}

impl Default for NetworkTable {
    fn default() -> Self {
        Self {
            send_rate: 20.0,
            latency: 0.05,
            jitter: 0.0,
            loss: 0.0,
            position_interpolation: default_mode(),
            rotation_interpolation: default_mode(),
            delay: Delay::default(),
        }
    }
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(untagged)]
pub(crate) enum Delay {
    Named(Auto),
    Seconds(#[schemars(range(min = 0, max = MAX_DELAY_SECONDS))] f64),
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Auto {
    Auto,
}

impl Default for Delay {
    fn default() -> Self {
        Self::Named(Auto::Auto)
    }
}

impl Delay {
    pub fn seconds(self) -> Option<f64> {
        if let Self::Seconds(seconds) = self { Some(seconds) } else { None }
    }
}

pub(super) fn default_mode() -> String {
    "hermite".to_owned()
}

fn unit_scale() -> [f32; 3] {
    [1.0; 3]
}
