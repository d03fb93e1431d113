//! The impulses that are ringing.

use crate::base::error::{Error, room_for_one};
use crate::base::limits::MAX_IMPULSES;
use crate::base::reuse::reusing_clone;
use crate::base::settings::refuse;
use crate::simd::math::{Vec3, point};
use crate::stages::effects::impulse::{Impulse, Jolt};

reusing_clone! {
    /// The impulses that have not died out, the oldest first.
    #[derive(Debug, Default)]
    pub struct Impulses {
        /// Each with its age in seconds.
        ringing: Vec<(Impulse, f64)>,
        /// What each of them does in this step.
        jolts: Vec<Jolt<f32>>,
    }
}

impl Impulses {
    pub fn add(&mut self, impulse: Impulse) -> Result<(), Error> {
        refuse(impulse.problems())?;
        room_for_one("impulses", self.ringing.len(), MAX_IMPULSES)?;
        self.ringing.push((impulse, 0.0));
        Ok(())
    }

    #[inline]
    pub fn advance(&mut self, dt: f64) {
        self.ringing.retain_mut(|(impulse, age)| {
            *age += dt;
            *age < f64::from(impulse.duration)
        });
        self.jolts.clear();
        self.jolts.extend(self.ringing.iter().map(|(impulse, age)| impulse.jolt(*age)));
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.jolts.is_empty()
    }

    #[inline]
    pub fn jolts(&self) -> &[Jolt<f32>] {
        &self.jolts
    }

    pub fn shift(&mut self, by: Vec3<f32>) {
        for (impulse, _) in &mut self.ringing {
            impulse.position = (point(impulse.position) + by).bounded().into();
        }
    }
}

#[cfg(feature = "save")]
mod saved {
    use super::{Impulse, Impulses, MAX_IMPULSES};

    crate::base::codec::as_text!(Impulse: problems);
    crate::base::codec::fields!(Impulses { ringing } else { jolts: Vec::new() } if |impulses| {
        impulses.ringing.len() <= MAX_IMPULSES && impulses.ringing.iter().all(|(_, age)| *age >= 0.0)
    });
}
