//! Reporting each handoff, and starting its blend.

use super::{Change, HandoffQueue, Request};
use crate::Outcome;
use crate::blend::Origin;
use crate::handle::NONE;
use crate::math::Vec3;
use crate::page::{Happening, Page, RowId, Tick};
use crate::pose::Output;
use crate::table::Mark;

impl Page {
    #[inline(never)]
    pub(crate) fn start_blends(&mut self, tick: Tick<'_>, queue: &HandoffQueue, output: &[Output]) {
        let catalog = tick.inputs.catalog;
        for run in queue.runs() {
            let request = &run[0];
            if request.plain {
                self.start_run(run, queue, catalog, output);
                continue;
            }
            let (view, shows) = (request.view, &output[usize::from(request.view)]);
            let Some(row) = self.view(view).row else { continue };
            let adopted = self.report_outcome(request, row, queue);
            if request.change == Change::None {
                if adopted {
                    self.report(view, Happening::Cut);
                    self.blends.mark_jump(view);
                }
            } else if request.blend.duration == 0.0 || self.is_beyond(row, request.cut_beyond, shows, tick) {
                self.end_blend(view, catalog);
                self.report(view, Happening::Cut);
            } else if request.change == Change::Reversal {
                self.blends.reverse(view, &request.blend, tick.dt);
            } else {
                let left_a_camera = request.change == Change::Switch
                    && request
                        .from
                        .zip(self.view(view).source)
                        .is_some_and(|(from, source)| self.header(source) == self.fresh_header(view, from, catalog));
                self.blends.start(
                    view,
                    &request.blend,
                    if left_a_camera { Origin::Camera } else { Origin::Gone },
                    output,
                );
            }
        }
    }

    /// Returns whether the incoming body adopted.
    #[inline(always)]
    fn report_outcome(&mut self, request: &Request, id: RowId, queue: &HandoffQueue) -> bool {
        let &Request { view, from, to, matched, blend, .. } = request;
        let (table, row) = self.table(id);
        let consumed = table.is(row, Mark::ConsumedAdoption);
        let adoption = request.adopt.then(|| (table.layout.body.outcome)(queue.seeds.has_angles(view), consumed));
        if from != Some(to) {
            let outcome = adoption.filter(|_| request.outcome != Outcome::First).unwrap_or(request.outcome);
            self.report(
                view,
                Happening::Handoff { from: from.unwrap_or(NONE), to, matched, inherit: blend.inherit_state, outcome },
            );
        } else if let Some(outcome) = adoption {
            self.report(view, Happening::Adoption(outcome));
        }
        consumed
    }

    #[inline]
    fn is_beyond(&self, row: RowId, metres: f32, shows: &Output, tick: Tick<'_>) -> bool {
        metres.is_finite() && {
            let target = tick.inputs.targets.pose(self.header(row).body_target);
            (self.read_body(row, target, tick.inputs).position - Vec3::from(shows.0.position)).length() > metres
        }
    }
}
