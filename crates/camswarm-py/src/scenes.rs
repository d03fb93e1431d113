//! Reading scenes and playing their shards, with the command's own recorders.

use std::collections::BTreeMap;
use std::path::PathBuf;

use camswarm::TargetBox;
use camswarm_cli::hosted::{self, Failure, KeptColumn, KeptValues, Outputs, Place, Shelf};
use camswarm_scene::{Overrides, RunOptions, Scene, Shard};
use numpy::PyArray1;
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::apart::{apart, refusal};
use crate::errors::{Blame, error};
use crate::tracks::Tracks;

/// A row of poses, with the copy and the index that putting shards in order takes.
const BYTES_A_POSE: f64 = 150.0;

/// Python's `Recipe`.
#[derive(FromPyObject)]
struct Recipe {
    path: Option<PathBuf>,
    name: String,
    text: Option<String>,
    settings: Vec<(String, String)>,
    views: Option<u64>,
    target_size: Option<[f32; 3]>,
    target_centre: Option<[f32; 3]>,
    tracks: Option<Py<Tracks>>,
    owns_tracks: bool,
    until: Option<f64>,
    inheritance: bool,
    simd: String,
    threads: usize,
    quality: bool,
    output_rate: Option<f64>,
    convention: String,
    turn_targets: bool,
}

/// For each output that is wanted, its file, or `None` to keep it in memory.
type Wanted = BTreeMap<String, Option<PathBuf>>;

impl Recipe {
    fn scene(&self) -> Result<Scene, Failure> {
        let mut overrides = self.settings.iter().fold(Overrides::new(), |all, (key, json)| all.set(key, json));
        if let Some(tracks) = self.tracks.as_ref().map(|tracks| tracks.get().0.clone()) {
            overrides = if self.owns_tracks { overrides.own_tracks(tracks) } else { overrides.shared_tracks(tracks) };
        }
        if let Some(count) = self.views {
            overrides = overrides.views(count);
        }
        if let Some(standing) = self.target_size.map(TargetBox::new) {
            overrides = overrides.target_box(self.target_centre.map_or(standing, |centre| standing.centre(centre)));
        }
        Ok(match (&self.text, &self.path) {
            (Some(text), _) => Scene::parse(&self.name, text, &overrides),
            (None, Some(path)) => Scene::read(path, &overrides),
            (None, None) => Scene::built_in(&overrides),
        }?)
    }

    fn options(&self) -> PyResult<RunOptions> {
        let options = RunOptions::new().inheritance(self.inheritance).simd(self.simd.parse().blame("simd")?);
        Ok(if let Some(seconds) = self.until { options.until(seconds) } else { options })
    }

    /// With the shelves of those that are kept.
    fn outputs(&self, wanted: &Wanted) -> PyResult<(Outputs, BTreeMap<&'static str, Shelf>)> {
        let mut shelves = BTreeMap::<_, Shelf>::new();
        let mut place = |name| {
            let path = wanted.get(name)?.clone();
            Some(path.map_or_else(|| Place::Memory(shelves.entry(name).or_default().clone()), Place::Path))
        };
        let outputs = Outputs {
            poses: place("poses"),
            targets: place("targets"),
            handoffs: place("handoffs"),
            audience: place("audience"),
            heatmap: place("heatmap"),
            boxes: place("boxes"),
            metrics: place("metrics"),
            report: place("report"),
            quality: self.quality,
            output_rate: self.output_rate,
            convention: self.convention.parse().blame("convention")?,
            turn_targets: self.turn_targets,
            ..Outputs::default()
        };
        Ok((outputs, shelves))
    }

    /// The number of poses is known beforehand, so too many are refused before any shard has run.
    fn check_room_for_poses(&self, scene: &Scene) -> Result<(), Failure> {
        let whole = scene.time_of(scene.ticks() - 1);
        let seconds = self.until.map_or(whole, |until| until.min(whole));
        let ticks = scene.ticks() as f64 * if seconds < whole { seconds / whole } else { 1.0 };
        let rows =
            ticks.min(self.output_rate.map_or(ticks, |rate| rate * seconds + 1.0)).max(1.0) * scene.view_count() as f64;
        let bytes = (rows * BYTES_A_POSE) as u64;
        if camswarm_scene::has_room_for(bytes) {
            return Ok(());
        }
        Err(Failure::input(format_args!(
            "{rows:.0} rows of poses need about {}, more memory than there is; give a `directory`, or an `output_rate`",
            camswarm_scene::memory_in_words(bytes)
        )))
    }
}

/// A column's name, values and names, and the rows that have a value.
type Column<'py> = (&'static str, Bound<'py, PyAny>, Option<Vec<String>>, Option<Bound<'py, PyAny>>);

/// The arrays take over the vectors' memory.
fn to_numpy(py: Python<'_>, columns: Vec<KeptColumn>) -> Vec<Column<'_>> {
    fn array<T: numpy::Element>(py: Python<'_>, mut values: Vec<T>) -> Bound<'_, PyAny> {
        values.shrink_to_fit();
        PyArray1::from_vec(py, values).into_any()
    }
    let convert = |KeptColumn { name, values, present }| {
        let (values, names) = match values {
            KeptValues::Wholes(all) => (array(py, all), None),
            KeptValues::Floats(all) => (array(py, all), None),
            KeptValues::Doubles(all) => (array(py, all), None),
            KeptValues::Flags(all) => (array(py, all), None),
            KeptValues::Names(all, names) => (array(py, all), Some(names)),
        };
        (name, values, names, present.map(|present| array(py, present)))
    };
    columns.into_iter().map(convert).collect()
}

/// A scene that was found sound: what its shards need, and what joins their results.
#[pyclass(module = "camswarm._native")]
struct Loaded {
    #[pyo3(get)]
    name: String,
    #[pyo3(get)]
    text: String,
    #[pyo3(get)]
    views: usize,
    #[pyo3(get)]
    doubts: Vec<String>,
    tracks: Option<Tracks>,
    whole: hosted::Whole,
}

#[pymethods]
impl Loaded {
    fn tracks(&self) -> Option<Tracks> {
        self.tracks.as_ref().map(|tracks| Tracks(tracks.0.clone()))
    }

    fn add(&mut self, py: Python<'_>, remainder: &[u8]) -> PyResult<()> {
        py.detach(|| self.whole.add(remainder)).map_err(refusal)
    }

    fn hash(&self) -> u64 {
        self.whole.hash()
    }

    fn quality(&self) -> PyResult<String> {
        serde_json::to_string(&self.whole.quality()).map_err(error)
    }

    fn heatmap<'py>(&self, py: Python<'py>) -> PyResult<(Vec<Column<'py>>, Bound<'py, PyBytes>)> {
        let (columns, picture) = py.detach(|| self.whole.heatmap()).map_err(error)?;
        Ok((to_numpy(py, columns), PyBytes::new(py, &picture)))
    }
}

/// A shard's summary as JSON, its hint, its remainder and its tables.
type Played<'py> = (String, Option<String>, Bound<'py, PyBytes>, BTreeMap<&'static str, Vec<Column<'py>>>);

#[pyo3::pymodule]
pub mod scenes {
    use std::ffi::OsString;

    use super::*;

    #[pyfunction]
    fn command(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
        py.detach(|| camswarm_cli::command(&arguments))
    }

    #[pyfunction]
    fn load(py: Python<'_>, recipe: Recipe, wanted: Wanted) -> PyResult<Loaded> {
        let (_, (outputs, shelves)) = (recipe.options()?, recipe.outputs(&wanted)?);
        apart(py, recipe.threads, None, |_| {
            let scene = recipe.scene()?;
            if shelves.contains_key("poses") {
                recipe.check_room_for_poses(&scene)?;
            }
            // Tracks that were given have had their say.
            let of_tracks = scene.tracks().filter(|_| recipe.tracks.is_none()).map(|tracks| tracks.warnings());
            Ok(Loaded {
                name: scene.name().to_owned(),
                text: scene.text().to_owned(),
                views: scene.view_count(),
                doubts: of_tracks.into_iter().flatten().cloned().chain(hosted::doubts(&outputs, &scene)).collect(),
                tracks: scene.shared_tracks().map(Tracks),
                whole: hosted::Whole::new(&scene),
            })
        })
    }

    #[pyfunction]
    fn play(
        py: Python<'_>,
        recipe: Recipe,
        shard: (u32, u32),
        wanted: Wanted,
        check: Option<Py<PyAny>>,
    ) -> PyResult<Played<'_>> {
        let shard = Shard::new(shard.0, shard.1).ok_or_else(|| error("there is no such shard"))?;
        let (options, (outputs, shelves)) = (recipe.options()?.shard(shard), recipe.outputs(&wanted)?);
        let played =
            apart(py, recipe.threads, check.as_ref(), |stop| hosted::play(&recipe.scene()?, &options, &outputs, stop))?;
        let tables = shelves.into_iter().map(|(name, shelf)| (name, to_numpy(py, shelf.take().columns))).collect();
        let summary = serde_json::to_string(&played.summary).map_err(error)?;
        Ok((summary, played.hint, PyBytes::new(py, &played.remainder), tables))
    }
}
