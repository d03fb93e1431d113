//! The shape of a scene file. The schema comes from these types, so their comments are what editors show.

mod event;
mod heatmap;
mod network;
mod obstacle;
mod schema;
mod sequence;
mod staging;
mod targets;

use camswarm::{Blend, Camera, Director, ShakeLimits};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub(crate) use event::{EventTable, OwnTable, Turn};
pub(crate) use heatmap::HeatmapTable;
pub(crate) use network::{NetworkTable, PacketTable};
pub(crate) use obstacle::ObstacleTable;
pub use schema::schema;
pub(crate) use schema::shared_schema;
pub(crate) use sequence::{SequenceTable, ShotTable};
pub(crate) use staging::{GroupTable, Join, Leave, ZoneTable};
pub(crate) use targets::{CrowdTable, TargetTable, TracksTable};

use crate::limits;

/// Stands for any camera, or for any target.
pub(crate) const ANY: &str = "*";
pub(crate) const DEFAULT_DURATION: f64 = 10.0;
pub(crate) const DEFAULT_RATE: f64 = 60.0;

/// Targets to watch, cameras to watch them with, and the views that switch between those cameras.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "camswarm scene")]
pub(crate) struct SceneFile {
    /// Where an editor finds this schema. It has no effect on the run.
    #[serde(rename = "$schema")]
    _schema: Option<String>,
    /// The version of the scene format.
    #[serde(rename = "version", default = "one")]
    #[schemars(range(min = 1, max = 1))]
    _version: u64,
    #[serde(default)]
    pub run: RunTable,
    /// Targets that move as the scene says.
    #[serde(default)]
    pub target: Vec<TargetTable>,
    /// Targets from a trajectory file, named by their ids.
    pub tracks: Option<TracksTable>,
    /// Generated walkers, named `walker_0`, `walker_1` and so on.
    pub crowd: Option<CrowdTable>,
    pub network: Option<NetworkTable>,
    /// Targets that stand for several others.
    #[serde(default)]
    pub group: Vec<GroupTable>,
    /// Volumes that boost cameras and tug at them.
    #[serde(default)]
    pub zone: Vec<ZoneTable>,
    /// What cameras with `collision` keep out of, and directors cannot see through.
    #[serde(default)]
    #[schemars(length(max = limits::MAX_OBSTACLES))]
    pub obstacle: Vec<ObstacleTable>,
    /// Camera definitions, which any number of views can share.
    #[schemars(length(min = 1))]
    pub camera: Vec<Camera>,
    /// The blend for a switch that no entry matches, and for a change of target. It never inherits.
    #[serde(default)]
    pub default_blend: Blend,
    /// Blends for particular switches. The most specific entry wins.
    #[serde(default)]
    pub blend: Vec<BlendTable>,
    /// Cut-scenes, which `play` events start.
    #[serde(default)]
    #[schemars(length(max = camswarm::limits::MAX_SEQUENCES))]
    pub sequence: Vec<SequenceTable>,
    /// The viewers. Without any, there is one view named `main`.
    #[serde(default)]
    #[schemars(length(max = limits::MAX_VIEW_TABLES))]
    pub view: Vec<ViewTable>,
    /// What happens, and when.
    #[serde(default)]
    #[schemars(length(max = limits::MAX_EVENTS))]
    pub event: Vec<EventTable>,
    #[serde(default)]
    pub heatmap: HeatmapTable,
}

/// How long the run lasts, and how it is cut into ticks.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct RunTable {
    /// Seconds. The default is the span of the trajectory file, else one pass of `steps`, else 10.
    #[schemars(range(min = 0))]
    pub duration: Option<f64>,
    /// Ticks a second.
    #[schemars(range(min = 1e-9, max = 1e6), extend("default" = DEFAULT_RATE))]
    pub rate: Option<f64>,
    /// Instead of `rate`: step lengths in seconds, taken in turn and repeated up to `duration`.
    #[schemars(length(min = 1), inner(range(min = 0)))]
    pub steps: Option<Vec<f64>>,
    /// Decides every random choice.
    #[serde(default)]
    pub seed: u64,
}

/// How to get from one camera to another. Keys left out come from `default_blend`.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct BlendTable {
    /// The outgoing camera's name, or `*` for any.
    #[serde(default = "any")]
    pub from: String,
    /// The incoming camera's name, or `*` for any.
    #[serde(default = "any")]
    pub to: String,
    #[serde(flatten)]
    pub blend: Blend,
}

/// One viewer, or many alike.
#[derive(Debug, Deserialize, Serialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ViewTable {
    /// The name in events and in output. The default is `main` for the first, then `view_1`, `view_2` and so on.
    pub name: Option<String>,
    /// How many views there are of this kind.
    #[schemars(range(min = 1))]
    pub count: u64,
    /// A target's name, or `*` to deal the views out over the targets present and move them on when theirs leaves.
    pub target: String,
    /// Names of cameras. Among equal priorities the first is live at the start. The default is all, in file order.
    #[schemars(length(min = 1))]
    pub cameras: Option<Vec<String>>,
    /// The least and the most seconds between a view's random switches to another of its cameras.
    #[schemars(inner(range(min = 0, max = 1e6)))]
    pub switch_every: Option<[f64; 2]>,
    /// The picture's width over its height. The default is 16:9.
    #[schemars(range(min = 0.01, max = 100))]
    pub aspect: Option<f32>,
    /// Lets each view choose its own camera and target.
    pub director: Option<Director>,
    /// The factor on noise and impulses. 0 turns them off. The default is 1.
    #[schemars(range(min = 0, max = 10))]
    pub shake_gain: Option<f32>,
    /// Caps the sum of the impulses that a view feels, and scales its shake to its lens.
    pub shake_limits: Option<ShakeLimits>,
    /// Which way is up: a direction, or `target` for that of the view's target on every tick. The default is +Z.
    pub up: Option<ViewUp>,
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(untagged)]
pub(crate) enum ViewUp {
    Along([f32; 3]),
    Of(Whose),
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Whose {
    Target,
}

impl Default for ViewTable {
    fn default() -> Self {
        Self {
            name: None,
            count: 1,
            target: any(),
            cameras: None,
            switch_every: None,
            aspect: None,
            director: None,
            shake_gain: None,
            shake_limits: None,
            up: None,
        }
    }
}

fn one() -> u64 {
    1
}

fn any() -> String {
    ANY.to_owned()
}
