//! Scene files, trajectory readers and the scene runner for camswarm.
//!
//! A [`Scene`] is checked once, and a [`Runner`] plays it tick by tick through a [`camswarm::Engine`]. A
//! [`CameraSet`] loads only its cameras, into an engine of your own.
//!
//! ```
//! use camswarm_scene::{Overrides, RunOptions, Runner, Scene};
//!
//! let text = r#"
//!     target = [{ name = "hero", velocity = [1, 0, 0] }]
//!     camera = [{ name = "chase", body = { type = "follow", offset = [0, -5, 2], halflife = 0 } }]
//! "#;
//! let scene = Scene::parse("walk.toml", text, &Overrides::default())?;
//! let mut runner = Runner::new(&scene, &RunOptions::default().until(2.0))?;
//! while runner.step()? {
//!     for view in runner.views() {
//!         let pose = runner.engine().poses()[view.id.slot()];
//!         assert!((f64::from(pose.position[0]) - runner.time()).abs() < 1e-5);
//!     }
//! }
//! assert_eq!(runner.summary().ticks, 121);
//! # Ok::<(), camswarm_scene::SceneError>(())
//! ```

mod characters;
mod clock;
mod diagnostic;
mod document;
mod format;
pub mod limits;
mod memory;
mod motion;
mod parse_error;
mod random;
mod reload;
mod runner;
mod scene;
pub mod tracks;

pub use diagnostic::{Diagnostic, SceneError};
pub use format::schema;
#[doc(hidden)]
pub use memory::{has_room_for, in_words as memory_in_words};
pub use parse_error::ParseError;
pub use reload::{CameraSet, Changes, Reloaded};
#[doc(hidden)]
pub use runner::{Cast, Cued, Deed, PoseHash};
pub use runner::{Footprint, NetworkSummary, ResumeError, RunOptions, Runner, Shard, Summary, ViewLabel};
pub use scene::{HeatmapGrid, Obstacle, Overrides, Rigs, Scene};
