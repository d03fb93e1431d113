//! Cameras, blends, zones, sequences and impulses, which come as JSON.

#[pyo3::pymodule]
pub mod definitions {
    use camswarm::{Blend, Camera, CameraId, Sequence, Transition, Zone};
    use pyo3::prelude::*;

    use crate::engine::Engine;
    use crate::errors::{Blame, error, parsed};

    /// The JSON Schema of every kind of settings, under `$defs`.
    #[pyfunction]
    fn schema() -> String {
        use camswarm::{DelayedCopy, Director, Impulse, Link, Replication, ShakeLimits};
        type All = (Camera, Blend, Zone, Director, Impulse, ShakeLimits, Link, Replication, DelayedCopy);
        schemars::schema_for!(All).to_value().to_string()
    }

    #[pyfunction]
    fn add_camera(py: Python<'_>, engine: &Engine, camera: &str) -> PyResult<u64> {
        engine.lock(py)?.add_camera(parsed("camera", camera)?).blame_key("camera").map(u64::from)
    }

    #[pyfunction]
    fn camera(py: Python<'_>, engine: &Engine, camera: u64) -> PyResult<String> {
        serde_json::to_string(engine.lock(py)?.camera(camera.into()).blame("camera")?).map_err(error)
    }

    /// What tables call a camera, which may have been removed.
    #[pyfunction]
    fn camera_name(py: Python<'_>, engine: &Engine, camera: u64) -> PyResult<String> {
        let (engine, camera) = (engine.lock(py)?, CameraId::from(camera));
        let name = engine.camera(camera).ok().map(|camera| camera.name.clone()).filter(|name| !name.is_empty());
        Ok(name.unwrap_or_else(|| format!("camera {}", camera.slot())))
    }

    #[pyfunction]
    fn edit_camera(
        py: Python<'_>,
        engine: &Engine,
        camera: u64,
        settings: &str,
        transition: Option<&str>,
    ) -> PyResult<()> {
        let (mut engine, settings) = (engine.lock(py)?, parsed("settings", settings)?);
        engine.camera(camera.into()).blame("camera")?;
        match transition {
            Some(transition) => engine.edit_camera_with(camera.into(), settings, checked_transition(transition)?),
            None => engine.edit_camera(camera.into(), settings),
        }
        .blame_key("settings")
    }

    #[pyfunction]
    fn remove_camera(py: Python<'_>, engine: &Engine, camera: u64) -> PyResult<()> {
        engine.lock(py)?.remove_camera(camera.into()).blame("camera")
    }

    #[pyfunction]
    fn track_length(py: Python<'_>, engine: &Engine, camera: u64) -> PyResult<f32> {
        engine.lock(py)?.track_length(camera.into()).blame("camera")
    }

    /// With no `blend`, it removes the entry.
    #[pyfunction]
    fn set_blend(py: Python<'_>, engine: &Engine, ends: [Option<u64>; 2], blend: Option<&str>) -> PyResult<()> {
        let (mut engine, ends @ [from, to]) = (engine.lock(py)?, ends.map(|end| end.map(CameraId::from)));
        for (argument, end) in ["source", "destination"].into_iter().zip(ends) {
            end.map(|end| engine.camera(end)).transpose().blame(argument)?;
        }
        match blend {
            Some(blend) => engine.set_blend(from, to, parsed("blend", blend)?).blame_key(""),
            None => engine.remove_blend(from, to).blame("source"),
        }
    }

    #[pyfunction]
    fn set_default_blend(py: Python<'_>, engine: &Engine, blend: &str) -> PyResult<()> {
        engine.lock(py)?.set_default_blend(parsed("blend", blend)?).blame_key("")
    }

    #[pyfunction]
    fn add_zone(py: Python<'_>, engine: &Engine, zone: &str) -> PyResult<u64> {
        engine.lock(py)?.add_zone(parsed("zone", zone)?).blame_key("zone").map(u64::from)
    }

    /// With no `settings`, it removes the zone.
    #[pyfunction]
    fn edit_zone(py: Python<'_>, engine: &Engine, zone: u64, settings: Option<&str>) -> PyResult<()> {
        let mut engine = engine.lock(py)?;
        match settings {
            Some(settings) => engine.edit_zone(zone.into(), parsed("zone", settings)?).blame_key("zone"),
            None => engine.remove_zone(zone.into()).blame("zone"),
        }
    }

    #[pyfunction]
    fn set_zone_boost(py: Python<'_>, engine: &Engine, zone: u64, camera: u64, boost: i32) -> PyResult<()> {
        let mut engine = engine.lock(py)?;
        engine.camera(camera.into()).blame("camera")?;
        engine.set_zone_boost(zone.into(), camera.into(), boost).blame("zone")
    }

    #[pyfunction]
    fn add_sequence(py: Python<'_>, engine: &Engine, sequence: &str) -> PyResult<u64> {
        let mut engine = engine.lock(py)?;
        let sequence = with_cameras(&engine, sequence)?;
        engine.add_sequence(sequence).blame_key("").map(u64::from)
    }

    /// With no `settings`, it removes the sequence.
    #[pyfunction]
    fn edit_sequence(py: Python<'_>, engine: &Engine, sequence: u64, settings: Option<&str>) -> PyResult<()> {
        let mut engine = engine.lock(py)?;
        engine.sequence(sequence.into()).blame("sequence")?;
        match settings.map(|settings| with_cameras(&engine, settings)).transpose()? {
            Some(settings) => engine.edit_sequence(sequence.into(), settings).blame_key(""),
            None => engine.remove_sequence(sequence.into()).blame("sequence"),
        }
    }

    fn with_cameras(engine: &camswarm::Engine, sequence: &str) -> PyResult<Sequence> {
        let sequence: Sequence = parsed("shots", sequence)?;
        for (place, shot) in sequence.shots.iter().enumerate() {
            engine.camera(shot.camera).blame(&format!("shots[{place}].camera"))?;
        }
        Ok(sequence)
    }

    #[pyfunction]
    fn add_impulse(py: Python<'_>, engine: &Engine, impulse: &str) -> PyResult<()> {
        engine.lock(py)?.add_impulse(parsed("impulse", impulse)?).blame_key("impulse")
    }

    pub fn checked_transition(json: &str) -> PyResult<Transition> {
        let transition: Transition = parsed("transition", json)?;
        let problem = transition.problems().into_iter().next();
        problem.map_or(Ok(transition), |problem| Err(camswarm::Error::Invalid(problem))).blame_key("transition")
    }
}
