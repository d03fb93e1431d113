//! Everything authored, which all pages share: cameras, their lists, roles and the blend profile.

mod definition;
mod lists;
mod profile;
mod roles;
#[cfg(feature = "save")]
mod saved;
mod sequences;

use std::sync::Arc;

pub use definition::Definition;
pub use lists::Lists;
pub use profile::BlendProfile;
pub use roles::Roles;
pub use sequences::{Sequence, Sequences, Shot};

use crate::base::error::{Error, room_for_one};
use crate::base::handle::{NONE, Slots, put};
use crate::base::limits::{MAX_CAMERAS, MAX_LAYOUTS, MAX_OWN_CAMERAS};
use crate::base::reuse::reusing_clone;
use crate::base::settings::refuse;
use crate::kernel::layout::Layout;
use crate::kernel::tuning::Tuning;
use crate::kernel::tunings::Tunings;
use crate::model::path::{Path, PathShape};
use crate::plugin::registry::Plugins;
use crate::simd::math::Vec3;
use crate::stages::blend::settings::Transition;
use crate::stages::body::Body;
use crate::stages::camera::Camera;

/// What a handle to a camera names.
#[derive(Clone, Copy, Debug)]
pub struct CameraEntry {
    /// Its current version.
    pub definition: u32,
    pub priority: i32,
    pub enabled: bool,
    pub removed: bool,
    /// How views get from the version before to this one.
    pub refresh: Transition,
}

reusing_clone! {
    #[derive(Debug, Default)]
    pub struct Catalog {
        pub cameras: Slots,
        entries: Vec<CameraEntry>,
        pub versions: Slots,
        definitions: Vec<Definition>,
        pub tunings: Tunings,
        /// The step length that the tunings are for.
        tuned_for: f64,
        /// No camera has a higher priority.
        top_priority: i32,
        layouts: Vec<Arc<Layout>>,
        /// Sorted by shape.
        paths: Vec<Arc<Path>>,
        pub lists: Lists,
        pub roles: Roles,
        pub profile: BlendProfile,
        pub sequences: Sequences,
        /// Something changed that may matter to any view.
        pub review_all: bool,
        /// Whether any definition has had collision, noise or a Dutch angle.
        pub has_effects: bool,
        /// Whether any definition has had a confiner.
        pub has_confiners: bool,
        /// Whether any definition has had an orthographic lens.
        pub has_orthographic: bool,
        /// Whether a definition's effects were edited in place since the last step.
        pub effects_edited: bool,
    }
}

impl Catalog {
    pub fn add(&mut self, camera: Camera, plugins: &Plugins) -> Result<u32, Error> {
        room_for_one("cameras", self.cameras.count(), MAX_CAMERAS)?;
        let definition = self.define(camera, None, plugins)?;
        let owner = self.cameras.take();
        self.install(Definition { owner, ..definition }, Transition::Profile);
        Ok(owner)
    }

    /// With no `transition`, rows take the edit in place if they can.
    pub fn edit(
        &mut self,
        owner: u32,
        camera: Camera,
        transition: Option<Transition>,
        plugins: &Plugins,
    ) -> Result<(), Error> {
        refuse(transition.unwrap_or_default().problems())?;
        let (next, before) =
            (Definition { owner, ..self.define(camera, Some(owner), plugins)? }, self.entries[owner as usize]);
        let (priority, enabled, slot) = (next.camera.priority, next.camera.enabled, before.definition as usize);
        if transition.is_none() && self.definitions[slot].continues_as(&next) {
            next.tune(before.definition, self.tuned_for, &mut self.tunings);
            self.tunings.mark_edited(before.definition, self.tuning(before.definition).previous_mounts);
            let effects =
                |camera: &Camera| camera.effects().map(|amounts| (amounts, camera.lens.near, camera.promise()));
            self.effects_edited |= effects(&self.definitions[slot].camera) != effects(&next.camera);
            self.definitions[slot] = next;
            self.entries[owner as usize] = CameraEntry { priority, enabled, ..before };
            self.review_all |= (priority, enabled) != (before.priority, before.enabled);
        } else {
            self.versions.retire(before.definition);
            self.install(next, transition.unwrap_or_default());
            self.review_all = true;
        }
        Ok(())
    }

    /// Adds a version of a camera that is not its current one. It lasts for as long as a view has it.
    pub fn add_own(&mut self, owner: u32, camera: Camera, plugins: &Plugins) -> Result<u32, Error> {
        room_for_one("cameras of views' own", self.versions.retired(), MAX_OWN_CAMERAS)?;
        let definition = Definition { owner, ..self.define(camera, Some(owner), plugins)? };
        let slot = self.add_version(definition);
        self.versions.retire(slot);
        Ok(slot)
    }

    pub fn remove(&mut self, camera: u32) {
        let entry = &mut self.entries[camera as usize];
        entry.removed = true;
        self.versions.retire(entry.definition);
        self.cameras.retire(camera);
        self.review_all = true;
    }

    /// `owner` is the camera that it is an edit of.
    fn define(&mut self, mut camera: Camera, owner: Option<u32>, plugins: &Plugins) -> Result<Definition, Error> {
        refuse(plugins.bind(&mut camera))?;
        refuse(camera.problems())?;
        let route = camera.body.variant().route();
        // Shifts of the origin round a track's points, so the same points may not give the same shape again.
        let unchanged =
            owner.map(|owner| self.current(owner)).filter(|before| before.camera.body.variant().route() == route);
        let shape =
            unchanged.and_then(|before| Some(before.path.as_ref()?.shape.clone())).or_else(|| Some(route?.shape()));
        self.define_along(camera, shape)
    }

    fn define_along(&mut self, camera: Camera, shape: Option<PathShape>) -> Result<Definition, Error> {
        let (body, layout) = (camera.body.variant(), camera.layout());
        let known = self.layouts.iter().position(|known| **known == layout);
        if known.is_none() {
            room_for_one("combinations of stages", self.layouts.len(), MAX_LAYOUTS)?;
        }
        self.top_priority = self.top_priority.max(camera.priority);
        self.has_effects |= camera.effects().is_some();
        self.has_confiners |= camera.walls().is_some();
        self.has_orthographic |= camera.lens.orthographic_height.is_some();
        let mut role = |name: Option<&str>| name.map_or(Ok(NONE), |name| self.roles.intern(name));
        let roles = [role(body.tracking().role)?, role(camera.aim_tracking().role)?];
        let foe = role(camera.foe())?;
        let keys = match &camera.body {
            Body::Track(track) if !track.keys.is_empty() => {
                Some(track.keys.iter().map(|key| [key.at, key.progress]).collect())
            }
            _ => None,
        };
        let table = known.unwrap_or_else(|| {
            self.layouts.push(Arc::new(layout));
            self.layouts.len() - 1
        });
        let (path, resumes) = (shape.map(|shape| self.path_of(shape)), body.resumes());
        Ok(Definition { camera: Arc::new(camera), path, owner: NONE, table: table as u16, resumes, roles, foe, keys })
    }

    fn path_of(&mut self, shape: PathShape) -> Arc<Path> {
        let index = self.paths.binary_search_by(|path| path.shape.cmp(&shape)).unwrap_or_else(|index| {
            self.paths.insert(index, Arc::new(Path::new(shape)));
            index
        });
        self.paths[index].clone()
    }

    fn install(&mut self, definition: Definition, refresh: Transition) {
        let (owner, &Camera { priority, enabled, .. }) = (definition.owner, &*definition.camera);
        let definition = self.add_version(definition);
        put(&mut self.entries, owner, CameraEntry { definition, priority, enabled, removed: false, refresh });
    }

    fn add_version(&mut self, definition: Definition) -> u32 {
        let slot = self.versions.take();
        definition.install(slot, self.tuned_for, &mut self.tunings);
        put(&mut self.definitions, slot, definition);
        slot
    }

    /// Damping coefficients depend on the step's length, so they are worked out here and not in every row.
    pub fn begin_step(&mut self, dt: f64) {
        if dt != self.tuned_for {
            self.tuned_for = dt;
            self.retune();
        }
        self.tunings.begin_step(self.layouts.len(), self.definitions.iter().map(|definition| definition.table));
    }

    fn retune(&mut self) {
        for (slot, definition) in (0..).zip(&self.definitions) {
            definition.tune(slot, self.tuned_for, &mut self.tunings);
        }
    }

    pub fn end_step(&mut self) {
        self.review_all = false;
        self.effects_edited = false;
        self.tunings.end_step();
    }

    /// Binds a role for every view that has not bound it itself. `NONE` undoes it.
    pub fn bind_shared_role(&mut self, name: &str, target: u32) -> Result<(), Error> {
        let role = self.roles.intern(name)?;
        self.review_all |= std::mem::replace(&mut self.roles.shared[role as usize], target) != target;
        Ok(())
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
        self.versions.sweep(versions, |slot| {
            dropped |= self.definitions[slot as usize].path.take().is_some();
            self.tunings.drop_path(slot);
        });
        if dropped {
            self.paths = self.definitions.iter().filter_map(|definition| definition.path.clone()).collect();
            self.paths.sort_by(|a, b| a.shape.cmp(&b.shape));
            self.paths.dedup_by(|a, b| Arc::ptr_eq(a, b));
        }
    }

    #[inline(always)]
    pub fn entry(&self, camera: u32) -> &CameraEntry {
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
        self.tunings.get(definition)
    }

    #[inline(always)]
    pub fn top_priority(&self) -> i32 {
        self.top_priority
    }

    pub fn layouts(&self) -> &[Arc<Layout>] {
        &self.layouts
    }

    #[inline(always)]
    pub fn layout(&self, definition: &Definition) -> &Layout {
        &self.layouts[usize::from(definition.table)]
    }
}
