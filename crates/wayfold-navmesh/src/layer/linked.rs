//! A tile in its place, with the ways into its neighbours.

use std::ops::Range;
use std::sync::Arc;

use glam::{DVec2, DVec3, Vec2, Vec3, Vec3Swizzles};

use super::{Marks, PolygonId};
use crate::tile::{Stitch, TileMesh};

/// The longest stretch of a portal that one node stands for, in metres.
const NODE_SPACING: f32 = 3.0;

/// A stretch of a polygon's side through which it is left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Portal {
    /// The right end and the left, to one who leaves.
    pub(crate) ends: [Vec2; 2],
    pub(crate) to: PolygonId,
}

impl Portal {
    pub(crate) fn segment(&self) -> [DVec2; 2] {
        self.ends.map(|end| end.as_dvec2())
    }
}

/// A point at which a search may leave a polygon. The polygon beyond has one at the same point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Node {
    pub(crate) position: Vec3,
    pub(crate) portal: u32,
}

/// Where the portals and the nodes of a polygon start.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Starts {
    portal: u32,
    node: u32,
}

/// Portals and nodes are in the frame of the world, and in the order of their polygons.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Tile {
    pub(crate) mesh: Arc<TileMesh>,
    pub(crate) corner: DVec2,
    pub(crate) portals: Box<[Portal]>,
    pub(crate) nodes: Box<[Node]>,
    /// For each node.
    pub(crate) marks: Box<[Marks]>,
    /// For each polygon.
    pub(crate) islands: Box<[u32]>,
    /// For each polygon, the one of the uncarved tile that it is part of. Empty if none is carved.
    pub(crate) origins: Arc<[u32]>,
    starts: Box<[Starts]>,
}

/// A portal, with the polygon that it leaves.
pub(super) type Exit = (u32, Portal);

/// The exit that a stitch makes from the tile at `corner` into the tile numbered `to`.
pub(super) fn exit(stitch: &Stitch, corner: DVec2, to: usize) -> Exit {
    let ends = stitch.ends.map(|end| (end + corner).as_vec2());
    (stitch.from, Portal { ends, to: PolygonId::new(to, stitch.to as usize) })
}

impl Tile {
    /// The tile numbered `index`, as yet without marks or islands.
    pub(super) fn new(
        index: usize,
        mesh: Arc<TileMesh>,
        corner: DVec2,
        mut exits: Vec<Exit>,
    ) -> Self {
        exits.sort_by_key(|(from, portal)| (*from, portal.to));
        let mut exits = exits.into_iter().peekable();
        let (mut portals, mut nodes, mut starts) = (Vec::new(), Vec::new(), Vec::new());
        for polygon in 0..mesh.polygons.len() {
            let first = portals.len();
            starts.push(Starts { portal: first as u32, node: nodes.len() as u32 });
            while let Some((_, portal)) = exits.next_if(|exit| exit.0 as usize == polygon) {
                portals.push(portal);
            }
            if portals.len() == first {
                // A graph needs a node to snap to, so a lone polygon gets a portal to itself.
                let corners = mesh.corners(polygon);
                let middle = corners.iter().sum::<Vec2>() / corners.len() as f32 + corner.as_vec2();
                portals.push(Portal { ends: [middle; 2], to: PolygonId::new(index, polygon) });
            }
            for (at, portal) in portals.iter().enumerate().skip(first) {
                nodes.extend(spread_along(portal).map(|point| {
                    let height = mesh.relief(polygon).height(point.as_dvec2() - corner) as f32;
                    Node { position: Vec3::new(point.x, height, point.y), portal: at as u32 }
                }));
            }
        }
        starts.push(Starts { portal: portals.len() as u32, node: nodes.len() as u32 });
        let (portals, nodes, starts) = (portals.into(), nodes.into(), starts.into());
        let (marks, islands, origins) = Default::default();
        Self { mesh, corner, portals, nodes, marks, islands, origins, starts }
    }

    pub(crate) fn portals_of(&self, polygon: usize) -> &[Portal] {
        &self.portals
            [self.starts[polygon].portal as usize..self.starts[polygon + 1].portal as usize]
    }

    pub(crate) fn nodes_of(&self, polygon: usize) -> Range<usize> {
        self.starts[polygon].node as usize..self.starts[polygon + 1].node as usize
    }

    /// The polygon that a node leaves.
    pub(super) fn polygon_of(&self, node: usize) -> usize {
        self.starts.partition_point(|starts| starts.node as usize <= node) - 1
    }

    /// The portal that a node is on.
    pub(crate) fn portal_at(&self, node: usize) -> &Portal {
        &self.portals[self.nodes[node].portal as usize]
    }

    /// All its portals that lead somewhere.
    pub(super) fn exits(&self) -> impl Iterator<Item = Exit> + '_ {
        let of = |from| self.portals_of(from).iter().map(move |&portal| (from as u32, portal));
        (0..self.mesh.polygons.len()).flat_map(of).filter(|(_, it)| it.ends[0] != it.ends[1])
    }

    /// A point of the world, in plan and in the tile's frame.
    pub(crate) fn local(&self, point: Vec3) -> DVec2 {
        point.xz().as_dvec2() - self.corner
    }

    /// The point of the world that is on a polygon's floor, at a point of the tile's frame.
    pub(crate) fn lift(&self, polygon: usize, point: DVec2) -> Vec3 {
        (self.mesh.lift(polygon, point) + DVec3::new(self.corner.x, 0.0, self.corner.y)).as_vec3()
    }

    /// The heap memory that it holds, without its mesh.
    pub(super) fn bytes(&self) -> usize {
        size_of::<Self>()
            + size_of_val(&*self.portals)
            + size_of_val(&*self.nodes)
            + size_of_val(&*self.marks)
            + size_of_val(&*self.islands)
            + size_of_val(&*self.origins)
            + size_of_val(&*self.starts)
    }
}

/// The points of a portal's nodes, which are the same from either side.
fn spread_along(portal: &Portal) -> impl Iterator<Item = Vec2> + use<> {
    let [a, b] = portal.ends;
    let count = (a.distance(b) / NODE_SPACING) as u32 + 1;
    let weight = move |at: u32| (f64::from(at) + 0.5) / f64::from(count);
    let [a, b] = portal.segment();
    (0..count).map(move |at| (a * weight(count - 1 - at) + b * weight(at)).as_vec2())
}
