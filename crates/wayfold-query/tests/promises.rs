//! The promises, as seeded properties against a Dijkstra that shares no code with the library.

use std::task::Poll;

use wayfold_query::core::{Access, Kernels, Profile, Random};
use wayfold_query::{Agent, Answer, Estimate, Method, Reason, Request, Status, World};
use wayfold_scenes::{Oracle, Sketch, random_access, random_profile, random_sketch};

/// One agent in one random world, and where the oracle says that it can get from one node.
struct Trial<'a> {
    seed: u64,
    sketch: &'a Sketch,
    world: &'a World,
    profile: Profile,
    access: Access,
    oracle: Oracle,
    start: usize,
    best: Vec<Option<u64>>,
    /// Open nodes, near and far.
    goals: Vec<usize>,
}

impl Trial<'_> {
    fn request(&self, goals: &[usize]) -> Request {
        let at = |node: &usize| self.oracle.positions[*node];
        let agent = Agent::from(self.profile.clone()).with_access(self.access.clone());
        Request::to_any(at(&self.start), goals.iter().map(at))
            .with_smooth(false)
            .with_agent(agent)
            .with_snap(0.0)
    }

    fn ask(&self, request: Request) -> Answer {
        self.world.route(&request).unwrap_or_else(|error| panic!("seed {}: {error}", self.seed))
    }

    /// Checks that an answer's route is made of real edges and costs what it says, and returns the
    /// node where it ends, with its integer cost.
    fn walk(&self, answer: &Answer) -> Option<(usize, u64)> {
        let (route, seed) = (answer.route().or(answer.partial())?, self.seed);
        let (end, cost) = self.oracle.follow(self.start, route.points()).expect("only edges");
        // Of two parallel edges the best route takes the dearer only if they round alike.
        let rounding = route.points().len() as f64 / self.world.cost_scale().units_per_metre();
        let is_best = answer.exact && answer.status != Status::OutOfBudget;
        let allowed = -1e-6..=if is_best { rounding } else { f64::INFINITY };
        assert!(allowed.contains(&(route.cost() - cost)), "seed {seed}: {}", route.cost());
        let mut joint = 0;
        for leg in route.legs() {
            assert_eq!(std::mem::replace(&mut joint, *leg.points.end()), *leg.points.start());
        }
        assert_eq!(joint, route.points().len() - 1, "seed {seed}");
        Some((end, route.units().units().into()))
    }

    /// How far a node is from another: on the terrain, the shortest way round.
    fn gap(&self, node: usize, from: usize) -> f32 {
        let [at, from] = [node, from].map(|node| self.oracle.positions[node]);
        if node < self.sketch.ground.cells.len() {
            self.oracle.distance(from, at)
        } else {
            from.distance(at)
        }
    }

    fn connects(&self, access: &Access, goal: usize) -> bool {
        Oracle::new(self.sketch, &self.profile, access).units_from(self.start, 1.0)[goal].is_some()
    }
}

/// Runs `check` for the baked profile and for another, in a world for each seed.
fn for_each_trial(seeds: std::ops::Range<u64>, mut check: impl FnMut(&Trial<'_>)) {
    for seed in seeds {
        let mut random = Random::new(seed);
        let sketch = random_sketch(&mut random);
        let world = sketch.world();
        for profile in [sketch.profile.clone(), sketch.profile.clone(), random_profile(&mut random)]
        {
            let access = random_access(&mut random, &sketch);
            let oracle = Oracle::new(&sketch, &profile, &access);
            let open: Vec<_> = (0..oracle.open.len()).filter(|&node| oracle.open[node]).collect();
            let mut nodes = (0..12).filter_map(|_| open.get(random.below(open.len())).copied());
            let Some(start) = nodes.next() else { continue };
            let goals = nodes.chain(open.last().copied()).chain([start]).collect();
            let best = oracle.units_from(start, world.cost_scale().units_per_metre());
            let (sketch, world) = (&sketch, &world);
            check(&Trial { seed, sketch, world, profile, access, oracle, start, best, goals });
        }
    }
}

#[test]
fn exact_a_route_over_the_hierarchy_costs_what_dijkstra_finds() {
    let mut found = 0;
    for_each_trial(0..400, |trial| {
        for &goal in &trial.goals {
            let answer = trial.ask(trial.request(&[goal]));
            let best = trial.best[goal].map(|units| (goal, units));
            assert_eq!(trial.walk(&answer), best, "seed {}", trial.seed);
            assert!(answer.exact);

            // A plan never takes the short cut through plain A*.
            let plan = trial.world.plan(&trial.request(&[goal])).unwrap();
            let scale = trial.world.cost_scale().units_per_metre();
            let units = plan.route().map(|plan| (plan.cost * scale).round() as u64);
            assert_eq!(units, trial.best[goal], "seed {}", trial.seed);
            found += usize::from(best.is_some());
        }
    });
    assert!(found > 7000, "only {found} goals could be reached");
}

#[test]
fn exact_so_does_every_other_exact_search() {
    for_each_trial(1000..1100, |trial| {
        for &goal in &trial.goals[..4] {
            for method in [Method::Regions, Method::AStar, Method::Dijkstra] {
                for estimate in [Estimate::Octile, Estimate::Euclidean, Estimate::None] {
                    let answer = trial
                        .ask(trial.request(&[goal]).with_method(method).with_estimate(estimate));
                    let best = trial.best[goal].map(|units| (goal, units));
                    assert_eq!(
                        trial.walk(&answer),
                        best,
                        "seed {} {method:?} {estimate:?}",
                        trial.seed
                    );
                    assert!(answer.exact);
                }
            }
        }
    });
}

#[test]
fn exact_a_weight_bounds_the_excess_and_is_not_called_exact() {
    for_each_trial(2000..2150, |trial| {
        for (&goal, method) in
            trial.goals.iter().zip([Method::Regions, Method::Regions, Method::AStar])
        {
            let hasty = trial.ask(trial.request(&[goal]).with_method(method).with_weight(1.5));
            let crude = trial
                .ask(trial.request(&[goal]).with_method(method).with_estimate(Estimate::Manhattan));
            assert!(!hasty.exact && !crude.exact);
            assert_eq!(trial.walk(&crude).map(|(end, _)| end), trial.best[goal].map(|_| goal));
            let excess = trial
                .walk(&hasty)
                .zip(trial.best[goal])
                .map(|((_, got), best)| 2 * got <= 3 * best + 9);
            assert_eq!(excess, trial.best[goal].map(|_| true), "seed {}", trial.seed);
        }
    });
}

#[test]
fn exact_several_goals_or_a_range_give_the_cheapest_node() {
    for_each_trial(3000..3200, |trial| {
        let goals = &trial.goals[..5];
        for method in [Method::Regions, Method::AStar] {
            let answer = trial.ask(trial.request(goals).with_method(method));
            let cheapest = goals.iter().filter_map(|&goal| trial.best[goal]).min();
            let reached = answer.goal_index.map(|index| goals[index]);
            assert_eq!(trial.walk(&answer), reached.zip(cheapest), "seed {}", trial.seed);
            assert_eq!(reached.is_some(), cheapest.is_some(), "seed {}", trial.seed);
        }

        let (positions, range) = (&trial.oracle.positions, 7.3);
        let in_range = |node: usize| trial.gap(node, goals[0]) <= range + 1e-3;
        let cheapest =
            (0..positions.len()).filter(|&node| in_range(node)).filter_map(|node| trial.best[node]);
        let walked = trial.walk(&trial.ask(trial.request(&goals[..1]).with_range(range)));
        assert_eq!(walked.map(|(_, units)| units), cheapest.min(), "seed {}", trial.seed);
        assert!(walked.is_none_or(|(end, _)| in_range(end)));
    });
}

#[test]
fn honest_unreachable_needs_no_search_and_acting_on_its_reason_opens_a_way() {
    let mut seen = [0; 5];
    for_each_trial(4000..4400, |trial| {
        let all_gates = trial.sketch.gates.iter().map(|(name, _)| name);
        let opening = |access: &Access, gates: &mut dyn Iterator<Item = &String>| {
            gates.fold(access.clone(), |access, gate| access.with_gate_open(gate, true))
        };
        for &goal in trial.goals.iter().filter(|&&goal| trial.best[goal].is_none()).take(2) {
            let answer = trial.ask(trial.request(&[goal]));
            assert_eq!(trial.world.reachable(&trial.request(&[goal])).unwrap(), answer.status);
            assert!(answer.expanded == 0 && answer.route().or(answer.partial()).is_none());
            let Status::Unreachable(reason) = &answer.status else { panic!("seed {}", trial.seed) };
            let with_all_gates = opening(&trial.access, &mut all_gates.clone());
            let speck = trial.profile.clone().with_radius(0.0);
            let speck_arrives = Oracle::new(trial.sketch, &speck, &trial.access)
                .units_from(trial.start, 1.0)[goal]
                .is_some();
            let (kind, holds) = match reason {
                Reason::Size => (4, speck_arrives),
                Reason::Gates { gates, .. } => {
                    (0, trial.connects(&opening(&trial.access, &mut gates.iter()), goal))
                }
                Reason::Links { kinds, gates, .. } => {
                    let mut able =
                        opening(&trial.access, &mut gates.iter()).with_max_drop(f32::INFINITY);
                    able.forbidden -= *kinds;
                    (1, trial.connects(&able, goal) && !trial.connects(&with_all_gates, goal))
                }
                _ => {
                    let mut two_way = trial.sketch.clone();
                    two_way.passages.iter_mut().for_each(|passage| passage.one_way = false);
                    let free = opening(&Access::default(), &mut all_gates.clone());
                    let joined =
                        Oracle::new(&two_way, &trial.profile, &free).units_from(trial.start, 1.0);
                    let is_one_way = *reason == Reason::OneWay;
                    let holds =
                        !trial.connects(&free, goal) && joined[goal].is_some() == is_one_way;
                    (2 + usize::from(is_one_way), holds && !speck_arrives)
                }
            };
            assert!(holds, "seed {}: {reason:?}", trial.seed);
            seen[kind] += 1;
        }
    });
    assert!(seen.iter().all(|&count| count >= 10), "too few of some reason: {seen:?}");
}

#[test]
fn honest_a_partial_route_ends_at_the_nearest_reachable_node() {
    for_each_trial(5000..5150, |trial| {
        for &goal in trial.goals.iter().filter(|&&goal| trial.best[goal].is_none()).take(3) {
            let answer = trial.ask(trial.request(&[goal]).with_partial(true));
            assert!(matches!(answer.status, Status::Unreachable(_)) && answer.route().is_none());
            let (end, units) = trial.walk(&answer).expect("a partial route");
            let gap = |node: usize| trial.gap(node, goal);
            let reachable = (0..trial.best.len()).filter(|&node| trial.best[node].is_some());
            // If something is in the way, it ends there.
            let is_hindered = !matches!(
                answer.status,
                Status::Unreachable(Reason::NoConnection | Reason::OneWay)
            );
            assert!(
                is_hindered || reachable.into_iter().all(|node| gap(node) > gap(end) - 2e-3),
                "seed {}",
                trial.seed
            );
            assert_eq!(Some(units), trial.best[end], "seed {}", trial.seed);
        }
    });
}

#[test]
fn honest_a_cutoff_gives_the_best_route_or_says_that_it_ran_out() {
    let mut ran_out = 0;
    for_each_trial(6000..6120, |trial| {
        let goals = trial.goals.iter().filter_map(|&goal| Some((goal, trial.best[goal]?)));
        for (best, max_nodes) in goals.zip([0, 1, 10, 30, 70, 100, 300]) {
            for method in [Method::Regions, Method::AStar] {
                let request =
                    trial.request(&[best.0]).with_method(method).with_max_nodes(max_nodes);
                let answer = trial.ask(request.with_partial(true));
                let walked = trial.walk(&answer).expect("a route or a partial one");
                assert!(answer.expanded <= max_nodes);
                ran_out += usize::from(answer.status == Status::OutOfBudget);
                assert!(
                    answer.status == Status::OutOfBudget
                        || answer.status == Status::Found && walked == best
                );
            }
        }
    });
    assert!(ran_out > 500);
}

#[test]
fn deterministic_neither_slices_nor_kernels_nor_threads_change_an_answer() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    for_each_trial(7000..7060, |trial| {
        let mut builder = trial.sketch.builder();
        builder.set_kernels(Kernels::Scalar);
        let twin = pool.install(|| builder.build()).unwrap();
        assert_eq!(twin.dump_regions(), trial.world.dump_regions(), "seed {}", trial.seed);
        for (slice, &goal) in trial.goals.iter().enumerate().rev() {
            let mut query = twin.query(trial.request(&[goal])).unwrap();
            let sliced = loop {
                if let Poll::Ready(answer) = query.resume(slice) {
                    break answer.unwrap();
                }
            };
            assert_eq!(sliced, trial.ask(trial.request(&[goal])), "seed {}", trial.seed);
        }
    });
}

#[test]
fn a_random_point_is_reachable_in_range_and_the_same_for_its_seed() {
    for_each_trial(8000..8080, |trial| {
        let (from, oracle) = (trial.oracle.positions[trial.start], &trial.oracle);
        let agent = Agent::from(trial.profile.clone()).with_access(trial.access.clone());
        for (seed, within) in (0..).zip([0.0, 3.0, 25.0, f32::INFINITY]) {
            let draw = || trial.world.random_point(seed, from, within, &agent).unwrap().unwrap();
            let point = draw();
            let node = oracle.positions.iter().position(|at| at.distance(point) < 1e-3).unwrap();
            assert!(trial.best[node].is_some() && trial.gap(node, trial.start) <= within + 2e-3);
            assert_eq!(draw(), point);
        }
    });
}
