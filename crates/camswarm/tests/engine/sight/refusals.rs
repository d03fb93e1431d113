//! Bad questions, and questions too large to answer.

use super::*;

#[test]
fn a_bad_box_is_refused_with_its_target() {
    let mut scene = square_view();
    let good = TargetBox::new([1.0; 3]);
    scene.engine.set_target_box(scene.hero, good).unwrap();
    for bad in [TargetBox::new([1.0, -0.1, 1.0]), TargetBox::new([f32::INFINITY; 3]), good.centre([f32::NAN; 3])] {
        let message = scene.engine.set_target_box(scene.hero, bad).unwrap_err().to_string();
        assert!(message.contains(&format!("{:?}", scene.hero)), "{message}");
    }
    assert_eq!(scene.engine.target_box(scene.hero), Ok(Some(good)));
}

#[test]
fn a_bad_question_names_its_argument_and_leaves_the_buffer_alone() {
    let (scene, mut counts) = (square_view(), [7; 2]);
    let (sight, grid) = (scene.engine.sight(), Grid::new([0.0; 2], 1.0, [2, 1]));
    let ball = Occluder::Sphere { centre: [0.0; 3], radius: -1.0 };
    for (result, key) in [
        (sight.audience(&mut []), "audience"),
        (sight.audience_of_points(&[[0.0; 3]], &mut counts), "seeing"),
        (sight.audience_of_points(&[[0.0; 3], [f32::NAN; 3]], &mut counts), "points[1]"),
        (sight.margin_deg(-1.0).coverage(&grid, &mut counts), "margin_deg"),
        (sight.margin_deg(f32::NAN).visible_sets(&mut VisibleSets::new()), "margin_deg"),
        (sight.coverage(&Grid::new([0.0; 2], 0.0, [2, 1]), &mut counts), "cell"),
        (sight.coverage(&grid.height(f32::NAN), &mut counts), "height"),
        (sight.boxes(&[ball], &mut Boxes::new()), "occluders[0].radius"),
        (sight.intrinsics([0, 9], &mut [[[0.0; 3]; 3]]), "resolution"),
        (sight.camera_to_world(Convention::Native, &mut []), "matrices"),
    ] {
        assert_eq!(invalid_key(result), key);
    }
    assert_eq!(counts, [7; 2]);
}

#[test]
fn a_grid_or_a_result_past_its_limit_is_refused() {
    for counts in [[4097, 4096], [65_537, 1], [usize::MAX; 2]] {
        assert!(matches!(Grid::new([0.0; 2], 1.0, counts).cells(), Err(Error::Limit { .. })), "{counts:?}");
    }
    // Every view sees every target.
    let (mut scene, side) = (square_view(), limits::MAX_VISIBLE.isqrt());
    for _ in 0..side {
        scene.engine.add_target([0.0, 9.0, 0.0]).unwrap();
        scene.engine.add_view(None, &[]).unwrap();
    }
    let (mut sets, sight) = (VisibleSets::new(), scene.engine.sight());
    assert_eq!(
        sight.visible_sets(&mut sets),
        Err(Error::Limit { what: "visible targets", limit: limits::MAX_VISIBLE })
    );
    assert_eq!(sight.boxes(&[], &mut Boxes::new()), Err(Error::Limit { what: "boxes", limit: limits::MAX_BOXES }));

    // As many are no trouble if few are seen.
    scene.engine.shift_origin([0.0, 20.0, 0.0]).unwrap();
    (1..scene.engine.target_slots())
        .for_each(|slot| scene.engine.warp_target(scene.engine.target_at(slot).unwrap(), [0.0, -99.0, 0.0]).unwrap());
    assert_eq!(scene.engine.sight().visible_sets(&mut sets), Ok(()));
}
