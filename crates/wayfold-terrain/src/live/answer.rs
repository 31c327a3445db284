//! What a live grid says to a request.

use std::fmt;

use glam::Vec2;
use wayfold_core::{End, InvalidValue};

use super::LiveRoute;

/// The four answers to a request.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "snake_case"))]
pub enum LiveStatus {
    /// There is a route, all the way.
    Found,
    /// There is none for this agent.
    Unreachable(LiveReason),
    /// The request's `max_nodes` came first. There may be a route.
    OutOfBudget,
    /// This end has no open cell near it that it can get to in a straight line.
    OffWorld(End),
}

/// Why a goal cannot be reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum LiveReason {
    /// No agent could get there.
    NoConnection,
    /// It is cut off only by the agent's size: a smaller one could get there.
    Size,
    /// The request's `max_nodes` ran out before it was known which.
    Undetermined,
}

impl fmt::Display for LiveStatus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Found => "found",
            Self::Unreachable(LiveReason::NoConnection) => {
                "unreachable: nothing connects the start to the goal"
            }
            Self::Unreachable(LiveReason::Size) => {
                "unreachable: every way is too narrow for the agent"
            }
            Self::Unreachable(LiveReason::Undetermined) => "unreachable",
            Self::OutOfBudget => "out of budget",
            Self::OffWorld(End::Start) => "off world: no open cell near the start",
            Self::OffWorld(End::Goal) => "off world: no open cell near the goal",
        })
    }
}

impl std::error::Error for LiveStatus {}

/// The answer to a request: a [`LiveStatus`], and with it a [`LiveRoute`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LiveAnswer {
    /// Which of the four answers it is.
    pub status: LiveStatus,
    /// False if the grid may have forgotten something while the search was paused. A route has then
    /// been checked again, but may not be the best, and a failure may be out of date.
    pub exact: bool,
    /// How many cells were expanded.
    pub expanded: usize,
    /// Where the start stands, unless it is off the world: as given, or where it was moved to.
    pub start: Option<Vec2>,
    /// The same for the goal.
    pub goal: Option<Vec2>,
    pub(super) way: Option<LiveRoute>,
}

impl LiveAnswer {
    /// The way to the goal, if one was found. It is never a partial one.
    pub fn route(&self) -> Option<&LiveRoute> {
        self.way.as_ref().filter(|_| self.status == LiveStatus::Found)
    }

    /// As [`Self::route`], taking it out of the answer, with the status if there is none.
    pub fn into_route(self) -> Result<LiveRoute, LiveStatus> {
        self.way.filter(|_| self.status == LiveStatus::Found).ok_or(self.status)
    }

    /// The way toward a goal that was not reached, if the request asked for one. It leads to the
    /// cell nearest the goal in a straight line, of those that the search got to.
    pub fn partial(&self) -> Option<&LiveRoute> {
        self.way.as_ref().filter(|_| self.status != LiveStatus::Found)
    }
}

/// Why a question got no answer. A goal that cannot be reached is an answer, not an error.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum LiveError {
    /// A number in the request makes no sense.
    #[error(transparent)]
    Invalid(#[from] InvalidValue),
    /// The search met costs too large to add.
    #[error("the route costs too much to count; lower clearance_cost or the border cost")]
    Overflow,
    /// A query was resumed on a grid that is laid out differently from the one that it began on.
    #[error("the query began on another grid")]
    OtherGrid,
}
