//! The formats of tables, and what their rotations mean.

use std::fs::File;
use std::io::read_to_string;

use flate2::read::GzDecoder;
use glam::{Quat, Vec3};
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::record::Field;
use serde_json::{Map, Value};

use crate::{Folder, SCENE};

fn parquet_rows(folder: &Folder, name: &str) -> Vec<Vec<(String, Field)>> {
    let reader = SerializedFileReader::new(File::open(folder.0.path().join(name)).unwrap()).unwrap();
    reader.get_row_iter(None).unwrap().map(|row| row.unwrap().into_columns()).collect()
}

fn is_written_as(field: &Field, cell: &str) -> bool {
    match field {
        Field::Null => cell.is_empty(),
        Field::Str(name) => cell.trim_start_matches('\'') == name,
        Field::Float(number) => cell.parse() == Ok(*number),
        Field::Double(number) => cell.parse() == Ok(*number),
        other => other.to_string() == cell,
    }
}

#[test]
fn every_table_holds_the_same_in_every_format() {
    // Map coordinates, more rows than a row group, and views that end up without a camera.
    let scene =
        SCENE.replace("count = 2", "count = 1650").replace("\"hero\",", "\"hero\", position = [0, 5400000.123, 0],");
    let scene =
        scene.replace("event = [", "event = [{ at = 3.5, disable = 'wide' }, { at = 3.5, disable = '=near' }, ");
    let folder = Folder::with_scene(&scene);
    for end in ["txt", "txt.GZ", "parquet"] {
        folder.succeed(&format!("run --poses p.{end} --targets t.{end} --metrics m.{end} --handoffs h.{end}"));
    }
    for table in ["p", "t", "m", "h"] {
        let text = folder.text(&format!("{table}.txt"));
        assert!(read_to_string(GzDecoder::new(&*folder.bytes(&format!("{table}.txt.GZ")))).unwrap() == text, "{table}");
        let (rows, mut lines) = (parquet_rows(&folder, &format!("{table}.parquet")), text.lines());
        let header: Vec<&str> = rows[0].iter().map(|(name, _)| name.as_str()).collect();
        if table != "h" {
            assert_eq!(lines.next().unwrap(), header.join(","));
        }
        assert_eq!(lines.clone().count(), rows.len(), "{table}");
        for (line, row) in lines.zip(&rows) {
            let cells: Vec<String> = if table == "h" {
                let object: Map<String, Value> = serde_json::from_str(line).unwrap();
                header.iter().map(|key| object[*key].to_string().replace("null", "").replace('"', "")).collect()
            } else {
                line.split(',').map(str::to_owned).collect()
            };
            assert!(row.iter().zip(&cells).all(|((_, field), cell)| is_written_as(field, cell)), "{line}: {row:?}");
        }
    }
    assert_eq!(parquet_rows(&folder, "h.parquet")[1650][5].1, Field::Str("=near".into()));
}

#[test]
fn a_table_without_rows_is_still_a_table() {
    let folder = Folder::with_scene(SCENE);
    folder.succeed("run --shard 0/3 --poses p.parquet");
    assert!(parquet_rows(&folder, "p.parquet").is_empty());
}

#[test]
fn resumed_rows_are_those_of_the_whole_run() {
    let spinning = "event = [{ at = 0, activate = '=near' }, { at = 0, orbit_rate.yaw_deg = 250 }, ";
    let folder = Folder::with_scene(&SCENE.replace("event = [", spinning));
    for (table, flags) in [("targets", ""), ("targets", "--output-rate 1"), ("poses", "--output-rate 1")] {
        let whole = folder.succeed(&format!("run {flags} --{table} -"));
        for until in [1.5, 2.5] {
            folder.succeed(&format!("run {flags} --until {until} --save run.state"));
            let rest = folder.succeed(&format!("run {flags} --resume run.state --{table} -"));
            let rows = rest.split_once('\n').unwrap().1;
            assert!(!rows.is_empty() && whole.ends_with(rows), "{table} {flags} from {until}:\n{rest}");
        }
    }
}

#[test]
fn a_model_on_a_target_stands_upright_and_faces_its_way() {
    let folder = Folder::with_scene(SCENE);
    for (flags, up, front) in [
        ("native", Vec3::Z, Vec3::Y),
        ("blender", Vec3::Z, Vec3::Y),
        ("opencv", Vec3::Z, Vec3::Y),
        ("gltf", Vec3::Y, Vec3::NEG_Z),
        ("gltf --turn-targets", Vec3::Y, Vec3::Z),
        ("blender --turn-targets", Vec3::Z, Vec3::NEG_Y),
    ] {
        let rows = folder.succeed(&format!("run --until 1 --targets - --convention {flags}"));
        let parts = rows.lines().last().unwrap().split(',').skip(6).map(|cell| cell.parse().unwrap());
        let rotation = Quat::from_slice(&parts.collect::<Vec<f32>>());
        // 120° counter-clockwise from north.
        let north = up.cross(Vec3::X);
        let heading = -0.5 * north - 0.75_f32.sqrt() * Vec3::X;
        assert!((rotation * up).abs_diff_eq(up, 1e-5) && (rotation * front).abs_diff_eq(heading, 1e-5), "{flags}");
    }
}

#[test]
fn handoffs_say_where_a_sequence_finished_even_without_a_change_of_camera() {
    let folder = Folder::with_scene(
        "run = { duration = 6, rate = 1 }\ncamera = [{ name = 'a', body.type = 'orbit' }, { name = 'b', body.type = 'orbit' }]
        sequence = [{ name = 'b', shots = [{ camera = 'b', duration = 1 }] }, { name = 'a', shots = [{ camera = 'a', duration = 1 }] }]
        event = [{ at = 1, play = 'b' }, { at = 4, play = 'a' }]",
    );
    let rows = folder.succeed("run --handoffs -");
    let rows = rows.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
    let rows = rows
        .map(|row| format!("{} {} {} {}", row["tick"], row["to"], row["outcome"].is_null(), row["sequence_finished"]));
    let wanted = [r#"0 "a" false null"#, r#"1 "b" false null"#, r#"2 "a" false "b""#, r#"5 "a" true "a""#];
    assert_eq!(Vec::from_iter(rows), wanted);
    assert!(!Folder::with_scene(SCENE).succeed("run --handoffs -").contains("sequence_finished"));
}
