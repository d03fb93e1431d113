//! Choosing the live camera, and inheritance.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use crate::engine::{Engine, change, read};
use crate::memory::{each, read_sized, required, transition, write_sized};
use crate::status::Status;
use crate::types::{CameraId, TargetId, Vec3, ViewId, optional, or_zero};

/// A view, and one of its cameras.
#[repr(C)]
pub struct Switch {
    view: ViewId,
    camera: CameraId,
}

/// A camera's pose as its body publishes it.
#[repr(C)]
pub struct Snapshot {
    size: usize,
    /// The body's ideal position.
    position: Vec3,
    /// Towards its pivot or target point, at any length.
    forward: Vec3,
    /// The point that it moves about, if `has_pivot`.
    pivot: Vec3,
    /// An orbit's angles, if `has_angles`.
    yaw_deg: f32,
    pitch_deg: f32,
    /// The target that the pivot belongs to, or 0.
    pivot_target: TargetId,
    has_pivot: bool,
    has_angles: bool,
}

impl From<camswarm::Snapshot> for Snapshot {
    fn from(snapshot: camswarm::Snapshot) -> Self {
        let [yaw_deg, pitch_deg] = snapshot.angles_deg.unwrap_or_default();
        Self {
            size: size_of::<Self>(),
            position: snapshot.position.into(),
            forward: snapshot.forward.into(),
            pivot: snapshot.pivot.unwrap_or_default().into(),
            yaw_deg,
            pitch_deg,
            pivot_target: or_zero(snapshot.pivot_target),
            has_pivot: snapshot.pivot.is_some(),
            has_angles: snapshot.angles_deg.is_some(),
        }
    }
}

impl From<Snapshot> for camswarm::Snapshot {
    fn from(given: Snapshot) -> Self {
        let mut snapshot = Self::new(given.position, given.forward);
        snapshot.pivot = given.has_pivot.then(|| given.pivot.into());
        snapshot.pivot_target = optional(given.pivot_target);
        snapshot.angles_deg = given.has_angles.then_some([given.yaw_deg, given.pitch_deg]);
        snapshot
    }
}

/// Enables a camera and makes it the latest of its priority. `how` is null to go by the blend profile, or `cut`, or a
/// definition such as `blend = { duration = 2 }` or `cut_beyond = 50`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn camswarm_activate(
    engine: Option<&mut Engine>,
    view: ViewId,
    camera: CameraId,
    how: *const c_char,
) -> Status {
    change(engine, |engine| Ok(engine.activate_with(view.into(), camera.into(), unsafe { transition(how) }?)?))
}

/// `camswarm_activate` by the blend profile for each item.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn camswarm_activate_many(
    engine: Option<&mut Engine>,
    items: *const Switch,
    count: usize,
    item_size: usize,
) -> Status {
    change(engine, |engine| {
        Ok(engine.activate_many(
            unsafe { each(items, count, item_size) }?.map(|item| (item.view.into(), item.camera.into())),
        )?)
    })
}

/// Lets a camera be live in this view.
#[unsafe(no_mangle)]
pub extern "C" fn camswarm_enable(engine: Option<&mut Engine>, view: ViewId, camera: CameraId) -> Status {
    change(engine, |engine| Ok(engine.enable(view.into(), camera.into())?))
}

/// Keeps a camera from being live in this view.
#[unsafe(no_mangle)]
pub extern "C" fn camswarm_disable(engine: Option<&mut Engine>, view: ViewId, camera: CameraId) -> Status {
    change(engine, |engine| Ok(engine.disable(view.into(), camera.into())?))
}

/// Sets a camera's priority for this view alone.
#[unsafe(no_mangle)]
pub extern "C" fn camswarm_set_priority(
    engine: Option<&mut Engine>,
    view: ViewId,
    camera: CameraId,
    priority: i32,
) -> Status {
    change(engine, |engine| Ok(engine.set_priority(view.into(), camera.into(), priority)?))
}

/// Lands the view's live camera on its authored pose, and ends any blend.
#[unsafe(no_mangle)]
pub extern "C" fn camswarm_snap(engine: Option<&mut Engine>, view: ViewId) -> Status {
    change(engine, |engine| Ok(engine.snap(view.into())?))
}

/// Starts a view afresh, as for a respawn: it forgets lags, steered angles, its blend, its sequence, collision and
/// fading shake. It keeps what the host has set.
#[unsafe(no_mangle)]
pub extern "C" fn camswarm_reset(engine: Option<&mut Engine>, view: ViewId) -> Status {
    change(engine, |engine| Ok(engine.reset(view.into())?))
}

/// Holds at a weight from 0 to 1 the blend that the next step starts, or else the one that runs. With null it goes on
/// from there.
#[unsafe(no_mangle)]
pub extern "C" fn camswarm_hold_blend(engine: Option<&mut Engine>, view: ViewId, weight: Option<&f32>) -> Status {
    change(engine, |engine| Ok(engine.hold_blend(view.into(), weight.copied())?))
}

/// A camera's snapshot as of the last step. `found` is false if it is asleep or its body publishes nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn camswarm_publish(
    engine: Option<&Engine>,
    view: ViewId,
    camera: CameraId,
    out: *mut Snapshot,
    found: Option<&mut MaybeUninit<bool>>,
) -> Status {
    read(engine, |engine| {
        let (found, snapshot) = (required("found", found)?, engine.publish(view.into(), camera.into())?);
        let nothing = camswarm::Snapshot::new([0.0; 3], [0.0; 3]);
        unsafe { write_sized(out, snapshot.unwrap_or(nothing).into()) }?;
        found.write(snapshot.is_some());
        Ok(())
    })
}

/// Gives a camera a snapshot to start from: in the next step if it is live, and else when it wakes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn camswarm_adopt(
    engine: Option<&mut Engine>,
    view: ViewId,
    camera: CameraId,
    snapshot: *const Snapshot,
) -> Status {
    change(engine, |engine| {
        Ok(engine.adopt(view.into(), camera.into(), &unsafe { read_sized("snapshot", snapshot) }?.into())?)
    })
}
