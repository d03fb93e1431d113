//! Running a kernel on the chosen instruction set.

/// Compiles an expression for every level and runs the chosen one, with `$lanes` bound to a value of its lane type.
///
/// Whatever the expression calls with lanes must be `#[inline(always)]`, closures too: a function that is left
/// standing is compiled without the level's instructions.
macro_rules! with_lanes {
    ($level:expr, |$lanes:ident| $work:expr) => {
        match $level {
            $crate::base::instruction_set::Level::Scalar => {
                let $lanes = 0.0_f32;
                $work
            }
            #[cfg(target_arch = "x86_64")]
            $crate::base::instruction_set::Level::Sse2(simd) => $crate::simd::lanes::with_lanes!(@on simd, f32x4, $lanes, $work),
            #[cfg(target_arch = "x86_64")]
            $crate::base::instruction_set::Level::Avx2(simd) => $crate::simd::lanes::with_lanes!(@on simd, f32x8, $lanes, $work),
            #[cfg(target_arch = "x86_64")]
            $crate::base::instruction_set::Level::Avx512(simd) => $crate::simd::lanes::with_lanes!(@on simd, f32x16, $lanes, $work),
            #[cfg(target_arch = "aarch64")]
            $crate::base::instruction_set::Level::Neon(simd) => $crate::simd::lanes::with_lanes!(@on simd, f32x4, $lanes, $work),
        }
    };
    (@on $simd:ident, $vector:ident, $lanes:ident, $work:expr) => {
        fearless_simd::Simd::vectorize(
            $simd,
            #[inline(always)]
            || {
                let $lanes: fearless_simd::$vector<_> = fearless_simd::SimdBase::splat($simd, 0.0);
                $work
            },
        )
    };
}
pub(crate) use with_lanes;

/// Puts a long formula in a function of its own, given any lanes. The optimiser may still inline that.
///
/// Without optimisation, all that is inlined has its own room on the stack, and one pass could take megabytes.
macro_rules! apart {
    ($lanes:expr, $work:expr) => {
        $crate::simd::lanes::Lanes::enabling(
            $lanes,
            #[inline(always)]
            || $work,
        )
    };
}
pub(crate) use apart;

/// [`apart`] for a short formula that passes use many times. A release build must inline it.
macro_rules! apart_in_debug {
    ($lanes:expr, $work:expr) => {{
        #[cfg(debug_assertions)]
        let result = $crate::simd::lanes::apart!($lanes, $work);
        #[cfg(not(debug_assertions))]
        let result = $work;
        result
    }};
}
pub(crate) use apart_in_debug;
