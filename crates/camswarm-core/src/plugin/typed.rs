//! A plug-in's settings as a Rust struct, and the plug-ins whose kernel is such a struct.

use super::code::{Code, Plugin, PluginKind};
use super::restart::{restarting_aim, restarting_stage};
use super::setting::{Point, Setting, SettingFloats, Value};
use crate::base::settings::Tracking;
use crate::kernel::aim::AimKernel;
use crate::kernel::body::BodyKernel;
use crate::kernel::passes::aim::AimCode;
use crate::kernel::passes::body::BodyCode;
use crate::kernel::passes::stage::StageCode;
use crate::kernel::stage::StageKernel;
use crate::kernel::tuning::pack;
use crate::simd::lanes::Record;

/// A struct that `settings!` declared, which is the only way to implement this.
pub trait Settings: Sized + 'static {
    /// The name that it is registered under.
    const NAME: &'static str;
    #[doc(hidden)]
    const KIND: PluginKind;

    #[doc(hidden)]
    fn describe() -> Vec<Setting>;

    /// Its `target` is left out, so that this never allocates.
    #[doc(hidden)]
    fn from_floats(floats: &[f32], tracking: Tracking<'_>) -> Self;
}

/// The type of a field in `settings!`.
#[diagnostic::on_unimplemented(message = "a setting is an `f32`, a `bool`, a `[f32; 3]` or a `Point`, not `{Self}`")]
pub trait SettingType: Into<Value> {
    const IS_POINT: bool = false;

    fn take(floats: &mut impl Iterator<Item = f32>) -> Self;
}

impl SettingType for f32 {
    fn take(floats: &mut impl Iterator<Item = f32>) -> Self {
        floats.next().unwrap_or_default()
    }
}

impl SettingType for bool {
    fn take(floats: &mut impl Iterator<Item = f32>) -> Self {
        f32::take(floats) != 0.0
    }
}

impl SettingType for [f32; 3] {
    fn take(floats: &mut impl Iterator<Item = f32>) -> Self {
        std::array::from_fn(|_| f32::take(floats))
    }
}

impl SettingType for Point {
    const IS_POINT: bool = true;

    fn take(floats: &mut impl Iterator<Item = f32>) -> Self {
        Self(SettingType::take(floats))
    }
}

impl Plugin {
    fn typed<K: Settings, R: Record<Lanes = f32> + 'static>(code: Code, params: fn(&K, f64) -> R) -> Self {
        let packer = move |floats: &SettingFloats, tracking: Tracking<'_>, dt| {
            pack(params(&K::from_floats(floats, tracking), dt))
        };
        Self::new(K::NAME, K::describe(), code, Box::new(packer))
    }

    /// The body whose settings are `K`.
    pub fn body<K: Settings + BodyKernel>() -> Self {
        const { assert!(matches!(K::KIND, PluginKind::Body), "its `settings!` must declare a `Body`") };
        Self::typed(Code::Body(BodyCode::of::<K>()), K::params)
    }

    /// The aim whose settings are `K`.
    pub fn aim<K: Settings + AimKernel>() -> Self {
        const { assert!(matches!(K::KIND, PluginKind::Aim), "its `settings!` must declare an `Aim`") };
        Self::typed(Code::Aim(restarting_aim(AimCode::of::<K>())), K::params)
    }

    /// The stage whose settings are `K`.
    pub fn stage<K: Settings + StageKernel>() -> Self {
        const { assert!(matches!(K::KIND, PluginKind::Stage), "its `settings!` must declare a `Stage`") };
        Self::typed(Code::Stage(restarting_stage(StageCode::of::<K>())), K::params)
    }
}
