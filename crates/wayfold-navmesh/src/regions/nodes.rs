//! The nodes of one tile.
//!
//! Every two nodes of a polygon are joined by a straight edge, so edges are not stored. In order of
//! their numbers, the nodes are:
//!
//! 1. the *anchors*, at which links, doors and joins to the grid end;
//! 2. those on portals into other tiles. With the anchors they are the *exits* of the region;
//! 3. those on portals between the tile's own polygons. With the exits they are the *junctions*;
//! 4. a lattice inside large polygons, so that a route starts and ends near where it was asked to.
//!    A polygon is convex, so no best route passes through one of these.
//!
//! **An obstacle never lowers a cost,** or landmarks that were measured without it would mislead.
//! So each node of a carved tile has an *original* among those of the uncarved one, and an edge costs
//! at least what the edge between the originals of its ends did. Only what leads into a gap between
//! obstacles has none.

use std::sync::{Arc, OnceLock};

use glam::{DVec2, DVec3, Vec2, Vec3, Vec3Swizzles};
use wayfold_core::internal::LeanSort;
use wayfold_core::internal::partition::Local;
use wayfold_core::{CostScale, Direction};

use super::LOCAL_BITS;
use super::exits::ExitCosts;
use crate::layer::{Portal, Tile};
use crate::plan::{Rect, at_least};
use crate::scenery::LAND;
use crate::{Layer, Place, PolygonId};

/// The longest stretch of a portal that one node stands for, in metres.
const PORTAL_SPACING: f32 = 2.5;
/// How far apart the nodes inside a polygon are, in metres.
const LATTICE_SPACING: f64 = 2.0;
/// The polygon of an anchor that an obstacle covers.
const NO_POLYGON: u32 = u32::MAX;

#[derive(Debug)]
pub(super) struct TileNodes {
    /// Its slot in the layer, which is the number of its region.
    pub(super) slot: usize,
    pub(super) points: Box<[Vec3]>,
    /// How many nodes are anchors, exits and junctions.
    pub(super) anchors: usize,
    pub(super) exits: usize,
    pub(super) junctions: usize,
    /// The two polygons of each node, or its one twice.
    polygons: Box<[[u32; 2]]>,
    /// For each border node, the polygon of the other tile.
    beyond: Box<[PolygonId]>,
    /// The nodes of each polygon by rising number, and where each polygon's start.
    members: Box<[u16]>,
    first_members: Box<[u32]>,
    /// What a metre of each polygon costs.
    rates: Box<[f64]>,
    pub(super) least_rate: f64,
    pub(super) climb_cost: f64,
    pub(super) scale: CostScale,
    /// The original of each node, and where that is. Both are empty unless the tile is carved.
    pub(super) originals: Box<[Local]>,
    original_points: Box<[Vec3]>,
    pub(super) exit_costs: Arc<OnceLock<ExitCosts>>,
}

/// A node while a tile's are being listed.
#[derive(Clone, Copy)]
struct Node {
    point: Vec3,
    polygons: [u32; 2],
}

impl Node {
    fn at(place: &Place) -> Self {
        Self { point: place.point, polygons: [place.polygon.index() as u32; 2] }
    }
}

impl TileNodes {
    /// A hash of all that the costs between its nodes follow from.
    pub(super) fn fingerprint(&self) -> u128 {
        let points = self
            .points
            .iter()
            .chain(&self.original_points)
            .flat_map(|point| point.to_array().map(f32::to_bits));
        let words =
            points.chain(self.polygons.iter().flatten().copied()).flat_map(u32::to_le_bytes);
        let bytes: Vec<_> =
            words.chain(self.rates.iter().flat_map(|rate| rate.to_le_bytes())).collect();
        twox_hash::XxHash3_128::oneshot(&bytes)
    }

    /// The nodes of a tile that no obstacle touches.
    pub(super) fn new(
        layer: &Layer,
        slot: usize,
        anchors: &[Place],
        premium: [f64; 2],
        scale: CostScale,
    ) -> Self {
        Self::with_anchors(layer, slot, anchors.iter().map(Node::at).collect(), premium, scale)
    }

    /// Those of an empty slot.
    pub(super) fn empty(scale: CostScale) -> Self {
        let (points, polygons, beyond, members, first_members, rates) = Default::default();
        let (originals, original_points, exit_costs) = Default::default();
        Self {
            slot: 0,
            points,
            anchors: 0,
            exits: 0,
            junctions: 0,
            polygons,
            beyond,
            members,
            first_members,
            rates,
            least_rate: f64::INFINITY,
            climb_cost: 0.0,
            scale,
            originals,
            original_points,
            exit_costs,
        }
    }

    /// The nodes of a tile that obstacles have changed or brought about, with more anchors for its
    /// `joins`. The layers are without and with the obstacles, and `bare` are its nodes in the first.
    pub(super) fn carved(
        bare: Option<&Self>,
        [bare_layer, layer]: [&Layer; 2],
        slot: usize,
        joins: &[Place],
        premium: [f64; 2],
        scale: CostScale,
    ) -> Self {
        let tile = &*layer.tiles[slot];
        let anchor = |bare: &Self, node: usize| {
            let (point, whole) = (bare.points[node], bare.polygon(node));
            let mut pieces =
                (0..tile.mesh.polygons.len()).filter(|&piece| tile.origin(piece) == whole);
            let piece = pieces.find(|&piece| tile.holds(piece, point));
            Node { point, polygons: [piece.map_or(NO_POLYGON, |piece| piece as u32); 2] }
        };
        let lasting =
            bare.into_iter().flat_map(|bare| (0..bare.anchors).map(move |node| anchor(bare, node)));
        let mut carved = Self::with_anchors(
            layer,
            slot,
            lasting.chain(joins.iter().map(Node::at)).collect(),
            premium,
            scale,
        );
        if let Some(bare) = bare.filter(|it| {
            Arc::ptr_eq(&tile.mesh, &bare_layer.tiles[slot].mesh) && carved.has_edges_of(it)
        }) {
            return Self { exit_costs: Arc::clone(&bare.exit_costs), ..carved };
        }
        let original =
            |node| bare.and_then(|bare| Some((bare, bare.original_of(&carved, node, layer)?)));
        let originals: Vec<_> = (0..carved.points.len()).map(original).collect();
        let point = |(original, &own): (&Option<(&Self, usize)>, _)| {
            original.map_or(own, |(bare, at)| bare.points[at])
        };
        carved.original_points = originals.iter().zip(&carved.points).map(point).collect();
        carved.originals =
            originals.iter().map(|it| it.map_or(Local::NONE, |(_, at)| Local(at as u32))).collect();
        carved
    }

    /// Whether `other` is the same in all but its allocation.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        self.has_edges_of(other)
            && (&self.beyond, &self.original_points) == (&other.beyond, &other.original_points)
    }

    /// The anchor that is at a point.
    pub(super) fn anchor_at(&self, point: Vec3) -> Option<usize> {
        self.points[..self.anchors].iter().position(|&anchor| anchor == point)
    }

    /// Whether `other` has the same nodes, and the same edges between them at the same costs.
    fn has_edges_of(&self, other: &Self) -> bool {
        (&self.points, &self.polygons, &self.rates, &self.originals, self.exits)
            == (&other.points, &other.polygons, &other.rates, &other.originals, other.exits)
    }

    /// The nearest node of this tile that is on the polygons that a carved node's were cut from.
    fn original_of(&self, carved: &Self, node: usize, layer: &Layer) -> Option<usize> {
        let (tile, point) = (&*layer.tiles[self.slot], carved.points[node]);
        if node < carved.anchors {
            return (node < self.anchors).then_some(node);
        }
        let [first, second] = carved.polygons[node].map(|piece| tile.origin(piece as usize));
        if node < carved.exits {
            let beyond = carved.beyond(node);
            let beyond = PolygonId::new(beyond.tile(), layer.tile(beyond).origin(beyond.index()));
            return self.border_node(first, beyond, point);
        }
        let is_on_both = |&node: &usize| self.polygons[node].contains(&(second as u32));
        self.nearest_among(self.members(first).filter(is_on_both), point)
    }

    fn with_anchors(
        layer: &Layer,
        index: usize,
        mut nodes: Vec<Node>,
        premium: [f64; 2],
        scale: CostScale,
    ) -> Self {
        let (tile, anchors) = (&*layer.tiles[index], nodes.len());
        let id = |polygon| PolygonId::new(index, polygon);
        let open =
            || (0..tile.mesh.polygons.len()).filter(|&polygon| !layer.is_barred(id(polygon)));
        let portals = || {
            let of = |polygon| tile.portals_of(polygon).iter().map(move |portal| (polygon, portal));
            open().flat_map(of).filter(|(_, portal)| !layer.is_barred(portal.to))
        };
        let node = |polygons: [usize; 2], site: DVec2| Node {
            point: tile.lift(polygons[0], site - tile.corner),
            polygons: polygons.map(|polygon| polygon as u32),
        };
        let mut beyond = Vec::new();
        for (polygon, portal) in portals().filter(|(_, portal)| portal.to.tile() != index) {
            nodes.extend(spread_along(portal).map(|site| node([polygon; 2], site)));
            beyond.resize(nodes.len() - anchors, portal.to);
        }
        let exits = nodes.len();
        for (polygon, portal) in
            portals().filter(|&(from, it)| it.to.tile() == index && from < it.to.index())
        {
            nodes.extend(spread_along(portal).map(|site| node([polygon, portal.to.index()], site)));
        }
        let junctions = nodes.len();
        for polygon in open() {
            nodes.extend(lattice(tile, polygon).map(|site| node([polygon; 2], site + tile.corner)));
        }
        // Only a tile of very many storeys has more, and it loses its lattice first.
        nodes.truncate(1 << LOCAL_BITS);

        let rate = |polygon: usize| {
            let polygon = &tile.mesh.polygons[polygon];
            let rate = layer.profile().area_cost(polygon.area);
            if polygon.owner == LAND { rate * premium[0] + premium[1] } else { rate }
        };
        let (members, first_members) = members(&nodes, tile.mesh.polygons.len());
        Self {
            slot: index,
            points: nodes.iter().map(|node| node.point).collect(),
            anchors: anchors.min(nodes.len()),
            exits: exits.min(nodes.len()),
            junctions: junctions.min(nodes.len()),
            polygons: nodes.iter().map(|node| node.polygons).collect(),
            beyond: beyond.into(),
            members,
            first_members,
            rates: (0..tile.mesh.polygons.len()).map(rate).collect(),
            least_rate: open().map(rate).fold(f64::INFINITY, f64::min),
            climb_cost: layer.profile().climb_cost.into(),
            scale,
            originals: Box::default(),
            original_points: Box::default(),
            exit_costs: Arc::default(),
        }
    }

    /// The first polygon of a node that is not covered.
    #[inline]
    pub(super) fn polygon(&self, node: usize) -> usize {
        self.polygons[node][0] as usize
    }

    /// The polygons that a node is on: two, one, or none if it is a covered anchor.
    #[inline(always)]
    pub(super) fn polygons_of(&self, node: usize) -> impl Iterator<Item = usize> + use<> {
        let [first, second] = self.polygons[node];
        let count = usize::from(first != NO_POLYGON) + usize::from(second != first);
        [first as usize, second as usize].into_iter().take(count)
    }

    /// The polygon across the border from a border node.
    pub(super) fn beyond(&self, node: usize) -> PolygonId {
        self.beyond[node - self.anchors]
    }

    #[inline(always)]
    pub(super) fn members(&self, polygon: usize) -> impl Iterator<Item = usize> + '_ {
        let (first, end) = (self.first_members[polygon], self.first_members[polygon + 1]);
        self.members[first as usize..end as usize].iter().map(|&node| usize::from(node))
    }

    pub(super) fn polygon_count(&self) -> usize {
        self.rates.len()
    }

    /// A node's height, and that of its original.
    pub(super) fn heights(&self, node: usize) -> [f32; 2] {
        let point = self.points[node];
        [point.y, self.original_points.get(node).unwrap_or(&point).y]
    }

    /// The node of a polygon that is nearest to a point.
    #[inline]
    pub(super) fn nearest(&self, polygon: usize, point: Vec3) -> Option<usize> {
        let mut least = u64::MAX;
        for node in self.members(polygon) {
            let distance = self.points[node].distance_squared(point).to_bits();
            least = least.min(u64::from(distance) << 32 | node as u64);
        }
        (least < u64::MAX).then_some(least as u32 as usize)
    }

    /// The nearest node on the portal from a polygon into one of another tile.
    pub(super) fn border_node(
        &self,
        polygon: usize,
        beyond: PolygonId,
        point: Vec3,
    ) -> Option<usize> {
        let leads_there = |&node: &usize| {
            (self.anchors..self.exits).contains(&node) && self.beyond(node) == beyond
        };
        self.nearest_among(self.members(polygon).filter(leads_there), point)
    }

    /// Seen from above. Ties go by position, so the tiles on both sides of a border agree.
    fn nearest_among(&self, nodes: impl Iterator<Item = usize>, point: Vec3) -> Option<usize> {
        let key = |site: Vec2| {
            (site.distance_squared(point.xz()).to_bits(), site.x.to_bits(), site.y.to_bits())
        };
        nodes.min_by_key(|&node| key(self.points[node].xz()))
    }

    /// The edges of a polygon that leave a node, or backward those that come to it.
    #[inline(always)]
    fn fan(&self, polygon: usize, node: usize, direction: Direction) -> Fan<'_> {
        let rises = if direction == Direction::Forward { 1.0 } else { -1.0 };
        Fan {
            points: &self.points,
            original_points: &self.original_points,
            node,
            point: self.points[node].as_dvec3(),
            rate: self.rates[polygon],
            climb_cost: rises * self.climb_cost,
        }
    }

    /// Visits the edges at a node whose far ends have a number below `end`, with their costs.
    #[inline(always)]
    pub(super) fn edges(
        &self,
        node: usize,
        direction: Direction,
        end: usize,
        mut visit: impl FnMut(usize, f64),
    ) {
        for polygon in self.polygons_of(node) {
            let fan = self.fan(polygon, node, direction);
            for far in self.members(polygon) {
                if far >= end {
                    break;
                } else if far != node {
                    visit(far, fan.cost(far));
                }
            }
        }
    }

    /// The cheapest edge between two nodes: the polygon that it crosses, and its cost.
    pub(super) fn step(&self, from: usize, to: usize) -> Option<(usize, f64)> {
        let polygon = self.polygon_between(from, to)?;
        Some((polygon, self.fan(polygon, from, Direction::Forward).cost(to)))
    }

    /// The cheaper of the polygons that two nodes are both on.
    #[inline(always)]
    pub(super) fn polygon_between(&self, from: usize, to: usize) -> Option<usize> {
        let ([first, second], [a, b]) = (self.polygons[from], self.polygons[to]);
        let is_shared = |polygon| polygon != NO_POLYGON && (polygon == a || polygon == b);
        let is_cheaper = || self.rates[second as usize] < self.rates[first as usize];
        if is_shared(second) && (!is_shared(first) || is_cheaper()) {
            return Some(second as usize);
        }
        is_shared(first).then_some(first as usize)
    }

    pub(super) fn bytes(&self) -> usize {
        size_of::<Self>()
            + size_of_val(&*self.points)
            + size_of_val(&*self.polygons)
            + size_of_val(&*self.beyond)
            + size_of_val(&*self.members)
            + size_of_val(&*self.first_members)
            + size_of_val(&*self.rates)
            + size_of_val(&*self.originals)
            + size_of_val(&*self.original_points)
            + self.exit_costs.get().map_or(0, ExitCosts::bytes)
    }
}

/// The edges between one node and the others of a polygon.
struct Fan<'a> {
    points: &'a [Vec3],
    original_points: &'a [Vec3],
    node: usize,
    point: DVec3,
    rate: f64,
    /// What it costs for each metre that the far end is higher. It is negative if the edges come to the node.
    climb_cost: f64,
}

impl Fan<'_> {
    #[inline(always)]
    fn cost(&self, far: usize) -> f64 {
        let own = self.walk(self.points[far].as_dvec3() - self.point);
        match self.original_points {
            [] => own,
            points => {
                at_least(self.walk(points[far].as_dvec3() - points[self.node].as_dvec3()), own)
            }
        }
    }

    #[inline(always)]
    fn walk(&self, along: DVec3) -> f64 {
        along.length() * self.rate + at_least(self.climb_cost * along.y, 0.0)
    }
}

/// Where a portal's nodes are, which is the same from either side.
fn spread_along(portal: &Portal) -> impl Iterator<Item = DVec2> + use<> {
    let count = (portal.ends[0].distance(portal.ends[1]) / PORTAL_SPACING) as u32 + 1;
    let (weight, [a, b]) =
        (move |at: u32| (f64::from(at) + 0.5) / f64::from(count), portal.segment());
    (0..count).map(move |at| a * weight(count - 1 - at) + b * weight(at))
}

/// The points of the lattice inside a polygon, in its tile's frame. A polygon that leads nowhere
/// and holds none has its middle.
fn lattice(tile: &Tile, polygon: usize) -> impl Iterator<Item = DVec2> + '_ {
    let corners = tile.mesh.corners(polygon).iter().map(|corner| corner.as_dvec2());
    let Rect { min, max } = Rect::around(corners.clone());
    let [first, end] = [min, max].map(|corner| (corner / LATTICE_SPACING + 0.5).as_uvec2());
    let sites = (first.y..end.y).flat_map(move |row| {
        (first.x..end.x)
            .map(move |column| (DVec2::new(column.into(), row.into()) + 0.5) * LATTICE_SPACING)
    });
    let is_inside = move |&site: &DVec2| {
        tile.mesh.sides(polygon).all(|[a, b]| (b - a).perp_dot(site - a) > 0.0)
    };
    let mut inside = sites.filter(is_inside).peekable();
    let is_bare = inside.peek().is_none() && tile.portals_of(polygon).len() <= 1;
    let count = corners.len() as f64;
    inside.chain(is_bare.then(|| corners.sum::<DVec2>() / count))
}

/// The nodes of each polygon one after another, and where each polygon's start.
fn members(nodes: &[Node], polygons: usize) -> (Box<[u16]>, Box<[u32]>) {
    let mut pairs = Vec::with_capacity(2 * nodes.len());
    for (number, &Node { polygons: [first, second], .. }) in (0u16..).zip(nodes) {
        pairs.extend((first != NO_POLYGON).then_some((first, number)));
        pairs.extend((second != first).then_some((second, number)));
    }
    pairs.lean_sort_unstable();
    let first = |polygon| pairs.partition_point(|pair| pair.0 < polygon) as u32;
    (pairs.iter().map(|pair| pair.1).collect(), (0..=polygons as u32).map(first).collect())
}
