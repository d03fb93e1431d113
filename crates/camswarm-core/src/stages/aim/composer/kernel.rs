//! The composer's formula, in parts that `pass` can also run as a loop each.

use std::f32::consts::LN_2;

use super::Composer;
use super::sighting::{Bearing, LevelRotation};
use crate::kernel::aim::{AimKernel, Facing, sight_within_picture};
use crate::kernel::context::Context;
use crate::kernel::marks::Mark;
use crate::model::pose::PoseLanes;
use crate::model::screen::{BESIDE, NO_SIGHT, Region, ScreenPoint, Sight};
use crate::simd::columns::columns;
use crate::simd::lanes::{Lanes, Record, record, select};
use crate::simd::math::{Decay, TINY, Vec3};
use crate::stages::aim::showing::{CLOSE, MAX_TURN_RATE, NEAR_VERTICAL, showing, spot_of, swung};
use crate::stages::aim::turning::{Faced, Turner};

/// In seconds: so short that nothing is left after a frame.
const RIGID_HALFLIFE: f32 = 2e-4;
/// The tangent of about 1°. A subject that moves further in the picture as it is warped was moved by the warp.
const LEAP: f32 = 0.02;

record! {
    pub struct Guides<F> {
        decay: Decay<F>,
        smoothing: Decay<F>,
        /// The share of its excess that a rigid composer keeps. It has one only where the hard limit holds it back,
        /// and would otherwise creep along that limit by as much in the shortest step as in a long one.
        linger: F,
        /// The look-ahead for each metre of `trail`.
        lead: F,
        place: ScreenPoint<F>,
        /// The dead zone's corners.
        low: ScreenPoint<F>,
        high: ScreenPoint<F>,
        limit: ScreenPoint<F>,
    }
}

columns! {
    pub struct ComposerState<F> in ComposerColumns {
        head: LevelRotation<F>,
        /// How far outside the dead zone the last tick left the subject.
        excess: ScreenPoint<F>,
        /// The lag of a damped copy of the subject, in metres, which is in proportion to its smoothed velocity.
        trail: Vec3<F>,
    }
}

#[doc(hidden)]
impl AimKernel for Composer {
    type Params<F: Lanes> = Guides<F>;
    type State<F: Lanes> = ComposerState<F>;

    fn params(&self, dt: f64) -> Guides<f32> {
        let (spot, [low, high]) = (|[right, up]: [f32; 2]| ScreenPoint { right, up }, self.dead_corners());
        let decay = Decay::new(self.halflife, dt);
        Guides {
            decay,
            smoothing: Decay::new(self.look_ahead_halflife, dt),
            linger: if decay == Decay::default() { Decay::new(RIGID_HALFLIFE, dt).keep } else { 0.0 },
            lead: -self.look_ahead * LN_2 / self.look_ahead_halflife,
            place: spot(self.place),
            low: spot(low),
            high: spot(high),
            limit: spot(self.hard_limit),
        }
    }

    #[inline(always)]
    fn wake_moving<F: Lanes>(state: &mut ComposerState<F>, guides: Guides<F>, cx: &impl Context<F>) {
        state.trail = guides.smoothing.steady(cx.subject().moved);
    }

    #[inline(always)]
    fn evaluate<F: Lanes>(
        state: &mut ComposerState<F>,
        guides: Guides<F>,
        pose: PoseLanes<F>,
        cx: &impl Context<F>,
    ) -> Facing<F> {
        let mut guides = guides.scaled(ScreenPoint::half_size(pose.fov_deg, cx.aspect()));
        let (point, (tugged, tug)) = (cx.subject().point, cx.tug());
        let point = select(tugged, point - tug, point);
        let (seen, mut turner) = (Sight::towards(point - pose.position), Turner::new(pose.rotation, cx));
        let (turned, unturned) = cx.unturned();
        let unturned = select(turned, (point - unturned).direction_or(NO_SIGHT, seen.direction), seen.direction);
        let (last, mut drawn) = (*state, seen);
        if cx.any(tugged) {
            drawn = select(tugged, Sight::towards(sight_within_picture(cx.zero(), pose, cx)), seen);
        }

        state.trail = guides.smoothing.step(state.trail, cx.subject().moved);
        let goal = guides.goal(drawn, state.trail, cx);
        if cx.any(cx.wakes_beside()) {
            let before = Sight::towards(point - cx.subject().moved - pose.position).direction;
            guides.place =
                select(cx.wakes_beside(), guides.steady_place(before, seen.direction, cx.dt()), guides.place);
        }
        if cx.any(cx.marked(Mark::Warped)) {
            // A warp that has moved the subject in the picture is a fresh start, and nothing is dragged back.
            let leapt = guides.excess(state.head.sees(goal).0).minus(state.excess).square().above(LEAP * LEAP);
            turner.fresh =
                turner.fresh | cx.marked(Mark::Warped) & (leapt | state.head.loses(seen.direction, guides.limit));
        }
        let awkward = guides.is_awkward(last, unturned, seen, turner.fresh) | turner.turning | tugged;
        let step = Composing { guides, seen, goal, turned, unturned, turner };
        let mut faced = step.level(state, cx);
        if cx.any(awkward) {
            let (careful, excess) = step.in_any_direction(last.excess, cx);
            state.head = select(awkward, LevelRotation::of(careful.rotation), state.head);
            state.excess = select(awkward, excess, state.excess);
            faced = Faced { focus: drawn.distance.at_least(NO_SIGHT), ..careful }.or(awkward, faced);
        }
        if cx.any(cx.wakes_beside()) {
            state.excess = select(cx.wakes_beside(), guides.excess(guides.place), state.excess);
        }
        faced.facing()
    }
}

/// What one step has found out.
#[derive(Clone, Copy)]
struct Composing<F: Lanes> {
    guides: Guides<F>,
    seen: Sight<F>,
    goal: Vec3<F>,
    /// The cameras that their viewer has turned, which keeps the subject where it was in the picture.
    turned: F::Mask,
    /// The direction to the subject without that turn.
    unturned: Vec3<F>,
    turner: Turner<F>,
}

impl<F: Lanes> Composing<F> {
    /// For the cameras that are not [awkward](Guides::is_awkward).
    #[inline(always)]
    fn level(self, state: &mut ComposerState<F>, cx: &impl Context<F>) -> Faced<F> {
        let (Self { guides, goal, .. }, subject, fresh) = (self, self.seen.direction, self.turner.fresh);
        let mut head = select(fresh, LevelRotation::north(cx.dt()), state.head);
        if cx.any(self.turned) {
            head = select(self.turned, head.placing(subject, Bearing::new(subject, head.sees(self.unturned).0)), head);
        }
        let Straying { wanted, excess, turns } =
            guides.leave_dead_zone(head.sees(goal), state.excess).restarted(fresh, guides);
        (state.head, state.excess) = (select(turns, head.placing(goal, Bearing::new(goal, wanted)), head), excess);
        guides.keep_within_limit(state.head.loses(subject, guides.limit), subject, goal, state);
        Faced::at_once(state.head.rotation(), self.seen.distance)
    }

    /// Composes from the rotation that was shown, which near the vertical is not level. Returns the new excess too.
    #[inline(always)]
    fn in_any_direction(self, last_excess: ScreenPoint<F>, cx: &impl Context<F>) -> (Faced<F>, ScreenPoint<F>) {
        let (Self { guides, turner, .. }, blind) = (self, self.seen.is_blind());
        let ahead = turner.last.forward();
        let (subject, goal) = (select(blind, ahead, self.seen.direction), select(blind, ahead, self.goal));
        let mut head = turner.last;
        if cx.any(self.turned) {
            head = select(self.turned & !blind, showing(head, subject, spot_of(head, self.unturned)), head);
        }
        let seen = spot_of(head, goal);
        let Straying { wanted, excess, turns } = guides
            .leave_dead_zone((ScreenPoint::of(seen), seen.y.below(BESIDE)), last_excess)
            .restarted(turner.fresh, guides);
        let (mut spot, is_astern) = (select(turns, wanted.spot(), seen), seen.y.below(BESIDE) & !turner.fresh);
        if cx.any(is_astern) {
            // A tug and a look-ahead together can put the goal behind a camera that still has its subject.
            let is_led_astern = is_astern & spot_of(head, subject).y.above(BESIDE);
            spot = swung(
                seen,
                spot,
                is_led_astern,
                #[inline(always)]
                |_| cx.dt() * MAX_TURN_RATE,
            )
            .0;
        }
        let mut faced = turner.show(Sight { direction: goal, ..self.seen }, spot, cx);
        let (allowed, beyond) = Region::around_middle(guides.limit).hold(spot_of(faced.rotation, subject));
        if cx.any(beyond) {
            let turner = Turner { turning: turner.turning | faced.turning, ..turner };
            let held = turner.show(self.seen, allowed, cx);
            faced = Faced { turning: held.turning | faced.turning, ..held }.or(beyond, faced);
        }
        (faced, select(beyond, guides.excess(ScreenPoint::of(spot_of(faced.rotation, goal))), excess))
    }
}

/// Where the goal is to be seen after this step.
pub struct Straying<F: Lanes> {
    pub wanted: ScreenPoint<F>,
    /// How far that is outside the dead zone.
    pub excess: ScreenPoint<F>,
    /// The cameras that have to turn for it.
    pub turns: F::Mask,
}

impl<F: Lanes> Straying<F> {
    /// A camera that has just woken puts the goal right in its place.
    #[inline(always)]
    pub fn restarted(self, fresh: F::Mask, guides: Guides<F>) -> Self {
        let excess = select(fresh, ScreenPoint::zeroed(guides.lead), self.excess);
        Self { wanted: select(fresh, guides.place, self.wanted), excess, turns: self.turns | fresh }
    }
}

impl<F: Lanes> Guides<F> {
    /// With its places scaled to a picture of this [half size](ScreenPoint::half_size).
    #[inline(always)]
    pub fn scaled(self, size: ScreenPoint<F>) -> Self {
        let Self { place, low, high, limit, .. } = self;
        Self {
            place: place.scaled(size),
            low: low.scaled(size),
            high: high.scaled(size),
            limit: limit.scaled(size),
            ..self
        }
    }

    #[inline(always)]
    pub fn looks_ahead(self) -> F::Mask {
        self.lead.below(0.0)
    }

    /// The unit direction to where the subject will be.
    #[inline(always)]
    pub fn goal(self, Sight { direction, distance }: Sight<F>, trail: Vec3<F>, cx: &impl Context<F>) -> Vec3<F> {
        let lead = trail * self.lead;
        // A lead that reached the camera would whip it round.
        let (mut share, too_long) = (cx.splat(1.0), (distance * distance * 0.25).less_than(lead.dot(lead)));
        if cx.any(too_long) {
            share = select(too_long, distance * 0.5 / lead.length().at_least(TINY), share);
        }
        select(self.looks_ahead(), (direction * distance + lead * share).direction_or(NO_SIGHT, direction), direction)
    }

    /// Where the goal would be if the direction to the subject had long turned as it did from `before` to `now`.
    #[inline(always)]
    fn steady_place(self, before: Vec3<F>, now: Vec3<F>, dt: F) -> ScreenPoint<F> {
        /// For how many seconds it is taken to have been crossing the dead zone.
        const CROSSING: f32 = 10.0;
        let head = LevelRotation::north(dt).placing(now, Bearing::new(now, self.place));
        let back = head.sees(before).0.minus(head.sees(now).0).within(self.limit.times(dt.splat(-1.0)), self.limit);
        let edge = self.place.minus(back.times(dt.at_least(1e-9).inverse() * CROSSING)).within(self.low, self.high);
        edge.plus(self.decay.steady(back)).within(self.limit.times(dt.splat(-1.0)), self.limit)
    }

    /// Damps how far the goal is `seen` outside the dead zone, which was `last` a step ago.
    #[inline(always)]
    pub fn leave_dead_zone(self, (seen, behind): (ScreenPoint<F>, F::Mask), last: ScreenPoint<F>) -> Straying<F> {
        let edge = seen.within(self.low, self.high);
        let undamped = seen.minus(edge);
        let excess = self.decay.step(last, last.minus(undamped)).plus(last.times(self.linger)).short_of(undamped);
        Straying { wanted: edge.plus(excess), excess, turns: behind | undamped.minus(excess).is_nonzero() }
    }

    /// Turns the cameras whose subject is `beyond` the hard limit. That is for the subject itself, wherever the
    /// look-ahead points.
    #[inline(always)]
    pub fn keep_within_limit(self, beyond: F::Mask, subject: Vec3<F>, goal: Vec3<F>, state: &mut ComposerState<F>) {
        let allowed = state.head.sees(subject).0.within(ScreenPoint::zeroed(self.lead).minus(self.limit), self.limit);
        state.head = select(beyond, state.head.placing(subject, Bearing::new(subject, allowed)), state.head);
        state.excess = select(beyond, self.excess(state.head.sees(goal).0), state.excess);
    }

    #[inline(always)]
    fn excess(self, seen: ScreenPoint<F>) -> ScreenPoint<F> {
        seen.minus(seen.within(self.low, self.high))
    }

    /// Where the subject is close, or where it, its goal or the middle of the picture may come near the vertical in
    /// this step. `unturned` is its direction without the viewer's turn.
    #[inline(always)]
    pub fn is_awkward(self, state: ComposerState<F>, unturned: Vec3<F>, subject: Sight<F>, fresh: F::Mask) -> F::Mask {
        let strayed =
            select(fresh, self.lead.zero(), state.head.at_depth(unturned).0.square().lesser(self.limit.square()));
        let (placed, lead) = (self.place.square(), state.trail * self.lead);
        let off_middle = strayed.greater(placed / (placed + 1.0)).sqrt();
        let ahead = (lead.dot(lead) / (subject.distance * subject.distance).at_least(TINY)).at_most(0.25).sqrt();
        let (Vec3 { x, y, .. }, cone) = (subject.direction, off_middle + ahead + NEAR_VERTICAL);
        (x * x + y * y).less_than(cone * cone) | subject.distance.below(CLOSE)
    }
}
