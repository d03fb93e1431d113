//! Getting snapshots from the outgoing bodies, and handing them to the incoming ones.

use super::ease::RunningState;
use super::queue::{Change, HandoffQueue, Request};
use crate::kernel::marks::Mark;
use crate::model::input::Controls;
use crate::model::pose::{Output, Pose};
use crate::model::snapshot::SnapshotLanes;
use crate::page::blends::Blends;
use crate::page::cameras::{Cameras, Waking};
use crate::page::report::{ReportKind, Reports};
use crate::page::table::RowId;
use crate::shared::catalog::Catalog;
use crate::shared::tick::Tick;
use crate::simd::columns::CHUNK;
use crate::simd::math::Quat;

/// A step that is shorter than this, in seconds, is too short to measure a velocity over.
const SHORTEST_MOVE: f64 = 1e-4;

/// A rotation takes its sign from the last one, which for a view that was reset is of another episode.
#[inline]
pub fn forget_signs(queue: &HandoffQueue, cameras: &Cameras, shown: &mut [Output]) {
    for view in queue.snapped_views().filter(|&view| !cameras.views[view].has_shown) {
        shown[usize::from(view)].0.rotation = Quat::IDENTITY.into();
    }
}

/// A masked pass that runs before any row changes, so that every snapshot is of the last tick.
#[inline(never)]
pub fn get_snapshots(
    queue: &mut HandoffQueue,
    cameras: &mut Cameras,
    controls: &Controls,
    reports: &mut Reports,
    tick: &Tick<'_>,
) {
    let (Cameras { views, tables }, mut asked_a_plugin) = (cameras, false);
    // With many requests, the processor sees the pattern by itself.
    let few = queue.views.len() <= CHUNK;
    for request in queue.requests.iter_mut().filter(|request| request.get) {
        let leaving = request.among(&queue.views);
        // The views of a run leave the same camera.
        let Some(table) = views[leaving[0]].row.map(|id| &mut tables[id.table()]) else { continue };
        request.adopt = table.layout.body.publishes;
        if request.adopt {
            let rows = leaving.iter().filter_map(|&view| Some(views[view].row?.row()));
            table.change_marks(rows.clone(), |marks, rows| marks[Mark::Publishing] |= rows);
            rows.filter(|_| few).for_each(|row| table.prefetch_body(row));
        }
    }
    for table in tables.iter_mut() {
        for index in 0..table.state.chunks() {
            if table.marks(index)[Mark::Publishing] != 0 {
                let (body, chunk) = (&table.layout.body, table.chunk(index, &tick.inputs, controls));
                body.passes.get(&chunk, table.state.chunk(index), &mut queue.snapshots);
                asked_a_plugin |= body.identity.is_plugin;
                table.marks_mut(index)[Mark::Publishing] = 0;
            }
        }
    }
    if asked_a_plugin {
        drop_unsound_snapshots(queue, reports);
    }
}

/// A snapshot's forward leads to its body's target, which a cut-scene's camera need not face, if it publishes at all.
#[inline]
pub fn take_shown_facings(queue: &mut HandoffQueue, shown: &[Output]) {
    if !queue.any_takes_facing {
        return;
    }
    for request in queue.requests.iter_mut().filter(|request| request.takes_facing) {
        let has_snapshots = std::mem::replace(&mut request.adopt, true);
        for &view in request.among(&queue.views) {
            let Pose { position, rotation, .. } = shown[usize::from(view)].0;
            let forward = Quat::from(rotation).forward();
            if has_snapshots {
                queue.snapshots.set_forward(view, forward);
            } else {
                queue.snapshots.store(view, SnapshotLanes { position: position.into(), forward, ..Default::default() });
            }
        }
    }
}

/// The handoff then goes on as if its source had published nothing.
fn drop_unsound_snapshots(queue: &mut HandoffQueue, reports: &mut Reports) {
    for request in queue.requests.iter_mut().filter(|request| request.get && request.adopt) {
        // Only built-in bodies are left in runs, and their snapshots are sound.
        let [view] = *request.among(&queue.views) else { continue };
        if let Some(camera) = request.from.filter(|_| !queue.snapshots.of(view).is_sound()) {
            request.adopt = false;
            reports.push(view, ReportKind::Fault { camera });
        }
    }
}

/// Wakes the incoming cameras. Adopting only marks the row: the consume pass does the work.
#[inline(never)]
pub fn adopt_snapshots(
    queue: &HandoffQueue,
    cameras: &mut Cameras,
    blends: &Blends,
    output: &[Output],
    tick: &Tick<'_>,
) {
    let catalog = tick.catalog;
    for (request, run) in queue.runs() {
        let (&Request { change, to, adopt, in_run, snap, eases, rewinds, .. }, view) = (request, run[0]);
        if in_run {
            wake_run(request, run, cameras, catalog);
            continue;
        }
        match change {
            Change::None => {
                if let Some((table, row)) = cameras.views[view].row.map(|id| cameras.tables.find_mut(id)) {
                    table.mark(row, Mark::Adopting, adopt && table.layout.body.adopts);
                }
            }
            Change::Reversal => cameras.swap_ends(view),
            Change::Switch | Change::Restart => {
                let kept = if change == Change::Restart && !rewinds {
                    kept_over_restart(view, to, blends.has(view) && !snap, eases, cameras, catalog)
                } else {
                    None
                };
                let running = if eases && !adopt { RunningState::of(view, to, cameras, catalog) } else { None };
                if blends.keeps_source(view) {
                    cameras.leave_for_source(view, catalog);
                } else {
                    cameras.leave(view, catalog);
                }
                cameras.wake(
                    Waking {
                        view,
                        camera: to,
                        kept,
                        adopts: adopt,
                        is_still: snap || tick.dt < SHORTEST_MOVE,
                        shown: &output[usize::from(view)].0,
                    },
                    catalog,
                );
                running.into_iter().for_each(|running| running.hand_over(view, cameras));
            }
        }
        let record = &mut cameras.views[view];
        (record.live, record.has_shown) = (to, true);
    }
}

/// Wakes the same camera in each view of a run, with what follows from the camera looked up once.
#[inline]
fn wake_run(
    &Request { to, adopt, .. }: &Request,
    run: &[u16],
    Cameras { views, tables }: &mut Cameras,
    catalog: &Catalog,
) {
    // These views are settled, so each has a live row and no source.
    if let Some(left) = views[run[0]].row {
        let rows = run.iter().filter_map(|&view| Some(views[view].row?.row()));
        tables[left.table()].change_marks(rows, |marks, rows| {
            marks[Mark::Source] |= rows;
            marks[Mark::Destination] &= !rows;
        });
    }
    let (definition, index) = (catalog.entry(to).definition, catalog.current(to).table);
    let table = &mut tables[usize::from(index)];
    table.wake_each(run, definition, adopt && table.layout.body.adopts, |view, row| {
        let record = &mut views[view];
        (record.source, record.row, record.live) = (record.row, Some(RowId::new(index, row)), to);
        record.target
    });
}

/// In mid-blend any body goes on from where it is. A track that went back to its start would throw the view about.
fn kept_over_restart(
    view: u16,
    camera: u32,
    in_blend: bool,
    eases: bool,
    cameras: &Cameras,
    catalog: &Catalog,
) -> Option<[f32; 2]> {
    let (id, next) = (cameras.views[view].row?, cameras.views.definition(view, camera, catalog));
    let (before, after) = (&cameras.tables[id.table()].layout.body, &catalog.layout(next).body);
    let is_unedited = std::ptr::eq(cameras.definition_of(id, catalog), next);
    ((before.identity == after.identity || before.steered && after.steered)
        && (after.steered
            || next.resumes
            || next.keys.is_some()
            || eases && next.path.is_some()
            || in_blend && is_unedited))
        .then(|| cameras.tables.keep(id))
}
