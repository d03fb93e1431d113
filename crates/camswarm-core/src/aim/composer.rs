//! Keeping the subject at a chosen place in the picture, as an operator would.

use std::f32::consts::LN_2;

use super::sighting::{Bearing, Head, Spot};
use super::turning::NO_SIGHT;
use super::{AimPasses, AimVariant, Aimed};
use crate::catalog::{Params, pack};
use crate::frame::{AIM, Frame};
use crate::lanes::{Lanes, Record, record, select, with_lanes};
use crate::math::{Decay, TINY, Vec3, half_height};
use crate::settings::{Checker, stage_settings};
use crate::subject::Subject;
use crate::table::{Batch, Chunk, Column, Mark, batches, batches_with};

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
        const {
            &AimPasses {
                type_name: "composer",
                fields: State::<f32>::FIELDS,
                params: Guides::<f32>::FIELDS,
                hosted: false,
                plain: false,
                evaluate: |level, chunk, state, frame, _| {
                    with_lanes!(level, |lanes| compose(lanes, chunk, state, frame))
                },
            }
        }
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

const EXCESS: usize = Head::<f32>::FIELDS;
const TRAIL: usize = EXCESS + Spot::<f32>::FIELDS;

// What the loops hand on, among the frame's spare columns.
/// Half the picture's size, as a [`Spot`].
const SIZE: usize = 0;
/// The unit directions to the subject, and to where it will be.
const SUBJECT: usize = SIZE + 2;
const GOAL: usize = SUBJECT + 3;
/// The [`Spot`] that the goal is to be seen at, and then its [`Bearing`].
const WANTED: usize = GOAL + 3;

/// It is short loops because the processor overlaps their rounds, which hides the latency of roots and divisions.
#[inline(always)]
fn compose<F: Lanes>(lanes: F, chunk: &Chunk<'_>, state: &mut [Column], frame: &mut Frame) -> Aimed {
    let same_size = chunk.is_unadjusted() && !chunk.layout.corrections.zooms;
    for batch in batches(lanes, if same_size { 1 } else { chunk.rows }) {
        let up = half_height(batch.load::<F>(&frame.fov_deg));
        batch.store(&mut frame.spare[SIZE..], Spot { right: up * chunk.adjustments(batch).aspect, up });
    }
    let (state, fresh, uniform) = (&mut state[..State::<F>::FIELDS], chunk.marks[Mark::Activated], chunk.is_uniform());
    let mut pass = Pass { state, frame, fresh, uniform, same_size };
    let (mut blind, mut leading, mut turns) = (0, 0, 0);
    for batch in batches(lanes, chunk.rows) {
        let (is_blind, leads) = pass.sight(batch);
        (blind, leading) = (blind | batch.rows(is_blind), leading | batch.rows(leads));
    }
    for batch in batches_with(lanes, chunk.rows, leading) {
        pass.look_ahead(batch, leading);
    }
    for batch in batches(lanes, chunk.rows) {
        turns |= batch.rows(pass.leave_dead_zone(batch));
    }
    let turns = (turns | fresh) & !blind;
    for batch in batches_with(lanes, chunk.rows, turns) {
        let spare = &mut pass.frame.spare;
        let bearing = Bearing::<F>::new(batch.load(&spare[GOAL..]), batch.load(&spare[WANTED..]));
        batch.store(&mut spare[WANTED..], bearing);
    }
    for batch in batches_with(lanes, chunk.rows, turns) {
        let (before, spare): (Head<F>, _) = (batch.load(pass.state), &pass.frame.spare);
        let turned = before.placing(batch.load(&spare[GOAL..]), batch.load(&spare[WANTED..]));
        batch.store_where(batch.mask(turns), pass.state, turned);
    }
    for batch in batches(lanes, chunk.rows) {
        pass.keep_within_limit(batch, blind);
    }
    Aimed::Sights
}

struct Pass<'a> {
    state: &'a mut [Column],
    frame: &'a mut Frame,
    /// The rows that were activated in this tick.
    fresh: u64,
    uniform: bool,
    same_size: bool,
}

impl Pass<'_> {
    /// The guides, with their places scaled to the picture.
    #[inline(always)]
    fn guides<F: Lanes>(&self, batch: Batch<F>) -> Guides<F> {
        let guides: Guides<F> = batch.or_first(self.uniform).load(&self.frame.aim_params);
        let (size, Guides { place, low, high, limit, .. }) =
            (batch.or_first(self.same_size).load(&self.frame.spare[SIZE..]), guides);
        Guides {
            place: place.scaled(size),
            low: low.scaled(size),
            high: high.scaled(size),
            limit: limit.scaled(size),
            ..guides
        }
    }

    /// Finds the direction to the subject. Returns the lanes where that is at the camera, and those that look ahead.
    #[inline(always)]
    fn sight<F: Lanes>(&mut self, batch: Batch<F>) -> (F::Mask, F::Mask) {
        if batch.any_of(self.fresh) {
            let one = batch.lanes.splat(1.0);
            batch.store_where(batch.mask(self.fresh), self.state, Head { y: one, level: one, ..Head::zeroed(one) });
        }
        let (guides, Subject { point, moved }) = (self.guides(batch), batch.load(&self.frame.subjects[AIM]));
        let sight = point - batch.load(&self.frame.position);
        let distance = sight.length();
        let (mut subject, blind) = (sight * distance.at_least(TINY).inverse(), distance.below(NO_SIGHT));
        if batch.any(blind) {
            subject = select(blind, batch.load::<Head<F>>(self.state).forward(), subject);
        }
        let trail: Vec3<F> = guides.smoothing.step(batch.load(&self.state[TRAIL..]), moved);
        batch.store(&mut self.state[TRAIL..], trail);
        batch.store(&mut self.frame.focus, distance);
        batch.store(&mut self.frame.spare[SUBJECT..], subject);
        batch.store(&mut self.frame.spare[GOAL..], subject);
        (blind, guides.lead.below(0.0))
    }

    /// Moves the goal to where the subject will be.
    #[inline(always)]
    fn look_ahead<F: Lanes>(&mut self, batch: Batch<F>, leading: u64) {
        let (subject, distance): (Vec3<F>, F) =
            (batch.load(&self.frame.spare[SUBJECT..]), batch.load(&self.frame.focus));
        let lead = batch.load::<Vec3<F>>(&self.state[TRAIL..]) * self.guides(batch).lead;
        // A lead that reached the camera would whip it round.
        let (mut share, too_long) = (batch.lanes.splat(1.0), (distance * distance * 0.25).less_than(lead.dot(lead)));
        if batch.any(too_long) {
            share = select(too_long, distance * 0.5 / lead.length().at_least(TINY), share);
        }
        let goal = (subject * distance + lead * share).direction_or(NO_SIGHT, subject);
        batch.store(&mut self.frame.spare[GOAL..], select(batch.mask(leading), goal, subject));
    }

    /// Damps how far the goal is outside the dead zone, and returns the lanes that have to turn for it.
    #[inline(always)]
    fn leave_dead_zone<F: Lanes>(&mut self, batch: Batch<F>) -> F::Mask {
        let (guides, State { head, excess: last, .. }) = (self.guides(batch), batch.load(self.state));
        let (seen, behind) = head.sees(batch.load(&self.frame.spare[GOAL..]));
        let edge = seen.within(guides.low, guides.high);
        let undamped = seen.minus(edge);
        let mut excess = guides.decay.step(last, last.minus(undamped)).short_of(undamped);
        let (mut wanted, turns) = (edge.plus(excess), behind | undamped.minus(excess).is_nonzero());
        if batch.any_of(self.fresh) {
            let fresh = batch.mask(self.fresh);
            (wanted, excess) =
                (select(fresh, self.guides(batch).place, wanted), select(fresh, Spot::zeroed(batch.lanes), excess));
        }
        batch.store(&mut self.state[EXCESS..], excess);
        batch.store(&mut self.frame.spare[WANTED..], wanted);
        turns
    }

    /// The hard limit is for the subject itself, wherever the look-ahead points.
    #[inline(always)]
    fn keep_within_limit<F: Lanes>(&mut self, batch: Batch<F>, blind: u64) {
        let (mut head, subject): (Head<F>, _) = (batch.load(self.state), batch.load(&self.frame.spare[SUBJECT..]));
        let beyond = batch.rows(head.loses(subject, self.guides(batch).limit)) & !blind;
        if beyond != 0 {
            std::hint::cold_path();
            let (Guides { low, high, limit, .. }, beyond) = (self.guides(batch), batch.mask(beyond));
            let allowed = head.sees(subject).0.within(Spot::zeroed(batch.lanes).minus(limit), limit);
            head = select(beyond, head.placing(subject, Bearing::new(subject, allowed)), head);
            let seen = head.sees(batch.load(&self.frame.spare[GOAL..])).0;
            let excess = select(beyond, seen.minus(seen.within(low, high)), batch.load(&self.state[EXCESS..]));
            batch.store(self.state, head);
            batch.store(&mut self.state[EXCESS..], excess);
        }
        let sight = head.forward() * batch.load(&self.frame.focus);
        self.frame.set_sight(batch, sight);
    }
}
