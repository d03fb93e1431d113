//! Where an output's path leads.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use crate::terminal::shown;

/// As many as Linux follows.
const MOST_LINKS: usize = 40;
const STANDARD_OUTPUT: i32 = 1;

#[derive(Clone, PartialEq)]
pub enum Destination {
    /// One that the process was given, with the regular file that it is open on, if any.
    Descriptor(i32, Option<PathBuf>),
    /// A pipe, a device or another process's descriptor, which can be written to but not replaced.
    Stream(PathBuf),
    /// A regular file, existing or not, with links resolved.
    File(PathBuf),
}

impl Destination {
    pub fn of(path: &Path) -> io::Result<Self> {
        if path == Path::new("-") {
            return Ok(Self::descriptor(STANDARD_OUTPUT));
        }
        // Links are followed one at a time, since one may lead to a descriptor or to a file that is yet to be made.
        let mut path = std::path::absolute(path)?;
        for _ in 0..MOST_LINKS {
            let is_folder = path.as_os_str().to_string_lossy().ends_with(std::path::is_separator);
            let (folder, name) =
                path.parent().zip(path.file_name()).filter(|_| !is_folder).ok_or(ErrorKind::IsADirectory)?;
            let folder = folder.canonicalize()?;
            let (number, resolved) = (name.to_str().and_then(|name| name.parse().ok()), folder.join(name));
            if let Some(number) = number.filter(|_| holds_own_descriptors(&folder)) {
                // It must be open now, before one of our own files can take its number.
                fs::symlink_metadata(&resolved).map_err(|_| io::Error::other("that descriptor is not open"))?;
                return Ok(Self::descriptor(number));
            }
            if folder.starts_with("/proc") && folder.ends_with("fd") {
                return Ok(Self::Stream(resolved));
            }
            match fs::symlink_metadata(&resolved) {
                Ok(found) if found.is_symlink() => path = folder.join(fs::read_link(&resolved)?),
                Ok(found) if found.is_dir() => return Err(ErrorKind::IsADirectory.into()),
                Ok(found) if found.is_file() => return Ok(Self::File(resolved.canonicalize()?)),
                Ok(_) => return Ok(Self::Stream(resolved)),
                Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Self::File(resolved)),
                Err(error) => return Err(error),
            }
        }
        Err(io::Error::other("its links form a loop"))
    }

    fn descriptor(number: i32) -> Self {
        Self::Descriptor(number, fs::canonicalize(format!("/dev/fd/{number}")).ok().filter(|file| file.is_file()))
    }

    pub fn is_standard_output(&self) -> bool {
        matches!(self, Self::Descriptor(STANDARD_OUTPUT, _))
    }

    pub fn clashes_with(&self, other: &Self) -> bool {
        matches!(self, Self::Descriptor(..)) && self == other || self.file().is_some() && self.file() == other.file()
    }

    fn file(&self) -> Option<&Path> {
        match self {
            Self::Descriptor(_, file) => file.as_deref(),
            Self::Stream(_) => None,
            Self::File(file) => Some(file),
        }
    }

    pub fn name(&self, path: &Path) -> String {
        if self.is_standard_output() { "standard output".to_owned() } else { shown(path.display()) }
    }
}

fn holds_own_descriptors(folder: &Path) -> bool {
    ["/dev/fd", "/proc/self/fd"].iter().any(|own| fs::canonicalize(own).is_ok_and(|own| own == folder))
}
