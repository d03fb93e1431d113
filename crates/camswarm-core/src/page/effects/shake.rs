//! The passes of shake: noise and impulses, times the view's gain.

use bytemuck::Zeroable;

use super::Effects;
use super::alike::{load_shared, next_unshared};
use super::frame::{EffectFrame, EffectRows};
use super::table::{CollisionRow, Effect, NoiseRow};
use crate::kernel::pose_slots::poses_in;
use crate::model::input::{Adjustments, Calm, Controls};
use crate::model::pose::Output;
use crate::shared::tick::Tick;
use crate::simd::columns::Batches;
use crate::simd::columns::{Batch, CHUNK, Column, Columns, batches};
use crate::simd::lanes::{Record, SimdLanes, broadcast, select, set_bits, with_lanes};
use crate::simd::math::{Quat, Vec3};
use crate::stages::effects::calm::{capped, fitted_to_lens};
use crate::stages::effects::impulse::Jolt;
use crate::stages::effects::noise::Waves;

/// Lets impulses act on each view within their reach.
///
/// It goes by where the views were in the last step. An impulse is faint at its edge, so a step's delay does not show.
#[inline]
pub fn find_jolted_views(effects: &mut Effects, controls: &Controls, output: &[Output], tick: &Tick<'_>) {
    let jolts = tick.impulses.jolts();
    if jolts.is_empty() || effects.table.count(Effect::Shake) == output.len() {
        return;
    }
    for (poses, first) in output.chunks(CHUNK).zip((0..).step_by(CHUNK)) {
        for at in set_bits(with_lanes!(tick.inputs.level, |lanes| reached(lanes, poses, jolts))) {
            let view = first + at as u16;
            let feels = || controls.adjustments.get::<Adjustments<f32>>(view).shake_gain > 0.0;
            if effects.table.row(view, Effect::Shake).is_none() && !poses[at].0.is_hole() && feels() {
                effects.jolt(view, &poses[at]);
            }
        }
    }
}

#[inline(always)]
fn reached<F: SimdLanes>(lanes: F, poses: &[Output], jolts: &[Jolt<f32>]) -> u64 {
    let mut rows = 0;
    for batch in batches(lanes, poses.len()) {
        let position = poses_in(batch, &poses[batch.row(0)..]).position;
        for &jolt in jolts {
            rows |= batch.rows(broadcast::<_, Jolt<F>>(lanes, jolt).reaches(position));
        }
    }
    rows
}

/// Leaves the move and the turn of the rows' noise in the frame.
#[inline(always)]
pub(super) fn sway<F: SimdLanes>(
    lanes: F,
    rows: &EffectRows<'_>,
    waves: &Waves,
    table: &Columns,
    chunk: usize,
    frame: &mut EffectFrame,
) {
    let (columns, noisy, still) =
        (&table.chunk(chunk)[..NoiseRow::<F>::FIELDS], rows.chunk.has[Effect::Noise], Vec3::zeroed(lanes));
    let (next, bytes) = next_unshared::<NoiseRow<f32>, _>(rows.chunk.alike.loudness, table, chunk);
    for batch in batches(lanes, rows.count).prefetching(next, bytes) {
        let (NoiseRow { phases, .. }, noisy) = (batch.load(columns), batch.mask(noisy));
        let loudness = load_shared(batch, rows.chunk.alike.loudness, columns);
        let offset = batch.load::<Quat<F>>(&frame.rotation).rotate(waves.position(phases, loudness));
        batch.store(&mut frame.offset, select(noisy, offset, still));
        batch.store(&mut frame.turn, select(noisy, waves.rotation(phases, loudness), still));
    }
}

/// Does [`sway`] again for the views that have been reset, each at its own time.
#[inline(never)]
pub(super) fn sway_by_age(rows: &EffectRows<'_>, columns: &[Column], frame: &mut EffectFrame) {
    let mut known = (f64::NAN, Waves::default());
    for row in set_bits(rows.chunk.has[Effect::Noise]) {
        let (one, Some(age)) = (Batch::single(row), rows.controls.age(rows.views[row])) else { continue };
        if age != known.0 {
            known = (age, Waves::at(age));
        }
        let NoiseRow { loudness, phases } = one.load(columns);
        let offset = one.load::<Quat<f32>>(&frame.rotation).rotate(known.1.position(phases, loudness));
        one.store(&mut frame.offset, offset);
        one.store(&mut frame.turn, known.1.rotation(phases, loudness));
    }
}

/// Adds impulses to what [`sway`] left, and shakes the poses by it. Returns the rows that have nothing to shake them.
#[inline(always)]
pub(super) fn shake<F: SimdLanes>(
    lanes: F,
    rows: &EffectRows<'_>,
    jolts: &[Jolt<f32>],
    clearances: &[Column],
    frame: &mut EffectFrame,
) -> u64 {
    let has = rows.chunk.has;
    if has[Effect::Noise] == 0 {
        (frame.offset, frame.turn) = (Zeroable::zeroed(), Zeroable::zeroed());
    }
    let (mut jolted, calms) = (0, &rows.controls.calms);
    let noise = if calms.any() { Some((frame.offset, frame.turn)) } else { None };
    for &jolt in jolts {
        let jolt: Jolt<F> = broadcast(lanes, jolt);
        for batch in batches(lanes, rows.count) {
            let share = jolt.share_at(batch.load(&frame.position));
            let (offset, turn): (Vec3<F>, Vec3<F>) = (batch.load(&frame.offset), batch.load(&frame.turn));
            batch.store(&mut frame.offset, offset + jolt.offset * share);
            batch.store(&mut frame.turn, turn + jolt.turn * share);
            jolted |= batch.rows(share.above(0.0));
        }
    }
    if let Some((noise_offset, noise_turn)) = &noise {
        for batch in batches(lanes, rows.count) {
            let calm: Calm<F> = calms.gather(batch, rows.views);
            let offset = capped(batch.load(&frame.offset), batch.load(noise_offset), calm.per_metre);
            let turn = capped(batch.load(&frame.turn), batch.load(noise_turn), calm.per_radian);
            batch.store(&mut frame.offset, offset);
            batch.store(&mut frame.turn, fitted_to_lens(turn, batch.load(&frame.fov_deg), calm));
        }
    }
    let mut unfelt = 0;
    for batch in batches(lanes, rows.count) {
        let Adjustments { shake_gain, .. } = rows.adjustments(batch);
        let mut offset = batch.load::<Vec3<F>>(&frame.offset) * shake_gain;
        if batch.any_of(has[Effect::Collision]) {
            let CollisionRow { clearance, .. } = rows.collision(batch, clearances);
            offset = select(batch.mask(has[Effect::Collision]), clearance.limit_shake(offset), offset);
        }
        let turn = Quat::from_vector(batch.load::<Vec3<F>>(&frame.turn) * shake_gain);
        let (position, rotation): (Vec3<F>, Quat<F>) = (batch.load(&frame.position), batch.load(&frame.rotation));
        let shaking = batch.mask(has[Effect::Shake]);
        batch.store_where(shaking, &mut frame.position, position + offset);
        batch.store_where(shaking, &mut frame.rotation, rotation * turn);
        unfelt |= batch.rows(!shake_gain.above(0.0));
    }
    !has[Effect::Noise] & (!jolted | unfelt)
}
