//! The engine's lock, and the calls that are about all of it.

use std::ops::{Deref, DerefMut};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};

use camswarm::{ProbeKind, TargetId, ViewId};
use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;
use pyo3::sync::MutexExt;
use pyo3::types::PyBytes;

use crate::errors::{Blame, error};

#[pyclass(frozen, module = "camswarm._native")]
pub struct Engine {
    engine: Mutex<camswarm::Engine>,
    /// The thread that has the lock. A function that it calls back would wait for that for ever.
    user: Mutex<Option<ThreadId>>,
}

pub struct Locked<'a> {
    engine: MutexGuard<'a, camswarm::Engine>,
    user: &'a Mutex<Option<ThreadId>>,
}

impl Deref for Locked<'_> {
    type Target = camswarm::Engine;

    fn deref(&self) -> &camswarm::Engine {
        &self.engine
    }
}

impl DerefMut for Locked<'_> {
    fn deref_mut(&mut self) -> &mut camswarm::Engine {
        &mut self.engine
    }
}

impl Drop for Locked<'_> {
    fn drop(&mut self) {
        *self.user.lock().unwrap_or_else(PoisonError::into_inner) = None;
    }
}

impl Engine {
    /// Waits for any other thread's call, without the GIL.
    pub fn lock(&self, py: Python<'_>) -> PyResult<Locked<'_>> {
        let (user, own) = (|| self.user.lock().unwrap_or_else(PoisonError::into_inner), Some(thread::current().id()));
        if *user() == own {
            return Err(error("the engine is in the middle of a step, which has called this function"));
        }
        let engine = self.engine.lock_py_attached(py).unwrap_or_else(PoisonError::into_inner);
        *user() = own;
        Ok(Locked { engine, user: &self.user })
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

#[pyclass(module = "camswarm._native")]
#[derive(Default)]
pub struct Checkpoint(Mutex<camswarm::Checkpoint>);

#[pymethods]
impl Checkpoint {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    fn time(&self) -> f64 {
        self.state().time()
    }
}

impl Checkpoint {
    fn state(&self) -> MutexGuard<'_, camswarm::Checkpoint> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[pymethods]
impl Engine {
    #[new]
    fn new(simd: &str, parallel: bool) -> PyResult<Self> {
        let mut engine = camswarm::Engine::new();
        simd.parse().and_then(|simd| engine.set_simd(simd)).blame("simd")?;
        engine.set_parallel(parallel);
        Ok(Self { engine: engine.into(), user: None.into() })
    }

    fn step(&self, py: Python<'_>, dt: f64) -> PyResult<()> {
        let engine = &mut *self.lock(py)?;
        py.detach(|| engine.step(dt)).blame("dt")
    }

    /// `cast` gets each round's kind and its probes as bytes, and returns their hits.
    fn step_with_collision(&self, py: Python<'_>, dt: f64, cast: &Bound<'_, PyAny>) -> PyResult<()> {
        let engine = &mut *self.lock(py)?;
        let mut step = py.detach(|| engine.begin_step(dt)).blame("dt")?;
        while let Some(kind) = step.round() {
            let kind = if kind == ProbeKind::SightLine { "sight_line" } else { "clearance" };
            let probes = PyArray1::<u64>::from_slice(py, bytemuck::cast_slice(step.probes()));
            let hits: PyReadonlyArray1<'_, f32> = cast.call1((kind, probes))?.extract()?;
            let hits = hits.as_slice()?;
            py.detach(|| step.answer(hits)).blame("cast")?;
        }
        Ok(())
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

    fn shift_origin(&self, py: Python<'_>, new_origin: [f32; 3]) -> PyResult<()> {
        self.lock(py)?.shift_origin(new_origin).blame("new_origin")
    }

    fn checkpoint(&self, py: Python<'_>, into: &Checkpoint) -> PyResult<()> {
        let engine = &*self.lock(py)?;
        py.detach(|| engine.checkpoint(&mut into.state()));
        Ok(())
    }

    fn restore(&self, py: Python<'_>, checkpoint: &Checkpoint) -> PyResult<()> {
        let engine = &mut *self.lock(py)?;
        py.detach(|| engine.restore(&checkpoint.state()));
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
