//! State as bytes.

use crate::busy::*;
use crate::support::*;

/// Mends the length and the checksum, as a forger would.
fn resealed(mut bytes: Vec<u8>) -> Vec<u8> {
    let (length, end) = (bytes.len() as u64, bytes.len() - 4);
    bytes[12..20].copy_from_slice(&length.to_le_bytes());
    let checksum = crc32fast::hash(&bytes[..end]);
    bytes[end..].copy_from_slice(&checksum.to_le_bytes());
    bytes
}

#[test]
fn a_run_that_is_loaded_anew_at_every_tick_equals_the_whole_run() {
    let (mut engine, mut busy) = busy_at(0);
    for (tick, expected) in the_rest(&mut busy_at(0).0, busy.clone(), TICKS).into_iter().enumerate() {
        let bytes = engine.save(b"own");
        engine = extended_engine();
        assert_eq!(engine.load(&bytes), Ok(&b"own"[..]), "tick {tick}");
        assert!(engine.save(b"own") == bytes, "tick {tick} saves differently once loaded");
        assert!(busy.advance(&mut engine) == expected, "tick {tick}");
    }
}

#[test]
fn views_on_later_pages_and_the_holes_between_them_survive() {
    let (mut engine, mut busy) = busy_at(5);
    let idle: Vec<ViewId> = (0..9000).map(|_| engine.add_view(None, &[]).unwrap()).collect();
    idle.iter().step_by(3).for_each(|&view| engine.remove_view(view).unwrap());
    let camera = engine.add_camera(Camera::new(Orbit::new())).unwrap();
    let late = engine.add_view(None, &[camera]).unwrap();
    busy.advance(&mut engine);
    assert!(late.slot() > 8192);

    let mut loaded = extended_engine();
    loaded.load(&engine.save(&[])).unwrap();
    assert!(the_rest(&mut loaded, busy.clone(), 20) == the_rest(&mut engine, busy, 20));
    assert!(bits(loaded.poses()) == bits(engine.poses()) && loaded.views().eq(engine.views()));
    assert_eq!(loaded.pose(idle[0]), Err(Error::NoSuchView(idle[0])));
}

#[test]
fn a_refusal_gives_its_reason_and_changes_nothing() {
    let (good, mut engine) = (busy_at(20).0.save(&[]), busy_at(7).0);
    let before = engine.save(&[]);
    let changed = |place: usize, byte: u8| [&good[..place], &[byte], &good[place + 1..]].concat();
    let cases = [
        (Vec::new(), "not camswarm's"),
        (b"tick,time,view".to_vec(), "not camswarm's"),
        (good[..10].to_vec(), "ends in the middle"),
        (good[..good.len() / 2].to_vec(), "should have"),
        ([&good[..], &[0]].concat(), "should have"),
        (changed(good.len() / 2, good[good.len() / 2] ^ 1), "checksum"),
        (changed(8, 3), "checksum"),
        (resealed(changed(8, 3)), "version 3"),
        (resealed([&good[..], &[0]].concat()), "after the last record"),
    ];
    for (bytes, reason) in cases {
        let error = engine.load(&bytes).unwrap_err().to_string();
        assert!(error.contains(reason), "{error}");
    }
    assert!(engine.save(&[]) == before);
    assert_eq!(Engine::new().load(&good), Err(LoadError::MissingMode("trailing".into())));
}

#[test]
fn forged_bytes_with_a_good_checksum_are_refused_or_run_soundly() {
    const WORDS: [u32; 10] = [0, 1, 2, 77, u32::MAX, 0x7f80_0000, 0x7f7f_ffff, 0x7149_f2c9, 0xbf80_0000, 0x4e6e_6b28];
    let cases = std::env::var("PROPTEST_CASES").map_or(150, |cases| cases.parse().unwrap());
    let (good, mut rng, mut accepted) = (busy_at(40).0.save(&[]), Rng::with_seed(8), 0);
    for _ in 0..cases {
        let (mut bytes, place, word) = (good.clone(), rng.usize(20..good.len() - 8), pick(&mut rng, &WORDS));
        let length = pick(&mut rng, &[1, 4, 4]);
        bytes[place..][..length].copy_from_slice(&word.to_le_bytes()[..length]);
        let mut engine = extended_engine();
        if engine.load(&resealed(bytes)).is_ok() {
            accepted += 1;
            for _ in 0..2 {
                engine.step(TICK).unwrap();
                assert_eq!(engine.validate(), Ok(()), "with {length} bytes of {word:#x} at {place}");
            }
        }
    }
    assert!(accepted > cases / 10 && accepted < cases * 9 / 10, "{accepted} of {cases} were accepted");
}

#[test]
fn a_state_opens_with_its_held_picture_once_its_only_camera_is_gone() {
    let mut scene = Scene::new([side_on(Slide::new()).lens(Lens::new().orthographic_height(10.0))]);
    scene.engine.remove_camera(scene.cameras[0]).unwrap();
    scene.step(TICK);
    // Enough removals for a sweep to free the camera's definition.
    for _ in 0..100 {
        let target = scene.engine.add_target([0.0; 3]).unwrap();
        scene.engine.remove_target(target).unwrap();
    }
    scene.step(TICK);
    let mut loaded = Engine::new();
    loaded.load(&scene.engine.save(&[])).unwrap();
    loaded.step(TICK).unwrap();
    assert_eq!(loaded.projection(scene.view).unwrap().orthographic_height, Some(10.0));
}
