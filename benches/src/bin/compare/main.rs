//! camswarm against dolly and the memory floor.
mod peers;
fn main() {
    let mut d = peers::Dolly::new(1_000_000);
    let mut f = peers::MemoryFloor::new(1_000_000);
    d.tick_one();
    println!(
        "{:?} {:?}",
        camswarm_workloads::median((0..9).map(|_| d.measure())),
        camswarm_workloads::median((0..29).map(|_| f.measure()))
    );
}
