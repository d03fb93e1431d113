//! Whether the process may take more memory.

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

/// glibc gives each thread address space in blocks of this size, so the last one of each is partly unused.
const THREAD_HEAP_BYTES: u64 = 64 << 20;

/// Whether `bytes` more fit in the machine, the address space and every control group around the process.
pub fn has_room_for(bytes: u64) -> bool {
    let unused = (bytes / 2).min(rayon::current_num_threads() as u64 * THREAD_HEAP_BYTES);
    can_reserve(bytes.saturating_add(unused)) && left_in_control_group().is_none_or(|left| bytes <= left)
}

/// The reservation is never touched, so it costs nothing. It fails where the address space or the machine is small.
fn can_reserve(bytes: u64) -> bool {
    let mut probe = Vec::<u8>::new();
    let reserved = usize::try_from(bytes).is_ok_and(|bytes| probe.try_reserve_exact(bytes).is_ok());
    std::hint::black_box(&probe);
    reserved
}

/// Containers, systemd and Slurm limit memory in a way that reservations do not run into.
fn left_in_control_group() -> Option<u64> {
    let (mut system, own) = (System::new().ok()?, sysinfo::get_current_pid().ok()?);
    let nothing = ProcessRefreshKind::nothing().without_tasks();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[own]), false, nothing);
    let limits = system.process(own)?.cgroup_limits()?;
    // Its `free_memory` would count cached files as taken, though they give way.
    Some(limits.total_memory.saturating_sub(limits.rss))
}

/// Such as `350 MB` and `1.2 GB`.
pub fn in_words(bytes: u64) -> String {
    match bytes.div_ceil(1_000_000) {
        megabytes @ ..1000 => format!("{megabytes} MB"),
        megabytes => format!("{:.1} GB", megabytes as f64 / 1e3),
    }
}
