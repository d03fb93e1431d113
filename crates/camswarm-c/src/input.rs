//! What a viewer controls.

use std::ffi::c_char;

use crate::engine::{Engine, change};
use crate::memory::{definition, each};
use crate::status::Status;
use crate::types::{CameraId, Quat, Vec3, ViewId};

/// A view's turn, in degrees or in degrees a second.
#[repr(C)]
pub struct Turn {
    view: ViewId,
    yaw_deg: f32,
    pitch_deg: f32,
}

impl Turn {
    fn parts(self) -> (camswarm::ViewId, f32, f32) {
        (self.view.into(), self.yaw_deg, self.pitch_deg)
    }
}

/// Turns the view's live dynamic orbit or third person by this many degrees, as a mouse does.
#[unsafe(no_mangle)]
pub extern "C" fn camswarm_orbit(engine: Option<&mut Engine>, view: ViewId, yaw_deg: f32, pitch_deg: f32) -> Status {
    change(engine, |engine| Ok(engine.orbit(view.into(), yaw_deg, pitch_deg)?))
}

/// `camswarm_orbit` for each item.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn camswarm_orbit_many(
    engine: Option<&mut Engine>,
    items: *const Turn,
    count: usize,
    item_size: usize,
) -> Status {
    change(engine, |engine| Ok(engine.orbit_many(unsafe { each(items, count, item_size) }?.map(Turn::parts))?))
}

/// Turns whichever steered camera is live by this many degrees a second, as a stick does.
#[unsafe(no_mangle)]
pub extern "C" fn camswarm_set_orbit_rate(
    engine: Option<&mut Engine>,
    view: ViewId,
    yaw_deg: f32,
    pitch_deg: f32,
) -> Status {
    change(engine, |engine| Ok(engine.set_orbit_rate(view.into(), yaw_deg, pitch_deg)?))
}

/// `camswarm_set_orbit_rate` for each item.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn camswarm_set_orbit_rates(
    engine: Option<&mut Engine>,
    items: *const Turn,
    count: usize,
    item_size: usize,
) -> Status {
    change(engine, |engine| Ok(engine.set_orbit_rates(unsafe { each(items, count, item_size) }?.map(Turn::parts))?))
}

/// Multiplies the distance of the view's orbits, third persons and slides, or their orthographic height, by
/// 0.001 to 1000.
#[unsafe(no_mangle)]
pub extern "C" fn camswarm_set_zoom(engine: Option<&mut Engine>, view: ViewId, distance_factor: f32) -> Status {
    change(engine, |engine| Ok(engine.set_zoom(view.into(), distance_factor)?))
}

/// Adds -178 to 178 degrees to the field of view of all the view's cameras.
#[unsafe(no_mangle)]
pub extern "C" fn camswarm_set_fov_offset_deg(engine: Option<&mut Engine>, view: ViewId, offset_deg: f32) -> Status {
    change(engine, |engine| Ok(engine.set_fov_offset_deg(view.into(), offset_deg)?))
}

/// Sets the view's width over its height, 0.01 to 100.
#[unsafe(no_mangle)]
pub extern "C" fn camswarm_set_aspect(engine: Option<&mut Engine>, view: ViewId, aspect: f32) -> Status {
    change(engine, |engine| Ok(engine.set_aspect(view.into(), aspect)?))
}

/// Multiplies the view's noise and impulses by 0 to 10.
#[unsafe(no_mangle)]
pub extern "C" fn camswarm_set_shake_gain(engine: Option<&mut Engine>, view: ViewId, gain: f32) -> Status {
    change(engine, |engine| Ok(engine.set_shake_gain(view.into(), gain)?))
}

/// Caps the sum of the impulses that a view feels, and scales its shake to its lens, by a definition such as
/// `{"position": 0.2, "rotation_deg": 3, "for_fov_deg": 60}`. An empty one lifts the limits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn camswarm_set_shake_limits(
    engine: Option<&mut Engine>,
    view: ViewId,
    limits: *const c_char,
) -> Status {
    change(engine, |engine| Ok(engine.set_shake_limits(view.into(), unsafe { definition("limits", limits) }?)?))
}

/// Shakes the views near a place, by a definition such as `{"position": [0, 5, 0], "radius": 20}`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn camswarm_add_impulse(engine: Option<&mut Engine>, impulse: *const c_char) -> Status {
    change(engine, |engine| Ok(engine.add_impulse(unsafe { definition("impulse", impulse) }?)?))
}

/// Places one view's camera: an `external` body takes the position, and an `external` aim the rotation.
#[unsafe(no_mangle)]
pub extern "C" fn camswarm_set_external_pose(
    engine: Option<&mut Engine>,
    view: ViewId,
    camera: CameraId,
    position: Vec3,
    rotation: Quat,
) -> Status {
    change(engine, |engine| Ok(engine.set_external_pose(view.into(), camera.into(), position, rotation)?))
}
