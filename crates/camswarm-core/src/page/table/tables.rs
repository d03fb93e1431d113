//! A page's tables, and what can be read from or written to one row of them.

use std::num::NonZeroU32;

use super::Table;
use super::headers::Header;
use crate::base::limits::MAX_METRES;
use crate::base::reuse::reusing_clone;
use crate::kernel::chunk::Inputs;
use crate::kernel::marks::Mark;
use crate::kernel::passes::batch_context::BatchContext;
use crate::kernel::tuning::BODY;
use crate::model::input::Controls;
use crate::model::snapshot::SnapshotLanes;
use crate::model::subject::mounted_point;
use crate::shared::catalog::Catalog;
use crate::shared::tick::Tick;
use crate::simd::columns::{Batch, CHUNK};
use crate::simd::lanes::{Lanes, Record};
use crate::simd::math::{Quat, Vec3};
use crate::stages::correction::framing::kernel::Eased;
use crate::stages::correction::orthographic::LEAST_HALF_HEIGHT;

/// Where an awake camera's row is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RowId(NonZeroU32);

impl RowId {
    /// This bit is always set, so that an `Option<RowId>` takes no more room.
    const PRESENT: NonZeroU32 = NonZeroU32::new(1 << 31).unwrap();

    #[inline(always)]
    pub fn new(table: u16, row: usize) -> Self {
        Self(Self::PRESENT | (u32::from(table) << 16 | row as u32))
    }

    #[inline(always)]
    pub fn table(self) -> usize {
        (self.0.get() & !Self::PRESENT.get()) as usize >> 16
    }

    #[inline(always)]
    pub fn row(self) -> usize {
        usize::from(self.0.get() as u16)
    }
}

reusing_clone! {
    #[derive(Debug, Default)]
    pub struct Tables {
        /// One for each layout in the catalog.
        tables: Vec<Table>,
    }
}

impl std::ops::Deref for Tables {
    type Target = [Table];

    #[inline(always)]
    fn deref(&self) -> &[Table] {
        &self.tables
    }
}

impl std::ops::DerefMut for Tables {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [Table] {
        &mut self.tables
    }
}

impl Tables {
    /// Adds a table for each layout that is new in the catalog.
    #[inline]
    pub fn cover(&mut self, catalog: &Catalog) {
        for (index, layout) in catalog.layouts().iter().enumerate().skip(self.len()) {
            self.tables.push(Table::new(index as u16, layout.clone()));
        }
    }

    #[inline]
    pub fn find(&self, id: RowId) -> (&Table, usize) {
        (&self[id.table()], id.row())
    }

    #[inline]
    pub fn find_mut(&mut self, id: RowId) -> (&mut Table, usize) {
        (&mut self[id.table()], id.row())
    }

    #[inline]
    pub fn header(&self, id: RowId) -> Header {
        self[id.table()].header(id.row())
    }

    /// Says which end of a blend a row is.
    #[inline(always)]
    pub fn mark_end(&mut self, id: RowId, is_source: bool, is_destination: bool) {
        let (table, row) = self.find_mut(id);
        let marks = table.marks_mut(row / CHUNK);
        marks.set(row, Mark::Source, is_source);
        marks.set(row, Mark::Destination, is_destination);
    }

    /// Writes the host's pose into whichever stages of a row are external.
    pub fn host(&mut self, id: RowId, position: Vec3<f32>, rotation: Quat<f32>) {
        let (table, row) = self.find_mut(id);
        if table.layout.body.hosted {
            table.state.set(row, 0, position);
        }
        if table.layout.aim.hosted {
            table.state.set(row, table.layout.aim_field(), rotation);
        }
    }

    /// What a row's body remembers while it sleeps.
    pub fn keep(&self, id: RowId) -> [f32; 2] {
        let (table, row) = self.find(id);
        table.layout.body.passes.keep(&table.state, row)
    }

    /// The height of a row's picture, if its lens is orthographic.
    pub fn orthographic_height(&self, id: RowId) -> Option<f32> {
        let (table, row) = self.find(id);
        let field = table.layout.traits.is_orthographic.then(|| table.layout.aim_field() - Eased::<f32>::FIELDS)?;
        Some(2.0 * table.state.get::<Eased<f32>>(row, field).value().between(LEAST_HALF_HEIGHT, MAX_METRES))
    }

    /// The ideal position of a row, with its target point at `point` and its target at `target`.
    #[inline(always)]
    pub fn place(
        &self,
        id: RowId,
        point: Vec3<f32>,
        target: Vec3<f32>,
        controls: &Controls,
        inputs: &Inputs<'_>,
    ) -> Vec3<f32> {
        let (table, row) = self.find(id);
        let chunk = table.chunk(row / CHUNK, inputs, controls);
        let cx = BatchContext::at_rest(Batch::single(row), &chunk, point, target);
        table.layout.body.passes.place(table.state.chunk(row / CHUNK), &cx)
    }

    /// What a row's body would publish with its target at a pose, be it one that publishes or not.
    #[inline]
    pub fn read_body(
        &self,
        id: RowId,
        (target, rotation): (Vec3<f32>, Quat<f32>),
        controls: &Controls,
        inputs: &Inputs<'_>,
    ) -> SnapshotLanes<f32> {
        let (table, row) = self.find(id);
        let chunk = table.chunk(row / CHUNK, inputs, controls);
        let mount = &inputs.tunings.get(chunk.definitions[row % CHUNK]).previous_mounts[BODY];
        let point = mounted_point(mount, target, || rotation, controls.horizon(chunk.views[row % CHUNK]));
        let cx = BatchContext::at_rest(Batch::single(row), &chunk, point, target);
        table.layout.body.passes.read(table.state.chunk(row / CHUNK), &cx)
    }

    /// A row's snapshot, from the state that the last tick committed.
    pub fn publish(&self, id: RowId, controls: &Controls, tick: &Tick<'_>) -> Option<SnapshotLanes<f32>> {
        let (body, target) = (&self[id.table()].layout.body, tick.targets.committed(self.header(id).body_target));
        let snapshot = body.publishes.then(|| self.read_body(id, target, controls, &tick.inputs))?;
        (!body.identity.is_plugin || snapshot.is_sound()).then_some(snapshot)
    }
}
