//! The sixth layer: each built-in stage's settings and formulas. Nothing here knows of tables or pages.

pub mod aim;
pub mod blend;
pub mod body;
pub mod camera;
pub mod correction;
pub mod effects;

pub mod lens;
mod wiring;
