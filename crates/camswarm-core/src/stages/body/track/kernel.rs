//! The formulas of a track. Its goal is moved by `search`, before each step of these.

use super::Track;
use crate::kernel::body::{BodyKernel, Placement};
use crate::kernel::context::Context;
use crate::kernel::marks::Mark;
use crate::model::event::Outcome;
use crate::model::path::{Path, PathPoint};
use crate::model::snapshot::SnapshotLanes;
use crate::simd::columns::columns;
use crate::simd::lanes::{Lanes, record, select};
use crate::simd::math::{Spring, Vec3, metres, point, round};

/// The nearest point is tracked locally. The whole path is searched again when the target has gone this share of
/// its distance from the path, so the tracked point is never more than about twice that further than the nearest.
const SEARCH_AFTER_SHARE: f32 = 0.05;
const SEARCH_AFTER_METRES: f32 = 0.25;
/// And this long after any smaller move, so that a target at rest always gets the true nearest point.
const SEARCH_AFTER_SECONDS: f32 = 0.5;

record! {
    pub struct Rail<F> {
        /// The first point. A path is stored relative to it.
        origin: Vec3<F>,
        length: F,
        /// 0 on an open path.
        laps_per_metre: F,
        /// 1 if it has a speed, else 0.
        rides: F,
        spring: Spring<F>,
        /// Its speed times this step's length.
        stride: F,
        start: F,
        adopt_within: F,
        stretches_per_metre: F,
    }
}

columns! {
    pub struct TrackState<F> in TrackColumns {
        /// Where it is heading.
        goal: PathPoint<F>,
        /// From the goal, in metres along the path.
        lag: F,
        velocity: F,
        /// From the path to an adopted position, of which `adrift` is left.
        adopted_gap: Vec3<F>,
        adrift: F,
        adrift_rate: F,
        /// Where the target point was when the whole path was last searched.
        searched_for: Vec3<F>,
        /// Seconds since the target point left `searched_for`.
        search_age: F,
    }
}

impl<F: Lanes> Rail<F> {
    /// A difference along the path, the short way round a closed one.
    #[inline(always)]
    fn shortest(self, gap: F) -> F {
        gap - round(gap * self.laps_per_metre) * self.length
    }

    #[inline(always)]
    fn on_path(self, along: F) -> F {
        (along - round((along - self.length * 0.5) * self.laps_per_metre) * self.length)
            .within(along.zero(), self.length)
    }
}

#[inline(always)]
fn point_at<F: Lanes>(along: F, rail: Rail<F>, cx: &impl Context<F>) -> Vec3<F> {
    let piece = cx.path_piece_at(along, rail.stretches_per_metre);
    piece.point(along - piece.start)
}

/// At rest at `along`, for the masked rows.
#[inline(always)]
fn starting<F: Lanes>(mask: F::Mask, along: F, point: Vec3<F>, rail: Rail<F>, cx: &impl Context<F>) -> TrackState<F> {
    let rides = rail.rides.is_set() | cx.own_progress().0;
    let goal = select(rides, PathPoint { along, piece: cx.zero() }, cx.path_nearest(mask & !rides, point));
    TrackState { goal, lag: rail.shortest(along - goal.along), searched_for: point, ..cx.zero() }
}

/// The lanes that need more than a slide.
pub struct Slid<F: Lanes> {
    /// Their nearest place is not on their piece of the path.
    pub stuck: F::Mask,
    /// They are due a search of the whole path.
    pub stale: F::Mask,
}

/// Slides the goal towards the place nearest the target point.
#[inline(always)]
pub fn slide<F: Lanes>(state: &mut TrackState<F>, rail: Rail<F>, cx: &impl Context<F>) -> Slid<F> {
    let point = cx.subject().point - rail.origin;
    let piece = cx.path_piece(state.goal.piece);
    let within = state.goal.along - piece.start;
    let (step, away) = (piece.step_towards(within, point), point - piece.point(within));
    let slides = (within + step).above(0.0)
        & (within + step).less_than(piece.length)
        & (step.abs() * 2.0).less_than(piece.length);

    let travel = point - state.searched_for;
    let allowed = (away.dot(away) * (SEARCH_AFTER_SHARE * SEARCH_AFTER_SHARE))
        .at_least(SEARCH_AFTER_METRES * SEARCH_AFTER_METRES);
    let age = select(travel.dot(travel).above(0.0), state.search_age + cx.dt(), state.search_age);
    let stale = allowed.less_than(travel.dot(travel)) | age.above(SEARCH_AFTER_SECONDS);

    let chasing = !rail.rides.is_set() & !cx.own_progress().0;
    state.goal.along = select(slides & chasing, state.goal.along + step, state.goal.along);
    state.search_age = age;
    Slid { stuck: chasing & !slides, stale: chasing & stale }
}

/// One step. The masked tracks head for a share of their length, and the others ride or chase.
#[inline(always)]
pub fn advance<F: Lanes>(
    state: &mut TrackState<F>,
    rail: Rail<F>,
    (is_led, share): (F::Mask, F),
    goal_moved: F,
    cx: &impl Context<F>,
) {
    let (rides, mut moved) = (rail.rides.is_set(), rail.shortest(goal_moved));
    if cx.any(rides | is_led) {
        let (led, ridden) = (rail.on_path(share * rail.length), rail.on_path(state.goal.along + rail.stride));
        moved = select(is_led, rail.shortest(led - state.goal.along), moved);
        state.goal.along = select(is_led, led, select(rides, ridden, state.goal.along));
        // Once it chases again, the whole path is searched at once.
        state.search_age = select(rides | is_led, cx.splat(2.0 * SEARCH_AFTER_SECONDS), state.search_age);
    }
    let lag = rail.shortest(state.lag - moved) + moved;
    (state.lag, state.velocity) = rail.spring.step(lag, state.velocity, moved);
    (state.adrift, state.adrift_rate) = rail.spring.step(state.adrift, state.adrift_rate, cx.zero());
}

pub struct TrackKernel<'a> {
    pub track: &'a Track,
    /// `None` in a definition that no row uses any longer.
    pub path: Option<&'a Path>,
}

impl BodyKernel for TrackKernel<'_> {
    const ADOPTS: bool = true;
    const FORGETS: bool = true;
    type Params<F: Lanes> = Rail<F>;
    type State<F: Lanes> = TrackState<F>;

    fn params(&self, dt: f64) -> Rail<f32> {
        let Self { track, path } = self;
        let length = path.map_or(0.0, Path::length);
        let stride = f64::from(track.speed.unwrap_or(0.0)) * dt;
        Rail {
            origin: point(track.points[0]),
            length,
            laps_per_metre: if track.closed { 1.0 / length } else { 0.0 },
            rides: f32::from(track.speed.is_some() || !track.keys.is_empty()),
            spring: Spring::new(track.halflife, dt),
            stride: if track.closed { (stride % f64::from(length)) as f32 } else { metres(stride as f32) },
            start: track.start * length,
            adopt_within: track.adopt_within,
            stretches_per_metre: path.map_or(0.0, Path::stretches_per_metre),
        }
    }

    #[inline(always)]
    fn snap<F: Lanes>(state: &mut TrackState<F>, rail: Rail<F>, cx: &impl Context<F>) {
        let (is_led, share) = cx.own_progress();
        let along = rail.on_path(select(
            is_led,
            share * rail.length,
            select(cx.marked(Mark::Resuming), state.goal.along, rail.start),
        ));
        *state = starting(cx.is_snapping(), along, cx.subject().point - rail.origin, rail, cx);
    }

    #[inline(always)]
    fn wake_moving<F: Lanes>(state: &mut TrackState<F>, rail: Rail<F>, cx: &impl Context<F>) {
        let (piece, along) = (cx.path_piece(state.goal.piece), state.goal.along);
        let before = rail.on_path(along + piece.step_towards(along - piece.start, cx.previous_point() - rail.origin));
        // At an open path's end, the nearest point has stood still.
        let is_inside = rail.laps_per_metre.above(0.0) | along.above(0.0) & along.less_than(rail.length);
        let is_chasing = !rail.rides.is_set() & !cx.own_progress().0;
        let moved = select(is_inside & is_chasing & cx.dt().above(0.0), rail.shortest(along - before), cx.zero());
        (state.lag, state.velocity) = rail.spring.steady(moved, cx.dt());
    }

    #[inline(always)]
    fn evaluate<F: Lanes>(state: &mut TrackState<F>, rail: Rail<F>, cx: &impl Context<F>) {
        advance(state, rail, cx.own_progress(), cx.goal_moved(), cx);
    }

    #[inline(always)]
    fn place<F: Lanes>(state: TrackState<F>, rail: Rail<F>, cx: &impl Context<F>) -> Placement<F> {
        let on_rail = rail.origin + point_at(rail.on_path(state.goal.along + state.lag), rail, cx);
        Placement { position: on_rail + state.adopted_gap * state.adrift, pivot: cx.subject().point }
    }

    #[inline(always)]
    fn adopt<F: Lanes>(
        state: &mut TrackState<F>,
        snapshot: SnapshotLanes<F>,
        rail: Rail<F>,
        cx: &impl Context<F>,
    ) -> F::Mask {
        let (adopting, position) = (cx.marked(Mark::Adopting), snapshot.position - rail.origin);
        let along = cx.path_nearest(adopting, position).along;
        let adopted_gap = position - point_at(along, rail, cx);
        let near = !rail.adopt_within.less_than(adopted_gap.length());
        *state = starting(adopting & near, along, cx.previous_point() - rail.origin, rail, cx);
        (state.adopted_gap, state.adrift) = (adopted_gap, cx.splat(1.0));
        near
    }

    #[inline(always)]
    fn settled<F: Lanes>(state: TrackState<F>) -> TrackState<F> {
        TrackState { lag: state.lag.zero(), ..state }
    }

    fn outcome(_: bool) -> Outcome {
        Outcome::Path
    }

    fn keep(state: TrackState<f32>) -> [f32; 2] {
        [state.goal.along + state.lag, 0.0]
    }

    fn resume([along, _]: [f32; 2]) -> TrackState<f32> {
        TrackState { goal: PathPoint { along, piece: 0.0 }, ..TrackState::default() }
    }
}
