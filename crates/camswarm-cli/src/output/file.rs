//! A file that is written under a temporary name beside its own, so that a failed run leaves the old one whole.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::destination::Destination;
use super::stream::Stream;
use crate::failure::Failure;

const BUFFER_BYTES: usize = 1 << 16;

pub struct OutputFile {
    name: String,
    writer: BufWriter<Sink>,
    /// The temporary file, which is deleted if this is dropped, and the file that it is to replace.
    rename: Option<(TempPath, PathBuf)>,
}

enum Sink {
    Stream(Stream),
    File(File),
    Nowhere,
}

impl OutputFile {
    pub fn create(path: &Path, destination: &Destination) -> io::Result<Self> {
        let (sink, rename) = match destination {
            _ if destination.is_standard_output() => (Sink::Stream(Stream::of_standard_output()?), None),
            Destination::Descriptor(number, _) => (Sink::Stream(Stream::of_descriptor(*number)?), None),
            Destination::Stream(path) => (Sink::Stream(Stream::of_path(path.clone())?), None),
            Destination::File(path) => {
                let (file, temporary) = create_beside(path)?;
                (Sink::File(file), Some((temporary, path.clone())))
            }
        };
        Ok(Self { name: destination.name(path), writer: BufWriter::with_capacity(BUFFER_BYTES, sink), rename })
    }

    /// For a table that stays in memory, and so has no bytes.
    pub fn nowhere(name: &str) -> Self {
        Self { name: format!("{name} to memory"), writer: BufWriter::with_capacity(0, Sink::Nowhere), rename: None }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// Gets every byte onto the disk, which is when a full one shows.
    pub fn complete(&mut self) -> io::Result<()> {
        self.writer.flush()?;
        match self.writer.get_ref() {
            Sink::File(file) => file.sync_all(),
            Sink::Stream(_) | Sink::Nowhere => Ok(()),
        }
    }

    /// Gives a completed file its own name, and returns that name.
    pub fn commit(self) -> Result<String, Failure> {
        drop(self.writer);
        if let Some((temporary, path)) = self.rename {
            temporary.persist(&path).map_err(|failed| Failure::writing(&self.name, &failed.error))?;
            sync_folder_of(&path).map_err(|error| Failure::writing(&self.name, &error))?;
        }
        Ok(self.name)
    }
}

/// Makes a new name outlast a power cut, where the system can.
fn sync_folder_of(path: &Path) -> io::Result<()> {
    // Windows cannot open a folder, and some file systems cannot sync one.
    let Some(folder) = path.parent().and_then(|folder| File::open(folder).ok()) else { return Ok(()) };
    match folder.sync_all() {
        Err(error) if matches!(error.kind(), ErrorKind::InvalidInput | ErrorKind::Unsupported) => Ok(()),
        synced => synced,
    }
}

/// A temporary file with the permissions that `path` has, or that a new file would get.
fn create_beside(path: &Path) -> io::Result<(File, TempPath)> {
    let permissions = fs::metadata(path).ok().map(|found| found.permissions());
    if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
        return Err(io::Error::new(ErrorKind::PermissionDenied, "the file is read-only"));
    }
    let folder = path.parent().ok_or(ErrorKind::IsADirectory)?;
    let made = tempfile::Builder::new().prefix(".camswarm-").make_in(folder, |path| File::create_new(path))?;
    if let Some(permissions) = permissions {
        made.as_file().set_permissions(permissions)?;
    }
    Ok(made.into_parts())
}

impl Write for OutputFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.writer.write_all(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Stream(stream) => stream.write(bytes),
            Self::File(file) => file.write(bytes),
            Self::Nowhere => Ok(bytes.len()),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        match self {
            Self::Stream(stream) => stream.flush(),
            Self::File(file) => file.flush(),
            Self::Nowhere => Ok(()),
        }
    }
}
