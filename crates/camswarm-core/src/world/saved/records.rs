//! The order of the saved records. Each may refer only to those before it, so that it can be checked at once.

use std::borrow::Cow;

use crate::base::codec::{LoadError, Loaded, Reader, Writer, ensure};
use crate::base::handle::Slots;
use crate::base::limits::MAX_VIEWS;
use crate::model::pose::{Output, Pose};
use crate::page::Page;
use crate::page::saved::Known;
use crate::page::views::PAGE;
use crate::plugin::registry::Plugins;
use crate::shared::catalog::Catalog;
use crate::shared::groups::Groups;
use crate::shared::replication::{Modes, Replicas};
use crate::shared::targets::Targets;
use crate::shared::zones::Zones;
use crate::world::World;
use crate::world::locate;
use crate::world::workers::Workers;

/// Far beyond any sum of steps, and small enough to multiply by any rate.
const MAX_TIME: f64 = 1e30;

impl World {
    pub(crate) fn save(&self, out: &mut Writer) {
        out.put(&(self.time, self.waste_after_sweep));
        self.targets.save(out);
        self.replicas.save(out, &self.targets);
        self.groups.save(out);
        self.zones.save(out);
        out.put(&self.impulses);
        out.put(&self.scores);
        self.catalog.save(out);
        out.put(&self.views);
        for (page, first) in self.pages.iter().zip((0..).step_by(PAGE)) {
            let mut page = Cow::Borrowed(page);
            if page.cameras.views.any_waiting() {
                page.to_mut().cameras.views.take_up_waiting();
            }
            for view in (0..page.cameras.views.span()).filter(|view| self.views.in_use((first + view) as u32)) {
                out.put(&self.output[first + view].0);
                page.save_view(view as u16, out);
            }
        }
    }

    pub(crate) fn load(input: &mut Reader<'_>, modes: &Modes, plugins: &Plugins) -> Loaded<Self> {
        let (time, waste_after_sweep): (f64, usize) = input.get()?;
        ensure((0.0..=MAX_TIME).contains(&time), "its time is out of range")?;
        ensure(waste_after_sweep < 1 << 30, "it counts too many removed things")?;
        let targets = Targets::load(input)?;
        let replicas = Replicas::load(input, time, &targets, modes)?;
        let groups = Groups::load(input, &targets)?;
        let zones = Zones::load(input, &targets)?;
        let (impulses, scores) = input.get()?;
        let catalog = Catalog::load(input, &targets, plugins)?;
        let views: Slots = input.get()?;
        ensure(views.span() <= MAX_VIEWS && views.retired() == 0, "its views' slots are out of range")?;

        let [cameras, versions] = [&catalog.cameras, &catalog.versions].map(Slots::occupied);
        let known = Known {
            catalog: &catalog,
            targets: targets.slots.occupied(),
            target_slots: targets.slots.span(),
            cameras,
            versions,
        };
        let (mut pages, mut output) = (Vec::<Page>::new(), Vec::new());
        for slot in 0..views.span() as u32 {
            let (page, view) = locate(slot);
            pages.resize_with(page + 1, Page::default);
            pages[page].add_hole();
            if views.in_use(slot) {
                output.push(Output(input.get()?));
                pages[page].load_view(view, input, &known)?;
            } else {
                output.push(Output(Pose::HOLE));
            }
        }
        let world = Self {
            targets,
            replicas,
            groups,
            zones,
            catalog,
            impulses,
            scores,
            views,
            pages,
            output,
            events: Default::default(),
            time,
            waste_after_sweep,
        };
        world.validate().and_then(|()| world.clone().rehearse()).map_err(LoadError::Damaged)?;
        Ok(world)
    }

    /// Numbers that are each in range may still overflow together, which only running them shows.
    /// Plug-ins run in it, since the catalog holds them, and interpolation modes do not.
    fn rehearse(mut self) -> Result<(), String> {
        let mut workers = Workers::default();
        workers.execution.single_threaded = true;
        (0..2).try_for_each(|_| {
            self.step(1.0 / 60.0, &mut workers);
            self.validate()
        })
    }
}
