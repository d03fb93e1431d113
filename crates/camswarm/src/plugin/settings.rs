//! Declaring a plug-in's settings.

/// Declares a plug-in's settings: a struct with defaults, ranges and a builder method for each field.
///
/// ```
/// use camswarm::plugin::{Point, settings};
///
/// settings! {
///     /// A jib on a post.
///     pub struct Crane: Body = "crane" {
///         /// Where the jib is hinged.
///         hinge: Point = Point([0.0, 0.0, 2.0]),
///         /// The jib's length, in metres.
///         reach: f32 = 8.0 => 0.5..=50.0,
///         /// Whether it may dip below the hinge.
///         dips: bool = false,
///     }
/// }
///
/// let camera = camswarm::Camera::new(Crane::new().reach(12.0).offset([0.0, 0.0, 1.6]));
/// ```
///
/// After the struct's name come its kind, which is `Body`, `Aim` or `Stage`, and the name that it is registered
/// under. A field is an `f32`, a `bool`, a `[f32; 3]` or a [`Point`](crate::plugin::Point), with at most 19 floats
/// in all. The engine refuses a number that is not finite, or is outside the range after `=>`. A `Point` takes no range.
///
/// A body or an aim also gets the fields that the built-in ones have: `target`, `offset`, `relative` and `halflife`.
/// The engine applies the first three, and `halflife` is for the kernel to use. Your fields need other names.
#[doc(hidden)]
#[macro_export]
macro_rules! __settings {
    ($(#[$meta:meta])* $vis:vis struct $name:ident: Stage = $key:literal { $($fields:tt)* }) => {
        $crate::__settings! { @declare [$(#[$meta])*] $vis $name Stage $key CustomStage {} { $($fields)* } }
    };
    ($(#[$meta:meta])* $vis:vis struct $name:ident: $kind:ident = $key:literal { $($fields:tt)* }) => {
        $crate::__settings! {
            @declare [$(#[$meta])*] $vis $name $kind $key Custom
            {
                /// The role to watch in place of the view's target.
                target: Option<String> = None, |_tracking| None;
                /// Added to the target's position to give the target point, in metres.
                offset: [f32; 3] = [0.0; 3], |tracking| tracking.offset;
                /// Whether `offset` turns with the target.
                relative: bool = false, |tracking| tracking.relative;
                /// Seconds to cover half of a step from rest, 0 or more. 0 is rigid.
                halflife: f32 = $crate::plugin::internal::default_halflife(), |tracking| tracking.halflife;
            }
            { $($fields)* }
        }

        #[allow(dead_code)]
        impl $name {
            /// Sets the role to watch in place of the view's target.
            #[must_use]
            pub fn target(self, role: impl Into<String>) -> Self {
                Self { target: Some(role.into()), ..self }
            }

            /// Sets what is added to the target's position to give the target point, in metres.
            #[must_use]
            pub fn offset(self, offset: impl Into<[f32; 3]>) -> Self {
                Self { offset: offset.into(), ..self }
            }

            /// Sets whether `offset` turns with the target.
            #[must_use]
            pub fn relative(self, relative: bool) -> Self {
                Self { relative, ..self }
            }

            /// Sets the seconds to cover half of a step from rest, 0 or more. 0 is rigid.
            #[must_use]
            pub fn halflife(self, halflife: f32) -> Self {
                Self { halflife, ..self }
            }
        }

        impl From<$name> for $crate::$kind {
            fn from(settings: $name) -> Self {
                $crate::plugin::Custom::from(settings).into()
            }
        }
    };
    (
        @declare [$(#[$meta:meta])*] $vis:vis $name:ident $kind:ident $key:literal $custom:ident
        { $($(#[$common_meta:meta])* $common:ident: $common_type:ty = $common_default:expr, |$from:ident| $read:expr;)* }
        { $($(#[$field_meta:meta])* $field:ident: $type:ty = $default:expr $(=> $range:expr)?),* $(,)? }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq)]
        $vis struct $name {
            $($(#[$common_meta])* pub $common: $common_type,)*
            $($(#[$field_meta])* pub $field: $type,)*
        }

        #[allow(clippy::derivable_impls)]
        impl Default for $name {
            fn default() -> Self {
                Self { $($common: $common_default,)* $($field: $default,)* }
            }
        }

        #[allow(dead_code)]
        impl $name {
            /// The defaults.
            pub fn new() -> Self {
                Self::default()
            }

            $(
                $(#[$field_meta])*
                #[must_use]
                pub fn $field(mut self, value: $type) -> Self {
                    self.$field = value;
                    self
                }
            )*
        }

        impl $crate::plugin::Settings for $name {
            const NAME: &'static str = $key;
            const KIND: $crate::plugin::PluginKind = $crate::plugin::PluginKind::$kind;

            fn describe() -> Vec<$crate::plugin::Setting> {
                let _defaults = Self::default();
                vec![$(
                    $crate::plugin::Setting::new(
                        stringify!($field),
                        _defaults.$field.into(),
                        <$type as $crate::plugin::internal::SettingType>::IS_POINT,
                    )$(.within($range))?
                ),*]
            }

            fn from_floats(floats: &[f32], _tracking: $crate::plugin::internal::Tracking<'_>) -> Self {
                let _floats = &mut floats.iter().copied();
                Self {
                    $($common: { let $from = _tracking; $read },)*
                    $($field: $crate::plugin::internal::SettingType::take(_floats),)*
                }
            }
        }

        impl From<$name> for $crate::plugin::$custom {
            fn from(_settings: $name) -> Self {
                #[allow(unused_mut)]
                let mut custom = Self::new($key)$(.set(stringify!($field), _settings.$field))*;
                $(custom.$common = _settings.$common;)*
                custom
            }
        }
    };
}
