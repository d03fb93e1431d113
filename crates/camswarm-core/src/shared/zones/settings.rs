//! A zone as it is authored.

use crate::base::error::Problem;
use crate::base::settings::{Checker, settings};
use crate::simd::lanes::Lanes;
use crate::simd::math::{Vec3, metres, point, sin_cos};

settings! {
    /// A pull towards a point of interest.
    #[derive(Copy)]
    pub struct Tug {
        /// The point, in metres.
        point: [f32; 3] as impl Into<[f32; 3]> = [0.0; 3],
        /// The share of the way there, 0 to 1.
        strength: f32 = 0.5,
    }
}

settings! {
    /// A volume that acts on the cameras of the targets in it: a box if it has a `size`, a sphere if it has a `radius`.
    #[derive(Copy)]
    pub struct Zone {
        /// Its middle, in metres.
        centre: [f32; 3] as impl Into<[f32; 3]> = [0.0; 3],
        /// A box's length along x, y and z, in metres, each 0 or more.
        size: Option<[f32; 3]> as [f32; 3] = None,
        /// A box's turn about +Z, in degrees counter-clockwise.
        heading_deg: f32 = 0.0,
        /// A sphere's radius, in metres, 0 or more.
        radius: Option<f32> as f32 = None,
        /// How far outside it a target must get before it has left, in metres, 0 or more.
        hysteresis: f32 = 0.5,
        /// Seconds for its tugs to come half way in or out, 0 or more.
        halflife: f32 = 0.4,
        /// Draws the point that cameras aim at.
        aim_tug: Option<Tug> as Tug = None,
        /// Draws the cameras themselves.
        position_tug: Option<Tug> as Tug = None,
    }
}

impl Zone {
    /// Every value that is out of range. An engine takes the zone if there is none.
    pub fn problems(&self) -> Vec<Problem> {
        Checker::run(|check| {
            check.finite("centre", &self.centre);
            match (self.size, self.radius) {
                (Some(size), None) => {
                    let sound = size.iter().all(|length| length.is_finite() && *length >= 0.0);
                    check.require("size", sound, || format!("must be finite and 0 or more, not {size:?}"));
                }
                (None, Some(radius)) => check.not_negative("radius", radius),
                _ => check.require("size", false, || "or `radius` must be given, and not both".to_owned()),
            }
            check.finite("heading_deg", &[self.heading_deg]);
            check.not_negative("hysteresis", self.hysteresis);
            check.not_negative("halflife", self.halflife);
            for (key, tug) in [("aim_tug", self.aim_tug), ("position_tug", self.position_tug)] {
                let Some(tug) = tug else { continue };
                check.under(key, |check| {
                    check.finite("point", &tug.point);
                    check.range("strength", tug.strength, 0.0..=1.0);
                });
            }
        })
    }

    pub(super) fn shift(&mut self, by: Vec3<f32>) {
        let tugs = [&mut self.aim_tug, &mut self.position_tug].into_iter().flatten();
        for position in tugs.map(|tug| &mut tug.point).chain([&mut self.centre]) {
            *position = (point(*position) + by).bounded().into();
        }
    }
}

/// A box with rounded edges, which covers both shapes.
#[derive(Clone, Copy, Debug)]
pub struct Volume {
    centre: Vec3<f32>,
    half_size: Vec3<f32>,
    sin_cos: (f32, f32),
    radius: f32,
}

impl Volume {
    pub fn of(zone: &Zone) -> Self {
        Self {
            centre: point(zone.centre),
            half_size: point(zone.size.unwrap_or_default()) * 0.5,
            sin_cos: sin_cos(zone.heading_deg.to_radians()),
            radius: metres(zone.radius.unwrap_or_default()),
        }
    }

    /// Its middle, and how far it reaches along each of the world's axes, with room for the rounding of `distance`.
    pub fn bounds(&self) -> (Vec3<f32>, Vec3<f32>) {
        let (Vec3 { x, y, z }, (sin, cos)) = (self.half_size, self.sin_cos);
        let room = self.radius + 1e-3 * (x + y + self.radius) + 1e-3;
        let turned = Vec3::new(x * cos.abs() + y * sin.abs(), x * sin.abs() + y * cos.abs(), z * 1.001);
        (self.centre, turned + Vec3::new(room, room, room))
    }

    /// Metres from its surface, negative inside, and a bound on the rounding error of that.
    pub fn distance(&self, position: Vec3<f32>) -> (f32, f32) {
        let (offset, (sin, cos)) = (position - self.centre, self.sin_cos);
        let local = Vec3::new(offset.x * cos + offset.y * sin, offset.y * cos - offset.x * sin, offset.z);
        let beyond = Vec3::new(local.x.abs(), local.y.abs(), local.z.abs()) - self.half_size;
        let outside = Vec3::new(beyond.x.at_least(0.0), beyond.y.at_least(0.0), beyond.z.at_least(0.0)).length();
        let inside = beyond.x.greater(beyond.y).greater(beyond.z).at_most(0.0);
        (outside + inside - self.radius, 1e-5 * (offset.x.abs() + offset.y.abs() + offset.z.abs()))
    }
}
