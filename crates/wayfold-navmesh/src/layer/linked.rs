//! A tile in its place, with the ways into its neighbours.

use std::ops::Range;
use std::sync::Arc;

use glam::{DVec2, DVec3, Vec2, Vec3, Vec3Swizzles};

use super::{Marks, PolygonId};
use crate::agent::Agent;
use crate::grid::Square;
use crate::tile::{Stitch, TileMesh};

/// How far rounding may part the two nodes at one point of a portal, in metres.
pub(super) const TWINS_APART: f32 = 5e-3;

/// A stretch of a polygon's side through which it is left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Portal {
    /// The right end and the left, to one who leaves.
    pub(crate) ends: [Vec2; 2],
    pub(crate) to: PolygonId,
}

impl Portal {
    /// Here and in other inner loops, an array is not mapped: a build for size would keep that as a loop.
    #[inline(always)]
    pub(crate) fn segment(&self) -> [DVec2; 2] {
        [self.ends[0].as_dvec2(), self.ends[1].as_dvec2()]
    }
}

/// Portals and nodes are in the frame of the world, and in the order of their polygons.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Tile {
    pub(crate) mesh: Arc<TileMesh>,
    pub(crate) square: Square,
    pub(crate) corner: DVec2,
    pub(crate) portals: Box<[Portal]>,
    /// The points at which a search may pass each portal. The polygon beyond has the same ones.
    pub(crate) nodes: Box<[Vec3]>,
    /// For each node.
    pub(crate) marks: Box<[Marks]>,
    /// For each polygon.
    pub(crate) islands: Box<[u32]>,
    /// For each polygon, the one of the uncarved tile that it is part of. Empty if none is carved.
    pub(crate) origins: Arc<[u32]>,
    /// Where the portals of each polygon start, and the nodes of each portal, and where they end.
    first_portals: Box<[u32]>,
    first_nodes: Box<[u32]>,
}

/// A portal, with the polygon that it leaves.
pub(super) type Exit = (u32, Portal);

/// The exit that a stitch makes from the tile at `corner` into the tile numbered `to`.
pub(super) fn exit(stitch: &Stitch, corner: DVec2, to: usize) -> Exit {
    let ends = stitch.ends.map(|end| (end + corner).as_vec2());
    (stitch.from, Portal { ends, to: PolygonId::new(to, stitch.to as usize) })
}

impl Tile {
    /// The heap memory that it holds, with its polygons and their ground.
    pub(crate) fn bytes_with_mesh(&self) -> usize {
        self.bytes() + self.mesh.bytes() + self.mesh.ground.bytes()
    }

    /// The tile in a slot, from exits that are in the order of their polygons. It has no nodes yet.
    pub(super) fn new(
        slot: usize,
        square: Square,
        mesh: Arc<TileMesh>,
        origins: Arc<[u32]>,
        exits: Vec<Exit>,
    ) -> Self {
        let (mut exits, corner) = (exits.into_iter().peekable(), square.corner());
        let (mut portals, mut first_portals) = (Vec::with_capacity(exits.len()), vec![0]);
        for polygon in 0..mesh.polygons.len() {
            let first = portals.len();
            while let Some((_, portal)) = exits.next_if(|exit| exit.0 as usize == polygon) {
                portals.push(portal);
            }
            if portals.len() == first {
                // A graph needs a node to snap to, so a lone polygon gets a portal to itself.
                let corners = mesh.corners(polygon);
                let middle = corners.iter().sum::<Vec2>() / corners.len() as f32 + corner.as_vec2();
                portals.push(Portal { ends: [middle; 2], to: PolygonId::new(slot, polygon) });
            }
            first_portals.push(portals.len() as u32);
        }
        let (portals, first_portals) = (portals.into(), first_portals.into());
        let (nodes, marks, islands, first_nodes) = Default::default();
        Self {
            mesh,
            square,
            corner,
            portals,
            nodes,
            marks,
            islands,
            origins,
            first_portals,
            first_nodes,
        }
    }

    pub(super) fn empty() -> Self {
        let mesh = Arc::new(TileMesh::new(&[], Arc::default()));
        Self::new(0, Square::default(), mesh, Arc::default(), Vec::new())
    }

    /// The same tile with the nodes that a layer's own search runs over.
    pub(super) fn with_nodes(&self, agent: &Agent) -> Self {
        let (mut nodes, mut first_nodes) = (Vec::new(), vec![0]);
        for polygon in 0..self.mesh.polygons.len() {
            let height = |point: Vec2| {
                self.mesh.relief(polygon).height(point.as_dvec2() - self.corner) as f32
            };
            for portal in self.portals_of(polygon) {
                nodes.extend(
                    spread_along(portal, agent).map(|at| Vec3::new(at.x, height(at), at.y)),
                );
                first_nodes.push(nodes.len() as u32);
            }
        }
        Self { nodes: nodes.into(), first_nodes: first_nodes.into(), ..self.clone() }
    }

    /// Whether `other` has the very same polygons, and the same portals.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.mesh, &other.mesh)
            && (self.square, &self.portals) == (other.square, &other.portals)
    }

    /// The polygon of the uncarved tile that a polygon was cut from.
    pub(crate) fn origin(&self, polygon: usize) -> usize {
        self.origins.get(polygon).map_or(polygon, |&whole| whole as usize)
    }

    #[inline(always)]
    pub(crate) fn portal_range(&self, polygon: usize) -> Range<usize> {
        self.first_portals[polygon] as usize..self.first_portals[polygon + 1] as usize
    }

    #[inline(always)]
    pub(crate) fn portals_of(&self, polygon: usize) -> &[Portal] {
        &self.portals[self.portal_range(polygon)]
    }

    pub(crate) fn nodes_on(&self, portal: usize) -> Range<usize> {
        self.first_nodes[portal] as usize..self.first_nodes[portal + 1] as usize
    }

    pub(crate) fn nodes_of(&self, polygon: usize) -> Range<usize> {
        let portals = self.portal_range(polygon);
        self.first_nodes[portals.start] as usize..self.first_nodes[portals.end] as usize
    }

    /// The nodes of a polygon, each with the polygon that it leads into.
    pub(super) fn ways_out(&self, polygon: usize) -> impl Iterator<Item = (usize, PolygonId)> + '_ {
        let on =
            move |portal| self.nodes_on(portal).map(move |node| (node, self.portals[portal].to));
        self.portal_range(polygon).flat_map(on)
    }

    /// All its portals that lead somewhere.
    pub(super) fn exits(&self) -> impl Iterator<Item = Exit> + '_ {
        let of = |from| self.portals_of(from).iter().map(move |&portal| (from as u32, portal));
        let is_lone =
            |(from, it): &Exit| it.ends[0] == it.ends[1] && it.to.index() == *from as usize;
        (0..self.mesh.polygons.len()).flat_map(of).filter(move |exit| !is_lone(exit))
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
            + size_of_val(&*self.first_portals)
            + size_of_val(&*self.first_nodes)
    }
}

/// The points of a portal's nodes, which are the same from either side.
fn spread_along(portal: &Portal, agent: &Agent) -> impl Iterator<Item = Vec2> + use<> {
    // The things that an agent goes round are about as large as it is, and so is the spacing.
    let spacing = (10.0 * agent.radius).clamp(1.5, 4.0) as f32;
    let count = (portal.ends[0].distance(portal.ends[1]) / spacing) as u32 + 1;
    let weight = move |at: u32| (f64::from(at) + 0.5) / f64::from(count);
    let [a, b] = portal.segment();
    (0..count).map(move |at| (a * weight(count - 1 - at) + b * weight(at)).as_vec2())
}
