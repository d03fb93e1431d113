//! Other programs' axes.

use std::f32::consts::FRAC_1_SQRT_2;
use std::fmt;
use std::str::FromStr;

use camswarm_core::sight::Axes;
use camswarm_core::simd::math::Quat;

use crate::{Error, Pose};

/// The rotation of something that faces `heading_deg`, counter-clockwise from +Y, with the same bits everywhere.
pub fn heading_rotation(heading_deg: f32) -> [f32; 4] {
    let (sin, cos) = camswarm_core::simd::math::half_sin_cos(heading_deg.to_radians());
    if heading_deg.is_finite() { [0.0, 0.0, sin, cos] } else { [f32::NAN; 4] }
}

/// A choice of world axes and of the local axes that a camera faces along. All are right-handed.
///
/// A target has no camera's axes, so its rotation has [its own conversion](Self::target_rotation_from_native).
///
/// ```
/// use camswarm::Convention;
///
/// // Two metres up and five ahead.
/// assert_eq!(Convention::Gltf.position_from_native([0.0, 5.0, 2.0]), [0.0, 2.0, -5.0]);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "lowercase"))]
#[non_exhaustive]
pub enum Convention {
    /// The engine's own: +Z up, and a camera faces +Y with +Z up.
    #[default]
    Native,
    /// glTF, Bevy, Godot and three.js: +Y up, and a camera faces -Z with +Y up.
    Gltf,
    /// Blender: +Z up, and a camera faces -Z with +Y up.
    Blender,
    /// OpenCV's camera-to-world pose in a +Z-up world: a camera faces +Z with +Y down.
    OpenCv,
    /// ROS: +Z up, and a camera's body faces +X with +Z up. Its optical frame is [`OpenCv`](Self::OpenCv).
    Ros,
}

// Subtracting from zero negates without making a -0 that would show in files.
fn to_y_up([x, y, z]: [f32; 3]) -> [f32; 3] {
    [x, z, 0.0 - y]
}

fn to_z_up([x, y, z]: [f32; 3]) -> [f32; 3] {
    [x, 0.0 - z, y]
}

impl Convention {
    /// Every convention.
    pub const ALL: &'static [Self] = &[Self::Native, Self::Gltf, Self::Blender, Self::OpenCv, Self::Ros];

    /// The lower-case name, which [`FromStr`] accepts.
    pub fn name(self) -> &'static str {
        match self {
            Self::Native => "native",
            Self::Gltf => "gltf",
            Self::Blender => "blender",
            Self::OpenCv => "opencv",
            Self::Ros => "ros",
        }
    }

    /// A position or direction of the engine's, in these axes.
    pub fn position_from_native(self, position: impl Into<[f32; 3]>) -> [f32; 3] {
        if self == Self::Gltf { to_y_up(position.into()) } else { position.into() }
    }

    /// A position or direction in these axes, in the engine's.
    pub fn position_to_native(self, position: impl Into<[f32; 3]>) -> [f32; 3] {
        if self == Self::Gltf { to_z_up(position.into()) } else { position.into() }
    }

    /// A camera's rotation of the engine's, in these axes.
    pub fn rotation_from_native(self, rotation: impl Into<[f32; 4]>) -> [f32; 4] {
        self.convert(rotation.into(), to_y_up, FRAC_1_SQRT_2)
    }

    /// A camera's rotation in these axes, in the engine's.
    pub fn rotation_to_native(self, rotation: impl Into<[f32; 4]>) -> [f32; 4] {
        self.convert(rotation.into(), to_z_up, -FRAC_1_SQRT_2)
    }

    /// A target's rotation of the engine's, in these axes. A model stays upright.
    ///
    /// It faces -Z in glTF's axes, +X in those of ROS, and +Y in the others. A model that is made to glTF's rule faces +Z, and one made to
    /// Blender's faces -Y, so both need a half turn about their own up axis.
    pub fn target_rotation_from_native(self, rotation: impl Into<[f32; 4]>) -> [f32; 4] {
        if matches!(self, Self::Gltf | Self::Ros) { self.rotation_from_native(rotation) } else { rotation.into() }
    }

    /// A target's rotation in these axes, in the engine's.
    pub fn target_rotation_to_native(self, rotation: impl Into<[f32; 4]>) -> [f32; 4] {
        if matches!(self, Self::Gltf | Self::Ros) { self.rotation_to_native(rotation) } else { rotation.into() }
    }

    /// A view's pose in these axes. The result's [`Pose::forward`] and the like no longer apply.
    pub fn pose_from_native(self, pose: Pose) -> Pose {
        Pose {
            position: self.position_from_native(pose.position),
            rotation: self.rotation_from_native(pose.rotation),
            ..pose
        }
    }

    pub(crate) fn axes(self) -> Axes {
        let [x, y, z] = [0, 1, 2].map(|axis| (axis, 1.0));
        let ([right, forward, up], minus) = ([x, y, z], |(axis, sign): (usize, f32)| (axis, -sign));
        let camera = match self {
            Self::Native => [right, forward, up],
            Self::Gltf | Self::Blender => [right, up, minus(forward)],
            Self::OpenCv => [right, minus(up), forward],
            Self::Ros => [forward, minus(right), up],
        };
        Axes { world: if self == Self::Gltf { [x, z, minus(y)] } else { [x, y, z] }, camera }
    }

    fn convert(self, rotation: [f32; 4], world: fn([f32; 3]) -> [f32; 3], quarter_turn: f32) -> [f32; 4] {
        let about_x = |sin: f32| (Quat::from(rotation) * Quat::from([sin, 0.0, 0.0, FRAC_1_SQRT_2])).into();
        match self {
            Self::Native => rotation,
            Self::Gltf => {
                let [x, y, z] = world([rotation[0], rotation[1], rotation[2]]);
                [x, y, z, rotation[3]]
            }
            Self::Blender => about_x(quarter_turn),
            Self::OpenCv => about_x(-quarter_turn),
            Self::Ros => (Quat::from(rotation) * Quat::from([0.0, 0.0, quarter_turn, FRAC_1_SQRT_2])).into(),
        }
    }
}

impl fmt::Display for Convention {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Convention {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        camswarm_core::base::error::by_name("convention", name, Self::ALL, Self::name)
    }
}
