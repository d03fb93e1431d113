//! The Dutch angle: a roll about the line of sight.

use super::Effects;
use super::apply::{Rows, Sheet};
use super::table::Effect;
use crate::lanes::{Lanes, Record, record};
use crate::math::{Quat, Vec3, half_sin_cos};
use crate::prefetch::Ahead;
use crate::table::{Column, batches};

record! {
    /// The sine and cosine of half an angle.
    pub struct Roll<F> { sin: F, cos: F }
}

/// The columns are the angle, in radians, and its [`Roll`].
pub const ROLL: usize = 1;
pub const FIELDS: usize = ROLL + Roll::<f32>::FIELDS;

impl Effects {
    pub(super) fn roll(&self, view: u16) -> f32 {
        self.table.get(view, Effect::Roll, 0).unwrap_or(0.0)
    }

    pub(super) fn set_roll(&mut self, view: u16, angle: f32) {
        match self.table.roster.row(view).filter(|_| angle != 0.0) {
            Some(row) => {
                self.table.give(row, Effect::Roll);
                let (sin, cos) = half_sin_cos(angle);
                self.table.set(row, Effect::Roll, 0, angle);
                self.table.set(row, Effect::Roll, ROLL, Roll { sin, cos });
            }
            None => self.table.take(view, Effect::Roll),
        }
    }
}

/// The product with a turn about +Y, without its zeros.
#[inline(always)]
pub fn rolled<F: Lanes>(rotation: Quat<F>, Roll { sin, cos }: Roll<F>) -> Quat<F> {
    let Quat { axis: Vec3 { x, y, z }, w } = rotation;
    Quat { axis: Vec3::new(x * cos - z * sin, y * cos + w * sin, z * cos + x * sin), w: w * cos - y * sin }
}

#[inline(always)]
pub fn roll<F: Lanes>(lanes: F, rows: &Rows<'_>, (columns, next): (&[Column], Ahead), sheet: &mut Sheet) {
    let rolling = rows.head.has[Effect::Roll];
    for batch in batches(lanes, rows.count) {
        batch.fetch(next.after(ROLL * size_of::<Column>()), 4 * Roll::<F>::FIELDS);
        let rolled = rolled::<F>(batch.load(&sheet.rotation), batch.load(&columns[ROLL..]));
        batch.store_where(batch.mask(rolling), &mut sheet.rotation, rolled);
    }
}
