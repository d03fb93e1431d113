//! The stretch of motion that a target is on, and the kernel that evaluates a batch of them.
//!
//! Every built-in mode comes down to a cubic and an arc. The modes differ in how they fit them (see `fit`), which
//! happens once a packet, so the work of every tick is the same few operations with no branch.

use bytemuck::{Pod, Zeroable};

use crate::base::instruction_set::Level;
use crate::base::limits::MAX_METRES;
use crate::simd::lanes::Mask;
use crate::simd::lanes::{Quad, SimdLanes, scatter_quads, select, with_lanes};
use crate::simd::math::{Quat, Vec3, add_scaled};
use crate::simd::prefetch::Ahead;

/// A cubic, as a straight line and how it bends off it at each end.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Cubic {
    pub from: [f32; 3],
    pub to: [f32; 3],
    /// The tangent at the start less the chord.
    pub leaving: [f32; 3],
    /// The chord less the tangent at the end.
    pub arriving: [f32; 3],
}

impl Cubic {
    #[inline]
    pub fn line(from: Vec3<f32>, to: Vec3<f32>) -> Self {
        Self { from: from.into(), to: to.into(), ..Self::default() }
    }

    /// The derivative by progress.
    #[inline]
    pub fn tangent(&self, progress: f32) -> Vec3<f32> {
        let (leaving, arriving) = (Vec3::from(self.leaving), Vec3::from(self.arriving));
        let bend =
            leaving * ((1.0 - progress) * (1.0 - 3.0 * progress)) + arriving * (progress * (2.0 - 3.0 * progress));
        Vec3::from(self.to) - Vec3::from(self.from) + bend
    }

    pub fn shift(&mut self, by: Vec3<f32>) {
        for point in [&mut self.from, &mut self.to] {
            *point = (Vec3::from(*point) + by).bounded().into();
        }
    }
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(16))]
pub struct Segment {
    pub path: Cubic,
    /// The rotations at its two ends.
    pub arc: [Quad; 2],
}

impl Default for Segment {
    fn default() -> Self {
        Self { path: Cubic::default(), arc: [Quat::IDENTITY.into(); 2] }
    }
}

/// Rows that are fitted, evaluated and written together, so that they meet in the first-level cache.
pub const BATCH: usize = 64;

/// What one pass hands to the next, for a batch.
pub struct PlayFrame {
    /// Along the path and along the arc. Outside 0 to 1 they rest at an end.
    pub progress: [[f32; BATCH]; 2],
    pub positions: [Quad; BATCH],
    pub rotations: [Quad; BATCH],
}

impl Default for PlayFrame {
    fn default() -> Self {
        Self { progress: [[0.0; BATCH]; 2], positions: [[0.0; 4]; BATCH], rotations: [[0.0; 4]; BATCH] }
    }
}

/// `sin(progress·a) / sin(a)` by its series in `cos(a) - 1` (Eberly, 2011), good to 1e-7 where `cos` is 0.9 or more.
#[inline(always)]
fn share<F: SimdLanes>(cos: F, progress: F) -> F {
    let (small, square) = (cos - 1.0, progress * progress);
    let mut sum = cos.splat(1.0);
    for term in [4.0_f32, 3.0, 2.0, 1.0] {
        sum = (square - term * term) * (small * (1.0 / (term * (2.0 * term + 1.0)))) * sum + 1.0;
    }
    progress * sum
}

/// The short way round at a steady rate, and exactly its ends at 0 and 1.
#[inline(always)]
pub fn slerp<F: SimdLanes>(from: Quat<F>, to: Quat<F>, progress: F) -> Quat<F> {
    let (near, cos) = (to.aligned(from), from.dot(to).abs());
    let mut turned = add_scaled(from.scaled(share(cos, progress.one_minus())), near, share(cos, progress));
    let is_wide = cos.below(0.9);
    if is_wide.bits() != 0 {
        turned = select(is_wide, from * Quat::from_vector((from.inverse() * to).to_vector() * progress), turned);
    }
    // One Newton step towards unit length, because a mode may start its next arc from this result.
    let turned = turned.scaled(turned.dot(turned) * -0.5 + 1.5);
    select(progress.below(1.0), select(progress.above(0.0), turned, from), to)
}

/// Fills in the frame's poses from its progress, for 1 to `BATCH` segments. Meanwhile it asks for the next ones.
pub fn evaluate(level: Level, segments: &[Segment], frame: &mut PlayFrame) {
    with_lanes!(level, |lanes| evaluate_batches(lanes, segments, frame))
}

#[inline(always)]
fn gather<F: SimdLanes>(lanes: F, segments: &[Segment], first: usize, quad: usize) -> [F; 4] {
    lanes.gather(
        #[inline(always)]
        |lane| bytemuck::cast_ref::<Segment, [Quad; 5]>(&segments[(first + lane).min(segments.len() - 1)])[quad],
    )
}

#[inline(always)]
fn rotations<F: SimdLanes>([x, y, z, w]: [F; 4]) -> Quat<F> {
    Quat { axis: Vec3::new(x, y, z), w }
}

#[inline(always)]
fn evaluate_batches<F: SimdLanes>(lanes: F, segments: &[Segment], frame: &mut PlayFrame) {
    for batch in 0..segments.len().div_ceil(F::WIDTH) {
        // The mask changes nothing, but lets the compiler drop the frame's bounds checks.
        let first = (batch * F::WIDTH) & (BATCH - F::WIDTH);
        Ahead::at(segments.as_ptr_range().end).fetch(first, F::WIDTH, size_of::<Segment>());
        let (a, b, c) =
            (gather(lanes, segments, first, 0), gather(lanes, segments, first, 1), gather(lanes, segments, first, 2));
        let (from, to) = (Vec3::new(a[0], a[1], a[2]), Vec3::new(a[3], b[0], b[1]));
        let (leaving, arriving) = (Vec3::new(b[2], b[3], c[0]), Vec3::new(c[1], c[2], c[3]));
        let done = lanes.load(&frame.progress[0][first..]).between(0.0, 1.0);
        let left = done.one_minus();
        let moved = (to - from + (leaving * left + arriving * done) * left) * done;
        let Vec3 { x, y, z } = select(done.below(1.0), from + moved, to);
        let (low, high) = (-MAX_METRES, MAX_METRES);
        let position = Vec3::new(x.between(low, high), y.between(low, high), z.between(low, high));
        scatter_quads(lanes, position, frame.positions[first..].as_chunks_mut::<1>().0);

        let (from, to) = (rotations(gather(lanes, segments, first, 3)), rotations(gather(lanes, segments, first, 4)));
        let rotation = slerp(from, to, lanes.load(&frame.progress[1][first..]).between(0.0, 1.0));
        scatter_quads(lanes, rotation, frame.rotations[first..].as_chunks_mut::<1>().0);
    }
}
