//! Running a body's [`Kernel`] over a chunk of its table.

use super::{Context, Kernel};
use crate::Outcome;
use crate::aim::look_at::damped_sight;
use crate::frame::{BODY, Frame};
use crate::lanes::{Lanes, Level, Quad, Record, from_floats, select, set_bits, with_lanes};
use crate::math::Vec3;
use crate::prefetch::Prefetcher;
use crate::snapshot::Seed;
use crate::subject::Subject;
use crate::table::{Batch, Chunk, Column, Columns, Mark, batches};

/// The snapshots that wait to be consumed, by the view's place in its page.
#[derive(Clone, Copy)]
pub struct Seeds<'a> {
    pub seeds: &'a [[Quad; 4]],
    pub of_view: &'a [u16],
}

type FusedPass = fn(Level, &Chunk<'_>, &mut [Column], &mut Frame, &mut Prefetcher);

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
    /// Masked: starts the adopting rows from their snapshots, and returns those that did.
    pub consume: fn(Level, &Chunk<'_>, &mut [Column], &Frame, Seeds<'_>) -> u64,
    /// Masked: lands these rows on their authored pose.
    pub snap: fn(Level, &Chunk<'_>, &mut [Column], &Frame, u64),
    /// The damping kernel, over every row.
    evaluate: fn(Level, &Chunk<'_>, &mut [Column], &Frame),
    /// Every row's ideal position and pivot.
    place: fn(Level, &Chunk<'_>, &[Column], &mut Frame),
    /// Target, body and a look-at's sight in one loop, for the commonest rows. It gives the same bits as the stages.
    pub fused: Option<FusedPass>,
    /// One row's position and forward, and whatever else it publishes.
    pub get: fn(&[Column], &Context<'_, f32>) -> Seed<f32>,
    /// Where a camera that has no row would settle, given what it was left at.
    pub preview: fn(Option<[f32; 2]>, &Context<'_, f32>) -> Vec3<f32>,
    pub outcome: fn(&Seed<f32>, bool) -> Outcome,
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
            consume: |level, chunk, state, frame, seeds| {
                with_lanes!(level, |lanes| consume::<K, _>(lanes, chunk, state, frame, seeds))
            },
            snap: |level, chunk, state, frame, rows| {
                with_lanes!(level, |lanes| snap::<K, _>(lanes, chunk, state, frame, rows))
            },
            evaluate: |level, chunk, state, frame| {
                with_lanes!(level, |lanes| evaluate::<K, _>(lanes, chunk, state, frame))
            },
            place: |level, chunk, state, frame| with_lanes!(level, |lanes| place::<K, _>(lanes, chunk, state, frame)),
            fused: if K::LIGHT {
                Some(|level, chunk, state, frame, prefetcher| {
                    with_lanes!(level, |lanes| fused::<K, _>(lanes, chunk, state, frame, prefetcher))
                })
            } else {
                None
            },
            get: get::<K>,
            preview: preview::<K>,
            outcome: K::outcome,
            keep: |state, row| K::keep(state.get(row, 0)),
            resume: |state, row, kept| state.set(row, 0, K::resume(kept)),
        }
    }

    #[inline]
    pub fn evaluate_and_place(&self, level: Level, chunk: &Chunk<'_>, state: &mut [Column], frame: &mut Frame) {
        let snapped = chunk.marks.snapping();
        if snapped == 0 {
            (self.evaluate)(level, chunk, state, frame);
        } else {
            // A camera that has just snapped damps from the next tick on. Undoing its step keeps the kernel plain.
            frame.undo[..state.len()].copy_from_slice(state);
            (self.evaluate)(level, chunk, state, frame);
            for (column, before) in state.iter_mut().zip(&frame.undo) {
                set_bits(snapped).for_each(|row| column.0[row] = before.0[row]);
            }
        }
        (self.place)(level, chunk, state, frame);
    }
}

#[inline(always)]
fn context<'a, F: Lanes>(batch: Batch<F>, chunk: &'a Chunk<'a>, frame: &Frame) -> Context<'a, F> {
    let subject = Subject { point: batch.load(&frame.points[BODY]), moved: batch.load(&frame.moved[BODY]) };
    Context { batch, chunk, subject, target: batch.load(&frame.pivot) }
}

#[inline(always)]
fn consume<K: Kernel, F: Lanes>(
    lanes: F,
    chunk: &Chunk<'_>,
    state: &mut [Column],
    frame: &Frame,
    seeds: Seeds<'_>,
) -> u64 {
    let (adopting, mut consumed) = (chunk.marks[Mark::Adopting], 0);
    for batch in batches(lanes, chunk.rows) {
        if !K::ADOPTS || !batch.any_of(adopting) {
            continue;
        }
        let cx = context(batch, chunk, frame);
        let seed = batch.gather(
            #[inline(always)]
            |row| {
                let index = if adopting >> row & 1 == 1 { seeds.of_view[usize::from(chunk.views[row])] } else { 0 };
                &seeds.seeds[usize::from(index)]
            },
        );
        let (seeded, accepted) = K::consume(seed, batch.load(&frame.body_params), &cx);
        let accepted = accepted & batch.mask(adopting);
        batch.store(state, select(accepted, seeded, batch.load(state)));
        consumed |= batch.rows(accepted);
    }
    consumed
}

#[inline(always)]
fn snap<K: Kernel, F: Lanes>(lanes: F, chunk: &Chunk<'_>, state: &mut [Column], frame: &Frame, rows: u64) {
    for batch in batches(lanes, chunk.rows) {
        if batch.any_of(rows) {
            let (cx, left) = (context(batch, chunk, frame), batch.load(state));
            let snapped = K::snap(left, batch.mask(chunk.marks[Mark::Resuming]), batch.load(&frame.body_params), &cx);
            batch.store(state, select(batch.mask(rows), snapped, left));
        }
    }
}

#[inline(always)]
fn evaluate<K: Kernel, F: Lanes>(lanes: F, chunk: &Chunk<'_>, state: &mut [Column], frame: &Frame) {
    let state = &mut state[..K::State::<F>::FIELDS];
    for batch in batches(lanes, chunk.rows) {
        let after = K::evaluate(batch.load(state), batch.load(&frame.body_params), &context(batch, chunk, frame));
        batch.store(state, after);
    }
}

#[inline(always)]
fn place<K: Kernel, F: Lanes>(lanes: F, chunk: &Chunk<'_>, state: &[Column], frame: &mut Frame) {
    let (state, blending) = (&state[..K::State::<F>::FIELDS], chunk.marks.blending() != 0);
    for batch in batches(lanes, chunk.rows) {
        let placement = K::place(batch.load(state), batch.load(&frame.body_params), &context(batch, chunk, frame));
        batch.store(&mut frame.position, placement.position);
        if blending {
            batch.store(&mut frame.pivot, placement.pivot);
        }
    }
}

#[inline(always)]
fn fused<K: Kernel, F: Lanes>(
    lanes: F,
    chunk: &Chunk<'_>,
    state: &mut [Column],
    frame: &mut Frame,
    prefetcher: &mut Prefetcher,
) {
    let (body, aim) = state[..K::State::<F>::FIELDS + 3].split_at_mut(K::State::<F>::FIELDS);
    let (motions, targets, blending) =
        (chunk.inputs.targets.motions(), chunk.body_targets, chunk.marks.blending() != 0);
    let mut stream = prefetcher.stream();
    for batch in batches(lanes, chunk.rows) {
        stream.advance();
        let target = motions.gather(batch, targets);
        let moved = target.position - target.previous;
        let subject = Subject { point: target.position + batch.load(&frame.mounts), moved };
        let (cx, params) = (Context { batch, chunk, subject, target: target.position }, batch.load(&frame.body_params));
        let after = K::evaluate(batch.load(body), params, &cx);
        batch.store(body, after);
        let placement = K::place(after, params, &cx);
        batch.store(&mut frame.position, placement.position);
        if blending {
            batch.store(&mut frame.pivot, placement.pivot);
        }
        let (mut lag, watched) =
            (batch.load(aim), Subject { point: target.position + batch.load(&frame.mounts[4..]), moved });
        let sight = damped_sight(&mut lag, batch.load(&frame.aim_params), watched, placement.position);
        batch.store(aim, lag);
        frame.set_sight(batch, sight);
    }
}

fn get<K: Kernel>(state: &[Column], cx: &Context<'_, f32>) -> Seed<f32> {
    let tuning = cx.chunk.inputs.catalog.tuning(cx.chunk.definition(cx.batch.row(0)));
    let (state, params) = (cx.batch.load(state), from_floats(0.0, tuning.body.as_flattened()));
    let placement = K::place(state, params, cx);
    K::publish(Seed::towards(placement.position, placement.pivot), state, params, placement.pivot)
}

fn preview<K: Kernel>(kept: Option<[f32; 2]>, cx: &Context<'_, f32>) -> Vec3<f32> {
    let params = from_floats(0.0, cx.chunk.inputs.catalog.tuning(cx.chunk.definition(0)).body.as_flattened());
    let snapped = K::snap(K::resume(kept.unwrap_or_default()), kept.is_some(), params, cx);
    K::place(K::settled(snapped), params, cx).position
}
