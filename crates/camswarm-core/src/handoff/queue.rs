//! Turning the net result of a view's requests into a handoff.

use super::{Change, HandoffQueue, Request};
use crate::blend::Origin;
use crate::catalog::Catalog;
use crate::handle::NONE;
use crate::page::{Note, Page, PoseNote};
use crate::snapshot::Seed;
use crate::{Blend, Outcome, Transition};

impl Request {
    #[inline(always)]
    pub(super) fn new(view: u16, change: Change, (from, to): (Option<u32>, u32), blend: Blend, matched: bool) -> Self {
        let outcome = match (from, change, matched) {
            (None, ..) => Outcome::First,
            (_, Change::Reversal, _) => Outcome::Reversed,
            (_, _, false) => Outcome::NoEntry,
            _ if blend.inherit_state => Outcome::NoSnapshot,
            _ => Outcome::NotRequested,
        };
        let get = change == Change::Switch && outcome == Outcome::NoSnapshot;
        Self {
            view,
            change,
            from,
            to,
            blend,
            cut_beyond: f32::INFINITY,
            matched,
            plain: false,
            get,
            adopt: false,
            outcome,
        }
    }
}

impl Page {
    /// Queues whatever it takes for a view to show `wanted`.
    #[inline]
    pub(crate) fn queue_handoff(
        &mut self,
        view: u16,
        wanted: Option<u32>,
        catalog: &Catalog,
        queue: &mut HandoffQueue,
    ) {
        let snap = std::mem::take(&mut self.views[usize::from(view)].snap_requested);
        let from = self.view(view).live();
        let given = self.take_transition(view, wanted.filter(|_| wanted != from));
        let Some(to) = wanted else {
            self.keep_clipping(view, catalog);
            return self.hold(view, catalog);
        };
        let change = self.change_to(view, to, snap, catalog);
        // A reversal uses a snapshot up without adopting it, or the view's next request would spring it.
        let snapshot = self.take_snapshot(view, to).filter(|_| change != Change::Reversal);
        if change == Change::None && snapshot.is_none() {
            return;
        }

        let entry = catalog.entry(to);
        let edited =
            from == wanted && self.view(view).row.is_some_and(|row| self.header(row).definition != entry.definition);
        let transition = given.or(edited.then_some(entry.refresh)).unwrap_or_default();
        let matched = match transition {
            Transition::Blend(blend) => Some(blend),
            _ => catalog.profile.entry(from, to).filter(|_| from != wanted),
        };
        let mut blend = matched.unwrap_or(catalog.profile.default);
        if snap || !self.view(view).has_shown || transition == Transition::Cut {
            blend = Blend { duration: 0.0, inherit_state: blend.inherit_state && !snap, ..blend };
        }
        let mut request = Request::new(view, change, (from, to), blend, matched.is_some());
        if let Some(seed) = snapshot {
            // A snapshot that the host gave wins over the automatic one.
            (request.get, request.adopt) = (false, true);
            queue.seeds.store(view, seed);
        }
        if let Transition::CutBeyond(metres) = transition {
            request.cut_beyond = metres;
        }
        queue.requests.push(request);
    }

    #[inline]
    fn change_to(&self, view: u16, to: u32, snap: bool, catalog: &Catalog) -> Change {
        let record = self.view(view);
        let current =
            |row: Option<_>| !snap && row.is_some_and(|row| self.header(row) == self.fresh_header(view, to, catalog));
        if record.live == to {
            if current(record.row) { Change::None } else { Change::Restart }
        } else if current(record.source)
            && self.blends.timing(view).is_some_and(|timing| timing.plan.origin == Origin::Camera)
        {
            Change::Reversal
        } else {
            Change::Switch
        }
    }

    /// The last transition given for the switch to `camera` or for a change of target. They all last one tick.
    #[inline]
    fn take_transition(&mut self, view: u16, camera: Option<u32>) -> Option<Transition> {
        let mut latest = None;
        self.notes.remove(&mut self.views[usize::from(view)].notes, |about, note| {
            let Note::Transition(transition) = note else { return false };
            latest = latest.or((about == NONE || Some(about) == camera).then_some(transition));
            true
        });
        latest
    }

    #[inline]
    fn take_snapshot(&mut self, view: u16, camera: u32) -> Option<Seed<f32>> {
        let mut taken = None;
        self.pose_notes.remove(&mut self.views[usize::from(view)].pose_notes, |about, note| match note {
            PoseNote::Snapshot(seed) if about == camera => {
                taken = Some(seed);
                true
            }
            _ => false,
        });
        taken
    }
}
