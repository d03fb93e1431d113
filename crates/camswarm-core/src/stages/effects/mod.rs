//! What is done to a view's pose after its blend: collision, the guard on its subject, the Dutch angle, and shake.

pub mod calm;
pub mod collision;
pub mod dutch;
pub mod gentle;
pub mod guard;
pub mod impulse;
pub mod noise;

use self::collision::Clearance;
use self::gentle::Gentleness;
use self::noise::Loudness;

/// How much of each effect a camera or a view has.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Amounts {
    /// In radians.
    pub roll: f32,
    pub noise: Loudness<f32>,
    pub clearance: Option<Clearance<f32>>,
    pub gentleness: Gentleness<f32>,
}

#[cfg(feature = "save")]
mod saved {
    use super::{Amounts, Clearance, Gentleness, Loudness};
    use crate::base::codec::{Loaded, Reader, Saved, Writer, ensure};

    crate::simd::saved::records!(Loudness<f32>, Clearance<f32>, Gentleness<f32>);

    impl Saved for Amounts {
        fn save(&self, out: &mut Writer) {
            out.put(&(self.roll, self.noise, self.clearance, self.gentleness));
        }

        fn load(input: &mut Reader<'_>) -> Loaded<Self> {
            let (roll, noise, clearance): (f32, _, _) = input.get()?;
            ensure(roll.abs() <= 4.0, "a view's roll is out of range")?;
            Ok(Self { roll, noise, clearance, gentleness: input.since(2)? })
        }
    }
}
