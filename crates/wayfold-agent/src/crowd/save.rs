//! Saves and restores a crowd.

use glam::Vec3;
use wayfold_core::InvalidValue;
use wayfold_core::internal::bytes::Reader;
use wayfold_core::internal::{LeanSort, check};
use wayfold_query::World;

use super::walls::Walls;
use super::{Crowd, Member};
use crate::{Follower, FollowerId, Loss, Tree, Trees, save};

const TAG: &[u8; 8] = b"wfCrowd\0";

impl Crowd {
    /// All of the crowd's state except its use of threads, for a save game. `world`
    /// is the snapshot that is saved with it.
    pub fn to_bytes(&self, world: &World) -> Vec<u8> {
        save::write_envelope(TAG, world, |out| {
            out.put(&(self.budget, self.planner.spent, self.clock, self.members.added));
            out.put(&(self.members.all.len() as u32));
            for member in &self.members.all {
                member.follower.write(world, out.put(&member.id.0));
                out.nested(|out| {
                    _ = out.put(&member.avoidance).put(&member.narrows).put(&member.walls.anchor);
                });
            }
            out.put(&self.planner.queue.iter().map(|id| id.0).collect::<Vec<_>>());
            // The order of the index depends on how it was filled.
            let mut trees: Vec<_> =
                self.trees.iter().map(|it| (it.position, it.radius, it.height)).collect();
            trees.lean_sort_by_key(|&(at, radius, height)| {
                [at.x, at.y, at.z, radius, height].map(f32::to_bits)
            });
            out.put(&trees).put(&self.max_radius).put(&self.planner.begun);
        })
    }

    /// A crowd that was [saved](Self::to_bytes), and what its followers have lost, as
    /// [`Follower::from_bytes`] says. The followers keep their ids.
    pub fn from_bytes(
        bytes: &[u8],
        world: &World,
    ) -> Result<(Self, Vec<(FollowerId, Loss)>), InvalidValue> {
        save::read_envelope(TAG, bytes, world, |input, context| {
            let (mut crowd, mut losses) = (Self::new().with_budget(input.get()?), Vec::new());
            (crowd.planner.spent, crowd.clock, crowd.members.added) = input.get()?;
            input.list(|input| {
                let id = FollowerId(input.get()?);
                let is_new = id.0 <= crowd.members.added && crowd.members.get(id).is_none();
                check::that(is_new, "a follower's id", id.0, "one that was given out, once")?;
                let whose = |error: InvalidValue| error.of(format_args!("follower {}", id.0));
                let (follower, lost) = Follower::read(input, context).map_err(whose)?;
                let detail = Some(input.blob()?).filter(|_| context.can_use_detail);
                let (avoidance, narrows, anchor) = detail
                    .map(|it| Reader::whole(it, Reader::get))
                    .transpose()?
                    .unwrap_or_default();
                crowd.members.insert(Member {
                    avoidance,
                    narrows,
                    walls: Walls::at(anchor),
                    ..Member::new(id, follower)
                });
                losses.extend(lost.into_iter().map(|loss| (id, loss)));
                Ok(())
            })?;
            for id in input.get::<Vec<u64>>()?.into_iter().map(FollowerId) {
                crowd.planner.queue.push_back(id);
                crowd.members.get_mut(id).into_iter().for_each(|it| it.is_queued = true);
            }
            if !input.is_empty() {
                let trees: Vec<(Vec3, f32, f32)> = input.get()?;
                crowd.trees = Trees::new(
                    trees
                        .into_iter()
                        .map(|(at, radius, height)| Tree::new(at, radius).with_height(height)),
                )?;
                (crowd.max_radius, crowd.planner.begun) = input.get()?;
                check::not_negative("the largest radius", crowd.max_radius)?;
            }
            Ok((crowd, losses))
        })
    }
}
