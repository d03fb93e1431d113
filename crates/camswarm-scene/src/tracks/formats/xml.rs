//! What GPX and SUMO's XML share: a walk through the elements that yields rows of text.

use std::borrow::Cow;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::{gpx, sumo};
use crate::tracks::convert::{self, Converter, Recording};
use crate::tracks::error::{TrackError, quoted};
use crate::tracks::options::TrackOptions;
use crate::tracks::report::Log;
use crate::tracks::table::{Body, Cell, Head, Row};

/// One kind of document, as the rows that it holds.
pub trait Dialect {
    /// Fills `cells` with the next row, if there is one.
    fn next_row(&mut self, elements: &mut Elements, cells: &mut [String]) -> Result<bool, TrackError>;
}

pub fn read(text: &[u8], options: &TrackOptions, log: &mut Log) -> Result<Recording, TrackError> {
    let text = String::from_utf8_lossy(text);
    let (format, names, mut document) = open(&text)?;
    log.decide("format", format);
    if !document.advance()? {
        return Err(TrackError::new(format!("is {format} without any recorded position")));
    }
    // A planned route has no times. A file of only those is a table without that column.
    document.is_timed = true;
    if document.cells[0].is_empty() {
        document.untimed = 1;
        if !document.advance()? {
            (_, _, document) = open(&text)?;
            document.advance()?;
        }
    }
    let names =
        names.iter().map(|name| if *name == "time" && !document.is_timed { "" } else { name }.to_owned()).collect();
    convert::convert(Head::named(names, document.cells.clone()), &mut document, options, log)
}

/// The format's name, its columns, and the document before its first row.
fn open(text: &str) -> Result<(&'static str, &'static [&'static str], Document<'_>), TrackError> {
    let mut elements = Elements { reader: Reader::from_str(text), text, depth: 0, level: 0, start: 0 };
    let root = elements.next()?.map(|root| root.local_name().into_inner().to_owned()).unwrap_or_default();
    let (format, names, dialect): (_, &[&str], Box<dyn Dialect>) = match root.as_str() {
        "gpx" => ("GPX", &gpx::NAMES, Box::<gpx::Gpx>::default()),
        "fcd-export" => {
            ("SUMO's floating-car data", sumo::names(&text[..elements.start]), Box::new(sumo::Sumo::new(text)))
        }
        _ => {
            let cause = format!("is XML with the root {}; only GPX and SUMO's fcd-export are read", quoted(root));
            return Err(TrackError::new(cause));
        }
    };
    Ok((
        format,
        names,
        Document { elements, dialect, cells: vec![String::new(); names.len()], is_timed: false, untimed: 0 },
    ))
}

/// The start tags of a document, in order.
pub struct Elements<'a> {
    reader: Reader<&'a [u8]>,
    text: &'a str,
    /// How many elements are open.
    depth: usize,
    /// How many elements enclose the last one found.
    pub level: usize,
    /// Where the last one begins.
    start: usize,
}

impl<'a> Elements<'a> {
    pub fn next(&mut self) -> Result<Option<BytesStart<'a>>, TrackError> {
        self.next_within(0)
    }

    /// The next element, unless fewer than `depth` are open before it comes.
    pub fn next_within(&mut self, depth: usize) -> Result<Option<BytesStart<'a>>, TrackError> {
        while self.depth >= depth {
            let start = self.reader.buffer_position() as usize;
            let (element, opens) = match self.reader.read_event().map_err(|error| self.damaged(error))? {
                Event::Start(element) => (element, 1),
                Event::Empty(element) => (element, 0),
                Event::End(_) => {
                    self.depth = self.depth.saturating_sub(1);
                    continue;
                }
                Event::Eof if self.depth > 0 => return Err(self.damaged("it ends before its elements are closed")),
                Event::Eof => break,
                _ => continue,
            };
            (self.start, self.level, self.depth) = (start, self.depth, self.depth + opens);
            return Ok(Some(element));
        }
        Ok(None)
    }

    /// The text within the element just found.
    pub fn content(&mut self, element: &BytesStart) -> Result<String, TrackError> {
        if self.depth == self.level {
            return Ok(String::new());
        }
        self.depth = self.level;
        let raw = self.reader.read_text(element.name()).map_err(|error| self.damaged(error))?;
        let text = match raw.trim().strip_prefix("<![CDATA[").and_then(|rest| rest.strip_suffix("]]>")) {
            Some(literal) => Cow::from(literal),
            None => quick_xml::escape::unescape(&raw).map_err(|error| self.damaged(error))?,
        };
        Ok(text.trim().to_owned())
    }

    /// Sets each cell to the attribute of the same place in `keys`, or empties it.
    pub fn attributes(&self, element: &BytesStart, keys: &[&str], cells: &mut [String]) -> Result<(), TrackError> {
        cells.iter_mut().take(keys.len()).for_each(String::clear);
        for attribute in element.attributes() {
            let attribute = attribute.map_err(|error| self.damaged(error))?;
            if let Some(column) = keys.iter().position(|key| *key == attribute.key.into_inner()) {
                let value = attribute.normalized_value(XmlVersion::Implicit1_0).map_err(|error| self.damaged(error))?;
                cells[column].push_str(&value);
            }
        }
        Ok(())
    }

    fn damaged(&self, cause: impl ToString) -> TrackError {
        let cause = cause.to_string().replace(char::is_control, " ");
        TrackError::new(format!("is damaged XML: {cause}"))
            .at(self.text.as_bytes(), self.reader.buffer_position() as usize)
    }
}

struct Document<'a> {
    elements: Elements<'a>,
    dialect: Box<dyn Dialect>,
    cells: Vec<String>,
    /// Whether rows without a time are left out, and how many have been.
    is_timed: bool,
    untimed: usize,
}

impl Document<'_> {
    fn advance(&mut self) -> Result<bool, TrackError> {
        while self.dialect.next_row(&mut self.elements, &mut self.cells)? {
            if !self.is_timed || !self.cells[0].is_empty() {
                return Ok(true);
            }
            self.untimed += 1;
        }
        Ok(false)
    }
}

impl Body for Document<'_> {
    fn read(&mut self, converter: &mut Converter, log: &mut Log) -> Result<(), TrackError> {
        converter.take(self)?;
        while self.advance()? {
            converter.take(self)?;
        }
        if self.untimed > 0 {
            log.warn(format!("positions without a time are left out: {}", self.untimed));
        }
        Ok(())
    }
}

impl Row for Document<'_> {
    fn width(&self) -> usize {
        self.cells.len()
    }

    fn cell(&self, column: usize) -> Cell<'_> {
        self.cells.get(column).map_or(Cell::EMPTY, |cell| Cell::Text(cell.as_bytes()))
    }

    fn place(&self, error: TrackError) -> TrackError {
        error.at(self.elements.text.as_bytes(), self.elements.start)
    }
}
