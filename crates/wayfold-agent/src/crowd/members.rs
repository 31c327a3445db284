//! Who is in a crowd.

use hashbrown::HashMap;

use super::manners::Manners;
use crate::{Follower, FollowerId};

#[derive(Clone, Debug)]
pub(super) struct Member {
    pub(super) id: FollowerId,
    pub(super) follower: Follower,
    pub(super) is_in_line: bool,
    pub(super) manners: Manners,
}

impl Member {
    /// Its radius and its height.
    pub(super) fn size(&self) -> [f32; 2] {
        let profile = self.follower.walker.as_ref().map(|walker| walker.profile());
        profile.map_or([0.0; 2], |profile| [profile.radius, profile.height])
    }
}

/// Not a slot map, whose later keys depend on a free list that a save game could not hold.
#[derive(Clone, Debug, Default)]
pub(super) struct Members {
    pub(super) all: Vec<Member>,
    /// Only ever looked up in, so its order reaches no result.
    indices: HashMap<FollowerId, usize>,
    /// How many have ever been added.
    pub(super) added: u64,
}

impl Members {
    pub(super) fn add(&mut self, follower: Follower) -> FollowerId {
        self.added = self.added.wrapping_add(1);
        let id = FollowerId(self.added);
        self.insert(Member { id, follower, is_in_line: false, manners: Manners::default() });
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
