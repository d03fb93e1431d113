//! Keeping a whole group in the picture.

mod gazing;
pub mod kernel;
mod pass;

use self::gazing::Gazing;
use self::kernel::{Dolly, Fit, Zoom};
use self::pass::{DollyPass, ZoomPass};
use super::StageVariant;
use crate::base::settings::{Checker, choices, settings};
use crate::kernel::passes::stage::StageCode;
use crate::kernel::stage::StageKernel;
use crate::kernel::tuning::{PackedParams, pack};
use crate::model::pose::FOV_RANGE_DEG;
use crate::simd::lanes::Lanes;
use crate::simd::math::{Decay, half_height, metres};
use crate::stages::aim::Aim;

/// A subject is taken to rest no further from the middle than this, which leaves some picture beside it.
pub const FURTHEST_REST: f32 = 0.9;

choices! {
    /// What framing may change.
    pub enum FramingMode {
        /// Moves the camera along its line of sight.
        #[default]
        Distance,
        /// Changes the field of view.
        Fov,
        /// Moves the camera as far as it may, and does the rest with the field of view.
        Both,
    }
}

settings! {
    /// Keeps all of the group that a camera aims at in the picture.
    #[derive(Copy)]
    pub struct Framing {
        /// What it may change.
        mode: FramingMode = FramingMode::Distance,
        /// The share of the picture that the group's sphere fills, 0.01 to 2. Above 1 it may be cut off.
        fill: f32 = 0.8,
        /// The least and the most distance from the aim's target point, in metres, 0 or more.
        distance_range: [f32; 2] as impl Into<[f32; 2]> = [2.0, 100.0],
        /// The narrowest and the widest vertical field of view, 1 to 179 degrees.
        fov_range_deg: [f32; 2] as impl Into<[f32; 2]> = [10.0, 90.0],
        /// The least and the most height of an orthographic picture, in metres, above 0. That is all that it changes there.
        height_range: [f32; 2] as impl Into<[f32; 2]> = [2.0, 100.0],
        /// Seconds to make half of a change, 0 or more. 0 is rigid.
        halflife: f32 = 0.3,
    }
}

impl Framing {
    pub(crate) fn check(&self, check: &mut Checker) {
        check.range("fill", self.fill, 0.01..=2.0);
        let [least, most] = self.distance_range;
        check.require("distance_range", 0.0 <= least && least <= most && most.is_finite(), || {
            format!("must be a low and a high value, finite and 0 or more, not [{least}, {most}]")
        });
        check.interval("fov_range_deg", self.fov_range_deg, FOV_RANGE_DEG[0]..=FOV_RANGE_DEG[1]);
        let [least, most] = self.height_range;
        check.require("height_range", 0.0 < least && least <= most && most.is_finite(), || {
            format!("must be a low and a high value, finite and above 0, not [{least}, {most}]")
        });
        check.not_negative("halflife", self.halflife);
    }
}

/// A [`Framing`], with what it needs to know of its camera's body and aim.
#[derive(Clone, Copy)]
pub struct FramingSetup {
    pub framing: Framing,
    /// How far from the middle of the picture the aim lets a still subject be.
    pub rests_within: [f32; 2],
    pub body_halflife: f32,
}

impl FramingSetup {
    /// Visits the stage that moves the camera, if it may.
    pub fn dolly(self, aim: &Aim, visit: &mut impl FnMut(&dyn StageVariant)) {
        match (self.framing.mode, aim.gazes()) {
            (FramingMode::Fov, _) => {}
            (_, true) => visit(&Gazing::<false> { setup: self, is_steered: matches!(aim, Aim::Steered(_)) }),
            (_, false) => visit(&Dolly(self)),
        }
    }

    /// Visits the stage that changes the lens, if it may.
    pub fn zoom(self, aim: &Aim, visit: &mut impl FnMut(&dyn StageVariant)) {
        match (self.framing.mode, aim.gazes()) {
            (FramingMode::Distance, _) => {}
            (_, true) => visit(&Gazing::<true> { setup: self, is_steered: matches!(aim, Aim::Steered(_)) }),
            (_, false) => visit(&Zoom(self)),
        }
    }

    fn fit(&self, dt: f64) -> Fit<f32> {
        let Self { framing, rests_within: [across, up], body_halflife } = *self;
        Fit {
            decay: Decay::new(framing.halflife, dt),
            body_decay: Decay::new(body_halflife, dt),
            fill: framing.fill,
            across: across.at_most(FURTHEST_REST),
            up: up.at_most(FURTHEST_REST),
            nearest: metres(framing.distance_range[0]),
            furthest: metres(framing.distance_range[1]),
            narrowest_deg: framing.fov_range_deg[0],
            widest_deg: framing.fov_range_deg[1],
            widest_slope: half_height(framing.fov_range_deg[1]),
        }
    }
}

impl StageVariant for Dolly {
    fn code(&self) -> StageCode {
        StageCode::run_by::<Self>(DollyPass).keeping_lens()
    }

    fn packed(&self, dt: f64) -> PackedParams {
        pack(self.params(dt))
    }
}

impl StageVariant for Zoom {
    fn code(&self) -> StageCode {
        StageCode::run_by::<Self>(ZoomPass)
    }

    fn packed(&self, dt: f64) -> PackedParams {
        pack(self.params(dt))
    }
}
