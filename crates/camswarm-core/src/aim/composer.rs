//! Keeping the subject at a chosen place in the picture, as an operator would.

use std::f32::consts::{LN_2, PI};

use super::turning::NO_SIGHT;
use super::{AimPasses, AimVariant, Context, Facing, Kernel};
use crate::catalog::{Params, pack};
use crate::lanes::{Lanes, Record, record, select};
use crate::math::{Decay, TINY, Vec3, half_sin_cos};
use crate::settings::{Checker, stage_settings};

stage_settings! {
    /// Keeps the target point at a place in the picture, horizon level. Places run from -1 to 1, rightwards and upwards.
    pub struct Composer {
        /// Where the subject belongs, within `hard_limit`. ±0.333 is on a third.
        place: [f32; 2] as impl Into<[f32; 2]> = [0.0; 2],
        /// How far the subject may stray from `place`, across and up or down, before the camera turns: 0 to 2.
        dead_zone: [f32; 2] as impl Into<[f32; 2]> = [0.1; 2],
        /// How far from the middle of the picture the subject can ever be, across and up or down: 0 to 1.
        hard_limit: [f32; 2] as impl Into<[f32; 2]> = [0.8; 2],
        /// Composes for where the subject will be in this many seconds, 0 to 10.
        look_ahead: f32 = 0.0,
        /// The half-life that smooths the velocity for `look_ahead`, 0.01 to 10 seconds.
        look_ahead_halflife: f32 = 0.3,
    }
}

impl Composer {
    /// The dead zone's lowest and highest corner, cut to the hard limit.
    fn dead_corners(&self) -> [[f32; 2]; 2] {
        let edge = |side: f32, axis: usize| {
            (self.place[axis] + side * self.dead_zone[axis]).between(-self.hard_limit[axis], self.hard_limit[axis])
        };
        [-1.0, 1.0].map(|side| [edge(side, 0), edge(side, 1)])
    }
}

impl AimVariant for Composer {
    fn passes(&self) -> &'static AimPasses {
        const { &AimPasses::of::<Self>() }
    }

    fn params(&self, dt: f64) -> Params {
        let (spot, [low, high]) = (|[right, up]: [f32; 2]| Spot { right, up }, self.dead_corners());
        pack(Guides {
            decay: Decay::new(self.halflife, dt),
            smoothing: Decay::new(self.look_ahead_halflife, dt),
            lead: -self.look_ahead * LN_2 / self.look_ahead_halflife,
            place: spot(self.place),
            low: spot(low),
            high: spot(high),
            limit: spot(self.hard_limit),
        })
    }

    fn check(&self, check: &mut Checker) {
        let (place, limit) = (self.place, self.hard_limit);
        check.each_in("dead_zone", self.dead_zone, 0.0..=2.0);
        check.each_in("hard_limit", limit, 0.0..=1.0);
        let outside = (0..2).any(|axis| !place[axis].is_finite() || limit[axis].abs() < place[axis].abs());
        check.require("place", !outside, || format!("must be within the hard limit of ±{limit:?}, not {place:?}"));
        check.range("look_ahead", self.look_ahead, 0.0..=10.0);
        check.range("look_ahead_halflife", self.look_ahead_halflife, 0.01..=10.0);
    }

    fn rests_within(&self) -> [f32; 2] {
        let [low, high] = self.dead_corners();
        [high[0].greater(-low[0]), high[1].greater(-low[1])]
    }
}

record! {
    /// A point of the picture: from -1 to 1 as authored, and in metres at a depth of one metre once scaled.
    pub struct Spot<F> { right: F, up: F }
}

impl<F: Lanes> Spot<F> {
    #[inline(always)]
    fn scaled(self, by: Self) -> Self {
        Self { right: self.right * by.right, up: self.up * by.up }
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        Self { right: self.right + other.right, up: self.up + other.up }
    }

    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        Self { right: self.right - other.right, up: self.up - other.up }
    }

    #[inline(always)]
    fn within(self, low: Self, high: Self) -> Self {
        Self { right: self.right.within(low.right, high.right), up: self.up.within(low.up, high.up) }
    }

    /// The same, but no further from zero than `end`, and on its side.
    #[inline(always)]
    fn short_of(self, end: Self) -> Self {
        let low = Self { right: end.right.at_most(0.0), up: end.up.at_most(0.0) };
        self.within(low, end.minus(low))
    }

    #[inline(always)]
    fn is_nonzero(self) -> F::Mask {
        (self.right.abs() + self.up.abs()).above(0.0)
    }
}

record! {
    /// A level rotation: the flat unit direction that it faces, and the cosine and sine of its pitch.
    pub struct Head<F> { x: F, y: F, level: F, rise: F }
}

impl<F: Lanes> Head<F> {
    #[inline(always)]
    fn forward(self) -> Vec3<F> {
        Vec3::new(self.x * self.level, self.y * self.level, self.rise)
    }

    /// Where it sees a unit direction, and the lanes where that is not ahead at all.
    #[inline(always)]
    fn sees(self, direction: Vec3<F>) -> (Spot<F>, F::Mask) {
        const BESIDE: f32 = 1e-3;
        let (ahead, right) = (direction.x * self.x + direction.y * self.y, direction.x * self.y - direction.y * self.x);
        let (depth, up) = (ahead * self.level + direction.z * self.rise, direction.z * self.level - ahead * self.rise);
        let scale = depth.at_least(BESIDE).inverse();
        (Spot { right: right * scale, up: up * scale }, depth.below(BESIDE))
    }

    /// Turned so that it sees a unit direction at `spot`.
    ///
    /// Near the vertical no level camera can do that, so there the subject gives way towards the middle.
    #[inline(always)]
    fn placing(self, direction: Vec3<F>, spot: Spot<F>) -> Self {
        const ROOM: f32 = 0.98;
        let Vec3 { x, y, z } = direction;
        let (flat_square, spread) = (x * x + y * y, (spot.right * spot.right + spot.up * spot.up + 1.0).sqrt());
        let widest = flat_square.sqrt() * ROOM;
        let right = (spot.right / spread).within(-widest, widest);
        let ahead = (flat_square - right * right).at_least(0.0).sqrt();
        let up = spot.up * (ahead * ROOM / (-spot.up * z).at_least(TINY)).at_most(1.0);
        let up = select((spot.up * z).below(0.0), up, spot.up);

        // Each angle is the subject's own less the one that it is to be seen at: a division of complex numbers.
        let (level, rise) = (ahead + z * up, z - ahead * up);
        let (tilt_scale, turn_scale) =
            ((level * level + rise * rise).at_least(TINY).sqrt().inverse(), flat_square.at_least(TINY).inverse());
        let overhead = flat_square.below(1e-8);
        Self {
            x: select(overhead, self.x, (x * ahead - y * right) * turn_scale),
            y: select(overhead, self.y, (y * ahead + x * right) * turn_scale),
            level: level * tilt_scale,
            rise: rise * tilt_scale,
        }
    }
}

record! {
    pub struct Guides<F> {
        decay: Decay<F>,
        smoothing: Decay<F>,
        /// The look-ahead for each metre of `trail`.
        lead: F,
        place: Spot<F>,
        /// The dead zone's corners.
        low: Spot<F>,
        high: Spot<F>,
        limit: Spot<F>,
    }
}

record! {
    pub struct State<F> {
        head: Head<F>,
        /// How far outside the dead zone the last tick left the subject.
        excess: Spot<F>,
        /// The lag of a damped copy of the subject, in metres, which is in proportion to its smoothed velocity.
        trail: Vec3<F>,
    }
}

impl Kernel for Composer {
    const TYPE_NAME: &'static str = "composer";
    type Params<F: Lanes> = Guides<F>;
    type State<F: Lanes> = State<F>;

    #[inline(always)]
    fn evaluate<F: Lanes>(state: &mut State<F>, guides: Guides<F>, cx: &Context<'_, F>) -> Facing<F> {
        let (fresh, zero, one) = (cx.fresh(), Spot::zeroed(cx.fov_deg), cx.fov_deg.splat(1.0));
        let before = select(fresh, Head { y: one, level: one, ..Head::zeroed(one) }, state.head);
        let (sin, cos) = half_sin_cos(cx.fov_deg * (PI / 180.0));
        let half_size = Spot { right: sin / cos * cx.chunk.adjustments(cx.batch).aspect, up: sin / cos };
        let (low, high) = (guides.low.scaled(half_size), guides.high.scaled(half_size));

        let sight = cx.subject.point - cx.position;
        let (distance, subject) = (sight.length(), sight.direction_or(NO_SIGHT, before.forward()));
        state.trail = guides.smoothing.step(state.trail, cx.subject.moved);
        let (leads, mut goal) = (guides.lead.below(0.0), subject);
        if cx.batch.any(leads) {
            // A lead that reached the camera would whip it round.
            let lead = state.trail * guides.lead;
            let lead = lead * (distance * 0.5 / lead.length().at_least(TINY)).at_most(1.0);
            goal = select(leads, (sight + lead).direction_or(NO_SIGHT, subject), subject);
        }

        let (seen, behind) = before.sees(goal);
        let edge = seen.within(low, high);
        let undamped = seen.minus(edge);
        let excess = guides.decay.step(state.excess, state.excess.minus(undamped)).short_of(undamped);
        let wanted = select(fresh, guides.place.scaled(half_size), edge.plus(excess));
        let turns = fresh | behind | undamped.minus(excess).is_nonzero();
        let sighted = !distance.below(NO_SIGHT);
        state.head = select(turns & sighted, before.placing(goal, wanted), before);
        state.excess = select(fresh, zero, excess);

        // The hard limit is for the subject itself, wherever the look-ahead points.
        let ((seen, behind), limit) = (state.head.sees(subject), guides.limit.scaled(half_size));
        let allowed = seen.within(zero.minus(limit), limit);
        let beyond = (behind | seen.minus(allowed).is_nonzero()) & sighted;
        if cx.batch.any(beyond) {
            state.head = select(beyond, state.head.placing(subject, allowed), state.head);
            let seen = state.head.sees(goal).0;
            state.excess = select(beyond, seen.minus(seen.within(low, high)), state.excess);
        }
        Facing::Along(state.head.forward() * distance)
    }
}
