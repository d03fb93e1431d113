//! Collision that goes round by a shoulder. That has a round of probes before the walls', and what stops it moves both
//! ends of the way.

use super::Effects;
use super::frame::EffectRows;
use super::table::{Effect, ShoulderRow};
use crate::kernel::chunk::Inputs;
use crate::kernel::pose_slots::PoseSlots;
use crate::model::input::Controls;
use crate::model::pose::Output;
use crate::model::probe::{Hits, Probe};
use crate::simd::columns::{Batch, Batches, CHUNK, Column, Columns, batches};
use crate::simd::lanes::{SimdLanes, with_lanes};
use crate::simd::math::Vec3;
use crate::stages::effects::collision::Obstruction;
use crate::stages::effects::gentle::{Detour, Tuck};

impl Effects {
    /// A view's shoulder, or zeros if it has none.
    pub(super) fn shoulder_of(&self, view: u16) -> ShoulderRow<f32> {
        self.table.get(view, Effect::Shoulder).unwrap_or_default()
    }

    /// Only a view with collision has a shoulder, and only if its `offset` is not zero.
    pub(super) fn set_shoulder(&mut self, view: u16, shoulder: ShoulderRow<f32>) {
        let Some(row) = self.table.row(view, Effect::Collision).filter(|_| shoulder.offset != Vec3::default()) else {
            return self.table.take(view, Effect::Shoulder);
        };
        self.table.give(row, Effect::Shoulder);
        self.table.set(row, Effect::Shoulder, shoulder);
    }

    /// Tucks in each shoulder as far as these hits ask.
    pub(super) fn tuck_shoulders(&mut self, hits: Hits<'_>, controls: &Controls, inputs: &Inputs<'_>) {
        let table = &mut self.table;
        let mut raw = std::mem::take(&mut table.raw);
        let mut slots = PoseSlots::new(&mut raw);
        for index in 0..table.chunks.len() {
            if table.chunks[index].has[Effect::Shoulder] == 0 {
                continue;
            }
            table.prefetch_after(index);
            table.find_alike(index, inputs.shortcuts);
            let ((views, count), mut free) = (table.views(index), [Column([Probe::CLEAR; CHUNK])]);
            hits.fill(&mut free[0].0[..count], index * CHUNK, &self.places);
            let rows = EffectRows::new((&views, count), &table.chunks[index], &[], controls, inputs);
            let [collisions, .., shoulders] = &mut table.columns[..] else { continue };
            with_lanes!(inputs.level, |lanes| {
                slots.assign(&views, count);
                tuck(lanes, &rows, &slots, &free, collisions.chunk(index), shoulders, index);
            });
        }
        table.raw = raw;
    }
}

#[inline(always)]
fn tuck<F: SimdLanes>(
    lanes: F,
    rows: &EffectRows<'_>,
    raw: &PoseSlots<'_>,
    free: &[Column; 1],
    collisions: &[Column],
    table: &mut Columns,
    chunk: usize,
) {
    let all = batches(lanes, rows.count).prefetching(raw.after(rows.views[rows.count - 1]), size_of::<Output>());
    let (all, columns) =
        (all.prefetching(table.ahead(chunk + 1), size_of::<ShoulderRow<f32>>()), table.chunk_mut(chunk));
    for batch in all {
        let ShoulderRow { offset, tuck, .. } = batch.load(columns);
        let shoulder = rows.shoulder(batch, offset, raw.of(batch).rotations());
        let (last, obstruction) = (tuck.pull_in(), Obstruction::new(-shoulder, batch.load(free)));
        let any_easing = batch.any(last.is_easing(obstruction)) || Batch::<F>::holds_every_guard(rows.inputs.shortcuts);
        let clearance = rows.collision(batch, collisions).clearance;
        let tuck = Tuck::of(last.step(obstruction, clearance, lanes.splat(rows.inputs.dt), any_easing));
        let end = shoulder * -tuck.pull;
        batch.store(columns, ShoulderRow { offset, tuck, detour: Detour { origin: shoulder + end, end } });
    }
}
