//! `camswarm._native`, which the Python package wraps.
//!
//! Python checks shapes and hands over flat arrays. This side checks values, all of them before it changes anything.

#![cfg(feature = "python")]

mod apart;
mod arrow;
mod definitions;
mod engine;
mod errors;
mod events;
mod groups;
mod readings;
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
    use crate::{scenes::scenes, tracks::Tracks};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
