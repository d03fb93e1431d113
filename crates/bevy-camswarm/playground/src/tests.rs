//! The game, played without a window.

use std::time::{Duration, Instant};

use bevy_app::prelude::*;
use bevy_camera::Projection;
use bevy_camswarm::{CameraView, Refused, ViewRoles};
use bevy_ecs::prelude::*;
use bevy_input::mouse::MouseMotion;
use bevy_input::prelude::*;
use bevy_input::{InputSystems, keyboard::KeyCode::*};
use bevy_math::{UVec2, Vec2, Vec3};
use bevy_time::TimeUpdateStrategy;
use bevy_transform::prelude::*;

use crate::cameras::{DEGREES_A_PIXEL, Mode, Player};
use crate::hero::{Hero, METRES_A_SECOND};
use crate::paint::{Canvas, Painter};

const FRAMES_A_SECOND: f32 = 20.0;

/// The keys that are down.
#[derive(Resource, Default)]
struct Fingers(Vec<KeyCode>);

struct Play(App);

impl Play {
    fn new() -> Self {
        let press = |fingers: Res<Fingers>, mut keys: ResMut<ButtonInput<KeyCode>>| {
            let lifted: Vec<_> = keys.get_pressed().copied().filter(|key| !fingers.0.contains(key)).collect();
            lifted.into_iter().for_each(|key| keys.release(key));
            fingers.0.iter().for_each(|&key| keys.press(key));
        };
        let refuse_nothing = |mut refused: MessageReader<Refused>| assert_eq!(refused.read().next(), None);
        let (mut app, start) = (App::new(), Instant::now());
        app.add_plugins(crate::game)
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f32(1.0 / FRAMES_A_SECOND)))
            .init_resource::<Fingers>()
            .add_systems(PreUpdate, press.after(InputSystems))
            .add_systems(Last, refuse_nothing);
        while app.world_mut().query::<&CameraView>().iter(app.world()).len() == 0 {
            app.update();
            assert!(start.elapsed().as_secs() < 60, "the cameras never loaded");
        }
        Self(app)
    }

    fn hold(&mut self, keys: &[KeyCode], seconds: f32) {
        self.0.insert_resource(Fingers(keys.to_vec()));
        (0..(seconds * FRAMES_A_SECOND).round() as usize).for_each(|_| self.0.update());
    }

    /// Presses a key, and then waits.
    fn tap(&mut self, key: KeyCode, seconds: f32) {
        self.hold(&[key], 1.0 / FRAMES_A_SECOND);
        self.hold(&[], seconds);
    }

    fn turn_left(&mut self, degrees: f32) {
        self.0.world_mut().write_message(MouseMotion { delta: Vec2::NEG_X * degrees / DEGREES_A_PIXEL });
        self.hold(&[], 0.1);
    }

    fn of<Whose: Component, C: Component>(&mut self) -> &C {
        self.0.world_mut().query_filtered::<&C, With<Whose>>().single(self.0.world()).unwrap()
    }

    fn eye(&mut self) -> Transform {
        *self.of::<Player, _>()
    }

    fn hero(&mut self) -> Vec3 {
        self.of::<Hero, Transform>().translation
    }

    fn picture(&mut self) -> Vec<u32> {
        let paint = |painter: Painter| {
            let mut canvas = Canvas::default();
            canvas.resize(UVec2::new(160, 90));
            painter.paint(&mut canvas);
            canvas.pixels().to_vec()
        };
        self.0.world_mut().run_system_cached(paint).unwrap()
    }
}

#[test]
fn the_hero_walks_where_the_view_faces_and_a_respawn_undoes_both() {
    let mut play = Play::new();
    let at_first = play.eye();
    play.turn_left(90.0);
    play.hold(&[KeyW], 1.0);
    assert!(play.hero().distance(Vec3::NEG_X * METRES_A_SECOND) < 1e-3, "{}", play.hero());
    play.tap(KeyR, 0.0);
    assert!(play.eye().translation.distance(at_first.translation) < 1e-3, "{:?}", play.eye());
}

#[test]
fn the_crosshair_holds_through_aiming_a_change_of_shoulder_and_the_map() {
    let mut play = Play::new();
    play.turn_left(20.0);
    let before = play.eye();
    let assert_holds = |eye: Transform| assert!(eye.forward().distance(*before.forward()) < 1e-3, "{eye:?}");
    play.0.world_mut().resource_mut::<ButtonInput<MouseButton>>().press(MouseButton::Right);
    for frame in 0..12 {
        play.hold(if frame == 3 { &[KeyQ] } else { &[] }, 0.05);
        assert_holds(play.eye());
    }
    assert!((play.eye().translation.dot(*before.right()) + 0.7).abs() < 1e-3, "{:?}", play.eye());

    play.tap(KeyM, 1.0);
    assert!(matches!(play.of::<Player, _>(), Projection::Orthographic(_)));
    assert!(play.eye().forward().distance(Vec3::NEG_Y) < 1e-3);
    play.0.world_mut().resource_mut::<ButtonInput<MouseButton>>().release(MouseButton::Right);
    play.tap(KeyM, 1.0);
    assert!(matches!(play.of::<Player, _>(), Projection::Perspective(_)));
    assert_holds(play.eye());
}

#[test]
fn the_camera_stays_inside_the_corner_that_the_hero_backs_into() {
    let mut play = Play::new();
    for _ in 0..60 {
        play.hold(&[KeyS, KeyD], 0.05);
        // The walls' faces are at x = 6 and z = 6.5, and the near plane is 0.1 away.
        let eye = play.eye().translation;
        assert!(eye.x < 5.9 && eye.z < 6.4, "{eye}");
    }
    assert!(play.hero().distance(Vec3::new(5.55, 0.0, 6.05)) < 0.01, "{}", play.hero());
}

#[test]
fn a_lock_faces_the_foe_that_was_nearest_to_the_crosshair() {
    let mut play = Play::new();
    play.turn_left(70.0);
    play.tap(KeyF, 3.0);
    let foe = play.of::<Player, ViewRoles>().get("foe").unwrap();
    let foe = play.0.world().get::<Transform>(foe).unwrap().translation;
    assert!(foe.x < 0.0 && play.eye().forward().with_y(0.0).angle_between(foe.with_y(0.0)) < 0.1);
    play.tap(KeyF, 0.0);
    assert_eq!(play.of::<Player, ViewRoles>().get("foe"), None);
}

#[test]
fn the_cut_scene_stills_the_hero_and_hands_back() {
    let mut play = Play::new();
    play.tap(KeyC, 0.0);
    play.hold(&[KeyW], 4.8);
    assert_eq!((play.hero(), play.of::<Player, Player>().mode), (Vec3::ZERO, Mode::CutScene));
    let last_shot = play.eye();
    play.hold(&[], 1.5);
    assert_eq!(play.of::<Player, Player>().mode, Mode::Walking);
    assert!(play.eye().forward().distance(*last_shot.forward()) < 0.01, "{:?} {last_shot:?}", play.eye());
}

#[test]
fn gizmos_are_painted_in_the_corner_alone() {
    let mut play = Play::new();
    play.0
        .world_mut()
        .query::<&mut bevy_camera::Camera>()
        .single_mut(play.0.world_mut())
        .unwrap()
        .computed
        .target_info = Some(bevy_camera::RenderTargetInfo { physical_size: UVec2::new(160, 90), scale_factor: 1.0 });
    let mut white_after_key = || {
        play.tap(KeyG, 0.1);
        play.picture().into_iter().zip(0..).filter(|&(pixel, _)| pixel == 0xff_ff_ff).map(|(_, at)| at).collect()
    };
    let [on, off]: [Vec<u32>; 2] = [white_after_key(), white_after_key()];
    assert!(!on.is_empty() && on.iter().all(|at| at % 160 >= 87 && at / 160 <= 40), "{on:?}");
    assert_eq!(off, [0; 0]);
}
