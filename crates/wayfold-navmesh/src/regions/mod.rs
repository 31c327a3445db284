//! A layer as a [`Partition`](wayfold_core::internal::partition::Partition), which a world's
//! hierarchy searches along with its terrain and its roads.
//!
//! Each tile is a region, so regions are the same for every profile, and an obstacle changes only
//! those that it touches. Nodes are not: they lie on the polygons of one layer, as [`nodes`] says.
//! A node's id is its region's number and then its number there, so most ids name no node.
//!
//! The floor under a door has no nodes. A world makes each door a link, which its gate can shut.

mod corridor;
mod doors;
mod nodes;
mod partition;
mod paths;
mod sample;

pub use doors::door_crossings;

use std::sync::Arc;

use glam::{Vec3, Vec3Swizzles};
use wayfold_core::internal::partition::Local;
use wayfold_core::{Bounds, CostScale, Direction, GateId, NodeId, Obstacle, ObstacleId};

use self::nodes::TileNodes;
use crate::plan::Rect;
use crate::{Floors, Layer, Place, PolygonId};

/// How many bits of a node's id are its number in its region.
const LOCAL_BITS: u32 = 14;
/// How much farther than its radius an anchor may be moved for an agent, in metres.
const ANCHOR_SLACK: f32 = 0.1;
/// The most that is added for one in the corner of a room, where the agent is kept from two walls.
const CORNER_SLACK: f32 = 0.3;

/// The nodes and edges of one layer, tile by tile. A clone shares the tiles.
#[derive(Clone, Debug)]
pub struct Regions {
    /// With its obstacles, and every door shut.
    layer: Layer,
    /// By tile of the layer.
    tiles: Vec<Arc<TileNodes>>,
    /// For each tile, the node that lies across the border from each of its border nodes.
    twins: Vec<Arc<[Option<NodeId>]>>,
    uncarved: Arc<Uncarved>,
}

/// What no obstacle changes.
#[derive(Debug)]
struct Uncarved {
    /// With every door open.
    layer: Layer,
    /// With every door shut.
    shut: Layer,
    tiles: Vec<Arc<TileNodes>>,
    /// For each region, its tile of the layer, if the agent has any floor there.
    tile_of: Vec<Option<u32>>,
    /// The node of each point that was given.
    anchors: Vec<Option<NodeId>>,
    scale: CostScale,
}

/// The step across a tile's border, between two nodes that are in one place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BorderStep {
    /// The node that it leaves. No other step does.
    pub from: NodeId,
    /// The node that it enters.
    pub to: NodeId,
    /// What it costs, which is only the climb.
    pub cost: f64,
}

/// What some obstacles have changed.
#[derive(Clone, Debug, Default)]
pub struct Carving {
    /// The regions that have other nodes or costs, by rising number.
    pub regions: Vec<u32>,
    /// The steps between regions that are gone, or cost something else.
    pub lost: Vec<BorderStep>,
    /// Those that have taken their place.
    pub gained: Vec<BorderStep>,
}

impl Regions {
    /// The width of a region, in metres.
    pub const WIDTH: f32 = crate::grid::TILE_SIZE as f32;

    /// How many regions the layers of some floors have.
    pub fn count(floors: &Floors) -> u32 {
        floors.grid.len() as u32
    }

    /// One more than the highest id that a node of some floors can have.
    pub fn id_count(floors: &Floors) -> usize {
        floors.grid.len() << LOCAL_BITS
    }

    /// The regions of a layer that has no obstacles. Each of the `anchors` gets a node of its own,
    /// if the agent can stand within about its radius of it. Links end at those.
    pub fn new(floors: &Floors, open: Layer, anchors: &[Vec3], scale: CostScale) -> Self {
        let mut layer = open.clone();
        (0..floors.gate_names().len() as u32).for_each(|gate| layer.set_shut(GateId(gate), true));
        let (radius, step) = (layer.profile().radius, layer.agent.step as f32);
        let within = radius + ANCHOR_SLACK + (0.5 * radius).min(CORNER_SLACK);
        let mut places = vec![Vec::new(); layer.tiles.len()];
        let mut anchor = |&point: &Vec3| {
            // Any rise is that of a step or a slope, and not of another storey.
            let is_level = |at: Vec3| (at.y - point.y).abs() <= step + at.xz().distance(point.xz());
            let place =
                layer.snap_where(point, within, is_level).filter(|it| is_level(it.point))?;
            let place = doors::off_the_sill(&layer, place)?;
            let own: &mut Vec<Place> = &mut places[place.polygon.tile()];
            own.push(place);
            Some(node_id(layer.place_of(place.polygon.tile()), own.len() - 1))
        };
        let anchors = anchors.iter().map(&mut anchor).collect();
        let tiles = crate::parallel::map(layer.tiles.len(), |tile| {
            Arc::new(TileNodes::new(&layer, tile, &places[tile], scale))
        });
        let mut tile_of = vec![None; floors.grid.len()];
        (0..tiles.len())
            .for_each(|tile| tile_of[layer.place_of(tile) as usize] = Some(tile as u32));
        let uncarved = Arc::new(Uncarved {
            layer: open,
            shut: layer.clone(),
            tiles: tiles.clone(),
            tile_of,
            anchors,
            scale,
        });
        let mut regions = Self { layer, tiles, twins: Vec::new(), uncarved };
        regions.twins = (0..regions.tiles.len()).map(|tile| regions.find_twins(tile)).collect();
        regions
    }

    /// The same with some obstacles set or removed, and what differs.
    pub fn with_obstacles(
        &self,
        changes: impl IntoIterator<Item = (ObstacleId, Option<Obstacle>)>,
    ) -> (Self, Carving) {
        let mut next = self.clone();
        for (id, obstacle) in changes {
            match obstacle {
                // One that is not valid is in no world.
                Some(obstacle) => _ = next.layer.set_obstacle(id, obstacle),
                None => _ = next.layer.remove_obstacle(id),
            }
        }
        let is_remade =
            |&tile: &usize| !Arc::ptr_eq(&self.layer.tiles[tile], &next.layer.tiles[tile]);
        let remade: Vec<_> = (0..self.tiles.len()).filter(is_remade).collect();
        let mut change = Carving::default();
        for &tile in &remade {
            let Uncarved { layer, tiles, scale, .. } = &*self.uncarved;
            next.tiles[tile] = if Arc::ptr_eq(&next.layer.tiles[tile], &layer.tiles[tile]) {
                Arc::clone(&tiles[tile])
            } else {
                Arc::new(tiles[tile].carved(&next.layer, *scale))
            };
            if !next.tiles[tile].has_edges_of(&self.tiles[tile]) {
                change.regions.push(self.layer.place_of(tile));
            }
        }
        // A tile that was only linked again has the nodes that it had, so its other sides are as they were.
        for &tile in &remade {
            next.twins[tile] = next.find_twins(tile);
        }
        for &region in &change.regions {
            let beside =
                self.tile(region).into_iter().flat_map(|it| self.layer.tiles_beside(it.index));
            for tile in beside.filter(|tile| !remade.contains(tile)) {
                next.twins[tile] = next.find_twins(tile);
            }
        }
        for (steps, here, there) in
            [(&mut change.lost, self, &next), (&mut change.gained, &next, self)]
        {
            let all = change.regions.iter().flat_map(|&region| here.border_steps(region));
            steps.extend(all.filter(|&step| there.border_step(step.from) != Some(step)));
        }
        (next, change)
    }

    /// The layer, with its obstacles and with every door shut.
    #[inline]
    pub fn layer(&self) -> &Layer {
        &self.layer
    }

    /// The layer that it was made from.
    pub fn open_layer(&self) -> &Layer {
        &self.uncarved.layer
    }

    /// The layer with no obstacles, and with every door shut.
    pub fn bare_layer(&self) -> &Layer {
        &self.uncarved.shut
    }

    /// Whether `other` has its nodes in the same places, obstacles aside.
    pub fn has_nodes_of(&self, other: &Self) -> bool {
        let [own, others] = [self, other]
            .map(|it| it.uncarved.tiles.iter().map(|tile| (tile.region, &tile.points)));
        own.eq(others)
    }

    /// The node of each of the anchors, whether or not an obstacle covers it.
    pub fn anchors(&self) -> &[Option<NodeId>] {
        &self.uncarved.anchors
    }

    /// Whether an id names a node.
    #[inline]
    pub fn has_node(&self, node: NodeId) -> bool {
        self.find(node).is_some()
    }

    /// Where a node is.
    #[inline]
    pub fn position(&self, node: NodeId) -> Option<Vec3> {
        self.find(node).map(|(tile, local)| tile.points[local])
    }

    /// The place nearest to a point where the agent can stand and that `allows`, with the nearest
    /// node of its polygon.
    #[inline]
    pub fn snap(
        &self,
        point: Vec3,
        within: f32,
        allows: impl Fn(Vec3) -> bool,
    ) -> Option<(Vec3, NodeId)> {
        let place =
            doors::off_the_sill(&self.layer, self.layer.snap_where(point, within, allows)?)?;
        let tile = &self.tiles[place.polygon.tile()];
        Some((place.point, node_id(tile.region, tile.nearest(place.polygon.index(), place.point)?)))
    }

    /// The ids of the nodes of each tile that meets some bounds: the first, and how many.
    pub fn nodes_in(&self, bounds: Bounds) -> impl Iterator<Item = (NodeId, usize)> + '_ {
        let rect = Rect::around([bounds.min, bounds.max].map(|corner| corner.xz().as_dvec2()));
        self.layer.tiles_in(rect).map(|tile| self.tiles[tile].ids())
    }

    /// How many nodes there are.
    pub fn node_count(&self) -> usize {
        self.tiles.iter().map(|tile| tile.points.len()).sum()
    }

    /// Every node.
    pub fn node_ids(&self) -> impl Iterator<Item = NodeId> + '_ {
        self.tiles
            .iter()
            .flat_map(|tile| (0..tile.points.len()).map(|local| node_id(tile.region, local)))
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
                visit(node_id(tile.region, far), cost);
            });
        }
    }

    /// The cost of the cheapest inner edge from one node to another; infinite if there is none.
    pub fn step_cost(&self, from: NodeId, to: NodeId) -> f64 {
        let both =
            self.find(from).zip(self.find(to)).filter(|(from, to)| from.0.region == to.0.region);
        let step = both.and_then(|((tile, from), (_, to))| tile.step(from, to));
        step.map_or(f64::INFINITY, |(_, cost)| cost)
    }

    /// The step that leaves a node across its tile's border.
    pub fn border_step(&self, from: NodeId) -> Option<BorderStep> {
        let (tile, local) = self.find(from)?;
        let to = (*self.twins[tile.index].get(local.checked_sub(tile.anchors)?)?)?;
        let (far_tile, far) = self.find(to)?;
        let [near, far] = [tile.heights(local), far_tile.heights(far)];
        let rise = (far[0] - near[0]).max(far[1] - near[1]).max(0.0);
        Some(BorderStep {
            from,
            to,
            cost: f64::from(self.layer.profile().climb_cost) * f64::from(rise),
        })
    }

    /// The steps that leave or enter a region.
    fn border_steps(&self, region: u32) -> impl Iterator<Item = BorderStep> + '_ {
        let borders = self.tile(region).into_iter().flat_map(|tile| tile.anchors..tile.exits);
        let leaving = borders.filter_map(move |local| self.border_step(node_id(region, local)));
        leaving.flat_map(|step| [Some(step), self.border_step(step.to)]).flatten()
    }

    /// The least that a metre costs.
    pub fn least_rate(&self) -> f64 {
        let rates = self.uncarved.tiles.iter().map(|tile| tile.least_rate);
        rates.fold(f64::INFINITY, f64::min)
    }

    /// The heap memory that it holds, with its layer.
    pub fn bytes(&self) -> usize {
        let tiles = self.tiles.iter().zip(&self.uncarved.tiles);
        let own = tiles.map(|(now, before)| {
            before.bytes() + if Arc::ptr_eq(now, before) { 0 } else { now.bytes() }
        });
        let twins = self.twins.iter().map(|twins| size_of_val(twins) + size_of_val(&**twins));
        self.layer.bytes()
            + own.chain(twins).sum::<usize>()
            + size_of_val(&self.uncarved.tile_of[..])
    }

    #[inline]
    fn tile(&self, region: u32) -> Option<&TileNodes> {
        Some(&self.tiles[(*self.uncarved.tile_of.get(region as usize)?)? as usize])
    }

    /// A node's tile, and its number there.
    #[inline]
    fn find(&self, node: NodeId) -> Option<(&TileNodes, usize)> {
        let (region, local) = split_id(node);
        let tile = self.tile(region)?;
        (local.index() < tile.points.len()).then_some((tile, local.index()))
    }

    fn find_twins(&self, tile: usize) -> Arc<[Option<NodeId>]> {
        let own = &self.tiles[tile];
        let twin = |local: usize| {
            let (far_polygon, polygon) =
                (own.beyond(local), PolygonId::new(tile, own.polygon(local)));
            let far = &self.tiles[far_polygon.tile()];
            Some(node_id(
                far.region,
                far.border_node(far_polygon.index(), polygon, own.points[local])?,
            ))
        };
        (own.anchors..own.exits).map(twin).collect()
    }
}

#[inline]
fn node_id(region: u32, local: usize) -> NodeId {
    NodeId(region << LOCAL_BITS | local as u32)
}

#[inline]
fn split_id(node: NodeId) -> (u32, Local) {
    (node.0 >> LOCAL_BITS, Local(node.0 & ((1 << LOCAL_BITS) - 1)))
}
