use std::f32::consts::TAU;

use camswarm::Pose;
use glam::{Quat, Vec3};

use super::{Figures, Meter, Sighting};

const EVEN: &[f32] = &[1.0 / 60.0];
const UNEVEN: &[f32] = &[1.0 / 144.0, 1.0 / 30.0, 0.0, 1.0 / 60.0];

fn pose(position: [f32; 3], heading_deg: f32, pitch_deg: f32) -> Pose {
    let rotation = Quat::from_rotation_z(heading_deg.to_radians()) * Quat::from_rotation_x(pitch_deg.to_radians());
    Pose { position, rotation: rotation.to_array(), fov_deg: 60.0 }
}

fn along(metres: f32) -> Pose {
    pose([metres, 0.0, 0.0], 0.0, 0.0)
}

/// 0 until tick 60 of an even run, then `size`.
fn jump(time: f32, size: f32) -> f32 {
    if time > 0.995 { size } else { 0.0 }
}

fn watch(steps: &[f32], cut_at: Option<u64>, motion: impl Fn(f32) -> Pose) -> Meter {
    watch_with_up(Vec3::Z, steps, cut_at, motion)
}

fn watch_with_up(up: Vec3, steps: &[f32], cut_at: Option<u64>, motion: impl Fn(f32) -> Pose) -> Meter {
    let (mut meter, mut time) = (Meter::default(), 0.0);
    for (tick, seconds) in (0..=120).zip([0.0].iter().chain(steps.iter().cycle())) {
        time += seconds;
        let seen = Sighting {
            pose: motion(time),
            up,
            cut: cut_at == Some(tick),
            blending: true,
            in_frame: Some(tick > 30),
            unseen: false,
            lag: None,
            in_obstacle: false,
        };
        meter.observe(tick, *seconds, &seen);
    }
    meter
}

fn pops(motion: impl Fn(f32) -> Pose) -> [u64; 2] {
    [EVEN, UNEVEN].map(|steps| watch(steps, None, &motion).tally.pops)
}

#[test]
fn a_jump_is_a_pop_at_rest_and_in_motion() {
    assert_eq!(pops(|time| along(jump(time, 0.06))), [1, 1]);
    assert_eq!(pops(|time| along(10.0 * time + jump(time, 0.3))), [1, 1]);
    assert_eq!(pops(|time| along(10.0 * time - jump(time, 0.3))), [1, 1]);
    assert_eq!(pops(|time| pose([10.0 * time, 0.0, jump(time, 0.3)], 0.0, 0.0)), [1, 1]);
    assert_eq!(watch(EVEN, None, |time| along(jump(time, 1.0))).last_pop_tick, Some(60));
}

#[test]
fn a_twist_is_a_pop() {
    assert_eq!(pops(|time| pose([0.0; 3], jump(time, 3.0), 0.0)), [1, 1]);
    assert_eq!(pops(|time| pose([0.0; 3], 90.0 * time, jump(time, 5.0))), [1, 1]);
    assert_eq!(pops(|time| pose([0.0; 3], jump(time, 180.0), -89.0)), [1, 1], "a flip overhead");
}

#[test]
fn overhead_is_along_the_views_own_up() {
    let pops = |up, turn: Quat| {
        let motion = |time: f32| {
            let overhead = pose([0.0; 3], 720.0 * time.clamp(0.5, 0.516), -85.0);
            Pose { rotation: (turn * Quat::from_array(overhead.rotation)).to_array(), ..overhead }
        };
        watch_with_up(up, EVEN, None, motion).tally.pops
    };
    let z_to_x = Quat::from_rotation_y(TAU / 4.0);
    assert_eq!([pops(Vec3::X, z_to_x), pops(Vec3::Z, z_to_x), pops(Vec3::X, Quat::IDENTITY)], [0, 1, 1]);
}

#[test]
fn one_stray_frame_is_one_pop() {
    let meter = watch(EVEN, None, |time| along(jump(time, 1.0) - jump(time - 1.0 / 60.0, 1.0)));
    assert_eq!(meter.tally.pops, 1);
}

#[test]
fn a_jump_just_after_a_cut_is_a_pop_but_the_cut_is_not() {
    let motion = |time| pose([jump(time, 50.0), 0.0, 0.0], jump(time, 120.0), 0.0);
    let tally = watch(EVEN, Some(60), motion).tally;
    assert_eq!((tally.pops, tally.cuts, tally.peak_speed, tally.blend_distance), (0, 1, 0.0, 0.0));
    assert_eq!(watch(EVEN, Some(59), motion).tally.pops, 1);
}

#[test]
fn quick_motion_and_sudden_starts_are_not_pops() {
    let whirl = |time: f32| {
        let angle = 2.0 * TAU * time;
        pose([30.0 * angle.cos(), 30.0 * angle.sin(), 0.0], angle.to_degrees(), 0.0)
    };
    assert_eq!(pops(whirl), [0, 0]);
    assert_eq!(pops(|time| along(300.0 * time.clamp(0.51, 0.81))), [0, 0], "a linear blend");
    assert_eq!(pops(|time| along(40.0 * (time - 1.004).abs())), [0, 0], "a reversal");
    assert_eq!(pops(|time| pose([0.0; 3], 720.0 * time.clamp(0.5, 0.75), 0.0)), [0, 0]);
    assert_eq!(pops(|time| pose([0.0; 3], 720.0 * time.clamp(0.5, 0.516), -85.0)), [0, 0], "one tick, overhead");
}

#[test]
fn the_figures_of_known_motions() {
    let close = |found: f64, wanted: f64| assert!((found / wanted - 1.0).abs() < 0.01, "{found} is not {wanted}");
    let steady = Figures::from(watch(EVEN, None, |time| pose([3.0 * time, 4.0 * time, 0.0], 200.0 * time, 0.0)).tally);
    close(steady.blend_distance_m, 10.0);
    close(steady.blend_angle_deg, 400.0);
    close(steady.peak_speed_m_s.into(), 5.0);
    close(steady.peak_turn_rate_deg_s.into(), 200.0);
    close(steady.in_frame_share.unwrap(), 0.75);
    for steps in [EVEN, UNEVEN] {
        close(Figures::from(watch(steps, None, |time| along(2.0 * time.powi(3))).tally).rms_jerk_m_s3, 12.0);
    }
}
