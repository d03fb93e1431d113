//! The tables and kernels behind `camswarm`. This crate is internal and changes freely: depend on `camswarm`.
//!
//! Start reading at [`page::Page::step`], which lists the stages of a step.

mod aim;
pub mod blend;
mod body;
mod camera;
pub mod catalog;
mod correction;
mod director;
mod effects;
mod error;
mod event;
mod frame;
mod group;
pub mod handle;
mod handoff;
pub mod lanes;
pub mod limits;
pub mod math;
pub mod page;
mod path;
mod plain;
mod pose;
mod prefetch;
mod probe;
pub mod replication;
#[cfg(feature = "save")]
pub mod saved;
pub mod settings;
pub mod snapshot;
mod subject;
mod table;
pub mod targets;
mod world;
mod zone;

pub use aim::Aim;
pub use aim::clamped_look::ClampedLook;
pub use aim::composer::Composer;
pub use aim::external::ExternalAim;
pub use aim::look_at::LookAt;
pub use aim::matching::Match;
pub use blend::{Blend, BlendPivot, BlendShape, Easing, Transition};
pub use body::Body;
pub use body::dynamic_orbit::DynamicOrbit;
pub use body::external::External;
pub use body::fixed::Fixed;
pub use body::follow::Follow;
pub use body::leading_follow::LeadingFollow;
pub use body::orbit::Orbit;
pub use body::orbit_shape::{Band, OrbitShape};
pub use body::track::Track;
pub use camera::{Camera, Lens};
pub use correction::{Confiner, Framing, FramingMode};
pub use director::Director;
pub use effects::{Collision, Impulse, Noise, NoisePreset};
pub use error::{Error, Problem, by_name, room_for_one};
pub use event::{Event, Handoff, Outcome};
pub use group::{Group, Member};
pub use handle::{CameraId, LinkId, TargetId, ViewId, ZoneId};
pub use lanes::Simd;
pub use path::Curve;
pub use pose::Pose;
pub use probe::{Probe, ProbeKind};
pub use snapshot::Snapshot;
pub use world::{Workers, World};
pub use zone::{Tug, Zone};
