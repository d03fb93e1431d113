//! The camera on a leash.

use super::BodyVariant;
use crate::base::settings::{Checker, tracker_settings};
use crate::kernel::body::{BodyKernel, Placement};
use crate::kernel::context::Context;
use crate::kernel::passes::body::BodyCode;
use crate::kernel::tuning::{PackedParams, pack};
use crate::model::event::Outcome;
use crate::model::path::Path;
use crate::model::snapshot::SnapshotLanes;
use crate::simd::lanes::{Lanes, record, select};
use crate::simd::math::{Decay, Spring, TINY, Vec3, metres, mix, wrap};

/// Where in its band it starts, from the inner edge.
const STANDOFF_SHARE: f32 = 0.6;
/// A target slower than this is still, in metres a second.
const STILL_SPEED: f32 = 0.05;

tracker_settings! {
    /// Stays put while its level distance to the target point is within a band, and damps to the nearer edge otherwise.
    pub struct LeadingFollow {
        /// The band's near edge, in metres, 0 or more.
        inner_radius: f32 = 2.0,
        /// The band's far edge, in metres, at least `inner_radius`.
        outer_radius: f32 = 5.0,
        /// Swings behind a target that has been still for this many seconds, 0 or more. The default is never.
        recenter_after: Option<f32> as f32 = None,
    }
}

impl BodyVariant for LeadingFollow {
    fn code(&self) -> BodyCode {
        BodyCode::of::<Self>()
    }

    fn packed(&self, dt: f64, _: Option<&Path>) -> PackedParams {
        pack(self.params(dt))
    }

    fn is_upright(&self) -> bool {
        true
    }

    fn check(&self, check: &mut Checker) {
        check.not_negative("inner_radius", self.inner_radius);
        check.not_negative("outer_radius", self.outer_radius);
        let crossed = self.inner_radius > self.outer_radius && self.outer_radius >= 0.0;
        check.require("inner_radius", !crossed, || {
            format!("must be at most outer_radius ({}), not {}", self.outer_radius, self.inner_radius)
        });
        check.not_negative("recenter_after", self.recenter_after.unwrap_or(0.0));
    }
}

record! {
    pub struct Leash<F> { decay: Decay<F>, inner: F, outer: F, recenter_after: F, swing: Spring<F> }
}

record! {
    pub struct LeashState<F> {
        /// From the target point, in metres.
        arm: Vec3<F>,
        /// How long the target has been still, in seconds.
        idle: F,
        /// How fast it is recentring, in radians a second.
        swing_rate: F,
    }
}

impl<F: Lanes> Leash<F> {
    #[inline(always)]
    fn standoff(self) -> F {
        mix(self.inner, self.outer, self.inner.splat(STANDOFF_SHARE))
    }

    /// How far a distance is outside the band: negative if too close.
    #[inline(always)]
    fn excess(self, distance: F) -> F {
        distance - distance.within(self.inner, self.outer)
    }
}

#[doc(hidden)]
impl BodyKernel for LeadingFollow {
    const ADOPTS: bool = true;
    type Params<F: Lanes> = Leash<F>;
    type State<F: Lanes> = LeashState<F>;

    fn params(&self, dt: f64) -> Leash<f32> {
        Leash {
            decay: Decay::new(self.halflife, dt),
            inner: metres(self.inner_radius),
            outer: metres(self.outer_radius),
            recenter_after: self.recenter_after.unwrap_or(f32::MAX),
            swing: Spring::new(self.halflife, dt),
        }
    }

    #[inline(always)]
    fn snap<F: Lanes>(state: &mut LeashState<F>, leash: Leash<F>, cx: &impl Context<F>) {
        state.arm = cx.target_rotation().flat_forward() * -leash.standoff();
    }

    #[inline(always)]
    fn wake_moving<F: Lanes>(state: &mut LeashState<F>, leash: Leash<F>, cx: &impl Context<F>) {
        let (moved, slow) = (cx.subject().moved, cx.dt() * STILL_SPEED);
        let lag = leash.decay.steady(moved);
        let trailing = lag - moved.flat().direction_or(1e-9, cx.zero()) * leash.outer;
        state.arm = select(slow.less_than(moved.flat_length()), trailing, state.arm.with_z(lag.z));
    }

    #[inline(always)]
    fn evaluate<F: Lanes>(state: &mut LeashState<F>, leash: Leash<F>, cx: &impl Context<F>) {
        let (moved, dt) = (cx.subject().moved, cx.dt());
        let stayed = state.arm - moved;
        let distance = stayed.flat_length();
        let (before, excess) = (leash.excess(state.arm.flat_length()), leash.excess(distance));
        let before = select((before * excess).above(0.0), before, cx.zero());
        let wanted = distance - excess + leash.decay.step(before, before - excess);
        let mut arm = stayed * (wanted / distance.at_least(TINY));
        let no_bearing = distance.below(1e-6);
        if cx.any(no_bearing) {
            arm = select(no_bearing, cx.target_rotation().flat_forward() * -wanted, arm);
        }

        let slow = dt * STILL_SPEED;
        let idle = select((slow * slow).less_than(moved.dot(moved)), cx.zero(), state.idle + dt);
        let recentring = leash.recenter_after.less_than(idle);
        let swinging = recentring | state.swing_rate.abs().above(0.0);
        let mut swing_rate = cx.zero();
        if cx.any(swinging) {
            // When the target sets off again the swing has no goal left, and coasts to a stop.
            let yaw = arm.yaw();
            let lag = select(recentring, wrap(yaw - (-cx.target_rotation().flat_forward()).yaw()), cx.zero());
            let (left, rate) = leash.swing.step(lag, state.swing_rate, cx.zero());
            arm = select(swinging, Vec3::cylindrical(yaw - lag + left, wanted, cx.zero()), arm);
            swing_rate = select(swinging & (recentring | rate.abs().above(1e-4)), rate, swing_rate);
        }
        *state = LeashState { arm: arm.with_z(leash.decay.step(state.arm.z, moved.z)), idle, swing_rate };
    }

    #[inline(always)]
    fn place<F: Lanes>(state: LeashState<F>, _: Leash<F>, cx: &impl Context<F>) -> Placement<F> {
        Placement { position: cx.subject().point + state.arm, pivot: cx.subject().point }
    }

    #[inline(always)]
    fn publish<F: Lanes>(
        snapshot: SnapshotLanes<F>,
        _: LeashState<F>,
        _: Leash<F>,
        pivot: Vec3<F>,
    ) -> SnapshotLanes<F> {
        snapshot.with_pivot(pivot)
    }

    /// It takes the facing and not the position, which could lie outside its band.
    #[inline(always)]
    fn adopt<F: Lanes>(
        state: &mut LeashState<F>,
        snapshot: SnapshotLanes<F>,
        leash: Leash<F>,
        cx: &impl Context<F>,
    ) -> F::Mask {
        let facing = snapshot.forward.flat().direction_or(1e-3, cx.target_rotation().flat_forward());
        state.arm = facing * -leash.standoff() + cx.subject().moved;
        cx.all()
    }

    fn outcome(_: bool) -> Outcome {
        Outcome::Facing
    }
}
