//! Mixing the two ends of each blend into its view's pose.

use super::arrival::{arriving, is_easy};
use super::curve;
use super::inverted::{catch_up, is_inverted};
use super::picture::{Attitude, Picture};
use super::timing::Weights;
use crate::aim::turning::{NEAR_VERTICAL, NO_HEADING, NO_SIGHT, is_awkward, turn_by};
use crate::camera::FOV_RANGE_DEG;
use crate::lanes::{Lanes, Quad, Record, record, select};
use crate::math::{Quat, add_scaled, mix, unwrap, wrap};
use crate::pose::{self, Output, Poses, Shot};
use crate::prefetch::Prefetcher;
use crate::table::{Batch, CHUNK, Column, batches};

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
        /// The same for the yaw about the pivot.
        swing: F,
        gaze: Gaze<F>,
        /// 1 while it trails the mix after an end was upside down, else 0.
        trailing: F,
        /// From the [`Anchor`](super::Anchor)'s end to what is on screen. An interruption starts from it.
        on_screen: Gap<F>,
    }
}

/// What the rows of a chunk of blends have in this tick.
pub struct Ends<'a> {
    pub views: &'a [u16; CHUNK],
    pub shots: &'a [[[Quad; 3]; 2]],
    pub weights: &'a [Column],
    /// The rows that have an offset, and their offsets.
    pub mixtures: u64,
    pub offsets: &'a [Column],
    /// The rows whose `on_screen` was measured from their source in the last tick, and those where it is in this one.
    pub was_at_source: u64,
    pub at_source: u64,
    /// The rows that start from a camera in this tick, with no gaze of their own yet.
    pub begun: u64,
    /// The rows whose move in this tick is a jump and not a velocity.
    pub jumped: u64,
    pub dt: f32,
    /// 1 / `dt`, or 0 for a step too short to measure a rate over.
    pub per_second: f32,
}

#[inline(always)]
fn shot<F: Lanes>(batch: Batch<F>, ends: &Ends<'_>, end: usize) -> Shot<F> {
    batch.gather(
        #[inline(always)]
        |row| &ends.shots[row.min(ends.shots.len() - 1)][end],
    )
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
    dt: f32,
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

#[inline(always)]
pub fn evaluate<F: Lanes>(
    lanes: F,
    ends: &Ends<'_>,
    columns: &mut [Column],
    prefetcher: &mut Prefetcher,
    output: &mut [Output],
) {
    let mut stream = prefetcher.stream();
    for batch in batches(lanes, ends.shots.len()) {
        stream.advance();
        let (mut state, weights): (Running<F>, Weights<F>) = (batch.load(columns), batch.load(ends.weights));
        let (source, destination) = (shot(batch, ends, 0), shot(batch, ends, 1));
        let (mut from, mut to) = (Picture::without_attitude(source), Picture::without_attitude(destination));
        let mut picture = mix(from, to, weights.weight);
        let curved = weights.curved.is_set();
        if batch.any(curved) {
            let (mut swing, any_spherical) = (state.swing, batch.any(weights.spherical.is_set()));
            let position = curve::position(source, destination, weights, &mut swing, any_spherical);
            (picture.position, state.swing) =
                (select(curved, position, picture.position), select(curved, swing, state.swing));
        }

        // Most blends are between two looks at a subject that is neither close nor overhead, and need no angles.
        let (sight, usual_distance) =
            (picture.look_point - picture.position, mix(source.focus, destination.focus, weights.weight));
        let (flat, distance) = (sight.flat_length(), sight.length());
        let looks = !from.looking.lesser(to.looking).below(1.0) & !batch.mask(ends.mixtures) & is_easy(to);
        let unhurried = !(state.gaze.turning.is_set() | state.trailing.is_set());
        let plain = looks & unhurried & !is_tight(flat, distance, usual_distance) & !is_awkward(flat, distance);
        let (by_angles, was_plain) = (batch.any(!plain), state.gaze.turning.below(0.0));
        if by_angles {
            (from.attitude, to.attitude) =
                (Attitude::of(source.pose.rotation), Attitude::of(destination.pose.rotation));
            state.turn = unwrap(to.attitude.heading - from.attitude.heading, state.turn);
            to.attitude.heading = from.attitude.heading + state.turn;
            picture.attitude = mix(from.attitude, to.attitude, weights.weight);
        }
        if batch.any_of(ends.mixtures) {
            let offset: Gap<F> = batch.load(ends.offsets);
            let shifted = add_scaled(add_scaled(picture, offset.value, weights.offset), offset.rate, weights.drift);
            picture = select(batch.mask(ends.mixtures), shifted, picture);
        }

        stream.advance();
        let mut gap = picture.minus(select(batch.mask(ends.at_source), from, to));
        let mut comparable = gap;
        if batch.any_of(ends.was_at_source ^ ends.at_source) {
            comparable = picture.minus(select(batch.mask(ends.was_at_source), from, to));
        }
        let mut rate = comparable.minus(state.on_screen.value).scaled(lanes.splat(ends.per_second));
        if batch.any_of(ends.jumped) {
            rate = select(batch.mask(ends.jumped), state.on_screen.rate, rate);
        }
        gap.attitude = select(plain, Attitude::zeroed(lanes), gap.attitude);
        rate.attitude = select(plain | was_plain, Attitude::zeroed(lanes), rate.attitude);
        state.on_screen = Gap { value: gap, rate };

        let mut rotation = Quat::facing(sight, flat, distance);
        if by_angles {
            let without_angles = was_plain | batch.mask(ends.begun);
            if batch.any(without_angles) {
                let Attitude { heading, pitch, .. } = Attitude::of(state.rotation);
                state.gaze = select(without_angles, Gaze { heading, pitch, ..Gaze::zeroed(lanes) }, state.gaze);
            }
            let mut turned = look(picture, to, usual_distance, &mut state.gaze, weights.slack, ends.dt).rotation();
            let bounded = is_inverted(from.attitude) | is_inverted(to.attitude) | state.trailing.is_set();
            if batch.any(bounded) {
                let short;
                (turned, short) = catch_up(state.rotation, turned, bounded, weights.slack, ends.dt);
                state.trailing = lanes.flag(short & !plain);
            }
            rotation = select(plain, rotation, turned);
        }
        state.gaze = select(plain, Gaze { turning: lanes.splat(-1.0), ..Gaze::zeroed(lanes) }, state.gaze);
        state.turn = select(plain, lanes.zero(), state.turn);
        state.rotation = rotation.aligned(state.rotation);
        batch.store(columns, state);
        let fov_deg = picture.fov_deg.between(FOV_RANGE_DEG[0], FOV_RANGE_DEG[1]);
        pose::scatter(
            batch,
            |row| usize::from(ends.views[row]),
            output,
            Poses { position: picture.position, fov_deg, rotation: state.rotation },
        );
    }
}
