//! Making a layer: from nothing for a new profile, or from the layer of another snapshot.

mod changes;
mod mesh;
mod tasks;

pub(crate) use mesh::TILE;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use wayfold_core::{InvalidValue, Profile, RegionId, work};
use wayfold_navmesh::Floors;
use wayfold_navmesh::internal::{Regions, Square, TilePlan};

use wayfold_region::internal::{HierarchyExt, Revision};
use wayfold_terrain::Grid;
use wayfold_terrain::internal::GridDraft;

use super::Layer;
use super::excerpt::Excerpt;

use crate::topology::{Graphs, Links, Topology};

/// The work of making a layer, which can be done a slice at a time.
#[derive(Debug)]
pub(crate) struct Update {
    /// It has the new topology at once, and the new hierarchy last.
    layer: Layer,
    grid: Option<GridDraft>,
    /// The squares that are left to plan, each with whether its solids or its ground have changed.
    squares: BTreeMap<Square, bool>,
    plans: Vec<(Square, Option<TilePlan>)>,
    tasks: BTreeSet<Task>,
    revision: Revision,
    /// Whether some cost in a graph or in the navmesh has fallen below what the landmarks were measured on.
    is_cheaper: bool,
    /// Whether more than obstacles have changed.
    is_lasting: bool,
    /// Whether the floor of the edges may have risen, and so has to be found again.
    has_lost_floor: bool,
    is_mesh_lifted: bool,
    has_changed_mesh: bool,
}

/// In the order in which they are done.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Task {
    Graph(u32),
    /// Finding the edges that the fixed world closes, in a region of a graph.
    Wall(u32, u32),
    /// Finding those that obstacles cover.
    Cover(u32, u32),
    Mesh,
    Link(u32),
    CostFloors,
}

pub(crate) struct Updated {
    pub(crate) layer: Layer,
    /// The regions that have changed, by rising id.
    pub(crate) regions: Vec<RegionId>,
    pub(crate) has_changed_mesh: bool,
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
        let mut update = Self::of(Layer::empty(topology, profile));
        update.grid = draft;
        grid.into_iter().for_each(|grid| update.add_terrain(grid));
        for (graph, stored) in topology.graphs.all_stored() {
            update.plan_graph(graph);
            update.squares.extend(
                stored.solid.iter().flat_map(|it| &it.squares).map(|&square| (square, true)),
            );
        }
        update
            .tasks
            .extend(topology.links.all.iter().map(|(id, _)| Task::Link(Links::slot_of(id))));
        Ok(update)
    }

    /// For the layer of the same profile in another snapshot, earlier or later. It takes time in
    /// proportion to what differs, and keeps what it can of the landmarks.
    pub(crate) fn between(layer: &Layer, topology: &Arc<Topology>) -> Self {
        let mut update = Self::of(Layer { topology: Arc::clone(topology), ..layer.clone() });
        update.follow_changes(&layer.topology);
        update
    }

    /// Has a new layer be of an excerpt, with a navmesh that has no tiles yet.
    pub(super) fn within(mut self, excerpt: Arc<Excerpt>, mesh: Option<Regions>) -> Self {
        self.is_mesh_lifted = mesh.is_some();
        (self.layer.excerpt, self.layer.mesh) = (Some(excerpt), mesh.map(Arc::new));
        self
    }

    /// Does about this much of the work, and at least one step, and returns how much it did.
    pub(crate) fn advance(&mut self, budget: usize) -> usize {
        let mut spent = 0;
        while !self.is_done() && spent < budget.max(1) {
            let left = budget.saturating_sub(spent);
            spent += if let Some(draft) = &mut self.grid {
                draft.step().into_iter().for_each(|grid| self.add_terrain(grid));
                work::REGION
            } else if !self.squares.is_empty() {
                let (known, count) = (self.plans.len(), self.plan_squares((left / TILE).max(1)));
                count * work::NODE + (self.plans.len() - known) * TILE
            } else if let Some(task) = self.tasks.pop_first() {
                self.perform(task)
            } else {
                self.revision.advance(left)
            };
        }
        spent
    }

    /// It stops short once it has missed a sector, and its layer is then of no use.
    pub(crate) fn is_done(&self) -> bool {
        self.revision.is_done() || self.layer.topology.lacks_sectors()
    }

    /// Does the rest of the work.
    pub(crate) fn finish(mut self) -> Updated {
        self.advance(usize::MAX);
        if self.layer.topology.lacks_sectors() {
            return Updated { layer: self.layer, regions: Vec::new(), has_changed_mesh: false };
        }
        let (hierarchy, regions) = self.revision.finish();
        let hierarchy = match self.layer.landmark_basis.as_ref().filter(|_| !self.is_cheaper) {
            Some(then) => hierarchy
                .with_cheaper_regions(&regions, &|now, id| then.is_undercut(&self.layer, now, id)),
            None => hierarchy,
        };
        let layer = Layer { hierarchy, ..self.layer };
        let is_blind = self.is_cheaper || !layer.hierarchy.has_landmarks();
        let layer = if is_blind { layer.without_landmarks() } else { layer };
        let layer = if self.is_lasting && !layer.topology.lacks_sectors() {
            layer.rebased()
        } else {
            layer
        };
        Updated { layer, regions, has_changed_mesh: self.has_changed_mesh }
    }

    fn of(layer: Layer) -> Self {
        Self {
            revision: layer.hierarchy.revise(),
            layer,
            grid: None,
            squares: BTreeMap::new(),
            plans: Vec::new(),
            tasks: [Task::Mesh, Task::CostFloors].into(),
            is_cheaper: false,
            is_lasting: false,
            has_lost_floor: false,
            is_mesh_lifted: false,
            has_changed_mesh: false,
        }
    }

    fn add_terrain(&mut self, grid: Grid) {
        let tiles = Arc::new(self.layer.topology.tiles_of(grid));
        self.revision.add_graph(Graphs::TERRAIN, RegionId(0), tiles.clone());
        (self.layer.tiles, self.grid) = (Some(tiles), None);
        self.survey_all();
    }

    fn plan_graph(&mut self, graph: u32) {
        self.tasks.insert(Task::Graph(graph));
        let regions =
            0..self.layer.topology.layout(graph).map_or(0, |layout| layout.region_count());
        self.tasks.extend(
            regions.flat_map(|region| [Task::Wall(graph, region), Task::Cover(graph, region)]),
        );
    }
}
