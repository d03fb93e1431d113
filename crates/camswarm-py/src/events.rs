//! The last step's events, as columns.

#[pyo3::pymodule]
pub mod events {
    use camswarm::{Event, Outcome};
    use numpy::PyArray1;
    use pyo3::prelude::*;

    use crate::engine::Engine;
    use crate::rows::{Ids, rows_by_slot};

    #[pymodule_export]
    const KINDS: [&str; 6] = ["handoff", "adoption", "cut", "blend_finished", "fault", "sequence_finished"];

    #[pyfunction]
    fn outcomes() -> Vec<&'static str> {
        Outcome::ALL.iter().map(|outcome| outcome.name()).collect()
    }

    /// Seven numbers for each event of these views: its row, its kind, its two cameras or 0, its outcome counted from 1,
    /// and whether it matched an entry that inherits.
    #[pyfunction]
    fn of<'py>(py: Python<'py>, engine: &Engine, ids: Ids<'_>) -> PyResult<Bound<'py, PyArray1<u64>>> {
        let engine = engine.lock(py)?;
        let (rows, mut numbers) = (rows_by_slot(ids.as_slice()?, engine.poses().len()), Vec::new());
        let number = |outcome| Outcome::ALL.iter().position(|&other| other == outcome).map_or(0, |at| at as u64 + 1);
        for event in engine.events() {
            // The slot may have gone to a view that was added since.
            let Some(row) = u64::try_from(rows[event.view().slot()]).ok().filter(|_| engine.pose(event.view()).is_ok())
            else {
                continue;
            };
            numbers.extend(match *event {
                Event::Handoff(handoff) => {
                    let (from, outcome) = (handoff.from.map_or(0, u64::from), number(handoff.outcome));
                    [row, 0, from, handoff.to.into(), outcome, handoff.matched.into(), handoff.inherit.into()]
                }
                Event::Adoption { outcome, .. } => [row, 1, 0, 0, number(outcome), 0, 0],
                Event::Cut { .. } => [row, 2, 0, 0, 0, 0, 0],
                Event::BlendFinished { camera, .. } => [row, 3, 0, camera.into(), 0, 0, 0],
                Event::Fault { camera, .. } => [row, 4, 0, camera.into(), 0, 0, 0],
                Event::SequenceFinished { .. } => [row, 5, 0, 0, 0, 0, 0],
                _ => continue,
            });
        }
        Ok(PyArray1::from_vec(py, numbers))
    }
}
