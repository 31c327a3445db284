//! What one graph, or one link, costs a profile.

use std::sync::Arc;

use glam::{DVec2, Vec3, Vec3Swizzles};
use wayfold_core::internal::ChunkTree;
use wayfold_core::{
    AreaId, BarrierKind, Body, Bounds, CostFloor, Direction, GateId, LinkKind, Profile,
};
use wayfold_link::{Anchor, LinkEnd};
use wayfold_navmesh::internal::LAND;
use wayfold_region::Address;
use wayfold_region::internal::CostedCut;

use super::Layer;
use crate::topology::{
    EdgeGates, Graphs, Layout, StoredGraph, StoredLink, Topology, is_plain_edge, swept,
};

#[derive(Clone, Debug)]
pub(super) struct GraphCosts {
    pub(super) cut: Arc<CostedCut>,
    /// For each region, the edges that another's solid, water or a slope closes. The cut has them as covered.
    pub(super) walled: ChunkTree<Arc<[u32]>>,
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
    pub(super) gates: [Option<GateId>; 2],
    pub(super) is_one_way: bool,
    pub(super) is_covered: bool,
}

wayfold_core::internal::store_fields!(LinkCosts {
    ends,
    each_way,
    floor,
    gates,
    is_one_way,
    is_covered
});

impl LinkCosts {
    pub(super) fn is_nowhere_cheaper_than(&self, other: &Self) -> bool {
        let mut pairs = self.each_way.into_iter().zip(other.each_way);
        pairs.all(|(here, there)| here.is_none() || there.is_some() && there <= here)
            && self.ends == other.ends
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

/// The floor of the edges that a profile fits.
fn floor_of_edges(topology: &Topology, cut: &CostedCut) -> CostFloor {
    let (mut floor, site) =
        (empty_floor(topology), |node| cut.cut().position(node).xz().as_dvec2());
    for (from, edge, cost) in cut.edges() {
        let offset = topology.shortest(site(edge.node) - site(from));
        floor.admit(offset.extend(0.0).xzy(), cost.unwrap_or(f64::INFINITY));
    }
    floor
}

/// What the cheapest ground costs a profile.
pub(super) fn least_area_cost(profile: &Profile) -> f64 {
    let rates = profile.area_costs().map(|(_, rate)| rate);
    rates.fold(profile.area_cost(AreaId::GROUND), f64::min)
}

/// A floor for no edges yet.
pub(super) fn empty_floor(topology: &Topology) -> CostFloor {
    CostFloor::on_grid(topology.settings.hierarchy.cell, f64::INFINITY)
}

impl Layer {
    pub(super) fn graph_costs(&self, graph: u32, layout: &Layout) -> GraphCosts {
        let (edges, profile) = (&*layout.cut, &self.profile);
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
        let floor = match layout.least_rate {
            Some(rate) => floor_at_rate(&self.topology, rate * least_area_cost(profile)),
            None => floor_of_edges(&self.topology, &cut),
        };
        GraphCosts { cut: Arc::new(cut), walled: ChunkTree::default(), floor }
    }

    pub(super) fn link_costs(&self, stored: &StoredLink) -> LinkCosts {
        let (link, topology) = (&stored.attached, &*self.topology);
        let way = if stored.is_walked() { Some(stored.way()) } else { stored.body_of_way().next() };
        let doors = way.map(|way| topology.doors_across(way)).unwrap_or_default();
        let EdgeGates { gates, are_too_many } = stored.gate.into_iter().chain(doors).collect();
        let (floor, is_one_way) = (empty_floor(topology), link.link.one_way);
        let mut costs = LinkCosts {
            ends: None,
            each_way: [None; 2],
            floor,
            gates,
            is_one_way,
            is_covered: false,
        };
        let is_beyond = self.excerpt.as_ref().is_some_and(|it| !it.need_link(stored));
        let [Some(from), Some(to)] =
            (if stored.is_doorway() || is_beyond { [None; 2] } else { self.nodes_of_link(stored) })
        else {
            return costs;
        };
        let anchors @ [first, last] =
            [&self.anchor_at(&link.from, from), &self.anchor_at(&link.to, to)];
        let fits = !are_too_many
            && topology.is_for(stored, &self.profile)
            && self.has_room_on(stored, [from, to], anchors);
        for &way in link.directions().iter().filter(|_| fits) {
            let [on, off] = if way == Direction::Forward { [first, last] } else { [last, first] };
            let cost = link.costs_between(on, off, &self.profile).map(|parts| parts.iter().sum());
            cost.inspect(|&cost| costs.floor.admit(self.offset(from, to), cost));
            costs.each_way[way as usize] = cost;
        }
        let thin = Body::new(0.0, self.profile.height);
        let is_covered = !topology.obstacles.all.is_empty()
            && stored.walks(anchors).any(|(walk, is_wide)| {
                topology.obstacles.block(if is_wide { self.body() } else { thin }, walk)
            });
        LinkCosts { ends: Some([from, to]), is_covered, ..costs }
    }

    /// Whether the fixed solids let the agent along a link, whose ends have these nodes.
    fn has_room_on(&self, stored: &StoredLink, nodes: [Address; 2], anchors: [&Anchor; 2]) -> bool {
        let (link, topology, profile) = (&stored.attached.link, &*self.topology, &*self.profile);
        let is_stub_clear = |((end, node), given): ((&Anchor, Address), LinkEnd)| {
            let stub = [end.position, end.point.with_y(end.floor)];
            let is_found = end.is_point() || matches!(given, LinkEnd::Near(_) | LinkEnd::On(..));
            match self.grid_of(node.graph) {
                _ if is_found && stored.is_walked() && self.grazes(stub) => false,
                _ if stub[0] == stub[1] || node.graph == Graphs::MESH => true,
                // A stub that the world found was checked for the default profile; this one may be larger.
                Some(grid) => {
                    !matches!(given, LinkEnd::Near(_) | LinkEnd::On(..))
                        || grid.is_clear_to(node.node, end.point)
                            && !(topology.graphs.has_solids()
                                && topology.is_walled(stub, 0.0, profile, |owner| owner != LAND))
                }
                None => {
                    let radius = if stored.is_join() || link.kind == LinkKind::Walk {
                        profile.radius
                    } else {
                        0.0
                    };
                    !topology.is_walled(stub, radius, profile, |owner| owner != node.graph)
                }
            }
        };
        // A building's own links are trusted about it, if it has measured them.
        let is_measured = !stored.is_join()
            || link.limits.width.is_finite()
            || matches!(link.from, LinkEnd::Node(..));
        let trusted =
            (stored.number.is_none() && is_measured).then(|| Graphs::number_of(anchors[0].graph));
        let is_walled = |line, radius| {
            topology.is_walled(line, radius, profile, |owner| Some(owner) != trusted)
        };
        let has_room = || match link.kind {
            // It may pierce the wall between its ends.
            LinkKind::Door if !stored.is_join() && is_walled(stored.way(), 0.0) => true,
            LinkKind::Door if !stored.is_join() => topology
                .leaves
                .room_on(stored.way(), profile.radius)
                .is_some_and(|room| !stored.walks(anchors).any(|(line, _)| is_walled(line, room))),
            _ => !stored.body_of_way().any(|line| is_walled(line, profile.radius)),
        };
        anchors.into_iter().zip(nodes).zip([link.from, link.to]).all(is_stub_clear) && has_room()
    }

    /// Those of a region's edges that the world closes: by a solid that is not the graph's own, by more
    /// doors than can be told apart, and on a road by deep water or a gradient.
    pub(super) fn walled_edges(&self, graph: u32, layout: &Layout, region: u32) -> Vec<u32> {
        let (topology, profile) = (&*self.topology, &*self.profile);
        if self.leaves_out(layout, region) {
            return layout.cut.edges_of(region).collect();
        }
        let is_road =
            topology.structures.get(topology.graphs.id(graph)).is_some_and(|it| it.is_road());
        let scenery = topology.scenery(swept(layout.boxes[region as usize], self.body()));
        let is_alone =
            scenery.boxes.is_empty() && scenery.parts.iter().all(|part| part.owner == graph);
        let is_closed = |&index: &u32| {
            let line = layout.cut.line(index);
            !layout.doors.is_empty() && layout.gates_on(index).are_too_many
                || is_road && self.cuts_road(line).is_some()
                || !is_alone
                    && topology.is_walled(line, profile.radius, profile, |owner| owner != graph)
        };
        if is_alone && !is_road && layout.doors.is_empty() {
            Vec::new()
        } else {
            layout.cut.edges_of(region).filter(is_closed).collect()
        }
    }

    /// Whether it is an excerpt that lacks some sector which bears on a region, so that all the edges there are closed.
    fn leaves_out(&self, layout: &Layout, region: u32) -> bool {
        self.excerpt.as_ref().is_some_and(|it| !it.covers(layout.boxes[region as usize]))
    }

    /// What of the ground cuts a road between two of its waypoints.
    pub(super) fn cuts_road(&self, line @ [from, to]: [Vec3; 2]) -> Option<BarrierKind> {
        let (profile, rise, run) =
            (&*self.profile, (to.y - from.y).abs(), from.xz().distance(to.xz()));
        let degrees = f64::from(rise).atan2(run.into()).to_degrees() as f32;
        if rise > profile.max_step && degrees > profile.max_slope + 1e-2 {
            return Some(BarrierKind::Slope(degrees));
        }
        let terrain = self.topology.graphs.terrain()?;
        let deep = terrain.water_level()? - profile.max_wade;
        // A tunnel is dry.
        let is_flooded = |at: Vec3| {
            at.y < deep
                && terrain.height_at(at.x, at.z).is_some_and(|bed| at.y > bed - profile.height)
        };
        (line.into_iter().chain([from.midpoint(to)]).any(is_flooded)).then_some(BarrierKind::Water)
    }

    /// Those of a region's edges that an obstacle covers.
    pub(super) fn covered_edges(&self, layout: &Layout, region: u32) -> Vec<u32> {
        let (obstacles, body) = (&self.topology.obstacles, self.body());
        let near = obstacles.near(swept(layout.boxes[region as usize], body));
        let near: Vec<_> = near
            .map(|(id, shift)| (&obstacles.all[id], obstacles.all[id].bounds(), shift))
            .collect();
        let is_covered = |&index: &u32| {
            let line = layout.cut.line(index);
            near.iter().any(|&(obstacle, bounds, shift)| {
                let [from, to] = line.map(|end| end - shift);
                swept(Bounds::around([from, to]), body).intersects(&bounds)
                    && obstacle.blocks(body, from, to)
            })
        };
        if near.is_empty() || self.leaves_out(layout, region) {
            Vec::new()
        } else {
            layout.cut.edges_of(region).filter(is_covered).collect()
        }
    }
}
