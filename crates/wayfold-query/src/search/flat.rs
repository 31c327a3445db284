//! The whole world as one graph, for the searches that go node by node.

use std::task::Poll;

use glam::{DVec3, Vec3};
use wayfold_core::{CostFloor, CostScale, Direction, Edge, Estimator, Graph, NodeId, Probe, Snap};
use wayfold_region::Estimate;
use wayfold_region::internal::HierarchyExt;
use wayfold_world::FlatNodes;

use super::Context;
use crate::{Request, WorldGraph};

/// Every graph's nodes in one run, with the edges and crossings that an agent can take.
pub(crate) struct FlatGraph<'a> {
    context: &'a Context<'a>,
    pub(crate) nodes: FlatNodes<'a>,
}

impl<'a> FlatGraph<'a> {
    pub(crate) fn new(context: &'a Context<'a>) -> Self {
        Self { context, nodes: FlatNodes::new(context.layer) }
    }
}

impl Graph for FlatGraph<'_> {
    fn node_count(&self) -> usize {
        self.nodes.count()
    }

    fn position(&self, node: NodeId) -> Vec3 {
        self.context.layer.position(self.nodes.address(node))
    }

    #[inline]
    fn neighbours(
        &self,
        node: NodeId,
        direction: Direction,
        mut visit: impl FnMut(Edge),
    ) -> Poll<()> {
        let (address, layer) = (self.nodes.address(node), self.context.layer);
        self.nodes.inner_edges(address, direction, &mut visit);
        if layer.has_crossings() {
            for crossing in layer.hierarchy.crossings_at(address, direction) {
                let edge = layer.edge(crossing);
                let far = if direction == Direction::Forward { edge.to } else { edge.from };
                if let Some(cost) = self.context.crossing_cost(crossing) {
                    visit(Edge::new(self.nodes.node(far), cost));
                }
            }
        }
        Poll::Ready(())
    }

    fn nearest(&self, probe: &Probe<'_>) -> Option<Snap> {
        let (found, _) = self.context.snap(probe.point.into(), probe.within)?;
        Some(Snap::new(self.nodes.node(self.context.address(&found)), found.point))
    }

    #[inline]
    fn cost_floor(&self) -> CostFloor {
        self.context.layer.floor
    }

    fn cost_scale(&self) -> CostScale {
        self.context.topology.scale
    }

    #[inline]
    fn offset(&self, from: NodeId, to: NodeId) -> DVec3 {
        self.nodes.offset(from, to)
    }
}

/// A request's estimate and weight, applied node by node.
pub(crate) struct RequestEstimator<'a>(pub(crate) &'a Request);

impl Estimator<FlatGraph<'_>> for RequestEstimator<'_> {
    #[inline]
    fn estimate(&self, graph: &FlatGraph<'_>, from: NodeId, to: NodeId) -> f64 {
        let (floor, settings) = (&graph.context.layer.floor, self.0.search_settings());
        if let Some(own) = &self.0.estimator {
            let world = WorldGraph {
                graph,
                neighbours: &|node, way, visit| graph.neighbours(node, way, visit),
            };
            return own.0.estimate(&world, from, to) * f64::from(settings.weight);
        }
        let distance = match settings.estimate {
            Estimate::None => return 0.0,
            Estimate::Manhattan => floor.manhattan(graph.offset(from, to)),
            Estimate::Octile => floor.octile(graph.offset(from, to)),
            Estimate::Landmarks if graph.context.layer.grid().is_some() => {
                floor.octile(graph.offset(from, to))
            }
            _ => floor.euclidean(graph.offset(from, to)),
        };
        distance * f64::from(settings.weight)
    }

    fn is_exact(&self) -> bool {
        self.0.is_exact()
    }
}
