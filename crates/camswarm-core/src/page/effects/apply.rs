//! Putting the effects on the raw poses, a chunk at a time: collision, the guard, the Dutch angle, and shake.

use super::alike::{are_zero, load_shared, next_unshared};
use super::frame::{EffectFrame, EffectRows};
use super::shake::{shake, sway, sway_by_age};
use super::table::{CollisionRow, Effect, GuardColumns, GuardRow, RollRow};
use super::{Effects, Waiting};
use crate::kernel::pose_slots::PoseSlots;
use crate::model::horizon::Swivel;
use crate::model::input::Controls;
use crate::model::pose::{Output, PoseLanes};
use crate::model::probe::{Hits, Probe};
use crate::page::blends::Blends;
use crate::shared::tick::Tick;
use crate::simd::columns::Batches;
use crate::simd::columns::{Batch, CHUNK, Column, Columns, batches, bit_range, view_as};
use crate::simd::lanes::{Quad, Record, SimdLanes, select, set_bits, with_lanes};
use crate::simd::math::{Quat, Vec3};
use crate::simd::prefetch::Ahead;
use crate::stages::effects::collision::Obstruction;
use crate::stages::effects::dutch::{Roll, rolled};
use crate::stages::effects::guard::Guard;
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
    effects.waiting = if effects.table.count(Effect::Shoulder) > 0 { Waiting::ForShoulders } else { Waiting::ForWalls };
    if tick.sight_lines.is_none() || effects.table.count(Effect::Collision) == 0 {
        while effects.waiting != Waiting::No {
            finish_effects(effects, blends, controls, Hits::default(), output, tick);
        }
    }
}

/// Goes on with the effects that waited for these hits, if any did. They may wait once more.
pub fn finish_effects(
    effects: &mut Effects,
    blends: &Blends,
    controls: &Controls,
    hits: Hits<'_>,
    output: &mut [Output],
    tick: &Tick<'_>,
) {
    if effects.waiting == Waiting::ForWalls && !effects.gentle.is_empty() {
        effects.judge_ways(hits, controls, &tick.inputs);
    }
    match std::mem::take(&mut effects.waiting) {
        Waiting::No => return,
        Waiting::ForShoulders => {
            effects.tuck_shoulders(hits, controls, &tick.inputs);
            effects.waiting = Waiting::ForWalls;
            return;
        }
        Waiting::ForWalls if effects.confined.is_empty() => {
            run_passes(effects, controls, Some(hits), Some(output), tick)
        }
        Waiting::ForWalls => {
            run_passes(effects, controls, Some(hits), None, tick);
            effects.find_strays();
            if !effects.strays.is_empty() {
                effects.waiting = Waiting::ForWayBack;
                return;
            }
            run_passes(effects, controls, None, Some(output), tick);
        }
        Waiting::ForWayBack => {
            effects.bring_back(hits, controls, &tick.inputs);
            run_passes(effects, controls, None, Some(output), tick);
        }
    }
    effects.note_places();
    effects.confine_shake(output);
    release_unaffected(effects, blends);
}

/// With `hits`, works out how far collision pulls each view. With `output`, writes the poses with all their effects.
fn run_passes(
    effects: &mut Effects,
    controls: &Controls,
    hits: Option<Hits<'_>>,
    output: Option<&mut [Output]>,
    tick: &Tick<'_>,
) {
    let (table, level) = (&mut effects.table, tick.inputs.level);
    let mut raw = std::mem::take(&mut table.raw);
    let (mut from, mut to) = (PoseSlots::new(&mut raw), output.map(PoseSlots::new));
    let (mut frame, mut waves) = (EffectFrame::default(), None);
    for chunk in 0..table.chunks.len() {
        table.prefetch_after(chunk);
        table.find_alike(chunk, tick.inputs.shortcuts);
        let ((views, count), has) = (table.views(chunk), table.chunks[chunk].has);
        // A table gets its columns with its first effect.
        let (shoulders, columns) = match table.columns.split_last_mut() {
            Some((shoulders, others)) => (Some(&*shoulders).filter(|_| has[Effect::Shoulder] != 0), others),
            None => (None, &mut [][..]),
        };
        let (detours, gentle) = (shoulders.map_or(&[][..], |shoulders| shoulders.chunk(chunk)), &effects.gentle);
        let rows = EffectRows::new((&views, count), &table.chunks[chunk], detours, controls, &tick.inputs);
        with_lanes!(level, |lanes| {
            from.assign(&views, count);
            read_poses(lanes, &rows, &from, &mut frame);
        });
        if let Some(hits) = hits.filter(|_| has[Effect::Collision] != 0) {
            let (mut free, collisions) = ([Column([Probe::CLEAR; CHUNK])], &mut columns[Effect::Collision as usize]);
            hits.fill(&mut free[0].0[..count], chunk * CHUNK, &effects.places);
            if !gentle.is_empty() {
                for (free, &view) in free[0].0.iter_mut().zip(&views[..count]) {
                    *free = gentle.get(view).map_or(*free, |gentle| gentle.free);
                }
            }
            with_lanes!(level, |lanes| pull_in(lanes, &rows, &free, collisions, chunk, &mut frame));
        }
        let Some(to) = &mut to else { continue };
        let (mut silent, mut correcting, mut are_guards_idle) = (0, 0, false);
        if let [collisions, rolls, _, noises, guards] = columns {
            if has[Effect::Collision] != 0 {
                with_lanes!(level, |lanes| displace(lanes, &rows, collisions.chunk(chunk), &mut frame));
            }
            if has[Effect::Guard] != 0 {
                let rolls = if has[Effect::Roll] == 0 { &[] } else { rolls.chunk(chunk) };
                (correcting, are_guards_idle) =
                    with_lanes!(level, |lanes| guard(lanes, &rows, &effects.guarded, rolls, guards, chunk, &mut frame));
            }
            if has[Effect::Roll] != 0 {
                with_lanes!(level, |lanes| roll(lanes, &rows, rolls, chunk, &mut frame));
            }
            if has[Effect::Noise] != 0 {
                let waves = &*waves.get_or_insert_with(|| Waves::at(tick.time));
                with_lanes!(level, |lanes| sway(lanes, &rows, waves, noises, chunk, &mut frame));
                if controls.any_age() {
                    sway_by_age(&rows, noises.chunk(chunk), &mut frame);
                }
            }
            if has[Effect::Shake] != 0 {
                let clearances = if has[Effect::Collision] == 0 { &[] } else { collisions.chunk(chunk) };
                let jolts = tick.impulses.jolts();
                silent = with_lanes!(level, |lanes| shake(lanes, &rows, jolts, clearances, &mut frame));
            }
        }
        with_lanes!(level, |lanes| {
            to.assign(&views, count);
            write_poses(lanes, &rows, &frame, to);
        });
        table.chunks[chunk].alike.are_guards_idle = are_guards_idle;
        table.chunks[chunk].has[Effect::Shake] &= !silent;
        table.chunks[chunk].has[Effect::Guard] &= correcting | has[Effect::Collision] | has[Effect::Roll];
    }
    table.raw = raw;
}

/// Lets go of the views that no effect has. One in a blend stays, since the blend has a sign of its own.
fn release_unaffected(Effects { table, confined, .. }: &mut Effects, blends: &Blends) {
    for chunk in (0..table.chunks.len()).rev() {
        let affected = Effect::ALL.into_iter().fold(0, |rows, effect| rows | table.chunks[chunk].has[effect]);
        let unaffected = !affected & bit_range(0, (table.rows() - chunk * CHUNK).min(CHUNK));
        // From the last, since removing a row moves the last one.
        for at in set_bits(unaffected.reverse_bits()).map(|bit| CHUNK - 1 - bit) {
            let view = table.members.views()[chunk * CHUNK + at];
            if !blends.has(view) {
                table.remove(view);
                confined.remove(view);
            }
        }
    }
}

#[inline(always)]
fn read_poses<F: SimdLanes>(lanes: F, rows: &EffectRows<'_>, slots: &PoseSlots<'_>, frame: &mut EffectFrame) {
    for batch in batches(lanes, rows.count).prefetching(slots.after(rows.views[rows.count - 1]), size_of::<Output>()) {
        let PoseLanes { position, fov_deg, rotation } = slots.of(batch).poses();
        batch.store(&mut frame.raw, position);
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
    let ((next, bytes), columns) = (rows.next_collisions(table, chunk), table.chunk_mut(chunk));
    for batch in batches(lanes, rows.count).prefetching(next, bytes) {
        let own = rows.collision(batch, columns);
        let mut end = batch.load::<Vec3<F>>(&frame.raw) + own.pull_in.carried;
        let (origin, detour) = rows.origin(batch, own.clearance);
        if let Some(detour) = detour {
            end = end + detour;
        }
        batch.store(&mut frame.obstruction, Obstruction::new(origin - end, batch.load(free)));
    }
    let (next, bytes) = rows.next_detours();
    for batch in batches(lanes, rows.count).prefetching(next, bytes) {
        let (CollisionRow { clearance, pull_in: last, .. }, obstruction) =
            (rows.collision(batch, columns), batch.load(&frame.obstruction));
        let any_easing = batch.any(last.is_easing(obstruction)) || Batch::<F>::holds_every_guard(rows.inputs.shortcuts);
        let mut next = last.step(obstruction, clearance, lanes.splat(rows.inputs.dt), any_easing);
        if let Some(detour) = rows.detour(batch) {
            next.moved = next.moved + detour.end * clearance.strength;
        }
        EffectRows::store_pull(batch, columns, next);
    }
}

#[inline(always)]
fn displace<F: SimdLanes>(lanes: F, rows: &EffectRows<'_>, collisions: &[Column], frame: &mut EffectFrame) {
    for batch in batches(lanes, rows.count) {
        let position = batch.load::<Vec3<F>>(&frame.raw) + batch.load::<CollisionRow<F>>(collisions).pull_in.moved;
        batch.store_where(batch.mask(rows.chunk.has[Effect::Collision]), &mut frame.position, position);
    }
}

/// `subjects` is by view. `rolls` is empty if no row has one. Returns the rows that it has turned, and whether
/// all are idle.
#[inline(always)]
fn guard<F: SimdLanes>(
    lanes: F,
    rows: &EffectRows<'_>,
    subjects: &[Quad],
    rolls: &[Column],
    table: &mut Columns,
    chunk: usize,
    frame: &mut EffectFrame,
) -> (u64, bool) {
    let were_idle = rows.chunk.alike.are_guards_idle;
    let mut are_idle = were_idle;
    let next_subjects = Ahead::at(subjects.as_ptr().wrapping_add(usize::from(rows.views[rows.count - 1]) + 1));
    let (next, bytes) = next_unshared::<GuardRow<f32>, _>(rows.chunk.alike.promise, table, chunk);
    let all = batches(lanes, rows.count)
        .prefetching(next, if were_idle && rows.chunk.alike.promise.is_some() { 0 } else { bytes });
    let (GuardColumns { promise, correction, fov_deg }, has) = (view_as(table.chunk_mut(chunk)), rows.chunk.has);
    let (always, mut correcting) = (Batch::<F>::holds_every_guard(rows.inputs.shortcuts), 0);
    for batch in all.prefetching(next_subjects, size_of::<Quad>()) {
        let (guarded, is_rolled) = (batch.mask(has[Effect::Guard]), batch.mask(has[Effect::Roll]));
        let (position, rotation) = (batch.load(&frame.position), batch.load(&frame.rotation));
        let mut guard = Guard {
            promise: load_shared(batch, rows.chunk.alike.promise, promise),
            subject: batch.gather(
                #[inline(always)]
                |row| std::slice::from_ref(&subjects[usize::from(rows.views[row]).min(subjects.len() - 1)]),
            ),
            raw: batch.load(&frame.raw),
            pose: PoseLanes { position, fov_deg: batch.load(&frame.fov_deg), rotation },
            aspect: rows.adjustments(batch).aspect,
        };
        let (crowded, mut widened) = (guarded & guard.is_crowded(), lanes.zero());
        if batch.any(crowded) || always {
            widened = select(crowded, guard.widened(), widened);
            guard.pose.fov_deg = guard.pose.fov_deg.greater(widened);
            batch.store(&mut frame.fov_deg, guard.pose.fov_deg);
            are_idle = false;
        }
        if !are_idle {
            batch.store(fov_deg, widened);
        }

        let last = if were_idle { Record::zeroed(lanes) } else { batch.load(correction) };
        let needed = guarded & guard.is_needed(last, is_rolled);
        if batch.any(needed) || always {
            let level = Roll { sin: lanes.zero(), cos: lanes.splat(1.0) };
            let roll =
                if rolls.is_empty() { level } else { select(is_rolled, batch.load::<RollRow<F>>(rolls).roll, level) };
            let to_world = Swivel {
                by: rows.controls.horizons.gather(batch, rows.views),
                about: position,
                lanes: batch.mask(rows.tilted),
            };
            if batch.any_of(rows.tilted) {
                guard = guard.swivelled(to_world.inverse());
            }
            let (mut turned, next) = guard.turned(last, roll, lanes.splat(rows.inputs.dt));
            if batch.any_of(rows.tilted) {
                turned = to_world.rotation(turned);
            }
            batch.store(&mut frame.rotation, select(needed, turned, rotation));
            batch.store(correction, select(needed, next, last));
            correcting |= batch.rows(needed & next.turn.dot(next.turn).above(0.0));
            are_idle = false;
        }
    }
    (
        correcting,
        are_idle
            || correcting == 0 && are_zero(correction, has[Effect::Guard]) && are_zero(fov_deg, has[Effect::Guard]),
    )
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
