//! Framing's parts as a short loop each. What depends only on the lens is worked out once where rows share that, and
//! the processor overlaps the rounds of a short loop, which hides the latency of its roots and divisions.

use super::kernel::{Dolly, DollyState, Eased, Fit, Room, Zoom, group_reach, group_slope};
use crate::kernel::chunk::Chunk;
use crate::kernel::frame::Frame;
use crate::kernel::passes::batch_context::BatchContext;
use crate::kernel::passes::stage::{StageCall, StagePass, evaluate_stage};
use crate::kernel::tuning::AIM;
use crate::model::subject::Subject;
use crate::simd::columns::{Column, batches, columns};
use crate::simd::lanes::{Record, SimdLanes, with_lanes};
use crate::simd::math::Vec3;

pub struct DollyPass;

impl StagePass for DollyPass {
    fn evaluate(&self, chunk: &Chunk<'_>, state: &mut [Column], frame: &mut Frame, call: StageCall<'_>) {
        if !chunk.inputs.shortcuts {
            return evaluate_stage::<Dolly, _>(0.0_f32, chunk, state, frame, call);
        }
        with_lanes!(chunk.inputs.level, |lanes| dolly_rows(lanes, chunk, state, frame, call));
    }
}

pub struct ZoomPass;

impl StagePass for ZoomPass {
    fn evaluate(&self, chunk: &Chunk<'_>, state: &mut [Column], frame: &mut Frame, call: StageCall<'_>) {
        if !chunk.inputs.shortcuts {
            return evaluate_stage::<Zoom, _>(0.0_f32, chunk, state, frame, call);
        }
        with_lanes!(chunk.inputs.level, |lanes| zoom_rows(lanes, chunk, state, frame, call.place));
    }
}

columns! {
    /// Where rows share a lens, only the first batch is filled.
    struct Dollying { fit: Fit<F>, distance_per_reach: F }
}

#[inline(always)]
fn dolly_rows<F: SimdLanes>(lanes: F, chunk: &Chunk<'_>, state: &mut [Column], frame: &mut Frame, call: StageCall<'_>) {
    let (state, shared) = (&mut state[..DollyState::<F>::FIELDS], chunk.is_unadjusted() && call.has_authored_lens);
    for batch in batches(lanes, if shared { 1 } else { chunk.rows }) {
        let (fit, scratch): (Fit<F>, &mut Dollying) = (chunk.stage_params(batch, call.place), frame.scratch.view());
        batch.store(&mut scratch.fit, fit);
        let aspect = chunk.adjustments(batch).aspect;
        batch.store(&mut scratch.distance_per_reach, fit.distance_per_reach(batch.load(&frame.fov_deg), aspect));
    }
    for batch in batches(lanes, chunk.rows) {
        let (cx, tuned) = (BatchContext::load(batch, chunk, frame, AIM), batch.or_first(shared));
        let scratch: &mut Dollying = frame.scratch.view();
        let wanted =
            group_reach(batch.load(&frame.watched[AIM].radius), &cx) * tuned.load::<F>(&scratch.distance_per_reach);
        let mut eased = batch.load(state);
        let position = tuned.load::<Fit<F>>(&scratch.fit).dolly(&mut eased, batch.load(&frame.position), wanted, &cx);
        batch.store(state, eased);
        batch.store(&mut frame.position, position);
    }
}

columns! {
    /// Where rows share a definition and an aspect, the first three fill only the first batch.
    struct Zooming { fit: Fit<F>, room: Room<F>, widest_crowding: F, slope: F, height: F }
}

#[inline(always)]
fn zoom_rows<F: SimdLanes>(lanes: F, chunk: &Chunk<'_>, state: &mut [Column], frame: &mut Frame, place: usize) {
    let (state, shared) = (&mut state[..Eased::<F>::FIELDS], chunk.is_unadjusted());
    for batch in batches(lanes, chunk.rows) {
        let (cx, radius) = (BatchContext::load(batch, chunk, frame, AIM), batch.load(&frame.watched[AIM].radius));
        let slope = group_slope(batch.load(&frame.position), radius, &cx);
        batch.store(&mut frame.scratch.view::<Zooming>().slope, slope);
    }
    let Zooming { fit: fits, room: rooms, widest_crowding, slope, height } = frame.scratch.view();
    for batch in batches(lanes, if shared { 1 } else { chunk.rows }) {
        let fit: Fit<F> = chunk.stage_params(batch, place);
        let room = Room::new(fit, chunk.adjustments(batch).aspect);
        batch.store(fits, fit);
        batch.store(rooms, room);
        batch.store(widest_crowding, fit.widest_crowding(room));
    }
    for batch in batches(lanes, chunk.rows) {
        let (tuned, fit) = (batch.or_first(shared), batch.or_first(shared).load::<Fit<F>>(fits));
        batch.store(height, fit.height_for(batch.load(slope), tuned.load(rooms), tuned.load(widest_crowding)));
    }
    for batch in batches(lanes, chunk.rows) {
        let (fit, mut eased): (Fit<F>, _) = (batch.or_first(shared).load(fits), batch.load(state));
        let cx = BatchContext::new(batch, chunk, Subject::zeroed(lanes), Vec3::zeroed(lanes));
        let fov_deg = fit.zoom(&mut eased, batch.load(height), &cx);
        batch.store(state, eased);
        batch.store(&mut frame.fov_deg, fov_deg);
    }
}
