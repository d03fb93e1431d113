//! The player's view, and what the keys and the mouse do to it.

use bevy_app::prelude::*;
use bevy_asset::AssetServer;
use bevy_camera::Camera3d;
use bevy_camswarm::camswarm::OwnNumber;
use bevy_camswarm::*;
use bevy_ecs::prelude::*;
use bevy_input::mouse::{AccumulatedMouseMotion, AccumulatedMouseScroll};
use bevy_input::prelude::*;
use bevy_transform::prelude::*;

use crate::hero::Hero;
use crate::level::{Foe, Statue};

pub const FILE: &str = "cameras.toml";
pub const DEGREES_A_PIXEL: f32 = 0.15;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Walking,
    Map,
    CutScene,
}

/// What the player has asked of the view.
#[derive(Component)]
pub struct Player {
    pub mode: Mode,
    pub is_aiming: bool,
    is_left: bool,
    map_zoom: f32,
    /// The camera that was activated last.
    asked: &'static str,
}

impl Player {
    fn camera(&self) -> &'static str {
        match (self.mode, self.is_aiming, self.is_left) {
            (Mode::Map, ..) => "map",
            (_, false, false) => "walk_right",
            (_, false, true) => "walk_left",
            (_, true, false) => "aim_right",
            (_, true, true) => "aim_left",
        }
    }
}

/// A system that takes this waits until the file has loaded.
pub type PlayerView<'w, 's> = Single<'w, 's, (Entity, &'static mut Player), With<CameraView>>;

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn)
        .add_systems(Update, (change_mode, choose_camera, look, zoom_map, lock_on, log_refusals).chain());
}

fn spawn(
    mut commands: Commands,
    assets: Res<AssetServer>,
    hero: Single<Entity, With<Hero>>,
    statue: Single<Entity, With<Statue>>,
) {
    commands.spawn((
        Player { mode: Mode::Walking, is_aiming: false, is_left: false, map_zoom: 1.0, asked: "" },
        Camera3d::default(),
        DrivesProjection,
        CamerasFrom(assets.load(FILE)),
        Follows(*hero),
        ViewRoles::new().with("statue", *statue),
    ));
}

fn change_mode(
    mut commands: Commands,
    keys: Res<ButtonInput<KeyCode>>,
    engine: Res<Camswarm>,
    mut finished: MessageReader<SequenceFinished>,
    view: PlayerView,
) {
    let (view, mut player) = view.into_inner();
    // An edit can take the sequence away, and then it never finishes.
    let is_gone = || engine.view_of(view).and_then(|view| engine.status(view).ok()?.shot).is_none();
    if player.mode == Mode::CutScene && (finished.read().any(|finished| finished.entity == view) || is_gone()) {
        player.mode = Mode::Walking;
    }
    player.mode = match (player.mode, keys.just_pressed(KeyCode::KeyC), keys.just_pressed(KeyCode::KeyM)) {
        (Mode::Walking, true, _) => {
            commands.view(view).play("tour");
            Mode::CutScene
        }
        (Mode::CutScene, true, _) => {
            commands.view(view).stop();
            Mode::Walking
        }
        (Mode::Walking, _, true) => Mode::Map,
        (Mode::Map, _, true) => Mode::Walking,
        (mode, ..) => mode,
    };
}

fn choose_camera(
    mut commands: Commands,
    keys: Res<ButtonInput<KeyCode>>,
    buttons: Res<ButtonInput<MouseButton>>,
    view: PlayerView,
) {
    let (view, mut player) = view.into_inner();
    // The map goes back to the camera that it left, which has kept its angles, before any other is chosen.
    if player.mode == Mode::Walking && player.asked != "map" {
        player.is_aiming = buttons.pressed(MouseButton::Right);
        player.is_left ^= keys.just_pressed(KeyCode::KeyQ);
    }
    if player.asked != player.camera() {
        player.asked = player.camera();
        commands.view(view).activate(player.asked);
    }
}

fn look(mut commands: Commands, mouse: Res<AccumulatedMouseMotion>, view: PlayerView) {
    let (view, player) = view.into_inner();
    if player.mode == Mode::Walking {
        let turn = mouse.delta * -DEGREES_A_PIXEL * if player.is_aiming { 0.5 } else { 1.0 };
        commands.view(view).orbit(turn.x, turn.y);
    }
}

fn zoom_map(mut commands: Commands, wheel: Res<AccumulatedMouseScroll>, view: PlayerView) {
    let (view, mut player) = view.into_inner();
    if player.mode == Mode::Map && wheel.delta.y != 0.0 {
        player.map_zoom = (player.map_zoom * 0.85_f32.powf(wheel.delta.y.signum())).clamp(0.3, 2.0);
        commands.view(view).set_own("map", OwnNumber::Zoom, player.map_zoom);
    }
}

/// Takes the foe that is nearest to the crosshair, or lets go.
fn lock_on(
    keys: Res<ButtonInput<KeyCode>>,
    foes: Query<(Entity, &Transform), With<Foe>>,
    view: Single<(&Transform, &mut ViewRoles), With<Player>>,
) {
    let (eye, mut roles) = view.into_inner();
    if keys.just_pressed(KeyCode::KeyF) {
        let off_centre = |foe: &Transform| eye.forward().angle_between(foe.translation - eye.translation);
        let nearest = foes.iter().min_by(|one, other| off_centre(one.1).total_cmp(&off_centre(other.1)));
        let foe = nearest.filter(|_| roles.get("foe").is_none()).map(|(foe, _)| foe);
        roles.bind("foe", foe);
    }
}

fn log_refusals(mut refused: MessageReader<Refused>) {
    for Refused { entity, error, .. } in refused.read() {
        bevy_log::warn!("{entity}: {error}");
    }
}
