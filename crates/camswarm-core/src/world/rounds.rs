//! A step in rounds, between which the host answers probes. What waits for an answer is in the pages.

use bytemuck::Zeroable;

use super::{Workers, World};
use crate::page::PAGE;
use crate::probe::{Hits, Names, Probe, ProbeKind};

impl World {
    /// Steps as far as the first round of probes, and returns its kind; `None` if the step is done.
    pub fn begin_step(&mut self, dt: f64, workers: &mut Workers) -> Option<ProbeKind> {
        self.advance_shared(dt, workers);
        if self.pages.iter().any(|page| !page.directors.is_idle()) {
            let (tick, pages, output) = self.split(dt, workers.level, Some(Hits::default()));
            workers.for_each_page(pages, output, |page, _, _| page.find_candidates(tick));
            for (page, first_slot) in self.pages.iter_mut().zip((0..).step_by(PAGE)) {
                page.first_probe = workers.probes.len();
                let names = Names { first_slot, views: &self.views, targets: &self.targets.slots };
                workers.probes.extend(page.directors.probes(names));
            }
        }
        if workers.probes.is_empty() {
            self.answer(ProbeKind::SightLine, dt, &[], workers)
        } else {
            Some(ProbeKind::SightLine)
        }
    }

    /// Takes a round's hits, or none if all are clear, and steps as far as the next round.
    pub fn answer(&mut self, round: ProbeKind, dt: f64, hits: &[f32], workers: &mut Workers) -> Option<ProbeKind> {
        workers.probes.clear();
        match round {
            ProbeKind::SightLine => {
                self.step_pages(dt, Some(Hits(hits)), workers);
                self.gather_clearance_probes(workers);
            }
            ProbeKind::Clearance => {
                let (tick, pages, output) = self.split(dt, workers.level, None);
                workers.for_each_page(pages, output, |page, _, output| {
                    if !page.effects.collisions.is_empty() {
                        page.apply_effects(tick, Hits(hits).starting_at(page.first_probe), output);
                    }
                });
            }
        }
        (!workers.probes.is_empty()).then_some(ProbeKind::Clearance)
    }

    fn gather_clearance_probes(&mut self, Workers { probes, level, .. }: &mut Workers) {
        for (index, (page, output)) in self.pages.iter_mut().zip(self.output.chunks_mut(PAGE)).enumerate() {
            let collisions = &page.effects.collisions;
            if !collisions.is_empty() {
                page.first_probe = probes.len();
                probes.resize(page.first_probe + collisions.subjects().len(), Probe::zeroed());
                let names =
                    Names { first_slot: (index * PAGE) as u32, views: &self.views, targets: &self.targets.slots };
                let own = &mut probes[page.first_probe..];
                collisions.write_probes((*level, self.targets.motions()), (&page.controls, output), names, own);
            }
        }
    }
}
