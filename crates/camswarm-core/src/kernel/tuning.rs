//! A definition's numbers for the current step length.

use bytemuck::{Pod, Zeroable};

use crate::base::limits::MAX_PARAM_FLOATS;
use crate::simd::lanes::{Quad, Record, to_floats};
use crate::simd::math::half_height;

/// The index of the body's mount, and of its subject.
pub const BODY: usize = 0;
/// The index of the aim's mount, and of its subject.
pub const AIM: usize = 1;

const PARAM_QUADS: usize = MAX_PARAM_FLOATS / 4;

/// A kernel's `Params`, padded with zeros.
pub type PackedParams = [Quad; PARAM_QUADS];

pub fn pack(params: impl Record<Lanes = f32>) -> PackedParams {
    bytemuck::cast(to_floats::<_, MAX_PARAM_FLOATS>(params))
}

const LENS_AT: usize = 2;
const AIM_AT: usize = LENS_AT + 1;
const BODY_AT: usize = AIM_AT + PARAM_QUADS;
pub const NUMBER_QUADS: usize = BODY_AT + PARAM_QUADS;

/// The numbers that every step reads: as floats in a [`Tuning`], and as columns in a frame.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(transparent)]
pub struct Numbers<T>(pub [[T; 4]; NUMBER_QUADS]);

impl<T> Numbers<T> {
    /// The [`Mount`] of the [`BODY`] or of the [`AIM`].
    #[inline(always)]
    pub fn mount(&self, watcher: usize) -> &[T; 4] {
        &self.0[..LENS_AT][watcher]
    }

    #[inline(always)]
    pub fn fov_deg(&self) -> &T {
        &self.0[LENS_AT][0]
    }

    /// The [`half_height`] of the field of view.
    #[inline(always)]
    pub fn half_height(&self) -> &T {
        &self.0[LENS_AT][1]
    }

    #[inline(always)]
    pub fn aim(&self) -> &[T] {
        self.0[AIM_AT..BODY_AT].as_flattened()
    }

    #[inline(always)]
    pub fn body(&self) -> &[T] {
        self.0[BODY_AT..].as_flattened()
    }
}

impl Numbers<f32> {
    pub fn new(mounts: [Quad; 2], fov_deg: f32, aim: PackedParams, body: PackedParams) -> Self {
        let mut quads = [[0.0; 4]; NUMBER_QUADS];
        quads[..LENS_AT].copy_from_slice(&mounts);
        quads[LENS_AT] = [fov_deg, half_height(fov_deg), 0.0, 0.0];
        quads[AIM_AT..BODY_AT].copy_from_slice(&aim);
        quads[BODY_AT..].copy_from_slice(&body);
        Self(quads)
    }

    pub fn mounts(&self) -> [Quad; 2] {
        [*self.mount(BODY), *self.mount(AIM)]
    }

    #[inline(always)]
    pub fn lens_quads(&self) -> &[Quad] {
        &self.0[LENS_AT..AIM_AT]
    }

    #[inline(always)]
    pub fn body_quads(&self) -> &[Quad] {
        &self.0[BODY_AT..]
    }

    /// Calls `copy` for each number that kernels with this many parameters read, with its place among `columns`.
    #[inline(always)]
    pub fn copy_to<T>(
        &self,
        columns: &mut Numbers<T>,
        aim_params: usize,
        body_params: usize,
        copy: impl Fn(&mut T, f32),
    ) {
        let (columns, values) = (columns.0.as_flattened_mut(), self.0.as_flattened());
        for used in [0..4 * LENS_AT + 1, 4 * AIM_AT..4 * AIM_AT + aim_params, 4 * BODY_AT..4 * BODY_AT + body_params] {
            for (column, &value) in columns[used.clone()].iter_mut().zip(&values[used]) {
                copy(column, value);
            }
        }
    }
}

#[derive(Clone, Copy, Debug)]
#[repr(C, align(64))]
pub struct Tuning {
    pub numbers: Numbers<f32>,
    /// The mounts in the last tick, so that an edited offset is damped like any other move.
    pub previous_mounts: [Quad; 2],
}
