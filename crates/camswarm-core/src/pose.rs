//! What a view shows.

use bytemuck::{Pod, Zeroable};

use crate::lanes::{Lanes, Quad, record};
use crate::math::{Quat, Vec3};
use crate::table::{Batch, CHUNK};

/// A view's output: 32 bytes of plain floats. Right-handed, +Z up; unrotated, a camera faces +Y.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(C)]
pub struct Pose {
    /// In metres.
    pub position: [f32; 3],
    /// The vertical field of view, 1 to 179 degrees; 0 in a hole.
    pub fov_deg: f32,
    /// A unit quaternion, `[x, y, z, w]`. It keeps its sign from step to step.
    pub rotation: [f32; 4],
}

impl Pose {
    /// What a slot holds while no view has it.
    pub const HOLE: Self = Self { position: [0.0; 3], fov_deg: 0.0, rotation: [0.0, 0.0, 0.0, 1.0] };

    /// Whether this slot has no view.
    #[inline]
    pub fn is_hole(&self) -> bool {
        self.fov_deg == 0.0
    }

    /// The unit direction that the camera faces.
    pub fn forward(&self) -> [f32; 3] {
        Quat::from(self.rotation).forward().into()
    }

    /// The unit direction to the right of the picture.
    pub fn right(&self) -> [f32; 3] {
        Quat::from(self.rotation).rotate(Vec3::new(1.0, 0.0, 0.0)).into()
    }

    /// The unit direction to the top of the picture.
    pub fn up(&self) -> [f32; 3] {
        Quat::from(self.rotation).rotate(Vec3::new(0.0, 0.0, 1.0)).into()
    }
}

/// At the origin, facing +Y, through a 60° lens: what a view shows until it has had a live camera.
impl Default for Pose {
    fn default() -> Self {
        Self { fov_deg: 60.0, ..Self::HOLE }
    }
}

/// A pose as the engine stores it, aligned so that it never straddles two cache lines.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct Output(pub Pose);

impl Output {
    #[inline(always)]
    pub fn quads(&self) -> &[Quad; 2] {
        bytemuck::cast_ref(self)
    }

    #[inline(always)]
    pub fn quads_mut(&mut self) -> &mut [Quad; 2] {
        bytemuck::cast_mut(self)
    }
}

record! {
    /// A [`Pose`] in each lane.
    pub struct Poses<F> { position: Vec3<F>, fov_deg: F, rotation: Quat<F> }
}

record! {
    /// What one camera would show, with what a blend needs to know about it.
    pub struct Shot<F> {
        pose: Poses<F>,
        pivot: Vec3<F>,
        /// The distance to the point that it looks at, in metres; 0 for an aim that has none.
        focus: F,
    }
}

/// The places in the output of a batch's rows.
///
/// Lanes past the last row repeat it, and are written before it, so that writing needs no branch.
#[derive(Clone, Copy)]
pub struct Seats<F>(F, [usize; 8]);

/// Gives the lanes past a chunk's `rows` the views that [`Seats`] needs there.
#[inline(always)]
pub fn pad(views: &mut [u16; CHUNK], rows: usize) {
    if let Some(batch) = views.as_chunks_mut::<8>().0.get_mut(rows / 8) {
        let last = batch[(rows + 7) % 8];
        batch[rows % 8..].fill(last);
    }
}

impl<F: Lanes> Seats<F> {
    /// The views must be [padded](pad).
    #[inline(always)]
    pub fn of(batch: Batch<F>, views: &[u16; CHUNK]) -> Self {
        Self::by_row(batch, |row| usize::from(views[row]))
    }

    #[inline(always)]
    pub fn by_row(batch: Batch<F>, slot: impl Fn(usize) -> usize) -> Self {
        let mut slots = [0; 8];
        for (lane, place) in slots[..F::WIDTH].iter_mut().enumerate() {
            *place = slot(batch.row(lane));
        }
        Self(batch.lanes, slots)
    }

    #[inline(always)]
    fn quads(self, output: &[Output], part: usize) -> (Vec3<F>, F) {
        let [x, y, z, last] = self.0.gather(
            #[inline(always)]
            |lane| &output[self.1[lane]].quads()[part],
        );
        (Vec3::new(x, y, z), last)
    }

    #[inline(always)]
    pub fn rotations(self, output: &[Output]) -> Quat<F> {
        let (axis, w) = self.quads(output, 1);
        Quat { axis, w }
    }

    #[inline(always)]
    pub fn poses(self, output: &[Output]) -> Poses<F> {
        let (position, fov_deg) = self.quads(output, 0);
        Poses { position, fov_deg, rotation: self.rotations(output) }
    }

    #[inline(always)]
    pub fn write(self, output: &mut [Output], poses: Poses<F>) {
        let Poses { position, fov_deg, rotation: Quat { axis, w } } = poses;
        let places = F::transpose([position.x, position.y, position.z, fov_deg]);
        let rotations = F::transpose([axis.x, axis.y, axis.z, w]);
        for lane in (0..F::WIDTH).rev() {
            *output[self.1[lane]].quads_mut() = [F::quad(&places, lane), F::quad(&rotations, lane)];
        }
    }
}
