//! The geometry of a building, a level or a road, which every surface of a world answers to.

use std::sync::OnceLock;

use glam::Vec3;
use wayfold_core::internal::{LeanSort, check};
use wayfold_core::{
    Body, Bounds, Caster, GateId, Hit, InvalidValue, Limits, OrientedBox, Profile, Solid,
};
use wayfold_navmesh::internal::{
    Part, Regions, Role, Square, floors_near, ledges_of, level_faces, squares_of,
};
use wayfold_navmesh::{Floors, Geometry};
use wayfold_terrain::Terrain;
use wayfold_waypoint::Building;
use wayfold_waypoint::internal::walls_of;

/// A building with a floor this far under the terrain, in metres, leads down through it.
const CELLAR: f32 = 1.5;

/// A floor that is flush with the terrain takes its cells as if it were this much higher, in metres.
const FLUSH: f32 = 0.01;

#[derive(Clone, Debug)]
pub(crate) struct GraphSolid {
    pub(crate) faces: Floors,
    pub(crate) role: Role,
    /// The world's id for each of its gates.
    gates: Vec<GateId>,
    /// The tiles that its floors reach into, in order.
    pub(crate) squares: Vec<Square>,
    /// The sizes of agent that it has leaps for, from the smallest.
    leap_sizes: Vec<Limits>,
    /// Made when the lint or a drawing first asks.
    caster: OnceLock<Option<Geometry>>,
}

impl GraphSolid {
    /// The faces of a building, if it has any.
    pub(crate) fn faces_of(building: &Building) -> Result<Option<Floors>, InvalidValue> {
        let faces = building
            .floors()
            .cloned()
            .map(Ok)
            .or_else(|| building.graph().geometry().map(walls_of));
        let faces = faces.transpose()?.filter(|faces| !faces.bounds().is_empty());
        let (tiles, most) =
            (building.floors().map_or(0, |it| squares_of(it).len()), Regions::MOST_TILES);
        check::that(
            tiles <= most,
            "the number of its tiles",
            tiles,
            format_args!("at most {most}"),
        )?;
        Ok(faces)
    }

    pub(crate) fn new(faces: Floors, role: Role, gates: Vec<GateId>) -> Self {
        let sizes =
            faces.leaps().map(|(_, size)| size).chain(ledges_of(&faces).map(|it| it.size()));
        let mut leap_sizes: Vec<_> = sizes.collect();
        leap_sizes.lean_sort_by(|a, b| {
            a.width.total_cmp(&b.width).then(a.headroom.total_cmp(&b.headroom))
        });
        leap_sizes.dedup();
        let mut solid =
            Self { faces, role, gates, squares: Vec::new(), leap_sizes, caster: OnceLock::new() };
        if solid.has_floors() {
            solid.squares = squares_of(&solid.faces);
        }
        solid
    }

    /// What the faces of a building with so many waypoints are to an agent, on this terrain.
    pub(crate) fn role_of(
        building: &Building,
        waypoints: usize,
        terrain: Option<&Terrain>,
    ) -> Role {
        let is_buried = |at: Vec3| {
            terrain.and_then(|it| it.height_at(at.x, at.z)).is_some_and(|y| at.y <= y - CELLAR)
        };
        let may_be_buried = |floors: &Floors| {
            terrain.is_some_and(|it| floors.bounds().min.y <= it.bounds().max.y - CELLAR)
        };
        match building.floors() {
            Some(floors)
                if may_be_buried(floors)
                    && level_faces(floors).any(|face| face.into_iter().all(is_buried)) =>
            {
                Role::Sunken
            }
            Some(_) => Role::Floors,
            None if waypoints > 0 => Role::Furnished,
            None => Role::Walls,
        }
    }

    #[inline]
    pub(crate) fn has_floors(&self) -> bool {
        matches!(self.role, Role::Floors | Role::Sunken)
    }

    pub(crate) fn part(&self, owner: u32) -> Part<'_> {
        Part { floors: &self.faces, role: self.role, owner, gates: &self.gates }
    }

    /// The size whose leaps an agent takes.
    pub(crate) fn leap_size(&self, agent: &Profile) -> Option<Limits> {
        self.leap_sizes.iter().copied().find(|size| size.admits(agent))
    }

    /// Makes a cast that stays within some bounds. Streamed faces keep no index, so those near each are indexed afresh.
    fn cast(&self, bounds: Bounds, cast: impl Fn(&Geometry) -> Option<Hit>) -> Option<Hit> {
        match floors_near(&self.faces, bounds.grown(0.1)) {
            Some(near) => cast(&near.to_geometry().ok()?),
            None => cast(self.caster.get_or_init(|| self.faces.to_geometry().ok()).as_ref()?),
        }
    }

    pub(crate) fn bytes(&self) -> usize {
        let caster = self.caster.get().and_then(Option::as_ref).map_or(0, Geometry::bytes);
        size_of::<Self>() + self.faces.bytes() + size_of_val(&self.squares[..]) + caster
    }
}

impl Caster for GraphSolid {
    fn ray(&self, from: Vec3, to: Vec3) -> Option<Hit> {
        self.cast(Bounds::around([from, to]), |faces| faces.ray(from, to))
    }

    fn sweep(&self, body: Body, from: Vec3, to: Vec3) -> Option<Hit> {
        let around = Bounds::around([from, to]).grown(body.radius);
        self.cast(around, |faces| faces.sweep(body, from, to))
    }
}

/// What blocks the terrain's cells for a building: its faces and doors, and floors that lie on the ground.
#[derive(Debug)]
pub(crate) struct Footprint {
    pub(crate) faces: Floors,
    pub(crate) has_floors: bool,
}

impl Solid for Footprint {
    fn boxes(&self) -> Box<dyn Iterator<Item = OrientedBox> + '_> {
        self.faces.boxes()
    }

    fn triangles(&self) -> Box<dyn Iterator<Item = [Vec3; 3]> + '_> {
        let floors = self.has_floors.then(|| level_faces(&self.faces)).into_iter().flatten();
        let lifted = floors.map(|face| face.map(|corner| corner + FLUSH * Vec3::Y));
        let halves =
            lifted.flat_map(|[a, b, c, d]| [Some([a, b, c]), (c != d).then_some([a, c, d])]);
        Box::new(self.faces.triangles().chain(halves.flatten()))
    }

    fn bounds(&self) -> Bounds {
        let Bounds { min, max } = self.faces.bounds();
        Bounds { min, max: max + FLUSH * Vec3::Y }
    }

    fn near(&self, bounds: Bounds) -> Option<Box<dyn Solid + '_>> {
        Some(Box::new(Self { faces: floors_near(&self.faces, bounds)?, ..*self }))
    }
}
