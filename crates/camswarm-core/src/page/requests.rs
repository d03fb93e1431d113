//! What the host asks of a view between steps. Only the net result counts, so requests just edit the view.

use super::notes::Chain;
use super::view::Recency;
use super::{Note, Page, PoseNote, View};
use crate::Transition;
use crate::catalog::Catalog;
use crate::handle::NONE;
use crate::math::{Quat, Vec3};
use crate::snapshot::Seed;

impl Page {
    pub fn add_view(&mut self, view: u16, list: u32, target: u32) {
        if usize::from(view) == self.views.len() {
            self.add_hole();
        }
        self.controls.reset(view);
        self.request(view).list = list;
        self.set_target(view, target);
    }

    /// Makes the next place, with no view in it.
    pub(crate) fn add_hole(&mut self) {
        self.controls.reset(self.views.len() as u16);
        self.views.push(View::HOLE);
        self.followed.push(View::HOLE.target);
        self.blends.add_view();
    }

    pub(super) fn set_target(&mut self, view: u16, target: u32) {
        (self.views[usize::from(view)].target, self.followed[usize::from(view)]) = (target, target);
    }

    pub fn remove_view(&mut self, view: u16) {
        let mut record = *self.view(view);
        self.effects.remove(view);
        self.directors.set(view, None, 0.0);
        self.notes.remove(&mut record.notes, |_, _| true);
        self.pose_notes.remove(&mut record.pose_notes, |_, _| true);
        *self.request(view) = View { row: record.row, source: record.source, has_leftovers: true, ..View::HOLE };
        self.set_target(view, View::HOLE.target);
    }

    /// Stores a note if it `differs` from what the view would have without one.
    #[inline]
    fn note(&mut self, view: u16, about: u32, note: Note, differs: bool) {
        let mut chain = self.request(view).notes;
        if differs {
            self.notes.set(&mut chain, about, note)
        } else {
            self.notes.unset(&mut chain, about, note)
        }
        self.views[usize::from(view)].notes = chain;
    }

    #[inline]
    pub fn set_enabled(&mut self, view: u16, camera: u32, enabled: bool, catalog: &Catalog) {
        self.note(view, camera, Note::Enabled(enabled), enabled != catalog.entry(camera).enabled);
    }

    pub fn set_priority(&mut self, view: u16, camera: u32, priority: i32, catalog: &Catalog) {
        self.note(view, camera, Note::Priority(priority), priority != catalog.entry(camera).priority);
    }

    pub fn set_key(&mut self, view: u16, key: u64) {
        self.controls.set_key(view, key);
        self.effects.set_key(view, key);
    }

    pub fn bind_role(&mut self, view: u16, role: u32, target: Option<u32>) {
        self.request(view).retargeted = true;
        self.note(view, role, Note::Role(target.unwrap_or(NONE)), target.is_some());
    }

    /// Activates a camera, and returns whether the view lists it. If not, nothing changes.
    #[inline(always)]
    pub fn activate(&mut self, view: u16, camera: u32, transition: Transition, catalog: &Catalog) -> bool {
        let record = &mut self.views[usize::from(view)];
        let list = catalog.lists.get(record.list);
        let Some(place) = list.iter().position(|&listed| listed == camera) else { return false };
        let plain =
            record.notes == Chain::EMPTY && matches!(transition, Transition::Profile) && catalog.entry(camera).enabled;
        if plain && list.len() <= Recency::CAPACITY {
            record.recency.promote(place);
            self.request(view);
        } else {
            self.activate_with_notes(view, place, transition, catalog);
        }
        true
    }

    fn activate_with_notes(&mut self, view: u16, place: usize, transition: Transition, catalog: &Catalog) {
        let record = self.view(view);
        let list = catalog.lists.get(record.list);
        if list.len() > Recency::CAPACITY || self.notes.iter(record.notes).any(|(_, note)| note == Note::Activated) {
            self.note(view, list[place], Note::Activated, true);
        } else {
            self.views[usize::from(view)].recency.promote(place);
        }
        self.set_enabled(view, list[place], true, catalog);
        self.note(view, list[place], Note::Transition(transition), transition != Transition::Profile);
    }

    pub fn follow(&mut self, view: u16, target: u32, transition: Transition) {
        self.request(view).retargeted = true;
        self.set_target(view, target);
        self.note(view, NONE, Note::Transition(transition), transition != Transition::Profile);
    }

    /// Gives the view the list without the cameras that are `unwanted` or removed, and with `added`.
    pub fn change_list(&mut self, view: u16, unwanted: Option<u32>, added: Option<u32>, catalog: &mut Catalog) {
        let mut record = *self.view(view);
        let mut list = catalog.lists.get(record.list).to_vec();
        for place in (0..list.len()).rev() {
            let camera = list[place];
            if Some(camera) == unwanted || catalog.entry(camera).removed {
                list.remove(place);
                record.recency.remove(place);
                self.notes.remove(&mut record.notes, |about, note| about == camera && !matches!(note, Note::Role(_)));
                self.pose_notes.remove(&mut record.pose_notes, |about, _| about == camera);
            }
        }
        list.extend(added);
        *self.request(view) = View { list: catalog.lists.intern(&list), ..record };
    }

    pub fn give_snapshot(&mut self, view: u16, camera: u32, seed: Seed<f32>) {
        self.request(view);
        self.pose_notes.set(&mut self.views[usize::from(view)].pose_notes, camera, PoseNote::Snapshot(seed));
    }

    pub fn set_hosted_pose(
        &mut self,
        view: u16,
        camera: u32,
        position: Vec3<f32>,
        rotation: Quat<f32>,
        catalog: &Catalog,
    ) {
        let note = PoseNote::Hosted { position: position.into(), rotation: rotation.into() };
        self.pose_notes.set(&mut self.views[usize::from(view)].pose_notes, camera, note);
        for row in self.rows_of(view, camera, catalog).into_iter().flatten() {
            self.host(row, position, rotation);
        }
    }

    /// Moves every world position that the page holds. Most of its state is relative, and needs nothing.
    pub fn shift(&mut self, by: Vec3<f32>) {
        let shifted = |point: Vec3<f32>| (point + by).bounded();
        self.blends.shift(by);
        self.effects.shift(by);
        for note in self.pose_notes.all_mut() {
            match note {
                PoseNote::Snapshot(seed) => (seed.position, seed.pivot) = (shifted(seed.position), shifted(seed.pivot)),
                PoseNote::Hosted { position, .. } => *position = shifted((*position).into()).into(),
            }
        }
        for table in self.tables.iter_mut().filter(|table| table.layout.body.hosted) {
            for row in 0..table.rows() {
                table.state.set(row, 0, shifted(table.state.get(row, 0)));
            }
        }
    }
}
