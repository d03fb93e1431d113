//! Mixing the two ends of each blend into its view's pose.

use super::arrival::{arriving, is_easy};
use super::clocks::{Clocks, Kind};
use super::curve;
use super::inverted::{catch_up, is_inverted};
use super::picture::{Attitude, Picture};
use super::timing::Fading;
use super::{DESTINATION, SOURCE, StoredShot};
use crate::aim::turning::{NEAR_VERTICAL, NO_HEADING, NO_SIGHT, is_awkward, turn_by};
use crate::camera::FOV_RANGE_DEG;
use crate::lanes::{Lanes, Record, record, select};
use crate::math::{Quat, add_scaled, mix, unwrap, wrap};
use crate::pose::{Poses, Shot};
use crate::prefetch::Ahead;
use crate::seats::Seats;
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

/// The bytes of the next page that are fetched for each row.
pub const AHEAD_A_ROW: usize = 48;

/// What the rows of a chunk of blends have in this tick.
pub struct Ends<'a> {
    pub rows: usize,
    pub clocks: &'a Clocks,
    pub shots: &'a [[StoredShot; 2]; CHUNK],
    pub dt: f32,
    /// 1 / `dt`, or 0 for a step too short to measure a rate over.
    pub per_second: f32,
}

#[inline(always)]
fn shot<F: Lanes>(batch: Batch<F>, ends: &Ends<'_>, end: usize) -> Shot<F> {
    batch.gather(
        #[inline(always)]
        |row| &ends.shots[row][end],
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

/// The two ends of a batch of blends, and what lies between them, without attitudes.
struct Mix<F: Lanes> {
    from: Picture<F>,
    to: Picture<F>,
    picture: Picture<F>,
    usual_distance: F,
    /// The rotation that simply faces the look point.
    facing: Quat<F>,
    /// Where that will do: between two looks at a subject that is neither close nor overhead.
    plain: F::Mask,
}

impl<F: Lanes> Mix<F> {
    #[inline(always)]
    fn of(batch: Batch<F>, ends: &Ends<'_>, state: &mut Running<F>) -> Self {
        let (source, destination, weight) =
            (shot(batch, ends, SOURCE), shot(batch, ends, DESTINATION), batch.load(&ends.clocks.weights));
        let (from, to) = (Picture::without_attitude(source), Picture::without_attitude(destination));
        let looks =
            !from.looking.lesser(to.looking).below(1.0) & !batch.mask(ends.clocks.kinds[Kind::Mixture]) & is_easy(to);
        let mut picture = mix(from, to, weight);
        if batch.any_of(ends.clocks.kinds[Kind::Curved]) {
            let (mut swing, curved) = (state.swing, batch.mask(ends.clocks.kinds[Kind::Curved]));
            let position = curve::position(batch, (source, destination), weight, &ends.clocks.kinds, &mut swing);
            (picture.position, state.swing) =
                (select(curved, position, picture.position), select(curved, swing, state.swing));
        }
        let (sight, usual_distance) =
            (picture.look_point - picture.position, mix(source.focus, destination.focus, weight));
        let (flat, distance) = (sight.flat_length(), sight.length());
        let hurried = state.gaze.turning.is_set() | state.trailing.is_set();
        let plain = looks & !(hurried | is_tight(flat, distance, usual_distance) | is_awkward(flat, distance));
        Self { from, to, picture, usual_distance, facing: Quat::facing(sight, flat, distance), plain }
    }

    /// How far the picture is from the anchor's end, and how fast that changes since the `last` tick.
    #[inline(always)]
    fn on_screen(&self, batch: Batch<F>, ends: &Ends<'_>, last: Gap<F>) -> Gap<F> {
        let [at_source, was_at_source, jumped] =
            [Kind::AtSource, Kind::WasAtSource, Kind::Jumped].map(|kind| ends.clocks.kinds[kind]);
        let value = self.picture.minus(select(batch.mask(at_source), self.from, self.to));
        let comparable = self.picture.minus(select(batch.mask(was_at_source), self.from, self.to));
        let mut rate = comparable.minus(last.value).scaled(batch.lanes.splat(ends.per_second));
        if batch.any_of(jumped) {
            std::hint::cold_path();
            rate = select(batch.mask(jumped), last.rate, rate);
        }
        Gap { value, rate }
    }

    /// What is kept of a blend that needs no angles.
    #[inline(always)]
    fn plain_state(&self, mut on_screen: Gap<F>, last: Running<F>) -> Running<F> {
        let blank = Running::zeroed(last.turn);
        (on_screen.value.attitude, on_screen.rate.attitude) =
            (blank.on_screen.value.attitude, blank.on_screen.rate.attitude);
        let gaze = Gaze { turning: last.turn.splat(-1.0), ..blank.gaze };
        Running { rotation: self.facing.aligned(last.rotation), swing: last.swing, gaze, on_screen, ..blank }
    }

    #[inline(always)]
    fn show(&self, batch: Batch<F>, rotation: Quat<F>, seats: &Seats<'_>) {
        let (position, fov_deg) =
            (self.picture.position, self.picture.fov_deg.between(FOV_RANGE_DEG[0], FOV_RANGE_DEG[1]));
        seats.of(batch).write(Poses { position, fov_deg, rotation });
    }
}

/// The hot path. It leaves the batches in which any blend needs angles, and returns their rows.
#[inline(always)]
pub fn mix_plain<F: Lanes>(
    lanes: F,
    ends: &Ends<'_>,
    columns: &mut [Column],
    [next_chunk, next_page]: [Ahead; 2],
    seats: &Seats<'_>,
) -> u64 {
    let (columns, mut left) = (&mut columns[..Running::<F>::FIELDS], 0);
    for batch in batches(lanes, ends.rows) {
        batch.fetch(next_chunk, 4 * Running::<F>::FIELDS);
        if batch.any_of(ends.clocks.kinds[Kind::Mixture]) {
            left |= batch.all_rows();
            continue;
        }
        let mut last = batch.load(columns);
        let mix = Mix::of(batch, ends, &mut last);
        batch.fetch(next_page, AHEAD_A_ROW);

        if batch.any(!mix.plain) {
            left |= batch.all_rows();
            continue;
        }
        let last = Running { swing: last.swing, ..batch.load(columns) };
        let state = mix.plain_state(mix.on_screen(batch, ends, last.on_screen), last);
        batch.store(columns, state);
        mix.show(batch, state.rotation, seats);
    }
    left
}

#[inline(always)]
pub fn mix_by_angles<F: Lanes>(
    lanes: F,
    ends: &Ends<'_>,
    rows: u64,
    (fading, offsets): (&[Column], &[Column]),
    columns: &mut [Column],
    seats: &Seats<'_>,
) {
    for batch in batches(lanes, ends.rows) {
        if !batch.any_of(rows) {
            continue;
        }
        let (mut last, fading): (Running<F>, Fading<F>) = (batch.load(columns), batch.load(fading));
        let mut mixed = Mix::of(batch, ends, &mut last);
        let mut state = last;

        let from = Attitude::of(shot(batch, ends, SOURCE).pose.rotation);
        let mut to = Attitude::of(shot(batch, ends, DESTINATION).pose.rotation);
        state.turn = unwrap(to.heading - from.heading, state.turn);
        to.heading = from.heading + state.turn;
        (mixed.from.attitude, mixed.to.attitude, mixed.picture.attitude) =
            (from, to, mix(from, to, batch.load(&ends.clocks.weights)));
        if batch.any_of(ends.clocks.kinds[Kind::Mixture]) {
            let offset: Gap<F> = batch.load(offsets);
            let shifted = add_scaled(add_scaled(mixed.picture, offset.value, fading.offset), offset.rate, fading.drift);
            mixed.picture = select(batch.mask(ends.clocks.kinds[Kind::Mixture]), shifted, mixed.picture);
        }

        let (on_screen, was_plain) = (mixed.on_screen(batch, ends, last.on_screen), last.gaze.turning.below(0.0));
        state.on_screen = on_screen;
        state.on_screen.rate.attitude = select(was_plain, Attitude::zeroed(lanes), on_screen.rate.attitude);

        let without_angles = was_plain | batch.mask(ends.clocks.kinds[Kind::Begun]);
        if batch.any(without_angles) {
            let Attitude { heading, pitch, .. } = Attitude::of(last.rotation);
            state.gaze = select(without_angles, Gaze { heading, pitch, ..Gaze::zeroed(lanes) }, state.gaze);
        }
        let attitude = look(mixed.picture, mixed.to, mixed.usual_distance, &mut state.gaze, fading.slack, ends.dt);
        let (mut turned, bounded) = (attitude.rotation(), is_inverted(from) | is_inverted(to) | last.trailing.is_set());
        if batch.any(bounded) {
            let short;
            (turned, short) = catch_up(last.rotation, turned, bounded, fading.slack, ends.dt);
            state.trailing = lanes.flag(short);
        }
        state.rotation = turned.aligned(last.rotation);

        let state = select(mixed.plain, mixed.plain_state(on_screen, last), state);
        batch.store(columns, state);
        mixed.show(batch, state.rotation, seats);
    }
}
