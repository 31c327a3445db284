//! A graph of a user's own that gives only heights and walls, judged against its true shape.

use std::task::Poll;

use wayfold_query::core::glam::Vec3Swizzles;
use wayfold_query::core::{
    Bounds, CostFloor, Direction, Edge, EdgeList, Graph, GraphId, NodeId, Obstacle, Probe, Profile,
    Random, Snap, Surface, Vec2, Vec3,
};
use wayfold_query::terrain::{Heightfield, Terrain};
use wayfold_query::{Agent, Obstruction, Problem, Reason, Request, Status, World};

/// The yard is 20 m square, with a ridge 2 m high along z at x = 10. A wall runs along x at z = 10,
/// from its western side to x = 15.
///
/// ```text
/// +---------+
/// |    ^    |
/// |-------  |
/// |    ^    |
/// +---------+
/// ```
struct Yard(EdgeList);

const WALL: [Vec2; 2] = [Vec2::new(0.0, 10.0), Vec2::new(15.0, 10.0)];
const CORNERS: [Vec2; 4] =
    [Vec2::ZERO, Vec2::new(20.0, 0.0), Vec2::splat(20.0), Vec2::new(0.0, 20.0)];

fn on_yard(x: f32, z: f32) -> Vec3 {
    Vec3::new(x, (2.0 - 0.5 * (x - 10.0).abs()).max(0.0), z)
}

fn from_wall(point: Vec3) -> f32 {
    point.xz().distance(point.xz().clamp(WALL[0], WALL[1]))
}

impl Yard {
    /// Nodes 2 m apart, and any `extra` ones, which have no edges.
    fn new(extra: &[Vec3]) -> Self {
        let at = |node: u32| on_yard((1 + node % 10 * 2) as f32, (1 + node / 10 * 2) as f32);
        let pairs = (0..100).flat_map(|from| (0..100).map(move |to| (from, to)));
        let is_edge = |&(from, to): &(u32, u32)| {
            at(from).xz().distance(at(to).xz()) == 2.0 && from_wall(at(from).midpoint(at(to))) > 0.5
        };
        let edge =
            |(from, to)| (NodeId(from), Edge::new(NodeId(to), at(from).distance(at(to)).into()));
        let nodes = (0..100).map(at).chain(extra.iter().copied()).collect();
        Self(EdgeList::new(nodes, pairs.filter(is_edge).map(edge)).unwrap())
    }
}

impl Graph for Yard {
    fn node_count(&self) -> usize {
        self.0.node_count()
    }

    fn position(&self, node: NodeId) -> Vec3 {
        self.0.position(node)
    }

    fn neighbours(&self, node: NodeId, direction: Direction, visit: impl FnMut(Edge)) -> Poll<()> {
        self.0.neighbours(node, direction, visit)
    }

    fn nearest(&self, probe: &Probe<'_>) -> Option<Snap> {
        let feet = self.ground(probe.point, probe.within, probe.profile)?;
        let mut nodes =
            Vec::from_iter((0..100).map(|node| (NodeId(node), self.position(NodeId(node)))));
        nodes.sort_by(|a, b| a.1.distance(feet).total_cmp(&b.1.distance(feet)));
        let is_walkable = |to| self.can_walk([feet, to], probe.profile) && probe.is_clear(feet, to);
        nodes.into_iter().find(|node| is_walkable(node.1)).map(|node| Snap::new(node.0, feet))
    }

    fn cost_floor(&self) -> CostFloor {
        self.0.cost_floor()
    }

    fn bounds(&self) -> Bounds {
        Bounds { min: Vec3::ZERO, max: Vec3::new(20.0, 2.0, 20.0) }
    }

    fn surface(&self) -> Option<&dyn Surface> {
        Some(self)
    }
}

impl Surface for Yard {
    fn ground(&self, point: Vec3, within: f32, profile: &Profile) -> Option<Vec3> {
        let ground = on_yard(point.x, point.z);
        (self.bounds().contains(ground) && profile.lands_on(ground.y - point.y, within))
            .then_some(ground)
    }

    fn walls_near(&self, _: Vec3, _: f32, _: &Profile, visit: &mut dyn FnMut([Vec2; 2])) {
        (0..4).for_each(|side| visit([CORNERS[side], CORNERS[(side + 1) % 4]]));
        visit(WALL);
        visit([WALL[1], WALL[0]]);
    }
}

fn world_of(yard: Yard) -> (World, GraphId) {
    let mut builder = World::builder();
    let id = builder.add_graph("yard", yard).unwrap();
    (builder.build().unwrap(), id)
}

#[test]
fn routes_are_straightened_follow_its_heights_and_keep_the_radius_from_its_walls() {
    let ((world, _), mut random) = (world_of(Yard::new(&[])), Random::new(7));
    let (mut smoothed, mut raw) = (0.0, 0.0);
    for _ in 0..60 {
        let [from, to] = [0.5, 10.5]
            .map(|south| on_yard(random.between(0.5, 19.5), south + random.between(0.0, 9.0)));
        let request = Request::new(from, to);
        let route = world.route(&request).unwrap().into_route().unwrap();
        assert_eq!([route.points()[0], *route.points().last().unwrap()], [from, to]);
        for step in route.points().windows(2) {
            for point in (0..=200).map(|at| step[0].lerp(step[1], at as f32 / 200.0)) {
                assert!(from_wall(point) > 0.399, "{point} on {route:?}");
                assert!(
                    (point.y - on_yard(point.x, point.z).y).abs() < 0.15,
                    "{point} on {route:?}"
                );
            }
        }
        smoothed += route.length();
        raw += world.route(&request.with_smooth(false)).unwrap().into_route().unwrap().length();
    }
    assert!(smoothed < 0.9 * raw, "{smoothed} against {raw}");
}

#[test]
fn a_walker_gets_its_heights_and_walls() {
    let (world, yard) = world_of(Yard::new(&[]));
    let walker = world.walker(&Agent::new()).unwrap();
    assert_eq!(walker.ground(yard, Vec3::new(9.0, 1.3, 4.0)), Some(on_yard(9.0, 4.0)));
    assert_eq!(walker.ground(yard, Vec3::new(9.0, 3.0, 4.0)), None);

    let passes_at = |x| walker.can_walk(yard, on_yard(x, 8.0), on_yard(x, 12.0));
    assert_eq!([3.0, 15.35, 15.45].map(passes_at), [false, false, true]);

    let mut walls = Vec::new();
    walker.walls_near(yard, on_yard(3.0, 9.0), 2.0, |wall| walls.push(wall));
    assert!(walls.contains(&WALL));
}

#[test]
fn raycast_and_explain_tell_its_wall_from_its_rim_and_from_an_obstacle() {
    let (world, yard) = world_of(Yard::new(&[]));
    let (agent, from) = (Agent::new(), on_yard(3.0, 7.0));
    let stop = world.raycast(from, on_yard(3.0, 13.0), &agent).unwrap().unwrap();
    assert!(stop.distance(on_yard(3.0, 9.6)) < 0.002, "{stop}");

    let why = |world: &World, to: Vec3| {
        world.explain_step(from, to, &agent).unwrap().map(|why| (why.obstruction, why.is_radius))
    };
    assert_eq!(why(&world, on_yard(17.0, 7.0)), None);
    assert_eq!(why(&world, on_yard(3.0, 13.0)), Some((Obstruction::Wall(yard), false)));
    assert_eq!(why(&world, on_yard(3.0, 9.8)), Some((Obstruction::Wall(yard), true)));
    assert_eq!(why(&world, on_yard(-3.0, 7.0)), Some((Obstruction::NoGround, false)));

    let route = world.route(&Request::new(from, on_yard(3.0, 1.0))).unwrap().into_route().unwrap();
    let mut edit = world.edit();
    let barrel = edit.add_obstacle(Obstacle::circle([3.0, 0.5, 4.0], 0.5, 1.0)).unwrap();
    let (world, _) = edit.commit().unwrap();
    assert_eq!(why(&world, on_yard(3.0, 1.0)), Some((Obstruction::Obstacle(barrel), false)));
    assert!(world.is_stale(&route, &agent));
}

#[test]
fn the_lint_finds_a_node_in_its_wall() {
    let (world, _) = world_of(Yard::new(&[on_yard(4.0, 10.1)]));
    let findings = world.check(&Agent::new()).unwrap();
    let in_walls =
        findings.iter().filter(|it| matches!(it.problem, Problem::WaypointInWall { .. }));
    assert_eq!(Vec::from_iter(in_walls.map(|it| it.position)), [Some(on_yard(4.0, 10.1))]);
}

#[test]
fn an_edge_is_closed_to_an_agent_that_cannot_walk_it() {
    let (world, _) = world_of(Yard::new(&[]));
    let status = |from, to, profile| {
        let request = Request::new(from, to).with_agent(Agent::from(profile));
        world.route(&request).unwrap().status
    };
    // The ridge rises at 27 degrees, and no node is more than 3 m from a wall in the gap.
    let (west, east, south) = (on_yard(3.0, 5.0), on_yard(17.0, 5.0), on_yard(17.0, 15.0));
    let flat = Profile::default().with_max_slope(10.0).with_max_step(0.01);
    assert_eq!(status(west, east, Profile::default()), Status::Found);
    assert_eq!(status(west, east, flat), Status::Unreachable(Reason::NoConnection));
    assert_eq!(status(east, south, Profile::default().with_radius(1.9)), Status::Found);
    assert_eq!(
        status(east, south, Profile::default().with_radius(2.6)),
        Status::Unreachable(Reason::Size)
    );
}

#[test]
fn its_walls_hold_where_a_terrain_is_level_with_it() {
    let mut builder = World::builder();
    let plain = Heightfield::from_fn(40, 40, |_, _| 0.0).unwrap();
    builder.set_terrain(Terrain::builder(plain).build().unwrap());
    let yard = builder.add_graph("yard", Yard::new(&[])).unwrap();
    let world = builder.build().unwrap();
    let walker = world.walker(&Agent::new()).unwrap();
    let reaches = |x, z| walker.can_walk(yard, on_yard(17.0, 5.0), on_yard(x, z));
    assert_eq!([reaches(19.0, 5.0), reaches(19.9, 5.0), reaches(23.0, 5.0)], [true, false, false]);
}
