//! What hosts rely on beyond behaviour.

use std::fmt::Debug;

use camswarm::*;

#[test]
fn what_a_host_keeps_can_go_to_other_threads() {
    fn kept<T: Send + Sync + Debug + 'static>() {}
    fn failure<T: std::error::Error + Send + Sync + 'static>() {}
    kept::<(Engine, Checkpoint, Step<Box<Engine>>, Camera, Modes, plugin::Plugins, Event, Probe)>();
    failure::<Error>();
    failure::<Rejected>();
}

#[test]
fn a_cast_gives_the_distance_and_may_be_odd() {
    let distance_after = |hit: f32| {
        let mut engine = Engine::new();
        let behind = Orbit::new().pitch_deg(0.0).radius(5.0);
        let camera = engine.add_camera(Camera::new(behind).collision(Collision::new())).unwrap();
        let view = engine.add_view(None, &[camera]).unwrap();
        let cast = |kind, probe: &Probe| {
            assert_eq!((kind, probe.view()), (ProbeKind::Clearance, view));
            hit
        };
        engine.step_with_collision(0.1, cast).unwrap();
        -engine.pose(view).unwrap().position[1]
    };
    for (hit, expected) in [(2.0, 2.0), (Probe::CLEAR, 5.0), (f32::NAN, 5.0), (-1.0, 0.0)] {
        assert!((distance_after(hit) - expected).abs() < 1e-3, "{hit} gave {}", distance_after(hit));
    }
}
