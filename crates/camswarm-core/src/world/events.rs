//! Turning the pages' reports into one list of events.

use super::World;
use super::workers::Workers;
use crate::page::report::Report;
use crate::page::views::PAGE;
use crate::simd::prefetch::{hint, hint_all};

impl World {
    pub(super) fn collect_events(&mut self, _workers: &Workers) {
        let Self { pages, events, views, catalog, .. } = self;
        let mut count = 0;
        for page in pages.iter_mut() {
            page.first_event = count;
            count += page.reports.all().len();
        }
        let (views, cameras) = (&*views, &catalog.cameras);
        events.clear();
        // A view can report several events, which must not start threads for an engine whose step needs none.
        #[cfg(feature = "rayon")]
        if let Some(pool) = _workers.pool(count.min(self.output.len())) {
            use rayon::prelude::*;
            // A task's events come in order, so it seldom has to look for their page.
            let each = (0..count).into_par_iter().with_min_len(PAGE).map_with(0, |index: &mut usize, place| {
                if place.wrapping_sub(pages[*index].first_event) >= pages[*index].reports.all().len() {
                    *index = pages.partition_point(|page| page.first_event <= place) - 1;
                }
                let page = &pages[*index];
                page.reports.all()[place - page.first_event].event((*index * PAGE) as u32, views, cameras)
            });
            return pool.run(|| each.collect_into_vec(events));
        }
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
    }
}
