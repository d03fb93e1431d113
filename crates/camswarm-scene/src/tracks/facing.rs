//! Which way a target faces: from the file's angles or quaternions, else from its motion.

use std::f32::consts::TAU;
use std::f64::consts::PI;

use super::axes::Axes;
use super::columns::{Layout, Rotation};
use super::label::{Angle, Measure};
use super::report::Log;
use super::roster::RawTrack;
use super::track::{Key, about_z, dot, is_gap, short_way};

/// Metres that a target must cover to show a direction. Less is sway or tracking noise.
const STRIDE: f32 = 0.25;
/// Seconds before a stride ends at which the turn towards it starts, which offsets the lag of smoothing.
const ANTICIPATION: f64 = 0.4;
/// The time constant of a turn, in seconds.
const SMOOTHING: f32 = 0.25;

/// Turns the angles as written into quaternions, now that their range can hint at a unit that was not named.
pub fn resolve_angles(tracks: &mut [RawTrack], layout: &mut Layout, axes: Option<Axes>, log: &mut Log) {
    // On the globe, and in each of these axes, a heading or a yaw turns clockwise from north or forward.
    if axes.map_or(layout.is_geographic, |axes| axes != Axes::Enu) {
        for group in &mut layout.groups {
            if let Some(Rotation::Angle(column, angle)) = &mut group.rotation
                && (axes.is_some() || !layout.header.labels[*column].is_given)
            {
                *angle = Angle::Bearing;
            }
        }
    }
    let angle_of = |track: &RawTrack| match layout.groups[track.group].rotation {
        Some(Rotation::Angle(column, angle)) => Some((column, angle)),
        _ => None,
    };
    let angles = tracks.iter().filter(|track| angle_of(track).is_some()).flat_map(|track| &track.rotations);
    let largest = angles.fold(0.0_f32, |largest, angle| largest.max(angle[0].abs()));
    let unit_of = |column: usize| match layout.header.labels[column].measure {
        Some(Measure::Degrees) => (true, "degrees"),
        Some(Measure::Radians) => (false, "radians"),
        _ if largest > TAU + 0.01 => (true, "degrees, by their size,"),
        _ => (false, "radians, by their size,"),
    };

    match layout.groups.iter().find_map(|group| group.rotation) {
        None => log.decide("rotation", "none, so targets face the way they move"),
        Some(Rotation::Quaternion(columns)) => {
            let columns = columns.map(|column| layout.header.describe(column)).join(", ");
            log.decide("rotation", format!("a quaternion with x, y, z, w in {columns}"));
        }
        Some(Rotation::Angle(column, angle)) => {
            let (name, (in_degrees, unit)) = (layout.header.describe(column), unit_of(column));
            log.decide("rotation", format!("{name}: {unit} {}", angle.sense()));
            if !in_degrees && largest > 0.0 && layout.header.labels[column].measure != Some(Measure::Radians) {
                let flag = layout.header.flag(column, &format!("{}_rad", angle.name().unwrap_or("yaw")));
                log.warn(format!("{name} has no unit and is read as radians; say so with {flag}, or end that in _deg"));
            }
        }
    }
    for track in tracks {
        let Some((column, angle)) = angle_of(track) else { continue };
        let to_radians = if unit_of(column).0 { PI / 180.0 } else { 1.0 };
        for rotation in &mut track.rotations {
            let radians = f64::from(rotation[0]) * to_radians;
            let (factor, offset) = angle.to_heading();
            let heading = radians * factor + offset;
            *rotation =
                if heading.is_nan() { [f32::NAN; 4] } else { about_z(libm::remainder(heading, 2.0 * PI) as f32) };
        }
    }
}

/// Of a rotation's two quaternions, the one whose last part that is not zero is positive.
pub fn with_usual_sign(rotation: [f32; 4]) -> [f32; 4] {
    let flip = rotation.iter().rev().find(|part| **part != 0.0).is_some_and(|part| *part < 0.0);
    rotation.map(|part| if flip { 0.0 - part } else { part + 0.0 })
}

/// Holds the last rotation over missing ones and undoes flips of sign. Empties the list if all are missing.
pub fn mend_rotations(rotations: &mut Vec<[f32; 4]>) {
    let Some(mut last) = rotations.iter().find(|rotation| !rotation[0].is_nan()).copied().map(with_usual_sign) else {
        return rotations.clear();
    };
    for rotation in rotations {
        if !rotation[0].is_nan() {
            let usual = with_usual_sign(*rotation);
            last = if dot(last, usual) < 0.0 { usual.map(|part| 0.0 - part) } else { usual };
        }
        *rotation = last;
    }
}

/// Sets each key's heading to the smoothed direction of travel.
pub fn face_motion(keys: &mut [Key], max_gap: f64) {
    let mut heading = 0.0;
    for visit in keys.chunk_by_mut(|from, to| !is_gap(from, to, max_gap)) {
        // A target appears already facing its first stride.
        heading = next_stride(visit, 0).map_or(heading, |(_, direction)| direction);
        visit[0].heading = heading;
        let (mut start, mut held) = (0, heading);
        while start + 1 < visit.len() {
            let (end, direction) = next_stride(visit, start).unwrap_or((visit.len() - 1, held));
            for index in start + 1..=end {
                let wanted = if visit[end].time - visit[index].time <= ANTICIPATION { direction } else { held };
                let interval = (visit[index].time - visit[index - 1].time) as f32;
                // The cap keeps a step clear of half a turn, where the short way is a toss-up.
                heading += short_way(wanted - heading) * (interval / (interval + SMOOTHING)).min(0.99);
                if heading.abs() > TAU {
                    heading -= (2.0 * TAU).copysign(heading);
                }
                visit[index].heading = heading;
            }
            (start, held) = (end, direction);
        }
    }
}

/// The first key that is a stride away from key `start`, and the heading towards it.
pub fn next_stride(keys: &[Key], start: usize) -> Option<(usize, f32)> {
    let from = keys[start].position;
    keys.iter().enumerate().skip(start + 1).find_map(|(index, key)| {
        let (x, y) = (key.position[0] - from[0], key.position[1] - from[1]);
        (x * x + y * y >= STRIDE * STRIDE).then(|| (index, libm::atan2f(0.0 - x, y)))
    })
}
