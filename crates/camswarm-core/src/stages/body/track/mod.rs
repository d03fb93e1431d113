//! The dolly on a rail.

pub mod kernel;
pub mod keyed;
mod search;

use self::kernel::TrackKernel;
use self::keyed::Keyed;
use self::search::PathSearch;
use super::BodyVariant;
use crate::base::limits::{MAX_PATH_POINTS, MAX_TRACK_KEYS};
use crate::base::settings::{Checker, tracker_settings};
use crate::kernel::body::BodyKernel;
use crate::kernel::passes::body::BodyCode;
use crate::kernel::tuning::{PackedParams, pack};
use crate::model::path::{Curve, Path, Route};
use crate::simd::math::{Vec3, point};

tracker_settings! {
    /// Rides a path: at a set speed, or damping along it to the point nearest the target point.
    pub struct Track {
        /// The path's points, in metres: two or more that differ.
        points: Vec<[f32; 3]> as impl Into<Vec<[f32; 3]>> = Vec::new(),
        /// Whether the last point joins the first.
        closed: bool = false,
        /// How the points are joined.
        curve: Curve = Curve::Smooth,
        /// Where it starts, as a share of the path's length, 0 to 1.
        start: f32 = 0.0,
        /// Rides at this many metres a second, backwards if negative, in place of following the target.
        speed: Option<f32> as f32 = None,
        /// Refuses a snapshot that is further than this from the path, in metres, 0 or more.
        adopt_within: f32 = 5.0,
        /// Whether it wakes up where it was left.
        resume: bool = false,
        /// In place of `start`, `speed` and following the target: where it heads for, by the time since it woke.
        keys: Vec<TrackKey> as impl Into<Vec<TrackKey>> = Vec::new(),
    }
}

/// Where a [`Track`] heads for at one moment. It goes steadily from key to key, and holds before and after them.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct TrackKey {
    /// Seconds since the camera woke, 0 or more, and later than the key before.
    pub at: f32,
    /// A share of the path's length, 0 to 1.
    pub progress: f32,
}

impl TrackKey {
    /// At this share of the path's length after this many seconds.
    pub const fn new(at: f32, progress: f32) -> Self {
        Self { at, progress }
    }
}

impl BodyVariant for Track {
    fn code(&self) -> BodyCode {
        if self.keys.is_empty() {
            BodyCode::searching::<TrackKernel<'static>, PathSearch>()
        } else {
            BodyCode::of::<Keyed<'static>>()
        }
    }

    fn packed(&self, dt: f64, path: Option<&Path>) -> PackedParams {
        pack(TrackKernel { track: self, path }.params(dt))
    }

    fn check(&self, check: &mut Checker) {
        check.finite("points", self.points.as_flattened());
        check.require("points", self.points.len() <= MAX_PATH_POINTS, || {
            format!("may hold at most {MAX_PATH_POINTS} points, not {}", self.points.len())
        });
        let finite = self.points.as_flattened().iter().all(|value| value.is_finite());
        let enough = !finite || self.route().is_some_and(|route| route.knots().len() >= 2);
        check.require("points", enough, || "must hold two or more points that differ".into());
        check.range("start", self.start, 0.0..=1.0);
        check.finite("speed", self.speed.as_slice());
        check.not_negative("adopt_within", self.adopt_within);
        check.require("keys", self.keys.is_empty() || self.speed.is_none(), || "cannot be given with `speed`".into());
        check.require("keys", self.keys.len() <= MAX_TRACK_KEYS, || {
            format!("may hold at most {MAX_TRACK_KEYS} keys, not {}", self.keys.len())
        });
        for (place, key) in self.keys.iter().enumerate().take(MAX_TRACK_KEYS) {
            let before = place.checked_sub(1).map_or(f32::NEG_INFINITY, |before| self.keys[before].at);
            check.under(&format!("keys[{place}]"), |check| {
                check.not_negative("at", key.at);
                check.require("at", key.at > before || key.at.is_nan(), || {
                    format!("must be later than the key before ({before}), not {}", key.at)
                });
                check.range("progress", key.progress, 0.0..=1.0);
            });
        }
    }

    fn resumes(&self) -> bool {
        self.resume
    }

    fn route(&self) -> Option<Route<'_>> {
        Some(Route { points: &self.points, closed: self.closed, curve: self.curve })
    }

    fn shift(&mut self, by: Vec3<f32>) {
        self.points.iter_mut().for_each(|place| *place = (point(*place) + by).bounded().into());
    }
}
