//! Prints how near smoothed routes come to the true shortest, and what smoothing costs in time.
//!
//! Smoothed and unsmoothed queries take turns by rounds, and each query's best round counts.

use std::hint::black_box;

use clap::Parser;
use rayon::prelude::*;
use wayfold_query::core::{Profile, Random, Vec3};
use wayfold_query::{Agent, Request, Route, World};
use wayfold_scenes::bench::any_angle::AnyAngle;
use wayfold_scenes::bench::workload::{Options, Workload};
use wayfold_scenes::bench::{Failure, timed};

const MAPS: [&str; 3] = ["brc202d", "Aftershock", "Berlin_0_1024"];
const ROUNDS: usize = 5;
/// On the maps, routes may be this much longer than the shortest on average, and take this many
/// times as long to find as unsmoothed ones.
const MOST_EXCESS: f64 = 0.01;
const MOST_TIME: f64 = 3.0;

fn main() -> Result<(), Failure> {
    let Options { data, queries, only } = Options::parse();
    println!(
        "| world | radius | unsmoothed | x smoothed | x by stretches | cost saved | over the shortest | `can_walk` |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|");
    for workload in Workload::generated(queries).filter(|it| it.name.contains(&only)) {
        row(&workload, 0.4, None)?;
    }
    let (Some(data), mut misses) = (data, Vec::new()) else { return Ok(()) };
    for name in MAPS.into_iter().filter(|name| name.contains(&only)) {
        let workload = Workload::map(&data, name, queries)?;
        let exact = AnyAngle::new(&workload.sketch.ground);
        let shortest = workload.queries.par_iter().map(|&ends| exact.shortest(ends));
        let shortest = shortest.collect::<Option<Vec<_>>>().ok_or("a query has no path")?;
        let [time, excess] = row(&workload, 0.0, Some(&shortest))?;
        misses.extend((time > MOST_TIME || excess > MOST_EXCESS).then_some(name));
        row(&workload, 0.4, None)?;
    }
    if misses.is_empty() { Ok(()) } else { Err(format!("too long or too slow: {misses:?}").into()) }
}

/// Prints a row, and returns its ratio of times and its mean excess over `shortest`.
fn row(workload: &Workload, radius: f32, shortest: Option<&[f64]>) -> Result<[f64; 2], Failure> {
    let mut builder = workload.sketch.builder();
    builder.set_profile("default", Profile::default().with_radius(radius));
    let (world, agent) = (builder.build()?, Agent::new());
    let [plain, smooth] = [false, true].map(|smooth| {
        let requests = workload.requests().into_iter();
        requests.map(|it| it.with_agent(agent.clone()).with_smooth(smooth)).collect::<Vec<_>>()
    });
    let route =
        |request: &Request| -> Result<Route, Failure> { Ok(world.route(request)?.into_route()?) };

    let (mut saved, mut excesses, mut by_stretches) = (0.0, Vec::new(), 0.0);
    for (at, (plain, smooth)) in plain.iter().zip(&smooth).enumerate() {
        let (before, after) = (route(plain)?.cost().max(1e-9), route(smooth)?.cost().max(1e-9));
        let least = shortest.map_or(after, |all| all[at].max(1e-9));
        if after > before * (1.0 + 1e-6) || after < least * (1.0 - 1e-6) {
            return Err(format!(
                "{}: query {at} costs {after}, outside {least} to {before}",
                workload.name
            )
            .into());
        }
        saved += 1.0 - after / before;
        by_stretches += followed(&world, smooth, &agent)?.max(1e-9) / least - 1.0;
        excesses.push(after / least - 1.0);
    }

    let mut times = [(); 3].map(|()| vec![f64::INFINITY; plain.len()]);
    for _ in 0..ROUNDS {
        keep_least(&mut times[0], &plain, route);
        keep_least(&mut times[1], &smooth, route);
        keep_least(&mut times[2], &smooth, |it| followed(&world, it, &agent));
    }
    let best = times.map(|each| each.iter().sum::<f64>());

    excesses.sort_by(f64::total_cmp);
    let count = plain.len() as f64;
    let (mean, high) = (excesses.iter().sum::<f64>() / count, excesses[plain.len() * 99 / 100]);
    let percents = [mean, high, by_stretches / count, saved / count].map(|share| 100.0 * share);
    let over = shortest.map_or(String::new(), |_| {
        format!(
            "{:.2}% mean, {:.1}% p99; {:.2}% by stretches",
            percents[0], percents[1], percents[2]
        )
    });
    println!(
        "| {} | {radius} | {:.1} us | {:.2} | {:.1} | {:.1}% | {over} | {:.0} ns |",
        workload.name,
        1e6 * best[0] / count,
        best[1] / best[0],
        best[2] / best[0],
        percents[3],
        step_time(&world, workload, &agent)?,
    );
    Ok([best[1] / best[0], mean])
}

/// What a request's plan costs when it is refined a stretch at a time.
fn followed(world: &World, request: &Request, agent: &Agent) -> Result<f64, Failure> {
    let (mut course, mut cost) = (world.plan(request)?.into_route()?.course(), 0.0);
    while let Some(stretch) = course.next_stretch(world, agent)? {
        cost += stretch.cost();
    }
    if course.is_finished() { Ok(cost) } else { Err("a course broke off".into()) }
}

/// The nanoseconds that it takes to test a step of up to a quarter of a cell, near a query's start.
fn step_time(world: &World, workload: &Workload, agent: &Agent) -> Result<f64, Failure> {
    let (walker, ground) = (world.walker(agent)?, world.graph_id("terrain").ok_or("no terrain")?);
    let (positions, mut random) = (workload.sketch.positions(), Random::new(3));
    let mut near =
        |at: Vec3| at + Vec3::new(random.between(-0.25, 0.25), 0.0, random.between(-0.25, 0.25));
    let starts = workload.queries.iter().map(|ends| positions[ends[0]]);
    let steps: Vec<_> = starts.map(|at| (near(at), near(at))).collect();
    let all =
        || steps.iter().for_each(|&(from, to)| _ = black_box(walker.can_walk(ground, from, to)));
    Ok(1e9 * (0..4 * ROUNDS).map(|_| timed(all).1).fold(f64::INFINITY, f64::min)
        / steps.len() as f64)
}

/// Times each request, and notes those that have never been so quick.
fn keep_least<T>(least: &mut [f64], requests: &[Request], answer: impl Fn(&Request) -> T) {
    for (least, request) in least.iter_mut().zip(requests) {
        *least = least.min(timed(|| drop(black_box(answer(request)))).1);
    }
}
