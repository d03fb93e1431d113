//! Turning what the aims left in the frame into poses.

use std::cell::Cell;

use super::kernel::Aimed;
use super::turning::{Heading, is_awkward, is_doubtful, is_steep, is_whipped};
use crate::blend::{Blends, DESTINATION, SOURCE, Shots};
use crate::frame::Frame;
use crate::lanes::{Lanes, Level, Quad, set_bits, with_lanes};
use crate::math::{Quat, Vec3};
use crate::pose::{Output, Poses};
use crate::prefetch::{Ahead, Prefetcher, hint};
use crate::seats::Seats;
use crate::table::{Batch, CHUNK, Chunk, Mark, batches};

/// Where a chunk's cameras put their poses: in the output, or in their blend.
///
/// It doubles as their last rotation, which saves a sixth of a row's traffic.
pub struct Screens<'a> {
    pub seats: Seats<'a>,
    shots: Shots<'a>,
    /// Where the rows in a blend put their pivot and focus.
    pivots: [&'a Cell<Quad>; CHUNK],
    /// Whether the rows are in the order of the output, as those of views that have never switched are.
    in_order: bool,
}

impl<'a> Screens<'a> {
    #[inline]
    pub fn new(output: &'a mut [Output], blends: &'a mut Blends) -> Self {
        let seats = Seats::new(output);
        Self { pivots: [&seats.any()[0]; CHUNK], seats, shots: blends.shots(), in_order: false }
    }

    /// Makes ready for a chunk.
    #[inline(always)]
    pub fn assign(&mut self, chunk: &Chunk<'_>) {
        let (views, destinations, shots) = (chunk.views, chunk.marks[Mark::Destination], self.shots);
        self.in_order = views[CHUNK - 1].wrapping_sub(views[0]) == CHUNK as u16 - 1;
        self.seats.assign(views, CHUNK);
        for row in set_bits(chunk.marks.blending()).map(|row| row % CHUNK) {
            let [seat @ .., pivot] =
                shots.of(views[row], if destinations >> row & 1 == 1 { DESTINATION } else { SOURCE });
            hint(pivot);
            self.seats.reseat(row, seat);
            self.pivots[row] = pivot;
        }
        self.seats.pad(chunk.rows);
        if !self.in_order {
            self.seats.prefetch();
        }
    }

    /// Writes every row's pose, and returns the rows that are still turning.
    #[inline]
    pub fn write(
        &self,
        level: Level,
        chunk: &Chunk<'_>,
        frame: &mut Frame,
        aimed: Aimed,
        prefetcher: &mut Prefetcher,
    ) -> u64 {
        let (left, turning) = match aimed {
            Aimed::Rotations { turning } => (u64::MAX, turning),
            Aimed::Sights => {
                let ahead = if self.in_order {
                    self.seats.after(chunk.views[CHUNK - 1])
                } else {
                    prefetcher.take(CHUNK * size_of::<Output>())
                };
                match with_lanes!(level, |lanes| self.face_and_write(lanes, chunk, frame, ahead)) {
                    0 => (0, 0),
                    left => (left, with_lanes!(level, |lanes| self.face_with_care(lanes, chunk, frame, left))),
                }
            }
        };
        if left != 0 {
            with_lanes!(level, |lanes| self.write_rotations(lanes, chunk, frame, left));
        }
        for row in set_bits(chunk.marks.blending()) {
            let (Vec3 { x, y, z }, focus) =
                (Batch::single(row).load(&frame.pivot), Batch::single(row).load(&frame.focus));
            self.pivots[row % CHUNK].set([x, y, z, focus]);
        }
        turning
    }

    /// The hot path. It leaves the batches that need care, and returns their rows.
    ///
    /// It is two short loops because the processor overlaps their rounds, which hides the latency of roots and loads.
    #[inline(always)]
    fn face_and_write<F: Lanes>(&self, lanes: F, chunk: &Chunk<'_>, frame: &mut Frame, ahead: Ahead) -> u64 {
        let (rows, mut doubtful) = (chunk.rows, chunk.marks[Mark::Turning]);
        for batch in batches(lanes, rows) {
            batch.fetch(ahead, size_of::<Output>());

            let (sight, flat, distance) =
                (batch.load(&frame.sight), batch.load(&frame.flat_length), batch.load(&frame.focus));
            batch.store(&mut frame.rotation, Quat::facing(sight, flat, distance));
            doubtful |= batch.rows(is_doubtful(sight, flat, distance));
        }
        let mut left = 0;
        for batch in batches(lanes, rows) {
            let seats = self.seats.of(batch);
            let (rotation, last): (Quat<F>, _) = (batch.load(&frame.rotation), seats.rotations());
            if batch.any_of(doubtful) && needs_care(batch, chunk, frame, is_whipped(rotation, last)) {
                left |= batch.all_rows();
            } else {
                let (position, fov_deg) = (batch.load(&frame.position), batch.load(&frame.fov_deg));
                seats.write(Poses { position, fov_deg, rotation: rotation.aligned(last) });
            }
        }
        left
    }

    #[inline(always)]
    fn face_with_care<F: Lanes>(&self, lanes: F, chunk: &Chunk<'_>, frame: &mut Frame, rows: u64) -> u64 {
        let mut turning = 0;
        for batch in batches(lanes, chunk.rows) {
            if batch.any_of(rows) {
                let heading = Heading { batch, chunk, last_rotation: self.seats.of(batch).rotations() };
                let (rotation, focus, short) = heading.face(batch.load(&frame.sight));
                batch.store(&mut frame.rotation, rotation);
                batch.store(&mut frame.focus, focus);
                turning |= short;
            }
        }
        turning
    }

    #[inline(always)]
    fn write_rotations<F: Lanes>(&self, lanes: F, chunk: &Chunk<'_>, frame: &Frame, rows: u64) {
        for batch in batches(lanes, chunk.rows) {
            if batch.any_of(rows) {
                let seats = self.seats.of(batch);
                let rotation = batch.load::<Quat<F>>(&frame.rotation).aligned(seats.rotations());
                seats.write(Poses {
                    position: batch.load(&frame.position),
                    fov_deg: batch.load(&frame.fov_deg),
                    rotation,
                });
            }
        }
    }
}

#[inline(always)]
fn needs_care<F: Lanes>(batch: Batch<F>, chunk: &Chunk<'_>, frame: &Frame, whipped: F::Mask) -> bool {
    std::hint::cold_path();
    let (sight, flat, distance) = (batch.load(&frame.sight), batch.load(&frame.flat_length), batch.load(&frame.focus));
    batch.any_of(chunk.marks[Mark::Turning]) || batch.any(is_awkward(flat, distance) | is_steep(sight, flat) & whipped)
}
