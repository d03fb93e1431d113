//! The Dutch angle: a roll about the line of sight.

use super::table::{Sitters, effect_table};
use crate::lanes::{Lanes, Level, with_lanes};
use crate::math::{Quat, Vec3, half_sin_cos};
use crate::pose::{Output, Poses};
use crate::seats::Seats;
use crate::table::{Column, batches};

effect_table! {
    /// One column: the angle, in radians.
    pub struct Rolls((), 1);
}

impl Rolls {
    pub fn angle(&self, view: u16) -> f32 {
        self.table.roster.row(view).map_or(0.0, |row| self.table.columns.get(row, 0))
    }

    pub fn set(&mut self, view: u16, angle: f32) {
        if angle == 0.0 {
            return self.remove(view);
        }
        let row = self.table.ensure(view, ());
        self.table.columns.set(row, 0, angle);
    }

    pub fn apply(&self, level: Level, output: &mut [Output]) {
        for chunk in 0..self.table.columns.chunks() {
            let (seats, angles) = (self.table.seats(chunk), self.table.columns.chunk(chunk));
            with_lanes!(level, |lanes| roll(lanes, &seats, angles, output));
        }
    }
}

#[inline(always)]
fn roll<F: Lanes>(lanes: F, seats: &Sitters, angles: &[Column], output: &mut [Output]) {
    let mut places = Seats::new(output);
    places.assign(&seats.views, seats.rows);
    for batch in batches(lanes, seats.rows) {
        let (poses, (sin, cos)) = (places.of(batch).poses(), half_sin_cos(batch.load::<F>(angles)));
        let rotation = poses.rotation * Quat { axis: Vec3::new(lanes.zero(), sin, lanes.zero()), w: cos };
        places.of(batch).write(Poses { rotation, ..poses });
    }
}
