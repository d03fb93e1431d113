//! The first layer: what every other one needs, and nothing about cameras.

#[cfg(feature = "save")]
pub mod codec;
pub mod error;
pub mod handle;
pub mod instruction_set;
pub mod limits;
pub mod reuse;
pub mod settings;
