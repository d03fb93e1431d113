//! The files that a watched scene is read from.
//!
//! They are polled by name, which also follows an editor that saves by renaming, and a folder that is shared with a
//! container or another machine.

use std::path::PathBuf;
use std::thread;
use std::time::SystemTime;

use camswarm_scene::{Overrides, Scene};

use super::LOOK_EVERY;
use crate::args::Source;
use crate::failure::Failure;
use crate::run::{given_tracks, load};

/// A file as it was at one time.
#[derive(Clone, PartialEq)]
struct Stamp {
    path: PathBuf,
    /// When it was last written, and its length. `None` while it is missing.
    state: Option<(SystemTime, u64)>,
}

impl Stamp {
    fn of(path: PathBuf) -> Self {
        Self { state: path.metadata().and_then(|file| Ok((file.modified()?, file.len()))).ok(), path }
    }
}

pub struct Stamps {
    scene: Option<Stamp>,
    tracks: Option<Stamp>,
    /// A hash of the scene's `[tracks]` table, which says how that file is read.
    reading: u64,
}

impl Stamps {
    pub fn still_hold(&self) -> bool {
        self.scene.iter().chain(&self.tracks).all(|stamp| *stamp == Stamp::of(stamp.path.clone()))
    }
}

pub struct Files<'a> {
    source: &'a Source,
    /// The trajectories that were read last. They may take far longer to read than the scene does to run.
    kept: Option<((Option<Stamp>, u64), Overrides)>,
}

impl<'a> Files<'a> {
    pub fn new(source: &'a Source) -> Self {
        Self { source, kept: None }
    }

    /// Waits until no file is being written.
    pub fn settled(&self) -> Stamps {
        loop {
            let scene = self.source.scene.clone().map(Stamp::of);
            let given = self.source.tracks.clone().map(|path| (path, 0));
            let (tracks, reading) = given.or_else(|| Scene::tracks_named_in(self.source.scene.as_ref()?)).unzip();
            let stamps = Stamps { scene, tracks: tracks.map(Stamp::of), reading: reading.unwrap_or_default() };
            thread::sleep(LOOK_EVERY);
            if stamps.still_hold() {
                return stamps;
            }
        }
    }

    pub fn load(&mut self, stamps: &Stamps) -> Result<Scene, Failure> {
        let key = (stamps.tracks.clone(), stamps.reading);
        let overrides = match self.kept.as_ref().filter(|(kept, _)| *kept == key) {
            Some((_, overrides)) => overrides.clone(),
            None => given_tracks(self.source)?,
        };
        if self.source.tracks.is_some() {
            self.kept = Some((key.clone(), overrides.clone()));
        }
        let scene = load(self.source, overrides)?;
        if let Some(own) = scene.tracks_file().and(scene.shared_tracks()).filter(|_| stamps.still_hold()) {
            self.kept = Some((key, Overrides::default().own_tracks(own)));
        }
        Ok(scene)
    }
}
