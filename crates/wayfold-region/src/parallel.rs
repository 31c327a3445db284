//! Work that is split between threads when the `threads` feature is on. Results keep their order,
//! so the number of threads never shows in them.

#[cfg(feature = "threads")]
use rayon::prelude::*;

pub(crate) fn map<T: Send>(count: usize, job: impl Fn(usize) -> T + Sync + Send) -> Vec<T> {
    #[cfg(feature = "threads")]
    return (0..count).into_par_iter().map(job).collect();
    #[cfg(not(feature = "threads"))]
    return (0..count).map(job).collect();
}
