//! A step of the whole engine.

use super::World;
use super::workers::Workers;
use crate::model::probe::Hits;
use crate::page::views::PAGE;

/// What the pages of a world read in a step. It is a macro so that the pages can be borrowed beside it.
macro_rules! tick {
    ($world:expr, $dt:expr, $execution:expr, $sight_lines:expr) => {
        $crate::shared::tick::Tick {
            targets: &$world.targets,
            catalog: &$world.catalog,
            groups: &$world.groups,
            zones: &$world.zones,
            impulses: &$world.impulses,
            scores: &$world.scores,
            inputs: $crate::kernel::chunk::Inputs {
                motions: $world.targets.motions(),
                rotations: $world.targets.rotations(),
                pulls: $world.zones.pulls(),
                tunings: &$world.catalog.tunings,
                dt: $dt as f32,
                level: $execution.effective_level(),
                shortcuts: $execution.shortcuts,
            },
            dt: $dt,
            time: $world.time,
            sight_lines: $sight_lines,
        }
    };
}
pub(super) use tick;

impl World {
    /// Advances by `dt` seconds. `Page::step` lists the stages that each view goes through.
    pub fn step(&mut self, dt: f64, workers: &mut Workers) {
        self.advance_shared(dt, workers);
        self.step_pages(dt, None, workers);
    }

    /// Brings what all pages read to the end of the step.
    pub(super) fn advance_shared(&mut self, dt: f64, workers: &mut Workers) {
        let execution = workers.execution;
        workers.probe_count = 0;
        self.time += dt;
        self.replicas.step(self.time, dt, &mut self.targets, &workers.modes, execution);
        self.groups.step(dt, &mut self.targets);
        self.targets.begin_step(execution.shortcuts);
        self.zones.step(dt, &self.targets, execution.shortcuts);
        self.catalog.begin_step(dt);
        self.impulses.advance(dt);
        self.scores.begin_step(&self.targets.slots);
    }

    pub(super) fn step_pages(&mut self, dt: f64, sight_lines: Option<Hits<'_>>, workers: &mut Workers) {
        self.events.forget();
        let (tick, views) = (tick!(self, dt, workers.execution, sight_lines), self.output.len());
        workers.for_each_page(
            self.pages.iter_mut().zip(self.output.chunks_mut(PAGE)),
            views,
            |(page, output), scratch| scratch.look_ahead(page, output),
            |(page, output), scratch| page.step(&tick, scratch, output),
        );

        self.count_events();
        self.give_back(&mut workers.calm_steps);
        self.targets.end_step();
        self.catalog.end_step();
        self.sweep_if_due(&mut workers.referenced);
    }
}
