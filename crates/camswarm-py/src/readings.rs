//! What views show, copied into the caller's arrays.

#[pyo3::pymodule]
pub mod readings {
    use bytemuck::Pod;
    use camswarm::{Convention, Pose, ViewId};
    use pyo3::prelude::*;

    use crate::engine::Engine;
    use crate::errors::{Blame, error};
    use crate::rows::{Ids, Out, handles, room, slot};

    /// Some views, and the slot of the first if the others follow on.
    #[derive(FromPyObject)]
    pub struct Views<'py>(pub Ids<'py>, pub Option<usize>);

    impl Views<'_> {
        /// Fills `out` with a part of what each view has in a list by slot.
        #[inline]
        pub fn gather<T: Copy, U: Pod>(
            &self,
            by_slot: &[T],
            out: &mut Out<'_, f32>,
            part: impl Fn(T) -> U,
        ) -> PyResult<()> {
            let (ids, gone) = (self.0.as_slice()?, || error("`views` was removed"));
            let out = room::<U, _>(out, ids.len())?;
            match self.1 {
                Some(first) => {
                    let run = by_slot.get(first..first + ids.len()).ok_or_else(gone)?;
                    out.iter_mut().zip(run).for_each(|(out, &whole)| *out = part(whole));
                }
                None => {
                    for (out, &id) in out.iter_mut().zip(ids) {
                        *out = part(*by_slot.get(slot(id)).ok_or_else(gone)?);
                    }
                }
            }
            Ok(())
        }
    }

    #[pyfunction]
    fn positions(
        py: Python<'_>,
        engine: &Engine,
        views: Views<'_>,
        convention: &str,
        mut out: Out<'_, f32>,
    ) -> PyResult<()> {
        let engine = engine.lock(py)?;
        match convention.parse().blame("convention")? {
            Convention::Native => views.gather(engine.poses(), &mut out, |pose| pose.position),
            other => views.gather(engine.poses(), &mut out, |pose| other.position_from_native(pose.position)),
        }
    }

    #[pyfunction]
    fn rotations(
        py: Python<'_>,
        engine: &Engine,
        views: Views<'_>,
        convention: &str,
        w_first: bool,
        mut out: Out<'_, f32>,
    ) -> PyResult<()> {
        let (engine, convention) = (engine.lock(py)?, convention.parse::<Convention>().blame("convention")?);
        views.gather(engine.poses(), &mut out, |pose| {
            let [x, y, z, w] = convention.rotation_from_native(pose.rotation);
            if w_first { [w, x, y, z] } else { [x, y, z, w] }
        })
    }

    #[pyfunction]
    fn forwards(
        py: Python<'_>,
        engine: &Engine,
        views: Views<'_>,
        convention: &str,
        mut out: Out<'_, f32>,
    ) -> PyResult<()> {
        let (engine, convention) = (engine.lock(py)?, convention.parse::<Convention>().blame("convention")?);
        views.gather(engine.poses(), &mut out, |pose| convention.position_from_native(pose.forward()))
    }

    #[pyfunction]
    fn fov_deg(py: Python<'_>, engine: &Engine, views: Views<'_>, mut out: Out<'_, f32>) -> PyResult<()> {
        views.gather(engine.lock(py)?.poses(), &mut out, |pose| pose.fov_deg)
    }

    #[pyfunction]
    fn poses(py: Python<'_>, engine: &Engine, views: Views<'_>, shaken: bool, mut out: Out<'_, f32>) -> PyResult<()> {
        let engine = engine.lock(py)?;
        if shaken {
            return views.gather(engine.poses(), &mut out, |pose| pose);
        }
        let ids = views.0.as_slice()?;
        for ((row, view), out) in handles(ids).zip(room::<Pose, _>(&mut out, ids.len())?) {
            *out = engine.unshaken_pose(view).blame_row("views", row)?;
        }
        Ok(())
    }

    /// Each view's aspect, its near and far planes, and its orthographic height or 0.
    #[pyfunction]
    fn lenses(py: Python<'_>, engine: &Engine, ids: Ids<'_>, mut out: Out<'_, f32>) -> PyResult<()> {
        let (engine, ids) = (engine.lock(py)?, ids.as_slice()?);
        for ((row, view), out) in handles(ids).zip(room::<[f32; 4], _>(&mut out, ids.len())?) {
            let lens = engine.projection(view).blame_row("views", row)?;
            *out = [lens.aspect, lens.near, lens.far, lens.orthographic_height.unwrap_or(0.0)];
        }
        Ok(())
    }

    /// Each view's live camera, the one that it leaves, its target, and its shot counted from 1. Each is 0 for none.
    #[pyfunction]
    fn status(
        py: Python<'_>,
        engine: &Engine,
        ids: Ids<'_>,
        mut named: Out<'_, u64>,
        mut progress: Out<'_, f32>,
    ) -> PyResult<()> {
        let (engine, ids) = (engine.lock(py)?, ids.as_slice()?);
        let out = room::<[u64; 4], _>(&mut named, ids.len())?.iter_mut().zip(room::<f32, _>(&mut progress, ids.len())?);
        for ((row, view), (named, progress)) in handles::<ViewId>(ids).zip(out) {
            let status = engine.status(view).blame_row("views", row)?;
            let [live, from] = [status.live, status.blending_from].map(|camera| camera.map_or(0, u64::from));
            *named =
                [live, from, status.target.map_or(0, u64::from), status.shot.map_or(0, |(_, shot)| shot as u64 + 1)];
            *progress = status.blend_progress;
        }
        Ok(())
    }
}
