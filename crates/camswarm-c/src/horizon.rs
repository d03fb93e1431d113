//! A view's own up.

use std::mem::MaybeUninit;

use crate::engine::{Engine, change, read};
use crate::memory::{each, store};
use crate::status::Status;
use crate::types::{Quat, Vec3, ViewId};

/// A view, and which way is up for it.
#[repr(C)]
pub struct Up {
    view: ViewId,
    up: Vec3,
}

/// Sets which way is up for a view, in the engine's axes and at any length above 0. At first it is +Z. Each call tips
/// the horizon by the least turn.
#[unsafe(no_mangle)]
pub extern "C" fn camswarm_set_up(engine: Option<&mut Engine>, view: ViewId, up: Vec3) -> Status {
    change(engine, |engine| Ok(engine.set_up(view.into(), up)?))
}

/// `camswarm_set_up` for each item.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn camswarm_set_ups(
    engine: Option<&mut Engine>,
    items: *const Up,
    count: usize,
    item_size: usize,
) -> Status {
    change(engine, |engine| {
        Ok(engine.set_ups(unsafe { each(items, count, item_size) }?.map(|item| (item.view.into(), item.up)))?)
    })
}

/// Sets a view's up and the direction that its headings count from: where `rotation` turns +Z and +Y to.
///
/// It has a model's axes and not a camera's. So pass one from glTF or ROS through `camswarm_to_native`, and one from
/// Blender or OpenCV as it is.
#[unsafe(no_mangle)]
pub extern "C" fn camswarm_set_horizon(engine: Option<&mut Engine>, view: ViewId, rotation: Quat) -> Status {
    change(engine, |engine| Ok(engine.set_horizon(view.into(), rotation)?))
}

/// The rotation that turns +Z to a view's up, and +Y to its heading of 0.
#[unsafe(no_mangle)]
pub extern "C" fn camswarm_horizon(
    engine: Option<&Engine>,
    view: ViewId,
    out: Option<&mut MaybeUninit<Quat>>,
) -> Status {
    read(engine, |engine| store(out, || engine.horizon(view.into())))
}
