//! Streamed roads and levels against the same files loaded whole: what stays in memory, and what a route takes.

use std::hint::black_box;
use std::path::PathBuf;

use clap::Parser;
use wayfold_file::{BakedWorld, Registry, SectorFile, Streamer};
use wayfold_import::load_world;
use wayfold_query::core::{Random, Vec3};
use wayfold_query::waypoint::{Road, WaypointGraph};
use wayfold_query::{Accuracy, Answer, Request, World};
use wayfold_scenes::bench::{Failure, timed};
use wayfold_scenes::generated;

#[derive(Parser)]
struct Options {
    /// The folder with the real roads and meshes.
    #[arg(long)]
    data: PathBuf,
    /// How many routes are asked for.
    #[arg(long, default_value_t = 200)]
    queries: usize,
}

fn main() -> Result<(), Failure> {
    let Options { data, queries } = Options::parse();
    let data = std::path::absolute(data)?;
    let (roads, level) = (data.join("roads/andorra.gr"), data.join("meshes/dive_level.glb"));
    println!("| | whole | stays in memory | ready in | sectors for a route | once loaded |");
    println!("|---|--:|--:|--:|--:|--:|");
    report(
        "the roads of Andorra",
        from_scene(&format!("[[graphs]]\ndimacs = {roads:?}"))?,
        256,
        queries,
    )?;
    report("an island of 2049² with roads", island_with_roads(2049)?, 256, queries)?;
    let scene = format!("[[graphs]]\nmesh = {level:?}\nwaypoints = \"auto\"");
    report("`dive_level.glb`", from_scene(&scene)?, 32, queries)
}

fn from_scene(text: &str) -> Result<World, Failure> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("scene.toml");
    std::fs::write(&path, text)?;
    Ok(load_world(path)?)
}

/// A road every 256 m each way, with a waypoint every 4 m and a join to the ground every 32.
fn island_with_roads(side: u32) -> Result<World, Failure> {
    let mut builder = generated::island(side);
    let terrain = builder.terrain().ok_or("no terrain")?.clone();
    let roads = (128..side).step_by(256).flat_map(|line| {
        let along = (0..side).step_by(4);
        let across = along.clone().filter_map(|x| terrain.sample(x, line));
        [Road::new(across), Road::new(along.filter_map(|z| terrain.sample(line, z)))]
    });
    let roads = roads.map(|road| road.with_multiplier(0.6));
    builder.add_road("roads", WaypointGraph::builder().roads(roads).build()?, 32.0)?;
    builder.set_accuracy(Accuracy::COMPACT);
    Ok(builder.build()?)
}

fn report(name: &str, world: World, side: u32, queries: usize) -> Result<(), Failure> {
    let bytes = BakedWorld::new(world).with_sector_side(side)?.to_bytes()?;
    let (whole, whole_ready) = timed(|| BakedWorld::from_bytes(&bytes));
    let (file, ready) = timed(|| SectorFile::from_source(bytes, Registry::new()));
    let (whole, file) = (whole?.into_world(), file?);
    let [all, kept] = [&whole, &file.world()].map(|world| world.summary().bytes as f64 / 1e6);

    let nodes: Vec<Vec3> = whole.graphs().flat_map(|it| it.nodes()).map(|(_, at)| at).collect();
    let (mut random, mut times, mut sectors) = (Random::new(7), [0.0; 2], 0);
    for _ in 0..queries {
        let [from, to] = [0; 2].map(|_| nodes[random.below(nodes.len())]);
        let (request, mut streamed) = (Request::new(from, to), file.world());
        let answer = Streamer::new(file.clone(), usize::MAX)
            .answer(&mut streamed, |it| it.route(&request))??;
        let cost = |answer: Answer| answer.route().map(|route| route.cost().to_bits());
        if cost(answer) != cost(whole.route(&request)?) {
            return Err("a streamed route costs something else".into());
        }
        for (sum, world) in times.iter_mut().zip([&whole, &streamed]) {
            *sum += (0..3)
                .map(|_| timed(|| black_box(world.route(&request))).1)
                .fold(f64::MAX, f64::min);
        }
        sectors += streamed.loaded_sectors().count();
    }
    println!(
        "| {name} | {all:.2} MB | {kept:.2} MB | 1/{:.0} | {:.1} of {} | {:.2} |",
        whole_ready / ready,
        sectors as f64 / queries as f64,
        file.grid().sectors().count(),
        times[1] / times[0]
    );
    Ok(())
}
