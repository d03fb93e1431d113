//! Gives an engine a scene's definitions.

use camswarm::{CameraId, Engine, Error};

use super::RunOptions;
use crate::scene::Scene;

/// An engine with only the modes and the plug-ins that the scene may name.
pub(super) fn empty_engine(scene: &Scene) -> Engine {
    let mut engine = Engine::with_modes(scene.network.modes.clone());
    for plugin in scene.plugins.iter() {
        engine.register_plugin(plugin.clone()).expect("another registry has taken the same ones");
    }
    engine
}

pub(super) fn define(scene: &Scene, options: &RunOptions) -> Result<(Engine, Vec<CameraId>), Error> {
    let mut engine = empty_engine(scene);
    engine.set_simd(options.simd)?;
    let cameras: Vec<CameraId> =
        scene.cameras.iter().map(|camera| engine.add_camera(camera.clone())).collect::<Result<_, _>>()?;
    engine.set_default_blend(scene.default_blend)?;
    for ((from, to), entry) in &scene.profile.0 {
        let blend = entry.blend.inherit_state(entry.blend.inherit_state && options.inheritance);
        engine.set_blend(from.map(|from| cameras[from]), to.map(|to| cameras[to]), blend)?;
    }
    for named in &scene.zones {
        let zone = engine.add_zone(named.zone)?;
        named.boosts.iter().try_for_each(|&(camera, by)| engine.set_zone_boost(zone, cameras[camera], by))?;
    }
    Ok((engine, cameras))
}
