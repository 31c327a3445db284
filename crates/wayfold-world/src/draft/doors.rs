//! Keeping leaves, and the gates of the edges that pass doors, in step with the solids around them.

use wayfold_core::{Bounds, GraphId};

use super::Draft;
use crate::topology::{EVERYWHERE, Graphs, GuardedWay, Leaf, StoredGraph, StoredLink, Topology};

impl Draft {
    /// Notes that a solid has come or gone in these bounds.
    pub(crate) fn reshape(&mut self, bounds: Bounds) {
        self.reshaped.extend((!bounds.is_empty()).then_some(bounds));
    }

    /// The same for a graph that is here, if it has a solid or gated edges.
    pub(super) fn reshape_graph(&mut self, id: GraphId) {
        let stored = self
            .topology
            .graphs
            .get(id)
            .filter(|it| it.solid.is_some() || !it.graph.gate_names().is_empty());
        self.reshape(stored.map_or(Bounds::EMPTY, StoredGraph::bounds));
    }

    pub(super) fn reshape_way(&mut self, link: &StoredLink) {
        self.reshape(link.guarded_way().map_or(Bounds::EMPTY, |way| Bounds::around(way.ends)));
    }

    pub(super) fn follow_solids(&mut self) {
        let mut reshaped = std::mem::take(&mut self.reshaped);
        if self.topology.first_nodes.is_empty() {
            reshaped = vec![self.topology.graphs.bounds()];
        }
        reshaped.iter().for_each(|&bounds| self.land_leaps(bounds));
        for at in 0..reshaped.len() {
            let moved =
                self.topology.hang_leaves(reshaped[at].grown(GuardedWay::DOOR), &self.gates);
            self.change.lowers |= !moved.is_empty();
            moved.iter().for_each(|&leaf| self.touch(leaf));
            reshaped.extend(moved);
        }
        reshaped.into_iter().for_each(|bounds| self.gate_edges(bounds.grown(1.0)));
    }

    /// Has each graph cut again whose edges in some bounds pass other doors than they did.
    fn gate_edges(&mut self, bounds: Bounds) {
        let topology = &self.topology;
        let is_outdated = |&(number, _): &(u32, _)| {
            topology.layout(number).filter(|_| !self.uncut.contains_key(&number)).is_some_and(
                |layout| {
                    let mut edges =
                        layout.regions_in(bounds).flat_map(|region| layout.cut.edges_of(region));
                    edges.any(|index| {
                        let line = layout.cut.line(index);
                        Bounds::around(line).intersects(&bounds)
                            && topology.doors_across(line) != layout.doors_on(index)
                    })
                },
            )
        };
        let outdated: Vec<_> =
            topology.graphs.stored_in(bounds).filter(is_outdated).map(|(_, it)| it.id).collect();
        for id in outdated {
            for link in self.links_at(id) {
                self.topology.links.replace(link, self.topology.links.all[link].clone());
            }
            let number = Graphs::number_of(id);
            self.uncut.insert(
                number,
                self.topology
                    .layout(number)
                    .map(|layout| layout.cut.edge_list(EVERYWHERE).into_owned()),
            );
            self.change.lowers = true;
        }
    }
}

impl Topology {
    /// Gives each guarded way in some bounds the leaf that it needs now. It returns the boxes around
    /// those that came or went.
    pub(crate) fn hang_leaves(
        &mut self,
        bounds: Bounds,
        gates: &wayfold_link::Gates,
    ) -> Vec<Bounds> {
        let is_inside = |ends: [glam::Vec3; 2]| Bounds::around(ends).intersects(&bounds);
        let mut ways: Vec<_> = self
            .links
            .near(bounds)
            .into_iter()
            .filter_map(|id| self.links.all[id].guarded_way())
            .collect();
        for (_, stored) in self.graphs.stored_in(bounds) {
            let Some(structure) = self.structures.get(stored.id) else { continue };
            let widest = if structure.is_road() || structure.faces.is_none() {
                GuardedWay::TURNSTILE
            } else {
                GuardedWay::DOOR
            };
            let way =
                |(ends, gate)| GuardedWay { ends, gate: gates.id(gate), widest, is_door: false };
            ways.extend(stored.gated_edges().into_iter().map(way));
        }
        let mut wanted = Vec::new();
        for leaf in
            ways.into_iter().filter(|way| is_inside(way.ends)).flat_map(|way| Leaf::all(self, way))
        {
            wanted.extend((!wanted.contains(&leaf)).then_some(leaf));
        }
        let hung: Vec<_> = self
            .leaves
            .near(bounds)
            .filter(|(_, leaf)| is_inside(leaf.way))
            .map(|(id, &leaf)| (id, leaf))
            .collect();
        let mut moved = Vec::new();
        for &(id, leaf) in hung.iter().filter(|(_, leaf)| !wanted.contains(leaf)) {
            self.leaves.take_down(id, self.graphs.terrain_mut());
            moved.push(leaf.solid.bounds());
        }
        for leaf in wanted.into_iter().filter(|leaf| hung.iter().all(|(_, known)| known != leaf)) {
            self.leaves.hang(leaf, self.graphs.terrain_mut());
            moved.push(leaf.solid.bounds());
        }
        moved
    }
}
