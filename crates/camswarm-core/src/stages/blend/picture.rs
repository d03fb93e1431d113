//! A shot as numbers that can be mixed, subtracted and extrapolated.

use crate::model::pose::Shot;
use crate::simd::lanes::{Lanes, Record, record, select};
use crate::simd::math::{Quat, TINY, Vec3, atan2, fov_of, half_height, half_sin_cos, mix, wrap};

record! {
    /// A turn about +Z, then a tilt about a level axis, in radians. A mix of level rotations is level.
    pub struct Attitude<F> { heading: F, pitch: F, roll: F }
}

impl<F: Lanes> Attitude<F> {
    #[inline(always)]
    pub fn of(rotation: Quat<F>) -> Self {
        let (Vec3 { x, y, z }, w) = (rotation.axis, rotation.w);
        let (upright, tilted) = ((w * w + z * z).sqrt(), (x * x + y * y).sqrt());
        // Upside down, any heading will do.
        let upside_down = upright.below(1e-6);
        let (sin, cos) = (select(upside_down, z.zero(), z), select(upside_down, z.splat(1e-6), w));
        let scale = atan2(tilted, upright) * 2.0 / (tilted * upright.at_least(1e-6)).at_least(TINY);
        Self { heading: atan2(sin, cos) * 2.0, pitch: (x * cos + y * sin) * scale, roll: (y * cos - x * sin) * scale }
    }

    #[inline(always)]
    pub fn rotation(self) -> Quat<F> {
        let (sin, cos) = half_sin_cos(self.heading);
        let Quat { axis: tilt, w } = Quat::from_vector(Vec3::new(self.pitch, self.roll, sin.zero()));
        Quat { axis: Vec3::new(tilt.x * cos - tilt.y * sin, tilt.x * sin + tilt.y * cos, w * sin), w: w * cos }
    }
}

record! {
    pub struct Picture<F> {
        position: Vec3<F>,
        /// A point in the middle of the frame.
        look_point: Vec3<F>,
        attitude: Attitude<F>,
        fov_deg: F,
        /// How much the look point, and not the attitude, decides the rotation: 0 to 1.
        looking: F,
    }
}

impl<F: Lanes> Picture<F> {
    #[inline(always)]
    pub fn without_attitude(shot: Shot<F>) -> Self {
        /// Where an aim without a look point is taken to look, in metres.
        const STAND_IN_FOCUS: f32 = 5.0;
        let (pose, looks) = (shot.pose, shot.focus.above(0.0));
        let focus = select(looks, shot.focus, shot.focus.splat(STAND_IN_FOCUS));
        Self {
            position: pose.position,
            look_point: pose.position + pose.rotation.forward() * focus,
            attitude: Attitude::zeroed(focus),
            fov_deg: pose.fov_deg,
            // A look point at the camera says nothing about its rotation.
            looking: (shot.focus * 10.0).at_most(1.0),
        }
    }

    /// The difference, with headings the short way round.
    #[inline(always)]
    pub fn minus(self, other: Self) -> Self {
        let mut difference = self.zip(
            other,
            #[inline(always)]
            |own, other| own - other,
        );
        difference.attitude.heading = wrap(difference.attitude.heading);
        difference
    }

    #[inline(always)]
    pub fn scaled(self, scale: F) -> Self {
        self.zip(
            self,
            #[inline(always)]
            |own, _| own * scale,
        )
    }
}

/// The field of view that shows the mix of two pictures' heights at their look points, from a `distance`.
#[inline(always)]
pub fn fov_by_size<F: Lanes>([from, to]: [Picture<F>; 2], weight: F, distance: F) -> F {
    /// A blend that passes through its look point opens no wider than this, unless an end does.
    const WIDEST_DEG: f32 = 120.0;
    let (from_depth, to_depth) = ((from.look_point - from.position).length(), (to.look_point - to.position).length());
    let height = mix(from_depth * half_height(from.fov_deg), to_depth * half_height(to.fov_deg), weight);
    let by_size = fov_of(height.at_least(0.0), distance).lesser(from.fov_deg.greater(to.fov_deg).at_least(WIDEST_DEG));
    // A look point at its camera gives a picture no height to go by.
    mix(mix(from.fov_deg, to.fov_deg, weight), by_size, (from_depth.lesser(to_depth) * 10.0 - 1.0).between(0.0, 1.0))
}
