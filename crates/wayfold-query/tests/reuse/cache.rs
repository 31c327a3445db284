//! The route cache.

use std::sync::Arc;

use wayfold_query::core::{AreaId, LinkKind, Obstacle, OrientedBox, Random, Vec3};
use wayfold_query::link::{Gate, Link};
use wayfold_query::{Agent, Edit, Request, RouteCache, World};
use wayfold_scenes::{
    Edited, Passage, Sketch, Watch, random_access, random_profile, random_sketch,
};

fn anywhere(world: &World, random: &mut Random) -> Vec3 {
    let (min, max) = (world.bounds().min, world.bounds().max);
    let at = Vec3::from([0, 1, 2].map(|axis| random.between(min[axis], max[axis])));
    let at = world.terrain().filter(|_| random.chance(0.7)).map_or(at, |_| at.with_y(0.0));
    world.nearest(at, 100.0, &Agent::new()).unwrap().map_or(at, |found| found.position)
}

/// One edit of any kind. One that the world refuses changes nothing.
pub(crate) fn edit_at_random(world: &World, random: &mut Random) -> World {
    let (mut edit, at) = (world.edit(), anywhere(world, random));
    let obstacles: Vec<_> = world.obstacles().map(|(id, _)| id).collect();
    let links: Vec<_> = world.links().map(|(id, _)| id).collect();
    let graphs: Vec<_> = world.graphs().map(|graph| graph.id()).collect();
    let gates: Vec<_> = world.gates().ids().filter_map(|gate| world.gates().name(gate)).collect();
    let footprint = OrientedBox::new(at, [random.between(0.5, 6.0), 3.0, random.between(0.5, 6.0)]);
    match random.below(12) {
        0 | 1 if !obstacles.is_empty() => {
            _ = edit.remove_obstacle(obstacles[random.below(obstacles.len())]);
        }
        2 if !obstacles.is_empty() => _ = edit.move_obstacle(obstacles[0], at),
        3..=5 if !gates.is_empty() => {
            _ = edit.set_gate_open(gates[random.below(gates.len())], random.chance(0.5));
        }
        6 => _ = edit.paint(AreaId(random.below(3) as u8), footprint),
        7 => _ = edit.add_link(Link::new(LinkKind::Jump, at, anywhere(world, random))),
        8 if !links.is_empty() => _ = edit.remove_link(links[random.below(links.len())]),
        9 if !graphs.is_empty() && random.chance(0.3) => _ = edit.remove_graph(graphs[0]),
        _ => _ = edit.add_obstacle(footprint),
    }
    edit.commit().unwrap().0
}

#[test]
fn cached_answers_equal_uncached_ones_across_random_edits() {
    let (mut hits, mut spoiled) = (0, 0);
    for seed in 0..160 {
        let mut random = Random::new(seed);
        let sketch = random_sketch(&mut random);
        let (mut world, mut cache) = (sketch.world(), RouteCache::new(1 << 20));
        let requests: Vec<_> = (0..8)
            .map(|number| {
                let [from, goals @ ..] = [0; 3].map(|_| anywhere(&world, &mut random));
                let agent = Agent::new().with_access(random_access(&mut random, &sketch));
                let request = Request::to_any(from, goals.into_iter().take(1 + number % 2));
                let request =
                    request.with_agent(agent).with_range([0.0, 0.0, 0.0, 4.0][number % 4]);
                if number < 4 { request.with_smooth(false) } else { request }
            })
            .collect();
        for _ in 0..16 {
            for request in requests.iter().filter(|_| random.chance(0.7)) {
                let (cached, fresh) =
                    (cache.route(&world, request).unwrap(), world.route(request).unwrap());
                let (own, best) = (cached.route(), fresh.route());
                assert_eq!(
                    (&cached.status, cached.start),
                    (&fresh.status, fresh.start),
                    "seed {seed}"
                );
                assert_eq!(own.map(|it| it.units()), best.map(|it| it.units()), "seed {seed}");
                if let Some((own, best)) = own.zip(best) {
                    assert!(!world.is_stale(own, request.agent()), "seed {seed}");
                    assert!(
                        own.points() != best.points() || (own.cost() - best.cost()).abs() < 1e-3
                    );
                }
            }
            world = edit_at_random(&world, &mut random);
        }
        (hits, spoiled) = (hits + cache.counters().hits, spoiled + cache.counters().spoiled);
    }
    assert!(hits > 2000 && spoiled > 1000, "{hits} hits, and {spoiled} spoiled");
}

#[test]
fn routes_fields_and_the_cache_keep_up_with_any_agent_over_hills_and_seams() {
    let mut verdicts = [0; 2];
    for seed in 0..12 {
        let mut random = Random::new(seed);
        let mut edited = Edited::new(random_sketch(&mut random));
        let agents = [Agent::new(), random_profile(&mut random).into()];
        let requests = (0..8).map(|number| {
            let [from, to] = [0; 2].map(|_| {
                let aside = Vec3::new(random.between(-0.6, 0.6), 0.0, random.between(-0.6, 0.6));
                anywhere(&edited.world, &mut random) + aside
            });
            Request::new(from, to).with_agent(agents[number % 2].clone()).with_smooth(number < 6)
        });
        let mut watch = Watch::new(&edited.world, requests.collect());
        for round in 0..8 {
            watch.check(&edited.world, &format!("seed {seed}, round {round}"));
            edited.edit(&mut random, false);
        }
        verdicts = [0, 1].map(|at| verdicts[at] + watch.verdicts[at]);
    }
    assert!(verdicts.iter().all(|&count| count > 100), "{verdicts:?}");
}

struct Yard {
    world: World,
    cache: RouteCache,
}

impl Yard {
    /// A short cut from (2, 5) to (18, 5) starts out shut.
    fn new() -> Self {
        let mut sketch = Sketch::level(120, 11, |_, _| false);
        sketch.gates = vec![("door".into(), Gate::SHUT)];
        let door = Passage::new(Some(LinkKind::Door), [602, 618], 16.0 - 1.0);
        sketch.passages.push(Passage { gate: Some(0), ..door });
        Self { world: sketch.world(), cache: RouteCache::new(1 << 20) }
    }

    fn edit<T>(&mut self, change: impl FnOnce(&mut Edit) -> T) -> T {
        let mut edit = self.world.edit();
        let result = change(&mut edit);
        self.world = edit.commit().unwrap().0;
        result
    }

    /// The cost from (0, 5) to (20, 5), and whether it was a hit.
    fn ask(&mut self) -> (f64, bool) {
        let (request, hits) = (Request::new([0.0, 5.0], [20.0, 5.0]), self.cache.counters().hits);
        let answer = self.cache.route(&self.world, &request.with_smooth(false)).unwrap();
        (
            (answer.route().unwrap().cost() * 100.0).round() / 100.0,
            self.cache.counters().hits > hits,
        )
    }
}

#[test]
fn an_entry_outlives_just_the_edits_that_cannot_matter() {
    let rock = |x, z| {
        move |edit: &mut Edit| edit.add_obstacle(Obstacle::circle([x, 0.0, z], 0.3, 2.0)).unwrap()
    };
    let mut yard = Yard::new();
    assert_eq!([yard.ask(), yard.ask()], [(20.0, false), (20.0, true)]);
    let (_, far) = (yard.edit(rock(10.0, 4.0)), yard.edit(rock(100.0, 5.0)));
    assert_eq!(yard.ask(), (20.0, true), "raised beside it");
    yard.edit(|edit| edit.remove_obstacle(far));
    assert_eq!(yard.ask(), (20.0, true), "lowered far away");
    let on_it = yard.edit(rock(10.0, 5.0));
    assert_eq!(yard.ask(), (20.83, false), "blocked");
    yard.edit(|edit| edit.remove_obstacle(on_it));
    assert_eq!(yard.ask(), (20.0, false), "beaten by a removed obstacle");
    yard.world = yard.world.with_gate_open("door", true).unwrap();
    assert_eq!(yard.ask(), (19.0, false), "beaten by an opened gate");
    yard.world = yard.world.with_gate_open("door", false).unwrap();
    assert_eq!(yard.ask(), (20.0, false), "shut");
    yard.world = Sketch::level(30, 11, |column, row| (column, row) == (10, 5)).world();
    assert_eq!(yard.ask(), (20.83, false), "another world altogether");
    assert_eq!(yard.cache.counters().spoiled, 5);
}

#[test]
fn the_cap_drops_what_has_gone_unused_for_longest() {
    let world = Sketch::level(40, 40, |_, _| false).world();
    let row = |z: f32| Request::new([0.0, z], [39.0, z]);
    let mut one = RouteCache::new(usize::MAX);
    one.route(&world, &row(0.0)).unwrap();
    let cap = 3 * one.counters().bytes;

    let mut cache = RouteCache::new(cap);
    let first = cache.route(&world, &row(0.0)).unwrap();
    for z in 1..20u8 {
        cache.route(&world, &row(z.into())).unwrap();
        assert!(Arc::ptr_eq(&first, &cache.route(&world, &row(-0.0)).unwrap()));
    }
    let counters = cache.counters();
    assert_eq!((counters.entries, counters.evicted, counters.bytes), (3, 17, cap));

    let mut none = RouteCache::new(10);
    assert_eq!(none.route(&world, &row(0.0)).unwrap(), first);
    assert_eq!((none.counters().entries, none.counters().bytes), (0, 0));
}

#[test]
fn requests_that_differ_in_anything_have_their_own_answers() {
    let Yard { world, mut cache } = Yard::new();
    let request = Request::new([0.0, 5.0], [20.0, 5.0]);
    let with = |agent: Agent| request.clone().with_agent(agent.with_gate_open("door", true));
    let requests = [
        request.clone(),
        request.clone().with_range(3.0),
        request.clone().with_max_nodes(1),
        with(Agent::new()),
        with(Agent::new().forbid(LinkKind::Door)),
        with(Agent::new().with_radius(2.0)),
        with(Agent::new().with_link_cost(|_| Some(0.5))),
        Request::new([f32::NAN, 5.0], [20.0, 5.0]),
    ];
    for request in requests.iter().chain(&requests) {
        assert_eq!(*cache.route(&world, request).unwrap(), world.route(request).unwrap());
    }
    assert_eq!((cache.counters().hits, cache.counters().entries), (6, 6));
}
