//! A run's footprint covers what it really allocates, and is not far above it.
//!
//! The count is of the whole process, so this binary holds a single test.

use std::alloc::System;

use camswarm_scene::{Footprint, Overrides, RunOptions, Runner, Scene};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

const BODIES: [&str; 5] = [
    "type = 'dynamic_orbit'",
    "type = 'leading_follow'",
    "type = 'orbit'",
    "type = 'follow'",
    "type = 'track', points = [[0, 0, 5], [9, 9, 5]]",
];
const EFFECTS: &str = ", aim.type = 'composer', collision = {}, noise = {}";
const SHOOTERS: &str = "camera = [
    { name = 'hip', body.type = 'third_person', aim.type = 'steered', collision.ignore_for = 0.2 },
    { name = 'aim', body = { type = 'third_person', lock_on = 'foe' }, aim.type = 'steered', collision = {} },
]
event = [
    { at = 0.2, own = { camera = 'hip', fov_deg = 70, zoom = 2 } }, { at = 0.5, activate = 'aim' },
    { at = 0.6, bind = { role = 'foe', target = 'hero' } }, { at = 1.2, activate = 'hip' }, { at = 2, reset = true },
]
";
const CUT_SCENE: &str = "camera = [
    { name = 'side', body.type = 'slide', aim.type = 'fixed', lens.orthographic_height = 9 },
    { name = 'crane', body.type = 'orbit' },
]
sequence = [{ name = 'intro', shots = [{ camera = 'crane', duration = 0.8 }] }]
event = [{ at = 0.5, play = 'intro' }, { at = 0.7, hold_blend = 0.5 }]
";
/// Just above a power of two, where buffers that double have the most slack.
const VIEWS: &str = "view = [{ count = 17000 }]";

fn cameras(count: usize, keys: &str) -> String {
    let camera = |number: usize| format!("{{ name = 'c{number}', body = {{ {} }}{keys} }},", BODIES[number % 5]);
    format!("camera = [{}]\n", (0..count).map(camera).collect::<String>())
}

/// Every view goes through the cameras in turn, one a tick.
fn storm(count: usize, keys: &str) -> String {
    let event = |tick: usize| format!("{{ at = {}, activate = 'c{}' }},", tick as f64 / 10.0, tick % count);
    let events: String = (1..=count + 2).map(event).collect();
    format!("{}event = [{events}]\n{VIEWS}", cameras(count, keys))
}

#[test]
fn a_footprint_covers_the_run_and_its_saving() {
    let cases = [
        ("steady", cameras(1, "") + VIEWS),
        ("effects", cameras(1, EFFECTS) + VIEWS),
        ("input", cameras(1, "") + VIEWS + "\nevent = [{ at = 0.1, orbit_rate.yaw_deg = 3 }, { at = 0.2, zoom = 2 }]"),
        ("a storm of 2", storm(2, "")),
        ("a storm of 5", storm(5, "")),
        ("a storm of 20", storm(20, "")),
        ("a storm with effects", storm(5, EFFECTS)),
        ("quick switches", cameras(5, "") + "view = [{ count = 17000, switch_every = [0.1, 0.2] }]"),
        ("slow switches", cameras(5, "") + "view = [{ count = 17000, switch_every = [0.2, 4] }]"),
        ("directors", cameras(5, "") + "view = [{ count = 17000, director = {} }]"),
        ("shooters", format!("{SHOOTERS}view = [{{ count = 17000, up = 'target', shake_limits.position = 1 }}]")),
        ("a cut-scene", format!("{CUT_SCENE}view = [{{ count = 17000, cameras = ['side'] }}]")),
        ("a crowd", cameras(1, "") + "crowd.count = 17000"),
        ("a network", cameras(1, "") + "crowd.count = 4100\nnetwork = {}"),
    ];
    let mut wrong = Vec::new();
    for (name, text) in cases {
        let text = format!(
            "run = {{ duration = 2.3, rate = 10 }}\ntarget = [{{ name = 'hero', velocity = [1, 0, 0] }}]
            obstacle = [{{ type = 'sphere', centre = [0, -2, 1], radius = 1 }}]
            default_blend.duration = 0.3\nblend = [{{ inherit_state = true }}]\n{text}"
        );
        let scene = Scene::parse(name, &text, &Overrides::new()).unwrap_or_else(|error| panic!("{error}"));
        let (footprint, region) = (Footprint::of(&scene, &RunOptions::new()), Region::new(ALLOCATOR));
        let held = || region.change().bytes_allocated.saturating_sub(region.change().bytes_deallocated) as u64;
        let (mut runner, mut running, mut saving) = (Runner::new(&scene, &RunOptions::new()).unwrap(), 0, 0);
        while runner.step().unwrap() {
            running = running.max(held());
            if runner.tick() % 8 == 7 {
                saving = saving.max(runner.save().capacity() as u64);
            }
        }
        println!("{name}: {running} of {}, and {saving} of {} to save", footprint.running, footprint.saving);
        if !(running..2 * running).contains(&footprint.running) || saving > footprint.saving {
            wrong.push(name);
        }
    }
    assert_eq!(wrong, [""; 0]);
}
