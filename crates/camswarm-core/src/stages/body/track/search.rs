//! Keeping a track's goal on the place nearest its target point: a slide in lanes, and a search for the few that need it.

use super::kernel::{Rail, TrackColumns, TrackState, slide};
use crate::kernel::chunk::Chunk;
use crate::kernel::frame::Frame;
use crate::kernel::passes::batch_context::BatchContext;
use crate::kernel::passes::body::{GoalSearch, spare_bytes};
use crate::kernel::tuning::BODY;
use crate::model::path::PathPoint;
use crate::model::subject::Subject;
use crate::simd::columns::Batches;
use crate::simd::columns::{Batch, Column, batches, view_as};
use crate::simd::lanes::{Record, SimdLanes, set_bits};
use crate::simd::prefetch::Ahead;

pub struct PathSearch;

impl GoalSearch for PathSearch {
    #[inline(always)]
    fn run<F: SimdLanes>(lanes: F, chunk: &Chunk<'_>, columns: &mut [Column], frame: &mut Frame, next_page: Ahead) {
        let (mut stuck, mut stale, uniform) = (0, 0, chunk.is_uniform());
        for batch in batches(lanes, chunk.rows).prefetching(next_page, spare_bytes(TrackState::<F>::FIELDS)) {
            let (mut state, rail): (TrackState<F>, _) =
                (batch.load(columns), batch.or_first(uniform).load(frame.numbers.body()));
            let before = state.goal.along;
            let slid = slide(&mut state, rail, &BatchContext::load(batch, chunk, frame, BODY));
            (stuck, stale) = (stuck | batch.rows(slid.stuck), stale | batch.rows(slid.stale));
            let TrackColumns { goal, search_age, .. } = view_as(columns);
            batch.store(goal, state.goal);
            batch.store(search_age, state.search_age);
            batch.store(&mut frame.goal_moved, state.goal.along - before);
        }
        let columns: &mut TrackColumns = view_as(columns);
        for row in set_bits(stuck | stale) {
            let (one, path) = (Batch::single(row), chunk.path(row));
            let (rail, slid): (Rail<f32>, PathPoint<f32>) =
                (one.or_first(uniform).load(frame.numbers.body()), one.load(&columns.goal));
            let point = one.load::<Subject<f32>>(&frame.watched[BODY].subject).point - rail.origin;
            let mut goal = if stuck >> row & 1 == 1 { path.descend(point, slid) } else { slid };
            if stale >> row & 1 == 1 {
                goal = path.nearer(lanes.narrow(), point, path.distance(point, goal)).unwrap_or(goal);
                one.store(&mut columns.searched_for, point);
                one.store(&mut columns.search_age, 0.0);
            }
            one.store(&mut columns.goal, goal);
            frame.goal_moved[0].0[row] += goal.along - slid.along;
        }
    }
}
