//! What the page draws that does not move.

use camswarm::{Body, Camera, Curve, Engine, Error, Track};
use serde::Serialize;

/// The points of a drawn path.
const PATH_POINTS: usize = 160;

#[derive(Default, Serialize)]
pub struct Scenery {
    pub obstacles: Vec<Solid>,
    pub zones: Vec<Zone>,
}

/// In metres, with the scene's origin taken off.
#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[expect(dead_code, reason = "the page draws these, but scenes cannot describe them yet")]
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

/// How a camera composes its picture, from -1 to 1 rightwards and upwards. Rectangles are left, bottom, right, top.
#[derive(Serialize)]
pub struct Guides {
    pub place: [f32; 2],
    pub dead_zone: [f32; 4],
    pub hard_limit: [f32; 4],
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
