//! Targets. Python has checked that the handles are in use and the numbers finite.

#[pyo3::pymodule]
pub mod targets {
    use camswarm::limits::MAX_TARGETS;
    use camswarm::{TargetBox, TargetId, heading_rotation};
    use numpy::PyArray1;
    use pyo3::prelude::*;

    use crate::engine::{Engine, Trial};
    use crate::errors::{Blame, error};
    use crate::rows::{Array, Each, Ids, Out, handles, room, rows_of, slot};

    pub fn has_room(engine: &camswarm::Engine, count: usize) -> PyResult<()> {
        let fits = count <= MAX_TARGETS - engine.target_count();
        if fits { Ok(()) } else { Err(error(format_args!("too many targets: the limit is {MAX_TARGETS}"))) }
    }

    #[pyfunction]
    fn add<'py>(py: Python<'py>, engine: &Engine, positions: Array<'_, f32>) -> PyResult<Bound<'py, PyArray1<u64>>> {
        let (mut engine, positions) = (engine.lock(py)?, rows_of::<[f32; 3], _>(&positions)?);
        has_room(&engine, positions.len())?;
        let ids = positions.iter().map(|&position| engine.add_target(position).map(u64::from));
        Ok(PyArray1::from_vec(py, ids.collect::<Result<_, _>>().blame("positions")?))
    }

    #[pyfunction]
    fn all<'py>(py: Python<'py>, engine: &Engine) -> PyResult<Bound<'py, PyArray1<u64>>> {
        let engine = engine.lock(py)?;
        Ok(PyArray1::from_iter(py, (0..engine.target_slots()).filter_map(|at| engine.target_at(at)).map(u64::from)))
    }

    #[pyfunction]
    fn alive<'py>(py: Python<'py>, engine: &Engine, ids: Ids<'_>) -> PyResult<Bound<'py, PyArray1<bool>>> {
        let engine = engine.lock(py)?;
        Ok(PyArray1::from_iter(py, ids.as_slice()?.iter().map(|&id| engine.target_at(slot(id)) == Some(id.into()))))
    }

    #[pyfunction]
    fn remove(py: Python<'_>, engine: &Engine, ids: Ids<'_>) -> PyResult<()> {
        let mut engine = engine.lock(py)?;
        // A target that is named twice is gone the second time.
        handles(ids.as_slice()?).for_each(|(_, target)| _ = engine.remove_target(target));
        Ok(())
    }

    /// What is not given stays as it is.
    #[pyfunction]
    fn set(
        py: Python<'_>,
        engine: &Engine,
        ids: Ids<'_>,
        positions: Option<Array<'_, f32>>,
        headings_deg: Option<Array<'_, f32>>,
        rotations: Option<Array<'_, f32>>,
    ) -> PyResult<()> {
        let (mut engine, ids) = (engine.lock(py)?, ids.as_slice()?);
        let positions = positions.as_ref().map(|given| Each::<[f32; 3]>::new(given, ids.len())).transpose()?;
        let headings = headings_deg.as_ref().map(|given| Each::<f32>::new(given, ids.len())).transpose()?;
        let rotations = rotations.as_ref().map(|given| Each::<[f32; 4]>::new(given, ids.len())).transpose()?;
        for (row, target) in handles::<TargetId>(ids) {
            let before = engine.target(target).blame_row("targets", row)?;
            let position = positions.map_or(before.position, |positions| positions.get(row));
            let rotation = rotations.map_or(before.rotation, |rotations| rotations.get(row));
            let rotation = headings.map_or(rotation, |headings| heading_rotation(headings.get(row)));
            engine.set_target(target, position, rotation).blame_row("rotation", row)?;
        }
        Ok(())
    }

    /// Seven numbers for each: its position and its rotation.
    #[pyfunction]
    fn poses(py: Python<'_>, engine: &Engine, ids: Ids<'_>, mut out: Out<'_, f32>) -> PyResult<()> {
        let (engine, ids) = (engine.lock(py)?, ids.as_slice()?);
        for ((row, target), out) in handles(ids).zip(room::<[f32; 7], _>(&mut out, ids.len())?) {
            let pose = engine.target(target).blame_row("targets", row)?;
            out[..3].copy_from_slice(&pose.position);
            out[3..].copy_from_slice(&pose.rotation);
        }
        Ok(())
    }

    /// Gives each target its value, once all of them have passed a trial.
    fn set_each<T: bytemuck::Pod>(
        engine: &mut camswarm::Engine,
        ids: &Ids<'_>,
        (argument, values): (&str, &Array<'_, f32>),
        set: impl Fn(&mut camswarm::Engine, TargetId, T) -> Result<(), camswarm::Error>,
    ) -> PyResult<()> {
        let (ids, mut trial) = (ids.as_slice()?, Trial::new()?);
        let values = Each::new(values, ids.len())?;
        values
            .given()
            .try_for_each(|(row, value)| set(&mut trial.engine, trial.target, value).blame_row(argument, row))?;
        handles(ids).try_for_each(|(row, target)| set(engine, target, values.get(row)).blame_row("targets", row))
    }

    #[pyfunction]
    fn warp(py: Python<'_>, engine: &Engine, ids: Ids<'_>, by: Array<'_, f32>) -> PyResult<()> {
        set_each(&mut *engine.lock(py)?, &ids, ("by", &by), |engine, target, by: [f32; 3]| {
            engine.warp_target(target, by)
        })
    }

    #[pyfunction]
    fn set_scores(py: Python<'_>, engine: &Engine, ids: Ids<'_>, scores: Array<'_, f32>) -> PyResult<()> {
        set_each(&mut *engine.lock(py)?, &ids, ("score", &scores), camswarm::Engine::set_target_score)
    }

    /// Each box is a size and a centre. Without any, they are points again.
    #[pyfunction]
    fn set_boxes(py: Python<'_>, engine: &Engine, ids: Ids<'_>, boxes: Option<Array<'_, f32>>) -> PyResult<()> {
        let mut engine = engine.lock(py)?;
        let Some(boxes) = boxes else {
            return handles(ids.as_slice()?)
                .try_for_each(|(row, target)| engine.set_target_box(target, None).blame_row("targets", row));
        };
        set_each(&mut engine, &ids, ("size", &boxes), |engine, target, [size, centre]: [[f32; 3]; 2]| {
            engine.set_target_box(target, TargetBox::new(size).centre(centre))
        })
    }

    /// With no `target`, it undoes the binding.
    #[pyfunction]
    fn bind_shared_role(py: Python<'_>, engine: &Engine, role: &str, target: Option<u64>) -> PyResult<()> {
        engine.lock(py)?.bind_shared_role(role, target.map(TargetId::from)).blame("role")
    }

    #[pyfunction]
    fn in_zone<'py>(py: Python<'py>, engine: &Engine, ids: Ids<'_>, zone: u64) -> PyResult<Bound<'py, PyArray1<bool>>> {
        let engine = engine.lock(py)?;
        engine.zone(zone.into()).blame("zone")?;
        let is_in = |target| engine.zones_around(target).is_ok_and(|mut zones| zones.any(|other| other == zone.into()));
        Ok(PyArray1::from_iter(py, handles(ids.as_slice()?).map(|(_, target)| is_in(target))))
    }
}
