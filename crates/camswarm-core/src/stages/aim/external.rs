//! The head in the host's hands.

use super::AimVariant;
use crate::base::settings::tracker_settings;
use crate::kernel::aim::{AimKernel, Facing};
use crate::kernel::context::Context;
use crate::kernel::passes::aim::AimCode;
use crate::kernel::tuning::{PackedParams, pack};
use crate::model::pose::PoseLanes;
use crate::simd::lanes::{Lanes, Nothing};
use crate::simd::math::Quat;

tracker_settings! {
    /// Has the rotation that the host gives it. Until then it keeps the one that its view had.
    pub struct ExternalAim {}
}

impl AimVariant for ExternalAim {
    fn code(&self) -> AimCode {
        AimCode::of::<Self>()
    }

    fn packed(&self, dt: f64) -> PackedParams {
        pack(self.params(dt))
    }
}

#[doc(hidden)]
impl AimKernel for ExternalAim {
    const HOSTED: bool = true;
    type Params<F: Lanes> = Nothing<F>;
    type State<F: Lanes> = Quat<F>;

    fn params(&self, _: f64) -> Nothing<f32> {
        Nothing::default()
    }

    #[inline(always)]
    fn evaluate<F: Lanes>(rotation: &mut Quat<F>, _: Nothing<F>, _: PoseLanes<F>, _: &impl Context<F>) -> Facing<F> {
        Facing::rotation(*rotation)
    }
}
