//! What a camera sees.

use crate::base::settings::{Checker, settings};
use crate::model::pose::FOV_RANGE_DEG;

settings! {
    /// What a camera sees.
    #[derive(Copy)]
    pub struct Lens {
        /// The vertical field of view, 1 to 179 degrees.
        fov_deg: f32 = 60.0,
        /// In place of `fov_deg`: the focal length, in millimetres. It must give a field of view of 1 to 179 degrees.
        focal_length_mm: Option<f32> as f32 = None,
        /// The sensor's height for `focal_length_mm`, in millimetres, above 0. The view's aspect gives its width.
        sensor_height_mm: f32 = 24.0,
        /// The near clipping plane, in metres, above 0.
        near: f32 = 0.1,
        /// The far clipping plane, in metres, beyond `near`.
        far: f32 = 1000.0,
        /// The roll about the line of sight, -180 to 180 degrees. Positive leans the camera's top to the right.
        dutch_deg: f32 = 0.0,
        /// Makes it orthographic, with a picture this many metres high, above 0. Its field of view is then not read.
        orthographic_height: Option<f32> as f32 = None,
    }
}

impl Lens {
    /// The vertical field of view in degrees, whichever way it was given.
    pub fn vertical_fov_deg(&self) -> f32 {
        let half_angle = |length: f32| libm::atan2(f64::from(self.sensor_height_mm) / 2.0, f64::from(length));
        self.focal_length_mm.map_or(self.fov_deg, |length| (2.0 * half_angle(length)).to_degrees() as f32)
    }

    pub(crate) fn check(&self, check: &mut Checker) {
        check.range("fov_deg", self.fov_deg, FOV_RANGE_DEG[0]..=FOV_RANGE_DEG[1]);
        check.positive("sensor_height_mm", self.sensor_height_mm);
        if let Some(length) = self.focal_length_mm.filter(|_| self.sensor_height_mm > 0.0) {
            let fov_deg = self.vertical_fov_deg();
            check.require("focal_length_mm", (FOV_RANGE_DEG[0]..=FOV_RANGE_DEG[1]).contains(&fov_deg), || {
                format!("must give a field of view of 1 to 179 degrees, and {length} gives {fov_deg}")
            });
        }
        check.range("dutch_deg", self.dutch_deg, -180.0..=180.0);
        check.positive("orthographic_height", self.orthographic_height.unwrap_or(1.0));
        check.positive("near", self.near);
        check.require("far", self.far.is_finite() && (self.far > self.near || self.near.is_nan()), || {
            format!("must be finite and beyond near ({}), not {}", self.near, self.far)
        });
    }
}
