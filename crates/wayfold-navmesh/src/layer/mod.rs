//! The navmesh of one profile, and the questions that need no search.
//!
//! A layer is a list of tiles. Each holds its polygons, which are shared and in the tile's own
//! frame, and beside them what depends on where it lies: the *portals* into other polygons, and the
//! *nodes* on those portals that a search runs over.

mod build;

mod landmarks;
mod linked;
mod obstacles;
mod place;
mod relink;
mod sample;
mod slots;
mod snap;
mod tiles;
mod walk;
mod walls;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use glam::{Vec2, Vec3};
use wayfold_core::internal::paged::{Guard, PagedSlice};
use wayfold_core::{AreaId, GateId, Obstacle, ObstacleId, Profile};

use crate::agent::Agent;

pub(crate) use landmarks::Marks;
pub(crate) use linked::{Portal, Tile};
pub use place::{Place, PolygonId};
pub(crate) use relink::Draft;
pub(crate) use slots::Slots;
pub use walk::Walk;

/// Floors as one profile sees them: convex polygons on which the agent is a point.
///
/// Make one with [`Floors::layer`](crate::Floors::layer). A clone shares its tiles with the original until either is
/// edited, and keeps no hold on the floors.
#[derive(Clone)]
pub struct Layer {
    pub(crate) agent: Agent,
    /// By slot. One that no square has is empty.
    pub(crate) tiles: PagedSlice<Arc<Tile>>,
    /// The slots of the tiles that are there without obstacles, and then of those that a world has
    /// meshed for its obstacles.
    pub(crate) slots: [Arc<Slots>; 2],
    /// If it has the tiles of some sectors only, what tells whether a square may lack its own.
    pub(crate) guard: Option<Guard>,
    rules: Arc<Rules>,
    /// Whether gates are shut, but for those of the list, which is in order.
    are_shut: bool,
    other_gates: Vec<GateId>,
    /// All that follows serves only a layer that is searched by itself, and not as part of a world.
    uncarved: PagedSlice<Arc<Tile>>,
    /// The number of each tile's first portal, and then how many there are.
    pub(crate) first_portals: Vec<u32>,
    /// What one unit of a landmark's distance costs.
    pub(crate) mark_unit: f32,
    least_rate: f32,
    /// The area of the tiles up to and with each.
    areas_so_far: Vec<f64>,
    obstacles: BTreeMap<ObstacleId, Obstacle>,
    gate_names: Arc<[String]>,
}

/// What follows from the profile alone.
struct Rules {
    profile: Profile,
    /// What a metre of each area costs.
    rates: [f32; 256],
    empty: Arc<Tile>,
}

/// A polygon of a [`Layer`], for drawing and export.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Polygon {
    /// Its name in the layer.
    pub id: PolygonId,
    /// Its corners, on the floor. It is convex in plan, but the floor between may be uneven.
    pub corners: Vec<Vec3>,
    /// Its area.
    pub area: AreaId,
    /// The gate of the door that it lies under.
    pub gate: Option<GateId>,
    /// Polygons of different islands have no route between them, whatever is open or removed.
    pub island: u32,
}

impl Layer {
    /// The profile that it was made for.
    pub fn profile(&self) -> &Profile {
        &self.rules.profile
    }

    /// Every polygon.
    pub fn polygons(&self) -> impl Iterator<Item = Polygon> + '_ {
        self.polygon_ids().map(|id| self.polygon(id))
    }

    pub(crate) fn polygon(&self, id: PolygonId) -> Polygon {
        let (tile, index) = (self.tile(id), id.index());
        let lift = |corner: &Vec2| tile.lift(index, corner.as_dvec2());
        let (area, gate) = (tile.mesh.polygons[index].area, tile.mesh.polygons[index].gate);
        let corners = tile.mesh.corners(index).iter().map(lift).collect();
        Polygon { id, corners, area, gate, island: tile.islands.get(index).copied().unwrap_or(0) }
    }

    /// The owner of a polygon.
    #[inline]
    pub(crate) fn owner(&self, polygon: PolygonId) -> u32 {
        self.tile(polygon).mesh.polygons[polygon.index()].owner
    }

    /// The gate of the doors with this name.
    pub fn gate(&self, name: &str) -> Option<GateId> {
        let index = self.gate_names.binary_search_by(|other| other.as_str().cmp(name)).ok()?;
        Some(GateId(index as u32))
    }

    /// Shuts or opens a gate for this layer's own routes and walks. All are open at first.
    pub fn set_shut(&mut self, gate: GateId, is_shut: bool) {
        match self.other_gates.binary_search(&gate) {
            Ok(at) if is_shut == self.are_shut => _ = self.other_gates.remove(at),
            Err(at) if is_shut != self.are_shut => self.other_gates.insert(at, gate),
            _ => {}
        }
    }

    /// The heap memory that it holds.
    pub fn bytes(&self) -> usize {
        self.bytes_with(&self.uncarved)
    }

    /// The same, with the tiles that its own were carved from.
    pub(crate) fn bytes_with(&self, uncarved: &PagedSlice<Arc<Tile>>) -> usize {
        let tile = |(slot, now): (usize, &Arc<Tile>)| {
            let whole = Tile::bytes_with_mesh;
            let Some(before) = uncarved.get(slot) else { return whole(now) };
            let relinked = if Arc::ptr_eq(now, before) { 0 } else { now.bytes() };
            whole(before)
                + relinked
                + if Arc::ptr_eq(&now.mesh, &before.mesh) { 0 } else { now.mesh.bytes() }
        };
        let used = self.tiles.own().filter(|(_, tile)| !Arc::ptr_eq(tile, &self.rules.empty));
        used.map(tile).sum::<usize>()
            + 2 * self.tiles.len() * size_of::<usize>()
            + size_of_val(&*self.first_portals)
            + size_of_val(&*self.areas_so_far)
            + self.slots.iter().map(|slots| slots.bytes()).sum::<usize>()
            + self.obstacles.len() * size_of::<(ObstacleId, Obstacle)>()
            + size_of::<Rules>()
    }

    #[inline(always)]
    pub(crate) fn tile(&self, polygon: PolygonId) -> &Tile {
        &self.tiles[polygon.tile()]
    }

    /// What a metre of a polygon costs.
    pub(crate) fn rate(&self, polygon: PolygonId) -> f32 {
        self.rules.rates[usize::from(self.tile(polygon).mesh.polygons[polygon.index()].area.0)]
    }

    pub(crate) fn least_rate(&self) -> f32 {
        self.least_rate
    }

    /// Whether a polygon lies under a door that is shut, or in a sector that is not loaded.
    pub(crate) fn is_barred(&self, polygon: PolygonId) -> bool {
        let polygon = self.tile(polygon).mesh.polygons.get(polygon.index());
        polygon.is_none_or(|it| it.gate.is_some_and(|gate| self.is_shut(gate)))
    }

    /// The tile of a slot that no square has.
    pub(crate) fn empty_tile(&self) -> &Arc<Tile> {
        &self.rules.empty
    }

    fn is_shut(&self, gate: GateId) -> bool {
        self.are_shut != self.other_gates.binary_search(&gate).is_ok()
    }

    /// The same layer with every door shut, or open.
    pub(crate) fn with_doors(&self, are_shut: bool) -> Self {
        Self { are_shut, other_gates: Vec::new(), ..self.clone() }
    }

    #[inline(always)]
    pub(crate) fn portals(&self, polygon: PolygonId) -> &[Portal] {
        self.tile(polygon).portals_of(polygon.index())
    }

    fn polygon_ids(&self) -> impl Iterator<Item = PolygonId> + '_ {
        self.tiles.iter().enumerate().flat_map(|(at, tile)| {
            (0..tile.mesh.polygons.len()).map(move |index| PolygonId::new(at, index))
        })
    }

    /// Counts the portals and the area again, after tiles have changed.
    fn recount(&mut self) {
        let (mut next, mut area) = (0, 0.0);
        self.first_portals = vec![next];
        self.areas_so_far.clear();
        for tile in self.tiles.iter() {
            next += tile.portals.len() as u32;

            area += tile.mesh.area;
            self.first_portals.push(next);
            self.areas_so_far.push(area);
        }
    }
}

impl fmt::Debug for Layer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Layer")
            .field("tiles", &self.tiles.len())
            .field("polygons", &self.polygon_ids().count())
            .field("obstacles", &self.obstacles.len())
            .finish_non_exhaustive()
    }
}
