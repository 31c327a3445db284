//! Collects what a bake is made from.

use glam::Vec3;
use wayfold_core::internal::{LeanSort, check};
use wayfold_core::{AreaId, GateId, InvalidValue, OrientedBox};
use wayfold_solid::{Geometry, Mesh};

use super::floors::{Baked, Floors};
use super::soup::Soup;
use super::{Doorway, paint, shells};

/// A closed mesh that holds a door is a room, if it is this wide every way, in metres.
/// A wall through which a door was pushed is no room.
const MIN_ROOM_WIDTH: f32 = 1.0;

/// How far above a point the inside of a room is looked for, in metres.
const KNEE: f32 = 0.5;

/// The parts of a level. Start one with [`Floors::builder`].
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct FloorsBuilder {
    solids: Vec<(Geometry, AreaId)>,
    doors: Vec<(String, Mesh)>,
    paints: Vec<(AreaId, OrientedBox)>,
    rooms: Vec<Vec3>,
}

impl FloorsBuilder {
    /// Adds floors, walls and ceilings.
    pub fn geometry(self, geometry: &Geometry) -> Self {
        self.painted(geometry, AreaId::GROUND)
    }

    /// Adds geometry whose floors are of an area, so that a profile can give them a cost or keep
    /// off them. Where floors coincide, the area with the higher id shows.
    pub fn painted(mut self, geometry: &Geometry, area: AreaId) -> Self {
        self.solids.push((geometry.clone(), area));
        self
    }

    /// Gives an area to the floors in a box, or up to 0.4 m above or below it. The box may be turned
    /// about the vertical. Of two such, the later shows.
    pub fn paint(mut self, area: AreaId, footprint: OrientedBox) -> Self {
        self.paints.push((area, footprint));
        self
    }

    /// Says that agents stand at a point, such as the end of a link. A closed mesh around it is then
    /// a room, however it is wound.
    pub fn room_at(mut self, point: impl Into<Vec3>) -> Self {
        self.rooms.push(point.into());
        self
    }

    /// Adds a door, as the mesh of its shut leaf, which must not be in the geometry too. The floor
    /// under the upright sheet through its middle belongs to the gate of this name. Doors with one
    /// name share a gate.
    pub fn door(mut self, gate: impl Into<String>, leaf: &Mesh) -> Self {
        self.doors.push((gate.into(), leaf.clone()));
        self
    }

    /// Bakes the floors. It fails if the level is over 20 km wide, or a door has no width.
    pub fn bake(self) -> Result<Floors, InvalidValue> {
        let mut soup = Soup::default();
        let mut boxes = Vec::new();
        for (geometry, area) in &self.solids {
            boxes.extend(geometry.boxes().inspect(|solid| soup.add_box(solid, *area)));
        }
        for (geometry, area) in &self.solids {
            geometry.triangles().for_each(|triangle| soup.add_triangle(triangle, *area));
        }
        let (gate_names, doorways) = self.doorways()?;
        let sides = soup.sides();
        let mut shells = shells::find(&mut soup, &sides, boxes.len());
        for (number, (shell, bounds)) in (0..).zip(&mut shells).skip(boxes.len()) {
            let mut knees = self.rooms.iter().map(|&feet| feet + KNEE * Vec3::Y);
            let is_entered =
                knees.any(|at| bounds.contains(at) && shells::holds(&soup, number, at));
            let holds = |door: &Doorway| bounds.contains(door.center());
            let is_wide = bounds.size().cmpgt(Vec3::splat(MIN_ROOM_WIDTH)).all();
            shell.is_solid &= !(is_wide && (is_entered || doorways.iter().any(holds)));
        }
        soup.pair_triangles(&sides);
        for (area, footprint) in &self.paints {
            footprint.validate().map_err(|error| error.of("the paint"))?;
            paint::apply(&mut soup, *area, footprint);
        }
        let shells = shells.into_iter().map(|(shell, _)| shell).collect();
        let rest = Baked { shells, boxes: boxes.into(), doorways, ..Baked::default() };
        Ok(Floors::new(rest.with_faces(soup)?, gate_names))
    }

    fn doorways(&self) -> Result<(Vec<String>, Vec<Doorway>), InvalidValue> {
        let mut names: Vec<String> = self.doors.iter().map(|(name, _)| name.clone()).collect();
        names.lean_sort();
        names.dedup();
        let doorway = |(name, leaf): &(String, Mesh)| {
            let gate = GateId(names.partition_point(|other| other < name) as u32);
            Doorway::through(leaf, gate).map_err(|error| error.of(format_args!("door {name:?}")))
        };
        let doorways: Vec<_> = self.doors.iter().map(doorway).collect::<Result<_, _>>()?;
        Ok((names, doorways.concat()))
    }
}

impl Floors {
    /// Starts a level with several parts, areas or doors.
    pub fn builder() -> FloorsBuilder {
        FloorsBuilder::default()
    }

    /// Bakes the floors of some geometry. It fails if that is over 20 km wide.
    pub fn bake(geometry: &Geometry) -> Result<Self, InvalidValue> {
        Self::builder().geometry(geometry).bake()
    }

    /// Takes a navmesh that an engine has baked, as convex polygons with their areas.
    ///
    /// Its edges already keep `radius` from walls, so a layer shrinks it only by what its agent has
    /// more. The engine has judged slopes and headroom too, and a layer trusts it. Polygons are
    /// joined wherever their edges run together, within a step.
    pub fn from_navmesh<P: AsRef<[Vec3]>>(
        polygons: impl IntoIterator<Item = (P, AreaId)>,
        radius: f32,
    ) -> Result<Self, InvalidValue> {
        check::not_negative("radius", radius)?;
        let mut soup = Soup::default();
        for (index, (corners, area)) in polygons.into_iter().enumerate() {
            let (corners, name) = (corners.as_ref(), format_args!("a corner of polygon {index}"));
            corners.iter().try_for_each(|&corner| check::point(name, corner))?;
            let name = format_args!("the number of corners of polygon {index}");
            check::that(corners.len() >= 3, name, corners.len(), "3 or more")?;
            for pair in corners[1..].windows(2) {
                soup.add_triangle([corners[0], pair[0], pair[1]], area);
            }
        }
        soup.pair_triangles(&soup.sides());
        let rest = Baked { shrunk_by: Some(radius), ..Baked::default() };
        Ok(Self::new(rest.with_faces(soup)?, Vec::new()))
    }
}
