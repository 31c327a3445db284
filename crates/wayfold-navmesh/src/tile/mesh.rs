//! The polygons of a tile.

use std::sync::Arc;

use glam::{DVec2, DVec3, Vec2, Vec3};
use wayfold_core::{AreaId, GateId};

use crate::bake::Doorway;
use crate::grid::TILE;
use crate::plan::{Buckets, Outline, Rect, area, sides};
use crate::relief::Relief;

/// What a tile keeps however it is carved.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Ground {
    pub(crate) reliefs: Box<[Relief]>,
    /// The feet of walls, with their floor on the left.
    pub(crate) walls: Box<[[Vec3; 2]]>,
    /// The doorways, each made longer by the agent's radius.
    pub(crate) doors: Box<[Doorway]>,
}

impl Ground {
    pub(crate) fn bytes(&self) -> usize {
        self.reliefs.iter().map(Relief::bytes).sum::<usize>()
            + size_of_val(&*self.walls)
            + size_of_val(&*self.doors)
    }
}

/// A polygon while it is being made.
#[derive(Clone, Debug)]
pub(crate) struct Piece {
    pub(crate) outline: Outline,
    pub(crate) relief: u32,
    pub(crate) owner: u32,
    pub(crate) area: AreaId,
    pub(crate) gate: Option<GateId>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Polygon {
    corners: [u32; 2],
    pub(crate) relief: u32,
    pub(crate) owner: u32,
    pub(crate) area: AreaId,
    pub(crate) gate: Option<GateId>,
}

/// Convex polygons, on which the agent is a point.
#[derive(Debug, PartialEq)]
pub(crate) struct TileMesh {
    pub(crate) polygons: Box<[Polygon]>,
    pub(crate) ground: Arc<Ground>,
    pub(crate) buckets: Buckets,
    /// The polygons that touch the border of the tile.
    pub(crate) on_border: Box<[u32]>,
    /// The area of all polygons in plan, in square metres.
    pub(crate) area: f64,
    corners: Box<[Vec2]>,
}

impl TileMesh {
    pub(crate) fn new(pieces: &[Piece], ground: Arc<Ground>) -> Self {
        let (mut corners, mut rects) = (Vec::new(), Vec::new());
        let polygon = |&Piece { ref outline, relief, owner, area, gate }| {
            let first = corners.len() as u32;
            corners.extend(outline.iter().map(|corner| corner.as_vec2()));
            rects.push(Rect::around(outline.iter().copied()));
            Polygon { corners: [first, corners.len() as u32], relief, owner, area, gate }
        };
        let polygons = pieces.iter().map(polygon).collect();
        let is_on_border = |&index: &u32| !TILE.grown(-1e-3).holds(&rects[index as usize]);
        Self {
            polygons,
            ground,
            buckets: Buckets::new(&rects, 1.0),
            on_border: (0..rects.len() as u32).filter(is_on_border).collect(),
            area: pieces.iter().map(|piece| area(&piece.outline)).sum(),
            corners: corners.into(),
        }
    }

    #[inline(always)]
    pub(crate) fn corners(&self, polygon: usize) -> &[Vec2] {
        let [first, end] = self.polygons[polygon].corners;
        &self.corners[first as usize..end as usize]
    }

    #[inline(always)]
    pub(crate) fn sides(&self, polygon: usize) -> impl Iterator<Item = [DVec2; 2]> + '_ {
        sides(self.corners(polygon)).map(|[a, b]| [a.as_dvec2(), b.as_dvec2()])
    }

    fn contains(&self, polygon: usize, point: DVec2) -> bool {
        let corners = self.corners(polygon);
        let mut before = corners.last().map_or(point, |last| last.as_dvec2());
        corners.iter().map(|corner| corner.as_dvec2()).all(|b| {
            let a = std::mem::replace(&mut before, b);
            (b - a).perp_dot(point - a) >= 0.0
        })
    }

    /// The polygons that hold a point, on any storey.
    pub(crate) fn holding(&self, point: DVec2) -> impl Iterator<Item = usize> + '_ {
        self.buckets.at(point).filter(move |&polygon| self.contains(polygon, point))
    }

    pub(crate) fn piece(&self, polygon: usize) -> Piece {
        let Polygon { relief, owner, area, gate, .. } = self.polygons[polygon];
        let outline = self.corners(polygon).iter().map(|corner| corner.as_dvec2()).collect();
        Piece { outline, relief, owner, area, gate }
    }

    #[inline(always)]
    pub(crate) fn relief(&self, polygon: usize) -> &Relief {
        &self.ground.reliefs[self.polygons[polygon].relief as usize]
    }

    /// The point of a polygon's floor that is over or under `point`.
    pub(crate) fn lift(&self, polygon: usize, point: DVec2) -> DVec3 {
        DVec3::new(point.x, self.relief(polygon).height(point), point.y)
    }

    /// The heap memory that it holds, without its ground.
    pub(crate) fn bytes(&self) -> usize {
        size_of::<Self>()
            + size_of_val(&*self.polygons)
            + size_of_val(&*self.corners)
            + size_of_val(&*self.on_border)
            + self.buckets.bytes()
    }
}
