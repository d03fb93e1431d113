//! `[heatmap]`.

use schemars::JsonSchema;
use serde::Deserialize;

/// The grid of `--heatmap`. It has no effect on the run.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct HeatmapTable {
    /// The corner with the least x and y, in metres. The default takes in everywhere that the targets go.
    pub min: Option<[f64; 2]>,
    /// The opposite corner. The last cells reach past it if they do not fit evenly.
    pub max: Option<[f64; 2]>,
    /// The side of a cell, in metres. The default is a round number that gives about 100 cells across.
    #[schemars(range(min = 0.001, max = 1e12))]
    pub cell: Option<f64>,
    /// The grid's z, in metres. The default is the ground.
    pub height: Option<f64>,
}
