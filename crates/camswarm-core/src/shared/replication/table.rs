//! The replicated targets of a page that share their modes, and how packets get in.

use std::ops::Range;

use super::buffer::{Buffers, Keyframe, Packets, Ring, follows};
use super::clock::Clock;
use super::modes::Method;
use super::playheads::Playheads;
use super::user::States;
use crate::base::handle::NONE;
use crate::base::reuse::reusing_clone;
use crate::simd::math::Vec3;

/// What a packet reads of a row.
#[derive(Clone, Copy, Debug)]
pub struct Inbox {
    pub newest: f64,
    /// The stamp that its path is heading for.
    pub aim: f64,
    /// The newest packet's.
    pub scale: [f32; 3],
    pub link: u32,
    /// Its entry among the held packets, if it has one.
    pub held: u32,
    pub ring: Ring,
    /// Whether its first packet has yet to be shown.
    pub is_fresh: bool,
}

reusing_clone! {
    #[derive(Debug)]
    pub struct ReplicaTable {
        /// For position and for rotation.
        pub methods: [Method; 2],
        pub playheads: Playheads,
        pub inboxes: Vec<Inbox>,
        pub buffers: Buffers,
        pub position_states: States,
        pub rotation_states: States,
        /// Whether a mode aims at the newest packet, so that every arrival changes the curve.
        follows_newest: bool,
    }
}

impl ReplicaTable {
    pub fn new(methods: [Method; 2], capacity: usize) -> Self {
        Self {
            playheads: Playheads::default(),
            inboxes: Vec::new(),
            buffers: Buffers::new(capacity),
            position_states: States::new(methods[0].state_size()),
            rotation_states: States::new(methods[1].state_size()),
            follows_newest: methods.iter().any(|method| matches!(method, Method::None | Method::Linear)),
            methods,
        }
    }

    pub fn rows(&self) -> usize {
        self.inboxes.len()
    }

    pub fn push(&mut self, target: u16, link: u32) -> usize {
        self.playheads.push(target, link);
        let ring = Ring::default();
        self.inboxes.push(Inbox { newest: 0.0, aim: 0.0, scale: [1.0; 3], link, held: NONE, ring, is_fresh: false });
        self.buffers.push_row();
        self.position_states.push_row();
        self.rotation_states.push_row();
        self.rows() - 1
    }

    /// Removes a row by moving the last one into its place.
    pub fn swap_remove(&mut self, row: usize) {
        self.playheads.swap_remove(row, self.rows() - 1);
        self.inboxes.swap_remove(row);
        self.buffers.swap_remove(row);
        self.position_states.swap_remove(row);
        self.rotation_states.swap_remove(row);
    }

    #[inline]
    pub fn packets(&self, row: usize) -> Packets<'_> {
        self.buffers.packets(row, self.inboxes[row].ring)
    }

    pub fn shift(&mut self, rows: Range<usize>, by: Vec3<f32>) {
        self.buffers.shift(rows.clone(), by);
        for row in rows {
            let mut playhead = self.playheads.get(row);
            playhead.segment.path.shift(by);
            self.playheads.set(row, &playhead);
            self.position_states.shift(row, by);
            self.rotation_states.shift(row, by);
        }
    }

    /// Takes a packet, unless it is from the far future.
    #[inline(always)]
    #[must_use]
    pub fn offer(&mut self, row: usize, key: Keyframe, scale: [f32; 3], clock: &mut Clock) -> bool {
        let Inbox { newest, ring, .. } = self.inboxes[row];
        let (is_far, was_far) = (key.stamp > clock.horizon, newest > clock.horizon);
        // A first packet is taken whatever its stamp. If that proves absurd, it must not outrank all later ones.
        if ring.len() == 0 || was_far && !is_far {
            clock.note_first(key.stamp);
            self.restart(row, key, scale);
        } else if is_far && !was_far {
            clock.note(key.stamp, key.stamp - newest);
            return false;
        } else if follows(key.stamp, newest) {
            clock.note(key.stamp, key.stamp - newest);
            self.append(row, key, scale, clock);
        } else {
            self.insert(row, key, clock);
        }
        true
    }

    /// Forgets a row's packets and starts again from this one.
    #[cold]
    pub fn restart(&mut self, row: usize, key: Keyframe, scale: [f32; 3]) {
        let inbox = &mut self.inboxes[row];
        *inbox = Inbox { newest: key.stamp, scale, ring: Ring::default(), is_fresh: true, ..*inbox };
        self.buffers.append(row, &mut inbox.ring, key);
        self.playheads.start(row);
    }

    #[inline(always)]
    pub fn append(&mut self, row: usize, key: Keyframe, scale: [f32; 3], clock: &mut Clock) {
        let inbox = &mut self.inboxes[row];
        if self.follows_newest || inbox.ring.is_spent() {
            self.playheads.make_due(row);
        }
        let mut ring = inbox.ring;
        clock.status.dropped += u64::from(self.buffers.make_room(row, &mut ring));
        self.buffers.append(row, &mut ring, key);
        (inbox.ring, inbox.newest, inbox.scale) = (ring, key.stamp, scale);
    }

    #[inline(never)]
    fn insert(&mut self, row: usize, key: Keyframe, clock: &mut Clock) {
        let packets = self.packets(row);
        let place = packets.place_of(key.stamp);
        if place.is_some() {
            clock.note(key.stamp, 0.0);
        }
        if place.is_none_or(|place| place <= packets.ring.reached()) {
            clock.status.dropped += 1;
            return;
        }
        let ring = &mut self.inboxes[row].ring;
        clock.status.dropped += u64::from(self.buffers.make_room(row, ring));
        self.buffers.insert(row, ring, key);
        self.playheads.make_due(row);
    }
}
