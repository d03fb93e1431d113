//! Choosing the live camera of each view that has had a request.

use super::notes::Chain;
use super::view::Recency;
use super::{Note, Page, View};
use crate::handle::NONE;
use crate::handoff::HandoffQueue;
use crate::lanes::set_bits;
use crate::prefetch::hint_ends;
use crate::table::Inputs;
use crate::zone::Zones;

impl Page {
    /// Has the views whose target has entered or left a zone with boosts choose again.
    pub(super) fn request_zone_crossers(&mut self, zones: &Zones) {
        let Some(crossed) = zones.crossed() else { return };
        for (requested, targets) in self.requested.iter_mut().zip(self.followed.chunks(64)) {
            *requested |= targets.iter().rfold(0, |bits, &target| bits * 2 + u64::from(crossed[target as usize]));
            self.any_requested |= *requested != 0;
        }
        self.prefetch_requested();
    }

    pub(super) fn prefetch_requested(&self) {
        for (word, &bits) in self.requested.iter().enumerate().filter(|_| self.any_requested) {
            // Where many views have requests, the processor sees the pattern by itself.
            set_bits(bits).take(4).for_each(|bit| hint_ends(&self.views[word * 64 + bit]));
        }
    }

    #[inline(never)]
    pub(super) fn choose_live_cameras(&mut self, inputs: Inputs<'_>, queue: &mut HandoffQueue) {
        let catalog = inputs.catalog;
        queue.clear();
        if !std::mem::take(&mut self.any_requested) && !catalog.review_all {
            return;
        }
        for word in 0..self.views.len().div_ceil(64) {
            let everyone =
                if catalog.review_all { u64::MAX >> (64 - (self.views.len() - word * 64).min(64)) } else { 0 };
            for bit in set_bits(std::mem::take(&mut self.requested[word]) | everyone) {
                let view = (word * 64 + bit) as u16;
                let record = self.view(view);
                let plain = record.is_plain() && !catalog.review_all;
                match plain
                    .then(|| latest_if_top(record, inputs).or_else(|| self.best_camera(record, inputs)))
                    .flatten()
                {
                    Some(to) if to == record.live => {}
                    Some(to) if !self.blends.has(view) && queue.push_plain(view, record.live, to, catalog) => {}
                    _ => self.review(view, inputs, queue),
                }
            }
        }
    }

    #[inline(never)]
    fn review(&mut self, view: u16, inputs: Inputs<'_>, queue: &mut HandoffQueue) {
        self.views[usize::from(view)].retargeted = false;
        if self.view(view).has_leftovers {
            self.hold(view, inputs.catalog);
            self.views[usize::from(view)].has_leftovers = false;
        }
        if self.view(view).list != NONE {
            self.queue_handoff(view, self.best_camera(self.view(view), inputs), inputs.catalog, queue);
        }
    }

    /// The enabled camera of highest priority; among equals, the one activated last.
    #[inline]
    pub(crate) fn best_camera(&self, view: &View, inputs: Inputs<'_>) -> Option<u32> {
        if view.notes == Chain::EMPTY
            && let Some(latest) = latest_if_top(view, inputs)
        {
            return Some(latest);
        }
        let list = inputs.catalog.lists.get(view.list);
        let mut best: Option<(i32, u32)> = None;
        let mut consider = |camera: u32| {
            if let Some(priority) = self.priority_of(view, camera, inputs)
                && best.is_none_or(|(highest, _)| priority > highest)
            {
                best = Some((priority, camera));
            }
        };
        self.notes.iter(view.notes).filter(|note| note.1 == Note::Activated).for_each(|note| consider(note.0));
        view.recency.iter().take(list.len()).for_each(|place| consider(list[place]));
        list.iter().skip(Recency::CAPACITY).for_each(|&camera| consider(camera));
        best.map(|(_, camera)| camera)
    }

    /// A camera's priority in one view; `None` if it cannot be live there.
    #[inline(always)]
    pub(crate) fn priority_of(
        &self,
        view: &View,
        camera: u32,
        Inputs { catalog, zones, .. }: Inputs<'_>,
    ) -> Option<i32> {
        let entry = catalog.entry(camera);
        let (mut priority, mut enabled) = (entry.priority, entry.enabled);
        for (_, note) in self.notes.iter(view.notes).filter(|note| note.0 == camera) {
            match note {
                Note::Priority(own) => priority = own,
                Note::Enabled(own) => enabled = own,
                _ => {}
            }
        }
        (enabled && !entry.removed).then(|| zones.boosted(priority, camera, view.target))
    }
}

/// In a view without notes, the camera activated last wins outright unless some camera somewhere ranks higher.
#[inline(always)]
fn latest_if_top(view: &View, Inputs { catalog, zones, .. }: Inputs<'_>) -> Option<u32> {
    let latest = *catalog.lists.get(view.list).get(view.recency.iter().next()?)?;
    let entry = catalog.entry(latest);
    (entry.enabled && !entry.removed && entry.priority == catalog.top_priority() && !zones.any_boosts())
        .then_some(latest)
}
