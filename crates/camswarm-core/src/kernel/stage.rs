//! What a stage that corrects a camera's pose computes.

use super::context::Context;
use crate::model::pose::PoseLanes;
use crate::simd::lanes::{Lanes, Record};

/// Where in a camera's step a stage runs. Stages at one point run in the order that the camera lists them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum StagePoint {
    /// After the body and the zones' tugs, and before framing, the confiner and the aim.
    ///
    /// It may change the position and the lens. The rotation is still the last step's, and the aim replaces it.
    BeforeAim,
    /// After the aim, and before blends, collision and shake.
    ///
    /// It may change the rotation too. The camera then has no look point, so blends mix it by its angles.
    AfterAim,
}

/// A correction of a camera's pose. Mark `evaluate` `#[inline(always)]`, or it runs several times slower.
///
/// What it does never reaches the body, its snapshots or the aim's next step.
pub trait StageKernel {
    /// Where it runs.
    const AT: StagePoint;

    /// The numbers that all cameras of a definition share: at most 20 floats.
    type Params<F: Lanes>: Record<Lanes = F>;
    /// What each camera remembers: at most 20 floats, which are zeros when it wakes.
    type State<F: Lanes>: Record<Lanes = F>;

    /// Its numbers for a step of `dt` seconds. It is called when the definition or the step's length changes.
    fn params(&self, dt: f64) -> Self::Params<f32>;

    /// One step, which returns the corrected pose.
    fn evaluate<F: Lanes>(
        state: &mut Self::State<F>,
        params: Self::Params<F>,
        pose: PoseLanes<F>,
        cx: &impl Context<F>,
    ) -> PoseLanes<F>;
}
