//! Turning what the aims left in the frame into poses.
//!
//! Rows in a blend write their view's pose too, which saves a branch for each row: the blend writes over it.

use super::kernel::Aimed;
use super::turning::{Heading, is_awkward, is_steep, is_whipped};
use crate::blend::{Blends, DESTINATION, SOURCE};
use crate::frame::Frame;
use crate::lanes::{Lanes, Level, set_bits, with_lanes};
use crate::math::{Quat, Vec3};
use crate::pose::{self, Output, Poses};
use crate::prefetch::{Prefetcher, Prefetchers, hint};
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
        prefetchers: &mut Prefetchers,
    ) -> u64 {
        let (left, turning) = match aimed {
            Aimed::Rotations { turning } => (u64::MAX, turning),
            Aimed::Sights => {
                match with_lanes!(level, |lanes| face_and_write(lanes, chunk, frame, self.output, prefetchers)) {
                    0 => (0, 0),
                    left => (left, with_lanes!(level, |lanes| self.face_with_care(lanes, chunk, frame, left))),
                }
            }
        };
        if left != 0 {
            with_lanes!(level, |lanes| write_rotations(lanes, chunk, frame, self.output, left));
        }
        if chunk.marks.blending() != 0 {
            with_lanes!(level, |lanes| self.write_shots(lanes, chunk, frame));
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

    #[inline(always)]
    fn write_shots<F: Lanes>(&mut self, lanes: F, chunk: &Chunk<'_>, frame: &mut Frame) {
        let (blending, destinations) = (chunk.marks.blending(), chunk.marks[Mark::Destination]);

        for batch in batches(lanes, chunk.rows) {
            if batch.any_of(blending) {
                let (position, pivot): (Vec3<F>, Vec3<F>) = (batch.load(&frame.position), batch.load(&frame.pivot));

                let Quat { axis, w } = batch.load(&frame.rotation);
                let parts = [(position, batch.load(&frame.fov_deg)), (axis, w), (pivot, batch.load(&frame.focus))];
                for (part, (vector, last)) in parts.into_iter().enumerate() {
                    let quads = F::transpose([vector.x, vector.y, vector.z, last]);
                    for lane in 0..F::WIDTH {
                        frame.shots[batch.row(lane)][part] = F::quad(&quads, lane);
                    }
                }
            }
        }
        for row in set_bits(blending) {
            let end = if destinations >> row & 1 == 1 { DESTINATION } else { SOURCE };
            *self.blends.shot_mut(chunk.views[row], end) = frame.shots[row];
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
    prefetchers: &mut Prefetchers,
) -> u64 {
    // Views that have never switched are still in order, and need no index.
    let views = chunk.views;
    let in_order =
        views.iter().zip(0..).fold(true, |so_far, (&view, row)| so_far & (view == views[0].wrapping_add(row)));
    match output[usize::from(views[0])..].split_first_chunk_mut::<CHUNK>().filter(|_| in_order) {
        Some((output, rest)) if !rest.is_empty() => {
            prefetchers.chunk.clear();
            prefetchers.chunk.add(&rest[..CHUNK.min(rest.len())]);
            write_plain::<F, true>(lanes, chunk, frame, output, &mut prefetchers.chunk)
        }
        _ => write_plain::<F, false>(lanes, chunk, frame, output, &mut prefetchers.page),
    }
}

/// It is two short loops because the processor overlaps their rounds, which hides the latency of roots and loads.
#[inline(always)]
fn write_plain<F: Lanes, const IN_ORDER: bool>(
    lanes: F,
    chunk: &Chunk<'_>,
    frame: &mut Frame,
    output: &mut [Output],
    prefetcher: &mut Prefetcher,
) -> u64 {
    let (rows, views, mut stream) = (chunk.rows, chunk.views, prefetcher.stream());
    let slot = |row: usize| if IN_ORDER { row } else { usize::from(views[row]) };
    let (mut awkward, mut steep) = (chunk.marks[Mark::Turning], 0);
    for batch in batches(lanes, rows) {
        stream.advance();
        if !IN_ORDER {
            (0..F::WIDTH).for_each(|lane| hint(output.as_ptr().wrapping_add(slot(batch.row(lane)))));
        }
        let (sight, flat, distance) =
            (batch.load(&frame.sight), batch.load(&frame.flat_length), batch.load(&frame.focus));
        batch.store(&mut frame.rotation, Quat::facing(sight, flat, distance));
        awkward |= batch.rows(is_awkward(flat, distance));
        steep |= batch.rows(is_steep(sight, flat));
    }
    // What is on screen says nothing about how far one end of a blend has turned.
    let (awkward, mut left) = (awkward | steep & chunk.marks.blending(), 0);
    for batch in batches(lanes, rows) {
        let (rotation, on_screen): (Quat<F>, _) = (batch.load(&frame.rotation), pose::rotations(batch, slot, output));
        if batch.any_of(awkward) || batch.any_of(steep) && batch.rows(is_whipped(rotation, on_screen)) & steep != 0 {
            left |= batch.all_rows();
        } else {
            let (position, fov_deg) = (batch.load(&frame.position), batch.load(&frame.fov_deg));
            pose::scatter(batch, slot, output, Poses { position, fov_deg, rotation: rotation.aligned(on_screen) });
        }
    }
    left
}

#[inline(always)]
fn write_rotations<F: Lanes>(lanes: F, chunk: &Chunk<'_>, frame: &Frame, output: &mut [Output], rows: u64) {
    for batch in batches(lanes, chunk.rows) {
        if batch.any_of(rows) {
            let slot = |row: usize| usize::from(chunk.views[row]);
            let rotation = batch.load::<Quat<F>>(&frame.rotation).aligned(pose::rotations(batch, slot, output));
            let (position, fov_deg) = (batch.load(&frame.position), batch.load(&frame.fov_deg));
            pose::scatter(batch, slot, output, Poses { position, fov_deg, rotation });
        }
    }
}
