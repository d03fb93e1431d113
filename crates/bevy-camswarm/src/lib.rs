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
//!
//! | Feature | Adds |
//! |---|---|
//! | `asset` | `CamswarmAssetPlugin`: cameras come from a scene file, and follow its edits. |
//! | `camera` | `DrivesProjection`: Bevy's `Projection` follows the lens. |
//! | `gizmos` | `CamswarmGizmoPlugin`: views and their casts are drawn. |
//! | `rayon` | Steps of many views run on rayon's pool. |

#[cfg(feature = "asset")]
mod asset;
mod axes;
mod casts;
mod commands;
mod components;
#[cfg(any(feature = "asset", feature = "gizmos"))]
mod extras;
#[cfg(feature = "gizmos")]
mod gizmos;
mod messages;
mod names;
mod plugin;
#[cfg(feature = "camera")]
mod projection;
mod resource;
mod roles;
mod settings;
mod targets;
mod views;

#[cfg(feature = "asset")]
pub use asset::{CameraFile, CameraSets, CamerasFrom, CamerasLoaded, CamswarmAssetPlugin};
pub use axes::{from_engine, to_engine};
pub use camswarm;
#[cfg(feature = "asset")]
pub use camswarm_scene;
pub use casts::Cast;
pub use commands::{CommandsViewExt, ViewCommands};
pub use components::{CameraTarget, CameraView, FacesPlusZ, Follows, Teleported, ViewLens};
#[cfg(feature = "gizmos")]
pub use gizmos::{CamswarmGizmoPlugin, CamswarmGizmos, ShowViewGizmos};
pub use messages::{Refused, SequenceFinished, ViewEvent};
pub use names::{ViewNames, Which};
pub use plugin::{CamswarmPlugin, CamswarmSystems};
#[cfg(feature = "camera")]
pub use projection::DrivesProjection;
pub use resource::Camswarm;
pub use roles::ViewRoles;
pub use settings::{ViewShakeLimits, ViewUp};
