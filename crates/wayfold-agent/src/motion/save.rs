//! A motion as bytes.

use wayfold_core::InvalidValue;
use wayfold_core::internal::bytes::{Reader, Store, Writer};
use wayfold_core::internal::check;

use super::{Motion, Passage};
use crate::save::check_sane;
use crate::track::Way;

impl Store for Passage {
    fn write(&self, out: &mut Writer) {
        match self {
            Self::Itself => out.put(&0u8),
            Self::Game { has_moved } => out.put(&1u8).put(has_moved),
            Self::Over => out.put(&2u8),
        };
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, InvalidValue> {
        Ok(match input.variant("the passage over a link", 3)? {
            0 => Self::Itself,
            1 => Self::Game { has_moved: input.get()? },
            _ => Self::Over,
        })
    }
}

impl Motion {
    /// Writes all but its position, its gait and its events.
    pub(crate) fn write_detail(&self, out: &mut Writer) {
        out.put(&(self.velocity, self.speed, self.progress, self.placed_from)).put(&self.track);
        out.put(&(self.passage, self.astray, self.standing));
        out.put(&[self.is_final, self.is_near_enough, self.is_lost]);
    }

    pub(crate) fn read_detail(&mut self, input: &mut Reader<'_>) -> Result<(), InvalidValue> {
        (self.velocity, self.speed, self.progress, self.placed_from) = input.get()?;
        self.track = input.get()?;
        (self.passage, self.astray, self.standing) = input.get()?;
        [self.is_final, self.is_near_enough, self.is_lost] = input.get()?;

        check_sane("a velocity", self.velocity.extend(self.speed).to_array())?;
        check::point("a position", self.placed_from.unwrap_or_default().as_vec3())?;
        let holds = match self.track.marks.get(self.track.next) {
            Some(mark) => self.passage.is_some() == matches!(mark.way, Way::Link(..)),
            None => self.passage.is_none() && self.astray.is_none() && !self.is_final,
        };
        check::that(holds, "a follower's state", "at odds with its track", "in step with it")
    }
}
