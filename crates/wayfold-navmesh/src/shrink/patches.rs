//! Groups floors into patches.
//!
//! A patch spreads from floor to floor, over shared edges and to neighbours in the same plane. It
//! takes no floor that lies over, under or across a step from one that it has, so it has one height
//! at each point of its plan. How floors are grouped decides only how many polygons there will be:
//! patches that meet are joined later.

use std::sync::Arc;

use glam::{DVec2, DVec3, Vec3Swizzles};
use wayfold_core::AreaId;
use wayfold_core::internal::LeanSort;

use super::window::{Extent, Floor, Kind, Window};
use crate::agent::Agent;
use crate::plan::{area, convex, crossing, sides};
use crate::relief::Relief;

/// Floors that are this near each other's planes, in metres, are in one plane.
const COPLANAR: f64 = 2e-3;

/// Where floors coincide, the higher area shows, and then the earlier patch. These are the metres
/// that one place in each order is worth.
const AREA_BIAS: f64 = 1.5e-3;
const ORDER_BIAS: f64 = 1e-8;

/// A floor that is no farther under the land, in metres, shows.
const LAND_BIAS: f64 = -0.02;

/// A floor that is narrower than this, in metres, and no farther under a flat patch, is a rounded
/// edge of that patch, and is lifted into its plane.
const BEVEL: f64 = 0.02;

/// The highest step inside a patch, in metres.
const BUMP: f64 = 0.03;

/// Floors of one kind that make one surface.
pub(super) struct Patch {
    pub(super) index: usize,
    pub(super) floors: Vec<usize>,
    pub(super) extent: Extent,
    pub(super) kind: Kind,
    pub(super) relief: Relief,
    /// The slope of its steepest floor.
    pub(super) slope: f64,
}

impl Patch {
    pub(super) fn is_flat(&self) -> bool {
        matches!(self.relief, Relief::Flat(..))
    }

    /// Its floors, in groups that share a plane.
    pub(super) fn facets(&self) -> impl Iterator<Item = &[usize]> {
        self.floors.chunks(if self.is_flat() { self.floors.len() } else { 1 })
    }
}

/// Finds the patches, tells each floor which it is in, and grows the floors at their rims.
pub(super) fn find(window: &mut Window, agent: &Agent) -> Vec<Patch> {
    let count = window.floors.len();
    let mut search = Search { tried_by: vec![usize::MAX; count], shared: vec![0; count], agent };
    let mut patches = of_land(window);
    for seed in 0..count {
        if window.floors[seed].patch.is_none() {
            let members = search.spread(window, seed, patches.len());
            patches.push(finish(&mut window.floors, members, patches.len()));
        }
    }
    let mut areas: Vec<AreaId> = patches.iter().map(|patch| patch.kind.area).collect();
    areas.lean_sort_unstable();
    areas.dedup();
    for (floor, shared) in window.floors.iter_mut().zip(search.shared) {
        let rank = areas.partition_point(|&area| area < floor.kind.area);
        floor.bias = rank as f64 * AREA_BIAS - floor.patch.unwrap_or(0) as f64 * ORDER_BIAS;
        if floor.kind.is_land() {
            floor.bias = LAND_BIAS;
        } else if shared.count_ones() as usize != floor.corners.len() {
            floor.outline = convex::grow(&floor.outline, floor.kind.fit(agent).foot);
        }
    }
    patches
}

/// One patch for each area of the land.
fn of_land(window: &mut Window) -> Vec<Patch> {
    let (Some(land), mut patches) = (&window.land, Vec::<Patch>::new()) else { return Vec::new() };
    let relief =
        land.samples.level().map_or_else(|| Relief::Sampled(Arc::clone(&land.samples)), Relief::at);
    for (at, floor) in
        window.floors.iter_mut().enumerate().filter(|(_, floor)| floor.kind.is_land())
    {
        let index =
            patches.iter().position(|patch| patch.kind == floor.kind).unwrap_or(patches.len());
        if index == patches.len() {
            let (floors, extent, relief) = (Vec::new(), Extent::EMPTY, relief.clone());
            // Its facets may be level where it is not.
            let slope = if relief.level().is_some() { 0.0 } else { 1e-3 };
            patches.push(Patch { index, floors, extent, kind: floor.kind, relief, slope });
        }
        let patch = &mut patches[index];
        patch.floors.push(at);
        (patch.extent, patch.slope) =
            (patch.extent.union(floor.extent), patch.slope.max(floor.plane.slope()));
        floor.patch = Some(index);
    }
    patches
}

struct Search<'a> {
    /// For each floor, the last patch that came to it.
    tried_by: Vec<usize>,
    /// For each floor, a bit for each side that it shares with another of its patch.
    shared: Vec<u32>,
    agent: &'a Agent,
}

impl Search<'_> {
    fn spread(&mut self, window: &mut Window, seed: usize, patch: usize) -> Vec<usize> {
        let (mut members, mut queue, mut near) = (Vec::new(), vec![seed], Vec::new());
        let range = self.agent.radius + 2.0 * self.agent.foot;
        let mut next = 0;
        while let Some(&index) = queue.get(next).filter(|_| members.len() < Relief::MAX_FACES) {
            next += 1;
            let floor = &window.floors[index];
            near.clear();
            let column = floor.extent.stretched(range, [f64::NEG_INFINITY, f64::INFINITY]);
            window.solids_in(&column, |solid| near.extend(solid.floor.filter(|&at| at != index)));
            let mut others = near.iter().map(|&other| &window.floors[other]);
            if others.any(|other| other.patch == Some(patch) && clash(floor, other, self.agent)) {
                continue;
            }
            for &other in &near {
                if self.meet(&window.floors, [index, other], patch) {
                    self.tried_by[other] = patch;
                    queue.push(other);
                }
            }
            window.floors[index].patch = Some(patch);
            members.push(index);
        }
        members
    }

    /// Notes the side that a new member shares with an old one, or says whether the patch should
    /// spread to a floor that is not yet in any.
    fn meet(&mut self, floors: &[Floor], [new, other]: [usize; 2], patch: usize) -> bool {
        let (a, b) = (&floors[new], &floors[other]);
        if !a.extent.stretched(2.0 * self.agent.foot, [-COPLANAR, COPLANAR]).meets(&b.extent) {
            return false;
        }
        if b.patch == Some(patch)
            && let Some([ours, theirs]) = shared_side(a, b)
        {
            self.shared[new] |= 1 << ours;
            self.shared[other] |= 1 << theirs;
        }
        let is_free = b.patch.is_none() && self.tried_by[other] != patch && a.kind == b.kind;
        is_free && (deviation(a, b) < COPLANAR || shared_side(a, b).is_some())
    }
}

fn finish(floors: &mut [Floor], members: Vec<usize>, index: usize) -> Patch {
    let all = || members.iter().map(|&member| &floors[member]);
    let mut extent = all().map(|floor| floor.extent).fold(Extent::EMPTY, Extent::union);
    let mut slope = all().map(|floor| floor.plane.slope()).fold(0.0, f64::max);
    let size = |floor: &Floor| area(&floor.outline);
    let largest = all().max_by(|a, b| size(a).total_cmp(&size(b))).unwrap_or(&floors[members[0]]);
    let Floor { plane, kind, .. } = *largest;
    let lies_in_plane = |floor: &Floor| {
        let is_bevel = size(floor) < BEVEL * floor.extent.rect.size().length();
        let heights = if is_bevel { -BEVEL } else { -COPLANAR }..COPLANAR;
        floor.corners.iter().all(|&corner| heights.contains(&plane.clearance(corner)))
    };

    let relief = if all().all(lies_in_plane) {
        let heights = all().flat_map(|floor| &floor.outline).map(|&corner| plane.height(corner));
        let range =
            heights.fold([f64::MAX, f64::MIN], |[low, high], at| [low.min(at), high.max(at)]);
        (extent, slope) = (Extent::between(extent.rect, range), plane.slope());
        members.iter().for_each(|&member| floors[member].plane = plane);
        Relief::Flat(plane, range)
    } else {
        Relief::uneven(all().map(|floor| &floor.corners[..]))
    };
    Patch { index, floors: members, extent, kind, relief, slope }
}

/// The side of each floor along which the two meet, if they lie on opposite sides of it.
fn shared_side(a: &Floor, b: &Floor) -> Option<[usize; 2]> {
    let is_same = |a: DVec3, b: DVec3| a.distance_squared(b) < 1e-14;
    sides(&a.corners).enumerate().find_map(|(ours, [from, to])| {
        let theirs = sides(&b.corners).position(|[c, d]| is_same(c, to) && is_same(d, from))?;
        Some([ours, theirs])
    })
}

/// The farthest that a corner of either floor is from the plane of the other.
fn deviation(a: &Floor, b: &Floor) -> f64 {
    let from = |a: &Floor, b: &Floor| {
        a.corners.iter().map(|&corner| b.plane.clearance(corner).abs()).fold(0.0, f64::max)
    };
    from(a, b).max(from(b, a))
}

/// Whether two floors are too far apart in height, somewhere, for how near they are in plan.
fn clash(a: &Floor, b: &Floor, agent: &Agent) -> bool {
    let (bump, gap) = (BUMP.min(agent.step), 2.0 * agent.foot);
    let are_apart = !a.extent.rect.grown(gap).meets(&b.extent.rect);
    let harmless = if are_apart { 0.4 * agent.height } else { bump };
    if deviation(a, b) <= harmless || shared_side(a, b).is_some() {
        return false;
    }
    let own_slope = a.plane.slope().max(b.plane.slope());
    let stands_off = |a: &Floor, b: &Floor| {
        a.corners.iter().any(|corner| {
            let nearest = convex::nearest(&b.outline, corner.xz());
            let distance = nearest.distance(corner.xz());
            let slope = if distance < gap { own_slope } else { agent.cone };
            (corner.y - b.plane.height(nearest)).abs() > bump + slope * distance
        })
    };
    let differ_at = |point: DVec2| (a.plane.height(point) - b.plane.height(point)).abs() > bump;
    let passes_over = |side: [DVec2; 2]| {
        let mut shares = sides(&b.outline).filter_map(|other| crossing(side, other));
        shares.any(|share| differ_at(side[0].lerp(side[1], share)))
    };
    stands_off(a, b) || stands_off(b, a) || sides(&a.outline).any(passes_over)
}
