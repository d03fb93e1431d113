//! Every easing against the usual statement of Penner's curves.

use std::f64::consts::{PI, TAU};

use crate::support::*;

fn bounce_out(u: f64) -> f64 {
    let (shift, floor) = match u * 2.75 {
        ..1.0 => (0.0, 0.0),
        ..2.0 => (1.5, 0.75),
        ..2.5 => (2.25, 0.9375),
        _ => (2.625, 0.984375),
    };
    7.5625 * (u - shift / 2.75).powi(2) + floor
}

/// A family's ease-in, ease-out and ease-in-out at `u`, strictly between 0 and 1.
fn penner(family: &str, u: f64) -> [f64; 3] {
    let halves = |first: f64, second: f64| if u < 0.5 { first } else { second };
    let power = |n: i32| {
        [u.powi(n), 1.0 - (1.0 - u).powi(n), halves((2.0 * u).powi(n) / 2.0, 1.0 - (2.0 - 2.0 * u).powi(n) / 2.0)]
    };
    let (rising, falling) = ((20.0 * u - 10.0).exp2(), (10.0 - 20.0 * u).exp2());
    match family {
        "Quad" => power(2),
        "Cubic" => power(3),
        "Quart" => power(4),
        "Quint" => power(5),
        "Sine" => [1.0 - (u * PI / 2.0).cos(), (u * PI / 2.0).sin(), (1.0 - (u * PI).cos()) / 2.0],
        "Expo" => [(10.0 * u - 10.0).exp2(), 1.0 - (-10.0 * u).exp2(), halves(rising / 2.0, 1.0 - falling / 2.0)],
        "Circ" => {
            let arc = |x: f64| (1.0 - x * x).sqrt();
            [1.0 - arc(u), arc(u - 1.0), halves(1.0 - arc(2.0 * u), 1.0 + arc(2.0 - 2.0 * u)) / 2.0]
        }
        "Back" => {
            let (s, wide, late) = (1.70158, 1.70158 * 1.525, 2.0 * u - 2.0);
            [
                (s + 1.0) * u.powi(3) - s * u * u,
                1.0 + (s + 1.0) * (u - 1.0).powi(3) + s * (u - 1.0).powi(2),
                halves(4.0 * u * u * ((wide + 1.0) * 2.0 * u - wide), late * late * ((wide + 1.0) * late + wide) + 2.0)
                    / 2.0,
            ]
        }
        "Elastic" => {
            let wave = ((20.0 * u - 11.125) * TAU / 4.5).sin();
            [
                -(10.0 * u - 10.0).exp2() * ((10.0 * u - 10.75) * TAU / 3.0).sin(),
                (-10.0 * u).exp2() * ((10.0 * u - 0.75) * TAU / 3.0).sin() + 1.0,
                halves(-rising * wave / 2.0, falling * wave / 2.0 + 1.0),
            ]
        }
        "Bounce" => {
            let both = halves(1.0 - bounce_out(1.0 - 2.0 * u), 1.0 + bounce_out(2.0 * u - 1.0)) / 2.0;
            [1.0 - bounce_out(1.0 - u), bounce_out(u), both]
        }
        other => panic!("no formula for {other}"),
    }
}

fn expected_weight(easing: Easing, u: f64) -> f64 {
    let name = format!("{easing:?}");
    match easing {
        Easing::Linear => u,
        Easing::Smoothstep => 3.0 * u.powi(2) - 2.0 * u.powi(3),
        Easing::Smootherstep => 6.0 * u.powi(5) - 15.0 * u.powi(4) + 10.0 * u.powi(3),
        _ => [("EaseInOut", 2), ("EaseIn", 0), ("EaseOut", 1)]
            .into_iter()
            .find_map(|(prefix, form)| Some(penner(name.strip_prefix(prefix)?, u)[form]))
            .unwrap(),
    }
}

#[test]
fn a_blend_follows_each_easing_and_ends_exactly_on_its_camera() {
    assert_eq!(Easing::ALL.len(), 33);
    for &easing in Easing::ALL {
        let mut scene = Scene::new(three_rigid()).blending(Blend::new().easing(easing));
        scene.activate(1);
        assert_at(scene.step(0.0), [0.0, -10.0, 0.0]);
        for step in 1..32 {
            let (u, shown) = (f64::from(step) / 32.0, scene.step(1.0 / 32.0).position[0] / 10.0);
            let expected = expected_weight(easing, u) as f32;
            let gap = largest([shown, easing.weight(u as f32)].map(|weight| (weight - expected).abs()));
            assert!(gap < 1e-5, "{easing:?} at {u} is {shown}, not {expected}");
        }
        assert_eq!(scene.step(1.0 / 32.0).position, [10.0, -10.0, 0.0]);
        assert_eq!([-1.0, 0.0, 1.0, 2.0].map(|u| easing.weight(u)), [0.0, 0.0, 1.0, 1.0]);
    }
}
