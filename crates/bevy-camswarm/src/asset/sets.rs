//! Keeping the engine up to date with the files.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use bevy_asset::{AssetEvent, AssetId, Assets};
use bevy_ecs::prelude::*;
use camswarm::Engine;
use camswarm_scene::{CameraSet, Changes, Reloaded, Rigs, SceneError};

use super::CameraFile;
use crate::{Camswarm, ViewNames};

/// A [`CameraFile`] was loaded, or loaded again. This is also logged.
#[derive(Message, Debug)]
#[non_exhaustive]
pub struct CamerasLoaded {
    /// Which file.
    pub file: AssetId<CameraFile>,
    /// What changed; or the mistakes with their lines, and then nothing did.
    pub result: Result<Reloaded, SceneError>,
}

/// What each [`CameraFile`] has put into the engine, from its first sound text on.
#[derive(Resource, Debug, Default)]
pub struct CameraSets(HashMap<AssetId<CameraFile>, Loaded>);

#[derive(Debug, Default)]
pub(super) struct Loaded {
    pub set: CameraSet,
    pub names: ViewNames,
}

impl CameraSets {
    /// A file's set, which has its handles by name.
    pub fn get(&self, file: impl Into<AssetId<CameraFile>>) -> Option<&CameraSet> {
        self.loaded(file.into()).map(|loaded| &loaded.set)
    }

    /// The same, to set how its later loads go, as with [`CameraSet::set_ease`].
    pub fn get_mut(&mut self, file: impl Into<AssetId<CameraFile>>) -> Option<&mut CameraSet> {
        self.0.get_mut(&file.into()).map(|loaded| &mut loaded.set)
    }

    pub(super) fn loaded(&self, file: AssetId<CameraFile>) -> Option<&Loaded> {
        self.0.get(&file)
    }

    fn load(
        &mut self,
        engine: &mut Engine,
        id: AssetId<CameraFile>,
        file: &CameraFile,
    ) -> Result<Reloaded, SceneError> {
        let rigs = Rigs::from_bytes(&file.name, &file.text, engine.plugins())?;
        let mut set = self.get(id).cloned().unwrap_or_default();
        let reloaded = set.apply(engine, &rigs)?;
        let old = self.0.remove(&id).unwrap_or_default().names;
        let names = ViewNames {
            cameras: named(&old.cameras, &reloaded.cameras, |name| set.camera(name)),
            sequences: named(&old.sequences, &reloaded.sequences, |name| set.sequence(name)),
        };
        self.0.insert(id, Loaded { set, names });
        Ok(reloaded)
    }

    /// The blends that name none of its cameras stay, since another file may have set them too.
    fn unload(&mut self, engine: &mut Engine, id: AssetId<CameraFile>) {
        let Some(Loaded { names, .. }) = self.0.remove(&id) else { return };
        // The only error is that the game has removed one already.
        names.sequences.values().for_each(|&sequence| drop(engine.remove_sequence(sequence)));
        names.cameras.values().for_each(|&camera| drop(engine.remove_camera(camera)));
    }
}

fn named<H>(
    old: &BTreeMap<String, H>,
    changes: &Changes,
    find: impl Fn(&str) -> Option<H>,
) -> Arc<BTreeMap<String, H>> {
    Arc::new(old.keys().chain(&changes.added).filter_map(|name| Some((name.clone(), find(name)?))).collect())
}

pub(super) fn load(
    mut events: MessageReader<AssetEvent<CameraFile>>,
    files: Res<Assets<CameraFile>>,
    mut sets: ResMut<CameraSets>,
    mut swarm: ResMut<Camswarm>,
    mut loaded: MessageWriter<CamerasLoaded>,
) {
    for event in events.read() {
        match *event {
            AssetEvent::Added { id } | AssetEvent::Modified { id } => {
                let Some(file) = files.get(id) else { continue };
                let result = sets.load(&mut swarm, id, file);
                match &result {
                    Ok(reloaded) => tracing::info!("{}: {reloaded}", file.name),
                    Err(error) => tracing::error!("{} was not loaded, and nothing changed:\n{error}", file.name),
                }
                loaded.write(CamerasLoaded { file: id, result });
            }
            AssetEvent::Removed { id } => sets.unload(&mut swarm, id),
            AssetEvent::Unused { .. } | AssetEvent::LoadedWithDependencies { .. } => {}
        }
    }
}
