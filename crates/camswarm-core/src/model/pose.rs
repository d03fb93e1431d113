//! What a view shows.

use bytemuck::{Pod, Zeroable};

use crate::simd::lanes::{Lanes, Quad, record};
use crate::simd::math::{Quat, Vec3};

/// The narrowest and the widest field of view, in degrees.
pub const FOV_RANGE_DEG: [f32; 2] = [1.0, 179.0];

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
}

record! {
    /// A [`Pose`] in each lane.
    pub struct PoseLanes<F> {
        /// In metres.
        position: Vec3<F>,
        /// The vertical field of view, in degrees.
        fov_deg: F,
        /// A unit quaternion.
        rotation: Quat<F>,
    }
}

record! {
    /// What one camera would show, with what a blend needs to know about it.
    pub struct Shot<F> {
        pose: PoseLanes<F>,
        pivot: Vec3<F>,
        /// The distance to the point that it looks at, in metres; 0 for an aim that has none.
        focus: F,
        /// The aim's target point.
        subject: Vec3<F>,
        /// How far from the middle of the picture the subject is as good as centred, in half heights and under 1,
        /// plus its [`Stance`] as a whole number. They share a float so that a shot fills one cache line.
        leeway_and_stance: F,
    }
}

/// What a camera's line of sight says of its rotation.
#[derive(Clone, Copy)]
pub enum Stance {
    /// All of it.
    Level,
    /// Not all, for a moment: it is passing the vertical, or catching up.
    Turning,
    /// Not its heading, which it holds while it looks straight down or up.
    Steady,
}

impl<F: Lanes> Shot<F> {
    #[inline(always)]
    pub fn is_at_least(self, stance: Stance) -> F::Mask {
        self.leeway_and_stance.above(f32::from(stance as u8) - 0.25)
    }

    #[inline(always)]
    pub fn leeway(self) -> F {
        self.leeway_and_stance
            - self.leeway_and_stance.flag(self.is_at_least(Stance::Turning))
            - self.leeway_and_stance.flag(self.is_at_least(Stance::Steady))
    }
}

#[cfg(feature = "save")]
crate::base::codec::fields!(Pose { position, fov_deg, rotation } if |pose| {
    (FOV_RANGE_DEG[0]..=FOV_RANGE_DEG[1]).contains(&pose.fov_deg) && crate::simd::saved::is_rotation(pose.rotation)
});
