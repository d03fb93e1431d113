//! Waking a view's cameras and putting them to sleep. Only awake cameras have rows.

use super::blends::Blends;
use super::table::{Header, RowId, Tables};
use super::views::Views;
use super::views::overrides::{GivenPose, Override};
use super::views::view::View;
use crate::base::handle::NONE;
use crate::base::reuse::reusing_clone;
use crate::kernel::marks::Mark;
use crate::model::pose::Pose;
use crate::shared::catalog::{Catalog, Definition};
use crate::simd::columns::CHUNK;
use crate::simd::lanes::set_bits;
use crate::simd::math::{Quat, Vec3, mix};
use crate::stages::camera::Wake;
use crate::stages::correction::confiner::Bounds;
use crate::stages::lens::Lens;

reusing_clone! {
    /// A page's views and the rows of their awake cameras, which point at each other.
    #[derive(Debug, Default)]
    pub struct Cameras {
        pub views: Views,
        pub tables: Tables,
    }
}

/// A camera to wake.
pub struct Waking<'a> {
    pub view: u16,
    pub camera: u32,
    /// What it carries over a restart. Without that, a camera that resumes takes what it was left at.
    pub kept: Option<[f32; 2]>,
    /// Whether a snapshot waits for it.
    pub adopts: bool,
    /// Whether it starts at rest, whatever its `wake`.
    pub is_still: bool,
    /// The view's pose, where an external camera starts until the host places it.
    pub shown: &'a Pose,
}

impl Cameras {
    /// The view's live row and its source row, where they are this camera's.
    pub fn rows_of(&self, view: u16, camera: u32, catalog: &Catalog) -> [Option<RowId>; 2] {
        let record = &self.views[view];
        let owned = |id: &RowId| !record.has_leftovers && self.definition_of(*id, catalog).owner == camera;
        [record.row.filter(owned), record.source.filter(owned)]
    }

    #[inline]
    pub fn definition_of<'a>(&self, id: RowId, catalog: &'a Catalog) -> &'a Definition {
        catalog.definition(self.tables.header(id).definition)
    }

    /// The walls of a row's confiner, if it has one.
    #[inline]
    pub fn bounds_of(&self, id: RowId, catalog: &Catalog) -> Option<Bounds<f32>> {
        catalog.has_confiners.then(|| self.definition_of(id, catalog).camera.walls())?
    }

    /// Whether a row is what this camera of its view would be if it woke now: the same definition and targets.
    #[inline]
    pub fn is_current(&self, row: Option<RowId>, view: u16, camera: u32, catalog: &Catalog) -> bool {
        row.is_some_and(|row| self.tables.header(row) == self.views.fresh_header(view, camera, catalog))
    }

    /// Whether the view's live row watches the targets that it would if it woke now.
    pub fn has_same_targets(&self, view: u16, catalog: &Catalog) -> bool {
        let fresh = self.views.fresh_header(view, self.views[view].live, catalog);
        self.views[view]
            .row
            .is_some_and(|row| Header { definition: fresh.definition, ..self.tables.header(row) } == fresh)
    }

    /// Adds a row for a camera, as its view's live one.
    #[inline(always)]
    pub fn wake(&mut self, Waking { view, camera, kept, adopts, is_still, shown }: Waking<'_>, catalog: &Catalog) {
        let header = self.views.fresh_header(view, camera, catalog);
        let definition = catalog.definition(header.definition);
        let (layout, table) = (catalog.layout(definition), &mut self.tables[usize::from(definition.table)]);
        let row = table.wake(header, adopts && layout.body.adopts);
        if let Some(kept) = kept.or_else(|| self.views.left_at(view, camera, catalog)) {
            layout.body.passes.resume(&mut table.state, row, kept);
            table.mark(row, Mark::Resuming, true);
        }
        if definition.camera.wake == Wake::Moving && !is_still {
            table.mark(row, Mark::Moving, true);
        }
        let id = RowId::new(definition.table, row);
        if layout.body.hosted || layout.aim.hosted {
            let (position, rotation) = self.views.hosted_pose(view, camera).unwrap_or((shown.position, shown.rotation));
            self.tables.host(id, position.into(), rotation.into());
        }
        self.views[view].row = Some(id);
    }

    /// Places an external camera, awake or not.
    pub fn set_hosted_pose(
        &mut self,
        view: u16,
        camera: u32,
        position: Vec3<f32>,
        rotation: Quat<f32>,
        catalog: &Catalog,
    ) {
        self.views.give_pose(view, camera, GivenPose::Hosted { position: position.into(), rotation: rotation.into() });
        for row in self.rows_of(view, camera, catalog).into_iter().flatten() {
            self.tables.host(row, position, rotation);
        }
    }

    /// Remembers where a row is, if its camera resumes.
    #[inline]
    fn remember_resume(&mut self, view: u16, id: RowId, catalog: &Catalog) {
        let definition = self.definition_of(id, catalog);
        if definition.resumes && !self.views[view].has_leftovers && self.views.lists(view, definition.owner, catalog) {
            let kept = Override::Resume(self.tables.keep(id), catalog.layout(definition).body.steered);
            self.views.set_override(view, definition.owner, kept);
        }
    }

    /// Puts the camera that the view's blend leaves to sleep, if there is one.
    #[inline(always)]
    fn sleep_source(&mut self, view: u16, catalog: &Catalog) {
        if let Some(id) = self.views[view].source.take() {
            self.sleep(view, id, catalog);
        }
    }

    fn sleep(&mut self, view: u16, id: RowId, catalog: &Catalog) {
        self.remember_resume(view, id, catalog);
        let (table, row) = self.tables.find_mut(id);
        table.swap_remove(row);
        if row < table.rows() && !table.is(row, Mark::Spent) {
            let owner = &mut self.views[table.header(row).view];
            *(if table.is(row, Mark::Source) { &mut owner.source } else { &mut owner.row }) = Some(id);
        }
    }

    /// Makes the live camera the source of a blend, and puts any earlier source to sleep.
    #[inline(always)]
    pub fn leave(&mut self, view: u16, catalog: &Catalog) {
        self.sleep_source(view, catalog);
        let record = &mut self.views[view];
        record.source = record.row.take();
        if let Some(id) = record.source {
            self.tables.mark_end(id, true, false);
        }
    }

    /// Puts the live camera to sleep in mid-blend, and keeps the one that was being left.
    #[inline]
    pub fn leave_for_source(&mut self, view: u16, catalog: &Catalog) {
        if let Some(source) = self.views[view].source {
            // Its camera may be the one that is about to wake.
            self.remember_resume(view, source, catalog);
        }
        self.swap_ends(view);
        self.leave(view, catalog);
    }

    /// Makes the source of a view's blend its live camera, and the other way round.
    #[inline]
    pub fn swap_ends(&mut self, view: u16) {
        let record = &mut self.views[view];
        std::mem::swap(&mut record.row, &mut record.source);
        self.mark_ends(view, true);
    }

    /// Tells the view's rows which end of a blend they are, if it is `blending`.
    #[inline(always)]
    pub fn mark_ends(&mut self, view: u16, blending: bool) {
        let View { row, source, .. } = self.views[view];
        if let Some(id) = row {
            self.tables.mark_end(id, false, blending);
        }
        if let Some(id) = source {
            self.tables.mark_end(id, true, false);
        }
    }

    /// Ends the view's blend at once, which leaves it with its live camera alone.
    #[inline]
    pub fn end_blend(&mut self, view: u16, blends: &mut Blends, catalog: &Catalog) {
        blends.remove(view);
        self.sleep_source(view, catalog);
        self.mark_ends(view, false);
    }

    /// Ends a blend that has run out. It and its source are only marked spent, and dropped when their chunks come up.
    #[inline]
    pub fn retire_blend(&mut self, view: u16, blends: &mut Blends) {
        blends.retire(view);
        if let Some((table, row)) = self.views[view].source.take().map(|id| self.tables.find_mut(id)) {
            table.mark(row, Mark::Spent, true);
        }
        self.mark_ends(view, false);
    }

    /// Drops the spent rows of a chunk, and returns whether any rows are left in it.
    #[inline]
    pub fn drop_spent(&mut self, table: usize, chunk: usize, catalog: &Catalog) -> bool {
        while chunk < self.tables[table].state.chunks() {
            let Some(at) = set_bits(self.tables[table].marks(chunk)[Mark::Spent]).next() else { return true };
            let id = RowId::new(table as u16, chunk * CHUNK + at);
            self.sleep(self.tables.header(id).view, id, catalog);
        }
        false
    }

    /// Ends the cameras of a view that was removed or reset. A spent row of one that resumes would be remembered for the
    /// view's new life when it is dropped, so those go at once.
    pub fn retire_leftovers(&mut self, view: u16, blends: &mut Blends, catalog: &Catalog) {
        let View { row, source, .. } = self.views[view];
        if [row, source].into_iter().flatten().any(|id| self.definition_of(id, catalog).resumes) {
            return self.sleep_all(view, blends, catalog);
        }
        if blends.has(view) {
            blends.retire(view);
        }
        for id in [row, source].into_iter().flatten() {
            self.tables[id.table()].mark(id.row(), Mark::Spent, true);
        }
        let record = &mut self.views[view];
        (record.row, record.source, record.live) = (None, None, NONE);
    }

    /// Puts all of a view's cameras to sleep.
    pub fn sleep_all(&mut self, view: u16, blends: &mut Blends, catalog: &Catalog) {
        self.leave(view, catalog);
        self.end_blend(view, blends, catalog);
        self.views[view].live = NONE;
    }

    /// Remembers the planes and the orthographic height of a view that is about to hold its pose.
    pub fn keep_lens(&mut self, view: u16, blends: &Blends, catalog: &Catalog) {
        if self.views[view].row.is_some() && !self.views[view].has_leftovers {
            self.views.set_override(view, NONE, Override::Clipping(self.clipping(view, blends, catalog)));
            if catalog.has_orthographic {
                self.views.set_override(
                    view,
                    NONE,
                    Override::Height(self.orthographic_height(view, blends).unwrap_or(0.0)),
                );
            }
        }
    }

    /// The height of a view's picture if that is orthographic. In a blend it is so only if both ends are.
    pub fn orthographic_height(&self, view: u16, blends: &Blends) -> Option<f32> {
        let record = &self.views[view];
        let of = |row: Option<RowId>| {
            let held = |item| if let Override::Height(height) = item { Some(height) } else { None };
            match row.filter(|_| !record.has_leftovers) {
                Some(row) => self.tables.orthographic_height(row),
                None => self.views.overrides.get(record.overrides, NONE, Override::Height(0.0)).and_then(held),
            }
        };
        let to = of(record.row).filter(|&height| height > 0.0)?;
        let Some(timing) = blends.timing(view).filter(|_| !record.has_leftovers) else { return Some(to) };
        let from = blends.carried(view).map_or_else(|| of(record.source), |carried| Some(carried.height));
        from.filter(|&height| height > 0.0).map(|from| mix(from, to, timing.weight).max(from.min(to) * 0.05))
    }

    /// A view's near and far planes: its camera's, mixed in a blend, or those of the pose that it holds.
    pub fn clipping(&self, view: u16, blends: &Blends, catalog: &Catalog) -> [f32; 2] {
        let (record, planes) = (&self.views[view], |lens: &Lens| [lens.near, lens.far]);
        let of = |row: Option<RowId>| {
            let row = row.filter(|_| !record.has_leftovers);
            let held = |item| if let Override::Clipping(planes) = item { Some(planes) } else { None };
            row.map(|row| planes(&self.definition_of(row, catalog).camera.lens)).or_else(|| {
                self.views.overrides.get(record.overrides, NONE, Override::Clipping([0.0; 2])).and_then(held)
            })
        };
        let to = of(record.row).unwrap_or_else(|| planes(&Lens::new()));
        let Some(timing) = blends.timing(view).filter(|_| !record.has_leftovers) else { return to };
        let carried =
            blends.carried(view).filter(|carried| carried.near > 0.0).map(|carried| [carried.near, carried.far]);
        let (from, weight) = (carried.or_else(|| of(record.source)).unwrap_or(to), timing.weight.clamp(0.0, 1.0));
        let mixed = |from: f32, to: f32| if from == to { to } else { from * (1.0 - weight) + to * weight };
        [mixed(from[0], to[0]), mixed(from[1], to[1])]
    }

    /// Moves the positions that the host gave.
    pub fn shift(&mut self, by: Vec3<f32>) {
        let shifted = |point: Vec3<f32>| (point + by).bounded();
        for given in self.views.given_poses.all_mut() {
            match given {
                GivenPose::Snapshot(snapshot) => {
                    (snapshot.position, snapshot.pivot) = (shifted(snapshot.position), shifted(snapshot.pivot));
                }
                GivenPose::Hosted { position, .. } => *position = shifted((*position).into()).into(),
            }
        }
        for table in self.tables.iter_mut().filter(|table| table.layout.body.hosted) {
            for row in 0..table.rows() {
                table.state.set(row, 0, shifted(table.state.get(row, 0)));
            }
        }
    }
}
