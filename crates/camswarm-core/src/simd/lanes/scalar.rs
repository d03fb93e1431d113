//! One lane: the scalar level, and the way that code outside the kernels shares their formulas.

use super::{Lanes, Mask, Quad, Sealed, SimdLanes, WIDEST};

impl Sealed for bool {}
impl Sealed for f32 {}

impl Mask for bool {
    #[inline(always)]
    fn bits(self) -> u64 {
        u64::from(self)
    }
}

impl Lanes for f32 {
    type Mask = bool;

    #[inline(always)]
    fn splat(self, value: f32) -> Self {
        value
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        f32::sqrt(self)
    }

    #[inline(always)]
    fn abs(self) -> Self {
        f32::abs(self)
    }

    #[inline(always)]
    fn less_than(self, other: Self) -> bool {
        self < other
    }

    #[inline(always)]
    fn choose(mask: bool, yes: Self, no: Self) -> Self {
        if mask { yes } else { no }
    }
}

impl SimdLanes for f32 {
    const WIDTH: usize = 1;
    type Narrow = Self;

    #[inline(always)]
    fn narrow(self) -> Self {
        self
    }

    #[inline(always)]
    fn load(self, values: &[f32]) -> Self {
        values[0]
    }

    #[inline(always)]
    fn store(self, values: &mut [f32]) {
        values[0] = self;
    }

    #[inline(always)]
    fn mask(self, bits: u64) -> bool {
        bits & 1 != 0
    }

    #[inline(always)]
    fn gather(self, quad: impl Fn(usize) -> Quad) -> [Self; 4] {
        quad(0)
    }

    #[inline(always)]
    fn indices(self) -> [u32; WIDEST] {
        [self as i32 as u32; WIDEST]
    }

    #[inline(always)]
    fn transpose(values: [Self; 4]) -> [Self; 4] {
        values
    }

    #[inline(always)]
    fn quad(transposed: &[Self; 4], _: usize) -> Quad {
        *transposed
    }
}
