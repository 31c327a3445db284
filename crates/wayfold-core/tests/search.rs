//! The searches, against Bellman-Ford on seeded random graphs.

use std::cell::Cell;
use std::task::Poll;

use wayfold_core::Random;
use wayfold_core::*;

/// Edges have whole costs that ignore distance, so some act as teleporters.
fn random_graph(seed: u64) -> EdgeList {
    let mut random = Random::new(seed);
    let count = 2 + random.below(40);
    let positions =
        (0..count).map(|_| Vec3::from_array([0; 3].map(|_| random.between(0.0, 9.0)))).collect();
    let edges: Vec<_> = (0..random.below(4 * count))
        .map(|_| {
            let [from, to] = [0; 2].map(|_| NodeId(random.below(count) as u32));
            (from, Edge::new(to, (1 + random.below(20)) as f64))
        })
        .collect();
    EdgeList::new(positions, edges).unwrap()
}

fn bellman_ford(graph: &EdgeList, start: usize) -> Vec<f64> {
    let mut costs = vec![f64::INFINITY; graph.node_count()];
    costs[start] = 0.0;
    for _ in 0..graph.node_count() {
        for (from, edge) in graph.edges() {
            costs[edge.node.index()] =
                costs[edge.node.index()].min(costs[from.index()] + edge.cost);
        }
    }
    costs
}

fn cost(outcome: Result<Outcome<Path>, SearchError>) -> f64 {
    outcome.unwrap().found().map_or(f64::INFINITY, |path| path.cost)
}

fn line(count: u32, cost: f64) -> EdgeList {
    let positions = (0..count).map(|x| Vec3::X * x as f32).collect();
    EdgeList::new(positions, (1..count).map(|n| (NodeId(n - 1), Edge::new(NodeId(n), cost))))
        .unwrap()
}

#[test]
fn exact_estimators_find_the_best_cost_and_a_weight_bounds_the_excess() {
    for seed in 0..300 {
        let graph = random_graph(seed);
        let (start, goal) = (NodeId(0), NodeId(1));
        let best = bellman_ford(&graph, 0)[1];
        assert_eq!(cost(dijkstra(&graph, start, goal)), best, "seed {seed}");
        assert_eq!(cost(astar(&graph, start, goal, &Euclidean)), best, "seed {seed}");
        assert_eq!(cost(astar(&graph, start, goal, &Octile)), best, "seed {seed}");
        let hasty = cost(astar(&graph, start, goal, &Weighted(Euclidean, 3.0)));
        assert!(best <= hasty && hasty <= 3.0 * best, "seed {seed}");
    }
}

#[test]
fn several_goals_give_the_cheapest_or_a_path_to_each() {
    let mut search = Search::new();
    for seed in 0..300 {
        let graph = random_graph(seed);
        let best = bellman_ford(&graph, 0);
        let goals: Vec<_> = (1..graph.node_count() as u32).step_by(5).map(NodeId).collect();
        let cheapest = goals.iter().map(|goal| best[goal.index()]).fold(f64::INFINITY, f64::min);
        for until in [Until::CheapestGoal, Until::EveryGoal] {
            search.begin(NodeId(0), &goals, SearchOptions::default().with_until(until));
            let Poll::Ready(outcome) = search.resume(&graph, &Euclidean, usize::MAX) else {
                panic!("nothing pauses");
            };
            let outcome = outcome.map(|found| found.map(|goal| search.path_to(goal).unwrap()));
            assert_eq!(cost(outcome), cheapest, "seed {seed}");
        }
        for &goal in &goals {
            let found = search.path_to(goal).map_or(f64::INFINITY, |path| path.cost);
            assert_eq!(found, best[goal.index()], "seed {seed}");
        }
    }
}

#[test]
fn a_backward_search_without_goals_labels_all_that_reaches_its_start() {
    let mut search = Search::new();
    for seed in 0..50 {
        let graph = random_graph(seed);
        search.begin(NodeId(0), &[], SearchOptions::default().with_direction(Direction::Backward));
        assert!(search.resume(&graph, &NoEstimate, usize::MAX).is_ready());
        for node in 0..graph.node_count() {
            let found = search.path_to(NodeId(node as u32)).map_or(f64::INFINITY, |path| path.cost);
            assert_eq!(found, bellman_ford(&graph, node)[0], "seed {seed}");
        }
    }
}

/// Pauses halfway through every other question.
struct Hesitant(EdgeList, Cell<bool>);

impl Graph for Hesitant {
    fn node_count(&self) -> usize {
        self.0.node_count()
    }

    fn position(&self, node: NodeId) -> Vec3 {
        self.0.position(node)
    }

    fn neighbours(&self, node: NodeId, way: Direction, mut visit: impl FnMut(Edge)) -> Poll<()> {
        if self.1.replace(!self.1.get()) {
            return self.0.neighbours(node, way, visit);
        }
        let edges = self.0.edges_from(node);
        edges[..edges.len() / 2].iter().for_each(|&(_, edge)| visit(edge));
        Poll::Pending
    }

    fn nearest(&self, probe: &Probe<'_>) -> Option<Snap> {
        self.0.nearest(probe)
    }

    fn cost_floor(&self) -> CostFloor {
        self.0.cost_floor()
    }
}

#[test]
fn neither_slices_nor_a_graph_that_pauses_change_the_path() {
    let mut search = Search::new();
    for seed in 0..200 {
        let whole = astar(&random_graph(seed), NodeId(0), NodeId(1), &Euclidean).unwrap();
        let graph = Hesitant(random_graph(seed), Cell::new(false));
        search.begin(NodeId(0), &[NodeId(1)], SearchOptions::default());
        let sliced = loop {
            if let Poll::Ready(outcome) = search.resume(&graph, &Euclidean, 1 + seed as usize % 3) {
                break outcome.unwrap().map(|goal| search.path_to(goal).unwrap());
            }
        };
        assert_eq!(sliced, whole, "seed {seed}");
    }
}

#[test]
fn the_four_outcomes_are_told_apart() {
    let graph = line(10, 1.0);
    let mut search = Search::new();
    let mut run = |start, goal, max_nodes| {
        let options = SearchOptions::default().with_max_nodes(max_nodes);
        search.begin(NodeId(start), &[NodeId(goal)], options);
        (search.resume(&graph, &Euclidean, usize::MAX), search.reached().max())
    };
    let ready = |outcome| Poll::Ready(Ok(outcome));
    assert_eq!(run(0, 9, 9).0, ready(Outcome::Found(NodeId(9))));
    assert_eq!(run(0, 9, 8), (ready(Outcome::OutOfBudget), Some(NodeId(7))));
    assert_eq!(run(9, 0, 8).0, ready(Outcome::Unreachable));
    assert_eq!(run(0, 10, 8).0, ready(Outcome::OffWorld));
    assert_eq!(run(10, 0, 8).0, ready(Outcome::OffWorld));
}

#[test]
fn a_sum_too_large_to_count_is_an_error_and_not_unreachable() {
    let error = dijkstra(&line(4, 50_000.0), NodeId(0), NodeId(3)).unwrap_err();
    assert!(matches!(error, SearchError::Overflow(it) if it.max_cost < 150_000.0));
}

/// Three nodes in a row. The edges onward cost 1, and the edge from 1 back to 0 costs this.
struct WayBack(f64);

impl Graph for WayBack {
    fn node_count(&self) -> usize {
        3
    }

    fn position(&self, _: NodeId) -> Vec3 {
        Vec3::ZERO
    }

    fn neighbours(&self, node: NodeId, way: Direction, mut visit: impl FnMut(Edge)) -> Poll<()> {
        for (from, to, cost) in [(0, 1, 1.0), (1, 2, 1.0), (1, 0, self.0)] {
            let (near, far) = if way == Direction::Forward { (from, to) } else { (to, from) };
            if near == node.0 {
                visit(Edge::new(NodeId(far), cost));
            }
        }
        Poll::Ready(())
    }

    fn nearest(&self, _: &Probe<'_>) -> Option<Snap> {
        None
    }

    fn cost_floor(&self) -> CostFloor {
        line(2, 1.0).cost_floor()
    }
}

#[test]
fn a_negative_or_nan_cost_is_an_error_that_names_the_edge() {
    let route = |back| astar(&WayBack(back), NodeId(0), NodeId(2), &Euclidean);
    for bad in [-5.0, -1e-9, f64::NEG_INFINITY, f64::NAN] {
        let said =
            format!("the cost of the edge from node 1 to node 0 is {bad}, but must be 0 or more");
        assert_eq!(route(bad).unwrap_err().to_string(), said);
    }
    for good in [0.0, -0.0, f64::INFINITY] {
        assert_eq!(cost(route(good)), 2.0);
    }
}

#[test]
fn a_search_that_has_met_a_negative_cost_fails_until_it_begins_again() {
    let mut search = Search::new();
    let backward = SearchOptions::default().with_direction(Direction::Backward);
    let error = SearchError::InvalidCost { from: NodeId(1), to: NodeId(0), cost: -1.0 };
    search.begin(NodeId(0), &[NodeId(1)], backward);
    for _ in 0..2 {
        assert_eq!(search.resume(&WayBack(-1.0), &NoEstimate, 1), Poll::Ready(Err(error)));
    }
    search.begin(NodeId(0), &[NodeId(1)], backward);
    let found = Poll::Ready(Ok(Outcome::Found(NodeId(1))));
    assert_eq!(search.resume(&WayBack(1.0), &NoEstimate, 9), found);
}
