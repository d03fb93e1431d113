//! Loading a scene's cameras into a running engine, and again after an edit.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use crate::engine::{Engine, change};
use crate::memory::{List, required, store, text};
use crate::status::{Status, guard};
use crate::types::{CameraId, SequenceId};

/// The cameras, blends and sequences that one scene's text has put into one engine. A library that was built without
/// its `reload` feature lacks the calls that take or give one.
#[derive(Clone, Default)]
pub struct CameraSet {
    set: camswarm_scene::CameraSet,
    /// What the last load that succeeded did.
    report: String,
}

/// A set that has loaded nothing, for `camswarm_destroy_camera_set` to free.
#[unsafe(no_mangle)]
pub extern "C" fn camswarm_create_camera_set() -> Box<CameraSet> {
    Box::default()
}

/// Frees a set, and leaves its cameras in the engine. It may be null.
#[unsafe(no_mangle)]
pub extern "C" fn camswarm_destroy_camera_set(set: Option<Box<CameraSet>>) {
    drop(set);
}

/// Makes `set` a copy of `source`. A set holds handles, so copy it with each checkpoint, and back with each restore.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn camswarm_camera_set_copy(set: *mut CameraSet, source: *const CameraSet) -> Status {
    guard(|| {
        // They may be the same set, so they are borrowed in turn.
        let copy = required("source", unsafe { source.as_ref() })?.clone();
        *required("set", unsafe { set.as_mut() })? = copy;
        Ok(())
    })
}

/// Brings the engine up to date with the `[[camera]]`, `[default_blend]`, `[[blend]]` and `[[sequence]]` of a scene's
/// text. What keeps its name keeps its handle, and views ease to the new numbers. No view lists a new camera until you
/// add it there. A mistake is `BAD_TEXT`, whose message has its line, with `name` for the file's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn camswarm_camera_set_load(
    set: Option<&mut CameraSet>,
    engine: Option<&mut Engine>,
    name: *const c_char,
    source: *const c_char,
) -> Status {
    change(engine, |engine| {
        let (set, name, source) = unsafe { (required("set", set)?, text("name", name)?, text("source", source)?) };
        set.report = set.set.load(engine, name, source).map_err(|error| Status::BadText.because(error))?.to_string();
        Ok(())
    })
}

/// What the last load that succeeded did, for a log, as a list of characters and a zero. Unless all of it fits, none is
/// copied.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn camswarm_camera_set_report(
    set: Option<&CameraSet>,
    out: *mut c_char,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    guard(|| unsafe { List::new(out, capacity, count) }.fill_text(&required("set", set)?.report))
}

/// Lists the set's cameras in the order of its text, as `camswarm_add_view` takes them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn camswarm_camera_set_cameras(
    set: Option<&CameraSet>,
    out: *mut CameraId,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    guard(|| unsafe { List::new(out, capacity, count) }.fill(required("set", set)?.set.cameras().iter().copied()))
}

fn unknown(what: &str, name: &str) -> camswarm::Error {
    camswarm::Error::invalid("name", format!("must be that of a {what} in the set, not {name:?}"))
}

/// The set's camera of that name. An unknown name is `INVALID`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn camswarm_camera_set_camera(
    set: Option<&CameraSet>,
    name: *const c_char,
    out: Option<&mut MaybeUninit<CameraId>>,
) -> Status {
    guard(|| {
        let (set, name) = (required("set", set)?, unsafe { text("name", name) }?);
        store(out, || set.set.camera(name).ok_or_else(|| unknown("camera", name)))
    })
}

/// The set's sequence of that name. An unknown name is `INVALID`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn camswarm_camera_set_sequence(
    set: Option<&CameraSet>,
    name: *const c_char,
    out: Option<&mut MaybeUninit<SequenceId>>,
) -> Status {
    guard(|| {
        let (set, name) = (required("set", set)?, unsafe { text("name", name) }?);
        store(out, || set.set.sequence(name).ok_or_else(|| unknown("sequence", name)))
    })
}

/// Sets the seconds that a picture takes to ease to an edited camera's numbers. At first it is 0.5.
#[unsafe(no_mangle)]
pub extern "C" fn camswarm_camera_set_ease(set: Option<&mut CameraSet>, seconds: f32) -> Status {
    guard(|| Ok(required("set", set)?.set.set_ease(seconds)?))
}

/// Says where the engine's origin lies in the text's coordinates: the sum of every `camswarm_shift_origin` so far.
#[unsafe(no_mangle)]
pub extern "C" fn camswarm_camera_set_origin(set: Option<&mut CameraSet>, x: f64, y: f64, z: f64) -> Status {
    guard(|| Ok(required("set", set)?.set.set_origin([x, y, z])?))
}
