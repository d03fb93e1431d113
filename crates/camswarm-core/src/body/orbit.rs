//! The composed shot: its angles are its identity, so it publishes them and never adopts.

use super::{BodyPasses, BodyVariant, Context, Kernel, Placement};
use crate::catalog::{Params, pack};
use crate::lanes::{Lanes, record};
use crate::math::{Decay, Vec3, sin_cos, wrap};
use crate::path::Path;
use crate::settings::{Checker, metres, stage_settings};
use crate::snapshot::Seed;

stage_settings! {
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
    fn passes(&self) -> &'static BodyPasses {
        const { &BodyPasses::of::<Self>() }
    }

    fn params(&self, dt: f64, _: Option<&Path>) -> Params {
        let (yaw, pitch) = (wrap(self.yaw_deg.to_radians()), self.pitch_deg.clamp(-89.0, 89.0).to_radians());
        let (sin, cos) = sin_cos(pitch);
        let arm = Vec3::cylindrical(yaw, cos, sin) * metres(self.radius);
        pack(Rig { decay: Decay::new(self.halflife, dt), arm, yaw, pitch })
    }

    fn check(&self, check: &mut Checker) {
        check.finite("yaw_deg", &[self.yaw_deg]);
        check.finite("pitch_deg", &[self.pitch_deg]);
        check.not_negative("radius", self.radius);
    }
}

record! {
    pub struct Rig<F> { decay: Decay<F>, arm: Vec3<F>, yaw: F, pitch: F }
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
    pub fn at_rest(cx: &Context<'_, F>) -> Self {
        Self { lag: cx.zero(), zoom: cx.zoom() }
    }

    #[inline(always)]
    pub fn damped(self, decay: Decay<F>, cx: &Context<'_, F>) -> Self {
        let wanted = cx.zoom();
        Self { lag: decay.step(self.lag, cx.subject.moved), zoom: wanted + decay.fade(self.zoom - wanted) }
    }
}

impl Kernel for Orbit {
    const TYPE_NAME: &'static str = "orbit";
    type Params<F: Lanes> = Rig<F>;
    type State<F: Lanes> = Pivot<F>;

    #[inline(always)]
    fn snap<F: Lanes>(_: Pivot<F>, _: F::Mask, _: Rig<F>, cx: &Context<'_, F>) -> Pivot<F> {
        Pivot::at_rest(cx)
    }

    #[inline(always)]
    fn evaluate<F: Lanes>(state: Pivot<F>, rig: Rig<F>, cx: &Context<'_, F>) -> Pivot<F> {
        state.damped(rig.decay, cx)
    }

    #[inline(always)]
    fn place<F: Lanes>(state: Pivot<F>, rig: Rig<F>, cx: &Context<'_, F>) -> Placement<F> {
        let pivot = cx.subject.point + state.lag;
        Placement { position: pivot + rig.arm * state.zoom, pivot }
    }

    #[inline(always)]
    fn publish<F: Lanes>(seed: Seed<F>, _: Pivot<F>, rig: Rig<F>, pivot: Vec3<F>) -> Seed<F> {
        seed.with_pivot(pivot).with_angles(rig.yaw, rig.pitch)
    }
}
