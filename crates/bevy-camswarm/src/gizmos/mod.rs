//! Drawing views and their casts.

mod outline;

use bevy_app::prelude::*;
use bevy_asset::Assets;
use bevy_color::Color;
use bevy_ecs::prelude::*;
use bevy_gizmos::prelude::*;
use bevy_reflect::Reflect;

use crate::axes::bevy_transform;
use crate::extras::{self, Extra};
use crate::{CameraView, Camswarm, CamswarmSystems, from_engine};

/// Draws the views that have [`ShowViewGizmos`].
///
/// It needs [`CamswarmPlugin`](crate::CamswarmPlugin), and Bevy's `GizmoPlugin`, which `DefaultPlugins` has.
#[derive(Clone, Copy, Debug, Default)]
pub struct CamswarmGizmoPlugin;

/// Has a view drawn: what it sees, a line to its subject, and the casts of
/// [`step_with_casts`](Camswarm::step_with_casts) with where they were stopped.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct ShowViewGizmos;

/// How views are drawn. It is their group in Bevy's `GizmoConfigStore`, whose `enabled` turns them all off.
#[derive(Clone, Debug, Reflect, GizmoConfigGroup)]
#[non_exhaustive]
pub struct CamswarmGizmos {
    /// Draws every view, and not only those with [`ShowViewGizmos`].
    pub draw_all: bool,
    /// Where a frustum or a box is cut off, in metres. With `None` it ends at the subject.
    pub depth: Option<f32>,
    /// The colour of a frustum or a box.
    pub view_color: Color,
    /// The colour of the line to the subject.
    pub subject_color: Color,
    /// The colour of a cast as far as it went.
    pub clear_color: Color,
    /// The colour of a sphere where it was stopped, and of the rest of its way.
    pub stopped_color: Color,
}

impl Default for CamswarmGizmos {
    fn default() -> Self {
        Self {
            draw_all: false,
            depth: None,
            view_color: Color::WHITE,
            subject_color: Color::srgb(1.0, 0.85, 0.1),
            clear_color: Color::srgb(0.2, 1.0, 0.3),
            stopped_color: Color::srgb(1.0, 0.15, 0.15),
        }
    }
}

impl Plugin for CamswarmGizmoPlugin {
    fn build(&self, app: &mut App) {
        extras::build::<Self>(app);
    }

    fn finish(&self, app: &mut App) {
        extras::finish::<Self>(app);
    }
}

impl Extra for CamswarmGizmoPlugin {
    type Needs = Assets<GizmoAsset>;
    const COMPLAINT: &str = "`CamswarmGizmoPlugin` draws nothing without Bevy's `GizmoPlugin`";

    fn add(app: &mut App) {
        let draw = (draw_views, draw_casts).after(CamswarmSystems::Write);
        app.init_gizmo_group::<CamswarmGizmos>()
            .add_systems(PostUpdate, (keep_casts.in_set(CamswarmSystems::Read), draw));
    }
}

/// How far a view without a subject is drawn, in metres.
const USUAL_DEPTH: f32 = 5.0;

fn keep_casts(mut swarm: ResMut<Camswarm>, store: Res<GizmoConfigStore>) {
    let is_on = store.config::<CamswarmGizmos>().0.enabled;
    let mut answered = swarm.answered.take().unwrap_or_default();
    answered.clear();
    swarm.answered = is_on.then_some(answered);
}

fn draw_views(
    mut gizmos: Gizmos<CamswarmGizmos>,
    swarm: Res<Camswarm>,
    views: Query<(Entity, Has<ShowViewGizmos>), With<CameraView>>,
) {
    let style = gizmos.config_ext;
    let shown = views.iter().filter(|&(_, shown)| shown || style.draw_all);
    for view in shown.filter_map(|(entity, _)| swarm.view_of(entity)) {
        let (Ok(projection), Ok(status)) = (swarm.projection(view), swarm.status(view)) else { continue };
        let eye = bevy_transform(projection.pose.position, projection.pose.rotation);
        let subject = status.subject.and_then(|target| swarm.target(target).ok());
        let subject = subject.map(|subject| from_engine(subject.position));
        if let Some(subject) = subject {
            gizmos.line(eye.translation, subject, style.subject_color);
        }
        let to_subject = subject.map(|subject| (subject - eye.translation).dot(*eye.forward()));
        let depth = style.depth.or(to_subject.filter(|&depth| depth > projection.near)).unwrap_or(USUAL_DEPTH);
        for [start, end] in outline::edges(&projection, depth) {
            gizmos.line(eye * start, eye * end, style.view_color);
        }
    }
}

fn draw_casts(mut gizmos: Gizmos<CamswarmGizmos>, swarm: Res<Camswarm>, shown: Query<(), With<ShowViewGizmos>>) {
    let style = gizmos.config_ext;
    let answered = swarm.answered.iter().flatten();
    for (cast, hit) in answered.filter(|(cast, _)| style.draw_all || cast.view.is_some_and(|view| shown.contains(view)))
    {
        let [stop, end] = [hit.unwrap_or(cast.length), cast.length].map(|far| cast.origin + cast.direction * far);
        gizmos.line(cast.origin, stop, style.clear_color);
        if hit.is_some() {
            gizmos.line(stop, end, style.stopped_color);
        }
        if cast.radius > 0.0 {
            gizmos.sphere(stop, cast.radius, if hit.is_some() { style.stopped_color } else { style.clear_color });
        }
    }
}
