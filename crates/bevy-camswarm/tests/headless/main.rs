//! The plugin in an app without a window. The topics share one program, because Bevy is slow to link.

#[cfg(feature = "asset")]
mod asset;
mod basics;
#[cfg(feature = "gizmos")]
mod gizmos;
#[cfg(feature = "camera")]
mod projection;
mod rigs;

use std::time::Duration;

use bevy_app::prelude::*;
use bevy_camswarm::camswarm::{Camera, CameraId, FixedAim, Follow, Lens, Slide, Steered, ThirdPerson};
use bevy_camswarm::*;
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_time::{Time, TimePlugin, TimeUpdateStrategy};
use bevy_transform::prelude::*;

const FRAME: f64 = 1.0 / 144.0;
/// Five metres behind and two above something that faces -Z.
const BEHIND: Vec3 = Vec3::new(0.0, 2.0, 5.0);

struct Game {
    app: App,
    hero: Entity,
    view: Entity,
    cameras: Vec<CameraId>,
}

fn chase(halflife: f32) -> Camera {
    Camera::new(Follow::new().offset(to_engine(BEHIND)).relative(true).halflife(halflife))
}

/// Four metres behind a shoulder that is half a metre to the right and 1.5 up.
fn shoulder() -> ThirdPerson {
    ThirdPerson::new().distance(4.0).shoulder([0.5, 0.0, 1.5]).halflife(0.0)
}

fn steered(body: ThirdPerson) -> Camera {
    Camera::new(body).aim(Steered::new())
}

/// Ten metres in front of the XY plane, and six of it high.
fn side_on() -> Camera {
    let lens = Lens::new().orthographic_height(6.0).near(1.0).far(50.0);
    Camera::new(Slide::new().distance(10.0).halflife(0.0)).aim(FixedAim::new()).lens(lens)
}

impl Game {
    fn new(camera: Camera) -> Self {
        Self::with(CamswarmPlugin::new(), CameraTarget::EveryFrame, [camera])
    }

    fn with(plugin: CamswarmPlugin, target: CameraTarget, cameras: impl IntoIterator<Item = Camera>) -> Self {
        let mut app = App::new();
        app.add_plugins((TaskPoolPlugin::default(), TimePlugin, TransformPlugin, plugin))
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(FRAME)));
        let world = app.world_mut();
        let cameras: Vec<_> =
            cameras.into_iter().map(|camera| world.resource_mut::<Camswarm>().add_camera(camera).unwrap()).collect();
        let hero = world.spawn(target).id();
        let view = world.spawn((CameraView::new(cameras.clone()), Follows(hero))).id();
        Self { app, hero, view, cameras }
    }

    fn engine(&mut self) -> Mut<'_, Camswarm> {
        self.app.world_mut().resource_mut()
    }

    fn put(&mut self, entity: Entity, bundle: impl Bundle) {
        self.app.world_mut().entity_mut(entity).insert(bundle);
    }

    /// Where the renderer would find the view after this many more frames.
    fn after(&mut self, frames: usize) -> GlobalTransform {
        (0..frames).for_each(|_| self.app.update());
        *self.app.world().get(self.view).unwrap()
    }

    /// Queues commands for the view, and applies them.
    fn tell(&mut self, tell: impl for<'a, 'b> FnOnce(&'a mut ViewCommands<'b>) -> &'a mut ViewCommands<'b>) {
        tell(&mut self.app.world_mut().commands().view(self.view));
        self.app.world_mut().flush();
    }

    /// Has the game step, with a wall that fills all beyond `distance` along `normal`.
    fn build_wall(&mut self, normal: Vec3, distance: f32) {
        let step = move |mut swarm: ResMut<Camswarm>, time: Res<Time>| -> Result {
            let to_wall = |cast: &Cast| {
                let closing = cast.direction.dot(normal);
                (closing > 1e-6).then(|| (distance - cast.radius - cast.origin.dot(normal)) / closing)
            };
            Ok(swarm.step_with_casts(time.delta_secs_f64(), to_wall)?)
        };
        self.app.add_systems(PostUpdate, step.in_set(CamswarmSystems::Step));
    }

    fn lens(&self) -> ViewLens {
        *self.app.world().get(self.view).unwrap()
    }

    fn refusals(&mut self) -> Vec<String> {
        self.messages::<Refused>().iter().map(|refused| refused.error.to_string()).collect()
    }

    fn messages<M: Message>(&mut self) -> Vec<M> {
        self.app.world_mut().resource_mut::<Messages<M>>().drain().collect()
    }
}

#[track_caller]
fn assert_near(found: Vec3, expected: Vec3) {
    assert!(found.distance(expected) < 1e-3, "{found} is not {expected}");
}
