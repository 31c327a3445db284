//! Landmarks: costs from and to a few far portals, which bound the cost between any two.
//!
//! A column holds, for every portal `v`, either `d(L, v)` or `d(v, L)` with every guard open. By
//! the triangle inequality, the difference between two portals' values is at most the cost between
//! them, and it stays so under anything that only raises costs: a shut gate, a wider agent.
//!
//! `L` is a set, with one portal on each landmass, so one column serves all of them at once.

use std::sync::Arc;

use wayfold_core::table::{Block, INFINITE, Lanes};
use wayfold_core::{ChunkTree, Direction, RegionId};

use crate::search::RegionSearch;
use crate::{Hierarchy, parallel};

#[derive(Clone, Debug, Default)]
pub(crate) struct Landmarks {
    /// For each region, its columns one after another.
    columns: ChunkTree<Arc<[Block]>>,
    /// Which column holds which way's costs. Where costs are the same both ways, one holds both.
    pub(crate) readings: Arc<[(usize, Direction)]>,
}

impl Landmarks {
    #[inline]
    pub(crate) fn of(&self, region: RegionId) -> &[Block] {
        self.columns.get(region.index()).map_or(&[], |columns| columns)
    }

    /// The address and size of each allocation.
    pub(crate) fn shares(&self) -> impl Iterator<Item = (*const (), usize)> + '_ {
        self.columns.iter().map(|own| (Arc::as_ptr(own).cast(), size_of_val(&**own) + 32))
    }
}

/// A portal that may become a landmark.
struct Candidate {
    region: RegionId,
    slot: usize,
    /// Its lane in a column of the whole world.
    lane: usize,
    landmass: u32,
    /// The cost of the round trip to the nearest landmark so far.
    distance: i32,
}

impl Hierarchy {
    /// Builds every table, and picks `count` landmarks, each as far as can be from those before.
    ///
    /// `is_symmetric` promises that every edge and crossing costs the same both ways, which halves
    /// the time and the memory.
    #[must_use]
    pub fn with_landmarks(mut self, count: usize, is_symmetric: bool) -> Self {
        self.build_tables();
        self.landmarks = Landmarks::default();
        let mut starts = vec![0];
        starts.extend(self.regions.iter().scan(0, |blocks, region| {
            *blocks += region.outline.blocks();
            Some(*blocks)
        }));
        let mut candidates = self.candidates(&starts);
        if count == 0 || candidates.is_empty() {
            return self;
        }

        let directions =
            &[Direction::Forward, Direction::Backward][..2 - usize::from(is_symmetric)];
        let mut columns = Vec::new();
        // Round 0 starts anywhere, and only finds the first true landmark.
        for round in 0..=count {
            let sources = farthest(&candidates, self.reach.landmass_count());
            let flooded = parallel::map(directions.len(), |way| {
                RegionSearch::flood(&self, &sources, directions[way], &starts)
            });
            for candidate in &mut candidates {
                let ways = flooded.iter().map(|column| column.lane(candidate.lane));
                let trip = ways.reduce(|there, back| (there + back).min(INFINITE)).unwrap_or(0);
                // A dead end would make a poor landmark: nothing can be reached from it.
                let trip = if trip < INFINITE { trip } else { -1 };
                candidate.distance = if round <= 1 { trip } else { trip.min(candidate.distance) };
            }
            columns.extend(flooded.into_iter().filter(|_| round > 0));
        }

        let of_region = |blocks: &[usize]| {
            columns.iter().map(|column| &column[blocks[0]..blocks[1]]).collect::<Vec<_>>().concat()
        };
        let ways = [(0, Direction::Forward), (directions.len() - 1, Direction::Backward)];
        let readings = |round| ways.map(|(column, way)| (round * directions.len() + column, way));
        self.landmarks = Landmarks {
            columns: starts.windows(2).map(|blocks| of_region(blocks).into()).collect(),
            readings: (0..count).flat_map(readings).collect(),
        };
        self
    }

    /// Takes the landmarks of a hierarchy of the same graphs and crossings, in which nothing costs
    /// more than it does here.
    #[must_use]
    pub fn with_landmarks_of(self, cheaper: &Self) -> Self {
        Self { landmarks: cheaper.landmarks.clone(), ..self }
    }

    /// Every open portal. Until there is a landmark, those on the largest islands come first.
    fn candidates(&self, starts: &[usize]) -> Vec<Candidate> {
        let portals = || {
            (0..).map(RegionId).zip(self.regions.iter()).flat_map(|(id, region)| {
                region
                    .open_portals()
                    .map(move |(slot, _, part)| (id, slot, self.reach.island(id, part)))
            })
        };
        let mut sizes = vec![0; self.reach.island_count()];
        portals().for_each(|(_, _, island)| sizes[island.index()] += 1);
        let candidate = |(region, slot, island): (RegionId, _, _)| Candidate {
            region,
            slot,
            lane: starts[region.index()] * wayfold_core::table::LANES + slot,
            landmass: self.reach.landmass(island),
            distance: sizes[island.index()],
        };
        portals().map(candidate).collect()
    }
}

/// On each landmass, the candidate with the greatest distance.
fn farthest(candidates: &[Candidate], landmasses: usize) -> Vec<(RegionId, usize)> {
    let mut best: Vec<Option<&Candidate>> = vec![None; landmasses];
    for candidate in candidates {
        let best = &mut best[candidate.landmass as usize];
        if best.is_none_or(|best| candidate.distance > best.distance) {
            *best = Some(candidate);
        }
    }
    best.into_iter().flatten().map(|best| (best.region, best.slot)).collect()
}
