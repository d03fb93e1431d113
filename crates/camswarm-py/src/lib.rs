//! `camswarm._native`, which the Python package wraps.
//!
//! Python checks shapes and hands over flat arrays. This side checks values, all of them before it changes anything.

#![cfg(feature = "python")]

mod apart;
mod arrays;
mod arrow;
mod definitions;
mod engine;
mod errors;
mod events;
mod groups;
mod lock;
mod modes;
mod readings;
mod replication;
mod rows;
mod scenes;
mod sight;
mod targets;
mod tracks;
mod tuning;
mod views;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        arrow::arrow, definitions::definitions, engine::Checkpoint, engine::Engine, errors::Error, events::events,
        groups::groups, readings::readings, sight::sight, targets::targets, tuning::tuning, views::views,
    };

    #[pymodule_export]
    use crate::{arrays::arrays, modes::modes, replication::replication, scenes::scenes, tracks::Tracks};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// The first engine marks this process as the owner of rayon's global pool, which other calls may start before it.
    #[pymodule_init]
    fn init(_module: &pyo3::Bound<'_, pyo3::types::PyModule>) -> pyo3::PyResult<()> {
        drop(camswarm::Engine::new());
        Ok(())
    }
}
