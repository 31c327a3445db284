//! The saved form of a follower's motion.

use glam::Vec3;
use wayfold_core::InvalidValue;
use wayfold_core::internal::bytes::{Reader, Store, Writer};
use wayfold_core::internal::check;

use super::{LinkControl, Motion};
use crate::path::{Path, SegmentKind};
use crate::save::check_sane;

impl Store for LinkControl {
    fn write(&self, out: &mut Writer) {
        match self {
            Self::Follower => out.put(&0u8),
            Self::Game { has_moved } => out.put(&1u8).put(has_moved),
            Self::Finished => out.put(&2u8),
        };
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, InvalidValue> {
        Ok(match input.variant("the passage over a link", 3)? {
            0 => Self::Follower,
            1 => Self::Game { has_moved: input.get()? },
            _ => Self::Finished,
        })
    }
}

impl Motion {
    /// Writes everything but the events, and the position and gait, which are in the summary.
    /// `points` are those of the routes that its path is made of.
    pub(crate) fn write_detail(&self, points: impl Iterator<Item = Vec3>, out: &mut Writer) {
        out.put(&(self.velocity, self.speed, self.progress, self.placed_from));
        self.path.write(points, out);
        out.put(&(self.on_link, self.off_path, self.graph)).put(&(
            self.passing,
            self.escape,
            self.leeway,
        ));
        out.put(&[self.is_path_complete, self.is_near_enough, self.is_lost]);
    }

    pub(crate) fn read_detail(
        &mut self,
        points: impl Iterator<Item = Vec3>,
        input: &mut Reader<'_>,
    ) -> Result<(), InvalidValue> {
        (self.velocity, self.speed, self.progress, self.placed_from) = input.get()?;
        self.path = Path::read(points, input)?;
        (self.on_link, self.off_path, self.graph) = input.get()?;
        (self.passing, self.escape, self.leeway) = input.get()?;
        [self.is_path_complete, self.is_near_enough, self.is_lost] = input.get()?;

        check_sane("a velocity", self.velocity.extend(self.speed).to_array())?;
        check::point("a position", self.placed_from.unwrap_or_default().as_vec3())?;
        let is_consistent = match self.path.corners.get(self.path.next) {
            Some(corner) => self.on_link.is_some() == matches!(corner.kind, SegmentKind::Link(..)),
            None => {
                self.on_link.is_none()
                    && self.off_path.is_none()
                    && !self.is_path_complete
                    && self.path.first_door.is_none()
            }
        };
        check::that(
            is_consistent,
            "a follower's state",
            "at odds with its track",
            "in step with it",
        )
    }
}
