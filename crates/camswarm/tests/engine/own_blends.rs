//! Blends with a curve of their own, held at a weight, or mixed by size.

use crate::support::*;

/// Its x is ten times its weight.
fn crossing(blend: Blend) -> Scene {
    let mut scene = Scene::new(three_rigid()).blending(blend);
    scene.activate(1);
    scene
}

#[test]
fn a_curve_is_a_cubic_bezier_as_css_has_it() {
    for curve @ [x1, y1, x2, y2] in
        [[0.25, 0.1, 0.25, 1.0], [0.0, 1.0, 1.0, 0.0], [1.0, 0.0, 0.1, 1.0], [0.3, -0.6, 0.7, 1.6]]
    {
        for t in [0.1_f32, 0.35, 0.6, 0.9] {
            let along = |first: f32, second: f32| 3.0 * t * (1.0 - t) * ((1.0 - t) * first + t * second) + t * t * t;
            assert_close(
                crossing(Blend::new().curve(curve)).step(along(x1, x2).into()).position[0],
                10.0 * along(y1, y2),
                1e-3,
            );
        }
    }
    assert_eq!(invalid_key(Engine::new().set_default_blend(Blend::new().curve([1.5, 0.0, 0.5, 1.0]))), "curve");
}

#[test]
fn a_held_blend_stays_at_its_weight_and_goes_on_from_there() {
    let mut scene = crossing(Blend::new());
    for weight in [0.3, 1.0, 0.0, 0.5] {
        scene.engine.hold_blend(scene.view, weight).unwrap();
        assert_close(scene.run(2, 100.0).position[0], 10.0 * weight, 1e-4);
        assert!(scene.engine.events().is_empty());
    }
    scene.engine.hold_blend(scene.view, None).unwrap();
    assert_close(scene.step(0.25).position[0], 7.5, 1e-4);
    assert_close(scene.step(0.25).position[0], 10.0, 1e-4);
    assert!(matches!(scene.engine.events(), [Event::BlendFinished { .. }]));
}

#[test]
fn a_switch_ends_a_hold_without_a_jump_and_a_hold_without_a_blend_lapses() {
    for to in [0, 2] {
        let mut scene = crossing(Blend::new());
        scene.engine.hold_blend(scene.view, 0.5).unwrap();
        scene.run(3, TICK);
        scene.activate(to);
        let film = scene.film(61, TICK);
        assert_below(largest(moves(&film)), 0.3);
        assert_close(film[61].position[0], 0.0, 1e-4);
        scene.engine.hold_blend(scene.view, 0.5).unwrap();
        scene.step(TICK);
        scene.activate(1);
        assert_close(scene.step(1.0).position[0], 10.0, 1e-4);
    }
    assert_eq!(invalid_key(crossing(Blend::new()).engine.hold_blend(ViewId::from_bits(1 << 32), 1.5)), "weight");
}

#[test]
fn a_blend_by_size_keeps_the_subjects_size_on_any_path() {
    for shape in SHAPES {
        let showing = |yaw_deg: f32, radius: f32| {
            Camera::new(orbit(yaw_deg, 10.0, radius))
                .lens(Lens::new().fov_deg(2.0 * (2.0 / radius).atan().to_degrees()))
        };
        let mut scene = Scene::new([showing(0.0, 5.0), showing(80.0, 50.0)])
            .blending(Blend::new().lens(BlendLens::Size).shape(shape));
        scene.activate(1);
        for pose in scene.film(61, TICK) {
            assert_close(pose.at().length() * (pose.fov_deg / 2.0).to_radians().tan(), 2.0, 1e-3);
        }
    }
}
