//! Making a grid, a chunk at a time.

use std::sync::Arc;

use wayfold_core::internal::{ChunkTree, check};
use wayfold_core::{InvalidValue, Profile};

use super::GridChunk;
use super::rules::Rules;
use crate::chunk::{Chunk, Plane};
use crate::{Grid, Terrain, step};

/// A [`Grid`] that is being made under a budget.
#[derive(Clone, Debug)]
pub struct GridDraft {
    /// It gains its chunks with their blocked cells first, since opening one reads its neighbours.
    pub(super) grid: Grid,
    /// The chunks below these indices have their blocked cells, and their open ones.
    blocked: usize,
    opened: usize,
}

impl GridDraft {
    /// Checks the profile, and does none of the work.
    pub fn new(terrain: &Terrain, profile: &Profile) -> Result<Self, InvalidValue> {
        profile.validate()?;
        let most = terrain.max_clearance();
        let expected = format_args!("at most the terrain's max_clearance, {most} metres");
        for (name, metres) in [("radius", profile.radius), ("clearance", profile.clearance)] {
            check::that(metres <= most, name, metres, expected)?;
        }
        Ok(Self::unchecked(terrain, profile))
    }

    pub(super) fn unchecked(terrain: &Terrain, profile: &Profile) -> Self {
        let rules = Arc::new(Rules::new(terrain, profile));
        let chunks = match terrain.is_sparse() {
            true => ChunkTree::sparse(GridChunk::default(), terrain.chunks.len()),
            false => ChunkTree::default(),
        };
        let grid = Grid {
            terrain: terrain.clone(),
            chunks: chunks.into(),
            runs_squared: step::runs_squared(terrain.lattice.cell),
            scale: terrain.cost_scale(),
            has_own_scale: true,
            floor: rules.rates.floor(terrain),
            rules,
        };
        Self { grid, blocked: 0, opened: 0 }
    }

    /// The grid so far.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// Does one chunk's worth of work, and returns the grid if it is done. Each chunk takes two steps.
    pub fn step(&mut self) -> Option<Grid> {
        let Self { grid, blocked, opened } = self;
        let next = |grid: &Grid, first| grid.terrain.chunks_from(first).next();
        if let Some(index) = next(grid, *blocked) {
            *grid.chunks.entry(index) = unopened(&grid.rules, &grid.terrain.chunks[index]);
            *blocked = index + 1;
            return None;
        }
        if let Some(index) = next(grid, *opened) {
            grid.open_chunk(index);
            *opened = index + 1;
        }
        next(grid, *opened).is_none().then(|| grid.clone())
    }

    pub(super) fn finish(mut self) -> Grid {
        let Grid { terrain, chunks, rules, .. } = &mut self.grid;
        if !terrain.is_sparse() {
            // The first round of steps at once, which is cheaper than growing the tree.
            *chunks = terrain.chunks.iter().map(|chunk| unopened(rules, chunk)).collect();
            self.blocked = chunks.len();
        }
        loop {
            if let Some(grid) = self.step() {
                return grid;
            }
        }
    }
}

/// A chunk with its blocked cells, and no open ones yet.
fn unopened(rules: &Rules, chunk: &Chunk) -> GridChunk {
    let faults = std::array::from_fn(|row| rules.faults_in_row(chunk, row));
    let blocked = rules.blocked(chunk, faults);
    GridChunk { faults, blocked, ..GridChunk::default() }
}

impl Default for GridChunk {
    /// What every profile makes of a chunk with no ground.
    fn default() -> Self {
        let all = [u32::MAX; _];
        Self { open: [0; _], surcharges: Plane::Uniform(0), faults: all, blocked: all }
    }
}

impl GridChunk {
    /// Whether it equals the default, so that the grid of a sparse terrain need not hold it.
    pub(super) fn is_blank(&self) -> bool {
        self.faults == [u32::MAX; _] && self.open == [0; _]
    }
}
