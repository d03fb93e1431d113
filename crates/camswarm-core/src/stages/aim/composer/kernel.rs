//! The composer's formula, in parts that `pass` can also run as a loop each.

use std::f32::consts::LN_2;

use super::Composer;
use super::sighting::{Bearing, LevelRotation, ScreenPoint};
use crate::kernel::aim::{AimKernel, Facing};
use crate::kernel::context::Context;
use crate::model::pose::PoseLanes;
use crate::simd::columns::columns;
use crate::simd::lanes::{Lanes, Record, record, select};
use crate::simd::math::{Decay, TINY, Vec3, half_height};
use crate::stages::aim::turning::NO_SIGHT;

record! {
    pub struct Guides<F> {
        decay: Decay<F>,
        smoothing: Decay<F>,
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
        Guides {
            decay: Decay::new(self.halflife, dt),
            smoothing: Decay::new(self.look_ahead_halflife, dt),
            lead: -self.look_ahead * LN_2 / self.look_ahead_halflife,
            place: spot(self.place),
            low: spot(low),
            high: spot(high),
            limit: spot(self.hard_limit),
        }
    }

    #[inline(always)]
    fn evaluate<F: Lanes>(
        state: &mut ComposerState<F>,
        guides: Guides<F>,
        pose: PoseLanes<F>,
        cx: &impl Context<F>,
    ) -> Facing<F> {
        let (guides, fresh) = (guides.scaled(half_size(pose.fov_deg, cx.aspect())), cx.is_fresh());
        let head = select(fresh, LevelRotation::north(cx.dt()), state.head);
        let seen = Sight::towards(cx.subject().point - pose.position);
        let (blind, subject) = (seen.is_blind(), select(seen.is_blind(), head.forward(), seen.direction));
        state.trail = guides.smoothing.step(state.trail, cx.subject().moved);
        let goal = guides.goal(Sight { direction: subject, ..seen }, state.trail, cx);

        let Straying { wanted, excess, turns } =
            guides.leave_dead_zone(head, goal, state.excess).restarted(fresh, guides);
        let head = select(turns & !blind, head.placing(goal, Bearing::new(goal, wanted)), head);
        let beyond = head.loses(subject, guides.limit) & !blind;
        (state.head, state.excess) = (head, excess);
        guides.keep_within_limit(beyond, subject, goal, state);
        Facing::along(state.head.forward() * seen.distance)
    }
}

/// Half the picture's width and height at a depth of one metre.
#[inline(always)]
pub fn half_size<F: Lanes>(fov_deg: F, aspect: F) -> ScreenPoint<F> {
    let up = half_height(fov_deg);
    ScreenPoint { right: up * aspect, up }
}

record! {
    /// The line from the camera to its subject.
    pub struct Sight<F> { direction: Vec3<F>, distance: F }
}

impl<F: Lanes> Sight<F> {
    #[inline(always)]
    pub fn towards(line: Vec3<F>) -> Self {
        let distance = line.length();
        Self { direction: line * distance.at_least(TINY).inverse(), distance }
    }

    /// Where the subject is at the camera, and so in no direction.
    #[inline(always)]
    pub fn is_blind(self) -> F::Mask {
        self.distance.below(NO_SIGHT)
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
    /// With its places scaled to a picture of this [`half_size`].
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

    /// Damps how far the goal is outside the dead zone, which was `last` a step ago.
    #[inline(always)]
    pub fn leave_dead_zone(self, head: LevelRotation<F>, goal: Vec3<F>, last: ScreenPoint<F>) -> Straying<F> {
        let (seen, behind) = head.sees(goal);
        let edge = seen.within(self.low, self.high);
        let undamped = seen.minus(edge);
        let excess = self.decay.step(last, last.minus(undamped)).short_of(undamped);
        Straying { wanted: edge.plus(excess), excess, turns: behind | undamped.minus(excess).is_nonzero() }
    }

    /// Turns the cameras whose subject is `beyond` the hard limit. That is for the subject itself, wherever the
    /// look-ahead points.
    #[inline(always)]
    pub fn keep_within_limit(self, beyond: F::Mask, subject: Vec3<F>, goal: Vec3<F>, state: &mut ComposerState<F>) {
        let allowed = state.head.sees(subject).0.within(ScreenPoint::zeroed(self.lead).minus(self.limit), self.limit);
        state.head = select(beyond, state.head.placing(subject, Bearing::new(subject, allowed)), state.head);
        let seen = state.head.sees(goal).0;
        state.excess = select(beyond, seen.minus(seen.within(self.low, self.high)), state.excess);
    }
}
