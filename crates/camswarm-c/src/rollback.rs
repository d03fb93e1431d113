//! Rollback and saved state.

use std::mem::MaybeUninit;

use crate::engine::{Engine, change, read};
use crate::memory::{lend, required, slice};
use crate::status::{Status, guard};

/// A copy of all of an engine's state, in memory.
pub struct Checkpoint(camswarm::Checkpoint);

/// A checkpoint of an empty engine, for `camswarm_destroy_checkpoint` to free.
#[unsafe(no_mangle)]
pub extern "C" fn camswarm_create_checkpoint() -> Box<Checkpoint> {
    Box::new(Checkpoint(camswarm::Checkpoint::new()))
}

/// Frees a checkpoint. It may be null.
#[unsafe(no_mangle)]
pub extern "C" fn camswarm_destroy_checkpoint(checkpoint: Option<Box<Checkpoint>>) {
    drop(checkpoint);
}

/// Copies all state into a checkpoint, whose memory is reused.
#[unsafe(no_mangle)]
pub extern "C" fn camswarm_checkpoint(engine: Option<&Engine>, checkpoint: Option<&mut Checkpoint>) -> Status {
    read(engine, |engine| required("checkpoint", checkpoint).map(|checkpoint| engine.checkpoint(&mut checkpoint.0)))
}

/// Goes back to a checkpoint. The same calls then give the same bits. Forget the handles made since.
#[unsafe(no_mangle)]
pub extern "C" fn camswarm_restore(engine: Option<&mut Engine>, checkpoint: Option<&Checkpoint>) -> Status {
    change(engine, |engine| required("checkpoint", checkpoint).map(|checkpoint| engine.restore(&checkpoint.0)))
}

/// All state as `count` bytes with a version and a checksum, for `camswarm_free_saved` to free. The attachment is the
/// host's own, such as its handles, and may be null if its size is 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn camswarm_save(
    engine: Option<&Engine>,
    attachment: *const u8,
    attachment_size: usize,
    out: Option<&mut MaybeUninit<*mut u8>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    read(engine, |engine| {
        let (out, count) = (required("out", out)?, required("count", count)?);
        let bytes = engine.save(unsafe { slice("attachment", attachment, attachment_size) }?).into_boxed_slice();
        count.write(bytes.len());
        out.write(Box::into_raw(bytes).cast());
        Ok(())
    })
}

/// Frees what `camswarm_save` gave, with the `count` that it gave.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn camswarm_free_saved(bytes: *mut u8, count: usize) -> Status {
    guard(|| {
        required("bytes", (!bytes.is_null()).then_some(()))?;
        drop(unsafe { Box::from_raw(std::ptr::slice_from_raw_parts_mut(bytes, count)) });
        Ok(())
    })
}

/// Replaces all state with what `camswarm_save` gave, whose handles are then valid. Register your own modes first.
/// `attachment` is set to point into `bytes`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn camswarm_load(
    engine: Option<&mut Engine>,
    bytes: *const u8,
    count: usize,
    attachment: Option<&mut MaybeUninit<*const u8>>,
    attachment_size: Option<&mut MaybeUninit<usize>>,
) -> Status {
    change(engine, |engine| {
        let (attachment, size) = (required("attachment", attachment)?, required("attachment_size", attachment_size)?);
        let loaded = engine.load(unsafe { slice("bytes", bytes, count) }?);
        lend(
            loaded.map_err(|error| Status::BadSave.because(format!("the saved state was refused: {error}")))?,
            Some(attachment),
            Some(size),
        )
    })
}
