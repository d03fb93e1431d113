//! Trajectories, from a file or from a data frame's columns.

use std::path::PathBuf;
use std::str::FromStr;
use std::sync::Arc;

use camswarm_scene::ParseError;
use camswarm_scene::tracks::{self, FrameColumn, FrameValues, TrackOptions};
use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::apart::apart;
use crate::errors::error;

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Reading {
    columns: Option<Vec<String>>,
    column: Vec<(String, String)>,
    only: Vec<(String, String)>,
    from_: Option<f64>,
    fps: Option<f64>,
    unit: Option<String>,
    up: Option<String>,
    axes: Option<String>,
    body_axes: Option<String>,
    encoding: Option<String>,
    sheet: Option<String>,
    scale: Option<[f64; 3]>,
    max_gap: Option<f64>,
}

fn named<T: FromStr<Err = ParseError>>(argument: &str, name: Option<String>) -> PyResult<Option<T>> {
    name.map(|name| name.parse()).transpose().map_err(|mistake| error(format_args!("`{argument}`: {mistake}")))
}

impl Reading {
    fn options(self) -> PyResult<TrackOptions> {
        let mut options = TrackOptions::default();
        (options.columns, options.column, options.only) = (self.columns, self.column, self.only);
        (options.from, options.fps, options.scale, options.max_gap) = (self.from_, self.fps, self.scale, self.max_gap);
        (options.unit, options.up) = (named("unit", self.unit)?, named("up", self.up)?);
        (options.axes, options.body_axes) = (named("axes", self.axes)?, named("body_axes", self.body_axes)?);
        (options.encoding, options.sheet) = (self.encoding, self.sheet);
        Ok(options)
    }
}

#[derive(FromPyObject)]
enum Values<'py> {
    Numbers(PyReadonlyArray1<'py, f64>),
    Wholes(PyReadonlyArray1<'py, i64>),
}

#[derive(FromPyObject)]
struct Column<'py> {
    name: String,
    /// What its whole numbers stand for, by numpy's letter: `M` for moments, `m` for durations and `O` for `texts`.
    kind: char,
    values: Values<'py>,
    texts: Vec<String>,
    present: Option<PyReadonlyArray1<'py, bool>>,
}

impl Column<'_> {
    fn lent(&self) -> PyResult<FrameColumn<'_>> {
        let values = match (&self.values, self.kind) {
            (Values::Numbers(all), _) => FrameValues::Numbers(all.as_slice()?),
            (Values::Wholes(all), 'M') => FrameValues::Moments(all.as_slice()?),
            (Values::Wholes(all), 'm') => FrameValues::Durations(all.as_slice()?),
            (Values::Wholes(all), 'O') => FrameValues::Texts(all.as_slice()?, &self.texts),
            (Values::Wholes(all), _) => FrameValues::Wholes(all.as_slice()?),
        };
        let present = self.present.as_ref().map(|present| present.as_slice()).transpose()?;
        Ok(FrameColumn { name: &self.name, values, present })
    }
}

#[pyclass(frozen, module = "camswarm._native")]
pub struct Tracks(pub Arc<tracks::Tracks>);

#[pymethods]
impl Tracks {
    #[new]
    fn unpack(py: Python<'_>, packed: &[u8]) -> PyResult<Self> {
        py.detach(|| tracks::Tracks::unpack(packed)).map(|tracks| Self(tracks.into())).map_err(error)
    }

    fn __getnewargs__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyBytes>,) {
        (PyBytes::new(py, &py.detach(|| self.0.pack())),)
    }

    #[staticmethod]
    fn read(py: Python<'_>, path: PathBuf, reading: Reading) -> PyResult<Self> {
        let options = reading.options()?;
        apart(py, 0, None, |_| Ok(Self(tracks::Tracks::read(path, &options)?.into())))
    }

    #[staticmethod]
    fn from_frame(py: Python<'_>, columns: Vec<Column<'_>>, reading: Reading) -> PyResult<Self> {
        let (options, lent) = (reading.options()?, columns.iter().map(Column::lent).collect::<PyResult<Vec<_>>>()?);
        apart(py, 0, None, |_| Ok(Self(tracks::Tracks::from_frame("the data frame", &lent, &options)?.into())))
    }

    fn names(&self) -> Vec<&str> {
        self.0.tracks().iter().map(tracks::Track::name).collect()
    }

    /// As JSON, and as text for people.
    fn report(&self) -> PyResult<(String, String)> {
        Ok((serde_json::to_string(self.0.report()).map_err(error)?, self.0.report().to_string()))
    }

    /// Eight numbers for each target: its position, its rotation, and 1 if it is present.
    fn at<'py>(&self, py: Python<'py>, time: f64) -> Bound<'py, PyArray1<f32>> {
        let numbers = |track: &tracks::Track| {
            let pose = track.pose_at(time);
            let ([x, y, z], [qx, qy, qz, qw]) =
                pose.map_or(([0.0; 3], [0.0, 0.0, 0.0, 1.0]), |pose| (pose.position, pose.rotation));
            [x, y, z, qx, qy, qz, qw, f32::from(pose.is_some())]
        };
        PyArray1::from_vec(py, py.detach(|| self.0.tracks().iter().flat_map(numbers).collect()))
    }
}
