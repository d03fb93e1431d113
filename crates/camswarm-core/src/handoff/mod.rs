//! The handoff queue: a tick's changes of camera, and the get and adopt requests that inheritance makes of them.
//!
//! In a step it is filled by `queue`, then worked off by `get`, `adopt`, the masked passes in `gate`, and `start`.

mod adopt;
mod gate;
mod queue;
mod seeds;
mod start;

pub use seeds::Seeds;

use crate::page::PAGE;
use crate::{Blend, Outcome};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Change {
    /// To another camera, which wakes.
    Switch,
    /// Back to the camera that the running blend left, which is still awake.
    Reversal,
    /// The live camera starts again: on another target, from a new definition, or to snap.
    Restart,
    /// The live camera goes on, and was given a snapshot.
    None,
}

#[derive(Clone, Copy, Debug)]
struct Request {
    view: u16,
    change: Change,
    from: Option<u32>,
    to: u32,
    blend: Blend,
    /// In metres; infinite unless the call asked for it.
    cut_beyond: f32,
    matched: bool,
    /// Whether the outgoing camera is known to be as it would wake now.
    from_is_current: bool,
    /// Whether the outgoing body is asked for its snapshot.
    get: bool,
    /// Whether the incoming body has a snapshot to adopt.
    adopt: bool,
    /// As far as is known yet.
    outcome: Outcome,
}

#[derive(Debug, Default)]
pub struct HandoffQueue {
    requests: Vec<Request>,
    seeds: Seeds,
    /// The views that it has room for.
    room: usize,
}

impl HandoffQueue {
    /// Makes room for a page of this many views, so that no step has to.
    pub fn reserve(&mut self, views: usize) {
        let views = views.min(PAGE);
        if self.room < views {
            self.clear();
            self.requests.reserve_exact(views);
            self.seeds.reserve(views);
            self.room = views;
        }
    }

    pub fn clear(&mut self) {
        self.requests.clear();
        self.seeds.clear();
    }

    pub fn is_empty(&self) -> bool {
        self.requests.is_empty()
    }

    /// The views whose live camera starts or comes back in this tick.
    pub fn changed_views(&self) -> impl Iterator<Item = u16> {
        self.requests.iter().filter(|request| request.change != Change::None).map(|request| request.view)
    }
}
