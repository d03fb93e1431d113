//! Blends: how a view gets from one camera to another.

pub mod anchor;
mod arrival;
pub mod context;
mod curve;
pub mod easing;
mod inverted;
pub mod mix;
pub mod picture;
pub mod settings;
pub mod timing;
