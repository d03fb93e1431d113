//! The third layer: the values that the engine takes, hands around and gives out.

pub mod event;
pub mod head_start;
pub mod horizon;
pub mod input;
pub mod lag;
pub mod motion;
pub mod own;
pub mod path;
pub mod pose;
pub mod probe;
pub mod screen;
pub mod snapshot;
pub mod subject;
