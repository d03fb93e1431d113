//! Takes an engine from one text's definitions to the next one's, wholly or not at all.

use std::collections::{BTreeMap, BTreeSet};

use camswarm::{Blend, Body, Camera, CameraId, Checkpoint, Engine, Error, SequenceId, Transition};

use super::{CameraSet, Handles, Loaded, Pair, Reloaded};
use crate::diagnostic::{Mistake, SceneError};
use crate::format::ANY;
use crate::scene::{RigTables, Rigs};

pub(super) fn update(engine: &mut Engine, set: &CameraSet, rigs: &Rigs) -> Result<(Loaded, Reloaded), SceneError> {
    let old = set.loaded.rigs.as_ref().map(|rigs| &*rigs.0);
    let mut update = Update { engine, undo: None, set, old, new: &rigs.0, report: Reloaded::default() };
    match update.all() {
        Ok(loaded) => Ok((Loaded { rigs: Some(rigs.clone()), ..loaded }, update.report)),
        Err(mistake) => {
            update.undo.inspect(|undo| engine.restore(undo));
            Err(rigs.0.source.error(vec![mistake]))
        }
    }
}

struct Update<'a> {
    engine: &'a mut Engine,
    /// The engine before the first change. Some of its limits cannot be asked about beforehand.
    undo: Option<Checkpoint>,
    set: &'a CameraSet,
    old: Option<&'a RigTables>,
    new: &'a RigTables,
    report: Reloaded,
}

impl Update<'_> {
    fn all(&mut self) -> Result<Loaded, Mistake> {
        let cameras = self.cameras()?;
        self.default_blend()?;
        let blends = self.blends(&cameras.handles)?;
        Ok(Loaded { rigs: None, sequences: self.sequences(&cameras.handles)?, cameras, blends })
    }

    /// Makes one change to the engine, and blames a refusal on the table at `path`.
    fn change<T>(&mut self, path: &str, call: impl FnOnce(&mut Engine) -> Result<T, Error>) -> Result<T, Mistake> {
        if self.undo.is_none() {
            self.engine.checkpoint(self.undo.insert(Checkpoint::new()));
        }
        call(self.engine).map_err(|error| match error {
            Error::Invalid(problem) => self.new.document.mistake(format!("{path}.{}", problem.key), problem.reason),
            error => self.new.document.mistake(path, error.to_string()),
        })
    }

    fn cameras(&mut self) -> Result<Handles<CameraId>, Mistake> {
        let (new, before, ease) = (self.new, &self.set.loaded.cameras, Transition::Ease(self.set.ease));
        for (name, gone) in gone(before, new.cameras.iter().map(|camera| camera.name.as_str())) {
            if self.engine.camera(gone).is_ok() {
                self.change("camera", |engine| engine.remove_camera(gone))?;
                self.report.cameras.removed.push(name.to_owned());
            }
        }
        let mut after = Handles::default();
        for (number, name) in new.cameras.iter().map(|camera| &camera.name).enumerate() {
            let local = |rigs: &RigTables, number| rigs.camera_from(number, self.set.origin, self.engine.plugins());
            let (path, camera) = (format!("camera[{number}]"), local(new, number));
            let known = before.find(name).filter(|(_, handle)| self.engine.camera(*handle).is_ok());
            let handle = if let Some(((old_number, handle), old)) = known.zip(self.old) {
                // The engine's own copy is no guide: the host may have edited it, and shifts have rounded it.
                let old = local(old, old_number);
                if old != camera {
                    let camera = with_unedited_path(camera, &old, self.engine.camera(handle).ok());
                    self.change(&path, |engine| engine.edit_camera_with(handle, camera, ease))?;
                    self.report.cameras.changed.push(name.clone());
                }
                handle
            } else {
                self.report.cameras.added.push(name.clone());
                self.change(&path, |engine| engine.add_camera(camera))?
            };
            after.push(name, handle);
        }
        Ok(after)
    }

    fn default_blend(&mut self) -> Result<(), Mistake> {
        let (old, new) = (self.old.and_then(|old| old.default_blend), self.new.default_blend);
        if old != new {
            self.change("default_blend", |engine| engine.set_default_blend(new.unwrap_or_default()))?;
            self.note_blend("default".to_owned(), old, new);
        }
        Ok(())
    }

    fn blends(&mut self, cameras: &[CameraId]) -> Result<BTreeMap<Pair, Blend>, Mistake> {
        let (before, mut after) = (&self.set.loaded, BTreeMap::new());
        let mut named = BTreeSet::new();
        for (pair, name, number, blend) in entries(self.new, cameras) {
            let old = before.blends.get(&pair).copied();
            if old != Some(blend) {
                self.change(&format!("blend[{number}]"), |engine| engine.set_blend(pair.0, pair.1, blend))?;
                self.note_blend(name.clone(), old, Some(blend));
            }
            after.insert(pair, blend);
            named.insert(name);
        }
        let old_entries = self.old.into_iter().flat_map(|old| entries(old, &before.cameras.handles));
        for ((from, to), name, _, blend) in old_entries.filter(|(_, name, ..)| !named.contains(name)) {
            // An entry goes with its camera.
            if from.into_iter().chain(to).all(|camera| self.engine.camera(camera).is_ok()) {
                self.change("blend", |engine| engine.remove_blend(from, to))?;
            }
            self.note_blend(name, Some(blend), None);
        }
        Ok(after)
    }

    fn note_blend(&mut self, name: String, old: Option<Blend>, new: Option<Blend>) {
        let changes = &mut self.report.blends;
        match (old, new) {
            (None, _) => changes.added.push(name),
            (_, None) => changes.removed.push(name),
            _ => changes.changed.push(name),
        }
    }

    fn sequences(&mut self, cameras: &[CameraId]) -> Result<Handles<SequenceId>, Mistake> {
        let (new, before) = (self.new, &self.set.loaded);
        for (name, gone) in gone(&before.sequences, new.sequences.iter().map(|named| named.name.as_str())) {
            if self.engine.sequence(gone).is_ok() {
                self.change("sequence", |engine| engine.remove_sequence(gone))?;
                self.report.sequences.removed.push(name.to_owned());
            }
        }
        let mut after = Handles::default();
        for (number, named) in new.sequences.iter().enumerate() {
            let (path, sequence) = (format!("sequence[{number}]"), named.with(cameras));
            let known = before.sequences.find(&named.name).filter(|(_, handle)| self.engine.sequence(*handle).is_ok());
            let handle = if let Some(((old_number, handle), old)) = known.zip(self.old) {
                if old.sequences[old_number].with(&before.cameras.handles) != sequence {
                    self.change(&path, |engine| engine.edit_sequence(handle, sequence))?;
                    self.report.sequences.changed.push(named.name.clone());
                }
                handle
            } else {
                self.report.sequences.added.push(named.name.clone());
                self.change(&path, |engine| engine.add_sequence(sequence))?
            };
            after.push(&named.name, handle);
        }
        Ok(after)
    }
}

/// Gives a track the points that it is `running` on if the text has not changed them, since shifts round the two apart.
fn with_unedited_path(mut camera: Camera, old: &Camera, running: Option<&Camera>) -> Camera {
    if let (Body::Track(new), Body::Track(old), Some(Body::Track(running))) =
        (&mut camera.body, &old.body, running.map(|camera| &camera.body))
        && new.points == old.points
    {
        new.points.clone_from(&running.points);
    }
    camera
}

/// The names and handles of `before` that are not among `names`.
fn gone<'a, H: Copy>(before: &'a Handles<H>, names: impl Iterator<Item = &'a str>) -> Vec<(&'a str, H)> {
    let kept: BTreeSet<&str> = names.collect();
    let all = before.numbers.iter().map(|(name, &number)| (name.as_str(), before.handles[number]));
    all.filter(|(name, _)| !kept.contains(name)).collect()
}

/// Each blend entry's cameras, its name in reports, its place in the text and its blend.
fn entries<'a>(rigs: &'a RigTables, cameras: &'a [CameraId]) -> impl Iterator<Item = (Pair, String, usize, Blend)> {
    rigs.profile.0.iter().map(|(&(from, to), entry)| {
        let [from_name, to_name] = [from, to].map(|end| end.map_or(ANY, |camera| &rigs.cameras[camera].name));
        let pair = (from.map(|from| cameras[from]), to.map(|to| cameras[to]));
        (pair, format!("{from_name} -> {to_name}"), entry.number, entry.blend)
    })
}
