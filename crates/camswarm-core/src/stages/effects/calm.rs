//! Keeping a view's shake gentle: a cap on its impulses, and a turn that fits its lens.

use crate::base::error::Problem;
use crate::base::settings::{Checker, settings};
use crate::model::input::Calm;
use crate::model::pose::FOV_RANGE_DEG;
use crate::simd::lanes::{Lanes, select};
use crate::simd::math::{Vec3, half_height, softly_within};

settings! {
    /// What keeps one view's shake bearable. By default nothing does.
    #[derive(Copy)]
    pub struct ShakeLimits {
        /// The most that all impulses together move it, in metres, 0 or more. Up to half of that they are felt in full.
        position: Option<f32> as f32 = None,
        /// The most that all impulses together turn it, in degrees, 0 or more. Likewise.
        rotation_deg: Option<f32> as f32 = None,
        /// Has its noise and impulses turn the picture by as much through any lens as through this one, 1 to 179 degrees.
        for_fov_deg: Option<f32> as f32 = None,
    }
}

/// A cap of 0 is taken as this, so that its inverse is finite.
const LEAST_CAP: f32 = 1e-9;

impl ShakeLimits {
    /// Every value that is out of range. An engine takes the limits if there is none.
    pub fn problems(&self) -> Vec<Problem> {
        Checker::run(|check| {
            check.not_negative("position", self.position.unwrap_or_default());
            check.not_negative("rotation_deg", self.rotation_deg.unwrap_or_default());
            check.range("for_fov_deg", self.for_fov_deg.unwrap_or(60.0), FOV_RANGE_DEG[0]..=FOV_RANGE_DEG[1]);
        })
    }

    #[doc(hidden)]
    pub fn calm(&self) -> Calm<f32> {
        let inverse = |cap: Option<f32>| cap.map_or(0.0, |cap| cap.between(LEAST_CAP, LEAST_CAP.inverse()).inverse());
        Calm {
            per_metre: inverse(self.position),
            per_radian: inverse(self.rotation_deg.map(f32::to_radians)),
            per_half_height: inverse(self.for_fov_deg.map(half_height)),
        }
    }
}

/// A `sum` of noise and impulses, with the impulses' part capped where the cap's inverse is not 0.
#[inline(always)]
pub fn capped<F: Lanes>(sum: Vec3<F>, noise: Vec3<F>, per_cap: F) -> Vec3<F> {
    select(per_cap.above(0.0), noise + softly_within(sum - noise, per_cap.at_least(LEAST_CAP).inverse()), sum)
}

/// A turn that moves the picture by as much as it would through the lens that it was made for. A roll does anyway.
#[inline(always)]
pub fn fitted_to_lens<F: Lanes>(turn: Vec3<F>, fov_deg: F, calm: Calm<F>) -> Vec3<F> {
    /// Through a far wider lens, the same move of the picture would be a somersault.
    const MOST: f32 = 4.0;
    let scale = (half_height(fov_deg) * calm.per_half_height).at_most(MOST);
    select(calm.per_half_height.above(0.0), Vec3::new(turn.x * scale, turn.y, turn.z * scale), turn)
}
