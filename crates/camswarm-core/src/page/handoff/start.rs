//! Reporting each handoff, and starting its blend.

use super::queue::{Change, HandoffQueue, Request};
use crate::base::handle::NONE;
use crate::kernel::marks::Mark;
use crate::model::event::Outcome;
use crate::model::input::Controls;
use crate::model::pose::Output;
use crate::page::blends::{Blends, Start};
use crate::page::cameras::Cameras;
use crate::page::report::{Report, ReportKind, Reports};
use crate::page::table::{RowId, Tables};
use crate::page::views::view::View;
use crate::shared::tick::Tick;
use crate::simd::math::Vec3;
use crate::stages::blend::timing::Origin;

#[inline(never)]
pub fn start_blends(
    queue: &HandoffQueue,
    cameras: &mut Cameras,
    blends: &mut Blends,
    controls: &Controls,
    reports: &mut Reports,
    output: &[Output],
    tick: &Tick<'_>,
) {
    for (request, run) in queue.runs() {
        let (&Request { change, from, blend, cut_beyond, in_run, .. }, view) = (request, run[0]);
        let Some(row) = cameras.views[view].row else { continue };
        let table = &cameras.tables[row.table()];
        let consumed = |view: u16| cameras.views[view].row.is_some_and(|id| table.is(id.row(), Mark::ConsumedAdoption));
        let adoption =
            |view: u16| request.adopt.then(|| table.layout.body.outcome(|| queue.snapshots.of(view), consumed(view)));
        if from != Some(request.to) {
            reports.extend_in_order(
                run.iter().map(|&view| Report { view, kind: handoff_report(request, adoption(view)) }),
            );
            // A first handoff says only that, so a refusal gets an event of its own.
            let refusal = adoption(view).filter(|_| from.is_none() && !consumed(view));
            reports.extend_in_order(refusal.map(|outcome| Report { view, kind: ReportKind::Adoption(outcome) }));
        } else {
            reports.extend_in_order(adoption(view).map(|outcome| Report { view, kind: ReportKind::Adoption(outcome) }));
        }

        let is_too_far = || {
            let target = tick.targets.pose(cameras.tables.header(row).body_target);
            let position = cameras.tables.read_body(row, target, controls, &tick.inputs).position;
            (position - Vec3::from(output[usize::from(view)].0.position)).length() > cut_beyond
        };
        let cut = [Report { view, kind: ReportKind::Cut }];
        let source = cameras.views[view].source;
        let [leaving, arriving] = [source, Some(row)].map(|id| id.and_then(|id| cameras.bounds_of(id, tick.catalog)));
        let shares_confiner = arriving.is_some() && leaving == arriving;
        // Only cameras are held by a confiner of the picture, so a blend that overshot them would show what is outside.
        let carries_motion = in_run || !cameras.definition_of(row, tick.catalog).camera.confines_picture();
        let start = Start {
            blend: &blend,
            origin: Origin::Camera,
            shares_confiner,
            carries_motion,
            optics: request.optics,
            controls,
        };
        if in_run {
            blends.start_each(run.iter().copied(), start, output);
            share_input(request, run, cameras);
        } else if change == Change::None {
            if consumed(view) {
                reports.extend_in_order(cut);
                blends.mark_jump(view);
            }
        } else if blend.duration == 0.0 || cut_beyond.is_finite() && is_too_far() {
            cameras.end_blend(view, blends, tick.catalog);
            reports.extend_in_order(cut);
        } else if change == Change::Reversal {
            blends.reverse(view, &blend, tick.dt);
        } else {
            let left_a_camera = change == Change::Switch
                && from.is_some_and(|from| cameras.is_current(source, view, from, tick.catalog));
            blends.start(
                view,
                Start { origin: if left_a_camera { Origin::Camera } else { Origin::Gone }, ..start },
                output,
            );
            share_input(request, run, cameras);
        }
    }
}

/// In an inheriting blend between cameras that take input, both ends take it, also once it is reversed.
#[inline(always)]
fn share_input(request: &Request, run: &[u16], cameras: &mut Cameras) {
    let Cameras { views, tables } = cameras;
    let takes_input = |tables: &Tables, id: Option<RowId>| {
        id.is_some_and(|id| tables[id.table()].layout.body.steered || tables[id.table()].layout.body.identity.is_plugin)
    };
    let View { row, source, .. } = views[run[0]];
    // Any other source never reads its mark, and a destination wakes without one.
    if takes_input(tables, source) {
        let Request { blend, adopt, eases, change, .. } = *request;
        let keeps_gaze = change == Change::Restart && row.is_some_and(|id| tables[id.table()].layout.traits.gazes);
        let shared = (blend.inherit_state || adopt || eases || keeps_gaze) && takes_input(tables, row);
        // The views of a run have their rows in the same two tables.
        for end in [|view: &View| view.row, |view: &View| view.source] {
            let Some(id) = end(&views[run[0]]) else { continue };
            tables[id.table()].change_marks(
                run.iter().filter_map(|&view| Some(end(&views[view])?.row())),
                |marks, rows| {
                    marks[Mark::Steered] =
                        if shared { marks[Mark::Steered] | rows } else { marks[Mark::Steered] & !rows };
                },
            );
        }
    }
}

/// `adoption` is what the incoming body made of a snapshot, if it was handed one.
#[inline(always)]
fn handoff_report(request: &Request, adoption: Option<Outcome>) -> ReportKind {
    let &Request { from, to, matched, blend, outcome, .. } = request;
    let outcome = adoption.filter(|_| outcome != Outcome::First).unwrap_or(outcome);
    ReportKind::Handoff { from: from.unwrap_or(NONE), to, matched, inherit: blend.inherit_state, outcome }
}
