//! The engine's behaviour, seen through the facade. It is one binary, since each takes long to link.

mod aims;
mod batching;
mod blends;
mod bodies;
mod busy;
mod chase;
mod choosing;
mod collision;
mod composition;
mod determinism;
mod director;
mod easings;
mod edits;
mod groups;
mod handles;
mod hosts;
mod inheritance;
mod interruptions;
mod lenses;
mod model;
mod paths;
mod pinned;
mod player;
mod plugins;
mod promises;
mod random_calls;
mod rollback;
#[cfg(feature = "save")]
mod saved;
#[cfg(feature = "serde")]
mod serde_shape;
mod shake;
mod shortcuts;
mod sight;
mod snapshots;
mod support;
mod transitions;
mod walls;
mod world_changes;
mod zones;
