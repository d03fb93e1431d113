//! Scene files, trajectory readers and the scene runner for camswarm.

pub mod tracks;
