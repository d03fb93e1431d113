//! The Dutch angle: a roll about the line of sight.

use super::Effects;
use super::apply::{Rows, Sheet};
use super::table::Effect;
use crate::lanes::{Lanes, select};
use crate::math::{Quat, Vec3, half_sin_cos};
use crate::table::{Column, batches};

/// The angle, in radians.
pub const FIELDS: usize = 1;

impl Effects {
    pub(super) fn roll(&self, view: u16) -> f32 {
        self.table.get(view, Effect::Roll, 0).unwrap_or(0.0)
    }

    pub(super) fn set_roll(&mut self, view: u16, angle: f32) {
        match self.table.raw.row(view).filter(|_| angle != 0.0) {
            Some(row) => {
                self.table.give(row, Effect::Roll);
                self.table.set(row, Effect::Roll, 0, angle);
            }
            None => self.table.take(view, Effect::Roll),
        }
    }
}

/// The product with a turn about +Y, without its zeros.
#[inline(always)]
pub fn rolled<F: Lanes>(rotation: Quat<F>, angle: F) -> Quat<F> {
    let ((sin, cos), Quat { axis: Vec3 { x, y, z }, w }) = (half_sin_cos(angle), rotation);
    Quat { axis: Vec3::new(x * cos - z * sin, y * cos + w * sin, z * cos + x * sin), w: w * cos - y * sin }
}

#[inline(always)]
pub fn roll<F: Lanes>(lanes: F, rows: &Rows<'_>, angles: &[Column], sheet: &mut Sheet) {
    let rolling = rows.head.has[Effect::Roll];
    for batch in batches(lanes, rows.count) {
        let level = batch.load(&sheet.rotation);
        batch.store(&mut sheet.rotation, select(batch.mask(rolling), rolled(level, batch.load(angles)), level));
    }
}
