//! The scene's views in the engine, and whom each of them watches.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use camswarm::{CameraId, Engine, Error, SequenceId, ViewId};
use serde::{Deserialize, Serialize};

use super::targets::{LiveTargets, Turnover};
use crate::random::Key;
use crate::scene::{Action, OWN_NUMBERS, Scene, ViewAction};

/// Stands for the target of views that wait for one to arrive.
const NOBODY: usize = u32::MAX as usize;

/// The views of this shard. A view's place among them is its seat.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Audience {
    /// By seat.
    pub handles: Vec<ViewId>,
    /// One for each of the scene's view sets.
    pub sections: Vec<Section>,
    /// The seats of dealt views by target and view set, kept only for targets that can leave.
    watchers: BTreeMap<(usize, usize), Vec<u32>>,
    /// The targets that some event removes.
    doomed: BTreeSet<usize>,
}

/// One view set's views in this shard.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Section {
    pub seats: Range<usize>,
    /// The index, within the view set, of the view in the first seat.
    first_index: usize,
    /// The target that all of them watch whenever it is present. `None` while they are dealt out.
    pub wanted: Option<usize>,
    /// The cameras that no event has removed.
    pub cameras: Vec<usize>,
}

impl Section {
    pub fn index(&self, seat: usize) -> usize {
        self.first_index + seat - self.seats.start
    }

    /// The root of one view's random choices: the same in any shard, and beside any other views.
    pub fn view_key(&self, view_set_key: Key, seat: usize) -> Key {
        view_set_key.with(self.index(seat) as u64)
    }
}

impl Audience {
    /// Adds the views in `share`, which counts through all view sets.
    pub fn new(
        scene: &Scene,
        share: Range<usize>,
        engine: &mut Engine,
        cameras: &[CameraId],
        targets: &LiveTargets,
    ) -> Result<Self, Error> {
        let removals = scene.cues.iter().filter_map(|cue| match cue.action {
            Action::RemoveTarget(target) => Some(target),
            _ => None,
        });
        let handles = Vec::with_capacity(share.len());
        let mut audience =
            Self { handles, sections: Vec::new(), watchers: BTreeMap::new(), doomed: removals.collect() };
        let mut before = 0;
        for (number, view_set) in scene.view_sets.iter().enumerate() {
            let [first_index, end] =
                [share.start, share.end].map(|edge| edge.saturating_sub(before).min(view_set.count));
            before += view_set.count;
            let seats = audience.handles.len()..audience.handles.len() + end - first_index;
            let section = Section { seats, first_index, wanted: view_set.target, cameras: view_set.cameras.clone() };
            let list: Vec<CameraId> = view_set.cameras.iter().map(|camera| cameras[*camera]).collect();
            for seat in section.seats.clone() {
                let target = view_set.target.unwrap_or_else(|| {
                    let turn = (number + section.index(seat)).checked_rem(targets.present().len());
                    audience.note_watcher(scene, turn.map(|turn| targets.present()[turn]), number, seat)
                });
                let view = engine.add_view(targets.handle(target), &list)?;
                engine.set_view_key(view, section.view_key(view_set.key, seat).bits())?;
                view_set.aspect.map_or(Ok(()), |aspect| engine.set_aspect(view, aspect))?;
                view_set.director.map_or(Ok(()), |director| engine.set_director(view, director))?;
                view_set.shake_gain.map_or(Ok(()), |gain| engine.set_shake_gain(view, gain))?;
                view_set.shake_limits.map_or(Ok(()), |limits| engine.set_shake_limits(view, limits))?;
                audience.handles.push(view);
            }
            audience.sections.push(section);
        }
        Ok(audience)
    }

    /// Whether a loaded one is sound, beside a `known` one of the same run.
    pub fn fits(&self, scene: &Scene, known: &Self) -> bool {
        let place = |section: &Section| (section.seats.clone(), section.first_index);
        let are_seated = |(&(_, view_set), seats): (&(usize, usize), &Vec<u32>)| {
            self.sections
                .get(view_set)
                .is_some_and(|own| seats.iter().all(|&seat| own.seats.contains(&(seat as usize))))
        };
        (&self.handles, &self.doomed) == (&known.handles, &known.doomed)
            && self.sections.iter().map(place).eq(known.sections.iter().map(place))
            && self.sections.iter().flat_map(|section| &section.cameras).all(|&camera| camera < scene.cameras.len())
            && self.watchers.iter().all(are_seated)
    }

    pub fn views(&self, view_set: usize) -> impl Iterator<Item = ViewId> {
        self.handles[self.sections[view_set].seats.clone()].iter().copied()
    }

    pub fn view_set_of(&self, seat: usize) -> usize {
        self.sections.partition_point(|section| section.seats.end <= seat)
    }

    /// Moves on the views whose target has left, and gives waiting views the target that has come.
    pub fn respond(
        &mut self,
        scene: &Scene,
        engine: &mut Engine,
        targets: &LiveTargets,
        turnover: &Turnover,
        time: f64,
    ) -> Result<(), Error> {
        if turnover.is_empty() {
            return Ok(());
        }
        let mut to_deal: Vec<(usize, Vec<u32>)> = Vec::new();
        for (view_set, section) in self.sections.iter_mut().enumerate() {
            let Some(wanted) = section.wanted else { continue };
            if let Some(target) = targets.handle(wanted).filter(|_| turnover.arrived.binary_search(&wanted).is_ok()) {
                self.handles[section.seats.clone()].iter().try_for_each(|view| engine.follow(*view, target))?;
            } else if scene.view_sets[view_set].target.is_none() && turnover.left.binary_search(&wanted).is_ok() {
                section.wanted = None;
                to_deal.push((view_set, section.seats.clone().map(|seat| seat as u32).collect()));
            }
        }
        let waiting = (!turnover.arrived.is_empty()).then_some(NOBODY);
        for target in turnover.left.iter().copied().chain(waiting) {
            while let Some((&key, _)) = self.watchers.range((target, 0)..=(target, usize::MAX)).next() {
                to_deal.extend(self.watchers.remove(&key).map(|seats| (key.1, seats)));
            }
        }
        for (view_set, seats) in to_deal {
            for seat in seats.into_iter().map(|seat| seat as usize) {
                let draw = self.sections[view_set].view_key(scene.view_sets[view_set].key, seat).with(!time.to_bits());
                let drawn = targets.present().get(draw.below(targets.present().len())).copied();
                if let Some(target) = targets.handle(self.note_watcher(scene, drawn, view_set, seat)) {
                    engine.follow(self.handles[seat], target)?;
                }
            }
        }
        Ok(())
    }

    /// Remembers a dealt view if it may have to move on, and returns its target's number.
    fn note_watcher(&mut self, scene: &Scene, target: Option<u32>, view_set: usize, seat: usize) -> usize {
        let target = target.map_or(NOBODY, |target| target as usize);
        if target == NOBODY || scene.roster.comes_and_goes(target) || self.doomed.contains(&target) {
            self.watchers.entry((target, view_set)).or_default().push(seat as u32);
        }
        target
    }

    /// Applies an action, `times` over, to one view set. A view set that lacks the camera is left alone.
    pub fn apply(
        &mut self,
        engine: &mut Engine,
        (cameras, sequences, targets): (&[CameraId], &[SequenceId], &LiveTargets),
        view_set: usize,
        action: ViewAction,
        times: u64,
    ) -> Result<(), Error> {
        let section = &mut self.sections[view_set];
        if action.camera().is_some_and(|camera| !section.cameras.contains(&camera)) {
            return Ok(());
        }
        let mut views = self.handles[section.seats.clone()].iter().copied();
        match action {
            ViewAction::Activate(camera) => {
                super::all_applied(engine.activate_many(views.map(|view| (view, cameras[camera]))))
            }
            ViewAction::Enable(camera) => views.try_for_each(|view| engine.enable(view, cameras[camera])),
            ViewAction::Disable(camera) => views.try_for_each(|view| engine.disable(view, cameras[camera])),
            ViewAction::RemoveCamera(camera) => {
                section.cameras.retain(|listed| *listed != camera);
                views.try_for_each(|view| engine.remove_view_camera(view, cameras[camera]))
            }
            ViewAction::Priority(camera, value) => {
                views.try_for_each(|view| engine.set_priority(view, cameras[camera], value))
            }
            ViewAction::Orbit(turn) => {
                let [yaw, pitch] = [turn.yaw_deg, turn.pitch_deg].map(|deg| (deg * times as f32).clamp(-1e30, 1e30));
                views.try_for_each(|view| engine.orbit(view, yaw, pitch))
            }
            ViewAction::OrbitRate(turn) => {
                views.try_for_each(|view| engine.set_orbit_rate(view, turn.yaw_deg, turn.pitch_deg))
            }
            ViewAction::Zoom(factor) => views.try_for_each(|view| engine.set_zoom(view, factor)),
            ViewAction::Follow(target) if targets.is_removed(target) => Ok(()),
            ViewAction::Follow(target) => {
                if section.wanted.replace(target).is_none() {
                    self.watchers.retain(|(_, watching), _| *watching != view_set);
                }
                targets.handle(target).map_or(Ok(()), |target| views.try_for_each(|view| engine.follow(view, target)))
            }
            ViewAction::ShakeGain(gain) => views.try_for_each(|view| engine.set_shake_gain(view, gain)),
            ViewAction::Snap => views.try_for_each(|view| engine.snap(view)),
            ViewAction::Reset => views.try_for_each(|view| engine.reset(view)),
            ViewAction::Play(sequence) => views.try_for_each(|view| engine.play(view, sequences[sequence])),
            ViewAction::Stop => views.try_for_each(|view| engine.stop(view)),
            ViewAction::HoldBlend(weight) => views.try_for_each(|view| engine.hold_blend(view, weight)),
            ViewAction::Own(camera, values) => views.try_for_each(|view| {
                let mut given = OWN_NUMBERS.into_iter().zip(values).filter(|(_, value)| value.is_some());
                given.try_for_each(|(number, value)| engine.set_own(view, cameras[camera], number, value))
            }),
            ViewAction::ClearOwn(camera) => views.try_for_each(|view| {
                OWN_NUMBERS.into_iter().try_for_each(|number| engine.set_own(view, cameras[camera], number, None))
            }),
            // These last beyond their tick, so `Stances` takes them.
            ViewAction::Up(_) | ViewAction::Bind(..) => Ok(()),
        }
    }
}
