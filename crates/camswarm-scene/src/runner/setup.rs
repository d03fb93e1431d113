//! Gives an engine a scene's definitions, and makes sure that its views will fit.

use camswarm::{CameraId, Engine, Error};

use super::RunOptions;
use crate::diagnostic::Mistake;
use crate::scene::Scene;

/// About what a view and a target take in the engine and the runner together.
const BYTES_A_VIEW: usize = 300;
const BYTES_A_TARGET: usize = 150;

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

/// Refuses a run that cannot fit, which would otherwise abort or be killed half way.
pub(super) fn check_memory(scene: &Scene, views: usize) -> Result<(), Mistake> {
    let targets = scene.roster.len();
    let bytes = views
        .saturating_mul(BYTES_A_VIEW)
        .saturating_add(targets.saturating_mul(BYTES_A_TARGET + scene.network.bytes_a_target()));
    // The reservation is never touched, so it costs nothing. It fails where the address space or the machine is small.
    let mut probe = Vec::<u8>::new();
    let reserved = probe.try_reserve_exact(bytes).is_ok();
    std::hint::black_box(&probe);
    if reserved && container_memory().is_none_or(|limit| bytes <= limit) {
        return Ok(());
    }
    let largest = scene.view_sets.iter().enumerate().max_by_key(|(_, view_set)| view_set.count);
    let (key, span) = largest
        .filter(|(_, view_set)| view_set.count_span.is_some() && views * BYTES_A_VIEW >= bytes / 2)
        .map_or((String::new(), None), |(number, view_set)| {
            (format!("view[{number}].count"), view_set.count_span.clone())
        });
    let gigabytes = bytes as f64 / 1e9;
    let message = format!("{views} views of {targets} targets need about {gigabytes:.1} GB, more memory than there is");
    Err(Mistake::new(key, span, message)
        .help("lower the `count`, or spread the views over runs with --shard".to_owned()))
}

/// A Linux container's limit, which reservations do not run into.
fn container_memory() -> Option<usize> {
    std::fs::read_to_string("/sys/fs/cgroup/memory.max").ok()?.trim().parse().ok()
}
