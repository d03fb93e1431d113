//! A page's events, kept small until they are handed out.

use crate::base::handle::{NONE, Slots, ViewId, bits};
use crate::base::reuse::reusing_clone;
use crate::model::event::{Event, Handoff, Outcome};
use crate::simd::columns::trim;

/// In the order in which one view's events are listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ReportKind {
    Handoff {
        from: u32,
        to: u32,
        matched: bool,
        inherit: bool,
        outcome: Outcome,
    },
    Adoption(Outcome),
    Cut,
    BlendFinished {
        camera: u32,
    },
    Fault {
        camera: u32,
    },
    /// With the two halves of its handle, since a 64-bit number would make every report larger.
    SequenceFinished {
        slot: u32,
        generation: u32,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Report {
    pub view: u16,
    pub kind: ReportKind,
}

impl Report {
    #[inline(always)]
    pub fn event(self, first_slot: u32, views: &Slots, cameras: &Slots) -> Event {
        self.kind.event(views.handle(first_slot + u32::from(self.view)), cameras)
    }
}

impl ReportKind {
    #[inline(always)]
    pub fn event(self, view: ViewId, cameras: &Slots) -> Event {
        match self {
            ReportKind::Handoff { from, to, matched, inherit, outcome } => {
                let from = (from != NONE).then(|| cameras.handle(from));
                Event::Handoff(Handoff { view, from, to: cameras.handle(to), matched, inherit, outcome })
            }
            ReportKind::Adoption(outcome) => Event::Adoption { view, outcome },
            ReportKind::SequenceFinished { slot, generation } => {
                Event::SequenceFinished { view, sequence: bits(slot, generation).into() }
            }
            ReportKind::Cut => Event::Cut { view },
            ReportKind::BlendFinished { camera } => Event::BlendFinished { view, camera: cameras.handle(camera) },
            ReportKind::Fault { camera } => Event::Fault { view, camera: cameras.handle(camera) },
        }
    }
}

reusing_clone! {
    #[derive(Debug, Default)]
    pub struct Reports {
        reports: Vec<Report>,
        is_unsorted: bool,
    }
}

impl Reports {
    #[inline]
    pub fn clear(&mut self) {
        self.reports.clear();
    }

    #[inline]
    pub fn push(&mut self, view: u16, kind: ReportKind) {
        self.reports.push(Report { view, kind });
        self.is_unsorted = true;
    }

    /// Adds reports that come after all those added in this way, as the handoff queue's do. They need no sorting.
    #[inline(always)]
    pub fn extend_in_order(&mut self, reports: impl IntoIterator<Item = Report>) {
        self.reports.extend(reports);
    }

    pub fn trim(&mut self) {
        trim(&mut self.reports);
    }

    #[inline]
    pub fn sort(&mut self) {
        if std::mem::take(&mut self.is_unsorted) {
            self.reports.sort_unstable();
            self.reports.dedup();
        }
    }

    #[inline(always)]
    pub fn all(&self) -> &[Report] {
        &self.reports
    }
}
