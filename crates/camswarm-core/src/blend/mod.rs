//! The running blends of a page: a table with a row for each view that is between two cameras.

mod anchor;
mod arrival;
mod curve;
mod easing;
mod evaluate;
mod inverted;
mod kernel;
mod picture;
mod profile;
#[cfg(feature = "save")]
mod saved;
mod settings;
mod timing;

pub use easing::Easing;
pub use profile::Profile;
pub use settings::{Blend, BlendPivot, BlendShape, Transition};
pub use timing::{Origin, Timing};

use self::anchor::Anchor;

pub(crate) use self::kernel::{Gap, Running};
use self::picture::Picture;

use crate::lanes::{Quad, Record, from_floats};
use crate::math::{Quat, Vec3};
use crate::plain::plain_state;
use crate::pose::Output;
use crate::prefetch::Prefetcher;
use crate::table::{CHUNK, Columns, grow, grow_by_one};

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
/// It is as long as the chunks that the rows fill.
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

    /// A way to give a view's blend one of its ends.
    #[inline]
    pub fn ends_mut(&mut self) -> impl FnMut(u16, usize, StoredShot) {
        let (shots, row_of_view) = (&mut self.shots[..], &self.row_of_view[..]);
        move |view, end, shot| shots[usize::from(row_of_view[usize::from(view)])][end] = shot
    }

    /// Whether interrupting a view's blend would go on from its source, and not from its destination.
    #[inline]
    pub fn keeps_source(&self, view: u16) -> bool {
        self.entries.get(self.row(view)).is_some_and(|entry| entry.anchor.kept_end() == SOURCE)
    }

    /// Starts a view's blend away from what it `shows`, interrupting any that runs.
    #[inline(always)]
    pub fn start(&mut self, view: u16, blend: &Blend, origin: Origin, shows: &Output) {
        let [place, rotation] = *shows.quads();
        let (row, shown) = (self.row(view), [place, rotation, [place[0], place[1], place[2], 0.0]]);
        if row < self.entries.len() {
            return self.interrupt(row, blend, shown);
        }
        let (timing, anchor) = (Timing::new(blend, origin), Anchor::NEW.eased(blend.easing));
        let row = self.push(Entry { timing, view, anchor, begun: true, jumped: false }, [shown; 2]);
        self.columns.set(row, 0, Quat::from(rotation));
    }

    #[inline(always)]
    fn push(&mut self, entry: Entry, shots: [StoredShot; 2]) -> usize {
        let row = self.columns.push();
        if row == self.shots.len() {
            grow(&mut self.shots, CHUNK, Default::default());
        }
        (self.shots[row], self.row_of_view[usize::from(entry.view)]) = (shots, row as u16);
        grow_by_one(&mut self.entries, entry);
        row
    }

    fn interrupt(&mut self, row: usize, blend: &Blend, shown: StoredShot) {
        let entry = &mut self.entries[row];
        let (measured, kept) = (entry.anchor.measured_end(), entry.anchor.kept_end());
        entry.timing = entry.timing.interrupted_by(blend);
        entry.anchor = entry.anchor.interrupted().eased(blend.easing);
        let mut running: Running<f32> = self.columns.get(row, 0);
        if measured != kept {
            let picture = |end: usize| Picture::of(from_floats(0.0_f32, self.shots[row][end].as_flattened()));
            running.on_screen.value = running.on_screen.value.minus(picture(kept).minus(picture(measured)));
        }
        self.set_offset(row, running.on_screen);
        self.columns.set(row, 0, Running { turn: 0.0, swing: 0.0, ..running });
        self.shots[row] = [self.shots[row][kept], shown];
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
        (entry.timing, entry.anchor) =
            (entry.timing.reversed_by(blend, dt), entry.anchor.reversed().eased(blend.easing));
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
            self.shots[row] = self.shots[self.entries.len()];
            self.shots.truncate(self.entries.len().next_multiple_of(CHUNK));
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

    /// Lists what a step reads.
    pub fn footprint(&self, prefetcher: &mut Prefetcher) {
        if !self.entries.is_empty() {
            prefetcher.add(&self.entries);
            prefetcher.add(&self.row_of_view);
            prefetcher.add(&self.shots[..self.entries.len()]);
        }
    }

    pub fn validate(&self) -> Result<(), String> {
        let linked = self.row_of_view.iter().filter(|&&row| row != NO_BLEND).count();
        let sized = [self.columns.rows(), linked] == [self.entries.len(); 2]
            && self.shots.len() == self.entries.len().next_multiple_of(CHUNK);
        let placed = self.entries.iter().enumerate().all(|(row, entry)| self.row(entry.view) == row);
        if sized && placed { Ok(()) } else { Err("the blend table and its index disagree".into()) }
    }
}
