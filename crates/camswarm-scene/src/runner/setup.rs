//! Gives an engine a scene's definitions.

use camswarm::{CameraId, Engine, Error, SequenceId, Transition};

use super::RunOptions;
use crate::scene::{NamedSequence, Scene};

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

pub(super) fn add_sequences(
    scene: &Scene,
    options: &RunOptions,
    engine: &mut Engine,
    cameras: &[CameraId],
) -> Result<Vec<SequenceId>, Error> {
    let defined = |named: &NamedSequence| {
        if options.inheritance { named.with(cameras) } else { without_inheritance(scene, named).with(cameras) }
    };
    scene.sequences.iter().map(|named| engine.add_sequence(defined(named))).collect()
}

fn without_inheritance(scene: &Scene, named: &NamedSequence) -> NamedSequence {
    let mut plain = named.clone();
    for shot in &mut plain.shots {
        if let Transition::Blend(blend) = &mut shot.transition {
            blend.inherit_state = false;
        }
    }
    // Left to the profile, a hand-back always inherits. So it is spelt out, before the camera that it leads to is known.
    let entry = named.shots.last().and_then(|last| scene.profile.entry_towards(last.camera, None));
    let blend = named.hand_back.or(entry.map(|entry| entry.blend)).unwrap_or(scene.default_blend);
    plain.hand_back = Some(blend.inherit_state(false));
    plain
}
