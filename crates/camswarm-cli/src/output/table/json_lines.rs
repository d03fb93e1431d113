//! Tables as JSON Lines: an object for each row.

use std::io;

use serde::Serializer;
use serde::ser::SerializeMap;

use super::{Cell, Column, Encoder, Kind};

pub struct JsonLines(Vec<Column>);

impl JsonLines {
    pub fn new(columns: Vec<Column>) -> Self {
        Self(columns)
    }
}

impl Encoder for JsonLines {
    fn push(&mut self, row: &[Cell], out: &mut Vec<u8>) -> io::Result<()> {
        let mut serializer = serde_json::Serializer::new(&mut *out);
        let mut object = serializer.serialize_map(None)?;
        for (cell, Column { name, kind, .. }) in row.iter().zip(&self.0) {
            match (cell, kind) {
                (Cell::Whole(number), _) => object.serialize_entry(name, number),
                (Cell::Float(number), _) => object.serialize_entry(name, number),
                (Cell::Double(number), _) => object.serialize_entry(name, number),
                (Cell::Flag(flag), _) => object.serialize_entry(name, flag),
                (Cell::Name(number), Kind::Name(names)) => object.serialize_entry(name, &names[*number]),
                (Cell::Name(_) | Cell::Empty, _) => object.serialize_entry(name, &()),
            }?;
        }
        object.end()?;
        out.push(b'\n');
        Ok(())
    }
}
