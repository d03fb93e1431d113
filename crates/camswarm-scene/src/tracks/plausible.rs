//! Warns where the motion that was read suggests that the file means something else.

use unicode_normalization::UnicodeNormalization;

use super::convert::Recording;
use super::error::{COLUMNS_FLAG, FPS_FLAG, UNIT_FLAG, UP_FLAG, quoted};
use super::facing::next_stride;
use super::report::{Log, short};
use super::roster::UNNAMED;
use super::track::{Key, Track, is_gap};
use super::units::Clock;

/// Seconds over which a speed is measured, so that tracking noise does not count as motion.
const WINDOW: f64 = 0.5;
/// Metres a second: a usual speed above any runner's, a top speed above any ball's, and a brisk one below a crawl.
const FAST: f64 = 15.0;
const JUMP: f64 = 100.0;
const SLOW: f64 = 0.02;

pub fn check(tracks: &[Track], bounds: [[f64; 3]; 2], interval: f64, recording: &Recording, log: &mut Log) {
    check_speeds(tracks, log);
    check_extent(tracks, bounds, recording.up_is_assumed, log);
    check_names(tracks, log);
    check_facing(tracks, log);
    if recording.clock == Clock::AssumedSeconds && interval > 0.0 && !(1e-4..10.0).contains(&interval) {
        log.warn(format!(
            "the time has no unit and is read as seconds, which puts samples {interval} s apart; \
             call it time_s, time_ms, time_us, time_ns, time_days or frame in {COLUMNS_FLAG}"
        ));
    }
}

/// The value that `share` of the others are below, or 0 if there are none.
pub fn quantile(values: &mut [f64], share: f64) -> f64 {
    let Some(last) = values.len().checked_sub(1) else { return 0.0 };
    // None is negative, so the bits are in the order of the values.
    *values.select_nth_unstable_by_key((last as f64 * share) as usize, |value| value.to_bits()).1
}

fn speed(from: &Key, to: &Key) -> f64 {
    let [x, y, z] = std::array::from_fn(|axis| f64::from(to.position[axis] - from.position[axis]));
    (x * x + y * y + z * z).sqrt() / (to.time - from.time)
}

fn check_speeds(tracks: &[Track], log: &mut Log) {
    let mut speeds = Vec::new();
    let mut top = (0.0, "", 0.0);
    for track in tracks {
        for visit in track.keys.chunk_by(|from, to| !is_gap(from, to, track.max_gap)) {
            let mut start = 0;
            for (index, key) in visit.iter().enumerate().skip(1) {
                let elapsed = key.time - visit[start].time;
                if elapsed >= WINDOW || (start == 0 && index + 1 == visit.len() && elapsed > 0.0) {
                    let speed = speed(&visit[start], key);
                    if speed > top.0 {
                        top = (speed, track.name(), visit[start].time);
                    }
                    speeds.push(speed);
                    start = index;
                }
            }
        }
    }
    if speeds.is_empty() {
        return log.warn(format!(
            "no target has two samples close enough in time to move between; check the id and the time in \
             {COLUMNS_FLAG}, and `max_gap`"
        ));
    }
    let (top_speed, name, time) = top;
    let usual = quantile(&mut speeds, 0.5);
    log.decide("speed", format!("usually {usual:.2} m/s, at most {top_speed:.2} m/s"));
    let remedy = format!("check {UNIT_FLAG}, {FPS_FLAG} and the unit of time");
    if usual > FAST {
        log.warn(format!("the usual speed is {usual:.0} m/s, which is implausible for people; {remedy}"));
    } else if top_speed > JUMP {
        log.warn(format!(
            "{} moves at an implausible speed of {top_speed:.0} m/s at {} s; the tracker may have swapped ids",
            quoted(name),
            short(time)
        ));
    } else if top_speed > 0.0 && usual < SLOW && quantile(&mut speeds, 0.99) < SLOW {
        log.warn(format!("speeds are implausibly low, nearly all under {SLOW} m/s; {remedy}"));
    }
}

fn check_extent(tracks: &[Track], [min, max]: [[f64; 3]; 2], up_is_assumed: bool, log: &mut Log) {
    let [width, depth, height] = std::array::from_fn(|axis| max[axis] - min[axis]);
    if up_is_assumed && height > 3.0 && height > 3.0 * depth {
        log.warn(format!("z spans {height:.1} m and y only {depth:.1} m; if y is the height, say so with {UP_FLAG}"));
    }
    if tracks.len() > 4 && (0..2).all(|axis| min[axis] > -0.2 && max[axis] < 1.2) {
        log.warn("every position is between about 0 and 1; for fractions of a pitch, set `scale` under [tracks]");
    }
    let widest = width.max(depth).max(height);
    if widest > 16_000.0 {
        log.warn(format!("the file spans {:.0} km, and positions keep millimetres only over 16 km", widest / 1000.0));
    }
}

fn check_names(tracks: &[Track], log: &mut Log) {
    if tracks.iter().any(|track| track.name() == UNNAMED) {
        log.warn(format!("rows with an empty id are read as one target, {}", quoted(UNNAMED)));
    }
    let worded = tracks.iter().map(Track::name).filter(|name| name.parse::<i128>().is_err());
    let mut folded: Vec<(String, &str)> =
        worded.map(|name| (name.trim_end_matches('.').nfkc().flat_map(char::to_lowercase).collect(), name)).collect();
    folded.sort_unstable();
    if let Some(pair) = folded.windows(2).find(|pair| pair[0].0 == pair[1].0) {
        let (first, second) = (quoted(pair[0].1), quoted(pair[1].1));
        log.warn(format!("{first} and {second} are read as two targets; if they are one, spell the id one way"));
    }
}

/// Angles have no agreed zero or sense, but things that turn only about the vertical mostly move forwards.
fn check_facing(tracks: &[Track], log: &mut Log) {
    const STRIDES_PER_TRACK: usize = 200;
    let is_level = |track: &&Track| track.rotations.iter().all(|[x, y, ..]| *x == 0.0 && *y == 0.0);
    let (mut strides, mut forwards) = (0, 0);
    for track in tracks.iter().filter(|track| !track.rotations.is_empty()).filter(is_level) {
        let ends = std::iter::successors(next_stride(&track.keys, 0), |(end, _)| next_stride(&track.keys, *end));
        for (end, direction) in ends.take(STRIDES_PER_TRACK) {
            let [_, _, sin, cos] = track.rotations[end];
            strides += 1;
            forwards += usize::from(libm::cosf(2.0 * libm::atan2f(sin, cos) - direction) > 0.5);
        }
    }
    if strides >= 20 && 2 * forwards < strides {
        log.warn(format!(
            "targets mostly face away from where they go; in {COLUMNS_FLAG}, heading turns counter-clockwise from +Y, \
             yaw counter-clockwise from +X, and bearing clockwise from +Y"
        ));
    }
}
