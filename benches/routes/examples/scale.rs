//! Huge worlds: compact routes against the peer and the optimum, and how bakes grow and share cores.

use std::hint::black_box;
use std::process::Command;

use clap::Parser;
use rayon::ThreadPoolBuilder;
use wayfold_query::core::{Placement, Random};
use wayfold_query::{Accuracy, Agent, Request, Status, World, WorldBuilder};
use wayfold_scenes::bench::peer::Peer;
use wayfold_scenes::bench::{Failure, timed, whole_dijkstra};
use wayfold_scenes::generated;

#[derive(Parser)]
struct Options {
    /// The samples along the island's side.
    #[arg(long, default_value_t = 3163)]
    side: u32,
    /// How many routes are asked for. The peer answers one in 25.
    #[arg(long, default_value_t = 1000)]
    queries: usize,
    /// Run only the parts whose name holds this: routes, cap, threads, growth or town.
    #[arg(long, default_value = "")]
    only: String,
    /// Bake an island with this many buildings, route on it, and print the seconds and the peak.
    #[arg(long, hide = true)]
    alone: Option<usize>,
}

fn main() -> Result<(), Failure> {
    let Options { side, queries, only, alone } = Options::parse();
    if let Some(buildings) = alone {
        return bake_alone(side, buildings);
    }
    let parts: [(_, &dyn Fn() -> _); 5] = [
        ("routes", &|| routes(side, queries)),
        ("cap", &|| capped(side, queries)),
        ("threads", &|| threads(side)),
        ("growth", &|| growth(side)),
        ("town", &town),
    ];
    parts.into_iter().filter(|part| part.0.contains(&only)).try_for_each(|part| part.1())
}

fn island(side: u32, accuracy: Accuracy) -> WorldBuilder {
    let mut builder = generated::island(side);
    builder.set_accuracy(accuracy);
    builder
}

/// A world and the seconds that it took on so many threads.
fn bake(builder: WorldBuilder, threads: usize) -> Result<(World, f64), Failure> {
    let pool = ThreadPoolBuilder::new().num_threads(threads).build()?;
    let (world, seconds) = timed(|| pool.install(|| builder.build()));
    Ok((world?, seconds))
}

/// Requests between random cells that are connected, each with its two nodes.
fn journeys(world: &World, side: u32, count: usize) -> Vec<(Request, [usize; 2])> {
    let (mut random, side) = (Random::new(7), side as usize);
    let journey = || {
        let nodes = [0; 2].map(|_| random.below(side * side));
        let [from, to] = nodes.map(|node| [(node % side) as f32, (node / side) as f32]);
        (Request::new(from, to).with_snap(0.0).with_smooth(false), nodes)
    };
    let has_route = |(request, _): &(Request, _)| world.reachable(request) == Ok(Status::Found);
    std::iter::repeat_with(journey).filter(has_route).take(count).collect()
}

/// The cost of a route in the world's integers, and the seconds that it took.
fn ask(world: &World, request: &Request) -> Result<(u32, f64), Failure> {
    let (answer, seconds) = timed(|| black_box(world.route(request)));
    Ok((answer?.into_route()?.units().units(), seconds))
}

/// The mean and the 99th percentile.
fn spread(mut values: Vec<f64>) -> [f64; 2] {
    values.sort_by(f64::total_cmp);
    [values.iter().sum::<f64>() / values.len() as f64, values[values.len() * 99 / 100]]
}

fn routes(side: u32, queries: usize) -> Result<(), Failure> {
    let spacings = [4, 8, 16].map(Accuracy::compact);
    let accuracies = [Accuracy::Exact].into_iter().chain(spacings);
    let baked = accuracies.map(|accuracy| bake(island(side, accuracy), 1));
    let baked = baked.collect::<Result<Vec<_>, _>>()?;
    let (exact, journeys) = (&baked[0].0, journeys(&baked[0].0, side, queries));
    let dijkstra = whole_dijkstra(exact, journeys[0].1[0])?;
    let peer = Peer::of_grid(&exact.grid(&Agent::new())?.ok_or("no terrain")?);

    // For each world, each query's cost and seconds; and the seconds of the peer's queries.
    let (mut answers, mut peers) = (vec![Vec::new(); baked.len()], Vec::new());
    for batch in journeys.chunks(queries.div_ceil(4)) {
        let first = answers[0].len();
        for ((world, _), answers) in baked.iter().zip(&mut answers) {
            for (request, _) in batch {
                answers.push(ask(world, request)?);
            }
        }
        for at in (first..answers[0].len()).filter(|at| at % 25 == 0) {
            let (units, seconds) = timed(|| peer.route(journeys[at].1));
            if units != Some(answers[0][at].0) {
                return Err("the peer disagrees about a cost".into());
            }
            peers.push(seconds);
        }
    }

    println!(
        "| spacing | mean | p99 | cold first | x peer | over the optimum | bake | bytes a cell |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|");
    for (((world, bake), own), name) in baked.iter().zip(&answers).zip(["exact", "4", "8", "16"]) {
        let [mean, p99] = spread(own.iter().map(|answer| 1e6 * answer.1).collect());
        let excess =
            own.iter().zip(&answers[0]).map(|(a, b)| f64::from(a.0) / f64::from(b.0) - 1.0);
        let [over, most] = spread(excess.map(|share| 100.0 * share).collect());
        let lead = peers.iter().sum::<f64>() / own.iter().step_by(25).map(|it| it.1).sum::<f64>();
        let (cold, bake, summary) = (1e6 * own[0].1, bake / dijkstra, world.summary());
        let bytes = summary.bytes as f64 / summary.nodes as f64;
        println!(
            "| {name} | {mean:.0} us | {p99:.0} us | {cold:.0} us | {lead:.0} | {over:.2}% mean, {most:.2}% p99 | {bake:.2} D | {bytes:.1} |"
        );
    }
    println!("D is {dijkstra:.2} s.");
    Ok(())
}

/// Routes of up to 200 cells in one corner of the land, and then across the whole island.
fn capped(side: u32, queries: usize) -> Result<(), Failure> {
    println!("| compact world | ready after | MB | local routes | MB | long routes | MB |");
    println!("|---|--:|--:|--:|--:|--:|--:|");
    let kinds =
        [("baked whole", None, 12), ("32 MB", Some(32), 12), ("and no landmarks", Some(32), 0)];
    for (name, cap, landmarks) in kinds {
        let mut builder = island(side, Accuracy::COMPACT);
        cap.into_iter().for_each(|megabytes| builder.set_table_cap(megabytes * 1_000_000));
        builder.set_landmarks(landmarks);
        let (world, seconds) = bake(builder, 1)?;
        let (long, mut random) = (journeys(&world, side, queries / 10), Random::new(2));
        let middle = [long[0].1[0] % side as usize, long[0].1[0] / side as usize];
        let local = std::iter::repeat_with(|| {
            let [from, to] =
                [0; 2].map(|_| middle.map(|at| at as f32 + random.between(-99.0, 99.0)));
            Request::new(from, to).with_smooth(false)
        });
        let local = local.filter(|request| world.reachable(request) == Ok(Status::Found));

        let megabytes = || world.summary().bytes as f64 / 1e6;
        print!("| {name} | {:.0} ms | {:.0} |", seconds * 1e3, megabytes());
        for requests in
            [local.take(queries).collect(), Vec::from_iter(long.into_iter().map(|it| it.0))]
        {
            let times = requests.iter().map(|request| Ok(1e6 * ask(&world, request)?.1));
            let [mean, _] = spread(times.collect::<Result<_, Failure>>()?);
            print!(" {mean:.0} us | {:.0} |", megabytes());
        }
        println!();
    }
    Ok(())
}

/// The best of five rounds of each: one bake on one thread, one on two, and two bakes at once.
fn threads(side: u32) -> Result<(), Failure> {
    for (side, accuracy) in [(side, Accuracy::COMPACT), (side / 3, Accuracy::Exact)] {
        let (builder, mut best) = (island(side, accuracy), [f64::INFINITY; 3]);
        let seconds = |threads| bake(builder.clone(), threads).map_or(f64::NAN, |baked| baked.1);
        for _ in 0..5 {
            let copies = std::thread::scope(|scope| {
                let other = scope.spawn(|| seconds(1));
                seconds(1).max(other.join().unwrap_or(f64::NAN))
            });
            let round = [seconds(1), seconds(2), copies / 2.0];
            best = std::array::from_fn(|at| best[at].min(round[at]));
        }
        let (shared, copies) = (best[0] / best[1], best[0] / best[2]);
        let share = 100.0 * shared / copies;
        println!(
            "{side}², {accuracy:?}: two threads x {shared:.2}, two copies x {copies:.2}: {share:.0}%"
        );
    }
    Ok(())
}

/// The seconds of a bake and the peak of memory in megabytes, from a process that does nothing else.
fn in_process(side: u32, buildings: usize) -> Result<[f64; 2], Failure> {
    let flags = [format!("--side={side}"), format!("--alone={buildings}")];
    let output = Command::new(std::env::current_exe()?).args(flags).output()?;
    serde_json::from_slice(&output.stdout)
        .map_err(|_| String::from_utf8_lossy(&output.stderr).into())
}

fn growth(side: u32) -> Result<(), Failure> {
    let mut best = [[f64::INFINITY; 2]; 2];
    for _ in 0..3 {
        for (best, side) in best.iter_mut().zip([1000, side]) {
            let own = in_process(side, 0)?;
            *best = [0, 1].map(|at| best[at].min(own[at]));
        }
    }
    let ([time, peak], [small_time, small_peak]) = (best[1], best[0]);
    let (slower, larger) = (time / small_time, peak / small_peak);
    println!(
        "from 1000² to {side}²: bake x {slower:.1}, to {time:.2} s; peak x {larger:.1}, to {peak:.0} MB"
    );
    Ok(())
}

fn town() -> Result<(), Failure> {
    let [seconds, peak] = in_process(8193, 1000)?;
    println!("8193² with 1,000 buildings: bake {seconds:.1} s; peak {peak:.0} MB");
    Ok(())
}

fn bake_alone(side: u32, buildings: usize) -> Result<(), Failure> {
    let (mut builder, hut) = (island(side, Accuracy::COMPACT), generated::hut());
    let mut random = Random::new(3);
    let plots =
        std::iter::repeat_with(|| [0; 2].map(|_| 32 * random.below(side as usize / 32) as u32));
    let terrain = builder.terrain().ok_or("no terrain")?.clone();
    let level = |[x, z]: [u32; 2]| {
        let (here, door) = (terrain.sample(x, z)?, terrain.sample(x, z + 5)?);
        (here.y > 0.0 && (here.y - door.y).abs() < 0.1).then_some(here)
    };
    let plots: Vec<_> = plots.filter_map(level).take(buildings).collect();
    for (at, &plot) in plots.iter().enumerate() {
        builder.place(format!("hut {at}"), &hut, Placement::at(plot))?;
    }
    let (world, seconds) = bake(builder, 1)?;
    for (request, _) in journeys(&world, side, 100) {
        ask(&world, &request.with_smooth(true))?;
    }
    let indoors =
        plots.windows(2).take(100).map(|ends| world.route(&Request::new(ends[0], ends[1])));
    let has_doors = |route: &wayfold_query::Route| route.legs().len() > 1;
    let found = indoors.filter(|it| it.as_ref().is_ok_and(|it| it.route().is_some_and(has_doors)));
    if buildings > 1 && found.count() == 0 {
        return Err("no route leads from one building to another".into());
    }

    let status =
        std::fs::read_to_string("/proc/self/status").map_err(|_| "the peak takes Linux")?;
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
    let kibibytes: f64 = peak.ok_or("no peak is reported")?.trim().parse()?;
    println!("[{seconds}, {}]", kibibytes * 1024.0 / 1e6);
    Ok(())
}
