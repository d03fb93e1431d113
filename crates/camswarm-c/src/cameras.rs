//! Camera definitions and the blend profile.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use crate::engine::{Engine, change, read};
use crate::memory::{List, definition, store, transition};
use crate::status::Status;
use crate::types::{CameraId, optional};

/// Adds a definition, such as `body = { type = "orbit", radius = 8 }`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn camswarm_add_camera(
    engine: Option<&mut Engine>,
    camera: *const c_char,
    out: Option<&mut MaybeUninit<CameraId>>,
) -> Status {
    change(engine, |engine| {
        let camera = unsafe { definition("camera", camera) }?;
        store(out, || engine.add_camera(camera))
    })
}

/// A definition with all its keys, as a list of JSON's characters and a zero. Unless all of it fits, none is copied.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn camswarm_camera(
    engine: Option<&Engine>,
    camera: CameraId,
    out: *mut c_char,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    read(engine, |engine| unsafe { List::new(out, capacity, count) }.fill_json(engine.camera(camera.into())?))
}

/// Replaces a definition. Its cameras keep their state if `how` is null, and else restart by it, as in
/// `camswarm_activate`. With `ease = 0.5` they keep it, and the picture takes that many seconds to the new numbers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn camswarm_edit_camera(
    engine: Option<&mut Engine>,
    camera: CameraId,
    source: *const c_char,
    how: *const c_char,
) -> Status {
    change(engine, |engine| {
        let (camera, source) = (camera.into(), unsafe { definition("source", source) }?);
        if how.is_null() {
            Ok(engine.edit_camera(camera, source)?)
        } else {
            Ok(engine.edit_camera_with(camera, source, unsafe { transition(how) }?)?)
        }
    })
}

/// The length of the path of a camera whose body is a `track`, in metres.
#[unsafe(no_mangle)]
pub extern "C" fn camswarm_track_length(
    engine: Option<&Engine>,
    camera: CameraId,
    out: Option<&mut MaybeUninit<f32>>,
) -> Status {
    read(engine, |engine| store(out, || engine.track_length(camera.into())))
}

/// Removes a camera from the engine and from every view.
#[unsafe(no_mangle)]
pub extern "C" fn camswarm_remove_camera(engine: Option<&mut Engine>, camera: CameraId) -> Status {
    change(engine, |engine| Ok(engine.remove_camera(camera.into())?))
}

/// Sets the blend for switches that no entry matches, and for changes of target.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn camswarm_set_default_blend(engine: Option<&mut Engine>, blend: *const c_char) -> Status {
    change(engine, |engine| Ok(engine.set_default_blend(unsafe { definition("blend", blend) }?)?))
}

/// Sets the entry for a pair of cameras, where 0 is any, such as `{"duration": 0.5, "inherit_state": true}`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn camswarm_set_blend(
    engine: Option<&mut Engine>,
    from: CameraId,
    to: CameraId,
    blend: *const c_char,
) -> Status {
    change(engine, |engine| Ok(engine.set_blend(optional(from), optional(to), unsafe { definition("blend", blend) }?)?))
}

/// Removes the entry for a pair of cameras, where 0 is any, if there is one.
#[unsafe(no_mangle)]
pub extern "C" fn camswarm_remove_blend(engine: Option<&mut Engine>, from: CameraId, to: CameraId) -> Status {
    change(engine, |engine| Ok(engine.remove_blend(optional(from), optional(to))?))
}
