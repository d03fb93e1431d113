//! What the passes of effects work on.

use bytemuck::Zeroable;

use super::table::{Effect, EffectChunk, ShoulderRow};
use crate::kernel::chunk::Inputs;
use crate::model::horizon::up_of;
use crate::model::input::{Adjustments, Controls};
use crate::simd::columns::{Batch, CHUNK, Column, columns};
use crate::simd::lanes::{Record, SimdLanes, select};
use crate::simd::math::{Quat, Vec3};
use crate::simd::prefetch::Ahead;
use crate::stages::effects::collision::{Clearance, Obstruction};
use crate::stages::effects::gentle::{Detour, level_shoulder};

columns! {
    /// What one effect hands to the next, for a chunk.
    pub struct EffectFrame {
        raw: Vec3<F>,
        position: Vec3<F>,
        fov_deg: F,
        rotation: Quat<F>,
        obstruction: Obstruction<F>,
        /// Shake's move, along the world's axes.
        offset: Vec3<F>,
        /// Shake's turn, about the camera's axes.
        turn: Vec3<F>,
    }
}

impl Default for EffectFrame {
    fn default() -> Self {
        Self::zeroed()
    }
}

/// What an effect knows about the rows of one chunk.
pub struct EffectRows<'a> {
    pub count: usize,
    pub views: &'a [u16; CHUNK],
    pub chunk: &'a EffectChunk,
    /// The rows whose view has a horizon of its own.
    pub tilted: u64,
    /// The columns of [`ShoulderRow`]s, or none if no row has a detour yet.
    pub shoulders: &'a [Column],
    pub controls: &'a Controls,
    pub inputs: &'a Inputs<'a>,
}

impl<'a> EffectRows<'a> {
    #[inline(always)]
    pub fn new(
        (views, count): (&'a [u16; CHUNK], usize),
        chunk: &'a EffectChunk,
        shoulders: &'a [Column],
        controls: &'a Controls,
        inputs: &'a Inputs<'a>,
    ) -> Self {
        Self { count, views, chunk, tilted: controls.tilted(views, count), shoulders, controls, inputs }
    }

    /// A shoulder's `offset` in the world's axes. It turns with the heading of a view that has this `rotation`.
    #[inline(always)]
    pub fn shoulder<F: SimdLanes>(&self, batch: Batch<F>, offset: Vec3<F>, rotation: Quat<F>) -> Vec3<F> {
        if !batch.any_of(self.tilted) {
            return level_shoulder(offset, rotation);
        }
        let horizon: Quat<F> = self.controls.horizons.gather(batch, self.views);
        let tilted = horizon.rotate(level_shoulder(offset, horizon.inverse() * rotation));
        select(batch.mask(self.tilted), tilted, level_shoulder(offset, rotation))
    }

    /// The point that each row's collision casts from, and what its shoulder adds to the end of its way, if any has one.
    #[inline(always)]
    pub fn origin<F: SimdLanes>(&self, batch: Batch<F>, clearance: Clearance<F>) -> (Vec3<F>, Option<Vec3<F>>) {
        let (subjects, shared) = (&self.chunk.subjects, self.inputs.motions.gather(batch, &self.chunk.subjects));
        let target = self.controls.head_starts.applied(batch, self.views, subjects, shared).position;
        let mut origin = clearance.origin(target);
        if batch.any_of(self.tilted) {
            let up = up_of(self.controls.horizons.gather(batch, self.views));
            origin = select(batch.mask(self.tilted), target + up * clearance.height, origin);
        }
        match self.detour(batch) {
            Some(detour) => (origin + detour.origin, Some(detour.end)),
            None => (origin, None),
        }
    }

    /// A row without one gets negative zeros, which keep every bit of what they are added to.
    #[inline(always)]
    pub fn detour<F: SimdLanes>(&self, batch: Batch<F>) -> Option<Detour<F>> {
        if self.shoulders.is_empty() {
            return None;
        }
        let (own, none) = (batch.load::<ShoulderRow<F>>(self.shoulders).detour, -Vec3::zeroed(batch.lanes));
        Some(select(batch.mask(self.chunk.has[Effect::Shoulder]), own, Detour { origin: none, end: none }))
    }

    /// The next chunk's detours, and the bytes of those a row if this chunk has any.
    #[inline(always)]
    pub fn next_detours(&self) -> (Ahead, usize) {
        let skipped = ShoulderRow::<f32>::FIELDS - Detour::<f32>::FIELDS;
        let bytes = if self.shoulders.is_empty() { 0 } else { size_of::<Detour<f32>>() };
        (Ahead::at(self.shoulders.as_ptr_range().end.wrapping_add(skipped)), bytes)
    }

    #[inline(always)]
    pub fn adjustments<F: SimdLanes>(&self, batch: Batch<F>) -> Adjustments<F> {
        self.controls.adjustments.gather(batch, self.views)
    }
}
