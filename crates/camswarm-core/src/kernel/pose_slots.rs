//! Where the rows of a chunk keep their poses.

use std::cell::Cell;

use crate::model::pose::{Output, PoseLanes};
use crate::simd::columns::{Batch, CHUNK, Column};
use crate::simd::lanes::{Quad, SimdLanes};
use crate::simd::math::{Quat, Vec3};
use crate::simd::prefetch::{Ahead, hint};

/// A pose that can be written through a shared reference.
pub type PoseSlot = [Cell<Quad>; 2];

/// Lets several references write to plain data, `N` quads at a time.
#[inline(always)]
pub fn cells<T: bytemuck::Pod, const N: usize>(values: &mut [T]) -> &[[Cell<Quad>; N]] {
    Cell::from_mut(bytemuck::cast_slice_mut::<T, Quad>(values)).as_slice_of_cells().as_chunks().0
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
        if !rows.is_multiple_of(8) {
            let last = self.by_row[rows - 1];
            self.by_row[rows..rows.next_multiple_of(8)].fill(last);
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
    pub fn of<F: SimdLanes>(&self, batch: Batch<F>) -> BatchSlots<'a, F> {
        let mut slots = [self.by_row[batch.row(0)]; 8];
        for (lane, slot) in slots[..F::WIDTH].iter_mut().enumerate() {
            *slot = self.by_row[batch.row(lane)];
        }
        BatchSlots(batch.lanes, slots)
    }
}

#[derive(Clone, Copy)]
pub struct BatchSlots<'a, F>(F, [&'a PoseSlot; 8]);

impl<F: SimdLanes> BatchSlots<'_, F> {
    #[inline(always)]
    fn read(self, part: usize) -> (Vec3<F>, F) {
        let [x, y, z, last] = self.0.gather(
            #[inline(always)]
            |lane| self.1[lane][part].get(),
        );
        (Vec3::new(x, y, z), last)
    }

    #[inline(always)]
    pub fn rotations(self) -> Quat<F> {
        let (axis, w) = self.read(1);
        Quat { axis, w }
    }

    #[inline(always)]
    pub fn poses(self) -> PoseLanes<F> {
        let (position, fov_deg) = self.read(0);
        PoseLanes { position, fov_deg, rotation: self.rotations() }
    }

    #[inline(always)]
    pub fn write(self, PoseLanes { position, fov_deg, rotation: Quat { axis, w } }: PoseLanes<F>) {
        let places = F::transpose([position.x, position.y, position.z, fov_deg]);
        let rotations = F::transpose([axis.x, axis.y, axis.z, w]);
        for lane in (0..F::WIDTH).rev() {
            self.1[lane][0].set(F::quad(&places, lane));
            self.1[lane][1].set(F::quad(&rotations, lane));
        }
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
