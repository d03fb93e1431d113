//! The handoff queue: a tick's changes of camera, and the get and adopt requests that inheritance makes of them.
//!
//! In a step it is filled by `queue`, then worked off by `get`, `adopt`, the masked passes in `gate`, and `start`.

mod adopt;
mod gate;
mod queue;
mod start;

use crate::body::Seeds;
use crate::lanes::{Quad, from_floats, to_floats};
use crate::page::PAGE;
use crate::snapshot::Seed;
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
    seeds: Vec<[Quad; 4]>,
    seed_of_view: Vec<u16>,
}

impl HandoffQueue {
    /// Makes room for a page of this many views, so that no step has to.
    pub fn reserve(&mut self, views: usize) {
        let views = views.min(PAGE);
        if self.seed_of_view.len() < views {
            self.clear();
            self.requests.reserve(views);
            self.seeds.reserve(views);
            self.seed_of_view.resize(views, 0);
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

    #[inline]
    fn store(&mut self, view: u16, seed: Seed<f32>) {
        self.seed_of_view[usize::from(view)] = self.seeds.len() as u16;
        self.seeds.push(bytemuck::cast(to_floats::<_, 16>(seed)));
    }

    #[inline]
    fn seed(&self, view: u16) -> Seed<f32> {
        from_floats(0.0, self.seeds[usize::from(self.seed_of_view[usize::from(view)])].as_flattened())
    }

    fn seeds(&self) -> Seeds<'_> {
        Seeds { seeds: &self.seeds, of_view: &self.seed_of_view }
    }
}
