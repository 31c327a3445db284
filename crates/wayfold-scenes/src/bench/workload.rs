//! Worlds, each with the queries that are run on it.

use std::path::{Path, PathBuf};

use wayfold_import::{Dimacs, Heightmap, Scenario};
use wayfold_query::core::{Random, Vec2, Vec3};
use wayfold_query::{Agent, Request, Status, World};

use super::Failure;
use crate::{Ground, Network, Passage, Sketch, generated};

/// The Moving AI maps whose geometric mean is the headline figure.
pub const MAPS: [&str; 6] =
    ["brc202d", "Aftershock", "16room_000", "random512-10-0", "maze512-8-0", "Berlin_0_1024"];

/// Which workloads to run, and how much of each.
#[derive(Debug, clap::Parser)]
pub struct Options {
    /// The folder of real maps, terrain and roads; without it only generated worlds are run.
    #[arg(long)]
    pub data: Option<PathBuf>,
    /// Queries for each world.
    #[arg(long, default_value_t = 1000)]
    pub queries: usize,
    /// Run only the worlds whose name holds this.
    #[arg(long, default_value = "")]
    pub only: String,
}

/// A world and some queries.
#[derive(Debug)]
pub struct Workload {
    /// What the table calls it.
    pub name: String,
    /// The world.
    pub sketch: Sketch,
    /// The node where each query starts, and where it ends. Each has a route.
    pub queries: Vec<[usize; 2]>,
}

impl Workload {
    /// The generated worlds, 512 cells on a side.
    pub fn generated(count: usize) -> impl Iterator<Item = Self> {
        let kinds = [
            ("weighted terrain", generated::weighted as fn(usize) -> Sketch),
            ("scattered", generated::scattered),
            ("rooms", generated::rooms),
            ("maze", generated::maze),
        ];
        kinds.into_iter().map(move |(name, sketch)| Self::random(name, sketch(512), count))
    }

    /// A Moving AI map, with `count` of its scenario's queries taken at an even stride.
    pub fn map(data: &Path, name: &str, count: usize) -> Result<Self, Failure> {
        let map = data.join("grids").join(format!("{name}.map"));
        let ground = Ground::from_heights(&Heightmap::read(&map)?.heights);
        let all = Scenario::read(map.with_extension("map.scen"))?.queries;
        let node = |(column, row): (u32, u32)| row as usize * ground.columns + column as usize;
        let count = count.min(all.len());
        let sample = (0..count).map(|at| &all[at * all.len() / count]);
        let queries = sample.map(|query| [node(query.start), node(query.goal)]).collect();
        Ok(Self { name: name.to_owned(), sketch: Sketch::new(ground), queries })
    }

    /// Puget Sound, with `count` random queries.
    pub fn puget_sound(data: &Path, count: usize) -> Result<Self, Failure> {
        Ok(Self::random("ps_height_1k", puget_sound(data)?, count))
    }

    /// The roads of Andorra in metres, with `count` random queries.
    pub fn andorra(data: &Path, count: usize) -> Result<Self, Failure> {
        Ok(Self::random("andorra roads", roads(data, "andorra", 0.1)?, count))
    }

    /// The queries as requests, with no snapping to do.
    pub fn requests(&self) -> Vec<Request> {
        let positions = self.sketch.positions();
        let request = |&[from, to]: &[usize; 2]| {
            Request::new(positions[from], positions[to]).with_smooth(false)
        };
        self.queries.iter().map(request).map(|request| request.with_snap(0.0)).collect()
    }

    fn random(name: &str, sketch: Sketch, count: usize) -> Self {
        let (world, positions, mut random) = (sketch.world(), sketch.positions(), Random::new(7));
        let pairs = std::iter::repeat_with(|| [0; 2].map(|_| random.below(positions.len())));
        let is_named = |node: usize| is_named(&world, node, positions[node]);
        let has_route = |&[from, to]: &[usize; 2]| {
            let status =
                world.reachable(&Request::new(positions[from], positions[to]).with_smooth(false));
            is_named(from) && is_named(to) && status == Ok(Status::Found)
        };
        let queries = pairs.filter(has_route).take(count).collect();
        Self { name: name.to_owned(), sketch, queries }
    }
}

/// Whether a request for `position` means this node of a world's first graph. It does not if the
/// node is closed, and may not if it shares its place with another, as on a road map.
pub fn is_named(world: &World, node: usize, position: Vec3) -> bool {
    let nearest = world.nearest(position, 0.0, &Agent::new());
    nearest.ok().flatten().is_some_and(|nearest| nearest.node.index() == node)
}

/// The heights of Puget Sound: 160 m a sample, and 0.1 m a unit.
pub fn puget_sound(data: &Path) -> Result<Sketch, Failure> {
    let mut ground =
        Ground::from_heights(&Heightmap::read(data.join("terrain/ps_height_1k.png"))?.heights);
    ground.cells.iter_mut().for_each(|cell| cell.height = cell.height.map(|units| 0.1 * units));
    ground.cell_size = Vec2::splat(160.0);
    Ok(Sketch::new(ground))
}

/// A DIMACS road graph.
pub fn roads(data: &Path, name: &str, weight_scale: f64) -> Result<Sketch, Failure> {
    let roads = Dimacs::read(data.join("roads").join(format!("{name}.gr")), weight_scale)?;
    let mut sketch = Sketch::new(Ground::default());
    sketch.passages.extend(roads.arcs.iter().map(|arc| Passage {
        one_way: true,
        ..Passage::new(None, [arc.from.index(), arc.to.index()], arc.cost)
    }));
    sketch.networks.push(Network { positions: roads.positions, regions: None });
    Ok(sketch)
}
