//! The lane type that every kernel is written over, once.
//!
//! Only operations that IEEE 754 defines exactly are offered, so every width gives the same bits.

#[cfg(target_arch = "x86_64")]
mod avx;
mod dispatch;
mod record;
mod scalar;
mod vector;

use std::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Not, Sub};

pub(crate) use dispatch::{apart, apart_in_debug, with_lanes};
pub(crate) use record::record;
pub use record::{
    Both, Nothing, Record, Sink, Source, broadcast, from_floats, scatter_quads, select, to_floats, to_quads,
};

/// Four floats of a record: the unit that is loaded whole and transposed.
pub type Quad = [f32; 4];

/// The most lanes that any level has.
pub const WIDEST: usize = 16;

/// Keeps users from implementing a trait, so that it can gain methods. The facade does not export it.
pub trait Sealed {}

/// One yes or no for each lane. Combine masks with `&`, `|` and `!`, and use one with [`select`].
pub trait Mask: Sealed + Copy + BitAnd<Output = Self> + BitOr<Output = Self> + Not<Output = Self> {
    /// Lane 0 is the lowest bit.
    #[doc(hidden)]
    fn bits(self) -> u64;
}

/// One `f32` for each of several cameras. `f32` itself is one lane.
///
/// It has `+`, `-`, `*` and `/` with other lanes and with an `f32` on the right. Every operation gives the same bits
/// at every width.
pub trait Lanes:
    Sealed
    + Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
    + Add<f32, Output = Self>
    + Sub<f32, Output = Self>
    + Mul<f32, Output = Self>
    + Div<f32, Output = Self>
{
    /// What a comparison gives.
    type Mask: Mask;

    /// `value` in every lane. `self` is not read: it only proves that the processor has its instruction set.
    fn splat(self, value: f32) -> Self;
    /// The square root.
    fn sqrt(self) -> Self;
    /// The value without its sign.
    fn abs(self) -> Self;
    /// Where this is less than `other`.
    fn less_than(self, other: Self) -> Self::Mask;
    #[doc(hidden)]
    fn choose(mask: Self::Mask, yes: Self, no: Self) -> Self;
    /// Runs `work` in a function of its own, which has this level's instructions whether or not its caller does.
    #[doc(hidden)]
    #[inline]
    fn enabling<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    /// 0 in every lane.
    #[inline(always)]
    fn zero(self) -> Self {
        self.splat(0.0)
    }

    /// Where this is less than `limit`.
    #[inline(always)]
    fn below(self, limit: f32) -> Self::Mask {
        self.less_than(self.splat(limit))
    }

    /// Where this is greater than `limit`.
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
    /// The smaller of the two.
    #[inline(always)]
    fn lesser(self, other: Self) -> Self {
        Self::choose(self.less_than(other), self, other)
    }

    /// The larger of the two.
    #[inline(always)]
    fn greater(self, other: Self) -> Self {
        Self::choose(other.less_than(self), self, other)
    }

    /// Held from `low` to `high`.
    #[inline(always)]
    fn within(self, low: Self, high: Self) -> Self {
        self.greater(low).lesser(high)
    }

    /// Held at or below `limit`.
    #[inline(always)]
    fn at_most(self, limit: f32) -> Self {
        self.lesser(self.splat(limit))
    }

    /// Held at or above `limit`.
    #[inline(always)]
    fn at_least(self, limit: f32) -> Self {
        self.greater(self.splat(limit))
    }

    /// Held from `low` to `high`, which are the same in every lane.
    #[inline(always)]
    fn between(self, low: f32, high: f32) -> Self {
        self.at_least(low).at_most(high)
    }

    /// `1 - self`.
    #[inline(always)]
    fn one_minus(self) -> Self {
        self.splat(1.0) - self
    }

    /// `1 / self`.
    #[inline(always)]
    fn inverse(self) -> Self {
        self.splat(1.0) / self
    }
}

/// Lanes that are in the processor's registers, and so can be loaded and stored. Passes need this, and formulas do not.
pub trait SimdLanes: Lanes {
    const WIDTH: usize;
    /// The widest lanes of this level that have at most eight, which is as many branches as a tree's node has.
    type Narrow: SimdLanes;

    fn narrow(self) -> Self::Narrow;
    fn load(self, values: &[f32]) -> Self;
    fn store(self, values: &mut [f32]);
    fn mask(self, bits: u64) -> Self::Mask;
    /// Loads a quad for each lane and transposes them.
    fn gather(self, quad: impl Fn(usize) -> Quad) -> [Self; 4];
    /// Starts to undo [`SimdLanes::gather`]. [`SimdLanes::quad`] then picks each lane's quad out of the result.
    fn transpose(values: [Self; 4]) -> [Self; 4];
    fn quad(transposed: &[Self; 4], lane: usize) -> Quad;
    /// Each lane's whole part, for values from 0 to 2³¹.
    fn indices(self) -> [u32; WIDEST];

    /// [`gather`](Self::gather) for two quads that lie side by side, which the widest lanes load as one.
    #[inline(always)]
    fn gather_two(self, quads: impl Fn(usize) -> [Quad; 2]) -> [[Self; 4]; 2] {
        [
            self.gather(
                #[inline(always)]
                |lane| quads(lane)[0],
            ),
            self.gather(
                #[inline(always)]
                |lane| quads(lane)[1],
            ),
        ]
    }

    /// Undoes [`gather_two`](Self::gather_two), for the last lane first.
    #[inline(always)]
    fn scatter_two([first, second]: [[Self; 4]; 2], mut put: impl FnMut(usize, [Quad; 2])) {
        let (first, second) = (Self::transpose(first), Self::transpose(second));
        each_lane::<Self>(
            #[inline(always)]
            |lane| put(lane, [Self::quad(&first, lane), Self::quad(&second, lane)]),
        );
    }
}

/// Visits the lanes from the last. The compiler would leave sixteen rounds as a loop, and pick their lanes from memory.
#[inline(always)]
pub fn each_lane<F: SimdLanes>(mut visit: impl FnMut(usize)) {
    if cfg!(debug_assertions) {
        return (0..F::WIDTH).rev().for_each(visit);
    }
    macro_rules! unrolled {
        ($($lane:literal)*) => { $(if const { $lane < F::WIDTH } { visit($lane) })* };
    }
    unrolled!(15 14 13 12 11 10 9 8 7 6 5 4 3 2 1 0);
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
