//! The views whose collision has a [`Gentleness`]. They are taken one at a time, around the pass that all views share.
//!
//! A shoulder has a round of probes before the walls', and what stops it moves both ends of the way. A patient view has
//! a second probe in the walls' round, from where it was shown to where it would stand.

use super::Effects;
use super::table::{CollisionRow, Effect};
use crate::kernel::chunk::Inputs;
use crate::model::input::Controls;
use crate::model::probe::{Cast, Hits, Probe, ProbeOwners};
use crate::simd::columns::SparseSet;
use crate::simd::lanes::record;
use crate::simd::math::{Quat, Vec3};
use crate::stages::effects::collision::{Obstruction, PullIn};
use crate::stages::effects::gentle::{Gentleness, Way, kept_distance};

/// A probe is at least this long, in metres, so that one which starts inside something counts as stopped.
const LEAST_SWEEP: f32 = 1e-3;

record! {
    /// What a shoulder adds to the two ends of a view's way.
    pub struct Detour<F> { origin: Vec3<F>, end: Vec3<F> }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Gentle {
    pub amounts: Gentleness<f32>,
    /// The pull on its shoulder.
    tuck: PullIn<f32>,
    blocked_for: f32,
    /// Where collision last left it, if it is patient and has not started afresh.
    stood_at: Option<Vec3<f32>>,
    /// The rest is of this step.
    pub detour: Detour<f32>,
    /// How far its way counts as free.
    pub free: f32,
}

#[cfg(feature = "save")]
crate::base::codec::fields!(Gentle { amounts, tuck, blocked_for, stood_at } else { detour: Detour::default(), free: 0.0 });

impl Gentle {
    pub fn start_afresh(&mut self) {
        *self = Self { amounts: self.amounts, ..Self::default() };
    }

    pub fn shift(&mut self, by: Vec3<f32>) {
        self.stood_at = self.stood_at.map(|position| (position + by).bounded());
    }

    fn has_shoulder(&self) -> bool {
        self.amounts.shoulder != Vec3::default()
    }

    fn sweeps(&self) -> bool {
        self.amounts.ignore_for > 0.0 && self.stood_at.is_some()
    }
}

/// Their rows, in the order of their views.
fn rows_that(gentle: &SparseSet<Gentle>, are: fn(&Gentle) -> bool) -> impl Iterator<Item = usize> {
    gentle.in_view_order().filter(move |&row| are(&gentle.rows[row]))
}

impl Effects {
    pub(super) fn set_gentleness(&mut self, view: u16, amounts: Gentleness<f32>) {
        if amounts == Gentleness::default() || self.table.row(view, Effect::Collision).is_none() {
            self.gentle.remove(view);
        } else {
            let row = self.gentle.ensure(view, Gentle::default());
            self.gentle.rows[row].amounts = amounts;
        }
    }

    pub(super) fn shoulder_count(&self) -> usize {
        self.gentle.rows.iter().filter(|gentle| gentle.has_shoulder()).count()
    }

    pub(super) fn sweep_count(&self) -> usize {
        self.gentle.rows.iter().filter(|gentle| gentle.sweeps()).count()
    }

    /// A view's shoulder in the world's axes. It turns with the view's heading.
    fn shoulder(&self, row: usize, controls: &Controls) -> Vec3<f32> {
        let (view, Vec3 { x, y, z }) = (self.gentle.views()[row], self.gentle.rows[row].amounts.shoulder);
        let (rotation, horizon) = (Quat::from(self.table.raw[usize::from(view)].0.rotation), controls.horizon(view));
        // The picture's right is level however far it looks down, and shrinks smoothly if it rolls.
        let right = horizon.map_or(rotation, |horizon| horizon.inverse() * rotation).axes()[0];
        let level = Vec3::new(right.x * x - right.y * y, right.y * x + right.x * y, z);
        horizon.map_or(level, |horizon| horizon.rotate(level))
    }

    pub(super) fn write_shoulders(
        &self,
        controls: &Controls,
        inputs: &Inputs<'_>,
        owners: ProbeOwners<'_>,
        probes: &mut [Probe],
    ) {
        for (row, probe) in rows_that(&self.gentle, Gentle::has_shoulder).zip(probes) {
            let view = self.gentle.views()[row];
            let origin = self.origin(view, controls, inputs).unwrap_or_default();
            // The way back from the shoulder must not start in touch with what stopped it.
            let radius = self.probe_radius(view, controls) * 1.02;
            self.fill_probe(probe, view, Cast::between(origin, origin + self.shoulder(row, controls), radius), owners);
        }
    }

    /// Tucks in each shoulder as far as these hits ask.
    pub(super) fn tuck_shoulders(&mut self, hits: Hits<'_>, controls: &Controls, dt: f32) {
        let mut probe = 0;
        for view in 0..self.table.raw.len() as u16 {
            let Some(row) = self.gentle.row(view).filter(|&row| self.gentle.rows[row].has_shoulder()) else { continue };
            let (shoulder, own) = (self.shoulder(row, controls), self.collision_of(view));
            let gentle = &mut self.gentle.rows[row];
            gentle.tuck = gentle.tuck.step(Obstruction::new(-shoulder, hits.get(probe)), own.clearance, dt, true);
            let end = shoulder * -gentle.tuck.pull;
            (gentle.detour, probe) = (Detour { origin: shoulder + end, end }, probe + 1);
        }
    }

    pub(super) fn forget_detours(&mut self) {
        self.gentle.rows.iter_mut().for_each(|gentle| gentle.detour = Detour::default());
    }

    fn collision_of(&self, view: u16) -> CollisionRow<f32> {
        self.table.get(view, Effect::Collision).unwrap_or_default()
    }

    /// The start of a view's way, and the line from there to its end.
    fn way(&self, row: usize, controls: &Controls, inputs: &Inputs<'_>) -> (Vec3<f32>, Vec3<f32>) {
        let (view, detour) = (self.gentle.views()[row], self.gentle.rows[row].detour);
        let origin = self.origin(view, controls, inputs).unwrap_or_default() + detour.origin;
        (origin, self.raw_position(view) + self.collision_of(view).pull_in.carried + detour.end - origin)
    }

    fn sweep(&self, row: usize, controls: &Controls, inputs: &Inputs<'_>) -> Cast<f32> {
        let (view, (origin, line)) = (self.gentle.views()[row], self.way(row, controls, inputs));
        let kept = kept_distance(self.collision_of(view).pull_in, line.length()) / line.length().max(1e-9);
        let cast = Cast::between(
            self.gentle.rows[row].stood_at.unwrap_or_default(),
            origin + line * kept,
            self.probe_radius(view, controls),
        );
        Cast { length: cast.length.max(LEAST_SWEEP), ..cast }
    }

    pub(super) fn write_sweeps(
        &self,
        controls: &Controls,
        inputs: &Inputs<'_>,
        owners: ProbeOwners<'_>,
        probes: &mut [Probe],
    ) {
        for (row, probe) in rows_that(&self.gentle, Gentle::sweeps).zip(probes) {
            self.fill_probe(probe, self.gentle.views()[row], self.sweep(row, controls, inputs), owners);
        }
    }

    /// Works out how far each view's way counts as free. The sweeps' hits follow those of all the page's ways.
    pub(super) fn judge_ways(&mut self, hits: Hits<'_>, controls: &Controls, inputs: &Inputs<'_>) {
        let mut sweep = self.table.count(Effect::Collision);
        for view in 0..self.table.raw.len() as u16 {
            let Some((row, member)) = self.gentle.row(view).zip(self.table.members.row(view)) else { continue };
            let free = hits.get(self.places.get(member).map_or(member, |&place| place.into()));
            let Gentleness { min_distance, ignore_for, .. } = self.gentle.rows[row].amounts;
            if min_distance == 0.0 && ignore_for == 0.0 {
                (self.gentle.rows[row].free, self.gentle.rows[row].blocked_for) = (free, 0.0);
                continue;
            }
            let sweeps = self.gentle.rows[row].sweeps();
            let way = Way {
                length: self.way(row, controls, inputs).1.length(),
                free,
                would_touch: !sweeps || hits.get(sweep) < self.sweep(row, controls, inputs).length,
            };
            let (pull_in, gentle) = (self.collision_of(view).pull_in, &mut self.gentle.rows[row]);
            gentle.free = gentle.amounts.free(way, pull_in, &mut gentle.blocked_for, inputs.dt);
            // A way that is free to its end must be so however its length is rounded.
            gentle.free = if gentle.free >= way.length { Probe::CLEAR } else { gentle.free };
            sweep += usize::from(sweeps);
        }
    }

    pub(super) fn note_places(&mut self) {
        for row in 0..self.gentle.rows.len() {
            let view = self.gentle.views()[row];
            let is_patient = self.gentle.rows[row].amounts.ignore_for > 0.0;
            self.gentle.rows[row].stood_at = is_patient.then(|| self.raw_position(view) + self.moved(view));
        }
    }
}
