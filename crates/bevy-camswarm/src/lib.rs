//! A Bevy plugin for [`camswarm`]. Cameras watch entities with a [`CameraTarget`], and move those with a [`CameraView`].
//!
//! ```
//! use bevy_app::prelude::*;
//! use bevy_camswarm::{CameraTarget, CameraView, Camswarm, CamswarmPlugin, Follows, camswarm};
//! use bevy_ecs::prelude::*;
//! use bevy_transform::prelude::*;
//!
//! fn setup(mut commands: Commands, mut engine: ResMut<Camswarm>) -> Result {
//!     let orbit = engine.add_camera(camswarm::Camera::new(camswarm::Orbit::new().radius(6.0)))?;
//!     let hero = commands.spawn((CameraTarget::EveryFrame, Transform::from_xyz(0.0, 1.0, 0.0))).id();
//!     commands.spawn((CameraView::new([orbit]), Follows(hero))); // and your `Camera3d`
//!     Ok(())
//! }
//!
//! App::new().add_plugins((bevy_time::TimePlugin, CamswarmPlugin::new())).add_systems(Startup, setup).update();
//! ```
//!
//! `Transform`s are in Bevy's axes. Camera definitions, and whatever goes straight to the engine, are in the engine's:
//! +Z up and +Y ahead. [`to_engine`] and [`from_engine`] convert.

mod axes;
mod components;
mod messages;
mod plugin;
mod resource;
mod targets;
mod views;

pub use axes::{from_engine, to_engine};
pub use camswarm;
pub use components::{CameraTarget, CameraView, FacesPlusZ, Follows, Teleported, ViewLens};
pub use messages::{Refused, ViewEvent};
pub use plugin::{CamswarmPlugin, CamswarmSystems};
pub use resource::Camswarm;
