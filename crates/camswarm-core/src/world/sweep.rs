//! Reusing the slots of removed targets and cameras once no view points at them.
//!
//! Counting references would make the pages write to shared memory, so they are found by an occasional scan.

use super::World;
use crate::base::handle::NONE;
use crate::page::Page;
use crate::page::views::overrides::Override;
use crate::shared::targets::NO_TARGET;

/// For each slot, whether anything points at it.
#[derive(Default)]
pub struct Referenced {
    targets: Vec<bool>,
    cameras: Vec<bool>,
    versions: Vec<bool>,
    lists: Vec<bool>,
}

fn mark(referenced: &mut [bool], slot: u32) {
    if slot != NONE {
        referenced[slot as usize] = true;
    }
}

fn marked(referenced: &[bool]) -> impl Iterator<Item = u32> {
    (0..).zip(referenced).filter_map(|(slot, marked)| marked.then_some(slot))
}

impl Referenced {
    fn mark_page(&mut self, page: &Page) {
        for (place, view) in (0..).zip(page.cameras.views.iter()) {
            page.controls.own.of(place).for_each(|(camera, ..)| mark(&mut self.cameras, camera));
            mark(&mut self.lists, view.list);
            mark(&mut self.targets, view.target);
            for (about, item) in page.cameras.views.overrides.iter(view.overrides) {
                match item {
                    Override::Role(target) => mark(&mut self.targets, target),
                    Override::Forced => mark(&mut self.cameras, about),
                    Override::Own(version, _) => mark(&mut self.versions, version),
                    _ => {}
                }
            }
        }
        page.effects.subjects().for_each(|target| mark(&mut self.targets, target));
        for header in page.cameras.tables.iter().flat_map(|table| table.headers()) {
            mark(&mut self.versions, header.definition);
            mark(&mut self.targets, header.body_target);
            mark(&mut self.targets, header.aim_target);
        }
    }
}

impl World {
    fn waste(&self) -> usize {
        self.targets.slots.retired() + self.catalog.versions.retired() + self.catalog.lists.added_since_sweep()
    }

    /// A scan reads every view, so it waits until there is enough to gain.
    pub(super) fn sweep_if_due(&mut self, referenced: &mut Referenced) {
        if self.waste() <= 2 * self.waste_after_sweep + 64 + self.views.span() / 256 {
            return;
        }
        let catalog = &self.catalog;
        let Referenced { targets, cameras, versions, lists } = referenced;
        let spans = [self.targets.slots.span(), catalog.cameras.span(), catalog.versions.span(), catalog.lists.span()];
        for (marks, span) in [targets, cameras, versions, lists].into_iter().zip(spans) {
            marks.clear();
            marks.resize(span, false);
        }
        self.pages.iter().for_each(|page| referenced.mark_page(page));

        let Referenced { targets, cameras, versions, lists } = referenced;
        catalog.roles.shared.iter().chain([&NO_TARGET]).for_each(|&target| mark(targets, target));
        marked(lists).flat_map(|list| catalog.lists.get(list)).for_each(|&camera| mark(cameras, camera));
        marked(versions).for_each(|version| mark(cameras, catalog.definition(version).owner));

        self.targets.slots.sweep(targets, |_| {});
        self.catalog.sweep(cameras, versions);
        self.catalog.lists.sweep(lists);
        self.waste_after_sweep = self.waste();
    }
}
