//! Getting snapshots from the outgoing bodies, and handing them to the incoming ones.

use super::{Change, HandoffQueue, Request};
use crate::catalog::Catalog;
use crate::page::{Page, Tick};
use crate::pose::Output;
use crate::table::{CHUNK, Mark};

impl Page {
    /// Runs before any row changes, so that every snapshot is of the last tick.
    #[inline(never)]
    pub(crate) fn get_snapshots(&mut self, tick: Tick<'_>, queue: &mut HandoffQueue) {
        // With many requests, the processor sees the pattern by itself.
        let few = queue.requests.len() <= CHUNK;
        for request in queue.requests.iter_mut().filter(|request| request.get) {
            let Some((table, row)) = self.view(request.view).row.map(|id| self.table_mut(id)) else { continue };
            request.adopt = table.layout.body.publishes;
            table.mark(row, Mark::Publishing, request.adopt);
            if request.adopt && few {
                table.prefetch_body(row);
            }
        }
        for table in &mut self.tables {
            for index in 0..table.state.chunks() {
                if table.marks(index)[Mark::Publishing] != 0 {
                    let chunk = table.view_of(index, tick.inputs, &self.controls);
                    (table.layout.body.get)(tick.level, &chunk, table.state.chunk(index), &mut queue.seeds);
                    table.marks_mut(index)[Mark::Publishing] = 0;
                }
            }
        }
    }

    /// Wakes the incoming cameras. Adopting only marks the row: the consume pass does the work.
    #[inline(never)]
    pub(crate) fn adopt_snapshots(&mut self, catalog: &Catalog, queue: &HandoffQueue, output: &[Output]) {
        for run in queue.runs() {
            let Request { view, change, to, adopt, plain, .. } = run[0];
            if plain {
                self.wake_run(run, catalog);
                continue;
            }
            let slot = usize::from(view);
            match change {
                Change::None => {
                    if let Some((table, row)) = self.views[slot].row.map(|id| self.table_mut(id)) {
                        table.mark(row, Mark::Adopting, adopt && table.layout.body.adopts);
                    }
                }
                Change::Reversal => {
                    let record = &mut self.views[slot];
                    std::mem::swap(&mut record.row, &mut record.source);
                    self.mark_ends(view, true);
                }
                Change::Switch | Change::Restart => {
                    let kept = if change == Change::Restart { self.kept_over_restart(view, to, catalog) } else { None };
                    if self.blends.keeps_source(view) {
                        self.leave_for_source(view, catalog);
                    } else {
                        self.leave(view, catalog);
                    }
                    self.views[slot].row = Some(self.wake((view, to), kept, adopt, &output[slot].0, catalog));
                }
            }
            let record = &mut self.views[slot];
            (record.live, record.has_shown) = (to, true);
        }
    }

    fn kept_over_restart(&self, view: u16, camera: u32, catalog: &Catalog) -> Option<[f32; 2]> {
        let (id, next) = (self.view(view).row?, catalog.current(camera));
        let (before, after) = (self.table(id).0.layout.body, self.tables[usize::from(next.table)].layout.body);
        (before.type_name == after.type_name && (after.steered || next.resumes)).then(|| self.keep(id))
    }
}
