//! Warns where the motion that was read suggests that the file means something else.

use unicode_normalization::UnicodeNormalization;

use super::axes::Axes;
use super::convert::Recording;
use super::error::{AXES_FLAG, COLUMN_FLAG, FPS_FLAG, FROM_FLAG, UNIT_FLAG, UP_FLAG, WHERE_FLAG, quoted};
use super::label::{self, Role};
use super::report::{Log, short};
use super::roster::UNNAMED;
use super::track::{Key, Track, is_gap};
use super::units::{self, Clock};

/// Seconds over which a speed is measured, so that tracking noise does not count as motion.
const WINDOW: f64 = 0.5;
/// Metres a second: a usual speed above any runner's, a top speed above any ball's, and a brisk one below a crawl.
const FAST: f64 = 15.0;
const JUMP: f64 = 100.0;
const SLOW: f64 = 0.02;
/// Seconds without any target that may part two recordings.
const LONG_BREAK: f64 = 600.0;

/// Columns that only one producer writes, who it is, and the unit that it measures in without saying so.
const SIGNATURES: [(&str, &str, &str); 2] =
    [("nflId nfl_id", "the NFL's tracking", "yd"), ("steamid steam_id steamid64", "Counter-Strike", "in")];

pub fn check(tracks: &[Track], bounds: [[f64; 3]; 2], interval: f64, recording: &Recording, log: &mut Log) {
    let is_in_degrees = recording.unit_is_assumed && looks_like_degrees(tracks, bounds);
    check_speeds(tracks, is_in_degrees, recording, log);
    check_extent(tracks, bounds, log);
    if recording.orientation.is_assumed && !is_in_degrees {
        check_up(bounds, log);
    }
    if recording.unit_is_assumed {
        check_producer(recording, log);
    }
    check_empty_time(tracks, recording, log);
    check_staggering(tracks, recording, log);
    check_names(tracks, log);
    if let Some(time) = recording.layout.time.filter(|_| recording.clock == Clock::AssumedSeconds)
        && interval > 0.0
        && !(1e-4..10.0).contains(&interval)
    {
        let likely = if interval < 1.0 {
            "time_days"
        } else if interval < 2e3 {
            "time_ms"
        } else if interval < 2e6 {
            "time_us"
        } else {
            "time_ns"
        };
        log.warn(format!(
            "the time has no unit and is read as seconds, which puts samples {interval} s apart; \
             give {}, or another of time_s, time_ms, time_us, time_ns, time_days and frame",
            recording.layout.header.flag(time, likely)
        ));
    }
}

/// How to keep one game of many: by the first column that looks as if it numbered them.
pub fn choosing_rows(recording: &Recording) -> String {
    let header = &recording.layout.header;
    let numbers_parts = |name: &String| {
        label::words(name)
            .iter()
            .any(|word| label::is_among(word, "game match play session period half run trial scene take day"))
    };
    let first_value = |column: usize| String::from_utf8_lossy(recording.head.first_cell(column));
    match header.written.iter().position(numbers_parts) {
        Some(column) => format!("{WHERE_FLAG}, as in --where {}", header.assignment(column, &first_value(column))),
        None => WHERE_FLAG.to_owned(),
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

/// Whether x and y fit the globe, are not at its origin, and move as little as degrees do, whatever the height does.
fn looks_like_degrees(tracks: &[Track], [min, max]: [[f64; 3]; 2]) -> bool {
    let reach = [0, 1].map(|axis| max[axis].max(-min[axis]));
    let fits = (1.0..=180.0).contains(&reach[0].max(reach[1])) && reach[0].min(reach[1]) <= 90.0;
    let ground = |from: &Key, to: &Key| {
        f64::from(libm::hypotf(to.position[0] - from.position[0], to.position[1] - from.position[1]))
    };
    let crawls = |pair: &[Key]| ground(&pair[0], &pair[1]) <= SLOW * (pair[1].time - pair[0].time).max(WINDOW);
    let stays = |track: &Track| {
        let first = &track.keys[0];
        track.keys.windows(2).all(crawls)
            && track.keys.iter().all(|key| ground(first, key) <= SLOW * (key.time - first.time).max(WINDOW))
    };
    let moves = |track: &Track| track.keys.iter().any(|key| ground(&track.keys[0], key) > 0.0);
    fits && tracks.iter().all(stays) && (tracks.iter().any(moves) || tracks.len() == 1 && min[..2] != max[..2])
}

fn check_speeds(tracks: &[Track], is_in_degrees: bool, recording: &Recording, log: &mut Log) {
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
        return log.warn(explain_stillness(tracks, recording));
    }
    let (top_speed, name, time) = top;
    let usual = quantile(&mut speeds, 0.5);
    log.decide("speed", format!("usually {usual:.2} m/s, at most {top_speed:.2} m/s"));
    let remedy = format!("check {UNIT_FLAG}, {FPS_FLAG} and the unit of time");
    if is_in_degrees {
        log.warn(format!(
            "x and y hardly move, and look like degrees of longitude and latitude; if they are, give {}, or the \
             reverse; if not, {remedy}",
            units::as_degrees(&recording.layout),
        ));
    } else if usual > FAST {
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

fn explain_stillness(tracks: &[Track], recording: &Recording) -> String {
    let header = &recording.layout.header;
    match recording.layout.id.filter(|_| tracks.len() > 2 && tracks.iter().all(|track| track.keys.len() == 1)) {
        Some(id) => {
            let other = header.with_role(|role| role == Role::Id).into_iter().find(|other| *other != id);
            let flag = other.map_or_else(|| header.flag(id, "_"), |other| header.flag(other, "id"));
            format!(
                "no target has two samples: {} differs in every row, as if it counted them; give {flag}",
                header.describe(id)
            )
        }
        None => format!(
            "no target has two samples close enough in time to move between; check the id and the time with \
             {COLUMN_FLAG}, and `max_gap`"
        ),
    }
}

/// A time that counts the rows of several targets stretches their motion, and never has two of them at one moment.
fn check_staggering(tracks: &[Track], recording: &Recording, log: &mut Log) {
    let Some(column) = recording.layout.time.filter(|_| tracks.len() > 1) else { return };
    let step = match recording.clock {
        Clock::Count(ticks) => ticks as f64 / recording.ticks_per_second,
        Clock::AssumedSeconds => 1.0,
        _ => return,
    };
    let rows: usize = tracks.iter().map(|track| track.keys.len()).sum();
    let end = tracks.iter().map(|track| track.span[1]).fold(0.0, f64::max);
    if rows < 4 || rows == tracks.len() || (end / step - (rows - 1) as f64).abs() > 1e-6 {
        return;
    }
    let mut stamps: Vec<u64> = tracks.iter().flat_map(|track| &track.keys).map(|key| key.time.to_bits()).collect();
    stamps.sort_unstable();
    if stamps.windows(2).all(|pair| pair[0] != pair[1]) {
        let header = &recording.layout.header;
        log.warn(format!(
            "{} goes up by 1 in every row, whatever the target, as if it counted rows; if it does, give {}",
            header.describe(column),
            header.flag(column, "_")
        ));
    }
}

fn check_up([min, max]: [[f64; 3]; 2], log: &mut Log) {
    let (depth, height) = (max[1] - min[1], max[2] - min[2]);
    let is_y_a_height = min[1] > -0.5 && max[1] < 3.0;
    if min[2] < -1.0 && max[2] < 0.1 * height {
        let or_up = if height > 3.0 * depth { format!(", or if y is the height, {UP_FLAG}") } else { String::new() };
        log.warn(format!(
            "z goes down to {:.1} m and hardly above 0; if z points down, give {AXES_FLAG} as ned{or_up}; \
             --up z says that it is right",
            min[2]
        ));
    } else if height > 3.0 * depth && height > if is_y_a_height { 0.75 } else { 3.0 } {
        log.warn(format!(
            "z spans {height:.1} m and y only {depth:.1} m; if y is the height, say so with {UP_FLAG}, \
             or with {AXES_FLAG} as unity or opencv"
        ));
    }
}

fn check_producer(recording: &Recording, log: &mut Log) {
    let names = &recording.layout.header.written;
    let signed = SIGNATURES.iter().find(|(columns, ..)| names.iter().any(|name| label::is_among(name, columns)));
    let unreal = (recording.orientation.axes == Some(Axes::Unreal)).then_some(("Unreal", "cm"));
    if let Some((producer, unit)) = signed.map(|(_, producer, unit)| (*producer, *unit)).or(unreal) {
        log.warn(format!(
            "the file gives no unit and is read in m, but {producer} measures in {unit}; say which with {UNIT_FLAG}"
        ));
    }
}

/// A run would spend most of its ticks between two games, with nobody to watch.
fn check_empty_time(tracks: &[Track], recording: &Recording, log: &mut Log) {
    let visits = tracks.iter().flat_map(|track| track.keys.chunk_by(|from, to| !is_gap(from, to, track.max_gap)));
    if tracks.iter().all(|track| track.span[1] < LONG_BREAK) {
        return;
    }
    let mut visits: Vec<[f64; 2]> = visits.map(|keys| [keys[0].time, keys[keys.len() - 1].time]).collect();
    visits.sort_unstable_by(|a, b| a[0].total_cmp(&b[0]));
    let (mut reached, mut empty, mut longest, mut resumes) = (0.0, 0.0, 0.0, 0.0);
    for [start, end] in visits {
        empty += f64::max(start - reached, 0.0);
        if start - reached > longest {
            (longest, resumes) = (start - reached, start);
        }
        reached = end.max(reached);
    }
    if longest > LONG_BREAK && (longest > 3600.0 || 2.0 * empty > reached) {
        let span = if longest > 172_800.0 {
            format!("{:.0} days", longest / 86_400.0)
        } else {
            format!("{:.0} minutes", longest / 60.0)
        };
        log.warn(format!(
            "no target is present for {span}; choose one part with {}, or give {FROM_FLAG} as {}",
            choosing_rows(recording),
            (resumes * 1e3).floor() / 1e3
        ));
    }
}

fn check_extent(tracks: &[Track], [min, max]: [[f64; 3]; 2], log: &mut Log) {
    let [width, depth, height] = std::array::from_fn(|axis| max[axis] - min[axis]);
    if tracks.len() > 4 && (0..2).all(|axis| min[axis] > -0.2 && max[axis] < 1.2) {
        log.warn(
            "every position is between about 0 and 1; for fractions of a pitch, give --scale (`scale` under [tracks]) \
             as 105,68,1, or as 105,-68,1 if y runs down the picture, as Metrica's does",
        );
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
    let mut folded: Vec<(String, &str)> = worded.map(|name| (bare_name(name), name)).collect();
    folded.sort_unstable();
    if let Some(pair) = folded.windows(2).find(|pair| pair[0].0 == pair[1].0) {
        let (first, second) = (quoted(pair[0].1), quoted(pair[1].1));
        log.warn(format!("{first} and {second} are read as two targets; if they are one, spell the id one way"));
    }
}

/// A name without what copying it from a page or a terminal leaves around it, in lower case.
fn bare_name(name: &str) -> String {
    let mut name = name;
    loop {
        let bare = name.trim_matches(['*', '`', ' ']).trim_end_matches('.').trim_end_matches("&nbsp;");
        let opened = bare.strip_prefix('<').and_then(|rest| rest.split_once('>'));
        let coloured = bare.strip_prefix("\x1B[").and_then(|rest| rest.split_once('m'));
        let bare = opened.or(coloured).map_or(bare, |(_, rest)| rest);
        let bare = bare.rsplit_once("</").or(bare.rsplit_once("\x1B[")).map_or(bare, |(rest, _)| rest);
        if bare.is_empty() || bare == name {
            return name.nfkc().flat_map(char::to_lowercase).collect();
        }
        name = bare;
    }
}
