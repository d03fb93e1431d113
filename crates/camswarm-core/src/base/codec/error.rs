//! Why saved state is refused.

use std::fmt;

use crate::base::error::Error;

/// Why saved state was refused. The engine is then as it was.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum LoadError {
    /// The bytes do not begin as saved state does.
    NotSavedState,
    /// A later camswarm wrote it.
    #[non_exhaustive]
    Newer {
        /// The version of its format.
        version: u32,
        /// The latest that this build reads.
        known: u32,
    },
    /// It is cut short, fails its checksum, or holds what no engine could have. The text says which.
    Damaged(String),
    /// It uses the interpolation mode of this name, which the engine lacks, or has with a state of another size.
    MissingMode(String),
    /// It uses the plug-in of this name, which the engine lacks, or has with other settings, ranges, state or point.
    MissingPlugin(String),
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotSavedState => f.write_str("it is not camswarm's saved state"),
            Self::Newer { version, known } => {
                write!(f, "a newer camswarm saved it: its format is version {version}, and this one reads {known}")
            }
            Self::Damaged(reason) => write!(f, "it is damaged: {reason}"),
            Self::MissingMode(name) => {
                write!(f, "it needs the interpolation mode {name:?}, registered as it was when the state was saved")
            }
            Self::MissingPlugin(name) => {
                write!(f, "it needs the plug-in {name:?}, registered as it was when the state was saved")
            }
        }
    }
}

impl std::error::Error for LoadError {}

pub type Loaded<T = ()> = Result<T, LoadError>;

#[inline]
pub fn ensure(holds: bool, fault: &str) -> Loaded {
    if holds { Ok(()) } else { Err(LoadError::Damaged(fault.to_owned())) }
}

impl LoadError {
    /// For a value that the engine would have refused from a host.
    pub(crate) fn refused(error: Error) -> Self {
        Self::Damaged(error.to_string())
    }
}
