//! The composer's parts as a short loop each. The processor overlaps the rounds of a short loop, which hides the
//! latency of its roots and divisions.

use super::Composer;
use super::kernel::{ComposerColumns, ComposerState, Guides, Sight, half_size};
use super::sighting::{Bearing, LevelRotation, ScreenPoint};
use crate::kernel::chunk::Chunk;
use crate::kernel::frame::Frame;
use crate::kernel::marks::Mark;
use crate::kernel::passes::aim::{AimPass, Aimed, evaluate_aim};
use crate::kernel::passes::batch_context::BatchContext;
use crate::kernel::pose_slots::LastRotations;
use crate::kernel::tuning::AIM;
use crate::model::subject::Subject;
use crate::simd::columns::{Batch, Column, batches, batches_with, columns, view_as};
use crate::simd::lanes::{Record, SimdLanes, select, with_lanes};
use crate::simd::math::Vec3;

pub struct ComposerPass;

impl AimPass for ComposerPass {
    fn evaluate(&self, chunk: &Chunk<'_>, state: &mut [Column], frame: &mut Frame, last: LastRotations<'_>) -> Aimed {
        if !chunk.inputs.shortcuts {
            return evaluate_aim::<Composer, _>(0.0_f32, chunk, state, frame, last);
        }
        with_lanes!(chunk.inputs.level, |lanes| compose(lanes, chunk, state, frame));
        Aimed::default()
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

#[inline(always)]
fn compose<F: SimdLanes>(lanes: F, chunk: &Chunk<'_>, columns: &mut [Column], frame: &mut Frame) {
    let sharing = Sharing { one_definition: chunk.is_uniform(), one_lens: chunk.has_one_lens() };
    let (state, fresh): (&mut ComposerColumns, _) = (view_as(columns), chunk.marks[Mark::Activated]);
    for batch in batches(lanes, if sharing.one_lens { 1 } else { chunk.rows }) {
        let size = half_size(batch.load(&frame.fov_deg), chunk.adjustments(batch).aspect);
        batch.store(&mut scratch(frame).half_size, size);
    }

    let (mut blind, mut leading, mut turns) = (0, 0, 0);
    for batch in batches(lanes, chunk.rows) {
        if batch.any_of(fresh) {
            batch.store_where(batch.mask(fresh), &mut state.head, LevelRotation::north(lanes));
        }
        let (guides, Subject { point, moved }) =
            (sharing.guides(batch, frame), batch.load(&frame.watched[AIM].subject));
        let mut subject = Sight::towards(point - batch.load(&frame.position));
        if batch.any(subject.is_blind()) {
            let ahead = batch.load::<LevelRotation<F>>(&state.head).forward();
            subject.direction = select(subject.is_blind(), ahead, subject.direction);
        }
        let trail: Vec3<F> = guides.smoothing.step(batch.load(&state.trail), moved);
        batch.store(&mut state.trail, trail);
        batch.store(&mut scratch(frame).subject, subject);
        batch.store(&mut scratch(frame).goal, subject.direction);
        (blind, leading) = (blind | batch.rows(subject.is_blind()), leading | batch.rows(guides.looks_ahead()));
    }
    for batch in batches_with(lanes, chunk.rows, leading) {
        let (subject, cx) = (batch.load(&scratch(frame).subject), BatchContext::load(batch, chunk, frame, AIM));
        let goal = sharing.guides(batch, frame).goal(subject, batch.load(&state.trail), &cx);
        batch.store(&mut scratch(frame).goal, goal);
    }
    for batch in batches(lanes, chunk.rows) {
        let (guides, goal) = (sharing.guides(batch, frame), batch.load(&scratch(frame).goal));
        let mut straying = guides.leave_dead_zone(batch.load(&state.head), goal, batch.load(&state.excess));
        if batch.any_of(fresh) {
            straying = straying.restarted(batch.mask(fresh), sharing.guides(batch, frame));
        }
        batch.store(&mut state.excess, straying.excess);
        batch.store(&mut scratch(frame).wanted, straying.wanted);
        turns |= batch.rows(straying.turns) & !blind;
    }

    let Composing { goal, wanted, bearing, .. } = scratch(frame);
    for batch in batches_with(lanes, chunk.rows, turns) {
        batch.store(bearing, Bearing::<F>::new(batch.load(goal), batch.load(wanted)));
    }
    for batch in batches_with(lanes, chunk.rows, turns) {
        let turned = batch.load::<LevelRotation<F>>(&state.head).placing(batch.load(goal), batch.load(bearing));
        batch.store_where(batch.mask(turns), &mut state.head, turned);
    }

    let columns = &mut columns[..ComposerState::<F>::FIELDS];
    for batch in batches(lanes, chunk.rows) {
        let (mut state, subject): (ComposerState<F>, Sight<F>) =
            (batch.load(columns), batch.load(&scratch(frame).subject));
        let beyond = batch.rows(state.head.loses(subject.direction, sharing.guides(batch, frame).limit)) & !blind;
        if beyond != 0 {
            std::hint::cold_path();
            let goal = batch.load(&scratch(frame).goal);
            sharing.guides(batch, frame).keep_within_limit(batch.mask(beyond), subject.direction, goal, &mut state);
            batch.store(columns, state);
        }
        frame.set_sight(batch, state.head.forward() * subject.distance);
    }
}
