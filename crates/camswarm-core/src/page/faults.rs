//! Checking what a plug-in's kernel left in its state and in the frame, so that nothing unsound reaches a pose.
//!
//! Each check mends the rows that fail it, and returns them. Built-in kernels are not checked.

use crate::kernel::chunk::Chunk;
use crate::kernel::frame::Frame;
use crate::kernel::passes::aim::Aimed;
use crate::kernel::passes::body::{BodyCode, Evaluated};
use crate::kernel::passes::stage::{StageCall, StageCode};
use crate::kernel::pose_slots::{LastRotations, PoseSlots};
use crate::kernel::resolve::resolve_targets;
use crate::kernel::stage::StagePoint;
use crate::kernel::tuning::{AIM, BODY};
use crate::model::lag::lagging_sight;
use crate::model::pose::FOV_RANGE_DEG;
use crate::model::subject::Subject;
use crate::simd::columns::{Batch, CHUNK, Column, batches, batches_with, bit_range, copy_rows};
use crate::simd::lanes::{Lanes, Mask, SimdLanes, set_bits, with_lanes};
use crate::simd::math::{Quat, SOUND_BELOW, Vec3};

/// The bound on a state's floats. It only has to keep their sum finite.
const STATE_BELOW: f32 = 1e36;

/// The rows whose values in these columns are NaN, or do not add up to less than `limit` in size.
fn unsound_rows(chunk: &Chunk<'_>, columns: &[Column], limit: f32) -> u64 {
    with_lanes!(chunk.inputs.level, |lanes| beyond(lanes, chunk.rows, columns, limit))
}

#[inline(always)]
fn beyond<F: SimdLanes>(lanes: F, rows: usize, columns: &[Column], limit: f32) -> u64 {
    let mut unsound = 0;
    for batch in batches(lanes, rows) {
        let mut sum = lanes.zero();
        for column in columns {
            sum = sum + batch.load::<F>(std::array::from_ref(column)).abs();
        }
        unsound |= batch.rows(!sum.below(limit));
    }
    unsound
}

/// A quicker test that is true only if no value at all is unsound, in the rows or past them.
#[inline(always)]
fn are_all_sound<F: SimdLanes>(lanes: F, state: &[Column], position: &[Column; 3]) -> bool {
    // Several sums, so that they do not wait for each other.
    let mut sums = [lanes.zero(); 4];
    for columns in [state, position] {
        for Column(values) in columns {
            for part in 0..CHUNK / F::WIDTH {
                sums[part % 4] = sums[part % 4] + lanes.load(&values[part * F::WIDTH..]).abs();
            }
        }
    }
    (!(sums[0] + sums[1] + sums[2] + sums[3]).below(SOUND_BELOW)).bits() == 0
}

fn zero_rows(state: &mut [Column], rows: u64) {
    set_bits(rows).for_each(|row| state.iter_mut().for_each(|column| column.0[row] = 0.0));
}

/// A body that fails stays where it was shown, and snaps for the next step. `state` is the whole row's.
#[inline]
pub fn check_body(
    chunk: &Chunk<'_>,
    body: &BodyCode,
    evaluated: Evaluated,
    state: &mut [Column],
    frame: &mut Frame,
    slots: &PoseSlots<'_>,
) -> u64 {
    let (own, later) = state.split_at_mut(body.identity.fields);
    let mut faults = 0;
    if !(chunk.inputs.shortcuts && with_lanes!(chunk.inputs.level, |lanes| are_all_sound(lanes, own, &frame.position)))
    {
        faults = unsound_rows(chunk, own, STATE_BELOW) | unsound_rows(chunk, &frame.position, SOUND_BELOW);
    }
    if chunk.marks.blending() != 0 {
        faults |= unsound_rows(chunk, &frame.pivot, SOUND_BELOW) & chunk.marks.blending();
    }
    if faults == 0 {
        return 0;
    }
    std::hint::cold_path();
    resolve_targets(chunk, u64::MAX, frame);
    zero_rows(own, faults);
    body.passes.snap(chunk, own, frame, faults);
    zero_rows(own, unsound_rows(chunk, own, STATE_BELOW));
    for one in set_bits(faults).map(Batch::single) {
        let [watched, aimed_at]: [Subject<f32>; 2] =
            [BODY, AIM].map(|watcher| one.load(&frame.watched[watcher].subject));
        let position = slots.of(one).poses().position;
        one.store(&mut frame.position, position);
        one.store(&mut frame.pivot, watched.point);
        if evaluated == Evaluated::Sighted {
            let (fov_deg, aspect) = (one.load(&frame.fov_deg), chunk.adjustments(one).aspect);
            frame.set_sight(one, lagging_sight(aimed_at.point - position, one.load(later), fov_deg, aspect, |is| is));
        }
    }
    faults
}

/// Puts these rows back where they were shown. That place has their tugs and stages in it, which must not add up.
#[inline(always)]
pub fn hold_positions(rows: u64, frame: &mut Frame, slots: &PoseSlots<'_>) {
    for one in set_bits(rows).map(Batch::single) {
        one.store(&mut frame.position, slots.of(one).poses().position);
    }
}

/// Scales these rows' rotations to unit length where they are off it, and returns those that are no rotation at all.
fn normalize_rotations(chunk: &Chunk<'_>, rows: u64, columns: &mut [Column; 4]) -> u64 {
    with_lanes!(chunk.inputs.level, |lanes| normalize(lanes, chunk.rows, rows, columns)) & rows
}

#[inline(always)]
fn normalize<F: SimdLanes>(lanes: F, count: usize, rows: u64, columns: &mut [Column; 4]) -> u64 {
    let mut unsound = 0;
    for batch in batches_with(lanes, count, rows) {
        let rotation: Quat<F> = batch.load(columns);
        let square = rotation.dot(rotation);
        let is_off = !(square - 1.0).abs().below(1e-5);
        if batch.any(is_off) {
            batch.store_where(is_off, columns, rotation.normalized());
            unsound |= batch.rows(!(square.above(1e-12) & square.below(1e12)));
        }
    }
    unsound
}

/// An aim that fails keeps its last rotation.
pub fn check_aim(
    chunk: &Chunk<'_>,
    aimed: Aimed,
    state: &mut [Column],
    frame: &mut Frame,
    last: LastRotations<'_>,
) -> u64 {
    let faults = unsound_rows(chunk, state, STATE_BELOW)
        | unsound_rows(chunk, &frame.sight, SOUND_BELOW) & !aimed.rotations
        | normalize_rotations(chunk, aimed.rotations, &mut frame.rotation);
    zero_rows(state, faults);
    for one in set_bits(faults).map(Batch::single) {
        // A look point at the camera leaves its rotation as it is.
        frame.set_sight(one, Vec3::default());
        one.store(&mut frame.rotation, last.of(one));
    }
    faults
}

/// A stage that fails leaves the pose as it found it.
pub fn run_checked_stage(
    chunk: &Chunk<'_>,
    stage: &StageCode,
    state: &mut [Column],
    frame: &mut Frame,
    call: StageCall<'_>,
) -> u64 {
    let (position, fov_deg) = (frame.position, frame.fov_deg);
    let rotation = if stage.at == StagePoint::AfterAim { Some(frame.rotation) } else { None };
    stage.pass.evaluate(chunk, state, frame, call);

    let mut faults = unsound_rows(chunk, state, STATE_BELOW)
        | unsound_rows(chunk, &frame.position, SOUND_BELOW)
        | unsound_rows(chunk, &frame.fov_deg, SOUND_BELOW);
    if let Some(rotation) = &rotation {
        faults |= normalize_rotations(chunk, bit_range(0, chunk.rows), &mut frame.rotation);
        copy_rows(rotation, &mut frame.rotation, faults);
    }
    zero_rows(state, faults);
    copy_rows(&position, &mut frame.position, faults);
    copy_rows(&fov_deg, &mut frame.fov_deg, faults);
    frame.fov_deg[0].0.iter_mut().for_each(|fov_deg| *fov_deg = fov_deg.between(FOV_RANGE_DEG[0], FOV_RANGE_DEG[1]));
    faults
}
