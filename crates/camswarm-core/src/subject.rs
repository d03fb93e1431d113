//! Resolving targets: the point that each body and each aim watches, and how it moved.

use crate::frame::{AIM, BODY, Frame};
use crate::lanes::{Lanes, Level, Quad, Record, from_floats, record, select, with_lanes};
use crate::math::{Quat, Vec3};
use crate::table::{Batch, CHUNK, Chunk, Mark, batches_with};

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
#[inline]
pub fn mounted_point(mount: &Quad, (position, rotation): (Vec3<f32>, Quat<f32>)) -> Vec3<f32> {
    let Mount { offset, relative } = from_floats(0.0_f32, mount);
    position + if relative > 0.0 { rotation.rotate(offset) } else { offset }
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
    with_lanes!(level, |lanes| resolve_plain(lanes, chunk, rows, frame));
    frame.aim_moved = BODY as u32;
    if !is_plain(chunk) || chunk.marks[Mark::Activated] != 0 {
        with_lanes!(level, |lanes| resolve_special(lanes, chunk, rows, frame, !is_plain(chunk)));
        frame.aim_moved = AIM as u32;
    }
}

/// As if both stages watched the body's target at offsets that never change.
#[inline(always)]
fn resolve_plain<F: Lanes>(lanes: F, chunk: &Chunk<'_>, rows: u64, frame: &mut Frame) {
    let (motions, targets, blending) =
        (chunk.inputs.targets.motions(), chunk.body_targets, chunk.marks.blending() != 0);
    let uniform = chunk.is_uniform();
    for batch in batches_with(lanes, chunk.rows, rows) {
        let (target, tuned) = (motions.gather(batch, targets), batch.or_first(uniform));
        batch.store(&mut frame.moved[BODY], target.position - target.previous);
        batch.store(&mut frame.points[BODY], target.position + tuned.load(&frame.mounts));
        batch.store(&mut frame.points[AIM], target.position + tuned.load(&frame.mounts[4..]));
        if blending {
            batch.store(&mut frame.pivot, target.position);
        }
    }
}

#[inline(always)]
fn resolve_special<F: Lanes>(lanes: F, chunk: &Chunk<'_>, rows: u64, frame: &mut Frame, in_full: bool) {
    for batch in batches_with(lanes, chunk.rows, rows) {
        let shared: Vec3<F> = batch.load(&frame.moved[BODY]);
        batch.store(&mut frame.moved[AIM], shared);
        if in_full {
            for (stage, targets) in [chunk.body_targets, chunk.aim_targets].into_iter().enumerate() {
                let mount = batch.or_first(chunk.is_uniform()).load(&frame.mounts[4 * stage..]);
                let subject = subject(batch, chunk, targets, mount, stage);
                batch.store(&mut frame.points[stage], subject.point);
                batch.store(&mut frame.moved[stage], subject.moved);
            }
        }
        // An aim never inherits: it starts on its point, with no lag.
        let moved =
            select(batch.mask(chunk.marks[Mark::Activated]), Vec3::zeroed(lanes), batch.load(&frame.moved[AIM]));
        batch.store(&mut frame.moved[AIM], moved);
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
    targets: &[u32; CHUNK],
    mount: Mount<F>,
    stage: usize,
) -> Subject<F> {
    let (target, catalog) = (chunk.inputs.targets.motions().gather(batch, targets), chunk.inputs.catalog);
    let mut before = mount;
    if catalog.any_edited() {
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
