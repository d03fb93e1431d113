//! The split step, in which the host's physics answers probes.

use std::mem::MaybeUninit;

use crate::engine::{Engine, State, change_state, read_state};
use crate::memory::{List, slice};
use crate::status::Status;
use crate::types::{TargetId, Vec3, ViewId, or_zero};

/// What a probe is for.
#[repr(C)]
pub enum ProbeKind {
    /// Something that this header has no name for.
    Other = 0,
    /// A ray from a subject to a camera that a director considers.
    SightLine = 1,
    /// A sphere from a subject to a camera with collision.
    Clearance = 2,
}

/// A sphere to move along a line until it touches something.
#[repr(C)]
pub struct Probe {
    /// The view that asks.
    view: ViewId,
    /// The target that it starts in, whose own collider must not stop it, or 0.
    ignore: TargetId,
    origin: Vec3,
    /// In metres; 0 for a ray.
    radius: f32,
    /// Of unit length.
    direction: Vec3,
    /// In metres, 0 or more.
    length: f32,
    kind: ProbeKind,
}

impl Probe {
    fn of(probe: &camswarm::Probe, round: Option<camswarm::ProbeKind>) -> Self {
        let kind = match round {
            Some(camswarm::ProbeKind::SightLine) => ProbeKind::SightLine,
            Some(camswarm::ProbeKind::Clearance) => ProbeKind::Clearance,
            _ => ProbeKind::Other,
        };
        let (view, ignore) = (probe.view().into(), or_zero(probe.ignore()));
        let (origin, direction) = (probe.origin.into(), probe.direction.into());
        Self { view, ignore, origin, radius: probe.radius, direction, length: probe.length, kind }
    }
}

/// Starts a step of `dt` seconds. Answer `camswarm_probes` until there are none, then call `camswarm_finish_step`.
/// Other calls on the engine are refused until then.
#[unsafe(no_mangle)]
pub extern "C" fn camswarm_begin_step(engine: Option<&mut Engine>, dt: f64) -> Status {
    change_state(engine, |state| {
        let result;
        (*state, result) = match std::mem::replace(state, State::Broken) {
            State::Ready(engine) => match camswarm::Step::begin(engine, dt) {
                Ok(step) => (State::Stepping(step), Ok(())),
                Err((engine, error)) => (State::Ready(engine), Err(error.into())),
            },
            other => other.refuse(),
        };
        result
    })
}

/// Lists this round's probes. There are none once the step is done.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn camswarm_probes(
    engine: Option<&Engine>,
    out: *mut Probe,
    capacity: usize,
    item_size: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    read_state(engine, |state| {
        let State::Stepping(step) = state else { return Err(state.refusal()) };
        unsafe { List::new(out, capacity, count).spaced(item_size) }
            .fill(step.probes().iter().map(|probe| Probe::of(probe, step.round())))
    })
}

/// Takes one hit for each probe, and goes on to the next round. A hit is the metres that the sphere's centre moved
/// before it touched something, 0 or more; the probe's `length` or more says that it touched nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn camswarm_answer(engine: Option<&mut Engine>, hits: *const f32, count: usize) -> Status {
    change_state(engine, |state| {
        let State::Stepping(step) = state else { return Err(state.refusal()) };
        Ok(step.answer(unsafe { slice("hits", hits, count) }?)?)
    })
}

/// Ends a split step, with any probes that remain taken as clear.
#[unsafe(no_mangle)]
pub extern "C" fn camswarm_finish_step(engine: Option<&mut Engine>) -> Status {
    change_state(engine, |state| {
        let result;
        (*state, result) = match std::mem::replace(state, State::Broken) {
            State::Stepping(step) => (State::Ready(step.finish()), Ok(())),
            other => other.refuse(),
        };
        result
    })
}
