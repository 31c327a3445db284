//! Joining the waypoints, and adding more wherever the floor connects but the graph does not.

use std::collections::{BTreeMap, VecDeque};

use wayfold_core::Limits;

use super::floors::{EAST, Floors, SOUTH};
use super::site::Site;

/// Each round halves the gaps that are left, and the last are too tight to pass at all.
const ROUNDS: usize = 5;

const NOBODY: u32 = u32::MAX;

/// For each cell, the waypoint that is fewest steps away, and how many.
struct Territories(Vec<(u32, u32)>);

impl Territories {
    /// Gives the waypoints numbered `first` or more the cells that are nearer to them.
    fn claim(&mut self, floors: &Floors, homes: &[u32], first: u32) {
        let mut queue = VecDeque::new();
        for (node, &home) in (first..).zip(&homes[first as usize..]) {
            self.0[home as usize] = (node, 0);
            queue.push_back(home);
        }
        while let Some(cell) = queue.pop_front() {
            let (node, steps) = self.0[cell as usize];
            for next in (0..4).filter_map(|side| floors.cell(cell).neighbour(side)) {
                if steps + 1 < self.0[next as usize].1 && floors.is_roomy(floors.cell(next)) {
                    self.0[next as usize] = (node, steps + 1);
                    queue.push_back(next);
                }
            }
        }
    }

    /// Each pair of waypoints whose territories meet, with the roomiest cell where they do. One
    /// of the pair is numbered `first` or more.
    fn frontiers(&self, floors: &Floors, first: u32) -> BTreeMap<[u32; 2], u32> {
        let mut frontiers = BTreeMap::new();
        for ((index, cell), &(a, _)) in (0..).zip(&floors.cells).zip(&self.0) {
            for next in [EAST, SOUTH].into_iter().filter_map(|side| cell.neighbour(side)) {
                let b = self.0[next as usize].0;
                if a != b && (first..NOBODY).contains(&a.max(b)) {
                    let best = frontiers.entry([a.min(b), a.max(b)]).or_insert(index);
                    if cell.depth() > floors.cell(*best).depth() {
                        *best = index;
                    }
                }
            }
        }
        frontiers
    }
}

pub(super) fn knit(site: &mut Site<'_>) {
    let floors = site.floors;
    let mut territories = Territories(vec![(NOBODY, u32::MAX); floors.cells.len()]);
    let mut first = 0;
    for round in 0..=ROUNDS {
        territories.claim(floors, &site.cells, first);
        let frontiers = territories.frontiers(floors, first);
        site.join(first, frontiers.keys().copied());
        first = site.cells.len() as u32;
        if round < ROUNDS {
            frontiers.into_iter().for_each(|(pair, cell)| bridge(site, pair, cell));
        }
        if first as usize == site.cells.len() {
            break;
        }
    }
}

/// Adds a waypoint at `cell` unless the graph already takes the agents that fit there from one of
/// the pair to the other, by a way that is not much longer.
fn bridge(site: &mut Site<'_>, pair @ [a, b]: [u32; 2], cell: u32) {
    /// The share of a passage's width that the graph must keep.
    const KEPT: f32 = 0.9;
    let (floors, agent) = (site.floors, site.agent);
    let homes = pair.map(|node| site.cells[node as usize]);
    let room = homes.into_iter().map(|home| floors.room(home)).fold(floors.room(cell), f32::min);
    let measured = site.web.room[a as usize].and(site.web.room[b as usize]).width;
    let width = (KEPT * measured.min(2.0 * (room - floors.side()))).max(2.0 * agent.radius);
    let wanted = Limits::new(width, agent.height, agent.max_step, agent.max_slope);
    let length: f32 =
        homes.map(|home| floors.point(home).distance(floors.point(cell))).iter().sum();
    if !site.web.connects(a, b, &wanted, 1.25 * length + 2.0 * agent.radius)
        && let Some(spot) = site.spot(site.centred(cell))
        && !site.taken.crowds(floors, spot.cell, 1.5 * floors.side())
    {
        site.add(spot);
    }
}
