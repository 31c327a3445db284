//! What goes into each tile of a layer's navmesh.
//!
//! A square has a tile if some floors reach into it, or if the grid needs an *apron* there. A tile has
//! all the ground of its square, with the terrain's, and answers to every solid near it.

use glam::{DVec2, Vec3, Vec3Swizzles};
use wayfold_core::internal::LeanSort;
use wayfold_core::{Bounds, NodeId, Obstacle, Profile};
use wayfold_navmesh::internal::{
    Apron, DoorLink, Land, Regions, Scenery, Shrunk, Square, TilePlan,
};
use wayfold_terrain::Grid;
use wayfold_terrain::internal::{Survey, ground_under, survey};

use super::Layer;
use super::link_ends::needs_mesh;
use crate::topology::{GuardedWay, Links, Topology, put_in_order, touching};

/// The widest cell on which there are aprons, in metres. One for a wider cell takes hundreds of tiles.
const WIDEST_CELL: f32 = 64.0;

/// One profile on one topology.
#[derive(Clone, Copy)]
pub(crate) struct Planner<'a> {
    pub(crate) topology: &'a Topology,
    pub(crate) grid: Option<&'a Grid>,
    pub(crate) profile: &'a Profile,
}

impl Layer {
    pub(super) fn planner(&self) -> Planner<'_> {
        Planner { topology: &self.topology, grid: self.grid(), profile: &self.profile }
    }
}

impl Planner<'_> {
    /// The squares under a box in which the grid may need an apron.
    pub(super) fn squares_with_aprons(self, bounds: Bounds) -> Vec<Square> {
        let Some(grid) = self.grid_with_aprons() else { return Vec::new() };
        let whole = grid.terrain().bounds();
        let bounds = Bounds {
            min: bounds.min.max(whole.min).with_y(0.0),
            max: bounds.max.min(whole.max).with_y(0.0),
        };
        let is_small = bounds.size().max_element() <= Square::SIZE;
        if bounds.is_empty() || !is_small && survey(grid, bounds).has_apron == [false; 2] {
            return Vec::new();
        }
        Square::under(bounds).collect()
    }

    /// The plan of a square's tile, if it needs one. `known` is its earlier one, whose polygons still hold
    /// unless it `is_reshaped`.
    pub(crate) fn plan(
        self,
        square: Square,
        known: Option<&TilePlan>,
        is_reshaped: bool,
    ) -> Option<TilePlan> {
        let survey =
            self.grid_with_aprons().map(|grid| survey(grid, square.bounds())).unwrap_or_default();
        let is_lasting = survey.has_apron[0] || self.has_floors_in(square);
        (is_lasting || survey.has_apron[1]).then_some(())?;
        let mesh = match known.filter(|_| !is_reshaped) {
            Some(known) => known.mesh.clone(),
            None => self.shrink(square)?.or_equal(known.map(|known| &known.mesh)),
        };
        let (link_ends, door_links) =
            if is_lasting { self.links_in(square) } else { Default::default() };
        let (obstacles, premium) = (self.obstacles_near(square), self.premium(square, is_lasting));
        Some(TilePlan {
            mesh,
            is_lasting,
            obstacles,
            link_ends,
            door_links,
            aprons: self.aprons(survey),
            premium,
        })
    }

    /// A tile with the ground and the obstacles of a square, whether or not that needs one.
    pub(super) fn plan_of_ground(self, square: Square) -> Option<TilePlan> {
        let (link_ends, door_links, aprons) = Default::default();
        let (mesh, obstacles) = (self.shrink(square)?, self.obstacles_near(square));
        Some(TilePlan {
            mesh,
            is_lasting: true,
            obstacles,
            link_ends,
            door_links,
            aprons,
            premium: [1.0, 0.0],
        })
    }

    /// The navmesh in and around a box, without obstacles or links.
    pub(crate) fn sketch(self, bounds: Bounds) -> Option<Regions> {
        let plans = Square::under(bounds).map(|square| {
            let plan = self.plan(square, None, true).filter(|plan| plan.is_lasting);
            let bare = |plan: TilePlan| {
                let [apron, _] = plan.aprons;
                TilePlan {
                    obstacles: Vec::new(),
                    link_ends: Vec::new(),
                    aprons: [apron, Apron::default()],
                    ..plan
                }
            };
            (square, plan.map(bare))
        });
        Some(Regions::new(self.profile, self.topology.scale).ok()?.revised(plans).0)
            .filter(|it| !it.is_empty())
    }

    fn grid_with_aprons(&self) -> Option<&Grid> {
        self.grid.filter(|grid| grid.terrain().cell_size().max_element() <= WIDEST_CELL)
    }

    fn has_floors_in(self, square: Square) -> bool {
        let near = self
            .topology
            .graphs
            .has_floors()
            .then(|| self.topology.graphs.stored_in(square.bounds().grown(1.0)));
        near.into_iter()
            .flatten()
            .filter_map(|(_, stored)| stored.floors())
            .any(|it| it.squares.binary_search(&square).is_ok())
    }

    fn shrink(self, square: Square) -> Option<Shrunk> {
        let bounds = Scenery::bounds_for(square, self.profile.radius);
        let mut scenery = self.topology.scenery(bounds);
        for (_, leaf) in self.topology.leaves.near(bounds) {
            match leaf.door_gate() {
                Some(gate) => scenery.doors.push((leaf.solid, gate)),
                None => scenery.boxes.push(leaf.solid),
            }
        }
        scenery.doors.sort_unstable_by_key(|(leaf, _)| leaf.center.to_array().map(f32::to_bits));
        scenery.doors.dedup();
        put_in_order(&mut scenery.boxes);
        scenery.land = self.grid.and_then(|grid| {
            let ground = ground_under(grid, bounds)?;
            Some(Land::new(
                ground.origin,
                grid.terrain().cell_size().as_dvec2(),
                ground.size,
                ground.cells.into_iter(),
            ))
        });
        Shrunk::new(&scenery, square, self.profile)
    }

    fn aprons(self, Survey { cells, joins, .. }: Survey) -> [Apron; 2] {
        let sample = |node: NodeId| {
            let terrain = self.grid?.terrain();
            let (column, row) = terrain.column_and_row(node);
            Some((node, terrain.sample(column, row)?))
        };
        let ([lasting, passing], [first, second]) =
            (cells, joins.map(|all| all.into_iter().filter_map(sample).collect()));
        [Apron { cells: lasting, joins: first }, Apron { cells: passing, joins: second }]
    }

    fn obstacles_near(self, square: Square) -> Vec<Obstacle> {
        let obstacles = &self.topology.obstacles;
        let body = wayfold_core::Body::new(self.profile.radius + 0.05, self.profile.height);
        let mut near: Vec<_> = obstacles.near(touching(square.bounds(), body)).collect();
        near.lean_sort_unstable_by_key(|&(id, shift)| (id, shift.to_array().map(f32::to_bits)));
        let copy = |(id, shift): (_, Vec3)| {
            let obstacle: &Obstacle = &obstacles.all[id];
            obstacle.moved_to(obstacle.center() + shift)
        };
        near.into_iter().map(copy).collect()
    }

    /// The points in a square at which links end on the navmesh, and the links of the doors near it.
    fn links_in(self, square: Square) -> (Vec<Vec3>, Vec<DoorLink>) {
        let (links, mut ends, mut doors) = (&self.topology.links, Vec::new(), Vec::new());
        for id in links.near(square.bounds().grown(self.profile.radius + GuardedWay::DOOR)) {
            let (stored, link) = (&links.all[id], &links.all[id].attached);
            let of_leaf = || self.topology.leaves.on(stored.guarded_way()?.ends)?.door_gate();
            if let Some(gate) = stored.gate.filter(|_| stored.is_doorway()).or_else(of_leaf) {
                doors.push(DoorLink {
                    number: Links::slot_of(id),
                    gate,
                    ends: [link.from.point, link.to.point],
                });
            }
            if !stored.is_doorway() && self.topology.is_for(stored, self.profile) {
                let points = [(link.from, link.link.from), (link.to, link.link.to)];
                let points = points
                    .into_iter()
                    .filter_map(|(end, given)| needs_mesh(&end, given, self.grid));
                ends.extend(points.filter(|point| Square::at(point.xz().as_dvec2()) == square));
            }
        }
        ends.lean_sort_unstable_by_key(|point| point.to_array().map(f32::to_bits));
        ends.dedup();
        (ends, doors)
    }

    /// A search pays as much for a tile's land as it would on the grid at worst, so the grid keeps the
    /// routes that it can serve. A tile that only obstacles have brought about must undercut no step that
    /// the landmarks were measured on, so it pays for its steepest slope too.
    fn premium(self, square: Square, is_lasting: bool) -> [f64; 2] {
        let Some(grid) = self.grid else { return [1.0, 0.0] };
        let (terrain, cell) = (grid.terrain(), grid.terrain().cell_size().as_dvec2());
        let between = |straight: DVec2| (straight + cell.normalize()).normalize().dot(straight);
        let zigzag = between(DVec2::X).min(between(DVec2::Y)).recip();
        let surcharge =
            if self.profile.clearance > 0.0 { f64::from(self.profile.clearance_cost) } else { 0.0 };
        let [columns, rows] = terrain.cells_under(square.bounds());
        let cells = rows
            .take_while(|_| !is_lasting)
            .flat_map(|row| columns.clone().map(move |column| (column, row)));
        let steepest = cells
            .filter_map(|(column, row)| terrain.gradient(column, row))
            .fold(0.0, f64::max)
            .min(2.0);
        let factor = zigzag * (1.0 + steepest * steepest).sqrt();
        [factor, factor * (surcharge + steepest * f64::from(self.profile.climb_cost))]
    }
}
