//! The running blends of a page: a table with a row for each view that is between two cameras.

mod anchor;
mod arrival;
mod curve;
mod easing;
mod inverted;
mod kernel;
mod picture;
mod profile;
#[cfg(feature = "save")]
mod saved;
mod settings;
mod timing;

use bytemuck::Zeroable;
pub use easing::Easing;
pub use profile::Profile;
pub use settings::{Blend, BlendPivot, BlendShape, Transition};
pub use timing::{Origin, Timing};

use self::anchor::Anchor;
use self::kernel::Ends;
pub(crate) use self::kernel::{Gap, Running};
use self::picture::Picture;
use self::timing::Weights;
use crate::lanes::{Level, Quad, Record, from_floats, with_lanes};
use crate::math::{Quat, Vec3};
use crate::plain::plain_state;
use crate::pose::Output;
use crate::prefetch::Prefetcher;
use crate::table::{Batch, CHUNK, Column, Columns, grow};

const NO_BLEND: u16 = u16::MAX;

pub const SOURCE: usize = 0;
pub const DESTINATION: usize = 1;

/// A `Shot` as it is stored: position and field of view, rotation, pivot and focus.
pub type StoredShot = [Quad; 3];

#[derive(Clone, Copy, Debug)]
struct Entry {
    timing: Timing,
    view: u16,
    anchor: Anchor,
    begun: bool,
    jumped: bool,
}

plain_state! {
    #[derive(Debug)]
    pub struct Blends {
        entries: Vec<Entry>,
        /// Both cameras write here in blend order, so that the kernel never gathers from their tables.
        shots: Vec<[StoredShot; 2]>,
        /// [`Running`].
        columns: Columns,
        /// The [`Gap`] that each interruption started with. It is only as long as the last row that has had one.
        offsets: Columns,
        row_of_view: Vec<u16>,
    }
}

impl Default for Blends {
    fn default() -> Self {
        let (columns, offsets) = (Columns::new(Running::<f32>::FIELDS), Columns::new(Gap::<f32>::FIELDS));
        Self { entries: Vec::new(), shots: Vec::new(), columns, offsets, row_of_view: Vec::new() }
    }
}

impl Blends {
    pub fn count(&self) -> usize {
        self.entries.len()
    }

    pub fn add_view(&mut self) {
        self.row_of_view.push(NO_BLEND);
    }

    #[inline]
    fn row(&self, view: u16) -> usize {
        usize::from(self.row_of_view[usize::from(view)])
    }

    #[inline]
    pub fn timing(&self, view: u16) -> Option<&Timing> {
        self.entries.get(self.row(view)).map(|entry| &entry.timing)
    }

    #[inline]
    pub fn shot(&self, view: u16, end: usize) -> &StoredShot {
        &self.shots[self.row(view)][end]
    }

    #[inline]
    pub fn shot_mut(&mut self, view: u16, end: usize) -> &mut StoredShot {
        let row = self.row(view);
        &mut self.shots[row][end]
    }

    /// Whether interrupting a view's blend would go on from its source, and not from its destination.
    #[inline]
    pub fn keeps_source(&self, view: u16) -> bool {
        self.entries.get(self.row(view)).is_some_and(|entry| entry.anchor.kept_end() == SOURCE)
    }

    /// Starts a view's blend away from what it `shows`, interrupting any that runs.
    #[inline]
    pub fn start(&mut self, view: u16, blend: &Blend, origin: Origin, shows: &Output) {
        let [place, rotation] = *shows.quads();
        let shown = [place, rotation, [place[0], place[1], place[2], 0.0]];
        let row = self.row(view);
        if let Some(entry) = self.entries.get_mut(row) {
            let (measured, kept) = (entry.anchor.measured_end(), entry.anchor.kept_end());
            (entry.timing, entry.anchor) = (entry.timing.interrupted_by(blend), entry.anchor.interrupted());
            let mut running: Running<f32> = self.columns.get(row, 0);
            if measured != kept {
                let picture = |end: usize| Picture::of(from_floats(0.0_f32, self.shots[row][end].as_flattened()));
                running.on_screen.value = running.on_screen.value.minus(picture(kept).minus(picture(measured)));
            }
            self.set_offset(row, running.on_screen);
            self.columns.set(row, 0, Running { turn: 0.0, swing: 0.0, ..running });
            self.shots[row] = [self.shots[row][kept], shown];
        } else {
            let row = self.columns.push();
            self.columns.set(row, 0, Quat::from(rotation));
            let entry =
                Entry { timing: Timing::new(blend, origin), view, anchor: Anchor::NEW, begun: true, jumped: false };
            grow(&mut self.entries, 1, entry);
            grow(&mut self.shots, 1, [shown; 2]);
            self.row_of_view[usize::from(view)] = row as u16;
        }
    }

    fn set_offset(&mut self, row: usize, offset: Gap<f32>) {
        while self.offsets.rows() <= row {
            self.offsets.push();
        }
        self.offsets.set(row, 0, offset);
    }

    pub fn reverse(&mut self, view: u16, blend: &Blend, dt: f64) {
        let row = self.row(view);
        let entry = &mut self.entries[row];
        (entry.timing, entry.anchor) = (entry.timing.reversed_by(blend, dt), entry.anchor.reversed());
        let running: Running<f32> = self.columns.get(row, 0);
        self.columns.set(row, 0, Running { turn: -running.turn, swing: -running.swing, ..running });
        self.shots[row].reverse();
    }

    /// Ends a view's blend, if it has one.
    #[inline]
    pub fn remove(&mut self, view: u16) {
        let row = self.row(view);
        if row < self.entries.len() {
            self.entries.swap_remove(row);
            self.shots.swap_remove(row);
            self.columns.swap_remove(row);
            self.row_of_view[usize::from(view)] = NO_BLEND;
            if let Some(&moved) = self.entries.get(row) {
                self.row_of_view[usize::from(moved.view)] = row as u16;
                if moved.timing.origin == Origin::Mixture {
                    self.set_offset(row, self.offsets.get(self.entries.len(), 0));
                }
            }
        }
    }

    /// Says that one end of a view's blend jumps in this tick.
    pub fn mark_jump(&mut self, view: u16) {
        let row = self.row(view);
        if let Some(entry) = self.entries.get_mut(row) {
            entry.jumped = true;
        }
    }

    /// Advances every clock, and lists the views whose blend has ended.
    pub fn advance(&mut self, dt: f64, ended: &mut Vec<u16>) {
        ended.clear();
        // The last row first, since removing that one moves no other.
        ended.extend(self.entries.iter_mut().rev().filter_map(|entry| entry.timing.advance(dt).then_some(entry.view)));
    }

    pub fn shift(&mut self, by: Vec3<f32>) {
        for [place, _, pivot] in self.shots.as_flattened_mut() {
            for quad in [place, pivot] {
                let moved = (Vec3::new(quad[0], quad[1], quad[2]) + by).bounded();
                *quad = [moved.x, moved.y, moved.z, quad[3]];
            }
        }
    }

    pub fn evaluate(&mut self, level: Level, dt: f32, prefetcher: &mut Prefetcher, output: &mut [Output]) {
        if self.entries.is_empty() {
            return;
        }
        let per_second = if dt > 1e-6 { 1.0 / dt } else { 0.0 };
        let (mut weights, mut views) = ([Column::zeroed(); Weights::<f32>::FIELDS], [0; CHUNK]);
        for (chunk, (entries, shots)) in self.entries.chunks_mut(CHUNK).zip(self.shots.chunks(CHUNK)).enumerate() {
            let (mut mixtures, mut was_at_source, mut at_source, mut begun, mut jumped) = (0, 0, 0, 0, 0);
            for (row, entry) in entries.iter_mut().enumerate() {
                Batch::single(row).store(&mut weights, entry.timing.weights(per_second));
                views[row] = entry.view;
                mixtures |= u64::from(entry.timing.origin == Origin::Mixture) << row;
                let (before, now) = entry.anchor.advance(entry.timing.weight(), entry.timing.easing);
                was_at_source |= u64::from(before) << row;
                at_source |= u64::from(now) << row;
                begun |= u64::from(std::mem::take(&mut entry.begun)) << row;
                jumped |= u64::from(std::mem::take(&mut entry.jumped) || per_second == 0.0) << row;
            }
            let (running, offsets) =
                (self.columns.chunk_mut(chunk), if mixtures == 0 { &[] } else { self.offsets.chunk(chunk) });
            let (views, weights) = (&views, &weights);
            let ends = Ends {
                views,
                shots,
                weights,
                mixtures,
                offsets,
                was_at_source,
                at_source,
                begun,
                jumped,
                dt,
                per_second,
            };
            with_lanes!(level, |lanes| kernel::evaluate(lanes, &ends, running, prefetcher, output));
        }
    }

    /// Lists what a step reads.
    pub fn footprint(&self, prefetcher: &mut Prefetcher) {
        if !self.entries.is_empty() {
            prefetcher.add(&self.entries);
            prefetcher.add(&self.row_of_view);
            prefetcher.add(&self.shots);
            self.columns.footprint(prefetcher);
        }
    }

    pub fn validate(&self) -> Result<(), String> {
        let linked = self.row_of_view.iter().filter(|&&row| row != NO_BLEND).count();
        let sized = [self.shots.len(), self.columns.rows(), linked] == [self.entries.len(); 3];
        let placed = self.entries.iter().enumerate().all(|(row, entry)| self.row(entry.view) == row);
        if sized && placed { Ok(()) } else { Err("the blend table and its index disagree".into()) }
    }
}
