//! Overriding the profile for one call.

use crate::support::*;

const CASES: [(Transition, f32); 4] = [
    (Transition::Profile, 2.5),
    (Transition::Cut, 10.0),
    (Transition::CutBeyond(9.9), 10.0),
    (Transition::CutBeyond(10.1), 2.5),
];

fn cases() -> impl Iterator<Item = (Transition, f32)> {
    CASES.into_iter().chain([(Transition::Blend(linear(0.5)), 5.0)])
}

#[test]
fn activating_takes_its_transition() {
    for (transition, x) in cases() {
        let mut scene = Scene::new(three_rigid());
        scene.entry(0, 1, linear(1.0));
        scene.engine.activate_with(scene.view, scene.cameras[1], transition).unwrap();
        assert_at(scene.step(0.25), [x, -10.0, 0.0]);
        assert_eq!(scene.was_cut(), x == 10.0);
    }
}

#[test]
fn following_takes_its_transition() {
    for (transition, x) in cases() {
        let mut scene = Scene::new(three_rigid()).blending(linear(1.0));
        let other = scene.engine.add_target([10.0, 0.0, 0.0]).unwrap();
        scene.engine.follow_with(scene.view, other, transition).unwrap();
        assert_at(scene.step(0.25), [x, -10.0, 0.0]);
        assert_eq!(scene.was_cut(), x == 10.0);
    }
}

#[test]
fn a_transition_is_for_one_tick_and_one_camera() {
    let mut scene = Scene::new(three_rigid());
    scene.engine.activate_with(scene.view, scene.cameras[1], Transition::Cut).unwrap();
    scene.activate(2);
    scene.step(2.0);
    assert!(!scene.was_cut());
    scene.disable(2);
    scene.step(TICK);
    assert_eq!((scene.live(), scene.was_cut()), (Some(1), false));
}

#[test]
fn a_cut_still_inherits_by_the_profile_and_a_given_blend_by_itself() {
    let inheriting = Blend::new().inherit_state(true);
    for (entry, transition, outcome) in [
        (inheriting, Transition::Cut, Outcome::Angular),
        (inheriting, Transition::Blend(Blend::new()), Outcome::NotRequested),
        (Blend::new(), Transition::Blend(inheriting), Outcome::Angular),
    ] {
        let mut scene = Scene::new([Camera::new(Orbit::new()), Camera::new(free_orbit())]);
        scene.entry(0, 1, entry);
        scene.engine.activate_with(scene.view, scene.cameras[1], transition).unwrap();
        scene.step(TICK);
        assert_eq!(scene.handoff().outcome, outcome);
    }
}
