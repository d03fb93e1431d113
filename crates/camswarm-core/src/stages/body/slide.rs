//! The camera of side-scrollers and maps, which composes by moving across its line of sight.

use super::BodyVariant;
use crate::base::settings::{Checker, tracker_settings};
use crate::kernel::body::{BodyKernel, Placement};
use crate::kernel::context::Context;
use crate::kernel::passes::body::BodyCode;
use crate::kernel::tuning::PackedParams;
use crate::model::path::Path;
use crate::model::screen::ScreenPoint;
use crate::model::snapshot::SnapshotLanes;
use crate::simd::lanes::{Lanes, record, select};
use crate::simd::math::{Decay, Vec3, metres};
use crate::stages::aim::AimVariant;
use crate::stages::aim::composer::Composer;
use crate::stages::correction::framing::kernel::Eased;
use crate::stages::correction::orthographic::LEAST_HALF_HEIGHT;
use crate::stages::correction::span::{Span, SpanSetup};

tracker_settings! {
    /// Keeps the target point at a place in the picture by moving across the line of sight. Its aim must be `fixed`.
    ///
    /// Places run from -1 to 1, rightwards and upwards.
    pub struct Slide {
        /// From the target point back along the line of sight, in metres, above 0.
        distance: f32 = 10.0,
        /// Where the subject belongs, within `hard_limit`.
        place: [f32; 2] as impl Into<[f32; 2]> = [0.0; 2],
        /// How far the subject may stray from `place`, across and up or down, before the camera moves: 0 to 2.
        dead_zone: [f32; 2] as impl Into<[f32; 2]> = [0.1; 2],
        /// How far from the middle of the picture the subject can ever be, across and up or down: 0 to 1.
        hard_limit: [f32; 2] as impl Into<[f32; 2]> = [0.8; 2],
        /// Composes for where the subject will be in this many seconds, 0 to 10.
        look_ahead: f32 = 0.0,
        /// The half-life that smooths the velocity for `look_ahead`, 0.01 to 10 seconds.
        look_ahead_halflife: f32 = 0.3,
    }
}

impl Slide {
    /// The composer with the same guides.
    pub(crate) fn composer(&self) -> Composer {
        let Self { halflife, place, dead_zone, hard_limit, look_ahead, look_ahead_halflife, .. } = *self;
        Composer { halflife, place, dead_zone, hard_limit, look_ahead, look_ahead_halflife, ..Composer::new() }
    }
}

impl BodyVariant for Slide {
    fn code(&self) -> BodyCode {
        BodyCode::of::<Sliding<'static>>()
    }

    fn packed(&self, _: f64, _: Option<&Path>) -> PackedParams {
        unreachable!("its numbers take its camera's lens and framing, so `Camera::body_params` gives them")
    }

    fn is_upright(&self) -> bool {
        true
    }

    fn check(&self, check: &mut Checker) {
        check.positive("distance", self.distance);
        self.composer().check(check);
    }
}

/// A [`Slide`], with what it needs to know of its camera.
pub struct Sliding<'a> {
    pub slide: &'a Slide,
    /// The half height of an orthographic lens, or else the distance.
    pub span: SpanSetup,
    pub is_orthographic: bool,
}

record! {
    pub struct Rails<F> {
        decay: Decay<F>,
        smoothing: Decay<F>,
        /// The look-ahead for each metre of `trail`.
        lead: F,
        place: ScreenPoint<F>,
        dead_zone: ScreenPoint<F>,
        limit: ScreenPoint<F>,
        span: Span<F>,
        /// With an orthographic lens, its distance. 0 if the span is that.
        distance: F,
    }
}

record! {
    pub struct SlideState<F> {
        /// Where the subject is in the picture.
        place: ScreenPoint<F>,
        /// How much nearer than its distance the subject is, in metres.
        lag: F,
        /// The lag of a damped copy of the subject, in metres, which is in proportion to its smoothed velocity.
        trail: ScreenPoint<F>,
        span: Eased<F>,
    }
}

/// Where the subject's plane is, and the half size of the picture there, in metres.
struct Plane<F> {
    depth: F,
    size: ScreenPoint<F>,
}

impl<F: Lanes> Rails<F> {
    /// The subject's depth as a fraction, so that its inverse takes one division too.
    #[inline(always)]
    fn depth(self, state: SlideState<F>) -> (F, F) {
        let distance = select(self.distance.above(0.0), self.distance, state.span.value());
        // However fast the subject comes, it keeps half of its distance.
        let divisor = (distance + state.lag.abs() * 2.0).at_least(1e-9);
        ((divisor - state.lag) * distance, divisor)
    }

    #[inline(always)]
    fn plane(self, state: SlideState<F>, cx: &impl Context<F>) -> Plane<F> {
        let (dividend, divisor) = self.depth(state);
        let depth = dividend / divisor;
        let up = select(self.distance.above(0.0), state.span.value(), depth * cx.half_height());
        let up = up.at_least(LEAST_HALF_HEIGHT);
        Plane { depth, size: ScreenPoint { right: up * cx.aspect(), up } }
    }

    /// The share of the picture that a metre is, in the subject's plane.
    #[inline(always)]
    fn per_metre(self, state: SlideState<F>, cx: &impl Context<F>) -> ScreenPoint<F> {
        let (dividend, divisor) = self.depth(state);
        let height = select(self.distance.above(0.0), state.span.value() * divisor, dividend * cx.half_height());
        let up = divisor / height.greater(divisor * LEAST_HALF_HEIGHT);
        ScreenPoint { right: up * cx.aspect().inverse(), up }
    }

    #[inline(always)]
    fn follow_span(self, state: &mut SlideState<F>, cx: &impl Context<F>) {
        self.span.follow(
            &mut state.span,
            #[inline(always)]
            || {
                // A sphere reaches the side of a frustum before its outline at the subject's depth does.
                let (slope, aspect) = (cx.half_height(), cx.aspect().at_least(1.0));
                select(self.distance.above(0.0), cx.splat(1.0), (slope * slope * aspect * aspect + 1.0).sqrt() / slope)
            },
            cx,
        );
    }

    #[inline(always)]
    fn within_limit(self, place: ScreenPoint<F>) -> ScreenPoint<F> {
        place.within(ScreenPoint { right: -self.limit.right, up: -self.limit.up }, self.limit)
    }

    /// The nearest place in the dead zone.
    #[inline(always)]
    fn edge(self, place: ScreenPoint<F>) -> ScreenPoint<F> {
        place.within(
            self.within_limit(self.place.minus(self.dead_zone)),
            self.within_limit(self.place.plus(self.dead_zone)),
        )
    }
}

/// A vector's parts across the picture, and along the line of sight.
#[inline(always)]
fn parts<F: Lanes>(vector: Vec3<F>, cx: &impl Context<F>) -> (ScreenPoint<F>, F) {
    let [right, forward, up] = cx.fixed_rotation().axes();
    (ScreenPoint { right: vector.dot(right), up: vector.dot(up) }, vector.dot(forward))
}

#[inline(always)]
fn from_parts<F: Lanes>(across: ScreenPoint<F>, depth: F, cx: &impl Context<F>) -> Vec3<F> {
    let [right, forward, up] = cx.fixed_rotation().axes();
    right * across.right + up * across.up + forward * depth
}

impl BodyKernel for Sliding<'_> {
    const ADOPTS: bool = true;
    const COMPOSES: bool = true;
    const FORGETS: bool = true;

    type Params<F: Lanes> = Rails<F>;
    type State<F: Lanes> = SlideState<F>;

    fn params(&self, dt: f64) -> Rails<f32> {
        let (slide, point) = (self.slide, |[right, up]: [f32; 2]| ScreenPoint { right, up });
        Rails {
            decay: Decay::new(slide.halflife, dt),
            smoothing: Decay::new(slide.look_ahead_halflife, dt),
            lead: -slide.look_ahead * std::f32::consts::LN_2 / slide.look_ahead_halflife,
            place: point(slide.place),
            dead_zone: point(slide.dead_zone),
            limit: point(slide.hard_limit),
            span: self.span.span(dt),
            distance: if self.is_orthographic { metres(slide.distance) } else { 0.0 },
        }
    }

    #[inline(always)]
    fn snap<F: Lanes>(state: &mut SlideState<F>, rails: Rails<F>, cx: &impl Context<F>) {
        state.place = rails.place;
        rails.follow_span(state, cx);
    }

    #[inline(always)]
    fn wake_moving<F: Lanes>(state: &mut SlideState<F>, rails: Rails<F>, cx: &impl Context<F>) {
        let (moved, deeper) = parts(cx.subject().moved, cx);
        (state.trail, state.lag) = (rails.smoothing.steady(moved), rails.decay.steady(deeper));
        let per_metre = rails.per_metre(*state, cx);
        // Along each axis that it moves on, it has long since crossed the dead zone.
        let crossing = moved.scaled(per_metre).times(cx.dt().at_least(1e-9).inverse() * 1e3);
        let goal = rails.edge(rails.place.plus(crossing)).minus(rails.decay.steady(moved).scaled(per_metre));
        state.place = rails.within_limit(goal.minus(state.trail.scaled(per_metre).times(rails.lead)));
    }

    #[inline(always)]
    fn evaluate<F: Lanes>(state: &mut SlideState<F>, rails: Rails<F>, cx: &impl Context<F>) {
        let ((moved, deeper), last_trail) = (parts(cx.subject().moved, cx), state.trail);
        (state.trail, state.lag) = (rails.smoothing.step(last_trail, moved), rails.decay.step(state.lag, deeper));
        rails.follow_span(state, cx);
        let per_metre = rails.per_metre(*state, cx);
        let (per_trail, place) = (per_metre.times(rails.lead), state.place.plus(moved.scaled(per_metre)));
        let (before, goal) =
            (state.place.plus(last_trail.scaled(per_trail)), place.plus(state.trail.scaled(per_trail)));
        let (last, undamped) = (before.minus(rails.edge(before)), goal.minus(rails.edge(goal)));
        let excess = rails.decay.step(last, last.minus(undamped)).short_of(undamped);
        state.place = rails.within_limit(place.minus(undamped.minus(excess)));
    }

    #[inline(always)]
    fn place<F: Lanes>(state: SlideState<F>, rails: Rails<F>, cx: &impl Context<F>) -> Placement<F> {
        let (Plane { depth, size }, pivot) = (rails.plane(state, cx), cx.subject().point);
        Placement { position: pivot - from_parts(state.place.scaled(size), depth, cx), pivot }
    }

    #[inline(always)]
    fn reined_in<F: Lanes>(position: Vec3<F>, state: SlideState<F>, rails: Rails<F>, cx: &impl Context<F>) -> Vec3<F> {
        let (own, (across, depth)) = (rails.plane(state, cx), parts(cx.subject().point - position, cx));
        let allowed_depth = depth.greater(own.depth * 0.25);
        let size =
            select(rails.distance.above(0.0), own.size, own.size.times(allowed_depth / own.depth.at_least(1e-9)));
        // The slack keeps the rounding of a camera that is at its limit untugged from counting as a tug.
        let reach = rails.limit.scaled(size).plus(size.times(cx.splat(1e-4)));
        let allowed = across.within(ScreenPoint { right: -reach.right, up: -reach.up }, reach);
        position + from_parts(across.minus(allowed), depth - allowed_depth, cx)
    }

    #[inline(always)]
    fn publish<F: Lanes>(
        snapshot: SnapshotLanes<F>,
        _: SlideState<F>,
        _: Rails<F>,
        pivot: Vec3<F>,
    ) -> SnapshotLanes<F> {
        snapshot.with_pivot(pivot)
    }

    /// It starts in line with the snapshot, at its own distance, if its subject is within its hard limit from there.
    #[inline(always)]
    fn adopt<F: Lanes>(
        state: &mut SlideState<F>,
        snapshot: SnapshotLanes<F>,
        rails: Rails<F>,
        cx: &impl Context<F>,
    ) -> F::Mask {
        rails.follow_span(state, cx);
        let (across, depth) = parts(cx.previous_point() - snapshot.position, cx);
        let place = across.scaled(rails.per_metre(*state, cx));
        state.place = rails.within_limit(place);
        state.place.minus(place).square().below(1e-6) & depth.above(0.0)
    }
}
