//! What a world is made of: all that is the same for every agent.

use std::sync::Arc;

use glam::{DVec2, DVec3, Vec3Swizzles};
use slotmap::SecondaryMap;
use wayfold_core::table::{Kernels, TableCache};
use wayfold_core::{AreaId, CostScale, GateId, Graph, GraphId, LinkId, NodeId, Profile};
use wayfold_link::AttachedLink;
use wayfold_region::{Address, Cut};

use crate::Finding;
use crate::graphs::Graphs;

#[derive(Debug)]
pub(crate) struct Topology {
    pub(crate) graphs: Graphs,
    /// For each member of `graphs`: its regions, and the world's id for each of its gates.
    pub(crate) cuts: Vec<Arc<Cut>>,
    pub(crate) edge_gates: Vec<Vec<GateId>>,
    /// Where each graph's nodes start when the whole world's are numbered in one run, and where
    /// the last one's end.
    pub(crate) first_nodes: Vec<u32>,
    pub(crate) links: SecondaryMap<LinkId, (AttachedLink, Option<GateId>)>,
    /// For each link that the user added: how many were added before it.
    pub(crate) link_numbers: SecondaryMap<LinkId, usize>,
    /// The links that a lenient build left out.
    pub(crate) loose_links: Vec<Finding>,
    /// Each area's name and cost, by id.
    pub(crate) areas: Vec<(String, f64)>,
    pub(crate) scale: CostScale,
    pub(crate) tile: u32,
    pub(crate) kernels: Kernels,
    pub(crate) tables: Arc<TableCache>,
}

impl Topology {
    /// `graph` must be one of this world's.
    #[inline]
    pub(crate) fn address(&self, graph: GraphId, node: NodeId) -> Address {
        Address::new(self.graphs.number(graph).expect("the graph is in the world"), node)
    }

    /// The level vector between two nodes.
    pub(crate) fn offset(&self, from: Address, to: Address) -> DVec3 {
        let offset = self.site(to) - self.site(from);
        DVec3::new(offset.x, 0.0, offset.y)
    }

    /// Whether every edge and link can be taken back for the same cost by this profile.
    pub(crate) fn is_symmetric(&self, profile: &Profile) -> bool {
        profile.climb_cost == 0.0
            && self.links.values().all(|(link, _)| !link.link.one_way)
            && self.cuts.iter().all(|cut| cut.edges().is_symmetric())
    }

    fn site(&self, Address { graph, node }: Address) -> DVec2 {
        match (self.graphs.member_index(graph), self.graphs.terrain()) {
            (Some(index), _) => self.cuts[index].edges().position(node).xz().as_dvec2(),
            (None, terrain) => terrain.map(|terrain| terrain.site(node)).unwrap_or_default(),
        }
    }
}

/// `profile`, with the cost of each area that it leaves unsaid taken from `areas`.
pub(crate) fn with_area_costs(profile: &Profile, areas: &[(String, f64)]) -> Profile {
    let general = (0..=u8::MAX).map(AreaId).zip(areas.iter().map(|area| area.1));
    let costs = general.chain(profile.area_costs());
    costs.fold(profile.clone(), |profile, (area, cost)| profile.with_area_cost(area, cost))
}
