//! Builds the hierarchy of a lattice of streets, and compares its work with plain A*'s.

use wayfold_region::core::internal::Random;
use wayfold_region::core::{Edge, EdgeList, Euclidean, NodeId, Search, SearchOptions, Vec3};
use wayfold_region::{Address, Hierarchy, RegionSearch, SearchSettings};

const SIDE: u32 = 200;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let positions = (0..SIDE * SIDE).map(|n| Vec3::new((n % SIDE) as f32, 0.0, (n / SIDE) as f32));
    let (mut random, mut edges) = (Random::new(1), Vec::new());
    for node in 0..SIDE * SIDE {
        let east = (node % SIDE + 1 < SIDE).then_some(node + 1);
        let south = (node / SIDE + 1 < SIDE).then_some(node + SIDE);
        for far in east.into_iter().chain(south) {
            let cost = f64::from(random.between(1.0, 3.0));
            edges.push((NodeId(node), Edge::new(NodeId(far), cost)));
            edges.push((NodeId(far), Edge::new(NodeId(node), cost)));
        }
    }
    let streets = EdgeList::new(positions.collect(), edges)?;
    let (start, goal) = (NodeId(0), NodeId(SIDE * SIDE - 1));

    let mut flat = Search::new();
    flat.begin(start, &[goal], SearchOptions::default());
    let _ = flat.resume(&streets, &Euclidean, usize::MAX)?;
    println!("A*:      {:?} after {} nodes", flat.cost_to(goal).ok_or("no path")?, flat.expanded());

    let hierarchy = Hierarchy::of_graph(&streets)?;
    let mut search = RegionSearch::new();
    search.begin(
        &hierarchy,
        Address::new(0, start),
        &[Address::new(0, goal)],
        SearchSettings::default(),
    );
    search.finish(&hierarchy).found().ok_or("no plan")?;
    println!("regions: {:?} after {} portals", search.plan().cost(), search.expanded());
    Ok(())
}
