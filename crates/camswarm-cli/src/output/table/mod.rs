//! The writer of every table. An output names its columns and pushes rows, and the file's name decides the format.

mod csv;
mod json_lines;
mod kept;
mod parquet;

use std::io::{self, Write};

use camswarm_scene::Scene;
use flate2::Compression;
use flate2::write::GzEncoder;

use super::Place;
pub use kept::{KeptColumn, KeptValues};

/// Encoded bytes are passed on once there are this many.
const CHUNK_BYTES: usize = 1 << 16;
/// About the most memory that a table takes, beside its names.
pub const MOST_BYTES: u64 = 16 << 20;
/// What each of a column's names takes.
pub const BYTES_A_NAME: u64 = 150;

pub struct Column {
    name: &'static str,
    kind: Kind,
    may_be_empty: bool,
}

pub enum Kind {
    Whole,
    Float,
    Double,
    Flag,
    /// One of these, which a cell gives by its number.
    Name(Vec<String>),
}

/// A value of its column's kind.
#[derive(Clone, Copy)]
pub enum Cell {
    Whole(u64),
    Float(f32),
    Double(f64),
    Flag(bool),
    Name(usize),
    Empty,
}

impl Column {
    pub fn new(name: &'static str, kind: Kind) -> Self {
        Self { name, kind, may_be_empty: false }
    }

    pub fn of_names(name: &'static str, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self::new(name, Kind::Name(names.into_iter().map(Into::into).collect()))
    }

    pub fn of_targets(scene: &Scene) -> Self {
        Self::of_names("target", (0..scene.target_count()).filter_map(|target| scene.target_name(target)))
    }

    pub fn of_floats(names: &[&'static str]) -> impl Iterator<Item = Self> {
        names.iter().map(|name| Self::new(name, Kind::Float))
    }

    pub fn or_empty(self) -> Self {
        Self { may_be_empty: true, ..self }
    }
}

/// What a table is written as, unless its name says Parquet.
#[derive(Clone, Copy)]
pub enum Text {
    Csv,
    JsonLines,
}

/// Turns rows into a format's bytes, which it adds to `out`.
trait Encoder {
    fn push(&mut self, row: &[Cell], out: &mut Vec<u8>) -> io::Result<()>;

    fn finish(&mut self, _out: &mut Vec<u8>) -> io::Result<()> {
        Ok(())
    }
}

pub struct Table {
    encoder: Box<dyn Encoder>,
    encoded: Vec<u8>,
    gzip: Option<GzEncoder<Vec<u8>>>,
}

impl Table {
    pub fn new(place: &Place, text: Text, columns: Vec<Column>) -> io::Result<Self> {
        let name = place.path().map(|path| path.to_string_lossy().to_lowercase()).unwrap_or_default();
        let unpacked = name.strip_suffix(".gz");
        let mut encoded = Vec::new();
        let encoder: Box<dyn Encoder> = match (place, text) {
            (Place::Memory(shelf), _) => Box::new(kept::Keeper::new(columns, shelf)),
            _ if unpacked.unwrap_or(&name).ends_with(".parquet") => Box::new(parquet::Parquet::new(columns)?),
            (_, Text::Csv) => Box::new(csv::Csv::new(columns, &mut encoded)),
            (_, Text::JsonLines) => Box::new(json_lines::JsonLines::new(columns)),
        };
        // Digits pack hardly better at the slower levels.
        Ok(Self { encoder, encoded, gzip: unpacked.map(|_| GzEncoder::new(Vec::new(), Compression::new(2))) })
    }

    /// Adds a row, with a cell for each column.
    #[inline]
    pub fn push(&mut self, row: &[Cell], out: &mut impl Write) -> io::Result<()> {
        self.encoder.push(row, &mut self.encoded)?;
        if self.encoded.len() < CHUNK_BYTES { Ok(()) } else { self.pass_on(out) }
    }

    pub fn finish(&mut self, out: &mut impl Write) -> io::Result<()> {
        self.encoder.finish(&mut self.encoded)?;
        self.pass_on(out)?;
        self.gzip.take().map_or(Ok(()), |gzip| out.write_all(&gzip.finish()?))
    }

    fn pass_on(&mut self, out: &mut impl Write) -> io::Result<()> {
        let ready = match &mut self.gzip {
            Some(gzip) => {
                gzip.write_all(&self.encoded)?;
                self.encoded.clear();
                gzip.get_mut()
            }
            None => &mut self.encoded,
        };
        out.write_all(ready)?;
        ready.clear();
        Ok(())
    }
}
