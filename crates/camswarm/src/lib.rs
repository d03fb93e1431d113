//! A virtual-camera engine for a million viewers at once.
//!
//! A *target* is something to watch. A [`Camera`] is a definition: a [`Body`] for its position, an [`Aim`] for its
//! rotation and a [`Lens`]. A *view* is one viewer's output: it lists cameras and shows one of them. When it
//! switches, a [`Blend`] takes it there, and with `inherit_state` the new camera starts from the old one's pose, so
//! that the switch is a small drift and not a swing.
//!
//! ```
//! use camswarm::{Blend, Camera, DynamicOrbit, Engine, Event, Orbit, Outcome};
//!
//! let mut engine = Engine::new();
//! let hero = engine.add_target([0.0, 0.0, 0.0])?;
//! let wide = engine.add_camera(Camera::new(Orbit::new().yaw_deg(40.0).radius(8.0)))?;
//! let free = engine.add_camera(Camera::new(DynamicOrbit::new()))?;
//! engine.set_blend(wide, free, Blend::new().duration(0.5).inherit_state(true))?;
//! let view = engine.add_view(hero, &[wide, free])?;
//! engine.step(1.0 / 60.0)?;
//!
//! engine.set_target_position(hero, [0.0, 0.1, 0.0])?;
//! engine.activate(view, free)?;
//! engine.step(1.0 / 60.0)?;
//! assert!(matches!(engine.events(), [Event::Handoff(handoff)] if handoff.outcome == Outcome::Angular));
//! println!("{:?}", engine.pose(view)?);
//! # Ok::<(), camswarm::Error>(())
//! ```
//!
//! Units are metres and seconds, and an angle's unit is in its name. Axes are right-handed with +Z up, and cameras
//! and targets face local +Y; [`Convention`] converts to and from other engines'. Vectors are plain arrays, and
//! quaternions are `[x, y, z, w]`.
//!
//! Every call is a method of [`Engine`], whose page has them by topic. A definition starts from `new()` and has a builder
//! method for each field; the engine checks it when it is given, and `problems` lists all that is wrong with it.
//!
//! | For | See |
//! |---|---|
//! | Framing a subject | [`Composer`], [`Group`], [`Framing`], [`Confiner`], [`Zone`] |
//! | Players' cameras | [`ThirdPerson`], [`Follow`], [`Slide`], [`Engine::set_up`], [`OwnNumber`] |
//! | Cut-scenes | [`Sequence`], [`TrackKey`], [`Engine::hold_blend`] |
//! | Walls | [`Collision`], [`Engine::step_with_collision`], [`Step`] |
//! | Shake | [`Noise`], [`Impulse`] |
//! | Automatic cuts | [`Director`] |
//! | Networks and fixed physics steps | [`Link`], [`Packet`], [`Interpolator`] |
//! | Kill-cams and rollback | [`DelayedCopy`], [`Checkpoint`] |
//! | Your own bodies, aims and stages | [`plugin`] |
//! | Who sees what, for all views at once | [`Sight`], [`TargetBox`] |
//! | Drawing and culling | [`Pose`], [`Projection`], [`Event`] |
//!
//! # Features
//!
//! - `rayon` (default): large steps run on the caller's rayon pool.
//! - `serde`: definitions serialize in the shape of a scene file.
//! - `save`: `Engine::save` and `Engine::load`, for state that outlasts the process.
//! - `glam`: `plugin::Driver`, for plug-ins without lanes, and glam itself as `plugin::glam`.
//! - `schemars`: definitions describe themselves as JSON Schema.
//!
//! `bytemuck` 1, and with their features `serde` 1, `schemars` 1 and `glam` 0.33, are part of the API. `camswarm-core` is not.

/// Compiles and runs the examples in the guide to plug-ins.
#[cfg(all(doctest, feature = "glam"))]
#[doc = include_str!("../../../docs/plugins.md")]
struct Guide;

mod bulk;
mod checked;
mod convention;
mod engine;
mod packet;
pub mod plugin;
mod projection;
mod sight;

pub use bulk::Rejected;
#[cfg(feature = "save")]
#[doc(inline)]
pub use camswarm_core::base::codec::LoadError;
#[doc(inline)]
pub use camswarm_core::shared::replication::{
    BatchInterpolator, DelayedCopy, Interpolator, Link, LinkStatus, Mode, Modes, RawInterpolator, Reading, Replication,
    ReplicationEvent, Sample,
};
#[doc(inline)]
pub use camswarm_core::{
    base::error::{Error, Problem},
    base::handle::{CameraId, LinkId, SequenceId, TargetId, ViewId, ZoneId},
    base::instruction_set::Simd,
    base::limits,
    model::event::{Event, Handoff, Outcome},
    model::own::OwnNumber,
    model::path::Curve,
    model::pose::Pose,
    model::probe::{Probe, ProbeKind},
    model::snapshot::Snapshot,
    page::director::Director,
    shared::catalog::{Sequence, Shot},
    shared::groups::{Group, Member},
    shared::targets::TargetBox,
    shared::zones::{Tug, Zone},
    sight::boxes::{Boxes, PictureBox},
    sight::{Audience, Grid, Occluder, VisibleSets},
    stages::aim::{
        Aim, clamped_look::ClampedLook, composer::Composer, external::ExternalAim, gazing::FixedAim, gazing::Steered,
        look_at::LookAt, matching::Match,
    },
    stages::blend::easing::Easing,
    stages::blend::settings::{Blend, BlendLens, BlendPivot, BlendShape, Transition},
    stages::body::follow::{Follow, FollowAxes},
    stages::body::orbit_shape::{Band, OrbitShape},
    stages::body::track::{Track, TrackKey},
    stages::body::{Body, dynamic_orbit::DynamicOrbit, external::External, fixed::Fixed},
    stages::body::{leading_follow::LeadingFollow, orbit::Orbit, slide::Slide, third_person::ThirdPerson},
    stages::camera::{Camera, Wake},
    stages::correction::confiner::Confiner,
    stages::correction::framing::{Framing, FramingMode},
    stages::effects::{calm::ShakeLimits, collision::Collision, impulse::Impulse, noise::Noise, noise::NoisePreset},
    stages::lens::Lens,
};
pub use convention::{Convention, heading_rotation};
pub use engine::{Checkpoint, Engine, Step, TargetPose, ViewStatus};
pub use packet::Packet;
pub use projection::{Frustum, Projection};
pub use sight::Sight;
