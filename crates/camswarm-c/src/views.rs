//! Views, and what they watch.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use crate::engine::{Engine, change, read};
use crate::memory::{List, optional_definition, slice, store, text, transition};
use crate::status::Status;
use crate::types::{CameraId, TargetId, ViewId, optional};

/// Adds a viewer who follows `target` (with 0, the origin) through `count` cameras.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn camswarm_add_view(
    engine: Option<&mut Engine>,
    target: TargetId,
    cameras: *const CameraId,
    count: usize,
    out: Option<&mut MaybeUninit<ViewId>>,
) -> Status {
    change(engine, |engine| {
        let cameras: Vec<_> =
            unsafe { slice("cameras", cameras, count) }?.iter().map(|&camera| camera.into()).collect();
        store(out, || engine.add_view(optional(target), &cameras))
    })
}

/// Removes a view. Its slot is a hole until another view takes it.
#[unsafe(no_mangle)]
pub extern "C" fn camswarm_remove_view(engine: Option<&mut Engine>, view: ViewId) -> Status {
    change(engine, |engine| Ok(engine.remove_view(view.into())?))
}

/// Lists every view, by slot.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn camswarm_views(
    engine: Option<&Engine>,
    out: *mut ViewId,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    read(engine, |engine| unsafe { List::new(out, capacity, count) }.fill(engine.views()))
}

/// Gives a view a key of its own, such as a player's id, which seeds its noise.
#[unsafe(no_mangle)]
pub extern "C" fn camswarm_set_view_key(engine: Option<&mut Engine>, view: ViewId, key: u64) -> Status {
    change(engine, |engine| Ok(engine.set_view_key(view.into(), key)?))
}

/// Adds a camera to the end of a view's list, unless it is there.
#[unsafe(no_mangle)]
pub extern "C" fn camswarm_add_view_camera(engine: Option<&mut Engine>, view: ViewId, camera: CameraId) -> Status {
    change(engine, |engine| Ok(engine.add_view_camera(view.into(), camera.into())?))
}

/// Takes a camera off one view's list.
#[unsafe(no_mangle)]
pub extern "C" fn camswarm_remove_view_camera(engine: Option<&mut Engine>, view: ViewId, camera: CameraId) -> Status {
    change(engine, |engine| Ok(engine.remove_view_camera(view.into(), camera.into())?))
}

/// Makes a view follow another target. `how` is as in `camswarm_activate`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn camswarm_follow(
    engine: Option<&mut Engine>,
    view: ViewId,
    target: TargetId,
    how: *const c_char,
) -> Status {
    change(engine, |engine| Ok(engine.follow_with(view.into(), target.into(), unsafe { transition(how) }?)?))
}

/// Says whom one view's cameras watch where a body or an aim names `role`. A target of 0 undoes it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn camswarm_bind_role(
    engine: Option<&mut Engine>,
    view: ViewId,
    role: *const c_char,
    target: TargetId,
) -> Status {
    change(engine, |engine| Ok(engine.bind_role(view.into(), unsafe { text("role", role) }?, optional(target))?))
}

/// Binds a role for every view that has not bound it itself. A target of 0 undoes it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn camswarm_bind_shared_role(
    engine: Option<&mut Engine>,
    role: *const c_char,
    target: TargetId,
) -> Status {
    change(engine, |engine| Ok(engine.bind_shared_role(unsafe { text("role", role) }?, optional(target))?))
}

/// Lets a view choose its own camera and target, by a definition such as `min_shot = 3`. Null ends that.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn camswarm_set_director(
    engine: Option<&mut Engine>,
    view: ViewId,
    director: *const c_char,
) -> Status {
    change(engine, |engine| {
        let director = unsafe { optional_definition("director", director) }?;
        Ok(engine.set_director(view.into(), director)?)
    })
}
