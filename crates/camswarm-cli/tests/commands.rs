//! The binary, as a user or a script drives it.

use std::collections::BTreeMap;
use std::fs;
use std::io::Read;
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

const SCENE: &str = r#"
run = { duration = 1, rate = 10 }
target = [{ name = "hero", velocity = [1, 0, 0] }]
camera = [
    { name = "wide", body = { type = "orbit", pitch_deg = 0, halflife = 0, offset = [0, 0, 2] } },
    { name = "lead", body.type = "leading_follow" },
]
blend = [{ inherit_state = true }]
view = [{ name = "fans", count = 2 }]
event = [{ at = 0.5, activate = "lead" }]
"#;

struct Folder(TempDir);

struct Done {
    code: i32,
    out: String,
    err: String,
}

impl Folder {
    fn with_scene(scene: &str) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("scene.toml", scene);
        folder
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn file_count(&self) -> usize {
        fs::read_dir(self.0.path()).unwrap().count()
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_camswarm"));
        command.args(line.split_whitespace()).current_dir(self.0.path()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn run(&self, line: &str) -> Done {
        let output = self.command(line).output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Done { code: output.status.code().unwrap(), out, err }
    }

    fn succeed(&self, line: &str) -> String {
        let done = self.run(line);
        assert_eq!(done.code, 0, "{line}: {}", done.err);
        done.out
    }

    fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.succeed(line)).unwrap()
    }

    fn poses(&self, flags: &str) -> Vec<BTreeMap<String, String>> {
        let table = self.succeed(&format!("run scene.toml --poses - {flags}"));
        csv::Reader::from_reader(table.as_bytes()).deserialize().map(Result::unwrap).collect()
    }
}

fn numbers<const N: usize>(row: &BTreeMap<String, String>, keys: [&str; N]) -> [f64; N] {
    keys.map(|key| row[key].parse().unwrap())
}

fn assert_near<const N: usize>(got: [f64; N], wanted: [f64; N]) {
    assert!(got.iter().zip(wanted).all(|(got, wanted)| (got - wanted).abs() < 1e-4), "{got:?} is not {wanted:?}");
}

#[test]
fn a_run_writes_poses_handoffs_and_a_summary() {
    let folder = Folder::with_scene(SCENE);
    let summary = folder.json("run scene.toml --poses poses.csv --handoffs handoffs.jsonl --json --threads 3");
    for (key, wanted) in [("ticks", 11), ("views", 2), ("cameras", 2), ("targets", 1), ("threads", 3)] {
        assert_eq!(summary[key], wanted, "{key}");
    }
    assert_eq!([&summary["outcomes"]["facing"], &summary["outcomes"]["angular"]], [2, 0]);

    let poses = folder.read("poses.csv");
    assert!(poses.starts_with("tick,time,view,index,camera,blend,x,y,z,qx,qy,qz,qw,fov_deg\n0,0.0,fans,0,wide,1.0,"));
    assert_eq!(poses.lines().count(), 1 + 11 * 2);
    assert_eq!(poses, folder.succeed("run scene.toml --poses -"));
    let rows = folder.poses("");
    assert_near(
        numbers(&rows[9], ["tick", "time", "index", "x", "y", "z", "fov_deg"]),
        [4.0, 0.4, 1.0, 0.4, -5.0, 2.0, 60.0],
    );
    assert_near(numbers(&rows[12], ["blend"]), [0.2]);

    let lines: Vec<Value> = folder.read("handoffs.jsonl").lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!((lines.len(), &lines[0]["from"], &lines[0]["outcome"]), (4, &Value::Null, &json!("first")));
    let wanted = json!({ "tick": 5, "time": 0.5, "view": "fans", "index": 1, "from": "wide", "to": "lead",
                         "matched": true, "inherit": true, "outcome": "facing" });
    assert_eq!(lines[3], wanted);
}

#[test]
fn the_built_in_scene_gives_one_hash_however_it_is_computed() {
    let folder = Folder::with_scene("");
    let hash = |flags: &str| folder.json(&format!("run --views 40 --json {flags}"))["hash"].clone();
    assert_eq!(hash("--until 3"), hash("--until 3 --threads 1 --simd scalar"));
    assert_ne!(hash("--until 3"), hash("--until 2.9"));
    assert!(folder.succeed("run --views 1_000 --until 0").contains("1,000 views, 5 cameras, 2,000 targets"));
}

#[test]
fn conventions_turn_the_axes_and_the_origin_with_them() {
    let folder = Folder::with_scene(&SCENE.replace("velocity = [1, 0, 0]", "position = [1, 5400000.123, 0]"));
    for (convention, wanted) in [("native", [1.0, 5_399_995.123, 2.0]), ("gltf", [1.0, 2.0, -5_399_995.123])] {
        assert_near(numbers(&folder.poses(&format!("--convention {convention}"))[0], ["x", "y", "z"]), wanted);
    }
}

#[test]
fn an_output_rate_thins_the_ticks_and_keeps_the_quaternion_sign() {
    let folder = Folder::with_scene(
        "run = { duration = 1, rate = 60 }
        target = [{ name = 'hero' }]
        camera = [{ name = 'free', body = { type = 'dynamic_orbit', halflife = 0 } }]
        event = [{ at = 0, orbit_rate = { yaw_deg = 1000 } }]",
    );
    let rows = folder.poses("--output-rate 4");
    assert_eq!(rows.iter().map(|row| row["tick"].as_str()).collect::<Vec<_>>(), ["0", "15", "30", "45", "60"]);
    for pair in rows.windows(2) {
        let [before, after] = [0, 1].map(|row| numbers(&pair[row], ["qx", "qy", "qz", "qw"]));
        assert!(before.iter().zip(after).map(|(a, b)| a * b).sum::<f64>() > 0.0);
    }
}

#[test]
fn names_stay_text_in_a_spreadsheet() {
    let folder = Folder::with_scene(&SCENE.replace("fans", "=1+1").replace("wide", r#"@a,\"b\"\nc"#));
    let row = &folder.poses("")[0];
    assert_eq!([&row["view"], &row["camera"]], ["'=1+1", "'@a,\"b\"\nc"]);
}

#[test]
fn a_failed_run_leaves_files_as_they_were() {
    let folder = Folder::with_scene(SCENE);
    folder.write("bad.toml", &SCENE.replace("halflife", "halflief"));
    folder.write("poses.csv", "precious");
    let mut cases = vec![
        ("bad.toml", 1, "bad.toml:5:"),
        ("missing.toml", 1, "missing.toml"),
        ("scene.toml --handoffs nowhere/handoffs.jsonl", 1, "nowhere/handoffs.jsonl"),
        ("scene.toml --views 4e9", 1, "--views"),
        ("scene.toml --handoffs ./poses.csv", 2, "--handoffs and --poses"),
        ("scene.toml --handoffs scene.toml", 2, "an input"),
        ("scene.toml --shard 2/2", 2, "--shard"),
        ("scene.toml --until -1", 2, "--until"),
        ("scene.toml --fps 25", 2, "--tracks"),
        ("scene.toml --simd mmx", 2, "scalar"),
    ];
    if cfg!(target_os = "linux") {
        cases.push(("scene.toml --handoffs /dev/full", 1, "cannot write /dev/full"));
    }
    for (line, code, word) in cases {
        let done = folder.run(&format!("run --poses poses.csv {line}"));
        assert!(done.code == code && done.err.contains(word) && done.out.is_empty(), "{line}: {}", done.err);
        assert_eq!((folder.read("poses.csv").as_str(), folder.file_count()), ("precious", 3), "{line}");
    }
    assert_eq!(folder.read("scene.toml"), SCENE);
}

/// Starts a run that would last for days, and returns once its rows are flowing.
fn start_endless_run(flags: &str) -> (Folder, std::process::Child) {
    let folder = Folder::with_scene(&SCENE.replace("duration = 1", "duration = 3e8"));
    let mut child = folder.command(&format!("run scene.toml --poses - {flags}")).spawn().unwrap();
    child.stdout.as_mut().unwrap().read_exact(&mut [0; 100]).unwrap();
    (folder, child)
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let (folder, mut child) = start_endless_run("");
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr.len(), folder.file_count()), (Some(0), 0, 1));
}

#[cfg(unix)]
#[test]
fn an_interrupt_leaves_no_partial_file() {
    for signal in ["INT", "TERM"] {
        let (folder, child) = start_endless_run("--handoffs handoffs.jsonl");
        Command::new("sh").arg("-c").arg(format!("kill -{signal} {}", child.id())).status().unwrap();
        assert_eq!((child.wait_with_output().unwrap().status.code(), folder.file_count()), (Some(130), 1));
    }
}

#[cfg(unix)]
#[test]
fn an_interrupt_saves_and_the_resumed_rows_follow_on() {
    let (folder, child) = start_endless_run("--handoffs handoffs.jsonl --save run.state");
    Command::new("sh").arg("-c").arg(format!("kill -TERM {}", child.id())).status().unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), folder.file_count()), (Some(130), 3));
    let rows = String::from_utf8(output.stdout).unwrap();
    let last: u64 = rows.lines().last().unwrap().split(',').next().unwrap().parse().unwrap();
    let resumed = folder.poses(&format!("--resume run.state --until {}", last / 10 + 1));
    assert_eq!(resumed[0]["tick"], (last + 1).to_string());
}

#[test]
fn a_state_can_replace_the_one_resumed_and_nothing_else_can() {
    let folder = Folder::with_scene(SCENE);
    let mut parts = folder.poses("--until 0.3 --save run.state");
    parts.extend(folder.poses("--until 0.6 --resume run.state --save run.state"));
    assert_eq!(folder.run("run scene.toml --resume run.state --poses run.state").code, 2);
    parts.extend(folder.poses("--resume run.state --report replay.html"));
    assert_eq!(parts, folder.poses(""));

    for (flags, reason) in [("scene.toml", "not camswarm's"), ("run.state --views 3", "with 2 views"), ("none", "read")]
    {
        let done = folder.run(&format!("run scene.toml --resume {flags}"));
        assert!(done.code == 1 && done.err.contains(reason), "{}", done.err);
    }
}

#[cfg(unix)]
#[test]
fn a_write_that_runs_out_of_room_leaves_the_older_state_whole() {
    let folder = Folder::with_scene(SCENE);
    folder.write("run.state", "precious");
    // A limit on the size of files fails a write as a full disk does.
    let script = "trap '' XFSZ; ulimit -f 1; exec \"$0\" run scene.toml --views 100 --save run.state";
    let mut command = Command::new("sh");
    let output = command.args(["-c", script, env!("CARGO_BIN_EXE_camswarm")]).current_dir(&folder.0).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write run.state"));
    assert_eq!((output.status.code(), folder.read("run.state"), folder.file_count()), (Some(1), "precious".into(), 2));
}

#[cfg(unix)]
#[test]
fn a_replaced_file_keeps_its_link_and_its_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::with_scene(SCENE);
    folder.write("real.csv", "old");
    let real = folder.0.path().join("real.csv");
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&real, folder.0.path().join("link.csv")).unwrap();
    folder.succeed("run scene.toml --poses link.csv");
    assert!(folder.read("real.csv").starts_with("tick,"));
    assert_eq!(fs::metadata(real).unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn a_slip_is_a_warning_in_check_and_a_hint_in_run() {
    assert!(Folder::with_scene(SCENE).succeed("check scene.toml --strict").contains("is valid"));
    let folder = Folder::with_scene(&SCENE.replace("inherit_state = true", "duration = 2"));
    for (line, code, word) in
        [("check scene.toml", 0, "warning"), ("check scene.toml --strict", 1, "warning"), ("run scene.toml", 0, "hint")]
    {
        let done = folder.run(line);
        assert_eq!((done.code, done.err.matches(&format!("{word}: blend[0]")).count()), (code, 1), "{}", done.err);
    }
}

#[test]
fn a_trajectory_file_is_inspected_and_run_with_the_same_flags() {
    let folder = Folder::with_scene(&format!("{SCENE}crowd.count = 50"));
    folder.write("walk.txt", "0 7 0 0\n0 8 100 0\n5 7 50 0\n5 8 100 50\n");
    assert!(folder.run("inspect walk.txt").err.contains("--columns"));
    let flags = "walk.txt --columns frame,id,x,y --fps 10 --unit cm --scale 2,1,1 --json";
    let found = folder.json(&format!("inspect {flags}"));
    assert_eq!(
        [&found["targets"], &found["duration"], &found["max"]],
        [&json!(2), &json!(0.5), &json!([2.0, 0.5, 0.0])]
    );
    let built_in = folder.json(&format!("run --views 3 --tracks {flags}"));
    assert_eq!([&built_in["targets"], &built_in["ticks"]], [2, 31]);
    assert_eq!(folder.json(&format!("run scene.toml --tracks {flags}"))["targets"], 3, "the crowd gives way");
}

#[test]
fn schema_completions_and_help_are_printed() {
    let folder = Folder::with_scene("");
    assert_eq!(folder.json("schema")["required"], json!(["camera"]));
    assert!(folder.succeed("completions bash").contains("--output-rate"));
    assert!(folder.succeed("run --help").contains("Examples:"));
}

#[test]
fn targets_are_written_as_the_cameras_saw_them() {
    let folder = Folder::with_scene(&format!(
        "{SCENE}network = {{ send_rate = 2, latency = 0.2, delay = 0, position_interpolation = 'none' }}"
    ));
    let done = folder.run("run scene.toml --targets targets.csv --output-rate 1 --convention gltf");
    let rows = [
        "tick,time,target,x,y,z,qx,qy,qz,qw,sx,sy,sz",
        "0,0.0,hero,0.0,0.0,0.0,0.0,0.0,0.0,1.0,1.0,1.0,1.0",
        "10,1.0,hero,0.5,0.0,0.0,0.0,0.0,0.0,1.0,1.0,1.0,1.0",
    ];
    assert_eq!(Vec::from_iter(folder.read("targets.csv").lines()), rows);
    assert!(done.out.contains("packets   2, of which 1 late and 0 dropped"), "{}", done.out);
    assert!(done.out.contains("0 ms, with 0 jumps; 90.91% of ticks ran dry"), "{}", done.out);
}

#[test]
fn bench_has_a_row_for_each_combination() {
    let folder = Folder::with_scene("");
    let found = folder.json("bench --views 20 --workload steady,storm --threads 1 --simd scalar --json");
    let rows = found["results"].as_array().unwrap();
    let names: Vec<_> = rows.iter().map(|row| json!([row["workload"], row["threads"], row["simd"]])).collect();
    assert_eq!(names, [json!(["steady", 1, "scalar"]), json!(["storm", 1, "scalar"])]);
    for row in rows {
        let views = row["views_per_second"].as_f64().unwrap() * row["step_ms_median"].as_f64().unwrap() / 1e3;
        assert!((views - 20.0).abs() < 1e-6, "{row}");
    }
    let refused = folder.run("bench --workload stormy");
    assert!(refused.code == 2 && refused.err.contains("steady, mixed, storm"), "{}", refused.err);
}
