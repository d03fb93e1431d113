//! Where the rows of a chunk keep their poses.

use std::cell::Cell;

use crate::model::pose::{Output, PoseLanes};
use crate::simd::columns::{Batch, CHUNK, Column};
use crate::simd::lanes::{Quad, SimdLanes, WIDEST, apart_in_debug};
use crate::simd::math::{Quat, Vec3};
use crate::simd::prefetch::{Ahead, hint};

/// A pose that can be written through a shared reference.
pub type PoseSlot = Cell<[Quad; 2]>;

/// Lets several references write to plain data.
#[inline(always)]
pub fn cells<T: bytemuck::Pod>(values: &mut [T]) -> &[PoseSlot] {
    Cell::from_mut(bytemuck::cast_slice_mut(values)).as_slice_of_cells()
}

/// For each row of a chunk, where its pose is stored: in the output, or in its blend.
pub struct PoseSlots<'a> {
    /// A page's output.
    output: &'a [PoseSlot],
    by_row: [&'a PoseSlot; CHUNK],
}

impl<'a> PoseSlots<'a> {
    /// `output` must not be empty.
    #[inline(always)]
    pub fn new(output: &'a mut [Output]) -> Self {
        let output = cells(output);
        Self { output, by_row: [&output[0]; CHUNK] }
    }

    /// Gives each of a chunk's rows its view's place in the output.
    #[inline(always)]
    pub fn assign(&mut self, views: &[u16; CHUNK], rows: usize) {
        // Holding the views in range, and not checking them, makes this vector code. Passes then need no checks.
        let last = (self.output.len() - 1) as u16;
        let output = &self.output[..=usize::from(last)];
        for (slot, view) in self.by_row.iter_mut().zip(*views) {
            *slot = &output[usize::from(view.min(last))];
        }
        self.pad(rows);
    }

    #[inline(always)]
    pub fn any(&self) -> &'a PoseSlot {
        self.by_row[0]
    }

    #[inline(always)]
    pub fn redirect(&mut self, row: usize, slot: &'a PoseSlot) {
        self.by_row[row % CHUNK] = slot;
    }

    /// Lanes past the last row share its slot and are written before it, so that writing needs no branch.
    #[inline(always)]
    pub fn pad(&mut self, rows: usize) {
        if !rows.is_multiple_of(WIDEST) {
            let last = self.by_row[rows - 1];
            self.by_row[rows..rows.next_multiple_of(WIDEST)].fill(last);
        }
    }

    #[inline(always)]
    pub fn start(&self) -> Ahead {
        Ahead::at(self.output.as_ptr())
    }

    /// The poses that come after this view's, for prefetching.
    #[inline(always)]
    pub fn after(&self, view: u16) -> Ahead {
        Ahead::at(self.output.as_ptr().wrapping_add(usize::from(view) + 1))
    }

    #[inline(always)]
    pub fn prefetch(&self) {
        self.by_row.iter().for_each(|&slot| hint(slot));
    }

    #[inline(always)]
    pub fn of<F: SimdLanes>(&self, batch: Batch<F>) -> BatchSlots<'_, F> {
        BatchSlots { batch, by_row: &self.by_row }
    }
}

/// It looks each slot up when that is needed, since there are not registers enough to keep sixteen.
#[derive(Clone, Copy)]
pub struct BatchSlots<'a, F> {
    batch: Batch<F>,
    by_row: &'a [&'a PoseSlot; CHUNK],
}

impl<F: SimdLanes> BatchSlots<'_, F> {
    #[inline(always)]
    fn slot(&self, lane: usize) -> &PoseSlot {
        self.by_row[self.batch.row(lane)]
    }

    #[inline(always)]
    pub fn rotations(self) -> Quat<F> {
        apart_in_debug!(self.batch.lanes, {
            let [x, y, z, w] = self.batch.lanes.gather(
                #[inline(always)]
                |lane| self.slot(lane).as_array_of_cells()[1].get(),
            );
            Quat { axis: Vec3::new(x, y, z), w }
        })
    }

    #[inline(always)]
    pub fn poses(self) -> PoseLanes<F> {
        apart_in_debug!(self.batch.lanes, {
            let [[x, y, z, fov_deg], [i, j, k, w]] = self.batch.lanes.gather_two(
                #[inline(always)]
                |lane| self.slot(lane).get(),
            );
            PoseLanes { position: Vec3::new(x, y, z), fov_deg, rotation: Quat { axis: Vec3::new(i, j, k), w } }
        })
    }

    #[inline(always)]
    pub fn write(self, PoseLanes { position, fov_deg, rotation: Quat { axis, w } }: PoseLanes<F>) {
        apart_in_debug!(self.batch.lanes, {
            F::scatter_two(
                [[position.x, position.y, position.z, fov_deg], [axis.x, axis.y, axis.z, w]],
                #[inline(always)]
                |lane, quads| self.slot(lane).set(quads),
            );
        })
    }
}

/// The rotations that the aims of a chunk's rows gave in the last step.
#[derive(Clone, Copy)]
pub struct LastRotations<'a> {
    pub slots: &'a PoseSlots<'a>,
    /// The rows' own copy, where a stage after the aim changes what the slots hold.
    pub own: Option<&'a [Column; 4]>,
}

impl LastRotations<'_> {
    #[inline(always)]
    pub fn of<F: SimdLanes>(self, batch: Batch<F>) -> Quat<F> {
        match self.own {
            Some(columns) => batch.load(columns),
            None => self.slots.of(batch).rotations(),
        }
    }
}

/// The poses at the start of a list. Lanes past its end repeat the last.
#[inline(always)]
pub fn poses_in<F: SimdLanes>(batch: Batch<F>, poses: &[Output]) -> PoseLanes<F> {
    match poses.get(..F::WIDTH) {
        Some(full) => batch.gather(
            #[inline(always)]
            |row| full[row % F::WIDTH].quads(),
        ),
        None => batch.gather(
            #[inline(always)]
            |row| poses[(row % F::WIDTH).min(poses.len() - 1)].quads(),
        ),
    }
}
