//! Picking landmarks and flooding from them, at once or a slice at a time.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Arc;

use hashbrown::HashMap;
use wayfold_core::internal::LeanSort;
use wayfold_core::internal::table::{Block, INFINITE, Lanes};
use wayfold_core::{Direction, RegionId, work};

use crate::hierarchy::{Hierarchy, Landmarks};
use crate::islands::Island;
use crate::parallel;
use crate::region::TableSlot;
use crate::search::RegionSearch;

/// The work of giving a hierarchy landmarks.
#[derive(Debug)]
pub struct LandmarkBuilder {
    /// The hierarchy as it was given.
    given: Hierarchy,
    /// A working copy, which has no landmarks.
    hierarchy: Hierarchy,
    /// Its regions, but for the vacant ones. Stages and states go by their places in this list.
    pub(super) ids: Vec<RegionId>,
    landmarks: Landmarks,
    /// Whether the working copy keeps the costs of every table. Under a memory cap each flood would
    /// otherwise build them all again, and a sparse hierarchy's costs are small.
    keeps_costs: bool,
    /// If not, it only picks the landmarks, and the floods of each are for the caller to read.
    pub(super) holds_columns: bool,
    count: usize,
    /// One flood for each direction that differs.
    floods: Vec<(Direction, RegionSearch)>,
    stage: Stage,
    /// How many rounds of floods have begun. The first starts anywhere, and only finds the first
    /// true landmark.
    pub(super) round: usize,
    /// How many open portals each island has.
    sizes: HashMap<Island, i32>,
    states: Vec<RegionState>,
    /// On each landmass, the portal that would make the best next landmark.
    farthest: HashMap<u64, Candidate>,
}

/// A merit, and then the earliest portal that has it.
type Candidate = (i32, Reverse<(RegionId, usize)>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stage {
    /// Building tables and counting portals, at this region.
    Counting(usize),
    /// Reading the floods and looking for the next landmarks, at this region.
    Reading(usize),
    Flooding,
    Done,
}

/// What is known of one region.
#[derive(Debug)]
struct RegionState {
    id: RegionId,
    blocks: usize,
    /// The open portals, sorted by part.
    portals: Vec<Portal>,
    /// For each part with a portal: its island, and its best portal.
    parts: Vec<(Island, Candidate)>,
    columns: Vec<Block>,
}

#[derive(Debug)]
struct Portal {
    slot: usize,
    part: u16,
    /// The cost of the round trip to the nearest landmark, and to the farthest.
    distance: i32,
    span: i32,
}

impl Portal {
    /// How good a landmark it would make. One on the rim, which is far from some landmark, lies behind more routes than
    /// one in the middle. The bits of a positive number rise with it.
    fn merit(&self) -> i32 {
        let rim = self.span.max(1) as f32 * 1e-6;
        let rim = rim * rim;
        if self.distance > 0 {
            (self.distance as f32 * rim * rim).to_bits() as i32
        } else {
            self.distance
        }
    }
}

impl RegionState {
    fn read(
        &mut self,
        floods: &[(Direction, RegionSearch)],
        sizes: &HashMap<Island, i32>,
        round: usize,
        holds_columns: bool,
    ) {
        let Self { id, blocks, portals, parts, columns } = self;
        let first = columns.len();
        columns.extend(columns_of(floods, *id, *blocks));
        let flooded = columns[first..].chunks((*blocks).max(1));
        for (own, (island, farthest)) in portals.chunk_by_mut(|a, b| a.part == b.part).zip(parts) {
            let candidates = own.iter_mut().map(|portal| {
                let Portal { slot, distance, span, .. } = portal;
                let ways = flooded.clone().map(|column| column.lane(*slot));
                let trip = ways.reduce(|there, back| there + back);
                *span = trip
                    .filter(|&trip| round >= 2 && trip < INFINITE)
                    .map_or(*span, |trip| trip.max(*span));
                *distance = match trip {
                    // Until there is a landmark, portals on the largest islands come first.
                    None => sizes[&*island],
                    // A dead end would make a poor landmark: nothing can be reached from it.
                    Some(INFINITE..) => -1,
                    Some(trip) if round <= 2 => trip,
                    Some(trip) => trip.min(*distance),
                };
                (portal.merit(), Reverse((*id, portal.slot)))
            });
            *farthest = candidates.max().unwrap_or_default();
        }
        if !holds_columns {
            *columns = Vec::new();
        } else if round == 1 {
            columns.clear();
        }
    }
}

fn columns_of(
    floods: &[(Direction, RegionSearch)],
    id: RegionId,
    blocks: usize,
) -> impl Iterator<Item = Block> + '_ {
    floods.iter().flat_map(move |(_, flood)| {
        flood.flooded(id).iter().copied().chain(std::iter::repeat(Block::INFINITE)).take(blocks)
    })
}

impl LandmarkBuilder {
    /// See [`Hierarchy::with_landmarks`].
    pub fn new(hierarchy: &Hierarchy, count: usize, is_symmetric: bool) -> Self {
        let ways = [Direction::Forward, Direction::Backward].into_iter();
        let each = 2 - usize::from(is_symmetric);
        let bounds = |round| {
            [(round * each, Direction::Forward), (round * each + each - 1, Direction::Backward)]
        };
        Self {
            landmarks: Landmarks::new(hierarchy, (0..count).flat_map(bounds).collect()),
            given: hierarchy.clone(),
            hierarchy: hierarchy.clone().without_landmarks(),
            ids: hierarchy.occupied().map(|(id, _)| id).collect(),
            keeps_costs: hierarchy.tables.cap().is_some() && hierarchy.is_sparse && count > 0,
            holds_columns: true,
            count,
            floods: ways.take(each).map(|way| (way, RegionSearch::new())).collect(),
            stage: Stage::Counting(0),
            round: 0,
            sizes: HashMap::new(),
            states: Vec::new(),
            farthest: HashMap::new(),
        }
    }

    /// Does about this much of the work, and at least one step, and returns how much it did.
    pub fn advance(&mut self, budget: usize) -> usize {
        let mut spent = 0;
        while !self.is_done() && spent < budget.max(1) {
            spent += self.step(budget.saturating_sub(spent).max(1));
        }
        spent
    }

    /// Whether all the work has been done.
    pub fn is_done(&self) -> bool {
        self.stage == Stage::Done
    }

    /// Does the rest of the work on all cores, and returns the hierarchy with its landmarks.
    pub fn finish(mut self) -> Hierarchy {
        while !self.is_done() {
            self.finish_round();
        }
        Hierarchy { landmarks: self.landmarks.tied_to(&self.given), ..self.given }
    }

    /// Works on all cores until the next landmark is picked, or all is done. It takes two more
    /// calls than there are landmarks.
    pub fn finish_round(&mut self) {
        if matches!(self.stage, Stage::Counting(_)) {
            self.build_tables(0..self.ids.len());
        }
        let round = self.round;
        while !self.is_done() && self.round == round {
            self.finish_floods();
            self.step(usize::MAX);
        }
    }

    /// Runs any floods that are under way to their end, side by side.
    pub(super) fn finish_floods(&mut self) {
        if self.stage == Stage::Flooding {
            parallel::for_each(&mut self.floods, |(way, flood)| {
                _ = flood.resume_flood(&self.hierarchy, *way, usize::MAX);
            });
        }
    }

    /// How many columns a landmark has.
    pub(super) fn ways(&self) -> usize {
        self.floods.len()
    }

    /// A region's columns from the latest floods.
    pub(super) fn flooded(&self, id: RegionId) -> impl Iterator<Item = Block> + '_ {
        columns_of(&self.floods, id, self.hierarchy.region(id).outline.blocks())
    }

    fn step(&mut self, budget: usize) -> usize {
        let regions = self.ids.len();
        match self.stage {
            Stage::Counting(at) if at < regions => {
                if self.build_tables(at..at + 1) {
                    return work::TABLE;
                }
                self.count_portals(at);
                self.stage = Stage::Counting(at + 1);
            }
            Stage::Counting(_) if self.count == 0 => self.stage = Stage::Done,
            Stage::Counting(_) => self.stage = Stage::Reading(0),
            Stage::Reading(at) if at < regions => {
                let count = (budget / work::REGION).clamp(1, regions - at);
                self.read(at..at + count);
                self.stage = Stage::Reading(at + count);
                return count * work::REGION;
            }
            Stage::Reading(_) if self.round > self.count => self.stage = Stage::Done,
            Stage::Reading(_) => self.begin_floods(),
            Stage::Flooding => {
                for (way, flood) in &mut self.floods {
                    let before = flood.work();
                    if flood.resume_flood(&self.hierarchy, *way, budget).is_pending()
                        || flood.work() > before
                    {
                        return flood.work() - before;
                    }
                }
                self.stage = Stage::Reading(0);
            }
            Stage::Done => {}
        }
        work::REGION
    }

    /// Builds the tables of some regions, and says whether any was missing.
    fn build_tables(&mut self, regions: Range<usize>) -> bool {
        let (hierarchy, ids) = (&mut self.hierarchy, &self.ids[regions]);
        if !self.keeps_costs {
            let build = |at| hierarchy.ensure_table(ids[at]);
            return parallel::map(ids.len(), build).contains(&true);
        }
        let costs = parallel::map(ids.len(), |at| {
            let region = hierarchy.region(ids[at]);
            let lacks = region.table.owned().is_none();
            lacks.then(|| Arc::new(hierarchy.table(region).without_hops()))
        });
        let has_built = costs.iter().any(Option::is_some);
        for (id, costs) in ids.iter().zip(costs).filter_map(|(id, costs)| Some((id, costs?))) {
            hierarchy.regions.entry(id.index()).table = TableSlot::owning(costs);
        }
        has_built
    }

    fn count_portals(&mut self, at: usize) {
        let id = self.ids[at];
        let (region, islands) = (self.hierarchy.region(id), &self.hierarchy.islands);
        let mut portals: Vec<_> = region
            .open_portals()
            .map(|(slot, _, part)| Portal { slot, part, distance: 0, span: 0 })
            .collect();
        portals.lean_sort_by_key(|portal| portal.part);
        let parts = portals.chunk_by(|a, b| a.part == b.part).map(|own| {
            let island = islands.island(region.sets[usize::from(own[0].part)]);
            *self.sizes.entry(island).or_default() += own.len() as i32;
            (island, Candidate::default())
        });
        let (parts, blocks) = (parts.collect(), region.outline.blocks());
        let columns = Vec::with_capacity(if self.holds_columns {
            blocks * self.count * self.ways()
        } else {
            0
        });
        self.states.push(RegionState { id, blocks, portals, parts, columns });
    }

    /// Reads the floods in some regions, on all cores if they are many.
    fn read(&mut self, regions: Range<usize>) {
        let Self { floods, sizes, round, holds_columns, .. } = self;
        let floods = if *round > 0 { &floods[..] } else { &[] };
        let mut batches: Vec<_> = self.states[regions.clone()].chunks_mut(256).collect();
        parallel::for_each(&mut batches, |batch| {
            batch.iter_mut().for_each(|state| state.read(floods, sizes, *round, *holds_columns));
        });
        for state in &mut self.states[regions] {
            for &(island, candidate) in &state.parts {
                let best = self.farthest.entry(self.hierarchy.islands.landmass(island));
                best.and_modify(|best| *best = candidate.max(*best)).or_insert(candidate);
            }
            if self.round > self.count && self.holds_columns {
                let region = &self.hierarchy.regions[state.id.index()];
                self.landmarks.set(state.id, region, &std::mem::take(&mut state.columns));
            }
        }
    }

    fn begin_floods(&mut self) {
        let mut sources: Vec<_> = self.farthest.drain().map(|(_, (_, Reverse(at)))| at).collect();
        sources.lean_sort_unstable();
        self.floods.iter_mut().for_each(|(_, flood)| flood.begin_flood(&self.hierarchy, &sources));
        (self.stage, self.round) = (Stage::Flooding, self.round + 1);
    }
}
