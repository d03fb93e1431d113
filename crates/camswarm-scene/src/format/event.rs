//! `[[event]]`.

use camswarm::Impulse;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Join, Leave};

/// A time, as `at` or `tick`, and exactly one action.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct EventTable {
    /// Seconds. The event is applied before the first tick at or after this time.
    #[schemars(range(min = 0))]
    pub at: Option<f64>,
    /// Instead of `at`: the tick before which the event is applied.
    pub tick: Option<u64>,
    /// Seconds between repeats. Without it the event happens once.
    #[schemars(range(min = 1e-6))]
    pub every: Option<f64>,
    /// The name of the views that it applies to. The default is every view.
    pub view: Option<String>,
    /// Enables the named camera, and makes it the most recent of its priority.
    pub activate: Option<String>,
    /// Lets the named camera be chosen.
    pub enable: Option<String>,
    /// Keeps the named camera from being chosen.
    pub disable: Option<String>,
    /// Takes the named camera from the views for good.
    pub remove_camera: Option<String>,
    /// Sets a camera's priority.
    pub priority: Option<PriorityChange>,
    /// Turns the live camera by these degrees, as a mouse would.
    pub orbit: Option<Turn>,
    /// Turns whichever camera is live by these degrees a second until changed, as a stick would.
    pub orbit_rate: Option<Turn>,
    /// Multiplies the distance of orbit bodies by this until changed.
    #[schemars(range(min = 0.001, max = 1000))]
    pub zoom: Option<f32>,
    /// Has a target join a group.
    pub join: Option<Join>,
    /// Has a target leave a group.
    pub leave: Option<Leave>,
    /// Has the views watch the named target.
    pub follow: Option<String>,
    /// Takes the named target from the world for good.
    pub remove_target: Option<String>,
    /// Teleports a target, and shifts the rest of its motion.
    pub warp: Option<Warp>,
    /// Shakes every view near a place.
    pub impulse: Option<Impulse>,
    /// Sets the factor on the views' noise and impulses. 0 turns them off.
    #[schemars(range(min = 0, max = 10))]
    pub shake_gain: Option<f32>,
    /// Says how much a target is worth watching. Directors follow the highest.
    pub score: Option<ScoreChange>,
    /// `true`: the live camera lands on its authored pose, and any blend ends.
    pub snap: Option<bool>,
}

/// A camera's new priority.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct PriorityChange {
    /// The camera's name.
    pub camera: String,
    /// The enabled camera of highest priority is live.
    pub value: i32,
}

/// A target's new score.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct ScoreChange {
    /// The target's name.
    pub target: String,
    /// Every target starts at 0.
    #[schemars(range(min = 0))]
    pub value: f32,
}

/// Input for a `dynamic_orbit` body.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Turn {
    /// Counter-clockwise, seen from above.
    #[serde(default)]
    pub yaw_deg: f32,
    /// Upwards.
    #[serde(default)]
    pub pitch_deg: f32,
}

/// A teleport.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Warp {
    /// The target's name.
    pub target: String,
    /// Metres to move it by.
    pub by: [f64; 3],
}
