//! Towns that are built up and torn down at random, against the same towns built afresh.

use wayfold_query::core::{
    AreaId, GraphId, LinkKind, Obstacle, OccluderId, OrientedBox, Placement, Random, Vec3,
};
use wayfold_query::link::Link;
use wayfold_query::terrain::{Heightfield, Terrain};
use wayfold_query::waypoint::{Building, Road, WaypointGraph};
use wayfold_query::{Agent, Edit, Request, World};
use wayfold_scenes::Watch;

use crate::parts::*;

#[derive(Clone)]
enum Part {
    Building(Building, Placement),
    Road(WaypointGraph),
}

/// What a town is made of, kept apart from the world that is edited.
struct Town {
    random: Random,
    side: f32,
    kinds: [Building; 3],
    /// Without the structures.
    terrain: Terrain,
    parts: Vec<(String, Part, Option<GraphId>)>,
    /// Each one's id in `terrain`, and in the world.
    occluders: Vec<[OccluderId; 2]>,
    named: usize,
}

impl Town {
    fn new(seed: u64, side: f32, cell: f32) -> Self {
        let wall = bare(&[block([-7.0, -2.0, -0.5], [7.0, 3.0, 0.5])]);
        let (random, kinds) = (Random::new(seed), [inn(1.6), cottage(), wall]);
        let (parts, occluders) = (Vec::new(), Vec::new());
        Self { random, side, kinds, terrain: plain(side, cell), parts, occluders, named: 0 }
    }

    fn place(&mut self) -> Vec3 {
        Vec3::new(self.random.between(0.0, self.side), 0.0, self.random.between(0.0, self.side))
    }

    /// Or anywhere, half of the time.
    fn near_a_waypoint(&mut self, world: &World) -> Vec3 {
        let all: Vec<_> =
            world.graphs().flat_map(|graph| graph.nodes()).map(|(_, at)| at).collect();
        let place = self.place();
        let waypoint = all.get(self.random.below(2 * all.len() + 1));
        waypoint.map_or(place, |&at| at + (place / self.side - 0.5).with_y(0.0))
    }

    fn part(&mut self) -> (String, Part) {
        self.named += 1;
        let part = if self.random.chance(0.15) {
            let road = Road::new([(); 3].map(|()| self.place())).with_multiplier(0.5);
            Part::Road(WaypointGraph::builder().roads([road.with_spacing(4.0)]).build().unwrap())
        } else {
            let placement = Placement::at(self.place()).with_yaw(self.random.between(0.0, 360.0));
            Part::Building(self.kinds[self.random.below(3)].clone(), placement)
        };
        (format!("part_{}", self.named), part)
    }

    /// The parts go in backward, so that neither their order nor their ids are the edited world's.
    fn afresh(&self) -> World {
        let mut builder = on(self.terrain.clone());
        builder.set_max_cost(1e5);
        builder.set_landmarks(0);
        builder.add_area("mud", 3.0).unwrap();
        for (name, part, _) in self.parts.iter().rev() {
            match part {
                Part::Building(building, placement) => builder.place(name, building, *placement),
                Part::Road(road) => builder.add_road(name, road.clone(), 12.0),
            }
            .unwrap();
        }
        builder.build().unwrap()
    }

    fn change(&mut self, edit: &mut Edit, world: &World) {
        let size = [self.random.between(0.3, 9.0), 2.0, self.random.between(0.3, 9.0)];
        let solid = OrientedBox::new(self.place(), size).with_yaw(self.random.between(0.0, 90.0));
        match self.random.below(9) {
            0 | 1 if !self.parts.is_empty() => {
                let (name, _, id) = self.parts.remove(self.random.below(self.parts.len()));
                assert!(edit.remove_graph(id.or_else(|| world.graph_id(&name)).unwrap()));
            }
            2 => {
                let own = self.terrain.add_occluder(solid).unwrap();
                self.occluders.push([own, edit.add_occluder(solid).unwrap()]);
            }
            3 if !self.occluders.is_empty() => {
                let [own, id] = self.occluders.remove(self.random.below(self.occluders.len()));
                assert!(self.terrain.remove_occluder(own).is_some() && edit.remove_occluder(id));
            }
            4 => {
                let height = [Some(0.3), Some(-0.8), Some(9.0), None][self.random.below(4)];
                let patch = Heightfield::from_fn(3, 2, |_, _| height).unwrap();
                let [column, row] =
                    [(); 2].map(|()| self.random.below(self.terrain.columns() as usize - 3) as u32);
                self.terrain.set_heights(column, row, &patch).unwrap();
                edit.set_heights(column, row, &patch).unwrap();
            }
            5 => {
                self.terrain.paint(AreaId(1), solid).unwrap();
                edit.paint(AreaId(1), solid).unwrap();
            }
            _ => {
                let (name, part) = self.part();
                let id = match &part {
                    Part::Building(building, placement) => edit.place(&name, building, *placement),
                    Part::Road(road) => edit.add_road(&name, road.clone(), 12.0),
                };
                self.parts.push((name, part, Some(id.unwrap())));
            }
        }
    }
}

/// The changes that [`Town::afresh`] cannot follow. One that the world refuses does nothing.
fn meddle(town: &mut Town, edit: &mut Edit, world: &World) {
    let (far, at) = (town.place(), town.near_a_waypoint(world));
    let random = &mut town.random;
    let obstacles: Vec<_> = world.obstacles().map(|(id, _)| id).collect();
    let gates: Vec<_> = world.gates().ids().filter_map(|gate| world.gates().name(gate)).collect();
    let graphs: Vec<_> = world.graphs().filter(|it| it.edge_list().edges().len() > 1).collect();
    let obstacle = obstacles.get(random.below(obstacles.len().max(1))).copied();
    let edge = graphs.get(random.below(graphs.len().max(1))).map(|graph| {
        let (from, edge) = graph.edge_list().edges()[random.below(graph.edge_list().edges().len())];
        (graph.id(), from, edge.node)
    });
    match (random.below(10), obstacle, edge) {
        (0, Some(id), _) => _ = edit.remove_obstacle(id),
        (1, Some(id), _) => _ = edit.move_obstacle(id, at + Vec3::Y),
        (2, ..) if !gates.is_empty() => {
            _ = edit.set_gate_open(gates[random.below(gates.len())], random.chance(0.5));
        }
        (3, ..) => {
            let link = Link::new(LinkKind::Teleporter, at, far).with_cost(20.0);
            _ = edit.add_link(link.with_gate("portal"));
        }
        (4, _, Some((graph, from, to))) => _ = edit.remove_edge(graph, from, to),
        (5, _, Some((graph, from, _))) => _ = edit.remove_waypoint(graph, from),
        (6, _, Some((graph, from, _))) => _ = edit.add_edge(graph, (from.0, 0)),
        _ => _ = edit.add_obstacle(Obstacle::circle(at + Vec3::Y, random.between(0.2, 2.0), 2.0)),
    }
}

#[test]
fn routes_fields_and_the_cache_keep_up_with_a_town() {
    let mut verdicts = [0; 2];
    for seed in [23, 34, 63] {
        let mut town = Town::new(seed, 48.0, [1.0, 6.0][seed as usize % 2]);
        town.parts = (0..5).map(|_| town.part()).map(|(name, part)| (name, part, None)).collect();
        let mut world = town.afresh();
        let agents = [Agent::new(), of_radius(0.7), Agent::new().with_clearance(2.0)];
        let requests = (0..9).map(|number| {
            let request = Request::new(town.near_a_waypoint(&world), town.near_a_waypoint(&world));
            request.with_agent(agents[number % 3].clone()).with_smooth(number < 6)
        });
        let requests = requests.collect();
        let mut watch = Watch::new(&world, requests);
        for round in 0..10 {
            watch.check(&world, &format!("seed {seed}, round {round}"));
            let changes = 1 + town.random.below(3);
            let change = |edit: &mut Edit| {
                for _ in 0..changes {
                    if town.random.chance(0.35) {
                        town.change(edit, &world);
                    } else {
                        meddle(&mut town, edit, &world);
                    }
                }
            };
            world = edited(&world, change).0;
        }
        verdicts = [0, 1].map(|at| verdicts[at] + watch.verdicts[at]);
    }
    assert!(verdicts.iter().all(|&count| count > 50), "{verdicts:?}");
}

fn assert_edits_match_a_fresh_build(seed: u64, side: f32, cell: f32) {
    let (mut town, mut found) = (Town::new(seed, side, cell), 0);
    town.parts = (0..8).map(|_| town.part()).map(|(name, part)| (name, part, None)).collect();
    let mut world = town.afresh();
    for round in 0..6 {
        let changes = 1 + town.random.below(4);
        world = edited(&world, |edit| (0..changes).for_each(|_| town.change(edit, &world))).0;
        let (fresh, case) = (town.afresh(), format!("seed {seed}, round {round}"));
        let [ours, theirs] = [&world, &fresh].map(settlement);
        assert_eq!(ours.symmetric_difference(&theirs).next(), None, "{case}");
        assert_eq!(world.links().count(), fresh.links().count(), "{case}");

        for radius in [0.4, 1.2].repeat(15) {
            let request = Request::new(town.place(), town.place())
                .with_smooth(false)
                .with_agent(of_radius(radius));
            let [ours, theirs] = [&world, &fresh].map(|world| {
                let answer = world.route(&request).unwrap();
                (answer.status.clone(), answer.route().map(|route| route.units()))
            });
            assert_eq!(ours, theirs, "{case}: {request:?}");
            found += usize::from(ours.1.is_some());
        }
    }
    assert!(found > 60, "seed {seed}: only {found} routes");
}

#[test]
fn a_dense_town_on_fine_cells_is_as_one_built_afresh() {
    (0..2).for_each(|seed| assert_edits_match_a_fresh_build(seed, 60.0, 1.0));
}

#[test]
fn a_sparse_town_on_fine_cells_is_as_one_built_afresh() {
    (10..12).for_each(|seed| assert_edits_match_a_fresh_build(seed, 140.0, 1.0));
}

#[test]
fn a_dense_town_on_coarse_cells_is_as_one_built_afresh() {
    (20..22).for_each(|seed| assert_edits_match_a_fresh_build(seed, 72.0, 6.0));
}

#[test]
fn a_sparse_town_on_coarse_cells_is_as_one_built_afresh() {
    (30..32).for_each(|seed| assert_edits_match_a_fresh_build(seed, 300.0, 6.0));
}
