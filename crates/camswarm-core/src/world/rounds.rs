//! A step in rounds, between which the host answers probes. What waits for an answer is in the pages.

use bytemuck::Zeroable;

use super::World;
use super::step::tick;
use super::workers::Workers;
use crate::kernel::chunk::Inputs;
use crate::model::probe::{Hits, Probe, ProbeKind, ProbeOwners};
use crate::page::Page;
use crate::page::director::find_candidates;
use crate::page::views::PAGE;

impl World {
    /// Steps as far as the first round of probes, and returns its kind; `None` if the step is done.
    pub fn begin_step(&mut self, dt: f64, workers: &mut Workers) -> Option<ProbeKind> {
        self.advance_shared(dt, workers);
        if self.pages.iter().any(|page| !page.directors.is_idle()) {
            let tick = tick!(self, dt, workers.execution, Some(Hits::default()));
            workers.for_each_page(
                self.pages.iter_mut(),
                self.output.len(),
                |_, _| {},
                |page, _| {
                    page.cameras.views.begin_step();
                    find_candidates(&mut page.directors, &mut page.cameras, &page.controls, &tick);
                },
            );
            self.gather_probes(
                workers,
                |page| page.directors.probe_count(),
                |page, _, owners, probes| page.directors.write_probes(owners, probes),
            );
        }
        if workers.probe_count == 0 {
            self.answer(ProbeKind::SightLine, dt, &[], workers)
        } else {
            Some(ProbeKind::SightLine)
        }
    }

    /// Takes a round's hits, or none if all are clear, and steps as far as the next round.
    pub fn answer(&mut self, round: ProbeKind, dt: f64, hits: &[f32], workers: &mut Workers) -> Option<ProbeKind> {
        workers.probe_count = 0;
        match round {
            ProbeKind::SightLine => {
                self.step_pages(dt, Some(Hits(hits)), workers);
            }
            ProbeKind::Clearance => {
                let (tick, views) = (tick!(self, dt, workers.execution, None), self.output.len());
                workers.for_each_page(
                    self.pages.iter_mut().zip(self.output.chunks_mut(PAGE)),
                    views,
                    |_, _| {},
                    |(page, output), _| page.finish_step(&tick, Hits(hits), output),
                );
            }
        }
        self.gather_probes(
            workers,
            |page| page.effects.probe_count(),
            |page, inputs, owners, probes| page.effects.write_probes(&page.controls, inputs, owners, probes),
        );
        (workers.probe_count > 0).then_some(ProbeKind::Clearance)
    }

    /// Has each page `write` as many probes as it says.
    fn gather_probes(
        &mut self,
        workers: &mut Workers,
        count: impl Fn(&Page) -> usize + Sync,
        write: impl Fn(&mut Page, &Inputs<'_>, ProbeOwners<'_>, &mut [Probe]) + Sync,
    ) {
        let mut total = 0;
        for page in &mut self.pages {
            page.first_probe = total;
            total += count(page);
        }
        if total == 0 {
            return;
        }
        let mut probes = std::mem::take(&mut workers.probes);
        probes.resize(probes.len().max(total), Probe::zeroed());
        let tick = tick!(self, 0.0, workers.execution, None);
        let mut rest = &mut probes[..];
        let jobs = self.pages.iter_mut().enumerate().map(|(index, page)| {
            let own = rest.split_off_mut(..count(page)).unwrap_or_default();
            (index, page, own)
        });
        workers.for_each_page(
            jobs,
            // A view can ask several probes, and it is the views that say whether an engine uses threads.
            total.min(self.output.len()),
            |_, _| {},
            |(index, page, own), _| {
                let owners = ProbeOwners::new(index * PAGE, &self.views, &self.targets.slots);
                if !own.is_empty() {
                    write(page, &tick.inputs, owners, own);
                }
            },
        );
        (workers.probes, workers.probe_count) = (probes, total);
    }
}
