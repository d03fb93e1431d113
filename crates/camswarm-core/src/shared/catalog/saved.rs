//! Roles, cameras with every version that rows still use, camera lists and the blend profile.

use std::sync::Arc;

use super::definition::Definition;
use super::lists::Lists;
use super::profile::BlendProfile;
use super::roles::Roles;
use super::{CameraEntry, Catalog};
use crate::base::codec::{LoadError, Loaded, Reader, Writer, checked, ensure, fields};
use crate::base::handle::{NONE, Slots};
use crate::base::limits::{MAX_CAMERAS, MAX_METRES, MAX_STEP_SECONDS};
use crate::base::settings::Checker;
use crate::model::path::{Curve, PathShape};
use crate::plugin::registry::Plugins;
use crate::shared::targets::Targets;
use crate::simd::lanes::Quad;
use crate::simd::math::Vec3;
use crate::simd::saved::is_place;
use crate::stages::body::Body;
use crate::stages::camera::Camera;

fields!(CameraEntry { definition, priority, enabled, removed, refresh });

impl Catalog {
    pub(crate) fn save(&self, out: &mut Writer) {
        self.roles.save(out);
        out.put(&self.tuned_for);
        out.put(&self.cameras);
        self.entries.iter().for_each(|entry| out.put(entry));
        out.put(&self.versions);
        let occupied = self.versions.occupied();
        for version in (0..self.versions.span() as u32).filter(|&version| occupied.has(version)) {
            let definition = self.definition(version);
            out.put(&definition.owner);
            out.json(&*definition.camera);
            // Shifts of the origin have rounded its points, but not the knots that its path was built from.
            definition.path.iter().for_each(|path| out.put(&path.shape.knots));
            definition.camera.plugins().for_each(|plugin| out.put(&plugin.footprint()));
        }
        out.each(self.tunings.edited(), |out, &version| out.put(&(version, self.tuning(version).previous_mounts)));
        out.put(&(self.review_all, self.has_effects, self.effects_edited));
        self.lists.save(out);
        self.profile.save(out);
        out.put(&self.sequences);
        out.put(&self.has_orthographic);
    }

    pub(crate) fn load(input: &mut Reader<'_>, targets: &Targets, plugins: &Plugins) -> Loaded<Self> {
        let roles = Roles::load(input, &targets.slots.occupied())?;
        let (tuned_for, cameras): (f64, Slots) = input.get()?;
        ensure((0.0..=MAX_STEP_SECONDS).contains(&tuned_for), "its last step is out of range")?;
        ensure(cameras.count() <= MAX_CAMERAS, "it has too many cameras")?;
        let entries = (0..cameras.span()).map(|_| input.get()).collect::<Loaded<_>>()?;
        let mut catalog = Self { roles, tuned_for, cameras, entries, versions: input.get()?, ..Self::default() };
        catalog.load_versions(input, plugins)?;
        catalog.check_entries()?;
        input.each(|input| catalog.load_edit(input))?;
        (catalog.review_all, catalog.has_effects, catalog.effects_edited) = input.get()?;
        let cameras = catalog.cameras.occupied();
        catalog.lists = Lists::load(input, &cameras)?;
        catalog.profile = BlendProfile::load(input, &cameras)?;
        catalog.sequences = input.since(2)?;
        // A view may hold the picture of a camera that is gone.
        catalog.has_orthographic |= input.since::<bool>(2)?;
        Ok(catalog)
    }

    fn load_versions(&mut self, input: &mut Reader<'_>, plugins: &Plugins) -> Loaded {
        let (cameras, occupied) = (self.cameras.occupied(), self.versions.occupied());
        let camera = Arc::new(Camera::new(Body::default()));
        let unused = Definition {
            camera,
            path: None,
            owner: NONE,
            table: 0,
            resumes: false,
            roles: [NONE; 2],
            foe: NONE,
            keys: None,
        };
        for version in 0..self.versions.span() as u32 {
            let definition = if occupied.has(version) { self.load_definition(input, plugins)? } else { unused.clone() };
            ensure(cameras.has(definition.owner) || !occupied.has(version), "a definition is no camera's")?;
            definition.install(version, self.tuned_for, &mut self.tunings);
            self.definitions.push(definition);
        }
        Ok(())
    }

    fn load_definition(&mut self, input: &mut Reader<'_>, plugins: &Plugins) -> Loaded<Definition> {
        let (owner, mut camera): (u32, Camera) = (input.get()?, input.json()?);
        plugins.bind(&mut camera);
        let (mut unshifted, mut shape) = (camera.clone(), None);
        if let Body::Track(track) = &mut unshifted.body {
            let knots: Vec<[u32; 3]> = input.get()?;
            let points = std::mem::replace(&mut track.points, knots.iter().map(|at| at.map(f32::from_bits)).collect());
            let is_finite = points.as_flattened().iter().all(|part| part.is_finite());
            ensure(!points.is_empty() && is_finite && are_knots(&track.points, track.closed), "a path is unsound")?;
            shape = Some(PathShape { knots, closed: track.closed, straight: track.curve == Curve::Straight });
        }
        for used in camera.plugin_uses() {
            let footprint: (usize, bool) = input.get()?;
            let fits = used.binding.0.as_ref().is_some_and(|plugin| plugin.footprint() == footprint);
            if !fits || !Checker::run(|check| used.binding.check(used.settings, check)).is_empty() {
                return Err(LoadError::MissingPlugin(used.name.to_owned()));
            }
        }
        checked(unshifted.problems())?;
        Ok(Definition { owner, ..self.define_along(camera, shape).map_err(LoadError::refused)? })
    }

    /// Each camera in use has one current version, and no other version is in use.
    fn check_entries(&self) -> Loaded {
        let is_sound = |(camera, entry): (u32, &CameraEntry)| {
            let owner = self.definitions.get(entry.definition as usize).map(|definition| definition.owner);
            let is_current = owner == Some(camera) && self.versions.in_use(entry.definition);
            entry.removed != self.cameras.in_use(camera) && if entry.removed { owner.is_some() } else { is_current }
        };
        let sound = (0..).zip(&self.entries).all(is_sound) && self.cameras.count() == self.versions.count();
        ensure(sound, "cameras and their definitions disagree")
    }

    /// An edit in place since the last step, with the offsets from before it.
    fn load_edit(&mut self, input: &mut Reader<'_>) -> Loaded {
        let (version, mounts): (u32, [Quad; 2]) = input.get()?;
        let is_mount = |[x, y, z, relative]: Quad| is_place([x, y, z]) && (relative == 0.0 || relative == 1.0);
        ensure(
            (version as usize) < self.tunings.count() && mounts.into_iter().all(is_mount),
            "an edit is out of range",
        )?;
        self.tunings.mark_edited(version, mounts);
        Ok(())
    }
}

/// Whether `Route::knots` could have given these.
fn are_knots(knots: &[[f32; 3]], closed: bool) -> bool {
    let differ = |a: &[f32; 3], b: &[f32; 3]| (Vec3::from(*a) - Vec3::from(*b)).length() >= 1e-6;
    let [first, .., last] = knots else { return false };
    *first == [0.0; 3]
        && knots.as_flattened().iter().all(|part| part.abs() <= 2.0 * MAX_METRES)
        && knots.is_sorted_by(differ)
        && (!closed || differ(first, last))
}
