//! What the formulas of a blend can ask about the blends in their lanes.

use crate::model::pose::Shot;
use crate::simd::lanes::Lanes;
use crate::simd::math::Vec3;

/// The index of the end that a blend leaves.
pub const SOURCE: usize = 0;
/// The index of the end that a blend leads to.
pub const DESTINATION: usize = 1;

/// A yes or no about a blend.
#[derive(Clone, Copy, Debug)]
pub enum BlendFlag {
    Curved,
    Spherical,
    /// Goes round the source's pivot alone.
    AboutSource,
    /// Goes round the destination's pivot alone.
    AboutDestination,
    /// Mixes the heights of its pictures, and not their angles.
    BySize,
    /// Interrupted another blend, and so has an offset that dies out.
    Mixture,
    /// Its cameras share a confiner.
    Confined,
    /// Its weight is not simply the smoothstep of its progress.
    OwnCurve,
    /// Its anchor may stay at the source.
    MayKeepSource,
    /// It may while the blend has barely begun.
    MayKeepSourceAtFirst,
    /// Its gap on screen is measured from the source.
    AtSource,
    /// Its gap was measured from the source in the last tick.
    WasAtSource,
    /// Starts from a camera in this tick.
    Begun,
    /// Interrupts another in this tick.
    TookOver,
    /// Its move in this tick is a jump and not a velocity.
    Jumped,
    /// Has ended. It is dropped when its chunk comes up.
    Spent,
}

impl From<BlendFlag> for usize {
    #[inline(always)]
    fn from(flag: BlendFlag) -> Self {
        flag as Self
    }
}

pub trait BlendContext<F: Lanes> {
    /// What the [`SOURCE`] or the [`DESTINATION`] would show.
    fn shot(&self, end: usize) -> Shot<F>;

    /// For a [confined](BlendFlag::Confined) blend, the nearest point within its confiner.
    fn confine(&self, position: Vec3<F>) -> Vec3<F>;

    /// The destination's share.
    fn weight(&self) -> F;

    fn dt(&self) -> F;

    /// 1 / `dt`, or 0 for a step too short to measure a rate over.
    fn per_second(&self) -> F;

    fn is(&self, flag: BlendFlag) -> F::Mask;

    /// Whether any lane may have the flag. It is only for skipping work.
    fn any_is(&self, flag: BlendFlag) -> bool;

    /// Whether any lane may be in the mask. It is only for skipping work.
    fn any(&self, mask: F::Mask) -> bool;
}
