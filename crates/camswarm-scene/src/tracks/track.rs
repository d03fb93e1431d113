//! One target's motion, ready to be asked for any time.

use std::f32::consts::{PI, TAU};

use serde::{Deserialize, Serialize};

/// Seconds within which two times count as equal.
pub const SLACK: f64 = 1e-9;

/// Where a target is and how it is turned.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct TrackPose {
    /// Metres, Z up, less [`Tracks::origin`](super::Tracks::origin).
    pub position: [f32; 3],
    /// A unit quaternion as x, y, z, w. The identity faces +Y. Its sign does not flip from one moment to the next.
    pub rotation: [f32; 4],
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Key {
    /// Seconds, rising from key to key.
    pub time: f64,
    pub position: [f32; 3],
    /// Radians within two turns about zero, the period of a quaternion. Unused where the track has rotations.
    pub heading: f32,
}

/// One target of a trajectory file.
#[derive(Debug, Clone)]
pub struct Track {
    pub(super) name: Box<str>,
    /// At least one.
    pub(super) keys: Box<[Key]>,
    /// Empty, or one for each key, with neighbours in the same hemisphere.
    pub(super) rotations: Box<[[f32; 4]]>,
    pub(super) max_gap: f64,
    /// The first and last keys' times, kept here so that an absent target touches no key.
    pub(super) span: [f64; 2],
}

impl Track {
    /// Adds all that its poses depend on to a hash.
    fn mixed_into(&self, hash: crate::random::Key) -> crate::random::Key {
        let hash = hash.named(&self.name).with(self.max_gap.to_bits()).with(self.keys.len() as u64);
        let floats = self.keys.iter().flat_map(|key| key.position.into_iter().chain([key.heading]));
        let floats = floats.chain(self.rotations.iter().flatten().copied()).map(|float| u64::from(float.to_bits()));
        self.keys.iter().map(|key| key.time.to_bits()).chain(floats).fold(hash, crate::random::Key::with)
    }

    /// The id in the file, unique within it. A file without ids has one track, named `target`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The pose at `time`, in seconds from the file's first sample, on a straight line between the samples around it.
    ///
    /// `None` while the target is absent: before its first sample, after its last, and inside a gap over `max_gap`.
    pub fn pose_at(&self, time: f64) -> Option<TrackPose> {
        if !(time >= self.span[0] - SLACK && time <= self.span[1] + SLACK) {
            return None;
        }
        let index = self.last_key_until(time + SLACK);
        let from = &self.keys[index];
        match self.keys.get(index + 1) {
            Some(to) if time > from.time + SLACK => (!is_gap(from, to, self.max_gap))
                .then(|| self.between(index, index + 1, ((time - from.time) / (to.time - from.time)) as f32)),
            _ => Some(self.between(index, index, 0.0)),
        }
    }

    /// The time of the first sample that is later, before which a target that is absent at `time` stays so.
    pub(crate) fn next_sample_after(&self, time: f64) -> Option<f64> {
        self.keys.get(self.keys.partition_point(|key| key.time <= time)).map(|key| key.time)
    }

    /// Most recordings are evenly spaced, so a proportional guess usually saves the search.
    fn last_key_until(&self, time: f64) -> usize {
        let last = self.keys.len() - 1;
        let share = (time - self.span[0]) / (self.span[1] - self.span[0]);
        let guess = ((share * last as f64) as usize).min(last);
        let mut reach = 1;
        let (mut low, mut high) = (guess, guess + 1);
        while (low > 0 && self.keys[low].time > time) || (high <= last && self.keys[high].time <= time) {
            (low, high) = (low.saturating_sub(reach), (high + reach).min(last + 1));
            reach *= 4;
        }
        low + self.keys[low + 1..high].partition_point(|key| key.time <= time)
    }

    fn between(&self, from: usize, to: usize, share: f32) -> TrackPose {
        let (start, end) = (&self.keys[from], &self.keys[to]);
        let rotation = if self.rotations.is_empty() {
            about_z(start.heading + short_way(end.heading - start.heading) * share)
        } else {
            let mixed = lerp(self.rotations[from], self.rotations[to], share);
            let length = dot(mixed, mixed).sqrt();
            mixed.map(|part| part / length)
        };
        TrackPose { position: lerp(start.position, end.position, share), rotation }
    }
}

/// A hash of all that the poses depend on.
pub fn fingerprint(tracks: &[Track], origin: [f64; 3]) -> u64 {
    let origin = origin.iter().fold(crate::random::Key::new(0), |hash, part| hash.with(part.to_bits()));
    tracks.iter().fold(origin, |hash, track| track.mixed_into(hash)).bits()
}

pub fn is_gap(from: &Key, to: &Key, max_gap: f64) -> bool {
    to.time - from.time > max_gap + SLACK
}

/// The same turn within half a circle either way, for a turn of a few circles at most.
pub fn short_way(mut turn: f32) -> f32 {
    while turn.abs() > PI {
        turn -= TAU.copysign(turn);
    }
    turn
}

pub fn about_z(heading: f32) -> [f32; 4] {
    let (sin, cos) = libm::sincosf(heading * 0.5);
    [0.0, 0.0, sin, cos]
}

/// Summed in one fixed order, which vector libraries do not promise across processors.
pub fn dot(a: [f32; 4], b: [f32; 4]) -> f32 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3]
}

fn lerp<const N: usize>(from: [f32; N], to: [f32; N], share: f32) -> [f32; N] {
    std::array::from_fn(|part| from[part] + (to[part] - from[part]) * share)
}
