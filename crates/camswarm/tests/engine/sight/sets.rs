//! Visible sets.

use std::collections::BTreeSet;

use super::model::*;
use super::*;

fn lists(engine: &Engine, views: &[ViewId], nearest: Option<usize>, margin_deg: f32) -> Vec<Vec<u32>> {
    let mut sets = VisibleSets::new().nearest(nearest);
    engine.sight().margin_deg(margin_deg).visible_sets(&mut sets).unwrap();
    assert_eq!(sets.all().0.len(), engine.poses().len() + 1);
    let lists: Vec<_> = views.iter().map(|&view| sets.of(view).to_vec()).collect();
    assert_eq!(lists.concat().len(), sets.all().1.len(), "holes see nothing");
    lists
}

/// Removes a target, and adds others until one has its slot.
pub fn replace(engine: &mut Engine, target: TargetId, position: Vec3) -> TargetId {
    engine.remove_target(target).unwrap();
    loop {
        engine.step(TICK).unwrap();
        let next = engine.add_target(position).unwrap();
        if next.slot() == target.slot() {
            return next;
        }
        engine.remove_target(next).unwrap();
    }
}

#[test]
fn each_set_is_the_models_and_its_nearest_are_the_nearest_of_it() {
    for_each_seed(12, |rng| {
        let (targets, margin_deg) = (pick(rng, &[1, 8, 9, 70, 700]), pick(rng, &[0.0, 20.0]));
        let (mut crowd, wanted) = (Crowd::new(rng, 30, targets), pick(rng, &[0, 1, 5, 16, 16, 100]));
        let views = crowd.views.clone();
        let [all, nearest] =
            [None, Some(wanted)].map(|nearest| crowd.agreed(|engine| lists(engine, &views, nearest, margin_deg)));
        let thing = |slot: u32| Thing::of(&crowd.engine, crowd.engine.target_at(slot as usize).unwrap());
        for ((&view, all), nearest) in views.iter().zip(all).zip(nearest) {
            let eye = Eye::of(&crowd.engine, view, margin_deg);
            assert!(all.is_sorted_by(|a, b| a < b) && nearest.is_sorted_by(|a, b| a < b));
            for slot in crowd.targets.iter().map(|target| target.slot() as u32) {
                assert!(eye.sees(&thing(slot)).contains(&all.binary_search(&slot).is_ok()), "{view:?}, slot {slot}");
            }
            let distance = |&slot: &u32| thing(slot).centre.distance(eye.position);
            let furthest = nearest.iter().map(distance).fold(0.0, f64::max);
            assert_eq!(nearest.len(), wanted.min(all.len()));
            assert!(nearest.iter().all(|slot| all.contains(slot)));
            assert!(all.iter().all(|slot| nearest.contains(slot) || distance(slot) > furthest - 1e-4), "{view:?}");
        }
    });
}

#[test]
fn of_equally_near_targets_the_lower_slots_are_listed() {
    let mut scene = square_view();
    let slots: Vec<u32> = (0..300).map(|_| scene.engine.add_target([0.0, 9.0, 0.0]).unwrap().slot() as u32).collect();
    assert_eq!(lists(&scene.engine, &[scene.view], Some(16), 0.0)[0], slots[..16]);
}

#[test]
fn what_entered_and_left_leads_from_each_set_to_the_next() {
    let rng = &mut Rng::with_seed(3);
    let (Crowd { mut engine, views, targets }, mut changes) = (Crowd::new(rng, 20, 90), 0);
    let (mut sets, mut known) = (VisibleSets::new().nearest(20).changes(true), vec![BTreeSet::new(); views.len()]);
    for _ in 0..8 {
        engine.sight().visible_sets(&mut sets).unwrap();
        for (&view, known) in views.iter().zip(&mut known) {
            assert!(sets.left(view).iter().all(|slot| known.remove(slot)));
            assert!(sets.entered(view).iter().all(|&slot| known.insert(slot) && !sets.left(view).contains(&slot)));
            assert!(known.iter().eq(sets.of(view)));
        }
        changes += sets.all_left().1.len();
        (0..10).for_each(|_| engine.set_target_position(pick(rng, &targets), scatter(rng, 10.0)).unwrap());
        engine.step(0.1).unwrap();
    }
    assert!(changes > 100, "{changes}");
}

#[test]
fn a_slot_that_has_passed_to_another_starts_afresh() {
    let (mut scene, mut sets, ahead) = (square_view(), VisibleSets::new().changes(true), vec3(0.0, 9.0, 0.0));
    let first = scene.engine.add_target(ahead).unwrap();
    let slot = [first.slot() as u32];
    scene.engine.sight().visible_sets(&mut sets).unwrap();
    replace(&mut scene.engine, first, ahead);
    scene.engine.sight().visible_sets(&mut sets).unwrap();
    assert_eq!([sets.of(scene.view), sets.entered(scene.view), sets.left(scene.view)], [slot; 3]);

    scene.engine.remove_view(scene.view).unwrap();
    let heir = scene.engine.add_view(None, &scene.cameras).unwrap();
    assert!(heir.slot() == scene.view.slot() && sets.of(heir).is_empty());
    scene.engine.step(TICK).unwrap();
    scene.engine.sight().visible_sets(&mut sets).unwrap();
    assert_eq!((sets.entered(heir), sets.left(heir)), (&slot[..], &[][..]));
}
