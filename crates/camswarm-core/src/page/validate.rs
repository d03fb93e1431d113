//! Checks a page's bookkeeping, for tests and for state that comes from outside.

use super::Page;
use super::cameras::Cameras;
use super::table::RowId;
use crate::base::error::verify;
use crate::kernel::marks::Mark;
use crate::shared::catalog::Catalog;

impl Page {
    pub fn validate(&self, catalog: &Catalog) -> Result<(), String> {
        self.blends.validate()?;
        let Cameras { views, tables } = &self.cameras;
        self.effects.validate(views, &self.blends)?;
        self.directors.validate(views)?;
        let (mut rows, mut blends, mut overrides, mut given_poses) = (0, 0, 0, 0);
        for (slot, record) in views.iter().enumerate() {
            let (view, blending) = (slot as u16, self.blends.has(slot as u16));
            for (id, is_source) in [(record.row, false), (record.source, true)] {
                let Some(id) = id else { continue };
                self.validate_row(id, view, is_source, blending, catalog)
                    .map_err(|fault| format!("view {view}: {fault}"))?;
                rows += 1;
            }
            verify(
                record.has_leftovers || record.row.is_some() == record.live().is_some(),
                "a live camera has no row",
            )?;
            verify(if blending { record.row.is_some() } else { record.source.is_none() }, "a blend lacks an end")?;
            blends += usize::from(blending);
            overrides += views.overrides.iter(record.overrides).count();
            given_poses += views.given_poses.iter(record.given_poses).count();
        }
        verify(rows == tables.iter().map(|table| table.rows()).sum::<usize>(), "a row belongs to no view")?;
        verify(blends == self.blends.count(), "a blend belongs to no view")?;
        verify(
            (overrides, given_poses) == (views.overrides.count(), views.given_poses.count()),
            "an override belongs to no view",
        )
    }

    fn validate_row(
        &self,
        id: RowId,
        view: u16,
        is_source: bool,
        blending: bool,
        catalog: &Catalog,
    ) -> Result<(), String> {
        let (table, row) = self.cameras.tables.find(id);
        verify(row < table.rows() && table.header(row).view == view, "its row is another view's")?;
        verify(
            usize::from(catalog.definition(table.header(row).definition).table) == id.table(),
            "its row is in the wrong table",
        )?;
        let marked = (table.is(row, Mark::Source), table.is(row, Mark::Destination));
        verify(marked == (is_source, blending && !is_source), "its row is marked as the wrong end of a blend")?;
        verify(
            (0..table.layout.traits.fields).all(|field| table.state.get::<f32>(row, field).is_finite()),
            "its row is not finite",
        )
    }
}
