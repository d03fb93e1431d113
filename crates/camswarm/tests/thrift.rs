//! What a storm of switches took is given back once it is over.
//!
//! The count is of the whole process, so this binary holds a single test.

use std::alloc::System;

use camswarm::*;
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

const VIEWS: usize = 16_384;

#[test]
fn a_storms_memory_is_given_back_and_no_pose_changes() -> Result<(), Error> {
    let region = Region::new(ALLOCATOR);
    let held = || region.change().bytes_allocated - region.change().bytes_deallocated;
    let mut engine = Engine::new();
    engine.set_parallel(false);
    let cameras = [engine.add_camera(Camera::new(Orbit::new()))?, engine.add_camera(Camera::new(DynamicOrbit::new()))?];
    let views = (0..VIEWS).map(|_| engine.add_view(None, &cameras)).collect::<Result<Vec<_>, _>>()?;
    engine.step(0.0)?;
    let first = engine.poses()[0];

    views.iter().try_for_each(|&view| engine.activate(view, cameras[1]))?;
    engine.step(0.5)?;
    assert_eq!(engine.events().len(), VIEWS);
    let in_the_storm = held();
    (0..130).try_for_each(|_| engine.step(0.5))?;
    // A blend alone keeps two shots of 64 bytes, and each view had an event.
    assert!(in_the_storm - held() > VIEWS * (128 + size_of::<Event>()), "{in_the_storm} bytes, and then {}", held());

    views.iter().try_for_each(|&view| engine.activate(view, cameras[0]))?;
    (0..4).try_for_each(|_| engine.step(0.5))?;
    assert!(engine.poses().iter().all(|pose| pose.position == first.position));
    Ok(())
}
