//! The members of a crowd, and their lookup by id.

use hashbrown::HashMap;

use super::avoidance::AvoidanceState;
use crate::{Follower, FollowerId};

/// A follower, with the state that it has only in a crowd.
#[derive(Clone, Debug)]
pub(super) struct Member {
    pub(super) id: FollowerId,
    pub(super) follower: Follower,
    /// Whether the member is in the planner's queue.
    pub(super) is_queued: bool,
    pub(super) avoidance: AvoidanceState,
}

impl Member {
    /// The member's radius and height, or zeros while no world has accepted its agent.
    pub(super) fn size(&self) -> [f32; 2] {
        let profile = self.follower.walker.as_ref().map(|walker| walker.profile());
        profile.map_or([0.0; 2], |profile| [profile.radius, profile.height])
    }
}

/// A dense list with an index by id. A slot map would not do: its future keys depend on a free list
/// that a save game could not hold.
#[derive(Clone, Debug, Default)]
pub(super) struct Members {
    pub(super) all: Vec<Member>,
    /// Never iterated, so its order cannot affect a result.
    indices: HashMap<FollowerId, usize>,
    /// How many members have ever been added, which is also the latest id.
    pub(super) added: u64,
}

impl Members {
    pub(super) fn add(&mut self, follower: Follower) -> FollowerId {
        self.added = self.added.wrapping_add(1);
        let id = FollowerId(self.added);
        self.insert(Member {
            id,
            follower,
            is_queued: false,
            avoidance: AvoidanceState::default(),
        });
        id
    }

    pub(super) fn insert(&mut self, member: Member) {
        self.indices.insert(member.id, self.all.len());
        self.all.push(member);
    }

    pub(super) fn remove(&mut self, id: FollowerId) -> Option<Member> {
        let index = self.indices.remove(&id)?;
        let removed = self.all.swap_remove(index);
        self.indices.extend(self.all.get(index).map(|moved| (moved.id, index)));
        Some(removed)
    }

    pub(super) fn get(&self, id: FollowerId) -> Option<&Member> {
        self.indices.get(&id).map(|&index| &self.all[index])
    }

    pub(super) fn get_mut(&mut self, id: FollowerId) -> Option<&mut Member> {
        self.indices.get(&id).map(|&index| &mut self.all[index])
    }
}
