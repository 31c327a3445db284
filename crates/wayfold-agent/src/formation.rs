//! The shapes in which a group moves.

use glam::Vec2;
use wayfold_core::InvalidValue;
use wayfold_core::internal::{LeanSort, check};

/// The gap between two neighbours of a box or a line, as a share of the widest one's radius.
const GAP: f32 = 1.25;

/// Where the members of a [group](crate::Crowd::move_group) stand, facing the way that they go.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Formation {
    /// About as many ranks as files.
    #[default]
    Box,
    /// One rank.
    Line,
    /// For each member in turn, the metres to the right of the group's middle, and ahead of it.
    Offsets(Vec<Vec2>),
}

impl Formation {
    /// The offset of each member. `standing` has where they are now, to the right and ahead, so that
    /// none need cross another's way.
    pub(crate) fn offsets(
        &self,
        standing: &[Vec2],
        radius: f32,
    ) -> Result<Vec<Vec2>, InvalidValue> {
        let count = standing.len();
        let files = match self {
            Self::Box => (count - 1).isqrt() + 1,
            Self::Line => count,
            Self::Offsets(offsets) => {
                check::that(
                    offsets.len() == count,
                    "the number of offsets",
                    offsets.len(),
                    format_args!("{count}, one for each member"),
                )?;
                offsets
                    .iter()
                    .try_for_each(|offset| check::point("an offset", offset.extend(0.0)))?;
                return Ok(offsets.clone());
            }
        };
        let (mut members, mut offsets): (Vec<_>, _) =
            ((0..count).collect(), vec![Vec2::ZERO; count]);
        let centered =
            |at: usize, count: usize| (at as f32 - 0.5 * (count - 1) as f32) * (2.0 + GAP) * radius;
        members.lean_sort_by(|&a, &b| standing[b].y.total_cmp(&standing[a].y));
        for (rank, abreast) in members.chunks_mut(files).enumerate() {
            abreast.lean_sort_by(|&a, &b| standing[a].x.total_cmp(&standing[b].x));
            for (file, &member) in abreast.iter().enumerate() {
                offsets[member] = Vec2::new(
                    centered(file, abreast.len()),
                    -centered(rank, count.div_ceil(files)),
                );
            }
        }
        Ok(offsets)
    }
}
