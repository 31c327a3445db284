//! Checks routes on real terrain and real roads against the oracle. Its argument is the data folder.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use wayfold_query::core::{Access, LinkKind, OrientedBox, Random, Vec3};
use wayfold_query::{Request, World};
use wayfold_scenes::bench::Failure;
use wayfold_scenes::bench::workload::{is_named, puget_sound, roads};
use wayfold_scenes::{Network, Oracle, Passage, Sketch};

fn main() -> Result<(), Failure> {
    let data = PathBuf::from(std::env::args_os().nth(1).ok_or("usage: verify DATA_FOLDER")?);
    let (world, sketch) = settled_puget_sound(&data)?;
    compare("ps_height_1k with boxes, a building and links", &world, &sketch)?;

    let published =
        [("andorra", [78_366.0, 77_296.0, 57_033.0]), ("monaco", [1380.0, 1380.0, 6415.0])];
    for (name, costs) in published {
        let sketch = roads(&data, name, 1.0)?;
        let (world, at) = (sketch.world(), sketch.positions());
        for ((from, to), expected) in [(1, 1000), (1000, 1), (1, 4000)].into_iter().zip(costs) {
            let cost = world
                .route(&Request::new(at[from - 1], at[to - 1]).with_smooth(false))?
                .into_route()?
                .cost();
            if cost != expected {
                return Err(format!("{name}: {from} to {to} costs {cost}, not {expected}").into());
            }
        }
        compare(name, &world, &sketch)?;
    }
    Ok(())
}

/// Puget Sound with 3,000 boxes, a tower of three storeys, and 60 teleporters. The sketch has
/// voids where the world has boxes, so that the oracle does not depend on how boxes block cells.
fn settled_puget_sound(data: &Path) -> Result<(World, Sketch), Failure> {
    let (mut sketch, mut random) = (puget_sound(data)?, Random::new(11));
    // A void has no slope, so the limit would act differently beside a box and beside its void.
    sketch.profile = sketch.profile.with_max_slope(90.0).with_climb_cost(1.5);
    let (samples, columns) = (sketch.positions(), sketch.ground.columns);
    let (foot, tower) = (500 * columns + 500, samples.len());
    let corner = |node: usize| [node % 2, node / 4, node / 2 % 2].map(|step| step as f32);
    let positions = (0..12)
        .map(|node| samples[foot] + 5.0 + Vec3::from(corner(node)) * Vec3::new(6.0, 3.0, 6.0));
    sketch.networks.push(Network {
        positions: positions.collect(),
        regions: Some((0..12).map(|node| node / 4).collect()),
    });
    for storey in (tower..tower + 12).step_by(4) {
        let sides = [[0, 1], [1, 3], [3, 2]].map(|side| side.map(|node| storey + node));
        sketch.passages.extend(sides.map(|ends| Passage::new(None, ends, 6.0)));
        let below = if storey == tower { foot } else { storey - 2 };
        sketch.passages.push(Passage::new(Some(LinkKind::Ladder), [below, storey], 9.0));
    }
    for _ in 0..60 {
        let ends = [0; 2].map(|_| random.below(samples.len()));
        let link =
            Passage::new(Some(LinkKind::Teleporter), ends, random.between(0.0, 30_000.0).into());
        sketch.passages.push(Passage { one_way: random.chance(0.5), ..link });
    }

    let (mut builder, mut terrain) = (sketch.builder(), sketch.ground.terrain());
    for _ in 0..3000 {
        // Each covers a whole number of cells, and is tall enough for any slope.
        let [first, size] = [1000, 12].map(|most| [0; 2].map(|_| 1 + random.below(most)));
        let rows = first[1]..first[1] + size[1];
        let cells: Vec<_> =
            rows.flat_map(|row| (0..size[0]).map(move |x| row * columns + first[0] + x)).collect();
        if !cells.contains(&foot) {
            let center = samples[cells[0]].midpoint(samples[cells[cells.len() - 1]]);
            let size =
                Vec3::new(160.0 * size[0] as f32 - 1.0, 10_000.0, 160.0 * size[1] as f32 - 1.0);
            terrain.add_occluder(OrientedBox::new(center, size))?;
            cells.into_iter().for_each(|cell| sketch.ground.cells[cell].height = None);
        }
    }
    builder.set_terrain(terrain);
    Ok((builder.build()?, sketch))
}

/// Routes from 25 random starts to 40 random goals each, one of which is among the last nodes.
fn compare(name: &str, world: &World, sketch: &Sketch) -> Result<(), Failure> {
    let oracle = Oracle::new(sketch, &sketch.profile, &Access::default());
    let (count, scale) = (oracle.open.len(), world.cost_scale().units_per_metre());
    let check_start = |seed: u64| {
        let mut random = Random::new(seed);
        let last = count - 1 - random.below(12);
        let mut nodes = std::iter::repeat_with(|| random.below(count))
            .filter(|&node| oracle.open[node] && is_named(world, node, oracle.positions[node]));
        let start = nodes.next().unwrap_or(last);
        let request = |goal: usize| {
            Request::new(oracle.positions[start], oracle.positions[goal])
                .with_smooth(false)
                .with_snap(0.0)
        };
        let best = oracle.units_from(start, scale);
        let is_right = |goal: usize| {
            let Ok(answer) = world.route(&request(goal)) else { return false };
            let walked = answer.route().and_then(|route| oracle.follow(start, route.points()));
            let units = answer.route().map(|route| u64::from(route.units().units()));
            units == best[goal] && walked.is_some() == units.is_some()
        };
        nodes
            .take(39)
            .chain([last])
            .map(|goal| (is_right(goal), best[goal].is_some()))
            .collect::<Vec<_>>()
    };
    let results: Vec<_> = (0..25).into_par_iter().flat_map_iter(check_start).collect();
    let wrong = results.iter().filter(|result| !result.0).count();
    let found = results.iter().filter(|result| result.1).count();
    println!("{name}: {} queries, {found} with a route, {wrong} wrong", results.len());
    if wrong == 0 { Ok(()) } else { Err(format!("{name}: {wrong} routes are wrong").into()) }
}
