//! Running a [`BodyKernel`] over a chunk of its table.

use std::marker::PhantomData;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

use super::batch_context::BatchContext;
use super::identity::Identity;
use super::preview::{Previews, preview};
use crate::kernel::body::{BodyKernel, Placement};
use crate::kernel::chunk::Chunk;
use crate::kernel::context::Context;
use crate::kernel::frame::Frame;
use crate::kernel::marks::Mark;
use crate::kernel::resolve::resolve_rigid;
use crate::kernel::resolve::{committed_point, fresh_for_aim, has_rigid_mounts, resolve_targets, rigid_subject};
use crate::kernel::snapshot_store::SnapshotStore;
use crate::kernel::tuning::{AIM, BODY};
use crate::model::event::Outcome;
use crate::model::lag::{free_lag, is_long, lagging_sight};
use crate::model::own::OwnNumber;
use crate::model::pose::Output;
use crate::model::snapshot::SnapshotLanes;
use crate::model::subject::{Subject, TOP_DOWN};
use crate::simd::columns::Batches;
use crate::simd::columns::{Batch, Column, Columns, batches, batches_with, copy_rows};
use crate::simd::lanes::{Lanes, Mask, Record, SimdLanes, apart, select, with_lanes};
use crate::simd::math::{Decay, Vec3};
use crate::simd::prefetch::Ahead;

/// What the damping pass prefetches while it computes.
#[derive(Clone, Copy)]
pub struct Upcoming {
    /// The state of the chunk that comes next.
    pub next_chunk: Ahead,
    /// A stretch of the next page, of [`spare_bytes`] for each row.
    pub next_page: Ahead,
    /// The page's poses, if this chunk's are scattered among them.
    pub poses: Option<Ahead>,
}

impl Upcoming {
    /// Asks for the poses that a batch is about to write.
    #[inline(always)]
    fn fetch_poses<F: SimdLanes>(self, batch: Batch<F>, chunk: &Chunk<'_>) {
        if let Some(poses) = self.poses {
            for lane in 0..F::WIDTH {
                poses.after(usize::from(chunk.views[batch.row(lane)]) * size_of::<Output>()).fetch_line();
            }
        }
    }
}

/// The bytes of the next page that memory has time to deliver while one row of a body with this much state is computed.
///
/// A body with little state is bound by memory already. One with much has arithmetic to match.
#[inline(always)]
pub const fn spare_bytes(fields: usize) -> usize {
    if fields > 8 { (4 * fields).next_multiple_of(16) } else { 0 }
}

/// How far the damping pass got.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Evaluated {
    /// The frame has each row's position, pivot and target points.
    Placed,
    /// The frame has each row's position and pivot, and the sight of its `look_at`.
    Sighted,
}

/// A body's passes. `state` is its own columns, except that `evaluate` gets the whole row's.
pub trait BodyPasses: Send + Sync + RefUnwindSafe {
    /// Masked: stores the snapshots of the rows that are asked for theirs.
    fn get(&self, chunk: &Chunk<'_>, state: &[Column], snapshots: &mut SnapshotStore);

    /// Masked: starts the adopting rows from their snapshots, and returns those that did.
    fn consume(&self, chunk: &Chunk<'_>, state: &mut [Column], frame: &Frame, snapshots: &SnapshotStore) -> u64;

    /// Masked: lands these rows on their authored pose.
    fn snap(&self, chunk: &Chunk<'_>, state: &mut [Column], frame: &Frame, rows: u64);

    /// The damping pass, over every row. It resolves their targets itself.
    fn evaluate(&self, chunk: &Chunk<'_>, state: &mut [Column], frame: &mut Frame, upcoming: Upcoming) -> Evaluated;

    /// For a steered body whose state was `before`: fills the frame's `turned` and `unturned`.
    fn find_turns(&self, _chunk: &Chunk<'_>, _before: &[Column], _state: &[Column], _frame: &mut Frame) {}

    /// For a body that composes: takes back as much of the zones' tugs as would cost it its subject.
    fn rein_in(&self, _chunk: &Chunk<'_>, _state: &[Column], _frame: &mut Frame) {}

    /// One row's position and forward, and whatever else it publishes.
    fn read(&self, state: &[Column], cx: &BatchContext<'_, f32>) -> SnapshotLanes<f32>;

    /// One row's position.
    fn place(&self, state: &[Column], cx: &BatchContext<'_, f32>) -> Vec3<f32>;

    /// Where cameras would settle if they woke now. The chunk is of no table.
    fn preview(&self, chunk: &Chunk<'_>, previews: &mut Previews);

    fn keep(&self, _state: &Columns, _row: usize) -> [f32; 2] {
        [0.0; 2]
    }

    fn resume(&self, _state: &mut Columns, _row: usize, _kept: [f32; 2]) {}
}

/// A body with its types erased, so that the step need not know the variants.
#[derive(Clone)]
pub struct BodyCode {
    pub identity: Identity,
    pub publishes: bool,
    pub adopts: bool,
    pub steered: bool,
    pub hosted: bool,
    pub forgets: bool,
    pub locks_on: bool,
    /// What it reports for an accepted snapshot without angles, and for one with them.
    pub outcomes: [Outcome; 2],
    pub passes: Arc<dyn BodyPasses>,
}

impl BodyCode {
    pub fn of<K: BodyKernel + 'static>() -> Self {
        Self::searching::<K, NoSearch>()
    }

    pub fn searching<K: BodyKernel + 'static, S: GoalSearch + 'static>() -> Self {
        Self {
            identity: Identity::of::<K, K::State<f32>, K::Params<f32>>(),
            publishes: K::PUBLISHES,
            adopts: K::ADOPTS,
            steered: K::STEERED,
            hosted: K::HOSTED,
            forgets: K::FORGETS,
            locks_on: K::LOCKS_ON,
            outcomes: [K::outcome(false), K::outcome(true)],
            passes: Arc::new(Passes::<K, S>(PhantomData)),
        }
    }

    /// What became of a snapshot that was handed to it.
    #[inline(always)]
    pub fn outcome(&self, snapshot: impl FnOnce() -> SnapshotLanes<f32>, consumed: bool) -> Outcome {
        match (self.adopts, consumed) {
            (false, _) => Outcome::NotAdoptable,
            (true, false) => Outcome::TooFar,
            (true, true) if self.outcomes[0] == self.outcomes[1] => self.outcomes[0],
            (true, true) => self.outcomes[usize::from(snapshot().has_angles.is_set())],
        }
    }
}

/// A pass before the damping, for a body whose goal takes a search to find. A search is no formula over lanes.
pub trait GoalSearch {
    const SEARCHES: bool = true;

    /// Moves each row's goal, and leaves how far it went in the frame's `goal_moved`.
    fn run<F: SimdLanes>(lanes: F, chunk: &Chunk<'_>, state: &mut [Column], frame: &mut Frame, next_page: Ahead);
}

struct NoSearch;

impl GoalSearch for NoSearch {
    const SEARCHES: bool = false;

    #[inline(always)]
    fn run<F: SimdLanes>(_: F, _: &Chunk<'_>, _: &mut [Column], _: &mut Frame, _: Ahead) {}
}

struct Passes<K, S>(PhantomData<fn() -> (K, S)>);

impl<K: BodyKernel, S: GoalSearch> BodyPasses for Passes<K, S> {
    fn get(&self, chunk: &Chunk<'_>, state: &[Column], snapshots: &mut SnapshotStore) {
        if K::PUBLISHES {
            with_lanes!(chunk.inputs.level, |lanes| get::<K, _>(lanes, chunk, state, snapshots));
        }
    }

    fn consume(&self, chunk: &Chunk<'_>, state: &mut [Column], frame: &Frame, snapshots: &SnapshotStore) -> u64 {
        if !K::ADOPTS {
            return 0;
        }
        with_lanes!(chunk.inputs.level, |lanes| consume::<K, _>(lanes, chunk, state, frame, snapshots))
    }

    fn snap(&self, chunk: &Chunk<'_>, state: &mut [Column], frame: &Frame, rows: u64) {
        with_lanes!(chunk.inputs.level, |lanes| snap::<K, _>(lanes, chunk, state, frame, rows));
    }

    fn evaluate(&self, chunk: &Chunk<'_>, state: &mut [Column], frame: &mut Frame, upcoming: Upcoming) -> Evaluated {
        let level = chunk.inputs.level;
        // These formulas are too long for one loop to overlap its rounds.
        if const { K::GAZES || K::COMPOSES } {
            if has_rigid_mounts(chunk) && chunk.is_unadjusted() && !chunk.controls.own.any(OwnNumber::Zoom) {
                frame.load_numbers(chunk, u64::MAX);
                with_lanes!(level, |lanes| evaluate_alike::<K, _>(lanes, chunk, state, frame, upcoming));
                return Evaluated::Placed;
            }
        } else if !S::SEARCHES {
            let is_plain = chunk.traits.only_looks_at && chunk.pulls().is_none() && chunk.marks[Mark::Turning] == 0;
            if has_rigid_mounts(chunk) && is_plain {
                frame.load_numbers(chunk, u64::MAX);
                with_lanes!(level, |lanes| fused::<K, _, true>(lanes, chunk, state, frame, upcoming));
                return Evaluated::Sighted;
            } else if has_rigid_mounts(chunk) {
                frame.load_numbers(chunk, u64::MAX);
                with_lanes!(level, |lanes| fused::<K, _, false>(lanes, chunk, state, frame, upcoming));
                return Evaluated::Placed;
            }
        }
        resolve_targets(chunk, u64::MAX, frame);
        with_lanes!(level, |lanes| evaluate::<K, S, _>(lanes, chunk, state, frame, upcoming));
        Evaluated::Placed
    }

    fn find_turns(&self, chunk: &Chunk<'_>, before: &[Column], state: &[Column], frame: &mut Frame) {
        if K::STEERED {
            with_lanes!(chunk.inputs.level, |lanes| find_turns::<K, _>(lanes, chunk, before, state, frame));
        }
    }

    fn rein_in(&self, chunk: &Chunk<'_>, state: &[Column], frame: &mut Frame) {
        if K::COMPOSES {
            // The fused loop leaves no subject of the body's in the frame.
            let aimed_at = frame.watched[AIM];
            resolve_targets(chunk, u64::MAX, frame);
            frame.watched[AIM] = aimed_at;
            with_lanes!(chunk.inputs.level, |lanes| rein_in::<K, _>(lanes, chunk, state, frame));
        }
    }

    fn read(&self, state: &[Column], cx: &BatchContext<'_, f32>) -> SnapshotLanes<f32> {
        snapshot::<K, _>(state, cx)
    }

    fn place(&self, state: &[Column], cx: &BatchContext<'_, f32>) -> Vec3<f32> {
        in_world(K::place(cx.batch.load(state), body_params(cx), cx).position, cx)
    }

    fn preview(&self, chunk: &Chunk<'_>, previews: &mut Previews) {
        with_lanes!(chunk.inputs.level, |lanes| preview::<K, _>(lanes, chunk, previews));
    }

    fn keep(&self, state: &Columns, row: usize) -> [f32; 2] {
        K::keep(state.get(row, 0))
    }

    fn resume(&self, state: &mut Columns, row: usize, kept: [f32; 2]) {
        state.set(row, 0, K::resume(kept));
    }
}

/// Straight from the definitions, for a pass that has no frame.
#[inline(always)]
pub(super) fn body_params<R: Record<Lanes: SimdLanes>>(cx: &BatchContext<'_, R::Lanes>) -> R {
    cx.chunk.tuned(cx.batch, |tuning| tuning.numbers.body_quads())
}

#[inline(always)]
fn snapshot<K: BodyKernel, F: SimdLanes>(state: &[Column], cx: &BatchContext<'_, F>) -> SnapshotLanes<F> {
    let (state, params) = (cx.batch.load(state), body_params(cx));
    let Placement { position, pivot } = K::place(state, params, cx);
    let snapshot = K::publish(SnapshotLanes::towards(position, pivot), state, params, pivot);
    match cx.to_world() {
        Some(to_world) => to_world.snapshot(snapshot),
        None => snapshot,
    }
}

#[inline(always)]
pub(super) fn in_world<F: SimdLanes>(position: Vec3<F>, cx: &BatchContext<'_, F>) -> Vec3<F> {
    match cx.to_world() {
        Some(to_world) => to_world.point(position),
        None => position,
    }
}

#[inline(always)]
fn rein_in<K: BodyKernel, F: SimdLanes>(lanes: F, chunk: &Chunk<'_>, state: &[Column], frame: &mut Frame) {
    for batch in batches(lanes, chunk.rows) {
        let (cx, tugged) = (BatchContext::load(batch, chunk, frame, BODY), batch.load(&frame.position));
        let to_world = chunk.to_world(batch, chunk.levelled_bodies(), cx.target_position());
        let own = to_world.inverse().point(tugged);
        let by =
            K::reined_in(own, batch.load(state), batch.or_first(chunk.is_uniform()).load(frame.numbers.body()), &cx)
                - own;
        batch.store_where(by.dot(by).above(0.0), &mut frame.position, tugged + to_world.vector(by));
    }
}

/// A batch as the last step left it, which is what snapshots are taken of.
#[inline(always)]
pub fn committed_context<'a, F: SimdLanes>(batch: Batch<F>, chunk: &'a Chunk<'a>) -> BatchContext<'a, F> {
    let target = chunk.motions(batch, chunk.body_targets).previous;
    BatchContext::at_rest(batch, chunk, committed_point(batch, chunk, target), target)
}

#[inline(always)]
fn get<K: BodyKernel, F: SimdLanes>(lanes: F, chunk: &Chunk<'_>, state: &[Column], snapshots: &mut SnapshotStore) {
    let publishing = chunk.marks[Mark::Publishing];
    // Where a whole chunk is asked, the next one will be too.
    let next = Ahead::at(if publishing == u64::MAX { state.as_ptr_range().end } else { state.as_ptr() });
    for batch in batches_with(lanes, chunk.rows, publishing).prefetching(next, size_of::<K::State<f32>>()) {
        if batch.any_of(publishing) {
            let snapshot = snapshot::<K, F>(state, &committed_context(batch, chunk));
            snapshots.scatter(batch, publishing, chunk.views, snapshot);
        }
    }
}

#[inline(always)]
fn consume<K: BodyKernel, F: SimdLanes>(
    lanes: F,
    chunk: &Chunk<'_>,
    state: &mut [Column],
    frame: &Frame,
    snapshots: &SnapshotStore,
) -> u64 {
    let (adopting, mut consumed) = (chunk.marks[Mark::Adopting], 0);
    for batch in batches(lanes, chunk.rows) {
        if batch.any_of(adopting) {
            let cx = BatchContext::load(batch, chunk, frame, BODY);
            let (mut started, params) = (cx.zero(), batch.or_first(chunk.is_uniform()).load(frame.numbers.body()));
            let mut snapshot = snapshots.gather(batch, adopting, chunk.views);
            if let Some(to_world) = cx.to_world() {
                snapshot = to_world.inverse().snapshot(snapshot);
            }
            let accepted = K::adopt(&mut started, snapshot, params, &cx) & batch.mask(adopting);
            batch.store_where(accepted, state, started);
            consumed |= batch.rows(accepted);
        }
    }
    consumed
}

#[inline(always)]
fn snap<K: BodyKernel, F: SimdLanes>(lanes: F, chunk: &Chunk<'_>, state: &mut [Column], frame: &Frame, rows: u64) {
    for batch in batches(lanes, chunk.rows) {
        if batch.any_of(rows) {
            let (mut snapped, params) =
                (batch.load(state), batch.or_first(chunk.is_uniform()).load(frame.numbers.body()));
            let (cx, moving) = (BatchContext::load(batch, chunk, frame, BODY), chunk.marks[Mark::Moving]);
            K::snap(&mut snapped, params, &cx);
            if batch.any_of(moving) {
                let mut lagging = snapped;
                apart!(lanes, K::wake_moving(&mut lagging, params, &cx));
                snapped = select(batch.mask(moving), lagging, snapped);
            }
            batch.store_where(batch.mask(rows), state, snapped);
        }
    }
}

/// A camera that has just snapped damps from the next tick on. Returns those rows, whose step [`damp`] undoes.
#[inline(always)]
fn keep_snapped(chunk: &Chunk<'_>, state: &[Column], frame: &mut Frame) -> u64 {
    let snapped = chunk.marks.snapping();
    if snapped != 0 {
        frame.scratch.state()[..state.len()].copy_from_slice(state);
    }
    snapped
}

#[inline(always)]
fn damp<K: BodyKernel, F: SimdLanes>(
    state: &mut [Column],
    frame: &mut Frame,
    params: K::Params<F>,
    snapped: u64,
    cx: &BatchContext<'_, F>,
) {
    let mut damped = cx.batch.load(state);
    K::evaluate(&mut damped, params, cx);
    cx.batch.store(state, damped);
    if cx.batch.any_of(snapped) {
        std::hint::cold_path();
        copy_rows(frame.scratch.state(), state, snapped & cx.batch.all_rows());
    }
}

#[inline(always)]
fn evaluate<K: BodyKernel, S: GoalSearch, F: SimdLanes>(
    lanes: F,
    chunk: &Chunk<'_>,
    state: &mut [Column],
    frame: &mut Frame,
    upcoming @ Upcoming { next_chunk, next_page, .. }: Upcoming,
) {
    let state = &mut state[..K::State::<F>::FIELDS];
    let (snapped, blending, uniform) =
        (keep_snapped(chunk, state, frame), chunk.marks.blending() != 0, chunk.is_uniform());
    S::run(lanes, chunk, state, frame, next_page);
    let spare = if S::SEARCHES { 0 } else { spare_bytes(K::State::<F>::FIELDS) };
    for batch in batches(lanes, chunk.rows).prefetching(next_page, spare) {
        let cx = BatchContext::load(batch, chunk, frame, BODY);
        let params = batch.or_first(uniform).load(frame.numbers.body());
        damp::<K, F>(state, frame, params, snapped, &cx);
    }
    for batch in batches(lanes, chunk.rows).prefetching(next_chunk, 4 * chunk.traits.fields) {
        upcoming.fetch_poses(batch, chunk);
        let params = batch.or_first(uniform).load(frame.numbers.body());
        let body = batch.load(state);
        let placement = K::place(body, params, &BatchContext::load(batch, chunk, frame, BODY));
        batch.store(&mut frame.position, placement.position);
        note_angles::<K, F>(batch, body, placement, frame);
        if blending {
            batch.store(&mut frame.pivot, placement.pivot);
        }
    }
}

/// [`evaluate`] for rows that differ only in their targets and their state.
#[inline(always)]
fn evaluate_alike<K: BodyKernel, F: SimdLanes>(
    lanes: F,
    chunk: &Chunk<'_>,
    state: &mut [Column],
    frame: &mut Frame,
    upcoming: Upcoming,
) {
    let state = &mut state[..K::State::<F>::FIELDS];
    let (snapped, blending) = (keep_snapped(chunk, state, frame), chunk.marks.blending() != 0);
    resolve_rigid(lanes, chunk, u64::MAX, frame);
    let first = Batch::leading(lanes);
    let (params, alike) = (first.load(frame.numbers.body()), BatchContext::load(first, chunk, frame, BODY).alike());
    for batch in batches(lanes, chunk.rows).prefetching(upcoming.next_chunk, 4 * chunk.traits.fields) {
        damp::<K, F>(state, frame, params, snapped, &BatchContext::load(batch, chunk, frame, BODY).among(alike));
    }
    for batch in batches(lanes, chunk.rows) {
        upcoming.fetch_poses(batch, chunk);
        let body = batch.load(state);
        let placement = K::place(body, params, &BatchContext::load(batch, chunk, frame, BODY).among(alike));
        batch.store(&mut frame.position, placement.position);
        note_angles::<K, F>(batch, body, placement, frame);
        if blending {
            batch.store(&mut frame.pivot, placement.pivot);
        }
    }
}

#[inline(always)]
fn note_angles<K: BodyKernel, F: SimdLanes>(
    batch: Batch<F>,
    state: K::State<F>,
    placement: Placement<F>,
    frame: &mut Frame,
) {
    if K::GAZES {
        batch.store(&mut frame.gaze, K::gaze(state, batch.lanes));
    } else if K::STEERED {
        let Vec3 { x, y, z } = placement.position - placement.pivot;
        batch.store(&mut frame.top_down[..1], z * z * (TOP_DOWN * TOP_DOWN) - (x * x + y * y));
        batch.store(&mut frame.top_down[1..], K::top_down_heading(state, batch.lanes));
    }
}

#[inline(always)]
fn find_turns<K: BodyKernel, F: SimdLanes>(
    lanes: F,
    chunk: &Chunk<'_>,
    before: &[Column],
    state: &[Column],
    frame: &mut Frame,
) {
    for batch in batches(lanes, chunk.rows) {
        // Only the difference of two places is wanted, so the target can be anywhere.
        let cx = BatchContext::new(batch, chunk, Subject::zeroed(lanes), Vec3::zeroed(lanes));
        let (now, params) = (batch.load(state), batch.or_first(chunk.is_uniform()).load(frame.numbers.body()));
        let back =
            K::place(K::unturned(now, batch.load(before)), params, &cx).position - K::place(now, params, &cx).position;
        batch.store(&mut frame.unturned, batch.load::<Vec3<F>>(&frame.position) + back);
        frame.turned |= batch.rows(back.dot(back).above(0.0)) & !chunk.marks[Mark::Activated];
    }
}

/// Target and body in one loop, and with `SIGHTS` the `look_at` too. It gives the same bits as the separate passes.
#[inline(always)]
fn fused<K: BodyKernel, F: SimdLanes, const SIGHTS: bool>(
    lanes: F,
    chunk: &Chunk<'_>,
    state: &mut [Column],
    frame: &mut Frame,
    upcoming @ Upcoming { next_chunk, next_page, .. }: Upcoming,
) {
    let (body, aim) = state.split_at_mut(K::State::<F>::FIELDS);
    let aim = &mut aim[..if SIGHTS { Vec3::<F>::FIELDS } else { 0 }];
    let row_bytes = 4 * if SIGHTS { body.len() + aim.len() } else { chunk.traits.fields };
    let (motions, targets, marks) = (chunk.inputs.motions, chunk.body_targets, *chunk.marks);
    let (snapped, uniform, spare) = (keep_snapped(chunk, body, frame), chunk.is_uniform(), spare_bytes(body.len()));
    let needs_subjects = frame.needs_subjects;
    // Where rows share a lens, this spares nearly every chunk a second look at its lags.
    let free = lanes.splat(free_lag(frame.fov_deg[0].0[0], chunk.adjustments(Batch::single(0)).aspect));
    let mut long = lanes.below(-1.0);
    for batch in batches(lanes, chunk.rows).prefetching(next_chunk, row_bytes).prefetching(next_page, spare) {
        upcoming.fetch_poses(batch, chunk);
        let (target, tuned) = (motions.gather(batch, targets), batch.or_first(uniform));
        let subject = rigid_subject(target, tuned.load(frame.numbers.mount(BODY)));
        let cx = BatchContext::new(batch, chunk, subject, target.position);
        let params = tuned.load(frame.numbers.body());
        damp::<K, F>(body, frame, params, snapped, &cx);
        let placed = batch.load(body);
        let placement = K::place(placed, tuned.load(frame.numbers.body()), &cx);
        batch.store(&mut frame.position, placement.position);
        note_angles::<K, F>(batch, placed, placement, frame);
        if marks.blending() != 0 {
            batch.store(&mut frame.pivot, placement.pivot);
        }
        let aimed_at = rigid_subject(target, tuned.load(frame.numbers.mount(AIM)));
        let aimed_at = fresh_for_aim(batch, marks.starting_at_rest(), aimed_at);
        if SIGHTS {
            let lag = tuned.load::<Decay<F>>(frame.numbers.aim()).step(batch.load(aim), aimed_at.moved);
            batch.store(aim, lag);
            if needs_subjects {
                batch.store(&mut frame.watched[AIM].subject[..3], aimed_at.point);
            }
            let sight = aimed_at.point - placement.position + lag;
            frame.set_sight(batch, sight);
            long = long | is_long(lag, sight, free);
        } else {
            frame.set_watched(batch, AIM, aimed_at, target);
        }
    }
    if SIGHTS && (long.bits() != 0 || !chunk.has_one_lens()) {
        bound_lags(chunk, aim, frame);
    }
}

/// Mends the sights that [`fused`] has left with too long a lag. In its loop, this would crowd the registers.
#[inline(never)]
fn bound_lags(chunk: &Chunk<'_>, lags: &[Column], frame: &mut Frame) {
    with_lanes!(chunk.inputs.level, |lanes| for batch in batches(lanes, chunk.rows) {
        let (lag, fov_deg, aspect) = (batch.load(lags), batch.load(&frame.fov_deg), chunk.adjustments(batch).aspect);
        if batch.any(is_long(lag, batch.load(&frame.sight), free_lag(fov_deg, aspect))) {
            let mount = batch.or_first(chunk.is_uniform()).load(frame.numbers.mount(AIM));
            let point = rigid_subject(chunk.inputs.motions.gather(batch, chunk.body_targets), mount).point;
            let line = point - batch.load(&frame.position);
            frame.set_sight(batch, lagging_sight(line, lag, fov_deg, aspect, |_| true));
        }
    });
}
