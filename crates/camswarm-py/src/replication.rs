//! Links, packets and delayed copies. Python has checked that the targets are in use and the numbers finite.

#[pyo3::pymodule]
pub mod replication {
    use camswarm::{DelayedCopy, LinkId, LinkStatus, Packet, Replication, ReplicationEvent, heading_rotation};
    use numpy::PyArray1;
    use pyo3::prelude::*;

    use crate::engine::Engine;
    use crate::errors::{Blame, error, parsed};
    use crate::rows::{Array, Each, Ids, handles, rows_by_slot};
    use crate::targets::targets::has_room;

    #[pymodule_export]
    const KINDS: [&str; 2] = ["delay_jumped", "fault"];

    #[pyfunction]
    fn add_link(py: Python<'_>, engine: &Engine, link: &str) -> PyResult<u64> {
        engine.lock(py)?.add_link(parsed("link", link)?).blame_key("link").map(u64::from)
    }

    #[pyfunction]
    fn remove_link(py: Python<'_>, engine: &Engine, link: u64) -> PyResult<()> {
        engine.lock(py)?.remove_link(link.into()).blame("link")
    }

    #[pyfunction]
    fn status(py: Python<'_>, engine: &Engine, link: u64) -> PyResult<(Option<f64>, [u64; 5])> {
        let status = engine.lock(py)?.link_status(link.into()).blame("link")?;
        let LinkStatus { delay, received, late, dropped, reads, dry_reads, .. } = status;
        Ok((delay, [received, late, dropped, reads, dry_reads]))
    }

    fn link_of(engine: &camswarm::Engine, target: u64) -> Option<LinkId> {
        engine.target_link(target.into()).ok()?
    }

    /// The link of each target, or 0.
    #[pyfunction]
    fn links<'py>(py: Python<'py>, engine: &Engine, ids: Ids<'_>) -> PyResult<Bound<'py, PyArray1<u64>>> {
        let engine = engine.lock(py)?;
        Ok(PyArray1::from_iter(py, ids.as_slice()?.iter().map(|&id| link_of(&engine, id).map_or(0, u64::from))))
    }

    #[pyfunction]
    fn replicate(py: Python<'_>, engine: &Engine, ids: Ids<'_>, link: u64, settings: &str) -> PyResult<()> {
        let (mut engine, ids, settings) =
            (engine.lock(py)?, ids.as_slice()?, parsed::<Replication>("settings", settings)?);
        engine.link_status(link.into()).blame("link")?;
        for (row, target) in handles(ids) {
            if engine.delayed_copy(target).blame_row("targets", row)?.is_some() {
                return Err(error(format_args!("row {row} of `targets` is a delayed copy, which takes no packets")));
            }
        }
        // Only the settings can still be refused, and that happens at the first row.
        handles(ids).try_for_each(|(_, target)| engine.replicate(target, link.into(), &settings)).blame_key("")
    }

    #[pyfunction]
    fn stop(py: Python<'_>, engine: &Engine, ids: Ids<'_>) -> PyResult<()> {
        let mut engine = engine.lock(py)?;
        handles(ids.as_slice()?).try_for_each(|(row, target)| engine.stop_replicating(target).blame_row("targets", row))
    }

    /// `turns` has headings or quaternions, or neither.
    #[pyfunction]
    fn receive(
        py: Python<'_>,
        engine: &Engine,
        ids: Ids<'_>,
        stamps: Array<'_, f64>,
        positions: Array<'_, f32>,
        turns: [Option<Array<'_, f32>>; 2],
        teleports: Array<'_, u8>,
    ) -> PyResult<()> {
        let (mut engine, ids, [headings, rotations]) = (engine.lock(py)?, ids.as_slice()?, &turns);
        let (stamps, teleports) = (Each::<f64>::new(&stamps, ids.len())?, Each::<u8>::new(&teleports, ids.len())?);
        let positions = Each::<[f32; 3]>::new(&positions, ids.len())?;
        let headings = headings.as_ref().map(|given| Each::<f32>::new(given, ids.len())).transpose()?;
        let rotations = rotations.as_ref().map(|given| Each::<[f32; 4]>::new(given, ids.len())).transpose()?;
        if let Some(row) = ids.iter().position(|&id| link_of(&engine, id).is_none()) {
            return Err(error(format_args!("row {row} of `targets` takes no packets until `replicate` is called")));
        }
        handles(ids).try_for_each(|(row, target)| {
            let mut packet = Packet::new(stamps.get(row), positions.get(row)).teleport(teleports.get(row) != 0);
            let rotation = headings.map(|it| heading_rotation(it.get(row))).or(rotations.map(|it| it.get(row)));
            packet.rotation = rotation.unwrap_or(packet.rotation);
            engine.receive(target, packet).blame_row("targets", row)
        })
    }

    /// Three numbers for each event of these targets and their links: its kind, its row or 0, and its link or 0.
    #[pyfunction]
    fn events<'py>(py: Python<'py>, engine: &Engine, ids: Ids<'_>) -> PyResult<Bound<'py, PyArray1<u64>>> {
        let (engine, ids, mut numbers) = (engine.lock(py)?, ids.as_slice()?, Vec::new());
        if engine.replication_events().is_empty() {
            return Ok(PyArray1::from_vec(py, numbers));
        }
        let rows = rows_by_slot(ids, engine.target_slots());
        let links: std::collections::HashSet<LinkId> = ids.iter().filter_map(|&id| link_of(&engine, id)).collect();
        for event in engine.replication_events() {
            match *event {
                ReplicationEvent::DelayJumped { link, .. } if links.contains(&link) => {
                    numbers.extend([0, 0, link.into()])
                }
                // The slot may have gone to a target that was added since.
                ReplicationEvent::Fault { target, .. } if engine.target(target).is_ok() => {
                    let link = link_of(&engine, target.into()).map_or(0, u64::from);
                    numbers.extend(u64::try_from(rows[target.slot()]).into_iter().flat_map(|row| [1, row, link]));
                }
                _ => {}
            }
        }
        Ok(PyArray1::from_vec(py, numbers))
    }

    fn check_copy(settings: DelayedCopy, row: usize) -> PyResult<()> {
        settings.problems().first().map_or(Ok(()), |problem| Err(error(format_args!("row {row}: {problem}"))))
    }

    /// Each history is taken at once, and the engine would end the process if one could not be had.
    fn check_memory(settings: DelayedCopy, count: usize) -> PyResult<()> {
        let bytes = 40.0 * settings.max_delay * f64::from(settings.sample_rate) * count as f64;
        let mut trial = Vec::<u8>::new();
        let fits = trial.try_reserve_exact(bytes as usize).is_ok();
        std::hint::black_box(&trial);
        let reason = "more than there is: lower `max_delay` or `sample_rate`";
        if fits { Ok(()) } else { Err(error(format_args!("{count} copies need {:.1} GB, {reason}", bytes / 1e9))) }
    }

    /// `delays` stand in for the delay in `settings`.
    #[pyfunction]
    fn add_copies<'py>(
        py: Python<'py>,
        engine: &Engine,
        sources: Ids<'_>,
        settings: &str,
        delays: Array<'_, f64>,
    ) -> PyResult<Bound<'py, PyArray1<u64>>> {
        let (mut engine, sources) = (engine.lock(py)?, sources.as_slice()?);
        let (settings, delays) =
            (parsed::<DelayedCopy>("settings", settings)?, Each::<f64>::new(&delays, sources.len())?);
        settings.problems().first().map_or(Ok(()), |problem| Err(error(problem)))?;
        delays.given().try_for_each(|(row, delay)| check_copy(settings.delay(delay), row))?;
        has_room(&engine, sources.len())?;
        check_memory(settings, sources.len())?;
        let copies = handles(sources).map(|(row, source)| {
            engine.add_delayed_copy(source, settings.delay(delays.get(row))).map(u64::from).blame_row("sources", row)
        });
        Ok(PyArray1::from_vec(py, copies.collect::<PyResult<_>>()?))
    }

    #[pyfunction]
    fn set_copy_delays(py: Python<'_>, engine: &Engine, ids: Ids<'_>, delays: Array<'_, f64>) -> PyResult<()> {
        let (mut engine, ids) = (engine.lock(py)?, ids.as_slice()?);
        let delays = Each::<f64>::new(&delays, ids.len())?;
        for (row, copy) in handles(ids) {
            let settings = engine.delayed_copy(copy).blame_row("targets", row)?;
            let settings =
                settings.ok_or_else(|| error(format_args!("row {row} of `targets` is not a delayed copy")))?;
            check_copy(settings.delay(delays.get(row)), row)?;
        }
        handles(ids).try_for_each(|(row, copy)| engine.set_copy_delay(copy, delays.get(row)).blame_row("delay", row))
    }
}
