//! How much the host thinks each target is worth watching.

use crate::base::handle::{Slots, TargetId};
use crate::base::reuse::reusing_clone;

reusing_clone! {
    #[derive(Debug, Default)]
    pub struct Scores {
        /// By slot, up to the last target that has had a score. The handle tells whether the slot is still that target's.
        given: Vec<(TargetId, f32)>,
        best: Option<(TargetId, f32)>,
        /// Whether `best` has to be searched for.
        stale: bool,
    }
}

impl Scores {
    pub fn set(&mut self, target: TargetId, score: f32) {
        if self.given.len() <= target.slot() {
            self.given.resize(target.slot() + 1, (TargetId::from_bits(0), 0.0));
        }
        self.stale |= std::mem::replace(&mut self.given[target.slot()], (target, score)) != (target, score);
    }

    #[inline]
    pub fn begin_step(&mut self, targets: &Slots) {
        if std::mem::take(&mut self.stale) || self.best.is_some_and(|(best, _)| targets.resolve(best).is_none()) {
            let scored = self.given.iter().filter(|&&(target, score)| score > 0.0 && targets.resolve(target).is_some());
            self.best = scored.copied().reduce(|best, other| if other.1 > best.1 { other } else { best });
        }
    }

    /// The target with the highest score, unless the one in `slot` is as good.
    #[inline]
    pub fn better_than(&self, slot: u32, targets: &Slots) -> Option<u32> {
        let (best, highest) = self.best?;
        let own = self.given.get(slot as usize).filter(|(target, _)| targets.resolve(*target).is_some());
        own.is_none_or(|&(_, own)| highest > own).then_some(best.slot() as u32)
    }
}

#[cfg(feature = "save")]
crate::base::codec::fields!(Scores { given } else { best: None, stale: true });
