//! Damping that is exact for a goal moving in a straight line, and so does not depend on frame rate.
//!
//! The state is the *lag*, the damped value minus its goal. A warp or an origin shift moves both, so it never
//! touches a row.

use std::f32::consts::PI;

use super::TINY;
use super::angle::wrap;
use super::vec3::Vec3;
use crate::simd::lanes::{Lanes, Record, record, select};

/// Solves `(1 + z)·exp(-z) = 1/2`, which makes a spring's half-life literal.
pub const HALF_WAY: f64 = 1.678_346_990_016_660_7;
/// Half-lives below this are rigid, which bounds a spring's velocity.
const RIGID_BELOW: f32 = 1e-6;

/// `(1 - exp(-z)) / z`: the mean of the decay over a step.
fn mean_decay(z: f64) -> f64 {
    if z == 0.0 { 1.0 } else { -libm::expm1(-z) / z }
}

/// Coefficients too small to matter would make denormal products.
fn coefficient(value: f64) -> f32 {
    if value.abs() < 1e-20 { 0.0 } else { value as f32 }
}

record! {
    /// One step of exponential damping, which does not depend on frame rate.
    ///
    /// It works on a *lag*: the damped value minus its goal.
    pub struct Decay<F> {
        /// The share of the lag that is left, 0 to 1.
        #[doc(hidden)]
        keep: F,
        /// The share of the goal's move that becomes lag, 0 to 1.
        #[doc(hidden)]
        trail: F,
    }
}

impl Decay<f32> {
    /// For a step of `dt` seconds. Half of a lag is gone after `halflife` seconds, and 0 is rigid.
    pub fn new(halflife: f32, dt: f64) -> Self {
        if halflife < RIGID_BELOW {
            return Self::default();
        }
        let z = std::f64::consts::LN_2 * dt / f64::from(halflife);
        Self { keep: coefficient(libm::exp(-z)), trail: coefficient(mean_decay(z)) }
    }
}

impl<F: Lanes> Decay<F> {
    /// The lag after a step in which the goal `moved`.
    #[inline(always)]
    pub fn step<R: Record<Lanes = F>>(self, lag: R, moved: R) -> R {
        lag.zip(
            moved,
            #[inline(always)]
            move |lag, moved| lag * self.keep - moved * self.trail,
        )
    }

    /// [`step`](Self::step) for a lag that is a turn, as an axis times an angle. It goes the short way round.
    #[doc(hidden)]
    #[inline(always)]
    pub fn step_turn(self, lag: Vec3<F>, turned: Vec3<F>) -> Vec3<F> {
        let left = lag - turned;
        let angle = left.length();
        self.step(select(angle.above(PI), left * (wrap(angle) / angle.at_least(TINY)) + turned, lag), turned)
    }

    /// The lag that it settles at behind a goal that has `moved` as far in every step.
    #[inline(always)]
    pub fn steady<R: Record<Lanes = F>>(self, moved: R) -> R {
        let share = -self.trail / self.keep.one_minus().at_least(1e-7);
        moved.zip(
            moved,
            #[inline(always)]
            move |moved, _| moved * share,
        )
    }

    /// The lag after a step with a still goal.
    #[inline(always)]
    pub fn fade<R: Record<Lanes = F>>(self, lag: R) -> R {
        lag.zip(
            lag,
            #[inline(always)]
            move |lag, _| lag * self.keep,
        )
    }
}

record! {
    /// What a new value takes from the old lag, the old velocity and the goal's move.
    pub struct Shares<F> { lag: F, velocity: F, moved: F }
}

record! {
    /// One step of a critically damped spring, which does not depend on frame rate.
    ///
    /// It works on a *lag*, the damped value minus its goal, and on the damped value's velocity.
    pub struct Spring<F> {
        #[doc(hidden)]
        lag: Shares<F>,
        #[doc(hidden)]
        velocity: Shares<F>,
    }
}

impl Spring<f32> {
    /// For a step of `dt` seconds. From rest, half of a lag is gone after `halflife` seconds, and 0 is rigid.
    pub fn new(halflife: f32, dt: f64) -> Self {
        if halflife < RIGID_BELOW {
            return Self::default();
        }
        let rate = HALF_WAY / f64::from(halflife);
        let z = rate * dt;
        let decay = libm::exp(-z);
        let mean_pull = mean_decay(z) - decay;
        let shares = |lag: f64, velocity: f64, moved: f64| Shares {
            lag: coefficient(lag),
            velocity: coefficient(velocity),
            moved: coefficient(moved),
        };
        Self {
            lag: shares(decay * (1.0 + z), decay * dt, -2.0 * mean_pull - decay),
            velocity: shares(-decay * rate * z, decay * (1.0 - z), rate * mean_pull),
        }
    }
}

impl<F: Lanes> Shares<F> {
    #[inline(always)]
    fn apply<R: Record<Lanes = F>>(self, lag: R, velocity: R, moved: R) -> R {
        let free = lag.zip(
            velocity,
            #[inline(always)]
            move |lag, velocity| lag * self.lag + velocity * self.velocity,
        );
        free.zip(
            moved,
            #[inline(always)]
            move |free, moved| free + moved * self.moved,
        )
    }
}

impl<F: Lanes> Spring<F> {
    /// The lag and velocity after a step in which the goal `moved`.
    #[inline(always)]
    pub fn step<R: Record<Lanes = F>>(self, lag: R, velocity: R, moved: R) -> (R, R) {
        (self.lag.apply(lag, velocity, moved), self.velocity.apply(lag, velocity, moved))
    }

    /// The lag and velocity that it settles at behind a goal that has `moved` as far in every step of `dt` seconds.
    #[inline(always)]
    pub fn steady<R: Record<Lanes = F>>(self, moved: R, dt: F) -> (R, R) {
        // For a short step the velocity's row gives the lag with more digits than the lag's own would.
        let (per_second, own) = (dt.at_least(1e-9).inverse(), self.velocity);
        let share = (own.velocity.one_minus() * per_second - own.moved) / own.lag.at_most(-TINY);
        // After a long step the velocity's row is next to nothing, and the lag's own has the digits.
        let by_lag = (self.lag.velocity * per_second + self.lag.moved) / self.lag.lag.one_minus().at_least(0.5);
        let share = select(self.lag.lag.below(0.5), by_lag, share);
        (
            moved.zip(
                moved,
                #[inline(always)]
                move |moved, _| moved * share,
            ),
            moved.zip(
                moved,
                #[inline(always)]
                move |moved, _| moved * per_second,
            ),
        )
    }
}

record! {
    /// A [`Spring`] as the four numbers that its six follow from, where a kernel's parameters are short of room.
    pub struct PackedSpring<F> { decay: F, swing: F, rate: F, mean_pull: F }
}

impl PackedSpring<f32> {
    pub fn new(halflife: f32, dt: f64) -> Self {
        if halflife < RIGID_BELOW {
            return Self::default();
        }
        let rate = HALF_WAY / f64::from(halflife);
        let (z, decay) = (rate * dt, libm::exp(-rate * dt));
        let [decay, swing, rate, mean_pull] = [decay, decay * z, rate, mean_decay(z) - decay].map(coefficient);
        Self { decay, swing, rate, mean_pull }
    }
}

impl<F: Lanes> PackedSpring<F> {
    #[inline(always)]
    pub fn unpacked(self, dt: F) -> Spring<F> {
        let Self { decay, swing, rate, mean_pull } = self;
        Spring {
            lag: Shares { lag: decay + swing, velocity: decay * dt, moved: mean_pull * -2.0 - decay },
            velocity: Shares { lag: -swing * rate, velocity: decay - swing, moved: rate * mean_pull },
        }
    }
}
