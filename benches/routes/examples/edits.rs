//! Prints what edits cost: a changing map against the `pathfinding` crate, a small edit against
//! `hierarchical_pathfinding`, and the cases that are only reported. All is on one thread.

use std::hint::black_box;
use std::path::{Path, PathBuf};

use clap::Parser;
use hierarchical_pathfinding::prelude::{MooreNeighborhood, PathCache, PathCacheConfig};
use wayfold_import::{Replay, Scenario};
use wayfold_query::core::{ObstacleId, OrientedBox, Placement, Profile, Random};
use wayfold_query::terrain::{Heightfield, Terrain};
use wayfold_query::{Edit, Request, World};
use wayfold_scenes::bench::peer::Peer;
use wayfold_scenes::bench::{Failure, timed};
use wayfold_scenes::{Sketch, generated};

/// How many small edits are timed on each world.
const EDITS: usize = 400;

#[derive(Parser)]
struct Options {
    /// The folder of real data; without it the changing map is left out.
    #[arg(long)]
    data: Option<PathBuf>,
}

fn main() -> Result<(), Failure> {
    let Options { data } = Options::parse();
    rayon::ThreadPoolBuilder::new().num_threads(1).build_global()?;
    small_edits("weighted terrain", generated::weighted)?;
    small_edits("scattered", generated::scattered)?;
    splitting()?;
    removing_an_occluder()?;
    town()?;
    data.map_or(Ok(()), |data| changing(&data.join("changing/switch_sc1_Aurora_TheFrozenSea.scen")))
}

/// Commits one batch, and returns the microseconds that it took, with dropping the old snapshot.
fn edit<T>(world: &mut World, changes: impl FnOnce(&mut Edit) -> T) -> Result<(T, f64), Failure> {
    let (result, seconds) = timed(|| {
        let mut edit = world.edit();
        let result = changes(&mut edit);
        edit.commit().map(|(next, _)| *world = next).map(|()| result)
    });
    Ok((result?, seconds * 1e6))
}

/// Blocks 4 x 4 cells and opens them again, and returns the mean microseconds of the two edits.
fn come_and_go(world: &mut World, (x, z): (usize, usize)) -> Result<f64, Failure> {
    let solid = OrientedBox::new([x as f32 + 1.5, 0.0, z as f32 + 1.5], [4.0, 900.0, 4.0]);
    let (id, coming) = edit(world, |edit| edit.add_obstacle(solid))?;
    let id: ObstacleId = id?;
    Ok(coming.midpoint(edit(world, |edit| edit.remove_obstacle(id))?.1))
}

fn small_edits(name: &str, sketch: fn(usize) -> Sketch) -> Result<(), Failure> {
    let (small, mut random) = (sketch(512), Random::new(3));
    let mut worlds = [small.world(), sketch(2048).world()];
    let cost = |cell: &wayfold_scenes::Cell| {
        cell.height.map_or(-1, |_| (10.0 * small.area_costs[usize::from(cell.area)]) as isize)
    };
    let mut costs: Vec<_> = small.ground.cells.iter().map(cost).collect();
    let (steps, config) = (MooreNeighborhood::new(512, 512), PathCacheConfig::with_chunk_size(32));
    let mut peer = PathCache::new((512, 512), |(x, z)| costs[z * 512 + x], steps, config);

    let mut micros = [0.0; 3];
    for _ in 0..EDITS / 2 {
        let mut place = |side: usize| (random.below(side - 4), random.below(side - 4));
        let (at, far) = (place(512), place(2048));
        micros[0] += come_and_go(&mut worlds[0], at)?;
        micros[1] += come_and_go(&mut worlds[1], far)?;
        for cost in [-1, costs[at.1 * 512 + at.0]] {
            costs[at.1 * 512 + at.0] = cost;
            micros[2] += 0.5e6 * timed(|| peer.tiles_changed(&[at], |(x, z)| costs[z * 512 + x])).1;
        }
    }
    let [small, large, peer] = micros.map(|sum| sum / (EDITS / 2) as f64);
    let (growth, lead) = (large / small, peer / small);
    println!(
        "4 x 4 edit, {name}: {small:.0} us on 512², {large:.0} us on 2048² ({growth:.2} times); the peer's one tile {peer:.0} us ({lead:.1} times)"
    );
    Ok(())
}

/// A wall down the middle with one gap, which is shut and opened.
fn splitting() -> Result<(), Failure> {
    for side in [512, 2048] {
        let gap = side / 2..side / 2 + 4;
        let mut world =
            Sketch::level(side, side, |x, z| x == side / 2 && !gap.contains(&z)).world();
        let micros = (0..10).map(|_| come_and_go(&mut world, (side / 2, side / 2)));
        println!(
            "splitting {side}² in halves, or joining them: {:.0} us",
            micros.sum::<Result<f64, _>>()? / 10.0
        );
    }
    Ok(())
}

fn removing_an_occluder() -> Result<(), Failure> {
    let sketch = generated::weighted(512);
    let (mut terrain, mut builder) = (sketch.ground.terrain(), sketch.builder());
    let occluder =
        terrain.add_occluder(OrientedBox::new([256.0, 0.0, 256.0], [30.0, 900.0, 30.0]))?;
    builder.set_terrain(terrain);
    let (baked, mut random) = (builder.build()?, Random::new(5));
    let mut removed = baked.clone();
    edit(&mut removed, |edit| edit.remove_occluder(occluder))?;
    let (refreshed, refresh) = timed(|| removed.refreshed());

    let mut place = || [0; 2].map(|_| random.between(0.0, 511.0));
    let requests: Vec<_> =
        (0..500).map(|_| Request::new(place(), place()).with_smooth(false)).collect();
    let [before, after, again] = [baked, removed, refreshed].map(|world| {
        let all = || requests.iter().for_each(|request| _ = black_box(world.route(request)));
        timed(all).1 * 1e6 / requests.len() as f64
    });
    println!(
        "queries on weighted 512²: {before:.0} us as baked, {after:.0} us after an occluder is removed, {again:.0} us after a refresh of {:.0} ms",
        refresh * 1e3
    );
    Ok(())
}

/// 300 huts on 1024², with one profile and with three.
fn town() -> Result<(), Failure> {
    let hut = generated::hut();
    let plot = |at: usize| {
        Placement::at([(40 + 48 * (at % 20)) as f32, 0.0, (40 + 60 * (at / 20)) as f32])
            .with_yaw(7.0 * at as f32)
    };

    for radii in [&[][..], &[0.9, 2.0]] {
        let mut builder = World::builder();
        builder.set_terrain(Terrain::new(Heightfield::flat(1024, 1024)?));
        radii.iter().for_each(|&radius| {
            builder.set_profile(format!("{radius}"), Profile::default().with_radius(radius));
        });
        (0..300).try_for_each(|at| builder.place(format!("hut {at}"), &hut, plot(at)).map(drop))?;
        let (mut world, mut random) = (builder.build()?, Random::new(9));
        let bytes = world.summary().bytes as f64 / 1e6;
        let micros = (0..EDITS / 2)
            .map(|_| come_and_go(&mut world, (random.below(1020), random.below(1020))));
        let small = micros.sum::<Result<f64, _>>()? / (EDITS / 2) as f64;
        let (id, placing) = edit(&mut world, |edit| edit.place("new", &hut, plot(300)))?;
        let id = id?;
        let removing = edit(&mut world, |edit| edit.remove_graph(id))?.1;
        let profiles = 1 + radii.len();
        println!(
            "300 buildings, {profiles} profiles: {bytes:.1} MB; 4 x 4 edit {small:.0} us; placing one {placing:.0} us; removing it {removing:.0} us"
        );
    }
    Ok(())
}

/// The peer is not charged for its edits: it gets a fresh list of edges after each batch.
fn changing(path: &Path) -> Result<(), Failure> {
    let scenario = Scenario::read(path)?;
    let (columns, rows) = (scenario.size.0 as usize, scenario.size.1 as usize);
    let mut sketch = Sketch::level(columns, rows, |_, _| false);
    let world = sketch.world();
    let (scale, mut replay) = (world.cost_scale().units_per_metre(), Replay::new(&scenario, world));
    let (mut stamped, mut seconds) = (0, [0.0; 4]);
    for queries in scenario.queries.chunk_by(|a, b| a.stamps == b.stamps) {
        for stamp in &scenario.stamps[stamped..queries[0].stamps] {
            for (x, z) in (0..stamp.heights.columns())
                .flat_map(|x| (0..stamp.heights.rows()).map(move |z| (x, z)))
            {
                let at = (stamp.corner.1 + z) as usize * columns + (stamp.corner.0 + x) as usize;
                sketch.ground.cells[at].height = stamp.heights.height(x, z);
            }
        }
        stamped = queries[0].stamps;

        let mut costs = Vec::new();
        for query in queries {
            let [from, to] = [query.start, query.goal].map(|(x, z)| [x as f32, z as f32]);
            let (world, editing) = timed(|| replay.world_for(query).cloned());
            let (world, request) =
                (world?, Request::new(from, to).with_snap(0.0).with_smooth(false));
            let (answer, asking) = timed(|| world.route(&request));
            let answer = answer?;
            replay.count(&answer);
            costs.push(answer.route().map(|route| route.units().units()));
            (seconds[0], seconds[1]) = (seconds[0] + editing, seconds[1] + asking);
        }
        let peer = Peer::new(&sketch, scale);
        for (query, cost) in queries.iter().zip(costs) {
            let (own, taken) = timed(|| {
                peer.route(
                    [query.start, query.goal].map(|(x, z)| z as usize * columns + x as usize),
                )
            });
            seconds[if own.is_some() { 2 } else { 3 }] += taken;
            if own != cost {
                return Err(
                    format!("line {}: the contenders disagree about a cost", query.line).into()
                );
            }
        }
    }
    let ([edits, queries, found, missed], ours) =
        (seconds.map(|sum| sum * 1e3), 1e3 * (seconds[0] + seconds[1]));
    let (peer, lead) = (found + missed, (found + missed) / ours);
    println!(
        "changing map: edits {edits:.0} ms, queries {queries:.0} ms; the peer {peer:.0} ms ({lead:.1} times), of which {missed:.0} ms where there is no route"
    );
    Ok(())
}
