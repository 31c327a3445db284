//! The faces in and around one tile, in the tile's own frame.

use glam::{DVec2, DVec3, Vec3Swizzles};
use wayfold_core::internal::LeanSort;
use wayfold_core::{AreaId, Bounds, OrientedBox};

use super::land::facets;
use crate::agent::Agent;
use crate::bake::Shell;
use crate::grid::{FLOOR_MARGIN, SOLID_MARGIN, Square, TILE};
use crate::plan::{Buckets, Outline, Plane, Rect, area, convex, sides};
use crate::scenery::{LAND, Land, Part, Role, Scenery};

/// A floor that is less high above the ground, in metres, is flush with it.
const FLUSH: f64 = 2e-3;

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
    /// Whether it is only that floor, and in nobody's way: land, or an engine's navmesh.
    pub(super) is_thin: bool,
    pub(super) normal: DVec3,
    /// The closed mesh that it is part of, with a number that no other has in this window.
    shell: Option<(usize, Shell)>,
}

/// Whose a floor is, and what it is made of. Only floors of one kind make a patch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Kind {
    pub(super) owner: u32,
    pub(super) area: AreaId,
    /// How far its edges keep from the true ledges, if they are exact: 0 for land.
    pub(super) shrunk_by: Option<f32>,
    pub(super) is_sunken: bool,
}

impl Kind {
    pub(super) fn is_land(&self) -> bool {
        self.owner == LAND
    }

    /// The agent, as it keeps from the edges of such a floor.
    pub(super) fn fit(&self, agent: &Agent) -> Agent {
        self.shrunk_by.map_or(*agent, |radius| agent.on_navmesh(radius))
    }
}

/// A face, as something to stand on.
pub(super) struct Floor {
    /// Anticlockwise in plan.
    pub(super) corners: Vec<DVec3>,
    pub(super) extent: Extent,
    pub(super) plane: Plane,
    pub(super) kind: Kind,
    /// Its patch, once patches are found.
    pub(super) patch: Option<usize>,
    /// How much higher than it is it counts, when floors coincide. One number for each patch puts
    /// them all in one order, so that no three hide each other in a ring.
    pub(super) bias: f64,
    /// Its plan, which is grown by the agent's foot if it is at the rim of its patch.
    pub(super) outline: Outline,
}

pub(super) struct Window {
    pub(super) solids: Vec<Solid>,
    pub(super) floors: Vec<Floor>,
    pub(super) land: Option<Land>,
    /// Where floors are kept.
    pub(super) inner: Rect,
    /// The tile's least corner, in the world.
    origin: DVec3,
    buckets: Buckets,
}

impl Window {
    /// The window of a tile, unless it has no floor.
    pub(super) fn new(scenery: &Scenery<'_>, square: Square, agent: &Agent) -> Option<Self> {
        let mut window = Self {
            solids: Vec::new(),
            floors: Vec::new(),
            land: scenery.land.as_ref().map(|land| land.seen_from(square.corner())),
            inner: TILE.grown(agent.radius + FLOOR_MARGIN),
            origin: square.corner().extend(0.0).xzy(),
            buckets: Buckets::new(&[], 1.0),
        };
        let mut shells = 0;
        for part in &scenery.parts {
            window.add_part(part, shells, agent);
            shells += part.floors.baked.shells.len();
        }
        (shells..).zip(&scenery.boxes).for_each(|(shell, solid)| window.add_box(solid, shell));
        for floor in facets(&window, agent) {
            let (corners, extent, floor_at) =
                (floor.corners.clone(), floor.extent, window.floors.len());
            let solid = Solid {
                corners,
                extent,
                floor: Some(floor_at),
                is_thin: true,
                normal: DVec3::Y,
                shell: None,
            };
            window.solids.push(solid);
            window.floors.push(floor);
        }
        let rects: Vec<Rect> = window.solids.iter().map(|solid| solid.extent.rect).collect();
        (!window.floors.is_empty()).then(|| Self { buckets: Buckets::new(&rects, 4.0), ..window })
    }

    /// Its shells are numbered from `first_shell`.
    fn add_part(&mut self, part: &Part<'_>, first_shell: usize, agent: &Agent) {
        let (baked, is_sunken) = (&*part.floors.baked, part.role == Role::Sunken);
        for placed in part.floors.faces_near(self.inner.grown(SOLID_MARGIN).moved(self.origin.xz()))
        {
            let shell = placed.face.shell().map(|shell| (first_shell + shell, baked.shells[shell]));
            let Some(mut solid) = self.solid(placed.corners(), placed.normal, shell) else {
                continue;
            };
            solid.is_thin = baked.shrunk_by.is_some();
            let bears = part.floors.bears(&placed, agent);
            if bears && part.has_floors() {
                let kind = Kind {
                    owner: part.owner,
                    area: placed.face.area,
                    shrunk_by: baked.shrunk_by,
                    is_sunken,
                };
                let floor = Floor::on(&solid, kind, &self.inner);
                solid.floor = floor.is_some().then_some(self.floors.len());
                self.floors.extend(floor);
            } else if bears && part.role == Role::Furnished {
                let lifted = placed.corners.map(|corner| corner + DVec3::Y * (agent.step - FLUSH));
                let lifted = self.solid(&lifted[..placed.corners().len()], placed.normal, None);
                self.solids.extend(lifted);
            }
            self.solids.push(solid);
        }
    }

    fn add_box(&mut self, solid: &OrientedBox, number: usize) {
        let shell = Shell { volume: solid.size.element_product(), is_solid: true };
        let turn = solid.rotation.as_dquat();
        let local = Bounds { min: -0.5 * solid.size, max: 0.5 * solid.size }.corners();
        let corners = local.map(|corner| solid.center.as_dvec3() + turn * corner.as_dvec3());
        for face @ [a, b, c, d] in OrientedBox::FACES.map(|face| face.map(|at| corners[at])) {
            let face = self.solid(&face, (c - a).cross(d - b), Some((number, shell)));
            self.solids.extend(face);
        }
    }

    /// The part of a face of the world that is in the window.
    fn solid(
        &self,
        corners: &[DVec3],
        normal: DVec3,
        shell: Option<(usize, Shell)>,
    ) -> Option<Solid> {
        let corners =
            cut_to(corners.iter().map(|&at| at - self.origin), &self.inner.grown(SOLID_MARGIN))?;
        Some(Solid {
            extent: Extent::around(&corners),
            corners,
            floor: None,
            is_thin: false,
            normal,
            shell,
        })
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
        let mut crossed: Vec<((usize, Shell), i32)> = Vec::new();
        for solid in self.buckets.at(point).map(|index| &self.solids[index]) {
            if let Some(shell) = solid.shell.filter(|_| solid.is_above(point, height)) {
                crossed.push((shell, if solid.normal.y > 0.0 { 1 } else { -1 }));
            }
        }
        crossed.lean_sort_unstable_by_key(|((number, _), _)| *number);
        let shells = crossed.chunk_by(|a, b| a.0 == b.0);
        let around = shells.filter(|faces| faces.iter().map(|face| face.1).sum::<i32>() != 0);
        let around = around.map(|faces| faces[0].0.1);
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
    fn on(solid: &Solid, kind: Kind, within: &Rect) -> Option<Self> {
        let mut corners = cut_to(solid.corners.iter().copied(), within)?;
        if solid.normal.y > 0.0 {
            corners.reverse();
        }
        let outline: Outline = corners.iter().map(|corner| corner.xz()).collect();
        (area(&outline) > MIN_AREA).then(|| Self {
            extent: Extent::around(&corners),
            plane: Plane::through(corners[0], solid.normal),
            kind,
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
