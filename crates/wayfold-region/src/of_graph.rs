//! The hierarchy of a user's own graph, built in one call.

use std::sync::Arc;

use wayfold_core::{Cost, EdgeList, Graph, InvalidValue, Profile, RegionId};

use crate::crossing::{Address, Crossing, CrossingId};
use crate::cut::{CostedCut, Cut};
use crate::hierarchy::Hierarchy;
use crate::revision::Revision;
use crate::settings::HierarchySettings;

impl Hierarchy {
    /// The whole hierarchy of one graph, for the default profile and with every gate open: its
    /// tables, its [islands](Self::island) and [12 landmarks](Self::LANDMARKS).
    ///
    /// The graph is copied, and has the number 0 in an [`Address`]. Costs are in the units of its
    /// [`cost_scale`](Graph::cost_scale). Only the landmarks guide a search of this hierarchy: the
    /// estimates that go by distance are 0.
    ///
    /// It fails if a position or a cost is not valid, if an edge leads to no node, or if the graph
    /// pauses when it is asked for neighbours.
    pub fn of_graph(graph: &impl Graph) -> Result<Self, InvalidValue> {
        let scale = graph.cost_scale();
        let cut = Cut::new(EdgeList::copy_of(graph)?, |node| graph.region_id(node), &[]);
        let costed = Arc::new(CostedCut::new(Arc::new(cut), &Arc::new(Profile::default()), scale));
        let mut revision = Revision::new(&Self::new(&HierarchySettings::new(scale)));
        revision.add_graph(0, RegionId(0), costed.clone());
        for &index in costed.cut().crossing_edges() {
            let Some((from, edge, cost)) = costed.edge(index) else { continue };
            let [from, to] = [from, edge.node].map(|node| Address::new(0, node));
            let cost = cost.map_or(Cost::INFINITE, |cost| scale.edge(cost));
            revision.set_crossing(CrossingId(index.into()), Crossing::new(from, to, cost, false));
        }
        Ok(revision.finish().0.with_landmarks(Self::LANDMARKS, false))
    }
}
