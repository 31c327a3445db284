//! Gives a town's streets islands and landmarks, and compares the work of a route with plain A*'s.

use wayfold_region::core::{Edge, EdgeList, Euclidean, Graph, NodeId, Search, SearchOptions, Vec3};
use wayfold_region::{Address, Hierarchy, RegionSearch, SearchSettings};

const SIDE: u32 = 200;
/// A river runs east of this column. Its only bridge is one-way, from west to east.
const RIVER: u32 = 150;

/// A lattice of streets, some slower than others.
fn streets() -> Result<EdgeList, Box<dyn std::error::Error>> {
    let positions = (0..SIDE * SIDE).map(|n| Vec3::new((n % SIDE) as f32, 0.0, (n / SIDE) as f32));
    let mut edges = vec![(NodeId(RIVER), Edge::new(NodeId(RIVER + 1), 1.0))];
    for node in 0..SIDE * SIDE {
        let (x, z) = (node % SIDE, node / SIDE);
        let east = (x + 1 < SIDE && x != RIVER).then_some(node + 1);
        let south = (z + 1 < SIDE).then_some(node + SIDE);
        for far in east.into_iter().chain(south) {
            let cost = 1.0 + f64::from((x * z + far) % 11) / 5.0;
            edges.push((NodeId(node), Edge::new(NodeId(far), cost)));
            edges.push((NodeId(far), Edge::new(NodeId(node), cost)));
        }
    }
    Ok(EdgeList::new(positions.collect(), edges)?)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let streets = streets()?;
    let hierarchy = Hierarchy::of_graph(&streets)?;
    let [west, east] = [0, SIDE * SIDE - 1].map(|node| Address::new(0, NodeId(node)));

    println!("one island:   {}", hierarchy.island(west) == hierarchy.island(east));
    println!("west to east: {}", hierarchy.is_reachable(west, east));
    println!("east to west: {}", hierarchy.is_reachable(east, west));

    let metres = |cost| streets.cost_scale().metres(cost);
    let mut flat = Search::new();
    flat.begin(west.node, &[east.node], SearchOptions::default());
    let _ = flat.resume(&streets, &Euclidean, usize::MAX)?;
    let cost = metres(flat.cost_to(east.node).ok_or("no path")?);
    println!("A*:           cost {cost:.1} after {} nodes", flat.expanded());

    let mut search = RegionSearch::new();
    for count in [0, Hierarchy::LANDMARKS] {
        let hierarchy = hierarchy.clone().with_landmarks(count, streets.is_symmetric());
        search.begin(&hierarchy, west, &[east], SearchSettings::default())?;
        search.finish(&hierarchy).found().ok_or("no plan")?;
        let cost = metres(search.plan().cost());
        println!("{count:2} landmarks: cost {cost:.1} after {} portals", search.expanded());
    }
    Ok(())
}
