//! Cut-scenes.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use crate::engine::{Engine, change, read};
use crate::memory::{List, each, optional_definition, required, store, transition};
use crate::status::{Result, Status};
use crate::types::{CameraId, SequenceId, ViewId};

/// One camera's turn in a sequence.
#[repr(C)]
pub struct Shot {
    /// A view need not list it.
    camera: CameraId,
    /// Seconds from its start to the next shot's, above 0.
    duration: f32,
    /// How the view gets to it, as in `camswarm_activate`. It may be null.
    how: *const c_char,
}

unsafe fn sequence_of(
    items: *const Shot,
    count: usize,
    item_size: usize,
    hand_back: *const c_char,
) -> Result<camswarm::Sequence> {
    let mut sequence = camswarm::Sequence::default();
    for (place, shot) in unsafe { each(items, count, item_size) }?.enumerate() {
        let how = unsafe { transition(shot.how) }.map_err(|failure| failure.within(format_args!("shots[{place}]")))?;
        sequence.shots.push(camswarm::Shot::new(shot.camera.into(), shot.duration).transition(how));
    }
    sequence.hand_back = unsafe { optional_definition("hand_back", hand_back) }?;
    Ok(sequence)
}

/// Adds a sequence of one or more shots, which any number of views can play. `hand_back` is the blend back to a view's
/// own cameras, or null for the profile's with inheritance.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn camswarm_add_sequence(
    engine: Option<&mut Engine>,
    items: *const Shot,
    count: usize,
    item_size: usize,
    hand_back: *const c_char,
    out: Option<&mut MaybeUninit<SequenceId>>,
) -> Status {
    change(engine, |engine| {
        let sequence = unsafe { sequence_of(items, count, item_size, hand_back) }?;
        store(out, || engine.add_sequence(sequence))
    })
}

/// A sequence's definition as JSON, in the way of `camswarm_camera`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn camswarm_sequence(
    engine: Option<&Engine>,
    sequence: SequenceId,
    out: *mut c_char,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    read(engine, |engine| unsafe { List::new(out, capacity, count) }.fill_json(engine.sequence(sequence.into())?))
}

/// Replaces a sequence. The views that play it go on from the time that they have reached.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn camswarm_edit_sequence(
    engine: Option<&mut Engine>,
    sequence: SequenceId,
    items: *const Shot,
    count: usize,
    item_size: usize,
    hand_back: *const c_char,
) -> Status {
    change(engine, |engine| {
        Ok(engine.edit_sequence(sequence.into(), unsafe { sequence_of(items, count, item_size, hand_back) }?)?)
    })
}

/// Removes a sequence. The views that play it go back to their own cameras.
#[unsafe(no_mangle)]
pub extern "C" fn camswarm_remove_sequence(engine: Option<&mut Engine>, sequence: SequenceId) -> Status {
    change(engine, |engine| Ok(engine.remove_sequence(sequence.into())?))
}

/// Has a view show a sequence from its start, whatever its priorities say, in place of any that it plays.
#[unsafe(no_mangle)]
pub extern "C" fn camswarm_play(engine: Option<&mut Engine>, view: ViewId, sequence: SequenceId) -> Status {
    change(engine, |engine| Ok(engine.play(view.into(), sequence.into())?))
}

/// Ends a view's sequence early, if it plays one. It hands back as it would at its end.
#[unsafe(no_mangle)]
pub extern "C" fn camswarm_stop(engine: Option<&mut Engine>, view: ViewId) -> Status {
    change(engine, |engine| Ok(engine.stop(view.into())?))
}

/// The sequence that a view showed in the last step, and the place of its shot from 0. Without one, both are 0.
#[unsafe(no_mangle)]
pub extern "C" fn camswarm_view_shot(
    engine: Option<&Engine>,
    view: ViewId,
    sequence: Option<&mut MaybeUninit<SequenceId>>,
    place: Option<&mut MaybeUninit<usize>>,
) -> Status {
    read(engine, |engine| {
        let (sequence, place) = (required("sequence", sequence)?, required("place", place)?);
        let shot = engine.status(view.into())?.shot.map_or((0, 0), |(sequence, place)| (sequence.into(), place));
        sequence.write(shot.0);
        place.write(shot.1);
        Ok(())
    })
}
