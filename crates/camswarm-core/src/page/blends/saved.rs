//! A view's running blend.

use super::{Blends, StoredShot};
use crate::base::codec::{Loaded, Reader, Writer, as_text, ensure};
use crate::simd::columns::CHUNK;
use crate::simd::lanes::Quad;
use crate::simd::saved::{is_rotation, records};

use crate::stages::blend::easing::Easing;
use crate::stages::blend::mix::{Carried, Gap, Running};
use crate::stages::blend::settings::{Blend, BlendLens, BlendPivot, BlendShape, Transition};
use crate::stages::blend::timing::{Origin, Timing};

as_text!(Blend: problems, Transition: problems, Easing, BlendLens, BlendShape, BlendPivot, Origin);
records!(Running<f32>, Gap<f32>, Carried<f32>);

impl Blends {
    pub(crate) fn save_view(&self, view: u16, out: &mut Writer) {
        let row = self.row(view);
        out.maybe(self.has(view).then(|| self.read(row)), |out, (timing, anchor)| {
            out.put(&(timing, anchor, self.shots[row].map(|shot| shot.0), self.columns.get::<Running<f32>>(row, 0)));
            if timing.plan.origin == Origin::Mixture {
                out.put(&self.offsets.get::<Carried<f32>>(row, 0));
            }
        });
    }

    pub(crate) fn save_hold(&self, view: u16, out: &mut Writer) {
        out.put(&self.holds.get(view).copied());
    }

    pub(crate) fn load_hold(&mut self, view: u16, input: &mut Reader<'_>) -> Loaded {
        input.since::<Option<_>>(2).map(|hold| hold.into_iter().for_each(|hold| _ = self.holds.ensure(view, hold)))
    }

    pub(crate) fn load_view(&mut self, view: u16, input: &mut Reader<'_>) -> Loaded {
        let Some((timing, anchor)): Option<(Timing, _)> = input.get()? else { return Ok(()) };
        let (shots, running) = if input.version == 1 { load_version_1(input)? } else { input.get()? };
        let rotations = [shots[0][1], shots[1][1], running.rotation.into()];
        ensure(rotations.into_iter().all(is_rotation), "a blend's rotation is not of unit length")?;
        let row = self.count();
        self.add_rows(1, (timing, anchor));
        (self.shots[row], self.clocks[row / CHUNK].views[row % CHUNK]) = (shots.map(StoredShot), view);
        self.row_of_view[usize::from(view)] = row as u16;
        self.keep_pace(view, timing);
        self.columns.set::<Running<f32>>(row, 0, running);
        if timing.plan.origin == Origin::Mixture {
            let carried =
                if input.version == 1 { Carried { gap: input.get()?, ..Carried::default() } } else { input.get()? };
            ensure(
                carried.near == 0.0 || 0.0 < carried.near && carried.near <= carried.far,
                "a blend's planes are out of range",
            )?;
            ensure(carried.height >= 0.0, "a blend's orthographic height is out of range")?;
            self.set_offset(row, carried);
        }
        Ok(())
    }
}

/// Its shots had no subject, and it kept the angles of its gaze where it now goes by its last rotation.
fn load_version_1(input: &mut Reader<'_>) -> Loaded<([[Quad; 4]; 2], Running<f32>)> {
    let shots: [[Quad; 3]; 2] = input.get()?;
    let (rotation, [turn, swing, _, _, correction, gazing, trailing], on_screen): ([f32; 4], [f32; 7], _) =
        input.get()?;
    let running = Running {
        rotation: rotation.into(),
        turn,
        swing,
        manner: gazing.min(0.0),
        correction,
        trailing: gazing.max(trailing),
        // Its subject may be anywhere, so it is brought to its place at the bounded rate.
        lost: 1.0,
        on_screen,
    };
    Ok((shots.map(|[place, rotation, pivot]| [place, rotation, pivot, [pivot[0], pivot[1], pivot[2], 0.0]]), running))
}
