//! The columns that one stage hands to the next, for a chunk.
//!
//! Everything scattered is gathered here first, so that each kernel is a tight loop over columns.

use bytemuck::{Pod, Zeroable};

use crate::blend::StoredShot;
use crate::camera::FOV_RANGE_DEG;
use crate::catalog::Tuning;
use crate::handle::NONE;
use crate::lanes::{Lanes, Level, Quad, from_floats, record, with_lanes};

use crate::math::Vec3;
use crate::table::{Batch, CHUNK, Chunk, Column, batches};

pub const BODY: usize = 0;
pub const AIM: usize = 1;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Frame {
    /// The body's [`Mount`](crate::subject::Mount) and the aim's.
    pub mounts: [Column; 8],
    pub lens: [Column; 4],
    pub body_params: [Column; 20],
    pub aim_params: [Column; 20],
    /// The body's target point and the aim's.
    pub points: [[Column; 3]; 2],
    /// How they moved. Often the body's stands for both: see [`Frame::aim_moved`].
    pub moved: [[Column; 3]; 2],
    pub position: [Column; 3],
    /// Only for chunks with a blend: the body's target itself, until the body says otherwise.
    pub pivot: [Column; 3],
    pub fov_deg: [Column; 1],
    /// From the camera to its look point.
    pub sight: [Column; 3],
    pub flat_length: [Column; 1],
    pub rotation: [Column; 4],
    pub focus: [Column; 1],
    /// What the rows in a blend hand to it.
    pub shots: [StoredShot; CHUNK],
    /// A copy of a body's state.
    pub undo: [Column; 20],
    /// The index in `moved` that the aim reads.
    pub aim_moved: u32,
    /// The definition that fills the first `filled_rows` of the parameter columns, or `NONE`.
    filled_with: u32,
    filled_rows: u32,
    padding: [u32; 13],
}

impl Frame {
    /// Definitions change between steps.
    pub fn forget(&mut self) {
        self.filled_with = NONE;
    }

    #[inline(always)]
    pub fn set_sight<F: Lanes>(&mut self, batch: Batch<F>, sight: Vec3<F>) {
        batch.store(&mut self.sight, sight);
        batch.store(&mut self.flat_length, sight.flat_length());
        batch.store(&mut self.focus, sight.length());
    }

    /// Fills the parameter columns and the field of view. Chunks of one definition share one filling.
    #[inline]
    pub fn load_params(&mut self, level: Level, chunk: &Chunk<'_>) {
        let filled = chunk.sole_definition != NONE && chunk.sole_definition == self.filled_with;
        if !filled || chunk.rows > self.filled_rows as usize {
            with_lanes!(level, |lanes| self.fill(lanes, chunk));
            (self.filled_with, self.filled_rows) = (chunk.sole_definition, chunk.rows as u32);
            self.fov_deg[0] = self.lens[0];
        }
        if chunk.controls.adjustments.any() {
            with_lanes!(level, |lanes| self.adjust_lens(lanes, chunk));
        }
    }

    #[inline(always)]
    fn fill<F: Lanes>(&mut self, lanes: F, chunk: &Chunk<'_>) {
        let (catalog, layout) = (chunk.inputs.catalog, chunk.layout);
        let mut tunings = [catalog.tuning(chunk.definition(0)); CHUNK];
        if chunk.sole_definition == NONE {
            for (tuning, &definition) in tunings.iter_mut().zip(chunk.definitions) {
                *tuning = catalog.tuning(definition);
            }
        }
        fill(lanes, chunk, &tunings, &mut self.mounts, |tuning| &tuning.mounts);
        fill(lanes, chunk, &tunings, &mut self.lens, |tuning| &tuning.lens);
        fill(lanes, chunk, &tunings, &mut self.aim_params[..layout.aim.params.next_multiple_of(4)], |tuning| {
            &tuning.aim
        });
        fill(lanes, chunk, &tunings, &mut self.body_params[..layout.body.params.next_multiple_of(4)], |tuning| {
            &tuning.body
        });
    }

    #[inline(always)]
    fn adjust_lens<F: Lanes>(&mut self, lanes: F, chunk: &Chunk<'_>) {
        for batch in batches(lanes, chunk.rows) {
            let fov_deg = batch.load::<F>(&self.lens) + chunk.adjustments(batch).fov_offset_deg;
            batch.store(&mut self.fov_deg, fov_deg.between(FOV_RANGE_DEG[0], FOV_RANGE_DEG[1]));
        }
    }
}

#[inline(always)]
fn fill<F: Lanes>(
    lanes: F,
    chunk: &Chunk<'_>,
    tunings: &[&Tuning; CHUNK],
    columns: &mut [Column],
    part: impl Fn(&Tuning) -> &[Quad],
) {
    for (quad, columns) in columns.chunks_exact_mut(4).enumerate() {
        let shared: Four<F> = from_floats(lanes, &part(tunings[0])[quad]);
        if chunk.sole_definition == NONE {
            for batch in batches(lanes, chunk.rows) {
                let own: Four<F> = batch.gather(
                    #[inline(always)]
                    |row| &part(tunings[row])[quad..],
                );
                batch.store(columns, own);
            }
        } else {
            for batch in batches(lanes, chunk.rows) {
                batch.store(columns, shared);
            }
        }
    }
}

record! {
    struct Four<F> { a: F, b: F, c: F, d: F }
}
