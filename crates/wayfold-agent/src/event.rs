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
    /// It has no goal.
    Idle,
    /// It is on its way, or waiting for a plan.
    Moving,
    /// It is crossing a link, or the game is taking it over one.
    OnLink,
    /// It has reached its goal.
    Arrived,
    /// It gets no farther, and [says why](crate::Follower::stuck). It goes on trying.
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
    /// It has a new plan.
    Planned,
    /// It was near the end of the stretch that it held in detail, and has taken the next.
    NextStretch,
    /// It is at the start of a link. If the kind is in its [`handover`](crate::Gait::handover), it
    /// waits there for the game.
    #[non_exhaustive]
    LinkReached {
        /// Which.
        link: LinkId,
        /// Its kind.
        kind: LinkKind,
        /// Where it gets on.
        #[cfg_attr(feature = "serde", serde(with = "wayfold_core::internal::serial::arrays"))]
        from: Vec3,
        /// Where it gets off.
        #[cfg_attr(feature = "serde", serde(with = "wayfold_core::internal::serial::arrays"))]
        to: Vec3,
    },
    /// It is over a link, and walks on.
    #[non_exhaustive]
    LinkLeft {
        /// Which.
        link: LinkId,
        /// Its kind.
        kind: LinkKind,
    },
    /// It went over an edge of the world, and is now on the other side.
    #[non_exhaustive]
    Wrapped {
        /// What was added to its position.
        #[cfg_attr(feature = "serde", serde(with = "wayfold_core::internal::serial::arrays"))]
        shift: Vec3,
    },
    /// It has reached its goal.
    Arrived,
    /// It has become [stuck](crate::Follower::stuck).
    Blocked,
}

/// Where a follower gets no farther, and why.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Stuck {
    /// Where it stood when it said so.
    #[cfg_attr(feature = "serde", serde(with = "wayfold_core::internal::serial::arrays"))]
    pub place: Vec3,
    /// Why.
    pub cause: Cause,
}

/// Why a follower is stuck.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Cause {
    /// The world has no route to its goal.
    NoRoute(Status),
    /// The live grid has none.
    NoLiveRoute(LiveStatus),
    /// The world refused its request, as when its agent names a profile that there is not.
    Refused(RequestError),
    /// The ground that it stands on, or its next step, is closed to it.
    Closed(Explanation),
    /// The tree at this place is in its way.
    Tree(
        #[cfg_attr(feature = "serde", serde(with = "wayfold_core::internal::serial::arrays"))] Vec3,
    ),
    /// Another of its crowd is.
    Follower(FollowerId),
    /// Nothing that navigation knows of is in its way, but the game keeps putting it back.
    Held,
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
            Self::Held => write!(f, "something that navigation does not know of holds it back"),
        }
    }
}
