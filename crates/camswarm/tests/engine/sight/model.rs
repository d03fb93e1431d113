//! Sight as it is defined, one pair at a time.

use glam::{DQuat, DVec3, dvec3};

use crate::support::*;

/// What is this close to a plane, in metres, may be counted either way.
const ROUNDING: f64 = 1e-3;

pub struct Eye {
    pub position: DVec3,
    rotation: DQuat,
    /// Half the picture's width and height, a metre ahead.
    slopes: [f64; 2],
    /// The same in the plane of the eye, which only an orthographic view has.
    aperture: [f64; 2],
    pub near: f64,
    pub far: f64,
    planes: [(DVec3, f64); 6],
}

#[derive(Clone, Copy)]
pub struct Thing {
    pub centre: DVec3,
    pub half_size: DVec3,
    pub rotation: DQuat,
}

impl Thing {
    pub fn point(centre: DVec3) -> Self {
        Self { centre, half_size: DVec3::ZERO, rotation: DQuat::IDENTITY }
    }

    pub fn of(engine: &Engine, target: TargetId) -> Self {
        let (pose, own) = (engine.target(target).unwrap(), engine.target_box(target).unwrap());
        let rotation = Quat::from_array(pose.rotation).as_dquat();
        let [size, centre] =
            own.map_or([[0.0; 3]; 2], |own| [own.size, own.centre]).map(|it| Vec3::from(it).as_dvec3());
        Self { centre: Vec3::from(pose.position).as_dvec3() + rotation * centre, half_size: size / 2.0, rotation }
    }
}

impl Eye {
    pub fn of(engine: &Engine, view: ViewId, margin_deg: f32) -> Self {
        let Projection { pose, aspect, near, far, orthographic_height, .. } = engine.projection(view).unwrap();
        let perspective = [(f64::from(pose.fov_deg).to_radians() / 2.0).tan(), 0.0];
        let heights = orthographic_height.map_or(perspective, |height| [0.0, f64::from(height) / 2.0]);
        let [slopes, aperture] = heights.map(|height| [height * f64::from(aspect), height]);
        let rotation = pose.quat().as_dquat().normalize();
        let [wide, tall] =
            slopes.map(|slope| (slope.atan().to_degrees() + f64::from(margin_deg)).min(90.0).to_radians());
        let side = |axis: DVec3, angle: f64, edge: f64| {
            let normal = DVec3::Y * angle.sin() + axis * angle.cos();
            (normal, normal.dot(axis * edge))
        };
        let planes = [
            side(DVec3::X, wide, aperture[0]),
            side(-DVec3::X, wide, aperture[0]),
            side(DVec3::Z, tall, aperture[1]),
            side(-DVec3::Z, tall, aperture[1]),
            (DVec3::Y, -f64::from(near)),
            (-DVec3::Y, far.into()),
        ];
        let planes = planes.map(|(normal, offset)| (rotation * normal, offset));
        Self { position: pose.at().as_dvec3(), rotation, slopes, aperture, near: near.into(), far: far.into(), planes }
    }

    /// The start of the ray through a place in the picture, from 0 to 1 from the top left, and its way to a depth of 1.
    pub fn ray(&self, x: f64, y: f64) -> [DVec3; 2] {
        let at = |[wide, tall]: [f64; 2], depth| {
            self.rotation * dvec3((2.0 * x - 1.0) * wide, depth, (1.0 - 2.0 * y) * tall)
        };
        [self.position + at(self.aperture, 0.0), at(self.slopes, 1.0)]
    }

    /// Whether it must see something, and whether it may.
    pub fn sees(&self, thing: &Thing) -> [bool; 2] {
        let inside = self.planes.iter().map(|(normal, offset)| normal.dot(thing.centre - self.position) + offset);
        let inside = inside.fold(f64::MAX, f64::min) + thing.half_size.length();
        [inside > ROUNDING, inside > -ROUNDING]
    }
}

/// The fewest and the most eyes that see something.
pub fn seeing(eyes: &[Eye], thing: &Thing) -> std::ops::RangeInclusive<u32> {
    let [least, most] =
        eyes.iter().map(|eye| eye.sees(thing)).fold([0; 2], |sum, sees| [0, 1].map(|at| sum[at] + u32::from(sees[at])));
    least..=most
}
