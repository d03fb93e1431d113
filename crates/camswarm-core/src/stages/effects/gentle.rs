//! What some cameras ask of collision: a way round by a shoulder, a least distance, and patience with what passes by.

use super::collision::PullIn;
use crate::simd::lanes::{Lanes, Record, record};
use crate::simd::math::{Quat, Vec3};

record! {
    pub struct Gentleness<F> {
        /// From the point that collision casts from, in metres: to the view's right, its level forward and its up.
        shoulder: Vec3<F>,
        min_distance: F,
        ignore_for: F,
    }
}

/// A shoulder's offset, turned with the heading of a view whose up is +Z.
#[inline(always)]
pub fn level_shoulder<F: Lanes>(Vec3 { x, y, z }: Vec3<F>, rotation: Quat<F>) -> Vec3<F> {
    // The picture's right is level however far it looks down, and shrinks smoothly if it rolls.
    let right = rotation.axes()[0];
    Vec3::new(right.x * x - right.y * y, right.y * x + right.x * y, z)
}

record! {
    /// What a shoulder keeps of its [`PullIn`] from step to step.
    pub struct Tuck<F> { pull: F, speed: F, wait: F, length: F }
}

impl<F: Lanes> Tuck<F> {
    #[inline(always)]
    pub fn of(PullIn { pull, speed, wait, length, .. }: PullIn<F>) -> Self {
        Self { pull, speed, wait, length }
    }

    #[inline(always)]
    pub fn pull_in(self) -> PullIn<F> {
        let Self { pull, speed, wait, length } = self;
        PullIn { pull, speed, wait, length, ..PullIn::zeroed(pull) }
    }
}

record! {
    /// What a shoulder adds to the two ends of a view's way.
    pub struct Detour<F> { origin: Vec3<F>, end: Vec3<F> }
}

/// What the host said of a view's way in one step.
#[derive(Clone, Copy)]
pub struct Way {
    pub length: f32,
    /// How far along it the probe went.
    pub free: f32,
    /// Whether the view would touch something if it kept its distance.
    pub would_touch: bool,
}

/// How far along a way of this `length` a view stands, if no wall moves it.
pub fn kept_distance(pull_in: PullIn<f32>, length: f32) -> f32 {
    if pull_in.pull > 0.0 { ((1.0 - pull_in.pull) * pull_in.length).min(length) } else { length }
}

impl Gentleness<f32> {
    /// How far the way counts as free. `blocked_for` is the seconds for which something has been nearer than the view.
    pub fn free(self, way: Way, pull_in: PullIn<f32>, blocked_for: &mut f32, dt: f32) -> f32 {
        /// A wall that holds a view seems this much nearer or further from step to step, in metres.
        const ROUNDING: f32 = 1e-4;
        let (free, kept) = (way.free.max(self.min_distance), kept_distance(pull_in, way.length));
        if free >= kept - ROUNDING {
            *blocked_for = 0.0;
            return free;
        }
        *blocked_for = if way.would_touch { self.ignore_for } else { (*blocked_for + dt).min(self.ignore_for) };
        if *blocked_for < self.ignore_for { kept } else { free }
    }
}
