//! The chase camera.

use super::follow_axes::{Axes, FollowAxes};
use super::{BodyPasses, BodyVariant, Context, Kernel, Placement};
use crate::catalog::{Params, pack};
use crate::lanes::{Lanes, record};
use crate::math::{Spring, Vec3};
use crate::path::Path;
use crate::settings::{Checker, metres, stage_settings};

stage_settings! {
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
    pub(super) fn halflives(&self) -> [Option<f32>; 3] {
        [self.sideways_halflife, self.depth_halflife, self.vertical_halflife]
    }

    pub(super) fn locks(&self) -> [Option<f32>; 3] {
        [self.lock_x, self.lock_y, self.lock_z]
    }

    fn is_plain(&self) -> bool {
        self.halflives() == [None; 3] && self.locks() == [None; 3]
    }
}

impl BodyVariant for Follow {
    fn passes(&self) -> &'static BodyPasses {
        if self.is_plain() { const { &BodyPasses::of::<Self>() } } else { const { &BodyPasses::of::<FollowAxes>() } }
    }

    fn params(&self, dt: f64, _: Option<&Path>) -> Params {
        if self.is_plain() { pack(Spring::new(self.halflife, dt)) } else { pack(Axes::of(self, dt)) }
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
    pub struct State<F> {
        /// From the target point, in metres.
        lag: Vec3<F>,
        velocity: Vec3<F>,
    }
}

impl Kernel for Follow {
    const TYPE_NAME: &'static str = "follow";
    const PUBLISHES: bool = false;
    type Params<F: Lanes> = Spring<F>;
    type State<F: Lanes> = State<F>;

    #[inline(always)]
    fn evaluate<F: Lanes>(state: State<F>, spring: Spring<F>, cx: &Context<'_, F>) -> State<F> {
        let (lag, velocity) = spring.step(state.lag, state.velocity, cx.subject.moved);
        State { lag, velocity }
    }

    #[inline(always)]
    fn place<F: Lanes>(state: State<F>, _: Spring<F>, cx: &Context<'_, F>) -> Placement<F> {
        Placement { position: cx.subject.point + state.lag, pivot: cx.target }
    }
}
