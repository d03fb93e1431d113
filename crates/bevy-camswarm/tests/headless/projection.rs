//! Bevy's `Projection` and the viewport's aspect.

use bevy_camera::{CameraUpdateSystems, PerspectiveProjection, Projection, SubCameraView, Viewport};
use bevy_camswarm::camswarm::Transition;
use bevy_math::{UVec2, Vec2};

use super::*;

fn viewport(width: u32, height: u32) -> bevy_camera::Camera {
    let viewport = Viewport { physical_size: UVec2::new(width, height), ..Viewport::default() };
    bevy_camera::Camera { viewport: Some(viewport), ..Default::default() }
}

/// A perspective camera that sees 90 degrees, and [`side_on`], in a viewport twice as wide as it is high.
fn filming() -> Game {
    let wide = steered(shoulder().shoulder([0.0; 3])).lens(Lens::new().fov_deg(90.0).near(0.5).far(80.0));
    let mut game = Game::with(CamswarmPlugin::new(), CameraTarget::EveryFrame, [wide, side_on()]);
    game.put(game.view, (viewport(800, 400), Projection::default(), DrivesProjection));
    game
}

/// Where Bevy would draw a point, and the depth that it would give it: 1 at the near plane.
fn drawn_at(game: &mut Game, point: Vec3) -> Vec3 {
    let view = game.after(1);
    let mut projection = game.app.world().get::<Projection>(game.view).unwrap().clone();
    projection.update(800.0, 400.0);
    projection.get_clip_from_view().project_point3(view.affine().inverse().transform_point3(point))
}

fn engines_projection(game: &mut Game) -> camswarm::Projection {
    let (entity, engine) = (game.view, game.engine());
    engine.projection(engine.view_of(entity).unwrap()).unwrap()
}

#[test]
fn bevy_and_the_engine_put_a_point_at_one_place_through_either_lens() {
    let (mut game, point) = (filming(), Vec3::new(3.0, 1.0, 0.0));
    // From four metres the picture is 16 by 8. The orthographic one is 12 by 6, and the point 9 of 49 metres deep.
    let perspective = Vec3::new(3.0 / 8.0, 1.0 / 4.0, 0.5 / 4.0);
    let orthographic = Vec3::new(3.0 / 6.0, 1.0 / 3.0, 40.0 / 49.0);
    for (camera, expected) in [(0, perspective), (1, orthographic), (0, perspective)] {
        let camera = game.cameras[camera];
        game.tell(|view| view.activate_with(camera, Transition::Cut));
        assert_near(drawn_at(&mut game, point), expected);
        let place = Vec2::from(engines_projection(&mut game).screen_position(to_engine(point)).unwrap());
        assert_near(place.extend(expected.z), expected);
    }
    assert_eq!(game.app.world().get::<Projection>(game.view).unwrap().far(), 80.0);
}

#[test]
fn a_projection_is_written_before_bevy_reads_it_and_only_for_a_change() {
    #[derive(Resource, Default)]
    struct Fars(Vec<f32>);

    let mut game = filming();
    let read = |changed: Query<&Projection, Changed<Projection>>, mut fars: ResMut<Fars>| {
        fars.0.extend(changed.iter().map(|projection| projection.far()));
    };
    game.app.init_resource::<Fars>().add_systems(PostUpdate, read.in_set(CameraUpdateSystems));
    game.after(5);
    let side_on = game.cameras[1];
    game.tell(|view| view.activate_with(side_on, Transition::Cut));
    game.after(1);
    assert_eq!(game.app.world().resource::<Fars>().0, [80.0, 50.0]);
    game.after(5);
    assert_eq!(game.app.world().resource::<Fars>().0.len(), 2);
}

#[test]
fn the_engine_learns_any_aspect_that_a_window_can_have() {
    let mut game = filming();
    let tile = SubCameraView { full_size: UVec2::new(300, 100), ..SubCameraView::default() };
    let tiled = bevy_camera::Camera { sub_camera_view: Some(tile), ..viewport(100, 100) };
    for (camera, aspect) in [(viewport(300, 600), 0.5), (viewport(0, 0), 0.5), (viewport(900, 1), 100.0), (tiled, 3.0)]
    {
        game.put(game.view, camera);
        game.after(1);
        assert_eq!((engines_projection(&mut game).aspect, game.refusals()), (aspect, Vec::new()));
    }
}

#[test]
fn custom_projections_and_views_that_do_not_ask_are_left_alone() {
    let mut game = filming();
    game.put(game.view, Projection::custom(PerspectiveProjection::default()));
    game.after(2);
    assert!(matches!(game.app.world().get(game.view), Some(Projection::Custom(_))));

    let mut game = Game::new(side_on());
    game.put(game.view, (viewport(100, 100), Projection::default()));
    game.after(2);
    assert!(matches!(game.app.world().get(game.view), Some(Projection::Perspective(_))));
    assert_eq!(engines_projection(&mut game).aspect, 16.0 / 9.0);
}
