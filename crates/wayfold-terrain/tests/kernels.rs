//! The tile kernels against their scalar twins, and against Dijkstra's algorithm.

use wayfold_core::internal::partition::{Flood, Local, Partition};
use wayfold_core::internal::table::{INFINITE, Lanes, TableCache};
use wayfold_core::{
    Cost, Direction, Kernels, NoEstimate, NodeId, Profile, Random, Search, SearchOptions,
};
use wayfold_terrain::internal::Tiles;
use wayfold_terrain::{Grid, Heightfield, Terrain};

/// A grid no larger than one tile, so that a search of all of it is a search of that tile.
fn one_tile(random: &mut Random) -> Grid {
    let [columns, rows] = [0; 2].map(|_| 1 + random.below(33) as u32);
    let [clutter, relief, climb] =
        [0.4, 0.5, 3.0].map(|most| random.between(-0.3 * most, most).max(0.0));
    let height = |_, _| (!random.chance(clutter)).then(|| random.between(0.0, relief));
    let terrain = Terrain::new(Heightfield::from_fn(columns, rows, height).unwrap());
    Grid::new(&terrain, &Profile::default().with_climb_cost(climb)).unwrap()
}

fn dijkstra(grid: &Grid, from: NodeId, direction: Direction) -> impl Fn(NodeId) -> Cost {
    let mut search = Search::new();
    search.begin(from, &[], SearchOptions::default().with_direction(direction));
    assert!(search.resume(grid, &NoEstimate, usize::MAX).is_ready());
    move |to| search.cost_to(to).unwrap_or(Cost::INFINITE)
}

#[test]
fn tables_hops_floods_and_parts_agree_with_dijkstra_on_both_twins() {
    for seed in 0..150 {
        let mut random = Random::new(seed);
        let grid = one_tile(&mut random);
        let [tiles, twin] = [Kernels::Vector, Kernels::Scalar]
            .map(|kernels| Tiles::new(grid.clone(), 32, kernels).unwrap());
        let count = grid.terrain().columns() * grid.terrain().rows();
        let nodes: Vec<_> =
            (0..count).map(NodeId).filter(|_| random.chance(20.0 / count as f32)).collect();
        let mut portals: Vec<_> = nodes.iter().map(|&node| tiles.locate(node).1).collect();
        portals.resize(48, Local::NONE);
        let (table, parts) = (tiles.table(0, &portals, &TableCache::default()), tiles.parts(0));
        assert_eq!(table, twin.table(0, &portals, &TableCache::default()), "seed {seed}");

        let open = || (0..nodes.len()).filter(|&slot| table.is_open(slot));
        for (source, direction) in
            open().zip([Direction::Forward, Direction::Backward].into_iter().cycle())
        {
            let (best, mut floods) =
                (dijkstra(&grid, nodes[source], direction), [Flood::default(), Flood::default()]);
            tiles.flood(0, &[portals[source]], direction, &mut floods[0]);
            twin.flood(0, &[portals[source]], direction, &mut floods[1]);
            assert_eq!(floods[0].costs, floods[1].costs, "seed {seed}");
            for other in open() {
                let (from, to) =
                    if direction == Direction::Forward { (source, other) } else { (other, source) };
                let cost = table.row(from).lane(to);
                assert_eq!(Cost::new(cost as u32), best(nodes[other]), "seed {seed}");
                assert_eq!(
                    tiles.flooded_at(0, &floods[0], portals[other]),
                    best(nodes[other]),
                    "seed {seed}"
                );
                assert_eq!(
                    parts.of(portals[from]) == parts.of(portals[to]),
                    cost < INFINITE,
                    "seed {seed}"
                );
                if cost < INFINITE {
                    let mut walk = vec![nodes[from]];
                    tiles.follow_hops(0, table.hops(to), portals[from], portals[to], &mut walk);
                    let step_cost = |step| {
                        grid.terrain().cost_scale().edge(grid.trace(step, &mut Vec::new()).cost)
                    };
                    assert_eq!(walk.last(), Some(&nodes[to]), "seed {seed}");
                    assert_eq!(
                        walk.windows(2).map(step_cost).fold(Cost::ZERO, |a, b| a + b),
                        best(nodes[other])
                    );
                }
            }
        }
    }
}

#[test]
fn tiles_have_just_the_nodes_of_their_grid() {
    let terrain = Terrain::builder(Heightfield::flat(10, 4).unwrap()).build().unwrap();
    let grid = Grid::new(&terrain, &Profile::default()).unwrap();
    let tiles = Tiles::new(grid, 3, Kernels::Vector).unwrap();
    let has = [0, 39, 40, u32::MAX].map(|node| tiles.has_node(NodeId(node)));
    assert_eq!(has, [true, true, false, false]);
}
