//! The fourth layer: the traits that bodies, aims and stages implement, and the passes that run them.
//!
//! A *kernel* is a formula over lanes, and sees nothing but its state, its parameters and a [`context::Context`]. A
//! *pass* runs a kernel over a [`chunk::Chunk`] of rows, and hands its results on in the [`frame::Frame`].

pub mod aim;
pub mod body;
pub mod chunk;
pub mod context;
pub mod flush;
pub mod frame;
pub mod layout;
pub mod levelling;
pub mod marks;
pub mod passes;
pub mod pose_slots;
pub mod resolve;
pub mod snapshot_store;
pub mod stage;
pub mod tuning;
pub mod tunings;
pub mod varying;
