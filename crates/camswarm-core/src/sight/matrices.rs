//! Every view's matrices, row by row. A slot without a view has zeros.

use super::cone::Optics;
use super::viewers::{Lenses, Viewers};
use crate::model::pose::PoseLanes;
use crate::simd::columns::{Batch, Batches, CHUNK};
use crate::simd::lanes::{Lanes, Quad, SimdLanes, WIDEST, each_lane, select, with_lanes};
use crate::simd::math::{Vec3, half_height};
use crate::simd::prefetch::Ahead;

/// About the nanoseconds that a view takes.
const COST: usize = 8;

/// Another program's axes. Each is one of the engine's, by its number and a sign.
#[derive(Clone, Copy)]
pub struct Axes {
    /// Among x, y and z.
    pub world: [(usize, f32); 3],
    /// Among a camera's right, forward and up.
    pub camera: [(usize, f32); 3],
}

impl Axes {
    #[inline(always)]
    fn convert<F: Lanes>(&self, Vec3 { x, y, z }: Vec3<F>, sign: F) -> Vec3<F> {
        let ([a, b, c], parts) = (self.world, [x * sign, y * sign, z * sign]);
        Vec3::new(parts[a.0 % 3] * a.1, parts[b.0 % 3] * b.1, parts[c.0 % 3] * c.1)
    }

    /// The first three rows of the matrix from a camera to the world, or `INVERSE`ly, and its last corner.
    #[inline(always)]
    fn rows<F: Lanes, const INVERSE: bool>(&self, pose: PoseLanes<F>) -> ([[F; 4]; 3], F) {
        let (own, exists, [a, b, c]) = (pose.rotation.axes(), pose.fov_deg.flag(pose.fov_deg.above(0.0)), self.camera);
        let (x, y) = (self.convert(own[a.0 % 3], exists * a.1), self.convert(own[b.0 % 3], exists * b.1));
        let (z, eye) = (self.convert(own[c.0 % 3], exists * c.1), self.convert(pose.position, exists));
        let rows = if INVERSE {
            [[x.x, x.y, x.z, -x.dot(eye)], [y.x, y.y, y.z, -y.dot(eye)], [z.x, z.y, z.z, -z.dot(eye)]]
        } else {
            [[x.x, y.x, z.x, eye.x], [x.y, y.y, z.y, eye.y], [x.z, y.z, z.z, eye.z]]
        };
        (rows, exists)
    }
}

impl Viewers<'_> {
    /// `matrices` has a place for each slot. They lead from each camera to the world, or `INVERSE`ly.
    pub fn transforms<const INVERSE: bool>(&self, axes: &Axes, matrices: &mut [[Quad; 4]]) {
        let level = self.execution.effective_level();
        self.fill(matrices, &|lenses, out| {
            with_lanes!(level, |lanes| transforms::<_, INVERSE>(lanes, lenses, axes, out))
        });
    }

    /// `matrices` has a place for each slot, and `size` is the picture's in pixels.
    pub fn intrinsics(&self, size: [f32; 2], matrices: &mut [[[f32; 3]; 3]]) {
        let level = self.execution.effective_level();
        self.fill(matrices, &|lenses, out| {
            with_lanes!(level, |lanes| intrinsics(lanes, lenses, size, out));
            if let Some([heights]) = self.heights(lenses) {
                for (row, &height) in heights.0.iter().enumerate().filter(|(_, height)| **height > 0.0) {
                    let Optics { aspect, .. } = Batch::single(row).load(lenses.optics);
                    out[row] = orthographic_intrinsics(size, [height * aspect, height]);
                }
            }
        });
    }

    fn fill<T: bytemuck::Pod + Send>(&self, all: &mut [T], write: &(dyn Fn(&Lenses<'_>, &mut [T; CHUNK]) + Sync)) {
        let jobs = self.stretches(COST).zip(all.chunks_mut(self.stretch(COST)));
        self.spread(
            COST,
            jobs,
            || (),
            |(slots, out), ()| {
                let start = slots.start;
                self.each_chunk(slots, false, &mut |lenses| match &mut out[lenses.first - start..] {
                    rest if rest.len() < CHUNK => {
                        let mut whole = [T::zeroed(); CHUNK];
                        write(lenses, &mut whole);
                        rest.copy_from_slice(&whole[..lenses.rows]);
                    }
                    rest => write(lenses, &mut rest.as_chunks_mut().0[0]),
                });
            },
        );
    }
}

#[inline(always)]
fn transforms<F: SimdLanes, const INVERSE: bool>(
    lanes: F,
    lenses: &Lenses<'_>,
    axes: &Axes,
    out: &mut [[Quad; 4]; CHUNK],
) {
    for batch in lenses.batches(lanes).prefetching(Ahead::at(out.as_ptr_range().end), size_of::<[Quad; 4]>()) {
        let (([x, y, z], corner), zero) = (axes.rows::<F, INVERSE>(lenses.poses(batch)), lanes.zero());
        for (row, values) in [x, y, z, [zero, zero, zero, corner]].into_iter().enumerate() {
            // Adding zero turns -0 into 0.
            let by_lane = F::transpose([values[0] + zero, values[1] + zero, values[2] + zero, values[3] + zero]);
            each_lane::<F>(
                #[inline(always)]
                |lane| out[batch.row(lane)][row] = F::quad(&by_lane, lane),
            );
        }
    }
}

/// Pixels for each metre. The last row is zeros, so that it cannot pass for a pinhole's matrix.
fn orthographic_intrinsics([width, height]: [f32; 2], [wide, tall]: [f32; 2]) -> [[f32; 3]; 3] {
    [[width / wide, 0.0, width / 2.0], [0.0, height / tall, height / 2.0], [0.0; 3]]
}

#[inline(always)]
fn intrinsics<F: SimdLanes>(
    lanes: F,
    lenses: &Lenses<'_>,
    [width, height]: [f32; 2],
    out: &mut [[[f32; 3]; 3]; CHUNK],
) {
    for batch in lenses.batches(lanes).prefetching(Ahead::at(out.as_ptr_range().end), size_of::<[f32; 9]>()) {
        let (fov_deg, Optics { aspect, .. }, zero) =
            (lenses.poses(batch).fov_deg, batch.load(lenses.optics), lanes.zero());
        let (exists, slope) = (fov_deg.above(0.0), half_height(fov_deg));
        let (one, [middle_x, middle_y]) = (zero.flag(exists), [lanes.splat(width / 2.0), lanes.splat(height / 2.0)]);
        let (focal_x, focal_y) =
            (select(exists, middle_x / (slope * aspect), zero), select(exists, middle_y / slope, zero));
        let mut ones = [0.0; WIDEST];
        one.store(&mut ones);
        F::scatter_two(
            [[focal_x, zero, middle_x * one, zero], [focal_y, middle_y * one, zero, zero]],
            #[inline(always)]
            |lane, quads| {
                let values = out[batch.row(lane)].as_flattened_mut();
                values[..8].copy_from_slice(quads.as_flattened());
                values[8] = ones[lane];
            },
        );
    }
}
