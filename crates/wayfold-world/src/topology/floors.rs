//! Floors as a world keeps them.
//!
//! Their nodes differ by profile, so the topology has none: a link ends at a point, and each layer
//! gives that point a node.

use std::sync::{Arc, OnceLock};
use std::task::Poll;

use glam::{Vec2, Vec3, Vec3Swizzles};
use wayfold_core::{
    AreaId, Bounds, Caster, CostFloor, Direction, Edge, EdgeList, Graph, GraphId, InvalidValue,
    Limits, LinkKind, NodeId, OccluderId, Probe, Profile, Snap, Solid, Surface,
};
use wayfold_link::{Anchor, AttachedLink, Link, LinkEnd};
use wayfold_navmesh::internal::door_crossings;
use wayfold_navmesh::{Floors, Geometry, Layer as Navmesh, Leap};
use wayfold_terrain::Terrain;

/// How far a link's end may lie outside the box around the faces, in metres.
const MARGIN: f32 = 0.5;

/// The least headroom in which a link can end, in metres, unless the default agent is shorter still.
const CRAWL: f32 = 0.3;

/// A graph with no nodes of its own. Its surface is that of the default profile.
#[derive(Debug)]
pub(crate) struct FloorsGraph {
    pub(crate) floors: Floors,
    /// For the default profile, with no obstacles and every door open.
    pub(crate) navmesh: Navmesh,
    /// What blocks the terrain's cells under them.
    pub(crate) solid: Option<OccluderId>,
    /// The sizes of agent that they have leaps for, from the smallest.
    leap_sizes: Vec<Limits>,
    /// For an agent that fits nearly anywhere. It is made when a door or a link first needs it.
    finest: OnceLock<Option<Navmesh>>,
    /// Made when the lint or a drawing first asks.
    caster: OnceLock<Option<Geometry>>,
}

impl FloorsGraph {
    pub(crate) fn new(floors: Floors, default: &Profile) -> Result<Self, InvalidValue> {
        let mut leap_sizes: Vec<_> = floors.leaps().iter().map(|leap| leap.1).collect();
        leap_sizes.dedup();
        let (finest, caster) = Default::default();
        Ok(Self {
            navmesh: floors.layer(default)?,
            floors,
            solid: None,
            leap_sizes,
            finest,
            caster,
        })
    }

    /// The size whose leaps an agent takes.
    pub(crate) fn leap_size(&self, agent: &Profile) -> Option<Limits> {
        self.leap_sizes.iter().copied().find(|size| size.admits(agent))
    }

    /// Where a link's end comes to stand. One that is on a floor stays there, even if only a smaller
    /// agent than the default one fits.
    pub(crate) fn stand(&self, point: Vec3, within: f32) -> Option<Vec3> {
        let snap = |navmesh: &Navmesh| Some(navmesh.snap(point, within)?.point);
        let is_there = |at: &Vec3| {
            at.xz() == point.xz() && (at.y - point.y).abs() <= self.navmesh.profile().max_step
        };
        let usual = snap(&self.navmesh);
        usual.filter(is_there).or_else(|| {
            let finest = snap(self.finest());
            finest.filter(is_there).or(usual).or(finest)
        })
    }

    fn finest(&self) -> &Navmesh {
        let default = self.navmesh.profile();
        let agent = Profile::default().with_radius(0.0).with_height(default.height.min(CRAWL));
        let agent = agent.with_max_step(default.max_step).with_max_slope(default.max_slope);
        self.finest.get_or_init(|| self.floors.layer(&agent).ok()).as_ref().unwrap_or(&self.navmesh)
    }

    /// Blocks any cells that their walls stand on. An error changes nothing.
    pub(crate) fn standing_on(self, terrain: Option<&mut Terrain>) -> Result<Self, InvalidValue> {
        let terrain = terrain.filter(|_| !self.floors.bounds().is_empty());
        let solid = terrain.map(|it| it.add_solid(Arc::new(self.floors.clone()))).transpose()?;
        Ok(Self { solid, ..self })
    }

    /// What a topology lists for them.
    pub(crate) fn no_edges() -> EdgeList {
        EdgeList::new(Vec::new(), []).expect("nothing in it can be wrong")
    }

    /// The links of their doors, drops and jumps, if their graph has this id.
    pub(crate) fn links(&self, id: GraphId) -> impl Iterator<Item = AttachedLink> {
        let link = move |kind, ends: [Vec3; 2]| {
            Link::new(kind, LinkEnd::On(id, ends[0]), LinkEnd::On(id, ends[1]))
        };
        let has_doors = !self.floors.gate_names().is_empty();
        let doors = has_doors
            .then(|| door_crossings(&self.floors, [self.finest(), &self.navmesh]))
            .into_iter()
            .flatten();
        let doors = doors.map(move |(name, ends)| {
            (link(LinkKind::Door, ends).with_name(name).with_gate(name), ends)
        });
        let leaps =
            self.floors.leaps().iter().map(move |&(Leap { kind, from, to, .. }, limits)| {
                (link(kind, [from, to]).with_limits(limits).one_way(), [from, to])
            });
        doors.chain(leaps).map(move |(link, ends)| {
            let [from, to] = ends.map(|end| Anchor::new(id, NodeId(0), end, end, AreaId::GROUND));
            AttachedLink::new(link, from, to)
        })
    }
}

impl Graph for FloorsGraph {
    fn node_count(&self) -> usize {
        0
    }

    fn position(&self, _: NodeId) -> Vec3 {
        Vec3::ZERO
    }

    fn neighbours(&self, _: NodeId, _: Direction, _: impl FnMut(Edge)) -> Poll<()> {
        Poll::Ready(())
    }

    fn nearest(&self, _: &Probe<'_>) -> Option<Snap> {
        None
    }

    fn cost_floor(&self) -> CostFloor {
        CostFloor::at_rate(1.0)
    }

    fn bounds(&self) -> Bounds {
        let bounds = Solid::bounds(&self.floors);
        if bounds.is_empty() { bounds } else { bounds.grown(MARGIN) }
    }

    fn gate_names(&self) -> &[String] {
        self.floors.gate_names()
    }

    fn bytes(&self) -> usize {
        let finest = self.finest.get().and_then(Option::as_ref).map_or(0, Navmesh::bytes);
        self.floors.bytes()
            + finest
            + self.caster.get().and_then(Option::as_ref).map_or(0, Geometry::bytes)
    }

    fn surface(&self) -> Option<&dyn Surface> {
        Some(self)
    }
}

impl Surface for FloorsGraph {
    fn ground(&self, point: Vec3, within: f32, profile: &Profile) -> Option<Vec3> {
        self.navmesh.ground(point, within, profile)
    }

    fn walls_near(
        &self,
        point: Vec3,
        range: f32,
        profile: &Profile,
        visit: &mut dyn FnMut([Vec2; 2]),
    ) {
        self.navmesh.walls_near(point, range, profile, visit);
    }

    fn obstructs(&self, line: [Vec3; 2], profile: &Profile) -> bool {
        self.navmesh.obstructs(line, profile)
    }

    fn caster(&self) -> Option<&dyn Caster> {
        Some(self.caster.get_or_init(|| self.floors.to_geometry().ok()).as_ref()?)
    }

    fn solid(&self) -> Option<&dyn Solid> {
        Some(&self.floors)
    }
}
