//! Other programs' axes, and how positions and rotations in them become ours.

use std::fmt;
use std::str::FromStr;

use glam::{DMat3, DQuat, DVec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::error::quoted;
use crate::ParseError;

/// The axes of a file's positions and rotations. North and forward become +Y, east and right +X, and up +Z.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Axes {
    /// X east, Y north, Z up, and a body faces +X, as in ROS.
    Enu,
    /// X north, Y east, Z down, and a body faces +X, as in PX4 and ArduPilot.
    Ned,
    /// X right, Y up, Z forward, left-handed.
    Unity,
    /// X forward, Y right, Z up, left-handed.
    Unreal,
    /// X right, Y down, Z forward.
    Opencv,
}

impl Axes {
    const NAMES: [(Self, &str); 5] = [
        (Self::Enu, "enu"),
        (Self::Ned, "ned"),
        (Self::Unity, "unity"),
        (Self::Unreal, "unreal"),
        (Self::Opencv, "opencv"),
    ];

    pub(super) fn basis(self) -> Basis {
        match self {
            Self::Enu => Basis::NATIVE,
            Self::Ned => Basis([Y, X, Z.opposite()]),
            Self::Unity => Basis([X, Z, Y]),
            Self::Unreal => Basis([Y, X, Z]),
            Self::Opencv => Basis([X, Z, Y.opposite()]),
        }
    }
}

impl FromStr for Axes {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let found = Self::NAMES.iter().find(|(_, name)| name.eq_ignore_ascii_case(text.trim()));
        let unknown = || ParseError(format!("unknown axes {}; use enu, ned, unity, unreal or opencv", quoted(text)));
        found.map(|(axes, _)| *axes).ok_or_else(unknown)
    }
}

impl fmt::Display for Axes {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(Self::NAMES[*self as usize].1)
    }
}

/// Which of a body's own axes face forward and up, for a file with quaternions.
///
/// It is written as two of the file's axes, such as `x,z` or `z,-y`, or as `ros` or `optical`, which are those two.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct BodyAxes {
    pub(super) forward: Direction,
    pub(super) up: Direction,
}

impl BodyAxes {
    /// +X forward and +Z up, as for a link in ROS.
    pub const ROS: Self = Self { forward: X, up: Z };
    /// +Z forward and +Y down, as for a camera in OpenCV and in TUM's data sets.
    pub const OPTICAL: Self = Self { forward: Z, up: Y.opposite() };
}

impl FromStr for BodyAxes {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let direction =
            |name: &str| Direction::ALL.into_iter().find(|it| it.to_string() == name.trim().trim_start_matches('+'));
        let found = match text.trim().to_lowercase().as_str() {
            "ros" => Some(Self::ROS),
            "optical" => Some(Self::OPTICAL),
            pair => pair
                .split_once(',')
                .and_then(|(forward, up)| Some(Self { forward: direction(forward)?, up: direction(up)? })),
        };
        found.filter(|axes| axes.forward.axis != axes.up.axis).ok_or_else(|| {
            ParseError(format!("unknown body axes {}; use ros, optical, or forward and up, such as z,-y", quoted(text)))
        })
    }
}

impl fmt::Display for BodyAxes {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{},{}", self.forward, self.up)
    }
}

/// One way along one of the file's axes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Direction {
    pub axis: usize,
    is_negative: bool,
}

const X: Direction = Direction { axis: 0, is_negative: false };
const Y: Direction = Direction { axis: 1, is_negative: false };
const Z: Direction = Direction { axis: 2, is_negative: false };

impl Direction {
    pub const ALL: [Self; 6] = [X, Y, Z, X.opposite(), Y.opposite(), Z.opposite()];

    const fn opposite(self) -> Self {
        Self { is_negative: !self.is_negative, ..self }
    }
}

impl fmt::Display for Direction {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}{}", if self.is_negative { "-" } else { "" }, ["x", "y", "z"][self.axis])
    }
}

/// The file's directions for our +X, +Y and +Z.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Basis([Direction; 3]);

impl Basis {
    pub const NATIVE: Self = Self([X, Y, Z]);
    pub const Y_UP: Self = Self([X, Z.opposite(), Y]);
    /// A picture of the ground, with y running down it.
    pub const PICTURE: Self = Self([X, Y.opposite(), Z.opposite()]);

    /// The body axes that need no turn.
    pub fn body(self) -> BodyAxes {
        BodyAxes { forward: self.0[1], up: self.0[2] }
    }

    #[inline(always)]
    pub fn point(self, [x, y, z]: [f64; 3]) -> [f64; 3] {
        self.0.map(|Direction { axis, is_negative }| {
            let value = if axis == 0 {
                x
            } else if axis == 1 {
                y
            } else {
                z
            };
            if is_negative { 0.0 - value } else { value }
        })
    }

    pub fn vector(self, direction: Direction) -> DVec3 {
        let along = DVec3::AXES[direction.axis] * if direction.is_negative { -1.0 } else { 1.0 };
        self.point(along.into()).into()
    }

    /// 1, or -1 for left-handed axes, in which a turn about an axis goes the other way round.
    pub fn handedness(self) -> f64 {
        self.vector(X).cross(self.vector(Y)).dot(self.vector(Z))
    }

    /// What a body's rotation is followed by, so that its forward axis becomes our +Y and its up axis our +Z.
    pub fn turn_for(self, body: BodyAxes) -> DQuat {
        let (forward, up) = (self.vector(body.forward), self.vector(body.up));
        DQuat::from_mat3(&DMat3::from_cols(forward.cross(up), forward, up))
    }
}
