//! The routes that are best under some state of the gates.

use wayfold_query::core::{Access, LinkKind, Random};
use wayfold_query::link::Gate;
use wayfold_query::{Agent, Alternatives, Request, Status, World};
use wayfold_scenes::{Oracle, Passage, Sketch, gate_states, gated_sketch};

/// Islands in a row, joined by doors: their ends, their cost, and their gate.
fn doors(islands: usize, gates: usize, doors: &[([usize; 2], f64, Option<usize>)]) -> Sketch {
    let mut sketch = Sketch::level(2 * islands - 1, 1, |column, _| column % 2 == 1);
    sketch.gates = (0..gates).map(|gate| (gate.to_string(), Gate::SHUT.with_key("key"))).collect();
    for &(ends, cost, gate) in doors {
        let door = Passage::new(Some(LinkKind::Door), ends.map(|island| 2 * island), cost);
        sketch.passages.push(Passage { gate, ..door });
    }
    sketch
}

fn across(islands: usize) -> Request {
    Request::new([0.0, 0.0], [2.0 * (islands - 1) as f32, 0.0]).with_smooth(false)
}

fn summary(world: &World, found: &Alternatives) -> Vec<(f64, Vec<u32>)> {
    let number = |&gate| world.gates().name(gate).unwrap().parse().unwrap();
    let routes = found.routes.iter();
    routes.map(|it| (it.route.cost(), it.gates.iter().map(number).collect())).collect()
}

#[test]
fn in_every_state_of_up_to_eight_gates_the_first_usable_costs_what_dijkstra_finds() {
    let (mut most, mut capped) = (0, 0);
    for seed in 0..60 {
        let mut random = Random::new(seed);
        let sketch = gated_sketch(&mut random);
        let (world, oracle) =
            (sketch.world(), Oracle::new(&sketch, &sketch.profile, &Access::default()));
        let open: Vec<_> = (0..oracle.open.len()).filter(|&node| oracle.open[node]).collect();
        let nodes = (0..6).filter_map(|_| open.get(random.below(open.len())).copied());
        let [start, ref goals @ ..] = nodes.collect::<Vec<_>>()[..] else { continue };
        let ask = |goal: usize, most| {
            let request = Request::new(oracle.positions[start], oracle.positions[goal]);
            (goal, world.alternatives(&request.with_snap(0.0), most).unwrap())
        };
        let lists: Vec<_> = goals.iter().flat_map(|&goal| [ask(goal, 256), ask(goal, 2)]).collect();

        for access in gate_states(&sketch) {
            let scale = world.cost_scale().units_per_metre();
            let best = Oracle::new(&sketch, &sketch.profile, &access).units_from(start, scale);
            let state = in_state(&world, &access);
            for (goal, found) in &lists {
                let units =
                    found.first_usable(state.gates()).map(|it| it.route.units().units().into());
                assert!(units == best[*goal] || units.is_none() && found.is_capped, "seed {seed}");
            }
        }
        for (_, Alternatives { routes, is_capped, .. }) in lists.iter().step_by(2) {
            assert!(!is_capped && routes.is_sorted_by_key(|it| it.route.units()), "seed {seed}");
            for (at, later) in routes.iter().enumerate() {
                let mut earlier = routes[..at].iter();
                assert!(earlier.all(|it| it.gates.iter().any(|gate| !later.gates.contains(gate))));
            }
            most = most.max(routes.len());
        }
        capped += lists.iter().filter(|list| list.1.is_capped).count();
    }
    assert!(most > 10 && capped > 50, "at most {most} routes, and {capped} capped");
}

fn in_state(world: &World, access: &Access) -> World {
    let set =
        |world: World, (gate, open): &(String, bool)| world.with_gate_open(gate, *open).unwrap();
    access.gates.iter().fold(world.clone(), set)
}

#[test]
fn a_route_with_one_of_two_gates_is_not_missed_for_one_with_none() {
    let edges =
        [([0, 1], 1.0, Some(0)), ([1, 2], 1.0, Some(1)), ([1, 2], 3.0, None), ([0, 2], 10.0, None)];
    let world = doors(3, 2, &edges).world();
    let found = world.alternatives(&across(3), 8).unwrap();
    assert_eq!(summary(&world, &found), [(2.0, vec![0, 1]), (4.0, vec![0]), (10.0, vec![])]);
}

#[test]
fn a_gate_that_gains_nothing_is_no_alternative() {
    for edges in [[Some(0), None], [None, Some(0)]] {
        let world = doors(2, 1, &edges.map(|gate| ([0, 1], 2.0, gate))).world();
        let found = world.alternatives(&across(2), 1).unwrap();
        assert_eq!((summary(&world, &found), found.is_capped), (vec![(2.0, vec![])], false));
    }
}

#[test]
fn only_the_gates_on_the_way_count_and_a_cap_is_reported() {
    let pairs = (0..200).flat_map(|at| [([at, at + 1], 1.0, Some(at)), ([at, at + 1], 2.0, None)]);
    let world = doors(201, 200, &pairs.collect::<Vec<_>>()).world();
    let near = world.alternatives(&across(3), 4).unwrap();
    assert_eq!((near.routes.len(), near.searches, near.is_capped), (4, 4, false));

    let far = world.alternatives(&across(201), 3).unwrap();
    let costs: Vec<_> = far.routes.iter().map(|it| it.route.cost()).collect();
    assert_eq!((costs, far.is_capped), (vec![200.0, 201.0, 201.0], true));
}

#[test]
fn a_gate_that_the_agent_passes_anyway_is_not_needed_and_a_failure_is_told() {
    let world = doors(3, 1, &[([0, 1], 1.0, Some(0)), ([0, 1], 5.0, None)]).world();
    let ask = |request: Request| world.alternatives(&request, 8).unwrap();
    assert_eq!(
        summary(&world, &ask(across(2).with_agent(Agent::new().with_key("key")))),
        [(1.0, vec![])]
    );
    assert_eq!(
        summary(&world, &ask(across(2).with_agent(Agent::new().with_gate_open("0", false)))),
        [(5.0, vec![])]
    );
    assert!(matches!(ask(across(3)).status, Status::Unreachable(_)));
    let cut_off = ask(across(2).with_max_nodes(0));
    assert_eq!((cut_off.status, cut_off.is_capped), (Status::OutOfBudget, true));
    assert!(world.alternatives(&across(2), 0).is_err());
}
