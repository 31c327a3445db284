//! Making the next hierarchy from one that exists, or from an empty one.
//!
//! A revision is told what has changed, and then rebuilds only the regions that are touched:
//!
//! 1. It makes their portals and parts.
//! 2. It makes their exits, and those of the regions at the far ends of their crossings.
//! 3. It joins the new parts to those around them, and renames the sets that have split or merged
//!    (see `islands::sets`). The graph over the sets is made again only if it has changed.
//!
//! A [void](Partition::is_void) region stays vacant unless a crossing ends in it, and takes no memory.
//!
//! Tables wait until they are asked for. What comes out depends on the graphs and crossings alone,
//! never on the revisions that led there.

mod drafts;

use std::collections::BTreeMap;
use std::sync::Arc;

use hashbrown::HashSet;
use wayfold_core::internal::partition::Partition;
use wayfold_core::internal::{ChunkTree, LeanSort};
use wayfold_core::{CostFloor, RegionId, work};

use self::drafts::Draft;
use crate::crossing::{Address, Crossing, CrossingId};
use crate::hierarchy::{GraphEntry, Hierarchy};
use crate::islands::{Islands, clusters, relabel};
use crate::parallel;
use crate::region::{Outline, Region};

/// How many regions of a new hierarchy get their exits, or their labels, for one [`work::REGION`].
const BATCH: usize = 8;

/// Changes to a [`Hierarchy`], and then the work of making them.
#[derive(Debug)]
pub struct Revision {
    before: Hierarchy,
    /// It has the new graphs at once, and the new regions last.
    next: Hierarchy,
    drafts: BTreeMap<RegionId, Draft>,
    stage: Stage,
    /// The regions that have been made, and are not yet in `next`.
    made: BTreeMap<RegionId, Region>,
    /// Equal outlines are one allocation, which stays in the processor's nearest cache.
    outlines: HashSet<Arc<Outline>>,
    /// The regions whose exits may have changed.
    unchecked: Vec<RegionId>,
    changed: Vec<RegionId>,
    has_new_bridges: bool,
}

#[derive(Debug)]
enum Stage {
    Portals,
    Exits,
    /// The groups of regions that are left to label, last first.
    Labels(Vec<Vec<RegionId>>),
    Done,
}

impl Revision {
    pub(crate) fn new(before: &Hierarchy) -> Self {
        Self {
            before: before.clone(),
            next: before.clone(),
            drafts: BTreeMap::new(),
            stage: Stage::Portals,
            made: BTreeMap::new(),
            outlines: HashSet::new(),
            unchecked: Vec::new(),
            changed: Vec::new(),
            has_new_bridges: false,
        }
    }

    /// Takes a graph out, with every crossing that has an end on it. Do this before any is added.
    pub fn remove_graph(&mut self, graph: u32) {
        let Some(entry) = self.next.graphs.entry(GraphEntry::index(graph)).take() else { return };
        for id in entry.regions() {
            for &(crossing, Crossing { from, to, .. }) in
                self.before.region(id).crossings.clone().iter()
            {
                self.remove_crossing(crossing, from, to);
            }
            self.draft(id).reset(None);
        }
    }

    /// Adds a graph under a free number, with regions from `first_region` on that are free too.
    pub fn add_graph(&mut self, graph: u32, first_region: RegionId, partition: Arc<dyn Partition>) {
        self.next.is_sparse |= partition.is_sparse();
        self.next.is_compact |= partition.is_compact();
        let (count, occupied) = (partition.region_count(), partition.occupied());
        if occupied.is_some() {
            assert!(self.next.regions.is_empty(), "a graph with voids is the first");
            self.next.regions =
                ChunkTree::sparse(Region::default(), first_region.index() + count as usize);
        }
        for number in occupied.unwrap_or_else(|| (0..count).collect()) {
            self.draft(RegionId(first_region.0 + number)).reset(Some((graph, number)));
        }
        let entry = GraphEntry { partition, first_region: first_region.0 };
        *self.next.graphs.entry(GraphEntry::index(graph)) = Some(entry);
    }

    /// Gives a graph new costs, which differ only in the regions of these numbers. It may have more
    /// regions than it had, if their ids are free, or fewer, if no crossing ends in those.
    pub fn update_graph(&mut self, graph: u32, partition: Arc<dyn Partition>, changed: &[u32]) {
        let Some(entry) = self.next.graphs.entry(GraphEntry::index(graph)) else { return };
        let (first, before, count) =
            (entry.first_region, entry.partition.region_count(), partition.region_count());
        entry.partition = partition;
        for number in before.min(count)..before.max(count) {
            self.draft(RegionId(first + number)).reset((number < count).then_some((graph, number)));
        }
        for &number in changed.iter().filter(|&&number| number < count) {
            self.draft(RegionId(first + number)).occupy(graph, number).has_new_costs = true;
        }
    }

    /// Takes out the crossing between two nodes of the graphs as they were.
    pub fn remove_crossing(&mut self, id: CrossingId, from: Address, to: Address) {
        for end in [from, to] {
            let region = self.before.region_of(end);
            self.draft(region).crossings().remove(&id);
        }
    }

    /// Adds a crossing between two nodes of the graphs as they are now, or gives one a new cost.
    pub fn set_crossing(&mut self, id: CrossingId, crossing: Crossing) {
        for end in [crossing.from, crossing.to] {
            let region = self.next.region_of(end);
            let known =
                self.before.regions.get(region.index()).map_or(&[][..], |own| &own.crossings);
            if self.drafts.contains_key(&region) || !known.contains(&(id, crossing)) {
                let number = region.0 - self.next.entry(end.graph).first_region;
                self.draft(region).occupy(end.graph, number).crossings().insert(id, crossing);
            }
        }
    }

    /// Lets searches estimate by level distance. `grid` is the floor of the steps of the lattice,
    /// and `edges` is that of every other edge and crossing, on the same cell.
    pub fn set_floors(&mut self, grid: Option<CostFloor>, edges: CostFloor) {
        self.next.lattice.set_floors(grid, edges);
    }

    /// Does about this much of the work, and at least one step, and returns how much it did. The
    /// changes must all have been made by now.
    pub fn advance(&mut self, budget: usize) -> usize {
        let mut spent = 0;
        while !self.is_done() && spent < budget.max(1) {
            let steps = (budget.saturating_sub(spent) / work::REGION).max(1);
            spent += work::REGION * self.step(steps);
        }
        spent
    }

    /// Whether all the work has been done.
    pub fn is_done(&self) -> bool {
        matches!(self.stage, Stage::Done)
    }

    /// Does the rest of the work. It returns the hierarchy, and its regions that have changed.
    /// Their tables are built when searches need them.
    pub fn finish(mut self) -> (Hierarchy, Vec<RegionId>) {
        self.advance(usize::MAX);
        self.changed.lean_sort_unstable();
        if !self.changed.is_empty() {
            self.next.levels =
                self.before.levels.map(|levels| Arc::new(levels.after(&self.next, &self.changed)));
        }
        (self.next, self.changed)
    }

    fn draft(&mut self, id: RegionId) -> &mut Draft {
        self.drafts.entry(id).or_insert_with(|| Draft::of(self.before.regions.get(id.index())))
    }

    /// Takes up to this many steps of one stage, and says how many it took.
    fn step(&mut self, most: usize) -> usize {
        match &mut self.stage {
            Stage::Portals => {
                let drafts: Vec<_> = (0..most).map_while(|_| self.drafts.pop_first()).collect();
                let made = parallel::map(drafts.len(), |at| drafts[at].1.make(&self.next));
                drafts.iter().zip(made).for_each(|((id, _), region)| self.keep(*id, region));
                if self.drafts.is_empty() {
                    self.unchecked.lean_sort_unstable();
                    self.unchecked.dedup();
                    self.stage = Stage::Exits;
                }
                drafts.len()
            }
            Stage::Exits => {
                let first = self.unchecked.len().saturating_sub(most.saturating_mul(BATCH));
                let batch = self.unchecked.split_off(first);
                batch.iter().for_each(|&id| self.check_exits(id));
                if self.unchecked.is_empty() {
                    self.stage = Stage::Labels(self.groups(most));
                }
                batch.len().div_ceil(BATCH)
            }
            Stage::Labels(groups) => {
                let Some(group) = groups.pop() else {
                    if self.has_new_bridges {
                        self.next.islands = Arc::new(Islands::new(&self.next.regions));
                    }
                    self.stage = Stage::Done;
                    return 1;
                };
                let regions = group.iter().filter_map(|id| self.made.remove_entry(id)).collect();
                self.has_new_bridges |=
                    relabel(&mut self.next.regions, &mut self.next.set_count, regions);
                group
                    .iter()
                    .for_each(|id| self.next.regions.release(id.index(), Region::is_vacant));
                self.changed.extend(&group);
                group.len().div_ceil(BATCH)
            }
            Stage::Done => 0,
        }
    }

    fn keep(&mut self, id: RegionId, mut region: Region) {
        let before = self.before.regions.get(id.index());
        if before.is_none_or(|before| !Arc::ptr_eq(&before.outline, &region.outline)) {
            region.outline = Arc::clone(self.outlines.get_or_insert(region.outline));
            let originals = self.next.originals(&region).to_vec();
            self.next.landmarks.move_to_new_portals(id, before, (&region, &originals));
        }
        let ends = region.crossings.iter().flat_map(|(_, crossing)| [crossing.from, crossing.to]);
        self.unchecked.extend(ends.map(|end| self.next.region_of(end)).filter(|&far| far != id));
        self.unchecked.push(id);
        self.made.insert(id, region);
    }

    fn check_exits(&mut self, id: RegionId) {
        let newest = |id| self.made.get(&id).unwrap_or_else(|| self.before.region(id));
        let exits = drafts::exits(&self.next, id, newest);
        if (0..2).any(|way| *newest(id).exits[way] != *exits[way]) {
            let region = self.made.entry(id).or_insert_with(|| self.before.region(id).clone());
            region.exits = exits.map(Into::into);
        }
    }

    /// The regions to label together. Those that touch must be, so that each group goes into a
    /// hierarchy that makes sense; but any part of a new hierarchy does.
    fn groups(&self, steps: usize) -> Vec<Vec<RegionId>> {
        if !self.before.regions.is_empty() {
            return clusters(&self.before.regions, &self.made);
        }
        let ids: Vec<_> = self.made.keys().copied().collect();
        let size = if steps > ids.len() { ids.len().max(1) } else { BATCH };
        ids.chunks(size).rev().map(<[_]>::to_vec).collect()
    }
}
