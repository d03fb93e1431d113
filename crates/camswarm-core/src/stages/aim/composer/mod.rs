//! Keeping the subject at a chosen place in the picture, as an operator would.

pub mod kernel;
mod pass;
pub mod sighting;

use self::pass::ComposerPass;
use super::AimVariant;
use crate::base::settings::{Checker, tracker_settings};
use crate::kernel::aim::AimKernel;
use crate::kernel::passes::aim::AimCode;
use crate::kernel::tuning::{PackedParams, pack};
use crate::simd::lanes::Lanes;

tracker_settings! {
    /// Keeps the target point at a place in the picture, horizon level. Places run from -1 to 1, rightwards and upwards.
    pub struct Composer {
        /// Where the subject belongs, within `hard_limit`. ±0.333 is on a third.
        place: [f32; 2] as impl Into<[f32; 2]> = [0.0; 2],
        /// How far the subject may stray from `place`, across and up or down, before the camera turns: 0 to 2.
        dead_zone: [f32; 2] as impl Into<[f32; 2]> = [0.1; 2],
        /// How far from the middle of the picture the subject can ever be, across and up or down: 0 to 1.
        hard_limit: [f32; 2] as impl Into<[f32; 2]> = [0.8; 2],
        /// Composes for where the subject will be in this many seconds, 0 to 10.
        look_ahead: f32 = 0.0,
        /// The half-life that smooths the velocity for `look_ahead`, 0.01 to 10 seconds.
        look_ahead_halflife: f32 = 0.3,
    }
}

impl Composer {
    /// The dead zone's lowest and highest corner, cut to the hard limit.
    fn dead_corners(&self) -> [[f32; 2]; 2] {
        let edge = |side: f32, axis: usize| {
            (self.place[axis] + side * self.dead_zone[axis]).between(-self.hard_limit[axis], self.hard_limit[axis])
        };
        [-1.0, 1.0].map(|side| [edge(side, 0), edge(side, 1)])
    }
}

impl AimVariant for Composer {
    fn code(&self) -> AimCode {
        AimCode::run_by::<Self>(ComposerPass)
    }

    fn packed(&self, dt: f64) -> PackedParams {
        pack(self.params(dt))
    }

    fn check(&self, check: &mut Checker) {
        let (place, limit) = (self.place, self.hard_limit);
        check.each_in("dead_zone", self.dead_zone, 0.0..=2.0);
        check.each_in("hard_limit", limit, 0.0..=1.0);
        let outside = (0..2).any(|axis| !place[axis].is_finite() || limit[axis].abs() < place[axis].abs());
        check.require("place", !outside, || format!("must be within the hard limit of ±{limit:?}, not {place:?}"));
        check.range("look_ahead", self.look_ahead, 0.0..=10.0);
        check.range("look_ahead_halflife", self.look_ahead_halflife, 0.01..=10.0);
    }

    fn keeps_within(&self) -> Option<[f32; 2]> {
        Some(self.hard_limit)
    }

    fn rests_within(&self) -> [f32; 2] {
        let [low, high] = self.dead_corners();
        [high[0].greater(-low[0]), high[1].greater(-low[1])]
    }
}
