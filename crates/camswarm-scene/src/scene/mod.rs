//! A scene that has been read and checked, with every name resolved to a number.

mod built_in;
mod cameras;
mod checker;
mod cues;
mod groups;
mod heatmap;
mod lint;
mod load;
mod network;
mod obstacles;
mod rigs;
mod roles;
mod roster;
mod sequences;
mod sizes;
mod view_sets;
mod zones;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use camswarm::plugin::Plugins;
use camswarm::{Blend, Camera, Modes, TargetBox, Zone};

pub(crate) use cameras::BlendProfile;
pub(crate) use cues::{Action, Cue, OWN_NUMBERS, ViewAction};
pub(crate) use groups::{Groups, Members};
pub use heatmap::HeatmapGrid;
pub use obstacles::Obstacle;
pub(crate) use rigs::RigTables;
pub use rigs::Rigs;
pub(crate) use sequences::NamedSequence;
pub(crate) use view_sets::ViewSet;
pub(crate) use zones::NamedZone;

use crate::clock::Clock;
use crate::diagnostic::{Diagnostic, SceneError, Source};
use crate::document::setting::Setting;
use crate::document::{parse, read_text};
use crate::motion::Roster;
use crate::tracks::Tracks;

/// What to use in place of a scene's own settings.
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    tracks: Option<Arc<Tracks>>,
    own_tracks: Option<Arc<Tracks>>,
    settings: Vec<Setting>,
    views: Option<u64>,
    target_box: Option<TargetBox>,
    modes: Modes,
    plugins: Plugins,
}

impl Overrides {
    /// None: the scene as it is written.
    pub fn new() -> Self {
        Self::default()
    }

    /// Lets the scene name these interpolation modes, in place of the built-in ones alone.
    #[must_use]
    pub fn modes(mut self, modes: Modes) -> Self {
        self.modes = modes;
        self
    }

    /// Lets the scene's cameras name these plug-ins.
    #[must_use]
    pub fn plugins(mut self, plugins: Plugins) -> Self {
        self.plugins = plugins;
        self
    }

    /// Takes the targets from `tracks` in place of the scene's `[tracks]` and `[crowd]`.
    #[must_use]
    pub fn tracks(mut self, tracks: Tracks) -> Self {
        self.tracks = Some(Arc::new(tracks));
        self
    }

    /// The same as [`tracks`](Self::tracks), without a copy for each scene.
    #[doc(hidden)]
    #[must_use]
    pub fn shared_tracks(mut self, tracks: Arc<Tracks>) -> Self {
        self.tracks = Some(tracks);
        self
    }

    /// Stands for the file that `[tracks]` names, where it was read on another machine. `[crowd]` stays.
    #[doc(hidden)]
    #[must_use]
    pub fn own_tracks(mut self, tracks: Arc<Tracks>) -> Self {
        self.own_tracks = Some(tracks);
        self
    }

    /// Gives a key of the scene a value, written as JSON. `null` takes the key out. Keys are set in order.
    ///
    /// A key is dotted, and finds an item by its number or its name: `camera[0].body.radius` or
    /// `camera.wide.body.radius`. A bad one is refused when the scene is read.
    #[must_use]
    pub fn set(mut self, key: impl Into<String>, json: impl Into<String>) -> Self {
        self.settings.push(Setting { key: key.into(), json: json.into() });
        self
    }

    /// Gives this box to each recorded or generated target, and to each `[[target]]` that has no `size`.
    #[must_use]
    pub fn target_box(mut self, size: TargetBox) -> Self {
        self.target_box = Some(size);
        self
    }

    /// Sets the number of views, 1 or more. The scene must have a single `[[view]]`.
    #[must_use]
    pub fn views(mut self, count: u64) -> Self {
        self.views = Some(count);
        self
    }
}

/// A valid scene, ready for any number of [`Runner`](crate::Runner)s.
///
/// Cameras, targets and `[[view]]` tables are numbered from 0 in file order. Among targets, those of `[[target]]`
/// come first, then those of `[tracks]`, then those of `[crowd]`, then the groups.
#[derive(Clone, Debug)]
pub struct Scene {
    pub(crate) source: Source,
    /// A hash of what the text says, however it is laid out.
    pub(crate) fingerprint: u64,
    pub(crate) clock: Clock,
    pub(crate) ticks: u64,
    pub(crate) seed: u64,
    pub(crate) roster: Roster,
    pub(crate) network: network::Network,
    pub(crate) groups: Groups,
    pub(crate) zones: Vec<NamedZone>,
    pub(crate) tracks_file: Option<PathBuf>,
    /// With the origin taken off their world positions.
    pub(crate) cameras: Vec<Camera>,
    pub(crate) plugins: Plugins,
    /// The targets that cameras name, by number.
    pub(crate) roles: BTreeMap<usize, String>,
    /// The roles that `bind` events fill, by number.
    pub(crate) parts: Vec<String>,
    pub(crate) default_blend: Blend,
    pub(crate) profile: BlendProfile,
    pub(crate) sequences: Vec<NamedSequence>,
    pub(crate) view_sets: Vec<ViewSet>,
    pub(crate) cues: Vec<Cue>,
    obstacles: Vec<Obstacle>,
    sizes: sizes::Sizes,
    heatmap: HeatmapGrid,
    warnings: Vec<Diagnostic>,
}

impl Scene {
    /// Reads a TOML or JSON file, and the trajectory file that it names.
    ///
    /// # Errors
    /// Every mistake that can be found in one go, each with its line and key.
    pub fn read(path: impl AsRef<Path>, overrides: &Overrides) -> Result<Self, SceneError> {
        let path = path.as_ref();
        let mut source = Source { name: path.display().to_string(), text: String::new() };
        source.text = read_text(path).map_err(|mistake| source.error(vec![mistake]))?;
        load::load(source, path.parent().unwrap_or(Path::new("")), overrides)
    }

    /// Reads TOML or JSON text. `name` stands for it in messages, and its paths are relative to the current folder.
    ///
    /// # Errors
    /// As for [`Scene::read`].
    pub fn parse(name: &str, text: &str, overrides: &Overrides) -> Result<Self, SceneError> {
        load::load(Source::new(name, text), Path::new(""), overrides)
    }

    /// 10,000 spectators who switch between five kinds of camera.
    ///
    /// They watch a generated crowd, or the tracks in `overrides` with the cameras fitted to their extent.
    ///
    /// # Errors
    /// If `overrides` take the scene over a limit.
    pub fn built_in(overrides: &Overrides) -> Result<Self, SceneError> {
        Self::parse(built_in::NAME, &built_in::text(overrides.tracks.as_deref()), overrides)
    }

    /// The file's path, or the name given with the text.
    pub fn name(&self) -> &str {
        &self.source.name
    }

    /// What a reader knows the run by: its name, and that of any tracks which were given beside it.
    #[doc(hidden)]
    pub fn title(&self) -> String {
        match self.tracks().filter(|_| self.tracks_file.is_none()).map(Tracks::name) {
            Some(tracks) if self.name() == built_in::NAME => tracks.to_owned(),
            Some(tracks) => format!("{} with {tracks}", self.name()),
            None => self.name().to_owned(),
        }
    }

    /// The trajectory file that a scene's file names, whether or not either is sound, and a hash of how it is read.
    #[doc(hidden)]
    pub fn tracks_named_in(path: &Path) -> Option<(PathBuf, u64)> {
        let document = parse(&Source { name: String::new(), text: read_text(path).ok()? }).ok()?;
        let table = document.get("tracks")?;
        Some((roster::tracks_path(path.parent()?, table.get("file")?.text()?), table.fingerprint()))
    }

    /// The text that it was read from, without its overrides.
    #[doc(hidden)]
    pub fn text(&self) -> &str {
        &self.source.text
    }

    /// Authoring slips: things that are allowed, but probably not meant. At most the first fifty.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// The number of ticks in a whole run, tick 0 included.
    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    /// The seed of every random choice.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The time of a tick, in seconds.
    pub fn time_of(&self, tick: u64) -> f64 {
        self.clock.time(tick)
    }

    /// Metres to add to every position that a run gives. It is zero unless the targets are far from the origin.
    pub fn origin(&self) -> [f64; 3] {
        self.roster.origin.into()
    }

    /// The camera definitions, with [`Scene::origin`] taken off their world positions.
    pub fn cameras(&self) -> &[Camera] {
        &self.cameras
    }

    /// The name of each `[[sequence]]` table.
    pub fn sequence_names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.sequences.iter().map(|sequence| sequence.name.as_str())
    }

    /// Whether a `[[view]]` or an event sets `up`.
    pub fn sets_up(&self) -> bool {
        self.view_sets.iter().any(|view_set| view_set.up.is_some())
            || self.cues.iter().any(|cue| matches!(cue.action, Action::Views(_, ViewAction::Up(_))))
    }

    /// Whether a camera has collision, or a view a director.
    #[doc(hidden)]
    pub fn has_probes(&self) -> bool {
        self.cameras.iter().any(|camera| camera.collision.is_some())
            || self.view_sets.iter().any(|view_set| view_set.director.is_some())
    }

    /// The obstacles, in file order.
    pub fn obstacles(&self) -> &[Obstacle] {
        &self.obstacles
    }

    /// The grid of `[heatmap]`, or one that is fitted to the targets.
    pub fn heatmap(&self) -> HeatmapGrid {
        self.heatmap
    }

    /// Each zone's name and definition, with [`Scene::origin`] taken off its world positions.
    pub fn zones(&self) -> impl ExactSizeIterator<Item = (&str, &Zone)> {
        self.zones.iter().map(|named| (named.name.as_str(), &named.zone))
    }

    /// The number of each camera whose priority a zone changes, and by how much.
    #[doc(hidden)]
    pub fn zone_boosts(&self, zone: usize) -> &[(usize, i32)] {
        &self.zones[zone].boosts
    }

    /// The number of targets, groups included, whether present at one time or not.
    pub fn target_count(&self) -> usize {
        self.roster.len() + self.roster.groups.len()
    }

    /// A target's name, or `None` if there is no target of that number.
    pub fn target_name(&self, target: usize) -> Option<Cow<'_, str>> {
        (target < self.target_count()).then(|| self.roster.name(target))
    }

    /// The number of views, over all `[[view]]` tables.
    pub fn view_count(&self) -> usize {
        self.view_sets.iter().map(|view_set| view_set.count).sum()
    }

    /// The name of each `[[view]]` table.
    pub fn view_names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.view_sets.iter().map(|view_set| view_set.name.as_str())
    }

    /// The `count` of each of those.
    #[doc(hidden)]
    pub fn view_counts(&self) -> impl ExactSizeIterator<Item = usize> {
        self.view_sets.iter().map(|view_set| view_set.count)
    }

    /// The trajectories that targets come from, if any.
    pub fn tracks(&self) -> Option<&Tracks> {
        self.roster.tracks.as_deref()
    }

    /// The same as [`tracks`](Self::tracks), to keep beyond the scene.
    #[doc(hidden)]
    pub fn shared_tracks(&self) -> Option<Arc<Tracks>> {
        self.roster.tracks.clone()
    }

    /// The file that `[tracks]` named, unless it was overridden.
    pub fn tracks_file(&self) -> Option<&Path> {
        self.tracks_file.as_deref()
    }
}
