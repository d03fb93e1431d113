//! Loads a scene's cameras into a host's running engine, and again after an edit.

mod report;
mod update;

use std::collections::BTreeMap;

use camswarm::{Blend, CameraId, Engine, Error, SequenceId, Transition};
use glam::DVec3;

pub use report::{Changes, Reloaded};

use crate::diagnostic::SceneError;
use crate::scene::Rigs;

const DEFAULT_EASE_SECONDS: f32 = 0.5;

/// The cameras, blends and sequences that one text has put into one engine.
///
/// Loading again makes only the changes that the text has had since, so the views keep their state and what the host
/// has edited stays. The set holds handles: clone it with a [`Checkpoint`](camswarm::Checkpoint), and restore both.
///
/// ```
/// use camswarm::Engine;
/// use camswarm_scene::CameraSet;
///
/// let text = r#"camera = [{ name = "chase", body = { type = "orbit", radius = 5 } }]"#;
/// let (mut engine, mut set) = (Engine::new(), CameraSet::new());
/// set.load(&mut engine, "cameras.toml", text)?;
/// let chase = set.camera("chase");
///
/// let reloaded = set.load(&mut engine, "cameras.toml", &text.replace('5', "8"))?;
/// assert_eq!(reloaded.cameras.changed, ["chase"]);
/// assert_eq!(set.camera("chase"), chase);
/// # Ok::<(), camswarm_scene::SceneError>(())
/// ```
#[derive(Clone, Debug)]
pub struct CameraSet {
    loaded: Loaded,
    ease: f32,
    origin: DVec3,
}

/// What the last text said, and what the engine made of it.
#[derive(Clone, Debug, Default)]
struct Loaded {
    rigs: Option<Rigs>,
    cameras: Handles<CameraId>,
    sequences: Handles<SequenceId>,
    blends: BTreeMap<Pair, Blend>,
}

/// The cameras of a blend entry, where `None` is any.
type Pair = (Option<CameraId>, Option<CameraId>);

/// The handles of an array of named tables.
#[derive(Clone, Debug)]
struct Handles<H> {
    /// In file order.
    handles: Vec<H>,
    numbers: BTreeMap<String, usize>,
}

impl<H> Default for Handles<H> {
    fn default() -> Self {
        Self { handles: Vec::new(), numbers: BTreeMap::new() }
    }
}

impl<H: Copy> Handles<H> {
    fn find(&self, name: &str) -> Option<(usize, H)> {
        self.numbers.get(name).map(|&number| (number, self.handles[number]))
    }

    fn push(&mut self, name: &str, handle: H) {
        self.numbers.insert(name.to_owned(), self.handles.len());
        self.handles.push(handle);
    }
}

impl Default for CameraSet {
    fn default() -> Self {
        Self { loaded: Loaded::default(), ease: DEFAULT_EASE_SECONDS, origin: DVec3::ZERO }
    }
}

impl CameraSet {
    /// A set that has loaded nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// [`Rigs::parse`] with the engine's plug-ins, and then [`apply`](Self::apply).
    ///
    /// # Errors
    /// Those of both. The engine and the set are then as they were.
    pub fn load(&mut self, engine: &mut Engine, name: &str, text: &str) -> Result<Reloaded, SceneError> {
        let rigs = Rigs::parse(name, text, engine.plugins())?;
        self.apply(engine, &rigs)
    }

    /// Brings the engine up to date with `rigs`. Cameras and sequences are matched by name, and keep their handles.
    ///
    /// One that the host has removed is added again. No view lists a new camera until the host adds it there.
    ///
    /// # Errors
    /// If the engine refuses a part, such as a plug-in that it lacks. The engine and the set are then as they were,
    /// for which a change takes a [`Checkpoint`](camswarm::Checkpoint) first.
    pub fn apply(&mut self, engine: &mut Engine, rigs: &Rigs) -> Result<Reloaded, SceneError> {
        let (loaded, report) = update::update(engine, self, rigs)?;
        self.loaded = loaded;
        Ok(report)
    }

    /// The camera of that name, as of the last load.
    pub fn camera(&self, name: &str) -> Option<CameraId> {
        Some(self.loaded.cameras.find(name)?.1)
    }

    /// Every camera in file order, as [`Engine::add_view`] takes them.
    pub fn cameras(&self) -> &[CameraId] {
        &self.loaded.cameras.handles
    }

    /// The sequence of that name, as of the last load.
    pub fn sequence(&self, name: &str) -> Option<SequenceId> {
        Some(self.loaded.sequences.find(name)?.1)
    }

    /// Sets the seconds that a picture takes to ease to an edited camera's numbers. At first it is 0.5.
    ///
    /// # Errors
    /// [`Error::Invalid`] if it is negative or not finite.
    pub fn set_ease(&mut self, seconds: f32) -> Result<(), Error> {
        if let Some(problem) = Transition::Ease(seconds).problems().into_iter().next() {
            return Err(Error::Invalid(problem));
        }
        self.ease = seconds;
        Ok(())
    }

    /// Says where the engine's origin lies in the text's coordinates: the sum of all [`Engine::shift_origin`] so far.
    ///
    /// It is taken off the world positions of the cameras that later loads add or change, in 64 bits.
    ///
    /// # Errors
    /// [`Error::Invalid`] if it is not finite.
    pub fn set_origin(&mut self, origin: impl Into<[f64; 3]>) -> Result<(), Error> {
        let origin = DVec3::from(origin.into());
        if !origin.is_finite() {
            return Err(Error::invalid("origin", format!("must be finite, not {origin}")));
        }
        self.origin = origin;
        Ok(())
    }

    /// What [`set_origin`](Self::set_origin) was given. At first it is zero.
    pub fn origin(&self) -> [f64; 3] {
        self.origin.into()
    }
}
