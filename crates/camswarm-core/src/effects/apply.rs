//! Taking the effects off before a page's cameras run, and putting them on afterwards.

use bytemuck::Zeroable;

use super::noise::Waves;
use super::table::{Effect, Head};
use super::{collision, dutch, shake};
use crate::lanes::{Lanes, Level, set_bits, with_lanes};
use crate::math::Quat;
use crate::page::{Controls, Page, Tick};
use crate::pose::{Output, Poses};
use crate::prefetch::{Ahead, Prefetcher};
use crate::probe::{Hits, Probe};
use crate::seats::{Seats, poses_in};
use crate::table::{CHUNK, Column, batches};

/// The bytes of the next page that are fetched for each row that is written.
const AHEAD_A_ROW: usize = 40;

/// What one effect hands to the next, for a chunk.
#[derive(Clone, Copy, Zeroable)]
pub struct Sheet {
    pub position: [Column; 3],
    pub fov_deg: [Column; 1],
    pub rotation: [Column; 4],
    /// The rotation that was on screen, for its sign.
    shown: [Column; 4],
    /// Shake's move and turn.
    pub shake: [Column; 6],
}

/// What an effect knows about the rows of one chunk.
pub struct Rows<'a> {
    pub count: usize,
    pub views: &'a [u16; CHUNK],
    pub head: &'a Head,
    pub controls: &'a Controls,
    pub tick: Tick<'a>,
}

impl Page {
    /// Puts the raw poses back.
    #[inline]
    pub(crate) fn undo_effects(&mut self, tick: Tick<'_>, output: &mut [Output]) {
        self.find_jolted_views(tick, output);
        self.swap_poses(tick.level, output);
    }

    fn swap_poses(&mut self, level: Level, output: &mut [Output]) {
        if !self.effects.is_empty() {
            let raw = &mut self.effects.table.raw;
            with_lanes!(level, |_lanes| for (view, raw) in raw.iter_mut() {
                std::mem::swap(raw, &mut output[usize::from(view)]);
            });
        }
    }

    /// Applies the effects, unless they have to wait for the host's hits.
    #[inline]
    pub(crate) fn begin_effects(&mut self, tick: Tick<'_>, prefetcher: &mut Prefetcher, output: &mut [Output]) {
        if self.effects.is_empty() {
            return;
        }
        self.advance_fades(tick.inputs.catalog);
        self.effects.waiting = tick.sight_lines.is_some() && self.effects.table.count(Effect::Collision) > 0;
        if self.effects.waiting {
            self.swap_poses(tick.level, output);
        } else {
            self.apply_effects(tick, Hits::default(), prefetcher, output);
        }
    }

    /// Applies the effects that waited for these hits, if any did.
    pub(crate) fn finish_effects(
        &mut self,
        tick: Tick<'_>,
        hits: Hits<'_>,
        prefetcher: &mut Prefetcher,
        output: &mut [Output],
    ) {
        if self.effects.waiting {
            self.apply_effects(tick, hits, prefetcher, output);
        }
    }

    fn apply_effects(&mut self, tick: Tick<'_>, hits: Hits<'_>, prefetcher: &mut Prefetcher, output: &mut [Output]) {
        let (effects, level) = (&mut self.effects, tick.level);
        let (table, waited) = (&mut effects.table, std::mem::take(&mut effects.waiting));
        let (mut seats, mut sheet, mut waves) = (Seats::new(output), Sheet::zeroed(), None);
        for chunk in 0..table.heads.len() {
            let ((views, count), first) = (table.views(chunk), chunk * CHUNK);
            let rows = Rows { count, views: &views, head: &table.heads[chunk], controls: &self.controls, tick };
            let (raw, has) = (&mut table.raw.rows[first..first + count], rows.head.has);
            let next_raw = Ahead::at(raw.as_ptr_range().end);
            with_lanes!(level, |lanes| {
                seats.assign(&views, count);
                read(lanes, &seats, (raw, waited), next_raw, &mut sheet);
            });
            let mut silent = 0;
            if let [collisions, rolls, shakes] = &mut table.columns[..] {
                if has[Effect::Collision] != 0 {
                    let mut free = [Column([Probe::CLEAR; CHUNK])];
                    hits.fill(&mut free[0].0[..count], first, &effects.places);
                    let (next, state) = (collisions.ahead(chunk + 1), collisions.chunk_mut(chunk));
                    with_lanes!(level, |lanes| collision::pull_in(lanes, &rows, &free, (state, next), &mut sheet));
                }
                if has[Effect::Roll] != 0 {
                    with_lanes!(level, |lanes| dutch::roll(lanes, &rows, rolls.chunk(chunk), &mut sheet));
                }
                if has[Effect::Shake] != 0 {
                    let waves = &*waves.get_or_insert_with(|| Waves::at(tick.time));
                    let (state, next) = (shakes.chunk(chunk), shakes.ahead(chunk + 1));
                    let clearances = if has[Effect::Collision] == 0 { &[] } else { collisions.chunk(chunk) };
                    silent = with_lanes!(level, |lanes| shake::shake(
                        lanes,
                        &rows,
                        waves,
                        (state, next),
                        clearances,
                        &mut sheet
                    ));
                }
            }
            let ahead = if waited { seats.after(views[count - 1]) } else { prefetcher.take(CHUNK * AHEAD_A_ROW) };
            with_lanes!(level, |lanes| write(lanes, count, &sheet, ahead, &seats));
            table.heads[chunk].has[Effect::Shake] &= !silent;
        }
        self.release_unaffected();
    }

    /// Lets go of the views that no effect has. One in a blend stays, since the blend has a sign of its own.
    fn release_unaffected(&mut self) {
        let table = &mut self.effects.table;
        for chunk in (0..table.heads.len()).rev() {
            let affected = Effect::ALL.into_iter().fold(0, |rows, effect| rows | table.heads[chunk].has[effect]);
            let unaffected = !affected & u64::MAX >> (CHUNK - (table.rows() - chunk * CHUNK).min(CHUNK));
            // From the last, since removing a row moves the last one.
            for at in set_bits(unaffected.reverse_bits()).map(|bit| CHUNK - 1 - bit) {
                let view = table.raw.views()[chunk * CHUNK + at];
                if !self.blends.has(view) {
                    table.remove(view);
                }
            }
        }
    }
}

/// Fills the sheet, and leaves the raw poses `kept`. Unless they are there already, they are in the seats.
#[inline(always)]
fn read<F: Lanes>(lanes: F, seats: &Seats<'_>, (kept, already): (&mut [Output], bool), next: Ahead, sheet: &mut Sheet) {
    for batch in batches(lanes, kept.len()) {
        let (own, kept) = (seats.of(batch), &mut kept[batch.row(0)..]);
        let (poses, shown): (Poses<F>, Quat<F>);
        if already {
            batch.fetch(next, size_of::<Output>());
            (poses, shown) = (poses_in(batch, kept), own.rotations());
        } else {
            (poses, shown) = (own.poses(), poses_in(batch, kept).rotation);
            own.copy_to(kept);
        }
        batch.store(&mut sheet.position, poses.position);
        batch.store(&mut sheet.fov_deg, poses.fov_deg);
        batch.store(&mut sheet.rotation, poses.rotation);
        batch.store(&mut sheet.shown, shown);
    }
}

#[inline(always)]
fn write<F: Lanes>(lanes: F, rows: usize, sheet: &Sheet, ahead: Ahead, seats: &Seats<'_>) {
    for batch in batches(lanes, rows) {
        batch.fetch(ahead, AHEAD_A_ROW);
        let rotation = batch.load::<Quat<F>>(&sheet.rotation).aligned(batch.load(&sheet.shown));
        seats.of(batch).write(Poses {
            position: batch.load(&sheet.position),
            fov_deg: batch.load(&sheet.fov_deg),
            rotation,
        });
    }
}
