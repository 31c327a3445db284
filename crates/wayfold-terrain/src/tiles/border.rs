//! Which border samples of a tile are portals, which slot each has, and whom it is shared with.
//!
//! If all are, slots go side by side: north, east, south, west. A side is its corner, clockwise,
//! and then its other samples by rising x or z, so the sides that face each other line up lane for
//! lane.
//!
//! If they are spaced, the sides take turns: the four corners, then each side's first portal, and
//! so on. A usual tile then fills one block, and a slot depends on its own side alone, so the
//! neighbour can tell it.

use glam::IVec2;
use wayfold_core::internal::partition::{Border, Joint, Local, SharedSide};
use wayfold_core::internal::table::LANES;

use super::tile::OpenRows;
use super::{Tile, Tiles};
use crate::Grid;
use crate::chunk::{Spot, set_bits};

/// Each side's corner, as 0 for the low end of an axis and 1 for the high.
const CORNERS: [IVec2; 4] = [IVec2::ZERO, IVec2::X, IVec2::ONE, IVec2::Y];
/// The way to the tile that each side faces.
const FACING: [IVec2; 4] = [IVec2::NEG_Y, IVec2::X, IVec2::Y, IVec2::NEG_X];

/// The samples along one side of a tile, with both its corners, by rising x or z.
#[derive(Clone, Copy)]
struct Side {
    tile: Tile,
    start: IVec2,
    along: IVec2,
    /// The number of its last sample.
    last: usize,
}

impl Side {
    fn new(tile: Tile, facing: IVec2) -> Self {
        let (start, along) = (facing.max(IVec2::ZERO) * tile.last(), facing.perp().abs());
        Self { tile, start, along, last: along.dot(tile.last()) as usize }
    }

    fn local(self, sample: usize) -> Local {
        self.tile.local(self.start + self.along * sample as i32)
    }

    /// The samples that are portals whether they are open or not, but for the corners.
    fn spaced(self, spacing: usize) -> impl Iterator<Item = usize> {
        (spacing..self.last).step_by(spacing)
    }

    /// A bit for each of those, and for the corners.
    fn fixed(self, spacing: usize) -> u64 {
        self.spaced(spacing).fold(1 | 1 << self.last, |bits, sample| bits | 1 << sample)
    }

    /// The area cost at each sample, or infinity where it is closed.
    fn rates(self, grid: &Grid, open: &OpenRows) -> Vec<f64> {
        let rate = |sample| {
            let cell = grid.terrain.lattice.wrapped(self.tile.cell(self.local(sample)));
            grid.rules.rates.of_area(grid.terrain.chunk(cell).areas.get(Spot::of(cell)))
        };
        let is_open = |sample| self.tile.is_open(open, self.local(sample));
        (0..=self.last).map(|at| if is_open(at) { rate(at) } else { f64::INFINITY }).collect()
    }

    /// A bit for the middle of each run that is cheaper than both samples beside it, and holds no
    /// fixed portal: a gap in a wall, or a path through a swamp. Every open run has a cheapest
    /// stretch, so each has a portal, and nothing reachable is lost.
    fn lonely(self, rates: &[f64], spacing: usize) -> u64 {
        let (fixed, mut first, mut lonely) = (self.fixed(spacing), 0, 0);
        for run in rates.chunk_by(|a, b| a == b) {
            let end = first + run.len();
            let has_portal = fixed & ((1 << end) - (1 << first)) != 0;
            // The corners are fixed, so a run without a portal has a sample on each side.
            if !has_portal && run[0] < rates[first - 1].min(rates[end]) {
                lonely |= 1 << first.midpoint(end - 1);
            }
            first = end;
        }
        lonely
    }
}

pub(super) fn border(tiles: &Tiles, tile: Tile) -> Border {
    let (size, spacing) = (tiles.size.max_element() as usize, tiles.spacing);
    let side_slots = size.next_multiple_of(LANES);
    let (slots, corner_stride) =
        if spacing == 1 { (4 * side_slots, side_slots) } else { (4 * size.div_ceil(spacing), 1) };
    let mut border = Border { portals: vec![Local::NONE; slots], ..Border::default() };

    // On a terrain one sample wide, two corners are the same sample. The low one stands for both.
    let corners = || (0..4).filter(|&side| CORNERS[side].cmple(tile.last()).all());
    for side in corners() {
        for far_side in corners() {
            if let Some(neighbour) = tiles.neighbour(tile, CORNERS[side] - CORNERS[far_side]) {
                let [slot, far_slot] = [side, far_side].map(|side| (side * corner_stride) as u16);
                border.portals[usize::from(slot)] = tile.local(CORNERS[side] * tile.last());
                border.joints.push(Joint { neighbour, slot, far_slot });
            }
        }
    }

    let open = (spacing > 1).then(|| tile.open_rows(&tiles.grid));
    for (index, facing) in FACING.into_iter().enumerate() {
        let Some(neighbour) = tiles.neighbour(tile, facing) else { continue };
        let side = Side::new(tile, facing);
        let Some(open) = &open else {
            add_whole_side(&mut border, side, index, side_slots, neighbour);
            continue;
        };
        let lonely = set_bits(side.lonely(&side.rates(&tiles.grid, open), spacing));
        for (turn, sample) in (1..).zip(side.spaced(spacing)).chain((slots / 4..).zip(lonely)) {
            let [slot, far_slot] = [index, index ^ 2].map(|side| 4 * turn + side);
            border.portals.resize(border.portals.len().max(slot + 1), Local::NONE);
            border.portals[slot] = side.local(sample);
            border.joints.push(Joint { neighbour, slot: slot as u16, far_slot: far_slot as u16 });
        }
    }
    border
}

fn add_whole_side(border: &mut Border, side: Side, index: usize, slots: usize, neighbour: i32) {
    let mut lanes = 0u32;
    for lane in 1..side.last {
        border.portals[index * slots + lane] = side.local(lane);
        lanes |= 1 << lane;
    }
    for (part, lanes) in [lanes as u16, (lanes >> LANES) as u16].into_iter().enumerate() {
        let [block, far_block] = [index, index ^ 2].map(|side| (side * slots / LANES + part) as u8);
        border.sides.extend((lanes != 0).then_some(SharedSide {
            neighbour,
            block,
            far_block,
            lanes,
        }));
    }
}

/// The nearest portal in the open run of a side that holds `node`.
pub(super) fn stand_in(tiles: &Tiles, tile: Tile, node: Local) -> Option<Local> {
    let (place, open) = (tile.place(node), tile.open_rows(&tiles.grid));
    let shared = FACING.into_iter().filter(|&facing| tiles.neighbour(tile, facing).is_some());
    let mut sides = shared.map(|facing| Side::new(tile, facing));
    let side = sides.find(|side| (place - side.start).perp_dot(side.along) == 0)?;
    let sample = side.along.dot(place) as usize;
    let rates = side.rates(&tiles.grid, &open);
    let is_joined =
        |&at: &usize| rates[at.min(sample)..=at.max(sample)].iter().all(|it| it.is_finite());
    let portals = set_bits(side.fixed(tiles.spacing) | side.lonely(&rates, tiles.spacing));
    Some(side.local(portals.filter(is_joined).min_by_key(|at| at.abs_diff(sample))?))
}

pub(super) fn for_each_shared(
    tiles: &Tiles,
    region: u32,
    visit: &mut dyn FnMut(Local, u32, Local),
) {
    let tile = tiles.tile(region);
    for facing in FACING {
        let Some(far) = tiles.neighbour(tile, facing).map(|by| region.wrapping_add_signed(by))
        else {
            continue;
        };
        let (here, there) = (Side::new(tile, facing), Side::new(tiles.tile(far), -facing));
        (0..=here.last).for_each(|sample| visit(here.local(sample), far, there.local(sample)));
    }
}
