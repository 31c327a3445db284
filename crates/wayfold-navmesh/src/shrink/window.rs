//! The faces in and around one tile, in the tile's own frame.

use glam::{DVec2, DVec3, Vec3Swizzles};
use wayfold_core::AreaId;

use crate::agent::Agent;
use crate::bake::{Doorway, Face, Floors, Shell};
use crate::grid::TILE;
use crate::plan::{Buckets, Outline, Plane, Rect, area, convex, sides};

/// How far floors are kept beyond the agent's radius from the tile, in metres.
const FLOOR_MARGIN: f64 = 0.15;

/// How much farther solids are kept, so that no grown floor gets round the end of a wall.
const SOLID_MARGIN: f64 = 0.15;

/// A face with less area in plan, in square metres, is no floor.
const MIN_AREA: f64 = 1e-7;

/// A box around something: a rectangle, and its least and greatest height.
#[derive(Clone, Copy, Debug)]
pub(super) struct Extent {
    pub(super) rect: Rect,
    pub(super) low: f64,
    pub(super) high: f64,
}

impl Extent {
    pub(super) const EMPTY: Self =
        Self { rect: Rect::EMPTY, low: f64::INFINITY, high: f64::NEG_INFINITY };

    pub(super) fn around(corners: &[DVec3]) -> Self {
        let point = |at: &DVec3| Self { rect: Rect::at(at.xz()), low: at.y, high: at.y };
        corners.iter().map(point).fold(Self::EMPTY, Self::union)
    }

    pub(super) fn between(rect: Rect, [here, there]: [f64; 2]) -> Self {
        Self { rect, low: here.min(there), high: here.max(there) }
    }

    pub(super) fn union(self, other: Self) -> Self {
        let (low, high) = (self.low.min(other.low), self.high.max(other.high));
        Self { rect: self.rect.union(other.rect), low, high }
    }

    /// The box made wider by `margin` all round, with its bottom and its top raised.
    pub(super) fn stretched(self, margin: f64, [bottom, top]: [f64; 2]) -> Self {
        Self { rect: self.rect.grown(margin), low: self.low + bottom, high: self.high + top }
    }

    pub(super) fn meets(&self, other: &Self) -> bool {
        (self.low <= other.high) & (other.low <= self.high) & self.rect.meets(&other.rect)
    }
}

/// A face, as something in the way.
pub(super) struct Solid {
    pub(super) corners: Vec<DVec3>,
    pub(super) extent: Extent,
    /// The floor that it is too.
    pub(super) floor: Option<usize>,
    normal: DVec3,
    shell: Option<usize>,
}

/// A face, as something to stand on.
pub(super) struct Floor {
    /// Anticlockwise in plan.
    pub(super) corners: Vec<DVec3>,
    pub(super) extent: Extent,
    pub(super) plane: Plane,
    pub(super) area: AreaId,
    /// Its patch, once patches are found.
    pub(super) patch: Option<usize>,
    /// How much higher than it is it counts, when floors coincide. One number for each patch puts
    /// them all in one order, so that no three hide each other in a ring.
    pub(super) bias: f64,
    /// Its plan, which is grown by the agent's foot if it is at the rim of its patch.
    pub(super) outline: Outline,
}

pub(super) struct Window<'a> {
    pub(super) solids: Vec<Solid>,
    pub(super) floors: Vec<Floor>,
    pub(super) doorways: Vec<Doorway>,
    /// Whether the faces are a navmesh, and so in nobody's way.
    pub(super) is_navmesh: bool,
    buckets: Buckets,
    shells: &'a [Shell],
}

impl<'a> Window<'a> {
    /// The window of a tile, unless it has no floor.
    pub(super) fn new(level: &'a Floors, tile: usize, agent: &Agent) -> Option<Self> {
        let (baked, corner) = (&*level.baked, level.grid.corner(tile));
        let inner = TILE.grown(agent.radius + FLOOR_MARGIN);
        let outer = inner.grown(SOLID_MARGIN);
        let origin = DVec3::new(corner.x, 0.0, corner.y);
        let (mut solids, mut floors) = (Vec::new(), Vec::new());
        for face in level.faces_near(outer.moved(corner)) {
            let local = |&at: &u32| baked.vertices[at as usize].as_dvec3() - origin;
            let Some(corners) = cut_to(face.corners().iter().map(local), &outer) else { continue };
            let (normal, extent) = (face.normal(&baked.vertices), Extent::around(&corners));
            let mut solid = Solid { corners, extent, floor: None, normal, shell: face.shell() };
            let shell = solid.shell.map(|shell| baked.shells[shell]);
            let is_underside = normal.y < 0.0 && shell.is_some_and(|shell| shell.is_solid);
            if !is_underside && normal.xz().length() < agent.slope * normal.y.abs() {
                let floor = Floor::on(&solid, face, &inner);
                solid.floor = floor.is_some().then_some(floors.len());
                floors.extend(floor);
            }
            solids.push(solid);
        }
        if floors.is_empty() {
            return None;
        }
        let local = |door: &Doorway| Doorway { ends: door.ends.map(|end| end - corner), ..*door };
        let is_near = |door: &Doorway| inner.meets(&Rect::around(door.ends));
        let doorways = baked.doorways.iter().map(local).filter(is_near).collect();
        let rects: Vec<Rect> = solids.iter().map(|solid| solid.extent.rect).collect();
        let (buckets, is_navmesh) = (Buckets::new(&rects, 4.0), baked.shrunk_by.is_some());
        Some(Self { solids, floors, doorways, is_navmesh, buckets, shells: &baked.shells })
    }

    /// Visits the solids whose boxes meet `extent`.
    pub(super) fn solids_in<'s>(&'s self, extent: &Extent, mut visit: impl FnMut(&'s Solid)) {
        self.buckets.near(&extent.rect, |index| {
            if self.solids[index].extent.meets(extent) {
                visit(&self.solids[index]);
            }
        });
    }

    /// The patch of the floor that a solid is too.
    pub(super) fn patch_of(&self, solid: &Solid) -> Option<usize> {
        self.floors[solid.floor?].patch
    }

    /// Whether the innermost closed mesh round a point is solid. A mesh is round the point if the
    /// faces straight above it do not cancel: each that looks up counts for, and the others against.
    pub(super) fn is_in_solid(&self, point: DVec2, height: f64) -> bool {
        let mut crossed: Vec<(usize, i32)> = Vec::new();
        for solid in self.buckets.at(point).map(|index| &self.solids[index]) {
            if let Some(shell) = solid.shell.filter(|_| solid.is_above(point, height)) {
                crossed.push((shell, if solid.normal.y > 0.0 { 1 } else { -1 }));
            }
        }
        crossed.sort_unstable();
        let shells = crossed.chunk_by(|a, b| a.0 == b.0);
        let around = shells.filter(|faces| faces.iter().map(|face| face.1).sum::<i32>() != 0);
        let around = around.map(|faces| self.shells[faces[0].0]);
        around.min_by(|a, b| a.volume.total_cmp(&b.volume)).is_some_and(|shell| shell.is_solid)
    }
}

impl Solid {
    fn is_above(&self, point: DVec2, height: f64) -> bool {
        let turn = |[a, b]: [DVec3; 2]| (b - a).xz().perp_dot(point - a.xz()) * self.normal.y;
        self.extent.high > height
            && self.extent.rect.meets(&Rect::at(point))
            && sides(&self.corners).all(|side| turn(side) < 0.0)
            && Plane::through(self.corners[0], self.normal).height(point) > height
    }
}

impl Floor {
    fn on(solid: &Solid, face: &Face, within: &Rect) -> Option<Self> {
        let mut corners = cut_to(solid.corners.iter().copied(), within)?;
        if solid.normal.y > 0.0 {
            corners.reverse();
        }
        let outline: Outline = corners.iter().map(|corner| corner.xz()).collect();
        (area(&outline) > MIN_AREA).then(|| Self {
            extent: Extent::around(&corners),
            plane: Plane::through(corners[0], solid.normal),
            area: face.area,
            patch: None,
            bias: 0.0,
            outline,
            corners,
        })
    }
}

fn cut_to(corners: impl Iterator<Item = DVec3> + Clone, rect: &Rect) -> Option<Vec<DVec3>> {
    let around = Rect::around(corners.clone().map(DVec3::xz));
    let mut corners: Vec<DVec3> = rect.meets(&around).then(|| corners.collect())?;
    if !rect.holds(&around) {
        convex::clip_to_rect(&mut corners, rect);
    }
    (corners.len() >= 3).then_some(corners)
}
