//! The steps that bring a layer's navmesh up to date.

use std::sync::Arc;

use wayfold_core::internal::partition::Partition;
use wayfold_core::{Bounds, work};
use wayfold_navmesh::internal::{Regions, Revised, Scenery, Square};
use wayfold_region::internal::map_each;
use wayfold_terrain::internal::{crowded_areas, survey_range};

use super::{Task, Update};
use crate::layer::LayerEdgeId;
use crate::layer::edge::mesh_address;
use crate::topology::{Graphs, GuardedWay, Links};

/// The work of making one tile.
pub(crate) const TILE: usize = 4 * work::TABLE;

impl Update {
    /// How many squares are still to be planned. It is known once there is a grid.
    pub(crate) fn squares_left(&self) -> usize {
        self.squares.len()
    }

    /// Plans up to so many squares, on all cores, and says how many it did.
    pub(crate) fn plan_squares(&mut self, most: usize) -> usize {
        let due: Vec<_> = (0..most).map_while(|_| self.squares.pop_first()).collect();
        let (layer, count) = (&self.layer, due.len());
        let plan = |(square, is_reshaped)| {
            let (square, known): (Square, _) =
                (square, layer.mesh().and_then(|it| it.plan(square)));
            let is_covered = layer.excerpt.as_ref().is_none_or(|it| it.covers(square.bounds()));
            (square, is_covered.then(|| layer.planner().plan(square, known, is_reshaped)).flatten())
        };
        // Most edits are of a lone obstacle, and are not worth waking a thread for.
        let is_light =
            due.iter().filter(|(_, is_reshaped)| *is_reshaped).count() < 2 && count <= 16;
        let plans =
            if is_light { due.into_iter().map(plan).collect() } else { map_each(due, plan) };
        self.plans.extend(plans.into_iter().filter(|(square, plan)| {
            plan.as_ref() != layer.mesh().and_then(|it| it.plan(*square))
        }));
        count
    }

    /// Lists the squares of a new layer that may have aprons.
    pub(super) fn survey_all(&mut self) {
        let mut squares = std::collections::BTreeSet::new();
        for area in self.layer.grid().into_iter().flat_map(crowded_areas) {
            squares.extend(self.layer.planner().squares_with_aprons(area));
        }
        self.squares.extend(squares.into_iter().map(|square| (square, true)));
    }

    /// Has the squares planned again on which a change in some bounds may bear. If it `is_lasting`, their
    /// polygons are made again too.
    pub(super) fn replan(&mut self, bounds: Bounds, is_lasting: bool) {
        let (layer, radius) = (&self.layer, self.layer.profile.radius);
        let around = bounds.grown(layer.grid().map_or(0.0, survey_range).max(radius + 1.0));
        let tiles = layer.mesh().into_iter().flat_map(|mesh| mesh.squares_in(around));
        for square in layer.planner().squares_with_aprons(around).into_iter().chain(tiles) {
            *self.squares.entry(square).or_default() |=
                is_lasting && Scenery::bounds_for(square, radius).intersects(&bounds);
        }
    }

    /// The same where only the ends of links have changed.
    pub(super) fn reanchor(&mut self, bounds: Bounds) {
        let tiles = self.layer.mesh().into_iter().flat_map(|mesh| {
            mesh.squares_in(bounds.grown(self.layer.profile.radius + GuardedWay::DOOR))
        });
        tiles.for_each(|square| _ = self.squares.entry(square).or_default());
    }

    /// Takes the navmesh out of the hierarchy, since its regions are to have other ids.
    pub(super) fn lift_mesh(&mut self) {
        self.revision.remove_graph(Graphs::MESH);
        (self.is_mesh_lifted, self.is_cheaper) = (true, true);
    }

    /// Gives the navmesh the plans that have been made, and returns the work that it took.
    pub(super) fn revise_mesh(&mut self) -> usize {
        let (mut plans, old) = (std::mem::take(&mut self.plans), self.layer.mesh.clone());
        let empty =
            || Regions::new(&self.layer.profile, self.layer.topology.scale).ok().map(Arc::new);
        let Some(known) = (!plans.is_empty() || self.is_mesh_lifted)
            .then(|| old.clone().or_else(empty))
            .flatten()
        else {
            return 0;
        };
        let mut room = Regions::MOST_TILES.saturating_sub(known.tile_count());
        plans.retain(|(square, _)| {
            known.plan(*square).is_some()
                || room.checked_sub(1).inspect(|&left| room = left).is_some()
        });
        let (new, Revised { regions, moved_anchors, lost, mut gained, is_lasting }) =
            known.revised(plans);
        if self.layer.topology.lacks_sectors() {
            return 0;
        }
        let (new, is_in_hierarchy) = (Arc::new(new), old.is_some() && !self.is_mesh_lifted);
        if !is_in_hierarchy
            && (0..new.region_count()).filter(|&region| !new.need(region)).count() > 0
        {
            return 0;
        }
        self.is_cheaper |= is_lasting;
        self.has_changed_mesh = true;
        for crossing in lost.into_iter().filter(|_| is_in_hierarchy) {
            self.revision.remove_crossing(
                LayerEdgeId::Mesh(crossing.id).into(),
                mesh_address(crossing.from),
                mesh_address(crossing.to),
            );
        }
        if is_in_hierarchy {
            self.revision.update_graph(Graphs::MESH, new.clone(), &regions);
        } else {
            self.revision.add_graph(
                Graphs::MESH,
                self.layer.topology.first_mesh_region,
                new.clone(),
            );
            gained = new.crossings().collect();
        }
        self.layer.mesh = Some(new).filter(|mesh| !mesh.is_empty());
        gained.iter().for_each(|crossing| self.set_crossing(LayerEdgeId::Mesh(crossing.id)));

        let (links, reach) = (&self.layer.topology.links, 2.0 * self.layer.profile.radius + 1.0);
        let near = |square: &Square| links.near(square.bounds().grown(reach));
        let due: Vec<_> = if is_in_hierarchy {
            moved_anchors.iter().flat_map(near).collect()
        } else if old.is_some() || is_lasting {
            links.all.iter().map(|(id, _)| id).collect()
        } else {
            Vec::new()
        };
        self.tasks.extend(due.into_iter().map(|id| Task::Link(Links::slot_of(id))));
        work::REGION * regions.len()
    }
}
