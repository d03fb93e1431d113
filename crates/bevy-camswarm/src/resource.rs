//! The engine as a resource, and which entity has which handle.

use std::collections::HashMap;
use std::hash::Hash;
use std::ops::{Deref, DerefMut};

use bevy_ecs::entity::{EntityHashMap, EntityHashSet};
use bevy_ecs::prelude::*;
use bevy_math::Quat;
use bevy_transform::components::Transform;
use camswarm::{Engine, LinkId, TargetId, ViewId};

use crate::Cast;
use crate::axes::{bevy_transform, turned_round};

/// The [`Engine`], which it dereferences to: define cameras and blends, switch, and give input through it.
///
/// Add and remove the targets and views of entities by their components, not here.
#[derive(Resource, Debug, Default)]
pub struct Camswarm {
    pub(crate) engine: Engine,
    pub(crate) targets: Pairs<TargetId>,
    pub(crate) views: Pairs<ViewId>,
    /// The targets that had [`FacesPlusZ`](crate::FacesPlusZ) when they were last read.
    pub(crate) turned: EntityHashSet,
    /// What fixed-step targets are fed over, once there is one.
    pub(crate) fixed_link: Option<LinkId>,
    /// This frame's casts and where each was stopped, while gizmos want them.
    pub(crate) answered: Option<Vec<(Cast, Option<f32>)>>,
}

impl Camswarm {
    /// The view of an entity, from the moment that its [`CameraView`](crate::CameraView) is inserted.
    pub fn view_of(&self, entity: Entity) -> Option<ViewId> {
        self.views.handle(entity)
    }

    /// The target of an entity, from the moment that its [`CameraTarget`](crate::CameraTarget) is inserted.
    pub fn target_of(&self, entity: Entity) -> Option<TargetId> {
        self.targets.handle(entity)
    }

    /// The entity that has a view.
    pub fn view_entity(&self, view: ViewId) -> Option<Entity> {
        self.views.entity(view)
    }

    /// The entity that has a target.
    pub fn target_entity(&self, target: TargetId) -> Option<Entity> {
        self.targets.entity(target)
    }

    /// Where cameras last saw an entity, in the world and in Bevy's axes, with a scale of 1.
    pub fn target_transform(&self, entity: Entity) -> Option<Transform> {
        let pose = self.engine.target(self.target_of(entity)?).ok()?;
        let rotation = if self.turned.contains(&entity) { turned_round(pose.rotation) } else { pose.rotation };
        Some(bevy_transform(pose.position, rotation))
    }

    /// Where a view is in the world without its shake, in Bevy's axes. Aim and walk by this.
    pub fn unshaken_transform(&self, entity: Entity) -> Option<Transform> {
        let pose = self.engine.unshaken_pose(self.view_of(entity)?).ok()?;
        Some(bevy_transform(pose.position, pose.rotation))
    }

    /// The rotation that turns +Y to a view's [up](crate::ViewUp), and -Z to its heading of 0.
    pub fn horizon_of(&self, entity: Entity) -> Option<Quat> {
        Some(bevy_transform([0.0; 3], self.engine.horizon(self.view_of(entity)?).ok()?).rotation)
    }
}

impl Deref for Camswarm {
    type Target = Engine;

    fn deref(&self) -> &Engine {
        &self.engine
    }
}

impl DerefMut for Camswarm {
    fn deref_mut(&mut self) -> &mut Engine {
        &mut self.engine
    }
}

#[derive(Debug)]
pub(crate) struct Pairs<H> {
    handles: EntityHashMap<H>,
    entities: HashMap<H, Entity>,
}

impl<H> Default for Pairs<H> {
    fn default() -> Self {
        Self { handles: EntityHashMap::default(), entities: HashMap::new() }
    }
}

impl<H: Copy + Eq + Hash> Pairs<H> {
    fn handle(&self, entity: Entity) -> Option<H> {
        self.handles.get(&entity).copied()
    }

    pub(crate) fn entity(&self, handle: H) -> Option<Entity> {
        self.entities.get(&handle).copied()
    }

    pub(crate) fn insert(&mut self, entity: Entity, handle: H) {
        self.handles.insert(entity, handle);
        self.entities.insert(handle, entity);
    }

    pub(crate) fn remove(&mut self, entity: Entity) -> Option<H> {
        let handle = self.handles.remove(&entity)?;
        self.entities.remove(&handle);
        Some(handle)
    }
}
