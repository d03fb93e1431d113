//! Packets on their way to a table, and those that wait because they look too early.

use super::Replicas;
use super::buffer::{Keyframe, follows};
use super::clock::Clock;
use super::{Feed, locate};
use crate::base::handle::NONE;
use crate::simd::prefetch::hint_ends;

/// A target's latest packet from the far future. The next step may turn out long, or the link's clock wrong.
#[derive(Clone, Copy, Debug)]
pub struct Held {
    target: u32,
    pub key: Keyframe,
    scale: [f32; 3],
    /// Its target's newest stamp at the time. A newer one shows that this packet was the odd one out.
    newest: f64,
}

/// Keeps a packet in its target's `place` among those held, which drops the one that was there.
#[cold]
fn hold(all: &mut Vec<Held>, packet: Held, place: &mut u32, clock: &mut Clock) {
    if *place == NONE {
        *place = all.len() as u32;
        all.push(packet);
    } else {
        let teleport = std::mem::replace(&mut all[*place as usize], packet).key.teleport;
        all[*place as usize].key.teleport |= teleport;
        clock.status.dropped += 1;
    }
}

impl Replicas {
    /// Takes a packet whose stamp `wraps` if it is from a 32-bit count of milliseconds. Returns whether the target is replicated.
    #[inline(always)]
    #[must_use]
    pub fn receive(&mut self, target: u32, mut key: Keyframe, wraps: bool, scale: [f32; 3]) -> bool {
        let Feed::Packets { table, row } = self.feed(target) else { return false };
        let (table, row) = (&mut self.pages[locate(target).0].tables[usize::from(table)], usize::from(row));
        let clock = &mut self.clocks[table.inboxes[row].link as usize];
        if wraps {
            key.stamp = clock.unwrapped((key.stamp * 1e3 + 0.5) as i64 as u32);
        }
        clock.status.received += 1;
        if !table.offer(row, key, scale, clock) {
            let inbox = &mut table.inboxes[row];
            hold(&mut self.held, Held { target, key, scale, newest: inbox.newest }, &mut inbox.held, clock);
        }
        true
    }

    /// Whether a packet for `target` would be stored close after the one that the `last` target has just had. Any slots will do.
    pub fn follows_on(&self, last: u32, target: u32) -> bool {
        const NEAR: u32 = 8;
        let end = |target| self.row(target).map(|(table, row)| table.inboxes[row].ring.end());
        target.wrapping_sub(last) < NEAR && end(last) == end(target).map(|end| end.wrapping_add(1))
    }

    /// Asks for what a packet reads of its target. Any slot will do.
    #[inline(always)]
    pub fn prefetch_inbox(&self, target: u32) {
        self.row(target).inspect(|(table, row)| hint_ends(table.inboxes.as_ptr().wrapping_add(*row)));
    }

    /// Asks for the place that a target's next packet goes to, which its inbox says.
    #[inline(always)]
    pub fn prefetch_place(&self, target: u32) {
        if let Some(packets) = self.row(target).map(|(table, row)| table.packets(row)) {
            packets.prefetch(packets.ring.len());
        }
    }

    /// Lets in the held packets that the clocks have caught up with, and drops those that others have outlived.
    pub(super) fn judge_held(&mut self) {
        for index in (0..self.held.len()).rev() {
            let Held { target, key, scale, newest } = self.held[index];
            let Feed::Packets { table, row } = self.feed(target) else { continue };
            let (table, row) = (&mut self.pages[locate(target).0].tables[usize::from(table)], usize::from(row));
            let clock = &mut self.clocks[table.inboxes[row].link as usize];
            if table.inboxes[row].newest != newest || !follows(key.stamp, newest) {
                clock.status.dropped += 1;
            } else if key.stamp > clock.horizon {
                continue;
            } else if clock.jumped {
                table.restart(row, key, scale);
            } else {
                table.append(row, key, scale, clock);
            }
            self.release_held(target);
        }
    }

    pub(super) fn release_held(&mut self, target: u32) {
        let index = self.held_index(target).map_or(NONE, |index| std::mem::replace(index, NONE));
        if index != NONE {
            self.held.swap_remove(index as usize);
            let moved = self.held.get(index as usize).map(|held| held.target);
            if let Some(place) = moved.and_then(|target| self.held_index(target)) {
                *place = index;
            }
        }
    }

    pub(super) fn held_index(&mut self, target: u32) -> Option<&mut u32> {
        self.row_mut(target).map(|(table, row)| &mut table.inboxes[row].held)
    }
}

#[cfg(feature = "save")]
mod saved {
    use super::{Held, NONE};

    crate::base::codec::fields!(Held { key, scale, newest } else { target: NONE });

    impl Held {
        pub fn for_target(self, target: u32) -> Self {
            Self { target, ..self }
        }
    }
}
