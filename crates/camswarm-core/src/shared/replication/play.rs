//! A table's step, a chunk at a time: fit the segments that are due, evaluate them all, ask registered modes, and write
//! the poses.

use super::clock::SLACK;
use super::fit::shown;
use super::interpolator::Sample;
use super::modes::Modes;
use super::playheads::{PlayChunk, STREAMED_BYTES};
use super::refit::FitInputs;
use super::segment::Segment;
use super::table::ReplicaTable;
use crate::base::reuse::reusing_clone;
use crate::shared::targets::Window;
use crate::simd::columns::{Batches, CHUNK, Column, batches, rows_where};
use crate::simd::lanes::{Quad, SimdLanes, scatter_quads, set_bits, with_lanes};
use crate::simd::math::Vec3;

/// What every page's step reads.
#[derive(Clone, Copy)]
pub struct PlayInputs<'a> {
    pub fit: FitInputs<'a>,
    pub modes: &'a Modes,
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

/// A chunk's poses: each row's position and rotation.
type Poses = [[Quad; 2]; CHUNK];

impl ReplicaTable {
    pub fn step(&mut self, shared: PlayInputs<'_>, targets: &mut Window<'_>, report: &mut PageReport) {
        let mut poses = [[[0.0; 4]; 2]; CHUNK];
        let mut room = std::mem::take(&mut report.due);
        let mut due = (!shared.modes.is_batched(&self.methods)).then(|| self.list_due(shared.fit, &mut room));
        for index in 0..self.playheads.chunks.len() {
            if let Some(due) = &mut due {
                self.fit_chunk(index, due, shared.fit, targets);
            }
            let chunk = &self.playheads.chunks[index];
            let unending = with_lanes!(shared.fit.level, |lanes| {
                evaluate(lanes, chunk, shared.fit, &mut poses);
                chunk.started & rows_where(|row| chunk.due[row] == f64::INFINITY)
            });
            self.count_reads(index, unending, shared.fit, &mut report.reads);
            let faults = self.ask_registered_modes(index, shared, targets, &mut poses, report);
            write(&mut self.playheads.chunks[index], &poses, faults, targets, report);
        }
        report.due = room;
    }

    /// Fits all rows ahead of [`step`](Self::step), because a batch mode must see them past this step's teleports.
    pub fn fit_ahead(&mut self, inputs: FitInputs<'_>, targets: &Window<'_>, report: &mut PageReport) {
        let mut due = self.list_due(inputs, &mut report.due);
        (0..self.playheads.chunks.len()).for_each(|chunk| self.fit_chunk(chunk, &mut due, inputs, targets));
    }

    /// Only the rows that are `unending`, having no packet to head for, can be dry.
    fn count_reads(&self, index: usize, unending: u64, inputs: FitInputs<'_>, reads: &mut Vec<Reads>) {
        let (chunk, clocks) = (&self.playheads.chunks[index], inputs.clocks);
        let mut count = |link: u32, rows: u64| {
            let is_dry = |row: &usize| clocks[link as usize].now > self.inboxes[index * CHUNK + row].newest + SLACK;
            let (all, dry) = (rows.count_ones(), set_bits(rows & unending).filter(is_dry).count() as u32);
            match reads.last_mut().filter(|run| run.link == link) {
                Some(run) => (run.all, run.dry) = (run.all + all, run.dry + dry),
                None => reads.push(Reads { link, all, dry }),
            }
        };
        match chunk.sole_link(inputs.shortcuts) {
            Some(link) => count(link, chunk.started),
            None => set_bits(chunk.started).for_each(|row| count(chunk.links[row % CHUNK], 1 << row)),
        }
    }

    /// Overwrites a chunk's poses with those of registered modes. Returns a bit for each row with a fault.
    fn ask_registered_modes(
        &mut self,
        index: usize,
        shared: PlayInputs<'_>,
        targets: &Window<'_>,
        poses: &mut Poses,
        report: &mut PageReport,
    ) -> u64 {
        if !self.position_states.in_use() && !self.rotation_states.in_use() {
            return 0;
        }
        let codes = (shared.modes.position_code(&self.methods[0]), shared.modes.rotation_code(&self.methods[1]));
        let (chunk, mut faults) = (&self.playheads.chunks[index], 0);
        for (at, row) in set_bits(chunk.started).map(|at| (at, index * CHUNK + at)) {
            let clock = &shared.fit.clocks[chunk.links[at] as usize];
            let shown = shown(targets.committed(chunk.targets[at].into()), clock);
            let given = (self.buffers.packets(row, self.inboxes[row].ring), clock, &shown);
            let [mut position, mut rotation] = poses[at].map(Some);
            if self.position_states.in_use() {
                position = codes.0.and_then(|code| self.position_states.read(row, code, given, &mut report.positions));
            }
            if self.rotation_states.in_use() {
                rotation = codes.1.and_then(|code| self.rotation_states.read(row, code, given, &mut report.rotations));
            }
            match position.zip(rotation) {
                Some(pose) => poses[at] = pose.into(),
                None => faults |= 1 << at,
            }
        }
        faults
    }
}

/// Works out a chunk's poses. Meanwhile it asks for the next chunk.
#[inline(always)]
fn evaluate<F: SimdLanes>(lanes: F, chunk: &PlayChunk, inputs: FitInputs<'_>, poses: &mut Poses) {
    let FitInputs { clocks, shortcuts, .. } = inputs;
    let mut now = [clocks[chunk.links[0] as usize].now; CHUNK];
    if chunk.sole_link(shortcuts).is_none() {
        now.iter_mut().zip(&chunk.links).for_each(|(now, &link)| *now = clocks[link as usize].now);
    }
    let mut elapsed = [[Column([0.0; CHUNK])]; 2];
    for ([Column(elapsed)], starts) in elapsed.iter_mut().zip(&chunk.starts) {
        (0..CHUNK).for_each(|row| elapsed[row] = (now[row] - starts[row]) as f32);
    }
    for batch in batches(lanes, chunk.rows).prefetching(chunk.next(), STREAMED_BYTES) {
        let along_path = batch.load::<F>(&elapsed[0]) * batch.load::<F>(&chunk.rates[0]);
        let along_arc = batch.load::<F>(&elapsed[1]) * batch.load::<F>(&chunk.rates[1]);
        let pose = batch.load::<Segment<F>>(&chunk.segments).pose_at(along_path, along_arc);
        scatter_quads(lanes, pose, &mut poses[batch.row(0)..]);
    }
}

#[inline(never)]
fn write(chunk: &mut PlayChunk, poses: &Poses, faults: u64, targets: &mut Window<'_>, report: &mut PageReport) {
    let leaping = chunk.leaps & !faults;
    let (next, mut own) = (chunk.next(), targets.reborrow());
    for row in set_bits(chunk.started & !faults).map(|row| row % CHUNK) {
        // Memory must be kept busy all the time, and the processor drops some of a batch's hints.
        (0..2).for_each(|line| next.after(row * 128 + line * 64).fetch_line());
        let ([[x, y, z, _], rotation], place) = (poses[row], usize::from(chunk.targets[row]));
        own.prefetch(place + CHUNK);
        own.set(place, Vec3::new(x, y, z), rotation.into());
    }
    targets.newly_set += own.newly_set;
    for place in set_bits(leaping).map(|row| chunk.targets[row % CHUNK]) {
        targets.hide_motion(place.into());
        report.warped.push(place);
    }
    report.faults.extend(set_bits(faults).map(|row| chunk.targets[row % CHUNK]));
    chunk.leaps &= faults;
}
