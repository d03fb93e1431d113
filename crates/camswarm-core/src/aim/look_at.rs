//! Keeping the subject in the middle of the picture.

use super::{AimPasses, AimVariant, Context, Facing, Kernel};
use crate::catalog::{Params, pack};
use crate::lanes::Lanes;
use crate::math::{Decay, Vec3};
use crate::settings::stage_settings;
use crate::subject::Subject;

stage_settings! {
    /// Faces the damped target point, horizon level.
    pub struct LookAt {}
}

impl AimVariant for LookAt {
    fn passes(&self) -> &'static AimPasses {
        const { &AimPasses::of::<Self>() }
    }

    fn params(&self, dt: f64) -> Params {
        pack(Decay::new(self.halflife, dt))
    }
}

/// Damps the look point's `lag`, and returns the line from the camera to it.
#[inline(always)]
pub fn damped_sight<F: Lanes>(lag: &mut Vec3<F>, decay: Decay<F>, subject: Subject<F>, camera: Vec3<F>) -> Vec3<F> {
    *lag = decay.step(*lag, subject.moved);
    subject.point - camera + *lag
}

impl Kernel for LookAt {
    const TYPE_NAME: &'static str = "look_at";
    const PLAIN: bool = true;
    type Params<F: Lanes> = Decay<F>;
    type State<F: Lanes> = Vec3<F>;

    #[inline(always)]
    fn evaluate<F: Lanes>(lag: &mut Vec3<F>, decay: Decay<F>, cx: &Context<'_, F>) -> Facing<F> {
        Facing::Along(damped_sight(lag, decay, cx.subject, cx.position))
    }
}
