//! Turning the pages' reports into one list of events, once somebody asks for it.

use std::sync::{Mutex, OnceLock, PoisonError};

use super::World;
#[cfg(feature = "rayon")]
use super::workers::pool_for_views;
use crate::base::handle::ViewId;
use crate::model::event::Event;
use crate::page::report::Report;
use crate::page::views::PAGE;
use crate::shared::execution::Execution;
use crate::simd::columns::trim;
use crate::simd::prefetch::{hint, hint_all};

/// The last step's events.
#[derive(Debug, Default)]
pub struct Events {
    count: usize,
    /// This and the next are boxed so that an engine has no cell in itself, which programs can tell by its auto traits.
    listed: Box<OnceLock<Vec<Event>>>,
    /// The list's room while there is none.
    spare: Box<Mutex<Vec<Event>>>,
    /// The view that had each slot, of those that have been given out again since the step.
    replaced: Vec<ViewId>,
    /// Whether the step ran in a pool of the host's, which may not want the global one started.
    #[cfg(feature = "rayon")]
    of_hosts_pool: bool,
}

impl Events {
    pub fn count(&self) -> usize {
        self.count
    }

    /// Empties the list, and returns its room.
    #[inline]
    pub fn forget(&mut self) -> &mut Vec<Event> {
        let spare = self.spare.get_mut().unwrap_or_else(PoisonError::into_inner);
        if let Some(listed) = self.listed.take() {
            *spare = listed;
        }
        spare.clear();
        self.count = 0;
        self.replaced.clear();
        spare
    }

    /// Gives back the room for the list if that is for more than `most` events.
    pub fn trim(&mut self, most: usize) {
        let spare = self.spare.get_mut().unwrap_or_else(PoisonError::into_inner);
        if spare.capacity() > most {
            trim(spare);
        }
    }
}

impl Clone for Events {
    fn clone(&self) -> Self {
        Self { listed: self.listed.clone(), spare: Box::default(), replaced: self.replaced.clone(), ..*self }
    }

    fn clone_from(&mut self, source: &Self) {
        let room = self.forget();
        if let Some(listed) = source.listed.get() {
            room.extend_from_slice(listed);
            *self.listed = std::mem::take(room).into();
        }
        self.count = source.count;
        self.replaced.clone_from(&source.replaced);
        #[cfg(feature = "rayon")]
        self.of_hosts_pool.clone_from(&source.of_hosts_pool);
    }
}

impl World {
    pub(super) fn count_events(&mut self) {
        #[cfg(feature = "rayon")]
        {
            self.events.of_hosts_pool = rayon::current_thread_index().is_some();
        }
        for page in &mut self.pages {
            page.first_event = self.events.count;
            self.events.count += page.reports.all().len();
        }
    }

    /// Reports name slots, so this must be told before a view's slot is given out again.
    #[inline]
    pub(super) fn note_reuse(&mut self, slot: u32, execution: Execution) {
        if self.events.replaced.len() >= self.output.len() {
            self.events(execution);
        } else if self.events.count > 0 && self.events.listed.get().is_none() {
            self.events.replaced.push(self.views.handle(slot));
        }
    }

    /// The last step's events. The first call makes the list.
    #[inline]
    pub fn events(&self, execution: Execution) -> &[Event] {
        match self.events.listed.get() {
            Some(listed) => listed,
            None if self.events.count == 0 => &[],
            None => {
                // The list is made outside the lock, since a thread that waits for the pool may take a task that asks too.
                let mut listed = self.list_events(execution);
                self.name_replaced_views(&mut listed);
                self.events.listed.get_or_init(|| listed)
            }
        }
    }

    fn name_replaced_views(&self, events: &mut [Event]) {
        // From the last, so that a slot's first view of all is the one that stays.
        for view in self.events.replaced.iter().rev() {
            let (page, place) = self.page(view.slot() as u32);
            let (reports, events) = (page.reports.all(), &mut events[page.first_event..]);
            let first = reports.partition_point(|report| report.view < place);
            for (report, event) in reports.iter().zip(events).skip(first).take_while(|(report, _)| report.view == place)
            {
                *event = report.kind.event(*view, &self.catalog.cameras);
            }
        }
    }

    fn list_events(&self, execution: Execution) -> Vec<Event> {
        let (Self { pages, views, .. }, cameras, count) = (self, &self.catalog.cameras, self.events.count);
        let mut events = std::mem::take(&mut *self.events.spare.lock().unwrap_or_else(PoisonError::into_inner));
        // A view can report several events, which must not start threads for an engine whose step needs none.
        #[cfg(feature = "rayon")]
        if (!self.events.of_hosts_pool || rayon::current_thread_index().is_some())
            && let Some(pool) = pool_for_views(execution, count.min(self.output.len()))
        {
            use rayon::prelude::*;
            // A task's events come in order, so it seldom has to look for their page.
            let each = (0..count).into_par_iter().with_min_len(PAGE).map_with(0, |index: &mut usize, place| {
                if place.wrapping_sub(pages[*index].first_event) >= pages[*index].reports.all().len() {
                    *index = pages.partition_point(|page| page.first_event <= place) - 1;
                }
                let page = &pages[*index];
                page.reports.all()[place - page.first_event].event((*index * PAGE) as u32, views, cameras)
            });
            pool.run(|| each.collect_into_vec(&mut events));
            return events;
        }
        #[cfg(not(feature = "rayon"))]
        let _ = execution;
        events.reserve(count);
        for (index, page) in pages.iter().enumerate() {
            // The generations of the views that report are scattered, so they are asked for a page early.
            for report in pages.get(index + 1).into_iter().flat_map(|next| next.reports.all().iter().take(64)) {
                hint(views.generations().as_ptr().wrapping_add((index + 1) * PAGE + usize::from(report.view)));
            }
            if let Some(later) = pages.get(index + 2) {
                hint_all(later.reports.all().as_ptr().cast::<[Report; 32]>());
            }
            events.extend(page.reports.all().iter().map(|report| report.event((index * PAGE) as u32, views, cameras)));
        }
        events
    }
}
