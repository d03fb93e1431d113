//! Rectangles and occlusion.

use glam::DVec3;

use super::model::*;
use super::*;

fn boxes(engine: &Engine, occluders: &[Occluder], view: ViewId) -> Vec<PictureBox> {
    let mut boxes = Boxes::new();
    engine.sight().boxes(occluders, &mut boxes).unwrap();
    boxes.of(view).to_vec()
}

/// The box of a target with this centre and size in the square view.
fn one(centre: [f32; 3], size: [f32; 3], occluders: &[Occluder]) -> PictureBox {
    one_in(square_view(), centre, size, occluders)
}

pub fn one_in(mut scene: Scene, centre: [f32; 3], size: [f32; 3], occluders: &[Occluder]) -> PictureBox {
    let target = scene.engine.add_target(centre).unwrap();
    scene.engine.set_target_box(target, TargetBox::new(size).centre(Vec3::ZERO)).unwrap();
    let [found] = boxes(&scene.engine, occluders, scene.view)[..] else { panic!("it is not seen") };
    assert_eq!(found.target as usize, target.slot());
    found
}

#[track_caller]
pub fn assert_rectangle(found: PictureBox, wanted: [f32; 4]) {
    let edges = [found.left, found.top, found.right, found.bottom];
    assert!(edges.iter().zip(wanted).all(|(edge, wanted)| (edge - wanted).abs() < 1e-4), "{found:?}");
}

#[test]
fn a_rectangle_is_clipped_to_the_near_plane_and_then_to_the_picture() {
    let cube = one([0.0, 11.0, 2.0], [2.0; 3], &[]);
    assert_rectangle(cube, [0.45, 0.35, 0.55, 0.5 - 0.5 / 12.0]);
    assert_eq!((cube.depth, cube.visible), (11.0, 1.0));
    // A beam from behind the view: its near end is cut at y = 1, and its far one is at y = 10.
    assert_rectangle(one([0.5, 0.0, 0.0], [0.2, 20.0, 4.0], &[]), [0.52, 0.0, 0.8, 1.0]);
    let point = one([5.0, 10.0, 0.0], [0.0; 3], &[]);
    assert_eq!((point.left, point.top, point.visible), (point.right, point.bottom, 1.0));
    assert_rectangle(point, [0.75, 0.5, 0.75, 0.5]);
    // One is past the far plane but for its sphere, and the view is inside the other.
    assert_eq!([one([0.0, 102.0, 0.0], [9.0, 0.2, 2.0], &[]).visible, one([0.0; 3], [4.0; 3], &[]).visible], [0.0; 2]);
    // Only its sphere reaches into the picture.
    let outside = one([13.0, 10.0, 0.0], [0.1, 0.1, 9.0], &[]);
    assert_eq!((outside.left, outside.right, outside.visible), (1.0, 1.0, 0.0));
}

#[test]
fn occluders_hide_what_is_behind_them_unless_the_view_is_inside() {
    let wall = |centre, size| Occluder::Box { centre, size, rotation: UNTURNED };
    for (occluder, share) in [
        (wall([5.0, 5.0, 0.0], [10.0, 0.1, 10.0]), 0.5),
        (wall([0.0, 10.6, 0.0], [10.0, 1.0, 10.0]), 1.0),
        (wall([0.0, 0.0, 0.0], [9.0; 3]), 1.0),
        (wall([0.0, 0.5, 0.0], [9.0, 0.1, 9.0]), 1.0),
        (Occluder::Sphere { centre: [0.0, 5.0, 0.0], radius: 1.0 }, 1.0 - std::f32::consts::PI / 4.0 * 25.0 / 24.0),
        (Occluder::Ground { height: -1.0 }, 0.75),
        (Occluder::Ground { height: -2.0 }, 1.0),
        (Occluder::Ground { height: 1.0 }, 1.0),
    ] {
        let visible = one([0.0, 10.0, 0.0], [4.0, 0.0, 4.0], &[occluder]).visible;
        assert!((visible - share).abs() < 0.05, "{visible} behind {occluder:?}");
    }
    assert_eq!(one([0.0, 10.0, -1.0], [0.0; 3], &[Occluder::Ground { height: -1.0 }]).visible, 1.0);
    assert_eq!(one([0.0, 90.0, -0.5], [0.0; 3], &[wall([0.0, 0.0, -1.0], [500.0, 500.0, 1.0])]).visible, 1.0);
    assert_eq!(one([1.0, 10.0, 0.0], [0.0; 3], &[wall([0.0, 5.0, 0.0], [2.0; 3])]).visible, 0.0);
}

/// The depths at which a ray enters and leaves a box, if it meets it.
fn cross(eye: &Eye, [start, direction]: [DVec3; 2], thing: &Thing) -> Option<[f64; 2]> {
    let (start, direction) = (thing.rotation.inverse() * (start - thing.centre), thing.rotation.inverse() * direction);
    let (a, b) = ((-thing.half_size - start) / direction, (thing.half_size - start) / direction);
    let (entry, exit) = (a.min(b).max_element(), a.max(b).min_element());
    (entry < exit && exit > eye.near).then_some([entry, exit])
}

#[test]
fn rectangles_and_shares_are_those_of_many_rays() {
    const RAYS: usize = 40;
    let partly_hidden = std::cell::Cell::new(0);
    for_each_seed(10, |rng| {
        let mut crowd = Crowd::new(rng, 4, 40);
        let things: Vec<_> =
            crowd.targets.iter().map(|&target| (target.slot(), Thing::of(&crowd.engine, target))).collect();
        for view in crowd.views.clone() {
            let eye = Eye::of(&crowd.engine, view, 0.0);
            let found = crowd.agreed(|engine| boxes(engine, &[], view));
            let seen: Vec<_> =
                things.iter().filter(|(slot, _)| found.iter().any(|it| it.target as usize == *slot)).collect();
            assert!(things.iter().all(|(slot, thing)| eye.sees(thing).contains(&seen.iter().any(|it| it.0 == *slot))));
            for (found, (slot, own)) in found.iter().zip(&seen).filter(|(_, it)| it.1.half_size != DVec3::ZERO) {
                // The rays reach a little past the rectangle, where none may hit.
                let along = |from: f32, to: f32, step: usize| {
                    f64::from(from) + f64::from(to - from) * ((step as f64 + 0.5) / RAYS as f64 * 1.1 - 0.05)
                };
                let (mut hits, mut clear) = (0.0, 0.0);
                for (x, y) in (0..RAYS * RAYS)
                    .map(|at| (along(found.left, found.right, at % RAYS), along(found.top, found.bottom, at / RAYS)))
                {
                    let is_in_picture = x.min(y) > 0.0 && x.max(y) < 1.0;
                    let Some([entry, _]) = cross(&eye, eye.ray(x, y), own).filter(|_| is_in_picture) else { continue };
                    assert!(
                        (found.left..=found.right).contains(&(x as f32))
                            && (found.top..=found.bottom).contains(&(y as f32))
                    );
                    let mut others =
                        seen.iter().filter(|it| it.0 != *slot).filter_map(|it| cross(&eye, eye.ray(x, y), &it.1));
                    hits += 1.0;
                    clear += f32::from(
                        (0.0..eye.far).contains(&entry)
                            && !others.any(|[other, _]| other > 0.0 && other < entry.max(eye.near)),
                    );
                }
                assert!(
                    hits < 200.0 || (clear / hits - found.visible).abs() < 0.1,
                    "{found:?} shows {clear} of {hits}"
                );
                partly_hidden
                    .set(partly_hidden.get() + u32::from(hits >= 200.0 && (0.2..0.8).contains(&found.visible)));
            }
        }
    });
    assert!(partly_hidden.get() > 20, "{partly_hidden:?}");
}
