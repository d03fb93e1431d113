//! The pages of a step, as threads share them out.
//!
//! A thread reserves its next page early, so as to prefetch from it. Any thread that runs out of work takes what others
//! have reserved, so one that the system has stalled holds up only the page that it is working on.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Threads beyond these reserve nothing.
const MOST_RESERVED: usize = 64;

/// One thread's next job. It fills a cache line, so that threads do not contend for their neighbours'.
#[repr(align(64))]
struct Reserved<Job>(Mutex<Option<Job>>);

pub struct SharedJobs<Jobs: Iterator> {
    free: Mutex<Jobs>,
    reserved: [Reserved<Jobs::Item>; MOST_RESERVED],
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<Jobs: Iterator> SharedJobs<Jobs> {
    pub fn new(jobs: Jobs) -> Self {
        Self { free: Mutex::new(jobs), reserved: [const { Reserved(Mutex::new(None)) }; MOST_RESERVED] }
    }

    /// The job that this one of so many threads has reserved, or else a free one, or else another thread's.
    pub fn take(&self, thread: usize, threads: usize) -> Option<Jobs::Item> {
        let reserved_by = |thread: usize| locked(&self.reserved.get(thread)?.0).take();
        reserved_by(thread).or_else(|| locked(&self.free).next()).or_else(|| (0..threads).find_map(reserved_by))
    }

    /// Reserves a free job, which `inspect` sees first. The thread must go on to [`take`](Self::take).
    pub fn reserve(&self, thread: usize, inspect: impl FnOnce(&Jobs::Item)) {
        if let Some(Reserved(place)) = self.reserved.get(thread) {
            let job = locked(&self.free).next();
            *locked(place) = job.inspect(inspect);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stalled_thread_keeps_only_the_job_in_its_hands() {
        let jobs = SharedJobs::new(0..5);
        assert_eq!(jobs.take(0, 2), Some(0));
        jobs.reserve(0, |&next| assert_eq!(next, 1));
        let by_the_other = std::iter::from_fn(|| jobs.take(1, 2).inspect(|_| jobs.reserve(1, |_| {})));
        assert_eq!(Vec::from_iter(by_the_other), [2, 3, 4, 1]);
        assert_eq!(jobs.take(0, 2), None);
    }

    #[test]
    fn a_thread_without_a_place_reserves_nothing() {
        let jobs = SharedJobs::new(0..2);
        jobs.reserve(MOST_RESERVED, |_| panic!("it has no place for that job"));
        assert_eq!([(); 3].map(|()| jobs.take(MOST_RESERVED, MOST_RESERVED + 1)), [Some(0), Some(1), None]);
    }
}
