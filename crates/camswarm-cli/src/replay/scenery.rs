//! What the page draws that does not move.

use camswarm::{Aim, Body, Camera, Curve, Engine, Error, Track, heading_rotation};
use camswarm_scene::{Obstacle, Scene};
use serde::Serialize;

use super::shortened;

/// The points of a drawn path.
const PATH_POINTS: usize = 160;
/// More would only hide the picture.
const MOST_ZONES: usize = 500;
/// More would make the page large and slow.
const MOST_OBSTACLES: usize = 2000;

#[derive(Serialize)]
pub struct Scenery {
    pub obstacles: Vec<Solid>,
    pub zones: Vec<Zone>,
}

/// In metres, with the scene's origin taken off.
#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Solid {
    /// `size` is the whole length of each side, and `rotation` a quaternion.
    Box {
        centre: [f32; 3],
        size: [f32; 3],
        rotation: [f32; 4],
    },
    Sphere {
        centre: [f32; 3],
        radius: f32,
    },
    Ground {
        height: f32,
    },
}

#[derive(Serialize)]
pub struct Zone {
    pub name: String,
    pub shape: Solid,
}

#[derive(Serialize)]
pub struct Confiner {
    min: [f32; 3],
    max: [f32; 3],
    picture: bool,
}

/// How a camera composes its picture, from -1 to 1 rightwards and upwards. Rectangles are left, bottom, right, top.
#[derive(Serialize)]
pub struct Guides {
    pub place: [f32; 2],
    pub dead_zone: [f32; 4],
    pub hard_limit: [f32; 4],
}

/// The scene's first obstacles.
pub fn obstacles_of(scene: &Scene) -> Vec<Solid> {
    let solid = |obstacle: &Obstacle| match *obstacle {
        Obstacle::Box { centre, size, rotation, .. } => Some(Solid::Box { centre, size, rotation }),
        Obstacle::Sphere { centre, radius, .. } => Some(Solid::Sphere { centre, radius }),
        Obstacle::Ground { height, .. } => Some(Solid::Ground { height }),
        _ => None,
    };
    scene.obstacles().iter().filter_map(solid).take(MOST_OBSTACLES).collect()
}

pub fn zones_of(scene: &Scene) -> Vec<Zone> {
    let zones = scene.zones().take(MOST_ZONES).map(|(name, zone)| {
        let (centre, rotation) = (zone.centre, heading_rotation(zone.heading_deg));
        let sphere = Solid::Sphere { centre, radius: zone.radius.unwrap_or_default() };
        Zone { name: shortened(name), shape: zone.size.map_or(sphere, |size| Solid::Box { centre, size, rotation }) }
    });
    zones.collect()
}

pub fn confiner_of(camera: &Camera) -> Option<Confiner> {
    camera.confiner.map(|confiner| Confiner { min: confiner.min, max: confiner.max, picture: confiner.picture })
}

pub fn guides_of(camera: &Camera) -> Option<Guides> {
    let (place, reach, limit) = match (&camera.body, &camera.aim) {
        (Body::Slide(slide), _) => (slide.place, slide.dead_zone, slide.hard_limit),
        (_, Aim::Composer(composer)) => (composer.place, composer.dead_zone, composer.hard_limit),
        _ => return None,
    };
    let edge = |side: f32, axis: usize| (place[axis] + side * reach[axis]).clamp(-limit[axis], limit[axis]);
    let dead_zone = [edge(-1.0, 0), edge(-1.0, 1), edge(1.0, 0), edge(1.0, 1)];
    Some(Guides { place, dead_zone, hard_limit: [-limit[0], -limit[1], limit[0], limit[1]] })
}

/// A polyline along a track's path; empty for any other body.
pub fn path_of(body: &Body) -> Vec<[f32; 3]> {
    let Body::Track(track) = body else { return Vec::new() };
    if track.curve == Curve::Smooth && track.points.len() < PATH_POINTS {
        return ride(track).unwrap_or_default();
    }
    let end = if track.closed { track.points.first() } else { track.points.last() };
    track.points.iter().step_by(track.points.len().div_ceil(PATH_POINTS)).chain(end).copied().collect()
}

/// Stands a camera at each of many starts, so that what is drawn is the engine's own curve.
fn ride(track: &Track) -> Result<Vec<[f32; 3]>, Error> {
    let mut engine = Engine::new();
    let rail = Track::new().points(track.points.clone()).closed(track.closed).speed(0.0);
    for stop in 0..=PATH_POINTS {
        let camera = engine.add_camera(Camera::new(rail.clone().start(stop as f32 / PATH_POINTS as f32)))?;
        engine.add_view(None, &[camera])?;
    }
    engine.step(0.0)?;
    Ok(engine.poses().iter().map(|pose| pose.position).collect())
}
