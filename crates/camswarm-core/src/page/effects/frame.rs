//! What the passes of effects work on.

use bytemuck::Zeroable;

use super::gentle::{Detour, Gentle};
use super::table::{Effect, EffectChunk};
use crate::kernel::chunk::Inputs;
use crate::model::horizon::up_of;
use crate::model::input::{Adjustments, Controls};
use crate::simd::columns::{Batch, CHUNK, SparseSet, columns};
use crate::simd::lanes::{Record, SimdLanes, select};
use crate::simd::math::{Quat, Vec3};
use crate::stages::effects::collision::{Clearance, Obstruction};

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
    pub gentle: &'a SparseSet<Gentle>,
    pub controls: &'a Controls,
    pub inputs: &'a Inputs<'a>,
}

impl EffectRows<'_> {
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
        if self.gentle.is_empty() {
            return None;
        }
        let none = -Vec3::zeroed(batch.lanes);
        let own = |row: usize, none| self.gentle.get(self.views[row]).map_or(none, |gentle| gentle.detour);
        Some(batch.patch(batch.mask(self.chunk.has[Effect::Collision]), Detour { origin: none, end: none }, own))
    }

    #[inline(always)]
    pub fn adjustments<F: SimdLanes>(&self, batch: Batch<F>) -> Adjustments<F> {
        self.controls.adjustments.gather(batch, self.views)
    }
}
