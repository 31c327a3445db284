//! A field that is known at every portal, and filled in a region at a time.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use hashbrown::HashMap;
use wayfold_core::internal::paged::unwatched;
use wayfold_core::internal::partition::{Flood, Local, Sheet};
use wayfold_core::internal::table::{Block, LANES, Lanes};
use wayfold_core::{Cost, Direction, NodeId, RegionId};

use super::FieldSearch;
use super::near::{NearSheet, Origin};
use crate::crossing::{Address, CrossingId};
use crate::hierarchy::Hierarchy;
use crate::lanes::lanes_of;

/// Set in a [`Sheet::next`] whose other bits are an index into [`Filled::departures`].
const LEAVES: u16 = 1 << 15;

thread_local! {
    static MEMORY: RefCell<(Flood, Vec<(Local, i32)>)> = RefCell::default();
}

/// The cost of every node, and its next node on the way to a source. Its methods must be given
/// the hierarchy that was searched. Any number of threads may read it.
#[derive(Debug)]
pub struct RegionField {
    direction: Direction,
    /// Costs from here up are not known.
    cutoff: i32,
    is_sparse: bool,
    /// The regions that the search met, in the order of their blocks.
    regions: Vec<FieldRegion>,
    index: HashMap<RegionId, u32>,
    /// These four are as in the search's frontier.
    costs: Vec<Block>,
    outside: Vec<u16>,
    sources: Vec<Block>,
    crossed: Vec<(Option<CrossingId>, usize)>,
    near: BTreeMap<RegionId, NearSheet>,
}

/// A region that the search visited.
#[derive(Debug)]
struct FieldRegion {
    region: RegionId,
    graph: u32,
    first_block: u32,
    /// Whichever thread fills it, and whenever, it holds the same bytes.
    filled: OnceLock<Filled>,
}

#[derive(Debug)]
struct Filled {
    sheet: Sheet,
    departures: Vec<Departure>,
}

/// How the best way leaves a region: over a crossing, or else as the same node of a neighbour.
#[derive(Clone, Copy, Debug)]
struct Departure {
    crossing: Option<CrossingId>,
    to: FieldNode,
}

/// A node, by the index of its region in [`RegionField::regions`].
#[derive(Clone, Copy, Debug)]
struct FieldNode {
    visit: u32,
    node: Local,
}

impl FieldSearch {
    /// The field, once [`Self::resume`] is ready.
    pub fn finish(&mut self, hierarchy: &Hierarchy) -> RegionField {
        let frontier = &self.search.frontier;
        let regions = frontier.visits.iter().map(|visit| FieldRegion {
            region: visit.region,
            graph: hierarchy.region(visit.region).graph,
            first_block: visit.first,
            filled: OnceLock::new(),
        });
        RegionField {
            direction: self.direction,
            cutoff: self.search.best.cost,
            is_sparse: hierarchy.is_sparse,
            regions: regions.collect(),
            index: frontier.visits.iter().map(|visit| visit.region).zip(0..).collect(),
            costs: frontier.costs.clone(),
            outside: frontier.masks.iter().map(|masks| masks.outside).collect(),
            sources: frontier.sources[..frontier.costs.len()].to_vec(),
            crossed: frontier.crossed.clone(),
            near: std::mem::take(&mut self.near.sheets),
        }
    }
}

impl RegionField {
    /// A node's cost, if it is within the limit.
    #[inline]
    pub fn cost(&self, hierarchy: &Hierarchy, node: Address) -> Option<Cost> {
        Some(self.find(hierarchy, node)?.1)
    }

    /// A node's cost and, unless it is a source, its next node and the crossing that joins them.
    pub fn step(&self, hierarchy: &Hierarchy, node: Address) -> Option<(Cost, Option<Next>)> {
        let (mut at, cost) = self.find(hierarchy, node)?;
        let mut crossing = None;
        while cost > Cost::ZERO && crossing.is_none() {
            let Filled { sheet, departures } = self.filled(hierarchy, at.visit);
            let next = sheet.next[at.node.index()];
            if next & LEAVES == 0 {
                let node = Address { node: sheet.nodes[usize::from(next)], ..node };
                return Some((cost, Some((node, None))));
            }
            Departure { crossing, to: at } = departures[usize::from(next ^ LEAVES)];
        }
        let far = || {
            let region = hierarchy.region(self.regions[at.visit as usize].region);
            (hierarchy.address(region, at.node), crossing)
        };
        Some((cost, crossing.is_some().then(far)))
    }

    /// Appends every node from `start` to a source, and returns the cost. At the end of each run
    /// along one graph's inner edges, `end_run` is given that graph, the length of `nodes`, and the
    /// crossing that leads on.
    pub fn follow(
        &self,
        hierarchy: &Hierarchy,
        start: Address,
        nodes: &mut Vec<NodeId>,
        mut end_run: impl FnMut(u32, usize, Option<CrossingId>),
    ) -> Option<Cost> {
        let ((mut at, cost), mut is_new) = (self.find(hierarchy, start)?, true);
        loop {
            let Filled { sheet, departures } = self.filled(hierarchy, at.visit);
            let (graph, mut node) = (self.regions[at.visit as usize].graph, at.node.index());
            nodes.extend(is_new.then(|| sheet.nodes[node]));
            while sheet.next[node] & LEAVES == 0 {
                if usize::from(sheet.next[node]) == node {
                    end_run(graph, nodes.len(), None);
                    return Some(cost);
                }
                node = sheet.next[node].into();
                nodes.push(sheet.nodes[node]);
            }
            let Departure { crossing, to } = departures[usize::from(sheet.next[node] ^ LEAVES)];
            (at, is_new) = (to, crossing.is_some());
            if is_new {
                end_run(graph, nodes.len(), crossing);
            }
        }
    }

    /// The regions that the search met.
    pub fn regions(&self) -> impl Iterator<Item = RegionId> + '_ {
        self.regions.iter().map(|visit| visit.region)
    }

    /// How many regions the search met.
    pub fn region_count(&self) -> usize {
        self.regions.len()
    }

    /// Every node that is within the limit in some of those, with its cost. No node is in two. It fills each
    /// region that it comes to.
    pub fn nodes<'a>(
        &'a self,
        hierarchy: &'a Hierarchy,
        regions: Range<usize>,
    ) -> impl Iterator<Item = (Address, Cost)> {
        (0..).zip(&self.regions).take(regions.end).skip(regions.start).flat_map(
            move |(index, visit)| {
                let Sheet { costs, nodes, .. } = &self.filled(hierarchy, index).sheet;
                let is_shared = hierarchy.region(visit.region).outline.shared().next().is_some();
                (0..).zip(costs.iter().zip(nodes)).filter_map(move |(local, (&cost, &node))| {
                    let node = Address::new(visit.graph, node);
                    let is_here =
                        |(at, _): (FieldNode, _)| (at.visit, at.node) == (index, Local(local));
                    let is_home = || match self.is_sparse {
                        true => self.find(hierarchy, node).is_some_and(is_here),
                        false => {
                            !is_shared || hierarchy.locate(node) == (visit.region, Local(local))
                        }
                    };
                    (cost < self.cutoff && is_home()).then(|| (node, Cost::new(cost as u32)))
                })
            },
        )
    }

    /// Fills every region now.
    pub fn fill(&self, hierarchy: &Hierarchy) {
        (0..self.regions.len() as u32).for_each(|visit| _ = self.filled(hierarchy, visit));
    }

    /// Whether every region that the search met is the same in `other`, which may then be given in
    /// the place of `searched`.
    pub fn is_valid_in(&self, searched: &Hierarchy, other: &Hierarchy) -> bool {
        self.regions.iter().all(|&FieldRegion { region, .. }| {
            other.has_same_region(searched, region)
                && Arc::ptr_eq(&other.region(region).outline, &searched.region(region).outline)
        })
    }

    /// The guarded crossings that the search came to, passed or not.
    pub fn guarded(&self, hierarchy: &Hierarchy) -> impl Iterator<Item = CrossingId> {
        self.regions.iter().flat_map(move |visit| {
            let costs = &self.costs[visit.first_block as usize..];
            let exits = hierarchy.region(visit.region).exits(self.direction).iter();
            exits
                .filter(move |exit| exit.guarded && costs.lane(exit.slot.into()) < self.cutoff)
                .map(|exit| exit.id)
        })
    }

    /// The memory that it takes, with the regions that have been filled so far.
    pub fn bytes(&self) -> usize {
        let sheet = |Sheet { costs, next, nodes }: &Sheet| {
            size_of_val(&costs[..]) + size_of_val(&next[..]) + size_of_val(&nodes[..])
        };
        let filled = self.regions.iter().filter_map(|visit| visit.filled.get());
        filled.map(|it| sheet(&it.sheet) + size_of_val(&it.departures[..])).sum::<usize>()
            + self
                .near
                .values()
                .map(|it| sheet(&it.sheet) + it.entries.len() * size_of::<(Local, i32, Origin)>())
                .sum::<usize>()
            + size_of_val(&self.regions[..])
            + self.index.allocation_size()
            + self.costs.len() * (2 * size_of::<Block>() + size_of::<u16>())
            + size_of_val(&self.crossed[..])
    }

    #[inline]
    fn find(&self, hierarchy: &Hierarchy, node: Address) -> Option<(FieldNode, Cost)> {
        let (home, node) = hierarchy.locate(node);
        let found = self.find_in(hierarchy, home, node);
        let Some((far, twin)) = self.is_sparse.then(|| hierarchy.twin(home, node)).flatten() else {
            return found;
        };
        // A shared node that is no portal has a cost in each of its regions. With the lower one,
        // every step lowers the cost, whichever region it is looked up in next.
        found.into_iter().chain(self.find_in(hierarchy, far, twin)).min_by_key(|found| found.1)
    }

    #[inline]
    fn find_in(
        &self,
        hierarchy: &Hierarchy,
        region: RegionId,
        node: Local,
    ) -> Option<(FieldNode, Cost)> {
        let visit = *self.index.get(&region)?;
        let cost = self.filled(hierarchy, visit).sheet.costs[node.index()];
        (cost < self.cutoff).then(|| (FieldNode { visit, node }, Cost::new(cost as u32)))
    }

    #[inline]
    fn filled(&self, hierarchy: &Hierarchy, visit: u32) -> &Filled {
        let visit = &self.regions[visit as usize];
        visit.filled.get_or_init(|| unwatched(|| self.fill_region(hierarchy, visit)))
    }

    /// Only the portals whose cost came from outside are seeds: the others owe theirs to these,
    /// or to a source.
    fn fill_region(&self, hierarchy: &Hierarchy, visit: &FieldRegion) -> Filled {
        let (region, first) = (hierarchy.region(visit.region), visit.first_block as usize);
        let entries = || {
            let blocks = first..first + region.outline.blocks();
            let lanes =
                blocks.flat_map(|at| lanes_of(self.outside[at]).map(move |n| at * LANES + n));
            (lanes.filter(|&lane| self.costs.lane(lane) < self.cutoff))
                .map(|lane| (region.outline.portals()[lane - first * LANES], lane))
        };
        let near = self.near.get(&visit.region);
        let mut sheet = near.map(|near| near.sheet.clone()).unwrap_or_default();
        MEMORY.with_borrow_mut(|(memory, seeds)| {
            seeds.clear();
            seeds.extend(entries().map(|(portal, lane)| (portal, self.costs.lane(lane))));
            let partition = hierarchy.partition(region);
            partition.spread(region.number, seeds, self.direction, memory, &mut sheet);
        });

        let mut departures = Vec::with_capacity(entries().count());
        for (node, &(cost, origin)) in near.iter().flat_map(|near| &near.entries) {
            let next = &mut sheet.next[node.index()];
            if u32::from(*next) == node.0 && sheet.costs[node.index()] == cost && cost > 0 {
                *next = LEAVES | departures.len() as u16;
                let to = FieldNode { visit: self.index[&origin.region], node: origin.node };
                departures.push(Departure { crossing: origin.crossing, to });
            }
        }
        for (portal, lane) in entries() {
            let next = &mut sheet.next[portal.index()];
            if u32::from(*next) == portal.0 && sheet.costs[portal.index()] > 0 {
                *next = LEAVES | departures.len() as u16;
                departures.push(self.departure(hierarchy, lane));
            }
        }
        Filled { sheet, departures }
    }

    /// A cost comes from a lane that had it earlier, or has a lower one, so no way goes in circles.
    fn departure(&self, hierarchy: &Hierarchy, lane: usize) -> Departure {
        let source = self.sources.lane(lane);
        let crossed = (source < 0).then(|| self.crossed[!source as usize]);
        let lane = crossed.map_or(source as usize, |(_, from)| from);
        let visit = self.regions.partition_point(|it| it.first_block as usize * LANES <= lane) - 1;
        let FieldRegion { region, first_block, .. } = self.regions[visit];
        let node = hierarchy.region(region).outline.portals()[lane - first_block as usize * LANES];
        Departure {
            crossing: crossed.and_then(|(id, _)| id),
            to: FieldNode { visit: visit as u32, node },
        }
    }
}

/// A next node, and the crossing that joins it to the one before, unless an inner edge does.
type Next = (Address, Option<CrossingId>);
