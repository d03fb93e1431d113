//! A head that can only turn so far.

use std::f32::consts::{FRAC_PI_2, PI};

use super::AimVariant;
use super::showing::{CLOSE, NO_HEADING, middle, passes_vertical, spot_of};
use super::turning::{Faced, Turner, turn_by};
use crate::base::settings::{Checker, tracker_settings};
use crate::kernel::aim::{AimKernel, Facing, sight_within_picture};
use crate::kernel::context::Context;
use crate::kernel::passes::aim::AimCode;
use crate::kernel::tuning::{PackedParams, pack};
use crate::model::pose::PoseLanes;
use crate::model::screen::{NO_SIGHT, Region, ScreenPoint, Sight};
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

    fn has_blind_side(&self) -> bool {
        true
    }

    fn can_show(&self, line: Vec3<f32>, half_size: ScreenPoint<f32>) -> bool {
        let Limits { heading, yaw_limit, pitch_limit, .. } = self.params(0.0);
        let yaw = wrap(line.heading() - heading).within(-yaw_limit, yaw_limit);
        let rotation = Quat::level(heading + yaw, line.pitch().within(-pitch_limit, pitch_limit));
        !Region::around_middle(half_size).hold(spot_of(rotation, Sight::towards(line).direction)).1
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
    fn wake_moving<F: Lanes>(lag: &mut Vec3<F>, limits: Limits<F>, cx: &impl Context<F>) {
        *lag = limits.decay.steady(cx.subject().moved);
    }

    #[inline(always)]
    fn evaluate<F: Lanes>(lag: &mut Vec3<F>, limits: Limits<F>, pose: PoseLanes<F>, cx: &impl Context<F>) -> Facing<F> {
        *lag = limits.decay.step(*lag, cx.subject().moved);
        let (sight, turner) = (sight_within_picture(*lag, pose, cx), Turner::new(pose.rotation, cx));
        let faced = limits.turn_head(sight, turner, cx);
        let unlimited = !limits.yaw_limit.below(PI - 1e-4) & !limits.pitch_limit.below(FRAC_PI_2 - 1e-4);
        if cx.any(unlimited) { turner.face_lagging(sight, pose, unlimited, cx).or(unlimited, faced) } else { faced }
            .facing()
    }
}

impl<F: Lanes> Limits<F> {
    /// Pans and tilts, so the horizon is always level.
    #[inline(always)]
    fn turn_head(self, sight: Vec3<F>, turner: Turner<F>, cx: &impl Context<F>) -> Faced<F> {
        let (Sight { direction, distance }, before) = (Sight::towards(sight), turner.last.forward());
        let (blind, close) = (distance.below(NO_SIGHT), (distance.below(CLOSE) | turner.swinging) & !turner.fresh);
        let overhead = passes_vertical(before, direction, middle(distance));
        let bounded = (overhead | turner.turning | close) & !turner.fresh;

        let held = select(turner.fresh, distance.zero(), turner.last.heading());
        let wanted = wrap(select(direction.flat_length().below(NO_HEADING), held, sight.heading()) - self.heading);
        let (last, limited) = (wrap(turner.last.heading() - self.heading), self.yaw_limit.below(PI - 1e-4));
        let turn = select(blind, last, wanted).within(-self.yaw_limit, self.yaw_limit) - last;
        // A subject that passes behind sends the head from one limit to the other, through the front.
        let passed_behind = limited & (wanted * last).below(0.0) & wanted.abs().above(FRAC_PI_2) & !turner.fresh;
        let (yaw, turning) = turn_by(last, select(limited, turn, wrap(turn)), bounded | passed_behind, cx.dt());

        let (mut pitch, mut swinging) = (sight.pitch().within(-self.pitch_limit, self.pitch_limit), !cx.all());
        if cx.any(close | blind) {
            let wanted = select(blind, before.pitch().within(-self.pitch_limit, self.pitch_limit), pitch);
            let tilted;
            (tilted, swinging) = turn_by(before.pitch(), wanted - before.pitch(), close, cx.dt());
            pitch = select(swinging, tilted, wanted);
        }
        let rotation = Quat::level(self.heading + yaw, pitch);
        Faced { rotation, focus: distance.at_least(NO_SIGHT), turning: turning | swinging, swinging }
    }
}
