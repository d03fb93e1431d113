//! Putting the effects on the raw poses, a chunk at a time: collision, then the Dutch angle, then shake.

use super::Effects;
use super::frame::{EffectFrame, EffectRows};
use super::shake::{shake, sway};
use super::table::{CollisionColumns, CollisionRow, Effect, EffectTable, RollRow};
use crate::kernel::pose_slots::PoseSlots;
use crate::model::input::Controls;
use crate::model::pose::{Output, PoseLanes};
use crate::model::probe::{Hits, Probe};
use crate::page::blends::Blends;
use crate::shared::tick::Tick;
use crate::simd::columns::Batches;
use crate::simd::columns::{Batch, CHUNK, Column, Columns, batches, bit_range, view_as};
use crate::simd::lanes::{SimdLanes, set_bits, with_lanes};
use crate::simd::math::{Quat, Vec3};
use crate::stages::effects::collision::{Obstruction, PullIn};
use crate::stages::effects::dutch::rolled;
use crate::stages::effects::noise::Waves;

/// Applies the effects, unless they have to wait for the host's hits.
#[inline]
pub fn begin_effects(
    effects: &mut Effects,
    blends: &Blends,
    controls: &Controls,
    output: &mut [Output],
    tick: &Tick<'_>,
) {
    if effects.is_empty() {
        return;
    }
    effects.waiting = tick.sight_lines.is_some() && effects.table.count(Effect::Collision) > 0;
    if !effects.waiting {
        apply_effects(effects, controls, Hits::default(), output, tick);
        release_unaffected(&mut effects.table, blends);
    }
}

/// Applies the effects that waited for these hits, if any did.
pub fn finish_effects(
    effects: &mut Effects,
    blends: &Blends,
    controls: &Controls,
    hits: Hits<'_>,
    output: &mut [Output],
    tick: &Tick<'_>,
) {
    if std::mem::take(&mut effects.waiting) {
        apply_effects(effects, controls, hits, output, tick);
        release_unaffected(&mut effects.table, blends);
    }
}

fn apply_effects(effects: &mut Effects, controls: &Controls, hits: Hits<'_>, output: &mut [Output], tick: &Tick<'_>) {
    let (table, level) = (&mut effects.table, tick.inputs.level);
    let mut raw = std::mem::take(&mut table.raw);
    let (mut from, mut to) = (PoseSlots::new(&mut raw), PoseSlots::new(output));
    let (mut frame, mut waves) = (EffectFrame::default(), None);
    for chunk in 0..table.chunks.len() {
        table.prefetch(chunk + 1);
        let ((views, count), has) = (table.views(chunk), table.chunks[chunk].has);
        let rows = EffectRows { count, views: &views, chunk: &table.chunks[chunk], controls, inputs: &tick.inputs };
        with_lanes!(level, |lanes| {
            from.assign(&views, count);
            to.assign(&views, count);
            read_poses(lanes, &rows, &from, &mut frame);
        });
        let mut silent = 0;
        if let [collisions, rolls, _, noises] = &mut table.columns[..] {
            if has[Effect::Collision] != 0 {
                let mut free = [Column([Probe::CLEAR; CHUNK])];
                hits.fill(&mut free[0].0[..count], chunk * CHUNK, &effects.places);
                with_lanes!(level, |lanes| pull_in(lanes, &rows, &free, collisions, chunk, &mut frame));
            }
            if has[Effect::Roll] != 0 {
                with_lanes!(level, |lanes| roll(lanes, &rows, rolls, chunk, &mut frame));
            }
            if has[Effect::Noise] != 0 {
                let waves = &*waves.get_or_insert_with(|| Waves::at(tick.time));
                with_lanes!(level, |lanes| sway(lanes, &rows, waves, noises, chunk, &mut frame));
            }
            if has[Effect::Shake] != 0 {
                let clearances = if has[Effect::Collision] == 0 { &[] } else { collisions.chunk(chunk) };
                let jolts = tick.impulses.jolts();
                silent = with_lanes!(level, |lanes| shake(lanes, &rows, jolts, clearances, &mut frame));
            }
        }
        with_lanes!(level, |lanes| write_poses(lanes, &rows, &frame, &to));
        table.chunks[chunk].has[Effect::Shake] &= !silent;
    }
    table.raw = raw;
}

/// Lets go of the views that no effect has. One in a blend stays, since the blend has a sign of its own.
fn release_unaffected(table: &mut EffectTable, blends: &Blends) {
    for chunk in (0..table.chunks.len()).rev() {
        let affected = Effect::ALL.into_iter().fold(0, |rows, effect| rows | table.chunks[chunk].has[effect]);
        let unaffected = !affected & bit_range(0, (table.rows() - chunk * CHUNK).min(CHUNK));
        // From the last, since removing a row moves the last one.
        for at in set_bits(unaffected.reverse_bits()).map(|bit| CHUNK - 1 - bit) {
            let view = table.members.views()[chunk * CHUNK + at];
            if !blends.has(view) {
                table.remove(view);
            }
        }
    }
}

#[inline(always)]
fn read_poses<F: SimdLanes>(lanes: F, rows: &EffectRows<'_>, slots: &PoseSlots<'_>, frame: &mut EffectFrame) {
    for batch in batches(lanes, rows.count).prefetching(slots.after(rows.views[rows.count - 1]), size_of::<Output>()) {
        let PoseLanes { position, fov_deg, rotation } = slots.of(batch).poses();
        batch.store(&mut frame.position, position);
        batch.store(&mut frame.fov_deg, fov_deg);
        batch.store(&mut frame.rotation, rotation);
    }
}

/// `free` is how far each row's probe went.
#[inline(always)]
fn pull_in<F: SimdLanes>(
    lanes: F,
    rows: &EffectRows<'_>,
    free: &[Column; 1],
    table: &mut Columns,
    chunk: usize,
    frame: &mut EffectFrame,
) {
    let (next, colliding) = (table.ahead(chunk + 1), rows.chunk.has[Effect::Collision]);
    let CollisionColumns { clearance, pull_in, .. } = view_as(table.chunk_mut(chunk));
    for batch in batches(lanes, rows.count).prefetching(next, size_of::<CollisionRow<f32>>()) {
        let way_in = rows.origin(batch, batch.load(clearance)) - batch.load(&frame.position);
        batch.store(&mut frame.obstruction, Obstruction::new(way_in, batch.load(free)));
    }
    for batch in batches(lanes, rows.count) {
        let (last, obstruction): (PullIn<F>, _) = (batch.load(pull_in), batch.load(&frame.obstruction));
        let any_easing = batch.any(last.is_easing(obstruction)) || Batch::<F>::holds_every_guard(rows.inputs.shortcuts);
        let next = last.step(obstruction, batch.load(clearance), lanes.splat(rows.inputs.dt), any_easing);
        batch.store(pull_in, next);
        let position: Vec3<F> = batch.load(&frame.position);
        batch.store_where(batch.mask(colliding), &mut frame.position, position + next.moved);
    }
}

#[inline(always)]
fn roll<F: SimdLanes>(lanes: F, rows: &EffectRows<'_>, table: &Columns, chunk: usize, frame: &mut EffectFrame) {
    let (columns, rolling) = (table.chunk(chunk), rows.chunk.has[Effect::Roll]);
    for batch in batches(lanes, rows.count).prefetching(table.ahead(chunk + 1), size_of::<RollRow<f32>>()) {
        let rolled = rolled(batch.load(&frame.rotation), batch.load::<RollRow<F>>(columns).roll);
        batch.store_where(batch.mask(rolling), &mut frame.rotation, rolled);
    }
}

/// Each rotation gets the sign of the last one shown.
#[inline(always)]
fn write_poses<F: SimdLanes>(lanes: F, rows: &EffectRows<'_>, frame: &EffectFrame, slots: &PoseSlots<'_>) {
    for batch in batches(lanes, rows.count).prefetching(slots.after(rows.views[rows.count - 1]), size_of::<Output>()) {
        let slots = slots.of(batch);
        let rotation = batch.load::<Quat<F>>(&frame.rotation).aligned(slots.rotations());
        slots.write(PoseLanes { position: batch.load(&frame.position), fov_deg: batch.load(&frame.fov_deg), rotation });
    }
}
