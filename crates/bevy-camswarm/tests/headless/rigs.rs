//! The players' rigs, driven by components and commands.

use std::f32::consts::FRAC_PI_2;

use bevy_camswarm::camswarm::{
    Blend, Collision, Easing, Fixed, Impulse, OwnNumber, ProbeKind, Sequence, ShakeLimits, Shot, Transition,
};
use bevy_math::Quat;

use super::*;

/// Where [`shoulder`] stands at first.
const OVER_SHOULDER: Vec3 = Vec3::new(0.5, 1.5, 4.0);

fn standing_at(place: Vec3) -> Camera {
    Camera::new(Fixed::new().position(to_engine(place)))
}

#[test]
fn a_third_person_turns_left_and_looks_up() {
    let mut game = Game::new(steered(shoulder()));
    assert_near(game.after(1).translation(), OVER_SHOULDER);
    game.tell(|view| view.orbit(90.0, 30.0));
    let (view, sight) = (game.after(1), Vec3::new(-0.75_f32.sqrt(), 0.5, 0.0));
    assert_near(*view.forward(), sight);
    assert_near(view.translation(), Vec3::new(0.0, 1.5, -0.5) - 4.0 * sight);
}

#[test]
fn an_up_that_turns_in_every_frame_turns_the_view_as_much() {
    let mut game = Game::new(steered(shoulder()));
    for frame in 0..=72 {
        let turn = Quat::from_rotation_x(frame as f32 * 5_f32.to_radians());
        game.put(game.view, ViewUp(turn * Vec3::Y * 7.0));
        let (view, entity) = (game.after(1), game.view);
        assert_near(view.translation(), turn * OVER_SHOULDER);
        assert_near(*view.up(), turn * Vec3::Y);
        assert_near(game.engine().horizon_of(entity).unwrap() * Vec3::NEG_Z, turn * Vec3::NEG_Z);
    }
}

#[test]
fn an_up_reaches_a_new_view_and_goes_with_its_component() {
    let mut game = Game::new(steered(shoulder()));
    game.put(game.view, ViewUp(Vec3::X));
    game.after(2);
    game.put(game.view, CameraView::new(game.cameras.clone()));
    assert_near(*game.after(1).up(), Vec3::X);
    game.put(game.view, ViewUp(Vec3::ZERO));
    assert_near(*game.after(3).up(), Vec3::X);
    let [refusal] = &game.refusals()[..] else { panic!() };
    assert!(refusal.contains("ViewUp") && refusal.contains("not zero"), "{refusal}");
    game.app.world_mut().entity_mut(game.view).remove::<ViewUp>();
    assert_near(*game.after(1).up(), Vec3::Y);
}

#[test]
fn a_horizon_is_in_bevys_axes() {
    let mut game = Game::new(steered(shoulder()));
    let turn = Quat::from_rotation_z(0.7) * Quat::from_rotation_y(FRAC_PI_2);
    game.tell(|view| view.set_horizon(turn));
    assert_near(game.after(1).translation(), turn * OVER_SHOULDER);
}

fn locked_on_plus_x() -> (Game, Entity) {
    let mut game = Game::new(steered(shoulder().lock_on("foe").recenter_halflife(0.02)));
    let foe = game.app.world_mut().spawn(Transform::from_xyz(10.0, 0.0, 0.0)).id();
    game.put(game.view, ViewRoles::new().with("foe", foe));
    assert_near(*game.after(5).forward(), Vec3::NEG_Z);
    game.put(foe, CameraTarget::EveryFrame);
    assert_near(*game.after(200).forward(), Vec3::X);
    (game, foe)
}

#[test]
fn a_lock_follows_its_foe_and_unlocking_keeps_the_angles() {
    let unbind = |game: &mut Game| game.app.world_mut().get_mut::<ViewRoles>(game.view).unwrap().bind("foe", None);
    let remove = |game: &mut Game| _ = game.app.world_mut().entity_mut(game.view).remove::<ViewRoles>();
    for unlock in [unbind, remove] {
        let (mut game, foe) = locked_on_plus_x();
        game.put(foe, Transform::from_xyz(0.0, 0.0, 10.0));
        assert_near(*game.after(200).forward(), Vec3::Z);
        unlock(&mut game);
        game.put(foe, Transform::from_xyz(10.0, 0.0, 0.0));
        assert_near(*game.after(200).forward(), Vec3::Z);
    }
}

#[test]
fn a_lock_ends_with_its_foe_and_takes_no_newcomer() {
    let (mut game, foe) = locked_on_plus_x();
    game.app.world_mut().despawn(foe);
    game.after(2);
    game.app.world_mut().spawn((CameraTarget::EveryFrame, Transform::from_xyz(-10.0, 0.0, 0.0)));
    game.put(game.hero, Transform::from_xyz(0.0, 0.0, 5.0));
    assert_near(*game.after(200).forward(), Vec3::X);
    assert_eq!(game.refusals(), [""; 0]);
}

#[test]
fn a_lock_on_what_is_straight_ahead_leaves_a_lagging_view_as_it_was() {
    let [locked, free] = [true, false].map(|locks| {
        let mut game = Game::new(steered(shoulder().halflife(0.5).lock_on("foe")));
        let foe = game.app.world_mut().spawn((CameraTarget::EveryFrame, Transform::from_xyz(0.0, 0.0, -50.0))).id();
        for frame in 0..60 {
            if locks && frame == 20 {
                game.put(game.view, ViewRoles::new().with("foe", foe));
            }
            game.put(game.hero, Transform::from_xyz(0.0, 0.0, -0.02 * frame as f32));
            game.after(1);
        }
        game.after(0).translation()
    });
    assert_near(locked, free);
}

#[test]
fn roles_reach_a_new_view() {
    let (mut game, _) = locked_on_plus_x();
    game.put(game.view, CameraView::new(game.cameras.clone()));
    assert_near(*game.after(200).forward(), Vec3::X);
}

#[test]
fn a_sequence_says_when_it_has_finished_unless_it_is_stopped() {
    let mut game = Game::new(chase(0.0));
    let crane = game.engine().add_camera(standing_at(Vec3::splat(9.0))).unwrap();
    let shots = [Shot::new(crane, 0.5).transition(Transition::Cut)];
    let scene = game.engine().add_sequence(Sequence::new(shots).hand_back(Blend::new().duration(0.0))).unwrap();
    game.after(1);

    game.tell(|view| view.play(scene));
    assert_near(game.after(70).translation(), Vec3::splat(9.0));
    assert_eq!(game.messages::<SequenceFinished>(), []);
    let finished: Vec<SequenceFinished> = (0..4).flat_map(|_| (game.after(1), game.messages()).1).collect();
    assert_eq!(finished.iter().map(|it| (it.entity, it.sequence)).collect::<Vec<_>>(), [(game.view, scene)]);
    assert_near(game.after(1).translation(), BEHIND);

    game.tell(|view| view.play(scene));
    game.after(10);
    game.tell(|view| view.stop());
    assert_near(game.after(1).translation(), BEHIND);
    assert_eq!(game.messages::<SequenceFinished>(), []);
}

#[test]
fn own_numbers_and_zoom_multiply_and_can_be_taken_back() {
    let mut game = Game::new(steered(shoulder()));
    let camera = game.cameras[0];
    game.tell(|view| view.set_own(camera, OwnNumber::FovDeg, 90.0).set_own(camera, OwnNumber::Zoom, 2.0).set_zoom(1.5));
    assert_near(game.after(1).translation(), OVER_SHOULDER.with_z(12.0));
    assert_eq!(game.lens().fov, FRAC_PI_2);
    game.tell(|view| view.set_own(camera, OwnNumber::FovDeg, None));
    game.after(1);
    assert_eq!(game.lens().fov, 60_f32.to_radians());
}

#[test]
fn a_reset_forgets_lag_and_angles() {
    let mut game = Game::new(steered(shoulder().halflife(5.0)));
    game.after(1);
    game.tell(|view| view.orbit(120.0, 20.0));
    game.put(game.hero, Transform::from_xyz(3.0, 0.0, 0.0));
    game.after(1);
    game.tell(|view| view.reset());
    assert_near(game.after(1).translation(), OVER_SHOULDER + 3.0 * Vec3::X);
}

#[test]
fn a_held_blend_stays_at_its_weight_and_then_goes_on() {
    let cameras = [0.0, 8.0].map(|x| standing_at(Vec3::new(x, 0.0, 20.0)));
    let mut game = Game::with(CamswarmPlugin::new(), CameraTarget::EveryFrame, cameras);
    let (second, linear) = (game.cameras[1], Transition::Blend(Blend::new().duration(1.0).easing(Easing::Linear)));
    game.after(1);
    game.tell(|view| view.activate_with(second, linear).hold_blend(0.25));
    assert_near(game.after(200).translation(), Vec3::new(2.0, 0.0, 20.0));
    game.tell(|view| view.hold_blend(None));
    assert!((2.0..2.1).contains(&game.after(1).translation().x));
    assert_near(game.after(144).translation(), Vec3::new(8.0, 0.0, 20.0));
}

#[test]
fn shake_stays_within_its_limits_and_out_of_the_unshaken_transform() {
    fn widest_swing(game: &mut Game) -> f32 {
        game.engine().add_impulse(Impulse::new().kick([0.0, 0.0, 2.0]).radius(1000.0)).unwrap();
        let swing = (0..144).map(|_| {
            let (shaken, entity) = (game.after(1).translation(), game.view);
            assert_near(game.engine().unshaken_transform(entity).unwrap().translation, BEHIND);
            shaken.distance(BEHIND)
        });
        swing.fold(0.0, f32::max)
    }
    let mut game = Game::new(chase(0.0));
    game.put(game.view, ViewShakeLimits(ShakeLimits::new().position(0.1)));
    assert!((0.05..=0.1001).contains(&widest_swing(&mut game)));
    game.app.world_mut().entity_mut(game.view).remove::<ViewShakeLimits>();
    assert!(widest_swing(&mut game) > 1.0);
}

#[test]
fn a_wall_beside_the_hero_tucks_the_shoulder_in() {
    let camera = steered(shoulder().shoulder([1.0, 0.0, 1.5])).collision(Collision::new());
    let mut game = Game::with(CamswarmPlugin::new().without_step(), CameraTarget::EveryFrame, [camera]);
    game.build_wall(Vec3::X, 0.75);
    let view = game.after(5);
    // The sphere holds the near plane's corners and a margin of 0.1, which makes a little over 0.25.
    assert!((0.48..0.5).contains(&view.translation().x), "{view:?}");
    assert_near(view.translation().with_x(0.0), OVER_SHOULDER.with_x(0.0));
    assert_near(*view.forward(), Vec3::NEG_Z);
}

#[test]
fn casts_go_by_way_of_the_shoulder_and_name_their_entities() {
    let camera = steered(shoulder()).collision(Collision::new());
    let mut game = Game::with(CamswarmPlugin::new().without_step(), CameraTarget::EveryFrame, [camera]);
    game.after(1);
    let mut casts = Vec::new();
    let note = |cast: &Cast| {
        casts.push(*cast);
        Some(f32::NAN)
    };
    game.engine().step_with_casts(FRAME, note).unwrap();
    let [out, back] = casts[..] else { panic!("{casts:?}") };
    assert_near(out.origin, 1.5 * Vec3::Y);
    assert_near(out.direction * out.length, 0.5 * Vec3::X);
    assert_near(back.origin, OVER_SHOULDER.with_z(0.0));
    assert_near(back.direction * back.length, 4.0 * Vec3::Z);
    assert_eq!((back.kind, back.view, back.ignore), (ProbeKind::Clearance, Some(game.view), Some(game.hero)));
    assert_near(game.after(1).translation(), OVER_SHOULDER);
}

#[test]
fn a_side_on_view_has_bevys_2d_axes_and_an_orthographic_lens() {
    let mut game = Game::new(side_on());
    game.put(game.hero, Transform::from_xyz(3.0, 2.0, 0.0));
    let view = game.after(1);
    assert_near(view.translation(), Vec3::new(3.0, 2.0, 10.0));
    assert!(view.rotation().is_near_identity());
    assert_eq!(game.lens().orthographic_height, Some(6.0));
}

#[test]
fn a_command_that_fails_is_refused_with_its_cause() {
    let mut game = Game::new(chase(0.0));
    game.tell(|view| view.hold_blend(2.0).activate("aim").play("intro"));
    game.app.world_mut().despawn(game.view);
    game.tell(|view| view.reset());
    let refusals = game.refusals();
    assert_eq!(refusals.len(), 4);
    for (refusal, cause) in refusals.iter().zip(["weight", "`aim`", "`intro`", "has no view"]) {
        assert!(refusal.contains(cause), "{refusal}");
    }
}
