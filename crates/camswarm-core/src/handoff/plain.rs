//! The commonest handoff: a view with nothing else going on blends to a camera that needs only its target.
//!
//! Views tend to switch alike, so what follows from the two cameras is worked out once for each run of them.

use super::{Change, HandoffQueue, Request};
use crate::blend::Origin;
use crate::catalog::Catalog;
use crate::handle::NONE;
use crate::page::{Happening, Page, Report, RowId};
use crate::pose::Output;
use crate::table::{Header, Mark};

impl HandoffQueue {
    /// Queues the switch of a [plain](crate::page::View::is_plain) view that is in no blend, if it is of this kind.
    #[inline(always)]
    pub(crate) fn push_plain(&mut self, view: u16, from: u32, to: u32, catalog: &Catalog) -> bool {
        if self.latest_plain.is_none_or(|latest| (latest.from, latest.to) != (Some(from), to)) {
            self.latest_plain = plain_switch(from, to, catalog);
        }
        let Some(request) = &self.latest_plain else { return false };
        self.requests.push_mut(*request).view = view;
        true
    }
}

fn plain_switch(from: u32, to: u32, catalog: &Catalog) -> Option<Request> {
    let (matched, definition) = (catalog.profile.entry(Some(from), to), catalog.current(to));
    let (blend, layout) =
        (matched.unwrap_or(catalog.profile.default), &catalog.layouts()[usize::from(definition.table)]);
    let needs_more = definition.roles != [NONE; 2] || definition.resumes || layout.body.hosted || layout.aim.hosted;
    let request = Request::new(0, Change::Switch, (Some(from), to), blend, matched.is_some());
    (blend.duration > 0.0 && !needs_more).then_some(Request { plain: true, ..request })
}

impl Page {
    /// Wakes the incoming camera in each view of a run.
    #[inline]
    pub(super) fn wake_run(&mut self, run: &[Request], catalog: &Catalog) {
        for request in run {
            self.leave_alone(request.view);
        }
        let (to, definition, index) =
            (run[0].to, catalog.entry(run[0].to).definition, catalog.current(run[0].to).table);
        let table = &mut self.tables[usize::from(index)];
        let adopting = run[0].adopt && table.layout.body.adopts;
        for &Request { view, .. } in run {
            let record = &mut self.views[usize::from(view)];
            let (row, marks) =
                table.push(Header { view, definition, body_target: record.target, aim_target: record.target });
            marks.set(row, Mark::Activated, true);
            marks.set(row, Mark::Destination, true);
            marks.set(row, Mark::Adopting, adopting);
            (record.row, record.live) = (Some(RowId::new(index, row)), to);
        }
    }

    /// Reports the handoffs of a run, and starts their blends.
    #[inline]
    pub(super) fn start_run(&mut self, run: &[Request], queue: &HandoffQueue, catalog: &Catalog, output: &[Output]) {
        let Request { from, to, blend, matched, adopt, outcome, .. } = run[0];
        let (table, views, from) =
            (&self.tables[usize::from(catalog.current(to).table)], &self.views, from.unwrap_or(NONE));
        self.reports.extend(run.iter().map(|&Request { view, .. }| {
            let consumed = || views[usize::from(view)].row.is_some_and(|id| table.is(id.row(), Mark::ConsumedAdoption));
            let outcome =
                if adopt { (table.layout.body.outcome)(queue.seeds.has_angles(view), consumed()) } else { outcome };
            Report { view, what: Happening::Handoff { from, to, matched, inherit: blend.inherit_state, outcome } }
        }));
        self.blends.start_each(run.iter().map(|request| request.view), &blend, Origin::Camera, output);
    }
}
