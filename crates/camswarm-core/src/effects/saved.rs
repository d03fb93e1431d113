//! A view's effects.

use super::collision::{self, Clearance};
use super::noise::Loudness;
use super::table::Effect;
use super::{Effects, dutch, shake};
use crate::handle::Occupied;
use crate::pose::{Output, Pose};
use crate::saved::{Loaded, Reader, Saved, Writer, ensure, records};
use crate::table::CHUNK;

records!(Loudness<f32>, Clearance<f32>);

/// The columns of each effect that are saved. The others follow from these and from the view's key.
const FIELDS: [usize; 3] = [collision::FIELDS, dutch::ROLL, shake::PHASES];

impl Effects {
    pub(crate) fn save_view(&self, view: u16, out: &mut Writer) {
        out.maybe(self.table.roster.row(view), |out, row| {
            let Output(raw) = self.table.raw[usize::from(view)];
            out.put(&(raw, self.fades.get(view).copied()));
            self.save_effect(view, Effect::Collision, self.table.heads[row / CHUNK].subjects[row % CHUNK], out);
            self.save_effect(view, Effect::Roll, (), out);
            self.save_effect(view, Effect::Shake, self.unshaken(view, raw), out);
        });
    }

    fn save_effect(&self, view: u16, effect: Effect, beside: impl Saved, out: &mut Writer) {
        out.maybe(self.table.row(view, effect), |out, row| {
            out.put(&beside);
            out.state(&self.table.columns[effect as usize], row, 0..FIELDS[effect as usize]);
        });
    }

    pub(crate) fn load_view(&mut self, (view, key): (u16, u64), input: &mut Reader<'_>, targets: &Occupied) -> Loaded {
        let Some((raw, fade)) = input.get()? else { return Ok(()) };
        let row = self.table.ensure(view, &Output(raw));
        if let Some(fade) = fade {
            self.fades.ensure(view, fade);
        }
        if let Some(subject) = self.load_effect(row, Effect::Collision, input)? {
            ensure(targets.has(subject), "a view's collision casts from no target")?;
            self.table.heads[row / CHUNK].subjects[row % CHUNK] = subject;
        }
        self.load_effect::<()>(row, Effect::Roll, input)?;
        // The pose before shake follows from the rest.
        self.load_effect::<Pose>(row, Effect::Shake, input)?;
        self.set_key(view, key);
        self.set_roll(view, self.roll(view));
        Ok(())
    }

    fn load_effect<T: Saved>(&mut self, row: usize, effect: Effect, input: &mut Reader<'_>) -> Loaded<Option<T>> {
        input.maybe(|input| {
            let beside = input.get()?;
            self.table.give(row, effect);
            input.state(&mut self.table.columns[effect as usize], row, 0..FIELDS[effect as usize]).map(|()| beside)
        })
    }
}
