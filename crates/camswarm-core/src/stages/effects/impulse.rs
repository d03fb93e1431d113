//! Impulses: a blow at a place in the world, which rings and fades.

use crate::base::error::Problem;
use crate::base::settings::{Checker, settings};
use crate::simd::lanes::{Lanes, record};
use crate::simd::math::{Vec3, metres, point, sin_cos, smoothstep};

settings! {
    /// A blow that shakes every view near it, and fades with time and distance.
    #[derive(Copy)]
    pub struct Impulse {
        /// Where it happens, in metres.
        position: [f32; 3] as impl Into<[f32; 3]> = [0.0; 3],
        /// The distance at which it is no longer felt, in metres, above 0.
        radius: f32 = 30.0,
        /// Seconds until it has died out, above 0.
        duration: f32 = 0.6,
        /// The line that it swings cameras along, and the most that it moves them, in metres.
        kick: [f32; 3] as impl Into<[f32; 3]> = [0.0, 0.0, -0.1],
        /// The most that it turns cameras about each of their axes, 0 to 45 degrees.
        rotation_deg: f32 = 1.0,
        /// Swings a second, 0.01 to 1000.
        frequency_hz: f32 = 8.0,
    }
}

impl Impulse {
    /// Every value that is out of range. An engine takes the impulse if there is none.
    pub fn problems(&self) -> Vec<Problem> {
        Checker::run(|check| {
            check.finite("position", &self.position);
            check.positive("radius", self.radius);
            check.positive("duration", self.duration);
            check.finite("kick", &self.kick);
            check.range("rotation_deg", self.rotation_deg, 0.0..=45.0);
            check.range("frequency_hz", self.frequency_hz, 0.01..=1000.0);
        })
    }

    /// Every swing starts from rest, so that nothing pops.
    pub(crate) fn jolt(&self, age: f64) -> Jolt<f32> {
        let left = (1.0 - age / f64::from(self.duration)) as f32;
        let swing = |pace: f64| {
            let turns = age * f64::from(self.frequency_hz) * pace;
            sin_cos((turns - libm::floor(turns)) as f32 * std::f32::consts::TAU).0 * left * left
        };
        Jolt {
            centre: point(self.position),
            radius: metres(self.radius).at_least(1e-6),
            offset: point(self.kick) * swing(1.0),
            turn: Vec3::new(-swing(1.13), swing(0.71), swing(0.89)) * self.rotation_deg.to_radians(),
        }
    }
}

record! {
    /// An impulse in this step, as a view at its centre feels it.
    pub struct Jolt<F> {
        centre: Vec3<F>,
        radius: F,
        /// Along the world's axes, in metres.
        offset: Vec3<F>,
        /// About the camera's axes, in radians.
        turn: Vec3<F>,
    }
}

impl<F: Lanes> Jolt<F> {
    #[inline(always)]
    pub fn reaches(self, position: Vec3<F>) -> F::Mask {
        let away = position - self.centre;
        away.dot(away).less_than(self.radius * self.radius)
    }

    /// How much of it is felt at a position, 0 to 1.
    #[inline(always)]
    pub fn share_at(self, position: Vec3<F>) -> F {
        smoothstep(((position - self.centre).length() / self.radius).one_minus())
    }
}
