//! The lines that are handed to Bevy to draw.

use std::any::TypeId;

use bevy_asset::{AssetPlugin, Assets};
use bevy_camswarm::camswarm::Collision;
use bevy_color::Color;
use bevy_gizmos::prelude::*;
use bevy_gizmos::{GizmoHandles, GizmoPlugin};

use super::*;

/// With a wall at z = 3. Bevy's plugins come last, which must not matter.
fn drawing(camera: Camera) -> Game {
    let mut game = Game::with(CamswarmPlugin::new().without_step(), CameraTarget::EveryFrame, [camera]);
    game.app.add_plugins((CamswarmGizmoPlugin, AssetPlugin::default(), GizmoPlugin)).finish();
    game.build_wall(Vec3::Z, 3.0);
    game.put(game.view, ShowViewGizmos);
    game
}

/// The ends of the next frame's lines of one colour, and the points of its circles.
fn drawn(game: &mut Game, color: Color) -> (Vec<Vec3>, Vec<Vec3>) {
    game.after(1);
    let world = game.app.world();
    let Some(handle) = &world.resource::<GizmoHandles>().handles()[&TypeId::of::<CamswarmGizmos>()] else {
        return Default::default();
    };
    let all = world.resource::<Assets<GizmoAsset>>().get(handle).unwrap().buffer();
    let of_color = |points: &[Vec3], colors: &[_]| {
        points.iter().zip(colors).filter(|&(_, its)| color.to_linear() == *its).map(|(&point, _)| point).collect()
    };
    (of_color(&all.list_positions, &all.list_colors), of_color(&all.strip_positions, &all.strip_colors))
}

#[track_caller]
fn assert_has_rectangle(points: &[Vec3], corner: Vec3) {
    for [x, y] in [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]] {
        let corner = corner * Vec3::new(x, y, 1.0);
        assert_eq!(points.iter().filter(|point| point.distance(corner) < 1e-3).count(), 3, "{corner} in {points:?}");
    }
}

fn change_style(game: &mut Game, change: impl FnOnce(&mut GizmoConfig, &mut CamswarmGizmos)) {
    let mut store = game.app.world_mut().resource_mut::<GizmoConfigStore>();
    let (config, style) = store.config_mut();
    change(config, style);
}

#[test]
fn a_frustum_goes_from_the_near_plane_to_the_subject() {
    let mut game = drawing(steered(shoulder().shoulder([0.0; 3])).lens(Lens::new().fov_deg(90.0).near(1.0)));
    let style = CamswarmGizmos::default();
    let (edges, _) = drawn(&mut game, style.view_color);
    assert_has_rectangle(&edges, Vec3::new(16.0 / 9.0, 1.0, 3.0));
    assert_has_rectangle(&edges, Vec3::new(4.0 * 16.0 / 9.0, 4.0, 0.0));
    let [eye, subject] = drawn(&mut game, style.subject_color).0[..] else { panic!() };
    assert_near(eye, 4.0 * Vec3::Z);
    assert_near(subject, Vec3::ZERO);
}

#[test]
fn an_orthographic_view_is_a_box_that_ends_at_the_far_plane_at_most() {
    let mut game = drawing(side_on());
    change_style(&mut game, |_, style| style.depth = Some(f32::INFINITY));
    let (edges, _) = drawn(&mut game, CamswarmGizmos::default().view_color);
    assert_has_rectangle(&edges, Vec3::new(3.0 * 16.0 / 9.0, 3.0, 9.0));
    assert_has_rectangle(&edges, Vec3::new(3.0 * 16.0 / 9.0, 3.0, -40.0));
}

#[test]
fn a_cast_changes_colour_where_its_sphere_touches_the_wall() {
    let mut game = drawing(steered(shoulder().shoulder([0.0; 3])).collision(Collision::new()));
    let style = CamswarmGizmos::default();
    // From the eye to a corner of the near plane, and the margin.
    let radius = Vec3::new(16.0 / 9.0, 1.0, 3_f32.sqrt()).length() / 3_f32.sqrt() * 0.1 + 0.1;
    let stop = (3.0 - radius) * Vec3::Z;
    let ((clear, _), (rest, sphere)) = (drawn(&mut game, style.clear_color), drawn(&mut game, style.stopped_color));
    assert_eq!((clear.len(), rest.len()), (2, 2), "the casts of earlier frames are gone");
    for (&found, expected) in clear.iter().chain(&rest).zip([Vec3::ZERO, stop, stop, 4.0 * Vec3::Z]) {
        assert_near(found, expected);
    }
    assert!(!sphere.is_empty() && sphere.iter().all(|point| (point.distance(stop) - radius).abs() < 1e-3));
}

#[test]
fn only_marked_views_are_drawn_unless_all_or_none_are() {
    let mut game = drawing(chase(0.0).collision(Collision::new()));
    let CamswarmGizmos { view_color, clear_color, .. } = CamswarmGizmos::default();
    let shown = |game: &mut Game| [view_color, clear_color].map(|color| !drawn(game, color).0.is_empty());
    game.app.world_mut().entity_mut(game.view).remove::<ShowViewGizmos>();
    assert_eq!(shown(&mut game), [false; 2]);
    change_style(&mut game, |_, style| style.draw_all = true);
    assert_eq!(shown(&mut game), [true; 2]);
    change_style(&mut game, |config, _| config.enabled = false);
    assert_eq!(shown(&mut game), [false; 2]);
}
