//! The columns that say whose camera a row is, and what it watches.

use crate::base::handle::NONE;
use crate::base::reuse::reusing_clone;
use crate::kernel::chunk::{Chunk, Inputs, Traits};
use crate::kernel::marks::Marks;
use crate::model::input::Controls;
use crate::simd::columns::{CHUNK, grow, grow_by_one};
use crate::simd::prefetch::{Prefetcher, hint, hint_all};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Header {
    /// The view's place in its page.
    pub view: u16,
    pub definition: u32,
    pub body_target: u32,
    pub aim_target: u32,
}

/// What every step reads of a chunk's headers.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
struct HeaderChunk {
    marks: Marks,
    views: [u16; CHUNK],
    body_targets: [u32; CHUNK],
}

reusing_clone! {
    #[derive(Debug, Default)]
    pub struct Headers {
        chunks: Vec<HeaderChunk>,
        /// The definition of every row, or `NONE` if they may differ.
        sole_definition: u32,
        /// While there is a `sole_definition`, this has one chunk of it, which stands for all.
        definitions: Vec<[u32; CHUNK]>,
        /// Empty unless `two_targets`.
        aim_targets: Vec<[u32; CHUNK]>,
        two_targets: bool,
    }
}

impl Headers {
    pub fn new(two_targets: bool) -> Self {
        Self { two_targets, ..Self::default() }
    }

    #[inline(always)]
    pub fn append(&mut self, row: usize, header: Header) -> &mut Marks {
        self.prepare(row, header.definition);
        self.set(row, header)
    }

    /// Appends rows of one definition within one chunk. `target_of` gives the target of a view in a row.
    #[inline(always)]
    pub fn append_some(
        &mut self,
        first: usize,
        views: &[u16],
        definition: u32,
        mut target_of: impl FnMut(u16, usize) -> u32,
    ) -> &mut Marks {
        self.prepare(first, definition);
        let (chunk, places) = (first / CHUNK, first % CHUNK..first % CHUNK + views.len());
        let head = &mut self.chunks[chunk];
        let rows = head.views[places.clone()].iter_mut().zip(&mut head.body_targets[places.clone()]);
        for ((own, target), (&view, row)) in rows.zip(views.iter().zip(first..)) {
            (*own, *target) = (view, target_of(view, row));
        }
        if self.sole_definition == NONE {
            self.definitions[chunk][places.clone()].fill(definition);
        }
        if self.two_targets {
            self.aim_targets[chunk][places.clone()].copy_from_slice(&head.body_targets[places]);
        }
        &mut head.marks
    }

    #[inline(always)]
    fn prepare(&mut self, row: usize, definition: u32) {
        if row == 0 {
            self.start_with(definition);
        }
        if row.is_multiple_of(CHUNK) || self.sole_definition != definition && self.sole_definition != NONE {
            self.make_room(row, definition);
        }
    }

    fn start_with(&mut self, definition: u32) {
        self.sole_definition = definition;
        self.definitions.clear();
        grow_by_one(&mut self.definitions, [definition; CHUNK]);
    }

    fn make_room(&mut self, row: usize, definition: u32) {
        let chunks = row / CHUNK + 1;
        if self.chunks.len() < chunks {
            grow_by_one(
                &mut self.chunks,
                HeaderChunk { marks: Marks::default(), views: [0; CHUNK], body_targets: [0; CHUNK] },
            );
            grow(&mut self.aim_targets, usize::from(self.two_targets), [0; CHUNK]);
        }
        if self.sole_definition != definition {
            let so_far = std::mem::replace(&mut self.sole_definition, NONE);
            let missing = chunks.saturating_sub(self.definitions.len());
            grow(&mut self.definitions, missing, [if so_far == NONE { definition } else { so_far }; CHUNK]);
        }
    }

    /// Moves the `last` row to `row`, and leaves its place without marks.
    #[inline]
    pub fn swap_remove(&mut self, row: usize, last: usize) {
        let moved = *self.marks(last / CHUNK);
        self.set(row, self.get(last)).copy(row, (moved, last));
        self.marks_mut(last / CHUNK).clear(last);
    }

    #[inline(always)]
    pub fn get(&self, row: usize) -> Header {
        let (chunk, at) = (row / CHUNK, row % CHUNK);
        let HeaderChunk { views, body_targets, .. } = &self.chunks[chunk];
        Header {
            view: views[at],
            definition: if self.sole_definition == NONE { self.definitions[chunk][at] } else { self.sole_definition },
            body_target: body_targets[at],
            aim_target: if self.two_targets { self.aim_targets[chunk][at] } else { body_targets[at] },
        }
    }

    #[inline(always)]
    fn set(&mut self, row: usize, header: Header) -> &mut Marks {
        let (chunk, at) = (row / CHUNK, row % CHUNK);
        if self.sole_definition == NONE {
            self.definitions[chunk][at] = header.definition;
        }
        if self.two_targets {
            self.aim_targets[chunk][at] = header.aim_target;
        }
        let head = &mut self.chunks[chunk];
        (head.views[at], head.body_targets[at]) = (header.view, header.body_target);
        &mut head.marks
    }

    /// The view and the definition of each row of a chunk.
    #[inline(always)]
    pub fn owners(&self, chunk: usize) -> (&[u16; CHUNK], &[u32; CHUNK]) {
        (&self.chunks[chunk].views, &self.definitions[if self.sole_definition == NONE { chunk } else { 0 }])
    }

    #[inline(always)]
    pub fn marks(&self, chunk: usize) -> &Marks {
        &self.chunks[chunk].marks
    }

    #[inline(always)]
    pub fn marks_mut(&mut self, chunk: usize) -> &mut Marks {
        &mut self.chunks[chunk].marks
    }

    #[inline]
    pub fn prefetch(&self, index: usize) {
        hint_all(&self.chunks[index]);
        if self.sole_definition == NONE {
            hint_all(&self.definitions[index]);
        }
    }

    #[inline]
    pub fn prefetch_row(&self, row: usize) {
        let head = &self.chunks[row / CHUNK];
        hint(&head.views[row % CHUNK]);
        hint(&head.body_targets[row % CHUNK]);
    }

    pub fn footprint(&self, chunks: usize, prefetcher: &mut Prefetcher) {
        prefetcher.add(&self.chunks[..chunks]);
    }

    /// Asks for the targets and definitions that a chunk's rows name, if there are too many to stay in the cache.
    #[inline]
    pub fn prefetch_named(&self, index: usize, inputs: &Inputs<'_>) {
        const MANY_TARGETS: usize = 8192;
        const MANY_DEFINITIONS: usize = 256;
        let motions = inputs.motions.0;
        if motions.len() >= MANY_TARGETS {
            let targets = &self.chunks[index].body_targets;
            targets.iter().for_each(|&target| hint(motions.as_ptr().wrapping_add(target as usize)));
        }
        if self.sole_definition == NONE && inputs.tunings.count() >= MANY_DEFINITIONS {
            let lines = inputs.tunings.varying.lines(0).as_ptr();
            self.definitions[index].iter().for_each(|&definition| hint(lines.wrapping_add(definition as usize)));
        }
    }

    #[inline(always)]
    pub fn chunk<'a>(&'a self, place: ChunkPlace, inputs: &'a Inputs<'a>, controls: &'a Controls) -> Chunk<'a> {
        let ChunkPlace { table, traits, index, rows } = place;
        let HeaderChunk { marks, views, body_targets } = &self.chunks[index];
        Chunk {
            rows,
            views,
            definitions: &self.definitions[if self.sole_definition == NONE { index } else { 0 }],
            sole_definition: if inputs.shortcuts { self.sole_definition } else { NONE },
            body_targets,
            aim_targets: self.aim_targets.get(index).unwrap_or(body_targets),
            tilted: controls.tilted(views, rows),
            table,
            traits,
            marks,
            inputs,
            controls,
        }
    }
}

/// Which chunk of which table.
pub struct ChunkPlace {
    pub table: u16,
    pub traits: Traits,
    pub index: usize,
    pub rows: usize,
}
