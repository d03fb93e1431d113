//! A step in rounds, between which the host answers probes. What waits for an answer is in the pages.

use bytemuck::Zeroable;

use super::step::jobs;
use super::{Workers, World};
use crate::page::{PAGE, Page};
use crate::probe::{Hits, Names, Probe, ProbeKind};
use crate::targets::MotionTable;

impl World {
    /// Steps as far as the first round of probes, and returns its kind; `None` if the step is done.
    pub fn begin_step(&mut self, dt: f64, workers: &mut Workers) -> Option<ProbeKind> {
        self.advance_shared(dt, workers);
        if self.pages.iter().any(|page| !page.directors.is_idle()) {
            let (tick, pages, output) = self.split(dt, workers.level, Some(Hits::default()));
            workers.for_each_page(jobs(pages, output), |_, _| {}, |(page, _), _| page.find_candidates(tick));
            self.gather_probes(
                workers,
                |page| page.directors.probe_count(),
                |page, (names, _), probes| {
                    page.directors.write_probes(names, probes);
                },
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
        let level = workers.level;
        workers.probe_count = 0;
        match round {
            ProbeKind::SightLine => {
                self.step_pages(dt, Some(Hits(hits)), workers);
                self.gather_probes(
                    workers,
                    |page| page.effects.probe_count(),
                    |page, (names, motions), probes| {
                        page.effects.write_probes((level, motions), &page.controls, names, probes);
                    },
                );
            }
            ProbeKind::Clearance => {
                let (tick, pages, output) = self.split(dt, level, None);
                workers.for_each_page(
                    jobs(pages, output),
                    |_, _| {},
                    |(page, output), _| {
                        page.finish_effects(tick, Hits(hits).starting_at(page.first_probe), output);
                    },
                );
            }
        }
        (workers.probe_count > 0).then_some(ProbeKind::Clearance)
    }

    /// Has each page `write` as many probes as it says.
    fn gather_probes(
        &mut self,
        workers: &mut Workers,
        count: impl Fn(&Page) -> usize + Sync,
        write: impl Fn(&mut Page, (Names<'_>, MotionTable<'_>), &mut [Probe]) + Sync,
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
        let mut rest = &mut probes[..];
        let jobs = self.pages.iter_mut().enumerate().map(|(index, page)| {
            let own = rest.split_off_mut(..count(page)).unwrap_or_default();
            (index, page, own)
        });
        workers.for_each_page(
            (jobs, total),
            |_, _| {},
            |(index, page, own), _| {
                let names = Names::new(index * PAGE, &self.views, &self.targets.slots);
                if !own.is_empty() {
                    write(page, (names, self.targets.motions()), own);
                }
            },
        );
        (workers.probes, workers.probe_count) = (probes, total);
    }
}
