//! Intrinsics and extrinsics.

use glam::{Mat3, Mat4};

use super::*;

fn transforms(engine: &Engine, convention: Convention) -> [Vec<Mat4>; 2] {
    let [mut inwards, mut outwards] = [(); 2].map(|()| vec![[[7.0; 4]; 4]; engine.poses().len()]);
    engine.sight().world_to_camera(convention, &mut inwards).unwrap();
    engine.sight().camera_to_world(convention, &mut outwards).unwrap();
    [inwards, outwards].map(|all| all.iter().map(|rows| Mat4::from_cols_array_2d(rows).transpose()).collect())
}

#[test]
fn each_conventions_matrices_are_its_pose_and_the_inverse() {
    let mut crowd = Crowd::new(&mut Rng::with_seed(1), 150, 9);
    for &convention in Convention::ALL {
        let [inwards, outwards] = crowd.agreed(|engine| transforms(engine, convention));
        for ((pose, inwards), outwards) in crowd.engine.poses().iter().zip(inwards).zip(outwards) {
            let own = convention.pose_from_native(*pose);
            let wanted = Mat4::from_rotation_translation(own.quat(), own.at());
            let [wanted, inverse] = if pose.is_hole() { [Mat4::ZERO; 2] } else { [wanted, wanted.inverse()] };
            assert!(outwards.abs_diff_eq(wanted, 1e-4) && inwards.abs_diff_eq(inverse, 1e-3), "{convention}: {pose:?}");
        }
    }
}

#[test]
fn a_ros_camera_or_target_that_faces_east_is_unturned() {
    let east = heading_rotation(-90.0);
    for rotation in [Convention::Ros.rotation_from_native(east), Convention::Ros.target_rotation_from_native(east)] {
        assert_below(turn_deg(Quat::from_array(rotation), Quat::IDENTITY), 1e-3);
    }
    assert_below(
        turn_deg(Quat::from_array(Convention::Ros.rotation_to_native(UNTURNED)), Quat::from_array(east)),
        1e-3,
    );
}

#[test]
fn intrinsics_take_a_point_to_its_pixel() {
    let rng = &mut Rng::with_seed(2);
    let (mut crowd, mut kinds) = (Crowd::mixed(rng, 150, 9), [0; 2]);
    let intrinsics = crowd.agreed(|engine| {
        let mut all = vec![[[7.0; 3]; 3]; engine.poses().len()];
        engine.sight().intrinsics([1920, 1080], &mut all).unwrap();
        all
    });
    let [inwards, _] = transforms(&crowd.engine, Convention::OpenCv);
    for (slot, rows) in intrinsics.iter().enumerate() {
        let Some(view) = crowd.engine.view_at(slot) else {
            assert_eq!(*rows, [[0.0; 3]; 3]);
            continue;
        };
        let projection = crowd.engine.projection(view).unwrap();
        let point = projection.pose.at() + Vec3::from(projection.pose.forward()) * 9.0 + scatter(rng, 2.0);
        let (seen, [x, y]) = (inwards[slot].transform_point3(point), projection.screen_position(point).unwrap());
        let is_pinhole = projection.orthographic_height.is_none();
        let pixel =
            Mat3::from_cols_array_2d(rows).transpose() * if is_pinhole { seen / seen.z } else { seen.with_z(1.0) };
        assert_near(pixel, [(1.0 + x) * 960.0, (1.0 - y) * 540.0, f32::from(is_pinhole)], 0.1);
        kinds[usize::from(is_pinhole)] += 1;
    }
    assert!(kinds.iter().all(|&count| count > 10), "{kinds:?}");
}
