//! The kernel that builds a tile's table.
//!
//! Each vector lane has one portal as its target, and holds every cell's cost to it. The tile is
//! swept in reading order, relaxing each cell from its four earlier neighbours, and then in
//! reverse from the four later ones, until a sweep changes nothing. A sweep leaves its own four
//! steps settled, so once the next one finds nothing to do, all eight are.

use fearless_simd::i32x16;
use fearless_simd::prelude::*;
use twox_hash::XxHash3_128;
use wayfold_core::internal::partition::Local;
use wayfold_core::internal::table::{Block, LANES, Lanes, Table};

use super::steps::Steps;
use super::tile::{OpenRows, Tile};

/// A hop is one of the eight steps, in four bits.
const HOPS_PER_WORD: usize = 8;

/// An open cell. Sweeps run over a list of these, so walls cost nothing.
pub(super) struct OpenCell {
    /// Its index in a plane.
    at: u16,
    /// Its index among a portal's hops.
    hop: u16,
    /// The cost of each step out of it.
    steps: [i32; 8],
}

pub(super) fn open_cells(tile: Tile, open: &OpenRows, steps: Steps<'_>) -> Vec<OpenCell> {
    let mut cells = Vec::with_capacity(tile.columns * tile.rows);
    for (row, bits) in open[..tile.rows].iter().enumerate() {
        for column in (0..tile.columns).filter(|column| bits >> column & 1 != 0) {
            let at = tile.row_start(row) + column;
            let steps = std::array::from_fn(|step| steps.take(step, at).0);
            cells.push(OpenCell {
                at: at as u16,
                hop: (row * tile.columns + column) as u16,
                steps,
            });
        }
    }
    cells
}

/// A hash of all that [`table`] reads.
pub(super) fn content(tile: Tile, cells: &[OpenCell], portals: &[Local]) -> u128 {
    let mut words = Vec::with_capacity(3 + portals.len() + 9 * cells.len());
    words.extend([tile.columns, tile.rows, portals.len()].map(|size| (size as u32).to_le_bytes()));
    words.extend(portals.iter().map(|portal| portal.0.to_le_bytes()));
    for cell in cells {
        words.push(u32::from(cell.at).to_le_bytes());
        words.extend(cell.steps.map(i32::to_le_bytes));
    }
    XxHash3_128::oneshot(words.as_flattened())
}

/// The step to take from the cell whose index among `hops` is `at`.
#[inline(always)]
pub(super) fn hop(hops: &[u32], at: usize) -> usize {
    (hops[at / HOPS_PER_WORD] >> (4 * (at % HOPS_PER_WORD))) as usize % 8
}

#[inline(always)]
pub(super) fn table<S: Simd>(
    simd: S,
    tile: Tile,
    open: &OpenRows,
    cells: &[OpenCell],
    portals: &[Local],
) -> Table {
    let slots: Vec<_> = (0..portals.len()).filter(|&at| tile.is_open(open, portals[at])).collect();
    let hop_words = (tile.columns * tile.rows).div_ceil(HOPS_PER_WORD);
    let mut table = Table::new(portals.len(), &slots, hop_words);
    let index = |slot: usize| tile.margin() + portals[slot].index();
    let (mut costs, mut hops) = (Vec::new(), Vec::new());

    for targets in slots.chunks(LANES) {
        costs.clear();
        costs.resize(tile.plane_len(), Block::INFINITE);
        for (lane, &target) in targets.iter().enumerate() {
            costs[index(target)].0[lane] = 0;
        }
        sweep::<S, false>(simd, tile.stride, cells.iter(), &mut costs);
        while sweep::<S, true>(simd, tile.stride, cells.iter().rev(), &mut costs)
            && sweep::<S, false>(simd, tile.stride, cells.iter(), &mut costs)
        {}
        hops.clear();
        hops.resize(hop_words, Block::ZERO);
        derive_hops(simd, tile, cells, &costs, &mut hops);

        for &from in &slots {
            let row = table.row_mut(from);
            for (&target, cost) in targets.iter().zip(costs[index(from)].0) {
                *row.lane_mut(target) = cost;
            }
        }
        for (lane, &target) in targets.iter().enumerate() {
            for (word, lanes) in table.hops_mut(target).iter_mut().zip(&hops) {
                *word = lanes.0[lane] as u32;
            }
        }
    }
    table.note_sideways();
    table
}

/// Relaxes each of `cells` from its four later neighbours, or its four earlier ones, and says
/// whether anything changed.
#[inline(always)]
fn sweep<'a, S: Simd, const FROM_LATER: bool>(
    simd: S,
    stride: usize,
    cells: impl Iterator<Item = &'a OpenCell>,
    costs: &mut [Block],
) -> bool {
    let mut changed = i32x16::splat(simd, 0);
    // The cell visited last stays in registers. When it is not the neighbour in this row, that
    // neighbour is closed, and the step to it is infinite.
    let mut last = i32x16::load_array_ref(simd, &Block::INFINITE.0);
    for cell in cells {
        let at = usize::from(cell.at);
        let [level, straight, with, against] = *if FROM_LATER {
            cell.steps.first_chunk().expect("four of eight")
        } else {
            cell.steps.last_chunk().expect("four of eight")
        };
        let middle = if FROM_LATER { at + stride } else { at - stride };
        let [west, middle, east] = &costs[middle - 1..middle + 2] else { unreachable!() };
        let (to_west, to_east) = if FROM_LATER { (against, with) } else { (with, against) };
        let across = (i32x16::load_array_ref(simd, &west.0) + to_west)
            .min(i32x16::load_array_ref(simd, &east.0) + to_east)
            .min(i32x16::load_array_ref(simd, &middle.0) + straight);
        let old = i32x16::load_array_ref(simd, &costs[at].0);
        last = old.min(across).min(last + level);
        changed |= last ^ old;
        last.store_array(&mut costs[at].0);
    }
    changed.simd_eq(0).any_false()
}

/// Packs, for each lane, a step from each cell that keeps to its cost.
#[inline(always)]
fn derive_hops<S: Simd>(
    simd: S,
    tile: Tile,
    cells: &[OpenCell],
    costs: &[Block],
    hops: &mut [Block],
) {
    let offsets = tile.offsets();
    for cell in cells {
        let at = usize::from(cell.at);
        let own = i32x16::load_array_ref(simd, &costs[at].0);
        // Step 0 needs no test: it is what remains when no other fits.
        let mut best = i32x16::splat(simd, 0);
        for step in 1..8 {
            let next = if step < 4 { at + offsets[step] } else { at - offsets[step % 4] };
            let through = i32x16::load_array_ref(simd, &costs[next].0) + cell.steps[step];
            best = through.simd_eq(own).select(i32x16::splat(simd, step as i32), best);
        }
        let word = &mut hops[usize::from(cell.hop) / HOPS_PER_WORD].0;
        let shift = 4 * (u32::from(cell.hop) % HOPS_PER_WORD as u32);
        (i32x16::load_array_ref(simd, word) | best << shift).store_array(word);
    }
}
