//! Groups: targets that stand for several others.

#[pyo3::pymodule]
pub mod groups {
    use camswarm::limits::MAX_GROUP_MEMBERS;
    use camswarm::{Checkpoint, Group, Member};
    use numpy::PyArray1;
    use pyo3::prelude::*;

    use crate::engine::Engine;
    use crate::errors::{Blame, error};
    use crate::rows::{Array, Each, Ids, handles};
    use crate::targets::targets::has_room;

    #[pyfunction]
    fn add<'py>(py: Python<'py>, engine: &Engine, count: usize, halflife: f32) -> PyResult<Bound<'py, PyArray1<u64>>> {
        let mut engine = engine.lock(py)?;
        has_room(&engine, count)?;
        let ids = (0..count).map(|_| engine.add_group([0.0; 3], Group::new().halflife(halflife)).map(u64::from));
        Ok(PyArray1::from_vec(py, ids.collect::<Result<_, _>>().blame("halflife")?))
    }

    /// Each row has a group, a member, and that one's weight and radius.
    #[pyfunction]
    fn join(py: Python<'_>, engine: &Engine, groups: Ids<'_>, members: Ids<'_>, parts: Array<'_, f32>) -> PyResult<()> {
        let (mut engine, groups, members) = (engine.lock(py)?, groups.as_slice()?, members.as_slice()?);
        let parts = Each::<[f32; 2]>::new(&parts, groups.len())?;
        let part = |row| Member::new().weight(parts.get(row)[0]).radius(parts.get(row)[1]);
        if let Some((row, problem)) = parts.given().find_map(|(row, _)| Some((row, part(row).problems().pop()?))) {
            return Err(error(format_args!("row {row}: {problem}")));
        }
        // Only a group that comes to hold itself, or too many, can be refused half way.
        let is_crowded =
            |run: &[u64]| engine.members(run[0].into()).map_or(0, Iterator::count) + groups.len() > MAX_GROUP_MEMBERS;
        let mut undo = None;
        if members.iter().any(|&member| engine.group_radius(member.into()).is_ok())
            || groups.chunk_by(u64::eq).any(is_crowded)
        {
            engine.checkpoint(undo.insert(Checkpoint::new()));
        }
        let joined = handles(groups).zip(members).try_for_each(|((row, group), &member)| {
            engine.set_member(group, member.into(), part(row)).blame_row("members", row)
        });
        undo.filter(|_| joined.is_err()).inspect(|undo| engine.restore(undo));
        joined
    }

    #[pyfunction]
    fn leave(py: Python<'_>, engine: &Engine, groups: Ids<'_>, members: Ids<'_>) -> PyResult<()> {
        let mut engine = engine.lock(py)?;
        handles(groups.as_slice()?).zip(members.as_slice()?).try_for_each(|((row, group), &member)| {
            engine.remove_member(group, member.into()).blame_row("members", row)
        })
    }

    #[pyfunction]
    fn radii<'py>(py: Python<'py>, engine: &Engine, groups: Ids<'_>) -> PyResult<Bound<'py, PyArray1<f32>>> {
        let engine = engine.lock(py)?;
        let radii = handles(groups.as_slice()?).map(|(row, group)| engine.group_radius(group).blame_row("groups", row));
        Ok(PyArray1::from_vec(py, radii.collect::<PyResult<_>>()?))
    }
}
