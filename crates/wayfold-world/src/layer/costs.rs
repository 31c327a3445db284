//! What one graph, or one link, costs a profile.

use std::sync::Arc;

use glam::{DVec2, Vec3Swizzles};
use wayfold_core::{Body, Bounds, CostFloor, Direction, Graph};
use wayfold_link::{AttachedLink, LinkEnd};
use wayfold_region::Address;
use wayfold_region::internal::CostedCut;

use super::Layer;
use crate::topology::{Graphs, Layout, StoredGraph, StoredLink, Topology, is_plain_edge, swept};

#[derive(Clone, Debug)]
pub(super) struct GraphCosts {
    /// Floors have none.
    pub(super) cut: Option<Arc<CostedCut>>,
    pub(super) floor: CostFloor,
}

/// Costs and floors take no notice of obstacles, so that estimates need not follow them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct LinkCosts {
    /// The nodes of its `from` and `to` ends, unless one has none.
    pub(super) ends: Option<[Address; 2]>,
    /// Forward and backward; `None` if the profile does not fit, or it does not go that way.
    pub(super) each_way: [Option<f64>; 2],
    pub(super) floor: CostFloor,
    pub(super) is_covered: bool,
}

impl LinkCosts {
    pub(super) fn is_nowhere_cheaper_than(&self, other: &Self) -> bool {
        let mut pairs = self.each_way.into_iter().zip(other.each_way);
        pairs.all(|(here, there)| here.is_none() || there.is_some() && there <= here)
    }
}

/// A floor for edges in any direction that cost at least `rate` times their length.
pub(super) fn floor_at_rate(topology: &Topology, rate: f64) -> CostFloor {
    let (cell, mut floor) = (topology.settings.hierarchy.cell, empty_floor(topology));
    // The octile measure overstates most in the direction between a diagonal step and a straight one.
    for straight in [DVec2::X, DVec2::Y] {
        let between = (straight + cell.normalize()).normalize();
        floor.admit(between.extend(0.0).xzy(), rate * (1.0 - 1e-9));
    }
    floor
}

/// A floor for no edges yet.
pub(super) fn empty_floor(topology: &Topology) -> CostFloor {
    CostFloor::on_grid(topology.settings.hierarchy.cell, f64::INFINITY)
}

impl Layer {
    pub(super) fn graph_costs(&self, graph: u32, layout: &Layout) -> GraphCosts {
        let (edges, profile) = (layout.cut.edges(), &*self.profile);
        let surface = self.topology.graphs.stored(graph).and_then(StoredGraph::judge_of_edges);
        let fits = |from, to| {
            surface.filter(|_| is_plain_edge(edges, from, to)).is_none_or(|surface| {
                let [from, to] = [from, to].map(|end| edges.position(end));
                let is_on_it = |end| surface.ground(end, profile.max_step, profile).is_some();
                !is_on_it(from) && !is_on_it(to)
                    || surface.can_walk([from, to], profile)
                        && surface.can_walk([to, from], profile)
            })
        };
        let cut = CostedCut::with(Arc::clone(&layout.cut), profile, self.topology.scale, fits);
        let mut floor = empty_floor(&self.topology);
        for (from, edge, cost) in cut.edges() {
            let offset = self.topology.shortest(layout.cut.edges().offset(from, edge.node).xz());
            floor.admit(offset.extend(0.0).xzy(), cost.unwrap_or(f64::INFINITY));
        }
        GraphCosts { cut: Some(Arc::new(cut)), floor }
    }

    /// What the first stub, the link itself and the last stub cost going this way, or `None` if the
    /// agent does not fit. The stubs reach to this layer's nodes.
    #[inline]
    pub fn link_parts(&self, link: &AttachedLink, direction: Direction) -> Option<[f64; 3]> {
        if !self.topology.graphs.has_floors() {
            return link.costs(direction, &self.profile);
        }
        let mut own = link.clone();
        for end in [&mut own.from, &mut own.to] {
            end.position = self.node_of(end).map(|_| self.anchor_position(end))?;
        }
        own.costs(direction, &self.profile)
    }

    pub(super) fn link_costs(&self, stored: &StoredLink) -> LinkCosts {
        let (link, topology) = (&stored.attached, &*self.topology);
        // A stub that the world found was checked for the default profile; this one may be larger.
        let fits =
            [(link.link.from, link.from), (link.link.to, link.to)].iter().all(|(end, at)| {
                let was_found = matches!(end, LinkEnd::Near(_) | LinkEnd::On(..));
                let ground = self
                    .grid()
                    .filter(|_| was_found && Graphs::number_of(at.graph) == Graphs::TERRAIN);
                ground.is_none_or(|grid| grid.is_clear_to(at.node, at.point))
            });
        let fits = fits && self.takes_link_of_floors(stored);
        let ends = self.node_of(&link.from).zip(self.node_of(&link.to)).map(<[_; 2]>::from);
        let each_way = [Direction::Forward, Direction::Backward].map(|way| {
            let costs =
                self.link_parts(link, way).filter(|_| fits && link.directions().contains(&way));
            costs.map(|costs| costs.iter().sum())
        });

        let mut floor = empty_floor(topology);
        for ([from, to], cost) in each_way.into_iter().filter_map(|cost| ends.zip(cost)) {
            floor.admit(self.offset(from, to), cost);
        }
        let thin = Body::new(0.0, self.profile.height);
        let is_covered = !topology.obstacles.all.is_empty()
            && (stored.walks()).any(|(walk, is_wide)| {
                topology.obstacles.block(if is_wide { self.body() } else { thin }, walk)
            });
        LinkCosts { ends, each_way, floor, is_covered }
    }

    /// Those of a region's edges that an obstacle covers.
    pub(super) fn covered_edges(&self, layout: &Layout, region: u32) -> Vec<u32> {
        let (obstacles, body, edges) = (&self.topology.obstacles, self.body(), layout.cut.edges());
        let near = obstacles.near(swept(layout.boxes[region as usize], body));
        let near: Vec<_> = near
            .map(|(id, shift)| (&obstacles.all[id], obstacles.all[id].bounds(), shift))
            .collect();
        let is_covered = |&index: &u32| {
            let (from, edge) = &edges.edges()[index as usize];
            near.iter().any(|&(obstacle, bounds, shift)| {
                let [from, to] = [*from, edge.node].map(|end| edges.position(end) - shift);
                swept(Bounds::around([from, to]), body).intersects(&bounds)
                    && obstacle.blocks(body, from, to)
            })
        };
        if near.is_empty() {
            Vec::new()
        } else {
            layout.cut.edges_of(region).filter(is_covered).collect()
        }
    }
}
