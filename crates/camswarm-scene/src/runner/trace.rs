//! What the runner asked of the engine in the last tick, from which the replay page tells why a view did what it did.

use camswarm::{CameraId, Probe, TargetId, ViewId};

use super::{RunOptions, Runner, ViewLabel};
use crate::scene::{Action, ViewAction};

#[derive(Default)]
pub(super) struct Trace {
    /// The few views whose probes are kept.
    pub views: Vec<ViewId>,
    pub casts: Vec<Cast>,
    pub cues: Vec<usize>,
}

impl Trace {
    pub fn clear(&mut self) {
        self.casts.clear();
        self.cues.clear();
    }
}

/// A probe and its answer.
#[derive(Clone, Copy, Debug)]
pub struct Cast {
    /// What the engine asked.
    pub probe: Probe,
    /// How far it went, in metres.
    pub free: f32,
    /// The number of the obstacle that stopped it.
    pub obstacle: Option<usize>,
    /// For a sight line, its camera and the director's score, which is negative if that has lost its subject.
    pub candidate: Option<(CameraId, f32)>,
}

/// One of the scene's events, which has just happened.
#[derive(Clone, Copy, Debug)]
pub struct Cued {
    /// Its place among the events.
    pub number: usize,
    /// The key of its action, such as `activate`.
    pub key: &'static str,
    /// What that can do to a view.
    pub deed: Deed,
}

/// What an event can do to a view.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Deed {
    /// Makes the camera of this number the latest.
    Activates(usize),
    /// Lets it be live.
    Enables(usize),
    /// Keeps it from being live.
    Withdraws(usize),
    /// Gives it another priority.
    Ranks(usize),
    /// Cuts to the view's best camera.
    Restarts,
    /// Gives it another target.
    Retargets,
    /// Gives the role of this number that target, or none.
    Casts(usize, Option<usize>),
    /// Makes the target of this number leap.
    Warps(usize),
    /// Moves it at once.
    Jolts,
    /// May do that, as an impulse does if it is near.
    MayJolt,
    /// Nothing that shows in this tick by itself.
    Other,
}

#[doc(hidden)]
impl Runner<'_> {
    /// Keeps these views' probes from now on. It changes no pose.
    pub fn trace(&mut self, views: Vec<ViewId>) {
        self.trace.views = views;
    }

    pub fn casts(&self, view: ViewId) -> impl Iterator<Item = &Cast> {
        self.trace.casts.iter().filter(move |cast| cast.probe.view() == view)
    }

    /// The last tick's events for a view's table or for the whole scene, in order.
    pub fn cued(&self, view: ViewLabel<'_>) -> impl Iterator<Item = Cued> {
        self.trace.cues.iter().filter_map(move |&number| {
            let (key, deed) = match self.scene.cues[number].action {
                Action::Views(Some(table), _) if table != view.table => return None,
                Action::Views(_, action) => describe(action),
                Action::RemoveTarget(_) => ("remove_target", Deed::Other),
                Action::Warp(target, _) => ("warp", Deed::Warps(target)),
                Action::Membership(_, part) => (if part.is_some() { "join" } else { "leave" }, Deed::MayJolt),
                Action::Impulse(_) => ("impulse", Deed::MayJolt),
                Action::Score(..) => ("score", Deed::Other),
            };
            Some(Cued { number, key, deed })
        })
    }

    /// The line of the scene's text that an event starts on, from 1.
    pub fn line_of(&self, event: Cued) -> Option<usize> {
        Some(self.scene.source.text.get(..self.scene.cues[event.number].start?)?.matches('\n').count() + 1)
    }

    /// Whether `switch_every` switched a view in the last tick.
    pub fn was_switched(&self, view: ViewId) -> bool {
        self.switches.iter().any(|(switched, _)| *switched == view)
    }

    /// The number of the target that a view watches whenever it is there.
    pub fn wanted_target(&self, view: ViewLabel<'_>) -> Option<usize> {
        self.state.audience.sections[view.table].wanted
    }

    /// The numbers of a view's cameras.
    pub fn listed(&self, view: ViewLabel<'_>) -> &[usize] {
        &self.state.audience.sections[view.table].cameras
    }

    pub fn role_name(&self, role: usize) -> &str {
        &self.scene.parts[role]
    }

    /// It searches all targets.
    pub fn target_number(&self, target: TargetId) -> Option<usize> {
        self.targets().find(|(_, handle)| *handle == target).map(|(number, _)| number)
    }

    /// The number, among all of the scene's views, of this shard's first.
    pub fn first_view(&self) -> usize {
        self.options.shard.share_of(self.scene.view_count()).start
    }

    pub fn options(&self) -> &RunOptions {
        &self.options
    }

    pub fn inherits(&self) -> bool {
        self.options.inheritance
    }
}

fn describe(action: ViewAction) -> (&'static str, Deed) {
    match action {
        ViewAction::Activate(camera) => ("activate", Deed::Activates(camera)),
        ViewAction::Enable(camera) => ("enable", Deed::Enables(camera)),
        ViewAction::Disable(camera) => ("disable", Deed::Withdraws(camera)),
        ViewAction::RemoveCamera(camera) => ("remove_camera", Deed::Withdraws(camera)),
        ViewAction::Priority(camera, _) => ("priority", Deed::Ranks(camera)),
        ViewAction::Snap => ("snap", Deed::Restarts),
        ViewAction::Reset => ("reset", Deed::Restarts),
        ViewAction::Follow(_) => ("follow", Deed::Retargets),
        ViewAction::Bind(role, target) => (if target.is_some() { "bind" } else { "unbind" }, Deed::Casts(role, target)),
        ViewAction::Orbit(_) => ("orbit", Deed::Jolts),
        ViewAction::Zoom(_) => ("zoom", Deed::Jolts),
        ViewAction::ShakeGain(_) => ("shake_gain", Deed::MayJolt),
        ViewAction::HoldBlend(weight) => (if weight.is_some() { "hold_blend" } else { "release_blend" }, Deed::Jolts),
        ViewAction::Up(_) => ("up", Deed::Jolts),
        ViewAction::Own(..) => ("own", Deed::Jolts),
        ViewAction::ClearOwn(_) => ("clear_own", Deed::Jolts),
        ViewAction::OrbitRate(_) => ("orbit_rate", Deed::Other),
        ViewAction::Play(_) => ("play", Deed::Other),
        ViewAction::Stop => ("stop", Deed::Other),
    }
}
