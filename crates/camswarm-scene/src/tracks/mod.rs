//! Reads trajectory files as people have them: tables of who was where, and when.
//!
//! Text and KITTI poses are always read. The features `parquet`, `xlsx` and `xml` add Parquet, workbooks, and GPX and
//! SUMO's floating-car data.
//!
//! ```
//! use camswarm_scene::tracks::{TrackOptions, Tracks, Unit};
//!
//! let file = "time;id;x;y\n0;ball;0;0\n0,5;ball;0;100\n";
//! let tracks = Tracks::from_bytes("ball.csv", file.as_bytes(), &TrackOptions::new().unit(Unit::Cm))?;
//! let halfway = tracks.tracks()[0].pose_at(0.25).unwrap();
//! assert_eq!(halfway.position, [0.0, 0.5, 0.0]);
//! # Ok::<(), camswarm_scene::tracks::TrackError>(())
//! ```

mod agreement;
mod assemble;
mod axes;
mod choice;
mod columns;
mod convert;
mod error;
mod facing;
mod formats;
mod frame;
mod geographic;
mod label;
mod limits;
mod naming;
mod notes;
mod number;
mod options;
mod packed;
mod plausible;
mod report;
mod roster;
mod stamp;
mod table;
mod text;
mod totals;
mod track;
mod units;

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::Path;

pub use axes::{Axes, BodyAxes};
pub use error::TrackError;
#[doc(hidden)]
pub use frame::{FrameColumn, FrameValues};
pub use options::{TrackOptions, Unit, Up};
pub use report::TrackReport;
use text::pieces;
pub use track::{Track, TrackPose};

/// Every target of one trajectory file. Its first sample is time 0.
#[derive(Debug, Clone)]
pub struct Tracks {
    tracks: Vec<Track>,
    report: TrackReport,
    /// The fingerprint from before the rotations were corrected, if they were.
    written_fingerprint: Option<u64>,
    /// That of their file or data frame.
    name: String,
}

impl Tracks {
    /// Reads a file.
    ///
    /// # Errors
    /// If the file cannot be read, is over a limit, holds a bad cell, or is ambiguous and `options` do not settle it.
    pub fn read(path: impl AsRef<Path>, options: &TrackOptions) -> Result<Self, TrackError> {
        let path = path.as_ref();
        let name = path.display().to_string();
        let large = pieces::PIECE_BYTES..=limits::FILE_BYTES;
        if path.metadata().is_ok_and(|file| file.is_file() && large.contains(&file.len()))
            && options.encoding.is_none()
            && let Ok(mut file) = File::open(path)
            && let Ok(tracks) = Self::parse_pieces(&mut file, pieces::PIECE_BYTES, options)
        {
            return Self::named(Ok(tracks), &name);
        }
        Self::named(formats::unpack::load(path).and_then(|bytes| Self::parse(bytes.into(), None, options)), &name)
    }

    /// Reads a file's contents. `name` stands for the file in errors.
    ///
    /// # Errors
    /// As for [`Tracks::read`].
    pub fn from_bytes(name: &str, bytes: &[u8], options: &TrackOptions) -> Result<Self, TrackError> {
        Self::named(Self::parse(bytes.into(), None, options), name)
    }

    fn named(read: Result<Self, TrackError>, name: &str) -> Result<Self, TrackError> {
        read.map(|tracks| Self { name: name.to_owned(), ..tracks }).map_err(|error| error.in_file(name))
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    fn parse_pieces(source: &mut dyn Read, size: u64, options: &TrackOptions) -> Result<Self, TrackError> {
        let mut rest = pieces::Pieces::new(source, size);
        let first = rest.next_piece()?.to_vec();
        Self::parse(first.into(), Some(rest), options)
    }

    fn parse(
        bytes: Cow<'_, [u8]>,
        rest: Option<pieces::Pieces<'_>>,
        options: &TrackOptions,
    ) -> Result<Self, TrackError> {
        options.validate()?;
        let mut log = report::Log::default();
        let recording = formats::read(bytes, rest, options, &mut log)?;
        assemble::assemble(recording, options, log)
    }

    /// The targets, never none: whole-number ids in numeric order, then the other names in text order.
    pub fn tracks(&self) -> &[Track] {
        &self.tracks
    }

    /// How many positions were read, repeated stamps included.
    pub fn sample_count(&self) -> usize {
        self.report.samples
    }

    /// Seconds from the first sample to the last, 0 or more.
    pub fn duration(&self) -> f64 {
        self.report.duration
    }

    /// The least x, y and z of any sample: metres, Z up, with the origin not taken off.
    pub fn min(&self) -> [f64; 3] {
        self.report.min
    }

    /// The greatest x, y and z of any sample: metres, Z up, with the origin not taken off.
    pub fn max(&self) -> [f64; 3] {
        self.report.max
    }

    /// Metres taken off every pose so that map coordinates keep their precision in 32 bits.
    ///
    /// Whole kilometres, and zero on each axis where the middle of the file is within 2 km of zero.
    pub fn origin(&self) -> [f64; 3] {
        self.report.origin
    }

    /// For a file in degrees, the latitude and longitude at which x and y are 0: those of its first sample.
    pub fn geographic_origin(&self) -> Option<[f64; 2]> {
        self.report.geographic_origin
    }

    /// Whether the file gives rotations. Targets without them face the way they move.
    pub fn has_rotation(&self) -> bool {
        self.report.has_rotation
    }

    /// Doubts about how the file was read, each with its remedy.
    pub fn warnings(&self) -> &[String] {
        &self.report.warnings
    }

    /// A hash of all that the poses depend on, by which a saved run knows its file.
    pub(crate) fn fingerprint(&self) -> u64 {
        self.written_fingerprint.unwrap_or_else(|| track::fingerprint(&self.tracks, self.origin()))
    }

    /// What was found and every decision taken, to print or serialise.
    pub fn report(&self) -> &TrackReport {
        &self.report
    }
}
