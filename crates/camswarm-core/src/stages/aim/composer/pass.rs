//! The composer's parts as a short loop each. The processor overlaps the rounds of a short loop, which hides the
//! latency of its roots and divisions.

use super::Composer;
use super::kernel::{ComposerColumns, ComposerState, Guides};
use super::sighting::{Bearing, LevelRotation};
use crate::kernel::chunk::Chunk;
use crate::kernel::frame::Frame;
use crate::kernel::marks::Mark;
use crate::kernel::passes::aim::{AimPass, Aimed, evaluate_aim, wake_aim_moving};
use crate::kernel::passes::batch_context::BatchContext;
use crate::kernel::pose_slots::LastRotations;
use crate::kernel::tuning::AIM;
use crate::model::screen::{ScreenPoint, Sight};
use crate::model::subject::Subject;
use crate::simd::columns::{Batch, Column, batches, batches_with, columns, view_as};
use crate::simd::lanes::{Record, SimdLanes, with_lanes};
use crate::simd::math::Vec3;

pub struct ComposerPass;

impl AimPass for ComposerPass {
    fn evaluate(&self, chunk: &Chunk<'_>, state: &mut [Column], frame: &mut Frame, last: LastRotations<'_>) -> Aimed {
        let (level, special) =
            (chunk.inputs.level, chunk.marks[Mark::Turning] | chunk.marks[Mark::Warped] | frame.turned | frame.tugged);
        if chunk.inputs.shortcuts
            && special | chunk.waking_beside() == 0
            && with_lanes!(level, |lanes| compose(lanes, chunk, state, frame))
        {
            return Aimed { rotations: u64::MAX, ..Aimed::default() };
        }
        with_lanes!(level, |lanes| evaluate_aim::<Composer, _>(lanes, chunk, state, frame, last))
    }

    fn wake_moving(&self, chunk: &Chunk<'_>, state: &mut [Column], frame: &Frame) {
        wake_aim_moving::<Composer>(chunk, state, frame);
    }
}

columns! {
    /// What the loops hand on.
    struct Composing {
        /// With [one lens](Chunk::has_one_lens), only the first batch is filled.
        half_size: ScreenPoint<F>,
        subject: Sight<F>,
        goal: Vec3<F>,
        wanted: ScreenPoint<F>,
        bearing: Bearing<F>,
    }
}

/// Which batch holds a row's guides, and which its lens.
#[derive(Clone, Copy)]
struct Sharing {
    one_definition: bool,
    one_lens: bool,
}

impl Sharing {
    #[inline(always)]
    fn guides<F: SimdLanes>(self, batch: Batch<F>, frame: &mut Frame) -> Guides<F> {
        let guides: Guides<F> = batch.or_first(self.one_definition).load(frame.numbers.aim());
        guides.scaled(batch.or_first(self.one_lens).load(&scratch(frame).half_size))
    }
}

#[inline(always)]
fn scratch(frame: &mut Frame) -> &mut Composing {
    frame.scratch.view()
}

/// Returns false, with no state changed, if any row is awkward.
#[inline(always)]
fn compose<F: SimdLanes>(lanes: F, chunk: &Chunk<'_>, columns: &mut [Column], frame: &mut Frame) -> bool {
    let sharing = Sharing { one_definition: chunk.is_uniform(), one_lens: chunk.has_one_lens() };
    let (columns, fresh) = (&mut columns[..ComposerState::<F>::FIELDS], chunk.marks[Mark::Activated]);
    for batch in batches(lanes, if sharing.one_lens { 1 } else { chunk.rows }) {
        let size = ScreenPoint::half_size(batch.load(&frame.fov_deg), chunk.adjustments(batch).aspect);
        batch.store(&mut scratch(frame).half_size, size);
    }

    for batch in batches(lanes, chunk.rows) {
        let Subject { point, .. } = batch.load(&frame.watched[AIM].subject);
        let subject = Sight::towards(point - batch.load(&frame.position));
        if batch.any(sharing.guides(batch, frame).is_awkward(
            batch.load(columns),
            subject.direction,
            subject,
            batch.mask(fresh),
        )) {
            return false;
        }
        batch.store(&mut scratch(frame).subject, subject);
        batch.store(&mut scratch(frame).goal, subject.direction);
    }

    let (state, mut leading, mut turns): (&mut ComposerColumns, _, _) = (view_as(columns), 0, 0);
    for batch in batches(lanes, chunk.rows) {
        if batch.any_of(fresh) {
            batch.store_where(batch.mask(fresh), &mut state.head, LevelRotation::north(lanes));
        }
        let (guides, Subject { moved, .. }) = (sharing.guides(batch, frame), batch.load(&frame.watched[AIM].subject));
        let trail: Vec3<F> = guides.smoothing.step(batch.load(&state.trail), moved);
        batch.store(&mut state.trail, trail);
        leading |= batch.rows(guides.looks_ahead());
    }
    for batch in batches_with(lanes, chunk.rows, leading) {
        let (subject, cx) = (batch.load(&scratch(frame).subject), BatchContext::load(batch, chunk, frame, AIM));
        let goal = sharing.guides(batch, frame).goal(subject, batch.load(&state.trail), &cx);
        batch.store(&mut scratch(frame).goal, goal);
    }
    for batch in batches(lanes, chunk.rows) {
        let (guides, goal) = (sharing.guides(batch, frame), batch.load(&scratch(frame).goal));
        let mut straying =
            guides.leave_dead_zone(batch.load::<LevelRotation<F>>(&state.head).sees(goal), batch.load(&state.excess));
        if batch.any_of(fresh) {
            straying = straying.restarted(batch.mask(fresh), sharing.guides(batch, frame));
        }
        batch.store(&mut state.excess, straying.excess);
        batch.store(&mut scratch(frame).wanted, straying.wanted);
        turns |= batch.rows(straying.turns);
    }

    let Composing { goal, wanted, bearing, .. } = scratch(frame);
    for batch in batches_with(lanes, chunk.rows, turns) {
        batch.store(bearing, Bearing::<F>::new(batch.load(goal), batch.load(wanted)));
    }
    for batch in batches_with(lanes, chunk.rows, turns) {
        let turned = batch.load::<LevelRotation<F>>(&state.head).placing(batch.load(goal), batch.load(bearing));
        batch.store_where(batch.mask(turns), &mut state.head, turned);
    }

    for batch in batches(lanes, chunk.rows) {
        let (mut state, subject): (ComposerState<F>, Sight<F>) =
            (batch.load(columns), batch.load(&scratch(frame).subject));
        let beyond = batch.rows(state.head.loses(subject.direction, sharing.guides(batch, frame).limit));
        if beyond != 0 {
            std::hint::cold_path();
            let goal = batch.load(&scratch(frame).goal);
            sharing.guides(batch, frame).keep_within_limit(batch.mask(beyond), subject.direction, goal, &mut state);
            batch.store(columns, state);
        }
        batch.store(&mut frame.rotation, state.head.rotation());
        batch.store(&mut frame.focus, subject.distance);
    }
    true
}
