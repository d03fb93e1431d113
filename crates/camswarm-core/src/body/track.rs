//! The dolly on a rail.

use super::{BodyPasses, BodyVariant, Context, Kernel, Placement};
use crate::catalog::{Params, pack};

use crate::frame::{BODY, Frame};
use crate::lanes::{Lanes, Quad, Record, record, select, set_bits};
use crate::limits::MAX_PATH_POINTS;
use crate::math::{Spring, Vec3, round};
use crate::path::{Path, Piece, Route, Spot};
use crate::prefetch::Ahead;
use crate::settings::{Checker, metres, point, stage_settings};
use crate::snapshot::Seed;
use crate::table::{Batch, Chunk, Column, Mark, batches};
use crate::{Curve, Outcome};

/// The nearest point is tracked locally. The whole path is searched again when the target has gone this share of
/// its distance from the path, so the tracked point is never more than about twice that further than the nearest.
const SEARCH_AFTER_SHARE: f32 = 0.05;
const SEARCH_AFTER_METRES: f32 = 0.25;
/// And this long after any smaller move, so that a target at rest always gets the true nearest point.
const SEARCH_AFTER_SECONDS: f32 = 0.5;

stage_settings! {
    /// Rides a path: at a set speed, or damping along it to the point nearest the target point.
    pub struct Track {
        /// The path's points, in metres: two or more that differ.
        points: Vec<[f32; 3]> as impl Into<Vec<[f32; 3]>> = Vec::new(),
        /// Whether the last point joins the first.
        closed: bool = false,
        /// How the points are joined.
        curve: Curve = Curve::Smooth,
        /// Where it starts, as a share of the path's length, 0 to 1.
        start: f32 = 0.0,
        /// Rides at this many metres a second, backwards if negative, in place of following the target.
        speed: Option<f32> as f32 = None,
        /// Refuses a snapshot that is further than this from the path, in metres, 0 or more.
        adopt_within: f32 = 5.0,
        /// Whether it wakes up where it was left.
        resume: bool = false,
    }
}

impl BodyVariant for Track {
    fn passes(&self) -> &'static BodyPasses {
        const { &BodyPasses::of::<Self>() }
    }

    fn params(&self, dt: f64, path: Option<&Path>) -> Params {
        let length = path.map_or(0.0, Path::length);
        let stride = f64::from(self.speed.unwrap_or(0.0)) * dt;
        pack(Rail {
            origin: point(self.points[0]),
            length,
            laps_per_metre: if self.closed { 1.0 / length } else { 0.0 },
            rides: f32::from(self.speed.is_some()),
            spring: Spring::new(self.halflife, dt),
            stride: if self.closed { (stride % f64::from(length)) as f32 } else { metres(stride as f32) },
            start: self.start * length,
            adopt_within: self.adopt_within,
            stretches_per_metre: path.map_or(0.0, Path::stretches_per_metre),
        })
    }

    fn check(&self, check: &mut Checker) {
        check.finite("points", self.points.as_flattened());
        check.require("points", self.points.len() <= MAX_PATH_POINTS, || {
            format!("may hold at most {MAX_PATH_POINTS} points, not {}", self.points.len())
        });
        let finite = self.points.as_flattened().iter().all(|value| value.is_finite());
        let enough = !finite || self.route().is_some_and(|route| route.knots().len() >= 2);
        check.require("points", enough, || "must hold two or more points that differ".into());
        check.range("start", self.start, 0.0..=1.0);
        check.finite("speed", self.speed.as_slice());
        check.not_negative("adopt_within", self.adopt_within);
    }

    fn resumes(&self) -> bool {
        self.resume
    }

    fn route(&self) -> Option<Route<'_>> {
        Some(Route { points: &self.points, closed: self.closed, curve: self.curve })
    }

    fn shift(&mut self, by: Vec3<f32>) {
        self.points.iter_mut().for_each(|place| *place = (point(*place) + by).bounded().into());
    }
}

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

record! {
    pub struct State<F> {
        /// Where it is heading.
        goal: Spot<F>,
        /// From the goal, in metres along the path.
        lag: F,
        velocity: F,
        /// From the path to an adopted position, of which `adrift` is left.
        adopted_gap: Vec3<F>,
        adrift: F,
        adrift_rate: F,
        /// Where the target point was when the whole path was last searched.
        searched_for: Vec3<F>,
        /// Seconds since it left there.
        search_age: F,
    }
}

/// The columns of the last two fields.
const SEARCH_AGE: usize = State::<f32>::FIELDS - 1;
const SEARCHED_FOR: usize = SEARCH_AGE - Vec3::<f32>::FIELDS;

record! {
    /// A point, and the place on the path that is nearest to it.
    struct Query<F> { point: Vec3<F>, spot: Spot<F> }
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
fn path<'a>(chunk: &Chunk<'a>, row: usize) -> &'a Path {
    // Lanes past the table's end may name a definition without a path.
    chunk.inputs.catalog.path(chunk.definition(row.min(chunk.rows - 1)))
}

/// The piece that `pick` takes from each lane's path, by an index that is first held within `last`.
#[inline(always)]
fn pieces<F: Lanes>(
    (batch, chunk): (Batch<F>, &Chunk<'_>),
    (index, last): (F, impl Fn(&Path) -> u32),
    pick: impl Fn(&Path, usize, u32) -> &[Quad; 4],
) -> Piece<F> {
    if chunk.is_uniform() {
        let path = path(chunk, 0);
        let indices = index.between(0.0, last(path) as f32).indices();
        batch.gather(
            #[inline(always)]
            |row| pick(path, row % F::WIDTH, indices[row % F::WIDTH]),
        )
    } else {
        let indices = index.between(0.0, 1e9).indices();
        batch.gather(
            #[inline(always)]
            |row| {
                let path = path(chunk, row);
                pick(path, row % F::WIDTH, indices[row % F::WIDTH].min(last(path)))
            },
        )
    }
}

#[inline(always)]
fn point_at<F: Lanes>(along: F, rail: Rail<F>, cx: &Context<'_, F>) -> Vec3<F> {
    let mut alongs = [0.0; 8];
    along.store(&mut alongs);
    let piece = pieces(
        (cx.batch, cx.chunk),
        (along * rail.stretches_per_metre, Path::last_stretch),
        #[inline(always)]
        |path, lane, stretch| path.piece_at(alongs[lane], stretch),
    );
    piece.point(along - piece.start)
}

#[inline(always)]
fn nearest<F: Lanes>(mask: F::Mask, point: Vec3<F>, cx: &Context<'_, F>) -> Spot<F> {
    let search = |row, query: Query<f32>| Query {
        spot: path(cx.chunk, row).nearer(cx.batch.lanes, query.point, f32::MAX).unwrap_or_default(),
        ..query
    };
    cx.batch.patch(mask, Query { point, spot: cx.zero() }, search).spot
}

/// At rest at `along`, for the masked rows.
#[inline(always)]
fn starting<F: Lanes>(mask: F::Mask, along: F, point: Vec3<F>, rail: Rail<F>, cx: &Context<'_, F>) -> State<F> {
    let rides = rail.rides.is_set();
    let goal = select(rides, Spot { along, piece: cx.zero() }, nearest(mask & !rides, point, cx));
    State { goal, lag: rail.shortest(along - goal.along), searched_for: point, ..cx.zero() }
}

/// Slides the goal towards the place nearest the target point. Returns where that fails, and where a search is due.
#[inline(always)]
fn slide<F: Lanes>(state: &mut State<F>, rail: Rail<F>, cx: &Context<'_, F>) -> (F::Mask, F::Mask) {
    let point = cx.subject.point - rail.origin;
    let piece = pieces(
        (cx.batch, cx.chunk),
        (state.goal.piece, Path::last_piece),
        #[inline(always)]
        |path, _, index| path.piece(index as usize),
    );
    let within = state.goal.along - piece.start;
    let (step, away) = (piece.step_towards(within, point), point - piece.point(within));
    let slides = (within + step).above(0.0)
        & (within + step).less_than(piece.length)
        & (step.abs() * 2.0).less_than(piece.length);

    let travel = point - state.searched_for;
    let allowed = (away.dot(away) * (SEARCH_AFTER_SHARE * SEARCH_AFTER_SHARE))
        .at_least(SEARCH_AFTER_METRES * SEARCH_AFTER_METRES);
    let age = select(travel.dot(travel).above(0.0), state.search_age + cx.chunk.inputs.dt, state.search_age);
    let stale = allowed.less_than(travel.dot(travel)) | age.above(SEARCH_AFTER_SECONDS);

    let chasing = !rail.rides.is_set();
    state.goal.along = select(slides & chasing, state.goal.along + step, state.goal.along);
    state.search_age = age;
    (chasing & !slides, chasing & stale)
}

impl Kernel for Track {
    const TYPE_NAME: &'static str = "track";
    const ADOPTS: bool = true;
    const PURSUES: bool = true;
    const SPARE_BYTES: usize = 64;
    type Params<F: Lanes> = Rail<F>;
    type State<F: Lanes> = State<F>;

    #[inline(always)]
    fn snap<F: Lanes>(left: State<F>, resuming: F::Mask, rail: Rail<F>, cx: &Context<'_, F>) -> State<F> {
        let along = rail.on_path(select(resuming, left.goal.along, rail.start));
        starting(cx.batch.mask(cx.chunk.marks.snapping()), along, cx.subject.point - rail.origin, rail, cx)
    }

    #[inline(always)]
    fn pursue<F: Lanes>(lanes: F, chunk: &Chunk<'_>, columns: &mut [Column], frame: &mut Frame, spare: Ahead) {
        let (mut stuck, mut stale, uniform) = (0, 0, chunk.is_uniform());
        for batch in batches(lanes, chunk.rows) {
            let (mut state, rail): (State<F>, _) =
                (batch.load(columns), batch.or_first(uniform).load(&frame.body_params));
            let (before, masks) = (state.goal.along, slide(&mut state, rail, &Context::load(batch, chunk, frame)));
            (stuck, stale) = (stuck | batch.rows(masks.0), stale | batch.rows(masks.1));
            batch.fetch(spare, Self::SPARE_BYTES);
            batch.store(columns, state.goal.along);
            batch.store(&mut columns[SEARCH_AGE..], state.search_age);
            batch.store(&mut frame.pursued, state.goal.along - before);
        }
        for row in set_bits(stuck | stale) {
            let (one, path) = (Batch::single(row), path(chunk, row));
            let (rail, slid): (Rail<f32>, Spot<f32>) =
                (one.or_first(uniform).load(&frame.body_params), one.load(columns));
            let point = one.load::<Vec3<f32>>(&frame.subjects[BODY]) - rail.origin;
            let mut goal = if stuck >> row & 1 == 1 { path.descend(point, slid) } else { slid };
            if stale >> row & 1 == 1 {
                goal = path.nearer(lanes, point, path.distance(point, goal)).unwrap_or(goal);
                one.store(&mut columns[SEARCHED_FOR..], point);
                one.store(&mut columns[SEARCH_AGE..], 0.0);
            }
            one.store(columns, goal);
            frame.pursued[0].0[row] += goal.along - slid.along;
        }
    }

    #[inline(always)]
    fn evaluate<F: Lanes>(state: State<F>, rail: Rail<F>, cx: &Context<'_, F>) -> State<F> {
        let (rides, moved, mut next) = (rail.rides.is_set(), rail.shortest(cx.pursued), state);
        let lag = rail.shortest(state.lag - moved) + moved;
        if cx.batch.any(rides) {
            next.goal.along = select(rides, rail.on_path(state.goal.along + rail.stride), state.goal.along);
            // If an edit takes its speed away, the whole path is searched at once.
            next.search_age = select(rides, moved.splat(2.0 * SEARCH_AFTER_SECONDS), state.search_age);
        }
        (next.lag, next.velocity) = rail.spring.step(lag, state.velocity, moved);
        (next.adrift, next.adrift_rate) = rail.spring.step(state.adrift, state.adrift_rate, cx.zero());
        next
    }

    #[inline(always)]
    fn place<F: Lanes>(state: State<F>, rail: Rail<F>, cx: &Context<'_, F>) -> Placement<F> {
        let on_rail = rail.origin + point_at(rail.on_path(state.goal.along + state.lag), rail, cx);
        Placement { position: on_rail + state.adopted_gap * state.adrift, pivot: cx.subject.point }
    }

    #[inline(always)]
    fn consume<F: Lanes>(seed: Seed<F>, rail: Rail<F>, cx: &Context<'_, F>) -> (State<F>, F::Mask) {
        let (adopting, position) = (cx.batch.mask(cx.chunk.marks[Mark::Adopting]), seed.position - rail.origin);
        let along = nearest(adopting, position, cx).along;
        let adopted_gap = position - point_at(along, rail, cx);
        let near = !rail.adopt_within.less_than(adopted_gap.length());
        let state = starting(adopting & near, along, cx.previous_point() - rail.origin, rail, cx);
        (State { adopted_gap, adrift: along.splat(1.0), ..state }, near)
    }

    fn settled(state: State<f32>) -> State<f32> {
        State { lag: 0.0, ..state }
    }

    fn outcome(_: bool, accepted: bool) -> Outcome {
        if accepted { Outcome::Path } else { Outcome::TooFar }
    }

    fn keep(state: State<f32>) -> [f32; 2] {
        [state.goal.along + state.lag, 0.0]
    }

    fn resume([along, _]: [f32; 2]) -> State<f32> {
        State { goal: Spot { along, piece: 0.0 }, ..State::default() }
    }
}
