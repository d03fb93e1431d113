//! What one view sees, as a formula over lanes.

pub use crate::model::head_start::Sphere;
use crate::model::pose::PoseLanes;
use crate::simd::lanes::{Lanes, record, select};
use crate::simd::math::{Vec3, half_sin_cos};

/// A near plane beyond everything, in metres, which is what a slot without a view has.
const BLIND: f32 = 1e18;

impl Sphere<f32> {
    /// It fills the places that are left in a list, and no view sees it.
    pub const NOTHING: Self = Self { centre: Vec3 { x: 0.0, y: 0.0, z: 0.0 }, radius: f32::NEG_INFINITY };
}

record! {
    /// What a pose leaves out of a view's lens.
    pub struct Optics<F> { aspect: F, near: F, far: F }
}

record! {
    /// An angle, by its sine and cosine.
    pub struct Angle<F> { sin: F, cos: F }
}

impl<F: Lanes> Angle<F> {
    /// The sum, which stops at a right angle.
    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        let (sin, cos) = (self.sin * other.cos + self.cos * other.sin, self.cos * other.cos - self.sin * other.sin);
        Self { sin: select(cos.below(0.0), sin.splat(1.0), sin), cos: cos.at_least(0.0) }
    }
}

record! {
    /// The planes of a frustum whose sides meet in the eye. Opposite sides mirror each other, so two tests do for four.
    pub struct Planes<F> {
        eye: Vec3<F>,
        /// The picture's right, times the cosine of half its width.
        across: Vec3<F>,
        /// Its up, times the cosine of half its height.
        upward: Vec3<F>,
        forward: Vec3<F>,
        sin_wide: F,
        sin_tall: F,
        near: F,
        far: F,
    }
}

record! {
    /// How far the sides of an orthographic view pass from its eye, in metres. A perspective view has zeros.
    pub struct Aperture<F> { wide: F, tall: F }
}

/// A view's frustum.
#[derive(Clone, Copy)]
pub struct Cone<F> {
    pub planes: Planes<F>,
    /// Only where some view of the chunk is orthographic, so that other chunks do not pay for it.
    pub aperture: Option<Aperture<F>>,
}

impl<F: Lanes> Cone<F> {
    /// With each side leaning out by `margin` more. An orthographic picture's `height` is above 0.
    #[inline(always)]
    pub fn of(pose: PoseLanes<F>, optics: Optics<F>, height: Option<F>, margin: Angle<F>) -> Self {
        let (mut sin, mut cos) = half_sin_cos(pose.fov_deg * 1.0_f32.to_radians());
        let mut aperture = None;
        if let Some(height) = height {
            (sin, cos) = (select(height.above(0.0), sin.zero(), sin), select(height.above(0.0), cos.splat(1.0), cos));
            let tall = height * 0.5 * margin.cos.at_least(0.0);
            aperture = Some(Aperture { wide: tall * optics.aspect, tall });
        }
        let ([right, forward, up], width) = (pose.rotation.axes(), sin * optics.aspect);
        let scale = (width * width + cos * cos).sqrt().inverse();
        let (wide, tall) =
            (Angle { sin: width * scale, cos: cos * scale }.plus(margin), Angle { sin, cos }.plus(margin));
        let planes = Planes {
            eye: pose.position,
            across: right * wide.cos,
            upward: up * tall.cos,
            forward,
            sin_wide: wide.sin,
            sin_tall: tall.sin,
            near: select(pose.fov_deg.above(0.0), optics.near.at_most(BLIND), sin.splat(BLIND)),
            far: optics.far.at_most(BLIND / 10.0),
        };
        Self { planes, aperture }
    }

    /// The metres by which the end of a `line` from the eye is outside the plane that it is furthest outside.
    #[inline(always)]
    pub fn excess(&self, line: Vec3<F>) -> F {
        let Planes { across, upward, forward, sin_wide, sin_tall, near, far, .. } = self.planes;
        let depth = line.dot(forward);
        let mut aside = line.dot(across).abs() - depth * sin_wide;
        let mut above = line.dot(upward).abs() - depth * sin_tall;
        if let Some(Aperture { wide, tall }) = self.aperture {
            (aside, above) = (aside - wide, above - tall);
        }
        aside.greater(above).greater((near - depth).greater(depth - far))
    }

    #[inline(always)]
    pub fn misses(&self, sphere: Sphere<F>) -> F::Mask {
        sphere.radius.less_than(self.excess(sphere.centre - self.planes.eye))
    }
}
