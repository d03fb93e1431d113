//! A table's step: fit the segments that are due, evaluate them all, ask registered modes, and write the poses.

use std::ops::Range;

use super::buffer::Keyframe;
use super::clock::{Clock, SLACK};
use super::fit::{Moment, Stretch, next_cubic};
use super::interpolator::Sample;
use super::modes::{Method, Modes};
use super::segment;
use super::segment::{BATCH, Cubic, PlayFrame};
use super::table::ReplicaTable;
use crate::base::instruction_set::Level;
use crate::base::reuse::reusing_clone;
use crate::shared::targets::Window;
use crate::simd::math::{Quat, Vec3};
use crate::simd::prefetch::{hint, hint_ends};

/// What every page's step reads.
#[derive(Clone, Copy)]
pub struct PlayInputs<'a> {
    pub clocks: &'a [Clock],
    pub modes: &'a Modes,
    pub level: Level,
}

/// The reads of a run of rows on one link.
#[derive(Clone, Copy, Debug, Default)]
pub struct Reads {
    pub link: u32,
    pub all: u32,
    pub dry: u32,
}

reusing_clone! {
    /// What a page's step leaves for the serial part, and its scratch. None of it outlives the step.
    #[derive(Debug, Default)]
    pub struct PageReport {
        pub reads: Vec<Reads>,
        /// Places in the page.
        pub warped: Vec<u16>,
        pub faults: Vec<u16>,
        /// The rows of one table that are to be fitted.
        due: Vec<u16>,
        positions: Vec<Sample<[f32; 3]>>,
        rotations: Vec<Sample<[f32; 4]>>,
    }
}

/// A target's last pose, at the stamp that it was read for.
pub(super) fn shown((position, rotation): (Vec3<f32>, Quat<f32>), clock: &Clock) -> Keyframe {
    Keyframe { stamp: clock.last_read, position, rotation: rotation.into(), teleport: false }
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
    pub fn step(&mut self, shared: PlayInputs<'_>, targets: &mut Window<'_>, report: &mut PageReport) {
        let (mut frame, is_fitted) = (PlayFrame::default(), shared.modes.is_batched(&self.methods));
        let (mut due, mut fitted) = (std::mem::take(&mut report.due), 0);
        let count = if is_fitted { 0 } else { self.list_due(shared.clocks, &mut due) };
        for first in (0..self.rows()).step_by(BATCH) {
            let rows = first..self.rows().min(first + BATCH);
            fitted += self.fit_before(rows.end, &due[fitted..count], shared.clocks, targets);
            self.measure_progress(rows.clone(), shared.clocks, targets, &mut frame, &mut report.reads);
            segment::evaluate(shared.level, &self.segments[rows.clone()], &mut frame);
            let faults = self.ask_registered_modes(rows.clone(), shared, targets, &mut frame, report);
            self.write(rows, &frame, faults, targets, report);
        }
        report.due = due;
    }

    /// Fits all rows ahead of [`step`](Self::step), because a batch mode must see them past this step's teleports.
    pub fn fit_ahead(&mut self, clocks: &[Clock], targets: &Window<'_>, report: &mut PageReport) {
        let count = self.list_due(clocks, &mut report.due);
        self.fit_before(self.rows(), &report.due[..count], clocks, targets);
    }

    /// Starts `due` with the rows whose curve has run out or been overtaken by a packet, and returns how many they are.
    fn list_due(&self, clocks: &[Clock], due: &mut Vec<u16>) -> usize {
        due.resize(due.len().max(self.rows()), 0);
        self.playheads.iter().zip(0..).fold(0, |count, (playhead, row)| {
            hint(std::ptr::from_ref(playhead).wrapping_add(BATCH));
            let clock = &clocks[playhead.link as usize];
            due[count] = row;
            count + usize::from(playhead.started & ((playhead.due <= clock.now + SLACK) | clock.jumped))
        })
    }

    /// Fits those of the `due` rows that come before `end`, and returns how many they are.
    #[inline(always)]
    fn fit_before(&mut self, end: usize, due: &[u16], clocks: &[Clock], targets: &Window<'_>) -> usize {
        /// Lost packets put the rings out of step, so each row's inbox and then its packets are asked for early.
        const LEAD: usize = 16;
        let mut count = 0;
        for row in due.iter().map(|&row| usize::from(row)).take_while(|&row| row < end) {
            if let Some(&later) = due.get(count + 2 * LEAD) {
                hint_ends(self.inboxes.as_ptr().wrapping_add(later.into()));
            }
            if let Some(packets) = due.get(count + LEAD).map(|&soon| self.packets(soon.into())) {
                (2..4).for_each(|ahead| packets.prefetch(packets.ring.reached() + ahead));
            }
            if !self.fit_in_stride(row, clocks) {
                self.fit(row, clocks, targets);
            }
            count += 1;
        }
        count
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

    /// Nearly every fit on a healthy link: a `hermite` row has come to the packet that it was heading for, and has
    /// two more. Returns whether that was so.
    #[inline(always)]
    fn fit_in_stride(&mut self, row: usize, clocks: &[Clock]) -> bool {
        let (playhead, inbox, curve) = (&mut self.playheads[row], &mut self.inboxes[row], &mut self.segments[row]);
        let (clock, packets) = (&clocks[playhead.link as usize], self.buffers.packets(row, inbox.ring));
        let (Some(to), Some(next)) =
            (packets.joined(inbox.ring.reached() + 2), packets.joined(inbox.ring.reached() + 3))
        else {
            return false;
        };
        let is_in_stride = matches!(self.methods, [Method::Hermite, Method::Hermite])
            && playhead.due == inbox.aim
            && playhead.timings[0].rate > 0.0
            && to.stamp > clock.now + SLACK
            && !clock.jumped;
        if is_in_stride {
            let (path, timing) = next_cubic(&curve.path, playhead.timings[0], inbox.aim, to, next);
            (curve.path, curve.arc) = (path, [curve.arc[1], to.rotation]);
            (playhead.timings, playhead.due, inbox.aim) = ([timing; 2], to.stamp, to.stamp);
            inbox.ring.pass_one();
        }
        is_in_stride
    }

    #[inline(never)]
    fn fit(&mut self, row: usize, clocks: &[Clock], targets: &Window<'_>) {
        let clock = &clocks[self.playheads[row].link as usize];
        let is_first = self.inboxes[row].is_fresh;
        let (advanced, restarted) = self.advance(row, clock.now);
        if restarted {
            self.position_states.restart(row);
            self.rotation_states.restart(row);
        }
        let (playhead, inbox, curve) = (&mut self.playheads[row], &mut self.inboxes[row], &mut self.segments[row]);
        let (packets, reached) = (self.buffers.packets(row, inbox.ring), inbox.ring.reached());
        let moment = Moment {
            packets,
            clock,
            shown: shown(targets.committed(playhead.target.into()), clock),
            advanced,
            restarted,
        };

        // `none` reaches a teleport when it arrives, and the other modes when its stamp is played.
        let teleports = if matches!(self.methods[0], Method::None) {
            let keys = (0..packets.ring.len()).rev().map(|index| packets.at(index));
            keys.take_while(|key| key.stamp > inbox.aim).any(|key| key.teleport)
        } else {
            restarted
        };
        playhead.leaps |= is_first || teleports || clock.jumped;

        let mut from = Keyframe::default();
        if let Some(stretch) = stretch(&self.methods[0], &moment, &mut from) {
            curve.path = match self.methods[0] {
                Method::Hermite => moment.cubic(stretch, &curve.path, playhead.timings[0], inbox.aim),
                _ => Cubic::line(stretch.from.position, stretch.to.position),
            };
            (playhead.timings[0], inbox.aim) = (stretch.timing(), stretch.to.stamp);
        }
        if let Some(stretch) = stretch(&self.methods[1], &moment, &mut from) {
            (curve.arc, playhead.timings[1]) = ([stretch.from.rotation, stretch.to.rotation], stretch.timing());
        }

        // A first packet is shown ahead of its stamp, and by then there are more to shape the curve.
        let is_early = packets.at(reached).stamp > clock.now + SLACK;
        playhead.due = packets.get(reached + usize::from(!is_early)).map_or(f64::INFINITY, |next| next.stamp);
    }

    /// It also asks for the targets that [`ReplicaTable::write`] will set.
    fn measure_progress(
        &self,
        rows: Range<usize>,
        clocks: &[Clock],
        targets: &Window<'_>,
        frame: &mut PlayFrame,
        reads: &mut Vec<Reads>,
    ) {
        let (motions, turns) = targets.addresses();
        let mut run = reads.pop().unwrap_or_default();
        let [along_path, along_arc] = &mut frame.progress;
        let playheads = self.playheads[rows.clone()].iter().zip(&self.inboxes[rows]);
        for ((playhead, inbox), progress) in playheads.zip(along_path.iter_mut().zip(along_arc)) {
            if !playhead.started {
                continue;
            }
            hint(motions.wrapping_add(playhead.target.into()));
            hint(turns.wrapping_add(playhead.target.into()));
            let now = clocks[playhead.link as usize].now;
            (*progress.0, *progress.1) = (playhead.timings[0].progress(now), playhead.timings[1].progress(now));
            if playhead.link != run.link {
                reads.push(std::mem::replace(&mut run, Reads { link: playhead.link, all: 0, dry: 0 }));
            }
            run.all += 1;
            if playhead.due == f64::INFINITY {
                run.dry += u32::from(now > inbox.newest + SLACK);
            }
        }
        reads.push(run);
    }

    /// Overwrites the frame's poses with those of registered modes. Returns a bit for each row with a fault.
    fn ask_registered_modes(
        &mut self,
        rows: Range<usize>,
        shared: PlayInputs<'_>,
        targets: &Window<'_>,
        frame: &mut PlayFrame,
        report: &mut PageReport,
    ) -> u64 {
        if !self.position_states.in_use() && !self.rotation_states.in_use() {
            return 0;
        }
        let codes = (shared.modes.position_code(&self.methods[0]), shared.modes.rotation_code(&self.methods[1]));
        let mut faults = 0;
        for (lane, row) in rows.enumerate().filter(|&(_, row)| self.playheads[row].started) {
            let clock = &shared.clocks[self.playheads[row].link as usize];
            let shown = shown(targets.committed(self.playheads[row].target.into()), clock);
            let given = (self.buffers.packets(row, self.inboxes[row].ring), clock, &shown);
            let (mut position, mut rotation) = (Some(frame.positions[lane]), Some(frame.rotations[lane]));
            if self.position_states.in_use() {
                position = codes.0.and_then(|code| self.position_states.read(row, code, given, &mut report.positions));
            }
            if self.rotation_states.in_use() {
                rotation = codes.1.and_then(|code| self.rotation_states.read(row, code, given, &mut report.rotations));
            }
            match position.zip(rotation) {
                Some(pose) => (frame.positions[lane], frame.rotations[lane]) = pose,
                None => faults |= 1 << lane,
            }
        }
        faults
    }

    fn write(
        &mut self,
        rows: Range<usize>,
        frame: &PlayFrame,
        faults: u64,
        targets: &mut Window<'_>,
        report: &mut PageReport,
    ) {
        let poses = frame.positions.iter().zip(&frame.rotations);
        for (lane, (playhead, (&[x, y, z, _], &rotation))) in self.playheads[rows].iter_mut().zip(poses).enumerate() {
            let (place, position) = (usize::from(playhead.target), Vec3::new(x, y, z));
            if faults >> lane & 1 == 1 {
                report.faults.push(playhead.target);
            } else if playhead.leaps {
                playhead.leaps = false;
                targets.leap(place, position, rotation.into());
                report.warped.push(playhead.target);
            } else if playhead.started {
                targets.set(place, position, rotation.into());
            }
        }
    }
}
