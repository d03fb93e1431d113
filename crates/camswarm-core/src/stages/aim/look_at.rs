//! Keeping the subject in the middle of the picture.

use super::AimVariant;
use crate::base::settings::tracker_settings;
use crate::kernel::aim::{AimKernel, Facing};
use crate::kernel::context::Context;
use crate::kernel::passes::aim::AimCode;
use crate::kernel::tuning::{PackedParams, pack};
use crate::model::lag::MOST_LAG;
use crate::model::pose::PoseLanes;
use crate::simd::lanes::Lanes;
use crate::simd::math::{Decay, Vec3};

tracker_settings! {
    /// Faces the damped target point, horizon level. It never lags so far that the subject leaves the picture.
    pub struct LookAt {}
}

impl AimVariant for LookAt {
    fn code(&self) -> AimCode {
        AimCode::of::<Self>()
    }

    fn packed(&self, dt: f64) -> PackedParams {
        pack(self.params(dt))
    }

    fn keeps_within(&self) -> Option<[f32; 2]> {
        Some([MOST_LAG; 2])
    }
}

#[doc(hidden)]
impl AimKernel for LookAt {
    type Params<F: Lanes> = Decay<F>;
    type State<F: Lanes> = Vec3<F>;

    fn params(&self, dt: f64) -> Decay<f32> {
        Decay::new(self.halflife, dt)
    }

    #[inline(always)]
    fn wake_moving<F: Lanes>(lag: &mut Vec3<F>, decay: Decay<F>, cx: &impl Context<F>) {
        *lag = decay.steady(cx.subject().moved);
    }

    #[inline(always)]
    fn evaluate<F: Lanes>(lag: &mut Vec3<F>, decay: Decay<F>, pose: PoseLanes<F>, cx: &impl Context<F>) -> Facing<F> {
        *lag = decay.step(*lag, cx.subject().moved);
        Facing::lagging(*lag, pose, cx)
    }
}
