//! Running a page's blends, a chunk at a time.

use bytemuck::Zeroable;

use super::clocks::{BlendEntry, Clocks};
use super::levelling::LevelledBlends;
use super::{Blends, CHUNKS_AHEAD, StoredShot};
use crate::base::instruction_set::Level;
use crate::kernel::chunk::Inputs;
use crate::kernel::passes::body::Upcoming;
use crate::kernel::pose_slots::PoseSlots;
use crate::model::input::Controls;
use crate::model::pose::{Output, Shot};
use crate::simd::columns::Batches;
use crate::simd::columns::{Batch, CHUNK, Column, SparseSet, batches, batches_with, bit_range};
use crate::simd::lanes::{Record, SimdLanes, apart, set_bits, with_lanes};
use crate::simd::math::Vec3;
use crate::simd::prefetch::{Ahead, Prefetcher};
use crate::stages::blend::context::{BlendContext, BlendFlag};
use crate::stages::blend::mix::{Carried, Mix, Running};
use crate::stages::blend::timing::{Fading, OwnPace};
use crate::stages::correction::confiner::Bounds;

impl Blends {
    /// Advances every clock, and lists the views whose blend has ended.
    pub fn advance(&mut self, level: Level, dt: f64, ended: &mut Vec<u16>) {
        ended.clear();
        for (chunk, clocks) in self.clocks.iter_mut().enumerate() {
            let rows = with_lanes!(level, |_lanes| clocks.advance(dt)) & bit_range(0, self.columns.rows_in(chunk));
            ended.extend(set_bits(rows & !clocks.flags[BlendFlag::Spent]).map(|row| clocks.views[row]));
        }
        if !self.holds.is_empty() {
            self.pin_holds(ended);
        }
    }

    /// Drops the spent rows of a chunk, and returns whether any rows are left in it.
    fn drop_spent(&mut self, chunk: usize) -> bool {
        while let Some(clocks) = self.clocks.get(chunk) {
            let Some(at) = set_bits(clocks.flags[BlendFlag::Spent]).next() else { return true };
            self.swap_remove(chunk * CHUNK + at);
        }
        false
    }

    /// Mixes the two ends of every blend into its view's pose. `bounds_of` gives the confiner of a view's live camera.
    pub fn evaluate(
        &mut self,
        inputs: &Inputs<'_>,
        controls: &Controls,
        bounds_of: impl Fn(u16) -> Option<Bounds<f32>>,
        prefetcher: &mut Prefetcher,
        output: &mut [Output],
    ) {
        if self.entries.is_empty() {
            return;
        }
        let (Inputs { level, dt, shortcuts, .. }, mut slots) = (*inputs, PoseSlots::new(output));
        let per_second = if dt > 1e-6 { 1.0 / dt } else { 0.0 };
        let mut bounds = [Column::zeroed(); Bounds::<f32>::FIELDS];
        for chunk in 0.. {
            if !self.drop_spent(chunk) {
                break;
            }
            let (clocks, rows) = (&mut self.clocks[chunk], self.columns.rows_in(chunk));
            let (entries, shots) = (&self.entries[chunk * CHUNK..][..rows], &self.shots.as_chunks().0[chunk]);
            with_lanes!(level, |lanes| {
                clocks.weigh(lanes, entries, &self.paces, per_second);
                slots.assign(&clocks.views, rows);
            });

            slots.prefetch();
            let begun = clocks.flags[BlendFlag::Begun];
            if begun != 0 {
                with_lanes!(level, |lanes| begin(lanes, rows, begun, &slots, self.columns.chunk_mut(chunk)));
            }
            for row in set_bits(clocks.flags[BlendFlag::Confined]) {
                Batch::single(row).store(&mut bounds, bounds_of(clocks.views[row]).unwrap_or(Bounds::ENDLESS));
            }
            // A chunk's first batch reads every column, so those that were asked for last would come too late for it.
            let next_chunk = self.columns.ahead((chunk + CHUNKS_AHEAD).min(self.columns.chunks() - 1));
            let streams_shots = self.entries.len() > SHOTS_IN_CACHE;
            let next_page = if streams_shots {
                Ahead::at(self.shots.as_ptr().wrapping_add((chunk + 1) * CHUNK))
            } else {
                prefetcher.take(CHUNK * SPARE_BYTES)
            };
            let upcoming = Upcoming { next_chunk, next_page, poses: None };
            let offsets = if clocks.flags[BlendFlag::Mixture] == 0 { &NO_OFFSETS } else { self.offsets.chunk(chunk) };
            let blends = BlendChunk {
                rows,
                clocks,
                entries,
                paces: &self.paces,
                shots,
                offsets,
                bounds: &bounds,
                levelled: None,
                slots: &slots,
                dt,
                per_second,
                shortcuts,
                streams_shots,
            };
            match controls.tilted(&clocks.views, rows) {
                0 => blends.mix(level, self.columns.chunk_mut(chunk), upcoming),
                tilted => blends.mix_levelled(level, tilted, controls, self.columns.chunk_mut(chunk), upcoming),
            }
            clocks.end_tick();
        }
    }
}

/// The bytes of the next page that memory has time to deliver while one blend is mixed.
const SPARE_BYTES: usize = 48;

/// With more blends than this, a page's first shots have left the cache by the time that its last are written.
const SHOTS_IN_CACHE: usize = 2048;

static NO_OFFSETS: [Column; Carried::<f32>::FIELDS] = [Column([0.0; CHUNK]); Carried::<f32>::FIELDS];

/// What a chunk of blends has in this tick.
struct BlendChunk<'a> {
    rows: usize,
    clocks: &'a Clocks,
    entries: &'a [BlendEntry],
    paces: &'a SparseSet<OwnPace>,
    shots: &'a [[StoredShot; 2]; CHUNK],
    offsets: &'a [Column],
    levelled: Option<&'a LevelledBlends>,
    bounds: &'a [Column; Bounds::<f32>::FIELDS],
    slots: &'a PoseSlots<'a>,
    dt: f32,
    per_second: f32,
    shortcuts: bool,
    /// Whether the next chunk's shots are prefetched in place of the next page.
    streams_shots: bool,
}

impl BlendChunk<'_> {
    fn mix(&self, level: Level, running: &mut [Column], upcoming: Upcoming) {
        let mut left = bit_range(0, self.rows);
        if self.shortcuts {
            left = with_lanes!(level, |lanes| mix_facing(lanes, self, running, upcoming));
        }
        if left != 0 {
            let mut fading = [Column::zeroed(); Fading::<f32>::FIELDS];
            for row in set_bits(left) {
                Batch::single(row).store(&mut fading, self.clocks.timing(row, &self.entries[row], self.paces).fading());
            }
            with_lanes!(level, |lanes| mix_by_angles(lanes, self, left, &fading, self.offsets, running));
        }
    }

    #[inline(never)]
    fn mix_levelled(&self, level: Level, tilted: u64, controls: &Controls, running: &mut [Column], upcoming: Upcoming) {
        let own = LevelledBlends::begin(tilted, (&self.clocks.views, controls), self.shots, self.offsets, running);
        BlendChunk { shots: &own.shots, offsets: &own.offsets, levelled: Some(&own), ..*self }
            .mix(level, running, upcoming);
        own.end(self.slots, running);
    }
}

struct BlendBatch<'a, F> {
    batch: Batch<F>,
    chunk: &'a BlendChunk<'a>,
}

impl<F: SimdLanes> BlendContext<F> for BlendBatch<'_, F> {
    #[inline(always)]
    fn shot(&self, end: usize) -> Shot<F> {
        self.batch.gather(
            #[inline(always)]
            |row| &self.chunk.shots[row][end].0,
        )
    }

    #[inline(always)]
    fn confine(&self, position: Vec3<F>) -> Vec3<F> {
        let bounds: Bounds<F> = self.batch.load(self.chunk.bounds);
        let Some(levelled) = self.chunk.levelled else { return bounds.hold(position) };
        let to_world = levelled.to_world(self.batch);
        to_world.inverse().point(bounds.hold(to_world.point(position)))
    }

    #[inline(always)]
    fn weight(&self) -> F {
        self.batch.load(&self.chunk.clocks.weights)
    }

    #[inline(always)]
    fn dt(&self) -> F {
        self.batch.lanes.splat(self.chunk.dt)
    }

    #[inline(always)]
    fn per_second(&self) -> F {
        self.batch.lanes.splat(self.chunk.per_second)
    }

    #[inline(always)]
    fn is(&self, flag: BlendFlag) -> F::Mask {
        self.batch.mask(self.chunk.clocks.flags[flag])
    }

    #[inline(always)]
    fn any_is(&self, flag: BlendFlag) -> bool {
        self.batch.any_of(self.chunk.clocks.flags[flag]) || Batch::<F>::holds_every_guard(self.chunk.shortcuts)
    }

    #[inline(always)]
    fn any(&self, mask: F::Mask) -> bool {
        self.batch.any(mask) || Batch::<F>::holds_every_guard(self.chunk.shortcuts)
    }
}

/// Sets the running state of the blends that have `begun` in this tick. Their views still have their last poses.
#[inline(always)]
fn begin<F: SimdLanes>(lanes: F, rows: usize, begun: u64, slots: &PoseSlots<'_>, columns: &mut [Column]) {
    for batch in batches_with(lanes, rows, begun).filter(|batch| batch.any_of(begun)) {
        let first = Running { rotation: slots.of(batch).rotations(), ..Running::zeroed(lanes) };
        // A plain store does not wait for memory.
        if batch.all_rows() & !begun == 0 {
            batch.store(columns, first);
        } else {
            batch.store_where(batch.mask(begun), columns, first);
        }
    }
}

/// The hot path. It leaves the batches in which any blend needs angles, and returns their rows.
#[inline(always)]
fn mix_facing<F: SimdLanes>(lanes: F, chunk: &BlendChunk<'_>, columns: &mut [Column], upcoming: Upcoming) -> u64 {
    let (columns, mut left) = (&mut columns[..Running::<F>::FIELDS], 0);
    let all = batches(lanes, chunk.rows).prefetching(upcoming.next_chunk, size_of::<Running<f32>>());
    let bytes = if chunk.streams_shots { size_of::<[StoredShot; 2]>() } else { SPARE_BYTES };
    for batch in all.prefetching(upcoming.next_page, bytes) {
        let cx = BlendBatch { batch, chunk };
        if cx.any_is(BlendFlag::Mixture) {
            left |= batch.all_rows();
            continue;
        }
        let mix = Mix::of(batch.load(columns), &cx);
        if batch.any(!mix.only_faces) {
            left |= batch.all_rows();
            continue;
        }
        let state = mix.step_facing(batch.load(columns), &cx);
        batch.store(columns, state);
        chunk.slots.of(batch).write(mix.pose(state));
    }
    left
}

#[inline(always)]
fn mix_by_angles<F: SimdLanes>(
    lanes: F,
    chunk: &BlendChunk<'_>,
    rows: u64,
    fading: &[Column],
    offsets: &[Column],
    columns: &mut [Column],
) {
    for batch in batches(lanes, chunk.rows) {
        if batch.any_of(rows) {
            let (cx, last) = (BlendBatch { batch, chunk }, batch.load(columns));
            let mut mix = apart!(lanes, Mix::of(last, &cx));
            let state = mix.step_by_angles(last, batch.load(fading), batch.load(offsets), &cx);
            batch.store(columns, state);
            chunk.slots.of(batch).write(mix.pose(state));
        }
    }
}
