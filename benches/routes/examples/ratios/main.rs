//! Prints two tables: wayfold against plain A* on every world, and against every peer on level maps.
//!
//! Each contender answers each query once, on one thread, with the whole path. They take turns by
//! batches, so that a change in the machine's pace falls on all alike.

mod chart;
mod contenders;
mod contraction;
mod heap;

use std::fmt::Write;
use std::hint::black_box;
use std::path::PathBuf;
use std::time::Duration;

use clap::Parser;
use wayfold_query::core::{Random, Vec3};
use wayfold_query::{Method, Request, Status, World};
use wayfold_scenes::bench::peer::Peer;
use wayfold_scenes::bench::workload::{self, MAPS, Workload};
use wayfold_scenes::bench::{Failure, timed, whole_dijkstra};

use self::contenders::{AStar, Chunks, Entry, JumpPoints, Map, Wayfold};

const BATCHES: usize = 4;
/// How many cells are blocked and opened again.
const UPDATES: usize = 20;

#[derive(Parser)]
struct Options {
    #[command(flatten)]
    workloads: workload::Options,
    /// The seconds that `fast_paths` gets for a build.
    #[arg(long, default_value_t = 120)]
    build_limit: u64,
    /// Write the chart of the peers to this SVG file.
    #[arg(long)]
    chart: Option<PathBuf>,
    #[arg(long, hide = true)]
    contract: Option<PathBuf>,
}

/// The second table and the chart, as they grow.
#[derive(Default)]
struct Peers {
    table: String,
    rows: Vec<chart::Row>,
}

fn main() -> Result<(), Failure> {
    let Options { workloads, build_limit, chart, contract } = Options::parse();
    if let Some(edges) = contract {
        return contraction::contract(&edges);
    }
    let (workload::Options { data, queries, only }, mut peers) = (workloads, Peers::default());
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global()?;
    println!(
        "| world | mean | p99 | cold first | x peer | x flat A* | hops | bake | bytes a node |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|--:|");
    let mut run = |workload: Workload, with_peers: bool| {
        let peers = with_peers.then_some((&mut peers, Duration::from_secs(build_limit)));
        if workload.name.contains(&only) { race(&workload, peers) } else { Ok(()) }
    };
    for workload in Workload::generated(queries) {
        let is_level = workload.sketch.ground.water_level.is_none();
        run(workload, is_level && data.is_none())?;
    }
    if let Some(data) = &data {
        run(Workload::puget_sound(data, queries / 4)?, false)?;
        run(Workload::andorra(data, queries)?, false)?;
        MAPS.into_iter().try_for_each(|name| run(Workload::map(data, name, queries)?, true))?;
    }

    println!(
        "\n| map | library | mean | p99 | over wayfold | build | bytes a cell | update | length |"
    );
    println!("|---|---|--:|--:|--:|--:|--:|--:|--:|\n{}", peers.table);
    for name in ["pathfinding", "grid_pathfinding", "hierarchical_pathfinding", "fast_paths"] {
        let ratio = |(_, means): &chart::Row| {
            means.iter().find(|own| own.0 == name).map(|own| (own.1 / means[0].1).ln())
        };
        let logs: Vec<_> = peers.rows.iter().filter_map(ratio).collect();
        if !logs.is_empty() {
            let mean = (logs.iter().sum::<f64>() / logs.len() as f64).exp();
            println!("{name} over wayfold, geometric mean of {} maps: {mean:.2}", logs.len());
        }
    }
    chart.map_or(Ok(()), |file| Ok(std::fs::write(file, chart::svg(&peers.rows)?)?))
}

/// Prints a world's row. With `peers`, and the limit on a build, they all take part.
fn race(workload: &Workload, peers: Option<(&mut Peers, Duration)>) -> Result<(), Failure> {
    let (builder, positions) = (workload.sketch.builder(), &workload.sketch.positions());
    let (world, bake) = timed(|| builder.build());
    let (world, requests, map) = (world?, workload.requests(), Map { workload, positions });
    let (summary, dijkstra) = (world.summary(), whole_dijkstra(&world, workload.queries[0][0])?);
    let peer = || Peer::new(&workload.sketch, world.cost_scale().units_per_metre());

    let own = Entry::build("wayfold", || Wayfold::new(world.clone(), requests.clone(), positions));
    let mut entries = vec![
        Entry { build_seconds: bake, bytes: summary.bytes, ..own },
        Entry::build("flat", || Wayfold::flat(world.clone(), requests.clone(), positions)),
        Entry::build("pathfinding", || AStar { peer: peer(), workload, positions }),
    ];
    if let Some((_, limit)) = peers {
        entries.push(Entry::build("grid_pathfinding", || JumpPoints::new(map)));
        entries.push(Entry::build("hierarchical_pathfinding", || Chunks::new(map)));
        entries.extend(contraction::entry(map, &peer(), limit)?);
    }
    // On a thread that has never searched, with the peers in the caches instead.
    let first = || timed(|| black_box(world.route(&requests[requests.len() / 2]))).1;
    let cold = std::thread::scope(|scope| scope.spawn(first).join()).map_err(|_| "a panic")?;

    for batch in 0..BATCHES {
        for Entry { name, contender, trips, .. } in &mut entries {
            for query in (batch..requests.len()).step_by(BATCHES) {
                let lost = || format!("{}: {name} finds no route for query {query}", workload.name);
                trips.push(contender.route(query).ok_or_else(lost)?);
            }
        }
    }
    for Entry { name, trips, .. } in &entries {
        let mut pairs = trips.iter().zip(&entries[0].trips);
        if pairs.any(|(trip, own)| trip.units.is_some() && trip.units != own.units) {
            return Err(format!("{}: {name} disagrees about a cost", workload.name).into());
        }
    }

    let [mean, p99, cold] = [entries[0].mean(), entries[0].p99(), cold].map(|s| s * 1e6);
    let [to_flat, to_peer] = [1, 2].map(|at| entries[at].mean() / entries[0].mean());
    let (name, bake, bytes) = (&workload.name, bake / dijkstra, summary.bytes / summary.nodes);
    let hops = hops(&world, map).map_or(String::new(), |ratio| format!("{ratio:.2}"));
    println!(
        "| {name} | {mean:.1} us | {p99:.0} us | {cold:.0} us | {to_peer:.0} | {to_flat:.0} | {hops} | {bake:.1} D | {bytes} |"
    );
    entries.remove(1);
    peers.map_or(Ok(()), |(peers, _)| peers.add(workload, entries))
}

/// The time of routes between cells that are less than 20 apart, over that of plain A*.
fn hops(world: &World, Map { workload, positions }: Map<'_>) -> Option<f64> {
    let (cell, mut random) = (world.terrain()?.cell_size(), Random::new(11));
    let hop = |&[start, _]: &[usize; 2]| {
        let [x, z] = [0; 2].map(|_| random.below(39) as f32 - 19.0);
        let goal = positions[start] + Vec3::new(x * cell.x, 0.0, z * cell.y);
        let request = Request::new(positions[start], [goal.x, goal.z]).with_smooth(false);
        let is_hop = x.hypot(z) < 20.0 && world.reachable(&request) == Ok(Status::Found);
        is_hop.then_some(request)
    };
    let mut starts = workload.queries.iter().cycle().filter_map(hop);
    let mut seconds = [0.0; 2];
    for batch in 0..2 * BATCHES {
        let requests: Vec<_> = starts.by_ref().take(workload.queries.len() / 2).collect();
        // The second to run finds the ground in the caches, so they take turns at that.
        for at in [batch % 2, 1 - batch % 2] {
            let method = [Method::Regions, Method::AStar][at];
            let requests: Vec<_> =
                requests.iter().map(|it| it.clone().with_method(method)).collect();
            seconds[at] +=
                timed(|| requests.iter().for_each(|it| _ = black_box(world.route(it)))).1;
        }
    }
    Some(seconds[0] / seconds[1])
}

impl Peers {
    /// The first entry is wayfold's.
    fn add(&mut self, workload: &Workload, mut entries: Vec<Entry<'_>>) -> Result<(), Failure> {
        let metres = |entry: &Entry<'_>| entry.trips.iter().map(|trip| trip.metres).sum::<f64>();
        let (own, best, mut map) = (entries[0].mean(), metres(&entries[0]), &*workload.name);
        for entry in &mut entries {
            let cells = workload.queries.iter().rev().take(UPDATES);
            let updates: Option<f64> = cells.map(|ends| entry.contender.toggle(ends[0])).sum();
            let update = updates.map_or(String::new(), |sum| time(sum / UPDATES as f64));
            let [mean, p99, build] = [entry.mean(), entry.p99(), entry.build_seconds].map(time);
            let (name, ratio) = (entry.name, entry.mean() / own);
            let bytes = entry.bytes as f64 / workload.sketch.ground.cells.len() as f64;
            let excess = (1e3 * (metres(entry) / best - 1.0)).round() / 10.0 + 0.0;
            writeln!(
                self.table,
                "| {map} | {name} | {mean} | {p99} | {ratio:.1} | {build} | {bytes:.0} | {update} | {excess:+.1}% |"
            )?;
            map = "";
        }
        let means = entries.iter().map(|entry| (entry.name, entry.mean()));
        self.rows.push((workload.name.clone(), means.collect()));
        Ok(())
    }
}

fn time(seconds: f64) -> String {
    match seconds {
        ..1e-3 => format!("{:.0} us", seconds * 1e6),
        ..1.0 => format!("{:.1} ms", seconds * 1e3),
        _ => format!("{seconds:.1} s"),
    }
}
