//! What collision asks the host.

use bytemuck::Zeroable;

use super::Effects;
use super::collision::{Clearance, NEAR, origin};
use super::table::{Effect, Head};
use crate::lanes::{Lanes, Level, set_bits, to_quads, with_lanes};
use crate::limits::MAX_METRES;
use crate::math::half_sin_cos;
use crate::page::{Adjustments, Controls};
use crate::pose::Output;
use crate::prefetch::Ahead;
use crate::probe::{Cast, Names, Probe};
use crate::seats::Seats;
use crate::table::{CHUNK, Column, batches};
use crate::targets::MotionTable;

struct Rows<'a> {
    count: usize,
    raw: &'a Seats<'a>,
    views: &'a [u16; CHUNK],
    head: &'a Head,
    columns: &'a [Column],
    controls: &'a Controls,
    motions: MotionTable<'a>,
}

impl Effects {
    /// How many probes the step waits for.
    pub fn probe_count(&self) -> usize {
        if self.waiting { self.table.count(Effect::Collision) } else { 0 }
    }

    /// Fills in a probe for each view with collision, in the order of the views.
    pub fn write_probes(
        &mut self,
        (level, motions): (Level, MotionTable<'_>),
        controls: &Controls,
        names: Names<'_>,
        probes: &mut [Probe],
    ) {
        self.find_places(probes.len());
        let mut raw = std::mem::take(&mut self.table.raw);
        let (table, mut seats, mut casts) = (&self.table, Seats::new(&mut raw), [Column::zeroed(); 8]);
        for (chunk, head) in table.heads.iter().enumerate().filter(|(_, head)| head.has[Effect::Collision] != 0) {
            table.prefetch(chunk + 1);
            let ((views, count), columns) = (table.views(chunk), &table.columns[Effect::Collision as usize]);
            names.prefetch_after(views[count - 1]);
            let ahead = [seats.after(views[count - 1]), columns.ahead(chunk + 1)];
            with_lanes!(level, |lanes| {
                seats.assign(&views, count);
                let rows =
                    Rows { count, raw: &seats, views: &views, head, columns: columns.chunk(chunk), controls, motions };
                cast(lanes, &rows, ahead, &mut casts);
                name(lanes, &rows, (&casts, names), (chunk * CHUNK, &self.places), probes);
            });
        }
        self.table.raw = raw;
    }

    fn find_places(&mut self, probes: usize) {
        let (table, views) = (&self.table, self.table.roster.views());
        self.places.clear();
        if probes < views.len() || !views.iter().zip(&views[1..]).fold(true, |so_far, (a, b)| so_far & (a < b)) {
            self.places.resize(views.len(), 0);
            let colliding =
                table.roster.in_view_order().filter(|&row| table.heads[row / CHUNK].has.has(row, Effect::Collision));
            colliding.zip(0..).for_each(|(row, place)| self.places[row] = place);
        }
    }
}

/// The radius of the sphere through the near plane's corners, which holds it whichever way the view turns, for each metre of `near`.
#[inline(always)]
fn corner<F: Lanes>(fov_deg: F, aspect: F) -> F {
    let (sin, cos) = half_sin_cos(fov_deg * 1.0_f32.to_radians());
    (cos * cos + sin * sin * (aspect * aspect + 1.0)).sqrt() / cos
}

#[inline(always)]
fn cast<F: Lanes>(lanes: F, rows: &Rows<'_>, [next_raw, next_columns]: [Ahead; 2], casts: &mut [Column; 8]) {
    // Most views have the lens of their neighbours.
    let (mut lens, mut reach) = ([lanes; 2], lanes);
    for batch in batches(lanes, rows.count) {
        batch.fetch(next_raw, size_of::<Output>());
        batch.fetch(next_columns, 4 * (NEAR + 1));
        let (clearance, near): (Clearance<F>, F) = (batch.load(rows.columns), batch.load(&rows.columns[NEAR..]));
        let Adjustments { aspect, .. } = rows.controls.adjustments.gather(batch, rows.views);
        let poses = rows.raw.of(batch).poses();
        if batch.any(((poses.fov_deg - lens[0]).abs() + (aspect - lens[1]).abs()).above(0.0)) {
            (lens, reach) = ([poses.fov_deg, aspect], corner(poses.fov_deg, aspect));
        }
        let radius = (near * reach + clearance.margin).at_most(MAX_METRES);
        let origin = origin(batch, rows.motions, &rows.head.subjects, clearance.height);
        batch.store(casts, Cast::between(origin, poses.position, radius));
    }
}

#[inline(always)]
fn name<F: Lanes>(
    lanes: F,
    rows: &Rows<'_>,
    (casts, names): (&[Column; 8], Names<'_>),
    (first, places): (usize, &[u16]),
    probes: &mut [Probe],
) {
    let (views, subjects) = (rows.views, &rows.head.subjects);
    let (colliding, next) = (rows.head.has[Effect::Collision], Ahead::at(probes.as_ptr().wrapping_add(first + CHUNK)));
    for batch in batches(lanes, rows.count) {
        batch.fetch(next, size_of::<Probe>());
        let by_lane = to_quads::<Cast<F>, 2>(lanes, batch.load(casts));
        let fill =
            |probe: &mut Probe, row: usize| names.fill(probe, &by_lane[row % F::WIDTH], views[row], subjects[row]);
        match probes
            .get_mut(first + batch.row(0)..)
            .and_then(|rest| rest.get_mut(..F::WIDTH))
            .filter(|_| places.is_empty())
        {
            Some(in_order) => in_order.iter_mut().zip(0..).for_each(|(probe, lane)| fill(probe, batch.row(lane))),
            None => {
                for row in set_bits(colliding & batch.all_rows()) {
                    fill(&mut probes[places.get(first + row).map_or(first + row, |&place| place.into())], row % CHUNK);
                }
            }
        }
    }
}
