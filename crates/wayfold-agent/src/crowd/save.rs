//! Saves and restores a crowd.

use wayfold_core::InvalidValue;
use wayfold_core::internal::bytes::{Reader, Store};
use wayfold_core::internal::check;
use wayfold_query::World;

use super::{Crowd, Member};
use crate::{Follower, FollowerId, Loss, save};

const TAG: &[u8; 8] = b"wfCrowd\0";

impl Crowd {
    /// All of the crowd's state except its trees and its use of threads, for a save game. `world`
    /// is the snapshot that is saved with it.
    pub fn to_bytes(&self, world: &World) -> Vec<u8> {
        save::write_envelope(TAG, world, |out| {
            out.put(&(self.budget, self.planner.spent, self.clock, self.members.added));
            out.put(&(self.members.all.len() as u32));
            for member in &self.members.all {
                member.follower.write(world, out.put(&member.id.0));
                out.nested(|out| member.avoidance.write(out));
            }
            out.put(&self.planner.queue.iter().map(|id| id.0).collect::<Vec<_>>());
        })
    }

    /// A crowd that was [saved](Self::to_bytes), and what its followers have lost, as
    /// [`Follower::from_bytes`] says. The followers keep their ids. Set the trees again.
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
                let avoidance = detail.map(|it| Reader::whole(it, Reader::get)).transpose()?;
                let avoidance = avoidance.unwrap_or_default();
                crowd.members.insert(Member { id, follower, is_queued: false, avoidance });
                losses.extend(lost.into_iter().map(|loss| (id, loss)));
                Ok(())
            })?;
            for id in input.get::<Vec<u64>>()?.into_iter().map(FollowerId) {
                crowd.planner.queue.push_back(id);
                crowd.members.get_mut(id).into_iter().for_each(|it| it.is_queued = true);
            }
            Ok((crowd, losses))
        })
    }
}
