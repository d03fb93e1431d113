//! All that a page reads during a step.

use super::catalog::Catalog;
use super::groups::Groups;
use super::impulses::Impulses;
use super::scores::Scores;
use super::targets::Targets;
use super::zones::Zones;
use crate::kernel::chunk::Inputs;
use crate::kernel::flush::FLUSH_EVERY;
use crate::model::probe::Hits;

#[derive(Clone, Copy)]
pub struct Tick<'a> {
    pub targets: &'a Targets,
    pub catalog: &'a Catalog,
    pub groups: &'a Groups,
    pub zones: &'a Zones,
    pub impulses: &'a Impulses,
    pub scores: &'a Scores,
    /// The part of those that passes read.
    pub inputs: Inputs<'a>,
    /// In seconds, with the precision that clocks need.
    pub dt: f64,
    /// At the end of this step, in seconds.
    pub time: f64,
    /// The host's answers to the directors. `None` in a step without collision, which asks nothing and never pauses.
    pub sight_lines: Option<Hits<'a>>,
}

impl Tick<'_> {
    /// Whether lags are flushed in this step.
    #[inline]
    pub fn flushes(&self) -> bool {
        self.targets.tick().is_multiple_of(FLUSH_EVERY)
    }
}
