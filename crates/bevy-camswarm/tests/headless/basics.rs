//! Targets, views and their messages.

use std::f32::consts::FRAC_PI_2;

use bevy_app::AnimationSystems;
use bevy_camswarm::camswarm::{Blend, Collision, DynamicOrbit, Error, Event, Orbit, Outcome, Probe};
use bevy_math::Quat;
use bevy_time::Fixed;

use super::*;

#[test]
fn a_view_is_behind_its_target_and_looks_at_it_in_bevys_axes() {
    let mut game = Game::new(chase(0.0).lens(Lens::new().fov_deg(90.0).near(0.5)));
    let place = Vec3::new(1.0, 2.0, 3.0);
    game.put(game.hero, Transform::from_translation(place).looking_to(Vec3::X, Vec3::Y));
    let view = game.after(1);
    assert_near(view.translation(), place + Vec3::new(-5.0, 2.0, 0.0));
    assert_near(*view.forward(), Vec3::new(5.0, -2.0, 0.0).normalize());
    assert_near(*view.right(), Vec3::Z);
    let lens = game.app.world().get::<ViewLens>(game.view).unwrap();
    assert_eq!((lens.fov, lens.near), (FRAC_PI_2, 0.5));
}

#[test]
fn a_view_does_not_lag_a_parent_that_moves_in_update() {
    let mut game = Game::new(chase(0.0));
    let train = game.app.world_mut().spawn(Transform::default()).id();
    game.put(game.hero, ChildOf(train));
    game.app
        .add_systems(Update, move |mut all: Query<&mut Transform>| all.get_mut(train).unwrap().translation.x += 1.0);
    assert_near(game.after(3).translation(), BEHIND + 3.0 * Vec3::X);
}

#[test]
fn a_view_does_not_lag_an_animated_bone() {
    let mut game = Game::new(chase(0.0));
    let bone = game.hero;
    let animate = move |mut all: Query<&mut Transform>| all.get_mut(bone).unwrap().translation.x += 1.0;
    game.app.add_systems(PostUpdate, animate.in_set(AnimationSystems).before(TransformSystems::Propagate));
    assert_near(game.after(3).translation(), BEHIND + 3.0 * Vec3::X);

    let mut backwards = Game::new(chase(0.0));
    backwards.app.configure_sets(PostUpdate, AnimationSystems.after(CamswarmSystems::Read));
    let mut schedule = backwards.app.world_mut().resource_mut::<Schedules>().remove(PostUpdate).unwrap();
    assert!(schedule.initialize(backwards.app.world_mut()).is_err(), "the order is promised, and not by chance");
}

#[test]
fn a_view_is_behind_a_model_that_faces_plus_z() {
    let mut game = Game::new(chase(0.0));
    // Its +Z points along +X.
    let placed = Transform::from_rotation(Quat::from_rotation_y(FRAC_PI_2));
    game.put(game.hero, (placed, FacesPlusZ));
    assert_near(game.after(1).translation(), Vec3::new(-5.0, 2.0, 0.0));
    let hero = game.hero;
    assert_near(game.engine().target_transform(hero).unwrap().rotation * Vec3::Z, Vec3::X);
}

#[test]
fn a_views_own_parent_does_not_move_it() {
    let mut game = Game::new(chase(0.0));
    let rig = Transform::from_xyz(7.0, 1.0, 0.0).with_rotation(Quat::from_rotation_y(1.0));
    let rig = game.app.world_mut().spawn(rig).id();
    game.put(game.view, ChildOf(rig));
    let view = game.after(1);
    assert_near(view.translation(), BEHIND);
    assert_near(*view.forward(), -BEHIND.normalize());
}

#[test]
fn a_handoff_is_a_message_with_the_views_entity() {
    let cameras = [Camera::new(Orbit::new()), Camera::new(DynamicOrbit::new())];
    let mut game = Game::with(CamswarmPlugin::new(), CameraTarget::EveryFrame, cameras);
    let (entity, free) = (game.view, game.cameras[1]);
    game.after(1);
    game.messages::<ViewEvent>();

    let mut engine = game.engine();
    let view = engine.view_of(entity).unwrap();
    engine.set_blend(None, free, Blend::new().inherit_state(true)).unwrap();
    engine.activate(view, free).unwrap();
    game.after(1);
    let [ViewEvent { entity: found, event: Event::Handoff(handoff), .. }] = game.messages()[..] else { panic!() };
    assert_eq!((found, handoff.to, handoff.outcome), (entity, free, Outcome::Angular));
}

#[test]
fn despawning_a_target_leaves_its_views_where_they_were() {
    let mut game = Game::new(chase(0.0));
    game.put(game.hero, Transform::from_xyz(4.0, 0.0, 0.0));
    game.after(1);
    game.app.world_mut().despawn(game.hero);
    game.app.world_mut().spawn((CameraTarget::EveryFrame, Transform::from_xyz(-50.0, 0.0, 0.0)));
    assert_near(game.after(10).translation(), BEHIND + 4.0 * Vec3::X);
    assert_eq!(game.engine().target_count(), 1);
    assert_eq!(game.messages::<Refused>(), []);
}

#[test]
fn views_that_are_despawned_or_replaced_leave_nothing_behind() {
    let mut game = Game::new(chase(0.0));
    game.put(game.hero, Transform::from_xyz(4.0, 0.0, 0.0));
    game.after(1);
    game.put(game.view, CameraView::new(game.cameras.clone()));
    let brief = game.app.world_mut().spawn(CameraView::new(game.cameras.clone())).id();
    game.app.world_mut().despawn(brief);
    assert_near(game.after(1).translation(), BEHIND + 4.0 * Vec3::X);
    assert_eq!(game.engine().view_count(), 1);
    game.app.world_mut().despawn(game.view);
    game.app.update();
    assert_eq!(game.engine().view_count(), 0);
}

#[test]
fn a_view_blends_to_what_it_follows_once_that_is_a_target() {
    let mut game = Game::new(chase(0.0));
    game.after(1);
    let rival = game.app.world_mut().spawn(Transform::from_xyz(10.0, 0.0, 0.0)).id();
    game.put(game.view, Follows(rival));
    assert_near(game.after(5).translation(), BEHIND);
    game.put(rival, CameraTarget::EveryFrame);
    // The default blend is a symmetric one of a second.
    assert_near(game.after(72).translation(), BEHIND + 5.0 * Vec3::X);
    assert_near(game.after(73).translation(), BEHIND + 10.0 * Vec3::X);
}

#[test]
fn a_teleport_takes_a_damped_view_along_once_and_is_a_cut() {
    let mut game = Game::new(chase(1.0));
    game.after(2);
    game.messages::<ViewEvent>();
    game.put(game.hero, (Transform::from_xyz(100.0, 0.0, 0.0), Teleported));
    assert_near(game.after(1).translation(), BEHIND + 100.0 * Vec3::X);
    assert!(matches!(game.messages()[..], [ViewEvent { event: Event::Cut { .. }, .. }]));
    game.put(game.hero, Transform::from_xyz(200.0, 0.0, 0.0));
    assert!(game.after(1).translation().x < 101.0);
}

#[test]
fn a_target_moved_at_50_hz_is_seen_evenly_and_one_step_late_at_144() {
    let mut game = Game::with(CamswarmPlugin::new(), CameraTarget::FixedStep, [chase(0.0)]);
    game.app.insert_resource(Time::<Fixed>::from_hz(50.0)).add_systems(
        FixedUpdate,
        |mut hero: Single<&mut Transform, With<CameraTarget>>, time: Res<Time>| {
            hero.translation.x = 10.0 * time.elapsed_secs();
        },
    );
    game.after(20);
    for _ in 0..50 {
        let (view, hero) = (game.after(1).translation(), game.hero);
        let expected = 10.0 * (game.engine().time() as f32 - 0.02) * Vec3::X;
        assert_near(view, BEHIND + expected);
        assert_near(game.engine().target_transform(hero).unwrap().translation, expected);
    }
}

#[test]
fn bad_transforms_and_stale_cameras_are_reported_and_harm_no_one() {
    let mut game = Game::new(chase(0.0));
    game.after(1);
    game.put(game.hero, Transform::from_xyz(f32::NAN, 0.0, 0.0));
    let stale = CameraId::from_bits(0);
    let lost = game.app.world_mut().spawn(CameraView::new([stale])).id();
    assert_near(game.after(1).translation(), BEHIND);
    let refused: Vec<Refused> = game.messages();
    assert_eq!(refused.iter().map(|refused| refused.entity).collect::<Vec<_>>(), [lost, game.hero]);
    assert_eq!(refused[0].error, Error::NoSuchCamera(stale));
}

#[test]
fn the_host_can_step_with_its_own_collision() {
    fn step_before_a_wall(mut engine: ResMut<Camswarm>, time: Res<Time>) -> Result {
        let to_wall =
            |probe: &Probe| (3.0 - from_engine(probe.origin).z - probe.radius) / from_engine(probe.direction).z;
        Ok(engine.step_with_collision(time.delta_secs_f64(), |_, probe| to_wall(probe))?)
    }
    let camera = chase(0.0).collision(Collision::new());
    let mut game = Game::with(CamswarmPlugin::new().without_step(), CameraTarget::EveryFrame, [camera]);
    game.app.add_systems(PostUpdate, step_before_a_wall.in_set(CamswarmSystems::Step));
    let z = game.after(3).translation().z;
    assert!((2.0..3.0).contains(&z), "{z}");
    assert!((game.engine().time() - 2.0 * FRAME).abs() < 1e-6, "the plugin stepped too");
}

#[test]
fn entities_and_handles_lead_to_each_other() {
    let mut game = Game::new(chase(0.0));
    game.after(1);
    let (hero, entity) = (game.hero, game.view);
    let engine = game.engine();
    let (target, view) = (engine.target_of(hero).unwrap(), engine.view_of(entity).unwrap());
    assert_eq!((engine.target_entity(target), engine.view_entity(view)), (Some(hero), Some(entity)));
    assert_eq!(engine.target_of(entity), None);
}
