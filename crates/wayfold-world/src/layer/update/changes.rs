//! Finding what differs between two topologies, and the tasks that this calls for.

use std::sync::Arc;

use wayfold_core::Bounds;
use wayfold_terrain::internal::lasting_changes;

use super::{Task, Update};
use crate::topology::{Graphs, Links, Topology, copies, touching};

impl Update {
    pub(super) fn follow_changes(&mut self, before: &Topology) {
        let topology = &*Arc::clone(&self.layer.topology);
        self.follow_terrain();
        self.is_lasting = before.first_mesh_region != topology.first_mesh_region;
        if self.layer.mesh.is_some() && before.first_mesh_region != topology.first_mesh_region {
            self.lift_mesh();
        } else if self.layer.mesh.is_none() {
            // It may be there with no regions, at an id that has moved since.
            self.revision.remove_graph(Graphs::MESH);
        }
        for graph in before.layouts.unshared(&topology.layouts).map(|graph| graph as u32) {
            let [old, new] = [before, topology].map(|topology| topology.layout(graph));
            if old.map(Arc::as_ptr) != new.map(Arc::as_ptr) {
                self.is_lasting = true;
                self.revision.remove_graph(graph);
                self.plan_graph(graph);
                // Landmarks are stored by region, so they cannot follow a graph that has moved.
                self.is_cheaper |= new
                    .is_some_and(|new| old.is_none_or(|old| old.first_region != new.first_region));
            }
        }
        self.follow_solids([before, topology]);
        for slot in before.links.all.changed_slots(&topology.links.all) {
            self.is_lasting = true;
            self.tasks.insert(Task::Link(slot));
            let both = [before, topology].into_iter().filter_map(|it| it.links.all.at(slot));
            both.flat_map(|(_, link)| link.boxes()).for_each(|bounds| self.reanchor(bounds));
        }
        for slot in before.obstacles.all.changed_slots(&topology.obstacles.all) {
            let both = [before, topology].into_iter().filter_map(|it| it.obstacles.all.at(slot));
            for (bounds, _) in
                both.flat_map(|(_, it)| copies(it.bounds(), topology.graphs.terrain()))
            {
                self.look_again(bounds, false);
            }
        }
    }

    /// Has all that lies in some boxes made again, since an excerpt covers more of them or less.
    pub(in crate::layer) fn looking_at(mut self, boxes: Vec<Bounds>) -> Self {
        let topology = &*Arc::clone(&self.layer.topology);
        for (bounds, _) in boxes.into_iter().flat_map(|it| copies(it, topology.graphs.terrain())) {
            let solids =
                topology.graphs.stored_in(bounds).filter_map(|(_, stored)| stored.solid.as_ref());
            let squares = solids
                .flat_map(|solid| &solid.squares)
                .filter(|it| it.bounds().intersects(&bounds));
            self.squares.extend(squares.map(|&square| (square, true)));
            self.look_again(bounds, true);
        }
        self
    }

    fn follow_terrain(&mut self) {
        let crate::Layer { tiles, topology, .. } = &mut self.layer;
        let Some((tiles, terrain)) = tiles.as_mut().zip(topology.graphs.terrain()) else { return };
        let (next, changed) = tiles.updated(terrain);

        *tiles = Arc::new(next);
        self.revision.update_graph(Graphs::TERRAIN, tiles.clone(), &changed);
    }

    /// Looks again wherever the ground has changed, or a fixed solid has come or gone.
    fn follow_solids(&mut self, both @ [before, topology]: [&Topology; 2]) {
        let grounds = before.graphs.terrain().zip(topology.graphs.terrain());
        let mut changes = grounds.map(|(old, new)| lasting_changes(old, new)).unwrap_or_default();
        for slot in before.graphs.slots().changed_slots(topology.graphs.slots()) {
            let solids =
                both.map(|it| it.graphs.stored(slot).and_then(|stored| stored.solid.as_ref()));
            for solid in solids
                .into_iter()
                .flatten()
                .filter(|_| solids[0].map(Arc::as_ptr) != solids[1].map(Arc::as_ptr))
            {
                self.squares.extend(solid.squares.iter().map(|&square| (square, true)));
                changes.push(solid.faces.bounds());
            }
        }
        for slot in before.leaves.all.changed_slots(&topology.leaves.all) {
            changes.extend(
                both.iter().filter_map(|it| Some(it.leaves.all.at(slot)?.1.solid.bounds())),
            );
        }
        changes.into_iter().for_each(|bounds| self.look_again(bounds, true));
    }

    /// Has the tiles, edges and links near a change made again. One that is not lasting is an obstacle's.
    fn look_again(&mut self, bounds: Bounds, is_lasting: bool) {
        self.is_lasting |= is_lasting;
        self.replan(bounds, is_lasting);
        let (topology, body) = (&*self.layer.topology, self.layer.body());
        // The end of a link may be a cell or a radius from its node.
        let cell =
            topology.graphs.terrain().map_or(0.0, |terrain| terrain.cell_size().max_element());
        let around = touching(bounds, body);
        let links = topology.links.near(around.grown(body.radius + 1.0 + 2.0 * cell));
        self.tasks.extend(links.into_iter().map(|id| Task::Link(Links::slot_of(id))));
        for (graph, _) in topology.graphs.stored_in(around) {
            let Some(layout) = topology.layout(graph) else { continue };
            // What an excerpt has of a region depends on all that lies in its box.
            let is_due = |&it: &u32| self.layer.is_excerpt() || layout.cut.is_at_hand(it, around);
            for region in layout.regions_around(around).filter(is_due) {
                let wall = is_lasting.then_some(Task::Wall(graph, region));
                self.tasks.extend(wall.into_iter().chain([Task::Cover(graph, region)]));
            }
        }
    }
}
