//! Tables as Parquet. Rows are gathered by column, and written a row group at a time.

use std::io;
use std::sync::Arc;

use parquet::basic::{Compression, Encoding, LogicalType, Repetition, Type as Physical};
use parquet::data_type::{BoolType, ByteArray, ByteArrayType, DoubleType, FloatType, Int64Type};
use parquet::errors::Result;
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::{SerializedColumnWriter, SerializedFileWriter};
use parquet::schema::types::Type;

use super::{Cell, Column, Encoder, Kind};

/// Enough for readers to be quick, and few enough to take little memory.
const ROWS_A_GROUP: usize = 1 << 16;
/// Names are spelled out for this many rows at a time.
const NAMES_A_BATCH: usize = 1024;

pub struct Parquet {
    /// It writes to memory, so that a failed write keeps its own kind of error.
    file: SerializedFileWriter<Vec<u8>>,
    columns: Vec<Gathered>,
    rows: usize,
}

/// One column of the coming row group.
struct Gathered {
    values: Values,
    /// For a column that may be empty: 1 for each row that has a value, and 0 for the others.
    levels: Option<Vec<i16>>,
}

enum Values {
    Wholes(Vec<i64>),
    Floats(Vec<f32>),
    Doubles(Vec<f64>),
    Flags(Vec<bool>),
    /// Each row's number, and the names.
    Names(Vec<u32>, Vec<ByteArray>),
}

impl Parquet {
    pub fn new(columns: Vec<Column>) -> Result<Self> {
        // Hashing or packing measured floats takes time and saves little.
        let mut properties = WriterProperties::builder()
            .set_dictionary_enabled(false)
            .set_statistics_enabled(EnabledStatistics::None)
            .set_offset_index_disabled(true);
        let (mut fields, mut gathered) = (Vec::new(), Vec::new());
        for Column { name, kind, may_be_empty } in columns {
            let (physical, values) = match kind {
                Kind::Whole => (Physical::INT64, Values::Wholes(Vec::new())),
                Kind::Float => (Physical::FLOAT, Values::Floats(Vec::new())),
                Kind::Double => (Physical::DOUBLE, Values::Doubles(Vec::new())),
                Kind::Flag => (Physical::BOOLEAN, Values::Flags(Vec::new())),
                Kind::Name(names) => {
                    let names = names.into_iter().map(|name| name.into_bytes().into());
                    (Physical::BYTE_ARRAY, Values::Names(Vec::new(), names.collect()))
                }
            };
            // Ticks and times have statistics, by which a reader skips to a moment.
            let counted = EnabledStatistics::Chunk;
            properties = match physical {
                Physical::INT64 => properties
                    .set_column_encoding(name.into(), Encoding::DELTA_BINARY_PACKED)
                    .set_column_statistics_enabled(name.into(), counted),
                Physical::DOUBLE => properties
                    .set_column_compression(name.into(), Compression::SNAPPY)
                    .set_column_statistics_enabled(name.into(), counted),
                Physical::BYTE_ARRAY => properties.set_column_dictionary_enabled(name.into(), true),
                _ => properties,
            };
            let field = Type::primitive_type_builder(name, physical)
                .with_repetition(if may_be_empty { Repetition::OPTIONAL } else { Repetition::REQUIRED })
                .with_logical_type((physical == Physical::BYTE_ARRAY).then_some(LogicalType::String));
            fields.push(Arc::new(field.build()?));
            gathered.push(Gathered { values, levels: may_be_empty.then(Vec::new) });
        }
        let schema = Type::group_type_builder("schema").with_fields(fields).build()?;
        let file = SerializedFileWriter::new(Vec::new(), Arc::new(schema), Arc::new(properties.build()))?;
        Ok(Self { file, columns: gathered, rows: 0 })
    }

    fn write_group(&mut self, out: &mut Vec<u8>) -> Result<()> {
        let mut group = self.file.next_row_group()?;
        for gathered in &mut self.columns {
            let Some(mut column) = group.next_column()? else { break };
            gathered.move_into(&mut column)?;
            column.close()?;
        }
        group.close()?;
        self.rows = 0;
        // A row group is megabytes, so it changes hands without a copy where it can.
        if out.is_empty() {
            std::mem::swap(out, self.file.inner_mut())
        } else {
            out.append(self.file.inner_mut())
        }
        Ok(())
    }
}

impl Encoder for Parquet {
    fn push(&mut self, row: &[Cell], out: &mut Vec<u8>) -> io::Result<()> {
        for (cell, Gathered { values, levels }) in row.iter().zip(&mut self.columns) {
            match (*cell, values) {
                // Adding zero turns -0.0 into 0.0, as in CSV.
                (Cell::Float(number), Values::Floats(values)) => values.push(number + 0.0),
                (Cell::Whole(number), Values::Wholes(values)) => values.push(number as i64),
                (Cell::Double(number), Values::Doubles(values)) => values.push(number),
                (Cell::Flag(flag), Values::Flags(values)) => values.push(flag),
                (Cell::Name(number), Values::Names(values, _)) => values.push(number as u32),
                (Cell::Empty, _) if levels.is_some() => {}
                _ => return Err(io::Error::other("a cell is not of its column's kind")),
            }
            if let Some(levels) = levels {
                levels.push(i16::from(!matches!(cell, Cell::Empty)));
            }
        }
        self.rows += 1;
        if self.rows == ROWS_A_GROUP {
            self.write_group(out)?;
        }
        Ok(())
    }

    fn finish(&mut self, out: &mut Vec<u8>) -> io::Result<()> {
        if self.rows > 0 {
            self.write_group(out)?;
        }
        self.file.finish()?;
        out.append(self.file.inner_mut());
        Ok(())
    }
}

impl Gathered {
    fn move_into(&mut self, column: &mut SerializedColumnWriter<'_>) -> Result<()> {
        let levels = self.levels.as_deref();
        match &mut self.values {
            Values::Wholes(all) => column.typed::<Int64Type>().write_batch(all.drain(..).as_slice(), levels, None),
            Values::Floats(all) => column.typed::<FloatType>().write_batch(all.drain(..).as_slice(), levels, None),
            Values::Doubles(all) => column.typed::<DoubleType>().write_batch(all.drain(..).as_slice(), levels, None),
            Values::Flags(all) => column.typed::<BoolType>().write_batch(all.drain(..).as_slice(), levels, None),
            Values::Names(numbers, names) => write_names(column, numbers.drain(..).as_slice(), names, levels),
        }?;
        self.levels.iter_mut().for_each(Vec::clear);
        Ok(())
    }
}

/// A name's clone is an atomic operation, so one is made only where a batch differs from the one before.
fn write_names(
    column: &mut SerializedColumnWriter<'_>,
    mut numbers: &[u32],
    names: &[ByteArray],
    levels: Option<&[i16]>,
) -> Result<usize> {
    let (mut spelled, mut spelled_numbers) = (vec![ByteArray::new(); NAMES_A_BATCH], [u32::MAX; NAMES_A_BATCH]);
    let rows = levels.map_or(numbers.len(), <[i16]>::len);
    for start in (0..rows).step_by(NAMES_A_BATCH) {
        let batch = start..rows.min(start + NAMES_A_BATCH);
        let levels = levels.map(|levels| &levels[batch.clone()]);
        let count = levels.map_or(batch.len(), |levels| levels.iter().filter(|level| **level == 1).count());
        for ((name, known), number) in spelled.iter_mut().zip(&mut spelled_numbers).zip(&numbers[..count]) {
            if known != number {
                (*name, *known) = (names[*number as usize].clone(), *number);
            }
        }
        column.typed::<ByteArrayType>().write_batch(&spelled[..count], levels, None)?;
        numbers = &numbers[count..];
    }
    Ok(rows)
}
