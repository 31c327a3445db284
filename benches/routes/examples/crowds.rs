//! Prints what a step of a crowd costs, against the `landmass` crate, and then runs a day on the island.
//!
//! The contenders get the same square with pillars and the same errands, and take turns at blocks of
//! steps. Each moves its agents, and finds their routes, on one thread.

use std::sync::Arc;

use clap::Parser;
use cpu_time::ThreadTime;
use landmass::{
    Archipelago, ArchipelagoOptions, FromAgentRadius, Island, NavigationMesh, Transform, XYZ,
};
use wayfold_agent::{Crowd, Follower, Gait};
use wayfold_query::core::{OrientedBox, Random, Vec2};
use wayfold_query::terrain::{Heightfield, Terrain};
use wayfold_query::{Agent, World};
use wayfold_scenes::bench::market_day::MarketDay;
use wayfold_scenes::bench::{Failure, timed};

/// The square is made of plots of this side, in metres. Every fourth each way is a pillar.
const PLOT: usize = 5;
const SQUARE_METRES_EACH: f32 = 10.0;
const DT: f32 = 1.0 / 30.0;
const SPEED: f32 = 1.4;
const RADIUS: f32 = 0.4;
const BLOCKS: usize = 10;
const STEPS_A_BLOCK: usize = 30;

#[derive(Parser)]
struct Options {
    /// The steps a second of each day on the island; give the flag alone for no day.
    #[arg(long, num_args = 0.., default_values_t = [10, 30, 144])]
    rates: Vec<u16>,
    /// How many followers the island has, with 100 trees for each and a cart for every 50.
    #[arg(long, default_value_t = 1000)]
    followers: usize,
    /// Leave the comparison out.
    #[arg(long)]
    island_only: bool,
}

fn main() -> Result<(), Failure> {
    let Options { rates, followers, island_only } = Options::parse();
    if !island_only {
        compare()?;
        heap_and_budget()?;
    }
    let market = MarketDay::new(followers)?;
    println!("| steps a second | last arrival | plans | said blocked | run in |");
    println!("|--:|--:|--:|--:|--:|");
    for rate in rates {
        let (day, took) = timed(|| market.run(rate));
        let day = day?;
        println!(
            "| {rate} | {:.0} s | {} | {} | {took:.1} s |",
            day.seconds, day.plans, day.blocked
        );
    }
    Ok(())
}

fn compare() -> Result<(), Failure> {
    let (few, many) = (Square::new(1000), Square::new(10_000));
    let mut contenders = [
        ("wayfold, 1,000", &few, few.in_wayfold()?),
        ("wayfold, 10,000", &many, many.in_wayfold()?),
        ("landmass, 1,000", &few, few.in_landmass()?),
    ];
    let mut times = [const { Vec::new() }; 3];
    for _ in 0..=BLOCKS {
        for ((.., contender), times) in contenders.iter_mut().zip(&mut times) {
            // A long block is put off the core more often than a short one, so no wall clock will do.
            let began = ThreadTime::try_now()?;
            (0..STEPS_A_BLOCK).try_for_each(|_| contender.step())?;
            times.push(began.try_elapsed()?.as_secs_f64() / STEPS_A_BLOCK as f64);
        }
    }
    // The first block has everyone's first route in it.
    let medians = times.each_mut().map(|times| {
        times[1..].sort_by(f64::total_cmp);
        times[1 + BLOCKS / 2]
    });
    println!(
        "| crowd | a step | over wayfold's 1,000 | a step of the first second | metres gained |"
    );
    println!("|---|--:|--:|--:|--:|");
    for (at, (name, square, contender)) in contenders.iter().enumerate() {
        let (step, first) = (1e3 * medians[at], 1e3 * times[at][0]);
        let (ratio, gained) = (medians[at] / medians[0], square.gained(&contender.sites()));
        println!("| {name} | {step:.2} ms | {ratio:.2} | {first:.2} ms | {gained:.1} |");
    }
    println!();
    Ok(())
}

/// Prints what a heap of followers costs, and the worst step while a new size is made ready.
fn heap_and_budget() -> Result<(), Failure> {
    let world = World::from_terrain(Terrain::new(Heightfield::flat(2048, 2048)?))?;
    let mut times = Vec::new();
    for count in [400, 4000] {
        let (mut crowd, follower) =
            (Crowd::new(), Follower::new([1000.0, 0.0, 1000.0], Gait::new(SPEED))?);
        (0..count).for_each(|_| _ = crowd.add(follower.clone()));
        let began = ThreadTime::try_now()?;
        (0..150).try_for_each(|_| crowd.step(&world, DT))?;
        times.push(began.try_elapsed()?.as_secs_f64());
    }
    println!("4,000 followers on one point cost {:.1} times what 400 do.", times[1] / times[0]);

    let mut follower =
        Follower::new([5.0, 0.0, 5.0], Gait::new(SPEED))?.with_agent(Agent::new().with_radius(0.9));
    follower.set_goal([2000.0, 1500.0])?;
    let (mut crowd, mut steps) = (Crowd::new().with_budget(500), Vec::new());
    crowd.add(follower);
    while crowd.iter().all(|(_, it)| it.cost().is_none()) {
        let began = ThreadTime::try_now()?;
        crowd.step(&world, DT)?;
        steps.push(1e3 * began.try_elapsed()?.as_secs_f64());
    }
    steps.sort_by(f64::total_cmp);
    let [median, worst] = [steps.len() / 2, steps.len() - 1].map(|at| steps[at]);
    println!(
        "A new size sets out after {} steps of {median:.2} ms. The worst takes {worst:.2} ms.\n",
        steps.len()
    );
    Ok(())
}

trait Contender {
    fn step(&mut self) -> Result<(), Failure>;

    fn sites(&self) -> Vec<Vec2>;
}

impl Contender for (World, Crowd) {
    fn step(&mut self) -> Result<(), Failure> {
        Ok(self.1.step(&self.0, DT)?)
    }

    fn sites(&self) -> Vec<Vec2> {
        self.1.iter().map(|(_, it)| Vec2::new(it.position().x, it.position().z)).collect()
    }
}

impl Contender for (Archipelago<XYZ>, Vec<landmass::AgentId>) {
    fn step(&mut self) -> Result<(), Failure> {
        self.0.update(DT);
        for &id in &self.1 {
            let agent = self.0.get_agent_mut(id).ok_or("an agent is gone")?;
            agent.velocity = *agent.get_desired_velocity();
            agent.position += agent.velocity * DT;
        }
        Ok(())
    }

    fn sites(&self) -> Vec<Vec2> {
        let agents = self.1.iter().filter_map(|&id| self.0.get_agent(id));
        agents.map(|agent| Vec2::new(agent.position.x, agent.position.y)).collect()
    }
}

struct Square {
    /// Plots along a side.
    plots: usize,
    /// Each goal is 30 to 50 m from its start, so nobody arrives within the run.
    errands: Vec<[Vec2; 2]>,
}

fn is_pillar(column: usize, row: usize) -> bool {
    column % 4 == 2 && row % 4 == 2
}

impl Square {
    fn new(agents: usize) -> Self {
        let plots = ((agents as f32 * SQUARE_METRES_EACH).sqrt() / PLOT as f32).round() as usize;
        let (side, mut random) = ((plots * PLOT) as f32, Random::new(1));
        let mut sites = std::iter::repeat_with(|| {
            Vec2::new(random.between(1.0, side - 1.0), random.between(1.0, side - 1.0))
        })
        .filter(|site| (*site % (4.0 * PLOT as f32) - 2.5 * PLOT as f32).abs().max_element() > 3.1);
        let errand = || {
            let from = sites.next()?;
            Some([from, sites.find(|to| (30.0..50.0).contains(&to.distance(from)))?])
        };
        Self { plots, errands: std::iter::from_fn(errand).take(agents).collect() }
    }

    /// How much nearer to its goal the average agent is, which shows that a contender did the job.
    fn gained(&self, sites: &[Vec2]) -> f32 {
        let gain = |(&[from, to], site): (&[Vec2; 2], &Vec2)| from.distance(to) - site.distance(to);
        self.errands.iter().zip(sites).map(gain).sum::<f32>() / sites.len() as f32
    }

    fn each_plot(&self) -> impl Iterator<Item = (usize, usize)> {
        (0..self.plots * self.plots).map(|at| (at % self.plots, at / self.plots))
    }

    fn in_wayfold(&self) -> Result<Box<dyn Contender>, Failure> {
        let ground = Heightfield::flat((self.plots * PLOT) as u32, (self.plots * PLOT) as u32)?;
        let mut terrain = Terrain::builder(ground).origin([0.5, 0.0, 0.5]).build()?;
        for (column, row) in self.each_plot().filter(|&(column, row)| is_pillar(column, row)) {
            let [x, z] = [column, row].map(|at| (at as f32 + 0.5) * PLOT as f32);
            terrain.add_occluder(OrientedBox::new([x, 1.0, z], [PLOT as f32, 2.0, PLOT as f32]))?;
        }
        let mut crowd = Crowd::new().with_budget(usize::MAX);
        for &[from, to] in &self.errands {
            let mut follower = Follower::new([from.x, 0.0, from.y], Gait::new(SPEED))?;
            follower.set_goal(to)?;
            crowd.add(follower);
        }
        Ok(Box::new((World::from_terrain(terrain)?, crowd)))
    }

    /// Its mesh has a polygon for each plot, and its options are its defaults for the radius.
    fn in_landmass(&self) -> Result<Box<dyn Contender>, Failure> {
        let (flat, side) = (|site: Vec2| landmass::Vec3::new(site.x, site.y, 0.0), self.plots + 1);
        let corner =
            |at: usize| flat(Vec2::new((at % side) as f32, (at / side) as f32) * PLOT as f32);
        let open = self.each_plot().filter(|&(column, row)| !is_pillar(column, row));
        let firsts = open.map(|(column, row)| row * side + column);
        let polygons: Vec<_> =
            firsts.map(|at| vec![at, at + 1, at + side + 1, at + side]).collect();
        let mesh = NavigationMesh {
            vertices: (0..side * side).map(corner).collect(),
            polygon_type_indices: vec![0; polygons.len()],
            polygons,
            height_mesh: None,
        };
        let mut world = Archipelago::<XYZ>::new(ArchipelagoOptions::from_agent_radius(RADIUS));
        world.add_island(Island::new(Transform::default(), Arc::new(mesh.validate()?)));
        let add = |&[from, to]: &[Vec2; 2]| {
            let mut agent =
                landmass::Agent::create(flat(from), flat(Vec2::ZERO), RADIUS, SPEED, SPEED);
            agent.current_target = Some(flat(to));
            world.add_agent(agent)
        };
        let ids = self.errands.iter().map(add).collect();
        Ok(Box::new((world, ids)))
    }
}
