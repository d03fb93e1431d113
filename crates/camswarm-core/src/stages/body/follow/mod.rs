//! The chase camera.

pub mod axes;

use self::axes::FollowAxes;
use super::BodyVariant;
use crate::base::settings::{Checker, tracker_settings};
use crate::kernel::body::{BodyKernel, Placement};
use crate::kernel::context::Context;
use crate::kernel::passes::body::BodyCode;
use crate::kernel::tuning::{PackedParams, pack};
use crate::model::path::Path;
use crate::simd::lanes::{Lanes, record};
use crate::simd::math::{Spring, Vec3, metres};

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
    }
}

impl Follow {
    fn halflives(&self) -> [Option<f32>; 3] {
        [self.sideways_halflife, self.depth_halflife, self.vertical_halflife]
    }

    fn locks(&self) -> [Option<f32>; 3] {
        [self.lock_x, self.lock_y, self.lock_z]
    }

    fn has_one_spring(&self) -> bool {
        self.halflives() == [None; 3] && self.locks() == [None; 3]
    }
}

impl BodyVariant for Follow {
    fn code(&self) -> BodyCode {
        if self.has_one_spring() { BodyCode::of::<Self>() } else { BodyCode::of::<FollowAxes<'static>>() }
    }

    fn packed(&self, dt: f64, _: Option<&Path>) -> PackedParams {
        if self.has_one_spring() { pack(self.params(dt)) } else { pack(FollowAxes(self).params(dt)) }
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
    fn evaluate<F: Lanes>(state: &mut FollowState<F>, spring: Spring<F>, cx: &impl Context<F>) {
        (state.lag, state.velocity) = spring.step(state.lag, state.velocity, cx.subject().moved);
    }

    #[inline(always)]
    fn place<F: Lanes>(state: FollowState<F>, _: Spring<F>, cx: &impl Context<F>) -> Placement<F> {
        Placement { position: cx.subject().point + state.lag, pivot: cx.target_position() }
    }
}
