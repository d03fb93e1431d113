//! Fetching the next chunk, and what the next page reads out of order, while this one is computed.
//!
//! Stages are too short, and poses too scattered, for the processor to overlap memory and arithmetic by itself.

/// Bytes in a cache line.
const LINE: usize = 64;
/// Lines asked for at once. More would overflow the processor's queue of misses and stall it.
const BURST: usize = 8;
const MAX_SPANS: usize = 64;

/// Asks for the cache line at an address. It is only a hint, and any address will do.
#[inline(always)]
pub fn hint<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    if let Some(simd) = fearless_simd::Level::baseline().as_sse2() {
        fearless_simd::kernel!(
            #[inline(always)]
            fn prefetch(_simd: Sse2, address: *const i8) {
                std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address);
            }
        );
        prefetch(simd, address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

/// Asks for all the lines of a small value.
#[inline(always)]
pub fn hint_all<T>(value: &T) {
    (0..size_of::<T>().div_ceil(LINE)).for_each(|line| hint(std::ptr::from_ref(value).wrapping_byte_add(line * LINE)));
}

#[derive(Default)]
pub struct Prefetchers {
    /// What is read in order is fetched just in time, so that it is still in the first-level cache.
    pub chunk: Prefetcher,
    pub page: Prefetcher,
}

/// Stretches of memory, handed to the processor a few lines at a time. They are addresses, and never read.
pub struct Prefetcher {
    spans: [(usize, usize); MAX_SPANS],
    count: usize,
    current: usize,
}

impl Default for Prefetcher {
    fn default() -> Self {
        Self { spans: [(0, 0); MAX_SPANS], count: 0, current: 0 }
    }
}

impl Prefetcher {
    pub fn clear(&mut self) {
        (self.count, self.current) = (0, 0);
    }

    #[inline]
    pub fn add<T>(&mut self, values: &[T]) {
        if !values.is_empty() && self.count < MAX_SPANS {
            let range = values.as_ptr_range();
            self.spans[self.count] = (range.start.addr(), range.end.addr());
            self.count += 1;
        }
    }

    /// Asks for a few batches' worth of lines at once.
    #[inline]
    pub fn pump(&mut self) {
        let mut stream = self.stream();
        (0..3).for_each(|_| stream.advance());
    }

    /// For a loop that asks for a little in each round.
    #[inline(always)]
    pub fn stream(&mut self) -> Stream<'_> {
        let (next, end) = self.spans[..self.count].get(self.current).copied().unwrap_or_default();
        Stream { next, end, prefetcher: self }
    }
}

/// The current span, held in registers.
pub struct Stream<'a> {
    next: usize,
    end: usize,

    prefetcher: &'a mut Prefetcher,
}

impl Stream<'_> {
    #[inline(always)]
    pub fn advance(&mut self) {
        if self.next < self.end {
            for line in 0..BURST {
                hint(std::ptr::without_provenance::<u8>(self.next + line * LINE));
            }
            self.next += BURST * LINE;
        } else if self.prefetcher.current + 1 < self.prefetcher.count {
            self.prefetcher.current += 1;
            (self.next, self.end) = self.prefetcher.spans[self.prefetcher.current % MAX_SPANS];
        }
    }
}

impl Drop for Stream<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        self.prefetcher.spans[self.prefetcher.current % MAX_SPANS].0 = self.next;
    }
}
