//! The Dutch angle, noise and impulses.

use crate::support::*;

fn still() -> Camera {
    rigid(0.0, -10.0, 0.0)
}

fn dutch(degrees: f32) -> Camera {
    still().lens(Lens::new().dutch_deg(degrees))
}

fn roll_deg(pose: Pose) -> f32 {
    let [right, _, up] = pose.up();
    right.atan2(up).to_degrees()
}

const HOME: Vec3 = vec3(0.0, -10.0, 0.0);

#[test]
fn a_dutch_angle_rolls_about_the_line_of_sight_and_follows_edits() {
    let mut scene = Scene::new([dutch(25.0)]);
    let pose = scene.run(5, TICK);
    assert_close(roll_deg(pose), 25.0, 1e-3);
    assert_below(pose.aim_error_deg(Vec3::ZERO), 1e-3);
    for degrees in [-40.0, 0.0, 10.0] {
        scene.engine.edit_camera(scene.cameras[0], dutch(degrees)).unwrap();
        assert_close(roll_deg(scene.step(TICK)), degrees, 1e-3);
    }
    assert_eq!(invalid_key(scene.engine.add_camera(dutch(181.0))), "lens.dutch_deg");
}

#[test]
fn the_roll_goes_by_the_blends_weight_from_where_it_was_and_the_short_way() {
    let mut scene = Scene::new([dutch(40.0), still(), dutch(-170.0)]).blending(linear(1.0));
    scene.activate(1);
    assert_close(roll_deg(scene.step(0.25)), 30.0, 1e-3);
    scene.activate(2);
    assert_close(roll_deg(scene.step(0.5)), 30.0 + 160.0 / 2.0, 1e-3);
    assert_close(roll_deg(scene.step(0.5)), -170.0, 1e-3);
}

#[test]
fn rotations_keep_their_sign_over_cuts() {
    let mut scene = Scene::new([dutch(170.0), dutch(-170.0), still(), rigid(0.0, 10.0, 0.0)]);
    let rng = &mut Rng::with_seed(3);
    for _ in 0..300 {
        let (before, transition) = (scene.pose(), Transition::Blend(linear(pick(rng, &[0.0, 0.0, 0.05]))));
        if rng.bool() {
            scene.engine.activate_with(scene.view, pick(rng, &scene.cameras), transition).unwrap();
        }
        assert!(scene.step(TICK).quat().dot(before.quat()) >= -1e-6);
    }
}

#[test]
fn noise_depends_on_the_time_and_the_key_alone() {
    let at_one_second = |key: u64, steps: usize, others: usize| {
        let mut scene = Scene::unstarted([still().noise(Noise::new())]);
        for _ in 0..others {
            scene.view = scene.engine.add_view(scene.hero, &scene.cameras).unwrap();
        }
        scene.engine.set_view_key(scene.view, key).unwrap();
        scene.run(steps, 1.0 / steps as f64)
    };
    assert_eq!(at_one_second(7, 1, 0), at_one_second(7, 64, 70));
    assert_ne!(at_one_second(7, 1, 0), at_one_second(8, 1, 0));
}

#[test]
fn noise_stays_within_its_amplitude_and_is_as_smooth_after_weeks() {
    let roughness = |preset: NoisePreset, start: f64| {
        let mut scene = Scene::new([still().noise(Noise::new().preset(preset).position(0.5).rotation_deg(2.0))]);
        scene.step(start);
        let film = scene.film(1000, 0.01);
        let reach = largest(film.iter().map(|pose| (pose.at() - HOME).abs().max_element()));
        let turn = largest(film.iter().map(|pose| pose.quat().to_scaled_axis().abs().max_element().to_degrees()));
        assert!((0.3..=0.5).contains(&reach) && (1.2..=2.0).contains(&turn), "{preset:?}: {reach} m, {turn}°");
        kicks(&film, 0.01).sum::<f32>()
    };
    let presets = [NoisePreset::Drift, NoisePreset::Handheld, NoisePreset::Walking, NoisePreset::Rumble];
    let fresh = presets.map(|preset| roughness(preset, 0.0));
    assert!(fresh.is_sorted(), "{fresh:?}");
    for (preset, fresh) in presets.into_iter().zip(fresh) {
        assert_close(roughness(preset, 10.0 * 7.0 * 86_400.0) / fresh, 1.0, 0.2);
    }
}

#[test]
fn noise_is_scaled_by_the_gain_and_by_the_blends_weight() {
    let noisy = || still().noise(Noise::new().position(1.0));
    let full = Scene::new([noisy()]).step(0.25).at() - HOME;
    assert!(full.length() > 0.1);

    let mut blending = Scene::new([still(), noisy()]).blending(linear(1.0));
    blending.activate(1);
    assert_at(blending.step(0.25), HOME + full * 0.25);
    for gain in [0.0, 3.0] {
        let mut scene = Scene::new([noisy()]);
        scene.engine.set_shake_gain(scene.view, gain).unwrap();
        assert_at(scene.step(0.25), HOME + full * gain);
        assert_eq!(scene.engine.unshaken_pose(scene.view).unwrap(), Scene::new([still()]).pose());
        assert_eq!(scene.pose() == Scene::new([still()]).pose(), gain == 0.0);
    }
    assert_eq!(invalid_key(blending.engine.set_shake_gain(blending.view, -1.0)), "gain");
}

#[test]
fn an_impulse_fades_with_time_and_distance_and_then_is_gone() {
    let blow = Impulse::new().duration(1.0).frequency_hz(1.0).kick([0.0, 0.0, 2.0]);
    // At a quarter of its time it is at the top of its swing, with (3/4)² left. Half way out, half is felt.
    for (radius, gain, height) in [(1e6, 1.0, 1.125), (20.0, 1.0, 0.5625), (20.0, 0.0, 0.0), (9.9, 1.0, 0.0)] {
        for steps in [1, 25] {
            let mut scene = Scene::new([still()]);
            let steady = scene.pose();
            scene.engine.set_shake_gain(scene.view, gain).unwrap();
            scene.engine.add_impulse(blow.radius(radius)).unwrap();
            scene.engine.shift_origin([500.0, 0.0, 0.0]).unwrap();
            let pose = scene.run(steps, 0.25 / steps as f64);
            assert_at(pose, HOME + vec3(-500.0, 0.0, height));
            assert_eq!(pose.rotation == steady.rotation, height == 0.0);
            scene.engine.shift_origin([-500.0, 0.0, 0.0]).unwrap();
            assert_eq!(scene.engine.unshaken_pose(scene.view).unwrap(), steady);
            assert_eq!(scene.step(0.76), steady);
        }
    }
}

#[test]
fn impulses_are_checked_and_limited() {
    let mut engine = Engine::new();
    assert_eq!(invalid_key(engine.add_impulse(Impulse::new().radius(0.0))), "radius");
    (0..limits::MAX_IMPULSES).for_each(|_| engine.add_impulse(Impulse::new()).unwrap());
    assert!(matches!(engine.add_impulse(Impulse::new()), Err(Error::Limit { .. })));
    engine.step(1.0).unwrap();
    engine.add_impulse(Impulse::new()).unwrap();
}
