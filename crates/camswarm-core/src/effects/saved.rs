//! A view's effects.

use super::collision::Clearance;
use super::noise::Loudness;
use super::table::EffectTable;
use super::{Effects, Kept};
use crate::handle::Occupied;
use crate::saved::{Loaded, Reader, Saved, Writer, ensure, records};

records!(Loudness<f32>, Clearance<f32>);

impl<T: Saved + Copy> EffectTable<T> {
    fn save_view(&self, view: u16, out: &mut Writer) {
        out.maybe(self.roster.row(view), |out, row| {
            out.put(&self.roster.rows[row]);
            out.state(&self.columns, row, 0..self.columns.fields());
        });
    }

    fn load_view(&mut self, view: u16, input: &mut Reader<'_>) -> Loaded<Option<T>> {
        input.maybe(|input| {
            let beside = input.get()?;
            let (row, fields) = (self.ensure(view, beside), self.columns.fields());
            input.state(&mut self.columns, row, 0..fields).map(|()| beside)
        })
    }
}

impl Effects {
    pub(crate) fn save_view(&self, view: u16, out: &mut Writer) {
        out.maybe(self.kept.get(view), |out, kept| {
            out.put(&(kept.raw, self.fades.get(view).copied()));
            self.collisions.table.save_view(view, out);
            self.rolls.table.save_view(view, out);
            self.shakes.table.save_view(view, out);
        });
    }

    pub(crate) fn load_view(&mut self, view: u16, input: &mut Reader<'_>, targets: &Occupied) -> Loaded {
        let Some((raw, fade)) = input.get()? else { return Ok(()) };
        // The next step takes the rotation on screen afresh.
        self.kept.ensure(view, Kept { raw, shown: Default::default() });
        if let Some(fade) = fade {
            self.fades.ensure(view, fade);
        }
        let subject = self.collisions.table.load_view(view, input)?;
        ensure(subject.is_none_or(|subject| targets.has(subject)), "a view's collision casts from no target")?;
        self.rolls.table.load_view(view, input)?;
        self.shakes.table.load_view(view, input).map(drop)
    }
}
