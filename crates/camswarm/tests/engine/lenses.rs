//! Lenses, matrices, frustums and other programs' axes.

use glam::Mat4;
use glam::camera::rh::{proj, view};

use crate::support::*;

fn wide_and_narrow() -> Scene {
    let lenses = [Lens::new().near(1.0).far(100.0), Lens::new().fov_deg(20.0).near(3.0).far(300.0)];
    Scene::new(lenses.map(|lens| rigid(3.0, -9.0, 4.0).lens(lens))).blending(linear(1.0))
}

fn lens_of(scene: &Scene) -> [f32; 3] {
    let projection = scene.engine.projection(scene.view).unwrap();
    [projection.pose.fov_deg, projection.near, projection.far]
}

#[test]
fn the_lens_mixes_by_the_blends_weight() {
    let mut scene = wide_and_narrow();
    scene.activate(1);
    scene.step(0.25);
    assert_near(lens_of(&scene), [50.0, 1.5, 150.0], 1e-3);
}

#[test]
fn a_view_offsets_its_own_field_of_view_within_range() {
    let mut scene = wide_and_narrow();
    let other = scene.engine.add_view(scene.hero, &scene.cameras).unwrap();
    for (offset, fov) in [(15.0, 75.0), (170.0, 179.0), (-100.0, 1.0), (0.0, 60.0)] {
        scene.engine.set_fov_offset_deg(scene.view, offset).unwrap();
        assert_eq!((scene.step(TICK).fov_deg, scene.engine.pose(other).unwrap().fov_deg), (fov, 60.0));
    }
}

#[test]
fn matrices_frustum_and_screen_positions_agree_with_glam() {
    let (rng, mut scene) = (&mut Rng::with_seed(5), wide_and_narrow());
    scene.engine.set_aspect(scene.view, 1.25).unwrap();
    let projection = scene.engine.projection(scene.view).unwrap();
    let to_camera = view::look_at_mat4(vec3(3.0, -9.0, 4.0), Vec3::ZERO, Vec3::Z);
    let to_clip = proj::directx::perspective(60_f32.to_radians(), 1.25, 1.0, 100.0);
    assert!(Mat4::from_cols_array_2d(&projection.view_matrix()).abs_diff_eq(to_camera, 1e-4));
    assert!(Mat4::from_cols_array_2d(&projection.projection_matrix()).abs_diff_eq(to_clip, 1e-4));

    let mut seen = 0;
    for reach in [12.0, 120.0].repeat(500) {
        let point = scatter(rng, reach);
        let clip = to_clip * to_camera * point.extend(1.0);
        let inside = clip.x.abs() <= clip.w && clip.y.abs() <= clip.w && (0.0..=clip.w).contains(&clip.z);
        assert_eq!(projection.frustum().overlaps(point, 0.0), inside, "{point}");
        assert_eq!(projection.screen_position(point).is_some(), clip.w > 0.0);
        if let Some([x, y]) = projection.screen_position(point).filter(|_| inside) {
            assert_near([x, y, 0.0], [clip.x / clip.w, clip.y / clip.w, 0.0], 1e-4);
            seen += 1;
        }
    }
    assert!(seen > 50);
    assert_eq!([0.99, 1.01].map(|radius| projection.frustum().overlaps([3.0, -9.0, 4.0], radius)), [false, true]);
}

#[test]
fn frustums_come_in_bulk_with_nothing_inside_a_hole() {
    let mut scene = wide_and_narrow();
    let other = scene.engine.add_view(scene.hero, &scene.cameras[1..]).unwrap();
    scene.step(TICK);
    scene.engine.remove_view(scene.view).unwrap();
    let expected = [Frustum::EMPTY, scene.engine.projection(other).unwrap().frustum()];
    assert_eq!(scene.engine.frustums().collect::<Vec<_>>(), expected);
    assert!(!Frustum::EMPTY.overlaps(Vec3::ZERO, 1e9));
}

#[test]
fn a_target_stays_upright_in_each_convention() {
    let facing_west = heading_rotation(90.0);
    // ROS has an axis of its own for forward, and a test of its own.
    for &convention in Convention::ALL.iter().filter(|&&convention| convention != Convention::Ros) {
        let [ahead, up] = [Vec3::Y, Vec3::Z].map(|axis| Vec3::from(convention.position_from_native(axis)));
        let converted = Quat::from_array(convention.target_rotation_from_native(facing_west));
        assert_near(converted * up, up, 1e-6);
        assert_near(converted * ahead, Vec3::NEG_X, 1e-6);
        assert_eq!(convention.target_rotation_to_native(converted), facing_west);
    }
}

#[test]
fn each_convention_faces_the_same_way_along_its_own_axes() {
    let pose = Pose {
        position: [1.0, 2.0, 3.0],
        fov_deg: 50.0,
        rotation: Quat::from_scaled_axis(vec3(0.3, -0.7, 1.9)).into(),
    };
    for (convention, position, forward, up) in [
        (Convention::Native, [1.0, 2.0, 3.0], Vec3::Y, Vec3::Z),
        (Convention::Gltf, [1.0, 3.0, -2.0], Vec3::NEG_Z, Vec3::Y),
        (Convention::Blender, [1.0, 2.0, 3.0], Vec3::NEG_Z, Vec3::Y),
        (Convention::OpenCv, [1.0, 2.0, 3.0], Vec3::Z, Vec3::NEG_Y),
    ] {
        let converted = convention.pose_from_native(pose);
        assert_eq!((converted.position, converted.fov_deg), (position, 50.0));
        for (local, native) in [(forward, pose.forward()), (up, pose.up()), (Vec3::X, pose.right())] {
            assert_near(convention.position_to_native(converted.quat() * local), native, 1e-5);
        }
        assert_below(turn_deg(Quat::from_array(convention.rotation_to_native(converted.rotation)), pose.quat()), 1e-3);
        assert_eq!(convention.rotation_from_native(pose.rotation), converted.rotation);
        assert_eq!(convention.to_string().parse(), Ok(convention));
    }
    assert!("unity".parse::<Convention>().unwrap_err().to_string().contains("gltf"));
}

#[test]
fn a_heading_turns_counter_clockwise_from_y() {
    for heading in [0.0, 90.0, -135.0, 180.0, 270.0, 725.0] {
        assert_near(Quat::from_array(heading_rotation(heading)) * Vec3::Y, polar(heading + 90.0, 1.0, 0.0), 1e-5);
    }
}

#[test]
fn a_view_that_holds_its_pose_holds_its_lens_and_blends_on_from_it() {
    let mut scene = wide_and_narrow();
    (0..2).for_each(|camera| scene.disable(camera));
    scene.run(2, TICK);
    assert_eq!(lens_of(&scene), [60.0, 1.0, 100.0]);
    scene.activate(1);
    scene.step(0.25);
    assert_near(lens_of(&scene), [50.0, 1.5, 150.0], 1e-3);
}
