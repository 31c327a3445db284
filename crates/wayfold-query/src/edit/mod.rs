//! A batch of changes, and the next world that it yields.

mod draft;
mod graphs;
mod ground;
mod settle;
mod stored;
mod structures;
mod waypoints;

pub(crate) use draft::{Draft, first_nodes};

use std::collections::BTreeMap;
use std::sync::Arc;

use wayfold_core::{Bounds, GateId, GraphId, LinkId, Obstacle, ObstacleId, RegionId};
use wayfold_link::Gate;

use crate::layer::Update;
use crate::world::Topology;
use crate::{BuildError, World};
use wayfold_region::internal::HierarchyExt;
use waypoints::Rewiring;

/// A batch of changes to a [`World`]. Nothing happens until it is committed, and then all of it
/// does: a call that fails leaves the batch as it was, and the world that it began from never
/// changes.
///
/// ```
/// use wayfold_query::core::Obstacle;
/// use wayfold_query::terrain::{Heightfield, Terrain};
/// use wayfold_query::{Agent, Request, World};
///
/// let world = World::from_terrain(Terrain::new(Heightfield::flat(64, 64)?))?;
/// let request = Request::new([2.0, 8.0], [60.0, 8.0]);
/// let route = world.route(&request)?.into_route()?;
///
/// let mut edit = world.edit();
/// let boulder = edit.add_obstacle(Obstacle::circle([24.0, 1.0, 8.0], 3.0, 2.0))?;
/// let (world, report) = edit.commit()?;
///
/// assert_eq!(report.regions.len(), 1);
/// assert!(world.is_stale(&route, &Agent::new()));
/// assert!(world.route(&request)?.into_route()?.cost() > route.cost());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "an edit does nothing until it is committed"]
pub struct Edit {
    world: World,
    draft: Draft,
    rewirings: BTreeMap<GraphId, Rewiring>,
    /// The links that the user has added since the blocks were settled.
    new_links: Vec<LinkId>,
}

/// What an edit changed.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Report {
    /// The [version](World::version) of the world that it made.
    pub version: u64,
    /// The regions that changed for some named profile, by rising id.
    pub regions: Vec<RegionId>,
    /// Boxes around all that came, moved, went or changed.
    pub bounds: Vec<Bounds>,
    /// The gates that it set.
    pub gates: Vec<GateId>,
    /// Whether it made some way cheaper than the landmarks of a named profile allow, so that they
    /// were dropped. Routes are still exact, and long ones are slower until a [`World::refresh`].
    pub dropped_landmarks: bool,
}

impl Edit {
    pub(crate) fn new(world: &World) -> Self {
        let draft = Draft::new(Topology::clone(&world.topology), world.gates.clone());
        Self { world: world.clone(), draft, rewirings: BTreeMap::new(), new_links: Vec::new() }
    }

    /// Adds an obstacle. It blocks the cells, edges and doorways that it covers, and may overlap
    /// others or be off the world. In a wrapping world its center is brought onto the terrain.
    pub fn add_obstacle(
        &mut self,
        obstacle: impl Into<Obstacle>,
    ) -> Result<ObstacleId, BuildError> {
        self.put_obstacle(None, obstacle.into())
    }

    /// Gives an obstacle another shape, or another place.
    pub fn set_obstacle(
        &mut self,
        id: ObstacleId,
        obstacle: impl Into<Obstacle>,
    ) -> Result<(), BuildError> {
        let old = self.obstacle(id)?.bounds();
        self.put_obstacle(Some(id), obstacle.into())?;
        self.draft.touch(old);
        self.draft.change.lowers = true;
        Ok(())
    }

    /// Moves an obstacle's center.
    pub fn move_obstacle(
        &mut self,
        id: ObstacleId,
        center: impl Into<glam::Vec3>,
    ) -> Result<(), BuildError> {
        self.set_obstacle(id, self.obstacle(id)?.moved_to(center))
    }

    /// Removes an obstacle, and says whether it was there.
    pub fn remove_obstacle(&mut self, id: ObstacleId) -> bool {
        let Topology { obstacles, graphs, .. } = &mut self.draft.topology;
        let removed = obstacles.remove(id, graphs.terrain_mut());
        self.draft.change.lowers |= removed.is_some();
        removed.inspect(|obstacle| self.draft.touch(obstacle.bounds())).is_some()
    }

    /// Opens or shuts a gate.
    pub fn set_gate_open(&mut self, name: &str, open: bool) -> Result<(), BuildError> {
        let unknown = || BuildError::Missing { what: format!("gate named {name:?}") };
        let gate = self.draft.gates.id(name).ok_or_else(unknown)?;
        self.draft.gates.set_open(gate, open);
        self.draft.change.gates.push(gate);
        Ok(())
    }

    /// Gives a gate a state and a key. It need not exist yet.
    pub fn set_gate(&mut self, name: &str, gate: Gate) {
        let gate = self.draft.gates.set(name, gate);
        self.draft.change.gates.push(gate);
    }

    /// Makes the next world, with the tables of the regions that changed built again.
    pub fn commit(self) -> Result<(World, Report), BuildError> {
        let (world, report) = self.apply()?;
        for (_, layer) in &world.profiles.named {
            layer.hierarchy.build_tables_of(&report.regions);
        }
        Ok((world, report))
    }

    /// As [`Self::commit`], but leaves the tables, which are most of the work, for
    /// [`World::build_tables`] or for the first search that needs each. Answers are the same.
    pub fn commit_lazily(self) -> Result<(World, Report), BuildError> {
        let (mut world, report) = self.apply()?;
        world.unbuilt.add(&report.regions);
        Ok((world, report))
    }

    fn apply(mut self) -> Result<(World, Report), BuildError> {
        self.finish_rewiring()?;
        self.settle()?;
        let (topology, gates, change) = self.draft.finish()?;
        let (topology, mut regions, mut dropped_landmarks) =
            (Arc::new(topology), Vec::new(), false);
        let profiles = self.world.profiles.next(|layer| {
            let updated = Update::between(layer, &topology).finish();
            dropped_landmarks |=
                layer.hierarchy.has_landmarks() && !updated.layer.hierarchy.has_landmarks();
            regions.extend(updated.regions);
            updated.layer
        });
        regions.sort_unstable();
        regions.dedup();

        let (bounds, set_gates) = (change.bounds.clone(), change.gates.clone());
        let history = self.world.history.with(change);
        let report = Report {
            version: history.version(),
            regions,
            bounds,
            gates: set_gates,
            dropped_landmarks,
        };
        Ok((World { topology, profiles: Arc::new(profiles), gates, history, ..self.world }, report))
    }

    fn obstacle(&self, id: ObstacleId) -> Result<&Obstacle, BuildError> {
        let stale = || BuildError::Missing { what: "such obstacle".to_owned() };
        self.draft.topology.obstacles.all.get(id).map(|obstacle| &**obstacle).ok_or_else(stale)
    }

    fn put_obstacle(
        &mut self,
        id: Option<ObstacleId>,
        mut obstacle: Obstacle,
    ) -> Result<ObstacleId, BuildError> {
        obstacle.validate().map_err(|error| match obstacle.name() {
            Some(name) => error.of(format_args!("obstacle {name:?}")),
            None => error.of("an obstacle"),
        })?;
        if let Some(terrain) = self.draft.topology.graphs.terrain() {
            obstacle = obstacle.moved_to(terrain.wrapped(obstacle.center()));
        }
        self.draft.touch(obstacle.bounds());
        let Topology { obstacles, graphs, .. } = &mut self.draft.topology;
        Ok(obstacles.set(id, obstacle, graphs.terrain_mut()))
    }
}
