//! Cutting graphs into regions, and giving those their ids.

use std::sync::Arc;

use wayfold_core::internal::lean_map;
use wayfold_core::{EdgeList, GateId, Graph, InvalidValue, NodeId, RegionId};
use wayfold_region::internal::Cut;

use super::Draft;
use crate::topology::{Layout, StoredGraph};

impl Draft {
    /// Each graph's regions get the run of ids that they had if they still fit it, or else the first
    /// that is free.
    pub(super) fn lay_out(&mut self) -> Result<(), InvalidValue> {
        if self.uncut.is_empty() && !self.topology.first_nodes.is_empty() {
            return Ok(());
        }
        self.topology.first_nodes = self.topology.graphs.first_nodes()?.into();
        let run = |layout: &Arc<Layout>| (layout.first_region.0, layout.region_count());
        let mut taken =
            lean_map(self.topology.layouts.iter().flatten().map(run).filter(|run| run.1 > 0));
        // No gap before this is long enough for one region.
        let mut first_gap = self.topology.settings.tiles;
        for (number, edges) in std::mem::take(&mut self.uncut) {
            let Some((stored, edges)) = self.topology.graphs.stored(number).zip(edges) else {
                continue;
            };
            let layout = self.cut(number, stored, edges);
            let (count, old) = (layout.region_count(), self.topology.layout(number).map(run));
            old.filter(|old| old.1 > 0).and_then(|old| taken.remove(&old.0));
            while let Some(length) = taken.get(&first_gap) {
                first_gap += length;
            }
            let free = |first: u32, (&start, &length): (&u32, &u32)| {
                if first + count <= start { Err(first) } else { Ok(start + length) }
            };
            let (Ok(free) | Err(free)) = taken.range(first_gap..).try_fold(first_gap, free);
            let first = old.filter(|old| old.1 >= count).map_or(free, |old| old.0);
            taken.extend((count > 0).then_some((first, count)));
            *self.topology.layouts.entry(number as usize) =
                Some(Arc::new(Layout { first_region: RegionId(first), ..layout }));
        }
        self.topology.place_mesh_regions();
        Ok(())
    }

    /// A graph that has been replaced keeps its nodes in the regions that they had, and a new node
    /// joins a neighbour's, so that the tables of the others are found again in the cache.
    fn cut(&self, number: u32, stored: &StoredGraph, edges: EdgeList) -> Layout {
        let links =
            self.links_at(stored.id).into_iter().map(|id| &self.topology.links.all[id].attached);
        let ends = links
            .flat_map(|link| [link.from, link.to])
            .filter(|end| end.graph == stored.id && !end.is_point());
        let ends: Vec<_> = ends.map(|end| end.node).collect();
        let old = self.topology.layout(number).map(|layout| &*layout.cut);
        let kept = |node: NodeId| {
            let old = old.filter(|old| {
                node.index() < old.node_count() && old.position(node) == edges.position(node)
            });
            old.map(|old| old.home(node))
        };
        let nodes = (0..edges.node_count() as u32).map(NodeId);
        let has_ids = nodes.clone().any(|node| stored.graph.region_id(node).is_some());
        let inherit = |node| {
            kept(node)
                .or_else(|| edges.edges_from(node).iter().find_map(|(_, edge)| kept(edge.node)))
        };
        let ids: Vec<_> = nodes
            .map(|node| if has_ids { stored.graph.region_id(node) } else { inherit(node) })
            .collect();
        let gates = stored.graph.gate_names().iter().filter_map(|name| self.gates.id(name));
        self.topology.new_layout(edges, |node| ids[node.index()], &ends, gates.collect())
    }
}

impl crate::topology::Topology {
    /// The layout of a graph among this topology's doors. Its regions have no ids yet.
    pub(crate) fn new_layout(
        &self,
        edges: EdgeList,
        region_id: impl Fn(NodeId) -> Option<u32>,
        link_ends: &[NodeId],
        gates: Vec<GateId>,
    ) -> Layout {
        let may_meet_doors = self.graphs.has_solids() || !self.leaves.all.is_empty();
        let lines = edges
            .edges()
            .iter()
            .map(|(from, edge)| [*from, edge.node].map(|end| edges.position(end)));
        let doors = (0..)
            .zip(lines.take_while(|_| may_meet_doors))
            .map(|(index, line)| (index, self.doors_across(line)));
        let doors: Vec<_> = doors.filter(|(_, gates)| !gates.is_empty()).collect();
        let passes_door = |index| doors.binary_search_by_key(&index, |door| door.0).is_ok();
        Layout::new(Cut::with_doors(edges, region_id, link_ends, passes_door), gates, doors)
    }

    /// Leaves room for the graphs to grow, so that few edits renumber the regions of the navmesh.
    pub(crate) fn place_mesh_regions(&mut self) {
        let ends = self.layouts.iter().flatten().filter(|it| it.region_count() > 0);
        let (tiles, end) =
            (self.settings.tiles, ends.map(|it| it.first_region.0 + it.region_count()).max());
        // To renumber them takes every sector that has any.
        let least = if self.pages.is_some() { self.first_mesh_region.0 } else { 0 };
        self.first_mesh_region =
            RegionId(least.max(tiles + end.map_or(0, |end| (end - tiles).next_power_of_two())));
    }
}
