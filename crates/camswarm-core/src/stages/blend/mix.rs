//! Mixing the two ends of each blend into its view's pose.

use std::f32::consts::PI;

use super::context::{BlendContext, BlendFlag, DESTINATION, SOURCE};
use super::curve::curved_position;
use super::keep::{Keep, faces_alike, gaze_alike};
use super::look::{self, attitude_of, catch_up, catch_up_level, is_far_over, is_inverted, lead_for, lean_between};
use super::picture::{Attitude, Picture, fov_by_size};
use super::timing::Fading;
use crate::model::pose::{FOV_RANGE_DEG, PoseLanes, Stance};
use crate::model::screen::{ScreenPoint, Sight};
use crate::simd::lanes::{Lanes, Record, apart, record, select};
use crate::simd::math::{Quat, Vec3, add_scaled, mix, unwrap};
use crate::stages::aim::showing::{CLOSE, MAX_TURN_RATE, NEAR_VERTICAL, middle, spot_of};

record! {
    /// A difference between two pictures, and its rate of change.
    pub struct Gap<F> { value: Picture<F>, rate: Picture<F> }
}

impl Gap<f32> {
    /// For two pictures that face one way. A difference in how far they look would turn the view once that way changes.
    pub fn without_turn(self) -> Self {
        let unturned = |gap: Picture<f32>| Picture { look_point: gap.position, attitude: Attitude::default(), ..gap };
        Self { value: unturned(self.value), rate: unturned(self.rate) }
    }
}

record! {
    /// What an interruption takes over from the blend before it.
    pub struct Carried<F> {
        /// From its source to what was on screen.
        gap: Gap<F>,
        /// Likewise for the subject.
        subject: Vec3<F>,
        subject_rate: Vec3<F>,
        /// Where the subject was in the picture, in half heights.
        place: ScreenPoint<F>,
        /// 1 if it may come back from there at leisure, and 0 if it had been lost.
        was_placed: F,
        /// The clipping planes, in metres. With a near of 0, they were its source's.
        near: F,
        far: F,
        /// The orthographic height, in metres, or 0 for a perspective picture.
        height: F,
    }
}

record! {
    pub struct Running<F> {
        /// What was last written. It comes first, as the one field that does not start at zero.
        rotation: Quat<F>,
        /// The heading from source to destination, without wrapping, which keeps the side that was chosen.
        turn: F,
        /// The yaw about the pivot from source to destination, likewise without wrapping.
        swing: F,
        /// `FACING`, `EASED`, or 0 for a level blend by angles.
        manner: F,
        /// In radians: what [`look::level`] keeps, or in an eased blend a roll that dies out.
        correction: F,
        /// 1 while its rate of turn is bounded, else 0.
        trailing: F,
        /// `CATCHING_UP`, `NO_SUBJECT`, or 0 while it has its subject in its place.
        lost: F,
        /// From the anchor's end to what is on screen. An interruption starts from it.
        on_screen: Gap<F>,
    }
}

/// The manner of a blend that simply faces its look point, and keeps no angles.
const FACING: f32 = -1.0;
/// The manner of one that leaves its turn about the line of sight to the easing, since an end is not level.
const EASED: f32 = 1.0;
/// It has lost its subject, and turns to it at the bounded rate.
const CATCHING_UP: f32 = 1.0;
/// Its ends give it no subject to keep.
const NO_SUBJECT: f32 = 2.0;

impl Running<f32> {
    pub fn is_eased(self) -> bool {
        self.manner == EASED
    }

    /// For the blend that takes over. Its first step is bounded, in case its ends ask for another rotation.
    pub fn interrupted(self) -> Self {
        Self { turn: 0.0, swing: 0.0, trailing: 1.0, ..self }
    }

    pub fn has_lost_subject(self) -> bool {
        self.lost == CATCHING_UP
    }
}

/// The distance within which a blend may lose a subject that it passes, rather than whip round.
#[inline(always)]
fn passing_distance<F: Lanes>(usual_distance: F) -> F {
    (usual_distance * 0.1).at_least(2.0 * CLOSE)
}

/// Where the look point passes close by or overhead.
#[inline(always)]
fn is_tight<F: Lanes>(flat: F, distance: F, usual_distance: F) -> F::Mask {
    flat.less_than((distance.greater(usual_distance) * NEAR_VERTICAL).at_least(2.0 * CLOSE))
}

#[inline(always)]
fn confined<F: Lanes>(position: Vec3<F>, cx: &impl BlendContext<F>) -> Vec3<F> {
    if !cx.any_is(BlendFlag::Confined) {
        return position;
    }
    select(cx.is(BlendFlag::Confined), cx.confine(position), position)
}

/// The two ends of a batch of blends, and what lies between them, without attitudes.
pub struct Mix<F: Lanes> {
    from: Picture<F>,
    to: Picture<F>,
    picture: Picture<F>,
    /// Its position, had it no confiner.
    unconfined: Vec3<F>,
    subject: Vec3<F>,
    usual_distance: F,
    swing: F,
    /// The rotation that simply faces the look point.
    facing: Quat<F>,
    /// Where `facing` will do: between two looks at a subject that is in its place, and neither close nor overhead.
    pub only_faces: F::Mask,
}

impl<F: Lanes> Mix<F> {
    #[inline(always)]
    pub fn of(last: Running<F>, cx: &impl BlendContext<F>) -> Self {
        let (source, destination, weight) = (cx.shot(SOURCE), cx.shot(DESTINATION), cx.weight());
        let (from, to) = (Picture::without_attitude(source), Picture::without_attitude(destination));
        let (mut picture, mut swing) = (mix(from, to, weight), last.swing);
        if cx.any_is(BlendFlag::Curved) {
            let (position, curved) = (curved_position(source, destination, &mut swing, cx), cx.is(BlendFlag::Curved));
            (picture.position, swing) = (select(curved, position, picture.position), select(curved, swing, last.swing));
        }
        let unconfined = picture.position;
        picture.position = confined(unconfined, cx);

        let (sight, usual_distance) =
            (picture.look_point - picture.position, mix(source.focus, destination.focus, weight));
        let (flat, distance) = (sight.flat_length(), sight.length());
        if cx.any_is(BlendFlag::BySize) {
            std::hint::cold_path();
            picture.fov_deg =
                select(cx.is(BlendFlag::BySize), fov_by_size([from, to], weight, distance), picture.fov_deg);
        }
        // Where both ends are level, their stances add nothing to this.
        let leeway = source.leeway_and_stance.greater(destination.leeway_and_stance);
        let are_level = leeway.below(f32::from(Stance::Turning as u8));
        let looks = !source.focus.lesser(destination.focus).below(CLOSE) & !cx.is(BlendFlag::Mixture) & are_level;
        let hurried = last.trailing.greater(last.lost).greater(last.manner).is_set();
        let mut only_faces = looks & !(hurried | is_tight(flat, distance, usual_distance) | distance.above(1e8));

        // A subject that is this near the look point is within the leeway of the middle.
        let (facing, subject) = (Quat::facing(sight, flat, distance), mix(source.subject, destination.subject, weight));
        let lead = picture.look_point - subject;
        let room = distance * leeway * picture.fov_deg * (0.98 * PI / 360.0);
        let mut is_off_centre = only_faces & !lead.dot(lead).less_than(room * room);
        if cx.any(is_off_centre) {
            std::hint::cold_path();
            is_off_centre = is_off_centre & !gaze_alike(source, destination);
            let keep =
                Keep::of(subject - picture.position, lens(picture), (ScreenPoint::zeroed(flat), flat.zero()), cx);
            let strays = keep.region.hold(spot_of(facing, keep.subject.direction)).1;
            let is_passing = keep.subject.distance.less_than(passing_distance(usual_distance));
            only_faces = only_faces & !(is_off_centre & (strays | is_passing | !keep.holds));
        }
        Self { from, to, picture, unconfined, subject, usual_distance, swing, facing, only_faces }
    }

    /// How far the picture is from the anchor's end, and how fast that changes since the `last` tick.
    #[inline(always)]
    fn on_screen(&self, last: Gap<F>, cx: &impl BlendContext<F>) -> Gap<F> {
        let value = self.picture.minus(select(cx.is(BlendFlag::AtSource), self.from, self.to));
        let comparable = self.picture.minus(select(cx.is(BlendFlag::WasAtSource), self.from, self.to));
        let mut rate = comparable.minus(last.value).scaled(cx.per_second());
        if cx.any_is(BlendFlag::Jumped) {
            std::hint::cold_path();
            rate = select(cx.is(BlendFlag::Jumped), last.rate, rate);
        }
        Gap { value, rate }
    }

    /// The next state of blends that all face their look point.
    #[inline(always)]
    pub fn step_facing(&self, last: Running<F>, cx: &impl BlendContext<F>) -> Running<F> {
        self.facing_state(self.on_screen(last.on_screen, cx), last)
    }

    #[inline(always)]
    fn facing_state(&self, mut on_screen: Gap<F>, last: Running<F>) -> Running<F> {
        let blank = Running::zeroed(last.turn);
        (on_screen.value.attitude, on_screen.rate.attitude) =
            (blank.on_screen.value.attitude, blank.on_screen.rate.attitude);
        let (rotation, manner) = (self.facing.aligned(last.rotation), last.turn.splat(FACING));
        Running { rotation, swing: self.swing, manner, on_screen, ..blank }
    }

    /// The next state of any blends. `carried` is what each [mixture](BlendFlag::Mixture) started with.
    #[inline(always)]
    pub fn step_by_angles(
        &mut self,
        last: Running<F>,
        fading: Fading<F>,
        carried: Carried<F>,
        cx: &impl BlendContext<F>,
    ) -> Running<F> {
        let (mut state, zero) = (Running { swing: self.swing, ..last }, last.turn.zero());
        let (source, destination) = (cx.shot(SOURCE), cx.shot(DESTINATION));
        let is_steady = source.is_at_least(Stance::Steady) | destination.is_at_least(Stance::Steady);
        // A level blend could not end on a destination that is not, so it gives way while there is time for half a turn.
        let ends_turning = destination.is_at_least(Stance::Turning) & fading.remaining.below(PI / MAX_TURN_RATE);
        let is_eased =
            last.manner.is_set() | ends_turning | is_steady & (cx.is(BlendFlag::Begun) | cx.is(BlendFlag::TookOver));
        let (from, mut to) = apart!(zero, (attitude_of(source, is_eased), attitude_of(destination, is_eased)));
        state.turn = unwrap(to.heading - from.heading, state.turn);
        to.heading = from.heading + state.turn;
        (self.from.attitude, self.to.attitude, self.picture.attitude) = (from, to, mix(from, to, cx.weight()));
        let mut start = (ScreenPoint::zeroed(zero), zero);
        if cx.any_is(BlendFlag::Mixture) {
            let (Gap { value, rate }, is_mixture) = (carried.gap, cx.is(BlendFlag::Mixture));
            let free = Picture { position: self.unconfined, ..self.picture };
            let shifted = add_scaled(add_scaled(free, value, fading.offset), rate, fading.drift);
            self.picture =
                select(is_mixture, Picture { position: confined(shifted.position, cx), ..shifted }, self.picture);
            let subject = add_scaled(
                add_scaled(self.subject, carried.subject, fading.offset),
                carried.subject_rate,
                fading.drift,
            );
            self.subject = select(is_mixture, subject, self.subject);
            start = (
                select(is_mixture, carried.place, start.0),
                select(is_mixture, fading.offset * carried.was_placed, zero),
            );
        }

        // What is left to turn goes at the bounded rate, or faster if the blend would end first.
        let (step, share) = (cx.dt() * MAX_TURN_RATE, cx.dt() / (fading.remaining + cx.dt()).at_least(1e-9));
        let (wanted, unsteady) = self.wanted(&mut state, is_eased, share, cx);
        self.turn(
            &mut state,
            (wanted, unsteady),
            start,
            #[inline(always)]
            |angle| step.greater(angle * share),
            cx,
        );
        state.rotation = state.rotation.aligned(last.rotation);

        let on_screen = apart!(zero, self.on_screen(last.on_screen, cx));
        state.on_screen = on_screen;
        let changed_manner = last.manner.less_than(state.manner);
        state.on_screen.rate.attitude = select(changed_manner, Attitude::zeroed(zero), on_screen.rate.attitude);
        select(self.only_faces, self.facing_state(on_screen, last), state)
    }

    /// The rotation that the picture asks for, and the lanes where that may jump.
    #[inline(always)]
    fn wanted(
        &self,
        state: &mut Running<F>,
        is_eased: F::Mask,
        share: F,
        cx: &impl BlendContext<F>,
    ) -> (Quat<F>, F::Mask) {
        apart!(share, {
            let (picture, free) = (self.picture, self.picture.attitude.rotation());
            let line = picture.look_point - picture.position;
            let lead = lead_for(cx.shot(SOURCE), line).greater(lead_for(cx.shot(DESTINATION), line));
            let (sight, looks) =
                (Sight::towards(add_scaled(line, free.forward(), lead)), picture.looking.above(0.0001));
            let is_tight = is_tight(line.flat_length(), line.length(), self.usual_distance) | lead.above(0.0);
            let mut unsteady = looks & is_tight | is_inverted(self.from.attitude) | is_inverted(self.to.attitude);

            let (was_eased, lean) = (state.manner.is_set(), state.correction * share.one_minus());
            let mut wanted = look::level(picture, sight, &mut state.correction);
            let is_turning =
                cx.shot(SOURCE).is_at_least(Stance::Turning) | cx.shot(DESTINATION).is_at_least(Stance::Turning);
            unsteady = unsteady | is_turning & !is_eased;
            if cx.any(is_eased) {
                let (eased, is_far) = look::eased(free, sight, picture.looking);
                // One that takes over from a level blend keeps the roll that is shown, which is not that of its ends.
                let shown = Attitude { roll: Attitude::of(state.rotation).roll, ..Attitude::of(wanted) }.rotation();
                let first_lean = select(cx.is(BlendFlag::Begun), share.zero(), lean_between(eased, shown));
                let lean = select(was_eased, lean, first_lean);
                wanted = select(is_eased, eased * Quat::from_vector(middle(lean) * lean), wanted);
                state.correction = select(is_eased, lean, state.correction);
                unsteady = unsteady | is_eased & (looks & is_far | !was_eased & !cx.is(BlendFlag::Begun));
            }
            state.manner = share.flag(is_eased);
            (wanted, unsteady)
        })
    }

    /// Turns the view towards the `wanted` rotation, with the subject in its place wherever both ends show one.
    #[inline(always)]
    fn turn(
        &mut self,
        state: &mut Running<F>,
        (wanted, unsteady): (Quat<F>, F::Mask),
        start: (ScreenPoint<F>, F),
        most: impl Fn(F) -> F + Copy,
        cx: &impl BlendContext<F>,
    ) {
        let (picture, last, was_lost) = (self.picture, state.rotation, state.lost.is_set());
        let keep = Keep::of(self.subject - picture.position, lens(picture), start, cx);
        let (source, destination) = (cx.shot(SOURCE), cx.shot(DESTINATION));
        let only_gazes = gaze_alike(source, destination) & faces_alike(wanted, destination.pose.rotation);
        let (holds, bounded) =
            (keep.holds & !only_gazes & picture.looking.above(0.9999), unsteady | state.trailing.is_set());
        let lets_go = !was_lost & !cx.is(BlendFlag::Begun);
        let (mut rotation, mut short) = catch_up_level(last, wanted, bounded | lets_go, most);
        let upside_down = is_far_over(last) | is_far_over(wanted);
        if cx.any(upside_down) {
            let (turned, trails) = catch_up(last, wanted, bounded | lets_go, most);
            (rotation, short) = (select(upside_down, turned, rotation), upside_down & trails | !upside_down & short);
        }
        (state.rotation, state.trailing, state.lost) =
            (rotation, last.w.flag(short | unsteady), last.w.splat(NO_SUBJECT));
        if !cx.any(holds) {
            return;
        }
        let may_lose = was_lost | keep.subject.distance.less_than(passing_distance(self.usual_distance));
        let kept = keep.turn((last, wanted), bounded, may_lose, most);
        state.rotation = select(holds, kept.rotation, rotation);
        state.trailing = select(holds, last.w.flag(kept.trailing | unsteady), state.trailing);
        state.lost = select(holds, last.w.flag(kept.lost), state.lost);
        // An interruption goes on from the look point, so that must be what is shown.
        let shown =
            add_scaled(picture.position, kept.rotation.forward(), (picture.look_point - picture.position).length());
        self.picture.look_point =
            select(holds & kept.corrected & !kept.lost & !self.only_faces, shown, picture.look_point);
    }

    /// What the view shows, once a step has given its next state.
    #[inline(always)]
    pub fn pose(&self, state: Running<F>) -> PoseLanes<F> {
        PoseLanes { position: self.picture.position, fov_deg: lens(self.picture), rotation: state.rotation }
    }
}

#[inline(always)]
fn lens<F: Lanes>(picture: Picture<F>) -> F {
    picture.fov_deg.between(FOV_RANGE_DEG[0], FOV_RANGE_DEG[1])
}
