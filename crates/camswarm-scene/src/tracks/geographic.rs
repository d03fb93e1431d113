//! Turns longitudes and latitudes into metres east and north of where the recording begins.

use glam::DVec3;

use super::report::Log;
use super::roster::{RawTrack, Sample};

/// The WGS 84 ellipsoid: its radius at the equator in metres, and its flattening.
const RADIUS: f64 = 6_378_137.0;
const FLATTENING: f64 = 1.0 / 298.257_223_563;

/// Returns the latitude and longitude of the origin. Heights stay as they are, so that level ground stays level.
pub fn project(tracks: &mut Vec<RawTrack>, log: &mut Log) -> [f64; 2] {
    drop_unfixed(tracks, log);
    let samples = tracks.iter().flat_map(|track| &track.samples);
    let first = samples.min_by_key(|sample| (sample.ticks, sample.position.map(f64::to_bits)));
    let [longitude, latitude, _] = first.map_or([0.0; 3], |sample| sample.position);
    log.decide("globe", format!("x runs east and y north, from latitude {latitude} and longitude {longitude}"));

    let (sin, cos) = libm::sincos(latitude.to_radians());
    let (origin, north) = (on_ellipsoid(0.0, latitude), DVec3::new(-sin, 0.0, cos));
    for Sample { position, .. } in tracks.iter_mut().flat_map(|track| &mut track.samples) {
        let offset = on_ellipsoid(position[0] - longitude, position[1]) - origin;
        (position[0], position[1]) = (offset.y + 0.0, offset.dot(north) + 0.0);
    }
    [latitude, longitude]
}

/// Metres from the earth's centre, with X through the origin's meridian, so that Y is east there.
fn on_ellipsoid(degrees_east: f64, latitude: f64) -> DVec3 {
    const ECCENTRICITY_SQUARED: f64 = FLATTENING * (2.0 - FLATTENING);
    let ((sin, cos), (east, ahead)) = (libm::sincos(latitude.to_radians()), libm::sincos(degrees_east.to_radians()));
    let normal = RADIUS / (1.0 - ECCENTRICITY_SQUARED * sin * sin).sqrt();
    DVec3::new(cos * ahead, cos * east, (1.0 - ECCENTRICITY_SQUARED) * sin) * normal
}

/// Receivers write 0, 0 until they have a fix. A simulation that begins there also stays near it.
fn drop_unfixed(tracks: &mut Vec<RawTrack>, log: &mut Log) {
    let away = |sample: &Sample| sample.position[0].abs().max(sample.position[1].abs());
    let distances = || tracks.iter().flat_map(|track| &track.samples).map(away);
    let unfixed = distances().filter(|degrees| *degrees == 0.0).count();
    if unfixed > 0
        && distances().any(|degrees| degrees > 0.0)
        && distances().all(|degrees| degrees == 0.0 || degrees > 0.5)
    {
        log.decide("missing", format!("{unfixed} positions at latitude and longitude 0 have no fix, and are left out"));
        tracks.iter_mut().for_each(|track| track.retain(|sample| away(sample) > 0.0));
        tracks.retain(|track| !track.samples.is_empty());
    }
}
