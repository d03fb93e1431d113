//! The track body and its paths.

use crate::support::*;

const CORNER: [[f32; 3]; 3] = [[0.0, 0.0, 2.0], [10.0, 0.0, 2.0], [10.0, 10.0, 2.0]];
const SQUARE: [[f32; 3]; 4] = [[0.0, 0.0, 2.0], [10.0, 0.0, 2.0], [10.0, 10.0, 2.0], [0.0, 10.0, 2.0]];
const UNEVEN: [[f32; 3]; 6] =
    [[0.0, 0.0, 0.0], [1.5, 0.2, 0.0], [12.0, 1.0, 3.0], [13.0, 4.0, 3.0], [6.0, 11.0, 1.0], [-3.0, 5.0, 0.0]];

fn straight(points: &[[f32; 3]]) -> Track {
    Track::new().points(points).curve(Curve::Straight)
}

fn distance_to(line: &[Vec3], point: Vec3) -> f32 {
    let to_segment = |ends: &[Vec3]| {
        let along = ends[1] - ends[0];
        let share = ((point - ends[0]).dot(along) / along.length_squared().max(1e-12)).clamp(0.0, 1.0);
        point.distance(ends[0] + along * share)
    };
    line.windows(2).map(to_segment).fold(f32::MAX, f32::min)
}

/// Where a track is after each `stride` metres.
fn ride(track: Track, strides: usize, stride: f64) -> Vec<Vec3> {
    Scene::of(track.speed(1.0)).film(strides, stride).iter().map(Pose::at).collect()
}

#[test]
fn a_track_starts_at_start_and_damps_along_its_path() {
    let mut scene = Scene::unstarted([Camera::new(straight(&CORNER).start(0.2).halflife(0.5))]);
    scene.put([14.0, 8.0, 0.0]);
    assert_at(scene.step(TICK), [4.0, 0.0, 2.0]);
    let film = scene.film(100, 0.05);
    assert_at(film[10], [10.0, 1.0, 2.0]);
    assert_at(film[100], [10.0, 8.0, 2.0]);
    assert_below(largest(film.iter().map(|pose| distance_to(&CORNER.map(Vec3::from), pose.at()))), 1e-4);
}

#[test]
fn a_closed_track_takes_the_short_way_across_its_seam() {
    let mut scene = Scene::unstarted([Camera::new(straight(&SQUARE).closed(true).start(0.05))]);
    scene.put([-4.0, 2.0, 0.0]);
    scene.step(0.0);
    let film = scene.film(120, TICK);
    assert_at(film[120], [0.0, 2.0, 2.0]);
    assert_below(moves(&film).sum(), 4.001);
}

#[test]
fn a_speed_stops_at_an_open_end_and_laps_a_closed_path() {
    for (closed, speed, expected) in [
        (false, 1.0, [10.0, 5.0, 2.0]),
        (false, 3.0, [0.0, 10.0, 2.0]),
        (false, -1.0, [0.0, 0.0, 2.0]),
        (true, 3.0, [5.0, 0.0, 2.0]),
        (true, -1.0, [5.0, 10.0, 2.0]),
    ] {
        for steps in [1, 30] {
            let mut scene = Scene::of(straight(&SQUARE).closed(closed).speed(speed));
            assert_at(scene.run(steps, 15.0 / steps as f64), expected);
        }
    }
}

#[test]
fn a_smooth_path_passes_its_points_at_a_steady_speed_without_a_kink() {
    for closed in [false, true] {
        let line = ride(Track::new().points(UNEVEN).closed(closed), 1000, 0.05);
        assert_below(largest(UNEVEN.map(|point| distance_to(&line, point.into()))), 2e-3);
        let mut strides: Vec<Vec3> = line.windows(2).map(|pair| pair[1] - pair[0]).collect();
        if closed {
            assert!(distance_to(&line[700..], line[20]) < 2e-3, "it did not cross the seam");
        } else {
            assert_near(line[1000], UNEVEN[5], 1e-3);
            strides.truncate(strides.iter().rposition(|stride| stride.length() > 0.0).unwrap());
        }
        assert_below(largest(strides.iter().map(|stride| (stride.length() / 0.05 - 1.0).abs())), 0.02);
        assert_below(largest(strides.windows(2).map(|pair| pair[0].angle_between(pair[1]).to_degrees())), 8.0);
    }
}

#[test]
fn two_points_make_a_smooth_path_and_repeats_are_harmless() {
    let points = [[0.0; 3], [0.0; 3], [0.0, 8.0, 0.0], [0.0, 8.0, 0.0]];
    assert_near(ride(Track::new().points(points), 3, 1.0)[3], [0.0, 3.0, 0.0], 1e-3);
    assert_near(ride(Track::new().points(points).closed(true), 11, 1.0)[11], [0.0, 5.0, 0.0], 0.1);
}

#[test]
fn a_path_needs_two_points_that_differ() {
    for points in [vec![], vec![[1.0; 3]], vec![[1.0; 3]; 3], vec![[0.0; 3], [f32::NAN; 3]]] {
        assert_eq!(invalid_key(Engine::new().add_camera(Camera::new(Track::new().points(points)))), "body.points");
    }
}

/// Moves the target about, and compares where the track comes to rest with a search of every segment.
fn assert_finds_nearest(track: Track, line: &[Vec3], reach: f32, tolerance: f32) {
    let (rng, mut scene) = (&mut Rng::with_seed(2), Scene::of(track));
    for _ in 0..60 {
        let point = pick(rng, line) + scatter(rng, reach);
        scene.put(point);
        let position = scene.settle().at();
        assert_close(position.distance(point), distance_to(line, point), tolerance);
        assert_below(distance_to(line, position), tolerance);
    }
}

#[test]
fn a_track_finds_the_nearest_point_of_a_smooth_path() {
    for closed in [false, true] {
        let track = Track::new().points(UNEVEN).closed(closed);
        assert_finds_nearest(track.clone(), &ride(track, 500, 0.1), 8.0, 5e-3);
    }
}

#[test]
fn a_track_finds_the_nearest_point_among_a_thousand() {
    let rng = &mut Rng::with_seed(3);
    let mut points = vec![[0.0; 3]];
    for index in 1..1000 {
        points.push((Vec3::from(points[index - 1]) + scatter(rng, 2.0)).into());
    }
    let line: Vec<Vec3> = points.iter().map(|&point| point.into()).collect();
    assert_finds_nearest(straight(&points), &line, 5.0, 2e-3);
}

#[test]
fn a_path_with_most_of_its_points_in_one_spot_is_ridden_at_its_speed() {
    let mut points: Vec<[f32; 3]> =
        (0..=40).map(|index| [0.03 * index as f32, 0.04 * (index % 2) as f32, 0.0]).collect();
    points.push([501.2, 0.0, 0.0]);
    let line = ride(straight(&points), 60, 0.05);
    line.iter().zip(&points[..=40]).for_each(|(&position, &point)| assert_near(position, point, 1e-3));
    assert_near(line[60], [2.2, 0.0, 0.0], 1e-3);
}

#[test]
fn a_smooth_path_of_a_thousand_points_keeps_its_shape() {
    let circle: Vec<[f32; 3]> = (0..1000).map(|index| polar(0.36 * index as f32, 50.0, 3.0).into()).collect();
    let mut scene = Scene::of(Track::new().points(circle).closed(true));
    for yaw in [10.0, 200.0, 359.9, 77.7] {
        scene.put(polar(yaw, 30.0, 0.0));
        assert_near(scene.settle().position, polar(yaw, 50.0, 3.0), 0.02);
    }
}

#[test]
fn a_track_resumes_where_it_was_left_only_if_asked() {
    for (resume, x) in [(true, -14.0), (false, -20.0)] {
        let cameras = [Camera::new(rail().speed(2.0).resume(resume)), rigid(0.0, -3.0, 0.0)];
        let mut scene = Scene::new(cameras).blending(Blend::cut());
        scene.step(3.0);
        scene.activate(1);
        scene.run(5, 1.0);
        scene.activate(0);
        assert_at(scene.step(1.0), [x, -8.0, 2.0]);
    }
}
