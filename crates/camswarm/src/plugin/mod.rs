//! Your own bodies, aims and stages. `docs/plugins.md` is the guide, and the `crane` example has one of each.
//!
//! A plug-in is a struct of [`settings!`] that implements [`BodyKernel`], [`AimKernel`] or [`StageKernel`]: a formula
//! over [`Lanes`], which the engine runs on several cameras at once, as it does its own.
//!
//! ```
//! use camswarm::plugin::{BodyKernel, Context, Decay, Lanes, Placement, Plugin, Vec3, record, settings};
//! use camswarm::{Camera, Engine};
//!
//! settings! {
//!     /// Trails the target point from above.
//!     pub struct Balloon: Body = "balloon" {
//!         /// Metres above the target point.
//!         height: f32 = 10.0 => 0.0..=500.0,
//!     }
//! }
//!
//! record! {
//!     pub struct Rope<F> { decay: Decay<F>, height: F }
//! }
//!
//! impl BodyKernel for Balloon {
//!     type Params<F: Lanes> = Rope<F>;
//!     /// How far it lags behind the target point.
//!     type State<F: Lanes> = Vec3<F>;
//!
//!     fn params(&self, dt: f64) -> Rope<f32> {
//!         Rope { decay: Decay::new(self.halflife, dt), height: self.height }
//!     }
//!
//!     #[inline(always)]
//!     fn evaluate<F: Lanes>(lag: &mut Vec3<F>, rope: Rope<F>, cx: &impl Context<F>) {
//!         *lag = rope.decay.step(*lag, cx.subject().moved);
//!     }
//!
//!     #[inline(always)]
//!     fn place<F: Lanes>(lag: Vec3<F>, rope: Rope<F>, cx: &impl Context<F>) -> Placement<F> {
//!         let pivot = cx.subject().point + lag;
//!         Placement { position: pivot.with_z(pivot.z + rope.height), pivot }
//!     }
//! }
//!
//! let mut engine = Engine::new();
//! engine.register_plugin(Plugin::body::<Balloon>())?;
//! let hero = engine.add_target([1.0, 2.0, 0.0])?;
//! let above = engine.add_camera(Camera::new(Balloon::new().height(30.0).halflife(0.5)))?;
//! let view = engine.add_view(hero, &[above])?;
//! engine.step(1.0 / 60.0)?;
//! assert_eq!(engine.pose(view)?.position, [1.0, 2.0, 30.0]);
//! # Ok::<(), camswarm::Error>(())
//! ```
//!
//! Too much state does not build:
//!
//! ```compile_fail,E0080
//! # use camswarm::plugin::*;
//! # settings! { pub struct Hoarder: Body = "hoarder" {} }
//! record! {
//!     pub struct Hoard<F> { a: PoseLanes<F>, b: PoseLanes<F>, c: PoseLanes<F> }
//! }
//!
//! impl BodyKernel for Hoarder {
//!     type State<F: Lanes> = Hoard<F>;
//!     // ...
//! #   type Params<F: Lanes> = Nothing<F>;
//! #   fn params(&self, _: f64) -> Nothing<f32> { Nothing::default() }
//! #   fn place<F: Lanes>(hoard: Hoard<F>, _: Nothing<F>, cx: &impl Context<F>) -> Placement<F> {
//! #       Placement { position: hoard.a.position, pivot: cx.subject().point }
//! #   }
//! }
//!
//! Plugin::body::<Hoarder>();
//! ```
//!
//! With the `glam` feature, a `Driver` is the same without lanes: one function over one camera.
//!
//! Whatever these pages do not show is no part of the API, the built-in kernels' `State` and `Params` included.

mod settings;

#[doc(inline)]
pub use camswarm_core::__record as record;
#[cfg(feature = "glam")]
#[doc(inline)]
pub use camswarm_core::plugin::driver::{Driver, Floats, Rig};
#[doc(inline)]
pub use camswarm_core::{
    kernel::aim::{AimKernel, Facing},
    kernel::body::{BodyKernel, Placement},
    kernel::context::Context,
    kernel::stage::{StageKernel, StagePoint},
    model::{input::Angles, pose::PoseLanes, snapshot::SnapshotLanes, subject::Subject},
    plugin::code::{Plugin, PluginKind},
    plugin::custom::{Custom, CustomStage},
    plugin::registry::Plugins,
    plugin::setting::{Point, Setting, Value},
    plugin::typed::Settings,
    simd::lanes::{Lanes, Mask, Nothing, Record, select},
    simd::math::{Decay, Quat, Spring, Vec3, atan2, mix, sin_cos, smoothstep, wrap},
};
#[cfg(feature = "glam")]
pub use glam;

#[doc(inline)]
pub use crate::__settings as settings;

/// What `settings!` and the project's own adapters need. It is no part of the API.
#[doc(hidden)]
pub mod internal {
    pub use camswarm_core::base::settings::Tracking;
    pub use camswarm_core::base::settings::default_halflife;
    pub use camswarm_core::plugin::callback::{Callback, CallbackCamera, CallbackKind};
    pub use camswarm_core::plugin::typed::SettingType;
}
