//! The choice between the vector kernels and their scalar twins.

/// Which twin of each kernel runs. Both give the same bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kernels {
    /// AVX2 or NEON, if the processor is found at run time to have it. On WebAssembly, its SIMD, if
    /// the program is compiled with the target feature `simd128`.
    #[default]
    Vector,
    /// No vector instructions. WebAssembly with `simd128` has only the vector kernels, and runs those.
    Scalar,
}

/// Evaluates an expression with a `fearless_simd` token for the twin that some [`Kernels`] name.
///
/// It compiles a kernel twice, where that crate's own dispatch would for five kinds of x86. The
/// compiler widens the scalar twin to whatever every processor of the target has.
#[doc(hidden)]
#[macro_export]
macro_rules! with_kernels {
    ($kernels:expr, $simd:ident => $kernel:expr) => {{
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        let vector = ::fearless_simd::Level::new().as_avx2();
        #[cfg(target_arch = "aarch64")]
        let vector = ::fearless_simd::Level::new().as_neon();
        #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
        let vector = ::fearless_simd::Level::new().as_wasm_simd128();
        #[cfg(not(any(
            target_arch = "x86",
            target_arch = "x86_64",
            target_arch = "aarch64",
            all(target_arch = "wasm32", target_feature = "simd128"),
        )))]
        let vector = None::<::fearless_simd::Fallback>;
        // A module with SIMD in it loads only where that runs, so the twin would be dead weight.
        let is_wanted = cfg!(target_arch = "wasm32") || $kernels == $crate::Kernels::Vector;
        match vector.filter(|_| is_wanted) {
            Some($simd) => ::fearless_simd::Simd::vectorize(
                $simd,
                #[inline(always)]
                || $kernel,
            ),
            None => {
                let $simd = ::fearless_simd::Fallback::new();
                $kernel
            }
        }
    }};
}
