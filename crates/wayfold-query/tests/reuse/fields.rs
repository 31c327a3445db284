//! Fields, reaches and matrices, against a Dijkstra that shares no code with them.

use std::task::Poll;

use wayfold_query::core::{GraphId, LinkKind, NodeId, Obstacle, Random, Vec3, work};
use wayfold_query::link::Gate;
use wayfold_query::{
    Agent, End, Field, FieldNode, FieldRequest, Reason, Request, RequestError, Status, World,
};
use wayfold_scenes::{Oracle, Passage, Sketch, random_access, random_profile, random_sketch};

use crate::cache::edit_at_random;

struct Trial {
    seed: u64,
    world: World,
    agent: Agent,
    oracle: Oracle,
    /// Some open nodes.
    nodes: Vec<usize>,
    /// Each graph, with the oracle's number for its first node.
    firsts: Vec<(GraphId, usize)>,
}

impl Trial {
    fn new(seed: u64) -> Option<Self> {
        let mut random = Random::new(seed);
        let sketch = random_sketch(&mut random);
        let profile = if seed.is_multiple_of(3) {
            random_profile(&mut random)
        } else {
            sketch.profile.clone()
        };
        let (world, access) = (sketch.world(), random_access(&mut random, &sketch));
        let oracle = Oracle::new(&sketch, &profile, &access);
        let open: Vec<_> = (0..oracle.open.len()).filter(|&node| oracle.open[node]).collect();
        let nodes = (0..12).map(|_| open.get(random.below(open.len())).copied());
        let mut nodes: Vec<_> = nodes.collect::<Option<_>>()?;
        nodes[5] = *open.last()?;

        let mut firsts = Vec::from_iter(world.graph_id("terrain").map(|id| (id, 0)));
        let mut first = sketch.ground.cells.len();
        for graph in world.graphs() {
            firsts.push((graph.id(), first));
            first += graph.edge_list().positions().len();
        }
        Some(Self {
            seed,
            world,
            agent: Agent::from(profile).with_access(access),
            oracle,
            nodes,
            firsts,
        })
    }

    fn sources(&self) -> &[usize] {
        &self.nodes[..[1, 1, 2, 6][self.seed as usize % 4]]
    }

    fn request(&self) -> FieldRequest {
        let places = self.sources().iter().map(|&node| self.oracle.positions[node]);
        let request = Request::to_any(Vec3::ZERO, places).with_agent(self.agent.clone());
        FieldRequest::from(request.with_smooth(false).with_snap(0.0))
    }

    fn number(&self, node: &FieldNode) -> usize {
        self.firsts.iter().find(|first| first.0 == node.graph).unwrap().1 + node.node.index()
    }

    fn scale(&self) -> f64 {
        self.world.cost_scale().units_per_metre()
    }

    /// The least cost between any source and each node.
    fn best(&self, oracle: &Oracle) -> Vec<Option<u64>> {
        let each: Vec<_> =
            self.sources().iter().map(|&it| oracle.units_from(it, self.scale())).collect();
        (0..oracle.open.len()).map(|node| each.iter().filter_map(|it| it[node]).min()).collect()
    }

    fn best_to_sources(&self) -> Vec<Option<u64>> {
        let mut reversed = self.oracle.clone();
        reversed.edges.iter_mut().for_each(Vec::clear);
        for (from, edges) in self.oracle.edges.iter().enumerate() {
            edges.iter().for_each(|&(to, cost)| reversed.edges[to].push((from, cost)));
        }
        self.best(&reversed)
    }

    fn listed(&self, nodes: impl Iterator<Item = FieldNode>) -> Vec<Option<u64>> {
        let mut costs = vec![None; self.oracle.open.len()];
        for node in nodes {
            let earlier = costs[self.number(&node)].replace(node.units.units().into());
            assert_eq!(earlier, None, "seed {}: listed twice", self.seed);
        }
        costs
    }
}

fn trials(seeds: std::ops::Range<u64>) -> impl Iterator<Item = Trial> {
    seeds.filter_map(Trial::new)
}

#[test]
fn a_field_equals_dijkstra_at_every_node_and_each_hop_is_an_edge_that_adds_up() {
    let mut hops = 0;
    for trial in trials(0..300) {
        let (field, seed) = (trial.world.field(&trial.request()).unwrap(), trial.seed);
        assert!(trial.listed(field.nodes()) == trial.best_to_sources(), "seed {seed}");
        for node in field.nodes() {
            assert_eq!(field.node(node.graph, node.node), Some(node));
            let Some(hop) = field.next(node.graph, node.node) else {
                assert!(trial.sources().contains(&trial.number(&node)), "seed {seed}");
                continue;
            };
            let step = u64::from(node.units.units() - hop.to.units.units());
            let is_it = |&(to, cost): &(usize, f64)| {
                to == trial.number(&hop.to) && Oracle::units(cost, trial.scale()) == step
            };
            assert!(trial.oracle.edges[trial.number(&node)].iter().any(is_it), "seed {seed}");
            hops += 1;
        }
    }
    assert!(hops > 100_000, "only {hops} hops");
}

#[test]
fn a_reach_equals_dijkstra_at_every_node() {
    for trial in trials(300..450) {
        let reach = trial.world.reach(&trial.request()).unwrap();
        assert!(trial.listed(reach.nodes()) == trial.best(&trial.oracle), "seed {}", trial.seed);
    }
}

#[test]
fn a_limit_keeps_exactly_the_nodes_within_it() {
    for trial in trials(450..600) {
        let request =
            trial.request().with_max_cost([0.0, 3.0, 17.5, 60.0, 200.0][trial.seed as usize % 5]);
        let limit =
            [0.0, 3.0, 17.5, 60.0, 200.0][trial.seed as usize % 5] * 1.000_001 * trial.scale();
        let within = |costs: Vec<Option<u64>>| -> Vec<_> {
            costs.into_iter().map(|cost| cost.filter(|&cost| cost as f64 <= limit)).collect()
        };
        let field = trial.listed(trial.world.field(&request).unwrap().nodes());
        let reach = trial.listed(trial.world.reach(&request).unwrap().nodes());
        assert!(field == within(trial.best_to_sources()), "seed {}", trial.seed);
        assert!(reach == within(trial.best(&trial.oracle)), "seed {}", trial.seed);
    }
}

#[test]
fn the_routes_of_both_kinds_are_made_of_edges_and_cost_what_dijkstra_finds() {
    for trial in trials(600..750) {
        let (request, seed, at) = (trial.request(), trial.seed, &trial.oracle.positions);
        let (field, reach) =
            (trial.world.field(&request).unwrap(), trial.world.reach(&request).unwrap());
        let (to, from) = (trial.best_to_sources(), trial.best(&trial.oracle));
        for &node in &trial.nodes {
            let (there, back) = (field.route(at[node]).unwrap(), reach.route(at[node]).unwrap());
            for (answer, best) in [(&there, to[node]), (&back, from[node])] {
                assert_eq!(answer.route().map(|it| it.units().units().into()), best, "seed {seed}");
                assert_eq!(matches!(answer.status, Status::Unreachable(_)), best.is_none());
            }
            if let Some(route) = there.route() {
                let (end, _) = trial.oracle.follow(node, route.points()).expect("only edges");
                assert_eq!(end, trial.sources()[there.goal_index.unwrap()], "seed {seed}");
            }
            if let Some(route) = back.route() {
                let ends =
                    trial.sources().iter().map(|&it| trial.oracle.follow(it, route.points()));
                assert!(ends.flatten().any(|(end, _)| end == node), "seed {seed}");
                let rounding = route.points().len() as f64 / trial.scale();
                assert!((reach.cost(at[node]).unwrap() - route.cost()).abs() <= rounding + 1e-6);
            }
        }
    }
}

fn hops(field: &Field) -> Vec<(FieldNode, Option<NodeId>)> {
    field.nodes().map(|it| (it, field.next(it.graph, it.node).map(|hop| hop.to.node))).collect()
}

#[test]
fn neither_slicing_nor_the_order_of_filling_changes_a_field() {
    for trial in trials(750..800) {
        let mut query = trial.world.field_query(trial.request()).unwrap();
        let sliced = loop {
            if let Poll::Ready(field) = query.resume(trial.seed as usize % 40) {
                break field.unwrap();
            }
        };
        std::thread::scope(|scope| {
            for nodes in trial.nodes.chunks(6) {
                scope.spawn(|| {
                    nodes.iter().for_each(|&it| _ = sliced.route(trial.oracle.positions[it]));
                });
            }
        });
        assert!(hops(&sliced) == hops(&trial.world.field(&trial.request()).unwrap()));
    }
}

#[test]
fn a_new_profile_and_a_wide_range_count_against_a_fields_slices() {
    let world = Sketch::level(200, 200, |_, _| false).world();
    let request = FieldRequest::new([100.0, 100.0]).with_range(60.0).with_max_cost(1.0);
    let request = request.with_agent(Agent::new().with_radius(1.2));
    let [cold, warm] = [(); 2].map(|()| {
        let mut query = world.field_query(request.clone()).unwrap();
        loop {
            let (before, poll) = (query.work(), query.resume(100));
            assert!(query.work() - before < 100 + work::REGION + work::TABLE);
            if let Poll::Ready(field) = poll {
                assert_eq!(field.unwrap().cost([161.0, 100.0]), Some(1.0));
                break query.work();
            }
        }
    });
    assert!(warm > 120 * 120 / 4 && cold > warm + 13 * 13 * (work::REGION + 1), "{cold}, {warm}");
}

#[test]
fn a_matrix_equals_dijkstra_whichever_side_is_longer() {
    for trial in trials(800..900) {
        let (sources, targets) = trial.nodes.split_at([3, 9][trial.seed as usize % 2]);
        let at = |nodes: &[usize]| -> Vec<_> {
            nodes.iter().map(|&it| trial.oracle.positions[it]).collect()
        };
        let matrix = trial.world.cost_matrix(at(sources), at(targets), &trial.agent).unwrap();
        for (row, &source) in sources.iter().enumerate() {
            let best = trial.oracle.units_from(source, trial.scale());
            for (column, &target) in targets.iter().enumerate() {
                let units = matrix.units(row, column).map(|units| units.units().into());
                assert_eq!(units, best[target], "seed {}", trial.seed);
            }
        }
        assert_eq!(matrix.cost(0, targets.len()), None);
    }
}

#[test]
fn a_renewed_field_equals_a_fresh_one_across_random_edits() {
    let mut kept = 0;
    for trial in trials(900..1000) {
        let request = trial.request().with_max_cost([8.0, f64::INFINITY][trial.seed as usize % 2]);
        let (mut world, mut random) = (trial.world.clone(), Random::new(trial.seed));
        let mut field = world.field(&request).unwrap();
        for _ in 0..8 {
            world = edit_at_random(&world, &mut random);
            kept += usize::from(!field.is_stale(&world));
            field = field.renewed(&world).unwrap();
            assert!(hops(&field) == hops(&world.field(&request).unwrap()), "seed {}", trial.seed);
        }
    }
    assert!((200..700).contains(&kept), "{kept} were kept");
}

#[test]
fn only_an_edit_or_a_gate_that_the_search_came_to_makes_a_field_stale() {
    let mut sketch = Sketch::level(200, 10, |_, _| false);
    sketch.gates = vec![("near".into(), Gate::OPEN), ("far".into(), Gate::OPEN)];
    for (gate, ends) in [[5, 9], [150, 160]].into_iter().enumerate() {
        sketch
            .passages
            .push(Passage { gate: Some(gate), ..Passage::new(Some(LinkKind::Door), ends, 1.0) });
    }
    let world = sketch.world();
    let field = world.field(&FieldRequest::new([0.0, 0.0]).with_max_cost(20.0)).unwrap();
    let with_rock = |x| {
        let mut edit = world.edit();
        edit.add_obstacle(Obstacle::circle([x, 0.0, 5.0], 1.0, 2.0)).unwrap();
        edit.commit().unwrap().0
    };
    let shut = |gate| world.with_gate_open(gate, false).unwrap();
    let later = [with_rock(10.0), with_rock(120.0), shut("near"), shut("far")];
    assert_eq!(later.map(|world| field.is_stale(&world)), [true, false, true, false]);
}

#[test]
fn a_large_field_fills_only_the_regions_that_are_asked_about() {
    let world = Sketch::level(257, 257, |_, _| false).world();
    let field = world.field(&FieldRequest::new([0.0, 0.0])).unwrap();
    let before = field.bytes();
    assert_eq!(field.cost([200.0, 0.0]), Some(200.0));
    let one = field.bytes() - before;
    field.fill();
    assert!(one > 0 && field.bytes() - before > 200 * one);
}

#[test]
fn a_place_with_no_cost_is_told_why() {
    let world = Sketch::ascii(&["......#."]).world();
    let field =
        world.field(&FieldRequest::new([0.0, 0.0]).with_max_cost(3.0).with_snap(0.0)).unwrap();
    let status = |field: &Field, x| field.route([x, 0.0]).unwrap().status;
    assert_eq!(status(&field, 3.0), Status::Found);
    assert_eq!(status(&field, 4.0), Status::OutOfBudget);
    assert_eq!(status(&field, 6.0), Status::OffWorld(End::Start));
    assert_eq!(status(&field, 7.0), Status::Unreachable(Reason::NoConnection));
    assert_eq!(field.sample([f32::NAN, 0.0]), None);

    let lost = world.field(&FieldRequest::new([50.0, 0.0])).unwrap();
    assert_eq!((lost.targets(), status(&lost, 1.0)), (&[None][..], Status::OffWorld(End::Goal)));
    assert!(world.field(&FieldRequest::new([0.0, 0.0]).with_max_cost(f64::NAN)).is_err());
    assert!(world.field(&FieldRequest::any([[0.0; 2]; 0])).is_err());
}

#[test]
fn a_cost_too_dear_to_count_is_an_error_and_not_unreachable() {
    let mut sketch = Sketch::ascii(&["..#.."]);
    sketch.passages.push(Passage::new(Some(LinkKind::Door), [1, 3], 1.0));
    let (world, dear) = (sketch.world(), Agent::new().with_link_cost(|_| Some(1e30)));
    let field = world.field(&FieldRequest::new([0.0, 0.0]).with_agent(dear.clone())).unwrap();
    assert!(matches!(field.route([4.0, 0.0]), Err(RequestError::Overflow(_))));
    let matrix = world.cost_matrix([[0.0, 0.0]], [[4.0, 0.0]], &dear);
    assert!(matches!(matrix, Err(RequestError::Overflow(_))));
}
