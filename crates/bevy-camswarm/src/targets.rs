//! From entities to the engine's targets.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_time::{Fixed, Time, Virtual};
use bevy_transform::helper::TransformHelper;
use camswarm::{Error, Link, Packet, Replication, TargetId};

use crate::axes::{engine_pose, turned_round};
use crate::messages::report;
use crate::{CameraTarget, Camswarm, FacesPlusZ, Refused, Teleported};

type Pose = ([f32; 3], [f32; 4]);

#[derive(SystemParam)]
pub(crate) struct Targets<'w, 's> {
    swarm: ResMut<'w, Camswarm>,
    entities: Query<'w, 's, (Entity, &'static CameraTarget, Has<Teleported>, Has<FacesPlusZ>)>,
    /// `GlobalTransform`s are a frame old until they are propagated.
    transforms: TransformHelper<'w, 's>,
    refused: MessageWriter<'w, Refused>,
    commands: Commands<'w, 's>,
}

impl Targets<'_, '_> {
    /// Calls `feed` with each target of a kind, its pose, and whether it jumped there.
    fn each(&mut self, kind: CameraTarget, feed: impl Fn(&mut Camswarm, TargetId, Pose, bool) -> Result<(), Error>) {
        for (entity, _, teleported, turned) in self.entities.iter().filter(|(_, target, ..)| **target == kind) {
            let Ok(pose) = self.transforms.compute_global_transform(entity).map(engine_pose) else { continue };
            let pose = facing_forward(&mut self.swarm, entity, pose, turned);
            let result = match self.swarm.target_of(entity) {
                Some(target) => feed(&mut self.swarm, target, pose, teleported),
                // It is older than the plugin, or its first pose was refused.
                None => register(&mut self.swarm, entity, kind, pose),
            };
            if teleported && result.is_ok() {
                self.commands.entity(entity).try_remove::<Teleported>();
            }
            report(&mut self.refused, entity, result);
        }
    }
}

/// The pose of the entity's front. Whether that is `turned` is noted for [`Camswarm::target_transform`].
fn facing_forward(swarm: &mut Camswarm, entity: Entity, (position, rotation): Pose, turned: bool) -> Pose {
    if turned {
        swarm.turned.insert(entity);
        (position, turned_round(rotation))
    } else {
        swarm.turned.remove(&entity);
        (position, rotation)
    }
}

fn register(swarm: &mut Camswarm, entity: Entity, kind: CameraTarget, (position, rotation): Pose) -> Result<(), Error> {
    let target = swarm.add_target(position)?;
    swarm.targets.insert(entity, target);
    if kind == CameraTarget::FixedStep {
        let link = swarm.fixed_link.map_or_else(|| swarm.add_link(Link::new().delay(0.0)), Ok)?;
        swarm.fixed_link = Some(link);
        swarm.replicate(target, link, &Replication::new())?;
    }
    swarm.set_target(target, position, rotation)
}

pub(crate) fn add(inserted: On<Insert<CameraTarget>>, mut targets: Targets) {
    let entity = inserted.entity;
    let (Ok((_, &kind, _, turned)), Ok(transform)) =
        (targets.entities.get(entity), targets.transforms.compute_global_transform(entity))
    else {
        return;
    };
    let pose = facing_forward(&mut targets.swarm, entity, engine_pose(transform), turned);
    let result = register(&mut targets.swarm, entity, kind, pose);
    report(&mut targets.refused, entity, result);
}

pub(crate) fn remove(
    gone: On<Discard<CameraTarget>>,
    mut swarm: ResMut<Camswarm>,
    mut refused: MessageWriter<Refused>,
) {
    swarm.turned.remove(&gone.entity);
    if let Some(target) = swarm.targets.remove(gone.entity) {
        report(&mut refused, gone.entity, swarm.remove_target(target));
    }
}

pub(crate) fn read(mut targets: Targets) {
    targets.each(CameraTarget::EveryFrame, |swarm, target, (position, rotation), teleported| {
        if teleported {
            let was = swarm.target(target)?.position;
            swarm.warp_target(target, [0, 1, 2].map(|axis| position[axis] - was[axis]))?;
        }
        swarm.set_target(target, position, rotation)
    });
}

pub(crate) fn read_fixed(mut targets: Targets, fixed: Res<Time<Fixed>>, frame: Res<Time<Virtual>>) {
    let end_of_frame = targets.swarm.time() + frame.delta_secs_f64();
    // The delay of one step is in the stamp and not in the link, so that the timestep can change.
    let stamp = end_of_frame - fixed.overstep().as_secs_f64() + fixed.timestep().as_secs_f64();
    targets.each(CameraTarget::FixedStep, |swarm, target, (position, rotation), teleported| {
        swarm.receive(target, Packet::new(stamp, position).rotation(rotation).teleport(teleported))
    });
}
