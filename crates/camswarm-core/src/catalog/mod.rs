//! Everything authored, which all pages share: cameras, their lists, roles and the blend profile.

mod definition;
mod lists;
mod roles;
#[cfg(feature = "save")]
mod saved;
mod variety;

use std::sync::Arc;

pub use definition::{Definition, Layout, Params, Tuning, pack};
pub use lists::Lists;
pub use roles::Roles;
pub use variety::{FRAME_QUADS, Variety};

use crate::blend::Profile;
use crate::effects::Amounts;
use crate::error::{Error, room_for_one};
use crate::handle::{NONE, Slots, put};
use crate::limits::MAX_CAMERAS;
use crate::math::Vec3;
use crate::path::{Path, PathShape};
use crate::plain::plain_state;

use crate::settings::refuse;
use crate::{Camera, Transition};

/// What a handle to a camera names.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    /// Its current version.
    pub definition: u32,
    pub priority: i32,
    pub enabled: bool,
    pub removed: bool,
    /// How views get from the version before to this one.
    pub refresh: Transition,
}

plain_state! {
    #[derive(Debug, Default)]
    pub struct Catalog {
        pub cameras: Slots,
        entries: Vec<Entry>,
        pub versions: Slots,
        definitions: Vec<Definition>,
        tunings: Vec<Tuning>,
variety: Variety,
        /// The step length that the tunings are for.
        tuned_for: f64,
        /// No camera has a higher priority.
        top_priority: i32,
        /// The definitions edited in place since the last step.
        edited: Vec<u32>,
        layouts: Vec<Layout>,
        /// Sorted by shape.
        paths: Vec<Arc<Path>>,
        pub lists: Lists,
        pub roles: Roles,
        pub profile: Profile,
        /// Something changed that may matter to any view.
        pub review_all: bool,
        /// Whether any definition has had collision, noise or a Dutch angle.
        pub has_effects: bool,
        /// Those were edited in place since the last step.
        pub effects_edited: bool,
    }
}

impl Catalog {
    pub fn add(&mut self, camera: Camera) -> Result<u32, Error> {
        room_for_one("cameras", self.cameras.count(), MAX_CAMERAS)?;
        let definition = self.define(camera)?;
        let owner = self.cameras.take();
        self.install(Definition { owner, ..definition }, Transition::Profile);
        Ok(owner)
    }

    /// With no `transition`, rows take the edit in place if they can.
    pub fn edit(&mut self, owner: u32, camera: Camera, transition: Option<Transition>) -> Result<(), Error> {
        refuse(transition.unwrap_or_default().problems())?;
        let (next, before) = (Definition { owner, ..self.define(camera)? }, self.entries[owner as usize]);
        let (priority, enabled, slot) = (next.camera.priority, next.camera.enabled, before.definition as usize);
        if transition.is_none() && self.definitions[slot].continues_as(&next) {
            self.tunings[slot] =
                Tuning { previous_mounts: self.tunings[slot].previous_mounts, ..next.tuning(self.tuned_for) };
            let effects = |camera: &Camera| Amounts::of(camera).map(|amounts| (amounts, camera.lens.near));
            self.effects_edited |= effects(&self.definitions[slot].camera) != effects(&next.camera);
            self.definitions[slot] = next;
            self.entries[owner as usize] = Entry { priority, enabled, ..before };
            self.edited.push(before.definition);
            self.variety.is_current = false;
            self.review_all |= (priority, enabled) != (before.priority, before.enabled);
        } else {
            self.versions.retire(before.definition);
            self.install(next, transition.unwrap_or_default());
            self.review_all = true;
        }
        Ok(())
    }

    pub fn remove(&mut self, camera: u32) {
        let entry = &mut self.entries[camera as usize];
        entry.removed = true;
        self.versions.retire(entry.definition);
        self.cameras.retire(camera);
        self.review_all = true;
    }

    fn define(&mut self, camera: Camera) -> Result<Definition, Error> {
        refuse(camera.problems())?;
        let shape = camera.body.variant().route().map(|route| route.shape());
        self.define_along(camera, shape)
    }

    fn define_along(&mut self, camera: Camera, shape: Option<PathShape>) -> Result<Definition, Error> {
        self.top_priority = self.top_priority.max(camera.priority);
        self.has_effects |= Amounts::of(&camera).is_some();
        let (body, layout) = (camera.body.variant(), Layout::of(&camera));
        let mut role = |name: Option<&str>| name.map_or(Ok(NONE), |name| self.roles.intern(name));
        let roles = [role(body.watch().role)?, role(camera.aim.variant().watch().role)?];
        let table = self.layouts.iter().position(|known| *known == layout).unwrap_or_else(|| {
            self.layouts.push(layout);
            self.layouts.len() - 1
        });
        let (path, resumes) = (shape.map(|shape| self.path_of(shape)), body.resumes());
        Ok(Definition { camera: Arc::new(camera), path, owner: NONE, table: table as u16, resumes, roles })
    }

    fn path_of(&mut self, shape: PathShape) -> Arc<Path> {
        let index = self.paths.binary_search_by(|path| path.shape.cmp(&shape)).unwrap_or_else(|index| {
            self.paths.insert(index, Arc::new(Path::new(shape)));
            index
        });
        self.paths[index].clone()
    }

    fn install(&mut self, definition: Definition, refresh: Transition) {
        let (slot, &Camera { priority, enabled, .. }) = (self.versions.take(), &*definition.camera);
        put(
            &mut self.entries,
            definition.owner,
            Entry { definition: slot, priority, enabled, removed: false, refresh },
        );
        put(&mut self.tunings, slot, definition.tuning(self.tuned_for));
        put(&mut self.definitions, slot, definition);
        self.variety.is_current = false;
    }

    /// Damping coefficients depend on the step's length, so they are worked out here and not in every row.
    pub fn begin_step(&mut self, dt: f64) {
        if dt != self.tuned_for {
            self.tuned_for = dt;
            self.retune();
        }
        if !self.variety.is_current {
            self.variety.update(self.layouts.len(), &self.definitions, &self.tunings);
        }
    }

    fn retune(&mut self) {
        self.variety.is_current = false;
        for (tuning, definition) in self.tunings.iter_mut().zip(&self.definitions) {
            *tuning = Tuning { previous_mounts: tuning.previous_mounts, ..definition.tuning(self.tuned_for) };
        }
    }

    pub fn end_step(&mut self) {
        self.review_all = false;
        self.effects_edited = false;
        for slot in self.edited.drain(..) {
            let tuning = &mut self.tunings[slot as usize];
            tuning.previous_mounts = tuning.mounts;
        }
    }

    pub fn shift(&mut self, by: Vec3<f32>) {
        for definition in &mut self.definitions {
            Arc::make_mut(&mut definition.camera).shift(by);
        }
        self.retune();
    }

    /// Frees the removed cameras and old versions that no view has, and the paths that only they had.
    pub fn sweep(&mut self, cameras: &[bool], versions: &[bool]) {
        let mut dropped = false;
        self.cameras.sweep(cameras, |camera| self.profile.forget(camera));
        self.versions.sweep(versions, |slot| dropped |= self.definitions[slot as usize].path.take().is_some());
        if dropped {
            self.paths = self.definitions.iter().filter_map(|definition| definition.path.clone()).collect();
            self.paths.sort_by(|a, b| a.shape.cmp(&b.shape));
            self.paths.dedup_by(|a, b| Arc::ptr_eq(a, b));
        }
    }

    #[inline(always)]
    pub fn entry(&self, camera: u32) -> &Entry {
        &self.entries[camera as usize]
    }

    #[inline(always)]
    pub fn definition(&self, definition: u32) -> &Definition {
        &self.definitions[definition as usize]
    }

    #[inline]
    pub fn current(&self, camera: u32) -> &Definition {
        self.definition(self.entry(camera).definition)
    }

    #[inline(always)]
    pub fn tuning(&self, definition: u32) -> &Tuning {
        &self.tunings[definition as usize]
    }

    /// Only good during a step.
    #[inline(always)]
    pub fn variety(&self) -> &Variety {
        &self.variety
    }

    #[inline(always)]
    pub fn path(&self, definition: u32) -> &Path {
        self.definition(definition).path.as_deref().expect("a track has a path")
    }

    #[inline(always)]
    pub fn top_priority(&self) -> i32 {
        self.top_priority
    }

    pub fn layouts(&self) -> &[Layout] {
        &self.layouts
    }

    #[inline(always)]
    pub fn any_edited(&self) -> bool {
        !self.edited.is_empty()
    }
}
