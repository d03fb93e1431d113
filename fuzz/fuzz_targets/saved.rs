//! Any bytes with a good checksum are refused, or give an engine that steps soundly.
#![no_main]

use camswarm::{Engine, Simd};

/// Mends the length and the checksum, which would otherwise stop nearly every input.
fn resealed(bytes: &[u8]) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    if let length @ 24.. = bytes.len() {
        bytes[12..20].copy_from_slice(&(length as u64).to_le_bytes());
        let checksum = crc32fast::hash(&bytes[..length - 4]);
        bytes[length - 4..].copy_from_slice(&checksum.to_le_bytes());
    }
    bytes
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut engine = Engine::new();
    engine.set_simd(Simd::Scalar).expect("every processor has it");
    if engine.load(&resealed(bytes)).is_ok() {
        engine.step(0.05).expect("a sound step");
        assert_eq!(engine.validate(), Ok(()));
    }
});
