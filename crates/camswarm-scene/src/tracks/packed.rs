//! Tracks as bytes, so that what was read on one machine is the same on another. It is no format for storage.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::report::Decision;
use super::track::Key;
use super::{Track, TrackError, TrackReport, Tracks};

const VERSION: &str = env!("CARGO_PKG_VERSION");

#[derive(Serialize, Deserialize)]
struct Packed<'a> {
    tracks: Vec<PackedTrack<'a>>,
    written_fingerprint: Option<u64>,
    name: Cow<'a, str>,
    samples: usize,
    duration: f64,
    /// The least, the greatest and the origin.
    places: [[f64; 3]; 3],
    geographic_origin: Option<[f64; 2]>,
    has_rotation: bool,
    decisions: Cow<'a, [Decision]>,
    warnings: Cow<'a, [String]>,
}

#[derive(Serialize, Deserialize)]
struct PackedTrack<'a> {
    name: Cow<'a, str>,
    keys: Cow<'a, [Key]>,
    rotations: Cow<'a, [[f32; 4]]>,
    max_gap: f64,
    span: [f64; 2],
}

impl Tracks {
    /// All that was read, for [`Tracks::unpack`] in the same version of camswarm.
    #[doc(hidden)]
    pub fn pack(&self) -> Vec<u8> {
        let tracks = self.tracks.iter().map(|Track { name, keys, rotations, max_gap, span }| PackedTrack {
            name: Cow::Borrowed(name),
            keys: Cow::Borrowed(keys),
            rotations: Cow::Borrowed(rotations),
            max_gap: *max_gap,
            span: *span,
        });
        let TrackReport { samples, duration, min, max, origin, geographic_origin, has_rotation, .. } = self.report;
        let packed = Packed {
            tracks: tracks.collect(),
            written_fingerprint: self.written_fingerprint,
            name: Cow::Borrowed(&self.name),
            samples,
            duration,
            places: [min, max, origin],
            geographic_origin,
            has_rotation,
            decisions: Cow::Borrowed(&self.report.decisions),
            warnings: Cow::Borrowed(&self.report.warnings),
        };
        // Writing plain data to a vector cannot fail.
        postcard::to_allocvec(&(VERSION, packed)).unwrap_or_default()
    }

    /// # Errors
    /// If the bytes are not from [`Tracks::pack`] of this version.
    #[doc(hidden)]
    pub fn unpack(bytes: &[u8]) -> Result<Self, TrackError> {
        let is_sound = |it: &PackedTrack<'_>| !it.keys.is_empty() && [0, it.keys.len()].contains(&it.rotations.len());
        let (_, packed) = postcard::from_bytes::<(&str, Packed<'_>)>(bytes)
            .ok()
            .filter(|(version, packed)| *version == VERSION && packed.tracks.iter().all(is_sound))
            .ok_or_else(|| TrackError::new(format!("are damaged, or not from camswarm {VERSION}")))
            .map_err(|error| error.in_file("the tracks"))?;
        let Packed { samples, duration, places: [min, max, origin], geographic_origin, has_rotation, .. } = packed;
        let report = TrackReport {
            targets: packed.tracks.len(),
            samples,
            duration,
            min,
            max,
            origin,
            geographic_origin,
            has_rotation,
            decisions: packed.decisions.into_owned(),
            warnings: packed.warnings.into_owned(),
        };
        let tracks = packed.tracks.into_iter().map(|PackedTrack { name, keys, rotations, max_gap, span }| Track {
            name: name.into(),
            keys: keys.into(),
            rotations: rotations.into(),
            max_gap,
            span,
        });
        Ok(Self {
            tracks: tracks.collect(),
            report,
            written_fingerprint: packed.written_fingerprint,
            name: packed.name.into(),
        })
    }
}
