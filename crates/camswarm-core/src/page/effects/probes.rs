//! What collision asks the host.

use bytemuck::Zeroable;

use super::alike::{Alike, load_shared};
use super::bounds::PROBES_A_STRAY;
use super::frame::EffectRows;
use super::table::{CollisionRow, Effect, ShoulderRow};
use super::{Effects, Waiting};
use crate::base::limits::MAX_METRES;
use crate::kernel::chunk::Inputs;
use crate::kernel::pose_slots::PoseSlots;
use crate::model::input::{Adjustments, Controls};
use crate::model::pose::Output;
use crate::model::probe::{Cast, Probe, ProbeOwners};
use crate::simd::columns::Batches;
use crate::simd::columns::{Batch, CHUNK, Column, Columns, batches};
use crate::simd::lanes::{Record, SimdLanes, set_bits, to_quads, with_lanes};
use crate::simd::math::Vec3;
use crate::simd::prefetch::Ahead;
use crate::stages::effects::collision::corner_reach;
use crate::stages::effects::guard::Promise;

/// The column of a guard's row that has its promise's `widest_deg`.
const WIDEST: usize = Promise::<f32>::FIELDS - 1;

impl Effects {
    /// How many probes the step waits for.
    pub fn probe_count(&self) -> usize {
        match self.waiting {
            Waiting::No => 0,
            Waiting::ForShoulders => self.table.count(Effect::Shoulder),
            Waiting::ForWalls => self.table.count(Effect::Collision) + self.sweep_count(),
            Waiting::ForWayBack => self.strays.len() * PROBES_A_STRAY,
        }
    }

    /// Fills in a probe for each view with a shoulder or with collision, whichever the round is for, in the order of the views.
    pub fn write_probes(
        &mut self,
        controls: &Controls,
        inputs: &Inputs<'_>,
        owners: ProbeOwners<'_>,
        probes: &mut [Probe],
    ) {
        if self.waiting == Waiting::ForWayBack {
            return self.write_way_back(controls, inputs, owners, probes);
        }
        let asking = if self.waiting == Waiting::ForShoulders { Effect::Shoulder } else { Effect::Collision };
        let (probes, sweeps) = probes.split_at_mut(self.table.count(asking));
        if !sweeps.is_empty() {
            self.write_sweeps(controls, inputs, owners, sweeps);
        }
        self.find_places(asking, probes.len(), inputs.shortcuts);
        (0..self.table.chunks.len()).for_each(|chunk| self.table.find_alike(chunk, inputs.shortcuts));
        let mut raw = std::mem::take(&mut self.table.raw);
        let (table, mut slots, mut casts) =
            (&self.table, PoseSlots::new(&mut raw), [Column::zeroed(); Cast::<f32>::FIELDS]);
        for (index, chunk) in table.chunks.iter().enumerate().filter(|(_, chunk)| chunk.has[asking] != 0) {
            table.prefetch_after(index);
            let (views, count) = table.views(index);
            owners.prefetch_after(views[count - 1]);
            let is_shoulders = matches!(asking, Effect::Shoulder);
            let shoulders = if is_shoulders { &[] } else { table.columns_of(index, Effect::Shoulder) };
            let rows = EffectRows::new((&views, count), chunk, shoulders, controls, inputs);
            with_lanes!(inputs.level, |lanes| {
                slots.assign(&views, count);
                cast(lanes, &rows, &slots, &table.columns, index, is_shoulders, &mut casts);
                let places = ProbePlaces { first_row: index * CHUNK, by_row: &self.places, asking: chunk.has[asking] };
                fill_probes(lanes, &rows, &casts, owners, places, probes);
            });
        }
        self.table.raw = raw;
    }

    fn find_places(&mut self, asking: Effect, probes: usize, shortcuts: bool) {
        let (table, views) = (&self.table, self.table.members.views());
        self.places.clear();
        let is_in_order = || views.iter().zip(&views[1..]).fold(true, |so_far, (a, b)| so_far & (a < b));
        if !shortcuts || probes < views.len() || !is_in_order() {
            self.places.resize(views.len(), 0);
            let rows = table.members.in_view_order().filter(|&row| table.chunks[row / CHUNK].has.has(row, asking));
            rows.zip(0..).for_each(|(row, place)| self.places[row] = place);
        }
    }
}

#[inline(always)]
fn cast<F: SimdLanes>(
    lanes: F,
    rows: &EffectRows<'_>,
    raw: &PoseSlots<'_>,
    tables: &[Columns],
    chunk: usize,
    is_shoulders: bool,
    casts: &mut [Column],
) {
    let (table, guards) = (&tables[Effect::Collision as usize], tables[Effect::Guard as usize].chunk(chunk));
    let next_widest = tables[Effect::Guard as usize].ahead(chunk + 1).after(WIDEST * size_of::<Column>());
    // Most views have the lens of their neighbours.
    let (mut lens, mut reach, columns) = ([lanes; 2], lanes, table.chunk(chunk));
    let all = batches(lanes, rows.count).prefetching(raw.after(rows.views[rows.count - 1]), size_of::<Output>());
    let Alike { fitting, promise, .. } = &rows.chunk.alike;
    let all = all.prefetching(next_widest, if promise.is_some() { 0 } else { size_of::<f32>() });
    let shoulders = &tables[Effect::Shoulder as usize];
    let (next, bytes) =
        if is_shoulders { (shoulders.ahead(chunk + 1), size_of::<Vec3<f32>>()) } else { rows.next_detours() };
    let all = all.prefetching(next, bytes);
    for batch in
        all.prefetching(table.ahead(chunk + 1), if fitting.is_some() { 0 } else { size_of::<CollisionRow<f32>>() })
    {
        let (CollisionRow { clearance, near, pull_in }, Adjustments { aspect, .. }) =
            (rows.collision(batch, columns), rows.adjustments(batch));
        let mut poses = raw.of(batch).poses();
        // The guard may yet open the lens.
        poses.fov_deg = poses.fov_deg.greater(load_shared::<Promise<F>>(batch, *promise, guards).widest_deg);
        let differs = ((poses.fov_deg - lens[0]).abs() + (aspect - lens[1]).abs()).above(0.0);
        if batch.any(differs) || Batch::<F>::holds_every_guard(rows.inputs.shortcuts) {
            (lens, reach) = ([poses.fov_deg, aspect], corner_reach(poses.fov_deg, aspect));
        }
        let mut radius = (near * reach + clearance.margin).at_most(MAX_METRES);
        let ((origin, detour), mut end) = (rows.origin(batch, clearance), poses.position + pull_in.carried);
        if is_shoulders {
            let offset = batch.load::<ShoulderRow<F>>(shoulders.chunk(chunk)).offset;
            // The way back from the shoulder must not start in touch with what stopped it.
            (end, radius) = (origin + rows.shoulder(batch, offset, poses.rotation), radius * 1.02);
        } else if let Some(detour) = detour {
            end = end + detour;
        }
        batch.store(casts, Cast::between(origin, end, radius));
    }
}

/// Where a chunk's probes go among the page's.
struct ProbePlaces<'a> {
    first_row: usize,
    /// It is empty if each probe's place is its row.
    by_row: &'a [u16],
    /// The rows that have a probe.
    asking: u64,
}

#[inline(always)]
fn fill_probes<F: SimdLanes>(
    lanes: F,
    rows: &EffectRows<'_>,
    casts: &[Column],
    owners: ProbeOwners<'_>,
    ProbePlaces { first_row: first, by_row: places, asking }: ProbePlaces<'_>,
    probes: &mut [Probe],
) {
    let (views, subjects) = (rows.views, &rows.chunk.subjects);
    let next = Ahead::at(probes.as_ptr().wrapping_add(first + CHUNK));
    for batch in batches(lanes, rows.count).prefetching(next, size_of::<Probe>()) {
        let cast = batch.load::<Cast<F>>(casts).quads();
        let in_order = probes.get_mut(first + batch.row(0)..).and_then(|rest| rest.get_mut(..F::WIDTH));
        if let Some(in_order) = in_order.filter(|_| places.is_empty()) {
            F::scatter_two(
                cast,
                #[inline(always)]
                |lane, cast| owners.fill(&mut in_order[lane], &cast, views[batch.row(lane)], subjects[batch.row(lane)]),
            );
            continue;
        }
        let by_lane = to_quads::<Cast<F>, 2>(lanes, batch.load(casts));
        for row in set_bits(asking & batch.all_rows()).map(|row| row % CHUNK) {
            let probe = &mut probes[places.get(first + row).map_or(first + row, |&place| place.into())];
            owners.fill(probe, &by_lane[row % F::WIDTH], views[row], subjects[row]);
        }
    }
}
