//! The picture's promises, each as a property of random scenes. `PROPTEST_CASES` sets how many seeds are run, and
//! `FIRST_SEED` where they start.

mod cameras;
mod choices;
mod script;
mod shown;
mod turned;

fn seeds() -> std::ops::Range<u64> {
    let read = |name, usual| std::env::var(name).map_or(usual, |number| number.parse().unwrap());
    read("FIRST_SEED", 0)..read("FIRST_SEED", 0) + read("PROPTEST_CASES", 12)
}

/// Checks every seed, so that a failure lists all that fail.
#[track_caller]
fn for_each_seed(check: impl Fn(u64) -> Result<(), String>) {
    let failures: Vec<_> = seeds().filter_map(|seed| Some(format!("seed {seed}: {}", check(seed).err()?))).collect();
    assert!(failures.is_empty(), "{} seeds fail:\n{}", failures.len(), failures.join("\n"));
}

fn require(holds: bool, fault: impl FnOnce() -> String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(fault()) }
}
