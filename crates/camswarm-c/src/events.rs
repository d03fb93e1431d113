//! What a step reports.

use std::mem::MaybeUninit;

use crate::engine::{Engine, read};
use crate::memory::List;
use crate::status::Status;
use crate::types::{CameraId, ViewId, or_zero};

/// What happened to a view. Pass over a kind that you do not know.
#[repr(C)]
pub enum EventKind {
    /// Something that this header has no name for.
    Other = 0,
    /// The live camera changed.
    Handoff = 1,
    /// A camera that was already live was given a snapshot.
    Adoption = 2,
    /// The picture jumped on purpose.
    Cut = 3,
    /// A blend ran to its end, on the camera `to`.
    BlendFinished = 4,
    /// A plug-in of the camera `to` gave a number that is not finite. It was not used.
    Fault = 5,
    /// The sequence in `from` ran to its end, and the view goes back to its own cameras. One that is stopped does not.
    SequenceFinished = 6,
}

/// How a handoff or an adoption went.
#[repr(C)]
pub enum Outcome {
    /// The event has no outcome.
    None = 0,
    /// The view had no live camera.
    First = 1,
    /// The view went back to the camera that its blend had left.
    Reversed = 2,
    /// No blend entry matched.
    NoEntry = 3,
    /// An entry matched, but its `inherit_state` is off.
    NotRequested = 4,
    /// The outgoing body publishes nothing.
    NoSnapshot = 5,
    /// The incoming body does not adopt.
    NotAdoptable = 6,
    /// The incoming body refused the snapshot, as a track does one far from its path.
    TooFar = 7,
    /// A dynamic orbit or a third person took the snapshot's angles.
    Angular = 8,
    /// A dynamic orbit, a slide or a plug-in took the snapshot's position.
    Position = 9,
    /// A leading follow or a third person took the snapshot's facing.
    Facing = 10,
    /// A track started at the snapshot's position.
    Path = 11,
}

impl From<camswarm::Outcome> for Outcome {
    fn from(outcome: camswarm::Outcome) -> Self {
        match outcome {
            camswarm::Outcome::First => Self::First,
            camswarm::Outcome::Reversed => Self::Reversed,
            camswarm::Outcome::NoEntry => Self::NoEntry,
            camswarm::Outcome::NotRequested => Self::NotRequested,
            camswarm::Outcome::NoSnapshot => Self::NoSnapshot,
            camswarm::Outcome::NotAdoptable => Self::NotAdoptable,
            camswarm::Outcome::TooFar => Self::TooFar,
            camswarm::Outcome::Angular => Self::Angular,
            camswarm::Outcome::Position => Self::Position,
            camswarm::Outcome::Facing => Self::Facing,
            camswarm::Outcome::Path => Self::Path,
            _ => Self::None,
        }
    }
}

/// Something that happened to a view in a step. What does not apply to its kind is 0.
#[repr(C)]
pub struct Event {
    view: ViewId,
    from: CameraId,
    to: CameraId,
    kind: EventKind,
    outcome: Outcome,
    /// Whether a blend entry, or the call's own transition, matched.
    matched: bool,
    /// Whether that entry asks for inheritance.
    inherit: bool,
}

impl From<&camswarm::Event> for Event {
    fn from(event: &camswarm::Event) -> Self {
        let view = event.view().into();
        let bare = |kind| Self { view, from: 0, to: 0, kind, outcome: Outcome::None, matched: false, inherit: false };
        match *event {
            camswarm::Event::Handoff(camswarm::Handoff { from, to, matched, inherit, outcome, .. }) => {
                let (from, to, outcome) = (or_zero(from), to.into(), outcome.into());
                Self { from, to, outcome, matched, inherit, ..bare(EventKind::Handoff) }
            }
            camswarm::Event::Adoption { outcome, .. } => Self { outcome: outcome.into(), ..bare(EventKind::Adoption) },
            camswarm::Event::Cut { .. } => bare(EventKind::Cut),
            camswarm::Event::BlendFinished { camera, .. } => {
                Self { to: camera.into(), ..bare(EventKind::BlendFinished) }
            }
            camswarm::Event::Fault { camera, .. } => Self { to: camera.into(), ..bare(EventKind::Fault) },
            camswarm::Event::SequenceFinished { sequence, .. } => {
                Self { from: sequence.into(), ..bare(EventKind::SequenceFinished) }
            }
            _ => bare(EventKind::Other),
        }
    }
}

/// Lists what happened in the last step, by the views' slots.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn camswarm_events(
    engine: Option<&Engine>,
    out: *mut Event,
    capacity: usize,
    item_size: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    read(engine, |engine| unsafe { List::new(out, capacity, count).spaced(item_size) }.fill(engine.events()))
}
