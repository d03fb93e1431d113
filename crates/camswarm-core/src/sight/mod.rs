//! The last layer: batch queries on the finished step. They change nothing, and keep nothing in the engine.
//!
//! Every query starts from each view's `Cone`. Few things are tested for a batch of views at once, and many for one view
//! at a time through a `Tree`. Both use one formula, so they give the same integers.

mod audience;
pub mod boxes;
mod cone;
mod coverage;
mod lists;
mod matrices;
mod nearest;
mod placed;
mod sets;
mod tree;
mod viewers;

pub use audience::Audience;
pub use coverage::Grid;
pub use matrices::Axes;
pub use placed::Occluder;
pub use sets::VisibleSets;
pub use viewers::Viewers;
