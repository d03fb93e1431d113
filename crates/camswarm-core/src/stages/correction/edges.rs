//! Keeping the edges of a picture within a box, for a camera that does not turn.
//!
//! The picture is taken where it falls on the *stage*: the plane through the subject that lies across the axis
//! nearest to the line of sight. The camera moves along that plane, which carries the picture along exactly.

use super::StageVariant;
use super::confiner::{Bounds, Confiner, Walls, confine};
use super::span::untugged;
use crate::kernel::context::Context;
use crate::kernel::passes::stage::StageCode;
use crate::kernel::stage::{StageKernel, StagePoint};
use crate::kernel::tuning::{PackedParams, pack};
use crate::model::pose::PoseLanes;
use crate::simd::lanes::{Lanes, Nothing, Record, apart};
use crate::simd::math::{Quat, Vec3, half_height};

/// What a camera sees: a picture of `half_height` at the camera, which grows by `spread` with each metre of depth.
#[derive(Clone, Copy)]
pub struct Beam<F: Lanes> {
    pub horizon: Quat<F>,
    /// In the horizon's axes.
    pub rotation: Quat<F>,
    pub half_height: F,
    pub spread: F,
    pub aspect: F,
}

impl<F: Lanes> Beam<F> {
    /// The nearest place to `position` from which the picture is within the walls, or centred where it cannot be.
    #[inline(always)]
    pub fn confined(self, position: Vec3<F>, subject: Vec3<F>, Walls { min, max, softness }: Walls<F>) -> Vec3<F> {
        apart!(softness, {
            let (normal, [right, forward, up]) =
                (self.horizon.rotate(nearest_axis(self.rotation.forward())), (self.horizon * self.rotation).axes());
            let (line, across) = (subject - position, right * self.aspect);
            let first = self.corner(across + up, forward, line, normal);
            let mut seen = Bounds { min: first, max: first };
            for corner in [across - up, up - across, -across - up] {
                seen = seen.including(self.corner(corner, forward, line, normal));
            }
            let (low, high) = (min - seen.min, max - seen.max);
            // Where the horizon has tipped the stage off the world's axes, each counts as far as it lies in the stage.
            let by = Vec3::new(
                way_in(position.x, low.x, high.x, softness) * (normal.x * normal.x).one_minus(),
                way_in(position.y, low.y, high.y, softness) * (normal.y * normal.y).one_minus(),
                way_in(position.z, low.z, high.z, softness) * (normal.z * normal.z).one_minus(),
            );
            position + (by - normal * by.dot(normal))
        })
    }

    /// From the camera to where a corner of the picture falls on the stage, which is at `line`.
    #[inline(always)]
    fn corner(self, corner: Vec3<F>, forward: Vec3<F>, line: Vec3<F>, normal: Vec3<F>) -> Vec3<F> {
        let (start, way) = (corner * self.half_height, forward + corner * self.spread);
        // A corner above the stage's horizon is taken to fall far away.
        start + way * ((line - start).dot(normal) / way.dot(normal).at_least(0.05)).at_least(0.0)
    }
}

/// The unit vector along the axis that is nearest to a direction. A view at 45° down is a view of the
/// ground, and so is one at 10° that is over 15° off facing a wall, as an isometric one is.
#[inline(always)]
fn nearest_axis<F: Lanes>(Vec3 { x, y, z }: Vec3<F>) -> Vec3<F> {
    let (along, across) = (x.abs().greater(y.abs()), x.abs().lesser(y.abs()));
    let is_z = along.less_than(z.abs() + 1e-3) | (along * 0.27).less_than(across) & z.abs().above(0.17);
    let is_x = !is_z & y.abs().less_than(x.abs());
    Vec3::new(x * x.flag(is_x), y * x.flag(!is_z & !is_x), z * x.flag(is_z)).direction_or(0.1, Vec3::zeroed(x))
}

/// The move that brings a coordinate from `low` to `high`, or half way between them if they have crossed.
#[inline(always)]
fn way_in<F: Lanes>(free: F, low: F, high: F, softness: F) -> F {
    let middle = (low + high) * 0.5;
    confine(free, low.lesser(middle), high.greater(middle), softness) - free
}

/// The confiner of a perspective picture's edges.
pub struct Edges(pub Confiner);

impl StageVariant for Edges {
    fn code(&self) -> StageCode {
        StageCode::of::<Self>().keeping_lens()
    }

    fn packed(&self, dt: f64) -> PackedParams {
        pack(self.params(dt))
    }
}

impl StageKernel for Edges {
    const AT: StagePoint = StagePoint::BeforeAim;

    type Params<F: Lanes> = Walls<F>;
    type State<F: Lanes> = Nothing<F>;

    fn params(&self, dt: f64) -> Walls<f32> {
        self.0.params(dt)
    }

    #[inline(always)]
    fn evaluate<F: Lanes>(
        _: &mut Nothing<F>,
        walls: Walls<F>,
        pose: PoseLanes<F>,
        cx: &impl Context<F>,
    ) -> PoseLanes<F> {
        let (horizon, rotation, spread) = (cx.horizon(), cx.fixed_rotation(), half_height(pose.fov_deg));
        let beam = Beam { horizon, rotation, half_height: cx.zero(), spread, aspect: cx.aspect() };
        PoseLanes { position: beam.confined(pose.position, untugged(cx), walls), ..pose }
    }
}
