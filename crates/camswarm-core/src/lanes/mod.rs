//! The lane type that every kernel is written over, once.
//!
//! Only operations that IEEE 754 defines exactly are offered, so every width gives the same bits.

mod level;
mod record;
mod scalar;
mod vector;

use std::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Not, Sub};

pub(crate) use level::with_lanes;
pub use level::{Level, Simd};
pub(crate) use record::record;
pub use record::{Nothing, Record, Sink, Source, from_floats, select, to_floats, to_quads};

/// Four floats of a record: the unit that is loaded whole and transposed.
pub type Quad = [f32; 4];

/// One yes or no for each lane.
pub trait Mask: Copy + BitAnd<Output = Self> + BitOr<Output = Self> + Not<Output = Self> {
    /// Lane 0 is the lowest bit.
    fn bits(self) -> u64;
}

/// One `f32` for each of `WIDTH` rows.
///
/// A value also proves that its instruction set is present, which is why constructors take `self`.
pub trait Lanes:
    Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
    + Add<f32, Output = Self>
    + Sub<f32, Output = Self>
    + Mul<f32, Output = Self>
{
    const WIDTH: usize;
    type Mask: Mask;

    fn splat(self, value: f32) -> Self;
    fn load(self, values: &[f32]) -> Self;
    fn store(self, values: &mut [f32]);
    fn mask(self, bits: u64) -> Self::Mask;
    fn sqrt(self) -> Self;
    fn abs(self) -> Self;
    fn less_than(self, other: Self) -> Self::Mask;
    fn choose(mask: Self::Mask, yes: Self, no: Self) -> Self;
    /// Loads a quad for each lane and transposes them.
    fn gather(self, quad: impl Fn(usize) -> Quad) -> [Self; 4];
    /// The first half of the inverse of [`Lanes::gather`].
    fn transpose(values: [Self; 4]) -> [Self; 4];
    /// The second half: one lane's quad.
    fn quad(transposed: &[Self; 4], lane: usize) -> Quad;
    /// Each lane's whole part, for values from 0 to 2³¹.
    fn indices(self) -> [u32; 8];
    /// Runs `work` with this level's instructions, from a function that was compiled without them.
    fn enabling<R>(self, work: impl FnOnce() -> R) -> R;

    #[inline(always)]
    fn zero(self) -> Self {
        self.splat(0.0)
    }

    #[inline(always)]
    fn below(self, limit: f32) -> Self::Mask {
        self.less_than(self.splat(limit))
    }

    #[inline(always)]
    fn above(self, limit: f32) -> Self::Mask {
        self.splat(limit).less_than(self)
    }

    /// Reads a lane that holds 0 or 1 as a flag.
    #[inline(always)]
    fn is_set(self) -> Self::Mask {
        self.above(0.5)
    }

    /// 1 where the mask is set, else 0.
    #[inline(always)]
    fn flag(self, mask: Self::Mask) -> Self {
        Self::choose(mask, self.splat(1.0), self.zero())
    }

    // Compare and select, because the native minimum and maximum differ between instruction sets on zeros.
    #[inline(always)]
    fn lesser(self, other: Self) -> Self {
        Self::choose(self.less_than(other), self, other)
    }

    #[inline(always)]
    fn greater(self, other: Self) -> Self {
        Self::choose(other.less_than(self), self, other)
    }

    #[inline(always)]
    fn within(self, low: Self, high: Self) -> Self {
        self.greater(low).lesser(high)
    }

    #[inline(always)]
    fn at_most(self, limit: f32) -> Self {
        self.lesser(self.splat(limit))
    }

    #[inline(always)]
    fn at_least(self, limit: f32) -> Self {
        self.greater(self.splat(limit))
    }

    #[inline(always)]
    fn between(self, low: f32, high: f32) -> Self {
        self.at_least(low).at_most(high)
    }

    #[inline(always)]
    fn one_minus(self) -> Self {
        self.splat(1.0) - self
    }

    #[inline(always)]
    fn inverse(self) -> Self {
        self.splat(1.0) / self
    }
}

/// The positions of the set bits, lowest first.
#[inline(always)]
pub fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}
