//! Mixing the two ends of each blend into its view's pose.

use super::arrival::{arriving, is_easy};
use super::context::{BlendContext, BlendFlag, DESTINATION, SOURCE};
use super::curve::curved_position;
use super::inverted::{catch_up, is_inverted};
use super::picture::{Attitude, Picture};
use super::timing::Fading;
use crate::model::pose::{FOV_RANGE_DEG, PoseLanes};
use crate::simd::lanes::{Lanes, Record, record, select};
use crate::simd::math::{Quat, add_scaled, mix, unwrap, wrap};
use crate::stages::aim::turning::{NEAR_VERTICAL, NO_HEADING, NO_SIGHT, is_awkward, turn_by};

record! {
    /// A difference between two pictures, and its rate of change.
    pub struct Gap<F> { value: Picture<F>, rate: Picture<F> }
}

record! {
    /// The angles of the line to the look point, as far as the view has turned to them, in radians.
    pub struct Gaze<F> {
        heading: F,
        pitch: F,
        /// From the mixed attitude's heading to `heading`, without wrapping.
        correction: F,
        /// 1 while it is catching up; -1 while it simply faces the look point and keeps no angles; else 0.
        turning: F,
    }
}

record! {
    pub struct Running<F> {
        /// What was last written, for its sign. It comes first, as the one field that does not start at zero.
        rotation: Quat<F>,
        /// The heading from source to destination, without wrapping, which keeps the side that was chosen.
        turn: F,
        /// The yaw about the pivot from source to destination, likewise without wrapping.
        swing: F,
        gaze: Gaze<F>,
        /// 1 while it trails the mix after an end was upside down, else 0.
        trailing: F,
        /// From the anchor's end to what is on screen. An interruption starts from it.
        on_screen: Gap<F>,
    }
}

/// Where the look point passes close by or overhead.
#[inline(always)]
fn is_tight<F: Lanes>(flat: F, distance: F, usual_distance: F) -> F::Mask {
    flat.less_than(distance.greater(usual_distance) * NEAR_VERTICAL)
}

/// Turns the mixed attitude to the look point, at a bounded rate where that passes close by or overhead.
#[inline(always)]
fn look<F: Lanes>(
    picture: Picture<F>,
    destination: Picture<F>,
    usual_distance: F,
    gaze: &mut Gaze<F>,
    slack: F,
    dt: F,
) -> Attitude<F> {
    let (sight, free) = (picture.look_point - picture.position, picture.attitude);
    let (flat, distance) = (sight.flat_length(), sight.length());
    let blind = distance.below(NO_SIGHT);
    let wanted_heading = select(blind | flat.less_than(distance * (2.0 * NO_HEADING)), free.heading, sight.heading());
    let wanted_pitch = select(blind, free.pitch, sight.pitch());
    let bounded = is_tight(flat, distance, usual_distance) | gaze.turning.is_set();
    let (heading, heading_short) = turn_by(gaze.heading, wrap(wanted_heading - gaze.heading), bounded, dt);
    let (pitch, pitch_short) = turn_by(gaze.pitch, wanted_pitch - gaze.pitch, bounded, dt);
    // The slack shrinks to nothing, so that the blend still ends exactly on its camera.
    let heading = wanted_heading + wrap(heading - wanted_heading).within(-slack, slack);
    let pitch = wanted_pitch + (pitch - wanted_pitch).within(-slack, slack);
    let (heading, pitch) = arriving(heading, pitch, gaze.heading, destination, slack);

    let looking = picture.looking.between(0.0, 1.0);
    let correction = unwrap(heading - free.heading, gaze.correction);
    // Whole turns make no difference at either extreme, so that is where they are dropped.
    let correction = select(looking.above(0.9999) | looking.below(0.0001), wrap(correction), correction);
    *gaze = Gaze { heading, pitch, correction, turning: flat.flag(heading_short | pitch_short) };
    Attitude { heading: free.heading + correction * looking, pitch: mix(free.pitch, pitch, looking), roll: free.roll }
}

/// The two ends of a batch of blends, and what lies between them, without attitudes.
pub struct Mix<F: Lanes> {
    from: Picture<F>,
    to: Picture<F>,
    picture: Picture<F>,
    usual_distance: F,
    swing: F,
    /// The rotation that simply faces the look point.
    facing: Quat<F>,
    /// Where `facing` will do: between two looks at a subject that is neither close nor overhead.
    pub only_faces: F::Mask,
}

impl<F: Lanes> Mix<F> {
    #[inline(always)]
    pub fn of(last: Running<F>, cx: &impl BlendContext<F>) -> Self {
        let (source, destination, weight) = (cx.shot(SOURCE), cx.shot(DESTINATION), cx.weight());
        let (from, to) = (Picture::without_attitude(source), Picture::without_attitude(destination));
        let looks = !from.looking.lesser(to.looking).below(1.0) & !cx.is(BlendFlag::Mixture) & is_easy(to);
        let (mut picture, mut swing) = (mix(from, to, weight), last.swing);
        if cx.any_is(BlendFlag::Curved) {
            let (position, curved) = (curved_position(source, destination, &mut swing, cx), cx.is(BlendFlag::Curved));
            (picture.position, swing) = (select(curved, position, picture.position), select(curved, swing, last.swing));
        }
        let (sight, usual_distance) =
            (picture.look_point - picture.position, mix(source.focus, destination.focus, weight));
        let (flat, distance) = (sight.flat_length(), sight.length());
        let hurried = last.gaze.turning.is_set() | last.trailing.is_set();
        let only_faces = looks & !(hurried | is_tight(flat, distance, usual_distance) | is_awkward(flat, distance));
        Self { from, to, picture, usual_distance, swing, facing: Quat::facing(sight, flat, distance), only_faces }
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
        let gaze = Gaze { turning: last.turn.splat(-1.0), ..blank.gaze };
        Running { rotation: self.facing.aligned(last.rotation), swing: self.swing, gaze, on_screen, ..blank }
    }

    /// The next state of any blends. `offset` is the gap that each [mixture](BlendFlag::Mixture) started with.
    #[inline(always)]
    pub fn step_by_angles(
        &mut self,
        last: Running<F>,
        fading: Fading<F>,
        offset: Gap<F>,
        cx: &impl BlendContext<F>,
    ) -> Running<F> {
        let (mut state, zero) = (Running { swing: self.swing, ..last }, last.turn.zero());
        let from = Attitude::of(cx.shot(SOURCE).pose.rotation);
        let mut to = Attitude::of(cx.shot(DESTINATION).pose.rotation);
        state.turn = unwrap(to.heading - from.heading, state.turn);
        to.heading = from.heading + state.turn;
        (self.from.attitude, self.to.attitude, self.picture.attitude) = (from, to, mix(from, to, cx.weight()));
        if cx.any_is(BlendFlag::Mixture) {
            let shifted = add_scaled(add_scaled(self.picture, offset.value, fading.offset), offset.rate, fading.drift);
            self.picture = select(cx.is(BlendFlag::Mixture), shifted, self.picture);
        }

        let (on_screen, was_facing) = (self.on_screen(last.on_screen, cx), last.gaze.turning.below(0.0));
        state.on_screen = on_screen;
        state.on_screen.rate.attitude = select(was_facing, Attitude::zeroed(zero), on_screen.rate.attitude);

        let without_angles = was_facing | cx.is(BlendFlag::Begun);
        if cx.any(without_angles) {
            let Attitude { heading, pitch, .. } = Attitude::of(last.rotation);
            state.gaze = select(without_angles, Gaze { heading, pitch, ..Gaze::zeroed(zero) }, state.gaze);
        }
        let attitude = look(self.picture, self.to, self.usual_distance, &mut state.gaze, fading.slack, cx.dt());
        let (mut turned, bounded) = (attitude.rotation(), is_inverted(from) | is_inverted(to) | last.trailing.is_set());
        if cx.any(bounded) {
            let short;
            (turned, short) = catch_up(last.rotation, turned, bounded, fading.slack, cx.dt());
            state.trailing = zero.flag(short);
        }
        state.rotation = turned.aligned(last.rotation);
        select(self.only_faces, self.facing_state(on_screen, last), state)
    }

    /// What the view shows, once a step has given its next state.
    #[inline(always)]
    pub fn pose(&self, state: Running<F>) -> PoseLanes<F> {
        let fov_deg = self.picture.fov_deg.between(FOV_RANGE_DEG[0], FOV_RANGE_DEG[1]);
        PoseLanes { position: self.picture.position, fov_deg, rotation: state.rotation }
    }
}
