//! What smoothing promises, as seeded properties in random worlds.

use std::task::Poll;

use wayfold_query::core::{Access, Profile, Random, Vec3};
use wayfold_query::{Accuracy, Agent, FieldRequest, LegKind, Request, Route, RouteCache, World};
use wayfold_scenes::has_navmesh;
use wayfold_scenes::{Edited, Oracle, Sketch, random_access, random_profile, random_sketch};

use crate::judge::{Judge, on_terrain};

/// One agent in one random world, which may be edited.
pub(crate) struct Trial {
    pub(crate) seed: u64,
    pub(crate) agent: Agent,
    random: Random,
    edited: Edited,
    profile: Profile,
    access: Access,
    oracle: Oracle,
}

impl Trial {
    pub(crate) fn new(seed: u64) -> Self {
        let mut random = Random::new(seed);
        let accuracy = if seed % 5 == 4 { Accuracy::COMPACT } else { Accuracy::Exact };
        let edited = Edited::new(Sketch { accuracy, ..random_sketch(&mut random) });
        let (profile, access) =
            (random_profile(&mut random), random_access(&mut random, &edited.sketch));
        let agent = Agent::from(profile.clone()).with_access(access.clone());
        let oracle = edited.oracle(&profile, &access);
        Self { seed, agent, random, edited, profile, access, oracle }
    }

    pub(crate) fn world(&self) -> &World {
        &self.edited.world
    }

    fn edit(&mut self) {
        self.edited.edit(&mut self.random, false);
        self.oracle = self.edited.oracle(&self.profile, &self.access);
    }

    fn judge(&self) -> Option<Judge<'_>> {
        let Self { edited, oracle, profile, .. } = self;
        Some(Judge {
            ground: &edited.sketch.ground,
            oracle,
            profile,
            terrain: self.world().terrain()?,
        })
    }

    /// Pairs of places between which there is a route: waypoints, and any points of open cells.
    pub(crate) fn journeys(&mut self, tries: usize) -> Vec<[Vec3; 2]> {
        let Self { random, oracle, edited, agent, .. } = self;
        let (ground, world) = (&edited.sketch.ground, &edited.world);
        let open: Vec<_> = (0..oracle.open.len()).filter(|&node| oracle.open[node]).collect();
        let mut place = || {
            let node = *open.get(random.below(open.len()))?;
            let (at, spread) = (oracle.positions[node], [0.0, 0.49, 0.49][random.below(3)]);
            if node >= ground.cells.len() {
                return Some(at);
            }
            let [x, z] =
                [0, 1].map(|i| at[2 * i] + ground.cell_size[i] * random.between(-spread, spread));
            Some(Vec3::new(x, world.terrain()?.height_at(x, z)?, z))
        };
        let has_route = |&[from, to]: &[Vec3; 2]| {
            let request = Request::new(from, to).with_snap(0.0).with_agent(agent.clone());
            world.route(&request.with_smooth(false)).unwrap().route().is_some()
        };
        (0..tries).filter_map(|_| Some([place()?, place()?])).filter(has_route).collect()
    }

    pub(crate) fn request(&self, [from, to]: [Vec3; 2]) -> Request {
        Request::new(from, to).with_snap(0.0).with_agent(self.agent.clone())
    }

    /// Holds a route to all that does not depend on the unsmoothed one. It may be as near to a
    /// blocked cell as the places in `given` are.
    pub(crate) fn assert_walkable(&self, route: &Route, given: &[Vec3]) {
        let (case, mut joint) = (format!("seed {}, {given:?}: {route:?}", self.seed), 0);
        for leg in route.legs() {
            assert_eq!(
                std::mem::replace(&mut joint, *leg.points.end()),
                *leg.points.start(),
                "{case}"
            );
            if leg.kind == LegKind::Wrap {
                let [beyond, inside] = [joint - 1, joint].map(|at| route.points()[at]);
                assert!(self.oracle.distance(beyond, inside) < 1e-3, "{case}");
            }
        }
        assert_eq!(joint, route.points().len() - 1, "{case}");

        // The judge knows cells. Gaps between solids are judged by their true shapes, in the tests of agents.
        let judge =
            self.judge().filter(|_| !has_navmesh(self.world(), &self.profile.clone().into()));
        let (Some(judge), (lines, said)) = (judge, on_terrain(self.world(), route)) else {
            return;
        };
        for &line in &lines {
            assert!(judge.gap_to_closed(line) > 0.0, "{line:?} meets a closed cell; {case}");
            let keeps_radius = judge.margin(line, given) > 0.0 || judge.is_stub(line, given);
            assert!(keeps_radius, "{line:?} breaks the radius; {case}");
            assert!(judge.sag(line) < 0.051, "{line:?} leaves the ground; {case}");
        }
        let cost: f64 = lines.iter().map(|&line| judge.cost(line)).sum();
        assert!((cost - said).abs() <= 2e-3 + 1e-3 * cost, "{cost} and not {said}; {case}");
    }
}

#[test]
fn smoothing_never_raises_the_cost_enters_a_blocked_cell_breaks_the_radius_or_drops_a_link() {
    let (mut cheaper, mut with_links, mut with_wraps) = (0, 0, 0);
    for mut trial in (0..400).map(Trial::new) {
        for ends in trial.journeys(10) {
            let (request, case) = (trial.request(ends), format!("seed {}, {ends:?}", trial.seed));
            let [plain, smooth] = [false, true]
                .map(|smooth| trial.world().route(&request.clone().with_smooth(smooth)).unwrap());
            let [plain, smooth] = [plain, smooth].map(|answer| answer.into_route().unwrap());
            trial.assert_walkable(&smooth, &ends);

            let outer =
                |route: &Route| [route.points()[0], route.points()[route.points().len() - 1]];
            assert!((0..2).all(|i| outer(&smooth)[i].distance(ends[i]) < 1e-4), "{case}");
            assert_eq!((links(&smooth), smooth.units()), (links(&plain), plain.units()), "{case}");

            let stubs = [[ends[0], outer(&plain)[0]], [outer(&plain)[1], ends[1]]];
            let stubs = stubs.into_iter().filter(|stub| stub[0].distance(stub[1]) > 1e-4);
            let before =
                plain.cost() + stubs.map(|it| trial.judge().unwrap().cost(it)).sum::<f64>();
            assert!(smooth.cost() <= before + 1e-3, "{case}: {} > {before}", smooth.cost());
            cheaper += usize::from(smooth.cost() < 0.99 * before);
            with_links += usize::from(smooth.links().count() > 0);
            with_wraps += usize::from(smooth.legs().iter().any(|leg| leg.kind == LegKind::Wrap));
        }
    }
    assert!(
        cheaper > 800 && with_links > 200 && with_wraps > 200,
        "{cheaper} {with_links} {with_wraps}"
    );
}

/// Each link's kind and id, its cost, and its ends.
fn links(route: &Route) -> Vec<(LegKind, f64, Vec<Vec3>)> {
    let links = route.legs().iter().filter(|leg| matches!(leg.kind, LegKind::Link { .. }));
    links.map(|leg| (leg.kind, leg.cost, route.points()[leg.points.clone()].to_vec())).collect()
}

#[test]
fn slices_do_not_change_a_smoothed_route_and_a_fields_routes_are_smoothed_too() {
    for mut trial in (1000..1080).map(Trial::new) {
        for ends in trial.journeys(4) {
            let (world, request) = (trial.world(), trial.request(ends));
            let mut query = world.query(request.clone()).unwrap();
            let sliced = (1..).map(|budget| query.resume(budget % 9)).find(Poll::is_ready);
            assert_eq!(sliced, Some(Poll::Ready(world.route(&request))), "seed {}", trial.seed);

            let toward = FieldRequest::new(ends[1]).with_snap(0.0).with_agent(trial.agent.clone());
            let route = world.field(&toward).unwrap().route(ends[0]).unwrap().into_route().unwrap();
            assert!(route.is_smoothed());
            trial.assert_walkable(&route, &ends);
        }
    }
}

#[test]
fn a_smoothed_route_is_stale_when_an_edit_comes_in_its_way_and_only_then() {
    let (mut stale, mut spared) = (0, 0);
    for mut trial in (2000..2150).map(Trial::new) {
        let mut routes = Vec::new();
        for round in 0..5 {
            for ends in trial.journeys(3) {
                let route =
                    trial.world().route(&trial.request(ends)).unwrap().into_route().unwrap();
                let (lines, cost) = on_terrain(trial.world(), &route);
                routes.extend(
                    (cost == route.cost() && route.links().count() == 0 && !lines.is_empty())
                        .then_some((route, lines, ends)),
                );
            }
            trial.edit();
            let Some(judge) = trial.judge() else { break };
            for (route, lines, ends) in &routes {
                let case = format!("seed {}, round {round}, {:?}", trial.seed, route.points());
                let is_blocked = |&line: &[Vec3; 2]| {
                    judge.gap_to_closed(line) == 0.0
                        || judge.margin(line, ends) <= 0.0 && !judge.is_stub(line, ends)
                };
                // A line that grazes a cell may be called either way.
                let is_clear = |&line: &[Vec3; 2]| {
                    judge.gap_to_closed(line) > 5e-5 && judge.margin(line, &[]) > 9e-4
                };
                match trial.world().blockage(route, &trial.agent).unwrap() {
                    Some(blockage) => {
                        assert!(!lines.iter().all(is_clear), "{case}");
                        let before = |line: &&[Vec3; 2]| line[0] != blockage.point;
                        assert!(!lines.iter().take_while(before).any(is_blocked), "{case}");
                        stale += 1;
                    }
                    None => {
                        assert!(!lines.iter().any(is_blocked), "{case}");
                        spared += 1;
                    }
                }
            }
        }
    }
    assert!(stale.min(spared) > 300, "{stale} stale, {spared} spared");
}

#[test]
fn a_cached_route_that_outlives_edits_is_still_walkable_and_costs_what_it_says() {
    let mut hits = 0;
    for mut trial in (5000..5080).map(Trial::new) {
        let (journeys, mut cache) = (trial.journeys(5), RouteCache::new(1 << 20));
        for _ in 0..5 {
            for ends in &journeys {
                let answer = cache.route(trial.world(), &trial.request(*ends)).unwrap();
                answer.route().into_iter().for_each(|route| trial.assert_walkable(route, ends));
            }
            trial.edit();
        }
        hits += cache.counters().hits;
    }
    assert!(hits > 100, "{hits}");
}
