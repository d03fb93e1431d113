//! The window: its pixels and its pointer.

use std::num::NonZero;
use std::time::Duration;

use bevy_app::prelude::*;
use bevy_camera::{Camera, RenderTargetInfo};
use bevy_ecs::prelude::*;
use bevy_gizmos::GizmoMeshSystems;
use bevy_input::InputSystems;
use bevy_input::mouse::AccumulatedMouseMotion;
use bevy_input::prelude::*;
use bevy_window::{
    CursorGrabMode, CursorOptions, RawHandleWrapper, ThreadLockedRawWindowHandleWrapper, Window, WindowPlugin,
};
use bevy_winit::{UpdateMode, WinitPlugin, WinitSettings};
use softbuffer::{Context, Surface};

use crate::cameras::{Mode, Player};
use crate::paint::{Canvas, Painter};

const TITLE: &str = "Click to look | WASD walk | right button aim | Q shoulder | F lock on | C cut-scene | M map | G gizmos | R respawn | Esc";

#[derive(Default)]
struct Screen {
    surface: Option<Surface<ThreadLockedRawWindowHandleWrapper, ThreadLockedRawWindowHandleWrapper>>,
    canvas: Canvas,
}

pub fn plugin(app: &mut App) {
    let window = Window { title: TITLE.into(), ..Window::default() };
    // Nothing waits for the display, so a timer sets the pace.
    let wait = Duration::from_secs_f64(1.0 / 60.0);
    let paced = UpdateMode::Reactive {
        wait,
        react_to_device_events: false,
        react_to_user_events: false,
        react_to_window_events: false,
    };
    app.add_plugins((
        WindowPlugin { primary_window: Some(window), ..WindowPlugin::default() },
        bevy_a11y::AccessibilityPlugin,
        WinitPlugin::default(),
    ))
    .insert_resource(WinitSettings { focused_mode: paced, unfocused_mode: paced })
    .init_non_send::<Screen>()
    .add_systems(PreUpdate, (hold_pointer.after(InputSystems), measure))
    .add_systems(Last, show.after(GizmoMeshSystems));
}

fn hold_pointer(
    keys: Res<ButtonInput<KeyCode>>,
    buttons: Res<ButtonInput<MouseButton>>,
    mut mouse: ResMut<AccumulatedMouseMotion>,
    mut cursor: Single<&mut CursorOptions>,
) {
    if cursor.visible {
        *mouse = AccumulatedMouseMotion::default();
    }
    if buttons.get_just_pressed().len() > 0 {
        (cursor.visible, cursor.grab_mode) = (false, CursorGrabMode::Locked);
    } else if keys.just_pressed(KeyCode::Escape) {
        (cursor.visible, cursor.grab_mode) = (true, CursorGrabMode::None);
    }
}

/// Tells each camera the window's size, as Bevy's renderer would.
fn measure(window: Single<&Window>, mut cameras: Query<&mut Camera>) {
    for mut camera in &mut cameras {
        let target = RenderTargetInfo { physical_size: window.physical_size(), scale_factor: window.scale_factor() };
        camera.computed.target_info = Some(target);
    }
}

fn show(
    mut screen: NonSendMut<Screen>,
    window: Single<(&Window, &RawHandleWrapper)>,
    player: Single<&Player>,
    painter: Painter,
) -> Result {
    let (Screen { surface, canvas }, size) = (&mut *screen, window.0.physical_size());
    let Some((width, height)) = NonZero::new(size.x).zip(NonZero::new(size.y)) else { return Ok(()) };
    canvas.resize(size);
    painter.paint(canvas);
    if player.mode == Mode::Walking {
        canvas.dot(size / 2, 8, 0);
        canvas.dot(size / 2, 4, 0xff_ff_ff);
    }

    // SAFETY: a system with a `NonSendMut` runs on the main thread, where every platform lets a window be used.
    #[expect(unsafe_code)]
    let handle = || unsafe { window.1.get_handle() };
    let mut present = || {
        let surface = match surface {
            Some(surface) => surface,
            None => surface.insert(Surface::new(&Context::new(handle())?, handle())?),
        };
        surface.resize(width, height)?;
        let mut buffer = surface.buffer_mut()?;
        buffer.copy_from_slice(canvas.pixels());
        buffer.present()
    };
    Ok(present().map_err(|error| format!("the window cannot be drawn in: {error}"))?)
}
