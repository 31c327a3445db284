//! Work that is split between threads when the `threads` feature is on. Results keep their order,
//! so the number of threads never shows in them.

/// Runs a job for each index below `count`.
pub(crate) fn map<T: Send>(count: usize, job: impl Fn(usize) -> T + Sync + Send) -> Vec<T> {
    #[cfg(feature = "threads")]
    if count > 1 && !wayfold_core::internal::is_single_threaded() {
        use rayon::prelude::*;
        return (0..count).into_par_iter().map(job).collect();
    }
    (0..count).map(job).collect()
}
