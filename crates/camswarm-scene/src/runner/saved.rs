//! Saving a run and resuming it. The runner's own state is the attachment of the engine's.

use std::fmt;

use camswarm::LoadError;
use serde::{Deserialize, Serialize};

use super::{Runner, Samples, Stances, State};
use crate::random::Key;
use crate::scene::Scene;

/// Above any count that a run reaches, and far from overflow.
pub(super) const MAX_COUNT: u64 = 1 << 62;

/// Why a saved state cannot be resumed. The runner is then as it was.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ResumeError {
    /// It is damaged, newer, or no saved state at all.
    Unreadable(LoadError),
    /// It is sound, but of another run. The text says what differs.
    OtherRun(String),
}

impl fmt::Display for ResumeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unreadable(error) => error.fmt(f),
            Self::OtherRun(difference) => write!(f, "it was saved {difference}"),
        }
    }
}

impl std::error::Error for ResumeError {}

/// All that a run's course depends on.
#[derive(Serialize, Deserialize)]
struct Identity {
    mark: [u8; 4],
    /// Hashes of what the scene says and of its trajectories.
    scene: u64,
    tracks: Option<u64>,
    views: u64,
    shard: (u32, u32),
    inheritance: bool,
}

impl Identity {
    fn of(runner: &Runner<'_>) -> Self {
        let (scene, options) = (runner.scene, &runner.options);
        let tracks = scene.tracks().map(|tracks| tracks.fingerprint());
        Self {
            mark: *b"RUN1",
            scene: scene.fingerprint,
            tracks,
            views: scene.view_count() as u64,
            shard: (options.shard.index, options.shard.count),
            inheritance: options.inheritance,
        }
    }

    /// The end of a sentence that starts with "it was saved".
    fn difference(&self, now: &Self) -> Option<String> {
        let Self { shard: (index, count), views, .. } = self;
        // The built-in scene's text follows from the tracks, so they come first.
        Some(if self.tracks != now.tracks {
            "from another scene: the trajectories differ, or are read in another way".to_owned()
        } else if self.scene != now.scene {
            "from another scene, or from this one before it was edited".to_owned()
        } else if self.views != now.views {
            format!("with {views} views, and this run has {}", now.views)
        } else if self.shard != now.shard {
            format!("from shard {index}/{count}, and this run is shard {}/{}", now.shard.0, now.shard.1)
        } else if self.inheritance != now.inheritance {
            format!("with inheritance {}", if self.inheritance { "on" } else { "off" })
        } else {
            return None;
        })
    }
}

impl Runner<'_> {
    /// The run so far, as bytes for [`Runner::resume`].
    pub fn save(&self) -> Vec<u8> {
        self.save_with(&[])
    }

    /// As [`Runner::save`], with bytes of your own that [`Runner::resume_with`] gives back.
    pub fn save_with(&self, attachment: &[u8]) -> Vec<u8> {
        let mut own = postcard::to_allocvec(&(Identity::of(self), &self.state)).expect("the state is plain data");
        if Stances::can_change(self.scene) {
            own.extend(postcard::to_allocvec(&self.stances).expect("they are plain data"));
        }
        own.extend_from_slice(attachment);
        self.engine.save(&own)
    }

    /// Goes on from what [`Runner::save`] gave, with the tick after it. The rest of the run is the same, bit for bit.
    ///
    /// Only `until`, `simd` and `extra_memory` may differ among the options.
    ///
    /// # Errors
    /// If the bytes are damaged or newer, or are from another scene, other tracks, views or shard.
    pub fn resume(&mut self, bytes: &[u8]) -> Result<(), ResumeError> {
        self.resume_with(bytes).map(drop)
    }

    /// As [`Runner::resume`], and returns what [`Runner::save_with`] attached.
    ///
    /// # Errors
    /// As for [`Runner::resume`].
    pub fn resume_with<'b>(&mut self, bytes: &'b [u8]) -> Result<&'b [u8], ResumeError> {
        let damaged = || ResumeError::Unreadable(LoadError::Damaged("the runner's records are unsound".to_owned()));
        let (mut engine, now) = (super::setup::empty_engine(self.scene), Identity::of(self));
        let own = engine.load(bytes).map_err(ResumeError::Unreadable)?;
        if !own.starts_with(&now.mark) {
            return Err(ResumeError::OtherRun("by a host of the library, and not from a scene".to_owned()));
        }
        let (mut saved, own): (Identity, _) = postcard::take_from_bytes(own).map_err(|_| damaged())?;
        if saved.scene != now.scene && saved.scene == hash_of_lines(self.scene) {
            saved.scene = now.scene;
        }
        if let Some(difference) = saved.difference(&now) {
            return Err(ResumeError::OtherRun(difference));
        }
        let (state, own): (State, _) = postcard::take_from_bytes(own).map_err(|_| damaged())?;
        let (stances, attachment) = if Stances::can_change(self.scene) {
            postcard::take_from_bytes(own).map_err(|_| damaged())?
        } else {
            (self.stances.clone(), own)
        };
        let has_the_views = engine.views().eq(self.engine.views()) && engine.poses().len() == self.engine.poses().len();
        if !(has_the_views && state.fits(self.scene, &self.state) && stances.fits(self.scene)) {
            return Err(damaged());
        }
        // Boxes change no pose, so this run's own hold, whatever was saved.
        let numbers = state.targets.present().iter().map(|&target| target as usize);
        for (target, handle) in numbers.filter_map(|target| Some((target, state.targets.handle(target)?))) {
            engine.set_target_box(handle, self.scene.target_box(target)).map_err(|_| damaged())?;
        }
        engine.set_simd(self.engine.simd()).expect("it is in use already");
        (self.engine, self.state, self.stances) = (engine, state, stances);
        self.samples = Samples::new(self.scene);
        Ok(attachment)
    }
}

/// The states of the first release know their scene by its text, line ends aside.
fn hash_of_lines(scene: &Scene) -> u64 {
    scene.source.text.lines().fold(Key::new(0), Key::named).bits()
}

impl State {
    /// Whether every index is in range, and what no tick changes is as in `known`, a sound state of the same run.
    fn fits(&self, scene: &Scene, known: &Self) -> bool {
        let Self { next_tick, cameras, targets, wire, audience, switcher, timeline, outcomes, slip } = self;
        *next_tick <= scene.ticks
            && *cameras == known.cameras
            && targets.fits(&known.targets)
            && wire.fits(scene, &known.wire)
            && audience.fits(scene, &known.audience)
            && switcher.fits(audience, &known.switcher)
            && timeline.fits(scene)
            && outcomes.values().all(|count| *count < MAX_COUNT)
            && slip.is_none_or(|(from, to)| from.max(to) < cameras.len())
    }
}
