//! Keeping a whole group in the picture.

use std::f32::consts::PI;

use crate::camera::{Camera, FOV_RANGE_DEG};
use crate::frame::{AIM, Frame};
use crate::lanes::{Lanes, Record, record, select};
use crate::math::{Decay, TINY, Vec3, atan2, half_height};
use crate::settings::{Checker, choices, metres, settings};
use crate::subject::Subject;
use crate::table::{Batch, Chunk, Column, Mark, batches};

choices! {
    /// What framing may change.
    pub enum FramingMode {
        /// Moves the camera along its line of sight.
        #[default]
        Distance,
        /// Changes the field of view.
        Fov,
        /// Moves the camera as far as it may, and does the rest with the field of view.
        Both,
    }
}

settings! {
    /// Keeps all of the group that a camera aims at in the picture.
    #[derive(Copy)]
    pub struct Framing {
        /// What it may change.
        mode: FramingMode = FramingMode::Distance,
        /// The share of the picture that the group's sphere fills, 0.01 to 2. Above 1 it may be cut off.
        fill: f32 = 0.8,
        /// The least and the most distance from the aim's target point, in metres, 0 or more.
        distance_range: [f32; 2] as impl Into<[f32; 2]> = [2.0, 100.0],
        /// The narrowest and the widest vertical field of view, 1 to 179 degrees.
        fov_range_deg: [f32; 2] as impl Into<[f32; 2]> = [10.0, 90.0],
        /// Seconds to make half of a change, 0 or more. 0 is rigid.
        halflife: f32 = 0.3,
    }
}

impl Framing {
    pub(crate) fn check(&self, check: &mut Checker) {
        check.range("fill", self.fill, 0.01..=2.0);
        let [least, most] = self.distance_range;
        check.require("distance_range", 0.0 <= least && least <= most && most.is_finite(), || {
            format!("must be a low and a high value, finite and 0 or more, not [{least}, {most}]")
        });
        check.interval("fov_range_deg", self.fov_range_deg, FOV_RANGE_DEG[0]..=FOV_RANGE_DEG[1]);
        check.not_negative("halflife", self.halflife);
    }

    pub(super) fn params(&self, camera: &Camera, dt: f64) -> Fit<f32> {
        /// Leaves some picture beside a subject at the very edge.
        const FURTHEST: f32 = 0.9;
        let [across, up] = camera.aim.variant().rests_within();
        Fit {
            decay: Decay::new(self.halflife, dt),
            body_decay: Decay::new(camera.body.variant().watch().halflife, dt),
            fill: self.fill,
            across: across.at_most(FURTHEST),
            up: up.at_most(FURTHEST),
            nearest: metres(self.distance_range[0]),
            furthest: metres(self.distance_range[1]),
            narrowest_deg: self.fov_range_deg[0],
            widest_deg: self.fov_range_deg[1],
            widest_slope: half_height(self.fov_range_deg[1]),
        }
    }
}

record! {
    pub struct Fit<F> {
        decay: Decay<F>,
        body_decay: Decay<F>,
        fill: F,
        /// How far from the middle of the picture the group's centre may rest, 0 to 1.
        across: F,
        up: F,
        nearest: F,
        furthest: F,
        narrowest_deg: F,
        widest_deg: F,
        /// The [`half_height`] of `widest_deg`.
        widest_slope: F,
    }
}

record! {
    /// What a picture's shape leaves of it for a group.
    struct Room<F> {
        aspect: F,
        across: F,
        up: F,
        /// One over the square of the share that is left beside the group's centre, and above it.
        per_beside: F,
        per_above: F,
    }
}

impl<F: Lanes> Room<F> {
    #[inline(always)]
    fn new(fit: Fit<F>, aspect: F) -> Self {
        let (beside, above) = (fit.across.one_minus() * aspect * fit.fill, fit.up.one_minus() * fit.fill);
        Self {
            aspect,
            across: fit.across,
            up: fit.up,
            per_beside: (beside * beside).inverse(),
            per_above: (above * above).inverse(),
        }
    }

    /// The square of the picture's half height over the tangent of the widest cone about the group's centre that fits.
    ///
    /// It grows with `height`, and for a centred group does not depend on it.
    #[inline(always)]
    fn crowding(self, height: F) -> F {
        let width = height * self.aspect;
        let (right, up) = (self.across * width, self.up * height);
        let spread = right * right + up * up + 1.0;
        // From the distance between the line to the centre and each plane of the frustum.
        let sideways = (spread * (width * width + 1.0) - (width - right) * (width - right)).at_least(1.0);
        let vertically = (spread * (height * height + 1.0) - (height - up) * (height - up)).at_least(1.0);
        (sideways * self.per_beside).greater(vertically * self.per_above)
    }
}

record! {
    /// A damped value, as the goal that it last had and its lag behind that.
    pub struct Eased<F> { goal: F, lag: F }
}

/// The columns of the eased field of view.
pub const ZOOM_FIELDS: usize = Eased::<f32>::FIELDS;
/// Those of the eased distance, then of the lag of the point that it is measured from.
pub const DOLLY_FIELDS: usize = Eased::<f32>::FIELDS + Vec3::<f32>::FIELDS;

#[inline(always)]
fn ease<F: Lanes>(batch: Batch<F>, activated: u64, state: &mut [Column], decay: Decay<F>, goal: F) -> F {
    let last: Eased<F> = batch.load(state);
    let mut lag = decay.step(last.lag, goal - last.goal);
    if batch.any_of(activated) {
        lag = select(batch.mask(activated), goal.zero(), lag);
    }
    batch.store(state, Eased { goal, lag });
    goal + lag
}

/// The aim's target point, and the radius about it that holds the group.
#[inline(always)]
fn group<F: Lanes>(batch: Batch<F>, frame: &Frame) -> (Vec3<F>, F) {
    let point: Vec3<F> = batch.load(&frame.subjects[AIM]);
    (point, batch.load::<F>(&frame.group[3..]) + (point - batch.load(&frame.group)).length())
}

// Where the loops below find their numbers among the frame's spare columns.
const FIT: usize = 0;
const LENS: usize = Fit::<f32>::FIELDS;

#[inline(always)]
pub fn dolly<F: Lanes>(lanes: F, chunk: &Chunk<'_>, state: &mut [Column], frame: &mut Frame) {
    let ((state, lags), same) = (state[..DOLLY_FIELDS].split_at_mut(Eased::<F>::FIELDS), chunk.is_unadjusted());
    for batch in batches(lanes, if same { 1 } else { chunk.rows }) {
        let (fit, height): (Fit<F>, F) =
            (chunk.tuned(batch, |tuning| &tuning.corrections.framing), half_height(batch.load(&frame.fov_deg)));
        let crowding = Room::new(fit, chunk.adjustments(batch).aspect).crowding(height);
        batch.store(&mut frame.spare[FIT..], fit);
        // The distance that is wanted for each metre of a group's reach.
        batch.store(&mut frame.spare[LENS..], (crowding / (height * height) + 1.0).sqrt());
    }
    let activated = chunk.marks[Mark::Activated];
    for batch in batches(lanes, chunk.rows) {
        let (tuned, (point, reach)) = (batch.or_first(same), group(batch, frame));
        let fit: Fit<F> = tuned.load(&frame.spare[FIT..]);
        let wanted = (reach * tuned.load::<F>(&frame.spare[LENS..])).within(fit.nearest, fit.furthest);

        // A long arm would magnify every jolt of the point that it swings about, so that is damped like the body.
        let Subject { moved, .. } = batch.load(&frame.subjects[AIM]);
        let lag: Vec3<F> = fit.body_decay.step(batch.load(lags), moved);
        batch.store(lags, lag);
        let point = point + lag;

        // Easing the difference, and not the distance, keeps the body's own damping.
        let arm = batch.load::<Vec3<F>>(&frame.position) - point;
        let (length, behind) = (arm.length(), Vec3::new(lanes.zero(), lanes.splat(-1.0), lanes.zero()));
        let distance = length + ease(batch, activated, state, fit.decay, wanted - length);
        batch.store(
            &mut frame.position,
            point + arm.direction_or(1e-4, behind) * distance.within(fit.nearest, fit.furthest),
        );
    }
}

/// It is short loops because the processor overlaps their rounds, which hides the latency of roots and divisions.
#[inline(always)]
pub fn zoom<F: Lanes>(lanes: F, chunk: &Chunk<'_>, state: &mut [Column], frame: &mut Frame) {
    const WIDEST: usize = LENS + Room::<f32>::FIELDS;
    const SLOPE: usize = WIDEST + 1;
    let (state, same) = (&mut state[..ZOOM_FIELDS], chunk.is_unadjusted());
    for batch in batches(lanes, if same { 1 } else { chunk.rows }) {
        let fit: Fit<F> = chunk.tuned(batch, |tuning| &tuning.corrections.framing);
        let room = Room::new(fit, chunk.adjustments(batch).aspect);
        batch.store(&mut frame.spare[FIT..], fit);
        batch.store(&mut frame.spare[LENS..], room);
        batch.store(&mut frame.spare[WIDEST..], room.crowding(fit.widest_slope).sqrt());
    }
    for batch in batches(lanes, chunk.rows) {
        let (point, reach) = group(batch, frame);
        let arm = batch.load::<Vec3<F>>(&frame.position) - point;
        batch.store(&mut frame.spare[SLOPE..], reach / (arm.dot(arm) - reach * reach).at_least(TINY).sqrt());
    }
    for batch in batches(lanes, chunk.rows) {
        // One round from the widest lens gives a lens that is wide enough; a second takes most of the slack out.
        let (tuned, slope): (_, F) = (batch.or_first(same), batch.load(&frame.spare[SLOPE..]));
        let (fit, room): (Fit<F>, Room<F>) = (tuned.load(&frame.spare[FIT..]), tuned.load(&frame.spare[LENS..]));
        let ample = (slope * tuned.load::<F>(&frame.spare[WIDEST..])).lesser(fit.widest_slope);
        batch.store(&mut frame.spare[SLOPE..], slope * room.crowding(ample).sqrt());
    }
    let activated = chunk.marks[Mark::Activated];
    for batch in batches(lanes, chunk.rows) {
        let fit: Fit<F> = batch.or_first(same).load(&frame.spare[FIT..]);
        let wanted = atan2(batch.load::<F>(&frame.spare[SLOPE..]), lanes.splat(1.0)) * (360.0 / PI);
        let fov_deg = ease(batch, activated, state, fit.decay, wanted.within(fit.narrowest_deg, fit.widest_deg));
        batch.store(&mut frame.fov_deg, fov_deg.within(fit.narrowest_deg, fit.widest_deg));
    }
}
