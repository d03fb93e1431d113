//! How many views see each cell of a level grid.
//!
//! A frustum is convex, so it sees one interval of each row. A view marks only where that starts and ends, and the rows
//! are summed once at the end.

use super::cone::{Aperture, Cone, Planes};
use super::viewers::{Cones, Viewers};
use crate::base::error::Error;
use crate::base::limits::{MAX_GRID_CELLS, MAX_GRID_SIDE, MAX_METRES};
use crate::base::settings::{Checker, refuse};
use crate::simd::columns::batches;
use crate::simd::lanes::{Lanes, SimdLanes, select, with_lanes};
use crate::simd::math::{Vec3, round};

/// A level grid of square cells. Its counts run along x first, from the corner at `min`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Grid {
    /// The corner with the least x and y, in metres.
    pub min: [f32; 2],
    /// The side of a cell, in metres, at least 0.001.
    pub cell: f32,
    /// The number of cells along x and along y.
    pub counts: [usize; 2],
    /// Its z, in metres.
    pub height: f32,
}

impl Grid {
    /// One on the ground.
    pub fn new(min: impl Into<[f32; 2]>, cell: f32, counts: [usize; 2]) -> Self {
        Self { min: min.into(), cell, counts, height: 0.0 }
    }

    /// Sets [`height`](Self::height).
    #[must_use]
    pub fn height(self, height: f32) -> Self {
        Self { height, ..self }
    }

    /// The number of cells.
    ///
    /// # Errors
    /// [`Error::Invalid`] for a number that is out of range, and [`Error::Limit`] for too many cells.
    pub fn cells(&self) -> Result<usize, Error> {
        refuse(Checker::run(|check| {
            self.min.iter().for_each(|&metres| check.range("min", metres, -MAX_METRES..=MAX_METRES));
            check.range("cell", self.cell, 1e-3..=MAX_METRES);
            check.range("height", self.height, -MAX_METRES..=MAX_METRES);
        }))?;
        match self.counts {
            [x, y] if x.max(y) > MAX_GRID_SIDE => {
                Err(Error::Limit { what: "cells along a side", limit: MAX_GRID_SIDE })
            }
            [x, y] if x.saturating_mul(y) > MAX_GRID_CELLS => {
                Err(Error::Limit { what: "cells", limit: MAX_GRID_CELLS })
            }
            [x, y] => Ok(x * y),
        }
    }
}

impl Viewers<'_> {
    /// `seeing` has a place for each cell of a sound grid.
    pub fn coverage(&self, grid: &Grid, seeing: &mut [u32]) {
        seeing.fill(0);
        if seeing.is_empty() {
            return;
        }
        let ([columns, rows], level) = (grid.counts, self.execution.effective_level());
        let mark = |slots, changes: &mut Vec<u32>| {
            self.each_cones(slots, &mut |lenses, cones| {
                with_lanes!(level, |lanes| mark_intervals(lanes, lenses.rows, cones, grid, changes));
            });
        };
        let cost = 8 + 2 * rows;
        for changes in self.spread(cost, self.stretches(cost), || vec![0; (columns + 1) * rows], mark) {
            for (row, changes) in seeing.chunks_mut(columns).zip(changes.chunks(columns + 1)) {
                let mut sum = 0_u32;
                for (cell, &change) in row.iter_mut().zip(changes) {
                    sum = sum.wrapping_add(change);
                    *cell += sum;
                }
            }
        }
    }
}

/// Where a plane crosses each row, in columns.
#[derive(Clone, Copy)]
struct Crossing<F> {
    first: F,
    per_row: F,
}

impl<F: Lanes> Crossing<F> {
    /// For the plane with `normal · line + offset = 0`, where `start` is the line to the first cell. Returns too where
    /// its inside is towards greater columns.
    #[inline(always)]
    fn of(normal: Vec3<F>, offset: F, start: Vec3<F>, cell: f32) -> (Self, F::Mask) {
        // A plane along the rows is taken to cross them very far away.
        let (is_start, size) = (!normal.x.below(0.0), normal.x.abs().at_least(1e-12));
        let scale = select(is_start, -size, size).inverse();
        (Self { first: (normal.dot(start) + offset) * scale / cell, per_row: normal.y * scale }, is_start)
    }

    #[inline(always)]
    fn or(self, mask: F::Mask, other: Self) -> Self {
        Self { first: select(mask, self.first, other.first), per_row: select(mask, self.per_row, other.per_row) }
    }

    #[inline(always)]
    fn at(self, row: F) -> F {
        self.first + self.per_row * row
    }
}

/// `changes` has one more place in each row than the grid.
#[inline(always)]
fn mark_intervals<F: SimdLanes>(lanes: F, views: usize, cones: &Cones, grid: &Grid, changes: &mut [u32]) {
    let (Grid { min: [x, y], cell, counts: [columns, _], height }, zero) = (*grid, lanes.zero());
    let last = lanes.splat(columns as f32);
    let [no_start, no_end] = [Crossing { first: zero, per_row: zero }, Crossing { first: last, per_row: zero }];
    for batch in batches(lanes, views) {
        let Cone { planes, aperture } = cones.load(batch);
        let Planes { eye, across, upward, forward, sin_wide, sin_tall, near, far } = planes;
        let aperture = aperture.unwrap_or(Aperture { wide: zero, tall: zero });
        let (corner, half) = (Vec3::new(lanes.splat(x), lanes.splat(y), lanes.splat(height)), lanes.splat(cell / 2.0));
        let (start, wide, tall) = (corner - eye + Vec3::new(half, half, zero), forward * sin_wide, forward * sin_tall);

        // One of the near and far planes starts each interval and the other ends it. A side may do either.
        let ((near, near_starts), (far, _)) =
            (Crossing::of(forward, -near, start, cell), Crossing::of(forward, -far, start, cell));
        let (mut starts, mut ends) = ([near.or(near_starts, far); 5], [far.or(near_starts, near); 5]);
        for (side, normal) in [wide + across, wide - across, tall + upward, tall - upward].into_iter().enumerate() {
            let (crossing, is_start) = Crossing::of(normal, [aperture.wide, aperture.tall][side / 2], start, cell);
            (starts[side], ends[side]) = (crossing.or(is_start, no_start), no_end.or(is_start, crossing));
        }

        let mut row = zero;
        for changes in changes.chunks_exact_mut(columns + 1) {
            let (mut from, mut to) = (zero, last - 1.0);
            for (start, end) in starts.iter().zip(&ends) {
                (from, to) = (from.greater(start.at(row)), to.lesser(end.at(row)));
            }
            let (from, to) = (from.lesser(last), to.at_least(-1.0));
            let first = round(from) + zero.flag(round(from).less_than(from));
            let after = (round(to) + zero.flag(!to.less_than(round(to)))).greater(first);
            for (first, after) in first.indices().into_iter().zip(after.indices()).take(F::WIDTH) {
                changes[first as usize] = changes[first as usize].wrapping_add(1);
                changes[after as usize] = changes[after as usize].wrapping_sub(1);
            }
            row = row + 1.0;
        }
    }
}
