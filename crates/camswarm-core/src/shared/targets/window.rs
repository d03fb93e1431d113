//! Setting a run of targets, so that several threads can each take their own.

use super::Targets;
use crate::model::motion::Motion;
use crate::simd::lanes::Quad;
use crate::simd::math::{Quat, Vec3};
use crate::simd::prefetch::hint;

pub struct Window<'a> {
    motions: &'a mut [Motion],
    turns: &'a mut [[Quad; 2]],
    tick: u32,
    /// The targets that it was the first to set in this tick, for [`Targets::count_set`].
    pub newly_set: usize,
}

#[inline]
pub(super) fn committed(motion: &Motion, turn: &[Quad; 2], tick: u32) -> (Vec3<f32>, Quat<f32>) {
    if motion.stamp == tick {
        (motion.previous.into(), turn[1].into())
    } else {
        (motion.position.into(), turn[0].into())
    }
}

impl<'a> Window<'a> {
    #[inline]
    pub(super) fn new(motions: &'a mut [Motion], turns: &'a mut [[Quad; 2]], tick: u32) -> Self {
        Self { motions, turns, tick, newly_set: 0 }
    }

    #[inline]
    pub fn set(&mut self, place: usize, position: Vec3<f32>, rotation: Quat<f32>) {
        let (motion, turn) = (&mut self.motions[place], &mut self.turns[place]);
        // The first change in a tick keeps the pose that the last step saw.
        if motion.stamp != self.tick {
            (motion.stamp, motion.previous, turn[1]) = (self.tick, motion.position, turn[0]);
            self.newly_set += 1;
        }
        (motion.position, turn[0]) = (position.into(), rotation.into());
    }

    /// The same targets, with a count of its own. A loop keeps it in registers.
    #[inline(always)]
    pub fn reborrow(&mut self) -> Window<'_> {
        Window::new(self.motions, self.turns, self.tick)
    }

    /// Keeps cameras from seeing the motion of a target that has been set. A [`Targets::warp`] by nothing must follow,
    /// to report it.
    pub fn hide_motion(&mut self, place: usize) {
        self.motions[place].previous = self.motions[place].position;
    }

    /// Asks for a target's records. Any place will do.
    #[inline(always)]
    pub fn prefetch(&self, place: usize) {
        hint(self.motions.as_ptr().wrapping_add(place));
        hint(self.turns.as_ptr().wrapping_add(place));
    }

    /// As [`Targets::committed`].
    #[inline]
    pub fn committed(&self, place: usize) -> (Vec3<f32>, Quat<f32>) {
        committed(&self.motions[place], &self.turns[place], self.tick)
    }
}

impl Targets {
    /// All slots, `len` at a time.
    pub fn windows(&mut self, len: usize) -> impl Iterator<Item = Window<'_>> {
        let (runs, tick) = (self.motions.chunks_mut(len).zip(self.turns.chunks_mut(len)), self.tick);
        runs.map(move |(motions, turns)| Window::new(motions, turns, tick))
    }

    #[cfg(feature = "rayon")]
    pub fn par_windows(&mut self, len: usize) -> impl rayon::iter::IndexedParallelIterator<Item = Window<'_>> {
        use rayon::prelude::*;
        let (runs, tick) = (self.motions.par_chunks_mut(len).zip(self.turns.par_chunks_mut(len)), self.tick);
        runs.map(move |(motions, turns)| Window::new(motions, turns, tick))
    }

    pub fn count_set(&mut self, newly_set: usize) {
        self.set_this_tick += newly_set;
    }
}
