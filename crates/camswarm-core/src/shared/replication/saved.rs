//! Links, then each replicated target with its packets, then the delayed copies.

use super::Feed;
use super::Replicas;
use super::buffer::Keyframe;
use super::clock::Clock;
use super::delayed::CopyState;
use super::fit::SegmentTiming;
use super::ingest::Held;
use super::modes::{Method, Modes};
use super::playheads::Playhead;
use super::report::LinkStatus;
use super::settings::Replication;
use super::table::{Inbox, ReplicaTable};
use crate::base::codec::{Endless, LoadError, Loaded, Reader, Saved, Writer, ensure, fields};
use crate::base::handle::{NONE, Slots};
use crate::base::limits::{MAX_BUFFERED_PACKETS, MAX_LINKS};
use crate::shared::targets::Targets;
use crate::simd::saved::{is_place, is_rotation};

type Cubic = super::segment::Cubic<f32>;
type Segment = super::segment::Segment<f32>;

fields!(Keyframe { stamp, position, rotation, teleport } if |key| {
    key.stamp.abs() <= 1e30 && is_place(key.position) && is_rotation(key.rotation)
});
fields!(Cubic { from, to, leaving, arriving } if |cubic| {
    [cubic.from, cubic.to, cubic.leaving, cubic.arriving].map(<[f32; 3]>::from).as_flattened().iter().all(|part| part.abs() <= 1e15)
});
fields!(Segment { path, facing, turning_to } if |it| is_rotation(it.facing.into()) && is_rotation(it.turning_to.into()));
fields!(LinkStatus { delay, received, late, dropped, reads, dry_reads } if |status| {
    [status.received, status.late, status.dropped, status.reads, status.dry_reads].iter().all(|count| *count < 1 << 62)
        && status.delay.is_none_or(|delay| delay.abs() <= 1e30)
});

impl Saved for SegmentTiming {
    fn save(&self, out: &mut Writer) {
        out.put(&(self.start, self.rate));
    }

    fn load(input: &mut Reader<'_>) -> Loaded<Self> {
        let (start, rate): (f64, f32) = input.get()?;
        ensure(start.abs() <= 1e30 && (0.0..=2e6).contains(&rate), "a target's curve is out of range")?;
        Ok(Self { start, rate })
    }
}

/// A mode's name, and the size of its state if it is a user's.
fn identity(method: &Method) -> (String, Option<usize>) {
    let name = match method {
        Method::None => "none",
        Method::Linear => "linear",
        Method::Hermite => "hermite",
        Method::User { name, .. } => name,
    };
    (name.to_owned(), method.state_size())
}

impl Replicas {
    pub(crate) fn save(&self, out: &mut Writer, targets: &Targets) {
        out.put(&self.links);
        self.links.iter().for_each(|link| out.put(&self.clocks[link as usize]));
        let rows = (0..self.feeds.len() as u32).filter_map(|target| Some((target, self.row(target)?)));
        out.each(rows, |out, (target, (table, row))| {
            out.put(&(target, table.inboxes[row].link, table.buffers.capacity()));
            table.methods.iter().for_each(|method| out.put(&identity(method)));
            table.save_row(row, out);
            out.put(&self.held.get(table.inboxes[row].held as usize).copied());
        });
        let copies = self.copies.iter().filter(|copy| targets.slots.resolve(copy.target).is_some());
        out.each(copies, |out, copy| out.put(copy));
    }

    pub(crate) fn load(input: &mut Reader<'_>, time: f64, targets: &Targets, modes: &Modes) -> Loaded<Self> {
        let links: Slots = input.get()?;
        ensure(links.span() <= MAX_LINKS && links.retired() == 0, "its links' slots are out of range")?;
        let mut clocks = vec![Clock::default(); links.span()];
        for link in links.iter() {
            let clock: Clock = input.get()?;
            let now = clock.status.delay.map_or(f64::NEG_INFINITY, |delay| time - delay);
            clocks[link as usize] = clock;
            (clocks[link as usize].now, clocks[link as usize].last_read) = (now, now);
        }
        let mut replicas = Self { links, clocks, ..Self::default() };
        input.each(|input| replicas.load_target(input, targets, modes))?;
        input.each(|input| {
            let copy: CopyState = input.get()?;
            let target = targets.slots.resolve(copy.target).filter(|&target| replicas.feed(target) == Feed::Host);
            ensure(target.is_some(), "a delayed copy is no target, or is fed twice")?;
            replicas.set_feed(copy.target.slot() as u32, Feed::Copy(replicas.copies.len() as u32));
            replicas.copies.push(copy);
            Ok(())
        })?;
        Ok(replicas)
    }

    fn load_target(&mut self, input: &mut Reader<'_>, targets: &Targets, modes: &Modes) -> Loaded {
        let (target, link, buffer): (u32, u32, usize) = input.get()?;
        let is_new = targets.slots.in_use(target) && self.feed(target) == Feed::Host;
        ensure(is_new && self.links.in_use(link), "a replicated target lacks its slot or its link")?;
        ensure(buffer.is_power_of_two() && buffer <= MAX_BUFFERED_PACKETS, "a buffer's size is out of range")?;
        let mut mode = |channel: usize| {
            let saved: (String, Option<usize>) = input.get()?;
            let is_known = modes.method(channel, &saved.0).is_ok_and(|method| identity(method) == saved);
            if is_known { Ok(saved.0) } else { Err(LoadError::MissingMode(saved.0)) }
        };
        let settings = Replication { position_interpolation: mode(0)?, rotation_interpolation: mode(1)?, buffer };
        self.replicate(target, link, &settings, modes).map_err(LoadError::refused)?;

        let (next_held, has_clock) = (self.held.len() as u32, self.clocks[link as usize].has_begun());
        let (table, row) = self.row_mut(target).expect("it has just been replicated");
        table.load_row(row, input)?;
        ensure(has_clock || !table.playheads.has_started(row), "a target has packets that its link never saw")?;
        if let Some(held) = input.get::<Option<Held>>()? {
            ensure(table.playheads.has_started(row), "a target holds a packet back before its first")?;
            table.inboxes[row].held = next_held;
            self.held.push(held.for_target(target));
        }
        Ok(())
    }
}

impl ReplicaTable {
    fn save_row(&self, row: usize, out: &mut Writer) {
        let (playhead, inbox, packets) = (self.playheads.get(row), self.inboxes[row], self.packets(row));
        out.each(0..packets.ring.len(), |out, index| out.put(packets.at(index)));
        out.put(&(packets.ring.reached(), inbox.aim, inbox.scale, inbox.is_fresh));
        out.put(&(Endless(playhead.due), playhead.timings, playhead.leaps, playhead.segment));
        self.position_states.save_row(row, out);
        self.rotation_states.save_row(row, out);
    }

    fn load_row(&mut self, row: usize, input: &mut Reader<'_>) -> Loaded {
        let packets: Vec<Keyframe> = input.get()?;
        let (reached, aim, scale, is_fresh): (usize, _, _, _) = input.get()?;
        let sound = packets.len() <= self.buffers.capacity()
            && reached < packets.len().max(1)
            && packets.is_sorted_by(|a, b| b.stamp - a.stamp > 1e-6);
        ensure(sound, "a target's packets are out of order")?;
        let Inbox { link, mut ring, .. } = self.inboxes[row];
        packets.iter().for_each(|&key| self.buffers.append(row, &mut ring, key));
        (0..reached).for_each(|_| ring.pass_one());
        let newest = packets.last().map_or(0.0, |key| key.stamp);
        self.inboxes[row] = Inbox { newest, aim, scale, link, held: NONE, ring, is_fresh };

        let (Endless(due), timings, leaps, segment): (_, _, bool, _) = input.get()?;
        let started = !packets.is_empty();
        ensure(started || !leaps, "a target leaps before its first packet")?;
        self.playheads.set(row, &Playhead { segment, timings, due, started, leaps });
        self.position_states.load_row(row, input)?;
        self.rotation_states.load_row(row, input)
    }
}
