//! All that stands in one place, whoever owns it. A tile is made from this, so floors meet each other
//! and the land wherever they happen to, and answer to every wall.

mod land;
mod shadows;

pub use land::Land;
pub use shadows::Shadow;

use glam::{DVec3, Vec3, Vec3Swizzles};
use wayfold_core::{Bounds, GateId, OrientedBox, Profile};

use crate::agent::Agent;
use crate::bake::{Doorway, Floors};
use crate::grid::{FLOOR_MARGIN, SOLID_MARGIN, Square};
use crate::plan::{Plane, Rect, convex};

/// The owner of the land, and of what stands on it by itself.
pub const LAND: u32 = 0;

/// What the faces of a [`Part`] are to an agent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Floors and walls. Land that pokes through a floor is the higher floor there.
    Floors,
    /// The same for a cave, or a house with a cellar. Its floors lead down through the land, which is
    /// not walked where it would be in an agent's way on them.
    Sunken,
    /// Only walls. What is lower than a step is stepped over.
    Walls,
    /// Only walls, and so is each floor that is above the ground, however little: waypoints serve it.
    Furnished,
}

/// One owner's share of the scenery.
#[derive(Clone, Copy, Debug)]
pub struct Part<'a> {
    /// Its faces.
    pub floors: &'a Floors,
    /// What they are.
    pub role: Role,
    /// The number that its polygons carry.
    pub owner: u32,
    /// The id of each of its gates.
    pub gates: &'a [GateId],
}

impl Part<'_> {
    pub(crate) fn has_floors(&self) -> bool {
        matches!(self.role, Role::Floors | Role::Sunken)
    }
}

/// What is in and around some place.
#[derive(Debug, Default)]
pub struct Scenery<'a> {
    /// Buildings and levels. Where their floors coincide, the first shows.
    pub parts: Vec<Part<'a>>,
    /// Solids that nobody stands on.
    pub boxes: Vec<OrientedBox>,
    /// The leaves of doors that are part of no floors, each as a thin box whose x runs along it.
    pub doors: Vec<(OrientedBox, GateId)>,
    /// The ground of a terrain.
    pub land: Option<Land>,
}

impl Scenery<'_> {
    /// The box outside which nothing bears on a tile, for an agent of this radius.
    pub fn bounds_for(square: Square, radius: f32) -> Bounds {
        square.bounds().grown(radius + (FLOOR_MARGIN + SOLID_MARGIN) as f32)
    }

    /// Whether it has no solids.
    pub fn is_empty(&self) -> bool {
        self.parts.is_empty() && self.boxes.is_empty()
    }

    /// The highest face that could be a floor within a step of a point, and its owner.
    pub fn floor_at(&self, point: Vec3, profile: &Profile) -> Option<(Vec3, u32)> {
        let parts = self.parts.iter().filter(|part| part.has_floors());
        let heights = parts.flat_map(|part| {
            floor_heights(part.floors, point, profile).map(|height| (height, part.owner))
        });
        let near =
            heights.filter(|(height, _)| (height - point.y).abs() <= profile.max_step + 2e-3);
        let (height, owner) = near.reduce(|a, b| if b.0 > a.0 { b } else { a })?;
        Some((point.with_y(height), owner))
    }

    /// The doorways that reach into `rect`, with the ids of their gates.
    pub(crate) fn doorways(&self, rect: Rect) -> impl Iterator<Item = Doorway> + '_ {
        let of_parts = self.parts.iter().flat_map(move |part| {
            let near =
                part.floors.doorways().filter(move |door| rect.meets(&Rect::between(door.ends)));
            near.map(|door| Doorway { gate: part.gates[door.gate.index()], ..door })
        });
        of_parts.chain(self.doors.iter().map(|&(leaf, gate)| Doorway::of_leaf(&leaf, gate)))
    }
}

impl Floors {
    /// Whether a face is level enough to stand on, and no underside.
    pub(crate) fn bears(&self, face: &crate::bake::PlacedFace, agent: &Agent) -> bool {
        let is_solid = |shell: usize| self.baked.shells[shell].is_solid;
        let slope = self.baked.shrunk_by.map_or(agent.slope, |by| agent.on_navmesh(by).slope);
        !(face.normal.y < 0.0 && face.face.shell().is_some_and(is_solid))
            && face.normal.xz().length() < slope * face.normal.y.abs()
    }
}

/// The radius that some floors were baked for, if they are an engine's navmesh, and else 0.
pub fn shrunk_by(floors: &Floors) -> f32 {
    floors.baked.shrunk_by.unwrap_or(0.0)
}

/// The tiles that some floors may reach into, in order.
pub fn squares_of(floors: &Floors) -> Vec<Square> {
    floors.squares()
}

/// The corners of each face of some floors that an agent could stand on, if nothing covers it.
pub fn level_faces(floors: &Floors) -> impl Iterator<Item = [Vec3; 4]> + '_ {
    let agent = Agent::new(&Profile::DEFAULT);
    let faces = floors
        .faces_near(Rect::ALL)
        .filter(move |face| agent.as_ref().is_ok_and(|it| floors.bears(face, it)));
    faces.map(|face| face.corners.map(DVec3::as_vec3))
}

/// The height of each face over or under a point that an agent could stand on, if nothing covers it.
pub fn floor_heights<'a>(
    floors: &'a Floors,
    point: Vec3,
    profile: &Profile,
) -> impl Iterator<Item = f32> + use<'a> {
    let (agent, site) = (Agent::new(profile), point.xz().as_dvec2());
    let faces = floors
        .faces_near(Rect::at(site))
        .filter(move |face| agent.as_ref().is_ok_and(|it| floors.bears(face, it)));
    let under = faces.filter(move |face| convex::contains(&convex::shadow(face.corners()), site));
    under.map(move |face| Plane::through(face.corners[0], face.normal).height(site) as f32)
}
