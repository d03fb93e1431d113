//! A view's running blend.

use super::Blends;
use crate::base::codec::{Loaded, Reader, Writer, as_text};
use crate::simd::columns::CHUNK;
use crate::simd::saved::records;
use crate::stages::blend::easing::Easing;
use crate::stages::blend::mix::{Gap, Running};
use crate::stages::blend::settings::{Blend, BlendPivot, BlendShape, Transition};
use crate::stages::blend::timing::Origin;

as_text!(Blend: problems, Transition: problems, Easing, BlendShape, BlendPivot, Origin);
records!(Running<f32>, Gap<f32>);

impl Blends {
    pub(crate) fn save_view(&self, view: u16, out: &mut Writer) {
        let row = self.row(view);
        out.maybe(self.has(view).then(|| self.read(row)), |out, (timing, anchor)| {
            out.put(&(timing, anchor, self.shots[row], self.columns.get::<Running<f32>>(row, 0)));
            if timing.plan.origin == Origin::Mixture {
                out.put(&self.offsets.get::<Gap<f32>>(row, 0));
            }
        });
    }

    pub(crate) fn load_view(&mut self, view: u16, input: &mut Reader<'_>) -> Loaded {
        let Some((timing, anchor, shots, running)) = input.get()? else { return Ok(()) };
        let row = self.count();
        self.add_rows(1, (timing, anchor));
        (self.shots[row], self.clocks[row / CHUNK].views[row % CHUNK]) = (shots, view);
        self.row_of_view[usize::from(view)] = row as u16;
        self.columns.set::<Running<f32>>(row, 0, running);
        if timing.plan.origin == Origin::Mixture {
            self.set_offset(row, input.get()?);
        }
        Ok(())
    }
}
