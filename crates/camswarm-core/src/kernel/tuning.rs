//! A definition's numbers for the current step length.

use bytemuck::{Pod, Zeroable};

use crate::base::limits::MAX_PARAM_FLOATS;
use crate::model::subject::Mount;
use crate::simd::lanes::{Quad, Record, record, to_floats};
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

record! {
    pub struct LensNumbers<F> {
        fov_deg: F,
        half_height: F,
        /// A [`HeadingFrom`].
        heading_from: F,
        /// In radians.
        heading: F,
    }
}

/// What gives a camera that looks straight down or up its heading.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum HeadingFrom {
    /// It is not made to look that way.
    Sight,
    World,
    Target,
    /// Its viewer, while it is steered there.
    Viewer,
}

const LENS_AT: usize = 2 * Mount::<f32>::FIELDS;
const AIM_AT: usize = LENS_AT + 4;
const BODY_AT: usize = AIM_AT + MAX_PARAM_FLOATS;
const COUNT: usize = BODY_AT + MAX_PARAM_FLOATS;

/// The numbers that every step reads: as floats in a [`Tuning`], and as columns in a frame. Each part starts a quad.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(transparent)]
pub struct Numbers<T>([T; COUNT]);

impl<T> Numbers<T> {
    /// The [`Mount`] of the [`BODY`] or of the [`AIM`].
    #[inline(always)]
    pub fn mount(&self, watcher: usize) -> &[T; 4] {
        &self.quads()[..LENS_AT / 4][watcher]
    }

    #[inline(always)]
    pub fn fov_deg(&self) -> &T {
        &self.0[LENS_AT]
    }

    /// The [`half_height`] of the field of view.
    #[inline(always)]
    pub fn half_height(&self) -> &T {
        &self.0[LENS_AT + 1]
    }

    #[inline(always)]
    pub fn aim(&self) -> &[T] {
        &self.0[AIM_AT..BODY_AT]
    }

    #[inline(always)]
    pub fn body(&self) -> &[T] {
        &self.0[BODY_AT..]
    }

    #[inline(always)]
    pub fn quads(&self) -> &[[T; 4]] {
        self.0.as_chunks().0
    }

    #[inline(always)]
    pub fn quads_mut(&mut self) -> &mut [[T; 4]] {
        self.0.as_chunks_mut().0
    }

    #[inline(always)]
    pub fn lens_quads(&self) -> &[[T; 4]] {
        &self.quads()[LENS_AT / 4..AIM_AT / 4]
    }

    #[inline(always)]
    pub fn aim_quads(&self) -> &[[T; 4]] {
        &self.quads()[AIM_AT / 4..BODY_AT / 4]
    }

    #[inline(always)]
    pub fn body_quads(&self) -> &[[T; 4]] {
        &self.quads()[BODY_AT / 4..]
    }
}

impl Numbers<f32> {
    pub fn new(
        mounts: [Quad; 2],
        fov_deg: f32,
        (from, heading): (HeadingFrom, f32),
        aim: PackedParams,
        body: PackedParams,
    ) -> Self {
        let mut numbers = [0.0; COUNT];
        numbers[..LENS_AT].copy_from_slice(mounts.as_flattened());
        let lens =
            LensNumbers { fov_deg, half_height: half_height(fov_deg), heading_from: f32::from(from as u8), heading };
        numbers[LENS_AT..AIM_AT].copy_from_slice(&to_floats::<_, 4>(lens));
        numbers[AIM_AT..BODY_AT].copy_from_slice(aim.as_flattened());
        numbers[BODY_AT..].copy_from_slice(body.as_flattened());
        Self(numbers)
    }

    pub fn mounts(&self) -> [Quad; 2] {
        [*self.mount(BODY), *self.mount(AIM)]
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
        let mut copy_at = |place: usize| copy(&mut columns.0[place], self.0[place]);
        (0..LENS_AT + 1).for_each(&mut copy_at);
        (AIM_AT..AIM_AT + aim_params).for_each(&mut copy_at);
        (BODY_AT..BODY_AT + body_params).for_each(copy_at);
    }
}

#[derive(Clone, Copy, Debug)]
#[repr(C, align(64))]
pub struct Tuning {
    pub numbers: Numbers<f32>,
    /// The mounts in the last tick, so that an edited offset is damped like any other move.
    pub previous_mounts: [Quad; 2],
}
