//! The handoff queue: a tick's changes of camera, and the get and adopt requests that inheritance makes of them.
//!
//! In a step it is filled by `queue`, then worked off by `get`, `adopt`, the masked passes in `gate`, and `start`.

mod adopt;
mod gate;
mod plain;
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
    /// Whether it is the commonest kind, which `plain` works off in runs.
    plain: bool,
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
    latest_plain: Option<Request>,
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
        self.latest_plain = None;
    }

    /// The requests, with neighbours that are the same plain switch together.
    #[inline(always)]
    fn runs(&self) -> impl Iterator<Item = &[Request]> {
        self.requests.chunk_by(|a, b| a.plain && b.plain && (a.from, a.to) == (b.from, b.to))
    }

    pub fn is_empty(&self) -> bool {
        self.requests.is_empty()
    }

    /// The views whose live camera starts or comes back in this tick.
    pub fn changed_views(&self) -> impl Iterator<Item = u16> {
        self.requests.iter().filter(|request| request.change != Change::None).map(|request| request.view)
    }
}
