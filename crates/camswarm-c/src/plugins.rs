//! The host's own bodies, aims and stages.

use std::ffi::{c_char, c_void};

use camswarm::plugin::internal::{Callback, CallbackCamera, CallbackKind};
use camswarm::plugin::{StagePoint, Value};

use crate::engine::{Engine, change};
use crate::memory::{each, read_sized, required, text};
use crate::status::{Result, Status};
use crate::switching::Snapshot;
use crate::types::{Quat, Vec3};

/// What a plug-in is.
#[repr(C)]
pub enum PluginKind {
    /// It sets `position`.
    Body = 1,
    /// It sets `rotation`, or `look_point` and `has_look_point`.
    Aim = 2,
    /// It corrects `position` or `fov_deg`, after the body and before framing, the confiner and the aim.
    StageBeforeAim = 3,
    /// It corrects `position`, `rotation` or `fov_deg`, after the aim and before blends, collision and shake.
    StageAfterAim = 4,
}

/// What one of a plug-in's settings is.
#[repr(C)]
pub enum SettingKind {
    /// One float.
    Number = 1,
    /// True or false, as one float of 1 or 0.
    Flag = 2,
    /// Three floats.
    Vector = 3,
    /// Three floats that are a position in the world, and so move with `camswarm_shift_origin`.
    Point = 4,
}

/// One setting that a plug-in takes.
#[repr(C)]
pub struct Setting {
    /// What a definition calls it. It is copied.
    key: *const c_char,
    /// A `CamswarmSettingKind`.
    kind: u32,
    /// Its default, in as many floats as its kind has.
    value: [f32; 3],
    /// What each of its numbers must be within. If both are 0, as a point's must be, any finite number will do.
    least: f32,
    most: f32,
}

/// One camera in a call to a plug-in. It will not grow, and is valid only during the call.
#[repr(C)]
pub struct Rig {
    /// The plug-in's settings for this camera, in the order that they were declared.
    settings: *const f32,
    /// The camera's `state_floats`. They are saved and rolled back, and untouched by warps and origin shifts, so keep
    /// positions relative to `point`.
    state: *mut f32,
    /// For a fresh body that adopts, the pose to start from; else null.
    snapshot: *const Snapshot,
    /// The target point: the target's position plus the `offset`. A stage gets the aim's.
    point: Vec3,
    /// How far `point` moved in this step, warps left out.
    moved: Vec3,
    target_rotation: Quat,
    /// A body's or an aim's `halflife`, in seconds.
    halflife: f32,
    /// How far the viewer's orbit input turns in this step.
    turn_yaw_deg: f32,
    turn_pitch_deg: f32,
    /// The factor on its distance that the viewer asks for.
    zoom: f32,
    /// The view's width over its height.
    aspect: f32,
    /// The view's up, of unit length. All else here is in the world's axes, whatever that is.
    up: Vec3,
    /// A body finds where it last stood; if it is fresh, the snapshot's position or else `point`.
    position: Vec3,
    /// An aim finds the last step's. It need not be left at unit length.
    rotation: Quat,
    fov_deg: f32,
    /// With `has_look_point`, an aim faces this with a level horizon, and its `rotation` is not read.
    look_point: Vec3,
    has_look_point: bool,
    /// Whether the state is zeros and has to be set up: when the camera wakes, and after a fault.
    is_fresh: bool,
}

/// A body, an aim or a stage of the host's own.
#[repr(C)]
pub struct Plugin {
    size: usize,
    /// What a definition calls it: 1 to 64 of `a-z`, `A-Z`, `0-9`, `_`, `-` and `.`. It is copied.
    name: *const c_char,
    /// Advances a batch of one or more cameras by `dt` seconds. A body that wakes is first called with a `dt` of 0.
    ///
    /// It may run on several threads at once, for as long as the engine or one of its checkpoints is in use. It must
    /// not throw, or call the engine. A number that it leaves not finite is reported as a fault, and not used.
    update: Option<extern "C" fn(user: *mut c_void, dt: f32, rigs: *mut Rig, count: usize)>,
    /// Passed on, and never read.
    user: *mut c_void,
    /// Its settings, with at most 19 floats in all, and the `sizeof` of one. With none they may be null and 0.
    settings: *const Setting,
    setting_count: usize,
    setting_size: usize,
    /// The floats that it remembers for each camera, 0 to 16.
    state_floats: usize,
    /// A `CamswarmPluginKind`.
    kind: u32,
    /// For a body, whether it can start from another's pose.
    adopts: bool,
}

struct Function {
    update: extern "C" fn(*mut c_void, f32, *mut Rig, usize),
    /// As an address, since only the host looks behind it.
    user: usize,
}

/// The most cameras in one call, which are laid out on the stack.
const BATCH: usize = 64;

impl Callback for Function {
    fn update(&self, dt: f32, cameras: &mut [CallbackCamera]) {
        for cameras in cameras.chunks_mut(BATCH) {
            let snapshots: [_; BATCH] = std::array::from_fn(|place| cameras.get(place)?.snapshot.map(Snapshot::from));
            let mut rigs = [const { std::mem::MaybeUninit::uninit() }; BATCH];
            for ((rig, camera), snapshot) in rigs.iter_mut().zip(&mut *cameras).zip(&snapshots) {
                rig.write(Rig::of(camera, snapshot.as_ref()));
            }
            (self.update)(
                std::ptr::with_exposed_provenance_mut(self.user),
                dt,
                rigs.as_mut_ptr().cast(),
                cameras.len(),
            );
            for (rig, camera) in rigs.iter().zip(cameras) {
                // The loop above wrote one for each camera.
                unsafe { rig.assume_init_ref() }.finish(camera);
            }
        }
    }
}

impl Rig {
    fn of(camera: &mut CallbackCamera, snapshot: Option<&Snapshot>) -> Self {
        let (vector, rotation) =
            (|vector| Vec3::from(<[f32; 3]>::from(vector)), |quat| Quat::from(<[f32; 4]>::from(quat)));
        Self {
            settings: camera.settings.as_ptr(),
            state: camera.state.as_mut_ptr(),
            snapshot: snapshot.map_or(std::ptr::null(), std::ptr::from_ref),
            point: vector(camera.subject.point),
            moved: vector(camera.subject.moved),
            target_rotation: rotation(camera.target_rotation),
            halflife: camera.tracking.halflife,
            turn_yaw_deg: camera.turn.yaw.to_degrees(),
            turn_pitch_deg: camera.turn.pitch.to_degrees(),
            zoom: camera.zoom,
            aspect: camera.aspect,
            up: vector(camera.up),
            position: vector(camera.pose.position),
            rotation: rotation(camera.pose.rotation),
            fov_deg: camera.pose.fov_deg,
            look_point: vector(camera.subject.point),
            has_look_point: false,
            is_fresh: camera.is_fresh,
        }
    }

    fn finish(&self, camera: &mut CallbackCamera) {
        camera.pose.position = <[f32; 3]>::from(self.position).into();
        camera.pose.rotation = <[f32; 4]>::from(self.rotation).into();
        camera.pose.fov_deg = self.fov_deg;
        camera.look_point = self.has_look_point.then(|| <[f32; 3]>::from(self.look_point).into());
    }
}

/// Kinds come as numbers, because C can put any in an enum.
fn plugin_kind(kind: u32, adopts: bool) -> Result<CallbackKind> {
    match kind {
        body if body == PluginKind::Body as u32 => Ok(CallbackKind::Body { adopts }),
        aim if aim == PluginKind::Aim as u32 => Ok(CallbackKind::Aim),
        before if before == PluginKind::StageBeforeAim as u32 => Ok(CallbackKind::Stage(StagePoint::BeforeAim)),
        after if after == PluginKind::StageAfterAim as u32 => Ok(CallbackKind::Stage(StagePoint::AfterAim)),
        _ => Err(Status::Invalid.because(format!("`kind` must be from 1 to 4, not {kind}"))),
    }
}

unsafe fn setting(Setting { key, kind, value, least, most }: Setting) -> Result<camswarm::plugin::Setting> {
    let (key, is_point) = (unsafe { text("key", key) }?, kind == SettingKind::Point as u32);
    let default = match kind {
        number if number == SettingKind::Number as u32 => Value::Number(value[0]),
        flag if flag == SettingKind::Flag as u32 => Value::Flag(value[0] != 0.0),
        vector if vector == SettingKind::Vector as u32 || is_point => Value::Vector(value),
        _ => return Err(Status::Invalid.because(format!("the `kind` of {key:?} must be from 1 to 4, not {kind}"))),
    };
    let setting = camswarm::plugin::Setting::new(key, default, is_point);
    Ok(if (least, most) == (0.0, 0.0) { setting } else { setting.within(least..=most) })
}

/// Adds a plug-in, which a definition can then name: `body = { type = "plugin", name = "boom", settings = { reach = 8 } }`,
/// likewise for `aim`, or `stages = [{ name = "floor" }]`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn camswarm_register_plugin(engine: Option<&mut Engine>, plugin: *const Plugin) -> Status {
    change(engine, |engine| {
        let plugin = unsafe { read_sized("plugin", plugin) }?;
        let (name, kind) = (unsafe { text("name", plugin.name) }?, plugin_kind(plugin.kind, plugin.adopts)?);
        let function = Function { update: required("update", plugin.update)?, user: plugin.user.expose_provenance() };
        let mut settings = Vec::new();
        if plugin.setting_count > 0 {
            for given in unsafe { each(plugin.settings, plugin.setting_count, plugin.setting_size) }? {
                settings.push(unsafe { setting(given) }?);
            }
        }
        Ok(engine.register_plugin(camswarm::plugin::Plugin::callback(
            name,
            kind,
            settings,
            plugin.state_floats,
            function,
        )?)?)
    })
}
