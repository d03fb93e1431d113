//! Resolving targets: the point that each body and each aim watches, and how it moved.

use super::chunk::{Chunk, Traits};
use super::frame::Frame;

use super::tuning::{AIM, BODY};
use crate::model::motion::{MotionLanes, Rotations};
use crate::model::subject::{Mount, Subject};
use crate::simd::columns::{Batch, batches_with};
use crate::simd::lanes::{Lanes, Record, SimdLanes, select, with_lanes};
use crate::simd::math::{Quat, Vec3};

/// Whether both target points simply move with the body's target, so that one gather gives them.
#[inline]
pub fn has_rigid_mounts(chunk: &Chunk<'_>) -> bool {
    let (Traits { two_targets, turns_offsets, .. }, inputs) = (chunk.traits, chunk.inputs);
    inputs.shortcuts
        && !two_targets
        && !turns_offsets
        && inputs.tunings.edited().is_empty()
        && chunk.controls.head_starts.is_empty()
        && chunk.tilted == 0
}

/// Fills the frame's numbers and target points, for these rows at least.
pub fn resolve_targets(chunk: &Chunk<'_>, rows: u64, frame: &mut Frame) {
    frame.load_numbers(chunk, rows);
    if has_rigid_mounts(chunk) {
        with_lanes!(chunk.inputs.level, |lanes| resolve_rigid(lanes, chunk, rows, frame));
    } else {
        with_lanes!(chunk.inputs.level, |lanes| resolve_any(lanes, chunk, rows, frame));
    }
}

/// An aim never inherits: it starts on its point, with no lag.
#[inline(always)]
pub fn fresh_for_aim<F: SimdLanes>(batch: Batch<F>, activated: u64, mut subject: Subject<F>) -> Subject<F> {
    if batch.any_of(activated) {
        std::hint::cold_path();
        subject.moved = select(batch.mask(activated), Vec3::zeroed(batch.lanes), subject.moved);
    }
    subject
}

/// A target point whose offset neither turns nor was edited.
#[inline(always)]
pub fn rigid_subject<F: Lanes>(target: MotionLanes<F>, mount: Mount<F>) -> Subject<F> {
    Subject { point: target.position + mount.offset, moved: target.position - target.previous }
}

#[inline(always)]
pub fn resolve_rigid<F: SimdLanes>(lanes: F, chunk: &Chunk<'_>, rows: u64, frame: &mut Frame) {
    let (motions, targets, uniform) = (chunk.inputs.motions, chunk.body_targets, chunk.is_uniform());
    let activated = chunk.marks.starting_at_rest();
    for batch in batches_with(lanes, chunk.rows, rows) {
        let (target, tuned) = (motions.gather(batch, targets), batch.or_first(uniform));
        frame.set_watched(batch, BODY, rigid_subject(target, tuned.load(frame.numbers.mount(BODY))), target);
        let aimed_at = rigid_subject(target, tuned.load(frame.numbers.mount(AIM)));
        frame.set_watched(batch, AIM, fresh_for_aim(batch, activated, aimed_at), target);
    }
}

#[inline(always)]
fn resolve_any<F: SimdLanes>(lanes: F, chunk: &Chunk<'_>, rows: u64, frame: &mut Frame) {
    for batch in batches_with(lanes, chunk.rows, rows) {
        for (watcher, targets, fresh) in
            [(BODY, chunk.body_targets, 0), (AIM, chunk.aim_targets, chunk.marks.starting_at_rest())]
        {
            let target = chunk.motions(batch, targets);
            let mount: Mount<F> = batch.or_first(chunk.is_uniform()).load(frame.numbers.mount(watcher));
            let mut before = mount;
            if !chunk.inputs.tunings.edited().is_empty() {
                before = chunk.tuned(batch, |tuning| &tuning.previous_mounts[watcher..]);
            }
            let (mut offset, mut offset_before) = (mount.offset, before.offset);
            if batch.any_of(chunk.tilted) {
                let to_world = chunk.to_world(batch, chunk.tilted, target.position);
                (offset, offset_before) = (to_world.vector(offset), to_world.vector(offset_before));
            }
            if batch.any(mount.relative.is_set() | before.relative.is_set()) {
                let Rotations { rotation, previous } = chunk.rotations(batch, targets);
                offset = select(mount.relative.is_set(), rotation.rotate(mount.offset), offset);
                offset_before = select(before.relative.is_set(), previous.rotate(before.offset), offset_before);
            }
            // Subtracting a zero keeps every bit, so rows with a rigid mount get what `rigid_subject` gives them.
            let moved = target.position - target.previous - (offset_before - offset);
            let mut subject = fresh_for_aim(batch, fresh, Subject { point: target.position + offset, moved });
            if watcher == BODY && batch.any_of(chunk.levelled_bodies()) {
                subject = chunk.to_world(batch, chunk.tilted, target.position).inverse().subject(subject);
            }
            frame.set_watched(batch, watcher, subject, target);
        }
    }
}

/// The body's target point as the last step saw it.
#[inline(always)]
pub fn committed_point<F: SimdLanes>(batch: Batch<F>, chunk: &Chunk<'_>, target: Vec3<F>) -> Vec3<F> {
    let mount = chunk.tuned(batch, |tuning| &tuning.previous_mounts);
    mounted(
        batch,
        chunk,
        mount,
        target,
        #[inline(always)]
        || chunk.rotations(batch, chunk.body_targets).previous,
    )
}

/// Each row's target point. Its target's `rotation` is only fetched if an offset turns with that.
#[inline(always)]
pub fn mounted<F: SimdLanes>(
    batch: Batch<F>,
    chunk: &Chunk<'_>,
    mount: Mount<F>,
    target: Vec3<F>,
    rotation: impl FnOnce() -> Quat<F>,
) -> Vec3<F> {
    let mut offset = mount.offset;
    if batch.any_of(chunk.tilted) {
        offset = chunk.to_world(batch, chunk.tilted, target).vector(offset);
    }
    if batch.any(mount.relative.is_set()) {
        offset = select(mount.relative.is_set(), rotation().rotate(mount.offset), offset);
    }
    target + offset
}
