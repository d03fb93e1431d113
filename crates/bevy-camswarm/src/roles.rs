//! The entities that a view's cameras name by a role.

use std::collections::BTreeMap;

use bevy_ecs::entity::{EntityMapper, MapEntities};
use bevy_ecs::prelude::*;
use camswarm::{TargetId, ViewId};

use crate::messages::report;
use crate::{Camswarm, Refused};

/// Says which entity a view's cameras mean by each role, such as the foe of a `lock_on`.
///
/// As with [`Follows`](crate::Follows), an entity counts from when it has a [`CameraTarget`](crate::CameraTarget).
/// A lock ends when its foe is despawned.
#[derive(Component, Clone, Debug, Default, PartialEq, Eq)]
#[component(map_entities)]
#[require(Bound)]
pub struct ViewRoles(BTreeMap<String, Entity>);

impl ViewRoles {
    /// No role is bound.
    pub fn new() -> Self {
        Self::default()
    }

    /// These roles and one more.
    #[must_use]
    pub fn with(mut self, role: &str, entity: Entity) -> Self {
        self.bind(role, entity);
        self
    }

    /// Binds a role; `None` undoes that.
    pub fn bind(&mut self, role: &str, entity: impl Into<Option<Entity>>) {
        match entity.into() {
            Some(entity) => self.0.insert(role.to_owned(), entity),
            None => self.0.remove(role),
        };
    }

    /// The entity that a role is bound to.
    pub fn get(&self, role: &str) -> Option<Entity> {
        self.0.get(role).copied()
    }
}

impl MapEntities for ViewRoles {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        self.0.values_mut().for_each(|entity| entity.map_entities(mapper));
    }
}

/// What the engine was last told. It outlives its [`ViewRoles`], whose removal it undoes the bindings for.
#[derive(Component, Default)]
pub(crate) struct Bound {
    view: Option<ViewId>,
    targets: BTreeMap<String, TargetId>,
}

pub(crate) fn bind(
    mut views: Query<(Entity, Option<&ViewRoles>, &mut Bound)>,
    mut swarm: ResMut<Camswarm>,
    mut refused: MessageWriter<Refused>,
) {
    let none = ViewRoles::new();
    for (entity, roles, mut bound) in &mut views {
        let (Some(view), ViewRoles(roles)) = (swarm.view_of(entity), roles.unwrap_or(&none)) else { continue };
        if bound.view != Some(view) {
            *bound = Bound { view: Some(view), targets: BTreeMap::new() };
        }
        for (role, _) in bound.targets.extract_if(.., |role, _| !roles.contains_key(role)) {
            report(&mut refused, entity, swarm.bind_role(view, &role, None));
        }
        for (role, &actor) in roles {
            if let Some(target) = swarm.target_of(actor).filter(|target| bound.targets.get(role) != Some(target)) {
                bound.targets.insert(role.clone(), target);
                report(&mut refused, entity, swarm.bind_role(view, role, target));
            }
        }
    }
}
