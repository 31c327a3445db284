//! Waypoints and edges that come and go in a built world.

use wayfold_query::core::{Access, GraphId, Limits, LinkKind, NodeId, Placement, Random, Vec3};
use wayfold_query::link::{Link, LinkEnd};
use wayfold_query::waypoint::{Road, WaypointEdge, WaypointGraph};
use wayfold_query::{Agent, Edit, Request, World};
use wayfold_scenes::{Oracle, Passage, Sketch, random_sketch};

use crate::parts::*;

/// The last network of a sketch, and its graph in the world.
struct Mirror {
    sketch: Sketch,
    id: GraphId,
    /// The number in the sketch of the network's first waypoint.
    first: usize,
    /// The sketch only ever adds waypoints, so this has the world's number for each, until it goes.
    nodes: Vec<Option<NodeId>>,
}

impl Mirror {
    fn change(&mut self, edit: &mut Edit, random: &mut Random) {
        let Self { sketch, id, first, nodes } = self;
        let left: Vec<_> = (0..nodes.len()).filter(|&at| nodes[at].is_some()).collect();
        let [a, b] = [(); 2].map(|()| left.get(random.below(left.len())).map(|at| *first + at));
        let node = |at: usize| nodes[at - *first].unwrap();
        let is_edge = |way: &Passage| way.kind.is_none() && way.ends[0] >= *first;
        match (random.below(6), a, b) {
            (0, Some(a), _) => {
                edit.remove_waypoint(*id, node(a)).unwrap();
                sketch.passages.retain(|way| !way.ends.contains(&a));
                nodes[a - *first] = None;
            }
            (1, ..) if sketch.passages.iter().any(is_edge) => {
                let edges: Vec<_> = sketch.passages.iter().filter(|way| is_edge(way)).collect();
                let [a, b] = edges[random.below(edges.len())].ends;
                edit.remove_edge(*id, node(a), node(b)).unwrap();
                sketch
                    .passages
                    .retain(|way| !(is_edge(way) && [[a, b], [b, a]].contains(&way.ends)));
            }
            (2 | 3, Some(a), Some(b)) if a != b => {
                let mut way = Passage::new(None, [a, b], random.between(0.0, 30.0).into());
                let gates = sketch.gates.len();
                way.gate = (gates > 0 && random.chance(0.3)).then(|| random.below(gates));
                (way.one_way, way.width) = (random.chance(0.3), random.between(0.5, 6.0));
                let limits = Limits::new(way.width, f32::INFINITY, 0.0, 0.0);
                let mut edge =
                    WaypointEdge::new(node(a), node(b)).with_cost(way.cost).with_limits(limits);
                (edge.one_way, edge.gate) =
                    (way.one_way, way.gate.map(|at| sketch.gates[at].0.clone()));
                edit.add_edge(*id, edge).unwrap();
                sketch.passages.push(way);
            }
            (4, Some(a), Some(b)) if a != b => {
                let [from, to] = [a, b].map(|end| LinkEnd::Node(*id, node(end)));
                edit.add_link(Link::new(LinkKind::Teleporter, from, to).with_cost(2.0)).unwrap();
                sketch.passages.push(Passage::new(Some(LinkKind::Teleporter), [a, b], 2.0));
            }
            _ => {
                let point = Vec3::new(random.between(0.0, 60.0), 70.0, random.between(0.0, 60.0));
                nodes.push(Some(edit.add_waypoint(*id, point).unwrap()));
                sketch.networks.last_mut().unwrap().positions.push(point);
            }
        }
    }
}

#[test]
fn edited_waypoints_and_edges_give_the_costs_of_the_oracle() {
    let mut found = 0;
    for seed in 0..40 {
        let mut random = Random::new(seed);
        let sketch = random_sketch(&mut random);
        let Some(count) = sketch.networks.last().map(|last| last.positions.len()) else { continue };
        let (mut world, first) = (sketch.world(), sketch.positions().len() - count);
        let id = world.graph_id(&format!("graph {first}")).unwrap();
        let nodes = (0..count as u32).map(NodeId).map(Some).collect();
        let mut mirror = Mirror { sketch, id, first, nodes };
        for _ in 0..5 {
            world = edited(&world, |edit| (0..6).for_each(|_| mirror.change(edit, &mut random))).0;
            let oracle = Oracle::new(&mirror.sketch, &mirror.sketch.profile, &Access::default());
            let is_there = |&at: &usize| mirror.nodes[at - first].is_some();
            let left: Vec<_> = (first..oracle.positions.len()).filter(is_there).collect();
            let Some(&start) = left.get(random.below(left.len())) else { continue };
            let best = oracle.units_from(start, world.cost_scale().units_per_metre());
            for goal in (first..oracle.positions.len()).rev().take(20).filter(|&at| at != start) {
                let request = Request::new(oracle.positions[start], oracle.positions[goal])
                    .with_smooth(false);
                let answer = world.route(&request.with_snap(0.0)).unwrap();
                let units = answer.route().map(|route| u64::from(route.units().units()));
                assert_eq!(units, best[goal], "seed {seed}");
                found += usize::from(units.is_some());
            }
        }
    }
    assert!(found > 500, "{found}");
}

#[test]
fn a_waypoint_changes_only_its_own_regions_of_a_large_graph() {
    let line = |at: u32, turn: fn(Vec3) -> Vec3| {
        Road::new((0..48).map(|along| turn(Vec3::new(along as f32, 0.0, at as f32))))
    };
    let streets =
        (0..48).flat_map(|at| [line(at, |at| at), line(at, |at| Vec3::new(at.z, 0.0, at.x))]);
    let mut builder = World::builder();
    let id = builder
        .add_graph("city", WaypointGraph::builder().roads(streets).build().unwrap())
        .unwrap();
    let world = builder.build().unwrap();

    let mut edit = world.edit();
    edit.remove_waypoint(id, NodeId(1)).unwrap();
    let corner = edit.add_waypoint(id, [-1.0, 0.0, 0.0]).unwrap();
    edit.add_edge(id, WaypointEdge::new(NodeId(0), corner)).unwrap();
    let (next, _) = edit.commit().unwrap();
    let homes = |world: &World| {
        (0..48 * 48).map(|node| world.region_of(id, NodeId(node))).collect::<Vec<_>>()
    };
    assert!(world.regions().count() == 16 && homes(&next) == homes(&world));
    assert_eq!(next.region_of(id, corner), next.region_of(id, NodeId(0)));
}

#[test]
fn a_removed_waypoint_takes_its_entrance_and_is_neither_linted_nor_linked_to() {
    let mut builder = on(plain(40.0, 1.0));
    let id = builder.place("house", &cottage(), Placement::at([20.0, 0.0, 20.0])).unwrap();
    let (world, _) = edited(&builder.build().unwrap(), |edit| {
        (0..2).for_each(|node| edit.remove_waypoint(id, NodeId(node)).unwrap());
    });
    assert!(world.links().all(|(_, link)| link.from.graph != id && link.to.graph != id));
    assert_eq!(world.check(&Agent::new()).unwrap(), []);
    let ladder = Link::new(LinkKind::Ladder, [5.0, 0.0, 5.0], LinkEnd::Node(id, NodeId(1)));
    assert!(world.edit().add_link(ladder).is_err());
}

#[test]
fn a_road_is_cut_and_joined_along_a_new_edge_and_loses_an_old_one_by_its_ends() {
    let high = Road::new([[10.0, 0.0, 20.0], [90.0, 0.0, 20.0]]).with_multiplier(0.25);
    let mut builder = on(plain(100.0, 1.0));
    let id = builder
        .add_road("road", WaypointGraph::builder().roads([high]).build().unwrap(), 20.0)
        .unwrap();
    let cost = |world: &World, to| route(world, [10.0, 20.0], to, Agent::new()).unwrap().cost();

    let (longer, _) = edited(&builder.build().unwrap(), |edit| {
        let end = edit.add_waypoint(id, [90.0, 0.0, 80.0]).unwrap();
        edit.add_edge(id, WaypointEdge::new(NodeId(1), end).with_multiplier(0.25)).unwrap();
    });
    assert_eq!(cost(&longer, [90.0, 60.0]), 0.25 * 120.0);
    let (shorter, _) = edited(&longer, |edit| edit.remove_edge(id, NodeId(1), NodeId(0)).unwrap());
    assert_eq!(cost(&shorter, [90.0, 20.0]), 80.0);

    for world in [longer, shorter] {
        let road = world.graphs().find_map(|graph| graph.downcast::<WaypointGraph>()).unwrap();
        let mut builder = on(plain(100.0, 1.0));
        builder.add_road("road", road.clone(), 20.0).unwrap();
        assert_eq!(settlement(&world), settlement(&builder.build().unwrap()));
    }
}
