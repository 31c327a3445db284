//! How each island stands to the main part of the world.

use std::cmp::Reverse;

use wayfold_core::{Direction, NodeId};
use wayfold_region::{Address, Island, ReachSearch};

use super::{Finding, Problem};
use crate::query::Context;

/// How many of the largest islands are tried as the heart of the main part.
const MOST_TRIED: usize = 32;

/// The main part is the largest in which every place can reach every other with the gates open:
/// by its terrain nodes, and then by its others.
pub(super) struct Standings<'a> {
    context: &'a Context<'a>,
    /// For each island: whether the main part reaches it, and whether it reaches the main part.
    joined: Vec<[bool; 2]>,
}

impl<'a> Standings<'a> {
    /// `None` if the agent can stand nowhere.
    pub(super) fn new(context: &'a Context<'a>) -> Option<Self> {
        let mut islands = sizes(context);
        islands.sort_by_key(|&(_, size)| Reverse(size));
        let mut tried = vec![false; context.layer.hierarchy.reach().island_count()];
        let parts = islands.iter().filter_map(|&(heart, _)| {
            let joined = (!tried[heart.index()]).then(|| spread(context, heart, &islands))?;
            let mut total = [0; 2];
            for (island, size) in islands.iter().filter(|(at, _)| joined[at.index()] == [true; 2]) {
                tried[island.index()] = true;
                total = [total[0] + size[0], total[1] + size[1]];
            }
            Some((total, joined))
        });
        let (_, joined) = parts.take(MOST_TRIED).min_by_key(|&(total, _)| Reverse(total))?;
        Some(Self { context, joined })
    }

    pub(super) fn is_reached(&self, node: Address) -> bool {
        self.island(node).is_some_and(|island| self.joined[island.index()][0])
    }

    /// One finding for each trap, where it is first entered.
    pub(super) fn traps(&self) -> Vec<Finding> {
        let Context { world, topology, layer, .. } = self.context;
        let is_trap = |island: Island| self.joined[island.index()] == [true, false];
        let (mut entries, mut beside) = (Vec::new(), vec![Vec::new(); self.joined.len()]);
        for (from, to) in self.arcs() {
            let Some((here, there)) = self.island(from).zip(self.island(to)) else { continue };
            if self.joined[here.index()] == [true; 2] && is_trap(there) {
                entries.push((there, to));
            } else if here != there && is_trap(here) {
                beside[here.index()].push(there);
                beside[there.index()].push(here);
            }
        }

        let (mut is_told, mut findings) = (vec![false; self.joined.len()], Vec::new());
        for (island, entry) in entries {
            if !is_told[island.index()] {
                let graph = world.graph_name(topology.graphs.id(entry.graph)).unwrap_or_default();
                let problem = Problem::Trap { graph: graph.to_owned() };
                findings.push(Finding::new(layer.position(entry), problem));
            }
            let mut due = vec![island];
            while let Some(island) = due.pop() {
                is_told[island.index()] = true;
                due.append(&mut beside[island.index()]);
            }
        }
        findings
    }

    /// Every link and edge that the agent can take, but for the terrain's steps, which all go both
    /// ways.
    fn arcs(&self) -> impl Iterator<Item = (Address, Address)> {
        let Context { topology, layer, .. } = self.context;
        let ways =
            layer.ways.iter().filter(|way| way.cost.and(self.context.link_cost(way)).is_some());
        let edges = topology.cuts.iter().enumerate().flat_map(|(index, cut)| {
            let graph = topology.graphs.member_number(index);
            let edges = cut.edges().edges().iter();
            (edges.filter(|(_, edge)| edge.limits.admits(&layer.profile))).map(
                move |(from, edge)| (Address::new(graph, *from), Address::new(graph, edge.node)),
            )
        });
        ways.map(|way| (way.from, way.to)).chain(edges)
    }

    fn island(&self, node: Address) -> Option<Island> {
        self.context.layer.hierarchy.island(node)
    }
}

/// Each island, with its number of terrain nodes and of others.
fn sizes(context: &Context<'_>) -> Vec<(Island, [usize; 2])> {
    let (hierarchy, topology) = (&context.layer.hierarchy, context.topology);
    let mut sizes = vec![None; hierarchy.reach().island_count()];
    for (graph, nodes) in (0..).zip(topology.first_nodes.windows(2)) {
        let kind = usize::from(topology.graphs.member_index(graph).is_some());
        let nodes = (0..nodes[1] - nodes[0]).map(|node| Address::new(graph, NodeId(node)));
        for island in nodes.filter_map(|node| hierarchy.island(node)) {
            sizes[island.index()].get_or_insert((island, [0; 2])).1[kind] += 1;
        }
    }
    sizes.into_iter().flatten().collect()
}

fn spread(context: &Context<'_>, from: Island, islands: &[(Island, [usize; 2])]) -> Vec<[bool; 2]> {
    let (reach, mut search) = (context.layer.hierarchy.reach(), ReachSearch::default());
    let passes = |crossing| context.link_cost(context.layer.way(crossing)).is_some();
    let mut joined = vec![[false; 2]; reach.island_count()];
    for direction in [Direction::Forward, Direction::Backward] {
        let is_met = search.spread(reach, from, direction, passes);
        for &(island, _) in islands {
            joined[island.index()][direction as usize] = is_met(island);
        }
    }
    joined
}
