//! Tables as whole columns in memory, with the types and values that Parquet would give back.

use std::io::{self, ErrorKind};

use super::{Cell, Column, Encoder, Kind};
use crate::output::Shelf;

/// The widest row of any table, in bytes.
const BYTES_A_ROW: u64 = 90;
/// Memory is asked for this many rows at a time at least.
const LEAST_GROWTH: usize = 1 << 16;

pub struct KeptColumn {
    pub name: &'static str,
    /// A row without a value has a zero.
    pub values: KeptValues,
    /// For a column that may be empty, the rows that have a value.
    pub present: Option<Vec<bool>>,
}

pub enum KeptValues {
    Wholes(Vec<i64>),
    Floats(Vec<f32>),
    Doubles(Vec<f64>),
    Flags(Vec<bool>),
    /// Each row's number, and the names.
    Names(Vec<i32>, Vec<String>),
}

pub struct Keeper {
    columns: Vec<KeptColumn>,
    rows: usize,
    /// The rows that memory is known to have room for.
    room: usize,
    shelf: Shelf,
}

impl Keeper {
    pub fn new(columns: Vec<Column>, shelf: &Shelf) -> Self {
        let columns = columns.into_iter().map(|Column { name, kind, may_be_empty }| {
            let values = match kind {
                Kind::Whole => KeptValues::Wholes(Vec::new()),
                Kind::Float => KeptValues::Floats(Vec::new()),
                Kind::Double => KeptValues::Doubles(Vec::new()),
                Kind::Flag => KeptValues::Flags(Vec::new()),
                Kind::Name(names) => KeptValues::Names(Vec::new(), names),
            };
            KeptColumn { name, values, present: may_be_empty.then(Vec::new) }
        });
        Self { columns: columns.collect(), rows: 0, room: LEAST_GROWTH, shelf: shelf.clone() }
    }
}

impl Encoder for Keeper {
    fn push(&mut self, row: &[Cell], _out: &mut Vec<u8>) -> io::Result<()> {
        // The vectors are about to double, and would end the host if they could not.
        if self.rows == self.room {
            if !camswarm_scene::has_room_for(self.rows as u64 * BYTES_A_ROW) {
                let message = format!("more than {} rows do not fit; have them written to disk", self.rows);
                return Err(io::Error::new(ErrorKind::OutOfMemory, message));
            }
            self.room *= 2;
        }
        for (cell, KeptColumn { values, present, .. }) in row.iter().zip(&mut self.columns) {
            match (*cell, values) {
                // Adding zero turns -0.0 into 0.0, as in a file.
                (Cell::Float(number), KeptValues::Floats(all)) => all.push(number + 0.0),
                (Cell::Whole(number), KeptValues::Wholes(all)) => all.push(number as i64),
                (Cell::Double(number), KeptValues::Doubles(all)) => all.push(number),
                (Cell::Flag(flag), KeptValues::Flags(all)) => all.push(flag),
                (Cell::Name(number), KeptValues::Names(all, _)) => all.push(number as i32),
                (Cell::Empty, KeptValues::Floats(all)) => all.push(0.0),
                (Cell::Empty, KeptValues::Wholes(all)) => all.push(0),
                (Cell::Empty, KeptValues::Names(all, _)) => all.push(0),
                _ => return Err(io::Error::other("a cell is not of its column's kind")),
            }
            if let Some(present) = present {
                present.push(!matches!(cell, Cell::Empty));
            }
        }
        self.rows += 1;
        Ok(())
    }

    fn finish(&mut self, _out: &mut Vec<u8>) -> io::Result<()> {
        self.shelf.lock().columns = std::mem::take(&mut self.columns);
        Ok(())
    }
}
