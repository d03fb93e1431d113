//! Counter-based random numbers: a draw depends on its key and its counter alone, never on other draws.

/// A stream of draws, named by the seed and by whatever was mixed in after it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Key(u64);

impl Key {
    pub fn new(seed: u64) -> Self {
        Self(0).with(seed)
    }

    /// Mixes in a number, with the constants of SplitMix64's finaliser.
    pub fn with(self, counter: u64) -> Self {
        let bits = (self.0 ^ counter).wrapping_add(0x9e37_79b9_7f4a_7c15);
        let bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        Self(bits ^ (bits >> 31))
    }

    pub fn named(self, name: &str) -> Self {
        name.bytes().fold(self.with(name.len() as u64), |key, byte| key.with(byte.into()))
    }

    pub fn bits(self) -> u64 {
        self.0
    }

    /// Uniform from 0 up to, but not including, 1.
    pub fn unit(self) -> f64 {
        (self.0 >> 11) as f64 / (1u64 << 53) as f64
    }

    /// Uniform from 0 up to, but not including, `count`.
    pub fn below(self, count: usize) -> usize {
        ((u128::from(self.0) * count as u128) >> 64) as usize
    }
}
