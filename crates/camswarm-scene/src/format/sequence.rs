//! `[[sequence]]`.

use camswarm::Blend;
use camswarm::limits::MAX_SHOTS;
use schemars::JsonSchema;
use serde::Deserialize;

/// A cut-scene: shots that a view shows in turn, before it goes back to its own cameras.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct SequenceTable {
    /// The name that `play` events know it by.
    pub name: String,
    /// In the order that they are shown.
    #[schemars(length(min = 1, max = MAX_SHOTS))]
    pub shots: Vec<ShotTable>,
    /// The blend back, in place of the `[[blend]]` for that switch. Either inherits, unless this says otherwise.
    pub hand_back: Option<Blend>,
}

/// One camera's turn.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct ShotTable {
    /// The camera's name. A view need not list it.
    pub camera: String,
    /// Seconds from its start to the next shot's, with the blend that leads to it.
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub duration: f32,
    /// The blend that leads to it, in place of the `[[blend]]` for that switch.
    pub blend: Option<Blend>,
    /// Instead of `blend`: whether the view cuts to it.
    #[serde(default)]
    pub cut: bool,
}
