//! What a `follow` has for vehicles: a swinging or level offset, the axes of its half-lives, and a bound on its lag.

use crate::support::*;

const BEHIND: Vec3 = vec3(0.0, -4.0, 2.0);

fn behind() -> Follow {
    Follow::new().offset(BEHIND).relative(true)
}

fn turn(scene: &mut Scene, rotation: Quat) {
    scene.engine.set_target(scene.hero, scene.hero_position(), rotation).unwrap();
}

#[test]
fn a_swinging_offset_covers_half_of_a_turn_in_its_halflife_and_keeps_its_length() {
    for steps in [1, 50] {
        let mut scene = Scene::of(behind().halflife(5.0).turn_halflife(0.5));
        scene.turn_to(160.0);
        assert_at(scene.step(0.0), BEHIND);
        let film = scene.film(steps, 0.5 / steps as f64);
        film.iter().for_each(|pose| assert_close(pose.at().length(), BEHIND.length(), 1e-3));
        assert_at(film[steps], polar(-10.0, 4.0, 2.0));
    }
}

#[test]
fn a_swinging_offset_travels_as_a_plain_follow_does() {
    let [mut plain, mut swinging] = [behind(), behind().turn_halflife(0.1)].map(|body| Scene::of(body.halflife(0.3)));
    (plain.velocity, swinging.velocity) = (vec3(3.0, 20.0, 1.0), vec3(3.0, 20.0, 1.0));
    for dt in [0.01, 0.2, 0.0, 1e-4, 0.5] {
        assert_at(swinging.step(dt), plain.step(dt).at());
    }
}

#[test]
fn a_level_offset_ignores_a_roll_and_a_climb() {
    for body in [behind().level(true), behind().level(true).turn_halflife(0.2)] {
        let mut scene = Scene::of(body.halflife(0.2));
        for tick in 1..=40 {
            turn(&mut scene, Quat::from_rotation_x(0.02 * tick as f32) * Quat::from_rotation_y(0.2 * tick as f32));
            assert_at(scene.step(TICK), BEHIND);
        }
        turn(&mut scene, Quat::from_rotation_z(90.0_f32.to_radians()) * Quat::from_rotation_y(3.0));
        assert_at(scene.settle(), [4.0, 0.0, 2.0]);
    }
}

#[test]
fn the_halflives_lie_along_the_axes_that_are_asked_for() {
    // The target faces -X and has rolled onto its side, so its own right is the world's -Z.
    let rotation = Quat::from_rotation_z(90.0_f32.to_radians()) * Quat::from_rotation_y(90.0_f32.to_radians());
    for (axes, damped) in [(FollowAxes::Heading, Vec3::Y), (FollowAxes::Target, Vec3::Z), (FollowAxes::World, Vec3::X)]
    {
        let mut scene = Scene::of(Follow::new().halflife(0.0).sideways_halflife(0.5).axes(axes));
        scene.engine.set_target(scene.hero, Vec3::ONE, rotation).unwrap();
        scene.step(0.0);
        assert_at(scene.step(0.5), Vec3::ONE - 0.5 * damped);
    }
}

#[test]
fn a_lag_is_free_to_half_of_its_bound_and_never_passes_it() {
    let lag_at = |speed: f32, max_lag: Option<f32>| {
        let mut body = Follow::new().halflife(0.2);
        body.max_lag = max_lag;
        let mut scene = Scene::of(body);
        scene.velocity = speed * Vec3::Y;
        let shown = scene.run(30, 0.1).at();
        scene.hero_position().y - shown.y
    };
    assert_close(lag_at(4.0, Some(2.0)), lag_at(4.0, None), 1e-4);
    let lags = [5.0, 20.0, 80.0, 800.0].map(|speed| lag_at(speed, Some(2.0)));
    assert!(lags.is_sorted() && lags[0] > 1.0 && (1.98..2.0).contains(&lags[3]), "{lags:?}");
    assert_close(lag_at(80.0, Some(0.0)), 0.0, 1e-4);
}

#[test]
fn what_needs_a_relative_offset_says_so() {
    for (body, key) in [
        (Follow::new().turn_halflife(0.3), "body.turn_halflife"),
        (Follow::new().level(true), "body.level"),
        (behind().turn_halflife(-1.0), "body.turn_halflife"),
        (behind().max_lag(f32::NAN), "body.max_lag"),
    ] {
        assert_eq!(invalid_key(Engine::new().add_camera(Camera::new(body))), key);
    }
}
