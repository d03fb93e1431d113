//! Turning what the aims left in the frame into poses.

use std::cell::Cell;

use super::blends::{BlendShots, Blends};
use super::effects::Effects;
use crate::kernel::chunk::Chunk;
use crate::kernel::context::BuiltInContext;
use crate::kernel::frame::{Frame, Watched};
use crate::kernel::marks::Mark;
use crate::kernel::passes::aim::Aimed;
use crate::kernel::passes::batch_context::BatchContext;
use crate::kernel::pose_slots::{LastRotations, PoseSlot, PoseSlots};
use crate::kernel::tuning::AIM;
use crate::model::pose::{Output, PoseLanes, Stance};
use crate::shared::catalog::Catalog;
use crate::simd::columns::Batches;
use crate::simd::columns::{Batch, CHUNK, Column, batches, bit_range};
use crate::simd::lanes::{Quad, SimdLanes, set_bits, to_quads, with_lanes};
use crate::simd::math::{Quat, Vec3};
use crate::simd::prefetch::{Ahead, Prefetcher, hint};
use crate::stages::aim::showing::NEAR_VERTICAL;
use crate::stages::aim::turning::{STEADY, Turner, is_awkward, is_doubtful, is_steep, is_whipped};
use crate::stages::blend::context::{DESTINATION, SOURCE};
use crate::stages::blend::keep::{CENTRED, GAZING};
use crate::stages::effects::guard::Guarded;

/// Where a chunk's cameras put their poses: in the output, or in their blend.
///
/// It doubles as their last rotation, which saves a sixth of a row's traffic.
pub struct PoseWriter<'a> {
    slots: PoseSlots<'a>,
    shots: BlendShots<'a>,
    /// Where the rows in a blend put the rest of their shot.
    rests: [&'a PoseSlot; CHUNK],
    /// By view, the subject that its effects keep in the picture and how far that reaches. It ends with the last such view.
    subjects: &'a [Cell<Quad>],
    any_guard_lingers: bool,
    /// Whether the rows are in the order of the output, as those of views that have never switched are.
    in_order: bool,
}

impl<'a> PoseWriter<'a> {
    #[inline]
    pub fn new(output: &'a mut [Output], blends: &'a mut Blends, effects: &'a mut Effects) -> Self {
        let (any_guard_lingers, subjects) = (effects.any_guard_lingers(), effects.subjects_to_keep());
        let (slots, subjects) = (PoseSlots::new(output), Cell::from_mut(subjects).as_slice_of_cells());
        Self { rests: [slots.any(); CHUNK], slots, shots: blends.shots(), subjects, any_guard_lingers, in_order: false }
    }

    #[inline(always)]
    pub fn slots(&self) -> &PoseSlots<'a> {
        &self.slots
    }

    /// Finds where each row of a chunk puts its pose.
    #[inline]
    pub fn assign(&mut self, chunk: &Chunk<'_>) {
        with_lanes!(chunk.inputs.level, |_lanes| self.assign_slots(chunk));
    }

    #[inline(always)]
    fn assign_slots(&mut self, chunk: &Chunk<'_>) {
        let (views, destinations, shots) = (chunk.views, chunk.marks[Mark::Destination], self.shots);
        self.in_order = views[CHUNK - 1].wrapping_sub(views[0]) == CHUNK as u16 - 1;
        self.slots.assign(views, CHUNK);
        for row in set_bits(chunk.marks.blending()).map(|row| row % CHUNK) {
            let [slot, rest] = shots.of(views[row], if destinations >> row & 1 == 1 { DESTINATION } else { SOURCE });
            hint(rest);
            self.slots.redirect(row, slot);
            self.rests[row] = rest;
        }
        self.slots.pad(chunk.rows);
    }

    /// Where the page's poses start, if the rows are not in their order.
    #[inline(always)]
    pub fn scattered(&self) -> Option<Ahead> {
        (!self.in_order).then(|| self.slots.start())
    }

    /// Whether any of a chunk's views may have effects that need its subject.
    #[inline(always)]
    pub fn takes_subjects(&self, chunk: &Chunk<'_>, catalog: &Catalog) -> bool {
        let has_effects = || catalog.definition(chunk.sole_definition).camera.effects().is_some();
        !self.subjects.is_empty() && (self.any_guard_lingers || !chunk.is_uniform() || has_effects())
    }

    /// Hands the subjects of the rows that are in no blend to the effects.
    pub fn write_subjects(&self, chunk: &Chunk<'_>, frame: &Frame) {
        with_lanes!(chunk.inputs.level, |lanes| self.scatter_subjects(lanes, chunk, frame));
    }

    #[inline(always)]
    fn scatter_subjects<F: SimdLanes>(&self, lanes: F, chunk: &Chunk<'_>, frame: &Frame) {
        // A hint now spares the next chunk its wait, where the rows are in order.
        let next = Ahead::at(self.subjects.as_ptr().wrapping_add(usize::from(chunk.views[CHUNK - 1]) + 1));
        for batch in batches(lanes, chunk.rows).prefetching(next, if self.in_order { size_of::<Quad>() } else { 0 }) {
            let Watched { target, radius, .. } = &frame.watched[AIM];
            let (point, mut reach) = (frame.subject(batch), lanes.zero());
            if chunk.traits.changes_lens {
                reach = batch.load::<F>(radius) + (point - batch.load(target)).length();
            }
            let by_lane = to_quads::<_, 1>(lanes, Guarded { point, reach });
            for row in set_bits(batch.all_rows() & !chunk.marks.blending()) {
                if let Some(slot) = self.subjects.get(usize::from(chunk.views[row % CHUNK])) {
                    slot.set(by_lane[row % F::WIDTH][0]);
                }
            }
        }
    }

    /// Copies the rotations that these rows' slots hold.
    pub fn read_rotations(&self, columns: &mut [Column; 4], rows: u64) {
        set_bits(rows).map(Batch::single).for_each(|one| one.store(columns, self.slots.of(one).rotations()));
    }

    /// [`face`](Self::face) and [`write`](Self::write) in one, with a shortcut for the rows that have an easy sight.
    #[inline]
    pub fn face_and_write(
        &self,
        chunk: &Chunk<'_>,
        frame: &mut Frame,
        aimed: Aimed,
        prefetcher: &mut Prefetcher,
    ) -> u64 {
        let (mut left, mut turning) = (u64::MAX, aimed.turning);
        if aimed.rotations == 0 && chunk.inputs.shortcuts {
            let ahead = if self.in_order {
                self.slots.after(chunk.views[CHUNK - 1])
            } else {
                prefetcher.take(CHUNK * size_of::<Output>())
            };
            left = with_lanes!(chunk.inputs.level, |lanes| self.write_easy_sights(lanes, chunk, frame, ahead));
        }
        if left & !aimed.rotations != 0 {
            turning |= face_rows(
                chunk,
                frame,
                left & !aimed.rotations,
                aimed.lagging,
                LastRotations { slots: &self.slots, own: None },
            );
        }
        self.write(chunk, frame, left, turning);
        turning
    }

    /// Turns each sight in the frame into a rotation, and returns the rows that are still turning.
    pub fn face(&self, chunk: &Chunk<'_>, frame: &mut Frame, aimed: Aimed, last: LastRotations<'_>) -> u64 {
        aimed.turning | face_rows(chunk, frame, !aimed.rotations, aimed.lagging, last)
    }

    /// Writes the poses of the batches that have any of these rows, and the rest of each shot in a blend.
    #[inline]
    pub fn write(&self, chunk: &Chunk<'_>, frame: &Frame, rows: u64, turning: u64) {
        if rows != 0 {
            self.write_poses(chunk, frame, rows);
        }
        let leeway = if chunk.traits.composes {
            0.0
        } else if chunk.traits.gazes {
            GAZING
        } else {
            CENTRED
        };
        let mut blending = chunk.marks.blending();
        if blending == bit_range(0, CHUNK) && chunk.inputs.shortcuts {
            with_lanes!(chunk.inputs.level, |lanes| self.write_all_rests(lanes, frame, leeway));
            blending = 0;
        }
        for row in set_bits(blending) {
            let (one, [pivot, subject]) = (Batch::single(row), self.rests[row % CHUNK].as_array_of_cells());
            let (Vec3 { x, y, z }, focus) = (one.load(&frame.pivot), one.load(&frame.focus));
            pivot.set([x, y, z, focus]);
            let Vec3 { x, y, z } = one.load(&frame.watched[AIM].subject[..3]);
            subject.set([x, y, z, leeway]);
        }
        for row in set_bits(chunk.marks.blending() & (turning | frame.tugged)) {
            let Vec3 { x, y, z } = frame.subject(Batch::single(row));
            let stance = if turning >> row & 1 == 0 { Stance::Level } else { stance_of(chunk, frame, row) };
            self.rests[row % CHUNK].as_array_of_cells()[1].set([x, y, z, leeway + f32::from(stance as u8)]);
        }
    }

    /// For a full chunk whose rows are all in blends.
    #[inline(always)]
    fn write_all_rests<F: SimdLanes>(&self, lanes: F, frame: &Frame, leeway: f32) {
        for batch in batches(lanes, CHUNK) {
            let (pivot, subject): (Vec3<F>, Vec3<F>) =
                (batch.load(&frame.pivot), batch.load(&frame.watched[AIM].subject[..3]));
            F::scatter_two(
                [
                    [pivot.x, pivot.y, pivot.z, batch.load(&frame.focus)],
                    [subject.x, subject.y, subject.z, lanes.splat(leeway)],
                ],
                #[inline(always)]
                |lane, quads| self.rests[batch.row(lane)].set(quads),
            );
        }
    }

    fn write_poses(&self, chunk: &Chunk<'_>, frame: &Frame, rows: u64) {
        with_lanes!(chunk.inputs.level, |lanes| self.write_rotations(lanes, chunk, frame, rows));
    }

    /// The hot path. It leaves the batches that need care, and returns their rows.
    ///
    /// It is two short loops because the processor overlaps their rounds, which hides the latency of roots and loads.
    #[inline(always)]
    fn write_easy_sights<F: SimdLanes>(&self, lanes: F, chunk: &Chunk<'_>, frame: &mut Frame, ahead: Ahead) -> u64 {
        let (rows, mut doubtful) = (chunk.rows, chunk.marks[Mark::Turning]);
        for batch in batches(lanes, rows).prefetching(ahead, size_of::<Output>()) {
            let (sight, flat, distance) =
                (batch.load(&frame.sight), batch.load(&frame.flat_length), batch.load(&frame.focus));
            batch.store(&mut frame.rotation, Quat::facing(sight, flat, distance));
            doubtful |= batch.rows(is_doubtful(sight, flat, distance));
        }
        let mut left = 0;
        for batch in batches(lanes, rows) {
            let slots = self.slots.of(batch);
            let (rotation, last): (Quat<F>, _) = (batch.load(&frame.rotation), slots.rotations());
            if batch.any_of(doubtful) && needs_care(batch, chunk, frame, is_whipped(rotation, last)) {
                left |= batch.all_rows();
            } else {
                let (position, fov_deg) = (batch.load(&frame.position), batch.load(&frame.fov_deg));
                slots.write(PoseLanes { position, fov_deg, rotation: rotation.aligned(last) });
            }
        }
        left
    }

    #[inline(always)]
    fn write_rotations<F: SimdLanes>(&self, lanes: F, chunk: &Chunk<'_>, frame: &Frame, rows: u64) {
        let (ahead, bytes) =
            (self.slots.after(chunk.views[CHUNK - 1]), if self.in_order { size_of::<Output>() } else { 0 });
        for batch in batches(lanes, chunk.rows).prefetching(ahead, bytes) {
            if batch.any_of(rows) {
                let slots = self.slots.of(batch);
                let rotation = batch.load::<Quat<F>>(&frame.rotation).aligned(slots.rotations());
                slots.write(PoseLanes {
                    position: batch.load(&frame.position),
                    fov_deg: batch.load(&frame.fov_deg),
                    rotation,
                });
            }
        }
    }
}

/// For a row that is turning.
#[cold]
fn stance_of(chunk: &Chunk<'_>, frame: &Frame, row: usize) -> Stance {
    let one = Batch::single(row);
    let level = chunk.to_world(one, chunk.tilted, Vec3::default()).inverse();
    let line = level.vector(frame.subject(one) - one.load(&frame.position));
    let is_top_down = BatchContext::load(one, chunk, frame, AIM).top_down().is > 0.5;
    // A composer may have to roll, or to face the vertical, while its subject is well clear of that.
    let rotation = level.rotation(one.load(&frame.rotation));
    let is_far_from_level = rotation.tilt() > 0.01 || rotation.forward().flat_length() < 2.0 * NEAR_VERTICAL;
    let is_overhead = line.flat_length() < line.length() * STEADY[0];
    if chunk.traits.gazes || is_top_down || is_overhead || chunk.traits.composes && is_far_from_level {
        Stance::Steady
    } else {
        Stance::Turning
    }
}

#[inline(always)]
fn needs_care<F: SimdLanes>(batch: Batch<F>, chunk: &Chunk<'_>, frame: &Frame, whipped: F::Mask) -> bool {
    std::hint::cold_path();
    let (sight, flat, distance) = (batch.load(&frame.sight), batch.load(&frame.flat_length), batch.load(&frame.focus));
    batch.any_of(chunk.marks[Mark::Turning]) || batch.any(is_awkward(flat, distance) | is_steep(sight, flat) & whipped)
}

fn face_rows(chunk: &Chunk<'_>, frame: &mut Frame, rows: u64, lagging: u64, last: LastRotations<'_>) -> u64 {
    with_lanes!(chunk.inputs.level, |lanes| face_with_care(lanes, chunk, frame, rows, lagging, last))
}

#[inline(always)]
fn face_with_care<F: SimdLanes>(
    lanes: F,
    chunk: &Chunk<'_>,
    frame: &mut Frame,
    rows: u64,
    lagging: u64,
    last: LastRotations<'_>,
) -> u64 {
    let mut turning = 0;
    for batch in batches(lanes, chunk.rows) {
        if batch.any_of(rows) {
            let cx = BatchContext::load(batch, chunk, frame, AIM);
            let (position, fov_deg) = (batch.load(&frame.position), batch.load(&frame.fov_deg));
            let (pose, sight) = (PoseLanes { position, fov_deg, rotation: last.of(batch) }, batch.load(&frame.sight));
            let faced = Turner::new(pose.rotation, &cx).face_lagging(sight, pose, batch.mask(lagging), &cx);
            batch.store_where(batch.mask(rows), &mut frame.rotation, faced.rotation);
            batch.store_where(batch.mask(rows), &mut frame.focus, faced.focus);
            turning |= batch.rows(faced.turning) & rows;
            frame.swinging |= batch.rows(faced.swinging) & rows;
        }
    }
    turning
}
