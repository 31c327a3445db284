//! Timing, and the unit in which bakes are measured.

use wayfold_query::core::{Graph, NoEstimate, NodeId, Search, SearchOptions};
use wayfold_query::{Agent, World};

use super::Failure;

/// What some work gives, and the seconds that it takes.
pub fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let began = std::time::Instant::now();
    (work(), began.elapsed().as_secs_f64())
}

/// The seconds that wayfold's own Dijkstra takes to label all that `start` reaches: the best of
/// three, since the bake is measured against it.
pub fn whole_dijkstra(world: &World, start: usize) -> Result<f64, Failure> {
    fn best(graph: &impl Graph, start: usize) -> f64 {
        let mut search = Search::new();
        let mut once = || {
            search.begin(NodeId(start as u32), &[], SearchOptions::default());
            timed(|| search.resume(graph, &NoEstimate, usize::MAX)).1
        };
        once().min(once()).min(once())
    }
    let network = world.graphs().next().map(|graph| graph.edge_list());
    let grid = world.grid(&Agent::new())?;
    let time = grid.map(|grid| best(&grid, start)).or(network.map(|edges| best(&*edges, start)));
    Ok(time.ok_or("an empty world")?)
}
