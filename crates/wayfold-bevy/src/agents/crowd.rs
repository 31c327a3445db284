//! The crowd, and which entity each of its followers is.

use std::collections::BTreeMap;

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_math::{Affine3A, Vec3};
use wayfold_agent::{Crowd, Follower, FollowerId, Trees};

use super::handover::Passage;
use crate::events::announce;
use crate::{NavHandover, NavLinkLeft, NavStatus, NavTarget};

/// The followers behind all [`NavAgent`](crate::NavAgent)s, and the trees that they walk round.
#[derive(Resource, Debug)]
pub struct NavCrowd {
    pub(super) crowd: Crowd,
    pub(super) members: EntityHashMap<Member>,
    entities: BTreeMap<u64, Entity>,
}

/// What has passed between an entity and its follower.
#[derive(Debug)]
pub(super) struct Member {
    pub(super) id: FollowerId,
    /// From its parent's frame to the world's, in this run.
    pub(super) parent: Affine3A,
    /// Its feet, as its `Transform` gave them when that was last read or written.
    pub(super) seen: Vec3,
    /// The follower's position that `seen` stands for. They differ by the rounding of a parent's
    /// frame and of an offset, which must not be taken for a shove.
    pub(super) meant: Vec3,
    /// Whether the follower has been put somewhere that no velocity takes the entity to.
    pub(super) has_jumped: bool,
    pub(super) passage: Option<Passage>,
    pub(super) is_handed_over: bool,
    pub(super) target: Option<NavTarget>,
    pub(super) is_target_lost: bool,
    /// Whether its follower has yet to be given the order or the group that its target is.
    pub(super) is_order_due: bool,
    /// Whether its next arrival is one that the game was told of in the world before this.
    pub(super) has_arrived_before: bool,
}

impl NavCrowd {
    pub(crate) fn new(crowd: Crowd) -> Self {
        Self { crowd, members: EntityHashMap::default(), entities: BTreeMap::new() }
    }

    /// An agent's follower: the points ahead of it, its cost, and why it is stuck. It has one from
    /// the first run of [`NavSystems`](crate::NavSystems) after it was spawned.
    pub fn follower(&self, entity: Entity) -> Option<&Follower> {
        self.crowd.get(self.members.get(&entity)?.id)
    }

    /// Whose follower this is, as for [`Cause::Follower`](wayfold_agent::Cause::Follower).
    pub fn entity(&self, id: FollowerId) -> Option<Entity> {
        self.entities.get(&id.to_bits()).copied()
    }

    /// The crowd itself: how many it has, how many wait for a plan, and what the last step spent.
    pub fn crowd(&self) -> &Crowd {
        &self.crowd
    }

    /// The trees, to plant or fell some. They stay when the world is replaced.
    pub fn trees_mut(&mut self) -> &mut Trees {
        self.crowd.trees_mut()
    }

    /// `feet` is where the entity is, which need not be where the follower starts.
    pub(super) fn join(&mut self, entity: Entity, follower: Follower, feet: Vec3) -> &mut Member {
        let has_jumped = follower.position() != feet;
        let id = self.crowd.add(follower);
        self.entities.insert(id.to_bits(), entity);
        self.members.entry(entity).or_insert(Member {
            id,
            parent: Affine3A::IDENTITY,
            seen: feet,
            meant: feet,
            has_jumped,
            passage: None,
            is_handed_over: false,
            target: None,
            is_target_lost: false,
            is_order_due: true,
            has_arrived_before: false,
        })
    }

    /// Takes an entity's follower out of the crowd, and off any link.
    pub(super) fn leave(&mut self, commands: &mut Commands, entity: Entity) -> Option<Member> {
        let member = self.members.remove(&entity)?;
        self.crowd.remove(member.id);
        self.entities.remove(&member.id.to_bits());
        if let Some(Passage { link, kind, .. }) = member.passage {
            commands.entity(entity).try_remove::<NavHandover>();
            announce(commands, NavLinkLeft { entity, link, kind });
        }
        Some(member)
    }

    /// As [`Self::leave`], for good. The game must not go on applying the last velocity.
    pub(super) fn dismiss(&mut self, commands: &mut Commands, entity: Entity) {
        if self.leave(commands, entity).is_some() {
            commands.queue(move |world: &mut World| {
                if let Some(mut status) = world.get_mut::<NavStatus>(entity) {
                    status.set_if_neq(NavStatus::default());
                }
            });
        }
    }
}
