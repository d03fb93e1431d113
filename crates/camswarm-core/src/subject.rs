//! Resolving targets: the point that each body and each aim watches, and how it moved.

use crate::lanes::{Lanes, Level, Mask, record, select, with_lanes};
use crate::math::Vec3;
use crate::table::{Batch, CHUNK, Chunk, Column, Mark, batches};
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

/// What one stage hands to the next, for a chunk.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Frame {
    pub body_subject: [Column; 6],
    pub aim_subject: [Column; 6],
    pub position: [Column; 3],
    /// The body's target itself, until the body says otherwise.
    pub pivot: [Column; 3],
    pub fov_deg: [Column; 1],
    /// The last tick's rotation. Rows that are blending get this tick's from their aim.
    pub rotation: [Column; 4],
    pub focus: [Column; 1],
}

const BODY: usize = 0;
const AIM: usize = 1;

#[inline(always)]
fn subject<F: Lanes, const STAGE: usize>(
    batch: Batch<F>,
    chunk: &Chunk<'_>,
    targets: &[u32; CHUNK],
    target: Motions<F>,
) -> Subject<F> {
    let mount: Mount<F> = chunk.params(batch, |tuning| &tuning.mounts[STAGE..]);
    let (relative, moved) = (mount.relative.is_set(), target.position - target.previous);
    if relative.bits() == 0 && !chunk.inputs.catalog.any_edited() {
        return Subject { point: target.position + mount.offset, moved };
    }
    let before: Mount<F> = chunk.params(batch, |tuning| &tuning.previous_mounts[STAGE..]);
    let turns = chunk.turns(batch, targets);
    let offset = select(relative, turns.rotation.rotate(mount.offset), mount.offset);
    let offset_before = select(before.relative.is_set(), turns.previous.rotate(before.offset), before.offset);
    Subject { point: target.position + offset, moved: moved + (offset - offset_before) }
}

pub fn resolve(level: Level, chunk: &Chunk<'_>, frame: &mut Frame) {
    with_lanes!(level, |lanes| resolve_batches(lanes, chunk, frame))
}

#[inline(always)]
fn resolve_batches<F: Lanes>(lanes: F, chunk: &Chunk<'_>, frame: &mut Frame) {
    let fresh = chunk.marks[Mark::Activated];
    for batch in batches(lanes, chunk.rows) {
        let target = chunk.motions(batch, chunk.body_targets);
        batch.store(&mut frame.pivot, target.position);
        batch.store(&mut frame.body_subject, subject::<F, BODY>(batch, chunk, chunk.body_targets, target));

        let target = if chunk.two_targets { chunk.motions(batch, chunk.aim_targets) } else { target };
        let mut watched = subject::<F, AIM>(batch, chunk, chunk.aim_targets, target);
        if batch.any_of(fresh) {
            // An aim never inherits: it starts on its point, with no lag.
            watched.moved = select(batch.mask(fresh), Vec3::new(lanes, lanes, lanes), watched.moved);
        }
        batch.store(&mut frame.aim_subject, watched);
    }
}
