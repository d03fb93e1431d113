//! The numbers of all definitions, as passes read them. The catalog keeps them up.

use std::sync::Arc;

use super::tuning::{Numbers, PackedParams, Tuning};
use super::varying::Varying;
use crate::base::handle::put;
use crate::base::reuse::reusing_clone;
use crate::model::path::Path;
use crate::simd::lanes::Quad;

reusing_clone! {
    /// Each list is by definition.
    #[derive(Debug, Default)]
    pub struct Tunings {
        tunings: Vec<Tuning>,
        /// The parameters of each definition's first stage, then of its second, and so on. Each list ends with the last
        /// definition that has had such a stage.
        stages: Vec<Vec<PackedParams>>,
        paths: Vec<Option<Arc<Path>>>,
        /// The camera that each is a version of.
        owners: Vec<u32>,
        /// A track's keys, as seconds and shares of its length. It ends with the last definition that has had any.
        keys: Vec<Option<Arc<[[f32; 2]]>>>,
        pub varying: Varying,
        /// The definitions edited in place since the last step.
        edited: Vec<u32>,
    }
}

impl Tunings {
    /// Sets the numbers of a definition that has no rows yet.
    pub fn install(&mut self, definition: u32, owner: u32, table: u16, numbers: Numbers<f32>, path: Option<Arc<Path>>) {
        put(&mut self.owners, definition, owner);
        put(&mut self.tunings, definition, Tuning { numbers, previous_mounts: numbers.mounts() });
        put(&mut self.paths, definition, path);
        self.varying.take_in(definition, table, &self.tunings);
    }

    pub fn replace(&mut self, definition: u32, numbers: Numbers<f32>) {
        self.tunings[definition as usize].numbers = numbers;
        self.varying.is_current = false;
    }

    pub fn set_stage(&mut self, definition: u32, place: usize, params: PackedParams) {
        self.stages.resize_with(self.stages.len().max(place + 1), Vec::new);
        let list = &mut self.stages[place];
        list.resize(list.len().max(definition as usize + 1), PackedParams::default());
        list[definition as usize] = params;
    }

    pub fn set_keys(&mut self, definition: u32, keys: Option<Arc<[[f32; 2]]>>) {
        if keys.is_some() || (definition as usize) < self.keys.len() {
            self.keys.resize(self.keys.len().max(definition as usize + 1), None);
            self.keys[definition as usize] = keys;
        }
    }

    /// The share of its length that a track's keys give at a time: straight between them, and held outside.
    pub fn keyed_progress(&self, definition: u32, seconds: f32) -> f32 {
        let keys = self.keys[definition as usize].as_deref().expect("a keyed track has keys");
        let next = keys.partition_point(|key| key[0] <= seconds);
        let ([from, start], [to, end]) = (keys[next.saturating_sub(1)], keys[next.min(keys.len() - 1)]);
        if from < to { start + (end - start) * ((seconds - from) / (to - from)) } else { start }
    }

    #[inline(always)]
    pub fn owner(&self, definition: u32) -> u32 {
        self.owners[definition as usize]
    }

    pub fn drop_path(&mut self, definition: u32) {
        self.paths[definition as usize] = None;
    }

    /// Notes an edit in place, and the mounts that the last step saw.
    pub fn mark_edited(&mut self, definition: u32, previous_mounts: [Quad; 2]) {
        self.tunings[definition as usize].previous_mounts = previous_mounts;
        self.edited.push(definition);
    }

    /// `tables` has each definition's table, of which there are `table_count`.
    #[inline]
    pub fn begin_step(&mut self, table_count: usize, tables: impl Iterator<Item = u16> + Clone) {
        if !self.varying.is_current {
            self.varying.update(table_count, tables, &self.tunings);
        }
    }

    pub fn end_step(&mut self) {
        for definition in self.edited.drain(..) {
            let tuning = &mut self.tunings[definition as usize];
            tuning.previous_mounts = tuning.numbers.mounts();
        }
    }

    #[inline(always)]
    pub fn count(&self) -> usize {
        self.tunings.len()
    }

    #[inline(always)]
    pub fn get(&self, definition: u32) -> &Tuning {
        &self.tunings[definition as usize]
    }

    /// Lanes past a table's end may name a definition without the stage, and get zeros.
    #[inline(always)]
    pub fn stage(&self, definition: u32, place: usize) -> &PackedParams {
        self.stages[place].get(definition as usize).unwrap_or(&[[0.0; 4]; 5])
    }

    #[inline(always)]
    pub fn path(&self, definition: u32) -> &Path {
        self.paths[definition as usize].as_deref().expect("a track has a path")
    }

    #[inline(always)]
    pub fn edited(&self) -> &[u32] {
        &self.edited
    }
}
