//! Whether work may be split between threads. Every crate that splits work asks here.

use std::cell::Cell;

thread_local! {
    static IS_SINGLE_THREADED: Cell<bool> = const { Cell::new(false) };
}

/// Runs `job` with all its work on this thread, so that rayon's global pool, which never ends, is
/// not started. Work that `job` installs in another pool still runs in parallel.
pub fn single_threaded<T>(job: impl FnOnce() -> T) -> T {
    struct Restore(bool);
    impl Drop for Restore {
        fn drop(&mut self) {
            IS_SINGLE_THREADED.set(self.0);
        }
    }
    let _restore = Restore(IS_SINGLE_THREADED.replace(true));
    job()
}

/// Whether this thread is inside [`single_threaded`].
pub fn is_single_threaded() -> bool {
    IS_SINGLE_THREADED.get()
}
