//! The third layer: the values that the engine takes, hands around and gives out.

pub mod event;
pub mod input;
pub mod motion;
pub mod path;
pub mod pose;
pub mod probe;
pub mod snapshot;
pub mod subject;
