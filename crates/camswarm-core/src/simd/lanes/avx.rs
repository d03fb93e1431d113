//! Eight lanes for AVX2, and eight or sixteen for AVX-512.

use std::arch::x86_64::{
    _mm256_max_ps, _mm256_min_ps, _mm256_shuffle_ps, _mm256_unpackhi_ps, _mm256_unpacklo_ps, _mm512_add_epi32,
    _mm512_max_ps, _mm512_min_ps, _mm512_permutex2var_ps, _mm512_set1_epi32, _mm512_setr_epi32, _mm512_shuffle_f32x4,
    _mm512_shuffle_ps, _mm512_unpackhi_ps, _mm512_unpacklo_ps,
};

use fearless_simd::{
    Avx2, Avx512, Select, Simd, SimdBase, SimdCombine, SimdFloat, SimdInto, SimdMask, SimdSplit, f32x4, f32x8, f32x16,
    i32x8, i32x16, mask32x8, mask32x16,
};

use super::vector::{arithmetic, moves};
use super::{Lanes, Mask, Quad, Sealed, SimdLanes, WIDEST, each_lane};

macro_rules! seal {
    ($vector:ident, $mask:ident) => {
        impl<S: Simd> Sealed for $mask<S> {}
        impl<S: Simd> Sealed for $vector<S> {}

        impl<S: Simd> Mask for $mask<S> {
            #[inline(always)]
            fn bits(self) -> u64 {
                self.to_bitmask()
            }
        }
    };
}

seal!(f32x8, mask32x8);
seal!(f32x16, mask32x16);

/// Implements [`Lanes`] by these intrinsics, and declares `transpose_blocks`.
macro_rules! by_intrinsics {
    ($level:ident, $vector:ident, $mask:ident, [$low:ident, $high:ident, $shuffle:ident, $min:ident, $max:ident]) => {
        // Shuffles that stay within each block of 128 bits are the cheap ones, and have no portable name.
        fearless_simd::kernel!(
            #[inline(always)]
            fn transpose_blocks(simd: $level, rows: [$vector<$level>; 4]) -> [$vector<$level>; 4] {
                let [a, b, c, d] = [rows[0].into(), rows[1].into(), rows[2].into(), rows[3].into()];
                let (ab_low, ab_high, cd_low, cd_high) = ($low(a, b), $high(a, b), $low(c, d), $high(c, d));
                [
                    $shuffle::<0x44>(ab_low, cd_low).simd_into(simd),
                    $shuffle::<0xEE>(ab_low, cd_low).simd_into(simd),
                    $shuffle::<0x44>(ab_high, cd_high).simd_into(simd),
                    $shuffle::<0xEE>(ab_high, cd_high).simd_into(simd),
                ]
            }
        );

        // x86 defines its minimum and maximum as the same compare and select that `Lanes` uses by default.
        fearless_simd::kernel!(
            #[inline(always)]
            fn lesser(simd: $level, a: $vector<$level>, b: $vector<$level>) -> $vector<$level> {
                $min(a.into(), b.into()).simd_into(simd)
            }
        );
        fearless_simd::kernel!(
            #[inline(always)]
            fn greater(simd: $level, a: $vector<$level>, b: $vector<$level>) -> $vector<$level> {
                $max(a.into(), b.into()).simd_into(simd)
            }
        );

        impl Lanes for $vector<$level> {
            arithmetic!($mask<$level>);

            #[inline(always)]
            fn lesser(self, other: Self) -> Self {
                lesser(self.simd, self, other)
            }

            #[inline(always)]
            fn greater(self, other: Self) -> Self {
                greater(self.simd, self, other)
            }
        }
    };
}

/// The quads of a lane and of the fourth after it, side by side.
#[inline(always)]
fn pair<S: Simd>(simd: S, quad: &impl Fn(usize) -> Quad, lane: usize) -> f32x8<S> {
    f32x4::from_slice(simd, &quad(lane)).combine(f32x4::from_slice(simd, &quad(lane + 4)))
}

#[inline(always)]
fn two_pairs<S: Simd>(simd: S, quads: &impl Fn(usize) -> [Quad; 2], lane: usize) -> f32x16<S> {
    f32x8::from_slice(simd, quads(lane).as_flattened()).combine(f32x8::from_slice(simd, quads(lane + 4).as_flattened()))
}

#[inline(always)]
fn half<S: Simd>(pair: f32x8<S>, lane: usize) -> Quad {
    let (low, high) = pair.split();
    if lane % 8 < 4 { *low } else { *high }
}

macro_rules! eight_lanes {
    ($level:ident) => {
        const _: () = {
            by_intrinsics!(
                $level,
                f32x8,
                mask32x8,
                [_mm256_unpacklo_ps, _mm256_unpackhi_ps, _mm256_shuffle_ps, _mm256_min_ps, _mm256_max_ps]
            );

            impl SimdLanes for f32x8<$level> {
                moves!(8, i32x8<$level>, Self);

                #[inline(always)]
                fn gather(self, quad: impl Fn(usize) -> Quad) -> [Self; 4] {
                    let mut rows = [self; 4];
                    for (lane, row) in rows.iter_mut().enumerate() {
                        *row = pair(self.simd, &quad, lane);
                    }
                    transpose_blocks(self.simd, rows)
                }

                #[inline(always)]
                fn transpose(values: [Self; 4]) -> [Self; 4] {
                    transpose_blocks(values[0].simd, values)
                }

                #[inline(always)]
                fn quad(transposed: &[Self; 4], lane: usize) -> Quad {
                    half(transposed[lane % 4], lane)
                }
            }
        };
    };
}

eight_lanes!(Avx2);
eight_lanes!(Avx512);

by_intrinsics!(
    Avx512,
    f32x16,
    mask32x16,
    [_mm512_unpacklo_ps, _mm512_unpackhi_ps, _mm512_shuffle_ps, _mm512_min_ps, _mm512_max_ps]
);

impl SimdLanes for f32x16<Avx512> {
    moves!(16, i32x16<Avx512>, f32x8<Avx512>);

    #[inline(always)]
    fn gather(self, quad: impl Fn(usize) -> Quad) -> [Self; 4] {
        let mut rows = [self; 4];
        for (lane, row) in rows.iter_mut().enumerate() {
            *row = pair(self.simd, &quad, lane).combine(pair(self.simd, &quad, lane + 8));
        }
        transpose_blocks(self.simd, rows)
    }

    #[inline(always)]
    fn transpose(values: [Self; 4]) -> [Self; 4] {
        transpose_blocks(values[0].simd, values)
    }

    #[inline(always)]
    fn quad(transposed: &[Self; 4], lane: usize) -> Quad {
        let (low, high) = transposed[lane % 4].split();
        half(if lane < 8 { low } else { high }, lane)
    }

    #[inline(always)]
    fn gather_two(self, quads: impl Fn(usize) -> [Quad; 2]) -> [[Self; 4]; 2] {
        let (simd, mut firsts, mut seconds) = (self.simd, [self; 4], [self; 4]);
        for lane in 0..4 {
            let (low, high) = (two_pairs(simd, &quads, lane), two_pairs(simd, &quads, lane + 8));
            [firsts[lane], seconds[lane]] = part_blocks(simd, low, high);
        }
        [transpose_blocks(simd, firsts), transpose_blocks(simd, seconds)]
    }

    #[inline(always)]
    fn scatter_two([first, second]: [[Self; 4]; 2], mut put: impl FnMut(usize, [Quad; 2])) {
        let (firsts, seconds, mut joined) = (Self::transpose(first), Self::transpose(second), [[first[0]; 2]; 4]);
        for (lane, joined) in joined.iter_mut().enumerate() {
            *joined = join_blocks(first[0].simd, firsts[lane], seconds[lane]);
        }
        each_lane::<Self>(
            #[inline(always)]
            |lane| {
                let (low, high) = joined[lane % 4][lane / 8].split();
                put(lane, bytemuck::cast(if lane % 8 < 4 { *low } else { *high }));
            },
        );
    }
}

fearless_simd::kernel!(
    /// The even blocks of 128 bits, and the odd ones.
    #[inline(always)]
    fn part_blocks(simd: Avx512, low: f32x16<Avx512>, high: f32x16<Avx512>) -> [f32x16<Avx512>; 2] {
        let (low, high) = (low.into(), high.into());
        [
            _mm512_shuffle_f32x4::<0x88>(low, high).simd_into(simd),
            _mm512_shuffle_f32x4::<0xDD>(low, high).simd_into(simd),
        ]
    }
);

fearless_simd::kernel!(
    /// Undoes `part_blocks`.
    #[inline(always)]
    fn join_blocks(simd: Avx512, even: f32x16<Avx512>, odd: f32x16<Avx512>) -> [f32x16<Avx512>; 2] {
        let (even, odd) = (even.into(), odd.into());
        let low = _mm512_setr_epi32(0, 1, 2, 3, 16, 17, 18, 19, 4, 5, 6, 7, 20, 21, 22, 23);
        let high = _mm512_add_epi32(low, _mm512_set1_epi32(8));
        [
            _mm512_permutex2var_ps(even, low, odd).simd_into(simd),
            _mm512_permutex2var_ps(even, high, odd).simd_into(simd),
        ]
    }
);
