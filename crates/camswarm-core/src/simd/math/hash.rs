//! Random numbers that are a function of their input, so that they need no state.

/// SplitMix64's output function: every bit of the result depends on every bit of `value`.
#[inline]
pub fn scramble(value: u64) -> u64 {
    let value = value.wrapping_add(0x9E37_79B9_7F4A_7C15);
    let value = (value ^ value >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let value = (value ^ value >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    value ^ value >> 31
}

/// A number from 0 to 1 that looks unrelated to `value`.
#[inline]
pub fn random_share(value: u64) -> f64 {
    (scramble(value) >> 40) as f64 / f64::from(1 << 24)
}
