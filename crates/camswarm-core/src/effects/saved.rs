//! A view's effects.

use super::Effects;
use super::collision::{self, Clearance};
use super::noise::Loudness;
use super::table::Effect;
use crate::handle::Occupied;
use crate::pose::{Output, Pose};
use crate::saved::{Loaded, Reader, Writer, ensure, records};
use crate::table::CHUNK;

records!(Loudness<f32>, Clearance<f32>);

impl Effects {
    pub(crate) fn save_view(&self, view: u16, out: &mut Writer) {
        let table = &self.table;
        out.maybe(table.roster.row(view), |out, row| {
            let Output(raw) = table.raw[usize::from(view)];
            out.put(&(raw, self.fades.get(view).copied()));
            out.maybe(table.row(view, Effect::Collision), |out, _| {
                out.put(&table.heads[row / CHUNK].subjects[row % CHUNK]);
                out.state(&table.columns[Effect::Collision as usize], row, 0..collision::FIELDS);
            });
            out.put(&table.get::<f32>(view, Effect::Roll, 0));
            out.put(&table.row(view, Effect::Shake).map(|_| (self.unshaken(view, raw), self.loudness(view))));
        });
    }

    pub(crate) fn load_view(&mut self, (view, key): (u16, u64), input: &mut Reader<'_>, targets: &Occupied) -> Loaded {
        let Some((raw, fade)) = input.get()? else { return Ok(()) };
        let row = self.table.ensure(view, &Output(raw));
        if let Some(fade) = fade {
            self.fades.ensure(view, fade);
        }
        if let Some(subject) = input.get()? {
            ensure(targets.has(subject), "a view's collision casts from no target")?;
            self.table.give(row, Effect::Collision);
            self.table.heads[row / CHUNK].subjects[row % CHUNK] = subject;
            input.state(&mut self.table.columns[Effect::Collision as usize], row, 0..collision::FIELDS)?;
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
