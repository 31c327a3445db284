//! Every kind of thing that stands in a world, at any angle, with its true shapes.

use std::cell::OnceCell;

use glam::Vec3;
use wayfold_query::core::{
    GraphId, LinkId, LinkKind, NodeId, Obstacle, ObstacleId, OccluderId, OrientedBox, Placement,
    Random,
};
use wayfold_query::link::{Link, LinkEnd};
use wayfold_query::waypoint::{
    Building, Door, Entrance, GenerateSettings, Geometry, Mesh, Road, WaypointEdge, WaypointGraph,
};
use wayfold_query::{BuildError, Edit};

/// What stops a body.
#[derive(Clone, Debug)]
pub(crate) enum Shape {
    Box(OrientedBox),
    Circle(Vec3, f32),
}

#[derive(Clone, Debug)]
pub(crate) enum Kind {
    Occluders(Vec<OrientedBox>),
    Obstacle(Obstacle),
    Structure(Box<Building>),
    Road(WaypointGraph),
    /// Waypoints and edges, with a walk link to the ground at each end.
    Given([Vec3; 3]),
    Link(Box<Link>),
    /// Two occluders, and a door link through the opening between them.
    Gateway(Vec<OrientedBox>, Box<Link>),
}

#[derive(Clone, Debug)]
pub(crate) struct Thing {
    pub(crate) name: String,
    pub(crate) kind: Kind,
    pub(crate) walls: Vec<Shape>,
    /// The leaf of its door, whose gate has its name.
    pub(crate) door: Option<OrientedBox>,
    /// Its floor, which may stick out past the terrain.
    pub(crate) floor: Option<OrientedBox>,
}

/// What a world holds for a thing.
#[derive(Debug, Default)]
pub(crate) struct Ids {
    occluders: Vec<OccluderId>,
    obstacle: Option<ObstacleId>,
    graph: Option<GraphId>,
    link: Option<LinkId>,
}

const TALL: f32 = 3.0;

impl Thing {
    /// Anything, somewhere in a square of this side, in a world for agents of this radius.
    pub(crate) fn random(name: String, random: &mut Random, side: f32, radius: f32) -> Self {
        let mut place =
            || Vec3::new(random.between(1.0, side - 1.0), 0.0, random.between(1.0, side - 1.0));
        let (at, other, third) = (place(), place(), place());
        let placement = Placement::at(at).with_yaw(if random.chance(0.25) {
            0.0
        } else {
            random.between(0.0, 360.0)
        });
        let thickness = [0.02, 0.1, 0.4, 1.5][random.below(4)];
        let (length, gap) =
            (random.between(1.0, 0.6 * side), 2.0 * radius + random.between(-0.3, 1.2));
        let placed = |boxes: &[OrientedBox]| {
            Vec::from_iter(boxes.iter().map(|it| placement.box_to_world(it)))
        };
        let wall = |x: [f32; 2], z: f32| {
            OrientedBox::new([x[0].midpoint(x[1]), 0.5 * TALL, z], [x[1] - x[0], TALL, thickness])
        };
        let parted = |half: f32, z| [wall([-half, -0.5 * gap], z), wall([0.5 * gap, half], z)];
        let leaf = |z| OrientedBox::new([0.0, 1.1, z], [gap, 2.2, 0.02]);
        let generate = |boxes: Vec<OrientedBox>, door: Option<OrientedBox>| {
            let doors = Vec::from_iter(
                door.map(|it| Door::new(&name, &Mesh::from_box(&it).unwrap()).unwrap()),
            );
            let building = Building::generate(
                Geometry::new(boxes, []).unwrap(),
                &doors,
                &GenerateSettings::default(),
            );
            Kind::Structure(building.unwrap().placed(placement).unwrap().into())
        };
        let half = 0.5 * gap + thickness + random.between(0.6, 3.0);
        let side_wall = |x| OrientedBox::new([x, 0.5 * TALL, 0.0], [thickness, TALL, 2.0 * half]);
        let room = || {
            Vec::from_iter(parted(half, half).into_iter().chain([
                wall([-half, half], -half),
                side_wall(-half),
                side_wall(half),
            ]))
        };
        let floor = OnceCell::new();
        let slab = |top: f32, half: f32| {
            *floor.get_or_init(|| {
                OrientedBox::new([0.0, top - 0.15, 0.0], [2.0 * half, 0.3, 2.0 * half])
            })
        };
        let top: f32 = [0.0, 0.02, 0.1, 0.2][random.below(4)];
        let has_door = random.chance(0.6);
        let (kind, walls, door) = match random.below(13) {
            0 | 1 => (
                Kind::Occluders(placed(&[wall([-length, length], 0.0)])),
                vec![wall([-length, length], 0.0)],
                None,
            ),
            2 => (
                Kind::Occluders(placed(&parted(length + gap, 0.0))),
                parted(length + gap, 0.0).into(),
                None,
            ),
            3 => {
                let kerb = OrientedBox::new(
                    [0.0, 0.0, 0.0],
                    [2.0 * length, 2.0 * top.max(0.02), thickness],
                );
                (Kind::Occluders(placed(&[kerb])), Vec::new(), None)
            }
            4 => {
                let radius = random.between(0.1, 2.5);
                let kind = Kind::Obstacle(Obstacle::circle(at + Vec3::Y, radius, 2.0));
                return Self {
                    name,
                    kind,
                    walls: vec![Shape::Circle(at, radius)],
                    door: None,
                    floor: None,
                };
            }
            5 => {
                let solid = wall([-0.5 * length, 0.5 * length], 0.0);
                (Kind::Obstacle(placement.box_to_world(&solid).into()), vec![solid], None)
            }
            6 => {
                let door = has_door.then(|| leaf(half));
                (
                    generate(room().into_iter().chain([slab(top, half)]).collect(), door),
                    room(),
                    door,
                )
            }
            7 => {
                let (walls, door) =
                    (Vec::from(parted(length + gap, 0.0)), has_door.then(|| leaf(0.0)));
                (generate(walls.clone(), door), walls, door)
            }
            8 => (generate(vec![slab(top, 0.5 * length)], None), Vec::new(), None),
            9 => {
                let graph = WaypointGraph::builder()
                    .waypoints([[0.0, 0.0, half - 0.5 * thickness - 0.3], [0.0; 3]]);
                let graph = graph.geometry(
                    Geometry::new(room().into_iter().chain([slab(0.0, half)]), []).unwrap(),
                );
                let graph = graph.build().unwrap();
                let front = Entrance::new(NodeId(0), [0.0, 0.0, half + 0.5 * thickness], Vec3::Z);
                let building =
                    Building::from(graph).with_entrance(front).unwrap().placed(placement).unwrap();
                (Kind::Structure(building.into()), room(), None)
            }
            10 => {
                let road = Road::new([at, other, third]).with_multiplier(0.3);
                (
                    Kind::Road(WaypointGraph::builder().roads([road]).build().unwrap()),
                    Vec::new(),
                    None,
                )
            }
            11 => (Kind::Given([at, other, third]), Vec::new(), None),
            _ => (
                Kind::Link(Link::new(LinkKind::Walk, at, other).with_cost(1.0).into()),
                Vec::new(),
                None,
            ),
        };
        let (walls, door) = (
            placed(&walls).into_iter().map(Shape::Box).collect(),
            door.map(|it| placement.box_to_world(&it)),
        );
        Self { name, kind, walls, door, floor: floor.get().map(|it| placement.box_to_world(it)) }
    }

    /// A wall right across the world, with a door link through its only opening.
    pub(crate) fn gateway(name: String, random: &mut Random, side: f32, radius: f32) -> Self {
        let placement =
            Placement::at([0.5 * side, 0.0, 0.5 * side]).with_yaw(random.between(0.0, 360.0));
        let (half, thickness) = (radius + random.between(0.1, 1.0), [0.02, 0.4][random.below(2)]);
        let wall = |sign: f32| {
            OrientedBox::new([sign * (half + 0.5 * side), 0.5 * TALL, 0.0], [side, TALL, thickness])
        };
        let walls = Vec::from([-1.0, 1.0].map(|sign| placement.box_to_world(&wall(sign))));
        let [from, to] =
            [-1.0, 1.0].map(|sign| placement.to_world(Vec3::Z * sign * (radius + 0.3)));
        let link = Link::new(LinkKind::Door, from, to).with_gate(&name);
        let door = placement
            .box_to_world(&OrientedBox::new([0.0, 1.1, 0.0], [2.0 * half, 2.2, thickness]));
        Self {
            name,
            walls: walls.iter().copied().map(Shape::Box).collect(),
            kind: Kind::Gateway(walls, link.into()),
            door: Some(door),
            floor: None,
        }
    }

    pub(crate) fn door_link(&self) -> Option<[Vec3; 2]> {
        let Kind::Gateway(_, link) = &self.kind else { return None };
        let (LinkEnd::Near(from), LinkEnd::Near(to)) = (link.from, link.to) else { return None };
        Some([from, to])
    }

    /// A link that finds nothing to attach to is left out.
    pub(crate) fn add(&self, edit: &mut Edit, terrain: GraphId) -> Result<Ids, BuildError> {
        let (mut ids, name) = (Ids::default(), self.name.clone());
        if let Kind::Occluders(boxes) | Kind::Gateway(boxes, _) = &self.kind {
            ids.occluders =
                boxes.iter().map(|&solid| edit.add_occluder(solid)).collect::<Result<_, _>>()?;
        }
        match &self.kind {
            Kind::Occluders(_) => {}
            Kind::Obstacle(obstacle) => ids.obstacle = Some(edit.add_obstacle(obstacle.clone())?),
            Kind::Structure(building) => {
                ids.graph = Some(edit.add_structure(name, Building::clone(building))?);
            }
            Kind::Road(road) => ids.graph = Some(edit.add_road(name, road.clone(), 4.0)?),
            Kind::Given(points) => {
                let edges = [(0, 1), (1, 2)]
                    .map(|(from, to)| WaypointEdge::from((from, to)).with_cost(1.0));
                let graph = edit.add_graph(
                    name,
                    WaypointGraph::builder().waypoints(*points).edges(edges).build()?,
                )?;
                for node in [0, 2] {
                    let on_ground = LinkEnd::On(terrain, points[node as usize]);
                    _ = edit.add_link(Link::new(
                        LinkKind::Walk,
                        LinkEnd::Node(graph, NodeId(node)),
                        on_ground,
                    ));
                }
                ids.graph = Some(graph);
            }
            Kind::Link(link) | Kind::Gateway(_, link) => {
                ids.link = edit.add_link(Link::clone(link)).ok();
            }
        }
        Ok(ids)
    }
}

impl Ids {
    pub(crate) fn remove(self, edit: &mut Edit) {
        assert!(self.occluders.into_iter().all(|id| edit.remove_occluder(id)));
        assert!(
            self.obstacle.is_none_or(|id| edit.remove_obstacle(id))
                && self.graph.is_none_or(|id| edit.remove_graph(id))
        );
        _ = self.link.map(|id| edit.remove_link(id));
    }
}
