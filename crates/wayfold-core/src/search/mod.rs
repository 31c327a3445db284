//! Searches over any [`Graph`].

mod error;
mod labels;
mod resumable;

pub use error::SearchError;
pub use resumable::{Search, SearchOptions, Until};

use std::task::Poll;

use crate::{Estimator, Graph, NoEstimate, NodeId};

/// One end of a request.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
pub enum End {
    /// Where it starts.
    Start,
    /// Where it ends.
    Goal,
}

/// The four ways in which a search ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome<T> {
    /// There is a route, all the way.
    Found(T),
    /// There is none.
    Unreachable,
    /// The node cutoff came first. There may be a route.
    OutOfBudget,
    /// The start, or every goal, is not a node of the graph.
    OffWorld,
}

impl<T> Outcome<T> {
    /// What was found, if anything was.
    pub fn found(self) -> Option<T> {
        match self {
            Self::Found(found) => Some(found),
            _ => None,
        }
    }

    /// The same outcome, with `change` applied to what was found.
    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Outcome<U> {
        match self {
            Self::Found(found) => Outcome::Found(change(found)),
            Self::Unreachable => Outcome::Unreachable,
            Self::OutOfBudget => Outcome::OutOfBudget,
            Self::OffWorld => Outcome::OffWorld,
        }
    }
}

/// A way through one graph.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Path {
    /// Every node, from the start of the search.
    pub nodes: Vec<NodeId>,
    /// The sum of the edges' real costs.
    pub cost: f64,
}

/// The best path between two nodes, by A*. A graph that pauses makes it
/// [`Outcome::OutOfBudget`]. It fails at the first edge that it meets whose cost is negative or NaN.
///
/// This allocates afresh; keep a [`Search`] to reuse its memory, to pause, or for several goals.
///
/// ```
/// use wayfold_core::{EdgeList, Euclidean, NodeId, Outcome, Vec3, astar};
///
/// let apart = EdgeList::new(vec![Vec3::ZERO, Vec3::X], []).unwrap();
/// assert_eq!(astar(&apart, NodeId(0), NodeId(1), &Euclidean), Ok(Outcome::Unreachable));
/// ```
pub fn astar<G: Graph>(
    graph: &G,
    start: NodeId,
    goal: NodeId,
    estimator: &impl Estimator<G>,
) -> Result<Outcome<Path>, SearchError> {
    let mut search = Search::new();
    search.begin(start, &[goal], SearchOptions::default());
    match search.resume(graph, estimator, usize::MAX)? {
        Poll::Ready(outcome) => Ok(outcome.map(|goal| search.path_to(goal).unwrap_or_default())),
        Poll::Pending => Ok(Outcome::OutOfBudget),
    }
}

/// As [`astar`], with no estimate.
pub fn dijkstra(
    graph: &impl Graph,
    start: NodeId,
    goal: NodeId,
) -> Result<Outcome<Path>, SearchError> {
    astar(graph, start, goal, &NoEstimate)
}
