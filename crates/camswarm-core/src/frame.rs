//! The columns that one stage hands to the next, for a chunk.
//!
//! Everything scattered is gathered here first, so that each kernel is a tight loop over columns.

use bytemuck::{Pod, Zeroable};

use crate::camera::FOV_RANGE_DEG;
use crate::catalog::FRAME_QUADS;
use crate::handle::NONE;
use crate::lanes::{Lanes, Level, Quad, set_bits, with_lanes};

use crate::math::{Quat, Vec3};
use crate::subject::Subject;
use crate::table::{Batch, Chunk, Column, batches, batches_with};
use crate::targets::Motions;

pub const BODY: usize = 0;
pub const AIM: usize = 1;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Frame {
    /// The body's [`Mount`](crate::subject::Mount) and the aim's.
    ///
    /// If the rows [share a definition](Chunk::is_uniform), these and the parameters fill only the first batch.
    pub mounts: [Column; 8],

    lens: [Column; 4],
    pub aim_params: [Column; 20],
    pub body_params: [Column; 20],
    /// The body's [`Subject`] and the aim's.
    pub subjects: [[Column; 6]; 2],
    /// The aim's target itself, and how far its group reaches.
    pub group: [Column; 4],
    /// How far a body's goal moved, if that took a search.
    pub pursued: [Column; 1],
    pub position: [Column; 3],
    /// Only for chunks with a blend: the body's target itself, until the body says otherwise.
    pub pivot: [Column; 3],
    pub fov_deg: [Column; 1],
    /// From the camera to its look point.
    pub sight: [Column; 3],
    pub flat_length: [Column; 1],
    pub rotation: [Column; 4],
    pub focus: [Column; 1],
    /// What a stage hands from one of its loops to the next.
    pub spare: [Column; 20],
    /// The definition that fills the first batch of the parameter columns, or `NONE`.
    filled_with: u32,
    /// The table whose common numbers fill them whole, or `NONE`.
    filled_for: u32,
    padding: [u32; 14],
}

impl Frame {
    /// Definitions change between steps.
    pub fn forget(&mut self) {
        (self.filled_with, self.filled_for) = (NONE, NONE);
    }

    #[inline(always)]
    pub fn set_sight<F: Lanes>(&mut self, batch: Batch<F>, sight: Vec3<F>) {
        batch.store(&mut self.sight, sight);
        batch.store(&mut self.flat_length, sight.flat_length());
        batch.store(&mut self.focus, sight.length());
    }

    #[inline(always)]
    pub fn set_watched<F: Lanes>(&mut self, batch: Batch<F>, watched: Subject<F>, target: Motions<F>) {
        batch.store(&mut self.subjects[AIM], watched);
        batch.store(&mut self.group, target.position);
        batch.store(&mut self.group[3..], target.radius);
    }

    /// Fills the parameter columns and the field of view. Chunks of one definition share one filling.
    #[inline]
    pub fn load_params(&mut self, level: Level, chunk: &Chunk<'_>, rows: u64) {
        if chunk.sole_definition == NONE {
            with_lanes!(level, |lanes| self.fill_for_each_row(lanes, chunk, rows));
        } else if chunk.sole_definition != self.filled_with {
            with_lanes!(level, |lanes| self.fill_for_all(lanes, chunk));
            self.filled_for = NONE;
        }
        self.filled_with = chunk.sole_definition;
        if chunk.controls.adjustments.any() {
            with_lanes!(level, |lanes| self.adjust_lens(lanes, chunk));
        }
    }

    #[inline(always)]
    fn fill_for_all<F: Lanes>(&mut self, lanes: F, chunk: &Chunk<'_>) {
        let (tuning, layout) = (chunk.inputs.catalog.tuning(chunk.sole_definition), chunk.layout);
        splat(lanes, &mut self.mounts, &tuning.mounts);
        splat(lanes, &mut self.aim_params[..layout.aim.params], &tuning.aim);
        splat(lanes, &mut self.body_params[..layout.body.params], &tuning.body);
        self.fov_deg[0].0.fill(tuning.lens[0][0]);
    }

    #[inline(always)]
    fn fill_for_each_row<F: Lanes>(&mut self, lanes: F, chunk: &Chunk<'_>, rows: u64) {
        let (catalog, definitions) = (chunk.inputs.catalog, chunk.definitions);
        let (table, variety) = (catalog.definition(definitions[0]).table, catalog.variety());
        let is_filled = std::mem::replace(&mut self.filled_for, table.into()) == u32::from(table);
        if !is_filled {
            let (tuning, layout) = (catalog.tuning(definitions[0]), chunk.layout);
            fill(&mut self.mounts, &tuning.mounts);
            fill(&mut self.lens[..1], &tuning.lens);
            fill(&mut self.aim_params[..layout.aim.params], &tuning.aim);
            fill(&mut self.body_params[..layout.body.params], &tuning.body);
        }
        let columns = bytemuck::cast_slice_mut::<u8, [Column; 4]>(
            &mut bytemuck::bytes_of_mut(self)[..FRAME_QUADS * size_of::<[Column; 4]>()],
        );
        let mut differing = variety.differing(table);
        for nth in 0..differing.count_ones().div_ceil(4) as usize {
            let lines = variety.lines(nth);
            for batch in batches_with(lanes, chunk.rows, rows) {
                let mut own = [&lines[definitions[batch.row(0)] as usize]; 8];
                for (lane, line) in own[..F::WIDTH].iter_mut().enumerate() {
                    *line = &lines[definitions[batch.row(lane)] as usize];
                }
                for (rank, quad) in (0..4).zip(set_bits(differing)) {
                    let [x, y, z, w] = lanes.gather(
                        #[inline(always)]
                        |lane| own[lane].0[rank],
                    );
                    batch.store(&mut columns[quad], Quat { axis: Vec3::new(x, y, z), w });
                }
            }
            (0..4).for_each(|_| differing &= differing.wrapping_sub(1));
        }
        self.fov_deg[0] = self.lens[0];
    }

    #[inline(always)]
    fn adjust_lens<F: Lanes>(&mut self, lanes: F, chunk: &Chunk<'_>) {
        for batch in batches(lanes, chunk.rows) {
            let fov_deg = chunk.tuned::<F>(batch, |tuning| &tuning.lens) + chunk.adjustments(batch).fov_offset_deg;
            batch.store(&mut self.fov_deg, fov_deg.between(FOV_RANGE_DEG[0], FOV_RANGE_DEG[1]));
        }
    }
}

#[inline(always)]
fn splat<F: Lanes>(lanes: F, columns: &mut [Column], values: &[Quad]) {
    for (column, &value) in columns.iter_mut().zip(values.as_flattened()) {
        lanes.splat(value).store(&mut column.0);
    }
}

#[inline(always)]
fn fill(columns: &mut [Column], values: &[Quad]) {
    columns.iter_mut().zip(values.as_flattened()).for_each(|(column, &value)| column.0.fill(value));
}
