//! A view's own up.

use crate::support::*;

#[test]
fn an_orbit_and_its_offsets_go_by_the_views_up_and_other_views_do_not() {
    let camera = Camera::new(orbit(-90.0, 0.0, 5.0).offset([0.0, 0.0, 2.0])).aim(LookAt::new().offset([0.0, 0.0, 2.0]));
    let mut scene = Scene::new([camera]);
    let other = scene.engine.add_view(scene.hero, &scene.cameras).unwrap();
    scene.engine.set_up(scene.view, [7.0, 0.0, 0.0]).unwrap();
    let pose = scene.step(TICK);
    assert_at(pose, [2.0, -5.0, 0.0]);
    assert_near(pose.up(), Vec3::X, 1e-5);
    assert_at(scene.engine.pose(other).unwrap(), [0.0, -5.0, 2.0]);
}

#[test]
fn a_walk_over_the_poles_of_a_planet_shows_one_picture_throughout() {
    for camera in
        [over_shoulder(ThirdPerson::new()), Camera::new(DynamicOrbit::new()), side_on(Slide::new().dead_zone([0.0; 2]))]
    {
        let mut scene = Scene::unstarted([camera]);
        let film: Vec<_> = (0..=800)
            .map(|tick| {
                let walked = Quat::from_rotation_x((-0.5 * tick as f32).to_radians());
                scene.put(walked * (10.0 * Vec3::Z));
                scene.engine.set_up(scene.view, scene.hero_position()).unwrap();
                let pose = scene.step(0.05);
                (walked.inverse() * pose.at(), walked.inverse() * pose.quat())
            })
            .collect();
        for &(position, rotation) in &film[100..] {
            assert_near(position, film[100].0, 2e-3);
            assert_below(turn_deg(rotation, film[100].1), 0.05);
        }
    }
}

#[test]
fn any_up_is_reached_exactly_and_none_is_refused() {
    let mut scene = Scene::of(Orbit::new());
    for up in [Vec3::NEG_Z, vec3(1e-4, 0.0, 1.0), vec3(0.0, 1e-5, -1.0), Vec3::splat(3e38), Vec3::splat(-1e-30)] {
        scene.engine.set_up(scene.view, up).unwrap();
        let horizon = Quat::from_array(scene.engine.horizon(scene.view).unwrap());
        assert_near(horizon * Vec3::Z, up.as_dvec3().normalize().as_vec3(), 2e-6);
    }
    for up in [Vec3::ZERO, Vec3::NAN] {
        assert_eq!(invalid_key(scene.engine.set_up(scene.view, up)), "up");
    }
}
