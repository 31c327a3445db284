//! A streamed island with buildings against the same file loaded whole: memory, time to be ready, and routes.

use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::process::Command;

use clap::Parser;
use serde_json::{Value, json};
use wayfold_file::{BakedWorld, SectorFile, Streamer, spool_beside};
use wayfold_query::core::{Obstacle, Placement, Random, Vec3};
use wayfold_query::{Accuracy, Answer, Request, Sector, World};
use wayfold_scenes::bench::{Failure, timed};
use wayfold_scenes::generated;

#[derive(Parser)]
struct Options {
    /// The samples along each island's side. One of 8193 has 1,000 buildings, and the others as many for their area.
    #[arg(long, value_delimiter = ',', default_value = "2049,4097,8193,16385")]
    sides: Vec<u32>,
    /// How many routes are asked for.
    #[arg(long, default_value_t = 200)]
    queries: usize,
    /// The budget for sectors.
    #[arg(long, default_value_t = 64)]
    resident_mb: usize,
    /// Keep the baked files here, and use those that are there.
    #[arg(long)]
    folder: Option<PathBuf>,
    /// Do one part for the first side, so that the peak of memory is its own, and print JSON.
    #[arg(long, hide = true)]
    alone: Option<String>,
}

fn main() -> Result<(), Failure> {
    let (options, temporary) = (Options::parse(), tempfile::tempdir()?);
    let folder = options.folder.as_deref().unwrap_or(temporary.path());
    let file = |side: u32| folder.join(format!("island-{side}.wayfold"));
    if let Some(part) = &options.alone {
        let (side, file) = (options.sides[0], file(options.sides[0]));
        let mut figures = match part.as_str() {
            "bake" => bake(side, &file)?,
            "whole" => whole(&file, &options)?,
            _ => streamed(&file, &options)?,
        };
        let peak = megabytes("VmHWM:")?.into();
        figures.as_object_mut().ok_or("no object")?.entry("peak").or_insert(peak);
        println!("{figures}");
        return Ok(());
    }
    for &side in &options.sides {
        let alone = |part: &str| -> Result<Value, Failure> {
            let flags = [
                format!("--sides={side}"),
                format!("--queries={}", options.queries),
                format!("--resident-mb={}", options.resident_mb),
            ];
            let mut command = Command::new(std::env::current_exe()?);
            let output =
                command.args(flags).args(["--alone", part, "--folder"]).arg(folder).output()?;
            serde_json::from_slice(&output.stdout)
                .map_err(|_| String::from_utf8_lossy(&output.stderr).into())
        };
        println!("{side}²");
        if !file(side).exists() {
            let bake = alone("bake")?;
            println!(
                "  bake {:.1} s, peak {:.0} MB",
                number(&bake, "seconds"),
                number(&bake, "peak")
            );
        }
        report(side, file(side).metadata()?.len(), &alone("whole")?, &alone("streamed")?)?;
    }
    Ok(())
}

fn number(figures: &Value, name: &str) -> f64 {
    figures[name].as_f64().unwrap_or(f64::NAN)
}

fn report(side: u32, file_bytes: u64, whole: &Value, streamed: &Value) -> Result<(), Failure> {
    if whole["costs"] != streamed["costs"] {
        return Err("a streamed route costs something else".into());
    }
    let (cells, whole, own) =
        (f64::from(side).powi(2), |name| number(whole, name), |name| number(streamed, name));
    println!(
        "  file {:.1} bytes a cell; resident {:.2} by count, {:.2} by the process",
        file_bytes as f64 / cells,
        own("resident") / cells,
        1e6 * own("opened") / cells
    );
    println!(
        "  ready in {:.0} ms, 1/{:.0} of {:.0} ms whole",
        1e3 * own("ready"),
        whole("ready") / own("ready"),
        1e3 * whole("ready")
    );
    println!("  peak {:.0} MB, and {:.0} MB whole", own("peak"), whole("peak"));
    println!(
        "  a smoothed route {:.1} ms on demand, {:.2} ms once loaded, and {:.2} ms whole",
        1e3 * own("cold"),
        1e3 * own("warm"),
        1e3 * whole("warm")
    );
    println!(
        "  sectors for a plan {:.1}, at most {:.0}; for a route {:.1}",
        own("for_plan"),
        own("most_for_plan"),
        own("for_route")
    );
    println!("  a sector {:.0} kB, read in {:.1} ms", own("sector_bytes") / 1e3, 1e3 * own("read"));
    println!(
        "  attaching {:.2} obstacle edits, and dropping {:.2}",
        own("attach") / whole("edit"),
        own("drop") / whole("edit")
    );
    println!("  the process grows by {:.2} MB over 100,000 loads and drops", own("growth"));
    Ok(())
}

fn bake(side: u32, file: &Path) -> Result<Value, Failure> {
    let (saved, seconds) = timed(|| -> Result<(), Failure> {
        let (mut builder, hut, mut random) = (
            generated::island_in(side, Some(&spool_beside(file)?))?,
            generated::hut(),
            Random::new(3),
        );
        let terrain = builder.terrain().ok_or("no terrain")?.clone();
        let plots =
            std::iter::repeat_with(|| [0; 2].map(|_| 32 * random.below(side as usize / 32) as u32));
        let level = |[x, z]: [u32; 2]| {
            let (here, door) = (terrain.sample(x, z)?, terrain.sample(x, z + 5)?);
            (here.y > 0.0 && (here.y - door.y).abs() < 0.1).then_some(here)
        };
        let count = (1000.0 * (f64::from(side) / 8193.0).powi(2)).round() as usize;
        for (at, plot) in plots.filter_map(level).take(count).enumerate() {
            builder.place(format!("hut {at}"), &hut, Placement::at(plot))?;
        }
        drop(terrain);
        builder.set_accuracy(Accuracy::COMPACT);
        builder.set_table_cap(16_000_000);

        Ok(BakedWorld::new(builder.build()?).with_sectors().save(file)?)
    });
    saved.map(|()| json!({ "seconds": seconds }))
}

/// Between random places, of which a fifth are in buildings.
fn requests(world: &World, count: usize) -> Vec<Request> {
    let (mut random, huts) = (Random::new(7), Vec::from_iter(world.graphs().map(|it| it.bounds())));
    let mut place = || match huts.get(random.below(5 * huts.len())) {
        Some(hut) => hut.min.midpoint(hut.max).with_y(hut.min.y + 0.2).into(),
        None => wayfold_query::Place::from(
            [0; 2].map(|_| random.between(0.1, 0.9) * world.bounds().max.x),
        ),
    };
    (0..count).map(|_| Request::new(place(), place())).collect()
}

fn cost(answer: &Answer) -> Value {
    answer.route().map(|route| json!([route.units().units(), route.cost().to_bits()])).into()
}

fn whole(file: &Path, options: &Options) -> Result<Value, Failure> {
    let (world, ready) = timed(|| BakedWorld::open(file));
    let (world, mut costs, mut warm) = (world?.into_world(), Vec::new(), 0.0);
    for request in requests(&world, options.queries) {
        costs.push(cost(&world.route(&request)?));
        warm += timed(|| black_box(world.route(&request))).1 / options.queries as f64;
    }
    let (mut random, mut edits) = (Random::new(1), Vec::new());
    for _ in 0..200 {
        let at = world.point_of([0; 2].map(|_| random.between(0.2, 0.8) * world.bounds().max.x));
        let mut edit = world.edit();
        let (edited, seconds) = timed(|| {
            edit.add_obstacle(Obstacle::circle(at + Vec3::Y, 2.0, 4.0)).and_then(|_| edit.commit())
        });
        edits.push(edited.map(|_| seconds)?);
    }
    Ok(json!({ "ready": ready, "costs": costs, "warm": warm, "edit": median(edits) }))
}

fn streamed(file: &Path, options: &Options) -> Result<Value, Failure> {
    let (file, ready) = timed(|| SectorFile::open(file));
    let (file, opened) = (file?, megabytes("VmRSS:")?);
    let (mut streamer, mut world) =
        (Streamer::new(file.clone(), options.resident_mb * 1_000_000), file.world());
    let (requests, mut costs, mut times) =
        (requests(&world, options.queries), Vec::new(), [0.0; 2]);
    for request in &requests {
        let (answer, cold) = timed(|| streamer.answer(&mut world, |world| world.route(request)));
        costs.push(cost(&answer??));
        times = [times[0] + cold, times[1] + timed(|| black_box(world.route(request))).1];
    }
    let peak = megabytes("VmHWM:")?;
    drop(world);

    let (mut for_plans, mut for_routes) = (Vec::new(), Vec::new());
    for request in requests.iter().take(40) {
        let mut world = file.world();
        let mut streamer = Streamer::new(file.clone(), usize::MAX);
        if streamer.answer(&mut world, |world| world.plan(request))??.route().is_some() {
            for_plans.push(world.loaded_sectors().count() as f64);
            streamer.answer(&mut world, |world| world.route(request))??;
            for_routes.push(world.loaded_sectors().count() as f64);
        }
    }
    let mean = |all: &[f64]| all.iter().sum::<f64>() / all.len() as f64;
    let mut figures = churn(&file)?;
    let more = json!({
        "ready": ready, "opened": opened, "peak": peak, "resident": file.world().summary().bytes, "costs": costs,
        "cold": times[0] / requests.len() as f64, "warm": times[1] / requests.len() as f64,
        "for_plan": mean(&for_plans), "most_for_plan": for_plans.iter().copied().fold(0.0, f64::max), "for_route": mean(&for_routes),
    });
    figures
        .as_object_mut()
        .ok_or("no object")?
        .extend(more.as_object().cloned().unwrap_or_default());
    Ok(figures)
}

/// Attaches and drops sectors 100,000 times. One in a hundred is read afresh, and freed when it is dropped.
fn churn(file: &SectorFile) -> Result<Value, Failure> {
    let (mut random, grid, mut world) = (Random::new(5), *file.grid(), file.world());
    let mut any = || {
        Sector::new(
            random.below(grid.columns() as usize) as u32,
            random.below(grid.rows() as usize) as u32,
        )
    };
    let kept = (0..8).map(|_| file.read(any())).collect::<Result<Vec<_>, _>>()?;
    let ([mut reads, mut attaches, mut drops, mut sizes], mut before) =
        ([const { Vec::new() }; 4], 0.0);
    for turn in 0..100_000 {
        if turn % 100 != 0 {
            let sector = &kept[turn % kept.len()];
            world =
                world.with_sector(sector)?.without_sector(kept[(turn + 3) % kept.len()].sector());
            continue;
        }
        let (sector, read) = timed(|| file.read(any()));
        let (sector, bytes, name) = sector.map(|it| (it.clone(), it.bytes(), it.sector()))?;
        let (attached, attach) = timed(|| world.with_sector(&sector).map(|next| world = next));
        attached?;
        drop(sector);
        let gone = timed(|| world = world.without_sector(name)).1;
        for (all, value) in [&mut reads, &mut attaches, &mut drops, &mut sizes].into_iter().zip([
            read,
            attach,
            gone,
            bytes as f64,
        ]) {
            all.push(value);
        }
        before = if turn == 0 { megabytes("VmRSS:")? } else { before };
    }
    let growth = megabytes("VmRSS:")? - before;
    Ok(
        json!({ "read": median(reads), "attach": median(attaches), "drop": median(drops), "sector_bytes": median(sizes), "growth": growth }),
    )
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// A figure of this process's memory.
fn megabytes(name: &str) -> Result<f64, Failure> {
    let status =
        std::fs::read_to_string("/proc/self/status").map_err(|_| "memory is measured on Linux")?;
    let figure = status.lines().find_map(|line| line.strip_prefix(name)?.strip_suffix("kB"));
    Ok(figure.ok_or("no memory is reported")?.trim().parse::<f64>()? * 1024.0 / 1e6)
}
