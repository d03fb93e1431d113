//! Why calls are refused.

use std::fmt;
use std::str::FromStr;

use super::handle::{CameraId, LinkId, SequenceId, TargetId, ViewId, ZoneId};
use super::instruction_set::Simd;

/// Why a call was refused. A refused call has changed nothing.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// The view was removed, or never existed.
    NoSuchView(ViewId),
    /// The target was removed, or never existed.
    NoSuchTarget(TargetId),
    /// The camera was removed, or never existed.
    NoSuchCamera(CameraId),
    /// The link was removed, or never existed.
    NoSuchLink(LinkId),
    /// The target takes no packets until it is replicated.
    NotReplicated(TargetId),
    /// The zone was removed, or never existed.
    NoSuchZone(ZoneId),

    /// The camera is not in the view's list.
    NotListed {
        /// The view that was asked.
        view: ViewId,
        /// The camera that it lacks.
        camera: CameraId,
    },
    /// A value is not finite, out of range or unknown.
    Invalid(Problem),
    /// One of the `limits` would be passed.
    Limit {
        /// What there would be too many of.
        what: &'static str,
        /// How many there may be.
        limit: usize,
    },
    /// This processor lacks the instruction set.
    UnsupportedSimd(Simd),
    /// The sequence was removed, or never existed.
    NoSuchSequence(SequenceId),
}

impl Error {
    #[doc(hidden)]
    #[cold]
    pub fn invalid(key: &str, reason: impl Into<String>) -> Self {
        Self::Invalid(Problem { key: key.to_owned(), reason: reason.into() })
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoSuchView(view) => write!(f, "{view:?} was removed, or never existed"),
            Self::NoSuchTarget(target) => write!(f, "{target:?} was removed, or never existed"),
            Self::NoSuchCamera(camera) => write!(f, "{camera:?} was removed, or never existed"),
            Self::NoSuchLink(link) => write!(f, "{link:?} was removed, or never existed"),
            Self::NotReplicated(target) => write!(f, "{target:?} is not replicated, so it takes no packets"),
            Self::NoSuchZone(zone) => write!(f, "{zone:?} was removed, or never existed"),
            Self::NoSuchSequence(sequence) => write!(f, "{sequence:?} was removed, or never existed"),
            Self::NotListed { view, camera } => write!(f, "{view:?} does not list {camera:?}"),
            Self::Invalid(problem) => problem.fmt(f),
            Self::Limit { what, limit } => write!(f, "too many {what}: the limit is {limit}"),
            Self::UnsupportedSimd(simd) => {
                let available: Vec<&str> = Simd::available().map(Simd::name).collect();
                write!(f, "this processor lacks {simd}; it has {}", available.join(", "))
            }
        }
    }
}

impl std::error::Error for Error {}

/// One bad value.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// The argument, or the path to the key as a scene file spells it, such as `body.radius`.
    pub key: String,
    /// What is wrong, as the rest of a sentence that starts with the key.
    pub reason: String,
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` {}", self.key, self.reason)
    }
}

/// Refuses one more of something that is at its limit.
pub fn room_for_one(what: &'static str, count: usize, limit: usize) -> Result<(), Error> {
    if count < limit { Ok(()) } else { Err(Error::Limit { what, limit }) }
}

/// The choice with this name, or an error that lists them all.
pub fn by_name<T: Copy>(key: &str, name: &str, all: &[T], name_of: fn(T) -> &'static str) -> Result<T, Error> {
    all.iter().copied().find(|&choice| name_of(choice) == name).ok_or_else(|| {
        let names: Vec<&str> = all.iter().copied().map(name_of).collect();
        Error::invalid(key, format!("must be one of {}, not {name:?}", names.join(", ")))
    })
}

impl FromStr for Simd {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        by_name("simd", name, &Self::ALL, Self::name)
    }
}

/// Refuses a name that a scene file could not spell, or that is `taken`.
pub fn check_name(name: &str, taken: bool) -> Result<(), Error> {
    let is_allowed = |letter: char| letter.is_ascii_alphanumeric() || "_-.".contains(letter);
    if !(1..=64).contains(&name.len()) || !name.chars().all(is_allowed) {
        return Err(Error::invalid("name", format!("must be 1 to 64 letters, digits, _, - or ., not {name:?}")));
    }
    if taken { Err(Error::invalid("name", format!("must be new, and {name:?} is taken"))) } else { Ok(()) }
}

/// One check of the engine's own bookkeeping.
pub fn verify(holds: bool, fault: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(fault.to_owned()) }
}
