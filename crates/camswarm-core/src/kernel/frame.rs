//! The columns that one pass hands to the next, for a chunk.
//!
//! Everything scattered is gathered here first, so that each pass is a tight loop over columns.

use bytemuck::{Pod, Zeroable};

use super::chunk::Chunk;
use super::tuning::{AIM, Numbers};
use crate::base::handle::NONE;
use crate::base::limits::MAX_STATE_FLOATS;
use crate::model::motion::MotionLanes;

use crate::model::subject::Subject;
use crate::simd::columns::{Batch, CHUNK, Column, batches, batches_with, columns, view_as};
use crate::simd::lanes::{SimdLanes, WIDEST, select, set_bits, with_lanes};
use crate::simd::math::Vec3;

columns! {
    /// A [`Subject`], and the target that it hangs on.
    pub struct Watched { subject: Subject<F>, target: Vec3<F>, radius: F }
}

#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct Frame {
    /// If the rows [share a definition](Chunk::is_uniform), these fill only the first batch.
    pub numbers: Numbers<Column>,
    /// What the `BODY` watches and what the `AIM` does. Only the aim's has its radius.
    pub watched: [Watched; 2],
    /// How far the search along a path moved a body's goal.
    pub goal_moved: [Column; 1],
    pub position: [Column; 3],
    /// Only for chunks with a blend.
    pub pivot: [Column; 3],
    /// For a steered body: above 0 where it is top-down, and its heading.
    pub top_down: [Column; 2],
    /// For a body that gazes: the rotation that its angles give.
    pub gaze: [Column; 4],
    /// For the rows in `locked`, their `Foe`.
    pub foe: [Column; 6],
    /// For the rows in `turned`, where they would stand without the viewer's turn in this step.
    pub unturned: [Column; 3],
    /// For the rows in `tugged`, how far zones have moved the aim's target point from the subject.
    pub tug: [Column; 3],
    pub fov_deg: [Column; 1],
    /// From the camera to its look point.
    pub sight: [Column; 3],
    pub flat_length: [Column; 1],
    pub rotation: [Column; 4],
    pub focus: [Column; 1],
    pub scratch: ScratchColumns,
    /// The rows that their viewer has turned, if their aim must know.
    pub turned: u64,
    pub tugged: u64,
    /// The rows whose body is locked on a foe.
    pub locked: u64,
    /// The rows whose aim is given the axes of their horizon at present.
    pub levelled_aims: u64,
    /// The rows that are to be [`Swinging`](super::marks::Mark::Swinging).
    pub swinging: u64,
    /// Whether the aim's target point must be left in `watched`, even by a pass that has no other use for it.
    pub needs_subjects: bool,
    /// The definition that fills the first batch of `numbers`, or `NONE`.
    filled_with: u32,
    /// The table whose common numbers fill them whole, or `NONE`.
    filled_for: u32,
}

/// What a pass hands from one of its loops to the next. Nothing in it outlives the pass.
#[derive(Clone, Copy, Zeroable)]
pub struct ScratchColumns([Column; MAX_STATE_FLOATS]);

impl ScratchColumns {
    /// As a struct that `columns!` declared.
    #[inline(always)]
    pub fn view<T: Pod>(&mut self) -> &mut T {
        const { assert!(size_of::<T>() <= size_of::<Self>(), "the scratch record is too large") };
        view_as(&mut self.0)
    }

    /// As room for a copy of a kernel's state.
    #[inline(always)]
    pub fn state(&mut self) -> &mut [Column; MAX_STATE_FLOATS] {
        &mut self.0
    }
}

impl Frame {
    /// Has the next chunk fill the numbers and the field of view afresh.
    #[inline]
    pub fn forget(&mut self) {
        (self.filled_with, self.filled_for) = (NONE, NONE);
    }

    /// Each row's subject: its aim's target point without any tug.
    #[inline(always)]
    pub fn subject<F: SimdLanes>(&self, batch: Batch<F>) -> Vec3<F> {
        let point: Vec3<F> = batch.load(&self.watched[AIM].subject[..3]);
        if batch.any_of(self.tugged) {
            select(batch.mask(self.tugged), point - batch.load(&self.tug), point)
        } else {
            point
        }
    }

    #[inline(always)]
    pub fn set_sight<F: SimdLanes>(&mut self, batch: Batch<F>, sight: Vec3<F>) {
        batch.store(&mut self.sight, sight);
        batch.store(&mut self.flat_length, sight.flat_length());
        batch.store(&mut self.focus, sight.length());
    }

    #[inline(always)]
    pub fn set_watched<F: SimdLanes>(
        &mut self,
        batch: Batch<F>,
        watcher: usize,
        subject: Subject<F>,
        target: MotionLanes<F>,
    ) {
        let watched = &mut self.watched[watcher];
        batch.store(&mut watched.subject, subject);
        batch.store(&mut watched.target, target.position);
        if watcher == AIM {
            batch.store(&mut watched.radius, target.radius);
        }
    }

    /// Fills the numbers and the field of view, for these rows at least. Chunks of one definition share one filling.
    #[inline]
    pub fn load_numbers(&mut self, chunk: &Chunk<'_>, rows: u64) {
        if !chunk.is_uniform() || chunk.sole_definition != self.filled_with {
            self.fill(chunk, rows);
        }
        if chunk.controls.adjustments.any() {
            self.adjust_lens(chunk);
        }
    }

    fn fill(&mut self, chunk: &Chunk<'_>, rows: u64) {
        if chunk.is_uniform() {
            // Every level's first batch is within these rows.
            self.copy_numbers(chunk, chunk.sole_definition, 0..WIDEST);
            self.fov_deg[0].0.fill(self.numbers.fov_deg().0[0]);
            self.filled_for = NONE;
        } else if chunk.inputs.shortcuts {
            if std::mem::replace(&mut self.filled_for, chunk.table.into()) != u32::from(chunk.table) {
                self.copy_numbers(chunk, chunk.definitions[0], 0..CHUNK);
            }
            with_lanes!(chunk.inputs.level, |lanes| self.gather_varying(lanes, chunk, rows));
            self.fov_deg[0] = *self.numbers.fov_deg();
        } else {
            (0..chunk.rows).for_each(|row| self.copy_numbers(chunk, chunk.definitions[row], row..row + 1));
            self.fov_deg[0] = *self.numbers.fov_deg();
        }
        self.filled_with = chunk.sole_definition;
    }

    #[inline(always)]
    fn copy_numbers(&mut self, chunk: &Chunk<'_>, definition: u32, rows: std::ops::Range<usize>) {
        let (numbers, traits) = (&chunk.inputs.tunings.get(definition).numbers, chunk.traits);
        numbers.copy_to(&mut self.numbers, traits.aim_params, traits.body_params, |column, value| {
            column.0[rows.clone()].fill(value);
        });
    }

    /// Gathers the numbers in which the table's definitions differ.
    #[inline(always)]
    fn gather_varying<F: SimdLanes>(&mut self, lanes: F, chunk: &Chunk<'_>, rows: u64) {
        let (varying, definitions) = (&chunk.inputs.tunings.varying, chunk.definitions);
        let mut differing = varying.differing(chunk.table);
        for nth in 0..differing.count_ones().div_ceil(4) as usize {
            let lines = varying.lines(nth);
            for batch in batches_with(lanes, chunk.rows, rows) {
                let mut own = [&lines[definitions[batch.row(0)] as usize]; WIDEST];
                for (lane, line) in own[..F::WIDTH].iter_mut().enumerate() {
                    *line = &lines[definitions[batch.row(lane)] as usize];
                }
                for (rank, quad) in (0..4).zip(set_bits(differing)) {
                    let values = lanes.gather(
                        #[inline(always)]
                        |lane| own[lane].0[rank],
                    );
                    for (column, value) in self.numbers.quads_mut()[quad].as_chunks_mut::<1>().0.iter_mut().zip(values)
                    {
                        batch.store(column, value);
                    }
                }
            }
            (0..4).for_each(|_| differing &= differing.wrapping_sub(1));
        }
    }

    fn adjust_lens(&mut self, chunk: &Chunk<'_>) {
        with_lanes!(chunk.inputs.level, |lanes| self.add_fov_offsets(lanes, chunk));
    }

    #[inline(always)]
    fn add_fov_offsets<F: SimdLanes>(&mut self, lanes: F, chunk: &Chunk<'_>) {
        for batch in batches(lanes, chunk.rows) {
            batch.store(&mut self.fov_deg, chunk.fov_deg(batch));
        }
    }
}
