//! Where a target is, and where it was a step ago.

use bytemuck::{Pod, Zeroable};

use crate::simd::columns::{Batch, CHUNK};
use crate::simd::lanes::{Quad, SimdLanes, record};
use crate::simd::math::{Quat, Vec3};

/// What the kernels load for every row, in half a cache line.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct Motion {
    pub position: [f32; 3],
    /// How far a group reaches from its position, in metres; 0 for any other target.
    pub radius: f32,
    pub previous: [f32; 3],
    /// The last tick in which it was set.
    pub stamp: u32,
}

record! {
    /// A [`Motion`] in each lane.
    pub struct MotionLanes<F> { position: Vec3<F>, radius: F, previous: Vec3<F> }
}

#[derive(Clone, Copy)]
pub struct MotionTable<'a>(pub &'a [Motion]);

impl MotionTable<'_> {
    #[inline(always)]
    pub fn gather<F: SimdLanes>(self, batch: Batch<F>, targets: &[u32; CHUNK]) -> MotionLanes<F> {
        batch.gather(
            #[inline(always)]
            |row| bytemuck::cast_ref::<_, [Quad; 2]>(&self.0[targets[row] as usize]),
        )
    }
}

record! {
    /// A target's rotation at the end of the step, and at its start.
    pub struct Rotations<F> { rotation: Quat<F>, previous: Quat<F> }
}

impl Motion {
    pub fn shift(&mut self, by: Vec3<f32>) {
        for point in [&mut self.position, &mut self.previous] {
            *point = (Vec3::from(*point) + by).bounded().into();
        }
    }
}

#[cfg(feature = "save")]
crate::base::codec::fields!(Motion { position, previous, radius, stamp } if |motion| {
    use crate::base::limits::MAX_METRES;
    use crate::simd::saved::is_place;
    is_place(motion.position) && is_place(motion.previous) && (0.0..=MAX_METRES).contains(&motion.radius)
});
