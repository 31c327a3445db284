//! Buildings that get floors, in place of waypoints.

use glam::Vec3;
use wayfold_core::internal::check;
use wayfold_core::{Caster, InvalidValue, LinkKind, NodeId, Placement, Profile};
use wayfold_navmesh::{Floors, FloorsBuilder, LeapSettings};
use wayfold_solid::internal::{geometry_of, solids_of};
use wayfold_solid::{Geometry, Mesh};

use crate::{BakeSettings, Building, Connection, Door, WaypointGraph};

/// How far to each side of a door its waypoints stand, in metres.
const PORCH: f32 = 0.5;

/// No longer jump is looked for, in metres.
const LONGEST_JUMP: f32 = 100.0;

/// Which drops and jumps a building gets. Its floors serve every agent, whatever these say. Lengths
/// are metres.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct GenerateSettings {
    /// The smallest agent and the largest, for which and between which drops and jumps are found.
    pub bake: BakeSettings,
    /// How far apart drops and jumps lie along a long rim. 2 by default.
    pub rim_spacing: f32,
    /// The highest ledge that gets a drop. 0 by default, for none.
    pub max_drop: f32,
    /// The widest gap that gets a jump. 0 by default, for none. A jump lands at most a step
    /// higher, and at most a step or [`max_drop`](Self::max_drop) lower. It needs room for an arc
    /// that rises by a quarter of its length.
    pub max_jump: f32,
}

impl GenerateSettings {
    /// The default settings, for this smallest agent.
    pub fn new(agent: Profile) -> Self {
        Self { bake: BakeSettings::new(agent), rim_spacing: 2.0, max_drop: 0.0, max_jump: 0.0 }
    }

    /// As [`BakeSettings::with_largest_agent`].
    #[must_use]
    pub fn with_largest_agent(self, max_radius: f32, max_height: f32) -> Self {
        Self { bake: self.bake.with_largest_agent(max_radius, max_height), ..self }
    }

    /// Sets [`rim_spacing`](Self::rim_spacing).
    #[must_use]
    pub fn with_rim_spacing(self, rim_spacing: f32) -> Self {
        Self { rim_spacing, ..self }
    }

    /// Asks for drops, up to this height.
    #[must_use]
    pub fn with_drops(self, max_drop: f32) -> Self {
        Self { max_drop, ..self }
    }

    /// Asks for jumps, over gaps up to this wide.
    #[must_use]
    pub fn with_jumps(self, max_jump: f32) -> Self {
        Self { max_jump, ..self }
    }

    /// Checks that every number makes sense.
    pub fn validate(&self) -> Result<(), InvalidValue> {
        self.bake.validate()?;
        check::positive("rim_spacing", self.rim_spacing)?;
        check::not_negative("max_drop", self.max_drop)?;
        check::not_negative("max_jump", self.max_jump)
    }

    /// Gives floors the drops and jumps that these settings ask for: for some `agents`, and for radii
    /// that double from the smallest agent's to the largest's, since a request may bring any.
    pub fn add_leaps(&self, floors: Floors, agents: &[Profile]) -> Result<Floors, InvalidValue> {
        if self.max_drop == 0.0 && self.max_jump == 0.0 {
            return Ok(floors);
        }
        let BakeSettings { agent, max_radius, .. } = &self.bake;
        let radii = std::iter::successors(Some(agent.radius.max(0.1)), |radius| Some(2.0 * radius));
        let sizes = radii
            .take_while(|&radius| radius <= max_radius.max(agent.radius))
            .map(|it| agent.clone().with_radius(it));
        let leaps = LeapSettings::default()
            .with_drops(self.max_drop)
            .with_jumps(self.max_jump.min(LONGEST_JUMP));
        let agents: Vec<_> = sizes.chain(agents.iter().cloned()).collect();
        floors.with_leaps(&agents, &leaps.with_spacing(self.rim_spacing))
    }
}

impl Default for GenerateSettings {
    fn default() -> Self {
        Self::new(Profile::DEFAULT)
    }
}

impl Building {
    /// Bakes the [floors](Self::floors) of `geometry`: its rooms, stairs and ramps. The doors must have
    /// been left out of it.
    ///
    /// Each door, drop and jump is listed as a [`Connection`], with a waypoint at each end. It has no
    /// other waypoints and no edges.
    ///
    /// ```
    /// use wayfold_core::{OrientedBox, Profile};
    /// use wayfold_waypoint::{Building, GenerateSettings, Geometry};
    ///
    /// let floor = OrientedBox::new([0.0, -0.1, 0.0], [12.0, 0.2, 8.0]);
    /// let pillar = OrientedBox::new([2.0, 1.5, 0.0], [1.0, 3.0, 1.0]);
    /// let geometry = Geometry::new([floor, pillar], [])?;
    /// let hall = Building::generate(geometry, &[], &GenerateSettings::default())?;
    ///
    /// let navmesh = hall.floors().unwrap().layer(&Profile::default())?;
    /// assert_eq!(navmesh.height([4.0, 0.5, 1.0]), Some(0.0));
    /// # Ok::<(), wayfold_core::InvalidValue>(())
    /// ```
    pub fn generate(
        geometry: Geometry,
        doors: &[Door],
        settings: &GenerateSettings,
    ) -> Result<Self, InvalidValue> {
        settings.validate()?;
        let doors = doors.iter().map(|door| (door.name(), &door.leaf));
        let floors = settings.add_leaps(bake(Floors::builder(), &geometry, doors)?, &[])?;
        let (mut points, mut connections) = (Vec::new(), Vec::new());
        let mut connect = |kind, ends: [Vec3; 2]| {
            points.extend(ends);
            Connection::new(kind, NodeId(points.len() as u32 - 2), NodeId(points.len() as u32 - 1))
        };
        for (name, leaf) in floors.doors() {
            let on_floor = |side: f32| {
                let knee = leaf.center
                    + leaf.rotation * Vec3::new(0.0, 0.5 - 0.5 * leaf.size.y, side * PORCH);
                knee - Vec3::Y * geometry.ray(knee, knee - Vec3::Y).map_or(0.5, |hit| hit.fraction)
            };
            connections.push(connect(LinkKind::Door, [-1.0, 1.0].map(on_floor)).with_name(name));
        }
        let smallest = floors.leaps().next().map(|(_, size)| size);
        for (leap, size) in floors.leaps().take_while(|&(_, size)| Some(size) == smallest) {
            connections.push(connect(leap.kind, [leap.from, leap.to]).with_limits(size).one_way());
        }
        let graph = WaypointGraph::builder().waypoints(points).geometry(geometry).build()?;
        Ok(Self {
            graph,
            baked_connections: connections.len(),
            connections,
            entrances: Vec::new(),
            floors: Some(floors),
            was_generated: false,
        })
    }
}

/// Adds geometry and its doors to some parts, and bakes those in the geometry's own frame.
pub(crate) fn bake<'a>(
    parts: FloorsBuilder,
    geometry: &Geometry,
    doors: impl Iterator<Item = (&'a str, &'a Mesh)>,
) -> Result<Floors, InvalidValue> {
    let placement = geometry.placement();
    let mut parts = parts.geometry(&geometry_of(solids_of(geometry).clone(), Placement::IDENTITY));
    for (name, leaf) in doors {
        let vertices = leaf.vertices().iter().map(|&vertex| placement.to_local(vertex));
        parts = parts.door(name, &Mesh::new(vertices.collect(), leaf.indices().into())?);
    }
    parts.bake()?.placed(placement)
}

/// The faces of some geometry, for a world to take as walls.
pub fn walls_of(geometry: &Geometry) -> Result<Floors, InvalidValue> {
    bake(Floors::builder(), geometry, std::iter::empty())
}
