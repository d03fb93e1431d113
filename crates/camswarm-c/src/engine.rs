//! The engine's life, and the ways in to it.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use camswarm::Step;

use crate::memory::{required, store, text};
use crate::status::{Failure, Result, Status, guard};
use crate::types::Vec3;

/// Targets, cameras and views, and the step that turns them into poses.
pub struct Engine(State);

pub(crate) enum State {
    Ready(Box<camswarm::Engine>),
    Stepping(Step<Box<camswarm::Engine>>),
    /// A panic may have left it half changed.
    Broken,
}

impl State {
    pub(crate) fn refuse(self) -> (Self, Result) {
        let refusal = self.refusal();
        (self, Err(refusal))
    }

    pub(crate) fn refusal(&self) -> Failure {
        match self {
            Self::Ready(_) => Status::WrongState.because("no split step is open: call camswarm_begin_step first"),
            Self::Stepping(_) => Status::WrongState.because("a split step is open: call camswarm_finish_step first"),
            Self::Broken => Status::Panic.because("an earlier fault broke this engine, and it can only be destroyed"),
        }
    }
}

pub(crate) fn read_state(engine: Option<&Engine>, call: impl FnOnce(&State) -> Result) -> Status {
    guard(|| call(&required("engine", engine)?.0))
}

pub(crate) fn change_state(mut engine: Option<&mut Engine>, call: impl FnOnce(&mut State) -> Result) -> Status {
    let status = guard(|| call(&mut required("engine", engine.as_deref_mut())?.0));
    if let (Status::Panic, Some(engine)) = (status, engine) {
        // Dropping a step would run the rest of it.
        std::mem::forget(std::mem::replace(&mut engine.0, State::Broken));
    }
    status
}

pub(crate) fn read(engine: Option<&Engine>, call: impl FnOnce(&camswarm::Engine) -> Result) -> Status {
    read_state(engine, |state| if let State::Ready(engine) = state { call(engine) } else { Err(state.refusal()) })
}

pub(crate) fn change(engine: Option<&mut Engine>, call: impl FnOnce(&mut camswarm::Engine) -> Result) -> Status {
    change_state(engine, |state| if let State::Ready(engine) = state { call(engine) } else { Err(state.refusal()) })
}

/// The library's version, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn camswarm_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// An empty engine, for `camswarm_destroy` to free.
#[unsafe(no_mangle)]
pub extern "C" fn camswarm_create() -> Box<Engine> {
    Box::new(Engine(State::Ready(Box::default())))
}

/// Frees an engine in any state. It may be null.
#[unsafe(no_mangle)]
pub extern "C" fn camswarm_destroy(engine: Option<Box<Engine>>) {
    guard(|| {
        drop(engine);
        Ok(())
    });
}

/// Advances every view by `dt` seconds, 0 or more, in a world without obstacles.
#[unsafe(no_mangle)]
pub extern "C" fn camswarm_step(engine: Option<&mut Engine>, dt: f64) -> Status {
    change(engine, |engine| Ok(engine.step(dt)?))
}

/// The sum of all steps so far, in seconds.
#[unsafe(no_mangle)]
pub extern "C" fn camswarm_time(engine: Option<&Engine>, out: Option<&mut MaybeUninit<f64>>) -> Status {
    read(engine, |engine| store(out, || Ok(engine.time())))
}

/// Takes `new_origin` off every stored position. No picture changes.
#[unsafe(no_mangle)]
pub extern "C" fn camswarm_shift_origin(engine: Option<&mut Engine>, new_origin: Vec3) -> Status {
    change(engine, |engine| Ok(engine.shift_origin(new_origin)?))
}

/// Whether large steps use the library's threads, as they do at first. It has one for each core, or `RAYON_NUM_THREADS`.
#[unsafe(no_mangle)]
pub extern "C" fn camswarm_set_parallel(engine: Option<&mut Engine>, parallel: bool) -> Status {
    change(engine, |engine| {
        engine.set_parallel(parallel);
        Ok(())
    })
}

/// Chooses the instruction set: "auto", "scalar", "sse2", "avx2", "avx512" or "neon". It changes no result.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn camswarm_set_simd(engine: Option<&mut Engine>, name: *const c_char) -> Status {
    change(engine, |engine| Ok(engine.set_simd(unsafe { text("name", name) }?.parse()?)?))
}

#[cfg(test)]
mod tests {
    use std::ffi::CStr;

    use super::*;

    #[test]
    fn a_panic_is_a_status_and_breaks_its_engine_alone() {
        let (mut broken, mut sound) = (camswarm_create(), camswarm_create());
        assert_eq!(change(Some(&mut broken), |_| panic!("on purpose")), Status::Panic);
        assert_eq!(unsafe { CStr::from_ptr(crate::status::camswarm_last_error()) }, c"a fault in camswarm: on purpose");
        assert_eq!(camswarm_step(Some(&mut broken), 0.1), Status::Panic);
        assert_eq!(camswarm_step(Some(&mut sound), 0.1), Status::Ok);
    }
}
