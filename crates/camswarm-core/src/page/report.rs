//! A page's events, kept small until they are handed out.

use crate::handle::{NONE, Slots};
use crate::{Event, Handoff, Outcome};

/// In the order in which one view's events are listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Happening {
    Handoff { from: u32, to: u32, matched: bool, inherit: bool, outcome: Outcome },
    Adoption(Outcome),
    Cut,
    BlendFinished { camera: u32 },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Report {
    pub view: u16,
    pub what: Happening,
}

impl Report {
    #[inline(always)]
    pub fn event(self, first_slot: u32, views: &Slots, cameras: &Slots) -> Event {
        let view = views.handle(first_slot + u32::from(self.view));
        match self.what {
            Happening::Handoff { from, to, matched, inherit, outcome } => {
                let from = (from != NONE).then(|| cameras.handle(from));
                Event::Handoff(Handoff { view, from, to: cameras.handle(to), matched, inherit, outcome })
            }
            Happening::Adoption(outcome) => Event::Adoption { view, outcome },
            Happening::Cut => Event::Cut { view },
            Happening::BlendFinished { camera } => Event::BlendFinished { view, camera: cameras.handle(camera) },
        }
    }
}
