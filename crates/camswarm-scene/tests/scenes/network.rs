//! `packets` and `[network]`.

use camswarm::{Interpolator, Mode, Modes, Reading};
use camswarm_scene::NetworkSummary;

use super::*;

const RUNNER: &str = "target = [{ name = 'hero', velocity = [5, 0, 0] }]";

fn summary(scene: &Scene) -> Option<NetworkSummary> {
    let mut runner = Runner::new(scene, &RunOptions::default()).unwrap();
    while runner.step().unwrap() {}
    runner.summary().network
}

fn refusal(text: &str) -> String {
    Scene::parse("test.toml", &format!("{RIGID}{text}"), &Overrides::default()).unwrap_err().to_string()
}

#[test]
fn packets_are_delivered_by_arrival_and_a_warp_moves_those_still_to_come() {
    let scene = rigid(
        "run = { duration = 0.5, rate = 10 }
        event = [{ at = 0.3, warp = { target = 'hero', by = [100, 0, 0] } }]
        network = {}
        [[target]]
        name = 'hero'
        position_interpolation = 'none'
        delay = 0
        packets = [
            { arrive = 0.35, stamp = 0.3, position = [3, 0, 0] },
            { stamp = 0.1, position = [1, 0, 0] },
            { arrive = 0.5, stamp = 0.2, position = [2, 0, 0] },
        ]",
    );
    assert_eq!(xs(&play(&scene)), [0.0, 1.0, 1.0, 101.0, 103.0, 103.0]);
    let totals = summary(&scene).unwrap();
    assert_eq!((totals.packets, totals.late, totals.dropped, totals.delay), (3, 1, 1, Some(0.0)));
}

#[test]
fn packets_in_map_coordinates_keep_their_millimetres() {
    let scene = rigid("target = [{ name = 'hero', packets = [{ position = [500000.001, 0, 0] }] }]");
    assert_eq!((scene.origin()[0], xs(&play(&scene)[..1])), (500_000.0, vec![0.001]));
}

#[test]
fn a_link_delays_each_packet_but_the_first_by_its_latency() {
    let link = "network = { send_rate = 5, latency = 0.25, position_interpolation = 'none' }";
    let scene = rigid(&format!("run = {{ duration = 0.7, rate = 10 }}\n{RUNNER}\n{link}"));
    assert_eq!(xs(&play(&scene)), [0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 2.0]);
}

#[test]
fn a_link_loses_its_share_and_repeats_nothing_as_its_seed_decides() {
    let lossy = |seed: u32| {
        rigid(&format!(
            "run = {{ duration = 5, seed = {seed} }}\ncrowd = {{ count = 40 }}\nnetwork = {{ latency = 0, jitter = 0.1, loss = 0.25, delay = 0.3 }}"
        ))
    };
    let totals = summary(&lossy(0)).unwrap();
    // 40 first packets, and three quarters of 99 more for each target, give or take 27.
    assert!((2920..3100).contains(&totals.packets), "{totals:?}");
    assert_eq!((totals.late, totals.dropped), (0, 0));
    assert_eq!(play(&lossy(0)), play(&lossy(0)));
    assert_ne!(summary(&lossy(1)).unwrap().packets, totals.packets);
    assert!(summary(&rigid(RUNNER)).is_none());
}

#[test]
fn a_step_of_a_year_is_quick_and_lands_on_the_target() {
    let scene = rigid(&format!("run = {{ steps = [31536000] }}\n{RUNNER}\nnetwork = {{ delay = 0.1 }}"));
    assert!((play(&scene)[1].pose.position[0] / (5.0 * 31_536_000.0) - 1.0).abs() < 1e-6);
}

#[test]
fn a_scene_can_name_a_registered_mode_and_its_faults_are_counted() {
    struct Lifted;
    impl Interpolator<[f32; 3]> for Lifted {
        type State = ();
        fn read(&self, (): &mut (), reading: &Reading<'_, [f32; 3]>) -> [f32; 3] {
            [if reading.now < 0.15 { 7.0 } else { f32::NAN }, 0.0, 0.0]
        }
    }
    let mut modes = Modes::new();
    modes.register(Mode::new("lifted", "Lifted").position(Lifted)).unwrap();
    let text = format!(
        "run = {{ duration = 0.3, rate = 10 }}\n{RUNNER}\nnetwork = {{ position_interpolation = 'lifted', delay = 0 }}"
    );
    let scene = Scene::parse("test.toml", &format!("{RIGID}{text}"), &Overrides::default().modes(modes)).unwrap();
    assert_eq!((xs(&play(&scene)), summary(&scene).unwrap().faults), (vec![7.0; 4], 2));
    assert!(refusal(&text).contains("no position mode is named `lifted`; the known ones are none, linear, hermite"));
}

#[test]
fn bad_keys_are_refused_by_name() {
    for (key, text) in [
        ("network.loss", "network = { loss = 2 }"),
        ("network.delay", "network = { delay = 'soon' }"),
        ("network.delay", "network = { delay = -1 }"),
        ("target[0].delay", "target = [{ name = 'hero', delay = 1 }]"),
        ("target[0].velocity", "target = [{ name = 'hero', velocity = [1, 0, 0], packets = [{}] }]"),
        ("target[0].packets[0].stamp", "target = [{ name = 'hero', packets = [{ stamp = nan }] }]"),
    ] {
        assert!(refusal(text).contains(key), "{}", refusal(text));
    }
}
