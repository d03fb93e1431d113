//! Plug-ins that are one function over a list of cameras, with no lanes: those from C, and `Driver`s.
//!
//! This is between the adapters and the core, and no promise.

mod passes;

use std::panic::RefUnwindSafe;
use std::sync::Arc;

use self::passes::{CallbackPasses, KEPT_FIELDS};
use super::code::{Code, Plugin};
use super::setting::{Setting, SettingFloats};
use crate::base::error::Error;
use crate::base::limits::{MAX_DRIVER_FLOATS, MAX_PARAM_FLOATS};
use crate::base::settings::Tracking;
use crate::kernel::passes::aim::AimCode;
use crate::kernel::passes::body::BodyCode;
use crate::kernel::passes::identity::{Identity, KernelId};
use crate::kernel::passes::stage::StageCode;
use crate::kernel::stage::StagePoint;
use crate::model::event::Outcome;
use crate::model::input::Angles;
use crate::model::pose::PoseLanes;
use crate::model::snapshot::Snapshot;
use crate::model::subject::Subject;
use crate::simd::math::{Quat, Vec3};

/// One camera in one call.
#[derive(Clone, Copy, Default)]
pub struct CallbackCamera {
    pub settings: SettingFloats,
    /// The settings that every body and aim has, without the role.
    pub tracking: Tracking<'static>,
    pub state: [f32; MAX_DRIVER_FLOATS],
    pub subject: Subject<f32>,
    pub target_rotation: Quat<f32>,
    pub turn: Angles<f32>,
    pub zoom: f32,
    pub aspect: f32,
    pub up: Vec3<f32>,
    /// Whether `state` is zeros, and has to be set up.
    pub is_fresh: bool,
    /// What a body is to start from.
    pub snapshot: Option<Snapshot>,
    pub pose: PoseLanes<f32>,
    /// What an aim looks at, if it gives that in place of a rotation.
    pub look_point: Option<Vec3<f32>>,
}

pub trait Callback: Send + Sync + RefUnwindSafe + 'static {
    /// Advances up to `CHUNK` cameras by `dt` seconds.
    fn update(&self, dt: f32, cameras: &mut [CallbackCamera]);
}

/// What a callback is, with what its kind needs to be told.
#[derive(Clone, Copy)]
pub enum CallbackKind {
    Body { adopts: bool },
    Aim,
    Stage(StagePoint),
}

impl Plugin {
    #[doc(hidden)]
    pub fn callback(
        name: &str,
        kind: CallbackKind,
        settings: Vec<Setting>,
        state_floats: usize,
        callback: impl Callback,
    ) -> Result<Self, Error> {
        if state_floats > MAX_DRIVER_FLOATS {
            return Err(Error::Limit { what: "floats in a plug-in's state", limit: MAX_DRIVER_FLOATS });
        }
        Ok(Self::checked_callback(name, kind, settings, state_floats, callback))
    }

    pub(crate) fn checked_callback(
        name: &str,
        kind: CallbackKind,
        settings: Vec<Setting>,
        state_floats: usize,
        callback: impl Callback,
    ) -> Self {
        let passes = Arc::new(CallbackPasses { callback: Box::new(callback), kind, state_floats });
        let id = KernelId::Callback(Arc::as_ptr(&passes).addr());
        // Its settings are read from the definition, so none need columns in the frame.
        let identity = Identity { id, fields: KEPT_FIELDS + state_floats, params: 0, is_plugin: true };
        let code = match kind {
            CallbackKind::Body { adopts } => {
                let outcomes = [Outcome::Position; 2];
                Code::Body(BodyCode {
                    forgets: false,
                    locks_on: false,
                    identity,
                    publishes: true,
                    adopts,
                    steered: false,
                    hosted: false,
                    outcomes,
                    passes,
                })
            }
            CallbackKind::Aim => Code::Aim(AimCode { identity, hosted: false, pass: passes }),
            CallbackKind::Stage(at) => Code::Stage(StageCode { identity, at, changes_lens: true, pass: passes }),
        };
        let packer = |floats: &SettingFloats, tracking: Tracking<'_>, _| {
            let mut params = [tracking.halflife; MAX_PARAM_FLOATS];
            params[1..].copy_from_slice(floats);
            bytemuck::cast(params)
        };
        Self::new(name, settings, code, Box::new(packer))
    }
}
