//! Choosing an instruction set at run time.

use std::fmt;

/// An instruction set for the kernels. All of them give the same bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Simd {
    /// The best that this processor has.
    #[default]
    Auto,
    /// One row at a time.
    Scalar,
    /// Four rows at a time, on any x86-64.
    Sse2,
    /// Eight rows at a time.
    Avx2,
    /// Sixteen rows at a time, from Ice Lake and Zen 4 on.
    Avx512,
    /// Four rows at a time, on 64-bit Arm.
    Neon,
}

impl Simd {
    pub(crate) const ALL: [Self; 6] = [Self::Auto, Self::Scalar, Self::Sse2, Self::Neon, Self::Avx2, Self::Avx512];

    /// The levels that this processor can run, slowest first.
    pub fn available() -> impl Iterator<Item = Self> {
        Self::ALL.into_iter().filter(|&simd| simd != Self::Auto && Level::new(simd).is_some())
    }

    /// The lower-case name, which `FromStr` accepts.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Scalar => "scalar",
            Self::Sse2 => "sse2",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
            Self::Neon => "neon",
        }
    }
}

impl fmt::Display for Simd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// An instruction set, with the proof that the processor has it.
#[derive(Clone, Copy, Debug)]
pub enum Level {
    Scalar,
    #[cfg(target_arch = "x86_64")]
    Sse2(fearless_simd::Sse2),
    #[cfg(target_arch = "x86_64")]
    Avx2(fearless_simd::Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(fearless_simd::Avx512),
    #[cfg(target_arch = "aarch64")]
    Neon(fearless_simd::Neon),
}

impl Level {
    pub fn new(simd: Simd) -> Option<Self> {
        match simd {
            Simd::Auto => Some(Self::default()),
            Simd::Scalar => Some(Self::Scalar),
            #[cfg(target_arch = "x86_64")]
            Simd::Sse2 => fearless_simd::Level::new().as_sse2().map(Self::Sse2),
            #[cfg(target_arch = "x86_64")]
            Simd::Avx2 => fearless_simd::Level::new().as_avx2().map(Self::Avx2),
            #[cfg(target_arch = "x86_64")]
            Simd::Avx512 => fearless_simd::Level::new().as_avx512().map(Self::Avx512),
            #[cfg(target_arch = "aarch64")]
            Simd::Neon => fearless_simd::Level::new().as_neon().map(Self::Neon),
            _ => None,
        }
    }

    pub fn simd(self) -> Simd {
        match self {
            Self::Scalar => Simd::Scalar,
            #[cfg(target_arch = "x86_64")]
            Self::Sse2(_) => Simd::Sse2,
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => Simd::Avx2,
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => Simd::Avx512,
            #[cfg(target_arch = "aarch64")]
            Self::Neon(_) => Simd::Neon,
        }
    }
}

impl Default for Level {
    fn default() -> Self {
        Simd::available().last().and_then(Self::new).unwrap_or(Self::Scalar)
    }
}
