//! Keeping a camera within a box.

use super::StageVariant;
use crate::base::limits::MAX_METRES;
use crate::base::settings::{Checker, settings};
use crate::kernel::context::Context;
use crate::kernel::passes::stage::StageCode;
use crate::kernel::stage::{StageKernel, StagePoint};
use crate::kernel::tuning::{PackedParams, pack};
use crate::model::pose::PoseLanes;
use crate::simd::lanes::{Lanes, Nothing, Record, record};
use crate::simd::math::{TINY, Vec3, metres, point};

settings! {
    /// A box along the world's axes that a camera stays in.
    #[derive(Copy)]
    pub struct Confiner {
        /// Its lowest corner, in metres.
        min: [f32; 3] as impl Into<[f32; 3]> = [-MAX_METRES; 3],
        /// Its highest corner, in metres.
        max: [f32; 3] as impl Into<[f32; 3]> = [MAX_METRES; 3],
        /// How far from a wall the camera starts to slow down, in metres, 0 or more. At 0 it stops dead.
        softness: f32 = 0.0,
        /// Keeps the picture's edges within the box and not the camera, and centres on a box that is too small. The aim
        /// must be `fixed`.
        picture: bool = false,
    }
}

impl Confiner {
    pub(crate) fn check(&self, check: &mut Checker) {
        check.finite("min", &self.min);
        check.finite("max", &self.max);
        let inverted = self.min.iter().zip(self.max).any(|(&min, max)| min > max);
        check.require("max", !inverted, || format!("must be nowhere below min ({:?}), not {:?}", self.min, self.max));
        check.not_negative("softness", self.softness);
    }

    /// Its walls, without their cushions.
    pub(crate) fn bounds(&self) -> Bounds<f32> {
        Bounds { min: point(self.min), max: point(self.max) }
    }

    pub(crate) fn shift(&mut self, by: Vec3<f32>) {
        for corner in [&mut self.min, &mut self.max] {
            *corner = (point(*corner) + by).bounded().into();
        }
    }
}

record! {
    pub struct Bounds<F> { min: Vec3<F>, max: Vec3<F> }
}

impl Bounds<f32> {
    pub const ENDLESS: Self = Self {
        min: Vec3 { x: f32::MIN, y: f32::MIN, z: f32::MIN },
        max: Vec3 { x: f32::MAX, y: f32::MAX, z: f32::MAX },
    };
}

impl<F: Lanes> Bounds<F> {
    /// Grown until they hold a point.
    #[inline(always)]
    pub fn including(self, point: Vec3<F>) -> Self {
        Self { min: self.min.zip(point, F::lesser), max: self.max.zip(point, F::greater) }
    }

    /// The nearest point within them.
    #[inline(always)]
    pub fn hold(self, Vec3 { x, y, z }: Vec3<F>) -> Vec3<F> {
        let Self { min, max } = self;
        Vec3::new(x.within(min.x, max.x), y.within(min.y, max.y), z.within(min.z, max.z))
    }
}

record! {
    pub struct Walls<F> { min: Vec3<F>, max: Vec3<F>, softness: F }
}

/// Past the start of a cushion a parabola takes over, which comes to rest on the wall.
#[inline(always)]
pub fn confine<F: Lanes>(free: F, min: F, max: F, softness: F) -> F {
    let cushion = softness.lesser((max - min) * 0.5);
    let clear = free.within(min + cushion, max - cushion);
    let pressed = (free - clear).within(cushion * -2.0, cushion * 2.0);
    (clear + pressed - pressed * pressed.abs() / (cushion * 4.0).at_least(TINY)).within(min, max)
}

impl StageVariant for Confiner {
    fn code(&self) -> StageCode {
        StageCode::of::<Self>().keeping_lens()
    }

    fn packed(&self, dt: f64) -> PackedParams {
        pack(self.params(dt))
    }
}

#[doc(hidden)]
impl StageKernel for Confiner {
    const AT: StagePoint = StagePoint::BeforeAim;
    type Params<F: Lanes> = Walls<F>;
    type State<F: Lanes> = Nothing<F>;

    fn params(&self, _: f64) -> Walls<f32> {
        Walls { min: point(self.min), max: point(self.max), softness: metres(self.softness) }
    }

    #[inline(always)]
    fn evaluate<F: Lanes>(
        _: &mut Nothing<F>,
        walls: Walls<F>,
        pose: PoseLanes<F>,
        _: &impl Context<F>,
    ) -> PoseLanes<F> {
        let (Walls { min, max, softness }, free) = (walls, pose.position);
        let position = Vec3::new(
            confine(free.x, min.x, max.x, softness),
            confine(free.y, min.y, max.y, softness),
            confine(free.z, min.z, max.z, softness),
        );
        PoseLanes { position, ..pose }
    }
}

/// The confiner once more, after plug-in stages that may have moved the camera.
pub struct LastWalls(pub Confiner);

impl StageVariant for LastWalls {
    fn code(&self) -> StageCode {
        StageCode::of::<Self>().keeping_lens()
    }

    fn packed(&self, dt: f64) -> PackedParams {
        pack(self.params(dt))
    }
}

impl StageKernel for LastWalls {
    const AT: StagePoint = StagePoint::AfterAim;
    type Params<F: Lanes> = Bounds<F>;
    type State<F: Lanes> = Nothing<F>;

    fn params(&self, _: f64) -> Bounds<f32> {
        self.0.bounds()
    }

    #[inline(always)]
    fn evaluate<F: Lanes>(
        _: &mut Nothing<F>,
        walls: Bounds<F>,
        pose: PoseLanes<F>,
        _: &impl Context<F>,
    ) -> PoseLanes<F> {
        PoseLanes { position: walls.hold(pose.position), ..pose }
    }
}
