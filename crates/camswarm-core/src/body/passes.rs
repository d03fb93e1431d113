//! Running a body's [`Kernel`] over a chunk of its table.

use super::{Context, Kernel};
use crate::Outcome;
use crate::aim::look_at::damped_sight;
use crate::frame::Frame;
use crate::handoff::Seeds;
use crate::lanes::{Lanes, Level, Record, from_floats, set_bits, with_lanes};
use crate::math::Vec3;
use crate::prefetch::Ahead;
use crate::snapshot::Seed;
use crate::subject::{Subject, committed_point, fresh_for_aim};
use crate::table::{Batch, CHUNK, Chunk, Column, Columns, Mark, batches};

/// It also fetches the next chunk's state, and some of the next page.
type DampingPass = fn(Level, &Chunk<'_>, &mut [Column], &mut Frame, [Ahead; 2]);

/// A body variant with its types erased, so that the step need not know the variants.
#[derive(Debug)]
pub struct BodyPasses {
    pub type_name: &'static str,
    pub fields: usize,
    pub params: usize,
    pub publishes: bool,
    pub adopts: bool,
    pub steered: bool,
    pub hosted: bool,
    pub spare_bytes: usize,
    /// Masked: stores the snapshots of the rows that are asked for theirs.
    pub get: fn(Level, &Chunk<'_>, &[Column], &mut Seeds),
    /// Masked: starts the adopting rows from their snapshots, and returns those that did.
    pub consume: fn(Level, &Chunk<'_>, &mut [Column], &Frame, &Seeds) -> u64,
    /// Masked: lands these rows on their authored pose.
    pub snap: fn(Level, &Chunk<'_>, &mut [Column], &Frame, u64),
    /// The damping kernel, over every row. It leaves each one's ideal position and pivot in the frame.
    pub evaluate: DampingPass,
    /// Target and body in one loop, and a look-at's sight too if that comes next. It gives the same bits as the stages.
    pub fused: Option<DampingPass>,
    /// One row's position and forward, and whatever else it publishes.
    pub read: fn(&[Column], &Context<'_, f32>) -> Seed<f32>,
    /// One row's position alone.
    pub place: fn(&[Column], &Context<'_, f32>) -> Vec3<f32>,
    /// Where a camera that has no row would settle, given what it was left at.
    pub preview: fn(Option<[f32; 2]>, &Context<'_, f32>) -> Vec3<f32>,
    pub outcome: fn(bool, bool) -> Outcome,
    pub keep: fn(&Columns, usize) -> [f32; 2],
    pub resume: fn(&mut Columns, usize, [f32; 2]),
}

impl BodyPasses {
    pub const fn of<K: Kernel>() -> Self {
        Self {
            type_name: K::TYPE_NAME,
            fields: K::State::<f32>::FIELDS,
            params: K::Params::<f32>::FIELDS,
            publishes: K::PUBLISHES,
            adopts: K::ADOPTS,
            steered: K::STEERED,
            hosted: K::HOSTED,
            spare_bytes: K::SPARE_BYTES,
            get: |level, chunk, state, seeds| with_lanes!(level, |lanes| get::<K, _>(lanes, chunk, state, seeds)),
            consume: |level, chunk, state, frame, seeds| {
                with_lanes!(level, |lanes| consume::<K, _>(lanes, chunk, state, frame, seeds))
            },
            snap: |level, chunk, state, frame, rows| {
                with_lanes!(level, |lanes| snap::<K, _>(lanes, chunk, state, frame, rows))
            },
            evaluate: |level, chunk, state, frame, next| {
                with_lanes!(level, |lanes| evaluate::<K, _>(lanes, chunk, state, frame, next))
            },
            fused: if K::PURSUES {
                None
            } else {
                Some(|level, chunk, state, frame, ahead| {
                    if chunk.only_looks_at() {
                        with_lanes!(level, |lanes| fused::<K, _, true>(lanes, chunk, state, frame, ahead))
                    } else {
                        with_lanes!(level, |lanes| fused::<K, _, false>(lanes, chunk, state, frame, ahead))
                    }
                })
            },
            read: |state, cx| snapshot::<K, _>(state, cx),
            place: |state, cx| {
                K::place(cx.batch.load(state), cx.chunk.tuned(cx.batch, |tuning| &tuning.body), cx).position
            },
            preview: preview::<K>,
            outcome: K::outcome,
            keep: |state, row| K::keep(state.get(row, 0)),
            resume: |state, row, kept| state.set(row, 0, K::resume(kept)),
        }
    }
}

#[inline(always)]
fn snapshot<K: Kernel, F: Lanes>(state: &[Column], cx: &Context<'_, F>) -> Seed<F> {
    let (state, params) = (cx.batch.load(state), cx.chunk.tuned(cx.batch, |tuning| &tuning.body));
    let placement = K::place(state, params, cx);
    K::publish(Seed::towards(placement.position, placement.pivot), state, params, placement.pivot)
}

#[inline(always)]
fn get<K: Kernel, F: Lanes>(lanes: F, chunk: &Chunk<'_>, state: &[Column], seeds: &mut Seeds) {
    let publishing = chunk.marks[Mark::Publishing];
    for batch in batches(lanes, chunk.rows) {
        if K::PUBLISHES && batch.any_of(publishing) {
            // Where a whole chunk is asked, the next one will be too.
            if publishing == u64::MAX {
                batch.fetch(Ahead::at(state.as_ptr_range().end), 4 * K::State::<F>::FIELDS);
            }
            let target = chunk.inputs.targets.motions().gather(batch, chunk.body_targets).previous;
            let subject = Subject { point: committed_point(batch, chunk, target), moved: Vec3::zeroed(lanes) };
            let seed = snapshot::<K, F>(state, &Context::new(batch, chunk, subject, target));
            seeds.scatter(batch, publishing, chunk.views, seed);
        }
    }
}

#[inline(always)]
fn consume<K: Kernel, F: Lanes>(
    lanes: F,
    chunk: &Chunk<'_>,
    state: &mut [Column],
    frame: &Frame,
    seeds: &Seeds,
) -> u64 {
    let (adopting, mut consumed) = (chunk.marks[Mark::Adopting], 0);
    for batch in batches(lanes, chunk.rows) {
        if !K::ADOPTS || !batch.any_of(adopting) {
            continue;
        }
        let cx = Context::load(batch, chunk, frame);
        let params = batch.or_first(chunk.is_uniform()).load(&frame.body_params);
        let (seeded, accepted) = K::consume(seeds.gather(batch, adopting, chunk.views), params, &cx);
        let accepted = accepted & batch.mask(adopting);
        batch.store_where(accepted, state, seeded);
        consumed |= batch.rows(accepted);
    }
    consumed
}

#[inline(always)]
fn snap<K: Kernel, F: Lanes>(lanes: F, chunk: &Chunk<'_>, state: &mut [Column], frame: &Frame, rows: u64) {
    for batch in batches(lanes, chunk.rows) {
        if batch.any_of(rows) {
            let (cx, left) = (Context::load(batch, chunk, frame), batch.load(state));
            let params = batch.or_first(chunk.is_uniform()).load(&frame.body_params);
            let snapped = K::snap(left, batch.mask(chunk.marks[Mark::Resuming]), params, &cx);
            batch.store_where(batch.mask(rows), state, snapped);
        }
    }
}

/// A camera that has just snapped damps from the next tick on. Returns those rows, whose step [`damp`] undoes.
#[inline(always)]
fn keep_snapped(chunk: &Chunk<'_>, state: &[Column], frame: &mut Frame) -> u64 {
    let snapped = chunk.marks.snapping();
    if snapped != 0 {
        frame.spare[..state.len()].copy_from_slice(state);
    }
    snapped
}

#[inline(always)]
fn damp<K: Kernel, F: Lanes>(state: &mut [Column], frame: &Frame, tuned: Batch<F>, snapped: u64, cx: &Context<'_, F>) {
    let batch = cx.batch;
    batch.store(state, K::evaluate(batch.load(state), tuned.load(&frame.body_params), cx));
    if batch.any_of(snapped) {
        undo(state, frame, snapped & batch.all_rows());
    }
}

#[cold]
#[inline(always)]
fn undo(state: &mut [Column], frame: &Frame, rows: u64) {
    for row in set_bits(rows) {
        state.iter_mut().zip(&frame.spare).for_each(|(column, before)| column.0[row % CHUNK] = before.0[row % CHUNK]);
    }
}

#[inline(always)]
fn evaluate<K: Kernel, F: Lanes>(
    lanes: F,
    chunk: &Chunk<'_>,
    state: &mut [Column],
    frame: &mut Frame,
    [next, spare]: [Ahead; 2],
) {
    let (state, row_bytes) = (&mut state[..K::State::<F>::FIELDS], 4 * chunk.layout.fields());
    let (snapped, blending, uniform) =
        (keep_snapped(chunk, state, frame), chunk.marks.blending() != 0, chunk.is_uniform());
    K::pursue(lanes, chunk, state, frame, spare);
    for batch in batches(lanes, chunk.rows) {
        batch.fetch(spare, if K::PURSUES { 0 } else { K::SPARE_BYTES });
        damp::<K, F>(state, frame, batch.or_first(uniform), snapped, &Context::load(batch, chunk, frame));
    }
    for batch in batches(lanes, chunk.rows) {
        batch.fetch(next, row_bytes);
        let params = batch.or_first(uniform).load(&frame.body_params);
        let placement = K::place(batch.load(state), params, &Context::load(batch, chunk, frame));
        batch.store(&mut frame.position, placement.position);
        if blending {
            batch.store(&mut frame.pivot, placement.pivot);
        }
    }
}

#[inline(always)]
fn fused<K: Kernel, F: Lanes, const SIGHTS: bool>(
    lanes: F,
    chunk: &Chunk<'_>,
    state: &mut [Column],
    frame: &mut Frame,
    [next, spare]: [Ahead; 2],
) {
    let (body, aim) = state.split_at_mut(K::State::<F>::FIELDS);
    let (aim, row_bytes) =
        (&mut aim[..if SIGHTS { Vec3::<F>::FIELDS } else { 0 }], 4 * (K::State::<F>::FIELDS + Vec3::<F>::FIELDS));
    let more_bytes = (4 * chunk.layout.fields()).saturating_sub(row_bytes);
    let (motions, targets, marks) = (chunk.inputs.targets.motions(), chunk.body_targets, *chunk.marks);
    let (snapped, uniform) = (keep_snapped(chunk, body, frame), chunk.is_uniform());
    for batch in batches(lanes, chunk.rows) {
        batch.fetch(next, row_bytes);
        let (target, tuned) = (motions.gather(batch, targets), batch.or_first(uniform));
        let moved = target.position - target.previous;
        let subject = Subject { point: target.position + tuned.load(&frame.mounts), moved };
        let cx = Context::new(batch, chunk, subject, target.position);
        damp::<K, F>(body, frame, tuned, snapped, &cx);
        let placement = K::place(batch.load(body), tuned.load(&frame.body_params), &cx);
        batch.store(&mut frame.position, placement.position);
        batch.fetch(spare, K::SPARE_BYTES);
        if marks.blending() != 0 {
            batch.store(&mut frame.pivot, placement.pivot);
        }
        let watched = Subject { point: target.position + tuned.load(&frame.mounts[4..]), moved };
        let watched = fresh_for_aim(batch, marks[Mark::Activated], watched);
        if SIGHTS {
            let mut lag = batch.load(aim);
            let sight = damped_sight(&mut lag, tuned.load(&frame.aim_params), watched, placement.position);
            batch.store(aim, lag);
            frame.set_sight(batch, sight);
        } else {
            batch.fetch(next.after(CHUNK * row_bytes), more_bytes);
            frame.set_watched(batch, watched, target);
        }
    }
}

fn preview<K: Kernel>(kept: Option<[f32; 2]>, cx: &Context<'_, f32>) -> Vec3<f32> {
    let params = from_floats(0.0, cx.chunk.inputs.catalog.tuning(cx.chunk.definition(0)).body.as_flattened());
    let snapped = K::snap(K::resume(kept.unwrap_or_default()), kept.is_some(), params, cx);
    K::place(K::settled(snapped), params, cx).position
}
