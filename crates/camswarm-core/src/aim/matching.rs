//! Seeing through the target's eyes.

use std::f32::consts::PI;

use super::{AimPasses, AimVariant, Context, Facing, Kernel};
use crate::catalog::{Params, pack};
use crate::lanes::{Lanes, Record, select};
use crate::math::{Decay, Quat, TINY, Vec3, wrap};
use crate::settings::stage_settings;

stage_settings! {
    /// Takes the target's own rotation, damped, for first-person spectating.
    pub struct Match {}
}

impl AimVariant for Match {
    fn passes(&self) -> &'static AimPasses {
        const { &AimPasses::of::<Self>() }
    }

    fn params(&self, dt: f64) -> Params {
        pack(Decay::new(self.halflife, dt))
    }
}

impl Kernel for Match {
    const TYPE_NAME: &'static str = "match";
    type Params<F: Lanes> = Decay<F>;
    /// The turn from the target's rotation to the camera's, as an axis times an angle.
    type State<F: Lanes> = Vec3<F>;

    #[inline(always)]
    fn evaluate<F: Lanes>(lag: &mut Vec3<F>, decay: Decay<F>, cx: &Context<'_, F>) -> Facing<F> {
        let target = cx.chunk.turns(cx.batch, cx.chunk.aim_targets);
        let turned = (target.rotation * target.previous.inverse()).to_vector();
        let turned = select(cx.fresh(), Vec3::zeroed(cx.batch.lanes), turned);
        let left = *lag - turned;
        let angle = left.length();
        let short_way = select(angle.above(PI), left * (wrap(angle) / angle.at_least(TINY)) + turned, *lag);
        *lag = decay.step(short_way, turned);
        Facing::free(Quat::from_vector(*lag) * target.rotation)
    }
}
