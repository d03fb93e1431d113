//! Who sees what, among some of the views.

use camswarm::{Occluder, Sight, heading_rotation};
use pyo3::prelude::*;
use serde::Deserialize;

use crate::engine::Engine;
use crate::errors::Blame;
use crate::rows::slot;

/// In the shape of a scene's `[[obstacle]]`.
#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
enum Obstacle {
    Box {
        centre: [f32; 3],
        size: [f32; 3],
        #[serde(default)]
        heading_deg: f32,
    },
    Sphere {
        centre: [f32; 3],
        radius: f32,
    },
    Ground {
        #[serde(default)]
        height: f32,
    },
}

impl From<Obstacle> for Occluder {
    fn from(obstacle: Obstacle) -> Self {
        match obstacle {
            Obstacle::Box { centre, size, heading_deg } => {
                Self::Box { centre, size, rotation: heading_rotation(heading_deg) }
            }
            Obstacle::Sphere { centre, radius } => Self::Sphere { centre, radius },
            Obstacle::Ground { height } => Self::Ground { height },
        }
    }
}

/// Runs a query on these views alone, without the GIL.
fn ask<T: Send>(
    py: Python<'_>,
    engine: &camswarm::Engine,
    views: &[u64],
    margin_deg: f32,
    query: impl FnOnce(Sight<'_>) -> Result<T, camswarm::Error> + Send,
) -> PyResult<T> {
    let mut asked = vec![false; engine.poses().len()];
    views.iter().for_each(|&view| asked.get_mut(slot(view)).into_iter().for_each(|asked| *asked = true));
    let is_all = asked.iter().filter(|&&asked| asked).count() == engine.view_count();
    let sight = || if is_all { engine.sight() } else { engine.sight().among(&asked) };
    py.detach(|| query(sight().margin_deg(margin_deg))).blame_key("")
}

#[pyo3::pymodule]
pub mod sight {
    use camswarm::{Audience, Boxes, Convention, Grid, VisibleSets};
    use numpy::PyArray1;

    use super::*;
    use crate::errors::parsed;
    use crate::readings::readings::Views;
    use crate::rows::{Array, Ids, Out, handles, room, rows_by_slot, rows_of};

    type Column<'py, T> = Bound<'py, PyArray1<T>>;
    /// The rows of views, and those of the targets that they see.
    type Pairs<'py> = [Column<'py, i64>; 2];

    /// For each target, the views that follow it and those that see it.
    #[pyfunction]
    fn audience<'py>(
        py: Python<'py>,
        engine: &Engine,
        views: Ids<'_>,
        targets: Ids<'_>,
        margin_deg: f32,
    ) -> PyResult<Column<'py, u32>> {
        let engine = engine.lock(py)?;
        let mut by_slot = vec![Audience::default(); engine.target_slots()];
        ask(py, &engine, views.as_slice()?, margin_deg, |sight| sight.audience(&mut by_slot))?;
        let audiences =
            targets.as_slice()?.iter().map(|&target| by_slot.get(slot(target)).copied().unwrap_or_default());
        Ok(PyArray1::from_iter(py, audiences.flat_map(|audience| [audience.following, audience.seeing])))
    }

    #[pyfunction]
    fn audience_of_points<'py>(
        py: Python<'py>,
        engine: &Engine,
        views: Ids<'_>,
        points: Array<'_, f32>,
        margin_deg: f32,
    ) -> PyResult<Column<'py, u32>> {
        let points: &[[f32; 3]] = rows_of(&points)?;
        let mut seeing = vec![0; points.len()];
        ask(py, &*engine.lock(py)?, views.as_slice()?, margin_deg, |sight| {
            sight.audience_of_points(points, &mut seeing)
        })?;
        Ok(PyArray1::from_vec(py, seeing))
    }

    #[pyfunction]
    fn coverage<'py>(
        py: Python<'py>,
        engine: &Engine,
        views: Ids<'_>,
        grid: ([f32; 2], f32, [usize; 2], f32),
        margin_deg: f32,
    ) -> PyResult<Column<'py, u32>> {
        let grid = Grid::new(grid.0, grid.1, grid.2).height(grid.3);
        let cells = grid.cells();
        let is_too_large = matches!(cells, Err(camswarm::Error::Limit { .. }));
        let mut seeing = vec![0; cells.blame_key(if is_too_large { "counts" } else { "" })?];
        ask(py, &*engine.lock(py)?, views.as_slice()?, margin_deg, |sight| sight.coverage(&grid, &mut seeing))?;
        Ok(PyArray1::from_vec(py, seeing))
    }

    /// The rows of a view and of a target that it sees.
    #[pyfunction]
    fn visible<'py>(
        py: Python<'py>,
        engine: &Engine,
        views: Ids<'_>,
        targets: Ids<'_>,
        nearest: Option<usize>,
        margin_deg: f32,
    ) -> PyResult<Pairs<'py>> {
        let (engine, views, mut sets) = (engine.lock(py)?, views.as_slice()?, VisibleSets::new().nearest(nearest));
        ask(py, &engine, views, margin_deg, |sight| sight.visible_sets(&mut sets))?;
        let rows = rows_by_slot(targets.as_slice()?, engine.target_slots());
        let pairs =
            handles(views).flat_map(|(row, view)| sets.of(view).iter().map(move |&target| (row as i64, target)));
        let (views, targets) =
            pairs.map(|(view, target)| (view, rows[target as usize])).filter(|pair| pair.1 >= 0).unzip();
        Ok([views, targets].map(|rows| PyArray1::from_vec(py, rows)))
    }

    /// The same two rows, and then each box's left, top, right, bottom, depth and visible share.
    #[pyfunction]
    fn boxes<'py>(
        py: Python<'py>,
        engine: &Engine,
        views: Ids<'_>,
        targets: Ids<'_>,
        obstacles: &str,
    ) -> PyResult<(Pairs<'py>, [Column<'py, f32>; 6])> {
        let occluders: Vec<Occluder> =
            parsed::<Vec<Obstacle>>("occluders", obstacles)?.into_iter().map(Occluder::from).collect();
        let (engine, views, mut boxes) = (engine.lock(py)?, views.as_slice()?, Boxes::new());
        ask(py, &engine, views, 0.0, |sight| sight.boxes(&occluders, &mut boxes))?;
        let rows = rows_by_slot(targets.as_slice()?, engine.target_slots());
        let (mut pairs, mut numbers) = ([const { Vec::new() }; 2], [const { Vec::new() }; 6]);
        for (row, view) in handles(views) {
            for seen in boxes.of(view).iter().filter(|seen| rows[seen.target as usize] >= 0) {
                pairs
                    .iter_mut()
                    .zip([row as i64, rows[seen.target as usize]])
                    .for_each(|(column, row)| column.push(row));
                let values = [seen.left, seen.top, seen.right, seen.bottom, seen.depth, seen.visible];
                numbers.iter_mut().zip(values).for_each(|(column, value)| column.push(value));
            }
        }
        Ok((pairs.map(|rows| PyArray1::from_vec(py, rows)), numbers.map(|values| PyArray1::from_vec(py, values))))
    }

    /// The engine works out a matrix for every slot, so only a batch of them all gets them without a copy.
    fn matrices<M: bytemuck::Pod + Send>(
        py: Python<'_>,
        engine: &camswarm::Engine,
        views: &Views<'_>,
        out: &mut Out<'_, f32>,
        query: impl FnOnce(Sight<'_>, &mut [M]) -> Result<(), camswarm::Error> + Send,
    ) -> PyResult<()> {
        let slots = engine.poses().len();
        if views.1 == Some(0) && views.0.as_slice()?.len() == slots {
            let out = room(out, slots)?;
            return py.detach(|| query(engine.sight(), out)).blame_key("");
        }
        let mut all = vec![M::zeroed(); slots];
        py.detach(|| query(engine.sight(), &mut all)).blame_key("")?;
        views.gather(&all, out, |matrix| matrix)
    }

    #[pyfunction]
    fn intrinsics(
        py: Python<'_>,
        engine: &Engine,
        views: Views<'_>,
        resolution: [u32; 2],
        mut out: Out<'_, f32>,
    ) -> PyResult<()> {
        matrices(py, &*engine.lock(py)?, &views, &mut out, |sight, out| sight.intrinsics(resolution, out))
    }

    #[pyfunction]
    fn transforms(
        py: Python<'_>,
        engine: &Engine,
        views: Views<'_>,
        convention: &str,
        to_camera: bool,
        mut out: Out<'_, f32>,
    ) -> PyResult<()> {
        let convention: Convention = convention.parse().blame("convention")?;
        matrices(py, &*engine.lock(py)?, &views, &mut out, |sight, out| {
            if to_camera { sight.world_to_camera(convention, out) } else { sight.camera_to_world(convention, out) }
        })
    }
}
