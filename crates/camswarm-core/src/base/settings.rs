//! Declaring authored settings, and checking their ranges.

use std::ops::RangeInclusive;

use super::error::{Error, Problem};

/// Declares a public struct of settings with its defaults, a builder method for each field, and its serde form.
///
/// `field: Type as Argument = default` makes the builder take `Argument`.
macro_rules! settings {
    ($(#[$meta:meta])* pub struct $name:ident {
        $($(#[doc = $doc:literal])* $field:ident: $type:ty $(as $argument:ty)? = $default:expr),* $(,)?
    } $($(#[doc = $role_doc:literal])* role $role:ident)*) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
        #[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
        #[non_exhaustive]
        pub struct $name {
            $($(#[doc = $role_doc])* pub $role: Option<String>,)*
            $($(#[doc = $doc])* pub $field: $type),*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($role: None,)* $($field: $default),* }
            }
        }

        impl $name {
            /// The defaults.
            pub fn new() -> Self {
                Self::default()
            }

            $(
                $(#[doc = $role_doc])*
                #[must_use]
                pub fn $role(mut self, role: impl Into<String>) -> Self {
                    self.$role = Some(role.into());
                    self
                }
            )*

            $(
                $(#[doc = $doc])*
                #[must_use]
                pub fn $field(mut self, value: $crate::base::settings::last_type!($type $(, $argument)?)) -> Self {
                    self.$field = value.into();
                    self
                }
            )*
        }
    };
}

macro_rules! last_type {
    ($only:ty) => {
        $only
    };
    ($first:ty, $last:ty) => {
        $last
    };
}

/// Declares the settings of a body or an aim: its own, after those that all of them have.
macro_rules! tracker_settings {
    ($(#[$meta:meta])* pub struct $name:ident { $($fields:tt)* } $($roles:tt)*) => {
        $crate::base::settings::settings! {
            $(#[$meta])*
            pub struct $name {
                /// Added to the target's position to give the target point, in metres.
                offset: [f32; 3] as impl Into<[f32; 3]> = [0.0; 3],
                /// Whether `offset` turns with the target.
                relative: bool = false,
                /// Seconds to cover half of a step from rest, 0 or more. 0 is rigid.
                halflife: f32 = $crate::base::settings::default_halflife(),
                $($fields)*
            }
            /// The role to watch in place of the view's target; in a scene, a target's name.
            role target
            $($roles)*
        }

        impl $crate::base::settings::Tracker for $name {
            fn tracking(&self) -> $crate::base::settings::Tracking<'_> {
                let Self { offset, relative, halflife, .. } = *self;
                $crate::base::settings::Tracking { role: self.target.as_deref(), offset, relative, halflife }
            }
        }
    };
}

/// Declares a public enum of choices with its serde form.
macro_rules! choices {
    ($(#[$meta:meta])* pub enum $name:ident { $($variants:tt)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
        #[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
        #[non_exhaustive]
        pub enum $name { $($variants)* }
    };
}

/// Declares the enum of bodies or of aims, with each variant's `type` in a scene file.
macro_rules! variants {
    ($(#[$meta:meta])* pub enum $name:ident: $behaviour:ident {
        $($(#[doc = $doc:literal])* $variant:ident($settings:ty) = $type_name:literal,)+
    }) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        #[cfg_attr(feature = "serde", serde(tag = "type", rename_all = "snake_case"))]
        #[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
        #[non_exhaustive]
        pub enum $name {
            $($(#[doc = $doc])* $variant($settings)),+
        }

        impl $name {
            /// Its `type` in a scene file, such as `dynamic_orbit` or `look_at`. For every plug-in it is `plugin`.
            pub fn type_name(&self) -> &'static str {
                match self { $(Self::$variant(_) => $type_name),+ }
            }

            pub(crate) fn variant(&self) -> &dyn $behaviour {
                match self { $(Self::$variant(settings) => settings),+ }
            }

            pub(crate) fn variant_mut(&mut self) -> &mut dyn $behaviour {
                match self { $(Self::$variant(settings) => settings),+ }
            }
        }

        $(impl From<$settings> for $name {
            fn from(settings: $settings) -> Self {
                Self::$variant(settings)
            }
        })+
    };
}
pub(crate) use {choices, last_type, settings, tracker_settings, variants};

/// What a body or an aim watches.
#[derive(Clone, Copy, Default)]
pub struct Tracking<'a> {
    pub role: Option<&'a str>,
    pub offset: [f32; 3],
    pub relative: bool,
    pub halflife: f32,
}

/// The settings of a body or an aim.
pub trait Tracker {
    fn tracking(&self) -> Tracking<'_>;
}

/// Collects every bad value of a definition, by key path.
#[derive(Default)]
pub struct Checker {
    prefix: String,
    problems: Vec<Problem>,
}

impl Checker {
    pub fn run(checks: impl FnOnce(&mut Self)) -> Vec<Problem> {
        let mut checker = Self::default();
        checks(&mut checker);
        checker.problems
    }

    pub fn under(&mut self, key: &str, checks: impl FnOnce(&mut Self)) {
        let outer = self.prefix.len();
        self.prefix.extend([key, "."]);
        checks(self);
        self.prefix.truncate(outer);
    }

    pub fn require(&mut self, key: &str, holds: bool, reason: impl FnOnce() -> String) {
        if !holds {
            self.problems.push(Problem { key: format!("{}{key}", self.prefix), reason: reason() });
        }
    }

    /// Takes in the problems of a part.
    pub fn include(&mut self, key: &str, problems: impl IntoIterator<Item = Problem>) {
        for Problem { key: inner, reason } in problems {
            self.require(&format!("{key}.{inner}"), false, || reason);
        }
    }

    pub fn finite(&mut self, key: &str, values: &[f32]) {
        if let Some(bad) = values.iter().find(|value| !value.is_finite()) {
            self.require(key, false, || format!("must be finite, not {bad}"));
        }
    }

    pub fn not_negative(&mut self, key: &str, value: f32) {
        self.require(key, value.is_finite() && value >= 0.0, || format!("must be finite and 0 or more, not {value}"));
    }

    pub fn positive(&mut self, key: &str, value: f32) {
        self.require(key, value.is_finite() && value > 0.0, || format!("must be finite and above 0, not {value}"));
    }

    pub fn range(&mut self, key: &str, value: f32, range: RangeInclusive<f32>) {
        self.require(key, range.contains(&value), || {
            format!("must be from {} to {}, not {value}", range.start(), range.end())
        });
    }

    pub fn each_in(&mut self, key: &str, values: [f32; 2], range: RangeInclusive<f32>) {
        self.require(key, values.iter().all(|value| range.contains(value)), || {
            format!("must both be from {} to {}, not {values:?}", range.start(), range.end())
        });
    }

    /// A low and a high end, in order and within `range`.
    pub fn interval(&mut self, key: &str, [low, high]: [f32; 2], range: RangeInclusive<f32>) {
        self.require(key, range.contains(&low) && range.contains(&high) && low <= high, || {
            format!("must be a low and a high value from {} to {}, not [{low}, {high}]", range.start(), range.end())
        });
    }

    pub fn tracking(&mut self, tracking: Tracking<'_>) {
        self.finite("offset", &tracking.offset);
        self.not_negative("halflife", tracking.halflife);
    }
}

/// The first problem as an error.
pub fn refuse(problems: Vec<Problem>) -> Result<(), Error> {
    problems.into_iter().next().map_or(Ok(()), |problem| Err(Error::Invalid(problem)))
}

/// The `halflife` of every body and aim, built-in or plug-in, that does not give one.
pub const fn default_halflife() -> f32 {
    0.1
}
