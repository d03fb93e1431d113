//! The fifth layer: users' bodies, aims and stages, which definitions name.
//!
//! A [`code::Plugin`] is a kernel with its name and its settings' description. A camera holds a [`custom::Custom`],
//! which is only data until the [`registry::Plugins`] bind it. From then on the engine treats it as a built-in one,
//! except that it checks what the kernel gives.

pub mod callback;
pub mod code;
pub mod custom;
#[cfg(feature = "glam")]
pub mod driver;
pub mod registry;
mod restart;
pub mod setting;
pub mod typed;
