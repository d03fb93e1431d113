//! The composed shot: its angles are its identity, so it publishes them and never adopts.

use super::BodyVariant;
use crate::base::settings::{Checker, tracker_settings};
use crate::kernel::body::{BodyKernel, Placement};
use crate::kernel::context::Context;
use crate::kernel::passes::body::BodyCode;
use crate::kernel::tuning::{PackedParams, pack};
use crate::model::path::Path;
use crate::model::snapshot::SnapshotLanes;
use crate::simd::lanes::{Lanes, record};
use crate::simd::math::{Decay, Vec3, metres, sin_cos, wrap};

tracker_settings! {
    /// Sits at a fixed yaw, pitch and distance from the damped target point.
    pub struct Orbit {
        /// The direction from the pivot to the camera, in degrees from +X. -90 is behind a target of heading 0.
        yaw_deg: f32 = -90.0,
        /// Degrees above the horizon, taken within ±89.
        pitch_deg: f32 = 20.0,
        /// The distance from the pivot, in metres, 0 or more.
        radius: f32 = 5.0,
    }
}

impl BodyVariant for Orbit {
    fn code(&self) -> BodyCode {
        BodyCode::of::<Self>()
    }

    fn packed(&self, dt: f64, _: Option<&Path>) -> PackedParams {
        pack(self.params(dt))
    }

    fn rest_arm(&self) -> Option<Vec3<f32>> {
        Some(self.params(0.0).arm)
    }

    fn is_upright(&self) -> bool {
        true
    }

    fn check(&self, check: &mut Checker) {
        check.finite("yaw_deg", &[self.yaw_deg]);
        check.finite("pitch_deg", &[self.pitch_deg]);
        check.not_negative("radius", self.radius);
    }
}

record! {
    pub struct OrbitParams<F> { decay: Decay<F>, arm: Vec3<F>, yaw: F, pitch: F }
}

record! {
    /// What both orbits damp.
    pub struct Pivot<F> {
        /// From the target point, in metres.
        lag: Vec3<F>,
        /// The factor on the camera's distance.
        zoom: F,
    }
}

impl<F: Lanes> Pivot<F> {
    #[inline(always)]
    pub fn at_rest(cx: &impl Context<F>) -> Self {
        Self { lag: cx.zero(), zoom: cx.zoom() }
    }

    #[inline(always)]
    pub fn damped(self, decay: Decay<F>, cx: &impl Context<F>) -> Self {
        let wanted = cx.zoom();
        Self { lag: decay.step(self.lag, cx.subject().moved), zoom: wanted + decay.fade(self.zoom - wanted) }
    }
}

#[doc(hidden)]
impl BodyKernel for Orbit {
    const FORGETS: bool = true;
    type Params<F: Lanes> = OrbitParams<F>;
    type State<F: Lanes> = Pivot<F>;

    fn params(&self, dt: f64) -> OrbitParams<f32> {
        let (yaw, pitch) = (wrap(self.yaw_deg.to_radians()), self.pitch_deg.clamp(-89.0, 89.0).to_radians());
        let (sin, cos) = sin_cos(pitch);
        let arm = Vec3::cylindrical(yaw, cos, sin) * metres(self.radius);
        OrbitParams { decay: Decay::new(self.halflife, dt), arm, yaw, pitch }
    }

    #[inline(always)]
    fn snap<F: Lanes>(state: &mut Pivot<F>, _: OrbitParams<F>, cx: &impl Context<F>) {
        *state = Pivot::at_rest(cx);
    }

    #[inline(always)]
    fn wake_moving<F: Lanes>(state: &mut Pivot<F>, params: OrbitParams<F>, cx: &impl Context<F>) {
        state.lag = params.decay.steady(cx.subject().moved);
    }

    #[inline(always)]
    fn evaluate<F: Lanes>(state: &mut Pivot<F>, params: OrbitParams<F>, cx: &impl Context<F>) {
        *state = state.damped(params.decay, cx);
    }

    #[inline(always)]
    fn place<F: Lanes>(state: Pivot<F>, params: OrbitParams<F>, cx: &impl Context<F>) -> Placement<F> {
        let pivot = cx.subject().point + state.lag;
        Placement { position: pivot + params.arm * state.zoom, pivot }
    }

    #[inline(always)]
    fn publish<F: Lanes>(
        seed: SnapshotLanes<F>,
        _: Pivot<F>,
        params: OrbitParams<F>,
        pivot: Vec3<F>,
    ) -> SnapshotLanes<F> {
        seed.with_pivot(pivot).with_angles(params.yaw, params.pitch)
    }
}
