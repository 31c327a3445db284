//! Work that is split between threads when the `threads` feature is on. Results keep their order,
//! so the number of threads never shows in them.

#[cfg(feature = "threads")]
use rayon::prelude::*;
#[cfg(feature = "threads")]
use wayfold_core::internal::is_single_threaded;

/// Runs a job that takes some microseconds for each of `count` regions.
pub(crate) fn map<T: Send>(count: usize, job: impl Fn(usize) -> T + Sync + Send) -> Vec<T> {
    // The few regions of an edit are done before another thread would wake.
    #[cfg(feature = "threads")]
    if count > 32 && !is_single_threaded() {
        return (0..count).into_par_iter().map(job).collect();
    }
    (0..count).map(job).collect()
}

/// Runs a long job for each item.
pub(crate) fn for_each<T: Send>(items: &mut [T], job: impl Fn(&mut T) + Sync + Send) {
    #[cfg(feature = "threads")]
    if items.len() > 1 && !is_single_threaded() {
        return items.par_iter_mut().for_each(job);
    }
    items.iter_mut().for_each(job);
}

/// Runs a long job on each item, and returns what it made of each.
pub fn map_each<T: Send, U: Send>(items: Vec<T>, job: impl Fn(T) -> U + Sync + Send) -> Vec<U> {
    #[cfg(feature = "threads")]
    if items.len() > 1 && !is_single_threaded() {
        return items.into_par_iter().map(job).collect();
    }
    items.into_iter().map(job).collect()
}

#[cfg(all(test, feature = "threads"))]
mod tests {
    use wayfold_core::internal::single_threaded;

    use super::*;

    #[test]
    fn work_stays_on_one_thread_only_inside_single_threaded() {
        let in_pool = || map(64, |_| rayon::current_thread_index().is_some());
        assert_eq!(single_threaded(in_pool), [false; 64]);
        assert_eq!(in_pool(), [true; 64]);
    }
}
