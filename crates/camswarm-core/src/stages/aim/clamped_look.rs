//! A head that can only turn so far.

use std::f32::consts::{FRAC_PI_2, PI};

use super::AimVariant;
use super::turning::{NO_SIGHT, Turner, turn_by};
use crate::base::settings::{Checker, tracker_settings};
use crate::kernel::aim::{AimKernel, Direction, Facing};
use crate::kernel::context::Context;
use crate::kernel::passes::aim::AimCode;
use crate::kernel::tuning::{PackedParams, pack};
use crate::model::pose::PoseLanes;
use crate::model::subject::damped_sight;
use crate::simd::lanes::{Lanes, record, select};
use crate::simd::math::{Decay, Quat, Vec3, wrap};

tracker_settings! {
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
    fn code(&self) -> AimCode {
        AimCode::of::<Self>()
    }

    fn packed(&self, dt: f64) -> PackedParams {
        pack(self.params(dt))
    }

    fn check(&self, check: &mut Checker) {
        check.finite("heading_deg", &[self.heading_deg]);
        check.range("yaw_limit_deg", self.yaw_limit_deg, 0.0..=180.0);
        check.range("pitch_limit_deg", self.pitch_limit_deg, 0.0..=90.0);
    }
}

record! {
    pub struct Limits<F> { decay: Decay<F>, heading: F, yaw_limit: F, pitch_limit: F }
}

#[doc(hidden)]
impl AimKernel for ClampedLook {
    type Params<F: Lanes> = Limits<F>;
    type State<F: Lanes> = Vec3<F>;

    fn params(&self, dt: f64) -> Limits<f32> {
        Limits {
            decay: Decay::new(self.halflife, dt),
            heading: wrap(self.heading_deg.to_radians()),
            yaw_limit: self.yaw_limit_deg.to_radians(),
            pitch_limit: self.pitch_limit_deg.to_radians(),
        }
    }

    #[inline(always)]
    fn evaluate<F: Lanes>(lag: &mut Vec3<F>, limits: Limits<F>, pose: PoseLanes<F>, cx: &impl Context<F>) -> Facing<F> {
        let sight = damped_sight(lag, limits.decay, cx.subject(), pose.position);
        let (distance, last_rotation) = (sight.length(), pose.rotation);
        let (wanted, bounded) = Turner::new(last_rotation, cx).wanted(sight);
        let (wanted, last) = (wrap(wanted - limits.heading), wrap(last_rotation.heading() - limits.heading));
        let (blind, limited) = (distance.below(NO_SIGHT), limits.yaw_limit.below(PI - 1e-4));
        let turn = select(blind, last, wanted).within(-limits.yaw_limit, limits.yaw_limit) - last;
        // A subject that passes behind sends the head from one limit to the other, through the front.
        let passed_behind = limited & (wanted * last).below(0.0) & wanted.abs().above(FRAC_PI_2) & !cx.is_fresh();
        let (yaw, turning) = turn_by(last, select(limited, turn, wrap(turn)), bounded | passed_behind, cx.dt());

        let pitch = select(blind, last_rotation.forward().pitch(), sight.pitch())
            .within(-limits.pitch_limit, limits.pitch_limit);
        Facing(Direction::Rotation {
            rotation: Quat::level(limits.heading + yaw, pitch),
            focus: distance.at_least(NO_SIGHT),
            turning,
        })
    }
}
