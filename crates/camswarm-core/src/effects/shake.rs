//! Shake: noise and impulses, times the view's gain.

use bytemuck::Zeroable;

use super::Effects;
use super::apply::{Rows, Sheet};
use super::collision::Clearance;
use super::impulse::Jolt;
use super::noise::{Loudness, Phases, Waves};
use super::table::Effect;
use crate::lanes::{Lanes, Record, from_floats, select, set_bits, to_floats, with_lanes};
use crate::math::{Quat, TINY, Vec3, mix};
use crate::page::{Adjustments, Page, Tick};
use crate::pose::Output;
use crate::prefetch::Ahead;
use crate::seats::poses_in;
use crate::table::{CHUNK, Column, batches};

/// The columns of noise are a [`Loudness`] and the [`Phases`] of the view's key.
pub const PHASES: usize = Loudness::<f32>::FIELDS;
pub const FIELDS: usize = PHASES + Phases::<f32>::FIELDS;

impl Effects {
    pub(super) fn loudness(&self, view: u16) -> Loudness<f32> {
        self.table.get(view, Effect::Noise, 0).unwrap_or_default()
    }

    /// A view that falls silent keeps its shake until the step has looked for impulses.
    pub(super) fn set_loudness(&mut self, view: u16, loudness: Loudness<f32>, key: u64) {
        let Some(row) = self.table.roster.row(view).filter(|_| loudness != Loudness::default()) else {
            return self.table.take(view, Effect::Noise);
        };
        self.table.give(row, Effect::Shake);
        self.table.give(row, Effect::Noise);
        self.table.set(row, Effect::Noise, 0, loudness);
        self.set_key(view, key);
    }

    pub fn set_key(&mut self, view: u16, key: u64) {
        if let Some(row) = self.table.row(view, Effect::Noise) {
            self.table.set(row, Effect::Noise, PHASES, Phases::of(key));
        }
    }

    /// Lets impulses act on a view that `shows` a pose.
    #[inline]
    pub(super) fn jolt(&mut self, view: u16, shows: &Output) {
        let row = self.table.ensure(view, shows);
        self.table.give(row, Effect::Shake);
    }
}

impl Page {
    /// Lets impulses act on each view within their reach.
    ///
    /// It goes by where they were in the last step. An impulse is faint at its edge, so a step's delay does not show.
    #[inline]
    pub(crate) fn find_jolted_views(&mut self, tick: Tick<'_>, output: &[Output]) {
        let jolts = tick.impulses.jolts();
        if jolts.is_empty() || self.effects.table.count(Effect::Shake) == output.len() {
            return;
        }
        for (poses, first) in output.chunks(CHUNK).zip((0..).step_by(CHUNK)) {
            for at in set_bits(with_lanes!(tick.level, |lanes| reached(lanes, poses, jolts))) {
                let view = first + at as u16;
                let feels = || self.controls.adjustments.get::<Adjustments<f32>>(view).shake_gain > 0.0;
                if self.effects.table.row(view, Effect::Shake).is_none() && !poses[at].0.is_hole() && feels() {
                    self.effects.jolt(view, &poses[at]);
                }
            }
        }
    }
}

#[inline(always)]
fn splat<F: Lanes>(lanes: F, jolt: Jolt<f32>) -> Jolt<F> {
    from_floats(lanes, &to_floats::<_, 10>(jolt))
}

#[inline(always)]
fn reached<F: Lanes>(lanes: F, poses: &[Output], jolts: &[Jolt<f32>]) -> u64 {
    let mut rows = 0;
    for batch in batches(lanes, poses.len()) {
        let position = poses_in(batch, &poses[batch.row(0)..]).position;
        for &jolt in jolts {
            rows |= batch.rows(splat(lanes, jolt).reaches(position));
        }
    }
    rows
}

/// Leaves the move and the turn of the rows' noise in the sheet.
#[inline(always)]
pub fn sway<F: Lanes>(
    lanes: F,
    rows: &Rows<'_>,
    waves: &Waves,
    (columns, next): (&[Column], Ahead),
    sheet: &mut Sheet,
) {
    let (columns, noisy, still) = (&columns[..FIELDS], rows.head.has[Effect::Noise], Vec3::zeroed(lanes));
    for batch in batches(lanes, rows.count) {
        batch.fetch(next, 4 * FIELDS);
        let (phases, noisy) = (batch.load(&columns[PHASES..]), batch.mask(noisy));
        let offset = batch.load::<Quat<F>>(&sheet.rotation).rotate(waves.position(phases, batch.load(columns)));
        batch.store(&mut sheet.shake, select(noisy, offset, still));
        batch.store(&mut sheet.shake[3..], select(noisy, waves.rotation(phases, batch.load(columns)), still));
    }
}

/// Adds impulses to what [`sway`] left, and shakes the poses by it. Returns the rows that have nothing to shake them.
#[inline(always)]
pub fn shake<F: Lanes>(lanes: F, rows: &Rows<'_>, clearances: &[Column], sheet: &mut Sheet) -> u64 {
    let has = rows.head.has;
    if has[Effect::Noise] == 0 {
        sheet.shake = Zeroable::zeroed();
    }
    let mut jolted = 0;
    for &jolt in rows.tick.impulses.jolts() {
        let jolt = splat(lanes, jolt);
        for batch in batches(lanes, rows.count) {
            let share = jolt.share_at(batch.load(&sheet.position));
            let (offset, turn): (Vec3<F>, Vec3<F>) = (batch.load(&sheet.shake), batch.load(&sheet.shake[3..]));
            batch.store(&mut sheet.shake, offset + jolt.offset * share);
            batch.store(&mut sheet.shake[3..], turn + jolt.turn * share);
            jolted |= batch.rows(share.above(0.0));
        }
    }
    let mut unfelt = 0;
    for batch in batches(lanes, rows.count) {
        let Adjustments { shake_gain, .. } = rows.controls.adjustments.gather(batch, rows.views);
        let mut offset = batch.load::<Vec3<F>>(&sheet.shake) * shake_gain;
        if batch.any_of(has[Effect::Collision]) {
            // Collision has cleared only its margin around the near plane.
            let Clearance { strength, margin, .. } = batch.load(clearances);
            let allowed = mix(lanes.splat(1.0), (margin / offset.length().at_least(TINY)).at_most(1.0), strength);
            offset = select(batch.mask(has[Effect::Collision]), offset * allowed, offset);
        }
        let turn = Quat::from_vector(batch.load::<Vec3<F>>(&sheet.shake[3..]) * shake_gain);
        let (position, rotation): (Vec3<F>, Quat<F>) = (batch.load(&sheet.position), batch.load(&sheet.rotation));
        let shaking = batch.mask(has[Effect::Shake]);
        batch.store_where(shaking, &mut sheet.position, position + offset);
        batch.store_where(shaking, &mut sheet.rotation, rotation * turn);
        unfelt |= batch.rows(!shake_gain.above(0.0));
    }
    !has[Effect::Noise] & (!jolted | unfelt)
}
