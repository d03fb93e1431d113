//! Corrections: the stages between body and aim. They never feed back into the body, so snapshots stay ideal.

pub mod confiner;
pub mod edges;
pub mod framing;
pub mod orthographic;
pub mod span;
pub mod tug;

use crate::base::settings::Tracking;
use crate::kernel::passes::stage::StageCode;
use crate::kernel::tuning::PackedParams;
use crate::plugin::custom::CustomStage;

/// What the engine asks of a stage's settings.
pub trait StageVariant {
    /// The pass of its `StageKernel`.
    fn code(&self) -> StageCode;

    /// Its kernel's `Params` for a step of `dt` seconds.
    fn packed(&self, dt: f64) -> PackedParams;
}

impl StageVariant for CustomStage {
    fn code(&self) -> StageCode {
        self.plugin.stage().expect("the catalog binds a camera's plug-ins before it asks").clone()
    }

    fn packed(&self, dt: f64) -> PackedParams {
        self.plugin.packed(&self.settings, Tracking::default(), dt)
    }
}
