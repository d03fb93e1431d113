//! Keeping a whole group in the picture.

use std::f32::consts::PI;

use crate::camera::{Camera, FOV_RANGE_DEG};
use crate::frame::{AIM, Frame};
use crate::lanes::{Lanes, Record, record, select};
use crate::math::{Decay, TINY, Vec3, atan2, half_sin_cos};
use crate::settings::{Checker, choices, metres, settings};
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

impl<F: Lanes> Fit<F> {
    /// The square of the picture's half height over the tangent of the widest cone about the group's centre that fits.
    ///
    /// It grows with `height`, and for a centred group does not depend on it.
    #[inline(always)]
    fn crowding(self, height: F, aspect: F) -> F {
        let width = height * aspect;
        let (right, up) = (self.across * width, self.up * height);
        let spread = right * right + up * up + 1.0;
        let (beside, above) = (self.across.one_minus() * aspect, self.up.one_minus());
        // From the distance between the line to the centre and each plane of the frustum.
        let sideways = (spread * (width * width + 1.0) - (width - right) * (width - right)).at_least(1.0);
        let vertically = (spread * (height * height + 1.0) - (height - up) * (height - up)).at_least(1.0);
        (sideways / (beside * beside)).greater(vertically / (above * above)) / (self.fill * self.fill)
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
fn ease<F: Lanes>(batch: Batch<F>, chunk: &Chunk<'_>, state: &mut [Column], decay: Decay<F>, goal: F) -> F {
    let (last, fresh): (Eased<F>, _) = (batch.load(state), batch.mask(chunk.marks[Mark::Activated]));
    let lag = select(fresh, goal.zero(), decay.step(last.lag, goal - last.goal));
    batch.store(state, Eased { goal, lag });
    goal + lag
}

/// Half the picture's height at a depth of one metre.
#[inline(always)]
fn half_height<F: Lanes>(fov_deg: F) -> F {
    let (sin, cos) = half_sin_cos(fov_deg * (PI / 180.0));
    sin / cos
}

/// The aim's target point, and the radius about it that holds the group.
#[inline(always)]
fn group<F: Lanes>(batch: Batch<F>, chunk: &Chunk<'_>, frame: &Frame) -> (Vec3<F>, F) {
    let point: Vec3<F> = batch.load(&frame.points[AIM]);
    let target = chunk.inputs.targets.motions().gather(batch, chunk.aim_targets);
    (point, target.radius + (point - target.position).length())
}

#[inline(always)]
pub fn dolly<F: Lanes>(lanes: F, chunk: &Chunk<'_>, state: &mut [Column], frame: &mut Frame) {
    let ((state, lags), moved) = (state.split_at_mut(Eased::<F>::FIELDS), frame.aim_moved as usize % 2);
    for batch in batches(lanes, chunk.rows) {
        let fit: Fit<F> = chunk.tuned(batch, |tuning| &tuning.corrections.framing);
        let ((point, reach), height) = (group(batch, chunk, frame), half_height(batch.load::<F>(&frame.fov_deg)));
        let crowding = fit.crowding(height, chunk.adjustments(batch).aspect);
        let wanted = (reach * (crowding / (height * height) + 1.0).sqrt()).within(fit.nearest, fit.furthest);

        // A long arm would magnify every jolt of the point that it swings about, so that is damped like the body.
        let lag: Vec3<F> = fit.body_decay.step(batch.load(lags), batch.load(&frame.moved[moved]));
        batch.store(lags, lag);
        let point = point + lag;

        // Easing the difference, and not the distance, keeps the body's own damping.
        let arm = batch.load::<Vec3<F>>(&frame.position) - point;
        let (length, behind) = (arm.length(), Vec3::new(lanes.zero(), lanes.splat(-1.0), lanes.zero()));
        let distance = length + ease(batch, chunk, state, fit.decay, wanted - length);
        batch.store(
            &mut frame.position,
            point + arm.direction_or(1e-4, behind) * distance.within(fit.nearest, fit.furthest),
        );
    }
}

#[inline(always)]
pub fn zoom<F: Lanes>(lanes: F, chunk: &Chunk<'_>, state: &mut [Column], frame: &mut Frame) {
    for batch in batches(lanes, chunk.rows) {
        let fit: Fit<F> = chunk.tuned(batch, |tuning| &tuning.corrections.framing);
        let (point, reach) = group(batch, chunk, frame);
        let arm = batch.load::<Vec3<F>>(&frame.position) - point;
        let tangent = (arm.dot(arm) - reach * reach).at_least(TINY).sqrt();
        // One round from the widest lens gives a lens that is wide enough; a second takes most of the slack out.
        let (aspect, slope) = (chunk.adjustments(batch).aspect, reach / tangent);
        let ample = (slope * fit.crowding(fit.widest_slope, aspect).sqrt()).lesser(fit.widest_slope);
        let wanted = atan2(reach * fit.crowding(ample, aspect).sqrt(), tangent) * (360.0 / PI);
        let fov_deg = ease(batch, chunk, state, fit.decay, wanted.within(fit.narrowest_deg, fit.widest_deg));
        batch.store(&mut frame.fov_deg, fov_deg.within(fit.narrowest_deg, fit.widest_deg));
    }
}
