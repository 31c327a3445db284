//! Measures a follower's progress, to tell when it is stuck.

use glam::Vec3;

use crate::save::check_sane;

/// The metres that count as progress, unless a second's walk is less.
const MIN_GAIN: f32 = 0.3;
/// Ground that is lost beyond this many metres need not be made up.
const MAX_LOSS: f32 = 3.0;

/// Only movement along the path counts, so circling and being pushed to and fro add up to nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Progress {
    /// The direction that counts as forward: toward the path ahead, as of the last move.
    heading: Vec3,
    /// The metres gained since the follower last made progress.
    gained: f32,
    /// The seconds since the follower last made progress.
    pub(crate) stalled_for: f32,
    /// Whether the game has moved it since then.
    pub(crate) was_moved: bool,
}

wayfold_core::internal::store_fields!(
    Progress { heading, gained, stalled_for, was_moved },
    |it: &Self| {
        check_sane("progress", it.heading.to_array().into_iter().chain([it.gained, it.stalled_for]))
    }
);

impl Progress {
    pub(super) fn set_heading(&mut self, toward: Vec3) {
        self.heading = toward.normalize_or(self.heading);
    }

    pub(super) fn add_move(&mut self, moved: Vec3) {
        self.gained = (self.gained + moved.dot(self.heading)).max(-MAX_LOSS);
    }

    /// Counts a tick, and returns whether the follower has made progress. What the game did to the
    /// previous tick's move has been added by now.
    pub(crate) fn tick(&mut self, dt: f32, speed: f32) -> bool {
        let has_progressed = self.gained >= MIN_GAIN.min(speed);
        if has_progressed {
            (self.gained, self.stalled_for, self.was_moved) = (0.0, 0.0, false);
        }
        self.stalled_for += dt;
        has_progressed
    }
}
