//! The camera on a leash.

use super::{BodyPasses, BodyVariant, Context, Kernel, Placement};
use crate::Outcome;
use crate::catalog::{Params, pack};
use crate::lanes::{Lanes, record, select};
use crate::math::{Decay, Spring, TINY, Vec3, mix, wrap};
use crate::path::Path;
use crate::settings::{Checker, metres, stage_settings};
use crate::snapshot::Seed;

/// Where in its band it starts, from the inner edge.
const STANDOFF_SHARE: f32 = 0.6;
/// A target slower than this is still, in metres a second.
const STILL_SPEED: f32 = 0.05;

stage_settings! {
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
    fn passes(&self) -> &'static BodyPasses {
        const { &BodyPasses::of::<Self>() }
    }

    fn params(&self, dt: f64, _: Option<&Path>) -> Params {
        pack(Leash {
            decay: Decay::new(self.halflife, dt),
            inner: metres(self.inner_radius),
            outer: metres(self.outer_radius),
            recenter_after: self.recenter_after.unwrap_or(f32::MAX),
            swing: Spring::new(self.halflife, dt),
        })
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
    pub struct State<F> {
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

impl Kernel for LeadingFollow {
    const TYPE_NAME: &'static str = "leading_follow";
    const ADOPTS: bool = true;
    type Params<F: Lanes> = Leash<F>;
    type State<F: Lanes> = State<F>;

    #[inline(always)]
    fn snap<F: Lanes>(_: State<F>, _: F::Mask, leash: Leash<F>, cx: &Context<'_, F>) -> State<F> {
        State { arm: cx.target_forward() * -leash.standoff(), ..cx.zero() }
    }

    #[inline(always)]
    fn evaluate<F: Lanes>(state: State<F>, leash: Leash<F>, cx: &Context<'_, F>) -> State<F> {
        let (moved, dt) = (cx.subject.moved, cx.chunk.inputs.dt);
        let stayed = state.arm - moved;
        let distance = stayed.flat_length();
        let (before, excess) = (leash.excess(state.arm.flat_length()), leash.excess(distance));
        let before = select((before * excess).above(0.0), before, cx.zero());
        let wanted = distance - excess + leash.decay.step(before, before - excess);
        let mut arm = stayed * (wanted / distance.at_least(TINY));
        let no_bearing = distance.below(1e-6);
        if cx.batch.any(no_bearing) {
            arm = select(no_bearing, cx.target_forward() * -wanted, arm);
        }

        let slow = STILL_SPEED * dt;
        let idle = select(moved.dot(moved).above(slow * slow), cx.zero(), state.idle + dt);
        let recentring = leash.recenter_after.less_than(idle);
        let swinging = recentring | state.swing_rate.abs().above(0.0);
        let mut swing_rate = cx.zero();
        if cx.batch.any(swinging) {
            // When the target sets off again the swing has no goal left, and coasts to a stop.
            let yaw = arm.yaw();
            let lag = select(recentring, wrap(yaw - (-cx.target_forward()).yaw()), cx.zero());
            let (left, rate) = leash.swing.step(lag, state.swing_rate, cx.zero());
            arm = select(swinging, Vec3::cylindrical(yaw - lag + left, wanted, cx.zero()), arm);
            swing_rate = select(swinging & (recentring | rate.abs().above(1e-4)), rate, swing_rate);
        }
        State { arm: arm.with_z(leash.decay.step(state.arm.z, moved.z)), idle, swing_rate }
    }

    #[inline(always)]
    fn place<F: Lanes>(state: State<F>, _: Leash<F>, cx: &Context<'_, F>) -> Placement<F> {
        Placement { position: cx.subject.point + state.arm, pivot: cx.subject.point }
    }

    #[inline(always)]
    fn publish<F: Lanes>(seed: Seed<F>, _: State<F>, _: Leash<F>, pivot: Vec3<F>) -> Seed<F> {
        seed.with_pivot(pivot)
    }

    /// It takes the facing and not the position, which could lie outside its band.
    #[inline(always)]
    fn consume<F: Lanes>(seed: Seed<F>, leash: Leash<F>, cx: &Context<'_, F>) -> (State<F>, F::Mask) {
        let facing = seed.forward.flat().direction_or(1e-3, cx.target_forward());
        let arm = facing * -leash.standoff() + cx.subject.moved;
        (State { arm, ..cx.zero() }, cx.batch.mask(u64::MAX))
    }

    fn outcome(_: bool, _: bool) -> Outcome {
        Outcome::Facing
    }
}
