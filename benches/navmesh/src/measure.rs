//! What every measurement has in common.

use std::hint::black_box;

use cpu_time::ThreadTime;
use glam::Vec3;
use wayfold_navmesh::core::internal::single_threaded;
use wayfold_navmesh::core::{Obstacle, OrientedBox};

/// Each thing is timed this many times, and its best counts.
pub(crate) const ROUNDS: usize = 5;

/// How far either side may move an end, in metres.
pub(crate) const SNAP: f32 = 2.0;

/// What a job makes, and the microseconds that it takes. The clock is this thread's, so it runs on no other.
pub(crate) fn timed<T>(job: impl FnOnce() -> T) -> (T, f64) {
    let start = ThreadTime::now();
    let made = black_box(single_threaded(job));
    (made, start.elapsed().as_secs_f64() * 1e6)
}

/// The box that the peer puts on a point.
pub(crate) fn crate_at(point: Vec3) -> Obstacle {
    OrientedBox::new(point + 0.75 * Vec3::Y, [1.0, 2.5, 1.0]).into()
}
