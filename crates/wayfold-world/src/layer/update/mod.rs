//! Making a layer: from nothing for a new profile, or from the layer of another snapshot.

mod floors;

use std::sync::Arc;

use wayfold_core::internal::ChunkTree;
use wayfold_core::{Graph, InvalidValue, Obstacle, ObstacleId, Profile, RegionId, work};
use wayfold_link::Anchor;
use wayfold_navmesh::Floors;
use wayfold_region::Hierarchy;
use wayfold_region::internal::{CostedCut, HierarchyExt, Revision};
use wayfold_terrain::Grid;
use wayfold_terrain::internal::{GridDraft, Tiles};

use super::costs::empty_floor;
use super::{Layer, LayerEdgeId};
use crate::topology::{Graphs, Links, Topology, copies, touching};

/// The work of making a layer, which can be done a slice at a time.
#[derive(Debug)]
pub(crate) struct Update {
    /// It has the new topology at once, and the new hierarchy last.
    layer: Layer,
    grid: Option<GridDraft>,
    /// What is left to cost, last first.
    tasks: Vec<Task>,
    /// The obstacles that have come, moved or gone, if there are floors for them to carve.
    obstacles: Vec<(ObstacleId, Option<Obstacle>)>,
    /// The topology of the layer that it started from.
    before: Arc<Topology>,
    revision: Revision,
    /// Whether some cost has fallen below what the landmarks were measured on.
    is_cheaper: bool,
    /// Whether the floor of the edges may have risen, and so has to be found again.
    has_lost_floor: bool,
}

/// In the order in which they are done.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Task {
    Graph(u32),
    /// Finding the edges that obstacles cover, in a region of a graph.
    Cover(u32, u32),
    /// Cutting the obstacles that have changed out of some floors.
    Carve(u32),
    Link(u32),
    CostFloors,
}

pub(crate) struct Updated {
    pub(crate) layer: Layer,
    /// The regions that have changed, by rising id.
    pub(crate) regions: Vec<RegionId>,
}

impl Update {
    /// For a layer with no tables and no landmarks yet. `grid` is the terrain's for `profile`, if
    /// that is at hand.
    pub(crate) fn afresh(
        topology: &Arc<Topology>,
        profile: Profile,
        grid: Option<Grid>,
    ) -> Result<Self, InvalidValue> {
        profile.validate()?;
        topology.graphs.has_floors().then(|| Floors::check_profile(&profile)).transpose()?;
        let terrain = topology.graphs.terrain().filter(|_| grid.is_none());
        let draft = terrain.map(|terrain| GridDraft::new(terrain, &profile)).transpose()?;
        let floor = empty_floor(topology);
        let mut update = Self::of(Layer {
            profile: Arc::new(profile),
            topology: Arc::clone(topology),
            tiles: None,
            graphs: ChunkTree::default(),
            floors: ChunkTree::default(),
            links: ChunkTree::default(),
            hierarchy: Hierarchy::empty(&topology.settings.hierarchy),
            edge_floor: floor,
            floor,
            landmark_basis: None,
        });
        update.grid = draft;
        grid.into_iter().for_each(|grid| update.add_terrain(grid));
        topology.graphs.all_stored().for_each(|(graph, _)| update.plan_graph(graph));
        update
            .tasks
            .extend(topology.links.all.iter().map(|(id, _)| Task::Link(Links::slot_of(id))));
        Ok(update.in_order())
    }

    /// For the layer of the same profile in another snapshot, earlier or later. It takes time in
    /// proportion to what differs, and keeps the landmarks unless some cost has fallen.
    pub(crate) fn between(layer: &Layer, topology: &Arc<Topology>) -> Self {
        let before = &*layer.topology;
        let mut update = Self::of(Layer { topology: Arc::clone(topology), ..layer.clone() });
        update.before = Arc::clone(&layer.topology);
        update.follow_terrain();
        for graph in before.layouts.unshared(&topology.layouts).map(|graph| graph as u32) {
            let [old, new] = [before, topology].map(|topology| topology.layout(graph));
            if !update.keeps_layout(graph) {
                update.revision.remove_graph(graph);
                update.plan_graph(graph);
                // Landmarks are stored by region, so they cannot follow a graph that has moved.
                update.is_cheaper |= new
                    .is_some_and(|new| old.is_none_or(|old| old.first_region != new.first_region));
            }
        }
        for slot in before.links.all.changed_slots(&topology.links.all) {
            update.lift_link(layer, slot);
        }
        if layer.has_crossings() {
            update.follow_obstacles(before);
        }
        update.in_order()
    }

    /// Does about this much of the work, and at least one step, and returns how much it did.
    pub(crate) fn advance(&mut self, budget: usize) -> usize {
        let mut spent = 0;
        while !self.is_done() && spent < budget.max(1) {
            spent += if let Some(draft) = &mut self.grid {
                draft.step().into_iter().for_each(|grid| self.add_terrain(grid));
                work::REGION
            } else if let Some(task) = self.tasks.pop() {
                self.perform(task)
            } else {
                self.revision.advance(budget.saturating_sub(spent))
            };
        }
        spent
    }

    pub(crate) fn is_done(&self) -> bool {
        self.revision.is_done()
    }

    /// Does the rest of the work.
    pub(crate) fn finish(mut self) -> Updated {
        self.advance(usize::MAX);
        let (hierarchy, regions) = self.revision.finish();
        let layer = Layer { hierarchy, ..self.layer };
        let is_blind = self.is_cheaper || !layer.hierarchy.has_landmarks();
        Updated { layer: if is_blind { layer.without_landmarks() } else { layer }, regions }
    }

    fn of(layer: Layer) -> Self {
        let revision = layer.hierarchy.revise();
        Self {
            before: Arc::clone(&layer.topology),
            layer,
            obstacles: Vec::new(),
            grid: None,
            tasks: vec![Task::CostFloors],
            revision,
            is_cheaper: false,
            has_lost_floor: false,
        }
    }

    fn in_order(mut self) -> Self {
        self.tasks.sort_unstable_by(|a, b| b.cmp(a));
        self.tasks.dedup();
        self
    }

    fn add_terrain(&mut self, grid: Grid) {
        let Topology { scale, settings, .. } = &*self.layer.topology;
        let tiles = Tiles::new(
            grid.with_cost_scale(*scale),
            settings.tuning.tile(),
            settings.tuning.kernels,
        );
        let tiles = tiles.expect("the builder has checked the size of a tile");
        let tiles = Arc::new(tiles.with_spacing(settings.tuning.accuracy.spacing()));
        self.revision.add_graph(Graphs::TERRAIN, RegionId(0), tiles.clone());
        (self.layer.tiles, self.grid) = (Some(tiles), None);
    }

    fn follow_terrain(&mut self) {
        let Layer { tiles, topology, landmark_basis, .. } = &mut self.layer;
        let Some((tiles, terrain)) = tiles.as_mut().zip(topology.graphs.terrain()) else { return };
        let (next, changed) = tiles.updated(terrain);
        self.is_cheaper |= landmark_basis
            .as_ref()
            .and_then(|then| then.tiles.as_ref())
            .is_some_and(|then| !next.is_nowhere_cheaper_than(then, &changed));
        *tiles = Arc::new(next);
        self.revision.update_graph(Graphs::TERRAIN, tiles.clone(), &changed);
    }

    fn plan_graph(&mut self, graph: u32) {
        let topology = &self.layer.topology;
        self.tasks.push(Task::Graph(graph));
        if let Some(layout) = topology.layout(graph).filter(|_| !topology.obstacles.all.is_empty())
        {
            self.tasks
                .extend((0..layout.cut.region_count()).map(|region| Task::Cover(graph, region)));
        }
    }

    /// Takes out what was in a slot, to be costed again.
    fn lift_link(&mut self, before: &Layer, slot: u32) {
        self.tasks.push(Task::Link(slot));
        let [old, new] = [before, &self.layer].map(|layer| {
            let link = &layer.topology.links.all.at(slot)?.1.attached;
            let on_floors = |end: Anchor| {
                layer.topology.graphs.get(end.graph)?.floors().and(Some(end.position))
            };
            Some((
                [link.from, link.to].map(|end| (end.graph, end.node, on_floors(end))),
                link.directions(),
            ))
        });
        self.is_cheaper |= new.is_some() && new != old;
        for &direction in old.map_or(&[][..], |old| old.1) {
            let id = LayerEdgeId::Link { slot, direction };
            if let Some(edge) = before.find_edge(id) {
                self.revision.remove_crossing(id.into(), edge.from, edge.to);
            }
        }
    }

    /// Looks again at the edges and links near each obstacle that has come, moved or gone.
    fn follow_obstacles(&mut self, before: &Topology) {
        let (topology, body) = (&*self.layer.topology, self.layer.body());
        let slots = before.obstacles.all.changed_slots(&topology.obstacles.all);
        let pairs: Vec<_> =
            slots.map(|slot| [before, topology].map(|it| it.obstacles.all.at(slot))).collect();
        for &[old, new] in pairs.iter().filter(|_| topology.graphs.has_floors()) {
            let gone = old.filter(|old| new.is_none_or(|new| new.0 != old.0));
            self.obstacles.extend(gone.map(|(id, _)| (id, None)));
            self.obstacles.extend(new.map(|(id, it)| (id, Some(Obstacle::clone(it)))));
        }
        let obstacles = pairs.iter().flatten().flatten();
        let places = obstacles.flat_map(|(_, it)| copies(it.bounds(), topology.graphs.terrain()));
        for around in places.map(|(bounds, _)| touching(bounds, body)) {
            for (graph, stored) in topology.graphs.stored_in(around) {
                self.tasks.extend(stored.floors().map(|_| Task::Carve(graph)));
                let boxes =
                    (0..).zip(topology.layout(graph).map_or(&[][..], |layout| &layout.boxes));
                let near = boxes.filter(|(_, bounds)| bounds.intersects(&around));
                self.tasks.extend(near.map(|(region, _)| Task::Cover(graph, region)));
            }
            self.tasks.extend(
                topology.links.near(around).into_iter().map(|id| Task::Link(Links::slot_of(id))),
            );
        }
    }

    /// Returns the work that it took.
    fn perform(&mut self, task: Task) -> usize {
        match task {
            Task::Graph(graph) => return self.cost_graph(graph),
            Task::Cover(graph, region) => self.cover(graph, region),
            Task::Carve(graph) => return self.carve(graph),
            Task::Link(slot) => {
                self.cost_link(slot);
                return 8 * work::NODE;
            }
            Task::CostFloors => self.set_floors(),
        }
        work::REGION
    }

    fn cost_graph(&mut self, graph: u32) -> usize {
        let layout = self.layer.topology.layout(graph).cloned();
        let old = self.layer.graphs.entry(graph as usize).take();
        let old_floors = self.layer.floors.get(graph as usize).cloned().flatten();
        if old_floors.is_some() {
            *self.layer.floors.entry(graph as usize) = None;
        }
        self.has_lost_floor |= old.is_some();
        let Some(layout) = layout else { return work::NODE };
        let (new, work) = match &layout.floors {
            Some(floors) => self.add_floors(graph, &layout, floors, old_floors),
            None => (
                self.layer.graph_costs(graph, &layout),
                work::NODE * layout.cut.edges().node_count().max(1),
            ),
        };
        let cuts = new.cut.as_ref().zip(old.and_then(|old| old.cut));
        self.is_cheaper =
            self.is_cheaper || cuts.is_none_or(|(new, old)| !new.is_nowhere_cheaper_than(&old));
        self.layer.edge_floor = self.layer.edge_floor.and(new.floor);
        if let Some(cut) = &new.cut {
            self.revision.add_graph(graph, layout.first_region, cut.clone());
        }
        *self.layer.graphs.entry(graph as usize) = Some(new);
        for &index in layout.cut.crossing_edges() {
            self.set_crossing(LayerEdgeId::Edge { graph, index });
        }
        work
    }

    fn cover(&mut self, graph: u32, region: u32) {
        let Some(layout) = self.layer.topology.layout(graph).cloned() else { return };
        let covered = self.layer.covered_edges(&layout, region);
        let Some(old) = self.layer.cut(graph).filter(|cut| cut.covered(region) != covered) else {
            return;
        };

        let mut toggled = [old.covered(region), &covered].concat();
        toggled.retain(|index| layout.cut.crossing_edges().binary_search(index).is_ok());
        let mut cut = CostedCut::clone(old);
        cut.set_covered(region, &covered);
        let cut = Arc::new(cut);
        self.revision.update_graph(graph, cut.clone(), &[region]);
        if let Some(costs) = self.layer.graphs.entry(graph as usize) {
            costs.cut = Some(cut);
        }
        toggled.into_iter().for_each(|index| self.set_crossing(LayerEdgeId::Edge { graph, index }));
    }

    fn cost_link(&mut self, slot: u32) {
        let link = self.layer.topology.links.all.at(slot).map(|(_, link)| Arc::clone(link));
        let new = link.as_ref().map(|link| self.layer.link_costs(link));
        let old = std::mem::replace(self.layer.links.entry(slot as usize), new);
        self.has_lost_floor |= old.is_some_and(|old| new.is_none_or(|new| new.floor != old.floor));
        let Some((link, new)) = link.zip(new) else { return };

        self.is_cheaper |= old.is_none_or(|old| !new.is_nowhere_cheaper_than(&old));
        self.layer.edge_floor = self.layer.edge_floor.and(new.floor);
        (link.attached.directions().iter().filter(|_| new.ends.is_some()))
            .for_each(|&direction| self.set_crossing(LayerEdgeId::Link { slot, direction }));
    }

    fn set_crossing(&mut self, id: LayerEdgeId) {
        self.revision.set_crossing(id.into(), self.layer.crossing(id));
    }

    fn set_floors(&mut self) {
        let layer = &mut self.layer;
        if self.has_lost_floor {
            let graphs = layer.graphs.iter().flatten().map(|costs| costs.floor);
            let floors = graphs.chain(layer.links.iter().flatten().map(|costs| costs.floor));
            layer.edge_floor =
                floors.fold(empty_floor(&layer.topology), |all, floor| all.and(floor));
        }
        let steps = layer.grid().map(Grid::cost_floor);
        layer.floor = steps.map_or(layer.edge_floor, |steps| steps.and(layer.edge_floor));
        self.revision.set_floors(steps, layer.edge_floor);
    }
}
