//! A plug-in's own settings, as data.

use std::collections::BTreeMap;
use std::ops::{Bound, RangeBounds, RangeInclusive};

use crate::base::limits::MAX_SETTING_FLOATS;
use crate::base::settings::Checker;

/// The value of one of a plug-in's settings.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(untagged, expecting = "expected true, false, a number or three numbers"))]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub enum Value {
    /// True or false.
    Flag(bool),
    /// A number.
    Number(f32),
    /// Three numbers.
    Vector([f32; 3]),
}

/// A position in the world, in metres. As a setting it moves with `Engine::shift_origin`, which a `[f32; 3]` does not.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point(pub [f32; 3]);

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        Self::Flag(flag)
    }
}

impl From<f32> for Value {
    fn from(number: f32) -> Self {
        Self::Number(number)
    }
}

impl From<[f32; 3]> for Value {
    fn from(vector: [f32; 3]) -> Self {
        Self::Vector(vector)
    }
}

impl From<Point> for Value {
    fn from(point: Point) -> Self {
        Self::Vector(point.0)
    }
}

impl Value {
    fn floats(&self) -> &[f32] {
        match self {
            Self::Flag(true) => &[1.0],
            Self::Flag(false) => &[0.0],
            Self::Number(number) => std::slice::from_ref(number),
            Self::Vector(vector) => vector,
        }
    }

    fn kind(self) -> &'static str {
        match self {
            Self::Flag(_) => "true or false",
            Self::Number(_) => "a number",
            Self::Vector(_) => "three numbers",
        }
    }
}

/// The settings that a definition gives, by key.
pub type Values = BTreeMap<String, Value>;

/// All of a plug-in's settings, in the order that it declared them.
pub type SettingFloats = [f32; MAX_SETTING_FLOATS];

/// One setting that a plug-in takes.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Setting {
    /// What a definition calls it.
    pub key: String,
    /// What it is where a definition leaves it out. A definition's value must be of the same kind.
    pub default: Value,
    /// What each of its numbers must be within.
    pub range: RangeInclusive<f32>,
    /// Whether it is a [`Point`].
    pub is_point: bool,
}

impl Setting {
    #[doc(hidden)]
    pub fn new(key: &str, default: Value, is_point: bool) -> Self {
        Self { key: key.to_owned(), default, range: f32::MIN..=f32::MAX, is_point }
    }

    #[doc(hidden)]
    pub fn within(self, range: impl RangeBounds<f32>) -> Self {
        let end = |bound: Bound<&f32>, furthest: f32, inward: fn(f32) -> f32| match bound {
            Bound::Included(&end) => end,
            Bound::Excluded(&end) => inward(end),
            Bound::Unbounded => furthest,
        };
        let least = end(range.start_bound(), f32::MIN, f32::next_up);
        Self { range: least..=end(range.end_bound(), f32::MAX, f32::next_down), ..self }
    }

    /// Whether a shift of the origin could take it out of its range.
    pub(crate) fn is_bounded_point(&self) -> bool {
        self.is_point && self.range != (f32::MIN..=f32::MAX)
    }

    pub(crate) fn float_count(&self) -> usize {
        self.default.floats().len()
    }

    pub(crate) fn check(&self, value: Value, check: &mut Checker) {
        if value.kind() != self.default.kind() {
            check.require(&self.key, false, || format!("must be {}, not {}", self.default.kind(), value.kind()));
        } else if let Some(&outside) = value.floats().iter().find(|number| !self.range.contains(number)) {
            match (*self.range.start(), *self.range.end()) {
                _ if !outside.is_finite() => check.finite(&self.key, &[outside]),
                (least, f32::MAX..) => {
                    check.require(&self.key, false, || format!("must be {least} or more, not {outside}"))
                }
                _ => check.range(&self.key, outside, self.range.clone()),
            }
        } else {
            check.finite(&self.key, value.floats());
        }
    }
}

/// Lays out checked values, with defaults for those left out.
pub fn setting_floats(settings: &[Setting], values: &Values) -> SettingFloats {
    let mut floats = SettingFloats::default();
    let given = settings.iter().flat_map(|setting| values.get(&setting.key).unwrap_or(&setting.default).floats());
    floats.iter_mut().zip(given).for_each(|(float, &given)| *float = given);
    floats
}
