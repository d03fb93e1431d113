//! The views whose collision has a least distance or patience. They are taken one at a time, around the pass that all
//! views share.
//!
//! A patient view has a second probe in the walls' round, from where it was shown to where it would stand.

use super::Effects;
use super::table::{CollisionRow, Effect, ShoulderRow};
use crate::kernel::chunk::Inputs;
use crate::model::input::Controls;
use crate::model::probe::{Cast, Hits, Probe, ProbeOwners};
use crate::simd::math::Vec3;
use crate::stages::effects::gentle::{Gentleness, Way, kept_distance};

/// A probe is at least this long, in metres, so that one which starts inside something counts as stopped.
const LEAST_SWEEP: f32 = 1e-3;

#[derive(Clone, Copy, Debug, Default)]
pub struct Gentle {
    /// Its shoulder is zero, since that has columns of its own.
    amounts: Gentleness<f32>,
    pub blocked_for: f32,
    /// Where collision last left it, if it is patient and has not started afresh.
    pub stood_at: Option<Vec3<f32>>,
    /// How far its way counts as free in this step.
    pub free: f32,
}

impl Gentle {
    pub fn start_afresh(&mut self) {
        *self = Self { amounts: self.amounts, ..Self::default() };
    }

    pub fn shift(&mut self, by: Vec3<f32>) {
        self.stood_at = self.stood_at.map(|position| (position + by).bounded());
    }

    fn sweeps(&self) -> bool {
        self.amounts.ignore_for > 0.0 && self.stood_at.is_some()
    }
}

impl Effects {
    pub(super) fn gentleness(&self, view: u16) -> Gentleness<f32> {
        let amounts = self.gentle.get(view).map(|gentle| gentle.amounts).unwrap_or_default();
        Gentleness { shoulder: self.shoulder_of(view).offset, ..amounts }
    }

    pub(super) fn set_gentleness(&mut self, view: u16, amounts: Gentleness<f32>) {
        self.set_shoulder(view, ShoulderRow { offset: amounts.shoulder, ..self.shoulder_of(view) });
        let amounts = Gentleness { shoulder: Vec3::default(), ..amounts };
        if amounts == Gentleness::default() || self.table.row(view, Effect::Collision).is_none() {
            self.gentle.remove(view);
        } else {
            let row = self.gentle.ensure(view, Gentle::default());
            self.gentle.rows[row].amounts = amounts;
        }
    }

    pub(super) fn sweep_count(&self) -> usize {
        self.gentle.rows.iter().filter(|gentle| gentle.sweeps()).count()
    }

    fn collision_of(&self, view: u16) -> CollisionRow<f32> {
        self.table.get(view, Effect::Collision).unwrap_or_default()
    }

    /// The start of a view's way, and the line from there to its end.
    fn way(&self, row: usize, controls: &Controls, inputs: &Inputs<'_>) -> (Vec3<f32>, Vec3<f32>) {
        let view = self.gentle.views()[row];
        let detour = self.shoulder_of(view).detour;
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
        for (row, probe) in self.gentle.in_view_order().filter(|&row| self.gentle.rows[row].sweeps()).zip(probes) {
            self.fill_probe(probe, self.gentle.views()[row], self.sweep(row, controls, inputs), owners);
        }
    }

    /// Works out how far each view's way counts as free. The sweeps' hits follow those of all the page's ways.
    pub(super) fn judge_ways(&mut self, hits: Hits<'_>, controls: &Controls, inputs: &Inputs<'_>) {
        let mut sweep = self.table.count(Effect::Collision);
        for view in 0..self.table.raw.len() as u16 {
            let Some((row, member)) = self.gentle.row(view).zip(self.table.members.row(view)) else { continue };
            let free = hits.get(self.places.get(member).map_or(member, |&place| place.into()));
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
