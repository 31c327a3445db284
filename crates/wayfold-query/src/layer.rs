//! A world as one profile sees it.

use std::sync::Arc;

use glam::{DVec2, DVec3, Vec3};
use wayfold_core::{
    Cost, CostFloor, Direction, GateId, Graph, InvalidValue, LinkId, LinkKind, NodeId, Profile,
};
use wayfold_link::LinkEnd;
use wayfold_region::{Address, CostedCut, Crossing, CrossingId, Hierarchy};
use wayfold_terrain::{Grid, Tiles};

use crate::snap::Snapper;
use crate::world::Topology;

/// What a crossing of the hierarchy stands for: a link taken one way, or an edge of a graph.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Way {
    pub(crate) from: Address,
    pub(crate) to: Address,
    /// `None` if the profile does not fit.
    pub(crate) cost: Option<f64>,
    pub(crate) gate: Option<GateId>,
    pub(crate) link: Option<(LinkId, Direction)>,
    /// Whether it depends on who asks.
    pub(crate) guarded: bool,
}

/// The costs of a [`Topology`] for one profile.
#[derive(Debug)]
pub(crate) struct Layer {
    /// With the world's area costs filled in.
    pub(crate) profile: Profile,
    tiles: Option<Arc<Tiles>>,
    /// In the order of the world's members.
    pub(crate) cuts: Vec<Arc<CostedCut>>,
    /// In the order of the hierarchy's crossings.
    pub(crate) ways: Vec<Way>,
    pub(crate) hierarchy: Hierarchy,
    /// The floor of all graphs and links together, by level distance.
    pub(crate) floor: CostFloor,
}

impl Layer {
    /// A layer with no tables and no landmarks yet. `grid` must be the terrain's for `profile`.
    pub(crate) fn new(
        topology: &Topology,
        profile: Profile,
        grid: Option<Grid>,
    ) -> Result<Self, InvalidValue> {
        let Topology { scale, kernels, tile, .. } = *topology;
        let tiles = grid.map(|grid| Tiles::new(grid.with_cost_scale(scale), tile, kernels));
        let tiles = tiles.transpose()?.map(Arc::new);
        let costed = |cut| Arc::new(CostedCut::new(Arc::clone(cut), &profile, scale));
        let cuts: Vec<_> = topology.cuts.iter().map(costed).collect();
        let ways = ways(topology, tiles.as_deref().map(Tiles::grid), &cuts, &profile);

        let mut builder = Hierarchy::builder(scale);
        builder.set_kernels(kernels);
        builder.set_table_cache(Arc::clone(&topology.tables));
        if let Some(tiles) = &tiles {
            let cell = tiles.grid().terrain().cell_size().max_element();
            builder.set_region_width(f64::from(tile) * f64::from(cell));
            builder.add_graph(tiles.clone());
        }
        for cut in &cuts {
            builder.add_graph(cut.clone());
        }
        for way in &ways {
            let cost = way.cost.map_or(Cost::INFINITE, |cost| scale.edge(cost));
            builder.add_crossing(Crossing::new(way.from, way.to, cost, way.guarded));
        }

        let grid = tiles.as_deref().map(Tiles::grid);
        let (steps, edges) = (grid.map(Grid::cost_floor), edge_floor(topology, &cuts, &ways));
        let origin = grid.map_or(DVec2::ZERO, |grid| grid.terrain().site(NodeId(0)));
        builder.set_floors(origin, steps, edges);
        let floor = steps.map_or(edges, |steps| steps.and(edges));
        Ok(Self { profile, tiles, cuts, ways, hierarchy: builder.build(), floor })
    }

    #[inline]
    pub(crate) fn grid(&self) -> Option<&Grid> {
        self.tiles.as_deref().map(Tiles::grid)
    }

    /// The graph of this number, unless it is the terrain.
    #[inline]
    pub(crate) fn cut(&self, graph: u32) -> Option<&CostedCut> {
        let index = (graph as usize).checked_sub(usize::from(self.tiles.is_some()))?;
        Some(&self.cuts[index])
    }

    #[inline]
    pub(crate) fn way(&self, id: CrossingId) -> &Way {
        &self.ways[id.index()]
    }

    pub(crate) fn position(&self, Address { graph, node }: Address) -> Vec3 {
        match (self.cut(graph), self.grid()) {
            (Some(cut), _) => cut.cut().edges().position(node),
            (None, grid) => grid.map(|grid| grid.position(node)).unwrap_or_default(),
        }
    }

    pub(crate) fn snapper<'a>(&'a self, topology: &'a Topology) -> Snapper<'a> {
        Snapper { graphs: &topology.graphs, grid: self.grid(), profile: &self.profile }
    }

    /// Without the hierarchy, whose tables layers share.
    pub(crate) fn bytes(&self) -> usize {
        let cuts: usize = self.cuts.iter().map(|cut| cut.bytes()).sum();
        self.grid().map_or(0, Grid::bytes) + cuts + size_of_val(&self.ways[..])
    }
}

fn ways(
    topology: &Topology,
    grid: Option<&Grid>,
    cuts: &[Arc<CostedCut>],
    profile: &Profile,
) -> Vec<Way> {
    let mut ways = Vec::new();
    for (index, cut) in cuts.iter().enumerate() {
        let graph = topology.graphs.member_number(index);
        ways.extend(cut.crossing_edges().map(|(from, edge, cost)| {
            let gate = edge.gate.map(|gate| topology.edge_gates[index][gate.index()]);
            let [from, to] = [from, edge.node].map(|node| Address::new(graph, node));
            Way { from, to, cost, gate, link: None, guarded: gate.is_some() }
        }));
    }
    for (id, (link, gate)) in &topology.links {
        // A stub that the world found was checked for the default profile; this one may be larger.
        let fits =
            [(link.link.from, link.from), (link.link.to, link.to)].iter().all(|(end, at)| {
                let was_found = matches!(end, LinkEnd::Near(_) | LinkEnd::On(..));
                let ground =
                    grid.filter(|_| was_found && topology.graphs.number(at.graph) == Some(0));
                ground.is_none_or(|grid| grid.is_clear_to(at.node, at.point))
            });
        ways.extend(link.directions().iter().map(|&direction| {
            let (on, off) = link.ends(direction);
            Way {
                from: topology.address(on.graph, on.node),
                to: topology.address(off.graph, off.node),
                cost: link
                    .costs(direction, profile)
                    .filter(|_| fits)
                    .map(|costs| costs.iter().sum()),
                gate: *gate,
                link: Some((id, direction)),
                guarded: gate.is_some() || link.link.kind != LinkKind::Walk,
            }
        }));
    }
    ways
}

/// The floor of everything but the terrain's steps.
fn edge_floor(topology: &Topology, cuts: &[Arc<CostedCut>], ways: &[Way]) -> CostFloor {
    let cell =
        topology.graphs.terrain().map_or(DVec2::ONE, |terrain| terrain.cell_size().as_dvec2());
    let mut floor = CostFloor::on_grid(cell, f64::INFINITY);
    let mut admit = |offset: DVec3, cost: Option<f64>| {
        floor.admit(offset.with_y(0.0), cost.unwrap_or(f64::INFINITY));
    };
    for cut in cuts {
        let edges = cut.cut().edges();
        cut.edges().for_each(|(from, edge, cost)| admit(edges.offset(from, edge.node), cost));
    }
    ways.iter().for_each(|way| admit(topology.offset(way.from, way.to), way.cost));
    floor
}
