//! The engine, and the calls that are about all of it.

use camswarm::{ProbeKind, TargetId, ViewId};
use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::errors::{Blame, error};
use crate::lock::{Lock, Locked};
use crate::modes::Caller;

#[pyclass(frozen, module = "camswarm._native")]
pub struct Engine {
    engine: Lock<camswarm::Engine>,
    pub caller: Caller,
}

impl Engine {
    /// Waits for any other thread's call, without the GIL.
    pub fn lock(&self, py: Python<'_>) -> PyResult<Locked<'_, camswarm::Engine>> {
        self.engine.lock(py)
    }
}

/// An engine of one view, on which a call is tried with all its values before the real one gets any.
pub struct Trial {
    pub engine: camswarm::Engine,
    pub target: TargetId,
    pub view: ViewId,
}

impl Trial {
    pub fn new() -> PyResult<Self> {
        let mut engine = camswarm::Engine::new();
        let target = engine.add_target([0.0; 3]).blame("target")?;
        Ok(Self { view: engine.add_view(target, &[]).blame("view")?, target, engine })
    }
}

#[pyclass(frozen, module = "camswarm._native")]
pub struct Checkpoint(Lock<camswarm::Checkpoint>);

#[pymethods]
impl Checkpoint {
    #[new]
    fn new() -> Self {
        Self(Lock::new("checkpoint", camswarm::Checkpoint::new()))
    }

    fn time(&self, py: Python<'_>) -> PyResult<f64> {
        Ok(self.0.lock(py)?.time())
    }
}

#[pymethods]
impl Engine {
    #[new]
    fn new(simd: &str, parallel: bool) -> PyResult<Self> {
        let mut engine = camswarm::Engine::new();
        simd.parse().and_then(|simd| engine.set_simd(simd)).blame("simd")?;
        engine.set_parallel(parallel);
        Ok(Self { engine: Lock::new("engine", engine), caller: Caller::default() })
    }

    /// `modes` answers for the registered modes, if there are any.
    fn step(&self, py: Python<'_>, dt: f64, modes: Option<Py<PyAny>>) -> PyResult<()> {
        let engine = &mut *self.lock(py)?;
        self.caller.during(modes, || py.detach(|| engine.step(dt)).blame("dt"))
    }

    /// `cast` gets each round's kind and its probes as bytes, and returns their hits.
    fn step_with_collision(
        &self,
        py: Python<'_>,
        dt: f64,
        modes: Option<Py<PyAny>>,
        cast: &Bound<'_, PyAny>,
    ) -> PyResult<()> {
        let engine = &mut *self.lock(py)?;
        self.caller.during(modes, || {
            let mut step = py.detach(|| engine.begin_step(dt)).blame("dt")?;
            while let Some(kind) = step.round() {
                let kind = if kind == ProbeKind::SightLine { "sight_line" } else { "clearance" };
                let probes = PyArray1::<u64>::from_slice(py, bytemuck::cast_slice(step.probes()));
                let hits: PyReadonlyArray1<'_, f32> = cast.call1((kind, probes))?.extract()?;
                let hits = hits.as_slice()?;
                py.detach(|| step.answer(hits)).blame("cast")?;
            }
            Ok(())
        })
    }

    fn time(&self, py: Python<'_>) -> PyResult<f64> {
        Ok(self.lock(py)?.time())
    }

    fn simd(&self, py: Python<'_>) -> PyResult<&'static str> {
        Ok(self.lock(py)?.simd().name())
    }

    /// Its views, cameras and targets.
    fn counts(&self, py: Python<'_>) -> PyResult<(usize, usize, usize)> {
        let engine = self.lock(py)?;
        Ok((engine.view_count(), engine.camera_count(), engine.target_count()))
    }

    /// Of its cameras, zones, sequences and links.
    fn handles(&self, py: Python<'_>) -> PyResult<[Vec<u64>; 4]> {
        Ok(self.lock(py)?.handles())
    }

    fn shift_origin(&self, py: Python<'_>, new_origin: [f32; 3]) -> PyResult<()> {
        self.lock(py)?.shift_origin(new_origin).blame("new_origin")
    }

    fn checkpoint(&self, py: Python<'_>, into: &Checkpoint) -> PyResult<()> {
        let engine = &*self.lock(py)?;
        let into = &mut *into.0.lock(py)?;
        py.detach(|| engine.checkpoint(into));
        Ok(())
    }

    fn restore(&self, py: Python<'_>, checkpoint: &Checkpoint) -> PyResult<()> {
        let engine = &mut *self.lock(py)?;
        let checkpoint = &*checkpoint.0.lock(py)?;
        py.detach(|| engine.restore(checkpoint));
        Ok(())
    }

    fn save<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
        let engine = &*self.lock(py)?;
        Ok(PyBytes::new(py, &py.detach(|| engine.save(&[]))))
    }

    fn load(&self, py: Python<'_>, state: &[u8]) -> PyResult<()> {
        let engine = &mut *self.lock(py)?;
        py.detach(|| engine.load(state)).map(drop).map_err(|refusal| error(format_args!("`state`: {refusal}")))
    }
}
