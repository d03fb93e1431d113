//! Resolving targets: the point that each body and each aim watches, and how it moved.

use crate::frame::{AIM, BODY, Frame};
use crate::lanes::{Lanes, Level, Quad, Record, from_floats, record, select, with_lanes};
use crate::math::{Quat, Vec3};
use crate::table::{Batch, CHUNK, Chunk, Mark, batches_with};
use crate::targets::Motions;

record! {
    /// A target point.
    pub struct Subject<F> {
        point: Vec3<F>,
        /// Its move during the step, warps left out.
        moved: Vec3<F>,
    }
}

record! {
    /// How a target point hangs on its target.
    pub struct Mount<F> {
        offset: Vec3<F>,
        /// 1 if the offset turns with the target, else 0.
        relative: F,
    }
}

/// One target point, from a stored [`Mount`] and its target's pose.
#[inline(always)]
pub fn mounted_point(mount: &Quad, position: Vec3<f32>, rotation: impl FnOnce() -> Quat<f32>) -> Vec3<f32> {
    let Mount { offset, relative } = from_floats(0.0_f32, mount);
    position + if relative > 0.0 { rotation().rotate(offset) } else { offset }
}

/// Whether both target points simply move with the body's target.
#[inline]
pub fn is_plain(chunk: &Chunk<'_>) -> bool {
    !(chunk.layout.two_targets || chunk.layout.turns_offsets || chunk.inputs.catalog.any_edited())
}

/// Fills the frame's parameters and target points, for these rows at least.
#[inline]
pub fn resolve(level: Level, chunk: &Chunk<'_>, rows: u64, frame: &mut Frame) {
    frame.load_params(level, chunk, rows);
    if is_plain(chunk) {
        with_lanes!(level, |lanes| resolve_plain(lanes, chunk, rows, frame));
    } else {
        with_lanes!(level, |lanes| resolve_mounted(lanes, chunk, rows, frame));
    }
}

/// An aim never inherits: it starts on its point, with no lag.
#[inline(always)]
pub fn fresh_for_aim<F: Lanes>(batch: Batch<F>, activated: u64, mut subject: Subject<F>) -> Subject<F> {
    if batch.any_of(activated) {
        std::hint::cold_path();
        subject.moved = select(batch.mask(activated), Vec3::zeroed(batch.lanes), subject.moved);
    }
    subject
}

/// Both stages watch the body's target, at offsets that never change.
#[inline(always)]
fn resolve_plain<F: Lanes>(lanes: F, chunk: &Chunk<'_>, rows: u64, frame: &mut Frame) {
    let (motions, targets, uniform) = (chunk.inputs.targets.motions(), chunk.body_targets, chunk.is_uniform());
    let activated = chunk.marks[Mark::Activated];
    for batch in batches_with(lanes, chunk.rows, rows) {
        let (target, tuned) = (motions.gather(batch, targets), batch.or_first(uniform));
        let moved = target.position - target.previous;
        batch.store(&mut frame.subjects[BODY], Subject { point: target.position + tuned.load(&frame.mounts), moved });
        batch.store(&mut frame.pivot, target.position);
        let watched = Subject { point: target.position + tuned.load(&frame.mounts[4..]), moved };
        frame.set_watched(batch, fresh_for_aim(batch, activated, watched), target);
    }
}

#[inline(always)]
fn resolve_mounted<F: Lanes>(lanes: F, chunk: &Chunk<'_>, rows: u64, frame: &mut Frame) {
    for batch in batches_with(lanes, chunk.rows, rows) {
        for (stage, targets) in [(BODY, chunk.body_targets), (AIM, chunk.aim_targets)] {
            let target = chunk.inputs.targets.motions().gather(batch, targets);
            let mount = batch.or_first(chunk.is_uniform()).load(&frame.mounts[4 * stage..]);
            let subject = subject(batch, chunk, (targets, target), mount, stage);
            if stage == BODY {
                batch.store(&mut frame.subjects[BODY], subject);
                batch.store(&mut frame.pivot, target.position);
            } else {
                frame.set_watched(batch, fresh_for_aim(batch, chunk.marks[Mark::Activated], subject), target);
            }
        }
    }
}

/// The body's target point as the last step saw it.
#[inline(always)]
pub fn committed_point<F: Lanes>(batch: Batch<F>, chunk: &Chunk<'_>, target: Vec3<F>) -> Vec3<F> {
    let Mount { mut offset, relative } = chunk.tuned(batch, |tuning| &tuning.previous_mounts);
    if batch.any(relative.is_set()) {
        offset = select(relative.is_set(), chunk.turns(batch, chunk.body_targets).previous.rotate(offset), offset);
    }
    target + offset
}

#[inline(always)]
fn subject<F: Lanes>(
    batch: Batch<F>,
    chunk: &Chunk<'_>,
    (targets, target): (&[u32; CHUNK], Motions<F>),
    mount: Mount<F>,
    stage: usize,
) -> Subject<F> {
    let mut before = mount;
    if chunk.inputs.catalog.any_edited() {
        before = chunk.tuned(batch, |tuning| &tuning.previous_mounts[stage..]);
    }
    let (mut offset, mut offset_before) = (mount.offset, before.offset);
    if batch.any(mount.relative.is_set() | before.relative.is_set()) {
        let turns = chunk.turns(batch, targets);
        offset = select(mount.relative.is_set(), turns.rotation.rotate(offset), offset);
        offset_before = select(before.relative.is_set(), turns.previous.rotate(offset_before), offset_before);
    }
    // Subtracting a zero keeps every bit, so rows without a change get what the plain pass gives them.
    Subject { point: target.position + offset, moved: target.position - target.previous - (offset_before - offset) }
}
