//! What is done to a view's pose after its blend: collision, the guard on its subject, the Dutch angle, and shake.

pub mod collision;
pub mod dutch;
pub mod guard;
pub mod impulse;
pub mod noise;

use self::collision::Clearance;
use self::noise::Loudness;

/// How much of each effect a camera or a view has.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Amounts {
    /// In radians.
    pub roll: f32,
    pub noise: Loudness<f32>,
    pub clearance: Option<Clearance<f32>>,
}

#[cfg(feature = "save")]
crate::simd::saved::records!(Loudness<f32>, Clearance<f32>);
#[cfg(feature = "save")]
crate::base::codec::fields!(Amounts { roll, noise, clearance } if |amounts| amounts.roll.abs() <= 4.0);
