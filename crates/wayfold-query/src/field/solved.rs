//! What fields of both directions hold, and what both can be asked.

use std::cell::Cell;
use std::sync::{Arc, OnceLock};

use glam::Vec3;
use wayfold_core::internal::paged::unwatched;
use wayfold_core::{Cost, Direction, GraphId, NodeId};
use wayfold_region::Address;
use wayfold_region::internal::{CrossingId, RegionField};
use wayfold_world::Layer;

use super::FieldRequest;
use crate::search::{Context, Goals, NodePath};
use crate::{Answer, End, Nearest, Place, Request, RequestError, Status, World, solve};

thread_local! {
    static SPARE: Cell<NodePath> = Cell::default();
}

/// A node that a [`Field`](crate::Field) or a [`Reach`](crate::Reach) covers.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct FieldNode {
    /// Its graph.
    pub graph: GraphId,
    /// Its id there.
    pub node: NodeId,
    /// Where it is.
    #[cfg_attr(feature = "serde", serde(with = "wayfold_core::internal::serial::arrays"))]
    pub position: Vec3,
    /// What it costs, to within the rounding of each step to the world's scale.
    pub cost: f64,
    /// The same in integers, as [`Route::units`](crate::Route::units).
    pub units: Cost,
}

#[derive(Clone, Debug)]
pub(super) struct Solved {
    pub(super) world: World,
    pub(super) layer: Arc<Layer>,
    pub(super) request: FieldRequest,
    pub(super) direction: Direction,
    pub(super) sources: Arc<Goals>,
    pub(super) costs: Arc<RegionField>,
    /// The guarded crossings that the search came to.
    pub(super) guarded: OnceLock<Arc<[CrossingId]>>,
}

impl Solved {
    pub(super) fn context(&self) -> Context<'_> {
        Context::new(&self.world.snapshot, &self.layer, &self.request.request.agent)
    }

    pub(super) fn snap(&self, place: Place) -> Option<(Nearest, Address)> {
        let context = self.context();
        let snap = || context.snap(place, self.request.request.snap_distance(&self.world.snapshot));
        // It has all the ground from which a place could snap to a node with a cost.
        let (found, _) =
            if self.layer.topology.pages.is_some() { unwatched(snap)? } else { snap()? };
        Some((found, context.address(&found)))
    }

    pub(super) fn cost(&self, place: Place) -> Option<f64> {
        let units = self.costs.cost(&self.layer.hierarchy, self.snap(place)?.1)?;
        Some(self.world.cost_scale().metres(units))
    }

    /// A node's address, if the world has such a node.
    pub(super) fn address(&self, graph: GraphId, node: NodeId) -> Option<Address> {
        let address = self.layer.topology.find_address(graph, node)?;
        self.layer.has_node(address).then_some(address)
    }

    pub(super) fn node(&self, graph: GraphId, node: NodeId) -> Option<FieldNode> {
        let address = self.address(graph, node)?;
        Some(self.describe(address, self.costs.cost(&self.layer.hierarchy, address)?))
    }

    pub(super) fn nodes(&self, regions: std::ops::Range<usize>) -> impl Iterator<Item = FieldNode> {
        self.costs
            .nodes(&self.layer.hierarchy, regions)
            .map(|(node, units)| self.describe(node, units))
    }

    #[inline]
    pub(super) fn describe(&self, address: Address, units: Cost) -> FieldNode {
        FieldNode {
            graph: self.layer.graph_id(address),
            node: address.node,
            position: self.layer.position(address),
            cost: self.world.cost_scale().metres(units),
            units,
        }
    }

    /// The route between a place and its source, in the direction of travel.
    pub(super) fn route(&self, place: Place) -> Result<Answer, RequestError> {
        self.world.snapshot.watch(|| self.answer(place))
    }

    fn answer(&self, place: Place) -> Result<Answer, RequestError> {
        let (context, mut path) = (self.context(), SPARE.take());
        let snapped = self.snap(place);
        let source = snapped.and_then(|(_, node)| self.follow(node, &mut path));
        let (index, source) = source.and_then(|node| self.sources.reached(&context, node)).unzip();
        let here = snapped.map(|(found, _)| found);
        let (start, goal, goal_index) = match self.direction {
            Direction::Backward => (here, source, index),
            Direction::Forward => (source, source.and(here), index.and(Some(0))),
        };
        let along =
            |ends: (_, _)| solve::along(&context, &self.request.request, &path, ends.into());
        let way = start.zip(goal).map(along);
        SPARE.set(path);
        context.check()?;
        let status = if way.is_some() { Status::Found } else { self.failure(place)? };
        let (version, exact) = (self.world.version(), context.topology.is_exact());
        Ok(Answer { status, version, exact, expanded: 0, start, goal, goal_index, way })
    }

    /// Writes the nodes between `node` and its source to `path`, and returns that source.
    fn follow(&self, node: Address, path: &mut NodePath) -> Option<Address> {
        path.follow(&self.layer.hierarchy, &self.costs, node).then_some(())?;
        let source = path.end();
        if self.direction == Direction::Forward {
            path.reverse();
        }
        source
    }

    /// Why a place has no cost. The field cannot tell, but the world can without a search.
    fn failure(&self, place: Place) -> Result<Status, RequestError> {
        let mut request = self.request.request.clone();
        let status = if self.direction == Direction::Backward {
            request.from = place;
            self.world.reachable(&request)?
        } else {
            self.status_from_sources(place, &request)?
        };
        let scale = self.world.cost_scale();
        match status {
            Status::Found if self.request.limit(scale).is_finite() => Ok(Status::OutOfBudget),
            Status::Found => Err(scale.overflow().into()),
            status => Ok(status),
        }
    }

    fn status_from_sources(&self, place: Place, like: &Request) -> Result<Status, RequestError> {
        let (sources, mut first) = (&*self.sources, None);
        for (at, &node) in sources.nodes.iter().enumerate() {
            if at == 0 || sources.islands[at] != sources.islands[at - 1] {
                let request = Request::new(self.layer.position(node), place)
                    .with_agent(like.agent.clone())
                    .with_snap(like.snap_distance(&self.world.snapshot));
                match self.world.reachable(&request)? {
                    Status::Found => return Ok(Status::Found),
                    status => _ = first.get_or_insert(status),
                }
            }
        }
        Ok(first.unwrap_or(Status::OffWorld(End::Start)))
    }
}
