//! Checks a page's bookkeeping, for tests and for state that comes from outside.

use super::{Page, RowId};
use crate::catalog::Catalog;
use crate::table::Mark;

pub fn ensure(holds: bool, fault: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(fault.to_owned()) }
}

impl Page {
    pub fn validate(&self, catalog: &Catalog) -> Result<(), String> {
        self.blends.validate()?;
        self.validate_effects()?;
        self.validate_directors()?;
        let (mut rows, mut blends, mut notes, mut pose_notes) = (0, 0, 0, 0);
        for (slot, record) in self.views.iter().enumerate() {
            let (view, blending) = (slot as u16, self.blends.has(slot as u16));
            for (id, is_source) in [(record.row, false), (record.source, true)] {
                let Some(id) = id else { continue };
                self.validate_row(id, view, is_source, blending, catalog)
                    .map_err(|fault| format!("view {view}: {fault}"))?;
                rows += 1;
            }
            ensure(
                record.has_leftovers || record.row.is_some() == record.live().is_some(),
                "a live camera has no row",
            )?;
            ensure(if blending { record.row.is_some() } else { record.source.is_none() }, "a blend lacks an end")?;
            blends += usize::from(blending);
            notes += self.notes.iter(record.notes).count();
            pose_notes += self.pose_notes.iter(record.pose_notes).count();
        }
        ensure(rows == self.tables.iter().map(|table| table.rows()).sum::<usize>(), "a row belongs to no view")?;
        ensure(blends == self.blends.count(), "a blend belongs to no view")?;
        ensure((notes, pose_notes) == (self.notes.count(), self.pose_notes.count()), "a note belongs to no view")
    }

    fn validate_row(
        &self,
        id: RowId,
        view: u16,
        is_source: bool,
        blending: bool,
        catalog: &Catalog,
    ) -> Result<(), String> {
        let (table, row) = self.table(id);
        ensure(row < table.rows() && table.header(row).view == view, "its row is another view's")?;
        ensure(
            usize::from(catalog.definition(table.header(row).definition).table) == id.table(),
            "its row is in the wrong table",
        )?;
        let marked = (table.is(row, Mark::Source), table.is(row, Mark::Destination));
        ensure(marked == (is_source, blending && !is_source), "its row is marked as the wrong end of a blend")?;
        ensure(
            (0..table.layout.fields()).all(|field| table.state.get::<f32>(row, field).is_finite()),
            "its row is not finite",
        )
    }
}
