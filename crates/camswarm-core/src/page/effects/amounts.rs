//! Reading and setting how much of each effect one view has.

use super::Effects;
use super::table::{CollisionRow, Effect, GuardRow, NoiseRow, RollRow};
use crate::model::pose::Output;
use crate::simd::columns::{CHUNK, grow};
use crate::simd::math::{Vec3, half_sin_cos, metres, mix};
use crate::stages::effects::Amounts;
use crate::stages::effects::collision::{Clearance, PullIn};
use crate::stages::effects::dutch::Roll;
use crate::stages::effects::guard::Promise;
use crate::stages::effects::noise::{Loudness, Phases};

/// A step of the fade from one camera's collision to another's.
pub struct ClearanceFade<'a> {
    /// It is changed when another subject takes over.
    pub from: &'a mut Option<Clearance<f32>>,
    pub to: Option<Clearance<f32>>,
    /// The share of `to`.
    pub weight: f32,
    /// The target of the live camera's body.
    pub subject: u32,
    pub near: f32,
    /// The share of what is left of the blend that this step takes.
    pub share: f32,
}

impl Effects {
    pub(super) fn amounts(&self, view: u16) -> Amounts {
        Amounts {
            roll: self.table.get(view, Effect::Roll).map_or(0.0, |row: RollRow<f32>| row.angle),
            noise: self.table.get(view, Effect::Noise).map(|row: NoiseRow<f32>| row.loudness).unwrap_or_default(),
            clearance: self.table.get(view, Effect::Collision).map(|row: CollisionRow<f32>| row.clearance),
            gentleness: self.gentleness(view),
        }
    }

    /// How far collision has moved a view.
    pub fn moved(&self, view: u16) -> Vec3<f32> {
        self.table.get::<CollisionRow<f32>>(view, Effect::Collision).unwrap_or_default().pull_in.moved
    }

    pub(super) fn set_roll(&mut self, view: u16, angle: f32) {
        let Some(row) = self.table.members.row(view).filter(|_| angle != 0.0) else {
            return self.table.take(view, Effect::Roll);
        };
        let (sin, cos) = half_sin_cos(angle);
        self.table.give(row, Effect::Roll);
        self.table.set(row, Effect::Roll, RollRow { angle, roll: Roll { sin, cos } });
    }

    /// A view that falls silent keeps its shake until the step has looked for impulses.
    pub(super) fn set_loudness(&mut self, view: u16, loudness: Loudness<f32>, key: u64) {
        let Some(row) = self.table.members.row(view).filter(|_| loudness != Loudness::default()) else {
            return self.table.take(view, Effect::Noise);
        };
        self.table.give(row, Effect::Shake);
        self.table.give(row, Effect::Noise);
        self.table.set(row, Effect::Noise, NoiseRow { loudness, phases: Phases::of(key) });
    }

    pub fn set_key(&mut self, view: u16, key: u64) {
        if let Some(NoiseRow { loudness, .. }) = self.table.get(view, Effect::Noise) {
            self.set_loudness(view, loudness, key);
        }
    }

    /// Moves a view's guard by a `share` of the way to a camera's promise. A new one starts from `first`.
    pub(super) fn set_guard(&mut self, view: u16, first: impl FnOnce() -> Promise<f32>, to: Promise<f32>, share: f32) {
        let row = self.table.row(view, Effect::Collision).or(self.table.row(view, Effect::Roll));
        let Some(row) = row.or(self.table.row(view, Effect::Guard)) else { return };
        let own =
            self.table.get(view, Effect::Guard).unwrap_or_else(|| GuardRow { promise: first(), ..GuardRow::default() });
        let promise = if share < 1.0 { mix(own.promise, to, share) } else { to };
        self.table.give(row, Effect::Guard);
        self.table.set(row, Effect::Guard, GuardRow { promise, ..own });
        self.make_room_for_subject(view);
    }

    pub(super) fn make_room_for_subject(&mut self, view: u16) {
        let missing = (usize::from(view) + 1).saturating_sub(self.guarded.len());
        grow(&mut self.guarded, missing, [0.0; 4]);
    }

    /// Lets impulses act on a view with this `shown` pose.
    #[inline]
    pub(super) fn jolt(&mut self, view: u16, shown: &Output) {
        let row = self.table.ensure(view, shown);
        self.table.give(row, Effect::Shake);
    }

    pub(super) fn set_clearance(&mut self, view: u16, fade: ClearanceFade<'_>) {
        let ClearanceFade { from: start, to: end, weight, subject, near, share } = fade;
        let off =
            |other: Option<Clearance<f32>>| Clearance { strength: 0.0, loyalty: 1.0, ..other.unwrap_or_default() };
        let (mut from, to, table) = (start.unwrap_or(off(end)), end.unwrap_or(off(*start)), &mut self.table);
        let Some(row) = table.members.row(view).filter(|_| mix(from.strength, to.strength, weight) > 0.0) else {
            return table.take(view, Effect::Collision);
        };
        let before: Option<CollisionRow<f32>> = table.get(view, Effect::Collision);
        let (mut clearance, mut pull_in) = (mix(from, to, weight), before.unwrap_or_default().pull_in);
        pull_in.carried = pull_in.carried * (1.0 - share);
        table.give(row, Effect::Collision);
        let cast_from = &mut table.chunks[row / CHUNK].subjects[row % CHUNK];
        if before.is_none() {
            *cast_from = subject;
        }
        // A point between two subjects may be inside a wall, so it casts from one and then from the other.
        if *cast_from != subject {
            (clearance.loyalty, clearance.height) = (from.loyalty * (1.0 - weight), from.height);
            if clearance.loyalty < 0.5 {
                (from.loyalty, from.height) = (1.0, to.height);
                (clearance, *start, *cast_from) = (mix(from, to, weight), Some(from), subject);
                // The new subject's probe goes to where the view is, and from there back to its cameras.
                let carried = pull_in.moved * (f32::from(share < 1.0) / clearance.strength.max(1e-3));
                pull_in = PullIn { carried, ..PullIn::default() };
                self.forget_ways(view);
            }
        }
        self.table.set(row, Effect::Collision, CollisionRow { clearance, near: metres(near), pull_in });
    }
}
