//! Lanes in vector registers: what reads the same at every width, and the four lanes of SSE2 and NEON.

use fearless_simd::{Select, Simd, SimdBase, SimdFloat, SimdMask, f32x4, i32x4, mask32x4};

use super::{Lanes, Mask, Quad, Sealed, SimdLanes, WIDEST};

/// The part of [`SimdLanes`] that reads the same at every width.
macro_rules! moves {
    ($width:literal, $integers:ty, $narrow:ty) => {
        const WIDTH: usize = $width;
        type Narrow = $narrow;

        #[inline(always)]
        fn narrow(self) -> $narrow {
            SimdBase::splat(self.simd, 0.0)
        }

        #[inline(always)]
        fn load(self, values: &[f32]) -> Self {
            // The product compiles to nothing, but keeps a value that is only passed on from being copied as bytes.
            let loaded: Self = SimdBase::from_slice(self.simd, &values[..$width]);
            loaded * 1.0
        }

        #[inline(always)]
        fn store(self, values: &mut [f32]) {
            self.store_slice(&mut values[..$width]);
        }

        #[inline(always)]
        fn mask(self, bits: u64) -> Self::Mask {
            SimdMask::from_bitmask(self.simd, bits)
        }

        #[inline(always)]
        fn indices(self) -> [u32; WIDEST] {
            let mut indices = [0; WIDEST];
            self.to_int::<$integers>().store_slice(&mut indices[..$width]);
            bytemuck::cast(indices)
        }
    };
}

/// The part of [`Lanes`] that reads the same at every width.
macro_rules! arithmetic {
    ($mask:ty) => {
        type Mask = $mask;

        #[inline(always)]
        fn splat(self, value: f32) -> Self {
            SimdBase::splat(self.simd, value)
        }

        #[inline(always)]
        fn sqrt(self) -> Self {
            SimdFloat::sqrt(self)
        }

        #[inline(always)]
        fn abs(self) -> Self {
            SimdBase::abs(self)
        }

        #[inline(always)]
        fn less_than(self, other: Self) -> $mask {
            self.simd_lt(other)
        }

        #[inline(always)]
        fn choose(mask: $mask, yes: Self, no: Self) -> Self {
            mask.select(yes, no)
        }

        #[inline(always)]
        fn enabling<R>(self, work: impl FnOnce() -> R) -> R {
            self.simd.vectorize(work)
        }
    };
}

#[cfg(target_arch = "x86_64")]
pub(super) use {arithmetic, moves};

impl<S: Simd> Sealed for mask32x4<S> {}
impl<S: Simd> Sealed for f32x4<S> {}

impl<S: Simd> Mask for mask32x4<S> {
    #[inline(always)]
    fn bits(self) -> u64 {
        self.to_bitmask()
    }
}

#[inline(always)]
fn transpose<S: Simd>([a, b, c, d]: [f32x4<S>; 4]) -> [f32x4<S>; 4] {
    let ((ac_low, ac_high), (bd_low, bd_high)) = (a.interleave(c), b.interleave(d));
    let ((x, y), (z, w)) = (ac_low.interleave(bd_low), ac_high.interleave(bd_high));
    [x, y, z, w]
}

impl<S: Simd> Lanes for f32x4<S> {
    arithmetic!(mask32x4<S>);
}

impl<S: Simd> SimdLanes for f32x4<S> {
    moves!(4, i32x4<S>, Self);

    #[inline(always)]
    fn gather(self, quad: impl Fn(usize) -> Quad) -> [Self; 4] {
        transpose([self.load(&quad(0)), self.load(&quad(1)), self.load(&quad(2)), self.load(&quad(3))])
    }

    #[inline(always)]
    fn transpose(values: [Self; 4]) -> [Self; 4] {
        transpose(values)
    }

    #[inline(always)]
    fn quad(transposed: &[Self; 4], lane: usize) -> Quad {
        *transposed[lane]
    }
}
