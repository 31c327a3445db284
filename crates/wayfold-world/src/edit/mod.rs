//! A batch of changes, and the next snapshot that it yields.
//!
//! 1. The batch changes a clone of the topology. For the history that routes and caches read, it
//!    notes where, and whether a cost may have fallen. The layers are told nothing.
//! 2. Each named layer compares its topology with the new one, pointer by pointer. From the chunks,
//!    graphs, links and obstacles that differ it finds the tiles, edges and crossings whose costs
//!    do. An unnamed layer does the same when it is next used, and a new one starts from nothing,
//!    so there is one way to make a layer, and it can be sliced.
//! 3. A [`Revision`](wayfold_region::Revision) of the hierarchy makes those regions again, and
//!    brings the islands up to date.
//! 4. Tables are built, or put off. If some step is now cheaper than when the landmarks were
//!    measured, they allow for that, or are dropped.

mod graphs;
mod ground;

mod stored;

mod waypoints;

use std::collections::BTreeMap;
use std::sync::Arc;

use wayfold_core::internal::LeanSort;
use wayfold_core::{Bounds, GateId, GraphId, NotLoaded, Obstacle, ObstacleId, RegionId};
use wayfold_link::Gate;
use wayfold_region::internal::HierarchyExt;

use crate::draft::Draft;
use crate::layer::Update;
use crate::topology::Topology;
use crate::{BuildError, Snapshot};
use waypoints::WaypointEdit;

/// A batch of changes to a [`Snapshot`]. A call that fails leaves the batch as it was.
#[derive(Clone, Debug)]
#[must_use = "an edit does nothing until it is committed"]
pub struct SnapshotEdit {
    before: Snapshot,
    draft: Draft,
    waypoint_edits: BTreeMap<GraphId, WaypointEdit>,
    /// The sectors that were missed by a change which cannot fail.
    missed: Option<NotLoaded>,
}

/// What an edit changed.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Report {
    /// The version of the world that it made.
    pub version: u64,
    /// The regions that changed for some named profile, by rising id.
    pub regions: Vec<RegionId>,
    /// Boxes around all that came, moved, went or changed.
    pub bounds: Vec<Bounds>,
    /// The gates that it set.
    pub gates: Vec<GateId>,
    /// Whether it made some way so much cheaper that the landmarks of a named profile
    /// were dropped. Routes are still exact, and long ones are slower until a refresh.
    pub dropped_landmarks: bool,
}

impl SnapshotEdit {
    /// An empty batch.
    pub fn new(before: &Snapshot) -> Self {
        let draft = Draft::new(Topology::clone(&before.topology), before.gates.clone());
        Self { before: before.clone(), draft, waypoint_edits: BTreeMap::new(), missed: None }
    }

    /// Makes a change. In a streamed world it fails, and leaves the batch as it was, if it misses a sector.
    #[inline]
    pub fn watched<T>(
        &mut self,
        change: impl FnOnce(&mut Self) -> Result<T, BuildError>,
    ) -> Result<T, BuildError> {
        if self.before.pages().is_none() {
            return change(self);
        }
        let mut next = self.clone();
        let outcome = self.before.watch(|| change(&mut next))?;
        *self = next;
        Ok(outcome)
    }

    /// Takes something out, and says whether it was there. If that misses a sector, the commit fails.
    pub fn watched_removal(&mut self, remove: impl FnOnce(&mut Self) -> bool) -> bool {
        let mut was_there = false;
        if let Err(missed) = self.before.clone().watch(|| {
            was_there = remove(self);
            Ok(())
        }) {
            self.missed.get_or_insert(missed);
        }
        was_there
    }

    /// Adds an obstacle.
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

    /// Makes the next snapshot, with the tables of the regions that changed built again.
    pub fn commit(self) -> Result<(Snapshot, Report), BuildError> {
        let (snapshot, report) = self.apply()?;
        for (_, layer) in &snapshot.profiles.named {
            let count = report
                .regions
                .partition_point(|region| region.index() < layer.hierarchy.region_count());
            layer.hierarchy.build_tables_of(&report.regions[..count]);
        }
        Ok((snapshot, report))
    }

    /// As [`Self::commit`], but leaves the tables for [`Snapshot::build_tables`].
    pub fn commit_lazily(self) -> Result<(Snapshot, Report), BuildError> {
        let (mut snapshot, report) = self.apply()?;
        snapshot.missing_tables.add(&report.regions);
        Ok((snapshot, report))
    }

    fn apply(mut self) -> Result<(Snapshot, Report), BuildError> {
        self.missed.take().map_or(Ok(()), Err)?;
        self.before.clone().watch(|| self.next_snapshot())
    }

    fn next_snapshot(mut self) -> Result<(Snapshot, Report), BuildError> {
        self.finish_waypoint_edits()?;

        let (topology, gates, mut change) = self.draft.finish()?;
        let (topology, mut regions, mut dropped_landmarks) =
            (Arc::new(topology), Vec::new(), false);
        let profiles = self.before.profiles.next(|layer| {
            let updated = Update::between(layer, &topology).finish();
            dropped_landmarks |=
                layer.hierarchy.has_landmarks() && !updated.layer.hierarchy.has_landmarks();
            regions.extend(updated.regions);
            // A navmesh gets other nodes where it changes, and a place may come to another.
            change.lowers |= updated.has_changed_mesh;
            updated.layer
        });
        regions.lean_sort_unstable();
        regions.dedup();

        let (bounds, set_gates) = (change.bounds.clone(), change.gates.clone());
        let history = self.before.history.with(change);
        let report = Report {
            version: history.version(),
            regions,
            bounds,
            gates: set_gates,
            dropped_landmarks,
        };
        Ok((
            Snapshot { topology, profiles: Arc::new(profiles), gates, history, ..self.before },
            report,
        ))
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
