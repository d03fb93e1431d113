//! Giving each view numbers of its own for a camera.

use camswarm::{Body, Camera, CameraId, OwnNumber, ViewId};
use pyo3::prelude::*;
use serde::Deserialize;
use serde_json::Value;

use crate::errors::{Blame, error};
use crate::rows::Array;

/// A dotted key such as `body.offset`, and a row of one or more numbers for each view.
type Numbers<'py> = Vec<(String, Array<'py, f32>)>;

/// What the engine can keep without a definition: the number, and what a value is divided by to give it.
fn as_own_number(camera: &Camera, key: &str) -> Option<(OwnNumber, f32)> {
    match (key, &camera.body) {
        _ if camera.lens.orthographic_height.is_some() => None,
        ("lens.fov_deg", _) if camera.lens.focal_length_mm.is_none() => Some((OwnNumber::FovDeg, 1.0)),
        ("body.radius", Body::Orbit(orbit)) if orbit.radius > 0.0 => Some((OwnNumber::Zoom, orbit.radius)),
        _ => None,
    }
}

/// The numbers of all rows, checked.
#[derive(Default)]
struct Tuned {
    own: Vec<(OwnNumber, Vec<f32>)>,
    /// Empty if all the numbers are in `own`.
    definitions: Vec<Camera>,
}

impl Tuned {
    /// `before` gives each row's definition, and `shared` is the camera's own.
    fn new<'a>(
        shared: &Camera,
        rows: usize,
        before: impl Fn(usize) -> PyResult<&'a Camera>,
        numbers: &Numbers<'_>,
    ) -> PyResult<Self> {
        let (mut tuned, mut others) = (Self::default(), Vec::new());
        for (key, values) in numbers {
            match as_own_number(shared, key) {
                Some((number, unit)) => tuned.own.push((number, within(key, values.as_slice()?, number, unit)?)),
                None => others.push((format!("/{}", key.replace('.', "/")), values.as_slice()?)),
            }
        }
        let mut known: Option<(&Camera, Value)> = None;
        for row in (0..rows).filter(|_| !others.is_empty()) {
            let before = before(row)?;
            let (_, json) = match known.take().filter(|(camera, _)| std::ptr::eq(*camera, before)) {
                Some(same) => known.insert(same),
                None => known.insert((before, serde_json::to_value(before).map_err(error)?)),
            };
            for (pointer, values) in &others {
                let values = values.chunks(values.len() / rows).nth(row).unwrap_or_default();
                let place = json
                    .pointer_mut(pointer)
                    .ok_or_else(|| error(format_args!("row {row}: the camera has no {pointer}")))?;
                *place = if let [one] = values { Value::from(*one) } else { values.into() };
            }
            let camera = Camera::deserialize(&*json).map_err(|mistake| error(format_args!("row {row}: {mistake}")))?;
            if let Some(problem) = camera.problems().first() {
                return Err(error(format_args!("row {row}: {problem}")));
            }
            tuned.definitions.push(camera);
        }
        Ok(tuned)
    }
}

/// Values as multiples of `unit`, if they are all within the number's range.
fn within(key: &str, values: &[f32], number: OwnNumber, unit: f32) -> PyResult<Vec<f32>> {
    let Some(row) = values.iter().position(|value| !number.range().contains(&(value / unit))) else {
        return Ok(values.iter().map(|value| value / unit).collect());
    };
    let [least, most] = [number.range().start() * unit, number.range().end() * unit];
    Err(error(format_args!("row {row}: `{key}` must be from {least} to {most}, not {}", values[row])))
}

#[pyo3::pymodule]
pub mod tuning {
    use super::*;
    use crate::engine::Engine;
    use crate::errors::parsed;
    use crate::rows::{Each, Ids, handles};
    use crate::views::views::listed;

    /// Refuses what `tune` would, for a camera that is not yet added.
    #[pyfunction]
    fn check(camera: &str, rows: usize, numbers: Numbers<'_>) -> PyResult<()> {
        let camera: Camera = parsed("camera", camera)?;
        Tuned::new(&camera, rows, |_| Ok(&camera), &numbers).map(drop)
    }

    #[pyfunction]
    fn tune(
        py: Python<'_>,
        engine: &Engine,
        ids: Ids<'_>,
        camera: u64,
        numbers: Numbers<'_>,
        ease: f32,
    ) -> PyResult<()> {
        let (mut engine, ids) = (engine.lock(py)?, ids.as_slice()?);
        let camera = listed(&engine, ids, Each::one(&camera))?(0);
        let before = |row: usize| engine.view_camera(ids[row].into(), camera).blame_row("camera", row);
        let Tuned { own, definitions } =
            Tuned::new(engine.camera(camera).blame("camera")?, ids.len(), before, &numbers)?;
        for ((_, view), definition) in handles(ids).zip(definitions) {
            engine.set_own_camera(view, camera, definition, ease).blame("ease")?;
        }
        for (number, values) in own {
            let values = handles(ids).zip(values).map(|((_, view), value)| (view, Some(value)));
            engine.set_own_many(camera, number, values).map_err(error)?;
        }
        Ok(())
    }

    /// Gives views the camera's own numbers again.
    #[pyfunction]
    fn untune(py: Python<'_>, engine: &Engine, ids: Ids<'_>, camera: u64) -> PyResult<()> {
        let (mut engine, ids) = (engine.lock(py)?, ids.as_slice()?);
        let camera = listed(&engine, ids, Each::one(&camera))?(0);
        for (row, view) in handles::<ViewId>(ids) {
            engine.set_own_camera(view, camera, None, 0.0).blame_row("camera", row)?;
            for number in [OwnNumber::FovDeg, OwnNumber::Zoom] {
                engine.set_own(view, camera, number, None).blame_row("camera", row)?;
            }
        }
        Ok(())
    }

    /// With no `shares`, the track goes its own way again.
    #[pyfunction]
    fn set_progress(
        py: Python<'_>,
        engine: &Engine,
        ids: Ids<'_>,
        camera: u64,
        shares: Option<Array<'_, f32>>,
    ) -> PyResult<()> {
        let (mut engine, ids, camera) = (engine.lock(py)?, ids.as_slice()?, CameraId::from(camera));
        engine.track_length(camera).blame("camera")?;
        shares
            .iter()
            .try_for_each(|shares| within("progress", shares.as_slice()?, OwnNumber::TrackProgress, 1.0).map(drop))?;
        let shares = shares.as_ref().map(|shares| Each::<f32>::new(shares, ids.len())).transpose()?;
        let values = handles(ids).map(|(row, view)| (view, shares.map(|shares| shares.get(row))));
        engine.set_own_many(camera, OwnNumber::TrackProgress, values).map_err(error)
    }
}
