//! The host's own interpolation modes.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;

use crate::engine::{Engine, change, read};
use crate::memory::{List, read_sized, text};
use crate::status::{Result, Status};
use crate::types::{Quat, Vec3};

/// One packet's position. It will not grow.
#[repr(C)]
pub struct PositionSample {
    /// In seconds, on the sender's clock.
    stamp: f64,
    value: Vec3,
}

/// One packet's rotation. It will not grow.
#[repr(C)]
pub struct RotationSample {
    /// In seconds, on the sender's clock.
    stamp: f64,
    value: Quat,
}

const _: () = assert!(size_of::<PositionSample>() == size_of::<camswarm::Sample<[f32; 3]>>());
const _: () = assert!(size_of::<RotationSample>() == size_of::<camswarm::Sample<[f32; 4]>>());

/// What an interpolator is told about one target in one step, besides its samples.
#[repr(C)]
pub struct Reading {
    size: usize,
    /// The mode's own pointer.
    user: *mut c_void,
    /// The target's `state_size` bytes, aligned to 16. They start as zeros, and are saved and rolled back.
    state: *mut c_void,
    /// The stamp to show, in seconds.
    now: f64,
    /// How far warps and origin shifts have moved the target since the last read. Add it to positions in the state.
    shifted: Vec3,
    /// Whether the state has just been zeroed: at the first packet, at a teleport, and after a fault.
    restarted: bool,
}

/// An interpolation mode, for position, rotation or both.
///
/// Its functions get one or more samples, oldest first, and their own last output. They may run on several threads at
/// once, for as long as the engine lives. They must not throw, or call the engine. For a language whose callbacks cannot
/// return a struct, there is `CamswarmPointerMode`.
#[repr(C)]
pub struct Mode {
    size: usize,
    /// What a definition calls it: 1 to 64 of `a-z`, `A-Z`, `0-9`, `_`, `-` and `.`. It is copied.
    name: *const c_char,
    /// What a menu calls it. It is copied.
    label: *const c_char,
    /// Passed on, and never read.
    user: *mut c_void,
    /// The bytes that each function remembers for each target, 0 to 4096.
    state_size: usize,
    /// Null if the mode is not for positions.
    position: Option<
        extern "C" fn(
            reading: *const Reading,
            samples: *const PositionSample,
            count: usize,
            previous: *const PositionSample,
        ) -> Vec3,
    >,
    /// Null if the mode is not for rotations.
    rotation: Option<
        extern "C" fn(
            reading: *const Reading,
            samples: *const RotationSample,
            count: usize,
            previous: *const RotationSample,
        ) -> Quat,
    >,
}

/// A `CamswarmMode` whose functions write their result to `out`. One that writes nothing has given a fault.
#[repr(C)]
pub struct PointerMode {
    size: usize,
    name: *const c_char,
    label: *const c_char,
    user: *mut c_void,
    state_size: usize,
    /// Null if the mode is not for positions.
    position: Option<
        extern "C" fn(
            reading: *const Reading,
            samples: *const PositionSample,
            count: usize,
            previous: *const PositionSample,
            out: *mut Vec3,
        ),
    >,
    /// Null if the mode is not for rotations.
    rotation: Option<
        extern "C" fn(
            reading: *const Reading,
            samples: *const RotationSample,
            count: usize,
            previous: *const RotationSample,
            out: *mut Quat,
        ),
    >,
}

/// The two ways in which a function gives its result.
enum Function<S, R> {
    Returns(extern "C" fn(*const Reading, *const S, usize, *const S) -> R),
    Writes(extern "C" fn(*const Reading, *const S, usize, *const S, *mut R)),
}

/// One function of a mode, whose samples `S` have the layout of the engine's.
struct Callback<S, R> {
    function: Function<S, R>,
    /// As an address, since only the host looks behind it.
    user: usize,
    state_size: usize,
}

impl<S: 'static, R: From<[f32; N]> + Into<[f32; N]> + 'static, const N: usize> camswarm::RawInterpolator<[f32; N]>
    for Callback<S, R>
{
    fn state_size(&self) -> usize {
        self.state_size
    }

    fn read(&self, state: &mut [u8], reading: &camswarm::Reading<'_, [f32; N]>) -> [f32; N] {
        let camswarm::Reading { now, samples, ref previous, restarted, shifted, .. } = *reading;
        let (user, state) = (std::ptr::with_exposed_provenance_mut(self.user), state.as_mut_ptr().cast());
        let reading = Reading { size: size_of::<Reading>(), user, state, now, shifted: shifted.into(), restarted };
        let (first, previous) = (samples.as_ptr().cast(), std::ptr::from_ref(previous).cast());
        match self.function {
            Function::Returns(function) => function(&reading, first, samples.len(), previous).into(),
            Function::Writes(function) => {
                let mut out = R::from([f32::NAN; N]);
                function(&reading, first, samples.len(), previous, &mut out);
                out.into()
            }
        }
    }
}

unsafe fn register(
    engine: &mut camswarm::Engine,
    [name, label]: [*const c_char; 2],
    user: *mut c_void,
    state_size: usize,
    position: Option<Function<PositionSample, Vec3>>,
    rotation: Option<Function<RotationSample, Quat>>,
) -> Result {
    let mut mode = camswarm::Mode::new(unsafe { text("name", name) }?, unsafe { text("label", label) }?);
    let user = user.expose_provenance();
    if let Some(function) = position {
        mode = mode.raw_position(Callback { function, user, state_size });
    }
    if let Some(function) = rotation {
        mode = mode.raw_rotation(Callback { function, user, state_size });
    }
    Ok(engine.register_mode(mode)?)
}

/// Adds an interpolation mode, which `camswarm_replicate` can then name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn camswarm_register_mode(engine: Option<&mut Engine>, mode: *const Mode) -> Status {
    change(engine, |engine| {
        let Mode { name, label, user, state_size, position, rotation, .. } = unsafe { read_sized("mode", mode) }?;
        let (position, rotation) = (position.map(Function::Returns), rotation.map(Function::Returns));
        unsafe { register(engine, [name, label], user, state_size, position, rotation) }
    })
}

/// `camswarm_register_mode` for functions that write through a pointer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn camswarm_register_pointer_mode(
    engine: Option<&mut Engine>,
    mode: *const PointerMode,
) -> Status {
    change(engine, |engine| {
        let PointerMode { name, label, user, state_size, position, rotation, .. } =
            unsafe { read_sized("mode", mode) }?;
        let (position, rotation) = (position.map(Function::Writes), rotation.map(Function::Writes));
        unsafe { register(engine, [name, label], user, state_size, position, rotation) }
    })
}

/// Every mode's `name`, `label`, and whether it has `position` and `rotation`, as JSON that is copied as by
/// `camswarm_camera`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn camswarm_modes(
    engine: Option<&Engine>,
    out: *mut c_char,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    read(engine, |engine| {
        let describe = |mode: &camswarm::Mode| {
            let (position, rotation) = (mode.has_position(), mode.has_rotation());
            serde_json::json!({ "name": mode.name(), "label": mode.label(), "position": position, "rotation": rotation })
        };
        unsafe { List::new(out, capacity, count) }.fill_json(&engine.modes().iter().map(describe).collect::<Vec<_>>())
    })
}
