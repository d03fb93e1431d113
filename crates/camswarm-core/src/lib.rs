//! The tables and kernels behind `camswarm`. This crate is internal and changes freely: depend on `camswarm`.
//!
//! Each folder is a layer, and imports only from those listed before it here.
//!
//! | Layer | Holds |
//! |---|---|
//! | [`base`] | Limits, errors, handles, settings and the byte codec |
//! | [`simd`] | Lanes, records, maths, columns and prefetching |
//! | [`model`] | Values: poses, snapshots, events, probes, paths and input |
//! | [`kernel`] | The body, aim and stage traits, and the passes that run them over a chunk |
//! | [`plugin`] | Users' kernels, by name |
//! | [`stages`] | The formulas: [`stages::body`], aims, corrections, blends and effects |
//! | [`shared`] | What all pages read: the catalog, targets, groups, zones and replication |
//! | [`page`] | A table for each body, the [`page::handoff`] queue and its gate, and the director |
//! | [`world`] | The step, sweeps and saving |
//! | [`sight`] | Batch queries on the finished step: who sees what |
//!
//! Start reading at [`page::Page::step`], which lists the stages of a step.

pub mod base;
pub mod kernel;
pub mod model;
pub mod page;
pub mod plugin;
pub mod shared;
pub mod sight;
pub mod simd;
pub mod stages;
pub mod world;
