//! What a step reports.

use std::fmt;

use crate::base::handle::{CameraId, SequenceId, ViewId};

/// How a handoff went. Of those that apply, the first listed is reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Outcome {
    /// The view had no live camera.
    First,
    /// The view went back to the camera that its blend had left, which was still on screen.
    Reversed,
    /// No blend entry matched, and the default blend never inherits.
    NoEntry,
    /// An entry matched, but its `inherit_state` is off.
    NotRequested,
    /// The outgoing body publishes nothing.
    NoSnapshot,
    /// The incoming body does not adopt.
    NotAdoptable,
    /// The incoming body refused the snapshot, as a track does one that is further than `adopt_within` from its path.
    TooFar,
    /// A steered body or a plug-in took the snapshot's yaw and pitch.
    Angular,
    /// A dynamic orbit, a slide or a plug-in started from the snapshot's position.
    Position,
    /// A leading follow or a third person took the snapshot's facing, at its own distance.
    Facing,
    /// A track started at the snapshot's position and damps onto its path.
    Path,
}

impl Outcome {
    /// Every outcome, in order.
    pub const ALL: &'static [Self] = &[
        Self::First,
        Self::Reversed,
        Self::NoEntry,
        Self::NotRequested,
        Self::NoSnapshot,
        Self::NotAdoptable,
        Self::TooFar,
        Self::Angular,
        Self::Position,
        Self::Facing,
        Self::Path,
    ];

    /// The name in reports, such as `not_requested`.
    pub fn name(self) -> &'static str {
        match self {
            Self::First => "first",
            Self::Reversed => "reversed",
            Self::NoEntry => "no_entry",
            Self::NotRequested => "not_requested",
            Self::NoSnapshot => "no_snapshot",
            Self::NotAdoptable => "not_adoptable",
            Self::TooFar => "too_far",
            Self::Angular => "angular",
            Self::Position => "position",
            Self::Facing => "facing",
            Self::Path => "path",
        }
    }

    /// Whether the incoming body started from the snapshot.
    pub fn adopted(self) -> bool {
        matches!(self, Self::Angular | Self::Position | Self::Facing | Self::Path)
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A change of live camera.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Handoff {
    /// The view that switched.
    pub view: ViewId,
    /// The camera that was live, if there was one. It may have been removed since.
    pub from: Option<CameraId>,
    /// The camera that is live now.
    pub to: CameraId,
    /// Whether a blend entry, or the call's own transition, matched.
    pub matched: bool,
    /// Whether that entry asks for inheritance.
    pub inherit: bool,
    /// How it went.
    pub outcome: Outcome,
}

/// Something that happened to a view in a step.
///
/// Events are ordered by the view's slot, and for one view as they are listed here.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// The live camera changed.
    Handoff(Handoff),
    /// A camera that was already live was given a snapshot.
    #[non_exhaustive]
    Adoption {
        /// The camera's view.
        view: ViewId,
        /// What the body made of it.
        outcome: Outcome,
    },
    /// The picture jumped on purpose: reset motion blur and other history, and stream in what is near.
    #[non_exhaustive]
    Cut {
        /// The view that jumped.
        view: ViewId,
    },
    /// A blend ran to its end. One that is interrupted does not.
    #[non_exhaustive]
    BlendFinished {
        /// The view that was blending.
        view: ViewId,
        /// The camera that it is on.
        camera: CameraId,
    },
    /// A plug-in gave a number that is not finite, or absurdly large. It was not used, and the plug-in's state for
    /// this view starts afresh.
    #[non_exhaustive]
    Fault {
        /// The view that it was for.
        view: ViewId,
        /// The camera that has the plug-in.
        camera: CameraId,
    },
    /// A sequence ran to its end, and the view goes back to its own cameras. One that is stopped does not.
    #[non_exhaustive]
    SequenceFinished {
        /// The view that played it.
        view: ViewId,
        /// The sequence. It may have been removed since.
        sequence: SequenceId,
    },
}

impl Event {
    /// The view that it happened to.
    pub fn view(&self) -> ViewId {
        match *self {
            Self::Handoff(Handoff { view, .. })
            | Self::Adoption { view, .. }
            | Self::Cut { view }
            | Self::BlendFinished { view, .. }
            | Self::Fault { view, .. }
            | Self::SequenceFinished { view, .. } => view,
        }
    }
}
