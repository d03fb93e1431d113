//! `[[event]]`.

use camswarm::Impulse;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Join, Leave, ViewUp};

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
    /// Multiplies the distance of orbits, third persons and slides, or their orthographic height, by this until changed.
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
    /// `true`: the views start afresh, and forget their lags, angles, blend, sequence, collision and shake.
    pub reset: Option<bool>,
    /// Has the views show the named sequence from its start.
    pub play: Option<String>,
    /// `true`: the views' sequence ends early, and hands back.
    pub stop: Option<bool>,
    /// Holds at this weight the blend that this tick starts, or else the one that runs.
    #[schemars(range(min = 0, max = 1))]
    pub hold_blend: Option<f32>,
    /// `true`: a held blend goes on from its weight.
    pub release_blend: Option<bool>,
    /// Sets which way is up for the views: a direction, or `target` for their target's on every tick.
    pub up: Option<ViewUp>,
    /// Gives the views numbers of their own for one camera.
    pub own: Option<OwnTable>,
    /// Takes back the views' own numbers for the named camera.
    pub clear_own: Option<String>,
    /// Says whom a role stands for in the views.
    pub bind: Option<Binding>,
    /// Leaves the named role empty: a lock-on ends, and a body or an aim watches the view's target.
    pub unbind: Option<String>,
}

/// A view's own numbers. Those left out stay as they are.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct OwnTable {
    /// The camera's name. The views need not list it.
    pub camera: String,
    /// In place of the lens's field of view.
    #[schemars(range(min = 1, max = 179))]
    pub fov_deg: Option<f32>,
    /// A factor on its distance or orthographic height, on top of the view's `zoom`.
    #[schemars(range(min = 0.001, max = 1000))]
    pub zoom: Option<f32>,
    /// Where a `track` body heads for, as a share of its length.
    #[schemars(range(min = 0, max = 1))]
    pub track_progress: Option<f32>,
}

/// A target in a role.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Binding {
    /// A name that a camera has in `target` or `lock_on`, and that is no target's.
    pub role: String,
    /// The target's name.
    pub target: String,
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

/// Input for a `dynamic_orbit` or `third_person` body.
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
