//! The maths that kernels are written in, on one lane, against glam and the standard library.

use std::f32::consts::{FRAC_PI_2, PI};

use camswarm::plugin::{self, Lanes, Record, mix, smoothstep, wrap};

use crate::support::*;

fn ours(vector: Vec3) -> plugin::Vec3<f32> {
    vector.to_array().into()
}

#[track_caller]
fn assert_same(found: plugin::Vec3<f32>, expected: Vec3) {
    assert_near(<[f32; 3]>::from(found), expected, 1e-4);
}

#[test]
fn lanes_compare_and_clamp_as_floats_do() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..100 {
        let [a, b, _] = scatter(&mut rng, 3.0).to_array();
        assert_eq!([a.lesser(b), a.at_most(b)], [a.min(b); 2]);
        assert_eq!([a.greater(b), a.at_least(b)], [a.max(b); 2]);
        assert_eq!([a.flag(a.above(b)), a.flag(a.below(b)).one_minus()], [f32::from(a > b); 2]);
    }
}

#[test]
fn mixing_easing_and_wrapping_have_their_formulas() {
    assert_same(mix(ours(Vec3::X), ours(vec3(5.0, 8.0, 0.0)), 0.25), vec3(2.0, 2.0, 0.0));
    assert_eq!([-1.0, 0.25, 0.5, 2.0].map(smoothstep::<f32>), [0.0, 5.0 / 32.0, 0.5, 1.0]);
    assert_close(wrap(1.5 * PI), -FRAC_PI_2, 1e-5);
    assert_close(wrap(1.0 - 6.0 * PI), 1.0, 1e-5);
}

#[test]
fn vectors_have_level_parts_and_a_direction_to_fall_back_on() {
    let slope = ours(vec3(3.0, 4.0, 12.0));
    assert_eq!(slope.flat_length(), 5.0);
    assert_same(slope.flat(), vec3(3.0, 4.0, 0.0));
    assert_same(slope.direction_or(12.0, ours(Vec3::X)), vec3(3.0, 4.0, 12.0) / 13.0);
    assert_same(slope.direction_or(14.0, ours(Vec3::X)), Vec3::X);
    assert_same(plugin::Vec3::cylindrical(FRAC_PI_2, 2.0, 3.0), vec3(0.0, 2.0, 3.0));
    assert_same(plugin::Vec3::zeroed(7.0), Vec3::ZERO);
}

#[test]
fn rotations_agree_with_glam() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..100 {
        let turn = scatter(&mut rng, 1.5);
        let rotation = Quat::from_scaled_axis(turn);
        let unit = plugin::Quat::from((rotation * -3.0).to_array()).normalized();
        assert_same(unit.to_vector(), turn);
        assert_same(unit.flat_forward(), (rotation * Vec3::Y).with_z(0.0).normalize());
    }
}
