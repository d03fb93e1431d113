//! Interpolation modes that are Python functions over arrays.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use camswarm::{BatchInterpolator, Reading, TargetId};
use numpy::PyArray1;
use pyo3::prelude::*;

use crate::rows::Array;

/// How an engine's modes reach Python. It has their functions only during a step: one that it kept might refer to
/// the engine, in a circle that the garbage collector could not see.
#[derive(Clone, Default)]
pub struct Caller(Arc<Mutex<Calls>>);

#[derive(Default)]
struct Calls {
    answer: Option<Py<PyAny>>,
    /// The step cannot stop half way, so its first exception waits here for the end.
    raised: Option<PyErr>,
}

impl Caller {
    /// Runs a step in which `answer` is called for the modes. The engine must be locked.
    pub fn during(&self, answer: Option<Py<PyAny>>, step: impl FnOnce() -> PyResult<()>) -> PyResult<()> {
        if answer.is_none() {
            return step();
        }
        self.calls().answer = answer;
        let stepped = step();
        let Calls { raised, .. } = std::mem::take(&mut *self.calls());
        raised.map_or(stepped, Err)
    }

    fn calls(&self) -> MutexGuard<'_, Calls> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A mode's part for position or for rotation.
struct Function {
    name: String,
    caller: Caller,
}

impl<const N: usize> BatchInterpolator<[f32; N]> for Function {
    fn read(
        &self,
        readings: &mut dyn ExactSizeIterator<Item = (TargetId, Reading<'_, [f32; N]>)>,
        values: &mut [[f32; N]],
    ) {
        let columns = Columns::of(&readings.collect::<Vec<_>>());
        Python::attach(|py| {
            let Some(answer) = self.caller.calls().answer.as_ref().map(|answer| answer.clone_ref(py)) else { return };
            if let Err(raised) = columns.ask(answer.bind(py), &self.name, values) {
                self.caller.calls().raised.get_or_insert(raised);
            }
        });
    }
}

/// The readings as flat arrays, in which a row with fewer samples than the longest repeats its newest.
#[derive(Default)]
struct Columns {
    targets: Vec<u64>,
    stamps: Vec<f64>,
    values: Vec<f32>,
    counts: Vec<i64>,
    now: Vec<f64>,
    previous: Vec<f32>,
    previous_now: Vec<f64>,
    restarted: Vec<bool>,
}

impl Columns {
    fn of<const N: usize>(readings: &[(TargetId, Reading<'_, [f32; N]>)]) -> Self {
        let longest = readings.iter().map(|(_, reading)| reading.samples.len()).max().unwrap_or(0);
        let mut columns = Self::default();
        columns.stamps.reserve(readings.len() * longest);
        columns.values.reserve(readings.len() * longest * N);
        for &(target, Reading { now, samples, previous, restarted, .. }) in readings {
            for sample in (0..longest).map(|place| samples[place.min(samples.len() - 1)]) {
                columns.stamps.push(sample.stamp);
                columns.values.extend(sample.value);
            }
            columns.targets.push(target.into());
            columns.counts.push(samples.len() as i64);
            columns.now.push(now);
            columns.previous.extend(previous.value);
            columns.previous_now.push(previous.stamp);
            columns.restarted.push(restarted);
        }
        columns
    }

    fn ask<const N: usize>(self, answer: &Bound<'_, PyAny>, name: &str, values: &mut [[f32; N]]) -> PyResult<()> {
        let py = answer.py();
        let arrays = (
            PyArray1::from_vec(py, self.stamps),
            PyArray1::from_vec(py, self.values),
            PyArray1::from_vec(py, self.counts),
            PyArray1::from_vec(py, self.now),
            PyArray1::from_vec(py, self.previous),
            PyArray1::from_vec(py, self.previous_now),
            PyArray1::from_vec(py, self.restarted),
            PyArray1::from_vec(py, self.targets),
        );
        let given: Array<'_, f32> = answer.call1((name, N, arrays))?.extract()?;
        values.as_flattened_mut().iter_mut().zip(given.as_slice()?).for_each(|(value, given)| *value = *given);
        Ok(())
    }
}

#[pyo3::pymodule]
pub mod modes {
    use camswarm::Mode;
    use pyo3::prelude::*;

    use super::Function;
    use crate::engine::Engine;
    use crate::errors::Blame;

    #[pyfunction]
    fn register(
        py: Python<'_>,
        engine: &Engine,
        name: &str,
        label: &str,
        position: bool,
        rotation: bool,
    ) -> PyResult<()> {
        let function = || Function { name: name.to_owned(), caller: engine.caller.clone() };
        let mode = Mode::new(name, label);
        let mode = if position { mode.batch_position(function()) } else { mode };
        let mode = if rotation { mode.batch_rotation(function()) } else { mode };
        engine.lock(py)?.register_mode(mode).blame("name")
    }

    /// Each mode's name and label, and whether it has position and rotation.
    #[pyfunction]
    fn all(py: Python<'_>, engine: &Engine) -> PyResult<Vec<(String, String, bool, bool)>> {
        let describe = |it: &Mode| (it.name().to_owned(), it.label().to_owned(), it.has_position(), it.has_rotation());
        Ok(engine.lock(py)?.modes().iter().map(describe).collect())
    }
}
