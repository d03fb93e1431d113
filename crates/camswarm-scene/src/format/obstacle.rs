//! `[[obstacle]]`.

use schemars::JsonSchema;
use serde::Deserialize;

/// Something solid, which cameras with `collision` keep out of and directors cannot see through.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum ObstacleTable {
    /// An upright box.
    Box {
        /// Its middle, in metres.
        centre: [f64; 3],
        /// The whole length of each side, in metres.
        #[schemars(inner(range(min = 0)))]
        size: [f64; 3],
        /// Degrees about +Z, counter-clockwise.
        #[serde(default)]
        heading_deg: f32,
    },
    /// A ball.
    Sphere {
        /// Its middle, in metres.
        centre: [f64; 3],
        /// Metres.
        #[schemars(range(min = 0))]
        radius: f64,
    },
    /// Everything below a level plane.
    Ground {
        /// The plane's z, in metres.
        #[serde(default)]
        height: f64,
    },
}
