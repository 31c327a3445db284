//! Where waypoints go: in the middles of gaps and rooms for the widest agents, and off corners
//! for the shortest routes.

use std::cmp::Reverse;

use glam::IVec2;

use super::floors::{EAST, Floors, SOUTH};
use super::site::{Site, Taken};

/// The least distance between waypoints along the middle of a passage, in metres.
const CLOSEST: f32 = 0.8;

/// A cell that is about as far from two borders.
struct Ridge {
    cell: u32,
    /// Whether they face each other, as the sides of a doorway or a corridor do.
    is_gap: bool,
}

/// The ridge cells that have been tried.
#[derive(Default)]
struct Middles {
    planted: Taken,
    /// Where the agent did not fit after all. It will not fit just beside them either.
    refused: Taken,
}

impl Middles {
    fn plant(&mut self, site: &mut Site<'_>, cell: u32) {
        let floors = site.floors;
        if self.refused.crowds(floors, cell, 3.0 * floors.side())
            || site.is_by_a_door(floors.point(cell), site.agent.radius)
        {
            return;
        }
        let Some(spot) = site.spot(site.centred(cell)) else {
            return self.refused.insert(floors, cell);
        };
        self.planted.insert(floors, spot.cell);
        if !site.taken.crowds(floors, spot.cell, 0.5 * floors.side()) {
            site.add(spot);
        }
    }
}

pub(super) fn sow_centres(site: &mut Site<'_>) {
    let mut ridges = ridges(site.floors);
    let mut middles = Middles::default();
    sow_gaps(site, &mut ridges, &mut middles);
    sow_middles(site, &mut ridges, &mut middles);
    sow_open_floor(site);
}

fn ridges(floors: &Floors) -> Vec<Ridge> {
    /// The cosines of the least angles between the two borders, for a ridge and for a gap.
    const APART: f32 = 0.3;
    const FACING: f32 = -0.9;
    let mut ridges = Vec::new();
    for (index, here) in (0..).zip(&floors.cells) {
        for next in [EAST, SOUTH].into_iter().filter_map(|side| here.neighbour(side)) {
            let there = floors.cell(next);
            let (a, b) = (here.border().as_vec2(), there.border().as_vec2());
            if a.dot(b) > APART * a.length_squared().max(b.length_squared()) {
                continue;
            }
            let cell = if here.depth() >= there.depth() { index } else { next };
            if floors.is_roomy(floors.cell(cell)) {
                ridges.push(Ridge { cell, is_gap: a.dot(b) < FACING * a.length() * b.length() });
            }
        }
    }
    ridges
}

/// Narrowest first, so that a doorway gets its waypoint where it is tightest.
fn sow_gaps(site: &mut Site<'_>, ridges: &mut [Ridge], middles: &mut Middles) {
    let floors = site.floors;
    ridges.sort_by_key(|ridge| floors.cell(ridge.cell).depth());
    for &Ridge { cell, .. } in ridges.iter().filter(|ridge| ridge.is_gap) {
        let room = floors.room(cell);
        if room > site.gauge.max_radius + floors.side() {
            break;
        }
        if !middles.planted.crowds(
            floors,
            cell,
            (3.0 * room).clamp(CLOSEST, CLOSEST.max(site.settings.spacing)),
        ) {
            middles.plant(site, cell);
        }
    }
}

/// Roomiest first, and closer together as the room narrows.
fn sow_middles(site: &mut Site<'_>, ridges: &mut [Ridge], middles: &mut Middles) {
    let floors = site.floors;
    ridges.sort_by_key(|ridge| Reverse(floors.cell(ridge.cell).depth()));
    for &Ridge { cell, .. } in &*ridges {
        let room = floors.room(cell);
        // The end of a ridge, deep in a corner, is in sight of the rest of it.
        let distance = (1.5 * room).max(2.0 * CLOSEST).min(site.settings.spacing);
        if !middles.planted.crowds(floors, cell, distance) {
            middles.plant(site, cell);
        }
    }
}

/// A corner that juts out has more room on both sides of it than in front.
pub(super) fn sow_corners(site: &mut Site<'_>) {
    let (floors, side) = (site.floors, site.floors.side());
    // From this far off a square corner, the agent can walk along both of its walls.
    let stand_off = std::f32::consts::SQRT_2 * site.agent.radius + 0.5 * side;
    let ring = (stand_off / side).powi(2) as i32..=(stand_off / side + 1.0).powi(2) as i32;
    let reach = stand_off / side + 3.0;
    let mut corners: Vec<(f32, u32)> = (0..)
        .zip(&floors.cells)
        .filter(|(_, cell)| ring.contains(&cell.depth()))
        .filter_map(|(index, cell)| {
            let along = (cell.border().as_vec2().perp().normalize() * reach).round().as_ivec2();
            let gain = |offset: IVec2| {
                Some(floors.room(floors.cross(index, offset, 0)?) - floors.room(index))
            };
            let jut = gain(along)? + gain(-along)?;
            (jut > 2.0 * side).then_some((jut, index))
        })
        .collect();
    corners.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut taken = Taken::default();
    for (_, cell) in corners {
        if !taken.crowds(floors, cell, 1.3 * stand_off)
            && !site.taken.crowds(floors, cell, 0.4 * stand_off)
            && let Some(spot) = site.spot(floors.point(cell))
        {
            taken.insert(floors, cell);
            site.add(spot);
        }
    }
}

fn sow_open_floor(site: &mut Site<'_>) {
    let (floors, spacing) = (site.floors, site.settings.spacing);
    let stride = ((0.25 * spacing / floors.side()) as i32).max(1);
    let deep = (2.0 * site.agent.radius / floors.side()).powi(2) as i32;
    for (index, cell) in (0..).zip(&floors.cells) {
        if cell.column().x % stride == 0
            && cell.column().y % stride == 0
            && cell.depth() >= deep
            && !site.taken.crowds(floors, index, spacing)
            && let Some(spot) = site.spot(floors.point(index))
        {
            site.add(spot);
        }
    }
}
