//! Runs within another program.

use std::sync::atomic::AtomicBool;

use camswarm_cli::hosted::{Failure, KeptValues, Outputs, Place, Shelf, Whole, play};
use camswarm_scene::{Overrides, RunOptions, Scene, Shard};

/// Seven views look straight down on one cell, which their target does not leave.
const SCENE: &str = r#"
run = { duration = 1, rate = 10 }
target = [{ name = "hero", velocity = [0.1, 0, 0] }]
heatmap = { min = [-1, -1], max = [1, 1], cell = 2 }
camera = [
    { name = "low", body = { type = "follow", offset = [0, 0, 10] } },
    { name = "high", body = { type = "follow", offset = [0, 0, 20] } },
]
view = [{ count = 7, switch_every = [0.1, 0.4] }]
"#;

fn scene() -> Scene {
    Scene::parse("test.toml", SCENE, &Overrides::new()).unwrap()
}

#[test]
fn shards_add_up_to_the_whole_runs_bits() {
    let scene = scene();
    let joined = [1, 3].map(|count| {
        let (mut whole, mut hashes) = (Whole::new(&scene), Vec::new());
        for index in 0..count {
            let outputs =
                Outputs { heatmap: Some(Place::Memory(Shelf::default())), quality: true, ..Outputs::default() };
            let options = RunOptions::new().shard(Shard::new(index, count).unwrap());
            let played = play(&scene, &options, &outputs, &AtomicBool::new(false)).unwrap();
            whole.add(&played.remainder).unwrap();
            hashes.push(played.summary.hash);
        }
        assert!(matches!(&whole.heatmap().unwrap().0[2].values, KeptValues::Doubles(seconds) if *seconds == [7.0]));
        assert_eq!(hashes.contains(&whole.hash()), count == 1);
        (whole.hash(), format!("{:?}", whole.quality()))
    });
    assert_eq!(joined[0], joined[1]);
}

#[test]
fn a_table_in_memory_has_a_row_for_each_view_and_tick() {
    let shelf = Shelf::default();
    let outputs = Outputs { poses: Some(Place::Memory(shelf.clone())), ..Outputs::default() };
    play(&scene(), &RunOptions::new(), &outputs, &AtomicBool::new(false)).unwrap();
    let expected: Vec<i64> = (0..=10).flat_map(|tick| [tick; 7]).collect();
    assert!(matches!(&shelf.take().columns[0].values, KeptValues::Wholes(ticks) if *ticks == expected));
}

#[test]
fn a_run_that_is_stopped_leaves_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let outputs = Outputs { poses: Some(Place::Path(folder.path().join("poses.parquet"))), ..Outputs::default() };
    let stopped = play(&scene(), &RunOptions::new(), &outputs, &AtomicBool::new(true));
    assert!(matches!(stopped, Err(Failure::Interrupted)));
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}
