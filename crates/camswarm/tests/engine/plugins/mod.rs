//! Bodies, aims and stages written outside the library.

#[cfg(feature = "glam")]
mod drivers;
mod faults;
pub mod kernels;
mod maths;
mod naming;
mod running;

use crate::support::*;

/// One view through these cameras, before its first step, in an engine that has the test kernels.
fn unstarted(cameras: impl IntoIterator<Item = Camera>) -> Scene {
    Scene::in_engine(kernels::engine(), cameras)
}

/// The same on its first camera.
fn started(cameras: impl IntoIterator<Item = Camera>) -> Scene {
    let mut scene = unstarted(cameras);
    scene.step(0.0);
    scene
}

fn faults(scene: &Scene) -> Vec<CameraId> {
    let of = |event: &Event| if let Event::Fault { camera, .. } = event { Some(*camera) } else { None };
    scene.engine.events().iter().filter_map(of).collect()
}
