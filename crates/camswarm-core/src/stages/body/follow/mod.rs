//! The chase camera.

pub mod axes;
pub mod chase;

use self::axes::AxisByAxis;
use self::chase::Chase;
use super::BodyVariant;
use crate::base::settings::{Checker, choices, tracker_settings};
use crate::kernel::body::{BodyKernel, Placement};
use crate::kernel::context::Context;
use crate::kernel::passes::body::BodyCode;
use crate::kernel::tuning::{PackedParams, pack};
use crate::model::path::Path;
use crate::simd::lanes::{Lanes, record};
use crate::simd::math::{Spring, Vec3, metres};

choices! {
    /// The axes that a `follow`'s sideways, depth and vertical half-lives lie along.
    pub enum FollowAxes {
        /// Level ones that turn with the target's heading.
        #[default]
        Heading,
        /// The target's own right, forward and up.
        Target,
        /// The world's x, y and z.
        World,
    }
}

tracker_settings! {
    /// A critically damped spring to the target point. It neither publishes nor adopts.
    pub struct Follow {
        /// In place of `halflife`, across the way that the target faces: seconds, 0 or more.
        sideways_halflife: Option<f32> as f32 = None,
        /// In place of `halflife`, along the way that the target faces: seconds, 0 or more.
        depth_halflife: Option<f32> as f32 = None,
        /// In place of `halflife`, up and down: seconds, 0 or more.
        vertical_halflife: Option<f32> as f32 = None,
        /// Holds the camera at this x in the world, in metres.
        lock_x: Option<f32> as f32 = None,
        /// Holds the camera at this y in the world, in metres.
        lock_y: Option<f32> as f32 = None,
        /// Holds the camera at this height in the world, in metres.
        lock_z: Option<f32> as f32 = None,
        /// What sideways, depth and vertical mean.
        axes: FollowAxes = FollowAxes::Heading,
        /// Has a relative `offset` swing round the target, half way in this many seconds, 0 or more. The other
        /// half-lives then damp only the target's travel.
        turn_halflife: Option<f32> as f32 = None,
        /// Whether a relative `offset` turns with the target's heading alone, as for a car that may roll over.
        level: bool = false,
        /// The metres that it may trail by, 0 or more. It lags freely up to half of that, and then ever less.
        max_lag: Option<f32> as f32 = None,
    }
}

impl Follow {
    fn halflives(&self) -> [Option<f32>; 3] {
        [self.sideways_halflife, self.depth_halflife, self.vertical_halflife]
    }

    fn locks(&self) -> [Option<f32>; 3] {
        [self.lock_x, self.lock_y, self.lock_z]
    }

    fn chases(&self) -> bool {
        self.axes != FollowAxes::Heading || self.turn_halflife.is_some() || self.level || self.max_lag.is_some()
    }

    fn has_one_spring(&self) -> bool {
        self.halflives() == [None; 3] && self.locks() == [None; 3]
    }
}

impl BodyVariant for Follow {
    fn code(&self) -> BodyCode {
        if self.chases() {
            BodyCode::of::<Chase<'static>>()
        } else if self.has_one_spring() {
            BodyCode::of::<Self>()
        } else {
            BodyCode::of::<AxisByAxis<'static>>()
        }
    }

    fn packed(&self, dt: f64, _: Option<&Path>) -> PackedParams {
        if self.chases() {
            pack(Chase(self).params(dt))
        } else if self.has_one_spring() {
            pack(self.params(dt))
        } else {
            pack(AxisByAxis(self).params(dt))
        }
    }

    fn is_upright(&self) -> bool {
        self.locks() == [None; 3]
    }

    fn rest_arm(&self) -> Option<Vec3<f32>> {
        // A locked height is taken to be over a target on the ground.
        let rise = self.lock_z.map_or(0.0, |height| metres(height) - metres(self.offset[2]));
        self.lock_x.or(self.lock_y).is_none().then_some(Vec3::new(0.0, 0.0, rise))
    }

    fn check(&self, check: &mut Checker) {
        for (key, own) in ["sideways_halflife", "depth_halflife", "vertical_halflife"].iter().zip(self.halflives()) {
            check.not_negative(key, own.unwrap_or_default());
        }
        for (key, lock) in ["lock_x", "lock_y", "lock_z"].iter().zip(self.locks()) {
            check.finite(key, lock.as_slice());
        }
        check.not_negative("turn_halflife", self.turn_halflife.unwrap_or_default());
        check.not_negative("max_lag", self.max_lag.unwrap_or_default());
        for (key, is_set) in [("turn_halflife", self.turn_halflife.is_some()), ("level", self.level)] {
            check
                .require(key, self.relative || !is_set, || "needs `relative = true`, or the offset never turns".into());
        }
    }

    fn shift(&mut self, by: Vec3<f32>) {
        for (lock, by) in [(&mut self.lock_x, by.x), (&mut self.lock_y, by.y), (&mut self.lock_z, by.z)] {
            *lock = lock.map(|lock| metres(metres(lock) + by));
        }
    }
}

record! {
    pub struct FollowState<F> {
        /// From the target point, in metres.
        lag: Vec3<F>,
        velocity: Vec3<F>,
    }
}

#[doc(hidden)]
impl BodyKernel for Follow {
    const PUBLISHES: bool = false;
    const FORGETS: bool = true;
    type Params<F: Lanes> = Spring<F>;
    type State<F: Lanes> = FollowState<F>;

    fn params(&self, dt: f64) -> Spring<f32> {
        Spring::new(self.halflife, dt)
    }

    #[inline(always)]
    fn wake_moving<F: Lanes>(state: &mut FollowState<F>, spring: Spring<F>, cx: &impl Context<F>) {
        (state.lag, state.velocity) = spring.steady(cx.subject().moved, cx.dt());
    }

    #[inline(always)]
    fn evaluate<F: Lanes>(state: &mut FollowState<F>, spring: Spring<F>, cx: &impl Context<F>) {
        (state.lag, state.velocity) = spring.step(state.lag, state.velocity, cx.subject().moved);
    }

    #[inline(always)]
    fn place<F: Lanes>(state: FollowState<F>, _: Spring<F>, cx: &impl Context<F>) -> Placement<F> {
        Placement { position: cx.subject().point + state.lag, pivot: cx.target_position() }
    }
}
