//! What views hold to from tick to tick: an up that is their target's, and the targets that events have given roles.

use std::collections::{BTreeMap, BTreeSet};

use camswarm::{Engine, Error, ViewId};
use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::audience::Audience;
use super::targets::LiveTargets;
use crate::format::ViewUp;
use crate::scene::{Action, Scene, ViewAction};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Stances {
    /// The view sets whose up is their target's.
    riding: BTreeSet<usize>,
    /// By view set and role. A target that leaves and comes back is a new one to the engine, so it is bound again.
    roles: BTreeMap<(usize, usize), usize>,
}

impl Stances {
    pub fn new(scene: &Scene, engine: &mut Engine, audience: &Audience) -> Result<Self, Error> {
        let mut stances = Self::default();
        for (number, view_set) in scene.view_sets.iter().enumerate() {
            view_set.up.map_or(Ok(()), |up| stances.set_up(engine, audience, number, up))?;
        }
        Ok(stances)
    }

    /// Whether events can change them. Only then are they saved, which leaves other scenes' states in their format.
    pub fn can_change(scene: &Scene) -> bool {
        scene.cues.iter().any(|cue| matches!(cue.action, Action::Views(_, ViewAction::Up(_) | ViewAction::Bind(..))))
    }

    /// Whether loaded ones are sound.
    pub fn fits(&self, scene: &Scene) -> bool {
        let view_sets = self.riding.iter().chain(self.roles.keys().map(|(view_set, _)| view_set));
        view_sets.max().is_none_or(|&view_set| view_set < scene.view_sets.len())
            && self.roles.iter().all(|(&(_, role), &target)| role < scene.parts.len() && target < scene.target_count())
    }

    pub fn set_up(
        &mut self,
        engine: &mut Engine,
        audience: &Audience,
        view_set: usize,
        up: ViewUp,
    ) -> Result<(), Error> {
        let ViewUp::Along(direction) = up else {
            self.riding.insert(view_set);
            return Ok(());
        };
        self.riding.remove(&view_set);
        audience.views(view_set).try_for_each(|view| engine.set_up(view, direction))
    }

    /// Tips each riding view to its target's up. One without a target stays as it is.
    pub fn ride(&self, engine: &mut Engine, audience: &Audience) -> Result<(), Error> {
        self.riding.iter().flat_map(|&view_set| audience.views(view_set)).try_for_each(|view| ride(engine, view))
    }

    /// Gives a role to a target, or with `None` takes it back.
    pub fn bind(
        &mut self,
        (scene, engine): (&Scene, &mut Engine),
        (audience, targets): (&Audience, &LiveTargets),
        (view_set, role): (usize, usize),
        target: Option<usize>,
    ) -> Result<(), Error> {
        if target.is_some_and(|target| targets.is_removed(target)) {
            return Ok(());
        }
        self.roles.remove(&(view_set, role));
        self.roles.extend(target.map(|target| ((view_set, role), target)));
        let handle = target.and_then(|target| targets.handle(target));
        audience.views(view_set).try_for_each(|view| engine.bind_role(view, &scene.parts[role], handle))
    }

    /// Gives their roles to the targets that have just arrived, which are in order.
    pub fn welcome(
        &mut self,
        (scene, engine): (&Scene, &mut Engine),
        cast: (&Audience, &LiveTargets),
        arrived: &[usize],
    ) -> Result<(), Error> {
        let due = self.roles.iter().filter(|(_, target)| arrived.binary_search(target).is_ok());
        let due: Vec<_> = due.map(|(&place, &target)| (place, target)).collect();
        due.into_iter().try_for_each(|(place, target)| self.bind((scene, engine), cast, place, Some(target)))
    }
}

fn ride(engine: &mut Engine, view: ViewId) -> Result<(), Error> {
    let Some(target) = engine.status(view)?.target else { return Ok(()) };
    engine.set_up(view, Quat::from_array(engine.target(target)?.rotation) * Vec3::Z)
}
