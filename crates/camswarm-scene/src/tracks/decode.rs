//! Stage 1: from a file's bytes to UTF-8 text whose lines end in `\n` or `\r\n`.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use flate2::bufread::MultiGzDecoder;

use super::error::TrackError;
use super::limits;
use super::report::Log;

/// Past this many bytes, a gzip stream is measured before any more of it is kept.
const UNMEASURED_BYTES: u64 = 128 << 20;

const OTHER_FORMATS: [(&[u8], &str); 13] = [
    (b"PK\x03\x04", "a zip archive or a spreadsheet workbook"),
    (b"\xD0\xCF\x11\xE0", "a spreadsheet workbook"),
    (b"PAR1", "a Parquet file"),
    (b"\x89HDF", "an HDF5 file"),
    (b"\x93NUMPY", "a NumPy array"),
    (b"SQLite format", "an SQLite database"),
    (b"BZh9", "compressed with bzip2"),
    (b"\xFD7zXZ", "compressed with xz"),
    (b"\x28\xB5\x2F\xFD", "compressed with zstd"),
    (b"\xFF\xFE\0\0", "UTF-32 text"),
    (b"<?xml", "XML"),
    (b"{", "JSON"),
    (b"[{", "JSON"),
];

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

pub fn decode<'a>(mut bytes: Cow<'a, [u8]>, log: &mut Log) -> Result<Cow<'a, [u8]>, TrackError> {
    check_size(bytes.len() as u64)?;
    let gzipped = bytes.starts_with(b"\x1F\x8B");
    if gzipped {
        bytes = gunzip(&bytes, UNMEASURED_BYTES, limits::FILE_BYTES)?.into();
    }
    if let Some((_, format)) = OTHER_FORMATS.iter().find(|(magic, _)| bytes.starts_with(magic)) {
        return Err(TrackError::new(format!("is {format}; export the table as CSV, plain or gzipped")));
    }
    let (encoding, mark) = Encoding::for_bom(&bytes).unwrap_or_else(|| (unmarked_encoding(&bytes), 0));
    log.decide("encoding", format!("{}{}", encoding.name(), if gzipped { ", gzip" } else { "" }));
    if encoding != UTF_8 || mark > 0 {
        bytes = encoding.decode_without_bom_handling(&bytes[mark..]).0.into_owned().into_bytes().into();
    }
    mend_line_ends(&mut bytes);
    check_lines(&bytes)?;
    Ok(bytes)
}

fn check_size(size: u64) -> Result<(), TrackError> {
    if size > limits::FILE_BYTES {
        return Err(TrackError::new(format!("is larger than the limit of {} GiB", limits::FILE_BYTES >> 30)));
    }
    Ok(())
}

fn reserve(size: u64) -> Result<Vec<u8>, TrackError> {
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

/// A table is mostly digits, so in UTF-16 every other byte is zero.
fn unmarked_encoding(bytes: &[u8]) -> &'static Encoding {
    let head = &bytes[..bytes.len().min(4096)];
    let zeros = |first: usize| head.iter().skip(first).step_by(2).filter(|byte| **byte == 0).count();
    let (even, odd) = (zeros(0), zeros(1));
    if odd > head.len() / 4 && odd > 8 * even {
        UTF_16LE
    } else if even > head.len() / 4 && even > 8 * odd {
        UTF_16BE
    } else if Encoding::utf8_valid_up_to(bytes) == bytes.len() {
        UTF_8
    } else {
        WINDOWS_1252
    }
}

fn mend_line_ends(text: &mut Cow<'_, [u8]>) {
    let mut from = 0;
    while let Some(found) = memchr::memchr(b'\r', &text[from..]) {
        from += found + 1;
        if text.get(from) != Some(&b'\n') {
            text.to_mut()[from - 1] = b'\n';
        }
    }
}

fn check_lines(text: &[u8]) -> Result<(), TrackError> {
    let mut start = 0;
    while let Some(window) = text.get(start..=start + limits::LINE_BYTES) {
        let Some(end) = memchr::memrchr(b'\n', window) else {
            let cause = format!("the line is longer than the limit of {} MiB", limits::LINE_BYTES >> 20);
            return Err(TrackError::new(cause).at(text, start));
        };
        start += end + 1;
    }
    if text.len() > limits::ROWS && memchr::memchr_iter(b'\n', text).count() > limits::ROWS {
        return Err(TrackError::new(format!("has more than the limit of {} lines", limits::ROWS)));
    }
    Ok(())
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
