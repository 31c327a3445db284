//! The members of a crowd, and their lookup by id.

use hashbrown::HashMap;
use wayfold_core::Profile;
use wayfold_query::World;

use super::avoidance::AvoidanceState;
use super::narrows::Narrows;
use super::walls::Walls;
use crate::{Follower, FollowerId};

/// A follower, with the state that it has only in a crowd.
#[derive(Clone, Debug)]
pub(super) struct Member {
    pub(super) id: FollowerId,
    pub(super) follower: Follower,
    /// Whether the member is in the planner's queue.
    pub(super) is_queued: bool,
    pub(super) avoidance: AvoidanceState,
    pub(super) narrows: Narrows,
    pub(super) walls: Walls,
}

impl Member {
    pub(super) fn new(id: FollowerId, follower: Follower) -> Self {
        let (avoidance, narrows, walls) = Default::default();
        Self { id, follower, is_queued: false, avoidance, narrows, walls }
    }

    /// The member's radius and height, or zeros if the world refuses its agent.
    pub(super) fn size(&self, world: &World) -> [f32; 2] {
        let size = |profile: &Profile| [profile.radius, profile.height];
        let walker = self.follower.walker.as_ref().map(|walker| size(walker.profile()));
        walker
            .or_else(|| world.unnamed_profile(self.follower.agent()).as_ref().map(size))
            .unwrap_or_default()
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
        self.insert(Member::new(id, follower));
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

    /// Where a member is in the list.
    pub(super) fn index(&self, id: FollowerId) -> Option<usize> {
        self.indices.get(&id).copied()
    }

    pub(super) fn get(&self, id: FollowerId) -> Option<&Member> {
        self.indices.get(&id).map(|&index| &self.all[index])
    }

    pub(super) fn get_mut(&mut self, id: FollowerId) -> Option<&mut Member> {
        self.indices.get(&id).map(|&index| &mut self.all[index])
    }
}
