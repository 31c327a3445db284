//! Measures a follower's progress, to tell when it is stuck.

use super::Motion;
use crate::save::check_sane;

/// The metres that count as progress, unless a second's walk is less.
const MIN_GAIN: f32 = 0.3;
/// Ground that is lost beyond this many metres need not be made up.
const MAX_LOSS: f32 = 3.0;

/// Only what brings the follower nearer to the end of its path counts, so circling and being pushed to and
/// fro add up to nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Progress {
    /// The serial of its path at the last tick, and how far along that it was. Serials start at 1.
    last: (u32, f64),
    /// The metres gained since the follower last made progress.
    gained: f32,
    /// The seconds since then.
    pub(crate) stalled_for: f32,
    /// Whether the game has moved it since then.
    pub(crate) was_moved: bool,
}

wayfold_core::internal::store_fields!(
    Progress { last, gained, stalled_for, was_moved },
    |it: &Self| { check_sane("progress", [it.last.1, it.gained.into(), it.stalled_for.into()],) }
);

impl Motion {
    /// Counts a tick, and returns whether the follower has made progress. The path must not be empty.
    pub(crate) fn count_progress(&mut self, dt: f32) -> bool {
        let (corner, serial, progress) =
            (&self.path.corners[self.path.next], self.path.serial, &mut self.progress);
        let along = corner.along - corner.point.distance(self.position);
        let last = std::mem::replace(&mut progress.last, (serial, along));
        if last.0 == serial {
            progress.gained = (progress.gained + (along - last.1) as f32).max(-MAX_LOSS);
        }
        let has_progressed = progress.gained >= MIN_GAIN.min(self.gait.speed);
        if has_progressed {
            (progress.gained, progress.stalled_for, progress.was_moved) = (0.0, 0.0, false);
        }
        progress.stalled_for += dt;
        has_progressed
    }
}
