//! The second layer: arithmetic on several rows at once, and the columns that hold the rows.

pub mod columns;
pub mod lanes;
pub mod math;
pub mod prefetch;
#[cfg(feature = "save")]
pub mod saved;
