//! What a scene may ask for. These lie far above real use, and are checked before memory is taken.
//!
//! Views, targets, cameras and path points are bounded by the engine: see [`camswarm::limits`].

/// Members in all `[[group]]` tables together, with `*` counted for every target.
pub const MAX_LISTED_MEMBERS: usize = 1_000_000;
/// The size of a scene file, in bytes.
pub const MAX_FILE_BYTES: u64 = 32 << 20;
/// How deep tables and arrays may nest.
pub const MAX_NESTING: usize = 16;
/// The number of `[[event]]` tables. Repeats are not counted.
pub const MAX_EVENTS: usize = 100_000;
/// The number of `[[obstacle]]` tables.
pub const MAX_OBSTACLES: usize = 100_000;
/// The number of `[[view]]` tables. Each can stand for any `count` of views.
pub const MAX_VIEW_TABLES: usize = 100_000;
/// The lengths of all `[[view]]` tables' camera lists together.
pub const MAX_LISTED_CAMERAS: usize = 10_000_000;
/// The number of ticks in a run: about two years at 60 Hz.
pub const MAX_TICKS: u64 = 4_000_000_000;
/// The size of any number in a scene, so that it fits a 32-bit float with room to spare.
pub const MAX_MAGNITUDE: f64 = 1e30;
