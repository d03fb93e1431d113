//! The seventh layer: what a step works out once, and every page then only reads.

pub mod catalog;
pub mod execution;
pub mod groups;
pub mod impulses;
#[cfg(feature = "rayon")]
pub mod pool;
pub mod replication;
pub mod scores;
pub mod targets;
pub mod tick;
pub mod zones;
