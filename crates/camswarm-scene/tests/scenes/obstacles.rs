//! Obstacles, shake and directors in scenes.

use camswarm_scene::{Obstacle, Overrides, RunOptions, Runner, Scene};
use glam::{Quat, Vec3, vec3};

use crate::{play, scene};

/// Ten metres behind a subject at a height of 2, with a probe of 0.5 m: its near plane is next to nothing.
const BEHIND: &str = r#"
run = { duration = 0 }
target = [{ name = "hero" }]
[[camera]]
name = "chase"
body = { type = "follow", offset = [0, -10, 2] }
lens = { near = 1e-6 }
collision = { height = 2, margin = 0.5 }
"#;

fn position_with(obstacle: &str) -> Vec3 {
    play(&scene(&format!("obstacle = [{obstacle}]\n{BEHIND}")))[0].pose.position.into()
}

fn fixture(name: &str) -> Scene {
    Scene::read(format!("{}/../../fixtures/{name}.toml", env!("CARGO_MANIFEST_DIR")), &Overrides::default()).unwrap()
}

/// From a point to a solid; 0 or less inside.
fn distance(obstacle: &Obstacle, point: Vec3) -> f32 {
    match *obstacle {
        Obstacle::Box { centre, size, rotation, .. } => {
            let local = Quat::from_array(rotation).inverse() * (point - Vec3::from(centre));
            (local.abs() - Vec3::from(size) / 2.0).max(Vec3::ZERO).length()
        }
        Obstacle::Sphere { centre, radius, .. } => point.distance(centre.into()) - radius,
        Obstacle::Ground { height, .. } => point.z - height,
        _ => unreachable!(),
    }
}

/// Checks every view in every tick, and returns the least room that a near plane's corner had.
fn least_room(scene: &Scene) -> f32 {
    let (mut runner, mut least) = (Runner::new(scene, &RunOptions::default()).unwrap(), f32::INFINITY);
    while runner.step().unwrap() {
        for view in runner.views() {
            let lens = runner.engine().projection(view.id).unwrap();
            let half_height = (lens.pose.fov_deg / 2.0).to_radians().tan();
            let corner = lens.near * vec3(half_height * lens.aspect, 1.0, half_height).length();
            let rooms = scene.obstacles().iter().map(|obstacle| distance(obstacle, lens.pose.position.into()) - corner);
            least = rooms.fold(least, f32::min);
        }
    }
    least
}

#[test]
fn each_kind_of_obstacle_stops_the_probe_at_its_radius() {
    let cases = [
        ("{ type = 'box', centre = [0, -5, 0], size = [8, 2, 9] }", -3.5),
        ("{ type = 'box', centre = [0, -6, 0], size = [8, 2, 9], heading_deg = 90 }", -1.5),
        // The line meets the long face 1 m from the middle's x, and at 45° the half width and radius are 1.5·√2.
        ("{ type = 'box', centre = [1, -5, 0], size = [8, 2, 9], heading_deg = 45 }", -6.0 + 1.5 * 2_f32.sqrt()),
        ("{ type = 'sphere', centre = [0, -6, 2], radius = 1 }", -4.5),
        ("{ type = 'sphere', centre = [1.6, -6, 2], radius = 1 }", -10.0),
        ("{ type = 'ground' }", -10.0),
        // The subject leans on this wall, and is inside this ball.
        ("{ type = 'box', centre = [1.1, 0, 0], size = [2, 40, 9] }", -10.0),
        ("{ type = 'sphere', centre = [0, 0, 2], radius = 1 }", -10.0),
    ];
    for (obstacle, y) in cases {
        let position = position_with(obstacle);
        assert!(position.distance(vec3(0.0, y, 2.0)) < 1e-3, "{position} with {obstacle}");
    }
    let below = format!("obstacle = [{{ type = 'ground', height = -1 }}]\n{}", BEHIND.replace("-10, 2", "-10, -3"));
    assert!(Vec3::from(play(&scene(&below))[0].pose.position).distance(vec3(0.0, -5.0, -0.5)) < 1e-3);
}

#[test]
fn no_near_plane_is_ever_inside_an_obstacle() {
    for seed in 0..6 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut text = format!(
            r#"run = {{ duration = 8, rate = 30, seed = {seed} }}
            target = [{{ name = "hero", position = [-8, 0, 0], velocity = [2, 0, 0] }}]
            default_blend = {{ shape = "spherical", duration = 0.8 }}
            view = [{{ count = 6, switch_every = [0.2, 1.5] }}]
            event = [{{ at = 0, orbit_rate = {{ yaw_deg = 130, pitch_deg = -20 }} }},
                     {{ at = 0, every = 1, impulse = {{ kick = [1, 1, 1] }} }}]
            [[obstacle]]
            type = "ground"
            "#
        );
        for body in ["'follow', offset = [0, -7, 1]", "'dynamic_orbit'", "'leading_follow'", "'orbit', yaw_deg = 70"] {
            let name = rng.u64(..);
            text +=
                &format!("[[camera]]\nname = '{name}'\nbody = {{ type = {body} }}\nnoise = {{}}\ncollision = {{}}\n");
            text += "aim = { type = 'look_at', offset = [0.5, 0, 1.5] }\n";
        }
        for index in 0..30 {
            let [x, y, z, heading] = [20.0, 4.0, 3.0, 360.0].map(|most| rng.f32() * most);
            let centre = [x - 10.0, (y + 2.0) * if rng.bool() { 1.0 } else { -1.0 }, z];
            text += &match index % 2 {
                0 => format!("[[obstacle]]\ntype = 'box'\nsize = [2, 0.3, 3]\nheading_deg = {heading}\n"),
                _ => "[[obstacle]]\ntype = 'sphere'\nradius = 1\n".to_owned(),
            };
            text += &format!("centre = {centre:?}\n");
        }
        let room = least_room(&scene(&text));
        assert!((-1e-3..0.11).contains(&room), "seed {seed}: {room} m");
    }
    let room = least_room(&fixture("pillars"));
    assert!((-1e-3..0.2).contains(&room), "{room} m");
}

#[test]
fn impulses_and_obstacles_are_in_map_coordinates_and_gains_scale_the_shake() {
    let rows = play(&scene(
        r#"run = { duration = 0.5, rate = 4 }
        target = [{ name = "hero", position = [500000.125, 6000000.125, 0] }]
        camera = [{ name = "chase", body = { type = "follow", offset = [0, -10, 0] }, lens = { near = 1e-6 }, collision = { margin = 3 } }]
        obstacle = [{ type = "sphere", centre = [500000.125, 5999992.125, 0], radius = 1 }]
        view = [{ name = "full" }, { name = "half", shake_gain = 0.5 }, { name = "off" }]
        [[event]]
        at = 0
        view = "off"
        shake_gain = 0
        [[event]]
        at = 0.5
        impulse = { position = [500000.125, 5999996.125, 0], radius = 0.1, duration = 1, frequency_hz = 1, kick = [0, 0, 2] }"#,
    ));
    // A quarter through, the swing is at its top with (3/4)² left.
    assert_eq!(rows.len(), 9);
    for (row, gain) in rows[6..].iter().zip([1.0, 0.5, 0.0]) {
        assert!((row.pose.position[2] - 1.125 * gain).abs() < 1e-3, "{row:?}");
    }
}

#[test]
fn a_director_sees_obstacles_and_follows_scores() {
    let scene = scene(
        r#"run = { duration = 3, rate = 2 }
        target = [{ name = "a" }, { name = "b", position = [0, 8, 0] }]
        camera = [{ name = "west", body = { type = "fixed", position = [-10, 4, 0] } },
                  { name = "east", body = { type = "fixed", position = [20, 4, 0] } }]
        obstacle = [{ type = "sphere", centre = [-5, 6, 0], radius = 1 }]
        view = [{ target = "a", director = { min_shot = 1 } }]
        event = [{ at = 2, score = { target = "b", value = 1 } }]"#,
    );
    assert_eq!(scene.warnings(), []);
    let cameras: Vec<String> = play(&scene).into_iter().map(|row| row.camera).collect();
    assert_eq!(cameras, ["west", "west", "west", "west", "east", "east", "east"]);

    let mut used: Vec<String> = play(&fixture("stadium")).into_iter().map(|row| row.camera).collect();
    used.sort();
    used.dedup();
    assert!(used.len() >= 4, "{used:?}");
}

#[test]
fn bad_values_are_named() {
    let text = r#"target = [{ name = "hero" }]
        camera = [{ name = "a", body = { type = "follow" }, collision = { hold = -1 }, noise = { preset = "handheld", rotation_deg = 90 } }]
        obstacle = [{ type = "cube" }, { type = "sphere", centre = [0, 0, 0], radius = -1 }]
        view = [{ shake_gain = 11, director = { interval = 0 } }]
        event = [{ at = 0, impulse = { radius = 0 } }, { at = 0, score = { target = "ghost", value = 1 } }]"#;
    let error = Scene::parse("bad.toml", text, &Overrides::default()).unwrap_err();
    let keys: Vec<&str> = error.diagnostics().iter().map(|fault| fault.key()).collect();
    let wanted = [
        "camera[0].collision.hold",
        "camera[0].noise.rotation_deg",
        "obstacle[0]",
        "obstacle[1].radius",
        "view[0].shake_gain",
        "view[0].director.interval",
        "event[0].impulse.radius",
        "event[1].score.target",
    ];
    assert_eq!(keys, wanted);
}
