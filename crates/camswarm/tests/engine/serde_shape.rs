//! Definitions serialize in the shape of a scene file.

use serde_json::{from_value, json, to_value};

use crate::support::*;

#[test]
fn a_camera_reads_from_its_scene_form_with_defaults() {
    let written = json!({
        "name": "free", "priority": 2, "lens": { "fov_deg": 45 },
        "body": { "type": "dynamic_orbit", "target": "ball", "shape": { "mid": { "height": 1, "radius": 6 } } },
        "aim": { "type": "clamped_look", "yaw_limit_deg": 30 },
    });
    let body = DynamicOrbit::new().target("ball").shape(OrbitShape::new().mid(Band::new(1.0, 6.0)));
    let camera = Camera::new(body).aim(ClampedLook::new().yaw_limit_deg(30.0)).lens(Lens::new().fov_deg(45.0));
    assert_eq!(from_value::<Camera>(written).unwrap(), camera.name("free").priority(2));
}

#[test]
fn every_body_survives_a_round_trip_under_its_type_name() {
    for body in every_body() {
        let camera = Camera::new(body).aim(Match::new());
        let written = to_value(&camera).unwrap();
        assert_eq!([&written["body"]["type"], &written["aim"]["type"]], [camera.body.type_name(), "match"]);
        assert_eq!(from_value::<Camera>(written).unwrap(), camera);
    }
}

#[test]
fn blends_outcomes_and_handles_have_their_plain_forms() {
    let blend = Blend::new().easing(Easing::EaseInOutBack).shape(BlendShape::Spherical).inherit_state(true);
    let written = json!({ "duration": 1.0, "easing": "ease_in_out_back", "curve": null, "lens": "fov", "shape": "spherical",
        "pivot": "shared", "inherit_state": true });
    assert_eq!(to_value(blend).unwrap(), written);
    Outcome::ALL.iter().for_each(|outcome| assert_eq!(to_value(outcome).unwrap(), outcome.name()));
    assert_eq!(to_value(ViewId::from_bits(77)).unwrap(), 77);
}

#[test]
fn a_misspelt_key_or_a_missing_body_is_named() {
    for (written, word) in [(json!({ "body": { "type": "orbit", "radios": 3 } }), "radios"), (json!({}), "body")] {
        assert!(from_value::<Camera>(written).unwrap_err().to_string().contains(word));
    }
}
