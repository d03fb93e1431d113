//! What the passes of effects work on.

use bytemuck::Zeroable;

use super::table::EffectChunk;
use crate::kernel::chunk::Inputs;
use crate::model::input::{Adjustments, Controls};
use crate::simd::columns::{Batch, CHUNK, columns};
use crate::simd::lanes::SimdLanes;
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
    pub controls: &'a Controls,
    pub inputs: &'a Inputs<'a>,
}

impl EffectRows<'_> {
    /// The point that each row's collision casts from.
    #[inline(always)]
    pub fn origin<F: SimdLanes>(&self, batch: Batch<F>, clearance: Clearance<F>) -> Vec3<F> {
        let (subjects, shared) = (&self.chunk.subjects, self.inputs.motions.gather(batch, &self.chunk.subjects));
        clearance.origin(self.controls.head_starts.applied(batch, self.views, subjects, shared).position)
    }

    #[inline(always)]
    pub fn adjustments<F: SimdLanes>(&self, batch: Batch<F>) -> Adjustments<F> {
        self.controls.adjustments.gather(batch, self.views)
    }
}
