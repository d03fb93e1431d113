//! The numbers that one view has in place of a camera's.

use std::mem::MaybeUninit;

use crate::engine::{Engine, change, read};
use crate::memory::{each, required, store};
use crate::status::{Result, Status};
use crate::types::{CameraId, ViewId};

/// A number that one view can have of its own for a camera.
#[repr(C)]
pub enum OwnNumber {
    /// In place of the lens's field of view, 1 to 179 degrees. The view's offset is still added.
    FovDeg = 1,
    /// A factor on the camera's distance or orthographic height, 0.001 to 1000, on top of the view's zoom.
    Zoom = 2,
    /// Where a track heads for, as a share of its length, 0 to 1.
    TrackProgress = 3,
}

/// A view, and its value for a `CamswarmOwnNumber`.
#[repr(C)]
pub struct OwnValue {
    view: ViewId,
    value: f32,
    /// Whether the view goes back to the camera's number. `value` is then not read.
    takes_back: bool,
}

/// It comes as a number, because C can put any in an enum.
fn own_number(number: u32) -> Result<camswarm::OwnNumber> {
    match number {
        fov if fov == OwnNumber::FovDeg as u32 => Ok(camswarm::OwnNumber::FovDeg),
        zoom if zoom == OwnNumber::Zoom as u32 => Ok(camswarm::OwnNumber::Zoom),
        progress if progress == OwnNumber::TrackProgress as u32 => Ok(camswarm::OwnNumber::TrackProgress),
        _ => Err(Status::Invalid.because(format!("`number` must be from 1 to 3, not {number}"))),
    }
}

/// Gives one view its own value of a `CamswarmOwnNumber` for one camera. Null takes it back.
#[unsafe(no_mangle)]
pub extern "C" fn camswarm_set_own(
    engine: Option<&mut Engine>,
    view: ViewId,
    camera: CameraId,
    number: u32,
    value: Option<&f32>,
) -> Status {
    change(engine, |engine| Ok(engine.set_own(view.into(), camera.into(), own_number(number)?, value.copied())?))
}

/// `camswarm_set_own` for each item.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn camswarm_set_own_many(
    engine: Option<&mut Engine>,
    camera: CameraId,
    number: u32,
    items: *const OwnValue,
    count: usize,
    item_size: usize,
) -> Status {
    change(engine, |engine| {
        let values = unsafe { each(items, count, item_size) }?
            .map(|item| (item.view.into(), (!item.takes_back).then_some(item.value)));
        Ok(engine.set_own_many(camera.into(), own_number(number)?, values)?)
    })
}

/// A view's own value of a `CamswarmOwnNumber` for a camera. If it has none, `found` is false and `out` is 0.
#[unsafe(no_mangle)]
pub extern "C" fn camswarm_own(
    engine: Option<&Engine>,
    view: ViewId,
    camera: CameraId,
    number: u32,
    out: Option<&mut MaybeUninit<f32>>,
    found: Option<&mut MaybeUninit<bool>>,
) -> Status {
    read(engine, |engine| {
        let (found, value) = (required("found", found)?, engine.own(view.into(), camera.into(), own_number(number)?)?);
        store(out, || Ok(value.unwrap_or_default()))?;
        found.write(value.is_some());
        Ok(())
    })
}
