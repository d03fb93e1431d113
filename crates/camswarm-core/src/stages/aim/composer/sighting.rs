//! Where a level camera sees a direction, and how it must turn to see it somewhere else.

use crate::model::screen::{BESIDE, ScreenPoint};
use crate::simd::lanes::{Lanes, Record, record, select};
use crate::simd::math::{Quat, TINY, Vec3};

record! {
    /// How a unit direction is to be seen: its level parts beside and along the camera's heading, and its place upwards.
    pub struct Bearing<F> { right: F, ahead: F, up: F }
}

impl<F: Lanes> Bearing<F> {
    /// For seeing it at `spot`. Near the vertical no level camera can, so there it gives way towards the middle.
    #[inline(always)]
    pub fn new(Vec3 { x, y, z }: Vec3<F>, spot: ScreenPoint<F>) -> Self {
        const ROOM: f32 = 0.98;
        let (flat_square, spread) = (x * x + y * y, (spot.right * spot.right + spot.up * spot.up + 1.0).sqrt());
        let widest = flat_square.sqrt() * ROOM;
        let right = (spot.right / spread).within(-widest, widest);
        let ahead = (flat_square - right * right).at_least(0.0).sqrt();
        let up = spot.up * (ahead * ROOM / (-spot.up * z).at_least(TINY)).at_most(1.0);
        Self { right, ahead, up: select((spot.up * z).below(0.0), up, spot.up) }
    }
}

record! {
    /// A level rotation: the flat unit direction that it faces, and the cosine and sine of its pitch.
    pub struct LevelRotation<F> { x: F, y: F, level: F, rise: F }
}

impl<F: Lanes> LevelRotation<F> {
    /// Facing +Y.
    #[inline(always)]
    pub fn north(lanes: F) -> Self {
        Self { y: lanes.splat(1.0), level: lanes.splat(1.0), ..Self::zeroed(lanes) }
    }

    /// The level rotation with the forward direction of another, and where that is level the whole of it.
    #[inline(always)]
    pub fn of(rotation: Quat<F>) -> Self {
        let forward = rotation.forward();
        let Vec3 { x, y, .. } = rotation.flat_forward();
        Self { x, y, level: forward.flat_length(), rise: forward.z }
    }

    #[inline(always)]
    pub fn forward(self) -> Vec3<F> {
        Vec3::new(self.x * self.level, self.y * self.level, self.rise)
    }

    /// It must not be vertical.
    #[inline(always)]
    pub fn rotation(self) -> Quat<F> {
        let forward = self.forward();
        Quat::facing(forward, forward.flat_length(), forward.length())
    }

    /// Where it sees a unit direction, and the lanes where that is not ahead at all.
    #[inline(always)]
    pub fn sees(self, direction: Vec3<F>) -> (ScreenPoint<F>, F::Mask) {
        let (spot, depth) = self.at_depth(direction);
        let scale = depth.at_least(BESIDE).inverse();
        (ScreenPoint { right: spot.right * scale, up: spot.up * scale }, depth.below(BESIDE))
    }

    /// Where it sees a unit direction further from the middle than `limit`, or not at all.
    #[inline(always)]
    pub fn loses(self, direction: Vec3<F>, limit: ScreenPoint<F>) -> F::Mask {
        let (spot, depth) = self.at_depth(direction);
        depth.below(BESIDE)
            | (limit.right * depth).less_than(spot.right.abs())
            | (limit.up * depth).less_than(spot.up.abs())
    }

    /// A unit direction's parts across the picture, and along the line of sight.
    #[inline(always)]
    pub fn at_depth(self, direction: Vec3<F>) -> (ScreenPoint<F>, F) {
        let (ahead, right) = (direction.x * self.x + direction.y * self.y, direction.x * self.y - direction.y * self.x);
        let (depth, up) = (ahead * self.level + direction.z * self.rise, direction.z * self.level - ahead * self.rise);
        (ScreenPoint { right, up }, depth)
    }

    /// Turned so that it sees a unit direction at a bearing.
    #[inline(always)]
    pub fn placing(self, direction: Vec3<F>, Bearing { right, ahead, up }: Bearing<F>) -> Self {
        let Vec3 { x, y, z } = direction;
        let flat_square = x * x + y * y;
        // Each angle is the subject's own less the one that it is to be seen at: a division of complex numbers.
        let (level, rise) = (ahead + z * up, z - ahead * up);
        let (tilt_scale, turn_scale) =
            ((level * level + rise * rise).at_least(TINY).sqrt().inverse(), flat_square.at_least(TINY).inverse());
        let overhead = flat_square.below(1e-8);
        Self {
            x: select(overhead, self.x, (x * ahead - y * right) * turn_scale),
            y: select(overhead, self.y, (y * ahead + x * right) * turn_scale),
            level: level * tilt_scale,
            rise: rise * tilt_scale,
        }
    }
}
