//! Cameras for 2D and top-down games: the slide, the orthographic lens, and the confiner of a picture.

use crate::support::*;

fn flat(height: f32) -> Lens {
    Lens::new().orthographic_height(height)
}

/// Both are 10 m high at a distance of 10 m.
fn lenses() -> [Lens; 2] {
    [flat(10.0), Lens::new().fov_deg(2.0 * 0.5_f32.atan().to_degrees())]
}

/// Twice as wide as it is high.
fn wide(cameras: impl IntoIterator<Item = Camera>) -> Scene {
    let mut scene = Scene::unstarted(cameras);
    scene.engine.set_aspect(scene.view, 2.0).unwrap();
    scene.step(0.0);
    scene
}

fn height(scene: &Scene) -> f32 {
    scene.projection().orthographic_height.unwrap()
}

#[test]
fn it_starts_at_its_place_and_moves_only_past_its_dead_zone() {
    for lens in lenses() {
        let mut scene = wide([side_on(Slide::new().place([-0.3, 0.2]).dead_zone([0.2; 2]).halflife(0.0)).lens(lens)]);
        assert_at(scene.pose(), [3.0, -10.0, -1.0]);
        scene.put([1.9, 0.0, -0.9]);
        assert_at(scene.step(TICK), [3.0, -10.0, -1.0]);
        scene.put([5.0, 0.0, -3.0]);
        assert_at(scene.step(TICK), [6.0, -10.0, -3.0]);
        assert_close(scene.pose().fov_deg, lenses()[1].fov_deg, 1e-3);
    }
}

#[test]
fn it_trails_alike_at_any_rate_and_never_past_its_hard_limit() {
    for (speed, place) in [(2.0, 0.1 + 2.0 * 0.5 / 2.0_f32.ln() / 10.0), (500.0, 0.8)] {
        for steps in [20, 400] {
            let mut scene = wide([side_on(Slide::new().halflife(0.5)).lens(flat(10.0))]);
            scene.velocity = speed * Vec3::X;
            scene.run(steps, 8.0 / steps as f64);
            assert_near(scene.place_of_hero(), place * Vec3::X, 1e-3);
        }
    }
}

#[test]
fn it_looks_ahead() {
    let mut scene = wide([side_on(Slide::new().dead_zone([0.0; 2]).halflife(0.0).look_ahead(0.5)).lens(flat(10.0))]);
    scene.velocity = 4.0 * Vec3::X;
    let pose = scene.run(60, 0.1);
    assert_at(pose, scene.hero_position() + vec3(2.0, -10.0, 0.0));
}

#[test]
fn a_map_looks_straight_down_with_its_heading_up() {
    let map = Camera::new(Slide::new().halflife(0.0).dead_zone([0.0; 2]))
        .aim(FixedAim::new().heading_deg(90.0).pitch_deg(-90.0));
    let mut scene = wide([map.clone().lens(flat(10.0)), map.lens(flat(40.0))]);
    scene.velocity = vec3(3.0, 1.0, 0.0);
    scene.activate(1);
    for pose in scene.film(70, TICK) {
        assert_near(pose.forward(), Vec3::NEG_Z, 1e-4);
        assert_near(pose.up(), Vec3::NEG_X, 1e-4);
    }
    assert_at(scene.pose(), scene.hero_position() + 10.0 * Vec3::Z);
}

#[test]
fn zoom_and_framing_change_an_orthographic_height_and_not_the_distance() {
    let slide = side_on(Slide::new().dead_zone([0.0; 2]).halflife(0.2));
    for camera in [slide, Camera::new(Fixed::new().position([0.0, -10.0, 0.0]).halflife(0.2))] {
        let framed = camera.clone().lens(flat(10.0)).framing(Framing::new().fill(0.5).height_range([1.0, 30.0]));
        let mut scene = wide([camera.lens(flat(10.0)), framed]);
        scene.engine.set_zoom(scene.view, 3.0).unwrap();
        scene.step(0.0);
        assert_at(scene.step(0.2), [0.0, -10.0, 0.0]);
        assert_close(height(&scene), 20.0, 1e-3);
        scene.engine.set_zoom(scene.view, 1.0).unwrap();
        let group = scene.engine.add_group(Vec3::ZERO, Group::new()).unwrap();
        scene.engine.follow(scene.view, group).unwrap();
        scene.activate(1);
        for (radius, expected) in [(3.0, 12.0), (9.0, 30.0)] {
            scene.engine.set_member(group, scene.hero, Member::new().radius(radius)).unwrap();
            assert_at(scene.run(5, 1e4), [0.0, -10.0, 0.0]);
            assert_close(height(&scene), expected, 1e-3);
        }
    }
}

#[test]
fn a_perspective_slide_backs_off_until_its_group_fits() {
    let mut scene = wide([side_on(Slide::new().dead_zone([0.0; 2])).framing(Framing::new().fill(1.0))]);
    let group = scene.engine.add_group(Vec3::ZERO, Group::new()).unwrap();
    scene.engine.set_member(group, scene.hero, Member::new().radius(8.0)).unwrap();
    scene.engine.follow(scene.view, group).unwrap();
    // Through a 60° lens, a sphere just fits from twice its radius.
    let distance = scene.settle().at().length();
    assert!((16.0..22.0).contains(&distance), "{distance}");
}

#[test]
fn a_blend_is_orthographic_if_both_its_ends_are_and_a_held_pose_stays_so() {
    let cameras = [flat(10.0), flat(30.0), flat(4.0), Lens::new()].map(|lens| side_on(Slide::new()).lens(lens));
    let mut scene = wide(cameras).blending(linear(1.0));
    scene.activate(1);
    scene.step(0.5);
    assert_close(height(&scene), 20.0, 1e-3);
    scene.activate(2);
    scene.step(0.25);
    assert_close(height(&scene), 16.0, 1e-3);
    (0..4).for_each(|camera| scene.disable(camera));
    scene.step(5.0);
    assert_close(height(&scene), 16.0, 1e-3);
    scene.activate(0);
    scene.step(0.5);
    assert_close(height(&scene), 13.0, 1e-3);
    scene.settle();
    scene.activate(3);
    assert_close(scene.step(0.0).fov_deg, lenses()[1].fov_deg, 1e-2);
    assert_eq!(scene.projection().orthographic_height, None);
}

#[test]
fn a_picture_stays_in_its_room_and_is_centred_on_one_that_is_too_small() {
    for lens in lenses() {
        let room = Confiner::new().min([-15.0, -1.0, 0.0]).max([40.0, 1.0, 6.0]).picture(true);
        let mut scene = wide([side_on(Slide::new().halflife(0.0).dead_zone([0.0; 2])).lens(lens).confiner(room)]);
        for (x, expected) in [(-14.0, -5.0), (12.0, 12.0), (39.0, 30.0)] {
            scene.put([x, 0.0, 1.0]);
            assert_at(scene.step(TICK), [expected, -10.0, 3.0]);
        }
    }
}

#[test]
fn a_tilted_picture_keeps_its_footprint_on_the_ground_in_the_box() {
    for lens in lenses() {
        let field = Confiner::new().min([-40.0, -40.0, 0.0]).max([40.0, 40.0, 0.0]).picture(true);
        let camera = Camera::new(Slide::new()).aim(FixedAim::new().heading_deg(30.0).pitch_deg(-60.0));
        let mut scene = wide([camera.lens(lens).confiner(field)]);
        scene.put([39.0, 39.0, 0.0]);
        scene.settle();
        let projection = scene.projection();
        let matrix = glam::Mat4::from_cols_array_2d(&projection.projection_matrix())
            * glam::Mat4::from_cols_array_2d(&projection.view_matrix());
        let corners = [(-1.0, -1.0), (-1.0, 1.0), (1.0, -1.0), (1.0, 1.0)].map(|(x, y)| {
            let [near, far] = [0.0, 0.99]
                .map(|depth| matrix.as_dmat4().inverse().project_point3(vec3(x, y, depth).as_dvec3()).as_vec3());
            near.lerp(far, near.z / (near.z - far.z))
        });
        assert_near(corners.into_iter().reduce(Vec3::max).unwrap(), [40.0, 40.0, 0.0], 0.02);
    }
}

#[test]
fn it_adopts_a_place_that_is_within_its_hard_limit() {
    for (limit, outcome, x) in [(0.8, Outcome::Position, 0.0), (0.3, Outcome::TooFar, 4.0)] {
        let slide = Slide::new().dead_zone([0.5; 2]);
        let mut scene = wide([slide.clone(), slide.hard_limit([limit; 2])].map(|body| side_on(body).lens(flat(10.0))));
        scene.entry(0, 1, Blend::cut().inherit_state(true));
        scene.put([4.0, 0.0, 0.0]);
        scene.step(TICK);
        scene.activate(1);
        assert_at(scene.step(TICK), [x, -10.0, 0.0]);
        assert_eq!(scene.handoff().outcome, outcome);
    }
}

#[test]
fn a_zone_tugs_it_only_as_far_as_its_hard_limit() {
    let mut scene = wide([side_on(Slide::new()).lens(flat(10.0))]);
    scene
        .engine
        .add_zone(Zone::new().radius(3.0).position_tug(Tug::new().point([50.0, -10.0, 1.0]).strength(1.0)))
        .unwrap();
    assert_near(scene.settle().position, [8.0, -10.0, 1.0], 2e-3);
}

#[test]
fn a_framed_slide_starts_alike_whatever_tugged_the_cameras_before_it() {
    let [alone, after_a_tug] = [false, true].map(|is_tugged| {
        let framed = side_on(Slide::new()).framing(Framing::new().halflife(5.0)).tuggable(false);
        let mut scene = wide([Camera::new(Follow::new()), framed.enabled(false)]);
        if is_tugged {
            scene.engine.add_zone(Zone::new().radius(9.0).aim_tug(Tug::new().point([8.0, 0.0, 0.0]))).unwrap();
        }
        scene.settle();
        scene.engine.activate_with(scene.view, scene.cameras[1], Transition::Cut).unwrap();
        scene.step(TICK).position
    });
    assert_eq!(alone, after_a_tug);
}

fn room(max: [f32; 3]) -> Confiner {
    Confiner::new().min([0.0; 3]).max(max).picture(true)
}

#[test]
fn an_isometric_picture_is_confined_on_the_ground() {
    for pitch_deg in [-20.0, -30.0, -35.26, -60.0] {
        let aim = FixedAim::new().heading_deg(45.0).pitch_deg(pitch_deg);
        let mut scene =
            Scene::unstarted([side_on(Slide::new()).aim(aim).lens(flat(10.0)).confiner(room([60.0, 60.0, 20.0]))]);
        scene.put([30.0, 30.0, 0.0]);
        scene.step(0.0);
        assert_near(scene.place_of_hero(), Vec3::ZERO, 1e-4);
    }
}

#[test]
fn a_rolled_slide_never_turns_and_keeps_its_corners_in_the_room() {
    let mut scene = wide([side_on(Slide::new()).lens(flat(10.0).dutch_deg(10.0)).confiner(room([60.0, 1.0, 60.0]))]);
    let (sin, cos) = 10.0_f32.to_radians().sin_cos();
    assert_at(scene.pose(), [10.0 * cos + 5.0 * sin, -10.0, 5.0 * cos + 10.0 * sin]);
    scene.velocity = Vec3::new(9.0, 0.0, 4.0);
    scene.film(200, TICK).iter().for_each(|pose| assert_near(pose.forward(), Vec3::Y, 1e-6));
}

#[test]
fn interrupted_blends_keep_the_picture_in_a_room_that_their_cameras_share() {
    let mut scene =
        wide([12.0, 4.0, 8.0].map(|high| side_on(Slide::new()).lens(flat(high)).confiner(room([60.0, 1.0, 14.0]))));
    for tick in 0..120 {
        [0, 25, 35].binary_search(&tick).into_iter().for_each(|turn| scene.activate((turn + 1) % 3));
        assert_at(scene.step(TICK), [height(&scene), -10.0, height(&scene) / 2.0]);
    }
}

#[test]
fn zoom_changes_an_orthographic_height_and_no_distance() {
    for camera in
        [Camera::new(Orbit::new()), Camera::new(free_orbit()), over_shoulder(ThirdPerson::new()), side_on(Slide::new())]
    {
        let mut scene = wide([camera.lens(flat(10.0))]);
        let before = scene.pose().position;
        scene.engine.set_zoom(scene.view, 0.1).unwrap();
        assert_at(scene.settle(), before);
        assert_close(height(&scene), 1.0, 1e-4);
    }
}
