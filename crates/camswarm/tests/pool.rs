//! Which steps start rayon's global pool. That happens once in a process, so this binary holds a single test.

#![cfg(feature = "rayon")]

use camswarm::*;
use rayon::ThreadPoolBuilder;

/// Takes a step in which each view reports two events, and two cameras of each ask probes.
fn step_a_crowd(views: usize) -> Result<(), Error> {
    let mut engine = Engine::new();
    let camera = Camera::new(Orbit::new());
    let cameras = [engine.add_camera(camera.clone())?, engine.add_camera(camera)?];
    let target = engine.add_target([0.0; 3])?;
    for _ in 0..views {
        let view = engine.add_view(target, &cameras)?;
        engine.set_director(view, Director::new().min_shot(0.0).interval(0.001))?;
    }
    engine.step(0.1)?;
    assert!(engine.events().len() >= 2 * views);
    let mut probes = 0;
    engine.step_with_collision(0.1, |_, _| {
        probes += 1;
        Probe::CLEAR
    })?;
    assert!(probes >= 2 * views, "{probes}");
    Ok(())
}

#[test]
fn the_global_pool_waits_for_16_384_views_outside_a_hosts_own() -> Result<(), Error> {
    step_a_crowd(16_383)?;
    let pool = ThreadPoolBuilder::new().num_threads(2).build().unwrap();
    pool.install(|| step_a_crowd(16_384))?;

    let mut engine = Engine::new();
    let camera = engine.add_camera(Camera::new(Orbit::new()))?;
    (0..16_384).try_for_each(|_| engine.add_view(None, &[camera]).map(drop))?;
    pool.install(|| engine.step(0.1))?;
    assert!(engine.events().len() >= 16_384, "and they are read outside it");
    assert!(ThreadPoolBuilder::new().build_global().is_ok(), "a step has started it");
    Ok(())
}
