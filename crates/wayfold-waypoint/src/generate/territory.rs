//! Joining the waypoints, and adding more wherever the floor connects but the graph does not.

use std::collections::BTreeMap;

use wayfold_core::Limits;

use super::floors::Floors;
use super::site::Site;

/// Each round halves the gaps that are left, and the last are too tight to pass at all.
const ROUNDS: usize = 5;

/// The share of a passage's width, less a cell, that the graph must keep.
const KEPT: f32 = 0.95;

const NOBODY: u32 = u32::MAX;

/// For each cell, the waypoint that is fewest steps away, and how many.
pub(super) struct Territories {
    owners: Vec<(u32, u32)>,
    /// How many waypoints have been joined to the graph.
    joined: u32,
}

impl Territories {
    pub(super) fn new(floors: &Floors) -> Self {
        Self { owners: vec![(NOBODY, u32::MAX); floors.cells.len()], joined: 0 }
    }

    /// Joins the waypoints that have been added since the last call.
    pub(super) fn knit(&mut self, site: &mut Site<'_>) {
        for round in 0..=ROUNDS {
            let first = std::mem::replace(&mut self.joined, site.cells.len() as u32);
            if first == self.joined {
                break;
            }
            let claimed = self.claim(site.floors, &site.cells, first);
            let frontiers = self.frontiers(site.floors, &claimed);
            site.join(first, frontiers.keys().copied());
            if round < ROUNDS {
                frontiers.into_iter().for_each(|(pair, cell)| bridge(site, pair, cell));
            }
        }
    }

    /// Gives the waypoints numbered `first` or more the cells that are nearer to them, and lists
    /// those cells.
    fn claim(&mut self, floors: &Floors, homes: &[u32], first: u32) -> Vec<u32> {
        let mut claimed = homes[first as usize..].to_vec();
        (first..).zip(&claimed).for_each(|(node, &home)| self.owners[home as usize] = (node, 0));
        // The list is also the queue of a breadth-first search.
        let mut done = 0;
        while let Some(&cell) = claimed.get(done) {
            let (node, steps) = self.owners[cell as usize];
            for next in (0..4).filter_map(|side| floors.cell(cell).neighbour(side)) {
                if steps + 1 < self.owners[next as usize].1 && floors.is_roomy(floors.cell(next)) {
                    self.owners[next as usize] = (node, steps + 1);
                    claimed.push(next);
                }
            }
            done += 1;
        }
        claimed
    }

    /// Each pair of waypoints whose territories meet at one of `cells`, with the roomiest such.
    fn frontiers(&self, floors: &Floors, cells: &[u32]) -> BTreeMap<[u32; 2], u32> {
        let mut frontiers = BTreeMap::new();
        for &index in cells {
            let (cell, (a, _)) = (floors.cell(index), self.owners[index as usize]);
            for next in (0..4).filter_map(|side| cell.neighbour(side)) {
                let (b, _) = self.owners[next as usize];
                if a != b && b != NOBODY {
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

/// Adds a waypoint at `cell` unless the graph already takes the agents that fit there from one of
/// the pair to the other, by a way that is not much longer.
fn bridge(site: &mut Site<'_>, pair @ [a, b]: [u32; 2], cell: u32) {
    let (floors, agent) = (site.floors, site.agent);
    let homes = pair.map(|node| floors.point(site.cells[node as usize]));
    let length: f32 = homes.iter().map(|home| home.distance(floors.point(cell))).sum();
    let takes = |site: &mut Site<'_>, width: f32| {
        let width = (KEPT * width - floors.side()).max(2.0 * agent.radius);
        let wanted = Limits::new(width, agent.height, agent.max_step, agent.max_slope);
        site.web.connects(a, b, &wanted, 1.5 * length + width)
    };
    let width = site.web.room[a as usize].and(site.web.room[b as usize]).width;
    if !takes(site, width)
        && let Some(spot) = site.spot(site.centred(cell))
        && !takes(site, width.min(spot.room.width))
        && !site.taken.crowds(floors, spot.cell, 1.5 * floors.side())
    {
        site.add(spot);
    }
}
