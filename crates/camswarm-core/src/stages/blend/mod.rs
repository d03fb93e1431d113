//! Blends: how a view gets from one camera to another.

pub mod anchor;
pub mod context;
mod curve;
pub mod easing;
pub mod keep;
pub mod look;
pub mod mix;
pub mod pace;
pub mod picture;
pub mod settings;
pub mod timing;
