//! Parquet files, a batch of rows at a time. Only the columns in use are decoded.

use parquet::basic::{ConvertedType, LogicalType, TimeUnit};
use parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use parquet::data_type::{AsBytes, ByteArray, DataType};
use parquet::errors::ParquetError;
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::schema::types::ColumnDescPtr;

use super::guarded;
use crate::tracks::convert::{self, Converter, Recording};
use crate::tracks::error::{TrackError, over_limit, quoted};
use crate::tracks::label::Measure;
use crate::tracks::limits;
use crate::tracks::options::TrackOptions;
use crate::tracks::report::Log;
use crate::tracks::stamp::{DAY, SECOND};
use crate::tracks::table::{Body, Cell, Head, Header, Row};

const FORMAT: &str = "Parquet file";
const BATCH_ROWS: usize = 4096;

pub fn read(bytes: Vec<u8>, options: &TrackOptions, log: &mut Log) -> Result<Recording, TrackError> {
    log.decide("format", "Parquet");
    let mut file = File(guarded(FORMAT, || SerializedFileReader::new(bytes.into()).map_err(damaged))?);
    let columns = file.columns().to_vec();
    if columns.len() > limits::COLUMNS {
        return Err(over_limit(limits::COLUMNS, "columns"));
    }
    let names = columns.iter().map(|column| column.path().string()).collect();
    let group = file.0.metadata().row_groups().iter().position(|group| group.num_rows() > 0);
    let group = group.ok_or_else(|| TrackError::new("has no rows of data"))?;
    // A column that cannot be read is a mistake only if it comes to be used.
    let first_cell = |column: usize| {
        let mut batch = file.open(group, column).ok()?;
        batch.advance(1).ok()?;
        Some(String::from_utf8_lossy(&batch.cell(0).text()).into_owned())
    };
    let first_row = (0..columns.len()).map(|column| first_cell(column).unwrap_or_default()).collect();
    let mut head = Head::named(names, first_row);
    let stored = file.0.metadata().file_metadata().key_value_metadata().into_iter().flatten();
    if let Some((notes, header)) =
        stored.filter(|it| it.key == "pandas").find_map(|it| it.value.as_ref()).zip(head.header.as_mut())
    {
        take_durations(notes, header);
    }
    convert::convert(head, &mut file, options, log)
}

/// Parquet has no type for a duration, so pandas stores a count, and notes its unit.
fn take_durations(notes: &str, header: &mut Header) {
    let notes: serde_json::Value = serde_json::from_str(notes).unwrap_or_default();
    for column in notes["columns"].as_array().into_iter().flatten() {
        let unit = column["numpy_type"].as_str().and_then(|name| name.strip_prefix("timedelta64"));
        let place = header.written.iter().position(|name| column["field_name"] == *name);
        if let Some((unit, place)) = unit.zip(place) {
            header.labels[place].measure = Measure::from_text(unit);
        }
    }
}

struct File(SerializedFileReader<bytes::Bytes>);

impl File {
    fn columns(&self) -> &[ColumnDescPtr] {
        self.0.metadata().file_metadata().schema_descr().columns()
    }

    fn open(&self, group: usize, column: usize) -> Result<Batch, TrackError> {
        let schema = &self.columns()[column];
        let unread = |what: &str| TrackError::new(format!("{} holds {what}", quoted(schema.path().string())));
        if schema.max_rep_level() > 0 {
            return Err(unread("lists; give each number a column of its own"));
        }
        let kind = Kind::of(schema).ok_or_else(|| unread("16-bit floats; save them in 32 bits or more"))?;
        let reader = guarded(FORMAT, || {
            self.0.get_row_group(group).and_then(|it| it.get_column_reader(column)).map_err(damaged)
        })?;
        Ok(Batch { reader, kind, defined: schema.max_def_level(), values: Vec::new() })
    }
}

impl Body for File {
    fn read(&mut self, converter: &mut Converter, _: &mut Log) -> Result<(), TrackError> {
        let used = converter.used_columns();
        let mut batches = Batches { columns: self.columns().iter().map(|_| None).collect(), index: 0, row: 0 };
        for (group, metadata) in self.0.metadata().row_groups().iter().enumerate() {
            let mut left = usize::try_from(metadata.num_rows()).unwrap_or(usize::MAX);
            if left > limits::ROWS - batches.row as usize {
                return Err(over_limit(limits::ROWS, "rows"));
            }
            for &column in &used {
                batches.columns[column] = Some(self.open(group, column)?);
            }
            while left > 0 {
                let rows = left.min(BATCH_ROWS);
                batches.columns.iter_mut().flatten().try_for_each(|batch| batch.advance(rows))?;
                for index in 0..rows {
                    batches.index = index;
                    converter.take(&batches)?;
                    batches.row += 1;
                }
                left -= rows;
            }
        }
        Ok(())
    }
}

/// What a column's integers or bytes stand for.
#[derive(Clone, Copy)]
enum Kind {
    Plain,
    Unsigned,
    /// A count of this power of ten's parts.
    Decimal(i32),
    /// A count from 1970 or from midnight, of this many nanoseconds.
    Moment(i64),
    Uuid,
}

impl Kind {
    fn of(schema: &ColumnDescPtr) -> Option<Self> {
        use ConvertedType as Type;
        Some(match (schema.logical_type_ref(), schema.converted_type()) {
            (Some(LogicalType::Float16), _) => return None,
            (Some(LogicalType::Uuid), _) => Self::Uuid,
            (Some(LogicalType::Timestamp(time) | LogicalType::Time(time)), _) => Self::Moment(match time.unit {
                TimeUnit::MILLIS => SECOND / 1000,
                TimeUnit::MICROS => 1000,
                TimeUnit::NANOS => 1,
            }),
            (_, Type::TIMESTAMP_MILLIS | Type::TIME_MILLIS) => Self::Moment(SECOND / 1000),
            (_, Type::TIMESTAMP_MICROS | Type::TIME_MICROS) => Self::Moment(1000),
            (_, Type::DATE) => Self::Moment(DAY),
            (_, Type::DECIMAL) => Self::Decimal(schema.type_scale()),
            (_, Type::UINT_32 | Type::UINT_64) => Self::Unsigned,
            _ => Self::Plain,
        })
    }

    fn whole(self, value: i128) -> Value {
        let text = |text: String| Value::Bytes(text.into_bytes().into());
        match self {
            Self::Decimal(scale) if scale != 0 => Value::Plain(Cell::Number(value as f64 / libm::exp10(scale.into()))),
            Self::Moment(unit) => match i64::try_from(value.saturating_mul(unit.into())) {
                Ok(nanoseconds) => Value::Plain(Cell::Moment(nanoseconds)),
                Err(_) => text("a date outside the years 1678 to 2262".to_owned()),
            },
            _ => {
                i64::try_from(value).map_or_else(|_| text(value.to_string()), |value| Value::Plain(Cell::Whole(value)))
            }
        }
    }

    fn bytes(self, value: &ByteArray) -> Value {
        let big_endian = |sign: i128| value.as_bytes().iter().fold(sign, |sum, byte| sum << 8 | i128::from(*byte));
        match self {
            Self::Decimal(_) => self.whole(big_endian(-i128::from(value.as_bytes().first() >= Some(&0x80)))),
            Self::Uuid => Value::Bytes(format!("{:032x}", big_endian(0)).into_bytes().into()),
            _ => Value::Bytes(value.clone()),
        }
    }
}

enum Value {
    Plain(Cell<'static>),
    Bytes(ByteArray),
}

/// One column's cells in the rows at hand.
struct Batch {
    reader: ColumnReader,
    kind: Kind,
    /// The definition level of a cell that is not null.
    defined: i16,
    values: Vec<Value>,
}

impl Batch {
    fn advance(&mut self, rows: usize) -> Result<(), TrackError> {
        let Self { reader, values, .. } = self;
        let (kind, shape) = (self.kind, (rows, self.defined));
        let is_unsigned = matches!(kind, Kind::Unsigned);
        let number = |value: f64| Value::Plain(Cell::Number(value));
        guarded(FORMAT, || match reader {
            ColumnReader::BoolColumnReader(it) => {
                decode(it, shape, values, |flag| Value::Plain(Cell::Text(if *flag { b"true" } else { b"false" })))
            }
            ColumnReader::Int32ColumnReader(it) => decode(it, shape, values, |value| {
                kind.whole(if is_unsigned { value.cast_unsigned().into() } else { (*value).into() })
            }),
            ColumnReader::Int64ColumnReader(it) => decode(it, shape, values, |value| {
                kind.whole(if is_unsigned { value.cast_unsigned().into() } else { (*value).into() })
            }),
            ColumnReader::Int96ColumnReader(it) => {
                decode(it, shape, values, |time| Value::Plain(Cell::Moment(time.to_nanos())))
            }
            ColumnReader::FloatColumnReader(it) => decode(it, shape, values, |value| number((*value).into())),
            ColumnReader::DoubleColumnReader(it) => decode(it, shape, values, |value| number(*value)),
            ColumnReader::ByteArrayColumnReader(it) => decode(it, shape, values, |value| kind.bytes(value)),
            ColumnReader::FixedLenByteArrayColumnReader(it) => decode(it, shape, values, |value| kind.bytes(value)),
        })
    }

    fn cell(&self, index: usize) -> Cell<'_> {
        match &self.values[index] {
            Value::Plain(cell) => *cell,
            Value::Bytes(bytes) => Cell::Text(bytes.as_bytes()),
        }
    }
}

/// Replaces `values` by exactly `rows` more, with an empty cell for each null.
fn decode<T: DataType>(
    reader: &mut ColumnReaderImpl<T>,
    (rows, defined): (usize, i16),
    values: &mut Vec<Value>,
    value: impl Fn(&T::T) -> Value,
) -> Result<(), TrackError> {
    let (mut levels, mut stored) = (Vec::new(), Vec::new());
    let (found, ..) = reader.read_records(rows, Some(&mut levels), None, &mut stored).map_err(damaged)?;
    if found != rows {
        return Err(TrackError::new(format!("is a damaged {FORMAT}: a column is shorter than the others")));
    }
    // A column without nulls has no levels.
    levels.resize(rows, defined);
    let mut stored = stored.iter().map(value);
    values.clear();
    values.extend(
        levels
            .iter()
            .map(|level| (*level == defined).then(|| stored.next()).flatten().unwrap_or(Value::Plain(Cell::EMPTY))),
    );
    Ok(())
}

struct Batches {
    columns: Vec<Option<Batch>>,
    /// The row at hand, within the batches and within the file.
    index: usize,
    row: u64,
}

impl Row for Batches {
    fn width(&self) -> usize {
        self.columns.len()
    }

    #[inline]
    fn cell(&self, column: usize) -> Cell<'_> {
        self.columns.get(column).and_then(Option::as_ref).map_or(Cell::EMPTY, |batch| batch.cell(self.index))
    }

    fn place(&self, error: TrackError) -> TrackError {
        error.in_row(self.row)
    }
}

fn damaged(error: ParquetError) -> TrackError {
    let cause = error.to_string().replace(char::is_control, " ");
    TrackError::new(format!("is a {FORMAT} that is damaged, or packed in a way that is not read: {cause}"))
}
