//! Tables as CSV. Numbers take the fewest digits that read back exactly.

use std::io;

use super::{Cell, Column, Encoder, Kind};

pub struct Csv(Vec<Ready>);

/// A column's cells that are already text.
#[derive(Default)]
struct Ready {
    names: Vec<String>,
    /// The latest double's bits and digits, since the time is the same in all rows of a tick.
    double: (Option<u64>, String),
}

impl Csv {
    pub fn new(columns: Vec<Column>, out: &mut Vec<u8>) -> Self {
        out.extend(columns.iter().map(|column| column.name).collect::<Vec<_>>().join(",").bytes().chain(*b"\n"));
        let ready = |column: Column| match column.kind {
            Kind::Name(names) => Ready { names: names.iter().map(|name| quoted(name)).collect(), ..Ready::default() },
            _ => Ready::default(),
        };
        Self(columns.into_iter().map(ready).collect())
    }
}

impl Encoder for Csv {
    fn push(&mut self, row: &[Cell], out: &mut Vec<u8>) -> io::Result<()> {
        for (cell, ready) in row.iter().zip(&mut self.0) {
            let mut write = |text: &str| out.extend_from_slice(text.as_bytes());
            match *cell {
                Cell::Whole(number) => write(itoa::Buffer::new().format(number)),
                // Adding zero turns -0.0 into 0.0.
                Cell::Float(number) => write(zmij::Buffer::new().format(number + 0.0)),
                Cell::Double(number) => {
                    let (bits, digits) = &mut ready.double;
                    if bits.replace(number.to_bits()) != Some(number.to_bits()) {
                        zmij::Buffer::new().format(number).clone_into(digits);
                    }
                    write(digits);
                }
                Cell::Flag(flag) => write(if flag { "true" } else { "false" }),
                Cell::Name(number) => write(&ready.names[number]),
                Cell::Empty => {}
            }
            out.push(b',');
        }
        out.pop();
        out.push(b'\n');
        Ok(())
    }
}

/// A name as a cell. An apostrophe keeps a spreadsheet from running it as a formula.
fn quoted(name: &str) -> String {
    let guard = if name.starts_with(['=', '+', '-', '@', '\t', '\r']) { "'" } else { "" };
    // Semicolons and tabs are quoted too, since a spreadsheet may split on them whatever we write.
    if name.contains([',', ';', '\t', '"', '\n', '\r']) {
        format!("\"{guard}{}\"", name.replace('"', "\"\""))
    } else {
        format!("{guard}{name}")
    }
}
