//! What a follower tells the game.

use std::fmt;

use glam::Vec3;
use wayfold_core::{LinkId, LinkKind};
use wayfold_query::{Explanation, RequestError, Status};
use wayfold_terrain::live::LiveStatus;

use crate::FollowerId;

/// What a follower is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[non_exhaustive]
pub enum State {
    /// The follower has no goal.
    Idle,
    /// The follower is on its way, or waiting for a plan.
    Moving,
    /// The follower is crossing a link, or the game is taking it over one.
    OnLink,
    /// The follower has reached its goal.
    Arrived,
    /// The follower is [stuck](crate::Follower::stuck). It keeps trying.
    Blocked,
}

impl State {
    /// The name used in replies: `idle`, `moving`, `on_link`, `arrived` or `blocked`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Idle => "idle",
            Self::Moving => "moving",
            Self::OnLink => "on_link",
            Self::Arrived => "arrived",
            Self::Blocked => "blocked",
        }
    }
}

/// Something that happened in a step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[non_exhaustive]
pub enum Event {
    /// The follower has a new plan.
    Planned,
    /// The follower neared the end of the refined part of its plan, and refined the next stretch.
    NextStretch,
    /// The follower is at the start of a link. If the kind is in its
    /// [`handover`](crate::Gait::handover), it waits there for the game.
    #[non_exhaustive]
    LinkReached {
        /// The link's id.
        link: LinkId,
        /// The link's kind.
        kind: LinkKind,
        /// Where the follower gets on.
        #[cfg_attr(feature = "serde", serde(with = "wayfold_core::internal::serial::arrays"))]
        from: Vec3,
        /// Where the follower gets off.
        #[cfg_attr(feature = "serde", serde(with = "wayfold_core::internal::serial::arrays"))]
        to: Vec3,
    },
    /// The follower has crossed a link, and walks on.
    #[non_exhaustive]
    LinkLeft {
        /// The link's id.
        link: LinkId,
        /// The link's kind.
        kind: LinkKind,
    },
    /// The follower crossed the seam of a world that wraps, and is now on the other side.
    #[non_exhaustive]
    Wrapped {
        /// What was added to the follower's position.
        #[cfg_attr(feature = "serde", serde(with = "wayfold_core::internal::serial::arrays"))]
        shift: Vec3,
    },
    /// The follower has reached its goal. It comes once for each order.
    Arrived,
    /// The follower has reached a place of its patrol or its wandering, and goes on to the next.
    Visited,
    /// The follower has become [stuck](crate::Follower::stuck).
    Blocked,
}

/// Where a follower is stuck, and why.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Stuck {
    /// Where the follower stood when it reported being stuck.
    #[cfg_attr(feature = "serde", serde(with = "wayfold_core::internal::serial::arrays"))]
    pub place: Vec3,
    /// Why it is stuck.
    pub cause: Cause,
}

/// Why a follower is stuck.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Cause {
    /// The world has no route to the follower's goal.
    NoRoute(Status),
    /// The live grid has no route to the follower's goal.
    NoLiveRoute(LiveStatus),
    /// The world refused the follower's request, as when its agent names an unknown profile.
    Refused(RequestError),
    /// The ground under the follower, or its next step, is closed to its agent.
    Closed(Explanation),
    /// The tree at this position is in the way.
    Tree(
        #[cfg_attr(feature = "serde", serde(with = "wayfold_core::internal::serial::arrays"))] Vec3,
    ),
    /// Another follower of the same crowd is in the way.
    Follower(FollowerId),
    /// Nothing known to navigation is in the way, but the game keeps putting the follower back.
    Held,
    /// The ground around the follower has no way back to its route. It plans again.
    Wedged,
}

impl fmt::Display for Stuck {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "stuck at {:.2}: {}", self.place, self.cause)
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoRoute(status) => status.fmt(f),
            Self::NoLiveRoute(status) => status.fmt(f),
            Self::Refused(error) => error.fmt(f),
            Self::Closed(explanation) => explanation.fmt(f),
            Self::Tree(place) => write!(f, "the tree at {place:.2} is in the way"),
            Self::Follower(_) => write!(f, "another follower is in the way"),
            Self::Wedged => write!(f, "it finds no way back to its route"),
            Self::Held => write!(f, "something that navigation does not know of holds it back"),
        }
    }
}
