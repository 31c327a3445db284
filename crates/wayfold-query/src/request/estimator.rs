//! An estimator of the user's own, as a request holds it, and the graph that it is given.

use std::fmt;
use std::panic::RefUnwindSafe;
use std::sync::Arc;
use std::task::Poll;

use glam::{DVec3, Vec3};
use wayfold_core::{CostFloor, CostScale, Direction, Edge, Estimator, Graph, NodeId, Probe, Snap};

/// Two are equal if one is a clone of the other.
#[derive(Clone)]
pub(crate) struct OwnEstimator(
    pub(crate) Arc<dyn for<'a> Estimator<WorldGraph<'a>> + Send + Sync + RefUnwindSafe>,
);

impl PartialEq for OwnEstimator {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for OwnEstimator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("OwnEstimator").finish_non_exhaustive()
    }
}

/// A whole world as one [`Graph`], with the edges and links that a request's agent can take.
#[derive(Clone, Copy)]
pub struct WorldGraph<'a> {
    pub(crate) graph: &'a dyn Graph,
    pub(crate) neighbours: Neighbours<'a>,
}

/// [`Graph::neighbours`], which a trait object lacks.
type Neighbours<'a> = &'a dyn Fn(NodeId, Direction, &mut dyn FnMut(Edge)) -> Poll<()>;

impl fmt::Debug for WorldGraph<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("WorldGraph").finish_non_exhaustive()
    }
}

impl Graph for WorldGraph<'_> {
    fn node_count(&self) -> usize {
        self.graph.node_count()
    }

    fn position(&self, node: NodeId) -> Vec3 {
        self.graph.position(node)
    }

    fn nearest(&self, probe: &Probe<'_>) -> Option<Snap> {
        self.graph.nearest(probe)
    }

    fn cost_floor(&self) -> CostFloor {
        self.graph.cost_floor()
    }

    fn cost_scale(&self) -> CostScale {
        self.graph.cost_scale()
    }

    fn offset(&self, from: NodeId, to: NodeId) -> DVec3 {
        self.graph.offset(from, to)
    }

    fn neighbours(&self, node: NodeId, way: Direction, mut visit: impl FnMut(Edge)) -> Poll<()> {
        (self.neighbours)(node, way, &mut visit)
    }
}
