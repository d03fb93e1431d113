//! The columns that say whose camera a row is, and what it watches.

use super::{CHUNK, Chunk, Inputs, Marks, grow};
use crate::catalog::Layout;
use crate::handle::NONE;
use crate::page::Controls;
use crate::plain::plain_state;
use crate::prefetch::{hint, hint_all};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Header {
    /// The view's place in its page.
    pub view: u16,
    pub definition: u32,
    pub body_target: u32,
    pub aim_target: u32,
}

plain_state! {
    #[derive(Debug, Default)]
    pub struct Headers {
        views: Vec<[u16; CHUNK]>,
        definitions: Vec<[u32; CHUNK]>,
        /// The definition of every row, or `NONE` if they may differ. It saves reading their column.
        sole_definition: u32,
        body_targets: Vec<[u32; CHUNK]>,
        /// Empty unless `two_targets`.
        aim_targets: Vec<[u32; CHUNK]>,
        two_targets: bool,
    }
}

impl Headers {
    pub fn new(two_targets: bool) -> Self {
        Self { two_targets, ..Self::default() }
    }

    #[inline]
    pub fn append(&mut self, row: usize, header: Header) {
        if row / CHUNK == self.views.len() {
            grow(&mut self.views, 1, [0; CHUNK]);
            grow(&mut self.definitions, 1, [0; CHUNK]);
            grow(&mut self.body_targets, 1, [0; CHUNK]);
            grow(&mut self.aim_targets, usize::from(self.two_targets), [0; CHUNK]);
        }
        let shared = row == 0 || self.sole_definition == header.definition;
        self.sole_definition = if shared { header.definition } else { NONE };
        self.set(row, header);
    }

    #[inline]
    pub fn get(&self, row: usize) -> Header {
        let (chunk, at) = (row / CHUNK, row % CHUNK);
        let body_target = self.body_targets[chunk][at];
        Header {
            view: self.views[chunk][at],
            definition: if self.sole_definition == NONE { self.definitions[chunk][at] } else { self.sole_definition },
            body_target,
            aim_target: if self.two_targets { self.aim_targets[chunk][at] } else { body_target },
        }
    }

    #[inline]
    pub fn set(&mut self, row: usize, header: Header) {
        let (chunk, at) = (row / CHUNK, row % CHUNK);
        self.views[chunk][at] = header.view;
        self.definitions[chunk][at] = header.definition;
        self.body_targets[chunk][at] = header.body_target;
        if self.two_targets {
            self.aim_targets[chunk][at] = header.aim_target;
        }
    }

    #[inline]
    pub fn prefetch(&self, index: usize) {
        if index < self.views.len() {
            hint_all(&self.views[index]);
            hint_all(&self.body_targets[index]);
            if self.sole_definition == NONE {
                hint_all(&self.definitions[index]);
            }
        }
    }

    #[inline]
    pub fn prefetch_targets(&self, index: usize, inputs: Inputs<'_>) {
        /// With fewer targets, they stay in the cache by themselves.
        const MANY_TARGETS: usize = 8192;
        let motions = inputs.targets.motions().0;
        if let Some(targets) = self.body_targets.get(index).filter(|_| motions.len() >= MANY_TARGETS) {
            targets.iter().for_each(|&target| hint(motions.as_ptr().wrapping_add(target as usize)));
        }
    }

    #[inline]
    pub fn chunk<'a>(
        &'a self,
        layout: &'a Layout,
        (index, rows): (usize, usize),
        marks: &'a Marks,
        inputs: Inputs<'a>,
        controls: &'a Controls,
    ) -> Chunk<'a> {
        let aim_targets = if self.two_targets { &self.aim_targets } else { &self.body_targets };
        Chunk {
            rows,
            views: &self.views[index],
            definitions: &self.definitions[index],
            sole_definition: self.sole_definition,
            body_targets: &self.body_targets[index],
            aim_targets: &aim_targets[index],
            layout,
            marks,
            inputs,
            controls,
        }
    }
}
