//! Audience and coverage.

use glam::dvec3;

use super::model::*;
use super::*;

fn eyes(crowd: &Crowd, margin_deg: f32) -> Vec<Eye> {
    crowd.views.iter().map(|&view| Eye::of(&crowd.engine, view, margin_deg)).collect()
}

#[test]
fn the_audience_of_targets_and_of_points_is_the_models() {
    for_each_seed(10, |rng| {
        let ([views, targets], margin_deg) =
            (pick(rng, &[[70, 1], [70, 30], [200, 600]]), pick(rng, &[0.0, 0.0, 10.0, 80.0]));
        let mut crowd = Crowd::new(rng, views, targets);
        let (found, eyes) = (crowd.agreed(|engine| audience(engine, margin_deg)), eyes(&crowd, margin_deg));
        let followed: Vec<_> = crowd.views.iter().map(|&view| crowd.engine.status(view).unwrap().target).collect();
        for (slot, found) in found.into_iter().enumerate() {
            let Some(target) = crowd.engine.target_at(slot) else {
                assert_eq!(found, Audience::default());
                continue;
            };
            assert!(seeing(&eyes, &Thing::of(&crowd.engine, target)).contains(&found.seeing), "{target:?}");
            assert_eq!(found.following as usize, followed.iter().filter(|&&other| other == Some(target)).count());
        }

        let points: Vec<[f32; 3]> = (0..targets).map(|_| scatter(rng, 20.0).into()).collect();
        let mut counts = vec![7; targets];
        crowd.engine.sight().margin_deg(margin_deg).audience_of_points(&points, &mut counts).unwrap();
        for (point, count) in points.into_iter().zip(counts) {
            assert!(seeing(&eyes, &Thing::point(Vec3::from(point).as_dvec3())).contains(&count), "{point:?}");
        }
    });
}

#[test]
fn the_coverage_of_each_cell_is_the_models() {
    for_each_seed(12, |rng| {
        let (mut crowd, margin_deg) = (Crowd::new(rng, 70, 20), pick(rng, &[0.0, 0.0, 10.0, 80.0]));
        let (corner, cell, counts) =
            (scatter(rng, 10.0) - 20.0, between(rng, 0.5, 4.0), [rng.usize(1..30), rng.usize(1..30)]);
        let grid = Grid::new([corner.x, corner.y], cell, counts).height(pick(rng, &[0.0, 1.7]));
        let (found, eyes) = (crowd.agreed(|engine| coverage(engine, &grid, margin_deg)), eyes(&crowd, margin_deg));
        for (at, found) in found.into_iter().enumerate() {
            let along = |index: usize, min: f32| f64::from(min) + (index as f64 + 0.5) * f64::from(cell);
            let centre = dvec3(along(at % counts[0], corner.x), along(at / counts[0], corner.y), grid.height.into());
            assert!(seeing(&eyes, &Thing::point(centre)).contains(&found), "{found} at {centre}");
        }
    });
}

#[test]
fn the_planes_themselves_are_inside_and_a_box_reaches_by_its_sphere() {
    let mut scene = square_view();
    let points = [0.99, 1.0, 100.0, 100.01].map(|y| [0.0, y, 0.0]);
    let mut seeing = [7; 4];
    scene.engine.sight().audience_of_points(&points, &mut seeing).unwrap();
    assert_eq!(seeing, [0, 1, 1, 0]);

    // It is √2 m outside the right plane, and half the diagonal of a cube of side s is 0.866 s.
    scene.put([12.0, 10.0, 0.0]);
    scene.step(TICK);
    for (side, margin_deg, seen) in [(1.6, 0.0, 0), (1.7, 0.0, 1), (0.0, 5.1, 0), (0.0, 5.3, 1)] {
        scene.engine.set_target_box(scene.hero, TargetBox::new([side; 3]).centre(Vec3::ZERO)).unwrap();
        assert_eq!(audience(&scene.engine, margin_deg)[scene.hero.slot()], Audience { following: 1, seeing: seen });
    }
}

#[test]
fn targets_are_where_the_last_step_saw_them() {
    let mut scene = square_view();
    scene.put([0.0, 10.0, 0.0]);
    assert_eq!(audience(&scene.engine, 0.0)[scene.hero.slot()].seeing, 0);
    scene.step(TICK);
    assert_eq!(audience(&scene.engine, 0.0)[scene.hero.slot()].seeing, 1);
}

#[test]
fn a_box_is_kept_by_checkpoints_and_not_by_the_next_target_in_its_slot() {
    let (mut scene, mut checkpoint, size) = (square_view(), Checkpoint::new(), TargetBox::new([1.0, 2.0, 3.0]));
    assert_eq!(size.centre, [0.0, 0.0, 1.5]);
    let first = scene.engine.add_target(Vec3::ZERO).unwrap();
    scene.engine.set_target_box(first, size).unwrap();
    scene.engine.checkpoint(&mut checkpoint);
    let heir = crate::sight::sets::replace(&mut scene.engine, first, Vec3::ZERO);
    assert_eq!(scene.engine.target_box(heir), Ok(None));
    scene.engine.restore(&checkpoint);
    assert_eq!(scene.engine.target_box(first), Ok(Some(size)));
    #[cfg(feature = "save")]
    {
        let mut loaded = Engine::new();
        loaded.load(&scene.engine.save(&[])).unwrap();
        assert_eq!(loaded.target_box(first), Ok(Some(size)));
    }
}

#[test]
fn only_the_views_that_are_asked_count() {
    let mut scene = Scene::new([Camera::new(Orbit::new())]);
    (1..200).for_each(|_| _ = scene.engine.add_view(scene.hero, &scene.cameras).unwrap());
    scene.step(TICK);
    let (asked, mut audience): (Vec<bool>, _) =
        ((0..200).map(|slot| slot % 4 == 0).collect(), vec![Audience::default(); scene.engine.target_slots()]);
    scene.engine.sight().among(&asked).audience(&mut audience).unwrap();
    assert_eq!(audience[scene.hero.slot()], Audience { following: 50, seeing: 50 });
    assert_eq!(invalid_key(scene.engine.sight().among(&asked[1..]).audience(&mut audience)), "views");
}
