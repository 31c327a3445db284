//! A cut graph with one profile's costs: a partition whose tables take one flood for each portal.

use std::sync::Arc;

use glam::{DVec2, Vec3Swizzles};
use twox_hash::XxHash3_128;
use wayfold_core::internal::partition::{Border, Flood, Local, Partition, Parts, Sheet};
use wayfold_core::internal::table::{Block, INFINITE, Lanes, Table, TableCache};
use wayfold_core::internal::{ChunkTree, LeanSort};
use wayfold_core::{CostScale, Direction, Edge, NodeId, Profile};

use super::Cut;
use super::costs::{Costs, is_free};
use super::flood::{Ties, Tree, flood, scratch_len};
use crate::components::strong_components;

/// A [`Cut`] as one profile sees it.
#[derive(Clone, Debug)]
pub struct CostedCut {
    cut: Arc<Cut>,
    costs: Costs,
    /// For each region, the edges that an obstacle covers. Regions past the list's end have none.
    covered: ChunkTree<Arc<[u32]>>,
}

impl CostedCut {
    /// Costs each edge by [`Profile::edge_cost`].
    pub fn new(cut: Arc<Cut>, profile: &Arc<Profile>, scale: CostScale) -> Self {
        Self::with(cut, profile, scale, |_, _| true)
    }

    /// As [`Self::new`], but an edge of a whole cut is closed unless the agent `fits` from its start to its end.
    pub fn with(
        cut: Arc<Cut>,
        profile: &Arc<Profile>,
        scale: CostScale,
        fits: impl Fn(NodeId, NodeId) -> bool,
    ) -> Self {
        Self { costs: Costs::new(&cut, profile, scale, fits), cut, covered: ChunkTree::default() }
    }

    /// The indices of a region's [edges](Cut::edges_of) that an obstacle covers.
    #[inline]
    pub fn covered(&self, region: u32) -> &[u32] {
        self.covered.get(region as usize).map_or(&[], |edges| edges)
    }

    /// Sets [`Self::covered`]. The indices must be in rising order.
    pub fn set_covered(&mut self, region: u32, edges: &[u32]) {
        *self.covered.entry(region as usize) = edges.into();
    }

    /// Whether an obstacle covers the edge of this index.
    pub fn is_covered(&self, index: u32) -> bool {
        !self.covered.is_empty()
            && !is_free(self.covered(self.cut.home(self.cut.source(index))), index)
    }

    /// Whether `other` has the same regions of the same nodes, and for each edge that fits here one
    /// that costs no more. Obstacles play no part.
    pub fn is_nowhere_cheaper_than(&self, other: &Self) -> bool {
        let is_matched = |(from, edge, cost): (NodeId, Edge, Option<f64>)| {
            let mut twins = other.cut.indices_from(from).filter_map(|index| other.edge(index));
            cost.is_none()
                || twins.any(|twin| twin.1.node == edge.node && twin.2.is_some() && twin.2 <= cost)
        };
        self.cut.homes == other.cut.homes && self.edges().all(is_matched)
    }

    /// The graph and its regions.
    #[inline]
    pub fn cut(&self) -> &Cut {
        &self.cut
    }

    /// Every [edge](Self::edge).
    pub fn edges(&self) -> impl Iterator<Item = (NodeId, Edge, Option<f64>)> {
        (0..self.cut.edge_count()).filter_map(|index| self.edge(index))
    }

    /// Visits the edges at a node that are in a table, and that the agent can take: the far node, and the
    /// cost.
    #[inline]
    pub fn inner_edges(&self, node: NodeId, way: Direction, mut visit: impl FnMut(NodeId, f64)) {
        let covered = self.covered(self.cut.home(node));
        self.costs.inner_edges(&self.cut, node, way, |index, far, cost| {
            if is_free(covered, index) {
                visit(far, cost);
            }
        });
    }

    /// The cost of the cheapest inner edge from one node to another; infinite if there is none.
    #[inline]
    pub fn step_cost(&self, from: NodeId, to: NodeId) -> f64 {
        self.costs.step(&self.cut, from, to)
    }

    /// The memory that the costs take.
    pub fn bytes(&self) -> usize {
        self.costs.bytes()
    }

    /// An edge by its index: the node that it leaves, the edge, and its cost if the agent fits. There is none if its
    /// sectors are missing.
    #[inline]
    pub fn edge(&self, index: u32) -> Option<(NodeId, Edge, Option<f64>)> {
        let (from, edge) = self.cut.edge(index)?;
        Some((from, edge, self.costs.of_edge(&self.cut, index, (from, &edge))))
    }

    /// A region's usable edges: from, to, and the cost.
    fn arcs(&self, region: u32) -> Vec<(u32, u32, i32)> {
        self.costs.in_region(&self.cut, region, self.covered(region), |arcs, units, covered| {
            let all = (0..arcs.node_count() as u32).flat_map(|from| {
                let onward = arcs.of(Local(from), Direction::Forward).iter();
                let free = onward.filter(|arc| is_free(covered, arc.1));
                free.map(move |&(to, index)| (from, to.0, units[index as usize]))
            });
            all.filter(|arc| arc.2 < INFINITE).collect()
        })
    }

    /// Floods a region over the edges that no obstacle covers. Most regions have no obstacle, and
    /// get a copy of the loop that does not look for one.
    #[inline(always)]
    fn flood_region<N: Copy + From<u16> + Into<i32>>(
        &self,
        region: u32,
        seeds: impl Iterator<Item = (Local, i32)>,
        direction: Direction,
        ties: Ties,
        tree: Tree<'_, N>,
        scratch: &mut [i32],
    ) {
        self.costs.in_region(&self.cut, region, self.covered(region), |arcs, all, covered| {
            if covered.is_empty() {
                return flood(
                    arcs,
                    |edge| all[edge as usize],
                    seeds,
                    direction,
                    ties,
                    tree,
                    scratch,
                );
            }
            let units = |edge| if is_free(covered, edge) { all[edge as usize] } else { INFINITE };
            flood(arcs, units, seeds, direction, ties, tree, scratch);
        });
    }

    fn build_table(&self, region: u32, portals: &[Local], nodes: usize) -> Table {
        let slots: Vec<_> = (0..portals.len()).filter(|&at| portals[at] != Local::NONE).collect();
        let (mut table, mut flood) = (Table::new(portals.len(), &slots, nodes), Flood::default());
        for &to in &slots {
            self.flood(region, &[portals[to]], Direction::Backward, &mut flood);
            for &from in &slots {
                *table.row_mut(from).lane_mut(to) = flood.costs[portals[from].index()];
            }
            for (hop, &next) in table.hops_mut(to).iter_mut().zip(&flood.trail) {
                *hop = next as u32;
            }
        }
        table
    }

    /// Appends each node that `next` leads to, until one leads to itself.
    fn follow(
        &self,
        region: u32,
        from: Local,
        next: impl Fn(usize) -> usize,
        out: &mut Vec<NodeId>,
    ) {
        let nodes = self.cut.nodes_of(region);
        let way =
            std::iter::successors(Some(from.index()), |&at| Some(next(at)).filter(|&to| to != at));
        out.extend(way.skip(1).map(|at| nodes[at]));
    }
}

impl Partition for CostedCut {
    fn region_count(&self) -> u32 {
        self.cut.region_count()
    }

    fn has_node(&self, node: NodeId) -> bool {
        node.index() < self.cut.homes.len()
    }

    #[inline]
    fn locate(&self, node: NodeId) -> (u32, Local) {
        self.cut.homes[node.index()]
    }

    fn node(&self, region: u32, node: Local) -> NodeId {
        self.cut.nodes_of(region)[node.index()]
    }

    fn site(&self, region: u32, node: Local) -> DVec2 {
        self.cut.position(self.node(region, node)).xz().as_dvec2()
    }

    fn need(&self, region: u32) -> bool {
        self.cut.streamed().is_none_or(|own| own.parcel(region).read(|_| ()).is_some())
    }

    /// Each node is in one region only, so all the portals are ends of crossings.
    fn border(&self, _region: u32) -> Border {
        Border::default()
    }

    fn fingerprint(&self, region: u32) -> u128 {
        let nodes = self.cut.nodes_of(region).iter().map(|node| node.0);
        let words = nodes.chain(
            self.arcs(region).into_iter().flat_map(|(from, to, cost)| [from, to, cost as u32]),
        );
        XxHash3_128::oneshot(&words.flat_map(u32::to_le_bytes).collect::<Vec<_>>())
    }

    fn parts(&self, region: u32) -> Parts {
        let arcs: Vec<_> = self.arcs(region).into_iter().map(|(from, to, _)| (from, to)).collect();
        let (labels, count) = strong_components(self.cut.nodes_of(region).len(), &arcs);
        let label = |node: u32| labels[node as usize] as u16;
        let mut arcs: Vec<_> = arcs.iter().map(|&(from, to)| (label(from), label(to))).collect();
        arcs.retain(|(from, to)| from != to);
        arcs.lean_sort_unstable();
        arcs.dedup();
        let labels: Vec<_> =
            labels.iter().filter(|_| count > 1).map(|&label| label as u16).collect();
        Parts { arcs: arcs.into(), ..Parts::new(count as u16, &labels) }
    }

    fn table(&self, region: u32, portals: &[Local], cache: &TableCache) -> Arc<Table> {
        let nodes = self.cut.nodes_of(region).len();
        // It may be another snapshot that keeps the region in memory, and the table must be of what was hashed.
        let _kept = self.cut.streamed().and_then(|own| own.parcel(region).get());
        // The leading 0 keeps this key apart from those of terrain tiles, which never start so.
        let words = [0, nodes as u32, portals.len() as u32]
            .into_iter()
            .chain(portals.iter().map(|portal| portal.0))
            .chain(
                self.arcs(region).into_iter().flat_map(|(from, to, cost)| [from, to, cost as u32]),
            );
        let content = XxHash3_128::oneshot(&words.flat_map(u32::to_le_bytes).collect::<Vec<_>>());
        cache.get_or_build(content, || self.build_table(region, portals, nodes))
    }

    /// The trail holds each node's neighbour on the way to a source.
    fn flood(&self, region: u32, sources: &[Local], direction: Direction, flood: &mut Flood) {
        let count = self.cut.nodes_of(region).len();
        let Flood { costs, trail, .. } = flood;
        costs.clear();
        costs.resize(count, INFINITE);
        trail.clear();
        trail.extend(0..count as i32);
        trail.resize(count + scratch_len(count), 0);
        let (next, scratch) = trail.split_at_mut(count);
        let seeds = sources.iter().map(|&source| (source, 0));
        self.flood_region(region, seeds, direction, Ties::Cheapest, Tree { costs, next }, scratch);
        trail.truncate(count);
    }

    fn spread(
        &self,
        region: u32,
        seeds: &[(Local, i32)],
        direction: Direction,
        memory: &mut Flood,
        sheet: &mut Sheet,
    ) {
        let nodes = self.cut.nodes_of(region);
        if sheet.nodes.is_empty() {
            sheet.nodes.extend_from_slice(nodes);
            sheet.costs.resize(nodes.len(), INFINITE);
            sheet.next.extend(0..nodes.len() as u16);
        }
        memory.trail.resize(scratch_len(nodes.len()), 0);
        let tree = Tree { costs: &mut sheet.costs, next: &mut sheet.next };
        let seeds = seeds.iter().copied();
        self.flood_region(region, seeds, direction, Ties::First, tree, &mut memory.trail);
    }

    fn flooded(&self, _region: u32, flood: &Flood, nodes: &[Local], costs: &mut [Block]) {
        for (slot, node) in nodes.iter().enumerate() {
            *costs.lane_mut(slot) = flood.costs.get(node.index()).copied().unwrap_or(INFINITE);
        }
    }

    fn follow_hops(&self, region: u32, hops: &[u32], from: Local, _: Local, out: &mut Vec<NodeId>) {
        self.follow(region, from, |at| hops[at] as usize, out);
    }

    fn follow_flood(&self, region: u32, flood: &Flood, from: Local, out: &mut Vec<NodeId>) {
        self.follow(region, from, |at| flood.trail[at] as usize, out);
    }
}
