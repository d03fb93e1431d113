//! Seeing through the target's eyes.

use super::AimVariant;
use crate::base::settings::tracker_settings;
use crate::kernel::aim::{AimKernel, Facing};
use crate::kernel::context::Context;
use crate::kernel::passes::aim::AimCode;
use crate::kernel::tuning::{PackedParams, pack};
use crate::model::pose::PoseLanes;
use crate::simd::lanes::{Lanes, select};
use crate::simd::math::{Decay, Quat, Vec3};

tracker_settings! {
    /// Takes the target's own rotation, damped, for first-person spectating.
    pub struct Match {}
}

impl AimVariant for Match {
    fn code(&self) -> AimCode {
        AimCode::of::<Self>()
    }

    fn packed(&self, dt: f64) -> PackedParams {
        pack(self.params(dt))
    }
}

#[doc(hidden)]
impl AimKernel for Match {
    type Params<F: Lanes> = Decay<F>;
    /// The turn from the target's rotation to the camera's, as an axis times an angle.
    type State<F: Lanes> = Vec3<F>;

    fn params(&self, dt: f64) -> Decay<f32> {
        Decay::new(self.halflife, dt)
    }

    #[inline(always)]
    fn evaluate<F: Lanes>(lag: &mut Vec3<F>, decay: Decay<F>, _: PoseLanes<F>, cx: &impl Context<F>) -> Facing<F> {
        let target = cx.target_rotations();
        let turned = (target.rotation * target.previous.inverse()).to_vector();
        let turned = select(cx.is_fresh(), cx.zero(), turned);
        *lag = decay.step_turn(*lag, turned);
        Facing::rotation(Quat::from_vector(*lag) * target.rotation)
    }
}
