//! Packets on their way to a table, and those that wait because they look too early.

use super::buffer::{Key, follows};
use super::{Feed, Replicas, locate};
use crate::handle::NONE;

/// A target's latest packet from the far future. The next step may turn out long, or the link's clock wrong.
#[derive(Clone, Copy, Debug)]
pub struct Held {
    target: u32,
    pub key: Key,
    scale: [f32; 3],
    /// Its target's newest stamp at the time. A newer one shows that this packet was the odd one out.
    newest: f64,
}

impl Replicas {
    /// Takes a packet if it is simply its target's next, as nearly all are. Returns whether it was.
    #[inline(always)]
    #[must_use]
    pub fn receive_in_order(&mut self, target: u32, mut key: Key, millis: Option<u32>, scale: [f32; 3]) -> bool {
        let Feed::Packets { table, row } = self.feed(target) else { return false };
        let (table, row) = (&mut self.pages[locate(target).0].tables[usize::from(table)], usize::from(row));
        let inbox = &table.inboxes[row];
        let clock = &mut self.clocks[inbox.link as usize];
        key.stamp = millis.map_or(key.stamp, |millis| clock.unwrapped(millis));
        let is_next = inbox.ring.len() > 0 && follows(key.stamp, inbox.newest) && key.stamp <= clock.horizon;
        if is_next {
            clock.status.received += 1;
            clock.note(key.stamp, key.stamp - inbox.newest);
            table.append(row, key, scale, clock);
        }
        is_next
    }

    /// Takes a packet whose stamp is `millis`, if that is given. Returns whether the target is replicated.
    #[must_use]
    pub fn receive(&mut self, target: u32, mut key: Key, millis: Option<u32>, scale: [f32; 3]) -> bool {
        let Feed::Packets { table, row } = self.feed(target) else { return false };
        let (table, row) = (&mut self.pages[locate(target).0].tables[usize::from(table)], usize::from(row));
        let clock = &mut self.clocks[table.inboxes[row].link as usize];
        if let Some(millis) = millis {
            key.stamp = clock.unwrapped(millis);
        }
        clock.status.received += 1;
        if !table.offer(row, key, scale, clock) {
            let inbox = &mut table.inboxes[row];
            let held = Held { target, key, scale, newest: inbox.newest };
            if inbox.held == NONE {
                inbox.held = self.held.len() as u32;
                self.held.push(held);
            } else {
                let teleport = std::mem::replace(&mut self.held[inbox.held as usize], held).key.teleport;
                self.held[inbox.held as usize].key.teleport |= teleport;
                clock.status.dropped += 1;
            }
        }
        true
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

    crate::saved::fields!(Held { key, scale, newest } else { target: NONE });

    impl Held {
        pub fn for_target(self, target: u32) -> Self {
            Self { target, ..self }
        }
    }
}
