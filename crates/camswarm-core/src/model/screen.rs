//! Places in a camera's picture, and the line to what it shows there.

use crate::simd::lanes::{Lanes, Record, record, select};
use crate::simd::math::{TINY, Vec3, half_height};

/// A unit direction with less depth than this is not ahead.
pub const BESIDE: f32 = 1e-3;

record! {
    /// A point of the picture: from -1 to 1 as authored, and in metres at a depth of one metre once scaled.
    pub struct ScreenPoint<F> { right: F, up: F }
}

impl<F: Lanes> ScreenPoint<F> {
    /// Half the picture's width and height at a depth of one metre.
    #[inline(always)]
    pub fn half_size(fov_deg: F, aspect: F) -> Self {
        let up = half_height(fov_deg);
        Self { right: up * aspect, up }
    }

    /// Where a camera sees a unit direction that is given in its own axes.
    #[inline(always)]
    pub fn of(spot: Vec3<F>) -> Self {
        Self { right: spot.x, up: spot.z }.times(spot.y.at_least(BESIDE).inverse())
    }

    /// The inverse of [`ScreenPoint::of`].
    #[inline(always)]
    pub fn spot(self) -> Vec3<F> {
        Vec3::new(self.right, self.up.splat(1.0), self.up) * (self.square() + 1.0).sqrt().inverse()
    }

    #[inline(always)]
    pub fn square(self) -> F {
        self.right * self.right + self.up * self.up
    }

    #[inline(always)]
    pub fn times(self, factor: F) -> Self {
        Self { right: self.right * factor, up: self.up * factor }
    }

    #[inline(always)]
    pub fn scaled(self, by: Self) -> Self {
        Self { right: self.right * by.right, up: self.up * by.up }
    }

    #[inline(always)]
    pub fn plus(self, other: Self) -> Self {
        Self { right: self.right + other.right, up: self.up + other.up }
    }

    #[inline(always)]
    pub fn minus(self, other: Self) -> Self {
        Self { right: self.right - other.right, up: self.up - other.up }
    }

    #[inline(always)]
    pub fn within(self, low: Self, high: Self) -> Self {
        Self { right: self.right.within(low.right, high.right), up: self.up.within(low.up, high.up) }
    }

    /// The same, but no further from zero than `end`, and on its side.
    #[inline(always)]
    pub fn short_of(self, end: Self) -> Self {
        let low = Self { right: end.right.at_most(0.0), up: end.up.at_most(0.0) };
        self.within(low, end.minus(low))
    }

    #[inline(always)]
    pub fn is_nonzero(self) -> F::Mask {
        (self.right.abs() + self.up.abs()).above(0.0)
    }
}

record! {
    /// A part of the picture.
    pub struct Region<F> { low: ScreenPoint<F>, high: ScreenPoint<F> }
}

impl<F: Lanes> Region<F> {
    /// As far as `reach` to each side of the middle.
    #[inline(always)]
    pub fn around_middle(reach: ScreenPoint<F>) -> Self {
        Self { low: ScreenPoint::zeroed(reach.up).minus(reach), high: reach }
    }

    /// Grown until it holds a point.
    #[inline(always)]
    pub fn including(self, ScreenPoint { right, up }: ScreenPoint<F>) -> Self {
        Self {
            low: ScreenPoint { right: self.low.right.lesser(right), up: self.low.up.lesser(up) },
            high: ScreenPoint { right: self.high.right.greater(right), up: self.high.up.greater(up) },
        }
    }

    /// A spot brought into it, and the lanes where it was outside.
    ///
    /// A spot behind the camera comes to the middle, since it is as near to one edge as to the other.
    #[inline(always)]
    pub fn hold(self, spot: Vec3<F>) -> (Vec3<F>, F::Mask) {
        let Self { low, high } = self;
        let corner = ScreenPoint { right: high.right.greater(-low.right), up: high.up.greater(-low.up) };
        let least_depth = (corner.square() + 1.0).sqrt().inverse() * 0.5;
        let place = ScreenPoint { right: spot.x, up: spot.z }.times(spot.y.greater(least_depth).inverse());
        let held = place.within(low, high);
        let outside = held.minus(place).is_nonzero() | spot.y.less_than(least_depth);
        (select(outside, held.spot(), spot), outside)
    }
}

record! {
    /// The line from a camera to a point.
    pub struct Sight<F> { direction: Vec3<F>, distance: F }
}

impl<F: Lanes> Sight<F> {
    #[inline(always)]
    pub fn towards(line: Vec3<F>) -> Self {
        let distance = line.length();
        Self { direction: line * distance.at_least(TINY).inverse(), distance }
    }

    /// Where the point is at the camera, and so in no direction.
    #[inline(always)]
    pub fn is_blind(self) -> F::Mask {
        self.distance.below(NO_SIGHT)
    }
}

/// A point closer than this, in metres, is at the camera.
pub const NO_SIGHT: f32 = 1e-4;
