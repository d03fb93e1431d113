//! A view's effects.

use super::Effects;
use super::gentle::Gentle;
use super::table::{CollisionRow, Effect, GuardRow, RollRow, ShoulderRow};
use crate::base::codec::Occupied;
use crate::base::codec::{Loaded, Reader, Writer, ensure, fields};
use crate::model::pose::{FOV_RANGE_DEG, Output, Pose};
use crate::simd::columns::CHUNK;
use crate::simd::lanes::{Quad, Record};
use crate::simd::math::Vec3;
use crate::simd::saved::records;
use crate::stages::camera::Camera;
use crate::stages::effects::collision::PullIn;
use crate::stages::effects::gentle::{Gentleness, Tuck};

/// The later fields start as zeros.
const COLLISION_FIELDS_IN_VERSION_1: usize = 13;

records!(GuardRow<f32>);

struct SavedGentleness {
    amounts: Gentleness<f32>,
    tuck: PullIn<f32>,
    blocked_for: f32,
    stood_at: Option<Vec3<f32>>,
}

fields!(SavedGentleness { amounts, tuck, blocked_for, stood_at });

impl Effects {
    fn saved_gentleness(&self, view: u16) -> Option<SavedGentleness> {
        let (amounts, tuck) = (self.gentleness(view), self.shoulder_of(view).tuck.pull_in());
        let Gentle { blocked_for, stood_at, .. } = self.gentle.get(view).copied().unwrap_or_default();
        (amounts != Gentleness::default()).then_some(SavedGentleness { amounts, tuck, blocked_for, stood_at })
    }

    pub(crate) fn save_view(&self, view: u16, out: &mut Writer) {
        let table = &self.table;
        out.maybe(table.members.row(view), |out, row| {
            let Output(raw) = table.raw[usize::from(view)];
            out.put(&(raw, self.fades.get(view).copied()));
            out.maybe(table.row(view, Effect::Collision), |out, _| {
                out.put(&table.chunks[row / CHUNK].subjects[row % CHUNK]);
                table.columns[Effect::Collision as usize].save_row(row, 0..CollisionRow::<f32>::FIELDS, out);
            });
            out.put(&table.get(view, Effect::Roll).map(|row: RollRow<f32>| row.angle));
            out.put(&table.row(view, Effect::Shake).map(|_| (self.unshaken(view, raw), self.amounts(view).noise)));
            out.put(&table.get::<GuardRow<f32>>(view, Effect::Guard).map(|row| (row, self.guarded[usize::from(view)])));
            out.put(&(self.confined.get(view).copied(), self.saved_gentleness(view)));
        });
    }

    /// `live` is the view's camera, from which it gets the guard that version 1 did not have.
    pub(crate) fn load_view(
        &mut self,
        view: u16,
        key: u64,
        live: Option<&Camera>,
        input: &mut Reader<'_>,
        targets: &Occupied,
    ) -> Loaded {
        let Some((raw, fade)) = input.get()? else { return Ok(()) };
        let row = self.table.ensure(view, &Output(raw));
        if let Some(fade) = fade {
            self.fades.ensure(view, fade);
            self.make_room_for_subject(view);
        }
        if let Some(subject) = input.get()? {
            ensure(targets.has(subject), "a view's collision casts from no target")?;
            self.table.give(row, Effect::Collision);
            self.table.chunks[row / CHUNK].subjects[row % CHUNK] = subject;
            let fields = if input.version == 1 { COLLISION_FIELDS_IN_VERSION_1 } else { CollisionRow::<f32>::FIELDS };
            self.table.columns[Effect::Collision as usize].load_row(row, 0..fields, input)?;
        }
        self.set_roll(view, input.get::<Option<f32>>()?.unwrap_or(0.0));
        // The pose before shake follows from the rest.
        if let Some((_, loudness)) = input.get::<Option<(Pose, _)>>()? {
            self.table.give(row, Effect::Shake);
            self.set_loudness(view, loudness, key);
        }
        let guard: Option<(GuardRow<f32>, Quad)> = input.since(2)?;
        if guard.is_some() {
            self.table.give(row, Effect::Guard);
        }
        if let Some(promise) = guard.map(|(guard, _)| guard.promise).or(live.map(Camera::promise)) {
            self.set_guard(view, || promise, promise, 1.0);
        }
        ensure(
            self.table.row(view, Effect::Collision) <= self.table.row(view, Effect::Guard),
            "a view's collision lacks its guard",
        )?;
        if let Some(((guard, subject), row)) = guard.zip(self.table.row(view, Effect::Guard)) {
            ensure(guard.fov_deg.max(guard.promise.widest_deg) <= FOV_RANGE_DEG[1], "a view's guard is out of range")?;
            self.table.set(row, Effect::Guard, guard);
            self.guarded[usize::from(view)] = subject;
        }
        if let Some(confined) = input.since(2)? {
            self.confined.ensure(view, confined);
        }
        if let Some(SavedGentleness { amounts, tuck, blocked_for, stood_at }) = input.since(2)? {
            self.set_gentleness(view, amounts);
            self.set_shoulder(view, ShoulderRow { tuck: Tuck::of(tuck), ..self.shoulder_of(view) });
            self.gentle
                .get_mut(view)
                .into_iter()
                .for_each(|own| (own.blocked_for, own.stood_at) = (blocked_for, stood_at));
        }
        Ok(())
    }
}
