//! A graph of your own: a small triangle navmesh. With `Graph` it links to the terrain, and takes
//! part in snapping, regions and routes. With `Surface`, routes over it are straight, follow its
//! slope, and keep the agent's radius from its rim.

use std::task::Poll;

use wayfold_query::core::glam::Vec3Swizzles;
use wayfold_query::core::{
    Bounds, CostFloor, Direction, Edge, Graph, LinkKind, NodeId, Probe, Profile, Snap, Surface,
    Vec2, Vec3,
};
use wayfold_query::link::{Link, LinkEnd};
use wayfold_query::terrain::{Heightfield, Terrain};
use wayfold_query::{Agent, LegKind, Request, World};

/// Each triangle is a node at its centroid, joined to those with which it shares a side.
struct Navmesh {
    vertices: Vec<Vec3>,
    triangles: Vec<[usize; 3]>,
}

impl Navmesh {
    /// A pier 4 m wide that rises as it runs `length` squares along x from `root`.
    fn pier(root: Vec3, length: usize) -> Self {
        let vertex = |n: usize| {
            root + Vec3::new(4.0, 0.2, 0.0) * (n / 2) as f32 + Vec3::Z * 4.0 * (n % 2) as f32
        };
        let vertices = (0..2 * length + 2).map(vertex).collect();
        Self { vertices, triangles: (0..2 * length).map(|n| [n, n + 1, n + 2]).collect() }
    }

    fn corners(&self, node: NodeId) -> [Vec3; 3] {
        self.triangles[node.index()].map(|vertex| self.vertices[vertex])
    }

    fn nodes(&self) -> impl Iterator<Item = NodeId> {
        (0..self.triangles.len() as u32).map(NodeId)
    }

    /// The point of a triangle that lies over or under `point`.
    fn project(&self, node: NodeId, point: Vec3) -> Option<Vec3> {
        let [a, b, c] = self.corners(node);
        let area = |p: Vec3, q: Vec3, r: Vec3| (q - p).xz().perp_dot((r - p).xz());
        let weights =
            Vec3::new(area(point, b, c), area(a, point, c), area(a, b, point)) / area(a, b, c);
        (weights.min_element() >= 0.0).then(|| point.with_y(weights.dot(Vec3::new(a.y, b.y, c.y))))
    }
}

impl Graph for Navmesh {
    fn node_count(&self) -> usize {
        self.triangles.len()
    }

    fn position(&self, node: NodeId) -> Vec3 {
        self.corners(node).into_iter().sum::<Vec3>() / 3.0
    }

    fn neighbours(&self, node: NodeId, _: Direction, mut visit: impl FnMut(Edge)) -> Poll<()> {
        let own = self.triangles[node.index()];
        let shared = |other: NodeId| {
            self.triangles[other.index()].iter().filter(|v| own.contains(v)).count()
        };
        for other in self.nodes().filter(|&other| shared(other) == 2) {
            visit(Edge::new(other, self.offset(node, other).length()));
        }
        Poll::Ready(())
    }

    fn nearest(&self, probe: &Probe<'_>) -> Option<Snap> {
        let mut under =
            self.nodes().filter_map(|node| Some(Snap::new(node, self.project(node, probe.point)?)));
        under.find(|snap| {
            probe.reaches(snap.point) && probe.is_clear(snap.point, self.position(snap.node))
        })
    }

    fn cost_floor(&self) -> CostFloor {
        CostFloor::at_rate(1.0)
    }

    fn bounds(&self) -> Bounds {
        Bounds::around(self.vertices.iter().copied())
    }

    fn region_id(&self, node: NodeId) -> Option<u32> {
        Some(node.0 / 8)
    }

    fn surface(&self) -> Option<&dyn Surface> {
        Some(self)
    }
}

impl Surface for Navmesh {
    fn ground(&self, point: Vec3, within: f32, profile: &Profile) -> Option<Vec3> {
        let mut under = self.nodes().filter_map(|node| self.project(node, point));
        under.find(|ground| profile.lands_on(ground.y - point.y, within))
    }

    /// The sides that no two triangles share. It lists them all; a large mesh would use an index.
    fn walls_near(&self, _: Vec3, _: f32, _: &Profile, visit: &mut dyn FnMut([Vec2; 2])) {
        for &[a, b, c] in &self.triangles {
            for corners @ [from, to, _] in [[a, b, c], [b, c, a], [c, a, b]] {
                let sharing =
                    self.triangles.iter().filter(|it| it.contains(&from) && it.contains(&to));
                let [from, to, inside] = corners.map(|vertex| self.vertices[vertex].xz());
                if sharing.count() == 1 {
                    visit(if (to - from).perp_dot(inside - from) > 0.0 {
                        [from, to]
                    } else {
                        [to, from]
                    });
                }
            }
        }
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let shore = Heightfield::from_fn(96, 32, |column, _| if column < 40 { 0.0 } else { -0.5 })?;
    let mut builder = World::builder();
    builder.set_terrain(Terrain::builder(shore).water_level(-0.2).build()?);
    let pier = builder.add_graph("pier", Navmesh::pier(Vec3::new(38.0, 2.0, 14.0), 12))?;
    let top = LinkEnd::On(pier, Vec3::new(38.5, 2.0, 16.0));
    builder.add_link(Link::new(LinkKind::Ladder, [38.0, 0.0, 16.0], top));
    let world = builder.build()?;

    let request = Request::new([2.0, 2.0], [85.0, 5.0, 17.5]);
    let (answer, plan) = (world.route(&request)?, world.plan(&request)?.into_route()?);
    let goal = answer.goal.ok_or("the goal is off the world")?;
    println!("the goal is {:.2} m above triangle {} of the pier", goal.moved, goal.node);
    let on_pier =
        plan.regions.iter().filter(|&&region| world.graph_of(region) == Some(pier)).count();
    println!("the plan goes through {} regions, {on_pier} of them on the pier", plan.regions.len());
    assert_eq!((goal.graph, goal.node, on_pier), (pier, NodeId(23), 3));

    let edge = world.explain_step([60.0, 3.1, 16.0], [60.0, 3.1, 17.9], &Agent::new())?;
    println!("toward the rim, {}", edge.ok_or("the rim is not in the way")?);

    for leg in answer.into_route()?.legs() {
        match leg.kind {
            LegKind::Link { kind, .. } => println!("take the {kind}"),
            LegKind::Walk { graph, .. } => {
                println!(
                    "walk {:.1} m on the {}",
                    leg.length,
                    world.graph_name(graph).unwrap_or("?")
                );
            }
            _ => {}
        }
    }
    Ok(())
}
