//! Sequences, and tracks whose progress is keyed.

use crate::support::*;

/// A player's camera, and a sequence of two cameras that the view does not list.
fn staged() -> (Scene, SequenceId, [CameraId; 2]) {
    let mut scene = Scene::new([over_shoulder(ThirdPerson::new())]);
    let shots = [[0.0, 9.0, 0.0], [9.0, 0.0, 0.0]]
        .map(|at| scene.engine.add_camera(Camera::new(Fixed::new().position(at))).unwrap());
    let sequence = Sequence::new([Shot::new(shots[0], 0.3).transition(Transition::Cut), Shot::new(shots[1], 1.2)]);
    let sequence = scene.engine.add_sequence(sequence).unwrap();
    scene.engine.play(scene.view, sequence).unwrap();
    (scene, sequence, shots)
}

#[test]
fn a_sequence_shows_each_shot_for_its_time_and_hands_back_with_inheritance() {
    let (mut scene, sequence, shots) = staged();
    scene.engine.set_priority(scene.view, scene.cameras[0], 100).unwrap();
    scene.engine.set_director(scene.view, Director::new().min_shot(0.0)).unwrap();
    for tick in 0..90 {
        scene.step(TICK);
        let shot = usize::from(tick >= 18);
        assert_eq!(
            (scene.status().live, scene.status().shot),
            (Some(shots[shot]), Some((sequence, shot))),
            "at tick {tick}"
        );
        assert_eq!(scene.was_cut(), tick == 0);
    }
    scene.step(TICK);
    assert!(
        matches!(scene.engine.events(), [Event::Handoff(_), Event::SequenceFinished { sequence: ended, .. }] if *ended == sequence)
    );
    assert_eq!((scene.handoff().outcome, scene.status().shot), (Outcome::Facing, None));
    assert_near(scene.settle().forward(), Vec3::NEG_X, 1e-4);
}

#[test]
fn a_sequence_that_is_stopped_or_removed_hands_back_and_is_not_finished() {
    for is_removed in [false, true] {
        let (mut scene, sequence, _) = staged();
        scene.step(TICK);
        if is_removed { scene.engine.remove_sequence(sequence) } else { scene.engine.stop(scene.view) }.unwrap();
        scene.step(TICK);
        assert!(matches!(scene.engine.events(), [Event::Handoff(handoff)] if handoff.outcome == Outcome::Facing));
        assert_eq!(
            scene.engine.play(scene.view, sequence).err(),
            is_removed.then_some(Error::NoSuchSequence(sequence))
        );
    }
}

#[test]
fn a_shot_whose_camera_is_gone_shows_the_views_own_and_a_hand_back_can_be_given() {
    let (mut scene, sequence, shots) = staged();
    let edited = scene.engine.sequence(sequence).unwrap().clone().hand_back(Blend::cut());
    scene.engine.edit_sequence(sequence, edited).unwrap();
    scene.engine.remove_camera(shots[0]).unwrap();
    scene.step(0.5);
    assert_eq!(scene.live(), Some(0));
    assert_at(scene.step(1.0), [9.0, 0.0, 0.0]);
    assert_at(scene.step(0.5), [0.5, -4.0, 1.5]);
}

#[test]
fn a_bad_sequence_names_its_fault() {
    let (mut scene, _, [camera, _]) = staged();
    for (sequence, key) in [
        (Sequence::new([]), "shots"),
        (Sequence::new([Shot::new(camera, 1.0), Shot::new(camera, 0.0)]), "shots[1].duration"),
        (Sequence::new([Shot::new(camera, 1.0)]).hand_back(Blend::new().duration(-1.0)), "hand_back.duration"),
    ] {
        assert_eq!(invalid_key(scene.engine.add_sequence(sequence)), key);
    }
    let stale = CameraId::from_bits(0);
    assert_eq!(scene.engine.add_sequence(Sequence::new([Shot::new(stale, 1.0)])), Err(Error::NoSuchCamera(stale)));
}

#[test]
fn a_keyed_track_goes_from_key_to_key_by_the_time_since_it_woke() {
    let keys = [TrackKey::new(1.0, 0.25), TrackKey::new(3.0, 0.75), TrackKey::new(4.0, 0.5)];
    let mut scene =
        Scene::new([rigid(0.0, -5.0, 0.0), Camera::new(rail().keys(keys).halflife(0.0))]).blending(Blend::cut());
    assert_close(scene.engine.track_length(scene.cameras[1]).unwrap(), 40.0, 1e-4);
    assert_eq!(invalid_key(scene.engine.track_length(scene.cameras[0])), "camera");
    scene.step(7.0);
    scene.activate(1);
    for (dt, x) in [(0.0, -10.0), (0.5, -10.0), (1.0, -5.0), (2.0, 5.0), (9.0, 0.0)] {
        assert_at(scene.step(dt), [x, -8.0, 2.0]);
    }
    for (body, key) in
        [(rail().keys([keys[1], keys[0]]), "body.keys[1].at"), (rail().keys(keys).speed(1.0), "body.keys")]
    {
        assert_eq!(invalid_key(scene.engine.add_camera(Camera::new(body))), key);
    }
}

#[test]
fn a_player_is_handed_the_way_that_the_last_shot_faced() {
    let at = Fixed::new().position([-10.0, 3.0, 1.6]);
    for shot in [
        Camera::new(at.clone()).aim(LookAt::new().offset([0.0, 0.0, 1.6])),
        Camera::new(at).aim(FixedAim::new().heading_deg(45.0).pitch_deg(10.0)),
        rigid(5.0, 0.0, 2.0),
    ] {
        let mut scene = Scene::new([over_shoulder(ThirdPerson::new())]);
        let shot = Shot::new(scene.engine.add_camera(shot).unwrap(), 0.5).transition(Transition::Cut);
        let sequence = scene.engine.add_sequence(Sequence::new([shot])).unwrap();
        scene.engine.play(scene.view, sequence).unwrap();
        let faced = scene.step(TICK).forward();
        assert_near(scene.run(200, TICK).forward(), faced, 1e-4);
    }
}

/// A crane that goes from x = -20 at 10 m/s, one second into the first of two shots of it.
fn craning() -> (Scene, SequenceId, CameraId) {
    let mut scene = Scene::new([over_shoulder(ThirdPerson::new())]);
    let crane = scene.engine.add_camera(crane(2.0)).unwrap();
    let sequence =
        scene.engine.add_sequence(Sequence::new([Shot::new(crane, 3.0).transition(Transition::Cut); 2])).unwrap();
    scene.engine.play(scene.view, sequence).unwrap();
    scene.step(0.0);
    assert_at(scene.step(1.0), [-10.0, -8.0, 2.0]);
    (scene, sequence, crane)
}

fn crane(height: f32) -> Camera {
    let rail = rail().points([[-20.0, -8.0, height], [20.0, -8.0, height]]).halflife(0.0);
    Camera::new(rail.keys([TrackKey::new(0.0, 0.0), TrackKey::new(4.0, 1.0)]))
}

#[test]
fn each_shot_starts_its_keyed_track_afresh() {
    // In the shot, in the next one, in the blend back and after that.
    for seconds in [0.5, 2.5, 5.1, 20.0] {
        let (mut scene, sequence, _) = craning();
        scene.run(10, seconds / 10.0);
        scene.engine.play(scene.view, sequence).unwrap();
        assert_at(scene.step(TICK), [-20.0, -8.0, 2.0]);
        assert_at(scene.step(2.0), [0.0, -8.0, 2.0]);
        assert_at(scene.step(1.0), [-20.0, -8.0, 2.0]);
        assert!(scene.was_cut());
    }
}

#[test]
fn a_keyed_track_keeps_its_time_through_a_snap_a_new_target_and_an_edit() {
    for case in 0..3 {
        let (mut scene, _, camera) = craning();
        let other = scene.engine.add_target([1.0, 0.0, 0.0]).unwrap();
        match case {
            0 => scene.engine.snap(scene.view),
            1 => scene.engine.follow(scene.view, other),
            _ => scene.engine.edit_camera_with(camera, crane(3.0), Transition::Ease(0.5)),
        }
        .unwrap();
        assert_close(scene.run(6, 0.25).position[0], 5.0, 1e-3);
    }
}
