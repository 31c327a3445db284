//! Prints one table: what is gained by searching once and using the result many times.
//!
//! The two sides of each row take turns at all its cases, and each batch of cases counts at its best
//! round. Routes are not smoothed on either side, and the run fails unless they agree on every cost.

use std::hint::black_box;
use std::time::Instant;

use pathfinding::prelude::dijkstra_all;
use rayon::ThreadPoolBuilder;
use wayfold_import::Island;
use wayfold_query::core::{Access, Random, Vec3};
use wayfold_query::{Agent, FieldRequest, Request, RouteCache, World};
use wayfold_scenes::bench::Failure;
use wayfold_scenes::{Oracle, Sketch, generated};
use wayfold_table::Table;

const ROUNDS: usize = 9;
const BATCHES: usize = 64;

fn main() -> Result<(), Failure> {
    println!("| what | time | against | its time | ratio |");
    println!("|---|--:|---|--:|--:|");
    let sketch = generated::level();
    let (world, positions) = (sketch.world(), sketch.positions());
    field(&sketch, &world)?;
    alternatives(&world, &positions)?;
    look_up(&world, &positions)?;
    bake(&world)?;

    let island = Island::generate(Island::DEMO_SEED);
    let world = island.world()?;
    let anywhere = |seed| world.random_point(seed, island.beach, f32::INFINITY, &Agent::new());
    let points: Option<Vec<_>> = (0..1000).map(anywhere).collect::<Result<_, _>>()?;
    let points = points.ok_or("the beach is off the world")?;
    let village = island.village.min.midpoint(island.village.max);
    let village = world.nearest([village.x, village.z], 50.0, &Agent::new())?;
    crowd(&world, &points, village.ok_or("the village is off the world")?.position)?;
    matrix(&world, &points[..200])?;
    cache(&world, &points)
}

fn field(sketch: &Sketch, world: &World) -> Result<(), Failure> {
    let oracle = Oracle::new(sketch, &sketch.profile, &Access::default());
    let scale = world.cost_scale().units_per_metre();
    let edge = |&(to, cost): &(usize, f64)| (to as u32, Oracle::units(cost, scale) as u32);
    let edges: Vec<Vec<_>> =
        oracle.edges.iter().map(|own| own.iter().map(edge).collect()).collect();
    let ours = |target: usize| {
        let field = world.field(&FieldRequest::new(oracle.positions[target]));
        field.inspect(|field| field.fill())
    };
    let peer = |target| dijkstra_all(&(target as u32), |&at| edges[at as usize].iter().copied());
    for target in 0..edges.len() {
        let (field, costs) = (ours(target)?, peer(target));
        let theirs = |node: u32| costs.get(&node).map_or(0, |label| label.1);
        agree(
            field.nodes().filter(|it| it.units.units() == theirs(it.node.0)).count() == edges.len(),
        )?;
    }
    let times = race(edges.len(), ours, peer);
    row("a field over the level, every node filled in", "`dijkstra_all`", times);
    Ok(())
}

fn alternatives(world: &World, positions: &[Vec3]) -> Result<(), Failure> {
    let (mut requests, mut searches) = (Vec::new(), 0);
    for [from, to] in pairs(positions.len(), 4000) {
        let request = unsmoothed(positions[from], positions[to]);
        let found = world.alternatives(&request, 5)?;
        if found.routes.len() == 5 && found.routes.iter().all(|route| route.gates.len() <= 2) {
            searches += found.searches;
            requests.push(request);
        }
    }
    if requests.is_empty() {
        return Err("no pair has five such alternatives".into());
    }
    let ours = |at: usize| world.alternatives(&requests[at], 5);
    let [ours, single] = race(requests.len(), ours, |at| world.route(&requests[at]));
    let mean = searches as f64 / requests.len() as f64;
    let against = format!("five alternatives ({} pairs, {mean:.1} searches each)", requests.len());
    row("one search on the level", &against, [single, ours]);
    Ok(())
}

fn look_up(world: &World, positions: &[Vec3]) -> Result<(), Failure> {
    let table = Table::builder(world).bake()?;
    let world = ["door 1", "door 4", "door 6"]
        .iter()
        .try_fold(world.clone(), |world, gate| world.with_gate_open(gate, false))?;
    let pairs: Vec<_> = pairs(positions.len(), 5000).collect();
    let requests: Vec<_> =
        pairs.iter().map(|&[a, b]| unsmoothed(positions[a], positions[b])).collect();
    let entry = |at: usize| table.look_up(&world, pairs[at][0], pairs[at][1]).ok()?.found();
    for (at, request) in requests.iter().enumerate() {
        agree(
            entry(at).map(|it| it.units()) == world.route(request)?.route().map(|it| it.units()),
        )?;
    }
    let ours = |at| entry(at).map(|entry| entry.points());
    let times = race(pairs.len(), ours, |at| world.route(&requests[at]));
    let what = format!("a look-up with its points, in a table of {} kB", table.bytes() / 1000);
    row(&what, "one search", times);
    Ok(())
}

/// With perfect scaling, one bake on all cores takes the time that each of as many separate bakes
/// does, divided by their number.
fn bake(world: &World) -> Result<(), Failure> {
    let cores = std::thread::available_parallelism()?.get();
    let pool = |threads| ThreadPoolBuilder::new().num_threads(threads).build();
    let (all, each) = (pool(cores)?, (0..cores).map(|_| pool(1)).collect::<Result<Vec<_>, _>>()?);
    let bake = || drop(black_box(Table::builder(world).bake()));
    let copies = |_| {
        std::thread::scope(|scope| {
            each.iter().for_each(|own| _ = scope.spawn(|| own.install(bake)));
        });
    };
    let [shared, copies] = race(1, |_| all.install(bake), copies);
    let against = format!("{cores} bakes at once on a core each, over {cores}");
    row(&format!("that table's bake on {cores} cores"), &against, [shared, copies / cores as f64]);
    Ok(())
}

fn crowd(world: &World, starts: &[Vec3], target: Vec3) -> Result<(), Failure> {
    let requests: Vec<_> = starts.iter().map(|&start| unsmoothed(start, target)).collect();
    let ours = |_| {
        let field = world.field(&requests[0].clone().into()).ok()?;
        starts.iter().map(|&start| Some(field.route(start).ok()?.route()?.units())).collect()
    };
    let queries = |_| -> Option<Vec<_>> {
        requests.iter().map(|request| Some(world.route(request).ok()?.route()?.units())).collect()
    };
    agree(queries(0).is_some() && queries(0) == ours(0))?;
    row("a field on the island, and 1,000 routes from it", "1,000 queries", race(1, ours, queries));
    Ok(())
}

fn matrix(world: &World, points: &[Vec3]) -> Result<(), Failure> {
    let (sources, targets) = points.split_at(20);
    let ours =
        |_| world.cost_matrix(sources.iter().copied(), targets.iter().copied(), &Agent::new());
    let plans = |_| -> Vec<_> {
        let requests = sources.iter().flat_map(|&a| targets.iter().map(move |&b| unsmoothed(a, b)));
        requests.map(|request| Some(world.plan(&request).ok()?.route()?.cost)).collect()
    };
    let (found, count) = (ours(0)?, targets.len());
    agree(
        plans(0).iter().enumerate().all(|(at, &cost)| cost == found.cost(at / count, at % count)),
    )?;
    row("a matrix of 20 by 180 on the island", "3,600 plans", race(1, ours, plans));
    Ok(())
}

fn cache(world: &World, points: &[Vec3]) -> Result<(), Failure> {
    let requests: Vec<_> = points.chunks(2).map(|ends| unsmoothed(ends[0], ends[1])).collect();
    let mut cache = RouteCache::new(64 << 20);
    let ours = |at: usize| cache.route(world, &requests[at]);
    let times = race(requests.len(), ours, |at| world.route(&requests[at]));
    row("a hit in a route cache on the island", "one query", times);
    Ok(())
}

fn unsmoothed(from: Vec3, to: Vec3) -> Request {
    Request::new(from, to).with_smooth(false)
}

fn pairs(nodes: usize, count: usize) -> impl Iterator<Item = [usize; 2]> {
    let mut random = Random::new(1);
    (0..count).map(move |_| [0; 2].map(|_| random.below(nodes)))
}

fn agree(holds: bool) -> Result<(), Failure> {
    holds.then_some(()).ok_or_else(|| "the two sides disagree about a cost".into())
}

/// The mean seconds that each side takes for one of `count` cases.
fn race<A, B>(
    count: usize,
    mut ours: impl FnMut(usize) -> A,
    mut other: impl FnMut(usize) -> B,
) -> [f64; 2] {
    let size = count.div_ceil(BATCHES);
    let mut best = [(); 2].map(|()| vec![f64::MAX; count.div_ceil(size)]);
    let mut round = |side: usize, case: &mut dyn FnMut(usize)| {
        for (best, first) in best[side].iter_mut().zip((0..count).step_by(size)) {
            let began = Instant::now();
            (first..count.min(first + size)).for_each(&mut *case);
            *best = best.min(began.elapsed().as_secs_f64());
        }
    };
    for _ in 0..ROUNDS {
        round(0, &mut |at| drop(black_box(ours(at))));
        round(1, &mut |at| drop(black_box(other(at))));
    }
    best.map(|batches| batches.iter().sum::<f64>() / count as f64)
}

fn row(what: &str, against: &str, [ours, other]: [f64; 2]) {
    let show = |seconds: f64| match seconds * 1e6 {
        micros @ 1e3.. => format!("{:.1} ms", micros / 1e3),
        micros @ 10.0.. => format!("{micros:.1} us"),
        micros => format!("{micros:.2} us"),
    };
    println!("| {what} | {} | {against} | {} | {:.2} |", show(ours), show(other), other / ours);
}
