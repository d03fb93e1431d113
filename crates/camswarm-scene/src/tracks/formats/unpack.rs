//! A file's bytes, with any gzip undone, within the limit on their number.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use flate2::bufread::MultiGzDecoder;

use crate::tracks::error::TrackError;
use crate::tracks::limits;
use crate::tracks::report::Log;

/// Past this many bytes, a gzip stream is measured before any more of it is kept.
const UNMEASURED_BYTES: u64 = 128 << 20;

pub fn load(path: &Path) -> Result<Vec<u8>, TrackError> {
    let unreadable = |error: io::Error| TrackError::new(format!("cannot be read: {error}"));
    let file = File::open(path).map_err(unreadable)?;
    let size = file.metadata().map_err(unreadable)?.len();
    check_size(size)?;
    let mut bytes = reserve(size)?;
    // A pipe has no size to check beforehand.
    file.take(limits::FILE_BYTES + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    Ok(bytes)
}

pub fn unpack<'a>(bytes: Cow<'a, [u8]>, log: &mut Log) -> Result<Cow<'a, [u8]>, TrackError> {
    check_size(bytes.len() as u64)?;
    if !bytes.starts_with(b"\x1F\x8B") {
        return Ok(bytes);
    }
    log.decide("packing", "gzip");
    gunzip(&bytes, UNMEASURED_BYTES, limits::FILE_BYTES).map(Cow::from)
}

pub fn check_size(size: u64) -> Result<(), TrackError> {
    if size > limits::FILE_BYTES {
        return Err(TrackError::new(format!("is larger than the limit of {} GiB", limits::FILE_BYTES >> 30)));
    }
    Ok(())
}

pub fn reserve(size: u64) -> Result<Vec<u8>, TrackError> {
    let mut bytes = Vec::new();
    match bytes.try_reserve_exact(usize::try_from(size).unwrap_or(usize::MAX)) {
        Ok(()) => Ok(bytes),
        Err(_) => Err(TrackError::new(format!("needs {size} bytes of memory, which are not free"))),
    }
}

fn gunzip(packed: &[u8], unmeasured: u64, limit: u64) -> Result<Vec<u8>, TrackError> {
    let damaged = |error: io::Error| TrackError::new(format!("is a damaged or incomplete gzip file: {error}"));
    let mut stream = MultiGzDecoder::new(packed).take(limit + 1);
    let mut bytes = Vec::new();
    stream.by_ref().take(unmeasured).read_to_end(&mut bytes).map_err(damaged)?;
    let rest = io::copy(&mut stream, &mut io::sink()).map_err(damaged)?;
    if rest > 0 {
        if unmeasured + rest > limit {
            return Err(TrackError::new(format!("unpacks to more than the limit of {} GiB", limit >> 30)));
        }
        bytes = reserve(unmeasured + rest)?;
        MultiGzDecoder::new(packed).read_to_end(&mut bytes).map_err(damaged)?;
    }
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn gzip_is_kept_up_to_the_limit_and_refused_past_it() {
        let text: Vec<u8> = (0..1000).map(|index| (index % 251) as u8).collect();
        let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        packer.write_all(&text).unwrap();
        let packed = packer.finish().unwrap();
        assert_eq!(gunzip(&packed, 100, 1000).unwrap(), text);
        assert!(gunzip(&packed, 100, 999).unwrap_err().to_string().contains("limit"));
    }
}
