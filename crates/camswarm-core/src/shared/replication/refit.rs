//! Giving new curves to the rows whose curve has run out or been overtaken by a packet.

use bytemuck::Zeroable;

use super::buffer::Keyframe;
use super::clock::{Clock, SLACK};
use super::fit::{Moment, Onward, Stretch, seconds_between, shown};
use super::modes::Method;
use super::playheads::PlayChunk;
use super::segment::{Cubic, Segment};
use super::table::ReplicaTable;
use crate::base::instruction_set::Level;
use crate::shared::execution::Execution;
use crate::shared::targets::Window;
use crate::simd::columns::{CHUNK, batches_with};
use crate::simd::lanes::{Quad, SimdLanes, set_bits, with_lanes};
use crate::simd::prefetch::hint_ends;

/// What a table's fitting reads.
#[derive(Clone, Copy)]
pub struct FitInputs<'a> {
    pub clocks: &'a [Clock],
    pub level: Level,
    pub shortcuts: bool,
}

impl<'a> FitInputs<'a> {
    pub fn new(clocks: &'a [Clock], execution: Execution) -> Self {
        Self { clocks, level: execution.effective_level(), shortcuts: execution.shortcuts }
    }
}

/// A table's rows that are still to be fitted in this step, in order.
pub struct DueRows<'a> {
    rows: &'a [u16],
    /// For each row of a chunk that is in stride, its [`Onward`].
    onward: [[Quad; 3]; CHUNK],
}

/// `None` for a registered mode, which has no curve.
#[inline(always)]
fn stretch<'a>(method: &Method, moment: &'a Moment<'_>, from: &'a mut Keyframe) -> Option<Stretch<'a>> {
    match method {
        Method::None => Some(moment.newest()),
        Method::Linear => Some(moment.linear(from)),
        Method::Hermite => Some(moment.hermite(from)),
        Method::User { .. } => None,
    }
}

impl ReplicaTable {
    pub fn list_due<'a>(&self, inputs: FitInputs<'_>, room: &'a mut Vec<u16>) -> DueRows<'a> {
        // A long step makes every row due, and must not allocate.
        room.clear();
        room.reserve(self.rows());
        for (chunk, first) in self.playheads.chunks.iter().zip((0_u16..).step_by(CHUNK)) {
            chunk.prefetch_later_dues();
            match with_lanes!(inputs.level, |_lanes| chunk.due_rows(inputs.clocks, inputs.shortcuts)) {
                u64::MAX => room.extend(first..first + CHUNK as u16),
                rows => room.extend(set_bits(rows).map(|row| first + row as u16)),
            }
        }
        DueRows { rows: room, onward: Zeroable::zeroed() }
    }

    /// Fits a chunk's rows among those that are `due`.
    #[inline(always)]
    pub fn fit_chunk(&mut self, chunk: usize, due: &mut DueRows<'_>, inputs: FitInputs<'_>, targets: &Window<'_>) {
        if due.rows.first().is_none_or(|&row| usize::from(row) / CHUNK != chunk) {
            return;
        }
        let (in_stride, others) = self.pass_packets(chunk, due, inputs);
        if in_stride != 0 {
            with_lanes!(inputs.level, |lanes| stride(lanes, in_stride, &due.onward, &mut self.playheads.chunks[chunk]));
        }
        set_bits(others).for_each(|row| self.fit(chunk * CHUNK + row, inputs.clocks, targets));
    }

    /// Nearly every row that is due on a healthy link is *in stride*: a `hermite` row that has come to the packet that
    /// it was heading for, and has two more. This moves those on, but for their curves. Returns them, and the others.
    #[inline(never)]
    fn pass_packets(&mut self, chunk: usize, due: &mut DueRows<'_>, inputs: FitInputs<'_>) -> (u64, u64) {
        /// Lost packets put the rings out of step, so each row's inbox and then its packets are asked for early.
        const LEAD: usize = 16;
        let (heads, inboxes, buffers) = (&mut self.playheads.chunks[chunk], &mut self.inboxes[..], &self.buffers);
        let may_stride = inputs.shortcuts && matches!(self.methods, [Method::Hermite, Method::Hermite]);
        let (mut rows, mut in_stride, mut all) = (due.rows, 0, 0);
        while let [row, rest @ ..] = rows
            && usize::from(*row) / CHUNK == chunk
        {
            let (row, at) = (usize::from(*row), usize::from(*row) % CHUNK);
            (rows, all) = (rest, all | 1 << at);
            if let Some(&later) = rest.get(2 * LEAD) {
                hint_ends(inboxes.as_ptr().wrapping_add(later.into()));
                let soon = usize::from(rest[LEAD]);
                let packets = buffers.packets(soon, inboxes[soon].ring);
                (2..4).for_each(|ahead| packets.prefetch(packets.ring.reached() + ahead));
            }
            let inbox = &mut inboxes[row];
            let (clock, packets) = (&inputs.clocks[inbox.link as usize], buffers.packets(row, inbox.ring));
            if let Some(next) = packets.joined(inbox.ring.reached() + 3)
                && let Some(to) = packets.joined(inbox.ring.reached() + 2)
                && may_stride
                && heads.due[at] == inbox.aim
                && heads.rates[0][0].0[at] > 0.0
                && to.stamp > clock.now + SLACK
                && !clock.jumped
            {
                let leg =
                    |from, to: &Keyframe| [to.position.x, to.position.y, to.position.z, seconds_between(from, to)];
                due.onward[at] = [leg(inbox.aim, to), leg(to.stamp, next), to.rotation];
                (heads.starts[0][at], heads.starts[1][at]) = (inbox.aim, inbox.aim);
                (heads.due[at], inbox.aim) = (to.stamp, to.stamp);
                inbox.ring.pass_one();
                in_stride |= 1 << at;
            }
        }
        due.rows = rows;
        (in_stride, all & !in_stride)
    }

    /// Moves a row on to the last packet at or before `now`. Returns whether it passed any, and whether it starts afresh.
    #[inline]
    fn advance(&mut self, row: usize, now: f64) -> (bool, bool) {
        let inbox = &mut self.inboxes[row];
        let (mut advanced, mut restarted) = (false, std::mem::take(&mut inbox.is_fresh));
        let mut ring = inbox.ring;
        while let Some(next) = self.buffers.packets(row, ring).get(ring.reached() + 1)
            && next.stamp <= now + SLACK
        {
            ring.pass_one();
            advanced = true;
            if next.teleport {
                ring.forget(ring.reached());
                restarted = true;
            }
        }
        inbox.ring = ring;
        (advanced, restarted)
    }

    #[inline(never)]
    fn fit(&mut self, row: usize, clocks: &[Clock], targets: &Window<'_>) {
        let (target, link) = self.playheads.owners(row);
        let (clock, is_first) = (&clocks[link as usize], self.inboxes[row].is_fresh);
        let (advanced, restarted) = self.advance(row, clock.now);
        if restarted {
            self.position_states.restart(row);
            self.rotation_states.restart(row);
        }
        let (mut playhead, inbox) = (self.playheads.get(row), &mut self.inboxes[row]);
        let (packets, reached) = (self.buffers.packets(row, inbox.ring), inbox.ring.reached());
        let moment =
            Moment { packets, clock, shown: shown(targets.committed(target.into()), clock), advanced, restarted };

        // `none` reaches a teleport when it arrives, and the other modes when its stamp is played.
        let teleports = if matches!(self.methods[0], Method::None) {
            let keys = (0..packets.ring.len()).rev().map(|index| packets.at(index));
            keys.take_while(|key| key.stamp > inbox.aim).any(|key| key.teleport)
        } else {
            restarted
        };
        playhead.leaps |= is_first || teleports || clock.jumped;

        let (mut from, segment) = (Keyframe::default(), &mut playhead.segment);
        if let Some(stretch) = stretch(&self.methods[0], &moment, &mut from) {
            segment.path = match self.methods[0] {
                Method::Hermite => moment.cubic(stretch, &segment.path, playhead.timings[0], inbox.aim),
                _ => Cubic::line(stretch.from.position, stretch.to.position),
            };
            (playhead.timings[0], inbox.aim) = (stretch.timing(), stretch.to.stamp);
        }
        if let Some(stretch) = stretch(&self.methods[1], &moment, &mut from) {
            (segment.facing, segment.turning_to) = (stretch.from.rotation.into(), stretch.to.rotation.into());
            playhead.timings[1] = stretch.timing();
        }

        // A first packet is shown ahead of its stamp, and by then there are more to shape the curve.
        let is_early = packets.at(reached).stamp > clock.now + SLACK;
        playhead.due = packets.get(reached + usize::from(!is_early)).map_or(f64::INFINITY, |next| next.stamp);
        self.playheads.set(row, &playhead);
    }
}

/// Gives the rows that are in stride their next curves.
#[inline(always)]
fn stride<F: SimdLanes>(lanes: F, rows: u64, onward: &[[Quad; 3]; CHUNK], chunk: &mut PlayChunk) {
    for batch in batches_with(lanes, chunk.rows, rows) {
        if !batch.any_of(rows) {
            continue;
        }
        let onward: Onward<F> = batch.gather(
            #[inline(always)]
            |row| &onward[row],
        );
        let (next, rate) = onward.after(batch.load::<Segment<F>>(&chunk.segments), batch.load(&chunk.rates[0]));
        batch.store_where(batch.mask(rows), &mut chunk.segments, next);
        for rates in &mut chunk.rates {
            batch.store_where(batch.mask(rows), rates, rate);
        }
    }
}
