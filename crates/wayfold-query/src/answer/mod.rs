//! What a world says to a request.

#[cfg(feature = "serde")]
mod forms;
mod route;
mod saved;

pub(crate) use route::{Dependency, PlanData, Section};
pub use route::{Leg, LegKind, Plan, Route};

use std::fmt;

use wayfold_core::{End, LinkId, LinkKinds};

use crate::Nearest;

/// The four answers to a request.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
pub enum Status {
    /// There is a route, all the way.
    Found,
    /// There is none for this agent. That is known without a search.
    Unreachable(Reason),
    /// The request's cutoff came first. There is a route, but it was not found.
    OutOfBudget,
    /// The start, or every goal, has no walkable ground near it.
    OffWorld(End),
}

impl Status {
    /// The name used in replies: `found`, `unreachable`, `out_of_budget` or `off_world`.
    pub const fn name(&self) -> &'static str {
        match self {
            Self::Found => "found",
            Self::Unreachable(_) => "unreachable",
            Self::OutOfBudget => "out_of_budget",
            Self::OffWorld(_) => "off_world",
        }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Found => write!(f, "found"),
            Self::Unreachable(reason) => write!(f, "unreachable: {reason}"),
            Self::OutOfBudget => write!(f, "out of budget"),
            Self::OffWorld(End::Start) => write!(f, "off world: no walkable ground near the start"),
            Self::OffWorld(End::Goal) => write!(f, "off world: no walkable ground near the goal"),
        }
    }
}

/// Why a goal cannot be reached. Where something can be done about it, the reason names the
/// obstacles on the way that meets them least often, and prefers gates to missing abilities.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[non_exhaustive]
pub enum Reason {
    /// Nothing that the agent can use joins the two.
    NoConnection,
    /// Only its radius or its height is in the way: a small enough agent would get there.
    Size,
    /// They are joined, but every way goes against a one-way edge or link.
    OneWay,
    /// Opening these gates would do.
    #[non_exhaustive]
    Gates {
        /// Their names, in the order in which they would be met.
        gates: Vec<String>,
    },
    /// The way needs links that the agent does not take: of a forbidden kind, too high a drop, or
    /// ruled out by its own link cost.
    #[non_exhaustive]
    Links {
        /// Those links, in order.
        links: Vec<LinkId>,
        /// Their kinds.
        kinds: LinkKinds,
        /// The shut gates on that way, if there are any.
        gates: Vec<String>,
    },
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoConnection => write!(f, "nothing connects the start to the goal"),
            Self::Size => write!(f, "the agent is too wide or too tall for every way"),
            Self::OneWay => write!(f, "every way goes against something one-way"),
            Self::Gates { gates } => write!(f, "shut gates are in the way: {}", gates.join(", ")),
            Self::Links { kinds, .. } => {
                let kinds: Vec<_> = kinds.kinds().map(|kind| kind.name()).collect();
                write!(f, "the way needs links that the agent cannot take: {}", kinds.join(", "))
            }
        }
    }
}

/// The answer to a request: a [`Status`], and with it a [`Route`] or a [`Plan`](crate::Plan).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Answer<T = Route> {
    /// Which of the four answers it is.
    pub status: Status,
    /// Whether a route that was found is sure to be the best.
    pub exact: bool,
    /// How many nodes and portals the search expanded.
    pub expanded: usize,
    /// Where the start was snapped to, unless it is off the world.
    pub start: Option<Nearest>,
    /// Where the goal that was reached was snapped to. With a range, the node where the route ends.
    pub goal: Option<Nearest>,
    /// Which of the request's goals was reached.
    pub goal_index: Option<usize>,
    /// The [version](crate::World::version) of the world that gave it.
    pub version: u64,
    pub(crate) way: Option<T>,
}

impl<T> Answer<T> {
    /// The way to the goal, if one was found. It is never a partial one.
    pub fn route(&self) -> Option<&T> {
        self.way.as_ref().filter(|_| self.status == Status::Found)
    }

    /// As [`Self::route`], taking it out of the answer, with the status if there is none.
    pub fn into_route(self) -> Result<T, Status> {
        self.way.filter(|_| self.status == Status::Found).ok_or(self.status)
    }

    /// The way toward a goal that was not reached, if the request asked for one. It leads to
    /// what is in the way, if that is a gate, a link, an obstacle or a narrow place. Otherwise it leads to
    /// the reachable node nearest the goal in a straight line, or as far as the budget went.
    pub fn partial(&self) -> Option<&T> {
        self.way.as_ref().filter(|_| self.status != Status::Found)
    }
}

impl std::error::Error for Status {}
