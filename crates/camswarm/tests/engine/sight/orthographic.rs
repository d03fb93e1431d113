//! Orthographic views, at figures that are easy to work out. The crowds of the other tests have them too.

use glam::Mat4;
use glam::camera::rh::{proj, view};

use super::boxes::{assert_rectangle, one_in};
use super::*;

/// At the origin, facing +Y through a square of 20 m, from 1 m to 100 m ahead.
fn flat_view() -> Scene {
    square_view_through(Lens::new().orthographic_height(20.0))
}

fn seen(scene: &Scene, point: [f32; 3], margin_deg: f32) -> bool {
    let mut seeing = [7];
    scene.engine.sight().margin_deg(margin_deg).audience_of_points(&[point], &mut seeing).unwrap();
    seeing == [1]
}

#[test]
fn its_matrix_frustum_and_screen_positions_agree_with_glam() {
    let lens = Lens::new().orthographic_height(8.0).near(1.0).far(20.0);
    let (rng, mut scene) = (&mut Rng::with_seed(5), Scene::new([rigid(3.0, -9.0, 4.0).lens(lens)]));
    scene.engine.set_aspect(scene.view, 1.25).unwrap();
    let projection = scene.engine.projection(scene.view).unwrap();
    let to_camera = view::look_at_mat4(vec3(3.0, -9.0, 4.0), Vec3::ZERO, Vec3::Z);
    let to_clip = proj::directx::orthographic(-5.0, 5.0, -4.0, 4.0, 1.0, 20.0);
    assert!(Mat4::from_cols_array_2d(&projection.projection_matrix()).abs_diff_eq(to_clip, 1e-5));

    let mut inside = 0;
    for point in (0..1000).map(|_| scatter(rng, 12.0)) {
        let (own, clip) = (to_camera.transform_point3(point), (to_clip * to_camera).transform_point3(point));
        let outside =
            [own.x.abs() - 5.0, own.y.abs() - 4.0, 1.0 + own.z, -own.z - 20.0].into_iter().fold(0.0, f32::max);
        for radius in [0.0, 2.0] {
            assert_eq!(projection.frustum().overlaps(point, radius), outside <= radius, "{point}");
        }
        assert_eq!(projection.screen_position(point).is_some(), own.z < 0.0);
        if let Some([x, y]) = projection.screen_position(point) {
            assert_near([x, y, 0.0], clip.with_z(0.0), 1e-4);
        }
        inside += u32::from(outside == 0.0);
    }
    assert!(inside > 50);
}

#[test]
fn it_is_as_wide_at_any_depth_and_a_margin_leans_its_sides_out() {
    let scene = flat_view();
    for depth in [1.0, 10.0, 100.0] {
        for (margin_deg, edge) in [(0.0, 10.0), (45.0, 10.0 + depth)] {
            for (aside, is_seen) in [(edge - 0.01, true), (edge + 0.01, false)] {
                let points = [[aside, depth, 0.0], [0.0, depth, -aside]];
                assert_eq!(points.map(|point| seen(&scene, point, margin_deg)), [is_seen; 2], "{aside} at {depth}");
            }
        }
    }
    assert_eq!([0.9, 1.1].map(|depth| seen(&scene, [1e4, depth, 1e4], 90.0)), [false, true]);
}

#[test]
fn from_above_it_covers_its_own_rectangle() {
    let camera = Camera::new(Slide::new()).aim(FixedAim::new().pitch_deg(-90.0));
    let mut scene = Scene::new([camera.lens(Lens::new().orthographic_height(4.0))]);
    scene.engine.set_aspect(scene.view, 2.0).unwrap();
    let cells = coverage(&scene.engine, &Grid::new([-10.0; 2], 1.0, [20, 20]), 0.0);
    for (at, count) in cells.into_iter().enumerate() {
        assert_eq!(count, u32::from((6..14).contains(&(at % 20)) && (8..12).contains(&(at / 20))), "cell {at}");
    }
}

#[test]
fn a_rectangle_keeps_its_size_with_depth() {
    for depth in [1.5, 11.0, 90.0] {
        let cube = one_in(flat_view(), [4.0, depth, 2.0], [2.0; 3], &[]);
        assert_rectangle(cube, [0.65, 0.35, 0.75, 0.45]);
        assert_eq!((cube.depth, cube.visible), (depth, 1.0));
    }
    let point = one_in(flat_view(), [5.0, 70.0, 0.0], [0.0; 3], &[]);
    assert_rectangle(point, [0.75, 0.5, 0.75, 0.5]);
    assert_eq!(point.visible, 1.0);
    // All its rays start inside this beam, although the view's own position is not.
    assert_eq!(one_in(flat_view(), [5.0, 0.0, 0.0], [2.0, 20.0, 2.0], &[]).visible, 0.0);
}

#[test]
fn an_occluder_hides_what_is_straight_behind_it_from_rays_that_start_outside_it() {
    let wall = |centre, size| Occluder::Box { centre, size, rotation: UNTURNED };
    for (occluder, share) in [
        (wall([7.0, 5.0, 0.0], [2.0, 0.1, 10.0]), 0.5),
        // It is on the line from the view's position.
        (wall([3.0, 5.0, 0.0], [1.9, 0.1, 10.0]), 1.0),
        (wall([6.0, 0.0, 0.0], [5.0; 3]), 1.0),
        (Occluder::Sphere { centre: [6.0, 5.0, 0.0], radius: 2.0 }, 1.0 - std::f32::consts::PI / 4.0),
        (Occluder::Sphere { centre: [6.0, 0.0, 0.0], radius: 3.0 }, 1.0),
        (Occluder::Ground { height: -1.0 }, 1.0),
    ] {
        let visible = one_in(flat_view(), [6.0, 10.0, 0.0], [4.0, 0.0, 4.0], &[occluder]).visible;
        assert!((visible - share).abs() < 0.05, "{visible} behind {occluder:?}");
    }
}

#[test]
fn the_ground_stops_the_rays_that_start_above_it() {
    // Seen from 45° above, the ray to a board's point 10 m ahead and z high starts at a height of (z + 10) / 2.
    for (ground, share) in [(-1.0, 0.75), (1.0, 0.25), (5.0, 0.5), (7.0, 1.0)] {
        let mut scene = flat_view();
        let down = Quat::from_rotation_x(-45_f32.to_radians());
        scene.engine.set_external_pose(scene.view, scene.cameras[0], Vec3::ZERO, down).unwrap();
        scene.step(TICK);
        let visible = one_in(scene, [0.0, 10.0, 0.0], [4.0, 0.0, 4.0], &[Occluder::Ground { height: ground }]).visible;
        assert!((visible - share).abs() < 0.05, "{visible} with the ground at {ground}");
    }
}
