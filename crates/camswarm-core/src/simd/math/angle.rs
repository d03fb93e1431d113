//! Trigonometry by polynomials, good to about 3e-7. Angles are in radians.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use super::TINY;
use crate::simd::lanes::{Lanes, apart_in_debug, select};

/// The odd and the even terms are summed side by side, which halves the chain that the processor waits for.
#[inline(always)]
fn polynomial<F: Lanes, const N: usize>(x: F, highest_first: [f32; N]) -> F {
    let (square, mut sums) = (x * x, [x.splat(highest_first[0]), x.splat(highest_first[1])]);
    for (index, &coefficient) in highest_first.iter().enumerate().skip(2) {
        sums[index % 2] = sums[index % 2] * square + coefficient;
    }
    sums[N % 2] * x + sums[(N + 1) % 2]
}

/// The nearest whole number, for magnitudes below 2²².
#[inline(always)]
pub fn round<F: Lanes>(x: F) -> F {
    const NO_FRACTION_BITS: f32 = 12_582_912.0;
    (x + NO_FRACTION_BITS) - NO_FRACTION_BITS
}

/// The same direction within ±π radians.
#[inline(always)]
pub fn wrap<F: Lanes>(angle: F) -> F {
    // The clamp catches angles so large that no digit of the remainder is left.
    (angle - round(angle * (1.0 / TAU)) * TAU).between(-PI, PI)
}

/// The same direction, as close to `near` as can be.
#[inline(always)]
pub fn unwrap<F: Lanes>(angle: F, near: F) -> F {
    angle + round((near - angle) * (1.0 / TAU)) * TAU
}

/// `sin(x) / x` and `cos(x)` from the square of `x`, for `x` within ±π/2.
#[inline(always)]
pub fn sinc_cos<F: Lanes>(square: F) -> (F, F) {
    const SINE: [f32; 6] = [-1.0 / 39_916_800.0, 1.0 / 362_880.0, -1.0 / 5040.0, 1.0 / 120.0, -1.0 / 6.0, 1.0];
    const COSINE: [f32; 7] =
        [1.0 / 479_001_600.0, -1.0 / 3_628_800.0, 1.0 / 40_320.0, -1.0 / 720.0, 1.0 / 24.0, -0.5, 1.0];
    (polynomial(square, SINE), polynomial(square, COSINE))
}

/// The sine and cosine of half the wrapped angle, as a quaternion needs them.
#[inline(always)]
pub fn half_sin_cos<F: Lanes>(angle: F) -> (F, F) {
    apart_in_debug!(angle, {
        let half = wrap(angle) * 0.5;
        let (sinc, cos) = sinc_cos(half * half);
        (half * sinc, cos)
    })
}

/// The sine and the cosine of an angle in radians.
#[inline(always)]
pub fn sin_cos<F: Lanes>(angle: F) -> (F, F) {
    let (sin, cos) = half_sin_cos(angle);
    (sin * cos * 2.0, (cos - sin) * (cos + sin))
}

/// Half a picture's height at a depth of one metre.
#[inline(always)]
pub fn half_height<F: Lanes>(fov_deg: F) -> F {
    let (sin, cos) = half_sin_cos(fov_deg * (PI / 180.0));
    sin / cos
}

/// The field of view, in degrees, whose picture has this half height at this depth.
#[inline(always)]
pub fn fov_of<F: Lanes>(half_height: F, depth: F) -> F {
    atan2(half_height, depth) * (360.0 / PI)
}

/// The angle of `(x, y)` in radians, and 0 at the origin.
#[inline(always)]
pub fn atan2<F: Lanes>(y: F, x: F) -> F {
    apart_in_debug!(x, {
        // Abramowitz and Stegun, 4.4.49.
        const ARCTANGENT: [f32; 9] = [
            0.002_866_225_7,
            -0.016_165_737,
            0.042_909_615,
            -0.075_289_64,
            0.106_562_64,
            -0.142_089,
            0.199_935_51,
            -0.333_331_47,
            1.0,
        ];
        let (across, up) = (x.abs(), y.abs());
        let ratio = across.lesser(up) / across.greater(up).at_least(TINY);
        let octant = ratio * polynomial(ratio * ratio, ARCTANGENT);
        let quadrant = select(across.less_than(up), -octant + FRAC_PI_2, octant);
        let half = select(x.below(0.0), -quadrant + PI, quadrant);
        select(y.below(0.0), -half, half)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn polynomials_match_double_precision() {
        for step in -3141..=3141 {
            let angle = step as f32 / 1000.0;
            let (want_sin, want_cos) = f64::from(angle).sin_cos();
            let (sin, cos) = sin_cos(angle);
            assert!((f64::from(sin) - want_sin).abs() < 5e-7 && (f64::from(cos) - want_cos).abs() < 5e-7, "{angle}");
            assert!((atan2(3.0 * want_sin as f32, 3.0 * want_cos as f32) - angle).abs() < 5e-7, "{angle}");
        }
    }

    #[test]
    fn huge_angles_stay_on_the_circle() {
        for angle in [1e9, -3e20, f32::MAX] {
            let (sin, cos) = sin_cos(angle);
            assert!((sin * sin + cos * cos - 1.0).abs() < 1e-5);
        }
    }
}
