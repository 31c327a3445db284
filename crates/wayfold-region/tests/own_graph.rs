//! Islands, landmarks and routes over a user's own graph, against plain Dijkstra.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use wayfold_region::core::{Edge, EdgeList, Graph, NodeId, Outcome, Random, Vec3};
use wayfold_region::{Address, Hierarchy, RegionSearch, SearchSettings};

const SIDE: u32 = 30;
const NODES: u32 = SIDE * SIDE;

/// Streets with gaps, and a few teleporters. Costs are small whole numbers, so many routes tie.
fn town(random: &mut Random, gaps: f32, one_way: f32) -> EdgeList {
    let positions = (0..NODES).map(|n| Vec3::new((n % SIDE) as f32, 0.0, (n / SIDE) as f32));
    let east = (0..NODES).filter(|n| n % SIDE + 1 < SIDE).map(|n| [n, n + 1]);
    let south = (0..NODES - SIDE).map(|n| [n, n + SIDE]);
    let teleporters = [0; 4].map(|_| [0; 2].map(|_| any_node(random).node.0));
    let mut edges = Vec::new();
    for [a, b] in east.chain(south).chain(teleporters) {
        if !random.chance(gaps) {
            let (from, to) = if random.chance(0.5) { (a, b) } else { (b, a) };
            let cost = 1.0 + random.below(4) as f64;
            edges.push((NodeId(from), Edge::new(NodeId(to), cost)));
            if !random.chance(one_way) {
                edges.push((NodeId(to), Edge::new(NodeId(from), cost)));
            }
        }
    }
    EdgeList::new(positions.collect(), edges).unwrap()
}

fn any_node(random: &mut Random) -> Address {
    Address::new(0, NodeId(random.below(NODES as usize) as u32))
}

/// The cost from `start` to each node, in the graph's units.
fn dijkstra(graph: &EdgeList, start: Address) -> Vec<Option<u32>> {
    let (scale, mut costs) = (graph.cost_scale(), vec![None; graph.node_count()]);
    let mut queue = BinaryHeap::from([Reverse((0, start.node))]);
    while let Some(Reverse((cost, node))) = queue.pop() {
        if costs[node.index()].is_none() {
            costs[node.index()] = Some(cost);
            for (_, edge) in graph.edges_from(node) {
                queue.push(Reverse((cost + scale.edge(edge.cost).units(), edge.node)));
            }
        }
    }
    costs
}

/// What it costs to walk these nodes, unless an edge is missing.
fn cost_of(graph: &EdgeList, nodes: &[Address]) -> Option<u32> {
    let step = |pair: &[Address]| {
        let edges = graph.edges_from(pair[0].node).iter().filter(|it| it.1.node == pair[1].node);
        edges.map(|(_, edge)| graph.cost_scale().edge(edge.cost).units()).min()
    };
    nodes.windows(2).map(step).sum()
}

#[test]
fn islands_say_what_dijkstra_reaches() {
    // How many pairs were joined in no direction, in one, and in both.
    let mut seen = [0; 3];
    for seed in 0..12 {
        let mut random = Random::new(seed);
        let graph = town(&mut random, 0.3, 0.2 * (seed % 4) as f32);
        let hierarchy = Hierarchy::of_graph(&graph).unwrap();
        let nodes = [0; 24].map(|_| any_node(&mut random));
        let costs = nodes.map(|node| dijkstra(&graph, node));
        for (a, from_a) in nodes.into_iter().zip(&costs) {
            for (b, from_b) in nodes.into_iter().zip(&costs) {
                let (there, back) =
                    (from_a[b.node.index()].is_some(), from_b[a.node.index()].is_some());
                assert_eq!(hierarchy.is_reachable(a, b), there, "seed {seed}");
                let is_one_island = hierarchy.island(a) == hierarchy.island(b);
                assert_eq!(is_one_island, there && back, "seed {seed}");
                seen[usize::from(there) + usize::from(back)] += 1;
            }
        }
    }
    assert!(seen.iter().all(|&pairs| pairs > 300), "{seen:?}");
}

#[test]
fn landmarks_save_work_and_routes_cost_what_dijkstra_finds() {
    let (mut search, mut expanded) = (RegionSearch::new(), [0; 3]);
    for seed in 0..12 {
        let mut random = Random::new(seed);
        let graph = town(&mut random, 0.15, 0.2 * (seed % 3) as f32);
        let full = Hierarchy::of_graph(&graph).unwrap();
        let few = full.clone().with_landmarks(2, graph.is_symmetric());
        let hierarchies = [full.clone().without_landmarks(), few, full];
        assert_eq!(hierarchies.each_ref().map(Hierarchy::has_landmarks), [false, true, true]);
        for _ in 0..40 {
            let [start, goal] = [0; 2].map(|_| any_node(&mut random));
            let best = dijkstra(&graph, start)[goal.node.index()];
            for (hierarchy, expanded) in hierarchies.iter().zip(&mut expanded) {
                search.begin(hierarchy, start, &[goal], SearchSettings::default()).unwrap();
                let outcome = search.finish(hierarchy).map(|()| search.plan().cost().units());
                assert_eq!(
                    outcome,
                    best.map_or(Outcome::Unreachable, Outcome::Found),
                    "seed {seed}"
                );
                if best.is_some() {
                    let nodes = hierarchy.refine(search.plan());
                    assert_eq!([nodes[0], nodes[nodes.len() - 1]], [start, goal], "seed {seed}");
                    assert_eq!(cost_of(&graph, &nodes), best, "seed {seed}");
                    *expanded += search.expanded();
                }
            }
        }
    }
    assert!(expanded[0] > expanded[1] && expanded[1] > expanded[2], "{expanded:?}");
}

#[test]
fn an_end_that_is_no_node_is_an_error_and_leaves_no_plan() {
    let hierarchy = Hierarchy::of_graph(&town(&mut Random::new(0), 0.0, 0.0)).unwrap();
    let [first, last] = [0, NODES - 1].map(|node| Address::new(0, NodeId(node)));
    let (mut search, settings) = (RegionSearch::new(), SearchSettings::default());
    for (graph, node) in [(0, NODES), (0, u32::MAX), (1, 0), (u32::MAX, 0)] {
        let bad = Address::new(graph, NodeId(node));
        assert!(!hierarchy.has_node(bad));
        for (name, start, goal) in [("the start", bad, last), ("a goal", first, bad)] {
            search.begin(&hierarchy, first, &[last], settings).unwrap();
            assert_eq!(search.finish(&hierarchy), Outcome::Found(()));

            let error = search.begin(&hierarchy, start, &[last, goal], settings).unwrap_err();
            assert!(
                error.to_string().starts_with(&format!("{name} is node {node} of graph {graph}"))
            );
            assert_eq!(search.finish(&hierarchy), Outcome::OffWorld);
            assert_eq!(hierarchy.refine(search.plan()), []);
        }
    }
}
