//! The steps between portals that the first level is made from.
//!
//! A step is a crossing, or an entry of a table that no other portal lies on the way of. On open ground that leaves
//! five of a portal's 63.
//!
//! Of equal routes, the one with the least *tie* is kept. That prefers rows, columns and diagonals whose number has
//! many trailing zeros, so the routes over open ground gather on a few lines.

use std::sync::Arc;

use fearless_simd::prelude::*;
use fearless_simd::{Simd, i32x16};
use glam::IVec2;
use wayfold_core::internal::table::{Block, INFINITE, Lanes, Table};
use wayfold_core::internal::with_kernels;
use wayfold_core::{Direction, RegionId};

use super::{Home, Key, Link};
use crate::crossing::CrossingId;
use crate::hierarchy::Hierarchy;
use crate::lanes::load;

/// More trailing zeros make no line better.
const MOST_ZEROS: u32 = 10;

/// A longer step has no greater tie.
const LONGEST: i32 = 64;

/// From a portal of a region to another, or over a crossing that leaves it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Step {
    /// Its region's place in [`Steps::regions`].
    pub(super) region: u32,
    pub(super) slots: [u16; 2],
    pub(super) crossing: Option<CrossingId>,
}

/// The steps of all the regions with one home.
#[derive(Debug, Default)]
pub(super) struct Steps {
    pub(super) regions: Vec<(RegionId, Arc<Table>)>,
    pub(super) nodes: Vec<Key>,
    /// These two run in step.
    pub(super) links: Vec<Link>,
    pub(super) steps: Vec<Step>,
}

impl Steps {
    pub(super) fn new(hierarchy: &Hierarchy, home: Home, regions: &[RegionId]) -> Self {
        let mut all = Self::default();
        for (number, &id) in (0..).zip(regions) {
            let (region, first) = (hierarchy.region(id), all.nodes.len() as u32);
            let table = hierarchy.shared_table(region);
            let slots: Vec<_> = region.open_portals().map(|(slot, ..)| slot).collect();
            all.nodes.extend(slots.iter().map(|&slot| hierarchy.key_at(id, slot)));
            let mut add = |ends: [u32; 2], cost, line: [IVec2; 2], slots: [usize; 2], crossing| {
                all.links.push(Link { ends, cost, tie: tie(line, home) });
                all.steps.push(Step {
                    region: number,
                    slots: slots.map(|slot| slot as u16),
                    crossing,
                });
            };
            let detours = with_kernels!(hierarchy.kernels, simd => least_detours(simd, &table, &slots, region.outline.blocks()));
            for ((from, &slot), detours) in
                (first..).zip(&slots).zip(detours.chunks(region.outline.blocks().max(1)))
            {
                for (to, &far) in (first..).zip(&slots).filter(|&(to, _)| to != from) {
                    let cost = table.row(slot).lane(far);
                    if cost < detours.lane(far) {
                        add(
                            [from, to],
                            cost,
                            [slot, far].map(|slot| region.point(slot)),
                            [slot, far],
                            None,
                        );
                    }
                }
            }
            for exit in region.exits(Direction::Forward) {
                let (slot, far) = (usize::from(exit.slot), usize::from(exit.far_slot));
                let ends = [
                    first + slots.partition_point(|&open| open < slot) as u32,
                    all.nodes.len() as u32,
                ];
                let line = [region.point(slot), hierarchy.region(exit.far_region).point(far)];
                add(ends, exit.cost.units() as i32, line, [slot; 2], Some(exit.id));
                all.nodes.push(hierarchy.key_at(exit.far_region, far));
            }
            all.regions.push((id, table));
        }
        all
    }
}

/// For each of the open `slots`, a row of the least costs to every slot by way of a third.
#[inline(always)]
fn least_detours<S: Simd>(simd: S, table: &Table, slots: &[usize], blocks: usize) -> Vec<Block> {
    // A leg that costs nothing, such as that from a portal to itself, makes no detour.
    let leg = |block: &Block| Block(block.0.map(|cost| if cost > 0 { cost } else { INFINITE }));
    let legs: Vec<_> = slots.iter().flat_map(|&slot| table.row(slot).iter().map(leg)).collect();
    let mut least = vec![Block::INFINITE; legs.len()];
    for (at, least) in least.iter_mut().enumerate() {
        let (own, mut lanes) = (&legs[at - at % blocks..][..blocks], i32x16::splat(simd, INFINITE));
        for (row, &slot) in slots.iter().enumerate() {
            lanes = lanes.min(load(simd, &legs[row * blocks + at % blocks]) + own.lane(slot));
        }
        lanes.store_array(&mut least.0);
    }
    least
}

/// The second cost of a step between two points of the lattice. Two regions have the steps along the border between
/// them, and their homes decide whose are taken.
fn tie([from, to]: [IVec2; 2], home: Home) -> u32 {
    let along = to - from;
    let line = match along {
        IVec2 { y: 0, .. } => from.y,
        IVec2 { x: 0, .. } => from.x,
        IVec2 { x, y } if x.signum() == y.signum() => (from.x - from.y) | (to.x - to.y),
        _ => (from.x + from.y) | (to.x + to.y),
    };
    let (length, zeros) =
        (along.abs().max_element().clamp(1, LONGEST), line.trailing_zeros().min(MOST_ZEROS));
    2 * length as u32 * (1 + MOST_ZEROS - zeros) + (home.at().element_sum() & 1) as u32
}
