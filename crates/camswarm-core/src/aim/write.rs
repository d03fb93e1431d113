//! Turning what the aims left in the frame into poses.
//!
//! Rows in a blend write their view's pose too, which saves a branch for each row: the blend writes over it.

use super::kernel::Aimed;
use super::turning::{Heading, is_awkward, is_doubtful, is_steep, is_whipped};
use crate::blend::{Blends, DESTINATION, SOURCE};
use crate::frame::Frame;
use crate::lanes::{Lanes, Level, set_bits, to_floats, with_lanes};
use crate::math::Quat;
use crate::pose::{Output, Poses, Seats, Shot};
use crate::prefetch::{Ahead, Prefetcher, hint};
use crate::table::{Batch, CHUNK, Chunk, Mark, batches};

/// Where cameras put their poses. It doubles as their last rotation, which saves a sixth of a row's traffic.
pub struct Screens<'a> {
    pub output: &'a mut [Output],
    pub blends: &'a mut Blends,
}

impl Screens<'_> {
    /// Each camera's own rotation in the last tick. One in a blend finds it there, and not on screen.
    #[inline(always)]
    pub fn last_rotation<F: Lanes>(&self, batch: Batch<F>, chunk: &Chunk<'_>) -> Quat<F> {
        batch.gather(
            #[inline(always)]
            |row| match chunk.marks.end(row) {
                Some(end) => &self.blends.shot(chunk.views[row], end)[1..],
                None => &self.output[usize::from(chunk.views[row])].quads()[1..],
            },
        )
    }

    /// Writes every row's pose, and returns the rows that are still turning.
    #[inline]
    pub fn write(
        &mut self,
        level: Level,
        chunk: &Chunk<'_>,
        frame: &mut Frame,
        aimed: Aimed,
        prefetcher: &mut Prefetcher,
    ) -> u64 {
        let (left, turning) = match aimed {
            Aimed::Rotations { turning } => (u64::MAX, turning),
            Aimed::Sights => {
                match with_lanes!(level, |lanes| face_and_write(lanes, chunk, frame, self.output, prefetcher)) {
                    0 => (0, 0),
                    left => (left, with_lanes!(level, |lanes| self.face_with_care(lanes, chunk, frame, left))),
                }
            }
        };
        if left != 0 {
            with_lanes!(level, |lanes| write_rotations(lanes, chunk, frame, self.output, left));
        }
        if chunk.marks.blending() != 0 {
            self.write_shots(chunk, frame);
        }
        turning
    }

    #[inline(always)]
    fn face_with_care<F: Lanes>(&self, lanes: F, chunk: &Chunk<'_>, frame: &mut Frame, rows: u64) -> u64 {
        let mut turning = 0;
        for batch in batches(lanes, chunk.rows) {
            if batch.any_of(rows) {
                let heading = Heading { batch, chunk, last_rotation: self.last_rotation(batch, chunk) };
                let (rotation, focus, short) = heading.face(batch.load(&frame.sight));
                batch.store(&mut frame.rotation, rotation);
                batch.store(&mut frame.focus, focus);
                turning |= short;
            }
        }
        turning
    }

    /// Few rows of a chunk are in a blend, so they go one at a time.
    fn write_shots(&mut self, chunk: &Chunk<'_>, frame: &Frame) {
        let (destinations, mut ends) = (chunk.marks[Mark::Destination], self.blends.ends_mut());
        for row in set_bits(chunk.marks.blending()) {
            let (batch, end) = (Batch::single(row), if destinations >> row & 1 == 1 { DESTINATION } else { SOURCE });
            let (position, rotation) = (batch.load(&frame.position), batch.load(&frame.rotation));
            let pose = Poses { position, fov_deg: batch.load(&frame.fov_deg), rotation };
            let shot = Shot { pose, pivot: batch.load(&frame.pivot), focus: batch.load(&frame.focus) };
            ends(chunk.views[row % CHUNK], end, bytemuck::cast(to_floats::<Shot<f32>, 12>(shot)));
        }
    }
}

/// The hot path. It leaves the batches that need care, and returns their rows.
#[inline(always)]
fn face_and_write<F: Lanes>(
    lanes: F,
    chunk: &Chunk<'_>,
    frame: &mut Frame,
    output: &mut [Output],
    prefetcher: &mut Prefetcher,
) -> u64 {
    // Views that have never switched are still in order, and need no index.
    let views = chunk.views;
    let in_order =
        views.iter().zip(0..).fold(true, |so_far, (&view, row)| so_far & (view == views[0].wrapping_add(row)));
    match output[usize::from(views[0])..].split_first_chunk_mut::<CHUNK>().filter(|_| in_order && chunk.rows == CHUNK) {
        Some((output, rest)) => write_plain::<F, true>(lanes, chunk, frame, output, Ahead::at(rest.as_ptr())),
        None => write_plain::<F, false>(lanes, chunk, frame, output, prefetcher.take(CHUNK * AHEAD_A_ROW)),
    }
}

/// The bytes that are fetched for each row that is written.
const AHEAD_A_ROW: usize = size_of::<Output>();

/// It is two short loops because the processor overlaps their rounds, which hides the latency of roots and loads.
#[inline(always)]
fn write_plain<F: Lanes, const IN_ORDER: bool>(
    lanes: F,
    chunk: &Chunk<'_>,
    frame: &mut Frame,
    output: &mut [Output],
    ahead: Ahead,
) -> u64 {
    let (rows, views, mut doubtful) = (chunk.rows, chunk.views, chunk.marks[Mark::Turning]);
    for batch in batches(lanes, rows) {
        batch.fetch(ahead, AHEAD_A_ROW);
        if !IN_ORDER {
            (0..F::WIDTH).for_each(|lane| hint(output.as_ptr().wrapping_add(usize::from(views[batch.row(lane)]))));
        }
        let (sight, flat, distance) =
            (batch.load(&frame.sight), batch.load(&frame.flat_length), batch.load(&frame.focus));
        batch.store(&mut frame.rotation, Quat::facing(sight, flat, distance));
        doubtful |= batch.rows(is_doubtful(sight, flat, distance));
    }
    let mut left = 0;
    for batch in batches(lanes, rows) {
        let seats = if IN_ORDER { Seats::by_row(batch, |row| row) } else { Seats::of(batch, views) };
        let (rotation, on_screen): (Quat<F>, _) = (batch.load(&frame.rotation), seats.rotations(output));
        if batch.any_of(doubtful) && needs_care(batch, chunk, frame, is_whipped(rotation, on_screen)) {
            left |= batch.all_rows();
        } else {
            let (position, fov_deg) = (batch.load(&frame.position), batch.load(&frame.fov_deg));
            seats.write(output, Poses { position, fov_deg, rotation: rotation.aligned(on_screen) });
        }
    }
    left
}

#[inline(always)]
fn needs_care<F: Lanes>(batch: Batch<F>, chunk: &Chunk<'_>, frame: &Frame, whipped: F::Mask) -> bool {
    std::hint::cold_path();
    let (sight, flat, distance) = (batch.load(&frame.sight), batch.load(&frame.flat_length), batch.load(&frame.focus));
    // What is on screen says nothing about how far one end of a blend has turned.
    let sudden = whipped | batch.mask(chunk.marks.blending());
    batch.any_of(chunk.marks[Mark::Turning]) || batch.any(is_awkward(flat, distance) | is_steep(sight, flat) & sudden)
}

#[inline(always)]
fn write_rotations<F: Lanes>(lanes: F, chunk: &Chunk<'_>, frame: &Frame, output: &mut [Output], rows: u64) {
    for batch in batches(lanes, chunk.rows) {
        if batch.any_of(rows) {
            let seats = Seats::of(batch, chunk.views);
            let rotation = batch.load::<Quat<F>>(&frame.rotation).aligned(seats.rotations(output));
            let (position, fov_deg) = (batch.load(&frame.position), batch.load(&frame.fov_deg));
            seats.write(output, Poses { position, fov_deg, rotation });
        }
    }
}
