//! Fetching what comes next while this is computed.
//!
//! Stages are too short, and poses too scattered, for the processor to overlap memory and arithmetic by itself. It
//! drops hints that come faster than memory answers, so each round of a kernel's loop gives a few.

/// Bytes in a cache line.
const LINE: usize = 64;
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

/// Asks for a value that is shorter than a line, and may lie across two.
#[inline(always)]
pub fn hint_ends<T>(value: *const T) {
    hint(value);
    hint(value.wrapping_byte_add(size_of::<T>() - 1));
}

/// Asks for all the lines of a small value.
#[inline(always)]
pub fn hint_all<T>(value: *const T) {
    hint_run(value, 1);
}

/// Asks for all the lines of a few values.
#[inline(always)]
pub fn hint_run<T>(first: *const T, count: usize) {
    (0..(count * size_of::<T>()).div_ceil(LINE)).for_each(|line| hint(first.wrapping_byte_add(line * LINE)));
}

/// Where some memory starts that will soon be needed. It is never read, and may be anywhere.
#[derive(Clone, Copy)]
pub struct Ahead(*const u8);

impl Ahead {
    #[inline(always)]
    pub fn at<T>(start: *const T) -> Self {
        Self(start.cast())
    }

    #[inline(always)]
    pub fn after(self, bytes: usize) -> Self {
        Self(self.0.wrapping_add(bytes))
    }

    #[inline(always)]
    pub fn fetch_line(self) {
        hint(self.0);
    }

    /// Asks for the share of the `rows` from `first`, if each row of a loop stands for this many bytes. Fewer than
    /// eight rows take turns.
    #[inline(always)]
    pub fn fetch(self, first: usize, rows: usize, bytes_a_row: usize) {
        let rows = rows.max(8);
        if first.is_multiple_of(rows) {
            let share = self.0.wrapping_add(first * bytes_a_row);
            (0..(rows * bytes_a_row).div_ceil(LINE)).for_each(|line| hint(share.wrapping_add(line * LINE)));
        }
    }
}

/// What the next page reads out of order, which is handed out to this page's loops a stretch at a time.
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

    /// The next stretch. With none left it gives memory that is at hand.
    #[inline]
    pub fn take(&mut self, bytes: usize) -> Ahead {
        let Some((next, end)) = self.spans[..self.count].get_mut(self.current) else { return Ahead::at(self) };
        let start = std::mem::replace(next, *next + bytes);
        self.current += usize::from(*next >= *end);
        Ahead(std::ptr::without_provenance(start))
    }
}
