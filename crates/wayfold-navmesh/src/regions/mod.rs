//! A world's navmesh for one profile, as a [`Partition`](wayfold_core::internal::partition::Partition),
//! which its hierarchy searches along with its terrain and its roads.
//!
//! Each tile is a region, so an edit changes only those that it touches. Nodes lie on the polygons,
//! as [`nodes`] says. A node's id is its region's number and then its number there, so most ids name
//! no node. Each has its highest bit set, which tells it from a node of any other graph.

mod anchors;
mod corridor;
mod crossings;
mod doors;
mod excerpt;
mod exits;
mod nodes;
mod partition;
mod paths;
mod plan;
mod revise;
mod rows;
mod sample;
mod sectors;

pub use crossings::{Crossing, CrossingKind};
pub use plan::{Apron, DoorLink, Shrunk, TilePlan};
pub use revise::Revised;

use std::sync::Arc;

use glam::{Vec3, Vec3Swizzles};
use wayfold_core::internal::paged::PagedSlice;
use wayfold_core::internal::partition::Local;
use wayfold_core::{Bounds, CostScale, Direction, InvalidValue, NodeId, Profile};

use self::doors::Way;
use self::nodes::TileNodes;
use crate::grid::Square;
use crate::plan::Rect;
use crate::{Layer, Place, Polygon, PolygonId};

/// How many bits of a node's id are its number in its region.
const LOCAL_BITS: u32 = 14;

/// The bit that is set in each node's id.
const MARK: u32 = 1 << 31;

/// The nodes and edges of a navmesh, tile by tile. A clone shares the tiles.
#[derive(Clone, Debug)]
pub struct Regions {
    /// With its obstacles, and every door shut.
    layer: Layer,
    /// The same without obstacles.
    bare: Layer,
    /// These three are by slot.
    tiles: PagedSlice<Arc<TileNodes>>,
    states: PagedSlice<Option<Arc<State>>>,
    totals: Arc<[Totals]>,
    /// In a streamed world, the ways through the doors of the bake, by rising id. Islands ask about them.
    baked_doors: Arc<[Crossing]>,
    empty: Arc<TileNodes>,
    least_rate: f64,
    scale: CostScale,
}

/// What is known of a tile even while it is not loaded.
#[derive(Clone, Copy, Debug)]
struct Totals {
    /// How many nodes the tiles before it have, and how many it has.
    first: u32,
    count: u32,
    least_rate: f64,
}

/// What is kept of one tile besides its nodes.
#[derive(Clone, Debug)]
struct State {
    plan: Arc<TilePlan>,
    ways: Arc<[Way]>,
    /// Its nodes without obstacles, if it is there then.
    bare: Option<Arc<TileNodes>>,
    /// The node that lies across the border from each of its border nodes.
    twins: Arc<[Option<NodeId>]>,
    /// Its joins and its doors.
    crossings: Arc<[Crossing]>,
}

impl State {
    fn new(plan: &Arc<TilePlan>) -> Self {
        let (ways, bare, twins, crossings) = Default::default();
        Self { plan: Arc::clone(plan), ways, bare, twins, crossings }
    }

    /// The heap memory that it holds, with the nodes of its tile.
    fn bytes(&self, tile: &Arc<TileNodes>) -> usize {
        let Self { plan, ways, bare, twins, crossings } = self;
        let bare = bare.as_ref().filter(|bare| !Arc::ptr_eq(bare, tile)).map_or(0, |it| it.bytes());
        let lists = size_of_val(&**ways) + size_of_val(&**twins) + size_of_val(&**crossings);
        size_of::<Self>() + tile.bytes() + bare + plan.bytes() + lists
    }
}

impl Regions {
    /// The most tiles that there may be. The slots that they leave empty take ids too.
    pub const MOST_TILES: usize = 60_000;

    /// Regions with no tiles.
    pub fn new(profile: &Profile, scale: CostScale) -> Result<Self, InvalidValue> {
        let layer = Layer::empty(profile)?.with_doors(true);
        let empty = Arc::new(TileNodes::empty(scale));
        let (tiles, states, totals, baked_doors) = Default::default();
        Ok(Self {
            bare: layer.clone(),
            layer,
            tiles,
            states,
            totals,
            baked_doors,
            empty,
            least_rate: f64::INFINITY,
            scale,
        })
    }

    /// Whether an id is of the kind that the nodes of regions have.
    #[inline]
    pub fn is_own(node: NodeId) -> bool {
        node.0 & MARK != 0
    }

    /// Whether there are no tiles.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.tiles.is_empty()
    }

    /// Whether there would be any without obstacles.
    pub fn has_lasting_tiles(&self) -> bool {
        !self.bare.tiles.is_empty()
    }

    /// How many tiles there are.
    pub fn tile_count(&self) -> usize {
        self.layer.slots.iter().map(|slots| slots.len()).sum()
    }

    /// The plan of a square's tile, if it has one.
    #[inline]
    pub fn plan(&self, square: Square) -> Option<&TilePlan> {
        Some(&self.states.get(self.layer.slot_of(square)?)?.as_ref()?.plan)
    }

    /// The squares that have tiles, of those over or under a box.
    pub fn squares_in(&self, bounds: Bounds) -> impl Iterator<Item = Square> + '_ {
        self.layer.tiles_in(Rect::under(bounds)).map(|slot| self.layer.tiles[slot].square)
    }

    /// The layer, with its obstacles and with every door shut. It cannot be searched by itself.
    #[inline]
    pub fn layer(&self) -> &Layer {
        &self.layer
    }

    /// The same with no obstacles.
    pub fn bare_layer(&self) -> &Layer {
        &self.bare
    }

    /// Whether `other` has its nodes in the same places, obstacles aside.
    pub fn has_nodes_of(&self, other: &Self) -> bool {
        let [own, others] = [self, other].map(|regions| {
            let bare = regions.states.iter().flatten().filter_map(|state| state.bare.as_ref());
            bare.map(|tile| (tile.slot, &tile.points))
        });
        own.eq(others)
    }

    /// Whether an id names a node.
    #[inline]
    pub fn has_node(&self, node: NodeId) -> bool {
        let (slot, local) = split_id(node);
        self.totals.get(slot as usize).is_some_and(|tile| local.0 < tile.count)
    }

    /// Where a node is.
    #[inline]
    pub fn position(&self, node: NodeId) -> Option<Vec3> {
        self.find(node).map(|(tile, local)| tile.points[local])
    }

    /// Whose floor a node is on.
    #[inline]
    pub fn owner(&self, node: NodeId) -> Option<u32> {
        let (tile, local) = self.find(node)?;
        let on = |layer: &Layer, nodes: &TileNodes| {
            Some(layer.owner(PolygonId::new(tile.slot, nodes.polygons_of(local).next()?)))
        };
        on(&self.layer, tile)
            .or_else(|| on(&self.bare, self.states[tile.slot].as_ref()?.bare.as_ref()?))
    }

    /// Whose floor a place is on.
    #[inline]
    pub fn owner_at(&self, place: &Place) -> u32 {
        self.layer.owner(place.polygon)
    }

    /// What a metre costs at a place.
    #[inline]
    pub fn rate_at(&self, place: &Place) -> f32 {
        self.layer.rate(place.polygon)
    }

    /// The place nearest to a point where the agent can stand, with the nearest node of its polygon.
    /// The point is moved only to where `allows` says.
    #[inline]
    pub fn snap(
        &self,
        point: Vec3,
        within: f32,
        allows: impl Fn(&Place) -> bool,
    ) -> Option<(Place, NodeId)> {
        let place =
            doors::off_the_sill(&self.layer, self.layer.snap_where(point, within, allows)?)?;
        let tile = &self.tiles[place.polygon.tile()];
        Some((place, node_id(tile.slot, tile.nearest(place.polygon.index(), place.point)?)))
    }

    /// The floor straight under a point, or within a step above it.
    #[inline]
    pub fn under(&self, point: Vec3) -> Option<Place> {
        self.layer.under(point)
    }

    /// Whether the sample of an open cell is on the navmesh, or would be but for obstacles. If not, the
    /// cell is inside a solid, or over a hole.
    pub fn has_ground_at(&self, sample: Vec3) -> bool {
        let within = self.bare.profile().max_step + 0.1 * self.bare.profile().radius + 0.05;
        self.bare.slot_of(Square::at(sample.xz().as_dvec2())).is_none()
            || self.bare.snap(sample, within).is_some()
    }

    /// The ids of the nodes of each tile that meets some bounds: the first, and how many.
    pub fn nodes_in(&self, bounds: Bounds) -> impl Iterator<Item = (NodeId, usize)> + '_ {
        self.layer
            .tiles_in(Rect::under(bounds))
            .map(|slot| (node_id(slot, 0), self.tiles[slot].points.len()))
    }

    /// The polygons of the tiles that meet some bounds, each with its owner.
    pub fn polygons_in(&self, bounds: Bounds) -> impl Iterator<Item = (u32, Polygon)> + '_ {
        self.polygon_ids_in(bounds).map(|id| (self.layer.owner(id), self.layer.polygon(id)))
    }

    /// The edges of those, each with the owner of its floor.
    pub fn edges_in(&self, bounds: Bounds) -> impl Iterator<Item = (u32, [Vec3; 2])> + '_ {
        self.polygon_ids_in(bounds).flat_map(move |id| {
            self.layer.edges_of(id, |_| true).map(move |edge| (self.layer.owner(id), edge))
        })
    }

    fn polygon_ids_in(&self, bounds: Bounds) -> impl Iterator<Item = PolygonId> + '_ {
        let of = |slot: usize| {
            (0..self.tiles[slot].polygon_count()).map(move |at| PolygonId::new(slot, at))
        };
        self.layer.tiles_in(Rect::under(bounds)).flat_map(of)
    }

    /// How many nodes there are.
    #[inline]
    pub fn node_count(&self) -> usize {
        self.totals.last().map_or(0, |last| (last.first + last.count) as usize)
    }

    /// A node's place among them all, from 0.
    #[inline]
    pub fn index_of(&self, node: NodeId) -> u32 {
        let (slot, local) = split_id(node);
        self.totals[slot as usize].first + local.0
    }

    /// The node at such a place.
    #[inline]
    pub fn node_at_index(&self, index: u32) -> NodeId {
        let slot = self.totals.partition_point(|tile| tile.first <= index) - 1;
        node_id(slot, (index - self.totals[slot].first) as usize)
    }

    /// Every node.
    pub fn node_ids(&self) -> impl Iterator<Item = NodeId> + '_ {
        self.tiles
            .iter()
            .flat_map(|tile| (0..tile.points.len()).map(|local| node_id(tile.slot, local)))
    }

    /// The first node of a region, if it has any.
    pub fn first_node(&self, region: u32) -> Option<NodeId> {
        Some(node_id(region as usize, 0)).filter(|&node| self.has_node(node))
    }

    /// Visits the edges at a node that stay in its region: the far node, and the cost.
    pub fn inner_edges(
        &self,
        node: NodeId,
        direction: Direction,
        mut visit: impl FnMut(NodeId, f64),
    ) {
        if let Some((tile, local)) = self.find(node) {
            tile.edges(local, direction, usize::MAX, |far, cost| {
                visit(node_id(tile.slot, far), cost);
            });
        }
    }

    /// The cost of the cheapest inner edge from one node to another; infinite if there is none.
    pub fn step_cost(&self, from: NodeId, to: NodeId) -> f64 {
        let both = self.find(from).zip(self.find(to)).filter(|(from, to)| from.0.slot == to.0.slot);
        let step = both.and_then(|((tile, from), (_, to))| tile.step(from, to));
        step.map_or(f64::INFINITY, |(_, cost)| cost)
    }

    /// The least that a metre costs.
    pub fn least_rate(&self) -> f64 {
        self.least_rate
    }

    /// The heap memory that it holds, with its layer.
    pub fn bytes(&self) -> usize {
        let of_tile = |(slot, state): (usize, &Option<Arc<State>>)| {
            Some(state.as_ref()?.bytes(&self.tiles[slot]))
        };
        let tiles: usize = self.states.own().filter_map(of_tile).sum();
        self.layer.bytes_with(&self.bare.tiles)
            + tiles
            + self.tiles.len() * (2 * size_of::<usize>() + size_of::<Totals>())
            + size_of_val(&*self.baked_doors)
    }

    #[inline]
    fn tile(&self, region: u32) -> Option<&TileNodes> {
        self.tiles
            .get(region as usize)
            .filter(|_| self.tiles.need(region as usize))
            .map(|tile| &**tile)
    }

    /// A node's tile, and its number there.
    #[inline]
    fn find(&self, node: NodeId) -> Option<(&TileNodes, usize)> {
        let (region, local) = split_id(node);
        let tile = self.tile(region)?;
        (local.index() < tile.points.len()).then_some((tile, local.index()))
    }
}

#[inline]
fn node_id(slot: usize, local: usize) -> NodeId {
    NodeId(MARK | (slot as u32) << LOCAL_BITS | local as u32)
}

#[inline]
fn split_id(node: NodeId) -> (u32, Local) {
    ((node.0 ^ MARK) >> LOCAL_BITS, Local(node.0 & ((1 << LOCAL_BITS) - 1)))
}
