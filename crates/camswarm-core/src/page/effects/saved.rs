//! A view's effects.

use super::Effects;
use super::table::{CollisionRow, Effect, RollRow};
use crate::base::codec::Occupied;
use crate::base::codec::{Loaded, Reader, Writer, ensure};
use crate::model::pose::{Output, Pose};
use crate::simd::columns::CHUNK;
use crate::simd::lanes::Record;

impl Effects {
    pub(crate) fn save_view(&self, view: u16, out: &mut Writer) {
        let table = &self.table;
        out.maybe(table.members.row(view), |out, row| {
            let Output(raw) = table.raw[usize::from(view)];
            out.put(&(raw, self.fades.get(view).copied()));
            out.maybe(table.row(view, Effect::Collision), |out, _| {
                out.put(&table.chunks[row / CHUNK].subjects[row % CHUNK]);
                table.columns[Effect::Collision as usize].save_row(row, 0..CollisionRow::<f32>::FIELDS, out);
            });
            out.put(&table.get(view, Effect::Roll).map(|row: RollRow<f32>| row.angle));
            out.put(&table.row(view, Effect::Shake).map(|_| (self.unshaken(view, raw), self.amounts(view).noise)));
        });
    }

    pub(crate) fn load_view(&mut self, view: u16, key: u64, input: &mut Reader<'_>, targets: &Occupied) -> Loaded {
        let Some((raw, fade)) = input.get()? else { return Ok(()) };
        let row = self.table.ensure(view, &Output(raw));
        if let Some(fade) = fade {
            self.fades.ensure(view, fade);
        }
        if let Some(subject) = input.get()? {
            ensure(targets.has(subject), "a view's collision casts from no target")?;
            self.table.give(row, Effect::Collision);
            self.table.chunks[row / CHUNK].subjects[row % CHUNK] = subject;
            self.table.columns[Effect::Collision as usize].load_row(row, 0..CollisionRow::<f32>::FIELDS, input)?;
        }
        self.set_roll(view, input.get::<Option<f32>>()?.unwrap_or(0.0));
        // The pose before shake follows from the rest.
        if let Some((_, loudness)) = input.get::<Option<(Pose, _)>>()? {
            self.table.give(row, Effect::Shake);
            self.set_loudness(view, loudness, key);
        }
        Ok(())
    }
}
