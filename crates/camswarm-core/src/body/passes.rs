//! Running a body's [`Kernel`] over a chunk of its table.

use super::{Context, Kernel};
use crate::Outcome;
use crate::lanes::{Lanes, Level, Quad, Record, select, with_lanes};
use crate::snapshot::Seed;
use crate::subject::Frame;
use crate::table::{Batch, Chunk, Column, Columns, Mark, batches};

/// The snapshots that wait to be consumed, by the view's place in its page.
#[derive(Clone, Copy)]
pub struct Seeds<'a> {
    pub seeds: &'a [[Quad; 4]],
    pub of_view: &'a [u16],
}

/// A body variant with its types erased, so that the step need not know the variants.
#[derive(Debug)]
pub struct BodyPasses {
    pub type_name: &'static str,
    pub fields: usize,
    pub publishes: bool,
    pub adopts: bool,
    pub steered: bool,
    pub hosted: bool,
    /// Masked: starts the adopting rows from their snapshots, and returns those that did.
    pub consume: fn(Level, &Chunk<'_>, &mut [Column], &Frame, Seeds<'_>) -> u64,
    /// Masked: lands these rows on their authored pose.
    pub snap: fn(Level, &Chunk<'_>, &mut [Column], &Frame, u64),
    /// The damping kernel, over every row.
    pub evaluate: fn(Level, &Chunk<'_>, &mut [Column], &mut Frame),
    /// One row's position and forward, and whatever else it publishes.
    pub get: fn(&[Column], &Context<'_, f32>) -> Seed<f32>,
    pub outcome: fn(&Seed<f32>, bool) -> Outcome,
    pub keep: fn(&Columns, usize) -> [f32; 2],
    pub resume: fn(&mut Columns, usize, [f32; 2]),
}

impl BodyPasses {
    pub const fn of<K: Kernel>() -> Self {
        Self {
            type_name: K::TYPE_NAME,
            fields: K::State::<f32>::FIELDS,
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
            get: get::<K>,
            outcome: K::outcome,
            keep: |state, row| K::keep(state.get(row, 0)),
            resume: |state, row, kept| state.set(row, 0, K::resume(kept)),
        }
    }
}

#[inline(always)]
fn context<'a, F: Lanes>(batch: Batch<F>, chunk: &'a Chunk<'a>, frame: &Frame) -> Context<'a, F> {
    Context { batch, chunk, subject: batch.load(&frame.body_subject), target: batch.load(&frame.pivot) }
}

#[inline(always)]
fn params<K: Kernel, F: Lanes>(cx: &Context<'_, F>) -> K::Params<F> {
    cx.chunk.params(cx.batch, |tuning| &tuning.body)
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
        let (seeded, accepted) = K::consume(seed, params::<K, F>(&cx), &cx);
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
            let snapped = K::snap(left, batch.mask(chunk.marks[Mark::Resuming]), params::<K, F>(&cx), &cx);
            batch.store(state, select(batch.mask(rows), snapped, left));
        }
    }
}

#[inline(always)]
fn evaluate<K: Kernel, F: Lanes>(lanes: F, chunk: &Chunk<'_>, state: &mut [Column], frame: &mut Frame) {
    let snapped = chunk.marks.snapping();
    for batch in batches(lanes, chunk.rows) {
        let cx = context(batch, chunk, frame);
        let params = params::<K, F>(&cx);
        let mut after = K::evaluate(batch.load(state), params, &cx);
        if batch.any_of(snapped) {
            // A camera that has just snapped damps from the next tick on.
            after = select(batch.mask(snapped), batch.load(state), after);
        }
        batch.store(state, after);
        let placement = K::place(after, params, &cx);
        batch.store(&mut frame.position, placement.position);
        if batch.any_of(chunk.marks.blending()) {
            batch.store(&mut frame.pivot, placement.pivot);
        }
    }
}

fn get<K: Kernel>(state: &[Column], cx: &Context<'_, f32>) -> Seed<f32> {
    let (state, params) = (cx.batch.load(state), params::<K, f32>(cx));
    let placement = K::place(state, params, cx);
    K::publish(Seed::towards(placement.position, placement.pivot), state, params, placement.pivot)
}
