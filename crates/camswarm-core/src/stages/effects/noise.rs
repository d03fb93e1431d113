//! Hand-held noise: three bands of waves that drift in pace, on each of six axes.
//!
//! The bands' paces are the same for every preset, so a blend mixes loudness alone and no wave jumps.

use crate::base::settings::{Checker, choices, settings};
use crate::simd::lanes::{Lanes, record};
use crate::simd::math::{Vec3, metres, random_share, round, scramble};

/// Sway, bob and tremor, in cycles a second.
const BANDS_HZ: [f64; 3] = [0.3, 1.6, 8.0];
/// Three of position, then three of rotation.
const AXES: usize = 6;

choices! {
    /// The character of a camera's noise.
    pub enum NoisePreset {
        /// A slow drift, as of a shoulder rig or a drone.
        Drift,
        /// An operator who stands: sway, with some bob and a slight tremor.
        #[default]
        Handheld,
        /// An operator who walks: mostly bob.
        Walking,
        /// An engine or a rough road: mostly tremor.
        Rumble,
    }
}

impl NoisePreset {
    /// Each band's share. They add up to 1.
    fn shares(self) -> Vec3<f32> {
        Vec3::from(match self {
            Self::Drift => [0.96, 0.04, 0.0],
            Self::Handheld => [0.8, 0.18, 0.02],
            Self::Walking => [0.35, 0.6, 0.05],
            Self::Rumble => [0.1, 0.25, 0.65],
        })
    }
}

settings! {
    /// Shake that never stops, and depends only on the time and on the view's key.
    #[derive(Copy)]
    pub struct Noise {
        /// Its character.
        preset: NoisePreset = NoisePreset::Handheld,
        /// The most that it moves the camera along each axis, in metres, 0 or more.
        position: f32 = 0.02,
        /// The most that it turns the camera about each axis, 0 to 45 degrees.
        rotation_deg: f32 = 0.5,
    }
}

impl Noise {
    pub(crate) fn check(&self, check: &mut Checker) {
        check.not_negative("position", self.position);
        check.range("rotation_deg", self.rotation_deg, 0.0..=45.0);
    }

    pub(crate) fn loudness(&self) -> Loudness<f32> {
        let shares = self.preset.shares();
        Loudness { position: shares * metres(self.position), rotation: shares * self.rotation_deg.to_radians() }
    }
}

record! {
    /// Each band's amplitude, in metres and in radians.
    pub struct Loudness<F> { position: Vec3<F>, rotation: Vec3<F> }
}

record! {
    /// What a view's key adds to the waves' phases, in turns.
    pub struct Phases<F> { by_axis: F, by_band: F }
}

impl Phases<f32> {
    /// Sixteen bits each, so that their multiples are exact.
    #[inline]
    pub fn of(key: u64) -> Self {
        let bits = scramble(key);
        Self { by_axis: f32::from(bits as u16) / 65_536.0, by_band: f32::from((bits >> 16) as u16) / 65_536.0 }
    }
}

/// How far each axis's waves have got, in turns from 0 to 1. Only this reads the time, and it does so in 64 bits.
#[derive(Default)]
pub struct Waves([[f32; 3]; AXES]);

impl Waves {
    pub fn at(time: f64) -> Self {
        /// No two axes keep step.
        const PACES: [f64; AXES] = [0.83, 1.07, 1.19, 1.0, 0.77, 0.91];
        Self(std::array::from_fn(|axis| {
            std::array::from_fn(|band| {
                let turns = time * BANDS_HZ[band] * PACES[axis];
                let turns = turns + 0.6 * wander(turns * 0.5, (axis * 3 + band) as u64);
                (turns - libm::floor(turns)) as f32
            })
        }))
    }

    /// The move along the camera's own axes.
    #[inline(always)]
    pub fn position<F: Lanes>(&self, phases: Phases<F>, loudness: Loudness<F>) -> Vec3<F> {
        self.three_axes(0, phases, loudness.position)
    }

    /// The turn about them.
    #[inline(always)]
    pub fn rotation<F: Lanes>(&self, phases: Phases<F>, loudness: Loudness<F>) -> Vec3<F> {
        self.three_axes(3, phases, loudness.rotation)
    }

    #[inline(always)]
    fn three_axes<F: Lanes>(&self, first: usize, phases: Phases<F>, bands: Vec3<F>) -> Vec3<F> {
        let bands = bands * bands.x.splat(WAVE_SCALE);
        Vec3::new(
            self.axis(first, phases, bands),
            self.axis(first + 1, phases, bands),
            self.axis(first + 2, phases, bands),
        )
    }

    #[inline(always)]
    fn axis<F: Lanes>(&self, axis: usize, phases: Phases<F>, bands: Vec3<F>) -> F {
        let ([sway, bob, tremor], phase) = (self.0[axis], phases.by_axis * (axis + 1) as f32);
        let (second, third) = (phase + phases.by_band, phase - phases.by_band);
        bands.dot(Vec3::new(wave(phase + sway), wave(second + bob), wave(third + tremor)))
    }
}

/// Glides from one random value from 0 to 1 to the next, as `x` passes each whole number.
fn wander(x: f64, seed: u64) -> f64 {
    let whole = libm::floor(x);
    let (cell, part) = ((whole as u64).wrapping_add(seed << 48), x - whole);
    let (from, to) = (random_share(cell), random_share(cell.wrapping_add(1)));
    from + (to - from) * part * part * (3.0 - 2.0 * part)
}

/// Brings a [`wave`] to within ±1.
const WAVE_SCALE: f32 = 2.98 * 96.0 / 7.0;

/// In the shape of a sine of this many turns, or close to it, and smooth up to its second derivative.
#[inline(always)]
fn wave<F: Lanes>(turns: F) -> F {
    let x = turns - round(turns);
    let square = x * x;
    x * (square - 0.25) * (square - 7.0 / 12.0)
}
