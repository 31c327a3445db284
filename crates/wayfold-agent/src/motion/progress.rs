//! Whether a follower is getting anywhere.

use glam::Vec3;

use crate::save::check_sane;

/// The metres that count as progress, unless a second's walk is less.
const STRIDE: f32 = 0.3;
/// Ground that it lost beyond this many metres need not be made up.
const MOST_OWED: f32 = 3.0;

/// Only movement along the track counts, so circling and being pushed to and fro add up to nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Progress {
    /// Toward the track ahead, when it last moved.
    pub(crate) heading: Vec3,
    /// The metres that it has gained since it last made progress.
    gained: f32,
    /// The seconds since then.
    pub(crate) stalled: f32,
}

wayfold_core::internal::store_fields!(Progress { heading, gained, stalled }, |it: &Self| {
    check_sane("progress", it.heading.to_array().into_iter().chain([it.gained, it.stalled]))
});

impl Progress {
    pub(super) fn head(&mut self, toward: Vec3) {
        self.heading = toward.normalize_or(self.heading);
    }

    pub(super) fn gain(&mut self, moved: Vec3) {
        self.gained = (self.gained + moved.dot(self.heading)).max(-MOST_OWED);
    }

    /// Lets a tick begin, and says whether it has made progress. The game has had its say about the
    /// last tick by now.
    pub(crate) fn wait(&mut self, dt: f32, speed: f32) -> bool {
        let has_progressed = self.gained >= STRIDE.min(speed);
        if has_progressed {
            (self.gained, self.stalled) = (0.0, 0.0);
        }
        self.stalled += dt;
        has_progressed
    }
}
