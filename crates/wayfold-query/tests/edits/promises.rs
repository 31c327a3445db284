//! The promises through random edits, against a Dijkstra that shares no code with the library.

use std::task::Poll;

use wayfold_query::Method;
use wayfold_query::core::{Access, Profile, Random};
use wayfold_query::{Agent, Answer, Request, Route, World};
use wayfold_scenes::has_navmesh;
use wayfold_scenes::{Edited, Oracle, random_access, random_profile, random_sketch};

use crate::between;

/// Some requests from one open node to others, each with the cost that the oracle finds.
fn requests(
    edited: &Edited,
    oracle: &Oracle,
    agent: &Agent,
    random: &mut Random,
) -> Vec<(usize, Request, Option<u64>)> {
    let cells = edited.sketch.ground.cells.len();
    // A waypoint with no edges may be under an obstacle, and then nobody stands there.
    let is_usable = |&node: &usize| {
        if node < cells { oracle.open[node] } else { !oracle.edges[node].is_empty() }
    };
    let open: Vec<_> = (0..oracle.open.len()).filter(is_usable).collect();
    let mut nodes = (0..6).filter_map(|_| open.get(random.below(open.len())).copied());
    let Some(start) = nodes.next() else { return Vec::new() };
    let best = oracle.units_from(start, edited.world.cost_scale().units_per_metre());
    let request = |goal: usize| {
        between(oracle.positions[start], oracle.positions[goal]).with_agent(agent.clone())
    };
    nodes.chain(open.last().copied()).map(|goal| (start, request(goal), best[goal])).collect()
}

fn agent(profile: &Profile, access: &Access) -> Agent {
    Agent::from(profile.clone()).with_access(access.clone())
}

#[test]
fn local_an_edited_world_gives_dijkstras_costs_to_every_agent_and_knows_its_stale_routes() {
    let (mut found, mut missed, mut stale, mut spared) = (0, 0, 0, 0);
    for seed in 0..130 {
        let mut random = Random::new(seed);
        let mut edited = Edited::new(random_sketch(&mut random));
        let (profiles, access) = (
            [edited.sketch.profile.clone(), random_profile(&mut random)],
            random_access(&mut random, &edited.sketch),
        );
        let mut routes: [Vec<(usize, Route)>; 2] = Default::default();
        for round in 0..8 {
            let report = edited.edit(&mut random, round < 3);
            assert!(round >= 3 || !report.dropped_landmarks, "seed {seed}");
            if random.chance(0.4) {
                edited.world = edited.world.refreshed();
                assert!(!edited.world.needs_refresh(), "seed {seed}");
            }
            // The second profile misses some edits, and has to catch up.
            for (profile, routes) in profiles.iter().zip(&mut routes).take(1 + random.below(2)) {
                let (mut oracle, agent) =
                    (edited.oracle(profile, &access), agent(profile, &access));
                let has_gaps = has_navmesh(&edited.world, &agent);
                for (start, request, best) in requests(&edited, &oracle, &agent, &mut random) {
                    let route = edited.world.route(&request).unwrap().into_route().ok();
                    let units = route.as_ref().map(|route| u64::from(route.units().units()));
                    if has_gaps && units.is_some_and(|units| best.is_none_or(|best| units < best)) {
                        let plain =
                            edited.world.route(&request.with_method(Method::Dijkstra)).unwrap();
                        assert_eq!(
                            plain.route().map(Route::units),
                            route.map(|it| it.units()),
                            "seed {seed}, round {round}"
                        );
                        continue;
                    }
                    assert_eq!(units, best, "seed {seed}, round {round}");
                    (found, missed) =
                        (found + usize::from(best.is_some()), missed + usize::from(best.is_none()));
                    // The oracle knows a route by its points, which do not say which link it took.
                    routes.extend(
                        route
                            .filter(|route| route.links().count() == 0 && route.points().len() > 1)
                            .map(|route| (start, route)),
                    );
                }

                let cells = edited.sketch.ground.cells.len();
                oracle.positions[..cells].iter_mut().for_each(|position| position.y = 0.0);
                for (start, route) in routes.iter() {
                    let points = route
                        .points()
                        .iter()
                        .map(|&point| if *start < cells { point.with_y(0.0) } else { point });
                    let is_blocked = oracle.follow(*start, &points.collect::<Vec<_>>()).is_none();
                    let says = edited.world.is_stale(route, &agent);
                    let has_links = edited.world.links().next().is_some();
                    assert!(
                        says == is_blocked || says && has_links || !says && has_gaps,
                        "seed {seed}, round {round}"
                    );
                    (stale, spared) = (stale + usize::from(says), spared + usize::from(!says));
                }
            }
        }
    }
    assert!(
        found.min(missed).min(stale).min(spared) > 1000,
        "{:?}",
        [found, missed, stale, spared]
    );
}

/// Every answer through the edits of one seed. `meddle` sees each world first, and `ask` asks it.
fn answers(
    seed: u64,
    meddle: impl Fn(&mut World, &Agent),
    ask: impl Fn(&World, Request) -> Answer,
) -> Vec<Answer> {
    let mut random = Random::new(seed);
    let mut edited = Edited::new(random_sketch(&mut random));
    let (other, access) = (random_profile(&mut random), random_access(&mut random, &edited.sketch));
    let (agents, mut answers) =
        ([agent(&edited.sketch.profile, &access), agent(&other, &access)], Vec::new());
    for round in 0..8 {
        edited.edit(&mut random, round < 3);
        meddle(&mut edited.world, &agents[1]);
        let positions = edited.sketch.positions();
        for agent in agents.iter().take(if round % 4 == 3 { 2 } else { 1 }).cycle().take(8) {
            let [from, to] = [0; 2].map(|_| positions[random.below(positions.len())]);
            answers.push(ask(
                &edited.world,
                Request::new(from, to).with_smooth(false).with_agent(agent.clone()),
            ));
        }
    }
    answers
}

#[test]
fn deterministic_neither_slices_threads_nor_what_is_cached_changes_an_answer_after_edits() {
    let (pool, mut hash) = (rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap(), 0);
    let in_slices = |world: &World, request: Request| {
        let mut query = world.query(request).unwrap();
        let mut polls = (1..).map(|budget| query.resume(budget % 50));
        polls
            .find_map(|poll| if let Poll::Ready(answer) = poll { answer.ok() } else { None })
            .unwrap()
    };
    let keep_up = |world: &mut World, agent: &Agent| {
        world.nearest([0.0, 0.0], 1.0, agent).unwrap();
        _ = world.build_tables(1000);
    };
    for seed in 1000..1060 {
        let plain = answers(seed, |_, _| {}, |world, request| world.route(&request).unwrap());
        for other in [
            pool.install(|| answers(seed, keep_up, in_slices)),
            answers(seed, |_, _| {}, in_slices),
        ] {
            other
                .iter()
                .zip(&plain)
                .for_each(|(other, plain)| assert_eq!(other, plain, "seed {seed}"));
        }

        let points = plain.iter().filter_map(Answer::route).flat_map(Route::points);
        for number in points.flat_map(|point| point.to_array()) {
            hash = Random::new(hash ^ u64::from(number.to_bits())).bits();
        }
    }
    // A change here is a change in which of several equally good routes users get.
    insta::assert_snapshot!(format!("{hash:016x}"));
}
