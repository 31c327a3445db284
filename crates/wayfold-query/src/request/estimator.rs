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
pub struct WorldGraph<'a>(pub(crate) &'a dyn AnyGraph);

impl fmt::Debug for WorldGraph<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("WorldGraph").finish_non_exhaustive()
    }
}

/// A [`Graph`] that can be a trait object.
pub(crate) trait AnyGraph {
    fn any_node_count(&self) -> usize;
    fn any_position(&self, node: NodeId) -> Vec3;
    fn any_nearest(&self, probe: &Probe<'_>) -> Option<Snap>;
    fn any_cost_floor(&self) -> CostFloor;
    fn any_cost_scale(&self) -> CostScale;
    fn any_offset(&self, from: NodeId, to: NodeId) -> DVec3;
    fn any_neighbours(&self, node: NodeId, way: Direction, visit: &mut dyn FnMut(Edge))
    -> Poll<()>;
}

impl<G: Graph> AnyGraph for G {
    fn any_node_count(&self) -> usize {
        self.node_count()
    }

    fn any_position(&self, node: NodeId) -> Vec3 {
        self.position(node)
    }

    fn any_nearest(&self, probe: &Probe<'_>) -> Option<Snap> {
        self.nearest(probe)
    }

    fn any_cost_floor(&self) -> CostFloor {
        self.cost_floor()
    }

    fn any_cost_scale(&self) -> CostScale {
        self.cost_scale()
    }

    fn any_offset(&self, from: NodeId, to: NodeId) -> DVec3 {
        self.offset(from, to)
    }

    fn any_neighbours(
        &self,
        node: NodeId,
        way: Direction,
        visit: &mut dyn FnMut(Edge),
    ) -> Poll<()> {
        self.neighbours(node, way, visit)
    }
}

impl Graph for WorldGraph<'_> {
    fn node_count(&self) -> usize {
        self.0.any_node_count()
    }

    fn position(&self, node: NodeId) -> Vec3 {
        self.0.any_position(node)
    }

    fn nearest(&self, probe: &Probe<'_>) -> Option<Snap> {
        self.0.any_nearest(probe)
    }

    fn cost_floor(&self) -> CostFloor {
        self.0.any_cost_floor()
    }

    fn cost_scale(&self) -> CostScale {
        self.0.any_cost_scale()
    }

    fn offset(&self, from: NodeId, to: NodeId) -> DVec3 {
        self.0.any_offset(from, to)
    }

    fn neighbours(&self, node: NodeId, way: Direction, mut visit: impl FnMut(Edge)) -> Poll<()> {
        self.0.any_neighbours(node, way, &mut visit)
    }
}
