//! Keeping the subject in the middle of the picture.

use super::AimVariant;
use crate::base::settings::tracker_settings;
use crate::kernel::aim::{AimKernel, Facing};
use crate::kernel::context::Context;
use crate::kernel::passes::aim::AimCode;
use crate::kernel::tuning::{PackedParams, pack};
use crate::model::pose::PoseLanes;
use crate::model::subject::damped_sight;
use crate::simd::lanes::Lanes;
use crate::simd::math::{Decay, Vec3};

tracker_settings! {
    /// Faces the damped target point, horizon level.
    pub struct LookAt {}
}

impl AimVariant for LookAt {
    fn code(&self) -> AimCode {
        AimCode::of::<Self>()
    }

    fn packed(&self, dt: f64) -> PackedParams {
        pack(self.params(dt))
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
    fn evaluate<F: Lanes>(lag: &mut Vec3<F>, decay: Decay<F>, pose: PoseLanes<F>, cx: &impl Context<F>) -> Facing<F> {
        Facing::along(damped_sight(lag, decay, cx.subject(), pose.position))
    }
}
