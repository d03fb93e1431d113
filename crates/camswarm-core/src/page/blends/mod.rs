//! The running blends of a page: a table with a row for each view that is between two cameras.

mod clocks;
mod evaluate;
mod holds;
mod levelling;
#[cfg(feature = "save")]
mod saved;

use self::clocks::{BlendEntry, Clocks};
use self::holds::Hold;
use crate::base::reuse::reusing_clone;
use crate::kernel::pose_slots::{PoseSlot, cells};
use crate::model::horizon::Swivel;
use crate::model::input::Controls;
use crate::model::pose::{Output, Pose, Shot};
use crate::simd::columns::{CHUNK, Columns, Refillable, SparseSet, bit_range, grow, grow_by_one, trim};
use crate::simd::lanes::{Quad, Record, from_floats};
use crate::simd::math::{Quat, Vec3, mix};
use crate::simd::prefetch::{Prefetcher, hint, hint_all};
use crate::stages::blend::anchor::Anchor;
use crate::stages::blend::context::{BlendFlag, DESTINATION, SOURCE};
use crate::stages::blend::keep::{gaze_alike, place_of};
use crate::stages::blend::look::attitude_of;
use crate::stages::blend::mix::{Carried, Running};
use crate::stages::blend::picture::Picture;
use crate::stages::blend::settings::Blend;
use crate::stages::blend::timing::{Fading, Origin, OwnPace, Timing};

const NO_BLEND: u16 = u16::MAX;
/// How far ahead the running states are prefetched.
const CHUNKS_AHEAD: usize = 2;

/// A `Shot` as it is stored: position and field of view, rotation, pivot and focus, subject, leeway and stance. It fills a cache line.
#[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub struct StoredShot([Quad; 4]);

/// How a blend begins.
#[derive(Clone, Copy)]
pub struct Start<'a> {
    pub blend: &'a Blend,
    pub origin: Origin,
    /// Whether the camera that it leaves and the one that it leads to have the same confiner.
    pub shares_confiner: bool,
    /// Whether an interruption keeps the velocity that is on screen.
    pub carries_motion: bool,
    /// The view's clipping planes and its orthographic height or 0, if it is in a blend.
    pub optics: [f32; 3],
    pub controls: &'a Controls,
}

reusing_clone! {
    #[derive(Debug)]
    pub struct Blends {
        entries: Vec<BlendEntry>,
        clocks: Vec<Clocks>,
        /// Both cameras write here in blend order, so that mixing never gathers from their tables. The list is
        /// padded to whole chunks.
        shots: Refillable<[StoredShot; 2]>,
        /// Each blend's [`Running`] state. That of one which has just begun is unset until [`Blends::evaluate`] comes to it.
        columns: Columns,
        /// What each interruption has [`Carried`] over. It is only as long as the last row that has had one.
        offsets: Columns,
        row_of_view: Vec<u16>,
        holds: SparseSet<Hold>,
        paces: SparseSet<OwnPace>,
    }
}

/// The ends of a page's blends, for their cameras to write.
#[derive(Clone, Copy)]
pub struct BlendShots<'a> {
    ends: &'a [[PoseSlot; 2]],
    row_of_view: &'a [u16],
}

impl<'a> BlendShots<'a> {
    #[inline(always)]
    pub fn of(self, view: u16, end: usize) -> [&'a PoseSlot; 2] {
        self.ends[2 * usize::from(self.row_of_view[usize::from(view)]) + end].each_ref()
    }
}

/// Makes a shot of a pose that has no camera: its own pivot, with no look point.
#[inline(always)]
fn hold(shot: &mut StoredShot, shown: &Output) {
    let [place, rotation] = *shown.quads();
    let point = [place[0], place[1], place[2], 0.0];
    shot.0 = [place, rotation, point, point];
}

impl Default for Blends {
    fn default() -> Self {
        let (columns, offsets) = (Columns::new(Running::<f32>::FIELDS), Columns::new(Carried::<f32>::FIELDS));
        Self {
            entries: Vec::new(),
            clocks: Vec::new(),
            shots: Refillable::default(),
            columns,
            offsets,
            row_of_view: Vec::new(),
            holds: SparseSet::default(),
            paces: SparseSet::default(),
        }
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
    pub fn has(&self, view: u16) -> bool {
        self.row(view) < self.entries.len()
    }

    #[inline]
    pub fn timing(&self, view: u16) -> Option<Timing> {
        self.has(view).then(|| self.read(self.row(view)).0)
    }

    #[inline]
    fn read(&self, row: usize) -> (Timing, Anchor) {
        let (clocks, entry) = (&self.clocks[row / CHUNK], &self.entries[row]);
        (clocks.timing(row, entry, &self.paces), clocks.anchor(row, entry))
    }

    fn write(&mut self, row: usize, (timing, anchor): (Timing, Anchor)) {
        let clocks = &mut self.clocks[row / CHUNK];
        clocks.flags.clear(row);
        self.entries[row] = clocks.fill(row, 1, timing, anchor);
        let view = clocks.views[row % CHUNK];
        self.keep_pace(view, timing);
    }

    fn keep_pace(&mut self, view: u16, timing: Timing) {
        self.paces.remove(view);
        if timing.own != OwnPace::default() {
            self.paces.ensure(view, timing.own);
        }
    }

    #[inline]
    pub fn shots(&mut self) -> BlendShots<'_> {
        BlendShots { ends: cells(&mut self.shots).as_chunks().0, row_of_view: &self.row_of_view }
    }

    fn shot(&self, row: usize, end: usize) -> Shot<f32> {
        from_floats(0.0, self.shots[row][end].0.as_flattened())
    }

    /// What the source and the destination of a view's blend last showed.
    pub fn ends(&self, view: u16) -> Option<[Pose; 2]> {
        self.has(view).then(|| {
            self.shots[self.row(view)].map(|StoredShot([place, rotation, ..])| bytemuck::cast([place, rotation]))
        })
    }

    /// What a view's blend has taken over from another, if it interrupted one.
    pub fn carried(&self, view: u16) -> Option<Carried<f32>> {
        self.timing(view)
            .filter(|timing| timing.plan.origin == Origin::Mixture)
            .map(|_| self.offsets.get(self.row(view), 0))
    }

    /// The point that a view's blend last kept in its picture.
    pub fn subject(&self, view: u16) -> Vec3<f32> {
        let (row, (timing, _)) = (self.row(view), self.read(self.row(view)));
        let mixed = mix(self.shot(row, SOURCE).subject, self.shot(row, DESTINATION).subject, timing.weight);
        mixed + self.carried_subject(view, timing)
    }

    /// How fast that point moves between the ends' own.
    fn subject_rate(&self, view: u16, timing: Timing) -> Vec3<f32> {
        const MOMENT: f32 = 1e-3;
        let (row, earlier) = (
            self.row(view),
            Timing {
                remaining: timing.remaining + f64::from(MOMENT),
                weight: timing.weight - timing.weight_rate * MOMENT,
                ..timing
            },
        );
        let across = (self.shot(row, DESTINATION).subject - self.shot(row, SOURCE).subject) * timing.weight_rate;
        across + (self.carried_subject(view, timing) - self.carried_subject(view, earlier)) * (1.0 / MOMENT)
    }

    fn carried_subject(&self, view: u16, timing: Timing) -> Vec3<f32> {
        let Fading { offset, drift, .. } = timing.fading();
        self.carried(view).map_or_else(Vec3::default, |carried| carried.subject * offset + carried.subject_rate * drift)
    }

    /// Whether interrupting a view's blend would go on from its source, and not from its destination.
    #[inline]
    pub fn keeps_source(&self, view: u16) -> bool {
        self.has(view) && self.read(self.row(view)).1.kept_end() == SOURCE
    }

    /// Starts a view's blend away from what it shows, interrupting any that runs.
    pub fn start(&mut self, view: u16, start: Start<'_>, output: &[Output]) {
        if self.has(view) {
            self.interrupt(view, start, &output[usize::from(view)]);
        } else {
            self.start_each([view].into_iter(), start, output);
        }
    }

    /// Starts the same blend in views that have none, as many at a time as fit in a chunk.
    #[inline]
    pub fn start_each(
        &mut self,
        mut views: impl ExactSizeIterator<Item = u16>,
        Start { blend, origin, shares_confiner, .. }: Start<'_>,
        output: &[Output],
    ) {
        let (mut timing, anchor) = (Timing::new(blend, origin), Anchor::NEW.eased(blend.pace()));
        timing.plan.confined = shares_confiner;
        while views.len() > 0 {
            let (first, count) = (self.entries.len(), views.len().min(CHUNK - self.entries.len() % CHUNK));
            self.add_rows(count, (timing, anchor));
            let (clocks, shots) = (&mut self.clocks[first / CHUNK], &mut self.shots[first..first + count]);
            clocks.flags[BlendFlag::Begun] |= bit_range(first, count);
            for ((row, shots), view) in (first..).zip(shots).zip(&mut views) {
                let shown = &output[usize::from(view)];
                hint(std::ptr::from_ref(shown).wrapping_add(CHUNK));
                hint_all(std::ptr::from_ref(shots).wrapping_add(CHUNK));
                shots.iter_mut().for_each(|shot| hold(shot, shown));
                (clocks.views[row % CHUNK], self.row_of_view[usize::from(view)]) = (view, row as u16);
            }
            if blend.curve.is_some() {
                (first..first + count)
                    .for_each(|row| self.keep_pace(self.clocks[row / CHUNK].views[row % CHUNK], timing));
            }
        }
    }

    /// Adds rows within one chunk. Their views, shots and running states are still to be filled.
    #[inline(always)]
    fn add_rows(&mut self, count: usize, (timing, anchor): (Timing, Anchor)) {
        let first = self.entries.len();
        self.columns.push_unset(count);
        if first == self.shots.len() {
            self.add_chunk();
        }
        grow(&mut self.entries, count, self.clocks[first / CHUNK].fill(first, count, timing, anchor));
    }

    fn add_chunk(&mut self) {
        self.shots.extend_unset(CHUNK);
        grow_by_one(&mut self.clocks, Clocks::default());
    }

    fn interrupt(
        &mut self,
        view: u16,
        Start { blend, shares_confiner, carries_motion, optics: [near, far, height], controls, .. }: Start<'_>,
        shown: &Output,
    ) {
        let (row, (timing, anchor)) = (self.row(view), self.read(self.row(view)));
        let (measured, kept) = (anchor.measured_end(), anchor.kept_end());
        let (subject, subject_rate, mut next) =
            (self.subject(view), self.subject_rate(view, timing), timing.interrupted_by(blend));
        next.plan.confined &= shares_confiner;
        self.write(row, (next, anchor.interrupted().eased(blend.pace())));
        self.clocks[row / CHUNK].flags.set(row, BlendFlag::TookOver, true);
        let mut running: Running<f32> = self.columns.get(row, 0);
        if measured != kept {
            let level = controls.horizon(view).map(|by| Swivel { by, about: subject, lanes: true }.inverse());
            let picture = |end: usize| {
                let shot = level.map_or(self.shot(row, end), |level| level.shot(self.shot(row, end)));
                Picture { attitude: attitude_of(shot, running.is_eased()), ..Picture::without_attitude(shot) }
            };
            running.on_screen.value = running.on_screen.value.minus(picture(kept).minus(picture(measured)));
        }
        let Output(Pose { position, fov_deg, rotation }) = *shown;
        let (ends, forward) = ([SOURCE, DESTINATION].map(|end| self.shot(row, end)), Quat::from(rotation).forward());
        if gaze_alike(ends[SOURCE], ends[DESTINATION]) && (forward - ends[kept].pose.rotation.forward()).length() < 1e-3
        {
            running.on_screen = running.on_screen.without_turn();
        }
        if !carries_motion {
            running.on_screen.rate = Picture::default();
        }
        let (place, _) = place_of(position.into(), rotation.into(), fov_deg, subject);
        let was_placed = f32::from(!running.has_lost_subject());
        let subject = subject - self.shot(row, kept).subject;
        self.set_offset(
            row,
            Carried { gap: running.on_screen, subject, subject_rate, place, was_placed, near, far, height },
        );
        self.columns.set(row, 0, running.interrupted());
        self.shots[row][SOURCE] = self.shots[row][kept];
        hold(&mut self.shots[row][DESTINATION], shown);
    }

    fn set_offset(&mut self, row: usize, offset: Carried<f32>) {
        while self.offsets.rows() <= row {
            self.offsets.push();
        }
        self.offsets.set(row, 0, offset);
    }

    pub fn reverse(&mut self, view: u16, blend: &Blend, dt: f64) {
        let (row, (timing, anchor)) = (self.row(view), self.read(self.row(view)));
        self.write(row, (timing.reversed_by(blend, dt), anchor.reversed().eased(blend.pace())));
        let running: Running<f32> = self.columns.get(row, 0);
        self.columns.set(row, 0, Running { turn: -running.turn, swing: -running.swing, ..running });
        self.shots[row].reverse();
    }

    /// Ends a view's blend, if it has one.
    #[inline]
    pub fn remove(&mut self, view: u16) {
        if self.has(view) {
            self.swap_remove(self.row(view));
            self.paces.remove(view);
            self.row_of_view[usize::from(view)] = NO_BLEND;
        }
    }

    /// Ends a view's running blend, and leaves its row for [`Blends::evaluate`] to drop.
    #[inline]
    pub fn retire(&mut self, view: u16) {
        let row = usize::from(std::mem::replace(&mut self.row_of_view[usize::from(view)], NO_BLEND));
        self.clocks[row / CHUNK].flags.set(row, BlendFlag::Spent, true);
        self.paces.remove(view);
    }

    fn swap_remove(&mut self, row: usize) {
        let last = self.entries.len() - 1;
        let (&Clocks { flags, ref views, .. }, (timing, anchor)) = (&self.clocks[last / CHUNK], self.read(last));
        let (moved, clocks) = (views[last % CHUNK], &mut self.clocks[row / CHUNK]);
        clocks.fill(row, 1, timing, anchor);
        clocks.views[row % CHUNK] = moved;
        clocks.flags.copy(row, (flags, last));
        self.clocks[last / CHUNK].flags.clear(last);
        self.entries.swap_remove(row);
        self.columns.swap_remove(row);
        self.shots[row] = self.shots[last];
        if !flags.has(last, BlendFlag::Spent) {
            self.row_of_view[usize::from(moved)] = row as u16;
        }
        if timing.plan.origin == Origin::Mixture {
            self.set_offset(row, self.offsets.get(last, 0));
        }
        self.shots.truncate(last.next_multiple_of(CHUNK));
        self.clocks.truncate(last.div_ceil(CHUNK));
    }

    /// Says that one end of a view's blend jumps in this tick.
    pub fn mark_jump(&mut self, view: u16) {
        let row = self.row(view);
        if self.has(view) {
            self.clocks[row / CHUNK].flags.set(row, BlendFlag::Jumped, true);
        }
    }

    pub fn shift(&mut self, by: Vec3<f32>) {
        for StoredShot([place, _, pivot, subject]) in self.shots.as_flattened_mut() {
            for quad in [place, pivot, subject] {
                let moved = (Vec3::new(quad[0], quad[1], quad[2]) + by).bounded();
                *quad = [moved.x, moved.y, moved.z, quad[3]];
            }
        }
    }

    pub fn trim(&mut self) {
        trim(&mut self.entries);
        trim(&mut self.clocks);
        self.shots.trim();
        self.columns.trim();
    }

    /// Lists what a step reads.
    pub fn footprint(&self, prefetcher: &mut Prefetcher) {
        if !self.entries.is_empty() {
            prefetcher.add(&self.clocks);
            prefetcher.add(&self.row_of_view);
            self.columns.end_footprint(prefetcher);
            (0..CHUNKS_AHEAD.min(self.columns.chunks())).for_each(|chunk| prefetcher.add(self.columns.chunk(chunk)));
            prefetcher.add(&self.shots[..self.entries.len()]);
        }
    }

    pub fn validate(&self) -> Result<(), String> {
        let linked = self.row_of_view.iter().filter(|&&row| row != NO_BLEND).count();
        let sized = [self.columns.rows(), linked] == [self.entries.len(); 2]
            && self.shots.len() == self.entries.len().next_multiple_of(CHUNK);
        let placed = (0..self.entries.len()).all(|row| self.row(self.clocks[row / CHUNK].views[row % CHUNK]) == row);
        if sized && placed { Ok(()) } else { Err("the blend table and its index disagree".into()) }
    }
}
