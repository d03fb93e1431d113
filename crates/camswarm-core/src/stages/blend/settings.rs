//! A blend as it is authored.

use super::easing::Easing;
use super::pace::{MOST_OVERSHOOT, Pace, is_curve};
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

choices! {
    /// What a blend mixes of its two lenses.
    pub enum BlendLens {
        /// The field of view, in degrees.
        #[default]
        Fov,
        /// The picture's height at the look point, so that a subject which both ends show at one size keeps it.
        Size,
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
        /// In place of `easing`: a cubic Bézier as CSS has it, `[x1, y1, x2, y2]`. Each x is 0 to 1, and each y -4 to 5.
        curve: Option<[f32; 4]> as [f32; 4] = None,
        /// What it mixes of the two lenses.
        lens: BlendLens = BlendLens::Fov,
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
        Checker::run(|check| {
            check.not_negative("duration", self.duration);
            check.require("curve", self.curve.is_none_or(is_curve), || {
                let (low, high, given) = (-MOST_OVERSHOOT, 1.0 + MOST_OVERSHOOT, self.curve.unwrap_or_default());
                format!("must have each x from 0 to 1 and each y from {low} to {high}, not {given:?}")
            });
        })
    }

    #[inline(always)]
    pub(crate) fn pace(&self) -> Pace {
        self.curve.map_or(Pace::Named(self.easing), Pace::Curve)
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
    /// By a plain blend of this many seconds. An edited camera keeps its lag and its place through it, unless its
    /// type of body, its roles or its path have changed.
    Ease(f32),
}

impl Transition {
    /// Every value that is out of range. An engine takes the transition if there is none.
    pub fn problems(&self) -> Vec<Problem> {
        match self {
            Self::Blend(blend) => blend.problems(),
            Self::CutBeyond(metres) => Checker::run(|check| check.not_negative("cut_beyond", *metres)),
            Self::Ease(seconds) => Checker::run(|check| check.not_negative("ease", *seconds)),
            Self::Profile | Self::Cut => Vec::new(),
        }
    }
}
