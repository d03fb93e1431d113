//! What the user can say where a file does not.

use std::fmt;
use std::str::FromStr;

use encoding_rs::Encoding;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::axes::{Axes, BodyAxes};
use super::error::{AXES_FLAG, ENCODING_FLAG, FPS_FLAG, FROM_FLAG, TrackError, UP_FLAG, quoted};
use crate::ParseError;

/// Frames a second that are believed, from a file or from the user.
pub const FPS_RANGE: std::ops::RangeInclusive<f64> = 1e-6..=1e9;

/// Settles what a file leaves open. An option that contradicts the file wins, with a warning.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct TrackOptions {
    /// What each column holds, from the left, such as `frame`, `id`, `x`, `y`. `_` skips a column.
    pub columns: Option<Vec<String>>,
    /// Frames a second, from 1e-6 to 1e9, for a file that counts frames.
    pub fps: Option<f64>,
    /// The unit of the coordinates. The default is the file's, else metres.
    pub unit: Option<Unit>,
    /// The file's vertical axis. The default is the file's, else Z.
    pub up: Option<Up>,
    /// Finite factors for the file's x, y and z, on top of the unit.
    pub scale: Option<[f64; 3]>,
    /// Seconds, above 0: a target is absent during a longer gap. The default is ten usual intervals, at least 1 s.
    pub max_gap: Option<f64>,
    /// Single columns, by name or by number from 1, each with what it holds. The others are found as usual.
    pub column: Vec<(String, String)>,
    /// Columns and values. A row is read if each column that is listed holds one of the values listed for it.
    pub only: Vec<(String, String)>,
    /// Seconds after the first sample, 0 or more: earlier samples are left out.
    pub from: Option<f64>,
    /// The axes of the file's positions and rotations, in place of `up`.
    pub axes: Option<Axes>,
    /// The axes of the bodies that the file's quaternions turn. The default goes with the file's axes.
    pub body_axes: Option<BodyAxes>,
    /// The encoding of the text, by any label of the WHATWG Encoding Standard, such as `shift_jis`.
    pub encoding: Option<String>,
    /// The name of the sheet to read, in a workbook with several tables.
    pub sheet: Option<String>,
}

impl TrackOptions {
    /// None: everything is taken from the file.
    pub fn new() -> Self {
        Self::default()
    }

    /// Says what each column holds, from the left.
    #[must_use]
    pub fn columns(self, columns: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { columns: Some(columns.into_iter().map(Into::into).collect()), ..self }
    }

    /// Sets the frames a second, from 1e-6 to 1e9.
    #[must_use]
    pub fn fps(self, fps: f64) -> Self {
        Self { fps: Some(fps), ..self }
    }

    /// Sets the unit of the coordinates.
    #[must_use]
    pub fn unit(self, unit: Unit) -> Self {
        Self { unit: Some(unit), ..self }
    }

    /// Sets the file's vertical axis.
    #[must_use]
    pub fn up(self, up: Up) -> Self {
        Self { up: Some(up), ..self }
    }

    /// Sets finite factors for the file's x, y and z.
    #[must_use]
    pub fn scale(self, scale: impl Into<[f64; 3]>) -> Self {
        Self { scale: Some(scale.into()), ..self }
    }

    /// Sets the longest gap that a target is present through, in seconds, above 0.
    #[must_use]
    pub fn max_gap(self, max_gap: f64) -> Self {
        Self { max_gap: Some(max_gap), ..self }
    }

    /// Says what one column holds, such as `time_us`, and leaves the others to be found.
    #[must_use]
    pub fn column(mut self, name: impl Into<String>, meaning: impl Into<String>) -> Self {
        self.column.push((name.into(), meaning.into()));
        self
    }

    /// Reads only rows with this value in this column. Several values for one column are alternatives.
    #[must_use]
    pub fn only(mut self, column: impl Into<String>, value: impl Into<String>) -> Self {
        self.only.push((column.into(), value.into()));
        self
    }

    /// Leaves out the first seconds.
    #[must_use]
    pub fn from(self, seconds: f64) -> Self {
        Self { from: Some(seconds), ..self }
    }

    /// Sets the axes of the file's positions and rotations.
    #[must_use]
    pub fn axes(self, axes: Axes) -> Self {
        Self { axes: Some(axes), ..self }
    }

    /// Sets which of a body's axes face forward and up.
    #[must_use]
    pub fn body_axes(self, axes: BodyAxes) -> Self {
        Self { body_axes: Some(axes), ..self }
    }

    /// Sets the encoding of the text.
    #[must_use]
    pub fn encoding(self, label: impl Into<String>) -> Self {
        Self { encoding: Some(label.into()), ..self }
    }

    /// Chooses a workbook's sheet.
    #[must_use]
    pub fn sheet(self, name: impl Into<String>) -> Self {
        Self { sheet: Some(name.into()), ..self }
    }

    pub(super) fn text_encoding(&self) -> Result<Option<&'static Encoding>, TrackError> {
        let find = |label: &String| {
            Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
                TrackError::new(format!(
                    "{ENCODING_FLAG} has the unknown name {}; use one such as utf-8, utf-16, windows-1251, \
                     macintosh, shift_jis or gbk",
                    quoted(label)
                ))
            })
        };
        self.encoding.as_ref().map(find).transpose()
    }

    pub(super) fn validate(&self) -> Result<(), TrackError> {
        self.text_encoding()?;
        if self.axes.is_some() && self.up.is_some() {
            return Err(TrackError::new(format!("give {AXES_FLAG} or {UP_FLAG}, not both")));
        }
        if let Some(from) = self.from.filter(|from| !(0.0..f64::INFINITY).contains(from)) {
            return Err(TrackError::new(format!("{FROM_FLAG} must be 0 or more, not {from}")));
        }
        if let Some(fps) = self.fps.filter(|fps| !FPS_RANGE.contains(fps)) {
            return Err(TrackError::new(format!("{FPS_FLAG} must be from 1e-6 to 1e9, not {fps}")));
        }
        if let Some(scale) = self.scale.filter(|scale| !scale.iter().all(|factor| factor.is_finite())) {
            return Err(TrackError::new(format!("`scale` under [tracks] must be finite, not {scale:?}")));
        }
        if let Some(gap) = self.max_gap.filter(|gap| gap.is_nan() || *gap <= 0.0) {
            return Err(TrackError::new(format!("`max_gap` under [tracks] must be above 0, not {gap}")));
        }
        Ok(())
    }
}

/// A unit of length.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Unit {
    /// Metres.
    M,
    /// Centimetres.
    Cm,
    /// Millimetres.
    Mm,
    /// Feet, of 0.3048 m.
    Ft,
    /// Yards, of 0.9144 m.
    Yd,
    /// Inches, of 0.0254 m.
    In,
}

impl Unit {
    /// Metres in the unit as a fraction. Dividing by 100 rounds once, where multiplying by 0.01 rounds twice.
    pub(super) fn metres(self) -> (f64, f64) {
        match self {
            Self::M => (1.0, 1.0),
            Self::Cm => (1.0, 100.0),
            Self::Mm => (1.0, 1000.0),
            Self::Ft => (0.3048, 1.0),
            Self::Yd => (0.9144, 1.0),
            Self::In => (0.0254, 1.0),
        }
    }

    pub(super) fn from_word(word: &str) -> Option<Self> {
        Some(match word.strip_suffix('s').filter(|stem| stem.len() > 2).unwrap_or(word) {
            "m" | "metre" | "meter" => Self::M,
            "cm" | "centimetre" | "centimeter" => Self::Cm,
            "mm" | "millimetre" | "millimeter" => Self::Mm,
            "ft" | "foot" | "feet" => Self::Ft,
            "yd" | "yds" | "yard" => Self::Yd,
            // "in" is more often the word of "x in m", and counts only where it stands alone.
            "inch" | "inche" => Self::In,
            _ => return None,
        })
    }
}

impl FromStr for Unit {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let word = text.trim().to_lowercase();
        Self::from_word(&word)
            .or((word == "in").then_some(Self::In))
            .ok_or_else(|| ParseError(format!("unknown unit {}; use m, cm, mm, in, ft or yd", quoted(text))))
    }
}

impl fmt::Display for Unit {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::M => "m",
            Self::Cm => "cm",
            Self::Mm => "mm",
            Self::Ft => "ft",
            Self::Yd => "yd",
            Self::In => "in",
        })
    }
}

/// The axis that points up in a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Up {
    /// Z is up, as in camswarm.
    Z,
    /// Y is up and the axes are right-handed, as in glTF: (x, y, z) becomes (x, -z, y).
    Y,
}

impl FromStr for Up {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        match text.trim() {
            "z" | "Z" => Ok(Self::Z),
            "y" | "Y" => Ok(Self::Y),
            _ => Err(ParseError(format!("unknown up axis {}; use z or y", quoted(text)))),
        }
    }
}

impl fmt::Display for Up {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Z => "z",
            Self::Y => "y",
        })
    }
}
