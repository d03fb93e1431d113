//! Giving each view numbers of its own for a camera.

use camswarm::{Body, Camera, CameraId, OwnNumber, ViewId};
use pyo3::prelude::*;
use serde::Deserialize;
use serde_json::Value;

use crate::errors::{Blame, error};
use crate::rows::Array;

/// A dotted key such as `body.offset`, and a row of one or more numbers for each view.
type Numbers<'py> = Vec<(String, Array<'py, f32>)>;

/// The numbers that the engine can keep for a view without a copy of the camera.
const CHEAP: [(&str, OwnNumber); 2] = [("lens.fov_deg", OwnNumber::FovDeg), ("body.radius", OwnNumber::Zoom)];

/// What a value of one of those is divided by to give the engine's number, if that means the same for this camera.
fn unit_of(camera: &Camera, number: OwnNumber) -> Option<f32> {
    match (number, &camera.body) {
        _ if camera.lens.orthographic_height.is_some() => None,
        (OwnNumber::FovDeg, _) if camera.lens.focal_length_mm.is_none() => Some(1.0),
        (OwnNumber::Zoom, Body::Orbit(orbit)) if orbit.radius > 0.0 => Some(orbit.radius),
        _ => None,
    }
}

/// What a view has for a camera.
#[derive(Clone, Copy)]
struct Before<'a> {
    camera: &'a Camera,
    /// In the order of [`CHEAP`].
    own: [Option<f32>; 2],
}

/// What it is to have, checked. Without a `copy` it keeps the definition that it has.
struct Tuned {
    copy: Option<Box<Camera>>,
    own: [Option<f32>; 2],
}

fn tuned<'a>(
    rows: usize,
    before: impl Fn(usize) -> PyResult<Before<'a>>,
    numbers: &Numbers<'_>,
) -> PyResult<Vec<Tuned>> {
    let (mut cheap, mut others) = ([None; 2], Vec::new());
    for (key, values) in numbers {
        match CHEAP.iter().position(|(known, _)| known == key) {
            Some(place) => cheap[place] = Some(values.as_slice()?),
            None => others.push((format!("/{}", key.replace('.', "/")), values.as_slice()?)),
        }
    }
    let mut known: Option<(&Camera, Value)> = None;
    let mut copy_of = |camera: &'a Camera, row: usize| -> PyResult<Box<Camera>> {
        let (_, json) = match known.take().filter(|(known, _)| std::ptr::eq(*known, camera)) {
            Some(same) => known.insert(same),
            None => known.insert((camera, serde_json::to_value(camera).map_err(error)?)),
        };
        for (pointer, values) in &others {
            let values = values.chunks(values.len() / rows).nth(row).unwrap_or_default();
            let place = json
                .pointer_mut(pointer)
                .ok_or_else(|| error(format_args!("row {row}: the camera has no {pointer}")))?;
            *place = if let [one] = values { Value::from(*one) } else { values.into() };
        }
        Deserialize::deserialize(&*json).map_err(|mistake| error(format_args!("row {row}: {mistake}")))
    };
    let tune_one = |row: usize| {
        let before = before(row)?;
        let copy = if others.is_empty() { None } else { Some(copy_of(before.camera, row)?) };
        let tuned = with_cheap(before, copy, cheap.map(|values| Some(values?[row])));
        tuned.map_err(|mistake| error(format_args!("row {row}: {mistake}")))
    };
    (0..rows).map(tune_one).collect()
}

/// Keeps each cheap number, whether `given` or from before, as the view's own where it can be, and else in a copy.
fn with_cheap(before: Before<'_>, mut copy: Option<Box<Camera>>, given: [Option<f32>; 2]) -> Result<Tuned, String> {
    let mut own = before.own;
    for (place, (key, number)) in CHEAP.into_iter().enumerate() {
        let camera = copy.as_deref().unwrap_or(before.camera);
        let [old_unit, unit] = [before.camera, camera].map(|camera| unit_of(camera, number));
        let outdated = own[place].zip(old_unit).filter(|_| unit != old_unit).map(|(own, unit)| own * unit);
        let Some(value) = given[place].or(outdated) else { continue };
        if number == OwnNumber::FovDeg && given[place].is_some() && camera.lens.focal_length_mm.is_some() {
            return Err(format!("`{key}` has no effect beside `lens.focal_length_mm`; tune that"));
        }
        own[place] = unit.map(|unit| value / unit).filter(|own| number.range().contains(own));
        if own[place].is_none() {
            let copy = copy.get_or_insert_with(|| before.camera.clone().into());
            match (number, &mut copy.body) {
                (OwnNumber::FovDeg, _) => copy.lens.fov_deg = value,
                (_, Body::Orbit(orbit)) => orbit.radius = value,
                _ => return Err(format!("the camera has no `{key}`")),
            }
        }
    }
    let problem = copy.as_ref().and_then(|copy| copy.problems().into_iter().next());
    problem.map_or(Ok(Tuned { copy, own }), |problem| Err(problem.to_string()))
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
        tuned(rows, |_| Ok(Before { camera: &camera, own: [None; 2] }), &numbers).map(drop)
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
        let before = |row: usize| {
            let view = ids[row].into();
            let own = CHEAP.map(|(_, number)| engine.own(view, camera, number).unwrap_or_default());
            Ok(Before { camera: engine.view_camera(view, camera).blame_row("camera", row)?, own })
        };
        for ((row, view), Tuned { copy, own }) in handles(ids).zip(tuned(ids.len(), before, &numbers)?) {
            if let Some(copy) = copy {
                engine.set_own_camera(view, camera, *copy, ease).blame("ease")?;
            }
            for ((key, number), value) in CHEAP.into_iter().zip(own) {
                engine.set_own(view, camera, number, value).blame_row(key, row)?;
            }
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
        let shares = shares.as_ref().map(|shares| Each::<f32>::new(shares, ids.len())).transpose()?;
        if let Some((row, share)) = shares.iter().flat_map(|it| it.given()).find(|(_, it)| !(0.0..=1.0).contains(it)) {
            return Err(error(format_args!("row {row}: `progress` must be from 0 to 1, not {share}")));
        }
        let values = handles(ids).map(|(row, view)| (view, shares.map(|shares| shares.get(row))));
        engine.set_own_many(camera, OwnNumber::TrackProgress, values).map_err(error)
    }
}
