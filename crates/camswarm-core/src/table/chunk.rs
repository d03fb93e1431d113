//! What a kernel can read about the rows in hand.

use super::{Batch, CHUNK, Marks};
use crate::catalog::{Catalog, Layout, Tuning};
use crate::handle::NONE;
use crate::lanes::{Lanes, Quad, Record, from_floats};
use crate::page::{Adjustments, Controls};
use crate::targets::{Targets, Turns};
use crate::zone::Zones;

/// What all pages share during a step.
#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    pub targets: &'a Targets,
    pub catalog: &'a Catalog,
    pub zones: &'a Zones,
    /// The step's length, in seconds.
    pub dt: f32,
}

pub struct Chunk<'a> {
    pub rows: usize,
    pub views: &'a [u16; CHUNK],
    pub definitions: &'a [u32; CHUNK],
    pub sole_definition: u32,
    pub body_targets: &'a [u32; CHUNK],
    pub aim_targets: &'a [u32; CHUNK],
    pub layout: &'a Layout,
    pub marks: &'a Marks,
    pub inputs: Inputs<'a>,
    pub controls: &'a Controls,
}

impl Chunk<'_> {
    #[inline(always)]
    pub fn definition(&self, row: usize) -> u32 {
        if self.sole_definition == NONE { self.definitions[row] } else { self.sole_definition }
    }

    #[inline(always)]
    pub fn is_uniform(&self) -> bool {
        self.sole_definition != NONE
    }

    /// Whether a plain look-at is all that comes after the body in this step.
    #[inline(always)]
    pub fn only_looks_at(&self) -> bool {
        self.layout.aim.plain && !self.layout.corrections.any(self.inputs)
    }

    /// Whether every row has the same definition, and no view has adjusted it.
    #[inline(always)]
    pub fn is_unadjusted(&self) -> bool {
        self.is_uniform() && !self.controls.adjustments.any()
    }

    /// Some of the numbers of each row's definition.
    #[inline(always)]
    pub fn tuned<R: Record>(&self, batch: Batch<R::Lanes>, part: impl Fn(&Tuning) -> &[Quad]) -> R {
        let catalog = self.inputs.catalog;
        if self.sole_definition != NONE {
            return from_floats(batch.lanes, part(catalog.tuning(self.sole_definition)).as_flattened());
        }
        batch.gather(
            #[inline(always)]
            |row| part(catalog.tuning(self.definitions[row])),
        )
    }

    #[inline(always)]
    pub fn turns<F: Lanes>(&self, batch: Batch<F>, targets: &[u32; CHUNK]) -> Turns<F> {
        batch.gather(
            #[inline(always)]
            |row| self.inputs.targets.turn(targets[row]),
        )
    }

    #[inline(always)]
    pub fn adjustments<F: Lanes>(&self, batch: Batch<F>) -> Adjustments<F> {
        self.controls.adjustments.gather(batch, self.views)
    }
}
