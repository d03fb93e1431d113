//! Rows a second on one core: `--poses` in each format, beside the `parquet` crate alone writing the same rows.
//!
//! The command's time is that of a run with the output, less that of the run without. All bytes go to the null device.

use std::error::Error;
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::Instant;

use parquet::basic::{Encoding, Type};
use parquet::column::reader::get_typed_column_reader;
use parquet::data_type::{ByteArrayType, DataType, DoubleType, FloatType, Int64Type};
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::reader::{FileReader, RowGroupReader, SerializedFileReader};
use parquet::file::writer::{SerializedColumnWriter, SerializedFileWriter};

type Fallible<T> = Result<T, Box<dyn Error>>;
/// Writes one column of one row group, whose values it holds.
type Chunk = Box<dyn Fn(&mut SerializedColumnWriter<'_>) -> parquet::errors::Result<usize>>;

const ROUNDS: usize = 7;

fn main() -> Fallible<()> {
    let folder = tempfile::tempdir()?;
    let sample = folder.path().join("sample.parquet");
    run(Some(&sample))?;
    let reader = SerializedFileReader::new(File::open(&sample)?)?;
    let rows = reader.metadata().file_metadata().num_rows() as f64;
    let groups = (0..reader.num_row_groups()).map(|group| chunks(&*reader.get_row_group(group)?));
    let groups: Vec<_> = groups.collect::<Fallible<_>>()?;

    let names = ["poses.parquet", "poses.csv", "poses.csv.gz"];
    #[cfg(unix)]
    names.iter().try_for_each(|name| std::os::unix::fs::symlink("/dev/null", folder.path().join(name)))?;
    let mut seconds = vec![Vec::new(); 1 + names.len()];
    for round in 0..ROUNDS {
        seconds[0].push(write_alone(&reader, &groups)?);
        let bare = run(None)?;
        // The text formats are slow, and only there for scale.
        for (name, seconds) in names.iter().zip(&mut seconds[1..]).take(if round == 0 { names.len() } else { 1 }) {
            seconds.push(run(Some(&folder.path().join(name)))? - bare);
        }
    }
    seconds.iter_mut().for_each(|seconds| seconds.sort_by(f64::total_cmp));
    let median = |seconds: &[f64]| seconds[seconds.len() / 2];
    println!("{rows} rows, at {:.1} bytes each in Parquet", sample.metadata()?.len() as f64 / rows);
    for (name, own) in ["the crate alone"].iter().chain(&names).zip(&seconds) {
        let [usual, worst, best] = [median(own), own[own.len() - 1], own[0]].map(|seconds| rows / seconds / 1e6);
        let ratio = median(own) / median(&seconds[0]);
        println!("{name:<16}{usual:6.1} million rows/s ({worst:.1} to {best:.1}), {ratio:.2} × the crate's time");
    }
    Ok(())
}

/// The seconds that the built-in scene takes.
fn run(poses: Option<&Path>) -> Fallible<f64> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_camswarm"));
    command.args(["run", "--threads", "1", "--until", "8"]).stdout(Stdio::null());
    command.args(poses.iter().flat_map(|path| [Path::new("--poses"), path]));
    let started = Instant::now();
    if command.status()?.success() { Ok(started.elapsed().as_secs_f64()) } else { Err("the run failed".into()) }
}

fn chunks(group: &dyn RowGroupReader) -> Fallible<Vec<Chunk>> {
    let read = |column: usize| match group.metadata().column(column).column_type() {
        Type::INT64 => chunk::<Int64Type>(group, column),
        Type::FLOAT => chunk::<FloatType>(group, column),
        Type::DOUBLE => chunk::<DoubleType>(group, column),
        _ => chunk::<ByteArrayType>(group, column),
    };
    (0..group.num_columns()).map(read).collect()
}

fn chunk<T: DataType>(group: &dyn RowGroupReader, column: usize) -> Fallible<Chunk> {
    let (mut values, mut levels) = (Vec::new(), Vec::new());
    let mut reader = get_typed_column_reader::<T>(group.get_column_reader(column)?);
    reader.read_records(group.metadata().num_rows() as usize, Some(&mut levels), None, &mut values)?;
    let levels = Some(levels).filter(|levels| !levels.is_empty());
    Ok(Box::new(move |writer| writer.typed::<T>().write_batch(&values, levels.as_deref(), None)))
}

/// The seconds that the crate takes for ready columns, with the encodings that the command chose.
fn write_alone(sample: &SerializedFileReader<File>, groups: &[Vec<Chunk>]) -> Fallible<f64> {
    let mut properties = WriterProperties::builder().set_offset_index_disabled(true);
    for column in sample.metadata().row_group(0).columns() {
        let path = || column.column_path().clone();
        let statistics = column.statistics().map_or(EnabledStatistics::None, |_| EnabledStatistics::Chunk);
        properties = properties
            .set_column_compression(path(), column.compression())
            .set_column_dictionary_enabled(path(), column.dictionary_page_offset().is_some())
            .set_column_statistics_enabled(path(), statistics);
        if column.column_type() == Type::INT64 {
            properties = properties.set_column_encoding(path(), Encoding::DELTA_BINARY_PACKED);
        }
    }
    let schema = sample.metadata().file_metadata().schema_descr().root_schema_ptr();
    let started = Instant::now();
    let mut file = SerializedFileWriter::new(io::sink(), schema, Arc::new(properties.build()))?;
    for chunks in groups {
        let mut group = file.next_row_group()?;
        for write in chunks {
            let mut column = group.next_column()?.ok_or("the schema has too few columns")?;
            write(&mut column)?;
            column.close()?;
        }
        group.close()?;
    }
    file.into_inner()?.flush()?;
    Ok(started.elapsed().as_secs_f64())
}
