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
mod sample;
mod snap;
mod tiles;
mod walk;
mod walls;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use glam::{IVec2, Vec2, Vec3};
use wayfold_core::{AreaId, GateId, Obstacle, ObstacleId, Profile};

use crate::agent::Agent;
use crate::bake::Doorway;
use crate::grid::Grid;
use crate::plan::Rect;
pub(crate) use landmarks::Marks;
pub(crate) use linked::{Portal, Tile};
pub use place::{Place, PolygonId};
pub use walk::Walk;

/// Floors as one profile sees them: convex polygons on which the agent is a point.
///
/// Make one with [`Floors::layer`](crate::Floors::layer). A clone shares its tiles with the original until either is
/// edited, and keeps no hold on the floors.
#[derive(Clone)]
pub struct Layer {
    pub(crate) agent: Agent,
    pub(crate) tiles: Vec<Arc<Tile>>,
    /// The number of each tile's first portal, and then how many there are.
    pub(crate) first_portals: Vec<u32>,
    /// What one unit of a landmark's distance costs.
    pub(crate) mark_unit: f32,
    /// The area of the tiles up to and with each.
    areas_so_far: Vec<f64>,
    obstacles: BTreeMap<ObstacleId, Obstacle>,
    is_shut: Vec<bool>,
    fixed: Arc<Fixed>,
}

/// What no edit changes.
struct Fixed {
    profile: Profile,
    grid: Grid,
    /// For each tile, its place in the grid. These rise.
    places: Vec<u32>,
    /// The tiles without obstacles.
    uncarved: Vec<Arc<Tile>>,
    gate_names: Vec<String>,
    doorways: Vec<Doorway>,
    /// What a metre of each area costs.
    rates: [f32; 256],
    least_rate: f32,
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
        &self.fixed.profile
    }

    /// Every polygon.
    pub fn polygons(&self) -> impl Iterator<Item = Polygon> + '_ {
        self.polygon_ids().map(|id| {
            let (tile, index) = (self.tile(id), id.index());
            let lift = |corner: &Vec2| tile.lift(index, corner.as_dvec2());
            let (area, gate) = (tile.mesh.polygons[index].area, tile.mesh.polygons[index].gate);
            let corners = tile.mesh.corners(index).iter().map(lift).collect();
            Polygon { id, corners, area, gate, island: tile.islands[index] }
        })
    }

    /// The gate of the doors with this name.
    pub fn gate(&self, name: &str) -> Option<GateId> {
        let index =
            self.fixed.gate_names.binary_search_by(|other| other.as_str().cmp(name)).ok()?;
        Some(GateId(index as u32))
    }

    /// Shuts or opens a gate for this layer's own routes and walks. All are open at first.
    pub fn set_shut(&mut self, gate: GateId, is_shut: bool) {
        if let Some(state) = self.is_shut.get_mut(gate.0 as usize) {
            *state = is_shut;
        }
    }

    /// The heap memory that it holds.
    pub fn bytes(&self) -> usize {
        let tile = |(now, before): (&Arc<Tile>, &Arc<Tile>)| {
            let relinked = if Arc::ptr_eq(now, before) { 0 } else { now.bytes() };
            let carved = if Arc::ptr_eq(&now.mesh, &before.mesh) { 0 } else { now.mesh.bytes() };
            before.bytes() + before.mesh.bytes() + before.mesh.ground.bytes() + relinked + carved
        };
        let listed = 2 * size_of::<Arc<Tile>>() + 2 * size_of::<u32>() + size_of::<f64>();
        self.tiles.iter().zip(&self.fixed.uncarved).map(tile).sum::<usize>()
            + self.tiles.len() * listed
            + self.obstacles.len() * size_of::<(ObstacleId, Obstacle)>()
            + size_of::<Fixed>()
    }

    pub(crate) fn tile(&self, polygon: PolygonId) -> &Tile {
        &self.tiles[polygon.tile()]
    }

    /// What a metre of a polygon costs.
    pub(crate) fn rate(&self, polygon: PolygonId) -> f32 {
        self.fixed.rates[usize::from(self.tile(polygon).mesh.polygons[polygon.index()].area.0)]
    }

    pub(crate) fn least_rate(&self) -> f32 {
        self.fixed.least_rate
    }

    /// Whether a polygon lies under a door that is shut.
    pub(crate) fn is_barred(&self, polygon: PolygonId) -> bool {
        let gate = self.tile(polygon).mesh.polygons[polygon.index()].gate;
        gate.is_some_and(|gate| self.is_shut[gate.0 as usize])
    }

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
        for tile in &self.tiles {
            next += tile.portals.len() as u32;

            area += tile.mesh.area;
            self.first_portals.push(next);
            self.areas_so_far.push(area);
        }
    }
}

impl Fixed {
    /// The tile at a place in the grid.
    fn tile_at(&self, place: usize) -> Option<usize> {
        self.places.binary_search(&(place as u32)).ok()
    }

    /// The tiles that a rectangle touches.
    fn tiles_in(&self, rect: Rect) -> impl Iterator<Item = usize> + '_ {
        self.grid.touching(rect).filter_map(|place| self.tile_at(place))
    }

    /// The tiles on the four sides of one, with the step to each.
    fn beside(&self, tile: usize) -> impl Iterator<Item = (IVec2, usize)> + '_ {
        [IVec2::NEG_Y, IVec2::NEG_X, IVec2::X, IVec2::Y].into_iter().filter_map(move |step| {
            Some((step, self.tile_at(self.grid.beside(self.places[tile] as usize, step)?)?))
        })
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
