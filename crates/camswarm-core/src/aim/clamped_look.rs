//! A head that can only turn so far.

use std::f32::consts::{FRAC_PI_2, PI};

use super::look_at::damped_sight;
use super::turning::{Heading, NO_SIGHT, turn_by};
use super::{AimPasses, AimVariant, Context, Facing, Kernel};
use crate::catalog::{Params, pack};
use crate::lanes::{Lanes, record, select};
use crate::math::{Decay, Quat, Vec3, wrap};
use crate::settings::{Checker, stage_settings};

stage_settings! {
    /// Faces the damped target point as far as its limits allow, horizon level.
    pub struct ClampedLook {
        /// The level direction that the limits are about, in degrees counter-clockwise from +Y.
        heading_deg: f32 = 0.0,
        /// How far it turns to either side, 0 to 180 degrees.
        yaw_limit_deg: f32 = 45.0,
        /// How far it tilts up or down, 0 to 90 degrees.
        pitch_limit_deg: f32 = 45.0,
    }
}

impl AimVariant for ClampedLook {
    fn passes(&self) -> &'static AimPasses {
        const { &AimPasses::of::<Self>() }
    }

    fn params(&self, dt: f64) -> Params {
        pack(Head {
            decay: Decay::new(self.halflife, dt),
            heading: wrap(self.heading_deg.to_radians()),
            yaw_limit: self.yaw_limit_deg.to_radians(),
            pitch_limit: self.pitch_limit_deg.to_radians(),
        })
    }

    fn check(&self, check: &mut Checker) {
        check.finite("heading_deg", &[self.heading_deg]);
        check.range("yaw_limit_deg", self.yaw_limit_deg, 0.0..=180.0);
        check.range("pitch_limit_deg", self.pitch_limit_deg, 0.0..=90.0);
    }
}

record! {
    pub struct Head<F> { decay: Decay<F>, heading: F, yaw_limit: F, pitch_limit: F }
}

impl Kernel for ClampedLook {
    const TYPE_NAME: &'static str = "clamped_look";
    type Params<F: Lanes> = Head<F>;
    type State<F: Lanes> = Vec3<F>;

    #[inline(always)]
    fn evaluate<F: Lanes>(lag: &mut Vec3<F>, head: Head<F>, cx: &Context<'_, F>) -> Facing<F> {
        let sight = damped_sight(lag, head.decay, cx.subject, cx.position);
        let (distance, last_rotation) = (sight.length(), cx.screens.seats.of(cx.batch).rotations());
        let (wanted, bounded) = Heading { batch: cx.batch, chunk: cx.chunk, last_rotation }.wanted(sight);
        let (wanted, last) = (wrap(wanted - head.heading), wrap(last_rotation.heading() - head.heading));
        let (blind, limited) = (distance.below(NO_SIGHT), head.yaw_limit.below(PI - 1e-4));
        let turn = select(blind, last, wanted).within(-head.yaw_limit, head.yaw_limit) - last;
        // A subject that passes behind sends the head from one limit to the other, through the front.
        let passed_behind = limited & (wanted * last).below(0.0) & wanted.abs().above(FRAC_PI_2) & !cx.fresh();
        let (yaw, turning) =
            turn_by(last, select(limited, turn, wrap(turn)), bounded | passed_behind, cx.chunk.inputs.dt);

        let pitch =
            select(blind, last_rotation.forward().pitch(), sight.pitch()).within(-head.pitch_limit, head.pitch_limit);
        Facing::Rotation {
            rotation: Quat::level(head.heading + yaw, pitch),
            focus: distance.at_least(NO_SIGHT),
            turning,
        }
    }
}
