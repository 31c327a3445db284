//! Why a search has no outcome.

use crate::{CostOverflow, NodeId};

/// Why a search has no outcome. A goal that cannot be reached is an outcome, not an error.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SearchError {
    /// There is a route, but it is too dear to count.
    #[error(transparent)]
    Overflow(#[from] CostOverflow),
    /// The search met an edge whose cost is negative or NaN.
    #[error("the cost of the edge from node {} to node {} is {cost}, but must be 0 or more", from.0, to.0)]
    InvalidCost {
        /// The node that the edge leaves.
        from: NodeId,
        /// The node that it enters.
        to: NodeId,
        /// What the graph says that it costs.
        cost: f64,
    },
}
