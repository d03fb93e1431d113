//! Lanes in vector registers: four for SSE2 and NEON, eight for AVX2 and AVX-512.

use fearless_simd::{Select, Simd, SimdBase, SimdFloat, SimdMask, f32x4, i32x4, mask32x4};

use super::{Lanes, Mask, Quad, Sealed, SimdLanes};

/// The part of [`SimdLanes`] that reads the same at every width.
macro_rules! moves {
    ($width:literal, $integers:ty) => {
        const WIDTH: usize = $width;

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
        fn indices(self) -> [u32; 8] {
            let mut indices = [0; 8];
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
    moves!(4, i32x4<S>);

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

#[cfg(target_arch = "x86_64")]
mod avx {
    use std::arch::x86_64::{_mm256_max_ps, _mm256_min_ps, _mm256_shuffle_ps, _mm256_unpackhi_ps, _mm256_unpacklo_ps};

    use fearless_simd::{Avx2, Avx512, SimdCombine, SimdInto, SimdSplit, f32x8, i32x8, mask32x8};

    use super::*;

    impl<S: Simd> Sealed for mask32x8<S> {}
    impl<S: Simd> Sealed for f32x8<S> {}

    impl<S: Simd> Mask for mask32x8<S> {
        #[inline(always)]
        fn bits(self) -> u64 {
            self.to_bitmask()
        }
    }

    macro_rules! eight_lanes {
        ($level:ident, $transpose_halves:ident, $lesser:ident, $greater:ident) => {
            // Shuffles that stay within a 128-bit half are the cheap ones, and have no portable name.
            fearless_simd::kernel!(
                #[inline(always)]
                fn $transpose_halves(simd: $level, rows: [f32x8<$level>; 4]) -> [f32x8<$level>; 4] {
                    let [a, b, c, d] = [rows[0].into(), rows[1].into(), rows[2].into(), rows[3].into()];
                    let (ab_low, ab_high) = (_mm256_unpacklo_ps(a, b), _mm256_unpackhi_ps(a, b));
                    let (cd_low, cd_high) = (_mm256_unpacklo_ps(c, d), _mm256_unpackhi_ps(c, d));
                    [
                        _mm256_shuffle_ps::<0x44>(ab_low, cd_low).simd_into(simd),
                        _mm256_shuffle_ps::<0xEE>(ab_low, cd_low).simd_into(simd),
                        _mm256_shuffle_ps::<0x44>(ab_high, cd_high).simd_into(simd),
                        _mm256_shuffle_ps::<0xEE>(ab_high, cd_high).simd_into(simd),
                    ]
                }
            );

            // x86 defines its minimum and maximum as the same compare and select that `Lanes` uses by default.
            fearless_simd::kernel!(
                #[inline(always)]
                fn $lesser(simd: $level, a: f32x8<$level>, b: f32x8<$level>) -> f32x8<$level> {
                    _mm256_min_ps(a.into(), b.into()).simd_into(simd)
                }
            );
            fearless_simd::kernel!(
                #[inline(always)]
                fn $greater(simd: $level, a: f32x8<$level>, b: f32x8<$level>) -> f32x8<$level> {
                    _mm256_max_ps(a.into(), b.into()).simd_into(simd)
                }
            );

            impl Lanes for f32x8<$level> {
                arithmetic!(mask32x8<$level>);

                #[inline(always)]
                fn lesser(self, other: Self) -> Self {
                    $lesser(self.simd, self, other)
                }

                #[inline(always)]
                fn greater(self, other: Self) -> Self {
                    $greater(self.simd, self, other)
                }
            }

            impl SimdLanes for f32x8<$level> {
                moves!(8, i32x8<$level>);

                #[inline(always)]
                fn gather(self, quad: impl Fn(usize) -> Quad) -> [Self; 4] {
                    let mut rows = [self; 4];
                    for (lane, row) in rows.iter_mut().enumerate() {
                        let low = f32x4::from_slice(self.simd, &quad(lane));
                        *row = low.combine(f32x4::from_slice(self.simd, &quad(lane + 4)));
                    }
                    $transpose_halves(self.simd, rows)
                }

                #[inline(always)]
                fn transpose(values: [Self; 4]) -> [Self; 4] {
                    $transpose_halves(values[0].simd, values)
                }

                #[inline(always)]
                fn quad(transposed: &[Self; 4], lane: usize) -> Quad {
                    let (low, high) = transposed[lane % 4].split();
                    if lane < 4 { *low } else { *high }
                }
            }
        };
    }

    eight_lanes!(Avx2, transpose_halves_avx2, lesser_avx2, greater_avx2);
    eight_lanes!(Avx512, transpose_halves_avx512, lesser_avx512, greater_avx512);
}
