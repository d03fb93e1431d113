//! A record for each target's slot. A removed target stays where it was, for the cameras that still watch it.

use super::{NO_TARGET, Targets};
use crate::base::codec::{Loaded, Reader, Writer, ensure};
use crate::base::handle::Slots;
use crate::base::limits::MAX_TARGETS;
use crate::model::motion::Motion;
use crate::simd::lanes::Quad;
use crate::simd::saved::is_rotation;

impl Targets {
    pub(crate) fn save(&self, out: &mut Writer) {
        out.put(&self.tick);
        out.put(&self.slots);
        for slot in 0..self.slots.span() {
            out.put(&(self.motions[slot], self.turns[slot], self.is_warped[slot]));
        }
        out.put(&self.boxes);
    }

    pub(crate) fn load(input: &mut Reader<'_>) -> Loaded<Self> {
        let (tick, slots): (u32, Slots) = input.get()?;
        ensure(slots.count() <= MAX_TARGETS, "it has too many targets")?;
        ensure(slots.occupied().has(NO_TARGET) && !slots.in_use(NO_TARGET), "it lacks the target at the origin")?;
        let (mut motions, mut turns, mut is_warped) = (Vec::new(), Vec::new(), Vec::new());
        for _ in 0..slots.span() {
            let (motion, turn, warped): (Motion, [Quad; 2], bool) = input.get()?;
            ensure(turn.into_iter().all(is_rotation), "a target's rotation is not of unit length")?;
            motions.push(motion);
            turns.push(turn);
            is_warped.push(warped);
        }
        let boxes: Vec<_> = input.since(2)?;
        ensure(boxes.len() <= slots.span(), "it has more boxes than targets")?;
        let warped = (0..).zip(&is_warped).filter_map(|(slot, warped)| warped.then_some(slot)).collect();
        let set_in = |tick: u32| motions.iter().filter(|motion| motion.stamp == tick).count();
        let (set_this_tick, set_last_tick) = (set_in(tick), set_in(tick.wrapping_sub(1)));
        Ok(Self { slots, motions, turns, boxes, is_warped, warped, tick, set_this_tick, set_last_tick })
    }
}
