//! Requests to views. Python has checked that their handles and their targets' are in use, and the numbers finite.

#[pyo3::pymodule]
pub mod views {
    use bytemuck::Pod;
    use camswarm::limits::MAX_VIEWS;
    use camswarm::{CameraId, Director, ShakeLimits, Snapshot, TargetId, Transition, ViewId};
    use numpy::{PyArray1, PyUntypedArrayMethods};
    use pyo3::prelude::*;

    use crate::definitions::definitions::checked_transition;
    use crate::engine::{Engine, Trial};
    use crate::errors::{Blame, error, parsed};
    use crate::rows::{Array, Each, Ids, handles, slot};

    type Done = Result<(), camswarm::Error>;

    /// Makes a request that cannot be refused for one view and not for the first.
    fn each(
        engine: &mut camswarm::Engine,
        ids: &Ids<'_>,
        argument: &str,
        request: impl Fn(&mut camswarm::Engine, ViewId, usize) -> Done,
    ) -> PyResult<()> {
        handles(ids.as_slice()?).try_for_each(|(row, view)| request(engine, view, row)).blame_key(argument)
    }

    /// Gives each view its value, once all of them have passed a trial.
    fn set_each<T: Pod>(
        engine: &mut camswarm::Engine,
        ids: &Ids<'_>,
        (argument, values): (&str, &Array<'_, f32>),
        set: impl Fn(&mut camswarm::Engine, ViewId, T) -> Done,
    ) -> PyResult<()> {
        let (values, mut trial) = (Each::new(values, ids.len())?, Trial::new()?);
        values
            .given()
            .try_for_each(|(row, value)| set(&mut trial.engine, trial.view, value).blame_row(argument, row))?;
        each(engine, ids, argument, |engine, view, row| set(engine, view, values.get(row)))
    }

    /// The camera of each row, once every view is known to list its own.
    pub fn listed<'a>(
        engine: &camswarm::Engine,
        ids: &[u64],
        cameras: Each<'a, u64>,
    ) -> PyResult<impl Fn(usize) -> CameraId + use<'a>> {
        let camera = move |row| CameraId::from(cameras.get(row));
        cameras.given().try_for_each(|(row, _)| engine.camera(camera(row)).map(drop)).blame("camera")?;
        match handles(ids).find(|&(row, view)| engine.lists(view, camera(row)) != Ok(true)) {
            Some((row, view)) => Err(camswarm::Error::NotListed { view, camera: camera(row) }).blame_row("camera", row),
            None => Ok(camera),
        }
    }

    #[pyfunction]
    fn lists<'py>(py: Python<'py>, engine: &Engine, ids: Ids<'_>, camera: u64) -> PyResult<Bound<'py, PyArray1<bool>>> {
        let engine = engine.lock(py)?;
        let listing = handles(ids.as_slice()?).map(|(_, view)| engine.lists(view, camera.into()) == Ok(true));
        Ok(PyArray1::from_iter(py, listing))
    }

    /// A target of 0 is none.
    #[pyfunction]
    fn add<'py>(
        py: Python<'py>,
        engine: &Engine,
        count: usize,
        cameras: Vec<u64>,
        targets: Ids<'_>,
    ) -> PyResult<Bound<'py, PyArray1<u64>>> {
        let (mut engine, targets) = (engine.lock(py)?, Each::<u64>::new(&targets, count)?);
        if count > MAX_VIEWS - engine.view_count() {
            return Err(error(format_args!("`count` makes too many views: the limit is {MAX_VIEWS}")));
        }
        let cameras: Vec<CameraId> = cameras.into_iter().map(CameraId::from).collect();
        let target = |row| Some(targets.get(row)).filter(|&target| target != 0).map(TargetId::from);
        let ids = (0..count).map(|row| engine.add_view(target(row), &cameras).map(u64::from));
        Ok(PyArray1::from_vec(py, ids.collect::<Result<_, _>>().blame("cameras")?))
    }

    #[pyfunction]
    fn all<'py>(py: Python<'py>, engine: &Engine) -> PyResult<Bound<'py, PyArray1<u64>>> {
        Ok(PyArray1::from_iter(py, engine.lock(py)?.views().map(u64::from)))
    }

    #[pyfunction]
    fn alive<'py>(py: Python<'py>, engine: &Engine, ids: Ids<'_>) -> PyResult<Bound<'py, PyArray1<bool>>> {
        let engine = engine.lock(py)?;
        Ok(PyArray1::from_iter(py, ids.as_slice()?.iter().map(|&id| engine.view_at(slot(id)) == Some(id.into()))))
    }

    #[pyfunction]
    fn remove(py: Python<'_>, engine: &Engine, ids: Ids<'_>) -> PyResult<()> {
        let mut engine = engine.lock(py)?;
        // From the last, so that views that take their slots get them in order. One that is named twice is gone by then.
        _ = engine.remove_views(ids.as_slice()?.iter().rev().map(|&view| view.into()));
        Ok(())
    }

    #[pyfunction]
    fn activate(
        py: Python<'_>,
        engine: &Engine,
        ids: Ids<'_>,
        cameras: Ids<'_>,
        transition: Option<&str>,
    ) -> PyResult<()> {
        let (mut engine, views) = (engine.lock(py)?, ids.as_slice()?);
        let camera = listed(&engine, views, Each::new(&cameras, views.len())?)?;
        match transition.map(checked_transition).transpose()? {
            Some(transition) => each(&mut engine, &ids, "camera", |engine, view, row| {
                engine.activate_with(view, camera(row), transition)
            }),
            None => engine.activate_many(handles(views).map(|(row, view)| (view, camera(row)))).map_err(error),
        }
    }

    #[pyfunction]
    fn set_enabled(py: Python<'_>, engine: &Engine, ids: Ids<'_>, camera: u64, enabled: bool) -> PyResult<()> {
        let mut engine = engine.lock(py)?;
        let (camera, set) = (
            listed(&engine, ids.as_slice()?, Each::one(&camera))?,
            if enabled { camswarm::Engine::enable } else { camswarm::Engine::disable },
        );
        each(&mut engine, &ids, "camera", |engine, view, row| set(engine, view, camera(row)))
    }

    #[pyfunction]
    fn set_priority(
        py: Python<'_>,
        engine: &Engine,
        ids: Ids<'_>,
        camera: u64,
        priorities: Array<'_, i32>,
    ) -> PyResult<()> {
        let (mut engine, priorities) = (engine.lock(py)?, Each::new(&priorities, ids.len())?);
        let camera = listed(&engine, ids.as_slice()?, Each::one(&camera))?;
        each(&mut engine, &ids, "camera", |engine, view, row| {
            engine.set_priority(view, camera(row), priorities.get(row))
        })
    }

    #[pyfunction]
    fn add_camera(py: Python<'_>, engine: &Engine, ids: Ids<'_>, camera: u64) -> PyResult<()> {
        each(&mut *engine.lock(py)?, &ids, "camera", |engine, view, _| engine.add_view_camera(view, camera.into()))
    }

    #[pyfunction]
    fn remove_camera(py: Python<'_>, engine: &Engine, ids: Ids<'_>, camera: u64) -> PyResult<()> {
        let mut engine = engine.lock(py)?;
        let camera = listed(&engine, ids.as_slice()?, Each::one(&camera))?;
        // A view that is named twice has lost it by the second time.
        handles(ids.as_slice()?).for_each(|(row, view)| _ = engine.remove_view_camera(view, camera(row)));
        Ok(())
    }

    #[pyfunction]
    fn follow(
        py: Python<'_>,
        engine: &Engine,
        ids: Ids<'_>,
        targets: Ids<'_>,
        transition: Option<&str>,
    ) -> PyResult<()> {
        let (targets, transition) =
            (Each::<u64>::new(&targets, ids.len())?, transition.map_or(Ok(Transition::Profile), checked_transition)?);
        each(&mut *engine.lock(py)?, &ids, "target", |engine, view, row| {
            engine.follow_with(view, targets.get(row).into(), transition)
        })
    }

    /// A target of 0 undoes the binding.
    #[pyfunction]
    fn bind_role(py: Python<'_>, engine: &Engine, ids: Ids<'_>, role: &str, targets: Ids<'_>) -> PyResult<()> {
        let targets = Each::<u64>::new(&targets, ids.len())?;
        let target = |row| Some(targets.get(row)).filter(|&target| target != 0).map(TargetId::from);
        each(&mut *engine.lock(py)?, &ids, "", |engine, view, row| engine.bind_role(view, role, target(row)))
    }

    #[pyfunction]
    fn snap(py: Python<'_>, engine: &Engine, ids: Ids<'_>) -> PyResult<()> {
        each(&mut *engine.lock(py)?, &ids, "views", |engine, view, _| engine.snap(view))
    }

    #[pyfunction]
    fn reset(py: Python<'_>, engine: &Engine, ids: Ids<'_>) -> PyResult<()> {
        each(&mut *engine.lock(py)?, &ids, "views", |engine, view, _| engine.reset(view))
    }

    /// With no `sequence`, it stops any that they play.
    #[pyfunction]
    fn play(py: Python<'_>, engine: &Engine, ids: Ids<'_>, sequence: Option<u64>) -> PyResult<()> {
        each(&mut *engine.lock(py)?, &ids, "sequence", |engine, view, _| match sequence {
            Some(sequence) => engine.play(view, sequence.into()),
            None => engine.stop(view),
        })
    }

    #[pyfunction]
    fn hold_blend(py: Python<'_>, engine: &Engine, ids: Ids<'_>, weights: Option<Array<'_, f32>>) -> PyResult<()> {
        let mut engine = engine.lock(py)?;
        match weights {
            Some(weights) => set_each(
                &mut engine,
                &ids,
                ("weight", &weights),
                camswarm::Engine::hold_blend as fn(&mut _, _, f32) -> _,
            ),
            None => each(&mut engine, &ids, "views", |engine, view, _| engine.hold_blend(view, None)),
        }
    }

    /// Degrees, or with `is_rate` degrees a second.
    #[pyfunction]
    fn orbit(
        py: Python<'_>,
        engine: &Engine,
        ids: Ids<'_>,
        yaws: Array<'_, f32>,
        pitches: Array<'_, f32>,
        is_rate: bool,
    ) -> PyResult<()> {
        let (yaws, pitches) = (Each::new(&yaws, ids.len())?, Each::new(&pitches, ids.len())?);
        let (mut engine, turns) =
            (engine.lock(py)?, handles(ids.as_slice()?).map(|(row, view)| (view, yaws.get(row), pitches.get(row))));
        if is_rate { engine.set_orbit_rates(turns) } else { engine.orbit_many(turns) }.map_err(error)
    }

    /// One of the numbers that act on all of a view's cameras, by the name of its argument.
    #[pyfunction]
    fn adjust(py: Python<'_>, engine: &Engine, ids: Ids<'_>, argument: &str, values: Array<'_, f32>) -> PyResult<()> {
        let set = match argument {
            "zoom" => camswarm::Engine::set_zoom,
            "offset_deg" => camswarm::Engine::set_fov_offset_deg,
            "aspect" => camswarm::Engine::set_aspect,
            "gain" => camswarm::Engine::set_shake_gain,
            _ => return Err(error(format_args!("a view has no `{argument}`"))),
        };
        set_each(&mut *engine.lock(py)?, &ids, (argument, &values), set)
    }

    #[pyfunction]
    fn set_up(py: Python<'_>, engine: &Engine, ids: Ids<'_>, ups: Array<'_, f32>) -> PyResult<()> {
        set_each(&mut *engine.lock(py)?, &ids, ("up", &ups), |engine, view, up: [f32; 3]| engine.set_up(view, up))
    }

    #[pyfunction]
    fn set_horizon(py: Python<'_>, engine: &Engine, ids: Ids<'_>, rotations: Array<'_, f32>) -> PyResult<()> {
        set_each(&mut *engine.lock(py)?, &ids, ("rotation", &rotations), |engine, view, rotation: [f32; 4]| {
            engine.set_horizon(view, rotation)
        })
    }

    #[pyfunction]
    fn set_keys(py: Python<'_>, engine: &Engine, ids: Ids<'_>, keys: Array<'_, u64>) -> PyResult<()> {
        let keys = Each::new(&keys, ids.len())?;
        each(&mut *engine.lock(py)?, &ids, "key", |engine, view, row| engine.set_view_key(view, keys.get(row)))
    }

    #[pyfunction]
    fn set_director(py: Python<'_>, engine: &Engine, ids: Ids<'_>, director: Option<&str>) -> PyResult<()> {
        let director: Option<Director> = director.map(|json| parsed("director", json)).transpose()?;
        each(&mut *engine.lock(py)?, &ids, "director", |engine, view, _| engine.set_director(view, director))
    }

    #[pyfunction]
    fn set_shake_limits(py: Python<'_>, engine: &Engine, ids: Ids<'_>, limits: &str) -> PyResult<()> {
        let limits: ShakeLimits = parsed("limits", limits)?;
        each(&mut *engine.lock(py)?, &ids, "limits", |engine, view, _| engine.set_shake_limits(view, limits))
    }

    #[pyfunction]
    fn set_external_pose(
        py: Python<'_>,
        engine: &Engine,
        ids: Ids<'_>,
        camera: u64,
        positions: Array<'_, f32>,
        rotations: Array<'_, f32>,
    ) -> PyResult<()> {
        let (positions, rotations) =
            (Each::<[f32; 3]>::new(&positions, ids.len())?, Each::<[f32; 4]>::new(&rotations, ids.len())?);
        let mut engine = engine.lock(py)?;
        let camera = listed(&engine, ids.as_slice()?, Each::one(&camera))?;
        each(&mut engine, &ids, "", |engine, view, row| {
            engine.set_external_pose(view, camera(row), positions.get(row), rotations.get(row))
        })
    }

    #[pyfunction]
    fn adopt(
        py: Python<'_>,
        engine: &Engine,
        ids: Ids<'_>,
        camera: u64,
        positions: Array<'_, f32>,
        forwards: Array<'_, f32>,
    ) -> PyResult<()> {
        let (positions, forwards) =
            (Each::<[f32; 3]>::new(&positions, ids.len())?, Each::<[f32; 3]>::new(&forwards, ids.len())?);
        let mut engine = engine.lock(py)?;
        let camera = listed(&engine, ids.as_slice()?, Each::one(&camera))?;
        each(&mut engine, &ids, "", |engine, view, row| {
            engine.adopt(view, camera(row), &Snapshot::new(positions.get(row), forwards.get(row)))
        })
    }

    /// Gives each view's camera what the live camera of another view publishes. Returns the rows that got something.
    #[pyfunction]
    fn inherit<'py>(
        py: Python<'py>,
        engine: &Engine,
        ids: Ids<'_>,
        camera: u64,
        sources: Ids<'_>,
    ) -> PyResult<Bound<'py, PyArray1<bool>>> {
        let (mut engine, sources) = (engine.lock(py)?, Each::<u64>::new(&sources, ids.len())?);
        let (camera, mut inherited) = (listed(&engine, ids.as_slice()?, Each::one(&camera))?, Vec::new());
        for (row, view) in handles(ids.as_slice()?) {
            let source = ViewId::from(sources.get(row));
            let snapshot = engine.status(source).ok().and_then(|status| engine.publish(source, status.live?).ok()?);
            inherited.push(snapshot.is_some_and(|snapshot| engine.adopt(view, camera(row), &snapshot).is_ok()));
        }
        Ok(PyArray1::from_vec(py, inherited))
    }
}
