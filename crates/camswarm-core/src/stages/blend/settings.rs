//! A blend as it is authored.

use super::easing::Easing;
use crate::base::error::Problem;
use crate::base::settings::{Checker, choices, settings};

choices! {
    /// The path that a blend takes.
    pub enum BlendShape {
        /// A straight line.
        #[default]
        Linear,
        /// Round the vertical through the pivot, mixing angle, radius and height.
        Cylindrical,
        /// Round the pivot, mixing yaw, pitch and distance.
        Spherical,
    }
}

choices! {
    /// What a curved blend goes round.
    pub enum BlendPivot {
        /// The two cameras' pivots, mixed by the blend's weight.
        #[default]
        Shared,
        /// The outgoing camera's pivot.
        Source,
        /// The incoming camera's pivot.
        Destination,
    }
}

settings! {
    /// How a view gets from one camera to another.
    #[derive(Copy)]
    pub struct Blend {
        /// In seconds, 0 or more. 0 is a cut.
        duration: f32 = 1.0,
        /// How the weight follows the progress.
        easing: Easing = Easing::Smoothstep,
        /// The path that it takes.
        shape: BlendShape = BlendShape::Linear,
        /// What a curved shape goes round.
        pivot: BlendPivot = BlendPivot::Shared,
        /// Whether the incoming body starts from the outgoing one's pose. The default blend cannot.
        inherit_state: bool = false,
    }
}

impl Blend {
    /// No blend at all.
    pub fn cut() -> Self {
        Self::new().duration(0.0)
    }

    /// Every value that is out of range. An engine takes the blend if there is none.
    pub fn problems(&self) -> Vec<Problem> {
        Checker::run(|check| check.not_negative("duration", self.duration))
    }
}

/// How one call's change is shown, whatever the blend profile says.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Transition {
    /// By the profile, as if nothing were given.
    #[default]
    Profile,
    /// At once. The profile still says whether state is inherited.
    Cut,
    /// By this blend, in place of the profile's entry.
    Blend(Blend),
    /// By the profile, but at once if the new camera is more than this many metres from the view.
    CutBeyond(f32),
}

impl Transition {
    /// Every value that is out of range. An engine takes the transition if there is none.
    pub fn problems(&self) -> Vec<Problem> {
        match self {
            Self::Blend(blend) => blend.problems(),
            Self::CutBeyond(metres) => Checker::run(|check| check.not_negative("cut_beyond", *metres)),
            Self::Profile | Self::Cut => Vec::new(),
        }
    }
}
