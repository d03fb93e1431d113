//! Tells a file's format by its contents, and opens it as a table.

#[cfg(feature = "xml")]
mod gpx;
mod kitti;
#[cfg(feature = "parquet")]
mod parquet;
#[cfg(feature = "xml")]
mod sumo;
pub mod unpack;
#[cfg(feature = "xlsx")]
mod workbook;
#[cfg(feature = "xml")]
mod xml;

use std::borrow::Cow;

use super::convert::{self, Recording};
use super::error::{ENCODING_FLAG, TrackError};
use super::options::TrackOptions;
use super::report::Log;
use super::text::pieces::{self, Pieces};
use super::text::{self, decode};

const PARQUET: &[u8] = b"PAR1";
const ZIP: &[u8] = b"PK\x03\x04";
const XML: [&[u8]; 4] = [b"<?xml", b"<!--", b"<gpx", b"<fcd-export"];

/// What is not read. The first three are reached only in a build without their feature.
const UNREAD: [(&[u8], &str); 15] = [
    (PARQUET, "a Parquet file, which needs the feature `parquet`"),
    (ZIP, "a zip archive, or a workbook, which needs the feature `xlsx`"),
    (XML[0], "XML, which needs the feature `xml`"),
    (b"\xD0\xCF\x11\xE0", "a workbook in the old binary format, or one with a password"),
    (b"\x89HDF", "an HDF5 file"),
    (b"\x93NUMPY", "a NumPy array"),
    (b"SQLite format", "an SQLite database"),
    (b"BZh9", "compressed with bzip2"),
    (b"\xFD7zXZ", "compressed with xz"),
    (b"\x28\xB5\x2F\xFD", "compressed with zstd"),
    (b"\xFF\xFE\0\0", "UTF-32 text"),
    (b"{", "JSON"),
    (b"[{", "JSON"),
    (b"[\n ", "JSON"),
    (b"[\r\n ", "JSON"),
];

/// Reads every sample. `rest` is what follows `bytes`, if a large text is tried piece by piece.
pub fn read(
    bytes: Cow<'_, [u8]>,
    rest: Option<Pieces<'_>>,
    options: &TrackOptions,
    log: &mut Log,
) -> Result<Recording, TrackError> {
    let bytes = unpack::unpack(bytes, log)?;
    if options.sheet.is_some() && !bytes.starts_with(ZIP) {
        log.warn("--sheet (`sheet` under [tracks]) is not used, as the file is no workbook");
    }
    #[cfg(feature = "parquet")]
    if bytes.starts_with(PARQUET) {
        return parquet::read(bytes.into_owned(), options, log);
    }
    #[cfg(feature = "xlsx")]
    if bytes.starts_with(ZIP) {
        return workbook::read(&bytes, options, log);
    }
    let is_xml = |text: &[u8]| XML.iter().any(|start| text.trim_ascii_start().starts_with(start));
    if !(cfg!(feature = "xml") && is_xml(&bytes))
        && let Some((_, format)) = UNREAD.iter().find(|(magic, _)| bytes.starts_with(magic))
    {
        return Err(TrackError::new(format!("is {format}; export the table as CSV, plain or gzipped")));
    }
    let text = decode::decode(bytes, options.text_encoding()?, log)?;
    #[cfg(feature = "xml")]
    if is_xml(&text) {
        return if rest.is_some() { Err(pieces::not_plain()) } else { xml::read(&text, options, log) };
    }

    let opened = text::open(&text, None);
    let has_names = |head: &super::table::Head| {
        head.header.as_ref().is_some_and(|header| header.labels.iter().any(|label| label.is_spatial()))
    };
    let is_named = opened.as_ref().is_ok_and(|(head, _)| has_names(head) || options.columns.is_some());
    if !is_named && is_binary(&text) {
        return Err(TrackError::new(format!(
            "is a binary file; export the table as CSV, or if it is text, name its encoding with {ENCODING_FLAG}"
        )));
    }
    let (head, mut body) = opened?;
    log.decide("separator", body.grid.separator.name());
    log.decide("rows", format!("from line {}", head.first_line.unwrap_or(1)));
    if !is_named && options.column.is_empty() && kitti::is_pose(&head.first_row) {
        return if rest.is_some() { Err(pieces::not_plain()) } else { kitti::read(head, body.grid, options, log) };
    }
    body.rest = rest;
    convert::convert(head, &mut body, options, log)
}

/// Text has none of the first control characters, though it may be padded with zeros.
fn is_binary(text: &[u8]) -> bool {
    let end = text.iter().rposition(|byte| *byte != 0).map_or(text.len(), |last| last + 1);
    text[..end].iter().take(4096).any(|byte| *byte < b'\t')
}

/// Runs another crate's reader, which may panic on a damaged file.
#[cfg(any(feature = "parquet", feature = "xlsx"))]
fn guarded<T>(format: &str, read: impl FnOnce() -> Result<T, TrackError>) -> Result<T, TrackError> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(read))
        .unwrap_or_else(|_| Err(TrackError::new(format!("is a damaged {format}"))))
}
