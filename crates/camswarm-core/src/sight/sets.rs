//! Which targets each view sees, and how that has changed.

use std::ops::Range;

use super::lists::Lists;
use super::nearest::Nearest;
use super::tree::{Frontier, Tree};
use super::viewers::{Viewers, cone_of};
use crate::base::error::Error;
use crate::base::handle::ViewId;
use crate::base::limits::MAX_VISIBLE;
use crate::simd::lanes::{SimdLanes, set_bits, with_lanes};

/// For each view, the slots of the targets that it sees, in rising order.
///
/// Keep one from tick to tick: each query reuses its buffers, and can say what changed since the last.
#[derive(Clone, Debug, Default)]
pub struct VisibleSets {
    nearest: Option<usize>,
    tracks_changes: bool,
    sets: Sets,
    /// The generations of the slots at the last query, which tell a newcomer from the one who had its slot.
    views: Vec<u32>,
    targets: Vec<u32>,
    parts: Vec<Sets>,
}

#[derive(Clone, Debug, Default)]
struct Sets {
    seen: Lists<u32>,
    entered: Lists<u32>,
    left: Lists<u32>,
}

#[derive(Default)]
struct Scratch {
    open: Frontier,
    nearest: Nearest,
    ids: Vec<u32>,
    /// A bit for each target's slot. All are clear between views.
    marks: Vec<u64>,
}

impl VisibleSets {
    /// Empty, and set to list every target that a view sees.
    pub fn new() -> Self {
        Self::default()
    }

    /// Lists only this many for each view: those whose centres are nearest to it, and of equals the lower slots.
    #[must_use]
    pub fn nearest(self, count: impl Into<Option<usize>>) -> Self {
        Self { nearest: count.into(), ..self }
    }

    /// Has each query also list what [`entered`](Self::entered) and [`left`](Self::left) since the one before.
    #[must_use]
    pub fn changes(self, tracks_changes: bool) -> Self {
        Self { tracks_changes, ..self }
    }

    /// What a view sees. A view that was added since the query sees nothing.
    pub fn of(&self, view: ViewId) -> &[u32] {
        self.list(&self.sets.seen, view)
    }

    /// What a view sees now and did not before. For a new view, that is all that it sees.
    pub fn entered(&self, view: ViewId) -> &[u32] {
        self.list(&self.sets.entered, view)
    }

    /// What a view saw before and does not now, removed targets included. A slot that has passed to another target
    /// may have both left and entered.
    pub fn left(&self, view: ViewId) -> &[u32] {
        self.list(&self.sets.left, view)
    }

    /// All the sets, as offsets and indices: that of the view in slot `s` is `indices[offsets[s]..offsets[s + 1]]`.
    pub fn all(&self) -> (&[u32], &[u32]) {
        self.sets.seen.parts()
    }

    /// All that entered, in the form of [`all`](Self::all). Without [`changes`](Self::changes) it has no views.
    pub fn all_entered(&self) -> (&[u32], &[u32]) {
        self.sets.entered.parts()
    }

    /// All that left, likewise.
    pub fn all_left(&self) -> (&[u32], &[u32]) {
        self.sets.left.parts()
    }

    fn list<'a>(&self, lists: &'a Lists<u32>, view: ViewId) -> &'a [u32] {
        if view.is_among(&self.views) { lists.get(view.slot()) } else { &[] }
    }
}

impl Viewers<'_> {
    pub fn visible_sets(&self, sets: &mut VisibleSets) -> Result<(), Error> {
        let tree = Tree::new(&self.target_spheres());
        let nearest = sets.nearest.filter(|&count| count < tree.ids.len());
        self.check_room(&tree, nearest.unwrap_or(usize::MAX), "visible targets", MAX_VISIBLE)?;

        let mut parts = std::mem::take(&mut sets.parts);
        self.fill_parts(40 + tree.ids.len().min(1000), &mut parts, |slots, part, scratch| {
            self.list_seen(slots.clone(), &tree, nearest, &mut part.seen, scratch);
            self.compare(slots, sets, part);
        });
        sets.sets.seen.join(parts.iter().map(|part| &part.seen));
        sets.sets.entered.join(parts.iter().map(|part| &part.entered));
        sets.sets.left.join(parts.iter().map(|part| &part.left));
        sets.parts = parts;
        self.world.views.generations().clone_into(&mut sets.views);
        self.world.targets.slots.generations().clone_into(&mut sets.targets);
        Ok(())
    }

    fn list_seen(
        &self,
        slots: Range<usize>,
        tree: &Tree,
        wanted: Option<usize>,
        seen: &mut Lists<u32>,
        scratch: &mut Scratch,
    ) {
        let (Scratch { open, nearest, ids, marks }, level) = (scratch, self.execution.effective_level());
        marks.resize(self.world.targets.slots.span().div_ceil(64), 0);
        seen.clear();
        self.each_cones(slots, &mut |lenses, cones| {
            for row in 0..lenses.rows {
                match wanted {
                    None => with_lanes!(level, |lanes| tree.list(&cone_of(lanes.narrow(), cones, row), open, ids)),
                    Some(0) => ids.clear(),
                    Some(wanted) => {
                        with_lanes!(level, |lanes| nearest.list(
                            tree,
                            &cone_of(lanes.narrow(), cones, row),
                            wanted,
                            open,
                            ids
                        ))
                    }
                }
                push_in_order(ids, marks, &mut seen.items);
                seen.end_list();
            }
        });
    }

    /// Fills in what has entered and left a part's sets since `before`, if that is wanted.
    fn compare(&self, slots: Range<usize>, before: &VisibleSets, Sets { seen, entered, left }: &mut Sets) {
        let (views, targets) = (self.world.views.generations(), self.world.targets.slots.generations());
        entered.clear();
        left.clear();
        for (list, slot) in slots.enumerate().take_while(|_| before.tracks_changes) {
            let is_same_view = before.views.get(slot) == Some(&views[slot]);
            let mut old = if is_same_view { before.sets.seen.get(slot) } else { &[] };
            for &target in seen.get(list) {
                let gone = old.iter().take_while(|&&other| other < target).count();
                left.items.extend(old.split_off(..gone).unwrap_or_default());
                if old.first() == Some(&target)
                    && before.targets.get(target as usize) == Some(&targets[target as usize])
                {
                    old = &old[1..];
                } else {
                    entered.items.push(target);
                }
            }
            left.items.extend(old);
            entered.end_list();
            left.end_list();
        }
    }
}

/// Sorting mispredicts its branches, so a few ids are placed by counting the lower ones, and many by marking them.
fn push_in_order(ids: &mut [u32], marks: &mut [u64], items: &mut Vec<u32>) {
    const FEW: usize = 32;
    if ids.len() <= FEW {
        let (mut padded, mut sorted) = ([i32::MAX; FEW], [0; FEW]);
        padded.iter_mut().zip(&*ids).for_each(|(place, &id)| *place = id as i32);
        let padded = &padded.as_chunks::<16>().0[..ids.len().div_ceil(16)];
        for &id in &*ids {
            let lower = |some: &[i32; 16]| some.iter().map(|&other| u32::from(other < id as i32)).sum::<u32>();
            sorted[padded.iter().map(lower).sum::<u32>() as usize % FEW] = id;
        }
        return items.extend_from_slice(&sorted[..ids.len()]);
    } else if ids.len() < marks.len() {
        ids.sort_unstable();
        return items.extend_from_slice(ids);
    }
    ids.iter().for_each(|&id| marks[id as usize / 64] |= 1 << (id % 64));
    for (first, word) in (0..).step_by(64).zip(marks) {
        items.extend(set_bits(std::mem::take(word)).map(|bit| first + bit as u32));
    }
}
