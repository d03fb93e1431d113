//! Waking cameras and putting them to sleep. Only awake cameras have rows.

use super::{Note, Page, PoseNote, RowId, View};
use crate::Lens;
use crate::body::Context;
use crate::catalog::Catalog;
use crate::handle::NONE;
use crate::lanes::set_bits;
use crate::math::{Quat, Vec3};
use crate::pose::Pose;
use crate::snapshot::Seed;
use crate::subject::{Subject, mounted_point};
use crate::table::{Batch, CHUNK, Header, Inputs, Mark, Table};

impl Page {
    #[inline]
    pub fn table(&self, id: RowId) -> (&Table, usize) {
        (&self.tables[id.table()], id.row())
    }

    #[inline]
    pub fn table_mut(&mut self, id: RowId) -> (&mut Table, usize) {
        (&mut self.tables[id.table()], id.row())
    }

    #[inline]
    pub fn header(&self, id: RowId) -> Header {
        let (table, row) = self.table(id);
        table.header(row)
    }

    /// The header that a camera of this view would get if it woke now.
    #[inline(always)]
    pub fn fresh_header(&self, view: u16, camera: u32, catalog: &Catalog) -> Header {
        let (record, definition) = (self.view(view), catalog.entry(camera).definition);
        let [body_target, aim_target] = match catalog.definition(definition).roles {
            [NONE, NONE] => [record.target; 2],
            roles => self.targets_in(record, roles, catalog),
        };
        Header { view, definition, body_target, aim_target }
    }

    /// The view's own target in each role, else the shared one, else the one that it follows.
    fn targets_in(&self, view: &View, roles: [u32; 2], catalog: &Catalog) -> [u32; 2] {
        roles.map(|role| {
            let bound = |note| if let Note::Role(target) = note { Some(target) } else { None };
            let shared = catalog.roles.shared.get(role as usize).copied().filter(|&target| target != NONE);
            self.notes.find(view.notes, role, bound).or(shared).unwrap_or(view.target)
        })
    }

    /// The view's live row and its source row, where they are this camera's.
    pub fn rows_of(&self, view: u16, camera: u32, catalog: &Catalog) -> [Option<RowId>; 2] {
        let record = self.view(view);
        let owned =
            |id: &RowId| !record.has_leftovers && catalog.definition(self.header(*id).definition).owner == camera;
        [record.row.filter(owned), record.source.filter(owned)]
    }

    /// Adds a row for a camera of a view that `shows` a pose, with what it `kept` or else what it was left at.
    #[inline(always)]
    pub fn wake(
        &mut self,
        (view, camera): (u16, u32),
        kept: Option<[f32; 2]>,
        adopts: bool,
        shows: &Pose,
        catalog: &Catalog,
    ) -> RowId {
        let (header, record) = (self.fresh_header(view, camera, catalog), self.views[usize::from(view)]);
        let definition = catalog.definition(header.definition);
        let kept = if definition.resumes { kept.or_else(|| self.left_at(view, camera, catalog)) } else { kept };
        let table = &mut self.tables[usize::from(definition.table)];
        let layout = table.layout;
        let (row, marks) = table.push(header);
        marks.set(row, Mark::Adopting, adopts && layout.body.adopts);
        marks.set(row, Mark::Activated, true);
        // A cut takes this back.
        marks.set(row, Mark::Destination, true);
        if let Some(kept) = kept {
            (layout.body.resume)(&mut table.state, row, kept);
            table.mark(row, Mark::Resuming, true);
        }
        let id = RowId::new(definition.table, row);
        if layout.body.hosted || layout.aim.hosted {
            let hosted = self.pose_notes.find(record.pose_notes, camera, |note| match note {
                PoseNote::Hosted { position, rotation } => Some((position, rotation)),
                PoseNote::Snapshot(_) => None,
            });
            let (position, rotation) = hosted.unwrap_or((shows.position, shows.rotation));
            self.host(id, position.into(), rotation.into());
        }
        id
    }

    /// What a sleeping camera would resume from.
    #[inline(always)]
    pub fn left_at(&self, view: u16, camera: u32, catalog: &Catalog) -> Option<[f32; 2]> {
        let definition = Some(catalog.current(camera)).filter(|definition| definition.resumes)?;
        let steered = catalog.layouts()[usize::from(definition.table)].body.steered;
        self.notes.find(self.view(view).notes, camera, |note| match note {
            Note::Resume(values, angles) if angles == steered => Some(values),
            _ => None,
        })
    }

    /// Writes the host's pose into whichever stages of a row are external.
    pub fn host(&mut self, id: RowId, position: Vec3<f32>, rotation: Quat<f32>) {
        let (table, row) = self.table_mut(id);
        if table.layout.body.hosted {
            table.state.set(row, 0, position);
        }
        if table.layout.aim.hosted {
            table.state.set(row, table.layout.aim_field(), rotation);
        }
    }

    pub fn keep(&self, id: RowId) -> [f32; 2] {
        let (table, row) = self.table(id);
        (table.layout.body.keep)(&table.state, row)
    }

    /// Notes where a row is, if its camera resumes.
    #[inline]
    fn note_resume(&mut self, view: u16, id: RowId, catalog: &Catalog) {
        let (definition, mut record) = (catalog.definition(self.header(id).definition), *self.view(view));
        if definition.resumes && !record.has_leftovers && catalog.lists.get(record.list).contains(&definition.owner) {
            let kept = Note::Resume(self.keep(id), self.table(id).0.layout.body.steered);
            self.notes.set(&mut record.notes, definition.owner, kept);
            self.views[usize::from(view)].notes = record.notes;
        }
    }

    /// Puts the camera that the view's blend leaves to sleep, if there is one.
    #[inline(always)]
    pub fn sleep_source(&mut self, view: u16, catalog: &Catalog) {
        if let Some(id) = self.views[usize::from(view)].source.take() {
            self.sleep(view, id, catalog);
        }
    }

    fn sleep(&mut self, view: u16, id: RowId, catalog: &Catalog) {
        self.note_resume(view, id, catalog);
        let (table, row) = self.table_mut(id);
        table.swap_remove(row);
        if row < table.rows() && !table.is(row, Mark::Spent) {
            let (moved, is_source) = (table.header(row).view, table.is(row, Mark::Source));
            let owner = &mut self.views[usize::from(moved)];
            *(if is_source { &mut owner.source } else { &mut owner.row }) = Some(id);
        }
    }

    /// Makes the live camera the one that is left, in place of any other.
    #[inline(always)]
    pub fn leave(&mut self, view: u16, catalog: &Catalog) {
        self.sleep_source(view, catalog);
        self.leave_alone(view);
    }

    /// The same for a view that leaves no other.
    #[inline(always)]
    pub fn leave_alone(&mut self, view: u16) {
        let record = &mut self.views[usize::from(view)];
        record.source = record.row.take();
        if let Some(id) = record.source {
            self.mark_end(id, true, false);
        }
    }

    /// Puts the live camera to sleep in mid-blend, and keeps the one that was being left.
    #[inline]
    pub fn leave_for_source(&mut self, view: u16, catalog: &Catalog) {
        if let Some(source) = self.view(view).source {
            // Its camera may be the one that is about to wake.
            self.note_resume(view, source, catalog);
        }
        let record = &mut self.views[usize::from(view)];
        std::mem::swap(&mut record.row, &mut record.source);
        self.mark_ends(view, true);
        self.leave(view, catalog);
    }

    /// Tells the view's rows which end of a blend they are, if it is `blending`.
    #[inline(always)]
    pub fn mark_ends(&mut self, view: u16, blending: bool) {
        let &View { row, source, .. } = self.view(view);
        if let Some(id) = row {
            self.mark_end(id, false, blending);
        }
        if let Some(id) = source {
            self.mark_end(id, true, false);
        }
    }

    #[inline(always)]
    fn mark_end(&mut self, id: RowId, is_source: bool, is_destination: bool) {
        let (table, row) = self.table_mut(id);
        let marks = table.marks_mut(row / CHUNK);
        marks.set(row, Mark::Source, is_source);
        marks.set(row, Mark::Destination, is_destination);
    }

    /// Leaves the view with its live camera alone.
    #[inline]
    pub fn end_blend(&mut self, view: u16, catalog: &Catalog) {
        self.blends.remove(view);
        self.sleep_source(view, catalog);
        self.mark_ends(view, false);
    }

    /// The same for a blend that has run out. What is removed keeps its row until its chunk comes up.
    #[inline]
    pub fn retire_blend(&mut self, view: u16) {
        self.blends.retire(view);
        if let Some((table, row)) = self.views[usize::from(view)].source.take().map(|id| self.table_mut(id)) {
            table.mark(row, Mark::Spent, true);
        }
        self.mark_ends(view, false);
    }

    /// Drops the spent rows of a chunk, and returns whether any rows are left in it.
    #[inline]
    pub(super) fn drop_spent(&mut self, table: usize, chunk: usize, catalog: &Catalog) -> bool {
        while chunk < self.tables[table].state.chunks() {
            let Some(at) = set_bits(self.tables[table].marks(chunk)[Mark::Spent]).next() else { return true };
            let id = RowId::new(table as u16, chunk * CHUNK + at);
            self.sleep(self.header(id).view, id, catalog);
        }
        false
    }

    /// Puts all of a view's cameras to sleep, so that it holds its pose.
    pub fn hold(&mut self, view: u16, catalog: &Catalog) {
        self.leave(view, catalog);
        self.end_blend(view, catalog);
        self.effects.hold(view);
        self.views[usize::from(view)].live = NONE;
    }

    /// Notes the live camera's near and far planes, for a view that is about to hold its pose.
    pub fn keep_clipping(&mut self, view: u16, catalog: &Catalog) {
        if let Some(row) = self.view(view).row {
            let lens = catalog.definition(self.header(row).definition).camera.lens;
            self.notes.set(&mut self.views[usize::from(view)].notes, NONE, Note::Clipping([lens.near, lens.far]));
        }
    }

    /// A view's near and far planes: its camera's, mixed in a blend, or those of the pose that it holds.
    pub fn clipping(&self, view: u16, catalog: &Catalog) -> [f32; 2] {
        let (record, planes) = (self.view(view), |lens: &Lens| [lens.near, lens.far]);
        let of = |row: Option<RowId>| {
            let row = row.filter(|_| !record.has_leftovers);
            let held = |note| if let Note::Clipping(planes) = note { Some(planes) } else { None };
            row.map(|row| planes(&catalog.definition(self.header(row).definition).camera.lens))
                .or_else(|| self.notes.find(record.notes, NONE, held))
        };
        let to = of(record.row).unwrap_or_else(|| planes(&Lens::new()));
        let Some(timing) = self.blends.timing(view) else { return to };
        let (from, weight) = (of(record.source).unwrap_or(to), timing.weight.clamp(0.0, 1.0));
        [0, 1].map(
            |plane| {
                if from[plane] == to[plane] { to[plane] } else { from[plane] * (1.0 - weight) + to[plane] * weight }
            },
        )
    }

    /// What a row's body would publish with its target at a pose, be it one that publishes or not.
    #[inline]
    pub fn read_body(&self, id: RowId, (target, rotation): (Vec3<f32>, Quat<f32>), inputs: Inputs<'_>) -> Seed<f32> {
        let (table, row) = self.table(id);
        let chunk = table.view_of(row / CHUNK, inputs, &self.controls);
        let mount = &inputs.catalog.tuning(chunk.definition(row % CHUNK)).previous_mounts[0];
        let subject = Subject { point: mounted_point(mount, target, || rotation), moved: Vec3::default() };
        let cx = Context::new(Batch::single(row), &chunk, subject, target);
        (table.layout.body.read)(table.state.chunk(row / CHUNK), &cx)
    }

    /// A row's snapshot, from the state that the last tick committed.
    #[inline]
    pub fn publish(&self, id: RowId, inputs: Inputs<'_>) -> Option<Seed<f32>> {
        let (table, row) = self.table(id);
        table
            .layout
            .body
            .publishes
            .then(|| self.read_body(id, inputs.targets.committed(table.header(row).body_target), inputs))
    }
}
