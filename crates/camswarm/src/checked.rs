//! Numbers from the host, checked once on their way in.

use camswarm_core::base::settings::{Checker, refuse};
use camswarm_core::model::input::Angles;
use camswarm_core::simd::lanes::Lanes;
use camswarm_core::simd::math::{Quat, Vec3};

use crate::Error;
use crate::limits::MAX_STAMP_SECONDS;

#[cold]
fn not_finite<const N: usize>(key: &str, values: [f32; N]) -> Error {
    Error::invalid(key, format!("must be finite, not {values:?}"))
}

#[inline(always)]
pub(crate) fn point(key: &str, value: [f32; 3]) -> Result<Vec3<f32>, Error> {
    let [x, y, z] = value;
    if x.abs() + y.abs() + z.abs() <= crate::limits::MAX_METRES {
        Ok(value.into())
    } else if value.iter().all(|part| part.is_finite()) {
        Ok(Vec3::from(value).bounded())
    } else {
        Err(not_finite(key, value))
    }
}

/// The unit vector along `value`.
#[inline(always)]
pub(crate) fn direction(key: &str, value: [f32; 3]) -> Result<Vec3<f32>, Error> {
    let largest = value.iter().fold(0.0, |largest: f32, part| largest.max(part.abs()));
    if largest < f32::MIN_POSITIVE || !value.iter().all(|part| part.is_finite()) {
        return Err(Error::invalid(key, format!("must be a finite direction that is not zero, not {value:?}")));
    }
    let scaled = Vec3::from(value.map(|part| part / largest));
    Ok(scaled * scaled.length().inverse())
}

/// The unit quaternion in the direction of `value`.
#[inline(always)]
pub(crate) fn rotation(value: [f32; 4]) -> Result<Quat<f32>, Error> {
    let quat = Quat::from(value);
    match quat.dot(quat) {
        0.999_999..=1.000_001 => Ok(quat),
        1e-12..=1e12 => Ok(quat.normalized()),
        _ => Err(not_a_rotation(value)),
    }
}

#[cold]
fn not_a_rotation(value: [f32; 4]) -> Error {
    Error::invalid("rotation", format!("must be a finite quaternion of about unit length, not {value:?}"))
}

#[inline(always)]
pub(crate) fn angles(yaw_deg: f32, pitch_deg: f32) -> Result<Angles<f32>, Error> {
    if !yaw_deg.is_finite() || !pitch_deg.is_finite() {
        return Err(not_finite("yaw_deg, pitch_deg", [yaw_deg, pitch_deg]));
    }
    // The bound keeps sums of input, and a rate times the longest step, finite.
    let radians = |degrees: f32| degrees.between(-1e9, 1e9).to_radians();
    Ok(Angles { yaw: radians(yaw_deg), pitch: radians(pitch_deg) })
}

pub(crate) fn within(key: &str, value: f32, range: std::ops::RangeInclusive<f32>) -> Result<f32, Error> {
    refuse(Checker::run(|check| check.range(key, value, range))).map(|()| value)
}

#[inline(always)]
pub(crate) fn stamp(stamp: f64) -> Result<f64, Error> {
    if stamp.abs() <= MAX_STAMP_SECONDS { Ok(stamp) } else { huge_stamp(stamp) }
}

#[cold]
fn huge_stamp(stamp: f64) -> Result<f64, Error> {
    if stamp.is_finite() {
        Ok(MAX_STAMP_SECONDS.copysign(stamp))
    } else {
        Err(Error::invalid("stamp", format!("must be finite, not {stamp}")))
    }
}

pub(crate) fn step(dt: f64) -> Result<f64, Error> {
    if dt.is_finite() && dt >= 0.0 {
        Ok(dt.abs().min(crate::limits::MAX_STEP_SECONDS))
    } else {
        Err(Error::invalid("dt", format!("must be finite and 0 or more, not {dt}")))
    }
}
